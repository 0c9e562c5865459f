//! Copies, blits and clears of images. The caller's barriers have put each image in the layout that its role needs.

use ash::vk;

use super::buffer::Buffer;
use super::image::Image;
use crate::base::Rect;
use crate::plan::{Plane, Region, Usage};
use crate::vulkan::encoder::Recorder;

const SOURCE: vk::ImageLayout = vk::ImageLayout::TRANSFER_SRC_OPTIMAL;
const DESTINATION: vk::ImageLayout = vk::ImageLayout::TRANSFER_DST_OPTIMAL;

/// Some layers of one mip, and a rectangle in each.
#[derive(Clone, Copy)]
pub(crate) struct ImageArea(vk::ImageSubresourceLayers, Rect);

impl ImageArea {
    fn offset(self) -> vk::Offset3D {
        vk::Offset3D { x: self.1.x, y: self.1.y, z: 0 }
    }

    fn extent(self) -> vk::Extent3D {
        vk::Extent3D { width: self.1.width, height: self.1.height, depth: 1 }
    }

    fn corners(self, flip: bool) -> [vk::Offset3D; 2] {
        let Rect { x, y, width, height } = self.1;
        let (top, bottom) = if flip { (y + height as i32, y) } else { (y, y + height as i32) };
        [vk::Offset3D { x, y: top, z: 0 }, vk::Offset3D { x: x + width as i32, y: bottom, z: 1 }]
    }

    fn copy_to(self, to: Self) -> vk::ImageCopy {
        let copy = vk::ImageCopy::default().src_subresource(self.0).src_offset(self.offset());
        copy.dst_subresource(to.0).dst_offset(to.offset()).extent(self.extent())
    }
}

impl Image {
    fn part(&self, Region { plane: Plane { mip, layer, .. }, rect }: Region) -> ImageArea {
        self.area(mip, layer, rect)
    }

    pub fn area(&self, mip: u32, layer: u32, rect: Rect) -> ImageArea {
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(self.all_aspects());
        ImageArea(layers.mip_level(mip).base_array_layer(layer).layer_count(1), rect)
    }

    pub fn whole_mip(&self, mip: u32) -> ImageArea {
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(self.all_aspects());
        ImageArea(layers.mip_level(mip).layer_count(self.info.layers), Rect::whole(self.info.mip_size(mip)))
    }

    /// The part, tightly packed at `offset` in a buffer.
    fn packed(&self, part: ImageArea, offset: u64) -> vk::BufferImageCopy {
        let copy = vk::BufferImageCopy::default()
            .buffer_offset(offset)
            .image_subresource(part.0.aspect_mask(self.data_aspect()));
        copy.image_offset(part.offset()).image_extent(part.extent())
    }

    pub fn read(&self, recorder: &Recorder, region: Region, buffer: vk::Buffer) {
        let regions = [self.packed(self.part(region), 0)];
        // SAFETY: the planner checked the region, and sized the buffer for it.
        unsafe { recorder.api().cmd_copy_image_to_buffer(recorder.commands, self.raw, SOURCE, buffer, &regions) }
    }

    /// A byte for each texel.
    pub fn read_stencil(&self, recorder: &Recorder, region: Region, buffer: vk::Buffer, offset: u64) {
        let mut regions = [self.packed(self.part(region), offset)];
        regions[0].image_subresource.aspect_mask = vk::ImageAspectFlags::STENCIL;
        // SAFETY: the image has stencil, the region lies in it, and the buffer has room.
        unsafe { recorder.api().cmd_copy_image_to_buffer(recorder.commands, self.raw, SOURCE, buffer, &regions) }
    }

    /// Copies the texels' bits.
    pub fn copy(&self, recorder: &Recorder, source: Region, to: &Self, destination: Region) {
        let regions = [self.part(source).copy_to(to.part(destination))];
        // SAFETY: the planner checked the regions, and the texels are as large in both images.
        unsafe { recorder.api().cmd_copy_image(recorder.commands, self.raw, SOURCE, to.raw, DESTINATION, &regions) }
    }

    pub fn blit(&self, recorder: &Recorder, source: Region, to: &Self, destination: Region, flip: bool) {
        self.blit_part(recorder, self.part(source), to, to.part(destination), flip);
    }

    pub fn blit_part(&self, recorder: &Recorder, from: ImageArea, image: &Self, to: ImageArea, flip: bool) {
        let blit = vk::ImageBlit::default().src_subresource(from.0).src_offsets(from.corners(flip));
        let regions = [blit.dst_subresource(to.0).dst_offsets(to.corners(false))];
        let scales = from.extent() != to.extent();
        let filter = if scales && self.info.support.filter { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
        // SAFETY: both formats can be blitted, and the parts lie within the images.
        unsafe {
            recorder.api().cmd_blit_image(recorder.commands, self.raw, SOURCE, image.raw, DESTINATION, &regions, filter)
        }
    }

    /// Repeats the last column and the last row of a region at the top left, where there is room beyond them.
    pub fn pad(&self, recorder: &mut Recorder, region: Region) {
        let (ImageArea(layers, Rect { width, height, .. }), general) = (self.part(region), vk::ImageLayout::GENERAL);
        let column = Rect { x: width as i32 - 1, y: 0, width: 1, height };
        let row = Rect { x: 0, y: height as i32 - 1, width: self.info.width.min(width + 1), height: 1 };
        let edges = [(width < self.info.width, column, (1, 0)), (height < self.info.height, row, (0, 1))];
        for (_, edge, (right, down)) in edges.into_iter().filter(|&(has_room, ..)| has_room) {
            let regions = [ImageArea(layers, edge)
                .copy_to(ImageArea(layers, Rect { x: edge.x + right, y: edge.y + down, ..edge }))];
            // SAFETY: both rectangles lie in the image, and do not overlap.
            unsafe { recorder.api().cmd_copy_image(recorder.commands, self.raw, general, self.raw, general, &regions) }
            recorder.image_barriers(&[self.barrier(Usage::CopyWithin, Usage::CopyWithin)]);
        }
    }

    pub fn zero(&self, recorder: &Recorder) {
        let (api, commands, whole) = (recorder.api(), recorder.commands, [self.range(0..self.info.mips)]);
        // SAFETY: the image is not compressed.
        unsafe {
            match self.info.format.is_depth() {
                true => api.cmd_clear_depth_stencil_image(commands, self.raw, DESTINATION, &Default::default(), &whole),
                false => api.cmd_clear_color_image(commands, self.raw, DESTINATION, &Default::default(), &whole),
            }
        }
    }

    /// Writes the mips that are given as data.
    pub fn upload(&self, recorder: &mut Recorder, data: &Buffer) {
        let offset = |mip| (0..mip).map(|earlier| self.info.mip_bytes(earlier)).sum();
        let regions: Vec<_> =
            (0..self.info.given_mips).map(|mip| self.packed(self.whole_mip(mip), offset(mip))).collect();
        // SAFETY: the data's size was checked against these mips.
        unsafe { recorder.api().cmd_copy_buffer_to_image(recorder.commands, data.raw, self.raw, DESTINATION, &regions) }
        recorder.statistics.upload_bytes += data.size;
    }
}
