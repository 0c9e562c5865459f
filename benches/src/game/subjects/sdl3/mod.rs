//! The game's `sdl3` peer, which records the shared planner's plan with SDL3 GPU.
//!
//! Nothing is cycled, since the GPU is idle whenever a frame begins.

mod pipelines;

use std::array;

use anyhow::Result;
use glam::Mat4;
use sdl3_sys::everything::*;

use super::peer::plan::{Pass, STAGED_ROW, Step, Store, Upload};
use super::peer::{Buffers, Planner};
use super::{Counts, Subject};
use crate::frame::scene::TEXTURE_SIZE;
use crate::frame::subjects::instances::Draw;
use crate::frame::subjects::sdl3::device::{COLOR_FORMATS, DEPTH_FORMAT, Device, non_null};
use crate::frame::subjects::sdl3::pipelines::record_scatter;
use crate::game::animation::Frame;
use crate::game::picture::{Picture, Probe, target_sizes};
use crate::game::scene::Scene;
use crate::game::views::PROBE;

type Usage = SDL_GPUBufferUsageFlags;

const PROBE_BYTES: u32 = size_of::<Probe>() as u32;

/// Every pointer belongs to `device`.
struct Sdl3 {
    device: Device,
    planner: Planner,
    staging: *mut SDL_GPUTransferBuffer,
    staging_size: u32,
    stores: Vec<*mut SDL_GPUBuffer>,
    textures: SDL_GPUTextureSamplerBinding,
    lamps: usize,
    /// In the order of `target_sizes`.
    targets: Vec<*mut SDL_GPUTexture>,
    pipelines: Vec<*mut SDL_GPUGraphicsPipeline>,
    scatter_pipeline: *mut SDL_GPUComputePipeline,
    readback: *mut SDL_GPUTransferBuffer,
    /// Whether the last frame wrote to `readback`.
    has_readback: bool,
    probe: Probe,
}

pub fn create(scene: &Scene) -> Result<Box<dyn Subject>> {
    let device = Device::new()?;
    let (planner, Buffers { stores, staging_size }) = Planner::new(scene)?;
    let usage = |store| match store {
        Store::Positions | Store::Attributes | Store::Instances => Usage::VERTEX,
        Store::Indices => Usage::INDEX,
        Store::Draws => Usage::INDIRECT,
        Store::Moves => Usage::COMPUTE_STORAGE_READ,
        Store::Transforms => Usage::GRAPHICS_STORAGE_READ | Usage::COMPUTE_STORAGE_WRITE,
        Store::Bones | Store::Materials | Store::Lights => Usage::GRAPHICS_STORAGE_READ,
    };
    let formats = COLOR_FORMATS.into_iter().chain([DEPTH_FORMAT; 3]);
    let targets = formats.zip(target_sizes(scene.lamps.len())).map(|(format, size)| device.target(format, size));
    Ok(Box::new(Sdl3 {
        planner,
        staging: device.transfer_buffer(SDL_GPUTransferBufferUsage::UPLOAD, staging_size)?,
        staging_size,
        stores: stores
            .iter()
            .map(|(store, bytes)| device.filled_buffer(usage(*store), bytes))
            .collect::<Result<_>>()?,
        textures: device.texture_array(&scene.assets.textures)?,
        lamps: scene.lamps.len(),
        targets: targets.collect::<Result<_>>()?,
        pipelines: pipelines::create(&device, scene.assets.shaders)?,
        scatter_pipeline: device.scatter_pipeline()?,
        readback: device.transfer_buffer(SDL_GPUTransferBufferUsage::DOWNLOAD, PROBE_BYTES)?,
        has_readback: false,
        probe: [0; _],
        device,
    }))
}

impl Subject for Sdl3 {
    fn submit(&mut self, frame: &Frame) -> Result<()> {
        // SAFETY: the last frame was waited for, so the GPU uses neither transfer buffer. The plan's ranges and draws
        // lie within the buffers, and each step ends the passes that it begins.
        unsafe {
            if self.has_readback {
                self.device.map(self.readback, PROBE_BYTES, |texels| self.probe.copy_from_slice(texels))?;
            }
            self.device.map(self.staging, self.staging_size, |staging| self.planner.prepare(frame, staging))??;
            let commands = non_null(SDL_AcquireGPUCommandBuffer(self.device.raw))?;
            self.record_uploads(commands);
            if let Some(scatter) = self.planner.plan.scatter {
                record_scatter(
                    commands,
                    self.scatter_pipeline,
                    self.buffers([Store::Moves, Store::Transforms]),
                    scatter,
                );
            }
            for (pass, steps) in self.planner.plan.passes() {
                self.record_pass(commands, pass, steps);
            }
            self.has_readback = frame.events.is_some();
            if self.has_readback {
                self.record_readback(commands);
            }
            self.device.submit(commands)
        }
    }

    fn wait(&mut self) -> Result<()> {
        self.device.wait()
    }

    fn counts(&self) -> Result<Counts> {
        Ok(Counts { draw_calls: self.planner.plan.draw_calls(), gpu_bytes: None })
    }

    fn read(&mut self) -> Result<Picture> {
        Picture::read(self.lamps, self.probe, |target, size| self.device.download(self.targets[target], size))
    }
}

impl Sdl3 {
    fn buffers<const N: usize>(&self, stores: [Store; N]) -> [*mut SDL_GPUBuffer; N] {
        stores.map(|store| self.stores[store as usize])
    }

