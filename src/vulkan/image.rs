//! One image and its views, and the barriers and copies that name it.

use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use vk_mem::Alloc;

use super::convert::{Access, image_state};
use super::memory::{Buffer, Memory, Place};
use super::object::Owned;
use super::recorder::Recorder;
use super::{Device, VulkanImage};
use crate::base::{Format, Result};
use crate::plan::Usage;
use crate::scene::TextureInfo;
use crate::shader::TextureKind;

pub(super) struct Image {
    pub raw: vk::Image,
    pub format: vk::Format,
    pub usage: vk::ImageUsageFlags,
    pub info: TextureInfo,
    /// The view that is sampled; and then, where stencil makes it differ, the one that is drawn to. An image that can
    /// only be copied has none.
    pub views: Vec<Owned<vk::ImageView>>,
    /// An imported image has none, and is not ours to destroy.
    memory: Option<Memory>,
}

impl Image {
    pub fn new(device: &Arc<Device>, info: &TextureInfo) -> Result<Self> {
        use vk::ImageUsageFlags as Flags;
        let attachment = match (info.target, info.format.is_depth()) {
            (false, _) => Flags::empty(),
            (true, false) => Flags::COLOR_ATTACHMENT,
            (true, true) => Flags::DEPTH_STENCIL_ATTACHMENT,
        };
        let usage = Flags::SAMPLED | Flags::TRANSFER_SRC | Flags::TRANSFER_DST | attachment;
        let (format, is_cube) = (device.adapter.format(info.format), info.kind == TextureKind::Cube);
        let create = vk::ImageCreateInfo::default()
            .flags(if is_cube { vk::ImageCreateFlags::CUBE_COMPATIBLE } else { vk::ImageCreateFlags::empty() })
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(extent(info, 0))
            .mip_levels(info.mips)
            .array_layers(info.layers)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage);
        // SAFETY: `TextureInfo` has checked the shape and the format against the device.
        let (raw, allocation) = unsafe { device.allocator.create_image(&create, &Memory::request(Place::Device)) }?;
        let memory = Some(Memory::new(device, allocation));
        Self { raw, format, usage, info: info.clone(), views: Vec::new(), memory }.with_views(device)
    }

    pub fn import(device: &Arc<Device>, info: &TextureInfo, image: &VulkanImage) -> Result<Self> {
        let &VulkanImage { image: raw, format, usage, .. } = image;
        Self { raw, format, usage, info: info.clone(), views: Vec::new(), memory: None }.with_views(device)
    }

    fn with_views(mut self, device: &Arc<Device>) -> Result<Self> {
        use vk::ImageUsageFlags as Flags;
        if !self.usage.intersects(Flags::SAMPLED | Flags::COLOR_ATTACHMENT | Flags::DEPTH_STENCIL_ATTACHMENT) {
            return Ok(self);
        }
        let view_type = match self.info.kind {
            TextureKind::Tex2d => vk::ImageViewType::TYPE_2D,
            TextureKind::Tex2dArray => vk::ImageViewType::TYPE_2D_ARRAY,
            TextureKind::Cube => vk::ImageViewType::CUBE,
        };
        let whole = self.range(0..self.info.mips);
        let sampled = whole.aspect_mask(self.data_aspect());
        for range in [sampled, whole].into_iter().take(1 + usize::from(self.info.format == Format::DepthStencil)) {
            let view = vk::ImageViewCreateInfo::default()
                .image(self.raw)
                .view_type(view_type)
                .format(self.format)
                .subresource_range(range);
            // SAFETY: the view covers the image in its own format.
            self.views.push(Owned::new(device, |api| unsafe { api.create_image_view(&view, None) })?);
        }
        Ok(self)
    }

    pub fn sampled_view(&self) -> vk::ImageView {
        *self.views[0]
    }

    pub fn target_view(&self) -> vk::ImageView {
        *self.views[self.views.len() - 1]
    }

    /// The aspect that is sampled and copied.
    fn data_aspect(&self) -> vk::ImageAspectFlags {
        if self.info.format.is_depth() { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR }
    }

    fn range(&self, mips: Range<u32>) -> vk::ImageSubresourceRange {
        let has_stencil = self.info.format == Format::DepthStencil;
        let stencil = if has_stencil { vk::ImageAspectFlags::STENCIL } else { vk::ImageAspectFlags::empty() };
        let range = vk::ImageSubresourceRange::default().aspect_mask(self.data_aspect() | stencil);
        range.base_mip_level(mips.start).level_count(mips.end - mips.start).layer_count(self.info.layers)
    }

    fn layers(&self, mip: u32) -> vk::ImageSubresourceLayers {
        vk::ImageSubresourceLayers::default()
            .aspect_mask(self.data_aspect())
            .mip_level(mip)
            .layer_count(self.info.layers)
    }

    /// A copy of all layers of one mip, tightly packed at `offset` in a buffer.
    pub fn copy_region(&self, mip: u32, offset: u64) -> vk::BufferImageCopy {
        vk::BufferImageCopy::default()
            .buffer_offset(offset)
            .image_subresource(self.layers(mip))
            .image_extent(extent(&self.info, mip))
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

    /// Scales one whole mip of this image over one of `to`.
    pub fn blit(&self, recorder: &Recorder, mip: u32, to: &Self, to_mip: u32, flip: bool) {
        let corners = |info: &TextureInfo, mip, flip| {
            let (width, height) = info.mip_size(mip);
            let (top, bottom) = if flip { (height as i32, 0) } else { (0, height as i32) };
            [vk::Offset3D { x: 0, y: top, z: 0 }, vk::Offset3D { x: width as i32, y: bottom, z: 1 }]
        };
        let region = vk::ImageBlit {
            src_subresource: self.layers(mip),
            src_offsets: corners(&self.info, mip, flip),
            dst_subresource: to.layers(to_mip),
            dst_offsets: corners(&to.info, to_mip, false),
        };
        let scales = self.info.mip_size(mip) != to.info.mip_size(to_mip);
        let filter = if scales && self.info.support.filter { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
        let (source, destination) = (vk::ImageLayout::TRANSFER_SRC_OPTIMAL, vk::ImageLayout::TRANSFER_DST_OPTIMAL);
        // SAFETY: both formats can be blitted, and the barriers before this put the mips in these layouts.
        unsafe {
            recorder.api().cmd_blit_image(recorder.commands, self.raw, source, to.raw, destination, &[region], filter)
        }
    }

    /// Copies the texels' bits to the top left of `to`, whose texels are as large. Where `to` reaches further, it is black.
    pub fn copy(&self, recorder: &mut Recorder, to: &Self) {
        let (width, height) = (self.info.width.min(to.info.width), self.info.height.min(to.info.height));
        if (width, height) != to.info.mip_size(0) {
            to.fill(recorder, None);
            recorder.image_barriers(&[to.barrier(Usage::CopyDestination, Usage::CopyDestination)]);
        }
        let region = vk::ImageCopy::default().src_subresource(self.layers(0)).dst_subresource(to.layers(0));
        let regions = [region.extent(vk::Extent3D { width, height, depth: 1 })];
        let (source, destination) = (vk::ImageLayout::TRANSFER_SRC_OPTIMAL, vk::ImageLayout::TRANSFER_DST_OPTIMAL);
        // SAFETY: the region lies in both images, and the barriers before this put them in these layouts.
        unsafe { recorder.api().cmd_copy_image(recorder.commands, self.raw, source, to.raw, destination, &regions) }
    }

    /// Writes every mip, as a copy destination. Returns the first mip that still is one; those before it are sources.
    pub fn fill(&self, recorder: &mut Recorder, data: Option<&Buffer>) -> u32 {
        let (commands, layout) = (recorder.commands, vk::ImageLayout::TRANSFER_DST_OPTIMAL);
        let Some(data) = data else {
            let whole = [self.range(0..self.info.mips)];
            // SAFETY: the image is in this layout, and a compressed one always has data.
            unsafe {
                match self.info.format.is_depth() {
                    true => recorder.api().cmd_clear_depth_stencil_image(
                        commands,
                        self.raw,
                        layout,
                        &Default::default(),
                        &whole,
                    ),
                    false => {
                        recorder.api().cmd_clear_color_image(commands, self.raw, layout, &Default::default(), &whole)
                    }
                }
            }
            return 0;
        };
        let offset = |mip| (0..mip).map(|earlier| self.info.mip_bytes(earlier)).sum();
        let regions: Vec<_> = (0..self.info.given_mips).map(|mip| self.copy_region(mip, offset(mip))).collect();
        // SAFETY: the image is in this layout, and the data's size was checked against these mips.
        unsafe { recorder.api().cmd_copy_buffer_to_image(commands, data.raw, self.raw, layout, &regions) }
        recorder.statistics.upload_bytes += data.size;
        let generated = self.info.given_mips..self.info.mips;
        for mip in generated.clone() {
            recorder.image_barriers(&[self.mip_barrier(
                mip - 1..mip,
                image_state(Usage::CopyDestination),
                Usage::CopySource,
            )]);
            self.blit(recorder, mip - 1, self, mip, false);
        }
        generated.len() as u32
    }
}

fn extent(info: &TextureInfo, mip: u32) -> vk::Extent3D {
    let (width, height) = info.mip_size(mip);
    vk::Extent3D { width, height, depth: 1 }
}

impl Drop for Image {
    fn drop(&mut self) {
        self.views.clear();
        if let Some(memory) = &self.memory {
            // SAFETY: an image that the GPU has used is dropped only after it was retired.
            unsafe { memory.device.api().destroy_image(self.raw, None) }
        }
    }
}
