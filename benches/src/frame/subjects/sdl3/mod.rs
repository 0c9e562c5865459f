//! The `sdl3` peer: persistent transforms, a list of visible instances from the CPU, and one draw per mesh and pass.
//!
//! Nothing is cycled, since the GPU is idle whenever a frame begins. SDL recycles finished command buffers during the
//! next submit.

mod device;

use std::time::Duration;
use std::{ptr, slice, thread};

use anyhow::Result;
use bytemuck::cast_slice;
use glam::Mat4;
use sdl3_sys::everything::*;

use super::Subject;
use super::culler::{Culler, Prepared};
use super::instances::{Draw, Geometry};
use super::upload::{Moves, Scatter};
use crate::frame::image::{IMAGE_BYTES, Image, SIZE, TARGET_BYTES};
use crate::frame::scene::{Frame, Scene};
use device::{COLOR_FORMATS, DEPTH_FORMAT, Device, check, non_null};

const POLL_INTERVAL: Duration = Duration::from_micros(100);

/// Every pointer belongs to `device`.
struct Sdl3 {
    device: Device,
    culler: Culler,
    staging: *mut SDL_GPUTransferBuffer,
    /// The GPU's copy of `staging`.
    upload: *mut SDL_GPUBuffer,
    transforms: *mut SDL_GPUBuffer,
    materials: *mut SDL_GPUBuffer,
    positions: *mut SDL_GPUBuffer,
    normals: *mut SDL_GPUBuffer,
    indices: *mut SDL_GPUBuffer,
    colors: Vec<SDL_GPUColorTargetInfo>,
    depth: *mut SDL_GPUTexture,
    depth_pipeline: *mut SDL_GPUGraphicsPipeline,
    gbuffer_pipeline: *mut SDL_GPUGraphicsPipeline,
    scatter_pipeline: *mut SDL_GPUComputePipeline,
    /// The last frame's; null before the first.
    fence: *mut SDL_GPUFence,
}

pub fn create(scene: &Scene) -> Result<Box<dyn Subject>> {
    type Usage = SDL_GPUBufferUsageFlags;
    let culler = Culler::new(scene)?;
    let device = Device::new()?;
    let geometry = Geometry::new(scene);
    let color = |&format| {
        let texture = device.target(format)?;
        let (load_op, store_op) = (SDL_GPULoadOp::CLEAR, SDL_GPUStoreOp::STORE);
        Ok(SDL_GPUColorTargetInfo { texture, load_op, store_op, ..Default::default() })
    };
    let transforms_usage = Usage::GRAPHICS_STORAGE_READ | Usage::COMPUTE_STORAGE_WRITE;
    Ok(Box::new(Sdl3 {
        staging: device.transfer_buffer(SDL_GPUTransferBufferUsage::UPLOAD, culler.upload_capacity())?,
        upload: device.buffer(Usage::VERTEX | Usage::COMPUTE_STORAGE_READ, culler.upload_capacity())?,
        transforms: device.filled_buffer(transforms_usage, cast_slice(&scene.transforms))?,
        materials: device.filled_buffer(Usage::GRAPHICS_STORAGE_READ, cast_slice(&scene.materials))?,
        positions: device.filled_buffer(Usage::VERTEX, cast_slice(&geometry.positions))?,
        normals: device.filled_buffer(Usage::VERTEX, cast_slice(&geometry.normals))?,
        indices: device.filled_buffer(Usage::INDEX, cast_slice(&geometry.indices))?,
        colors: COLOR_FORMATS.iter().map(color).collect::<Result<_>>()?,
        depth: device.target(DEPTH_FORMAT)?,
        depth_pipeline: device.graphics_pipeline(true)?,
        gbuffer_pipeline: device.graphics_pipeline(false)?,
        scatter_pipeline: device.scatter_pipeline()?,
        fence: ptr::null_mut(),
        culler,
        device,
    }))
}

