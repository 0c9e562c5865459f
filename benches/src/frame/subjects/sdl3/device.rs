//! An SDL GPU device without a window, and the creation of the `sdl3` peer's resources.
//!
//! The device owns all that it creates: each pointer that it returns is valid until the device is dropped.

use std::cell::RefCell;
use std::ffi::CStr;
use std::ptr;

use anyhow::{Result, bail};
use sdl3_sys::everything::*;

use crate::frame::image::Size;
use crate::frame::scene::{TEXTURE_SIZE, Texture};
use crate::frame::subjects::Pass;
use crate::frame::subjects::instances::{DEPTH_STREAMS, STREAMS, Stream};
use crate::frame::subjects::upload::GROUP_SIZE;

pub const COLOR_FORMATS: [SDL_GPUTextureFormat; 3] = [
    SDL_GPUTextureFormat::R8G8B8A8_UNORM_SRGB,
    SDL_GPUTextureFormat::R10G10B10A2_UNORM,
    SDL_GPUTextureFormat::R8G8B8A8_UNORM,
];
pub const DEPTH_FORMAT: SDL_GPUTextureFormat = SDL_GPUTextureFormat::D32_FLOAT;

pub struct Device {
    pub raw: *mut SDL_GPUDevice,
    releases: RefCell<Vec<Box<dyn FnOnce()>>>,
}

/// Turns SDL's `false` into its error message.
pub fn check(succeeded: bool) -> Result<()> {
    if !succeeded {
        // SAFETY: SDL returns a string that lasts until this thread's next SDL call.
        bail!("SDL: {}", unsafe { CStr::from_ptr(SDL_GetError()) }.to_string_lossy());
    }
    Ok(())
}

/// Turns SDL's null into its error message.
pub fn non_null<T>(pointer: *mut T) -> Result<*mut T> {
    check(!pointer.is_null()).map(|()| pointer)
}

impl Device {
    pub fn new() -> Result<Self> {
        // SAFETY: the strings are terminated, and the benchmark runs on the main thread.
        let raw = unsafe {
            SDL_SetHint(SDL_HINT_VIDEO_DRIVER, c"offscreen".as_ptr());
            check(SDL_Init(SDL_INIT_VIDEO))?;
            non_null(SDL_CreateGPUDevice(SDL_GPUShaderFormat::SPIRV, false, c"vulkan".as_ptr()))?
        };
        Ok(Self { raw, releases: RefCell::default() })
    }

