//! The `sdl3` peer: the sorter's instances and commands in two uploads, and one indirect multi-draw.

use anyhow::{Result, ensure};
use sdl3_sys::everything::*;

use super::sorter::{Sorted, Sorter};
use crate::frame::image::Image;
use crate::frame::scene::{Frame, Scene};
use crate::frame::subjects::sdl3::gpu::Gpu;
use crate::frame::subjects::{Pass, Subject};

struct Sdl3 {
    gpu: Gpu,
    sorter: Sorter,
    /// These two belong to the device of `gpu`. SDL guards a buffer for only one of its usages, so the draws cannot
    /// share that of the instances: a real GPU would read stale ones.
    draws: *mut SDL_GPUBuffer,
    pipeline: *mut SDL_GPUGraphicsPipeline,
}

pub fn create(scene: &Scene) -> Result<Box<dyn Subject>> {
    let sorter = Sorter::new(scene)?;
    let gpu = Gpu::new(scene, sorter.upload_capacity(), SDL_GPUBufferUsageFlags::VERTEX)?;
    let draws = gpu.device.buffer(SDL_GPUBufferUsageFlags::INDIRECT, sorter.upload_capacity())?;
    Ok(Box::new(Sdl3 { pipeline: gpu.device.graphics_pipeline(Pass::Blended, false)?, draws, sorter, gpu }))
}

impl Subject for Sdl3 {
    fn submit(&mut self, frame: &Frame) -> Result<()> {
        ensure!(frame.movers.is_empty(), "its objects cannot move");
        let Sorted { draws_at, draw_count, upload_size } =
            self.gpu.write_staging(|staging| self.sorter.prepare(&frame.camera, staging))?;
        // SAFETY: the sorter's range and draws lie within the buffers, and the pass ends before the submit.
        unsafe {
            let draws = SDL_GPUBufferRegion { buffer: self.draws, offset: 0, size: upload_size - draws_at };
            let commands = self.gpu.begin(&frame.camera, [self.gpu.upload_copy(draws_at), (draws_at, draws)])?;
            self.gpu.record_pass(commands, Pass::Blended, self.pipeline, |pass| {
                SDL_DrawGPUIndexedPrimitivesIndirect(pass, self.draws, 0, draw_count);
            });
            self.gpu.device.submit(commands)
        }
    }

    fn wait(&mut self) -> Result<()> {
        self.gpu.device.wait()
    }

    fn read(&mut self) -> Result<Image> {
        self.gpu.read()
    }
}