impl Subject for Sdl3 {
    fn submit(&mut self, frame: &Frame) -> Result<()> {
        let prepared = self.write_staging(frame)?;
        let view_projection = frame.camera.view_projection();
        // SAFETY: the command buffer is new, and each step ends the passes that it begins.
        unsafe {
            let commands = non_null(SDL_AcquireGPUCommandBuffer(self.device.raw))?;
            self.record_uploads(commands, &prepared);
            if let Moves::Scatter(scatter) = prepared.moves {
                self.record_scatter(commands, scatter);
            }
            SDL_PushGPUVertexUniformData(commands, 0, (&raw const view_projection).cast(), size_of::<Mat4>() as u32);
            self.record_pass(commands, self.depth_pipeline, &[], SDL_GPULoadOp::CLEAR, &prepared.draws);
            self.record_pass(commands, self.gbuffer_pipeline, &self.colors, SDL_GPULoadOp::LOAD, &prepared.draws);
            let fence = non_null(SDL_SubmitGPUCommandBufferAndAcquireFence(commands))?;
            // The last fence must outlive this submit. Otherwise SDL reuses it, finds it unsignalled, and never
            // recycles the last command buffer.
            self.replace_fence(fence);
        }
        Ok(())
    }

    /// Polls, because SDL's blocking waits would also recycle the frame's resources.
    fn wait(&mut self) -> Result<()> {
        // SAFETY: the fence is held until the next submit.
        while !self.fence.is_null() && !unsafe { SDL_QueryGPUFence(self.device.raw, self.fence) } {
            thread::sleep(POLL_INTERVAL);
        }
        Ok(())
    }

    fn read(&mut self) -> Result<Image> {
        let transfer_buffer = self.device.transfer_buffer(SDL_GPUTransferBufferUsage::DOWNLOAD, IMAGE_BYTES)?;
        // SAFETY: the buffer holds all three targets, and is mapped only once the GPU has written it.
        unsafe {
            let commands = non_null(SDL_AcquireGPUCommandBuffer(self.device.raw))?;
            let pass = SDL_BeginGPUCopyPass(commands);
            for (index, color) in (0..).zip(&self.colors) {
                let source =
                    SDL_GPUTextureRegion { texture: color.texture, w: SIZE, h: SIZE, d: 1, ..Default::default() };
                let offset = index * TARGET_BYTES;
                let target = SDL_GPUTextureTransferInfo { transfer_buffer, offset, ..Default::default() };
                SDL_DownloadFromGPUTexture(pass, &source, &target);
            }
            SDL_EndGPUCopyPass(pass);
            check(SDL_SubmitGPUCommandBuffer(commands) && SDL_WaitForGPUIdle(self.device.raw))?;
            let mapped = non_null(SDL_MapGPUTransferBuffer(self.device.raw, transfer_buffer, false))?;
            let image = Image::new(slice::from_raw_parts(mapped.cast(), IMAGE_BYTES as usize));
            SDL_UnmapGPUTransferBuffer(self.device.raw, transfer_buffer);
            Ok(image)
        }
    }
}

impl Sdl3 {
    fn replace_fence(&mut self, fence: *mut SDL_GPUFence) {
        if !self.fence.is_null() {
            // SAFETY: the fence was acquired from this device, and is forgotten next.
            unsafe { SDL_ReleaseGPUFence(self.device.raw, self.fence) };
        }
        self.fence = fence;
    }

    fn write_staging(&mut self, frame: &Frame) -> Result<Prepared> {
        let words = self.culler.upload_capacity() as usize / 4;
        // SAFETY: the mapping is aligned and of that size, no submitted work reads it, and the culler only writes.
        unsafe {
            let mapped = non_null(SDL_MapGPUTransferBuffer(self.device.raw, self.staging, false))?;
            let prepared = self.culler.prepare(frame, slice::from_raw_parts_mut(mapped.cast(), words));
            SDL_UnmapGPUTransferBuffer(self.device.raw, self.staging);
            Ok(prepared)
        }
    }

