//! The render pipelines of a wgpu device, and the scatter of moves that subjects share.

use std::slice;

use bytemuck::bytes_of;
use wgpu::*;

use super::device::{COLOR_FORMATS, DEPTH_FORMAT, Group, layout, shader};
use crate::frame::subjects::instances::{DEPTH_STREAMS, STREAMS, Stream};
use crate::frame::subjects::upload::Scatter;

/// What differs between render pipelines.
pub struct PipelineState<'a> {
    pub vertex: &'a ShaderModule,
    pub fragment: Option<&'a ShaderModule>,
    pub buffers: &'a [Option<VertexBufferLayout<'a>>],
    /// Only a pipeline with none writes depth.
    pub formats: &'a [TextureFormat],
    /// The source's and the target's factor for red, green and blue. Alpha is replaced.
    pub blend: Option<[BlendFactor; 2]>,
    pub cull_mode: Option<Face>,
}

/// `scatter.comp`, with its buffers.
pub struct Scatterer(ComputePipeline, Group);

impl Scatterer {
    pub fn new(device: &Device, upload: &Buffer, transforms: &Buffer) -> Self {
        let stage = ShaderStages::COMPUTE;
        let group = Group::of_buffers(device, [(transforms, stage, false), (upload, stage, true)]);
        let pipeline = device.create_compute_pipeline(&ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout(device, slice::from_ref(&group))),
            module: &shader(device, spirv!("instanced/scatter.comp")),
            entry_point: Some("main"),
            compilation_options: Default::default(),
            cache: None,
        });
        Self(pipeline, group)
    }

    pub fn record(&self, encoder: &mut CommandEncoder, scatter: Scatter) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.0);
        pass.set_bind_group(0, &self.1.1, &[]);
        pass.set_immediates(0, bytes_of(&scatter));
        pass.dispatch_workgroups(scatter.groups(), 1, 1);
    }
}

/// For the `frame` suite's scene: the GBuffer's pipeline where there is a fragment shader, and else Pre-Z's.
pub fn frame_pipeline(
    device: &Device,
    layout: &PipelineLayout,
    vertex: Vec<u32>,
    fragment: Option<Vec<u32>>,
) -> RenderPipeline {
    let is_pre_z = fragment.is_none();
    let streams = if is_pre_z { &STREAMS[..DEPTH_STREAMS] } else { &STREAMS };
    let inputs = Vec::from_iter((0..).zip(streams).map(|(shader_location, stream)| {
        let (format, step_mode) = match stream {
            Stream::Instance => (VertexFormat::Uint32, VertexStepMode::Instance),
            Stream::Vector => (VertexFormat::Float32x3, VertexStepMode::Vertex),
        };
        (stream.stride().into(), step_mode, [VertexAttribute { format, offset: 0, shader_location }])
    }));
    let buffers = inputs.iter().map(|&(array_stride, step_mode, ref attributes)| {
        Some(VertexBufferLayout { array_stride, step_mode, attributes })
    });
    let state = PipelineState {
        vertex: &shader(device, vertex),
        fragment: None,
        buffers: &Vec::from_iter(buffers),
        formats: if is_pre_z { &[] } else { &COLOR_FORMATS },
        blend: None,
        cull_mode: Some(Face::Back),
    };
    pipeline(device, layout, PipelineState { fragment: fragment.map(|spirv| shader(device, spirv)).as_ref(), ..state })
}

/// One that writes colour without blending follows Pre-Z, and so tests for equal depth.
pub fn pipeline(device: &Device, layout: &PipelineLayout, state: PipelineState) -> RenderPipeline {
    let PipelineState { vertex, fragment, buffers, formats, blend, cull_mode } = state;
    let follows_pre_z = !formats.is_empty() && blend.is_none();
    let blend = blend.map(|[src_factor, dst_factor]| BlendState {
        color: BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add },
        alpha: BlendComponent::REPLACE,
    });
    let targets = Vec::from_iter(formats.iter().map(|&format| Some(ColorTargetState { blend, ..format.into() })));
    device.create_render_pipeline(&RenderPipelineDescriptor {
        label: None,
        layout: Some(layout),
        vertex: VertexState {
            module: vertex,
            entry_point: Some("main"),
            compilation_options: Default::default(),
            buffers,
        },
        primitive: PrimitiveState { cull_mode, ..Default::default() },
        depth_stencil: Some(DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(formats.is_empty()),
            depth_compare: Some(if follows_pre_z { CompareFunction::Equal } else { CompareFunction::GreaterEqual }),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: fragment.map(|module| FragmentState {
            module,
            entry_point: Some("main"),
            compilation_options: Default::default(),
            targets: &targets,
        }),
        multiview_mask: None,
        cache: None,
    })
}
