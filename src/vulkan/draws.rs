//! Rendering scopes and draws. Each piece of state is set only where it differs from the draw before.

use ash::vk;
use smallvec::SmallVec;

use super::Gpu;
use super::convert::image_state;
use super::descriptors::Descriptor;
use super::pipelines::{INSTANCE_BINDING, Layout, TargetFormats};
use super::recorder::Recorder;
use crate::base::{Format, MAX_COLOR_TARGETS, Result, UNIFORM_RANGE};
use crate::plan::{Attachment, Bound, Draw, Geometry, Script, Usage};
use crate::scene::{IndexType, Scene, Store, VERTEX_DEFAULTS, VertexLayout};
use crate::shader::{CullMode, DepthTest, VIEW_BYTES};

/// What the command buffer has bound.
#[derive(Default)]
pub(super) struct DrawState {
    uniforms: vk::Buffer,
    /// Where the instances start in each cull's results.
    instances_offset: u64,
    targets: TargetFormats,
    size: Option<(u32, u32)>,
    pipeline: Option<vk::Pipeline>,
    cull_mode: Option<CullMode>,
    clockwise: Option<bool>,
    depth_test: Option<DepthTest>,
    depth_write: Option<bool>,
    /// The offsets of the view and of the globals.
    frame: Option<[u32; 2]>,
    page: Option<u32>,
    resources: Option<vk::DescriptorSet>,
    /// The arena, and the buffer and offset of the instances.
    vertices: Option<(Option<u32>, vk::Buffer, u64)>,
    indices: Option<(u32, IndexType)>,
}

impl DrawState {
    pub fn new(uniforms: vk::Buffer, instances_offset: u64) -> Self {
        Self { uniforms, instances_offset, ..Self::default() }
    }
}

/// Stores `value`, and says whether that changed anything.
fn changes<T: PartialEq + Copy>(state: &mut Option<T>, value: T) -> bool {
    state.replace(value) != Some(value)
}

