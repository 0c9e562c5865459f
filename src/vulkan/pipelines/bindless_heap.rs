//! The descriptor set of the scene's heap of bindless textures. It is made for the first draw that reads it.
//!
//! An index is written while submits that read others are in flight, and while recordings name the set.

use std::sync::Arc;

use ash::vk::{self, DescriptorBindingFlags as Flags};

use crate::base::Result;
use crate::plan::Usage;
use crate::scene::{Heap, Sampler};
use crate::vulkan::device::{Device, Owned, image_state};
use crate::vulkan::resources::Resources;

const TYPE: vk::DescriptorType = vk::DescriptorType::COMBINED_IMAGE_SAMPLER;

pub(super) fn heap_layout(device: &Arc<Device>) -> Result<Owned<vk::DescriptorSetLayout>> {
    let bindings = [vk::DescriptorSetLayoutBinding::default()
        .descriptor_type(TYPE)
        .descriptor_count(device.adapter.limits.bindless_textures)
        .stage_flags(vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT)];
    let flags = [Flags::PARTIALLY_BOUND | Flags::UPDATE_AFTER_BIND | Flags::UPDATE_UNUSED_WHILE_PENDING];
    let mut flags = vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings).push_next(&mut flags);
    let info = info.flags(vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL);
    // SAFETY: there are bindless textures only where the device has these features, and allows that many.
    Owned::new(device, |api| unsafe { api.create_descriptor_set_layout(&info, None) })
}

#[derive(Default)]
pub(crate) struct HeapSet(Option<(vk::DescriptorSet, Owned<vk::DescriptorPool>)>);

impl Resources {
    pub fn heap_set(&mut self, device: &Arc<Device>, heap: &Heap) -> Result<vk::DescriptorSet> {
        if let Some((set, _)) = self.heap.0 {
            return Ok(set);
        }
        let sizes = [vk::DescriptorPoolSize { ty: TYPE, descriptor_count: device.adapter.limits.bindless_textures }];
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let info = info.flags(vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND);
        // SAFETY: the size is not zero.
        let pool = Owned::new(device, |api| unsafe { api.create_descriptor_pool(&info, None) })?;
        let layouts = [self.pipelines.heap_set()?];
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(*pool).set_layouts(&layouts);
        // SAFETY: the pool is new, and has room for the set.
        let raw = unsafe { device.api().allocate_descriptor_sets(&info) }?[0];
        self.write_heap(device, raw, heap.entries())?;
        Ok(self.heap.0.insert((raw, pool)).0)
    }

    pub fn update_heap(&mut self, device: &Arc<Device>, heap: &Heap) -> Result<()> {
        self.heap.0.as_ref().map(|&(set, _)| set).map_or(Ok(()), |set| self.write_heap(device, set, heap.arrivals()))
    }

    fn write_heap(
        &mut self,
        device: &Arc<Device>,
        set: vk::DescriptorSet,
        entries: impl Iterator<Item = (u32, (u32, Sampler))>,
    ) -> Result<()> {
        for (index, (texture, sampler)) in entries {
            let image = [vk::DescriptorImageInfo {
                sampler: self.samplers.get(device, sampler)?,
                image_view: self.textures.images[texture].shader_view(),
                image_layout: image_state(Usage::Sampled).1,
            }];
            let write = vk::WriteDescriptorSet::default().dst_set(set).dst_array_element(index).descriptor_type(TYPE);
            // SAFETY: no submit that is in flight reads this index.
            unsafe { device.api().update_descriptor_sets(&[write.image_info(&image)], &[]) }
        }
        Ok(())
    }
}
