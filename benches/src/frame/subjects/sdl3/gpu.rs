//! The scene on an SDL GPU device, and the steps of a frame that do not depend on how it is culled or sorted.
//!
//! Nothing is cycled, since the GPU is idle whenever a frame begins. SDL recycles finished command buffers during the
//! next submit.

use std::time::Duration;
use std::{ptr, slice, thread};

use anyhow::Result;
use bytemuck::cast_slice;
use glam::Mat4;
use sdl3_sys::everything::*;

use super::device::{COLOR_FORMATS, DEPTH_FORMAT, Device, check, non_null};
use crate::frame::image::{Image, Size, target_bytes};
use crate::frame::scene::{Camera, Scene};
use crate::frame::subjects::Pass;
use crate::frame::subjects::instances::Geometry;

const POLL_INTERVAL: Duration = Duration::from_micros(100);

type Usage = SDL_GPUBufferUsageFlags;

/// Every pointer belongs to `device`.
pub struct Gpu {
    pub device: Device,
    staging: *mut SDL_GPUTransferBuffer,
    staging_size: u32,
    /// The GPU's copy of `staging`. It starts with the instances.
    pub upload: *mut SDL_GPUBuffer,
    pub transforms: *mut SDL_GPUBuffer,
    materials: *mut SDL_GPUBuffer,
    textures: Option<SDL_GPUTextureSamplerBinding>,
    positions: *mut SDL_GPUBuffer,
    normals: *mut SDL_GPUBuffer,
    indices: *mut SDL_GPUBuffer,
    size: Size,
    colors: Vec<SDL_GPUColorTargetInfo>,
    depth: *mut SDL_GPUTexture,
    /// The last frame's; null before the first.
    fence: *mut SDL_GPUFence,
}

impl Gpu {
    /// `upload_usage` is what the upload is for, besides instances.
    pub fn new(scene: &Scene, upload_size: u32, upload_usage: Usage) -> Result<Self> {
        let device = Device::new()?;
        let geometry = Geometry::new(scene);
        let color = |&format| {
            let texture = device.target(format, scene.size)?;
            let (load_op, store_op) = (SDL_GPULoadOp::CLEAR, SDL_GPUStoreOp::STORE);
            Ok(SDL_GPUColorTargetInfo { texture, load_op, store_op, ..Default::default() })
        };
        let transforms_usage = Usage::GRAPHICS_STORAGE_READ | Usage::COMPUTE_STORAGE_WRITE;
        Ok(Self {
            staging: device.transfer_buffer(SDL_GPUTransferBufferUsage::UPLOAD, upload_size)?,
            staging_size: upload_size,
            upload: device.buffer(Usage::VERTEX | upload_usage, upload_size)?,
            transforms: device.filled_buffer(transforms_usage, cast_slice(&scene.transforms))?,
            materials: device.filled_buffer(Usage::GRAPHICS_STORAGE_READ, cast_slice(&scene.materials))?,
            textures: (!scene.textures.is_empty()).then(|| device.texture_array(&scene.textures)).transpose()?,
            positions: device.filled_buffer(Usage::VERTEX, cast_slice(&geometry.positions))?,
            normals: device.filled_buffer(Usage::VERTEX, cast_slice(&geometry.normals))?,
            indices: device.filled_buffer(Usage::INDEX, cast_slice(&geometry.indices))?,
            size: scene.size,
            colors: COLOR_FORMATS.iter().map(color).collect::<Result<_>>()?,
            depth: device.target(DEPTH_FORMAT, scene.size)?,
            fence: ptr::null_mut(),
            device,
        })
    }

    /// Lends the staging buffer to `write`, which should not read it.
    pub fn write_staging<T>(&mut self, write: impl FnOnce(&mut [u32]) -> T) -> Result<T> {
        // SAFETY: the mapping is aligned and of that size, and no submitted work reads it.
        unsafe {
            let mapped = non_null(SDL_MapGPUTransferBuffer(self.device.raw, self.staging, false))?;
            let written = write(slice::from_raw_parts_mut(mapped.cast(), self.staging_size as usize / 4));
            SDL_UnmapGPUTransferBuffer(self.device.raw, self.staging);
            Ok(written)
        }
    }

    /// Starts a command buffer with the camera, and with copies from the given offsets of the staging buffer.
    ///
    /// # Safety
    /// Each copy must lie within its two buffers.
    pub unsafe fn begin(
        &self,
        camera: &Camera,
        copies: impl IntoIterator<Item = (u32, SDL_GPUBufferRegion)>,
    ) -> Result<*mut SDL_GPUCommandBuffer> {
        let view_projection = camera.view_projection();
        // SAFETY: the command buffer is new, and the caller vouches for the copies.
        unsafe {
            let commands = non_null(SDL_AcquireGPUCommandBuffer(self.device.raw))?;
            let pass = SDL_BeginGPUCopyPass(commands);
            for (offset, target) in copies {
                let source = SDL_GPUTransferBufferLocation { transfer_buffer: self.staging, offset };
                SDL_UploadToGPUBuffer(pass, &source, &target, false);
            }
            SDL_EndGPUCopyPass(pass);
            SDL_PushGPUVertexUniformData(commands, 0, (&raw const view_projection).cast(), size_of::<Mat4>() as u32);
            Ok(commands)
        }
    }