    /// # Safety
    /// `commands` must be recording, outside any pass.
    unsafe fn record_uploads(&self, commands: *mut SDL_GPUCommandBuffer, prepared: &Prepared) {
        // SAFETY: the caller vouches for `commands`, and the culler's ranges lie within the buffers.
        unsafe {
            let pass = SDL_BeginGPUCopyPass(commands);
            let copy = |source, buffer, offset, size| {
                let source = SDL_GPUTransferBufferLocation { transfer_buffer: self.staging, offset: source };
                SDL_UploadToGPUBuffer(pass, &source, &SDL_GPUBufferRegion { buffer, offset, size }, false);
            };
            copy(0, self.upload, 0, prepared.upload_size);
            if let Moves::Copy { source, target, size } = prepared.moves {
                copy(source, self.transforms, target, size);
            }
            SDL_EndGPUCopyPass(pass);
        }
    }

    /// # Safety
    /// `commands` must be recording, outside any pass.
    unsafe fn record_scatter(&self, commands: *mut SDL_GPUCommandBuffer, scatter: Scatter) {
        let target = SDL_GPUStorageBufferReadWriteBinding { buffer: self.transforms, ..Default::default() };
        // SAFETY: the caller vouches for `commands`, and the bindings are those that the shader declares.
        unsafe {
            let pass = SDL_BeginGPUComputePass(commands, ptr::null(), 0, &target, 1);
            SDL_BindGPUComputePipeline(pass, self.scatter_pipeline);
            SDL_BindGPUComputeStorageBuffers(pass, 0, &self.upload, 1);
            SDL_PushGPUComputeUniformData(commands, 0, (&raw const scatter).cast(), size_of::<Scatter>() as u32);
            SDL_DispatchGPUCompute(pass, scatter.groups(), 1, 1);
            SDL_EndGPUComputePass(pass);
        }
    }

    /// # Safety
    /// `commands` must be recording, outside any pass, and `pipeline` must suit `colors`.
    unsafe fn record_pass(
        &self,
        commands: *mut SDL_GPUCommandBuffer,
        pipeline: *mut SDL_GPUGraphicsPipeline,
        colors: &[SDL_GPUColorTargetInfo],
        load_op: SDL_GPULoadOp,
        draws: &[Draw],
    ) {
        let depth = SDL_GPUDepthStencilTargetInfo {
            texture: self.depth,
            load_op,
            store_op: SDL_GPUStoreOp::STORE,
            stencil_load_op: SDL_GPULoadOp::DONT_CARE,
            stencil_store_op: SDL_GPUStoreOp::DONT_CARE,
            ..Default::default()
        };
        let binding = |buffer| SDL_GPUBufferBinding { buffer, offset: 0 };
        let streams = [self.upload, self.positions, self.normals].map(binding);
        // SAFETY: the caller vouches for `commands` and `pipeline`, and the draws lie within the buffers.
        unsafe {
            let pass = SDL_BeginGPURenderPass(commands, colors.as_ptr(), colors.len() as u32, &depth);
            SDL_BindGPUGraphicsPipeline(pass, pipeline);
            SDL_BindGPUVertexStorageBuffers(pass, 0, &self.transforms, 1);
            if !colors.is_empty() {
                SDL_BindGPUFragmentStorageBuffers(pass, 0, &self.materials, 1);
            }
            SDL_BindGPUVertexBuffers(pass, 0, streams.as_ptr(), streams.len() as u32);
            SDL_BindGPUIndexBuffer(pass, &binding(self.indices), SDL_GPUIndexElementSize::_16BIT);
            for &Draw { index_count, instance_count, first_index, vertex_offset, first_instance } in draws {
                SDL_DrawGPUIndexedPrimitives(
                    pass,
                    index_count,
                    instance_count,
                    first_index,
                    vertex_offset,
                    first_instance,
                );
            }
            SDL_EndGPURenderPass(pass);
        }
    }
}

impl Drop for Sdl3 {
    fn drop(&mut self) {
        self.replace_fence(ptr::null_mut());
    }
}
