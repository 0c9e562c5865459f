//! The `wgpu` peer: persistent transforms, a list of visible instances from the CPU, and one draw per mesh and pass.
//!
//! It uses what native wgpu offers for speed: SPIR-V passed through without added bounds checks, immediates, and one
//! upload buffer that is mapped again each frame, where `Queue::write_buffer` would allocate a new one.

pub mod device;
pub mod pipelines;

use anyhow::Result;
use bytemuck::{bytes_of, cast_slice};
use glam::Mat4;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::*;

use super::Subject;
use super::cull::{Cull, Draws, Prepared};
use super::instances::{Draw, Geometry};
use super::upload::Moves;
use crate::frame::image::{Image, Size};
use crate::frame::scene::{Frame, Scene};
use device::{COLOR_FORMATS, DEPTH_FORMAT, Group, buffer, layout, open_device, target};
use pipelines::{Scatterer, frame_pipeline};

struct Wgpu<C> {
    device: Device,
    queue: Queue,
    culler: C,
    /// Mapped whenever the GPU is idle and the device has been polled.
    staging: Buffer,
    /// The GPU's copy of `staging`.
    upload: Buffer,
    indirect: Buffer,
    transforms: Buffer,
    positions: Buffer,
    normals: Buffer,
    indices: Buffer,
    size: Size,
    colors: [TextureView; 3],
    depth: TextureView,
    /// The buffers, and the textures where the scene has any.
    draw_groups: Vec<Group>,
    depth_pipeline: RenderPipeline,
    gbuffer_pipeline: RenderPipeline,
    scatterer: Scatterer,
}

pub fn create<C: Cull>(scene: &Scene) -> Result<Box<dyn Subject>> {
    let (device, queue) = open_device()?;
    let culler = C::new(scene)?;
    let geometry = Geometry::new(scene);

    let filled =
        |usage, contents: &[u8]| device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage });
    let transforms = filled(BufferUsages::STORAGE | BufferUsages::COPY_DST, cast_slice(&scene.transforms));
    let materials = filled(BufferUsages::STORAGE, cast_slice(&scene.materials));
    let size = culler.upload_capacity();
    let staging = buffer(&device, size, BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC);
    let upload = buffer(&device, size, BufferUsages::VERTEX | BufferUsages::STORAGE | BufferUsages::COPY_DST);

    let read = [(&transforms, ShaderStages::VERTEX, true), (&materials, ShaderStages::FRAGMENT, true)];
    let mut draw_groups = vec![Group::of_buffers(&device, read)];
    let mut gbuffer_fragment = spirv!("instanced/gbuffer.frag");
    if !scene.textures.is_empty() {
        draw_groups.push(Group::of_textures(&device, &device::texture_array(&device, &queue, &scene.textures)));
        gbuffer_fragment = spirv!("instanced/mapped.frag");
    }
    let draw_layout = layout(&device, &draw_groups);
    let draws_size = (scene.meshes.len() * size_of::<Draw>()) as u32;

    Ok(Box::new(Wgpu {
        indirect: buffer(&device, draws_size, BufferUsages::INDIRECT | BufferUsages::COPY_DST),
        positions: filled(BufferUsages::VERTEX, cast_slice(&geometry.positions)),
        normals: filled(BufferUsages::VERTEX, cast_slice(&geometry.normals)),
        indices: filled(BufferUsages::INDEX, cast_slice(&geometry.indices)),
        size: scene.size,
        colors: COLOR_FORMATS.map(|format| target(&device, format, scene.size)),
        depth: target(&device, DEPTH_FORMAT, scene.size),
        depth_pipeline: frame_pipeline(&device, &draw_layout, spirv!("instanced/depth.vert"), None),
        gbuffer_pipeline: frame_pipeline(
            &device,
            &draw_layout,
            spirv!("instanced/gbuffer.vert"),
            Some(gbuffer_fragment),
        ),
        scatterer: Scatterer::new(&device, &upload, &transforms),
        draw_groups,
        staging,
        upload,
        transforms,
        culler,
        queue,
        device,
    }))
}

impl<C: Cull> Subject for Wgpu<C> {
    fn submit(&mut self, frame: &Frame) -> Result<()> {
        self.device.poll(PollType::Poll)?;
        let Prepared { draws, moves, upload_size } =
            device::write_staging(&self.staging, |staging| self.culler.prepare(frame, staging))?;

        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(&self.staging, 0, &self.upload, 0, u64::from(upload_size));
        if let Draws::Many(count) = draws {
            let size = u64::from(count) * size_of::<Draw>() as u64;
            encoder.copy_buffer_to_buffer(&self.staging, upload_size.into(), &self.indirect, 0, size);
        }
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

    fn wait(&mut self) -> Result<()> {
        device::wait(&self.device)
    }

    fn read(&mut self) -> Result<Image> {
        let targets = self.colors.iter().map(|color| device::download(&self.device, &self.queue, color));
        Ok(Image::new(self.size, &targets.collect::<Result<Vec<_>>>()?.concat()))
    }
}

impl<C: Cull> Wgpu<C> {
    fn record_moves(&self, encoder: &mut CommandEncoder, moves: Moves) {
        match moves {
            Moves::None => {}
            Moves::Copy { source, target, size } => {
                let [source, target, size] = [source, target, size].map(u64::from);
                encoder.copy_buffer_to_buffer(&self.staging, source, &self.transforms, target, size);
            }
            Moves::Scatter(scatter) => self.scatterer.record(encoder, scatter),
        }
    }

    fn record_pass(
        &self,
        encoder: &mut CommandEncoder,
        pipeline: &RenderPipeline,
        color_attachments: &[Option<RenderPassColorAttachment>],
        load: LoadOp<f32>,
        view_projection: &Mat4,
        draws: &Draws,
    ) {
        let depth_ops = Some(Operations { load, store: StoreOp::Store });
        let depth = RenderPassDepthStencilAttachment { view: &self.depth, depth_ops, stencil_ops: None };
        let mut pass = encoder.begin_render_pass(&RenderPassDescriptor {
            color_attachments,
            depth_stencil_attachment: Some(depth),
            ..Default::default()
        });
        pass.set_pipeline(pipeline);
        (0..).zip(&self.draw_groups).for_each(|(index, group)| pass.set_bind_group(index, &group.1, &[]));
        pass.set_immediates(0, bytes_of(view_projection));
        for (slot, stream) in (0..).zip([&self.upload, &self.positions, &self.normals]) {
            pass.set_vertex_buffer(slot, stream.slice(..));
        }
        pass.set_index_buffer(self.indices.slice(..), IndexFormat::Uint16);
        match draws {
            Draws::Many(count) => pass.multi_draw_indexed_indirect(&self.indirect, 0, *count),
            Draws::Few(draws) => draws.iter().filter(|draw| draw.instance_count > 0).for_each(|draw| {
                let indices = draw.first_index..draw.first_index + draw.index_count;
                let instances = draw.first_instance..draw.first_instance + draw.instance_count;
                pass.draw_indexed(indices, draw.vertex_offset, instances);
            }),
        }
    }
}