    /// The copy that takes the first `size` bytes of the staging buffer to the upload.
    pub fn upload_copy(&self, size: u32) -> (u32, SDL_GPUBufferRegion) {
        (0, SDL_GPUBufferRegion { buffer: self.upload, offset: 0, size })
    }

    /// Records a render pass, in which `draw` finds everything bound.
    ///
    /// # Safety
    /// `commands` must be recording, outside any pass, and `pipeline` must be that of `pass`.
    pub unsafe fn record_pass(
        &self,
        commands: *mut SDL_GPUCommandBuffer,
        pass: Pass,
        pipeline: *mut SDL_GPUGraphicsPipeline,
        draw: impl FnOnce(*mut SDL_GPURenderPass),
    ) {
        let colors = if pass == Pass::PreZ { &[][..] } else { &self.colors };
        let load_op = if pass == Pass::GBuffer { SDL_GPULoadOp::LOAD } else { SDL_GPULoadOp::CLEAR };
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
        // SAFETY: the caller vouches for `commands` and `pipeline`.
        unsafe {
            let pass = SDL_BeginGPURenderPass(commands, colors.as_ptr(), colors.len() as u32, &depth);
            SDL_BindGPUGraphicsPipeline(pass, pipeline);
            SDL_BindGPUVertexStorageBuffers(pass, 0, &self.transforms, 1);
            if !colors.is_empty() {
                SDL_BindGPUFragmentStorageBuffers(pass, 0, &self.materials, 1);
                if let Some(textures) = &self.textures {
                    SDL_BindGPUFragmentSamplers(pass, 0, textures, 1);
                }
            }
            SDL_BindGPUVertexBuffers(pass, 0, streams.as_ptr(), streams.len() as u32);
            SDL_BindGPUIndexBuffer(pass, &binding(self.indices), SDL_GPUIndexElementSize::_16BIT);
            draw(pass);
            SDL_EndGPURenderPass(pass);
        }
    }

    /// # Safety
    /// `commands` must be recording, outside any pass.
    pub unsafe fn submit(&mut self, commands: *mut SDL_GPUCommandBuffer) -> Result<()> {
        // SAFETY: the caller vouches for `commands`.
        let fence = non_null(unsafe { SDL_SubmitGPUCommandBufferAndAcquireFence(commands) })?;
        // The last fence must outlive this submit. Otherwise SDL reuses it, finds it unsignalled, and never recycles
        // the last command buffer.
        self.replace_fence(fence);
        Ok(())
    }

    /// Polls, because SDL's blocking waits would also recycle the frame's resources.
    pub fn wait(&mut self) -> Result<()> {
        // SAFETY: the fence is held until the next submit.
        while !self.fence.is_null() && !unsafe { SDL_QueryGPUFence(self.device.raw, self.fence) } {
            thread::sleep(POLL_INTERVAL);
        }
        Ok(())
    }

    pub fn read(&mut self) -> Result<Image> {
        let ((w, h), bytes) = (self.size, target_bytes(self.size) * self.colors.len() as u32);
        let transfer_buffer = self.device.transfer_buffer(SDL_GPUTransferBufferUsage::DOWNLOAD, bytes)?;
        // SAFETY: the buffer holds all three targets, and is mapped only once the GPU has written it.
        unsafe {
            let commands = non_null(SDL_AcquireGPUCommandBuffer(self.device.raw))?;
            let pass = SDL_BeginGPUCopyPass(commands);
            for (index, color) in (0..).zip(&self.colors) {
                let source = SDL_GPUTextureRegion { texture: color.texture, w, h, d: 1, ..Default::default() };
                let offset = index * target_bytes(self.size);
                let target = SDL_GPUTextureTransferInfo { transfer_buffer, offset, ..Default::default() };
                SDL_DownloadFromGPUTexture(pass, &source, &target);
            }
            SDL_EndGPUCopyPass(pass);
            check(SDL_SubmitGPUCommandBuffer(commands) && SDL_WaitForGPUIdle(self.device.raw))?;
            let mapped = non_null(SDL_MapGPUTransferBuffer(self.device.raw, transfer_buffer, false))?;
            let image = Image::new(self.size, slice::from_raw_parts(mapped.cast(), bytes as usize));
            SDL_UnmapGPUTransferBuffer(self.device.raw, transfer_buffer);
            Ok(image)
        }
    }

    fn replace_fence(&mut self, fence: *mut SDL_GPUFence) {
        if !self.fence.is_null() {
            // SAFETY: the fence was acquired from this device, and is forgotten next.
            unsafe { SDL_ReleaseGPUFence(self.device.raw, self.fence) };
        }
        self.fence = fence;
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.replace_fence(ptr::null_mut());
    }
}
