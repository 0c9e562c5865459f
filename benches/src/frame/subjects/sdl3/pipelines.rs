//! The shaders and pipelines of an SDL GPU device, which owns them, and the scatter of moves that subjects share.

use std::ptr;

use anyhow::Result;
use sdl3_sys::everything::*;

use super::device::{COLOR_FORMATS, DEPTH_FORMAT, Device};
use crate::frame::subjects::Pass;
use crate::frame::subjects::instances::{DEPTH_STREAMS, STREAMS, Stream};
use crate::frame::subjects::upload::{GROUP_SIZE, Scatter};

/// What differs between graphics pipelines. The shaders belong to the device.
pub struct PipelineState<'a> {
    pub vertex_shader: *mut SDL_GPUShader,
    pub fragment_shader: *mut SDL_GPUShader,
    pub buffers: &'a [SDL_GPUVertexBufferDescription],
    pub attributes: &'a [SDL_GPUVertexAttribute],
    /// Only a pipeline with none writes depth.
    pub formats: &'a [SDL_GPUTextureFormat],
    /// The source's and the target's factor for red, green and blue. Alpha is replaced.
    pub blend: Option<[SDL_GPUBlendFactor; 2]>,
    pub cull_mode: SDL_GPUCullMode,
}

impl Device {
    pub fn scatter_pipeline(&self) -> Result<*mut SDL_GPUComputePipeline> {
        self.compute_pipeline(&spirv!("sdl3/scatter.comp"), 1, 1)
    }

    /// For a shader with one uniform buffer, which reads and writes these numbers of storage buffers.
    pub fn compute_pipeline(&self, code: &[u32], read: u32, written: u32) -> Result<*mut SDL_GPUComputePipeline> {
        let info = SDL_GPUComputePipelineCreateInfo {
            code_size: size_of_val(code),
            code: code.as_ptr().cast(),
            entrypoint: c"main".as_ptr(),
            format: SDL_GPUShaderFormat::SPIRV,
            num_readonly_storage_buffers: read,
            num_readwrite_storage_buffers: written,
            num_uniform_buffers: 1,
            threadcount_x: GROUP_SIZE,
            threadcount_y: 1,
            threadcount_z: 1,
            ..Default::default()
        };
        // SAFETY: `code` comes from glslc and outlives the call.
        unsafe { self.own(info, SDL_CreateGPUComputePipeline, SDL_ReleaseGPUComputePipeline) }
    }

    /// That of a pass of the `frame` suite's scene.
    pub fn graphics_pipeline(&self, pass: Pass, is_textured: bool) -> Result<*mut SDL_GPUGraphicsPipeline> {
        let is_pre_z = pass == Pass::PreZ;
        let (vertex, fragment, streams, formats) = if is_pre_z {
            (spirv!("sdl3/depth.vert"), spirv!("sdl3/depth.frag"), &STREAMS[..DEPTH_STREAMS], &[][..])
        } else {
            let fragment = if is_textured { spirv!("sdl3/mapped.frag") } else { spirv!("sdl3/gbuffer.frag") };
            (spirv!("sdl3/gbuffer.vert"), fragment, &STREAMS[..], &COLOR_FORMATS[..])
        };
        let (buffers, attributes): (Vec<_>, Vec<_>) = (0..).zip(streams).map(vertex_input).unzip();
        let fragment_resources = [is_textured, !is_pre_z, false].map(u32::from);
        let over = [SDL_GPUBlendFactor::SRC_ALPHA, SDL_GPUBlendFactor::ONE_MINUS_SRC_ALPHA];
        self.pipeline(PipelineState {
            vertex_shader: self.shader(SDL_GPUShaderStage::VERTEX, &vertex, [0, 1, 1])?,
            fragment_shader: self.shader(SDL_GPUShaderStage::FRAGMENT, &fragment, fragment_resources)?,
            buffers: &buffers,
            attributes: &attributes,
            formats,
            blend: (pass == Pass::Blended).then_some(over),
            cull_mode: SDL_GPUCullMode::BACK,
        })
    }

    /// One that writes colour without blending follows Pre-Z, and so tests for equal depth.
    pub fn pipeline(&self, state: PipelineState) -> Result<*mut SDL_GPUGraphicsPipeline> {
        let PipelineState { vertex_shader, fragment_shader, buffers, attributes, formats, blend, cull_mode } = state;
        let [source, target] = blend.unwrap_or([SDL_GPUBlendFactor::ONE, SDL_GPUBlendFactor::ZERO]);
        let follows_pre_z = !formats.is_empty() && blend.is_none();
        let blend_state = SDL_GPUColorTargetBlendState {
            enable_blend: blend.is_some(),
            src_color_blendfactor: source,
            dst_color_blendfactor: target,
            color_blend_op: SDL_GPUBlendOp::ADD,
            src_alpha_blendfactor: SDL_GPUBlendFactor::ONE,
            dst_alpha_blendfactor: SDL_GPUBlendFactor::ZERO,
            alpha_blend_op: SDL_GPUBlendOp::ADD,
            ..Default::default()
        };
        let targets =
            Vec::from_iter(formats.iter().map(|&format| SDL_GPUColorTargetDescription { format, blend_state }));
        let info = SDL_GPUGraphicsPipelineCreateInfo {
            vertex_shader,
            fragment_shader,
            vertex_input_state: SDL_GPUVertexInputState {
                vertex_buffer_descriptions: buffers.as_ptr(),
                num_vertex_buffers: buffers.len() as u32,
                vertex_attributes: attributes.as_ptr(),
                num_vertex_attributes: attributes.len() as u32,
            },
            primitive_type: SDL_GPUPrimitiveType::TRIANGLELIST,
            rasterizer_state: SDL_GPURasterizerState {
                cull_mode,
                front_face: SDL_GPUFrontFace::COUNTER_CLOCKWISE,
                enable_depth_clip: true,
                ..Default::default()
            },
            depth_stencil_state: SDL_GPUDepthStencilState {
                compare_op: if follows_pre_z { SDL_GPUCompareOp::EQUAL } else { SDL_GPUCompareOp::GREATER_OR_EQUAL },
                enable_depth_test: true,
                enable_depth_write: formats.is_empty(),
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

    pub fn shader(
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

/// Has the scatter's `pipeline` carry the moves in `upload` to `transforms`.
///
/// # Safety
/// `commands` must be recording, outside any pass, and all pointers must belong to its device.
pub unsafe fn record_scatter(
    commands: *mut SDL_GPUCommandBuffer,
    pipeline: *mut SDL_GPUComputePipeline,
    [upload, transforms]: [*mut SDL_GPUBuffer; 2],
    scatter: Scatter,
) {
    let target = SDL_GPUStorageBufferReadWriteBinding { buffer: transforms, ..Default::default() };
    // SAFETY: the caller vouches for the pointers, and the bindings are those that the shader declares.
    unsafe {
        let pass = SDL_BeginGPUComputePass(commands, ptr::null(), 0, &target, 1);
        SDL_BindGPUComputePipeline(pass, pipeline);
        SDL_BindGPUComputeStorageBuffers(pass, 0, &upload, 1);
        SDL_PushGPUComputeUniformData(commands, 0, (&raw const scatter).cast(), size_of::<Scatter>() as u32);
        SDL_DispatchGPUCompute(pass, scatter.groups(), 1, 1);
        SDL_EndGPUComputePass(pass);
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