    /// # Safety
    /// `commands` must be recording, outside any pass.
    unsafe fn record_uploads(&self, commands: *mut SDL_GPUCommandBuffer) {
        let (plan, transfer_buffer) = (&self.planner.plan, self.staging);
        // SAFETY: the caller vouches for `commands`, and the planner for the ranges.
        unsafe {
            let pass = SDL_BeginGPUCopyPass(commands);
            for &Upload { source, store, target, size } in &plan.uploads {
                let source = SDL_GPUTransferBufferLocation { transfer_buffer, offset: source };
                let target = SDL_GPUBufferRegion { buffer: self.stores[store as usize], offset: target, size };
                SDL_UploadToGPUBuffer(pass, &source, &target, false);
            }
            if let Some((offset, layer)) = plan.texture {
                let (texture, w, h, pixels_per_row) = (self.textures.texture, TEXTURE_SIZE, TEXTURE_SIZE, STAGED_ROW);
                let source = SDL_GPUTextureTransferInfo { transfer_buffer, offset, pixels_per_row, rows_per_layer: h };
                let target = SDL_GPUTextureRegion { texture, layer, w, h, d: 1, ..Default::default() };
                SDL_UploadToGPUTexture(pass, &source, &target, false);
            }
            SDL_EndGPUCopyPass(pass);
        }
    }

    /// # Safety
    /// `commands` must be recording, outside any pass.
    unsafe fn record_pass(&self, commands: *mut SDL_GPUCommandBuffer, targets: Pass, steps: &[Step]) {
        let load_op = |clears| if clears { SDL_GPULoadOp::CLEAR } else { SDL_GPULoadOp::LOAD };
        let colors: [_; COLOR_FORMATS.len()] = array::from_fn(|color| SDL_GPUColorTargetInfo {
            texture: self.targets[color],
            load_op: load_op(targets.clears_colors),
            store_op: SDL_GPUStoreOp::STORE,
            ..Default::default()
        });
        let depth = SDL_GPUDepthStencilTargetInfo {
            texture: self.targets[targets.depth],
            load_op: load_op(targets.clears_depth),
            store_op: SDL_GPUStoreOp::STORE,
            stencil_load_op: SDL_GPULoadOp::DONT_CARE,
            stencil_store_op: SDL_GPUStoreOp::DONT_CARE,
            ..Default::default()
        };
        let [indices, streams @ ..] = self
            .buffers([Store::Indices, Store::Instances, Store::Positions, Store::Attributes])
            .map(|buffer| SDL_GPUBufferBinding { buffer, offset: 0 });
        // SAFETY: the caller vouches for `commands`, and the bindings are those that the shaders declare.
        unsafe {
            let pass = SDL_BeginGPURenderPass(commands, colors.as_ptr(), targets.colors as u32, &depth);
            SDL_BindGPUVertexStorageBuffers(pass, 0, self.buffers([Store::Transforms, Store::Bones]).as_ptr(), 2);
            if targets.colors > 0 {
                SDL_BindGPUFragmentStorageBuffers(pass, 0, self.buffers([Store::Materials, Store::Lights]).as_ptr(), 2);
                SDL_BindGPUFragmentSamplers(pass, 0, &self.textures, 1);
            }
            SDL_BindGPUVertexBuffers(pass, 0, streams.as_ptr(), streams.len() as u32);
            SDL_BindGPUIndexBuffer(pass, &indices, SDL_GPUIndexElementSize::_16BIT);
            for &step in steps {
                match step {
                    Step::View(view) => {
                        let (area, ref matrix) = self.planner.plan.views[view];
                        let [x, y, w, h] = [area.x, area.y, area.width, area.height].map(|pixels| pixels as f32);
                        SDL_SetGPUViewport(pass, &SDL_GPUViewport { x, y, w, h, min_depth: 0.0, max_depth: 1.0 });
                        SDL_PushGPUVertexUniformData(
                            commands,
                            0,
                            (&raw const *matrix).cast(),
                            size_of::<Mat4>() as u32,
                        );
                    }
                    Step::Pipeline(number) => SDL_BindGPUGraphicsPipeline(pass, self.pipelines[number]),
                    Step::Draw { first, count } => {
                        let (draws, offset) = (self.stores[Store::Draws as usize], first * size_of::<Draw>() as u32);
                        SDL_DrawGPUIndexedPrimitivesIndirect(pass, draws, offset, count);
                    }
                }
            }
            SDL_EndGPURenderPass(pass);
        }
    }

    /// # Safety
    /// `commands` must be recording, outside any pass.
    unsafe fn record_readback(&self, commands: *mut SDL_GPUCommandBuffer) {
        let (texture, x, y, w, h) = (self.targets[2], PROBE.x, PROBE.y, PROBE.width, PROBE.height);
        let source = SDL_GPUTextureRegion { texture, x, y, w, h, d: 1, ..Default::default() };
        let target = SDL_GPUTextureTransferInfo { transfer_buffer: self.readback, ..Default::default() };
        // SAFETY: the caller vouches for `commands`, and the buffer holds the probe.
        unsafe {
            let pass = SDL_BeginGPUCopyPass(commands);
            SDL_DownloadFromGPUTexture(pass, &source, &target);
            SDL_EndGPUCopyPass(pass);
        }
    }
}
