//! The scene on an SDL GPU device, and the steps of a frame that do not depend on how it is culled or sorted.
//!
//! Nothing is cycled, since the GPU is idle whenever a frame begins. SDL recycles finished command buffers during the
//! next submit.

use anyhow::Result;
use bytemuck::cast_slice;
use glam::Mat4;
use sdl3_sys::everything::*;

use super::device::{COLOR_FORMATS, DEPTH_FORMAT, Device, non_null};
use crate::frame::image::{Image, Size};
use crate::frame::scene::{Camera, Scene};
use crate::frame::subjects::Pass;
use crate::frame::subjects::instances::Geometry;

type Usage = SDL_GPUBufferUsageFlags;

/// Every pointer belongs to `device`.
pub struct Gpu {
    pub device: Device,
    staging: *mut SDL_GPUTransferBuffer,
    staging_size: u32,
    /// The GPU's copy of `staging`. It starts with the instances.
    pub upload: *mut SDL_GPUBuffer,
    /// What draws take their instances from: `upload`, unless the subject replaces it.
    pub instances: *mut SDL_GPUBuffer,
    pub transforms: *mut SDL_GPUBuffer,
    materials: *mut SDL_GPUBuffer,
    textures: Option<SDL_GPUTextureSamplerBinding>,
    positions: *mut SDL_GPUBuffer,
    normals: *mut SDL_GPUBuffer,
    indices: *mut SDL_GPUBuffer,
    size: Size,
    colors: Vec<SDL_GPUColorTargetInfo>,
    depth: *mut SDL_GPUTexture,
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
        let upload = device.buffer(Usage::VERTEX | upload_usage, upload_size)?;
        let transforms_usage =
            Usage::GRAPHICS_STORAGE_READ | Usage::COMPUTE_STORAGE_READ | Usage::COMPUTE_STORAGE_WRITE;
        Ok(Self {
            staging: device.transfer_buffer(SDL_GPUTransferBufferUsage::UPLOAD, upload_size)?,
            staging_size: upload_size,
            upload,
            instances: upload,
            transforms: device.filled_buffer(transforms_usage, cast_slice(&scene.transforms))?,
            materials: device.filled_buffer(Usage::GRAPHICS_STORAGE_READ, cast_slice(&scene.materials))?,
            textures: (!scene.textures.is_empty()).then(|| device.texture_array(&scene.textures)).transpose()?,
            positions: device.filled_buffer(Usage::VERTEX, cast_slice(&geometry.positions))?,
            normals: device.filled_buffer(Usage::VERTEX, cast_slice(&geometry.normals))?,
            indices: device.filled_buffer(Usage::INDEX, cast_slice(&geometry.indices))?,
            size: scene.size,
            colors: COLOR_FORMATS.iter().map(color).collect::<Result<_>>()?,
            depth: device.target(DEPTH_FORMAT, scene.size)?,
            device,
        })
    }

    /// Lends the staging buffer to `write`, which should not read it.
    pub fn write_staging<T>(&mut self, write: impl FnOnce(&mut [u32]) -> T) -> Result<T> {
        // SAFETY: the buffer is of that size, and no submitted work reads it.
        unsafe { self.device.map(self.staging, self.staging_size, write) }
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
        let streams = [self.instances, self.positions, self.normals].map(binding);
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

    pub fn read(&self) -> Result<Image> {
        let targets = self.colors.iter().map(|color| self.device.download(color.texture, self.size));
        Ok(Image::new(self.size, &targets.collect::<Result<Vec<_>>>()?.concat()))
    }
}
