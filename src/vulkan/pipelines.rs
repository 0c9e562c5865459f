//! Graphics pipelines, made when a program first meets a vertex layout and a set of target formats.
//!
//! Culling, winding and depth state are dynamic, so mirroring an object or overriding depth compiles nothing.

use std::sync::Arc;

use ash::vk::{self, DescriptorType as Type};
use rustc_hash::FxHashMap;

use super::Device;
use super::convert::{our_format, vertex_format};
use super::descriptors::SetLayout;
use super::object::Owned;
use crate::base::{Format, MAX_COLOR_TARGETS, Result};
use crate::scene::{VERTEX_DEFAULTS, VertexFormat, VertexLayout};
use crate::shader::{INSTANCE_LOCATION, Program, RenderState, ResourceKind, Shader, StencilFace};

/// Attribute `n` is read from vertex binding `n`, and the instance from the one after the last.
pub(super) const INSTANCE_BINDING: usize = VERTEX_DEFAULTS.len();
const STAGES: vk::ShaderStageFlags =
    vk::ShaderStageFlags::from_raw(vk::ShaderStageFlags::VERTEX.as_raw() | vk::ShaderStageFlags::FRAGMENT.as_raw());

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct TargetFormats {
    pub colors: [Option<Format>; MAX_COLOR_TARGETS],
    /// An imported image's may differ from the device's choice.
    pub depth: Option<vk::Format>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    shader: u32,
    program: usize,
    /// Only the attributes that the program reads.
    vertices: VertexLayout,
    targets: TargetFormats,
}

/// All share sets 0 and 1, so those stay bound from one pipeline to the next.
pub(super) struct Layout {
    pub raw: Owned<vk::PipelineLayout>,
    pub resources: SetLayout,
}

pub(super) struct Pipeline {
    pub raw: Owned<vk::Pipeline>,
    pub layout: Arc<Layout>,
}

pub(super) struct Pipelines {
    pub frame_set: SetLayout,
    pub material_set: SetLayout,
    layouts: FxHashMap<Vec<(u32, Type)>, Arc<Layout>>,
    pipelines: FxHashMap<Key, Arc<Pipeline>>,
}

impl Pipelines {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let uniform = Type::UNIFORM_BUFFER_DYNAMIC;
        Ok(Self {
            frame_set: SetLayout::new(device, STAGES, vec![(0, uniform), (1, uniform), (2, Type::STORAGE_BUFFER)])?,
            material_set: SetLayout::new(device, STAGES, vec![(0, uniform)])?,
            layouts: FxHashMap::default(),
            pipelines: FxHashMap::default(),
        })
    }

    pub fn get(
        &mut self,
        device: &Arc<Device>,
        (shader, program): (&Shader, usize),
        vertices: VertexLayout,
        targets: TargetFormats,
    ) -> Result<Arc<Pipeline>> {
        let code = &shader.info().programs[program];
        let vertices =
            std::array::from_fn(|location| vertices[location].filter(|_| code.interface.inputs >> location & 1 != 0));
        let key = Key { shader: shader.index(), program, vertices, targets };
        if let Some(pipeline) = self.pipelines.get(&key) {
            return Ok(pipeline.clone());
        }
        let layout = self.layout(device, code)?;
        let raw = create(device, code, shader.info().state_of(program), &key, *layout.raw);
        let raw = raw.map_err(|error| error.within(format_args!("compiling {shader:?}")))?;
        Ok(self.pipelines.entry(key).or_insert(Arc::new(Pipeline { raw, layout })).clone())
    }

    fn layout(&mut self, device: &Arc<Device>, program: &Program) -> Result<Arc<Layout>> {
        let ty = |kind| match kind {
            ResourceKind::SampledTexture(_) => Type::COMBINED_IMAGE_SAMPLER,
            ResourceKind::Texture(_) => Type::SAMPLED_IMAGE,
            ResourceKind::Sampler => Type::SAMPLER,
            ResourceKind::Buffer => Type::STORAGE_BUFFER,
        };
        let bindings: Vec<_> = program.interface.resources.iter().map(|slot| (slot.binding, ty(slot.kind))).collect();
        if let Some(layout) = self.layouts.get(&bindings) {
            return Ok(layout.clone());
        }
        let resources = SetLayout::new(device, STAGES, bindings.clone())?;
        let sets = [*self.frame_set.raw, *self.material_set.raw, *resources.raw];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
        // SAFETY: the set layouts are live, and every device allows three.
        let raw = Owned::new(device, |api| unsafe { api.create_pipeline_layout(&info, None) })?;
        Ok(self.layouts.entry(bindings).or_insert(Arc::new(Layout { raw, resources })).clone())
    }

    pub fn remove_shader(&mut self, shader: u32) -> Vec<Arc<Pipeline>> {
        self.pipelines.extract_if(|key, _| key.shader == shader).map(|(_, pipeline)| pipeline).collect()
    }
}

pub(super) fn shader_module(device: &Arc<Device>, words: &[u32]) -> Result<Owned<vk::ShaderModule>> {
    // SAFETY: the module passed the structural check; what it computes is trusted.
    Owned::new(device, |api| unsafe {
        api.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None)
    })
}

