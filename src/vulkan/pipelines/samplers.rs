//! One Vulkan sampler for each distinct `Sampler`, made when it is first drawn with.

use std::sync::Arc;

use ash::vk;
use rustc_hash::FxHashMap;

use crate::base::{Result, ensure};
use crate::scene::{Filter, Sampler};
use crate::vulkan::device::{Device, Owned};

#[derive(Default)]
pub(crate) struct Samplers(FxHashMap<Sampler, Owned<vk::Sampler>>);

impl Samplers {
    pub fn get(&mut self, device: &Arc<Device>, sampler: Sampler) -> Result<vk::Sampler> {
        if let Some(known) = self.0.get(&sampler) {
            return Ok(**known);
        }
        let limit = device.adapter.limits.samplers;
        ensure!(self.0.len() < limit as usize, LimitExceeded, "the device allows {limit} distinct samplers");
        let anisotropy = device.adapter.anisotropy.min(sampler.anisotropy as f32);
        let info = vk::SamplerCreateInfo::default()
            .min_filter(sampler.min_filter.into())
            .mag_filter(sampler.mag_filter.into())
            .mipmap_mode(sampler.mip_filter.unwrap_or(Filter::Nearest).into())
            // A quarter keeps to the first mip, and still tells minifying from magnifying.
            .max_lod(if sampler.mip_filter.is_some() { vk::LOD_CLAMP_NONE } else { 0.25 })
            .address_mode_u(sampler.wrap_u.into())
            .address_mode_v(sampler.wrap_v.into())
            .anisotropy_enable(anisotropy > 1.0)
            .max_anisotropy(anisotropy)
            .compare_enable(sampler.compare.is_some())
            .compare_op(sampler.compare.map_or(vk::CompareOp::NEVER, Into::into));
        // SAFETY: anisotropy is within the device's limit, which is 1 where the feature is off.
        let new = Owned::new(device, |api| unsafe { api.create_sampler(&info, None) })?;
        Ok(**self.0.entry(sampler).or_insert(new))
    }
}
