//! A wgpu device on Vulkan, and the creation of the `wgpu` peer's resources.

use anyhow::{Context, Result};
use bytemuck::cast_slice_mut;
use glam::Mat4;
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::*;

use crate::frame::image::{Size, target_bytes};
use crate::frame::scene::{TEXTURE_SIZE, Texture};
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

pub fn texture_array(device: &Device, queue: &Queue, layers: &[Texture]) -> wgpu::Texture {
    let (size, texels) = ((TEXTURE_SIZE, TEXTURE_SIZE), layers.as_flattened().as_flattened());
    let desc = describe(TextureFormat::Rgba8UnormSrgb, size, layers.len() as u32, TextureUsages::TEXTURE_BINDING);
    let desc = TextureDescriptor { usage: desc.usage | TextureUsages::COPY_DST, ..desc };
    device.create_texture_with_data(queue, &desc, TextureDataOrder::LayerMajor, texels)
}

/// Lends a mapped buffer to `write`, which must not read it, and then unmaps it.
pub fn write_staging<T>(staging: &Buffer, write: impl FnOnce(&mut [u32]) -> T) -> Result<T> {
    let mut view = staging.get_mapped_range_mut(..)?;
    // SAFETY: `view` gives sole access to the range, which wgpu has initialised.
    let written = write(cast_slice_mut(unsafe { view.slice(..).as_raw_ptr().as_mut() }));
    drop(view);
    staging.unmap();
    Ok(written)
}

/// Waits beneath wgpu, because `Device::poll` would also recycle the frame's resources.
pub fn wait(device: &Device) -> Result<()> {
    // SAFETY: the Vulkan device is only waited on, and no other thread uses its queue.
    unsafe {
        let device = device.as_hal::<hal::api::Vulkan>().context("wgpu is not running on Vulkan")?;
        Ok(device.raw_device().device_wait_idle()?)
    }
}

/// Waits for the GPU, and gives the texels of a target whose width is a multiple of 64.
pub fn download(device: &Device, queue: &Queue, target: &TextureView) -> Result<Vec<u8>> {
    let (source, mut encoder) = (target.texture(), device.create_command_encoder(&Default::default()));
    let bytes = target_bytes((source.width(), source.height()));
    let readback = buffer(device, bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
    let layout = TexelCopyBufferLayout { bytes_per_row: Some(bytes / source.height()), ..Default::default() };
    let target = TexelCopyBufferInfo { buffer: &readback, layout };
    encoder.copy_texture_to_buffer(source.as_image_copy(), target, source.size());
    encoder.map_buffer_on_submit(&readback, MapMode::Read, .., drop);
    queue.submit([encoder.finish()]);
    device.poll(PollType::wait_indefinitely())?;
    Ok(readback.get_mapped_range(..)?.to_vec())
}

/// A bind group, with its layout.
pub struct Group(BindGroupLayout, pub BindGroup);

impl Group {
    fn new<const N: usize>(device: &Device, bindings: [(BindingResource, ShaderStages, BindingType); N]) -> Self {
        let entry = |(binding, (resource, visibility, ty))| {
            (BindGroupLayoutEntry { binding, visibility, ty, count: None }, BindGroupEntry { binding, resource })
        };
        let (kinds, entries): (Vec<_>, Vec<_>) = (0..).zip(bindings).map(entry).unzip();
        let layout = device.create_bind_group_layout(&BindGroupLayoutDescriptor { label: None, entries: &kinds });
        let group = device.create_bind_group(&BindGroupDescriptor { label: None, layout: &layout, entries: &entries });
        Self(layout, group)
    }

    /// Storage buffers, each with its stage and whether it is read-only.
    pub fn of_buffers<const N: usize>(device: &Device, buffers: [(&Buffer, ShaderStages, bool); N]) -> Self {
        let bindings = buffers.map(|(buffer, stage, read_only)| {
            let (ty, min_binding_size) = (BufferBindingType::Storage { read_only }, BufferSize::new(4));
            (buffer.as_entire_binding(), stage, BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size })
        });
        Self::new(device, bindings)
    }

    /// A texture array, and its sampler.
    pub fn of_textures(device: &Device, texture: &wgpu::Texture) -> Self {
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
