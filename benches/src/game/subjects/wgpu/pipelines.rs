//! Creates the peers' pipelines on a wgpu device.

use wgpu::*;

use crate::frame::subjects::wgpu::device::{COLOR_FORMATS, shader};
use crate::frame::subjects::wgpu::pipelines::{self, PipelineState};
use crate::game::assets::Blending;
use crate::game::meshes::Attribute;
use crate::game::subjects::peer::geometry::POSITION_BYTES;
use crate::game::subjects::peer::pipelines::Pipeline;

/// All, by number, for this many shaders.
pub fn create(device: &Device, layout: &PipelineLayout, shaders: usize) -> Vec<RenderPipeline> {
    let vertex_shaders = vertex_shaders!("wgpu").map(|code| shader(device, code));
    let programs = fragment_shaders!("wgpu").into_iter().take(2 * shaders);
    let programs = Vec::from_iter(programs.map(|code| shader(device, code)));
    let create = |pipeline: Pipeline| {
        let attributes = Vec::from_iter(pipeline.attributes().map(|(attribute, offset, shader_location)| {
            VertexAttribute { format: format_of(attribute), offset: offset.into(), shader_location }
        }));
        let buffers = [
            (size_of::<u32>() as u32, VertexStepMode::Instance, &vertex_attr_array![0 => Uint32][..]),
            (POSITION_BYTES, VertexStepMode::Vertex, &vertex_attr_array![1 => Float32x3]),
            (pipeline.layout.stride(), VertexStepMode::Vertex, &attributes),
        ];
        let state = PipelineState {
            vertex: &vertex_shaders[pipeline.vertex_shader()],
            fragment: pipeline.program.map(|program| &programs[program]),
            buffers: &buffers.map(|(stride, step_mode, attributes)| {
                Some(VertexBufferLayout { array_stride: stride.into(), step_mode, attributes })
            }),
            formats: &COLOR_FORMATS[..pipeline.color_targets()],
            blend: pipeline.blending().map(|blending| match blending {
                Blending::Alpha => [BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha],
                Blending::Additive => [BlendFactor::SrcAlpha, BlendFactor::One],
                Blending::Premultiplied => [BlendFactor::One, BlendFactor::OneMinusSrcAlpha],
            }),
            cull_mode: (pipeline.blending() != Some(Blending::Additive)).then_some(Face::Back),
        };
        pipelines::pipeline(device, layout, state)
    };
    Pipeline::all(programs.len()).map(create).collect()
}

fn format_of(attribute: Attribute) -> VertexFormat {
    match attribute {
        Attribute::Normal => VertexFormat::Float32x3,
        Attribute::PackedNormal | Attribute::Tangent => VertexFormat::Snorm8x4,
        Attribute::Uv => VertexFormat::Float32x2,
        Attribute::PackedUv | Attribute::Weights => VertexFormat::Unorm16x2,
        Attribute::Color => VertexFormat::Unorm8x4,
        Attribute::Joints => VertexFormat::Uint16x2,
    }
}
