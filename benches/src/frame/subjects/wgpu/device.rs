//! A wgpu device on Vulkan, and the creation of the `wgpu` peer's resources.

use anyhow::Result;
use glam::Mat4;
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::*;

use crate::frame::image::Size;
use crate::frame::scene::{TEXTURE_SIZE, Texture};
use crate::frame::subjects::instances::{DEPTH_STREAMS, STREAMS, Stream};
use crate::frame::subjects::upload::GROUP_SIZE;

pub const COLOR_FORMATS: [TextureFormat; 3] =
    [TextureFormat::Rgba8UnormSrgb, TextureFormat::Rgb10a2Unorm, TextureFormat::Rgba8Unorm];
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
const IMMEDIATE_SIZE: u32 = size_of::<Mat4>() as u32;

pub fn open_device() -> Result<(Device, Queue)> {
    let instance = Instance::new(InstanceDescriptor {
        backends: Backends::VULKAN,
        flags: InstanceFlags::DISCARD_HAL_LABELS,
        ..InstanceDescriptor::new_without_display_handle()
    });
    let options = RequestAdapterOptions { power_preference: PowerPreference::HighPerformance, ..Default::default() };
    let adapter = pollster::block_on(instance.request_adapter(&options))?;
    Ok(pollster::block_on(adapter.request_device(&DeviceDescriptor {
        required_features: Features::PASSTHROUGH_SHADERS | Features::IMMEDIATES | Features::INDIRECT_FIRST_INSTANCE,
        required_limits: Limits {
            max_immediate_size: IMMEDIATE_SIZE,
            max_texture_array_layers: adapter.limits().max_texture_array_layers,
            ..Default::default()
        },
        ..Default::default()
    }))?)
}

pub fn buffer(device: &Device, size: u32, usage: BufferUsages) -> Buffer {
    let mapped_at_creation = usage.contains(BufferUsages::MAP_WRITE);
    device.create_buffer(&BufferDescriptor { label: None, size: size.into(), usage, mapped_at_creation })
}

fn describe(
    format: TextureFormat,
    (width, height): Size,
    layers: u32,
    usage: TextureUsages,
) -> TextureDescriptor<'static> {
    TextureDescriptor {
        label: None,
        size: Extent3d { width, height, depth_or_array_layers: layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

pub fn target(device: &Device, format: TextureFormat, size: Size) -> TextureView {
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
    device.create_texture(&describe(format, size, 1, usage)).create_view(&Default::default())
}

/// A bind group, with its layout.
pub struct Group(BindGroupLayout, pub BindGroup);

impl Group {
    fn new(device: &Device, bindings: [(BindingResource, ShaderStages, BindingType); 2]) -> Self {
        let entry = |(binding, (resource, visibility, ty))| {
            (BindGroupLayoutEntry { binding, visibility, ty, count: None }, BindGroupEntry { binding, resource })
        };
        let (kinds, entries): (Vec<_>, Vec<_>) = (0..).zip(bindings).map(entry).unzip();
        let layout = device.create_bind_group_layout(&BindGroupLayoutDescriptor { label: None, entries: &kinds });
        let group = device.create_bind_group(&BindGroupDescriptor { label: None, layout: &layout, entries: &entries });
        Self(layout, group)
    }

    /// Two storage buffers, each with its stage and whether it is read-only.
    pub fn of_buffers(device: &Device, buffers: [(&Buffer, ShaderStages, bool); 2]) -> Self {
        let bindings = buffers.map(|(buffer, stage, read_only)| {
            let (ty, min_binding_size) = (BufferBindingType::Storage { read_only }, BufferSize::new(4));
            (buffer.as_entire_binding(), stage, BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size })
        });
        Self::new(device, bindings)
    }

    /// A texture array with these layers, and its sampler.
    pub fn of_textures(device: &Device, queue: &Queue, layers: &[Texture]) -> Self {
        let (size, texels) = ((TEXTURE_SIZE, TEXTURE_SIZE), layers.as_flattened().as_flattened());
        let desc = describe(TextureFormat::Rgba8UnormSrgb, size, layers.len() as u32, TextureUsages::TEXTURE_BINDING);
        let texture = device.create_texture_with_data(queue, &desc, TextureDataOrder::LayerMajor, texels);
        let view = texture.create_view(&Default::default());
        let sampler = device.create_sampler(&SamplerDescriptor {
            address_mode_u: AddressMode::Repeat,
            address_mode_v: AddressMode::Repeat,
            min_filter: FilterMode::Linear,
            mag_filter: FilterMode::Linear,
            ..Default::default()
        });
        let (sample_type, view_dimension) =
            (TextureSampleType::Float { filterable: true }, TextureViewDimension::D2Array);
        let array = BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let (stage, filtering) = (ShaderStages::FRAGMENT, BindingType::Sampler(SamplerBindingType::Filtering));
        let (view, sampler) = (BindingResource::TextureView(&view), BindingResource::Sampler(&sampler));
        Self::new(device, [(view, stage, array), (sampler, stage, filtering)])
    }
}

pub fn layout(device: &Device, groups: &[Group]) -> PipelineLayout {
    device.create_pipeline_layout(&PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: &Vec::from_iter(groups.iter().map(|group| Some(&group.0))),
        immediate_size: IMMEDIATE_SIZE,
    })
}

pub fn shader(device: &Device, spirv: Vec<u32>) -> ShaderModule {
    let main = PassthroughShaderEntryPoint { name: "main".into(), workgroup_size: (GROUP_SIZE, 1, 1) };
    let descriptor = ShaderModuleDescriptorPassthrough {
        entry_points: vec![main].into(),
        spirv: Some(spirv.into()),
        ..Default::default()
    };
    // SAFETY: the module comes from glslc, and every index that it reads lies within the scene's buffers.
    unsafe { device.create_shader_module_passthrough(descriptor) }
}

/// The GBuffer pipeline where there is a fragment shader, and Pre-Z's where there is none.
pub fn pipeline(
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
    let fragment = fragment.map(|spirv| shader(device, spirv));
    let targets = COLOR_FORMATS.map(|format| Some(format.into()));
    device.create_render_pipeline(&RenderPipelineDescriptor {
        label: None,
        layout: Some(layout),
        vertex: VertexState {
            module: &shader(device, vertex),
            entry_point: Some("main"),
            compilation_options: Default::default(),
            buffers: &Vec::from_iter(buffers),
        },
        primitive: PrimitiveState { cull_mode: Some(Face::Back), ..Default::default() },
        depth_stencil: Some(DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(is_pre_z),
            depth_compare: Some(if is_pre_z { CompareFunction::GreaterEqual } else { CompareFunction::Equal }),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: fragment.as_ref().map(|module| FragmentState {
            module,
            entry_point: Some("main"),
            compilation_options: Default::default(),
            targets: &targets,
        }),
        multiview_mask: None,
        cache: None,
    })
}
