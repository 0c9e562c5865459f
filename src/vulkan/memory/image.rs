//! One image, its views and its barriers.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use ash::vk::{self, ImageUsageFlags as Flags};
use rustc_hash::FxHashMap;
use vk_mem::Alloc;

use super::{Memory, MemoryUse};
use crate::base::{Format, Result};
use crate::plan::Usage;
use crate::scene::TextureInfo;
use crate::shader::TextureKind;
use crate::vulkan::device::{Access, Device, Owned, image_state};
use crate::vulkan::resources::VulkanImage;

/// The usage of the images that we create.
pub(crate) fn our_usage(target: bool, is_depth: bool, storage: bool) -> Flags {
    let attachment = if is_depth { Flags::DEPTH_STENCIL_ATTACHMENT } else { Flags::COLOR_ATTACHMENT };
    let optional = [(target, attachment), (storage, Flags::STORAGE)].into_iter().filter(|&(wanted, _)| wanted);
    optional.fold(Flags::SAMPLED | Flags::TRANSFER_SRC | Flags::TRANSFER_DST, |all, (_, flag)| all | flag)
}

pub(crate) struct Image {
    pub raw: vk::Image,
    pub format: vk::Format,
    pub usage: Flags,
    pub info: TextureInfo,
    /// Whether tools know it by the name of a temporary target.
    pub is_renamed: bool,
    /// What shaders see, where they can.
    pub view: Option<Owned<vk::ImageView>>,
    /// By mip and layer, each made when it is first drawn to.
    target_views: FxHashMap<(u32, u32), Owned<vk::ImageView>>,
    /// An imported image has none, and is not ours to destroy.
    memory: Option<Memory>,
}

impl Image {
    pub fn new(device: &Arc<Device>, info: &TextureInfo) -> Result<Self> {
        let (format, is_cube) = (device.adapter.format(info.format), info.kind == TextureKind::Cube);
        let usage = our_usage(info.target, info.format.is_depth(), info.storage);
        let create = vk::ImageCreateInfo::default()
            .flags(if is_cube { vk::ImageCreateFlags::CUBE_COMPATIBLE } else { vk::ImageCreateFlags::empty() })
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width: info.width, height: info.height, depth: 1 })
            .mip_levels(info.mips)
            .array_layers(info.layers)
            .samples(vk::SampleCountFlags::from_raw(info.samples))
            .usage(usage);
        // SAFETY: `TextureInfo` has checked the shape and the format against the device.
        let create = |request: &_| unsafe { device.allocator.create_image(&create, request) };
        let (raw, memory) = Memory::allocate(device, MemoryUse::Gpu, create)?;
        Self::around(device, info, (raw, format, usage), Some(memory))
    }

    pub fn import(device: &Arc<Device>, info: &TextureInfo, image: &VulkanImage) -> Result<Self> {
        Self::around(device, info, (image.image, image.format, image.usage), None)
    }

    fn around(
        device: &Arc<Device>,
        info: &TextureInfo,
        (raw, format, usage): (vk::Image, vk::Format, Flags),
        memory: Option<Memory>,
    ) -> Result<Self> {
        let mut image = Self {
            raw,
            format,
            usage,
            info: info.clone(),
            is_renamed: false,
            view: None,
            target_views: FxHashMap::default(),
            memory,
        };
        let by_shaders = usage & if info.storage { Flags::SAMPLED | Flags::STORAGE } else { Flags::SAMPLED };
        if !by_shaders.is_empty() {
            let ty = match info.kind {
                TextureKind::Tex2d => vk::ImageViewType::TYPE_2D,
                TextureKind::Tex2dArray => vk::ImageViewType::TYPE_2D_ARRAY,
                TextureKind::Cube => vk::ImageViewType::CUBE,
            };
            let range = image.range(0..info.mips).aspect_mask(image.data_aspect());
            image.view = Some(view(device, (raw, format, by_shaders), ty, range)?);
        }
        Ok(image)
    }

    /// Its memory, where it is a render target of ours.
    pub fn target_bytes(&self) -> u64 {
        self.memory.as_ref().filter(|_| self.info.target).map_or(0, |memory| memory.size)
    }

    pub fn shader_view(&self) -> vk::ImageView {
        **self.view.as_ref().expect("the planner checked the usage")
    }

    pub fn target_view(&mut self, device: &Arc<Device>, mip: u32, layer: u32) -> Result<vk::ImageView> {
        let range = self.range(mip..mip + 1).base_array_layer(layer).layer_count(1);
        let usage = self.usage & (Flags::COLOR_ATTACHMENT | Flags::DEPTH_STENCIL_ATTACHMENT);
        Ok(match self.target_views.entry((mip, layer)) {
            Entry::Occupied(made) => **made.get(),
            Entry::Vacant(entry) => {
                **entry.insert(view(device, (self.raw, self.format, usage), vk::ImageViewType::TYPE_2D, range)?)
            }
        })
    }

    /// The aspect that is sampled, and copied to and from buffers.
    pub fn data_aspect(&self) -> vk::ImageAspectFlags {
        if self.info.format.is_depth() { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR }
    }

    pub fn all_aspects(&self) -> vk::ImageAspectFlags {
        let has_stencil = self.info.format == Format::DepthStencil;
        self.data_aspect() | if has_stencil { vk::ImageAspectFlags::STENCIL } else { vk::ImageAspectFlags::empty() }
    }

    pub fn range(&self, mips: Range<u32>) -> vk::ImageSubresourceRange {
        let range = vk::ImageSubresourceRange::default().aspect_mask(self.all_aspects());
        range.base_mip_level(mips.start).level_count(mips.end - mips.start).layer_count(self.info.layers)
    }

    pub fn barrier(&self, from: Usage, to: Usage) -> vk::ImageMemoryBarrier2<'static> {
        self.mip_barrier(0..self.info.mips, image_state(from), to)
    }

    pub fn mip_barrier(
        &self,
        mips: Range<u32>,
        from: (Access, vk::ImageLayout),
        to: Usage,
    ) -> vk::ImageMemoryBarrier2<'static> {
        let (((src_stage_mask, src_access_mask), old_layout), ((dst_stage_mask, dst_access_mask), new_layout)) =
            (from, image_state(to));
        let barrier = vk::ImageMemoryBarrier2 {
            src_stage_mask,
            src_access_mask,
            dst_stage_mask,
            dst_access_mask,
            ..Default::default()
        };
        barrier.old_layout(old_layout).new_layout(new_layout).image(self.raw).subresource_range(self.range(mips))
    }
}

fn view(
    device: &Arc<Device>,
    (image, format, usage): (vk::Image, vk::Format, Flags),
    ty: vk::ImageViewType,
    range: vk::ImageSubresourceRange,
) -> Result<Owned<vk::ImageView>> {
    let info = vk::ImageViewCreateInfo::default().image(image).view_type(ty).format(format).subresource_range(range);
    let mut usage = vk::ImageViewUsageCreateInfo::default().usage(usage);
    let info = info.push_next(&mut usage);
    // SAFETY: the view lies within the image, in its own format and with some of its usage.
    Owned::new(device, |api| unsafe { api.create_image_view(&info, None) })
}

impl Drop for Image {
    fn drop(&mut self) {
        (self.view, self.target_views) = Default::default();
        if let Some(memory) = &self.memory {
            // SAFETY: an image that the GPU has used is dropped only after it was retired.
            unsafe { memory.device.api().destroy_image(self.raw, None) }
        }
    }
}
