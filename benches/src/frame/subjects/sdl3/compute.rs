//! The `sdl3-gpu` peer: the floor's frame through SDL3 GPU, with a cull in compute and one multi-draw per pass.
//!
//! The CPU only sends the moves and the empty draws, and keeps no copy of the scene.

use std::{iter, ptr};

use anyhow::{Result, ensure};
use bytemuck::cast_slice;
use sdl3_sys::everything::*;

use super::gpu::Gpu;
use super::pipelines::record_scatter;
use crate::frame::image::Image;
use crate::frame::scene::{Camera, Frame, Scene};
use crate::frame::subjects::instances::{self, Draw};
use crate::frame::subjects::upload::{self, GROUP_SIZE, Moves, WORDS_PER_MOVE};
use crate::frame::subjects::{Pass, Subject};

type Usage = SDL_GPUBufferUsageFlags;

/// Every pointer belongs to the device of `gpu`.
struct Sdl3Gpu {
    gpu: Gpu,
    object_count: u32,
    objects: *mut SDL_GPUBuffer,
    draws: *mut SDL_GPUBuffer,
    draw_count: u32,
    /// The staging buffer starts with this many bytes of empty draws, which stay there. The moves follow.
    draws_size: u32,
    scatter_pipeline: *mut SDL_GPUComputePipeline,
    cull_pipeline: *mut SDL_GPUComputePipeline,
    passes: [(Pass, *mut SDL_GPUGraphicsPipeline); 2],
}

pub fn create(scene: &Scene) -> Result<Box<dyn Subject>> {
    let (draws, object_count) = (instances::empty_draws(scene), scene.objects.len() as u32);
    let draws_size = (draws.len() * size_of::<Draw>()) as u32;
    let mut gpu = Gpu::new(scene, draws_size + object_count * WORDS_PER_MOVE as u32 * 4, Usage::COMPUTE_STORAGE_READ)?;
    gpu.write_staging(|staging| staging[..draws_size as usize / 4].copy_from_slice(cast_slice(&draws)))?;
    gpu.instances = gpu.device.buffer(Usage::VERTEX | Usage::COMPUTE_STORAGE_WRITE, object_count * 4)?;
    let device = &gpu.device;
    Ok(Box::new(Sdl3Gpu {
        object_count,
        objects: device.filled_buffer(Usage::COMPUTE_STORAGE_READ, cast_slice(&instances::culled_objects(scene)))?,
        draws: device.buffer(Usage::INDIRECT | Usage::COMPUTE_STORAGE_WRITE, draws_size)?,
        draw_count: draws.len() as u32,
        draws_size,
        scatter_pipeline: device.scatter_pipeline()?,
        cull_pipeline: device.compute_pipeline(&spirv!("sdl3/cull.comp"), 2, 2)?,
        passes: [
            (Pass::PreZ, device.graphics_pipeline(Pass::PreZ, false)?),
            (Pass::GBuffer, device.graphics_pipeline(Pass::GBuffer, !scene.textures.is_empty())?),
        ],
        gpu,
    }))
}

impl Subject for Sdl3Gpu {
    fn submit(&mut self, frame: &Frame) -> Result<()> {
        ensure!(frame.replacements.is_empty(), "its objects cannot be replaced");
        let start = self.draws_size as usize / 4;
        let moves =
            self.gpu.write_staging(|staging| upload::pack_moves(frame.movers, frame.transforms, staging, start))?;
        let moves_copy = match moves {
            Moves::None => None,
            Moves::Copy { source, target, size } => {
                Some((source, SDL_GPUBufferRegion { buffer: self.gpu.transforms, offset: target, size }))
            }
            Moves::Scatter(scatter) => Some(self.gpu.upload_copy(scatter.upload_size())),
        };
        let draws_copy = (0, SDL_GPUBufferRegion { buffer: self.draws, offset: 0, size: self.draws_size });
        // SAFETY: the copies and the draws lie within the buffers, and each step ends the passes that it begins.
        unsafe {
            let commands = self.gpu.begin(&frame.camera, iter::once(draws_copy).chain(moves_copy))?;
            if let Moves::Scatter(scatter) = moves {
                record_scatter(commands, self.scatter_pipeline, [self.gpu.upload, self.gpu.transforms], scatter);
            }
            self.record_cull(commands, &frame.camera);
            for (pass, pipeline) in self.passes {
                let draw = |pass| SDL_DrawGPUIndexedPrimitivesIndirect(pass, self.draws, 0, self.draw_count);
                self.gpu.record_pass(commands, pass, pipeline, draw);
            }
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

impl Sdl3Gpu {
    /// # Safety
    /// `commands` must be recording, outside any pass.
    unsafe fn record_cull(&self, commands: *mut SDL_GPUCommandBuffer, camera: &Camera) {
        let (planes, read) = (camera.frustum_planes(), [self.gpu.transforms, self.objects]);
        let written = [self.draws, self.gpu.instances];
        let written = written.map(|buffer| SDL_GPUStorageBufferReadWriteBinding { buffer, ..Default::default() });
        // SAFETY: the caller vouches for `commands`, and the bindings are those that the shader declares.
        unsafe {
            let pass = SDL_BeginGPUComputePass(commands, ptr::null(), 0, written.as_ptr(), written.len() as u32);
            SDL_BindGPUComputePipeline(pass, self.cull_pipeline);
            SDL_BindGPUComputeStorageBuffers(pass, 0, read.as_ptr(), read.len() as u32);
            SDL_PushGPUComputeUniformData(commands, 0, planes.as_ptr().cast(), size_of_val(&planes) as u32);
            SDL_DispatchGPUCompute(pass, self.object_count.div_ceil(GROUP_SIZE), 1, 1);
            SDL_EndGPUComputePass(pass);
        }
    }
}
