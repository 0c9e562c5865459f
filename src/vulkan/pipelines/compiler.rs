//! Compiles pipelines, through a Vulkan pipeline cache that can be saved. Any thread may use it.

use std::hash::BuildHasher;
use std::sync::{Arc, RwLock};

use ash::vk;
use rustc_hash::FxBuildHasher;

use super::PipelineState;
use crate::base::{Format, Result, unpoisoned};
use crate::scene::{JOINTS, VERTEX_DEFAULTS, VertexFormat, VertexLayout};
use crate::shader::{
    BlendState, FADE_LOCATION, INSTANCE_LOCATION, NO_TANGENTS_CONSTANT, Program, SKIN_CONSTANT, ShaderInfo,
    without_names,
};
use crate::vulkan::device::{Device, Owned, our_format, topology, vertex_format};

/// Attribute `n` is read from vertex binding `n`, and the instance and its fade from those after the last.
pub(crate) const INSTANCE_BINDING: usize = VERTEX_DEFAULTS.len();
pub(crate) const FADE_BINDING: usize = INSTANCE_BINDING + 1;

const DYNAMIC: [vk::DynamicState; 13] = {
    use vk::DynamicState as D;
    [
        D::VIEWPORT,
        D::SCISSOR,
        D::CULL_MODE,
        D::FRONT_FACE,
        D::DEPTH_WRITE_ENABLE,
        D::DEPTH_COMPARE_OP,
        D::DEPTH_BIAS_ENABLE,
        D::DEPTH_BIAS,
        D::STENCIL_TEST_ENABLE,
        D::STENCIL_OP,
        D::STENCIL_REFERENCE,
        D::STENCIL_COMPARE_MASK,
        D::STENCIL_WRITE_MASK,
    ]
};

pub(crate) struct Compiler {
    pub device: Arc<Device>,
    /// Only merging into it needs it alone.
    cache: RwLock<Owned<vk::PipelineCache>>,
}

impl Compiler {
    pub fn new(device: &Arc<Device>) -> Result<Arc<Self>> {
        Ok(Arc::new(Self { device: device.clone(), cache: RwLock::new(new_cache(device, &[])?) }))
    }

    /// The driver's data, after a seal over it and over the driver's identity. Not every driver checks its own.
    pub fn save(&self) -> Result<Vec<u8>> {
        // SAFETY: the cache is this device's.
        let data = unsafe { self.device.api().get_pipeline_cache_data(**unpoisoned(self.cache.read())) }?;
        Ok([&self.seal(&data), data.as_slice()].concat())
    }

    /// Says whether the bytes are what `save` gave on this driver. Any others are ignored.
    pub fn load(&self, bytes: &[u8]) -> Result<bool> {
        let Some((_, data)) = bytes.split_first_chunk().filter(|(seal, data)| **seal == self.seal(data)) else {
            return Ok(false);
        };
        let (loaded, cache) = (new_cache(&self.device, data)?, unpoisoned(self.cache.write()));
        // SAFETY: both caches are this device's, and nothing else is using ours.
        unsafe { self.device.api().merge_pipeline_caches(**cache, &[*loaded]) }?;
        Ok(true)
    }

    fn seal(&self, data: &[u8]) -> [u8; 8] {
        // SAFETY: the handle came from this instance.
        let driver = unsafe { self.device.instance.get_physical_device_properties(self.device.adapter.physical) };
        let identity = (driver.vendor_id, driver.device_id, driver.driver_version, driver.pipeline_cache_uuid);
        FxBuildHasher.hash_one((identity, data)).to_le_bytes()
    }

    /// One of the built-in compute shaders.
    pub(super) fn compile_kernel(&self, code: &[u8], layout: vk::PipelineLayout) -> Result<Owned<vk::Pipeline>> {
        let module = shader_module(&self.device, &bytemuck::pod_collect_to_vec(code))?;
        let stage = vk::PipelineShaderStageCreateInfo::default().stage(vk::ShaderStageFlags::COMPUTE);
        compute_pipeline(&self.device, **unpoisoned(self.cache.read()), stage.module(*module).name(c"main"), layout)
    }

    /// A compute pipeline has no `state`.
    pub(super) fn compile(
        &self,
        shader: &ShaderInfo,
        program: usize,
        state: Option<&PipelineState>,
        layout: vk::PipelineLayout,
    ) -> Result<Owned<vk::Pipeline>> {
        use vk::ShaderStageFlags as Stage;
        let kinds: &[_] = if state.is_some() { &[Stage::VERTEX, Stage::FRAGMENT] } else { &[Stage::COMPUTE] };
        let entries = state.map(|state| true_constants(&state.vertices)).unwrap_or_default();
        let constants = vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::bytes_of(&vk::TRUE));
        let code = shader.patched(program, state.map(|state| state.patches).unwrap_or_default())?;
        let (mut modules, mut stages) = (Vec::new(), Vec::new());
        for (code, &stage) in code.iter().zip(kinds) {
            let module = shader_module(&self.device, &code.words)?;
            let info = vk::PipelineShaderStageCreateInfo::default().stage(stage).module(*module).name(&code.entry);
            stages.push(if entries.is_empty() { info } else { info.specialization_info(&constants) });
            modules.push(module);
        }
        let cache = unpoisoned(self.cache.read());
        match state {
            Some(state) => {
                let info = vk::GraphicsPipelineCreateInfo::default().stages(&stages).layout(layout);
                graphics_pipeline(&self.device, **cache, info, &shader.programs[program], state)
            }
            None => compute_pipeline(&self.device, **cache, stages[0], layout),
        }
    }
}

