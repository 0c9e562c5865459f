//! The floor's pipelines, and the descriptor sets that each reads.

use std::slice;

use anyhow::Result;
use ash::vk;

use super::device::{COLOR_FORMATS, DEPTH_FORMAT, Device, EXTENT};
use crate::frame::subjects::instances::{DEPTH_STREAMS, STREAMS, Stream};

/// The least that Vulkan guarantees, and enough for a matrix or six planes.
const PUSH_CONSTANT_BYTES: u32 = 128;

/// A pipeline layout of push constants and descriptor sets, and those sets.
pub struct Bindings {
    pub layout: vk::PipelineLayout,
    pub sets: Vec<vk::DescriptorSet>,
}

impl Bindings {
    /// Set 0 holds `buffers` in order. With `textures`, set 1 holds that image and its sampler.
    pub fn new(device: &Device, buffers: &[vk::Buffer], textures: Option<vk::DescriptorImageInfo>) -> Result<Self> {
        let write = |kind| vk::WriteDescriptorSet::default().descriptor_type(kind);
        let whole = |&buffer| [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
        let buffers = Vec::from_iter(buffers.iter().map(whole));
        let storage = buffers.iter().map(|buffer| write(vk::DescriptorType::STORAGE_BUFFER).buffer_info(buffer));
        let mut sets = vec![create_set(device, storage.collect())?];
        if let Some(textures) = &textures {
            let kinds = [vk::DescriptorType::SAMPLED_IMAGE, vk::DescriptorType::SAMPLER];
            sets.push(create_set(device, kinds.map(|kind| write(kind).image_info(slice::from_ref(textures))).into())?);
        }
        let (layouts, sets): (Vec<_>, Vec<_>) = sets.into_iter().unzip();
        let constants =
            [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::ALL).size(PUSH_CONSTANT_BYTES)];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts).push_constant_ranges(&constants);
        // SAFETY: the set layouts belong to this device.
        let layout = unsafe {
            device.own(device.raw.create_pipeline_layout(&info, None)?, ash::Device::destroy_pipeline_layout)
        };
        Ok(Self { layout, sets })
    }
}

/// A set with a binding for each of these writes of one descriptor, and its layout.
fn create_set(
    device: &Device,
    mut writes: Vec<vk::WriteDescriptorSet>,
) -> Result<(vk::DescriptorSetLayout, vk::DescriptorSet)> {
    let binding = vk::DescriptorSetLayoutBinding::default().stage_flags(vk::ShaderStageFlags::ALL).descriptor_count(1);
    let kinds = || writes.iter().map(|write| write.descriptor_type);
    let bindings = Vec::from_iter((0..).zip(kinds()).map(|(index, kind)| binding.binding(index).descriptor_type(kind)));
    let sizes = Vec::from_iter(kinds().map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 }));
    let raw = &device.raw;
    // SAFETY: the pool has room for the set, and each write goes to a binding of its own kind.
    unsafe {
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let layout =
            device.own(raw.create_descriptor_set_layout(&info, None)?, ash::Device::destroy_descriptor_set_layout);
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let pool = device.own(raw.create_descriptor_pool(&info, None)?, ash::Device::destroy_descriptor_pool);
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(slice::from_ref(&layout));
        let set = raw.allocate_descriptor_sets(&info)?[0];
        (0..).zip(&mut writes).for_each(|(index, write)| (write.dst_set, write.dst_binding) = (set, index));
        raw.update_descriptor_sets(&writes, &[]);
        Ok((layout, set))
    }
}

/// A compute pipeline with its buffers.
pub struct Kernel {
    pub pipeline: vk::Pipeline,
    pub bindings: Bindings,
}

impl Kernel {
    pub fn new(device: &Device, code: &[u32], buffers: &[vk::Buffer]) -> Result<Self> {
        let bindings = Bindings::new(device, buffers, None)?;
        let stage = stage(device, vk::ShaderStageFlags::COMPUTE, code)?;
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(bindings.layout);
        // SAFETY: the layout holds the buffers that the shader declares.
        let pipeline = unsafe {
            let created = device.raw.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            device.own(created.map_err(|(_, error)| error)?[0], ash::Device::destroy_pipeline)
        };
        Ok(Self { pipeline, bindings })
    }
}

/// The GBuffer's pipeline where there is a fragment shader, and else Pre-Z's.
pub fn graphics(device: &Device, layout: vk::PipelineLayout, fragment: Option<&[u32]>) -> Result<vk::Pipeline> {
    let is_pre_z = fragment.is_none();
    let (stages, streams, formats) = if let Some(fragment) = fragment {
        let vertex = stage(device, vk::ShaderStageFlags::VERTEX, &spirv!("instanced/gbuffer.vert"))?;
        (vec![vertex, stage(device, vk::ShaderStageFlags::FRAGMENT, fragment)?], &STREAMS[..], &COLOR_FORMATS[..])
    } else {
        let vertex = stage(device, vk::ShaderStageFlags::VERTEX, &spirv!("instanced/depth.vert"))?;
        (vec![vertex], &STREAMS[..DEPTH_STREAMS], &[][..])
    };
    let (buffers, attributes): (Vec<_>, Vec<_>) = (0..).zip(streams).map(vertex_input).unzip();
    let input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&buffers)
        .vertex_attribute_descriptions(&attributes);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    // The negative height makes clip space's y point up, as SDL and wgpu have it.
    let (width, height) = (EXTENT.width as f32, EXTENT.height as f32);
    let viewports = [vk::Viewport { x: 0.0, y: height, width, height: -height, min_depth: 0.0, max_depth: 1.0 }];
    let scissors = [EXTENT.into()];
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
    let raster = vk::PipelineRasterizationStateCreateInfo::default()
        .cull_mode(vk::CullModeFlags::BACK)
        .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
        .line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(is_pre_z)
        .depth_compare_op(if is_pre_z { vk::CompareOp::GREATER_OR_EQUAL } else { vk::CompareOp::EQUAL });
    let opaque = vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
    let blends = vec![opaque; formats.len()];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
    let mut targets = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(formats)
        .depth_attachment_format(DEPTH_FORMAT);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .layout(layout)
        .push_next(&mut targets);
    // SAFETY: the layout and the vertex input hold all that the shaders declare.
    unsafe {
        let created = device.raw.create_graphics_pipelines(vk::PipelineCache::null(), slice::from_ref(&info), None);
        Ok(device.own(created.map_err(|(_, error)| error)?[0], ash::Device::destroy_pipeline))
    }
}

fn stage(
    device: &Device,
    stage: vk::ShaderStageFlags,
    code: &[u32],
) -> Result<vk::PipelineShaderStageCreateInfo<'static>> {
    let info = vk::ShaderModuleCreateInfo::default().code(code);
    // SAFETY: the code comes from glslc.
    let module =
        unsafe { device.own(device.raw.create_shader_module(&info, None)?, ash::Device::destroy_shader_module) };
    Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"))
}

fn vertex_input(
    (binding, stream): (u32, &Stream),
) -> (vk::VertexInputBindingDescription, vk::VertexInputAttributeDescription) {
    let (format, input_rate) = match stream {
        Stream::Instance => (vk::Format::R32_UINT, vk::VertexInputRate::INSTANCE),
        Stream::Vector => (vk::Format::R32G32B32_SFLOAT, vk::VertexInputRate::VERTEX),
    };
    (
        vk::VertexInputBindingDescription { binding, stride: stream.stride(), input_rate },
        vk::VertexInputAttributeDescription { location: binding, binding, format, offset: 0 },
    )
}