impl Gpu {
    pub(super) fn begin_scope(
        &self,
        recorder: &mut Recorder,
        state: &mut DrawState,
        size: (u32, u32),
        mut targets: &[Attachment],
    ) {
        let attachment = |target: &Attachment, usage, clear: Option<vk::ClearValue>| {
            vk::RenderingAttachmentInfo::default()
                .image_view(self.textures.images[target.texture].target_view())
                .image_layout(image_state(usage).1)
                .load_op(if clear.is_some() { vk::AttachmentLoadOp::CLEAR } else { vk::AttachmentLoadOp::LOAD })
                .clear_value(clear.unwrap_or_default())
        };
        let has_depth = targets.last().is_some_and(|last| last.format.is_depth());
        let depth = if has_depth { targets.split_off_last() } else { None };
        let formats = std::array::from_fn(|slot| targets.get(slot).map(|color| color.format));
        let depth_format = depth.map(|depth| self.textures.images[depth.texture].format);
        state.targets = TargetFormats { colors: formats, depth: depth_format };

        let colors = targets.iter().map(|color| {
            attachment(
                color,
                Usage::ColorTarget,
                color.clear.map(|float32| vk::ClearValue { color: vk::ClearColorValue { float32 } }),
            )
        });
        let colors: SmallVec<[_; MAX_COLOR_TARGETS]> = colors.collect();
        let aspects = depth.map(|target| {
            let (depth, stencil) =
                (target.clear.unwrap_or_default()[0], target.clear_stencil.unwrap_or_default().into());
            let clear = vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth, stencil } };
            let clears = [target.clear.is_some(), target.clear_stencil.is_some()];
            clears.map(|clears| attachment(target, Usage::DepthTarget, clears.then_some(clear)))
        });
        let (width, height) = size;
        let area = vk::Rect2D::from(vk::Extent2D { width, height });
        let mut info = vk::RenderingInfo::default().render_area(area).layer_count(1).color_attachments(&colors);
        if let (Some(target), Some([depth, stencil])) = (depth, &aspects) {
            info = info.depth_attachment(depth);
            if target.format == Format::DepthStencil {
                info = info.stencil_attachment(stencil);
            }
        }
        recorder.statistics.render_passes += 1;
        // SAFETY: the planner checked that these are targets of one size, and put them in these layouts.
        unsafe {
            recorder.api().cmd_begin_rendering(recorder.commands, &info);
            if changes(&mut state.size, size) {
                let viewport = vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0);
                recorder.api().cmd_set_viewport(recorder.commands, 0, &[viewport]);
                recorder.api().cmd_set_scissor(recorder.commands, 0, &[area]);
            }
        }
    }

    pub(super) fn record_draw(
        &mut self,
        recorder: &mut Recorder,
        state: &mut DrawState,
        scene: &Scene,
        script: &Script,
        draw: &Draw,
    ) -> Result<()> {
        let material = &scene.materials.data[draw.material];
        let vertices = match draw.geometry {
            Geometry::Fullscreen { .. } => VertexLayout::default(),
            Geometry::Run { arena, .. } => scene.meshes.arenas[arena as usize].layout,
        };
        let pipeline = self.pipelines.get(&self.device, (&material.shader, draw.program), vertices, state.targets)?;
        set_pipeline(recorder, state, *pipeline.raw, draw);
        let page = material.shader.info().programs[draw.program].interface.reads_material.then_some(material.page);
        self.bind_sets(recorder, state, &pipeline.layout, draw, page)?;
        self.bind_resources(recorder, state, &pipeline.layout, &script.bindings[draw.bindings.clone()])?;
        self.draw_geometry(recorder, state, &draw.geometry, &vertices);
        Ok(())
    }

    fn bind_sets(
        &mut self,
        recorder: &Recorder,
        state: &mut DrawState,
        layout: &Layout,
        draw: &Draw,
        page: Option<u32>,
    ) -> Result<()> {
        let (device, range) = (&self.device, u64::from(UNIFORM_RANGE));
        let [view, globals] = state.frame.unwrap_or_default();
        let offsets = [draw.view.unwrap_or(view), draw.globals.unwrap_or(globals)];
        if changes(&mut state.frame, offsets) {
            let blocks = [VIEW_BYTES as u64, range].map(|range| Descriptor::uniform(state.uniforms, range));
            let contents = [blocks[0], blocks[1], self.stores.descriptor(Store::Transforms, device)];
            bind_set(
                recorder,
                layout,
                0,
                self.descriptors.get(device, &self.pipelines.frame_set, &contents)?,
                &offsets,
            );
        }
        if let Some(page) = page.filter(|&page| changes(&mut state.page, page)) {
            let contents = [Descriptor::uniform(self.stores.raw(Store::MaterialPages), range)];
            let set = self.descriptors.get(device, &self.pipelines.material_set, &contents)?;
            bind_set(recorder, layout, 1, set, &[page * UNIFORM_RANGE]);
        }
        Ok(())
    }

    fn bind_resources(
        &mut self,
        recorder: &Recorder,
        state: &mut DrawState,
        layout: &Layout,
        bindings: &[Bound],
    ) -> Result<()> {
        if bindings.is_empty() {
            return Ok(());
        }
        let mut contents = SmallVec::<[Descriptor; 32]>::new();
        for bound in bindings {
            contents.push(match *bound {
                Bound::Buffer(buffer) => self.stores.descriptor(Store::Buffer(buffer), &self.device),
                Bound::Texture(texture, sampler) => Descriptor::image(
                    self.textures.images[texture].sampled_view(),
                    self.samplers.get(&self.device, sampler)?,
                ),
            });
        }
        let set = self.descriptors.get(&self.device, &layout.resources, &contents)?;
        if changes(&mut state.resources, set) {
            bind_set(recorder, layout, 2, set, &[]);
        }
        Ok(())
    }

    fn draw_geometry(
        &self,
        recorder: &mut Recorder,
        state: &mut DrawState,
        geometry: &Geometry,
        vertices: &VertexLayout,
    ) {
        let commands = recorder.commands;
        recorder.statistics.batches += 1;
        match *geometry {
            Geometry::Fullscreen { instance } => {
                self.bind_vertices(recorder, state, vertices, (None, state.uniforms, instance.into()));
                recorder.statistics.draw_calls += 1;
                // SAFETY: the pipeline and everything that it reads are bound.
                unsafe { recorder.api().cmd_draw(commands, 3, 1, 0, 0) }
            }
            Geometry::Run { cull, arena, index_type, ref buckets } => {
                let results = self.stores.raw(Store::CullResults(cull));
                self.bind_vertices(recorder, state, vertices, (Some(arena), results, state.instances_offset));
                if changes(&mut state.indices, (arena, index_type)) {
                    let indices = self.stores.raw(Store::Indices { arena });
                    // SAFETY: the arena holds a mesh, so its indices were uploaded.
                    unsafe { recorder.api().cmd_bind_index_buffer(commands, indices, 0, index_type.into()) }
                }
                let (most, stride) =
                    (self.device.adapter.draws_per_call, size_of::<vk::DrawIndexedIndirectCommand>() as u32);
                for first in buckets.clone().step_by(most as usize) {
                    let count = most.min(buckets.end - first);
                    recorder.statistics.draw_calls += 1;
                    recorder.statistics.indirect_commands += u64::from(count);
                    // SAFETY: as above; the cull wrote a command for every bucket, from checked indices.
                    unsafe {
                        recorder.api().cmd_draw_indexed_indirect(
                            commands,
                            results,
                            (first * stride).into(),
                            count,
                            stride,
                        )
                    }
                }
            }
        }
    }

    fn bind_vertices(
        &self,
        recorder: &Recorder,
        state: &mut DrawState,
        layout: &VertexLayout,
        source: (Option<u32>, vk::Buffer, u64),
    ) {
        if !changes(&mut state.vertices, source) {
            return;
        }
        let (arena, instances, offset) = source;
        let defaults = self.stores.raw(Store::VertexDefaults);
        let (mut buffers, mut offsets) = ([instances; INSTANCE_BINDING + 1], [offset; INSTANCE_BINDING + 1]);
        for (location, format) in layout.iter().enumerate() {
            (buffers[location], offsets[location]) = match format.and(arena) {
                Some(arena) => (self.stores.raw(Store::Vertices { arena, location: location as u32 }), 0),
                None => (defaults, size_of_val(&VERTEX_DEFAULTS[..location]) as u64),
            };
        }
        // SAFETY: each buffer is live, and each offset is inside it.
        unsafe { recorder.api().cmd_bind_vertex_buffers(recorder.commands, 0, &buffers, &offsets) }
    }
}

