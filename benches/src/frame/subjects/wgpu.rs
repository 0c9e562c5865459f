//! The `wgpu` peer: persistent transforms, a list of visible instances from the CPU, and one draw per mesh and pass.
//!
//! It uses what native wgpu offers for speed: SPIR-V passed through without added bounds checks, immediates, and one
//! upload buffer that is mapped again each frame, where `Queue::write_buffer` would allocate a new one.

use anyhow::{Context, Result};
use bytemuck::{bytes_of, cast_slice, cast_slice_mut};
use glam::Mat4;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::*;

use super::Subject;
use super::culler::{Culler, Prepared};
use super::instances::{DEPTH_STREAMS, Draw, Geometry, STREAMS, Stream};
use super::upload::{GROUP_SIZE, Moves};
use crate::frame::image::{IMAGE_BYTES, Image, SIZE, TARGET_BYTES};
use crate::frame::scene::{Frame, Scene};

const COLOR_FORMATS: [TextureFormat; 3] =
    [TextureFormat::Rgba8UnormSrgb, TextureFormat::Rgb10a2Unorm, TextureFormat::Rgba8Unorm];
const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
const IMMEDIATE_SIZE: u32 = size_of::<Mat4>() as u32;

struct Wgpu {
    device: Device,
    queue: Queue,
    culler: Culler,
    /// Mapped whenever the GPU is idle and the device has been polled.
    staging: Buffer,
    /// The GPU's copy of `staging`.
    upload: Buffer,
    transforms: Buffer,
    positions: Buffer,
    normals: Buffer,
    indices: Buffer,
    colors: [TextureView; 3],
    depth: TextureView,
    draw_group: BindGroup,
    scatter_group: BindGroup,
    depth_pipeline: RenderPipeline,
    gbuffer_pipeline: RenderPipeline,
    scatter_pipeline: ComputePipeline,
}

pub fn create(scene: &Scene) -> Result<Box<dyn Subject>> {
    let (device, queue) = open_device()?;
    let culler = Culler::new(scene)?;
    let geometry = Geometry::new(scene);

    let filled =
        |usage, contents: &[u8]| device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage });
    let transforms = filled(BufferUsages::STORAGE | BufferUsages::COPY_DST, cast_slice(&scene.transforms));
    let materials = filled(BufferUsages::STORAGE, cast_slice(&scene.materials));
    let size = culler.upload_capacity();
    let staging = buffer(&device, size, BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC);
    let upload = buffer(&device, size, BufferUsages::VERTEX | BufferUsages::STORAGE | BufferUsages::COPY_DST);

    let (draw_layout, draw_group) =
        bind(&device, [(&transforms, ShaderStages::VERTEX, true), (&materials, ShaderStages::FRAGMENT, true)]);
    let (scatter_layout, scatter_group) =
        bind(&device, [(&transforms, ShaderStages::COMPUTE, false), (&upload, ShaderStages::COMPUTE, true)]);
    let scatter_pipeline = device.create_compute_pipeline(&ComputePipelineDescriptor {
        label: None,
        layout: Some(&scatter_layout),
        module: &shader(&device, spirv!("instanced/scatter.comp")),
        entry_point: Some("main"),
        compilation_options: Default::default(),
        cache: None,
    });
    let gbuffer_fragment = Some(spirv!("instanced/gbuffer.frag"));

    Ok(Box::new(Wgpu {
        positions: filled(BufferUsages::VERTEX, cast_slice(&geometry.positions)),
        normals: filled(BufferUsages::VERTEX, cast_slice(&geometry.normals)),
        indices: filled(BufferUsages::INDEX, cast_slice(&geometry.indices)),
        colors: COLOR_FORMATS.map(|format| target(&device, format)),
        depth: target(&device, DEPTH_FORMAT),
        depth_pipeline: pipeline(&device, &draw_layout, spirv!("instanced/depth.vert"), None),
        gbuffer_pipeline: pipeline(&device, &draw_layout, spirv!("instanced/gbuffer.vert"), gbuffer_fragment),
        scatter_pipeline,
        draw_group,
        scatter_group,
        staging,
        upload,
        transforms,
        culler,
        queue,
        device,
    }))
}

impl Subject for Wgpu {
    fn submit(&mut self, frame: &Frame) -> Result<()> {
        self.device.poll(PollType::Poll)?;
        let Prepared { draws, moves, upload_size } = self.write_staging(frame)?;

        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(&self.staging, 0, &self.upload, 0, u64::from(upload_size));
        self.record_moves(&mut encoder, moves);
        let view_projection = frame.camera.view_projection();
        self.record_pass(&mut encoder, &self.depth_pipeline, &[], LoadOp::Clear(0.0), &view_projection, &draws);
        let colors = self.colors.each_ref().map(|view| {
            Some(RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() })
        });
        self.record_pass(&mut encoder, &self.gbuffer_pipeline, &colors, LoadOp::Load, &view_projection, &draws);
        self.queue.submit([encoder.finish()]);
        // A failure shows when the next frame asks for the mapped range.
        self.staging.map_async(MapMode::Write, .., drop);
        Ok(())
    }

    /// Waits beneath wgpu, because `Device::poll` would also recycle the frame's resources.
    fn wait(&mut self) -> Result<()> {
        // SAFETY: the Vulkan device is only waited on, and no other thread uses its queue.
        unsafe {
            let device = self.device.as_hal::<hal::api::Vulkan>().context("wgpu is not running on Vulkan")?;
            Ok(device.raw_device().device_wait_idle()?)
        }
    }

    fn read(&mut self) -> Result<Image> {
        let readback = buffer(&self.device, IMAGE_BYTES, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        for (index, view) in (0..).zip(&self.colors) {
            let offset = u64::from(index * TARGET_BYTES);
            let layout =
                TexelCopyBufferLayout { offset, bytes_per_row: Some(TARGET_BYTES / SIZE), rows_per_image: None };
            let (source, target) = (view.texture(), TexelCopyBufferInfo { buffer: &readback, layout });
            encoder.copy_texture_to_buffer(source.as_image_copy(), target, source.size());
        }
        encoder.map_buffer_on_submit(&readback, MapMode::Read, .., drop);
        self.queue.submit([encoder.finish()]);
        self.device.poll(PollType::wait_indefinitely())?;
        Ok(Image::new(&readback.get_mapped_range(..)?))
    }
}