/// The specialisation constants that are true of these vertices. All read one value, and the others keep their default.
fn true_constants(vertices: &VertexLayout) -> Vec<vk::SpecializationMapEntry> {
    let facts = [(SKIN_CONSTANT, vertices[JOINTS].is_some()), (NO_TANGENTS_CONSTANT, vertices.lacks_tangents())];
    let entry = |constant_id| vk::SpecializationMapEntry { constant_id, offset: 0, size: size_of::<vk::Bool32>() };
    facts.into_iter().filter(|&(_, holds)| holds).map(|(id, _)| entry(id)).collect()
}

fn new_cache(device: &Arc<Device>, data: &[u8]) -> Result<Owned<vk::PipelineCache>> {
    let info = vk::PipelineCacheCreateInfo::default().initial_data(data);
    // SAFETY: any data came from this driver.
    Owned::new(device, |api| unsafe { api.create_pipeline_cache(&info, None) })
}

fn shader_module(device: &Arc<Device>, words: &[u32]) -> Result<Owned<vk::ShaderModule>> {
    // Other drivers get the names, which debuggers show.
    let unnamed = device.adapter.is_moltenvk.then(|| without_names(words));
    let words = unnamed.as_deref().unwrap_or(words);
    // SAFETY: the module passed the structural check; what it computes is trusted.
    Owned::new(device, |api| unsafe {
        api.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None)
    })
}

fn compute_pipeline(
    device: &Arc<Device>,
    cache: vk::PipelineCache,
    stage: vk::PipelineShaderStageCreateInfo,
    layout: vk::PipelineLayout,
) -> Result<Owned<vk::Pipeline>> {
    let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
    // SAFETY: the module is written against the layout.
    Owned::new(device, |api| only(unsafe { api.create_compute_pipelines(cache, &[info], None) }))
}

fn only(created: Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>) -> Result<vk::Pipeline, vk::Result> {
    created.map(|all| all[0]).map_err(|(_, error)| error)
}

fn graphics_pipeline(
    device: &Arc<Device>,
    cache: vk::PipelineCache,
    info: vk::GraphicsPipelineCreateInfo,
    program: &Program,
    state: &PipelineState,
) -> Result<Owned<vk::Pipeline>> {
    let (bindings, attributes) = vertex_input(program.interface.inputs | state.patches.inputs(), state);
    let vertex_input = vk::PipelineVertexInputStateCreateInfo::default();
    let vertex_input = vertex_input.vertex_binding_descriptions(&bindings).vertex_attribute_descriptions(&attributes);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology(state.topology));
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let samples = vk::SampleCountFlags::from_raw(state.targets.samples);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(samples);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let depth_stencil =
        vk::PipelineDepthStencilStateCreateInfo::default().depth_test_enable(state.targets.depth.is_some());

    let colors: Vec<_> = state.targets.colors.into_iter().flatten().collect();
    let blends: Vec<_> = (0..colors.len()).map(|slot| blend(state, program.interface.outputs[slot])).collect();
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
    let depth = state.targets.depth.unwrap_or(vk::Format::UNDEFINED);
    let mut rendering =
        vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&colors).depth_attachment_format(depth);
    if our_format(depth) == Some(Format::DepthStencil) {
        rendering.stencil_attachment_format = depth;
    }
    let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&DYNAMIC);

    let info = info
        .vertex_input_state(&vertex_input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .depth_stencil_state(&depth_stencil)
        .color_blend_state(&blend)
        .dynamic_state(&dynamic)
        .push_next(&mut rendering);
    // SAFETY: the contract check matched the stages to the layout and to each other, and the planner to the targets.
    Owned::new(device, |api| only(unsafe { api.create_graphics_pipelines(cache, &[info], None) }))
}

/// An attribute that the mesh lacks has a stride of zero, and so reads its one default value.
fn vertex_input(
    inputs: u32,
    state: &PipelineState,
) -> (Vec<vk::VertexInputBindingDescription>, Vec<vk::VertexInputAttributeDescription>) {
    let attributes = (0..).zip(*state.vertices).map(|(location, format)| {
        let (stride, format) = (format.map_or(0, VertexFormat::size), format.unwrap_or(VertexFormat::Float4));
        (location, location, stride as u32, vertex_format(format), vk::VertexInputRate::VERTEX)
    });
    let stride = if state.shares_instance { 0 } else { size_of::<u32>() as u32 };
    let words = [(INSTANCE_LOCATION, INSTANCE_BINDING), (FADE_LOCATION, FADE_BINDING)].map(|(location, binding)| {
        (location, binding as u32, stride, vk::Format::R32_UINT, vk::VertexInputRate::INSTANCE)
    });
    let read = attributes.chain(words).filter(|(location, ..)| inputs >> location & 1 != 0);
    read.map(|(location, binding, stride, format, input_rate)| {
        let attribute = vk::VertexInputAttributeDescription { location, binding, format, offset: 0 };
        (vk::VertexInputBindingDescription { binding, stride, input_rate }, attribute)
    })
    .unzip()
}

/// A channel that the program does not write keeps its contents.
fn blend(
    &PipelineState { blend: blend @ BlendState { color, alpha, color_mask }, .. }: &PipelineState,
    written: u8,
) -> vk::PipelineColorBlendAttachmentState {
    let mask = color_mask & u32::from(written);
    vk::PipelineColorBlendAttachmentState {
        blend_enable: (mask != 0 && blend.is_on()).into(),
        src_color_blend_factor: color.src.into(),
        dst_color_blend_factor: color.dst.into(),
        color_blend_op: color.op.into(),
        src_alpha_blend_factor: alpha.src.into(),
        dst_alpha_blend_factor: alpha.dst.into(),
        alpha_blend_op: alpha.op.into(),
        color_write_mask: vk::ColorComponentFlags::from_raw(mask),
    }
}
