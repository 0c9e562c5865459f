//! The game's `wgpu` peer, which records the shared planner's plan with wgpu.
//!
//! As in the `frame` suite, it passes SPIR-V through, uses immediates, and maps one staging buffer again each frame.

mod pipelines;

use std::array;

use anyhow::Result;
use bytemuck::{bytes_of, cast_slice_mut};
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::*;

use super::peer::plan::{Pass, STAGED_ROW, Step, Store, Upload};
use super::peer::{Buffers, Planner};
use super::{Counts, Subject};
use crate::frame::scene::TEXTURE_SIZE;
use crate::frame::subjects::instances::Draw;
use crate::frame::subjects::wgpu::device::{self, COLOR_FORMATS, DEPTH_FORMAT, Group, buffer};
use crate::frame::subjects::wgpu::pipelines::Scatterer;
use crate::game::animation::Frame;
use crate::game::picture::{Picture, Probe, target_sizes};
use crate::game::scene::Scene;
use crate::game::views::PROBE;

struct Wgpu {
    device: Device,
    queue: Queue,
    planner: Planner,
    /// Mapped whenever the GPU is idle and the device has been polled.
    staging: Buffer,
    stores: [Buffer; 10],
    textures: Texture,
    groups: [Group; 2],
    lamps: usize,
    /// In the order of `target_sizes`.
    targets: Vec<TextureView>,
    pipelines: Vec<RenderPipeline>,
    scatterer: Scatterer,
    readback: Buffer,
    /// Whether the last frame wrote to `readback`, and asked for it to be mapped.
    has_readback: bool,
    probe: Probe,
}

pub fn create(scene: &Scene) -> Result<Box<dyn Subject>> {
    let (device, queue) = device::open_device()?;
    let (planner, Buffers { stores, staging_size }) = Planner::new(scene)?;
    let stores = stores.map(|(store, contents)| {
        let usage = match store {
            Store::Positions | Store::Attributes | Store::Instances => BufferUsages::VERTEX,
            Store::Indices => BufferUsages::INDEX,
            Store::Draws => BufferUsages::INDIRECT,
            Store::Moves | Store::Transforms | Store::Bones | Store::Materials | Store::Lights => BufferUsages::STORAGE,
        };
        let usage = usage | BufferUsages::COPY_DST;
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents: &contents, usage })
    });
    let read = [
        (Store::Transforms, ShaderStages::VERTEX),
        (Store::Bones, ShaderStages::VERTEX),
        (Store::Materials, ShaderStages::FRAGMENT),
        (Store::Lights, ShaderStages::FRAGMENT),
    ];
    let textures = device::texture_array(&device, &queue, &scene.assets.textures);
    let groups = [
        Group::of_buffers(&device, read.map(|(store, stage)| (&stores[store as usize], stage, true))),
        Group::of_textures(&device, &textures),
    ];
    let formats = COLOR_FORMATS.into_iter().chain([DEPTH_FORMAT; 3]);
    let targets = formats.zip(target_sizes(scene.lamps.len()));
    Ok(Box::new(Wgpu {
        planner,
        staging: buffer(&device, staging_size, BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC),
        textures,
        lamps: scene.lamps.len(),
        targets: targets.map(|(format, size)| device::target(&device, format, size)).collect(),
        pipelines: pipelines::create(&device, &device::layout(&device, &groups), scene.assets.shaders),
        scatterer: Scatterer::new(&device, &stores[Store::Moves as usize], &stores[Store::Transforms as usize]),
        readback: buffer(&device, size_of::<Probe>() as u32, BufferUsages::MAP_READ | BufferUsages::COPY_DST),
        has_readback: false,
        probe: [0; _],
        groups,
        stores,
        queue,
        device,
    }))
}

impl Subject for Wgpu {
    fn submit(&mut self, frame: &Frame) -> Result<()> {
        self.device.poll(PollType::Poll)?;
        if self.has_readback {
            cast_slice_mut(&mut self.probe).copy_from_slice(&self.readback.get_mapped_range(..)?);
            self.readback.unmap();
        }
        device::write_staging(&self.staging, |staging| self.planner.prepare(frame, staging))??;

        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.record_uploads(&mut encoder);
        if let Some(scatter) = self.planner.plan.scatter {
            self.scatterer.record(&mut encoder, scatter);
        }
        for (pass, steps) in self.planner.plan.passes() {
            self.record_pass(&mut encoder, pass, steps);
        }
        self.has_readback = frame.events.is_some();
        if self.has_readback {
            self.record_readback(&mut encoder);
        }
        self.queue.submit([encoder.finish()]);
        // A failure shows when the next frame asks for the mapped range.
        self.staging.map_async(MapMode::Write, .., drop);
        Ok(())
    }