fn set_pipeline(recorder: &mut Recorder, state: &mut DrawState, pipeline: vk::Pipeline, draw: &Draw) {
    let commands = recorder.commands;
    // SAFETY: the pipeline lives until this submit has finished, and every pipeline has these states dynamic.
    unsafe {
        if changes(&mut state.pipeline, pipeline) {
            recorder.statistics.set_pass_calls += 1;
            recorder.api().cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
        }
        if changes(&mut state.cull_mode, draw.cull_mode) {
            recorder.api().cmd_set_cull_mode(commands, draw.cull_mode.into());
        }
        if changes(&mut state.clockwise, draw.clockwise) {
            let front = if draw.clockwise { vk::FrontFace::CLOCKWISE } else { vk::FrontFace::COUNTER_CLOCKWISE };
            recorder.api().cmd_set_front_face(commands, front);
        }
        if changes(&mut state.depth_test, draw.depth.test) {
            recorder.api().cmd_set_depth_compare_op(commands, draw.depth.test.into());
        }
        if changes(&mut state.depth_write, draw.depth.write) {
            recorder.api().cmd_set_depth_write_enable(commands, draw.depth.write);
        }
    }
}

fn bind_set(recorder: &Recorder, layout: &Layout, index: u32, set: vk::DescriptorSet, offsets: &[u32]) {
    let point = vk::PipelineBindPoint::GRAPHICS;
    // SAFETY: the set has the layout at this index, and each offset leaves its range inside the buffer.
    unsafe { recorder.api().cmd_bind_descriptor_sets(recorder.commands, point, *layout.raw, index, &[set], offsets) }
}