    /// Creates a resource that lives as long as the device.
    ///
    /// # Safety
    /// `info` must be valid for `create`, and `release` must be its counterpart.
    unsafe fn own<Info, T: 'static>(
        &self,
        info: Info,
        create: unsafe extern "C" fn(*mut SDL_GPUDevice, *const Info) -> *mut T,
        release: unsafe extern "C" fn(*mut SDL_GPUDevice, *mut T),
    ) -> Result<*mut T> {
        let raw = self.raw;
        // SAFETY: the caller vouches for `info`.
        let resource = non_null(unsafe { create(raw, &info) })?;
        // SAFETY: this runs once, just before the device is destroyed.
        self.releases.borrow_mut().push(Box::new(move || unsafe { release(raw, resource) }));
        Ok(resource)
    }

    pub fn buffer(&self, usage: SDL_GPUBufferUsageFlags, size: u32) -> Result<*mut SDL_GPUBuffer> {
        let info = SDL_GPUBufferCreateInfo { usage, size, ..Default::default() };
        // SAFETY: `info` holds no pointers.
        unsafe { self.own(info, SDL_CreateGPUBuffer, SDL_ReleaseGPUBuffer) }
    }

    pub fn transfer_buffer(&self, usage: SDL_GPUTransferBufferUsage, size: u32) -> Result<*mut SDL_GPUTransferBuffer> {
        let info = SDL_GPUTransferBufferCreateInfo { usage, size, ..Default::default() };
        // SAFETY: `info` holds no pointers.
        unsafe { self.own(info, SDL_CreateGPUTransferBuffer, SDL_ReleaseGPUTransferBuffer) }
    }

    pub fn filled_buffer(&self, usage: SDL_GPUBufferUsageFlags, bytes: &[u8]) -> Result<*mut SDL_GPUBuffer> {
        let size = bytes.len() as u32;
        let buffer = self.buffer(usage, size)?;
        self.upload(bytes, |pass, transfer_buffer| {
            let source = SDL_GPUTransferBufferLocation { transfer_buffer, offset: 0 };
            // SAFETY: both buffers hold `size` bytes.
            unsafe { SDL_UploadToGPUBuffer(pass, &source, &SDL_GPUBufferRegion { buffer, offset: 0, size }, false) }
        })?;
        Ok(buffer)
    }

    /// An array with these layers, and its sampler.
    pub fn texture_array(&self, layers: &[Texture]) -> Result<SDL_GPUTextureSamplerBinding> {
        let info = SDL_GPUTextureCreateInfo {
            r#type: SDL_GPUTextureType::_2D_ARRAY,
            format: SDL_GPUTextureFormat::R8G8B8A8_UNORM_SRGB,
            usage: SDL_GPUTextureUsageFlags::SAMPLER,
            width: TEXTURE_SIZE,
            height: TEXTURE_SIZE,
            layer_count_or_depth: layers.len() as u32,
            num_levels: 1,
            ..Default::default()
        };
        let (min_filter, mag_filter) = (SDL_GPUFilter::LINEAR, SDL_GPUFilter::LINEAR);
        let filtering = SDL_GPUSamplerCreateInfo { min_filter, mag_filter, ..Default::default() };
        // SAFETY: neither description holds pointers, and each layer lies within the transfer buffer.
        unsafe {
            let texture = self.own(info, SDL_CreateGPUTexture, SDL_ReleaseGPUTexture)?;
            self.upload(layers.as_flattened().as_flattened(), |pass, transfer_buffer| {
                for layer in 0..layers.len() as u32 {
                    let (offset, w, h) = (layer * size_of::<Texture>() as u32, TEXTURE_SIZE, TEXTURE_SIZE);
                    let source = SDL_GPUTextureTransferInfo { transfer_buffer, offset, ..Default::default() };
                    let target = SDL_GPUTextureRegion { texture, layer, w, h, d: 1, ..Default::default() };
                    SDL_UploadToGPUTexture(pass, &source, &target, false);
                }
            })?;
            let sampler = self.own(filtering, SDL_CreateGPUSampler, SDL_ReleaseGPUSampler)?;
            Ok(SDL_GPUTextureSamplerBinding { texture, sampler })
        }
    }

    /// Submits a copy pass, which `copy` fills with copies from a buffer that holds `bytes`.
    fn upload(&self, bytes: &[u8], copy: impl FnOnce(*mut SDL_GPUCopyPass, *mut SDL_GPUTransferBuffer)) -> Result<()> {
        let transfer_buffer = self.transfer_buffer(SDL_GPUTransferBufferUsage::UPLOAD, bytes.len() as u32)?;
        // SAFETY: the buffer is new and of that size, and the pass ends before the submit.
        unsafe {
            let mapped = non_null(SDL_MapGPUTransferBuffer(self.raw, transfer_buffer, false))?;
            ptr::copy_nonoverlapping(bytes.as_ptr(), mapped.cast(), bytes.len());
            SDL_UnmapGPUTransferBuffer(self.raw, transfer_buffer);
            let commands = non_null(SDL_AcquireGPUCommandBuffer(self.raw))?;
            let pass = SDL_BeginGPUCopyPass(commands);
            copy(pass, transfer_buffer);
            SDL_EndGPUCopyPass(pass);
            check(SDL_SubmitGPUCommandBuffer(commands))
        }
    }

    pub fn target(&self, format: SDL_GPUTextureFormat, (width, height): Size) -> Result<*mut SDL_GPUTexture> {
        let usage = match format {
            DEPTH_FORMAT => SDL_GPUTextureUsageFlags::DEPTH_STENCIL_TARGET,
            _ => SDL_GPUTextureUsageFlags::COLOR_TARGET,
        };
        let info = SDL_GPUTextureCreateInfo {
            format,
            usage,
            width,
            height,
            layer_count_or_depth: 1,
            num_levels: 1,
            ..Default::default()
        };
        // SAFETY: `info` holds no pointers.
        unsafe { self.own(info, SDL_CreateGPUTexture, SDL_ReleaseGPUTexture) }
    }

    pub fn scatter_pipeline(&self) -> Result<*mut SDL_GPUComputePipeline> {
        let code = spirv!("sdl3/scatter.comp");
        let info = SDL_GPUComputePipelineCreateInfo {
            code_size: size_of_val(code.as_slice()),
            code: code.as_ptr().cast(),
            entrypoint: c"main".as_ptr(),
            format: SDL_GPUShaderFormat::SPIRV,
            num_readonly_storage_buffers: 1,
            num_readwrite_storage_buffers: 1,
            num_uniform_buffers: 1,
            threadcount_x: GROUP_SIZE,
            threadcount_y: 1,
            threadcount_z: 1,
            ..Default::default()
        };
        // SAFETY: `code` comes from glslc and outlives the call.
        unsafe { self.own(info, SDL_CreateGPUComputePipeline, SDL_ReleaseGPUComputePipeline) }
    }

    pub fn graphics_pipeline(&self, pass: Pass, is_textured: bool) -> Result<*mut SDL_GPUGraphicsPipeline> {
        let is_pre_z = pass == Pass::PreZ;
        let (vertex, fragment, streams, formats) = if is_pre_z {
            (spirv!("sdl3/depth.vert"), spirv!("sdl3/depth.frag"), &STREAMS[..DEPTH_STREAMS], &[][..])
        } else {
            let fragment = if is_textured { spirv!("sdl3/mapped.frag") } else { spirv!("sdl3/gbuffer.frag") };
            (spirv!("sdl3/gbuffer.vert"), fragment, &STREAMS[..], &COLOR_FORMATS[..])
        };
        let (buffers, attributes): (Vec<_>, Vec<_>) = (0..).zip(streams).map(vertex_input).unzip();
        let blend_state = SDL_GPUColorTargetBlendState {
            enable_blend: pass == Pass::Blended,
            src_color_blendfactor: SDL_GPUBlendFactor::SRC_ALPHA,
            dst_color_blendfactor: SDL_GPUBlendFactor::ONE_MINUS_SRC_ALPHA,
            color_blend_op: SDL_GPUBlendOp::ADD,
            src_alpha_blendfactor: SDL_GPUBlendFactor::ONE,
            dst_alpha_blendfactor: SDL_GPUBlendFactor::ZERO,
            alpha_blend_op: SDL_GPUBlendOp::ADD,
            ..Default::default()
        };
        let targets =
            Vec::from_iter(formats.iter().map(|&format| SDL_GPUColorTargetDescription { format, blend_state }));
        let info = SDL_GPUGraphicsPipelineCreateInfo {
            vertex_shader: self.shader(SDL_GPUShaderStage::VERTEX, &vertex, [0, 1, 1])?,
            fragment_shader: self.shader(
                SDL_GPUShaderStage::FRAGMENT,
                &fragment,
                [is_textured, !is_pre_z, false].map(u32::from),
            )?,
            vertex_input_state: SDL_GPUVertexInputState {
                vertex_buffer_descriptions: buffers.as_ptr(),
                num_vertex_buffers: buffers.len() as u32,
                vertex_attributes: attributes.as_ptr(),
                num_vertex_attributes: attributes.len() as u32,
            },
            primitive_type: SDL_GPUPrimitiveType::TRIANGLELIST,
            rasterizer_state: SDL_GPURasterizerState {
                cull_mode: SDL_GPUCullMode::BACK,
                front_face: SDL_GPUFrontFace::COUNTER_CLOCKWISE,
                enable_depth_clip: true,
                ..Default::default()
            },
            depth_stencil_state: SDL_GPUDepthStencilState {
                compare_op: match pass {
                    Pass::PreZ | Pass::Blended => SDL_GPUCompareOp::GREATER_OR_EQUAL,
                    Pass::GBuffer => SDL_GPUCompareOp::EQUAL,
                },
                enable_depth_test: true,
                enable_depth_write: is_pre_z,
                ..Default::default()
            },
            target_info: SDL_GPUGraphicsPipelineTargetInfo {
                color_target_descriptions: targets.as_ptr(),
                num_color_targets: targets.len() as u32,
                depth_stencil_format: DEPTH_FORMAT,
                has_depth_stencil_target: true,
                ..Default::default()
            },
            ..Default::default()
        };
        // SAFETY: the arrays that `info` points to outlive the call, and its shaders belong to this device.
        unsafe { self.own(info, SDL_CreateGPUGraphicsPipeline, SDL_ReleaseGPUGraphicsPipeline) }
    }

    fn shader(
        &self,
        stage: SDL_GPUShaderStage,
        code: &[u32],
        [num_samplers, num_storage_buffers, num_uniform_buffers]: [u32; 3],
    ) -> Result<*mut SDL_GPUShader> {
        let info = SDL_GPUShaderCreateInfo {
            code_size: size_of_val(code),
            code: code.as_ptr().cast(),
            entrypoint: c"main".as_ptr(),
            format: SDL_GPUShaderFormat::SPIRV,
            stage,
            num_samplers,
            num_storage_buffers,
            num_uniform_buffers,
            ..Default::default()
        };
        // SAFETY: `code` comes from glslc and outlives the call.
        unsafe { self.own(info, SDL_CreateGPUShader, SDL_ReleaseGPUShader) }
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        self.releases.take().into_iter().rev().for_each(|release| release());
        // SAFETY: nothing uses the device after this, and SDL waits for its work to end.
        unsafe {
            SDL_DestroyGPUDevice(self.raw);
            SDL_QuitSubSystem(SDL_INIT_VIDEO);
        }
    }
}

fn vertex_input((slot, stream): (u32, &Stream)) -> (SDL_GPUVertexBufferDescription, SDL_GPUVertexAttribute) {
    let (format, input_rate) = match stream {
        Stream::Instance => (SDL_GPUVertexElementFormat::UINT, SDL_GPUVertexInputRate::INSTANCE),
        Stream::Vector => (SDL_GPUVertexElementFormat::FLOAT3, SDL_GPUVertexInputRate::VERTEX),
    };
    (
        SDL_GPUVertexBufferDescription { slot, pitch: stream.stride(), input_rate, instance_step_rate: 0 },
        SDL_GPUVertexAttribute { location: slot, buffer_slot: slot, format, offset: 0 },
    )
}