    fn wait(&mut self) -> Result<()> {
        device::wait(&self.device)
    }

    fn counts(&self) -> Result<Counts> {
        Ok(Counts { draw_calls: self.planner.plan.draw_calls(), gpu_bytes: None })
    }

    fn read(&mut self) -> Result<Picture> {
        Picture::read(self.lamps, self.probe, |target, _| {
            device::download(&self.device, &self.queue, &self.targets[target])
        })
    }
}

impl Wgpu {
    fn store(&self, store: Store) -> &Buffer {
        &self.stores[store as usize]
    }

    fn record_uploads(&self, encoder: &mut CommandEncoder) {
        for &Upload { source, store, target, size } in &self.planner.plan.uploads {
            let [source, target, size] = [source, target, size].map(u64::from);
            encoder.copy_buffer_to_buffer(&self.staging, source, self.store(store), target, size);
        }
        if let Some((offset, z)) = self.planner.plan.texture {
            let (offset, bytes_per_row) = (offset.into(), Some(STAGED_ROW * 4));
            let layout = TexelCopyBufferLayout { offset, bytes_per_row, rows_per_image: None };
            let target = TexelCopyTextureInfo { origin: Origin3d { x: 0, y: 0, z }, ..self.textures.as_image_copy() };
            let size = Extent3d { width: TEXTURE_SIZE, height: TEXTURE_SIZE, depth_or_array_layers: 1 };
            encoder.copy_buffer_to_texture(TexelCopyBufferInfo { buffer: &self.staging, layout }, target, size);
        }
    }

    fn record_pass(&self, encoder: &mut CommandEncoder, targets: Pass, steps: &[Step]) {
        let colors: [_; COLOR_FORMATS.len()] = array::from_fn(|color| {
            let (view, ops) = (&self.targets[color], operations(targets.clears_colors));
            Some(RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
        });
        let (view, depth_ops) = (&self.targets[targets.depth], Some(operations(targets.clears_depth)));
        let mut pass = encoder.begin_render_pass(&RenderPassDescriptor {
            color_attachments: &colors[..targets.colors],
            depth_stencil_attachment: Some(RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }),
            ..Default::default()
        });
        (0..).zip(&self.groups).for_each(|(index, group)| pass.set_bind_group(index, &group.1, &[]));
        for (slot, stream) in (0..).zip([Store::Instances, Store::Positions, Store::Attributes]) {
            pass.set_vertex_buffer(slot, self.store(stream).slice(..));
        }
        pass.set_index_buffer(self.store(Store::Indices).slice(..), IndexFormat::Uint16);
        for &step in steps {
            match step {
                Step::View(view) => {
                    let (area, matrix) = &self.planner.plan.views[view];
                    pass.set_viewport(area.x as f32, area.y as f32, area.width as f32, area.height as f32, 0.0, 1.0);
                    pass.set_immediates(0, bytes_of(matrix));
                }
                Step::Pipeline(number) => pass.set_pipeline(&self.pipelines[number]),
                Step::Draw { first, count } => {
                    let offset = u64::from(first) * size_of::<Draw>() as u64;
                    pass.multi_draw_indexed_indirect(self.store(Store::Draws), offset, count);
                }
            }
        }
    }

    fn record_readback(&self, encoder: &mut CommandEncoder) {
        let origin = Origin3d { x: PROBE.x, y: PROBE.y, z: 0 };
        let source = TexelCopyTextureInfo { origin, ..self.targets[2].texture().as_image_copy() };
        let target = TexelCopyBufferInfo { buffer: &self.readback, layout: Default::default() };
        let size = Extent3d { width: PROBE.width, height: PROBE.height, depth_or_array_layers: 1 };
        encoder.copy_texture_to_buffer(source, target, size);
        encoder.map_buffer_on_submit(&self.readback, MapMode::Read, .., drop);
    }
}

/// Clears a target to 0 or keeps its contents, and stores the result.
fn operations<T: Default>(clears: bool) -> Operations<T> {
    Operations { load: if clears { LoadOp::Clear(T::default()) } else { LoadOp::Load }, store: StoreOp::Store }
}
