//! The `sdl3` peer: persistent transforms, a list of visible instances from the CPU, and one draw per mesh and pass.

pub mod compute;
pub mod device;
pub mod gpu;
pub mod pipelines;

use std::iter;

use anyhow::Result;
use sdl3_sys::everything::*;

use super::cull::{Cull, Draws, Prepared};
use super::instances::Draw;
use super::upload::Moves;
use super::{Pass, Subject};
use crate::frame::image::Image;
use crate::frame::scene::{Frame, Scene};
use gpu::Gpu;
use pipelines::record_scatter;

/// Every pointer belongs to the device of `gpu`.
struct Sdl3<C> {
    gpu: Gpu,
    culler: C,
    /// SDL guards a buffer for only one of its usages, so indirect draws cannot share that of the instances.
    indirect: *mut SDL_GPUBuffer,
    depth_pipeline: *mut SDL_GPUGraphicsPipeline,
    gbuffer_pipeline: *mut SDL_GPUGraphicsPipeline,
    scatter_pipeline: *mut SDL_GPUComputePipeline,
}

pub fn create<C: Cull>(scene: &Scene) -> Result<Box<dyn Subject>> {
    let culler = C::new(scene)?;
    let gpu = Gpu::new(scene, culler.upload_capacity(), SDL_GPUBufferUsageFlags::COMPUTE_STORAGE_READ)?;
    Ok(Box::new(Sdl3 {
        indirect: gpu
            .device
            .buffer(SDL_GPUBufferUsageFlags::INDIRECT, (scene.meshes.len() * size_of::<Draw>()) as u32)?,
        depth_pipeline: gpu.device.graphics_pipeline(Pass::PreZ, false)?,
        gbuffer_pipeline: gpu.device.graphics_pipeline(Pass::GBuffer, !scene.textures.is_empty())?,
        scatter_pipeline: gpu.device.scatter_pipeline()?,
        culler,
        gpu,
    }))
}

impl<C: Cull> Subject for Sdl3<C> {
    fn submit(&mut self, frame: &Frame) -> Result<()> {
        let Prepared { draws, moves, upload_size } =
            self.gpu.write_staging(|staging| self.culler.prepare(frame, staging))?;
        let moves_copy = match moves {
            Moves::Copy { source, target, size } => {
                Some((source, SDL_GPUBufferRegion { buffer: self.gpu.transforms, offset: target, size }))
            }
            Moves::None | Moves::Scatter(_) => None,
        };
        let draws_copy = match draws {
            Draws::Many(count) => {
                let size = count * size_of::<Draw>() as u32;
                Some((upload_size, SDL_GPUBufferRegion { buffer: self.indirect, offset: 0, size }))
            }
            Draws::Few(_) => None,
        };
        let copies = iter::once(self.gpu.upload_copy(upload_size)).chain(moves_copy).chain(draws_copy);
        // SAFETY: the culler's ranges and draws lie within the buffers, and each step ends the passes that it begins.
        unsafe {
            let commands = self.gpu.begin(&frame.camera, copies)?;
            if let Moves::Scatter(scatter) = moves {
                record_scatter(commands, self.scatter_pipeline, [self.gpu.upload, self.gpu.transforms], scatter);
            }
            let draw = |pass| self.record_draws(pass, &draws);
            self.gpu.record_pass(commands, Pass::PreZ, self.depth_pipeline, draw);
            self.gpu.record_pass(commands, Pass::GBuffer, self.gbuffer_pipeline, draw);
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

impl<C> Sdl3<C> {
    /// # Safety
    /// `pass` must be recording, with everything bound.
    unsafe fn record_draws(&self, pass: *mut SDL_GPURenderPass, draws: &Draws) {
        // SAFETY: the caller vouches for `pass`, and the culler for the draws.
        unsafe {
            match draws {
                Draws::Many(count) => SDL_DrawGPUIndexedPrimitivesIndirect(pass, self.indirect, 0, *count),
                Draws::Few(draws) => draws.iter().filter(|draw| draw.instance_count > 0).for_each(|draw| {
                    let &Draw { index_count, instance_count, first_index, vertex_offset, first_instance: first } = draw;
                    SDL_DrawGPUIndexedPrimitives(pass, index_count, instance_count, first_index, vertex_offset, first);
                }),
            }
        }
    }
}