impl Wgpu {
    fn write_staging(&mut self, frame: &Frame) -> Result<Prepared> {
        let mut view = self.staging.get_mapped_range_mut(..)?;
        // SAFETY: `view` gives sole access to the range, which wgpu has initialised, and the culler only writes to it.
        let bytes = unsafe { view.slice(..).as_raw_ptr().as_mut() };
        let prepared = self.culler.prepare(frame, cast_slice_mut(bytes));
        drop(view);
        self.staging.unmap();
        Ok(prepared)
    }

    fn record_moves(&self, encoder: &mut CommandEncoder, moves: Moves) {
        match moves {
            Moves::None => {}
            Moves::Copy { source, target, size } => {
                let [source, target, size] = [source, target, size].map(u64::from);
                encoder.copy_buffer_to_buffer(&self.staging, source, &self.transforms, target, size);
            }
            Moves::Scatter(scatter) => {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                pass.set_pipeline(&self.scatter_pipeline);
                pass.set_bind_group(0, &self.scatter_group, &[]);
                pass.set_immediates(0, bytes_of(&scatter));
                pass.dispatch_workgroups(scatter.groups(), 1, 1);
            }
        }
    }

    fn record_pass(
        &self,
        encoder: &mut CommandEncoder,
        pipeline: &RenderPipeline,
        color_attachments: &[Option<RenderPassColorAttachment>],
        load: LoadOp<f32>,
        view_projection: &Mat4,
        draws: &[Draw],
    ) {
        let depth_ops = Some(Operations { load, store: StoreOp::Store });
        let depth = RenderPassDepthStencilAttachment { view: &self.depth, depth_ops, stencil_ops: None };
        let mut pass = encoder.begin_render_pass(&RenderPassDescriptor {
            color_attachments,
            depth_stencil_attachment: Some(depth),
            ..Default::default()
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.draw_group, &[]);
        pass.set_immediates(0, bytes_of(view_projection));
        for (slot, stream) in (0..).zip([&self.upload, &self.positions, &self.normals]) {
            pass.set_vertex_buffer(slot, stream.slice(..));
        }
        pass.set_index_buffer(self.indices.slice(..), IndexFormat::Uint16);
        for draw in draws {
            let indices = draw.first_index..draw.first_index + draw.index_count;
            pass.draw_indexed(
                indices,
                draw.vertex_offset,
                draw.first_instance..draw.first_instance + draw.instance_count,
            );
        }
    }
}

fn open_device() -> Result<(Device, Queue)> {
    let instance = Instance::new(InstanceDescriptor {
        backends: Backends::VULKAN,
        flags: InstanceFlags::DISCARD_HAL_LABELS,
        ..InstanceDescriptor::new_without_display_handle()
    });
    let options = RequestAdapterOptions { power_preference: PowerPreference::HighPerformance, ..Default::default() };
    let adapter = pollster::block_on(instance.request_adapter(&options))?;
    Ok(pollster::block_on(adapter.request_device(&DeviceDescriptor {
        required_features: Features::PASSTHROUGH_SHADERS | Features::IMMEDIATES,
        required_limits: Limits { max_immediate_size: IMMEDIATE_SIZE, ..Default::default() },
        ..Default::default()
    }))?)
}

fn buffer(device: &Device, size: u32, usage: BufferUsages) -> Buffer {
    let mapped_at_creation = usage.contains(BufferUsages::MAP_WRITE);
    device.create_buffer(&BufferDescriptor { label: None, size: size.into(), usage, mapped_at_creation })
}

fn target(device: &Device, format: TextureFormat) -> TextureView {
    let texture = device.create_texture(&TextureDescriptor {
        label: None,
        size: Extent3d { width: SIZE, height: SIZE, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    texture.create_view(&Default::default())
}

/// A group of two storage buffers, each with its stage and whether it is read-only, and a pipeline layout for it.
fn bind(device: &Device, buffers: [(&Buffer, ShaderStages, bool); 2]) -> (PipelineLayout, BindGroup) {
    let entries = &[0, 1].map(|binding| {
        let (_, visibility, read_only) = buffers[binding as usize];
        let ty = BufferBindingType::Storage { read_only };
        let ty = BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: BufferSize::new(4) };
        BindGroupLayoutEntry { binding, visibility, ty, count: None }
    });
    let layout = &device.create_bind_group_layout(&BindGroupLayoutDescriptor { label: None, entries });
    let entries =
        &[0, 1].map(|binding| BindGroupEntry { binding, resource: buffers[binding as usize].0.as_entire_binding() });
    let pipeline_layout = device.create_pipeline_layout(&PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: &[Some(layout)],
        immediate_size: IMMEDIATE_SIZE,
    });
    (pipeline_layout, device.create_bind_group(&BindGroupDescriptor { label: None, layout, entries }))
}

fn shader(device: &Device, spirv: Vec<u32>) -> ShaderModule {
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
fn pipeline(device: &Device, layout: &PipelineLayout, vertex: Vec<u32>, fragment: Option<Vec<u32>>) -> RenderPipeline {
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
