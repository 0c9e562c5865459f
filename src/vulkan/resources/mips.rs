//! Generates mips with a box filter: each texel is the mean of the area that it covers in the mip before.
//!
//! Where the sides of that mip are even, or 1, a linear blit is that filter. An odd side needs three taps of varying
//! weight, which a compute shader adds up. It works tile by tile in a scratch image of floats, and blits convert to and
//! from that, so the texture needs no storage usage and no further views, whatever its format.

use std::sync::Arc;

use ash::vk;
use bytemuck::{Pod, Zeroable};

use crate::base::{Format, Rect, Result};
use crate::plan::Usage;
use crate::scene::{TextureDesc, TextureInfo};
use crate::shader::built_in;
use crate::vulkan::device::{Device, image_state};
use crate::vulkan::encoder::Recorder;
use crate::vulkan::memory::Image;
use crate::vulkan::pipelines::{Compiler, Descriptor, Descriptors, Kernels, WORKGROUP};

/// The side of a tile, in texels of the new mip.
const TILE: u32 = 128;
/// The scratch image has a tile's source texels at its left, and the filtered ones from this column on.
const FILTERED_COLUMN: u32 = 2 * TILE + 1;

/// The push constants of `mip_reduce.comp`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ReduceJob {
    source_size: [u32; 2],
    tile_corner: [i32; 2],
    tile_size: [u32; 2],
    filtered_column: u32,
}

pub(crate) struct MipGenerator {
    pub kernel: Arc<Kernels>,
    /// Made for the first odd side.
    scratch: Option<Image>,
}

impl MipGenerator {
    pub fn new(compiler: &Arc<Compiler>) -> Result<Self> {
        let kernel = Kernels::new(compiler, &[vk::DescriptorType::STORAGE_IMAGE], &[built_in!("mip_reduce.comp")])?;
        Ok(Self { kernel, scratch: None })
    }

    /// Filters each mip from the one before it. All start and end as copy sources. It may bind a compute pipeline.
    pub fn generate(&mut self, recorder: &mut Recorder, descriptors: &mut Descriptors, image: &Image) -> Result<()> {
        let [source, destination] = [Usage::CopySource, Usage::CopyDestination];
        recorder.image_barriers(&[image.mip_barrier(1..image.info.mips, image_state(source), destination)]);
        for mip in 1..image.info.mips {
            let (width, height) = image.info.mip_size(mip - 1);
            if [width, height].iter().all(|&side| side == 1 || side.is_multiple_of(2)) {
                image.blit_part(recorder, image.whole_mip(mip - 1), image, image.whole_mip(mip), false);
            } else {
                self.reduce_odd(recorder, descriptors, image, mip)?;
            }
            recorder.image_barriers(&[image.mip_barrier(mip..mip + 1, image_state(destination), source)]);
        }
        Ok(())
    }

    fn reduce_odd(
        &mut self,
        recorder: &mut Recorder,
        descriptors: &mut Descriptors,
        image: &Image,
        mip: u32,
    ) -> Result<()> {
        let scratch = self.scratch.take().map_or_else(|| new_scratch(recorder.device), Ok)?;
        let (scratch, kernel) = (&*self.scratch.insert(scratch), &self.kernel);
        let contents = [Descriptor::image(scratch.shader_view(), vk::Sampler::null())];
        kernel.bind(recorder, 0)?;
        kernel.bind_set(recorder, descriptors, contents, &[])?;

        // The last use of the scratch image, in this submit or an earlier one, copied a tile from it.
        let spent = (image_state(Usage::CopySource).0, vk::ImageLayout::UNDEFINED);
        let source_size = image.info.mip_size(mip - 1);
        for layer in 0..image.info.layers {
            for tile in tiles(image.info.mip_size(mip)) {
                let covered =
                    Rect { x: 2 * tile.x, y: 2 * tile.y, width: 2 * tile.width + 1, height: 2 * tile.height + 1 };
                let covered = covered.within(Rect::whole(source_size));
                let copied = scratch.area(0, 0, Rect { x: 0, y: 0, ..covered });
                recorder.image_barriers(&[scratch.mip_barrier(0..1, spent, Usage::CopyDestination)]);
                image.blit_part(recorder, image.area(mip - 1, layer, covered), scratch, copied, false);

                let job = ReduceJob {
                    source_size: source_size.into(),
                    tile_corner: [tile.x, tile.y],
                    tile_size: [tile.width, tile.height],
                    filtered_column: FILTERED_COLUMN,
                };
                recorder.image_barriers(&[scratch.barrier(Usage::CopyDestination, Usage::Storage)]);
                kernel.dispatch(recorder, &job, (tile.width * tile.height).div_ceil(WORKGROUP));

                let filtered = scratch.area(0, 0, Rect { x: FILTERED_COLUMN as i32, y: 0, ..tile });
                recorder.image_barriers(&[scratch.barrier(Usage::Storage, Usage::CopySource)]);
                scratch.blit_part(recorder, filtered, image, image.area(mip, layer, tile), false);
            }
        }
        Ok(())
    }
}

fn tiles(size @ (width, height): (u32, u32)) -> impl Iterator<Item = Rect> {
    let starts = |side: u32| (0..side as i32).step_by(TILE as usize);
    let corners = starts(height).flat_map(move |y| starts(width).map(move |x| (x, y)));
    corners.map(move |(x, y)| Rect { x, y, width: TILE, height: TILE }.within(Rect::whole(size)))
}

/// Every device can blit this format, and write it from compute.
fn new_scratch(device: &Arc<Device>) -> Result<Image> {
    let (format, width, height) = (Format::Rgba32f, FILTERED_COLUMN + TILE, FILTERED_COLUMN);
    let desc = TextureDesc { format, width, height, storage: true, ..TextureDesc::default() };
    let image = Image::new(device, &TextureInfo::new(&desc, &device.adapter.limits, device.adapter.support(format))?)?;
    device.name(image.raw, "Mip scratch").map(|()| image)
}