fn create(
    device: &Arc<Device>,
    program: &Program,
    state: &RenderState,
    key: &Key,
    layout: vk::PipelineLayout,
) -> Result<Owned<vk::Pipeline>> {
    let (mut modules, mut stages) = (Vec::new(), Vec::new());
    let code = std::iter::once(&program.vertex).chain(&program.fragment);
    for (code, stage) in code.zip([vk::ShaderStageFlags::VERTEX, vk::ShaderStageFlags::FRAGMENT]) {
        let module = shader_module(device, &code.words)?;
        stages.push(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(*module).name(&code.entry));
        modules.push(module);
    }
    let (bindings, attributes) = vertex_input(program.interface.inputs, &key.vertices);
    let vertex_input = vk::PipelineVertexInputStateCreateInfo::default();
    let vertex_input = vertex_input.vertex_binding_descriptions(&bindings).vertex_attribute_descriptions(&attributes);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    // Under reverse-Z, away from the camera is down.
    let raster = vk::PipelineRasterizationStateCreateInfo::default()
        .line_width(1.0)
        .depth_bias_enable(state.depth_bias != 0.0 || state.slope_bias != 0.0)
        .depth_bias_constant_factor(-state.depth_bias)
        .depth_bias_slope_factor(-state.slope_bias);
    let depth_stencil = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(key.targets.depth.is_some())
        .stencil_test_enable(state.stencil.is_on())
        .front(stencil(state, state.stencil.front))
        .back(stencil(state, state.stencil.back));

    let colors: Vec<_> = key.targets.colors.iter().flatten().map(|&format| device.adapter.format(format)).collect();
    let blends: Vec<_> = (0..colors.len()).map(|slot| blend(state, program.interface.outputs[slot])).collect();
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
    let depth = key.targets.depth.unwrap_or(vk::Format::UNDEFINED);
    let mut rendering =
        vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&colors).depth_attachment_format(depth);
    if our_format(depth) == Some(Format::DepthStencil) {
        rendering.stencil_attachment_format = depth;
    }
    use vk::DynamicState as D;
    let dynamic = [D::VIEWPORT, D::SCISSOR, D::CULL_MODE, D::FRONT_FACE, D::DEPTH_WRITE_ENABLE, D::DEPTH_COMPARE_OP];
    let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);

    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&vertex_input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .depth_stencil_state(&depth_stencil)
        .color_blend_state(&blend)
        .dynamic_state(&dynamic)
        .layout(layout)
        .push_next(&mut rendering);
    // SAFETY: the contract check matched the stages to the layout and to each other, and the planner to the targets.
    Owned::new(device, |api| unsafe {
        api.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None)
            .map(|all| all[0])
            .map_err(|(_, error)| error)
    })
}

/// An attribute that the mesh lacks has a stride of zero, and so reads its one default value.
fn vertex_input(
    inputs: u32,
    layout: &VertexLayout,
) -> (Vec<vk::VertexInputBindingDescription>, Vec<vk::VertexInputAttributeDescription>) {
    let attributes = (0..).zip(layout).map(|(location, format)| {
        let (stride, format) = (format.map_or(0, VertexFormat::size), format.unwrap_or(VertexFormat::Float4));
        (location, location, stride as u32, vertex_format(format), vk::VertexInputRate::VERTEX)
    });
    let instance = (INSTANCE_LOCATION, INSTANCE_BINDING as u32, 4, vk::Format::R32_UINT, vk::VertexInputRate::INSTANCE);
    let read = attributes.chain([instance]).filter(|(location, ..)| inputs >> location & 1 != 0);
    read.map(|(location, binding, stride, format, input_rate)| {
        let attribute = vk::VertexInputAttributeDescription { location, binding, format, offset: 0 };
        (vk::VertexInputBindingDescription { binding, stride, input_rate }, attribute)
    })
    .unzip()
}

fn stencil(state: &RenderState, face: StencilFace) -> vk::StencilOpState {
    vk::StencilOpState {
        compare_op: face.test.into(),
        pass_op: face.pass.into(),
        fail_op: face.fail.into(),
        depth_fail_op: face.depth_fail.into(),
        reference: state.stencil.reference & 0xFF,
        compare_mask: state.stencil.read_mask & 0xFF,
        write_mask: state.stencil.write_mask & 0xFF,
    }
}

/// A channel that the program does not write keeps its contents.
fn blend(state: &RenderState, written: u8) -> vk::PipelineColorBlendAttachmentState {
    let mask = state.color_mask & u32::from(written);
    vk::PipelineColorBlendAttachmentState {
        blend_enable: (mask != 0 && state.blends()).into(),
        src_color_blend_factor: state.color_blend.src.into(),
        dst_color_blend_factor: state.color_blend.dst.into(),
        color_blend_op: state.color_blend.op.into(),
        src_alpha_blend_factor: state.alpha_blend.src.into(),
        dst_alpha_blend_factor: state.alpha_blend.dst.into(),
        alpha_blend_op: state.alpha_blend.op.into(),
        color_write_mask: vk::ColorComponentFlags::from_raw(mask),
    }
}
