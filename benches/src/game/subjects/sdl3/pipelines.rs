//! Creates the peers' pipelines on an SDL GPU device.

use anyhow::Result;
use sdl3_sys::everything::*;

use crate::frame::subjects::sdl3::device::{COLOR_FORMATS, Device};
use crate::frame::subjects::sdl3::pipelines::PipelineState;
use crate::game::assets::Blending;
use crate::game::meshes::Attribute;
use crate::game::subjects::peer::geometry::POSITION_BYTES;
use crate::game::subjects::peer::pipelines::Pipeline;

type Factor = SDL_GPUBlendFactor;
type Format = SDL_GPUVertexElementFormat;

/// All, by number, for this many shaders.
pub fn create(device: &Device, shaders: usize) -> Result<Vec<*mut SDL_GPUGraphicsPipeline>> {
    let modules = |stage, codes: &[Vec<u32>], resources| -> Result<Vec<_>> {
        codes.iter().map(|code| device.shader(stage, code, resources)).collect()
    };
    let vertex_shaders = modules(SDL_GPUShaderStage::VERTEX, &vertex_shaders!("sdl3"), [0, 2, 1])?;
    let programs = modules(SDL_GPUShaderStage::FRAGMENT, &fragment_shaders!("sdl3")[..2 * shaders], [1, 2, 0])?;
    let no_program = device.shader(SDL_GPUShaderStage::FRAGMENT, &spirv!("sdl3/depth.frag"), [0; 3])?;
    let create = |pipeline: Pipeline| {
        let (buffers, attributes) = vertex_input(pipeline);
        let culls_nothing = pipeline.blending() == Some(Blending::Additive);
        device.pipeline(PipelineState {
            vertex_shader: vertex_shaders[pipeline.vertex_shader()],
            fragment_shader: pipeline.program.map_or(no_program, |program| programs[program]),
            buffers: &buffers,
            attributes: &attributes,
            formats: &COLOR_FORMATS[..pipeline.color_targets()],
            blend: pipeline.blending().map(|blending| match blending {
                Blending::Alpha => [Factor::SRC_ALPHA, Factor::ONE_MINUS_SRC_ALPHA],
                Blending::Additive => [Factor::SRC_ALPHA, Factor::ONE],
                Blending::Premultiplied => [Factor::ONE, Factor::ONE_MINUS_SRC_ALPHA],
            }),
            cull_mode: if culls_nothing { SDL_GPUCullMode::NONE } else { SDL_GPUCullMode::BACK },
        })
    };
    Pipeline::all(programs.len()).map(create).collect()
}

fn vertex_input(pipeline: Pipeline) -> ([SDL_GPUVertexBufferDescription; 3], Vec<SDL_GPUVertexAttribute>) {
    let buffers = [
        (0, size_of::<u32>() as u32, SDL_GPUVertexInputRate::INSTANCE),
        (1, POSITION_BYTES, SDL_GPUVertexInputRate::VERTEX),
        (2, pipeline.layout.stride(), SDL_GPUVertexInputRate::VERTEX),
    ];
    let buffer =
        |(slot, pitch, input_rate)| SDL_GPUVertexBufferDescription { slot, pitch, input_rate, instance_step_rate: 0 };
    let first = [(0, Format::UINT), (1, Format::FLOAT3)];
    let first =
        first.map(|(slot, format)| SDL_GPUVertexAttribute { location: slot, buffer_slot: slot, format, offset: 0 });
    let others = pipeline.attributes().map(|(attribute, offset, location)| {
        let format = match attribute {
            Attribute::Normal => Format::FLOAT3,
            Attribute::PackedNormal | Attribute::Tangent => Format::BYTE4_NORM,
            Attribute::Uv => Format::FLOAT2,
            Attribute::PackedUv | Attribute::Weights => Format::USHORT2_NORM,
            Attribute::Color => Format::UBYTE4_NORM,
            Attribute::Joints => Format::USHORT2,
        };
        SDL_GPUVertexAttribute { location, buffer_slot: 2, format, offset }
    });
    (buffers.map(buffer), first.into_iter().chain(others).collect())
}
