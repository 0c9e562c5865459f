//! The vertex, instance and index streams of a draw, and the draw call itself.

use ash::vk;

use super::recorder::Recorder;
use super::{Encoder, changes};
use crate::plan::{Culled, Geometry, Listed, ListedCommand, Single, VertexSource};
use crate::scene::{IndexType, Semantic, Store, Submesh, VERTEX_DEFAULTS, VertexLayout};
use crate::vulkan::culler::SortJob;
use crate::vulkan::pipelines::{FADE_BINDING, INSTANCE_BINDING, PipelineState};

const STRIDE: u32 = size_of::<ListedCommand>() as u32;

fn bytes(words: u32) -> u64 {
    4 * u64::from(words)
}

/// What the command buffer has bound.
#[derive(Default)]
pub(crate) struct BoundStreams {
    /// The arena, and its vertex that counts as the first.
    vertices: Option<Option<(u32, u32)>>,
    /// The instances, and their fades.
    words: [Option<(vk::Buffer, u64)>; 2],
    /// The arena, and its index that counts as the first.
    indices: Option<(u32, IndexType, u32)>,
    /// Whether the driver may still limit indirect draws by a count that it has read.
    count_lingers: bool,
}

impl Encoder<'_> {
    pub(super) fn draw_geometry(
        &mut self,
        geometry: &Geometry,
        PipelineState { vertices: layout, patches, .. }: &PipelineState,
    ) {
        self.recorder.statistics.batches += 1;
        if let Some(arena) = geometry.arena() {
            self.bind_arena(layout, arena, Submesh::default());
        }
        match *geometry {
            Geometry::Single(ref single) => {
                self.bind_words(INSTANCE_BINDING, self.frame.uniforms, single.instance.into());
                self.draw_single(single, layout);
            }
            Geometry::Culled(Culled { buffer, instances_at, fades_at, commands_at, room, count_at, .. }) => {
                let results = self.resources.stores.raw(Store::CullResults(buffer));
                self.bind_words(INSTANCE_BINDING, results, bytes(instances_at));
                if patches.fades {
                    self.bind_words(FADE_BINDING, results, bytes(fades_at));
                }
                match count_at {
                    Some(count_at) => {
                        self.recorder.statistics.indirect_commands += u64::from(room);
                        self.draw_counted(results, [commands_at, count_at], room);
                    }
                    None => self.draw_commands((results, bytes(commands_at)), room),
                }
            }
            Geometry::Sorted { sort, count, .. } => {
                let (results, job) = (self.resources.stores.raw(Store::SortResults(sort)), SortJob::laid_out(count));
                self.bind_words(INSTANCE_BINDING, results, bytes(job.instances_at));
                self.draw_counted(results, [0, job.totals_at], count);
            }
            Geometry::Listed(listed @ Listed { first_word, count, fades_after, is_indirect, .. }) => {
                let lists = self.frame.buffers.lists.buffer();
                self.bind_words(INSTANCE_BINDING, lists, 0);
                if patches.fades {
                    self.bind_words(FADE_BINDING, lists, bytes(fades_after));
                }
                if is_indirect {
                    return self.draw_commands((lists, bytes(first_word)), count);
                }
                let words = bytemuck::cast_slice(self.resources.lists.buffer().bytes());
                listed.commands(words).iter().for_each(|&command| draw_indexed(&mut self.recorder, command));
            }
        }
    }

    fn draw_single(&mut self, single: &Single, layout: &VertexLayout) {
        let stores = &self.resources.stores;
        let arguments = single.arguments.map(|(buffer, offset)| (stores.raw(Store::Buffer(buffer)), offset));
        match (single.source, arguments) {
            // Its offset may lie past the arena's end.
            (VertexSource::Mesh { submesh: Submesh { index_count: 0, .. }, .. }, _) => {}
            (VertexSource::Mesh { arena, index_type, submesh }, Some(arguments)) => {
                self.bind_arena(layout, (arena, index_type), submesh);
                self.draw_commands(arguments, 1);
            }
            (
                VertexSource::Mesh { arena, index_type, submesh: Submesh { first_index, index_count, base_vertex } },
                None,
            ) => {
                self.bind_arena(layout, (arena, index_type), Submesh::default());
                draw_indexed(&mut self.recorder, [index_count, single.instances, first_index, base_vertex, 0]);
            }
            (VertexSource::Procedural(_, count), _) => {
                self.bind_vertices(layout, None);
                if arguments.is_some() {
                    self.lift_count();
                }
                self.recorder.statistics.draw_calls += 1;
                let (api, commands) = (self.recorder.api(), self.recorder.commands);
                // SAFETY: the pipeline and everything that it reads are bound, and any arguments lie in their buffer.
                unsafe {
                    match arguments {
                        Some((buffer, offset)) => api.cmd_draw_indirect(commands, buffer, offset, 1, 0),
                        None => api.cmd_draw(commands, count, single.instances, 0, 0),
                    }
                }
            }
        }
    }

    /// Draws this many indexed commands, which lie one after another from this offset on.
    fn draw_commands(&mut self, (buffer, offset): (vk::Buffer, u64), count: u32) {
        self.lift_count();
        let (most, recorder) = (self.recorder.device.adapter.draws_per_call, &mut self.recorder);
        for first in (0..count).step_by(most as usize) {
            let (offset, count) = (offset + u64::from(first * STRIDE), most.min(count - first));
            recorder.statistics.draw_calls += 1;
            recorder.statistics.indirect_commands += u64::from(count);
            // SAFETY: the pipeline and everything that it reads are bound, and the commands lie in their buffer.
            unsafe { recorder.api().cmd_draw_indexed_indirect(recorder.commands, buffer, offset, count, STRIDE) }
        }
    }

    /// Draws the commands at the first of these words, as many as the second holds.
    fn draw_counted(&mut self, buffer: vk::Buffer, words: [u32; 2], most: u32) {
        self.recorder.statistics.draw_calls += 1;
        self.state.streams.count_lingers = self.recorder.device.adapter.keeps_draw_count;
        let (api, commands, [first, count]) = (self.recorder.api(), self.recorder.commands, words.map(bytes));
        // SAFETY: everything is bound, and the planner leaves the count to the GPU only where one draw can take all.
        unsafe { api.cmd_draw_indexed_indirect_count(commands, buffer, first, buffer, count, most, STRIDE) }
    }

    /// Draws nothing, and leaves the driver a count that limits no draw: the bits of the default white.
    fn lift_count(&mut self) {
        if std::mem::take(&mut self.state.streams.count_lingers) {
            let (buffer, commands) = (self.resources.stores.raw(Store::VertexDefaults), self.recorder.commands);
            let white = size_of_val(&VERTEX_DEFAULTS[..Semantic::Color as usize]) as u64;
            // SAFETY: all is bound for the draw that follows, and no command is read.
            unsafe { self.recorder.api().cmd_draw_indirect_count(commands, buffer, 0, buffer, white, 0, STRIDE) }
        }
    }

    /// Draws then count their indices and vertices from `origin`.
    fn bind_arena(&mut self, layout: &VertexLayout, (arena, index_type): (u32, IndexType), origin: Submesh) {
        self.bind_vertices(layout, Some((arena, origin.base_vertex)));
        if changes(&mut self.state.streams.indices, (arena, index_type, origin.first_index)) {
            let (indices, commands) = (self.resources.stores.raw(Store::Indices { arena }), self.recorder.commands);
            let offset = u64::from(origin.first_index * index_type.size());
            // SAFETY: the arena holds a mesh, so its indices were uploaded, and the offset is that of one of them.
            unsafe { self.recorder.api().cmd_bind_index_buffer(commands, indices, offset, index_type.into()) }
        }
    }

    fn bind_vertices(&mut self, layout: &VertexLayout, source: Option<(u32, u32)>) {
        if !changes(&mut self.state.streams.vertices, source) {
            return;
        }
        let mut buffers = [self.resources.stores.raw(Store::VertexDefaults); INSTANCE_BINDING];
        let mut offsets = [0; INSTANCE_BINDING];
        for (location, format) in layout.iter().enumerate() {
            offsets[location] = size_of_val(&VERTEX_DEFAULTS[..location]) as u64;
            if let Some((format, (arena, first))) = format.zip(source) {
                buffers[location] = self.resources.stores.raw(Store::Vertices { arena, location: location as u32 });
                offsets[location] = u64::from(first) * format.size() as u64;
            }
        }
        // SAFETY: each buffer is live, and each offset is inside it.
        unsafe { self.recorder.api().cmd_bind_vertex_buffers(self.recorder.commands, 0, &buffers, &offsets) }
    }

    /// Binds a word for each instance.
    fn bind_words(&mut self, binding: usize, buffer: vk::Buffer, offset: u64) {
        if changes(&mut self.state.streams.words[binding - INSTANCE_BINDING], (buffer, offset)) {
            let commands = self.recorder.commands;
            // SAFETY: the buffer is live, and the offset is inside it.
            unsafe { self.recorder.api().cmd_bind_vertex_buffers(commands, binding as u32, &[buffer], &[offset]) }
        }
    }
}

fn draw_indexed(recorder: &mut Recorder, [indices, instances, first_index, base_vertex, first]: ListedCommand) {
    recorder.statistics.draw_calls += 1;
    let commands = recorder.commands;
    // SAFETY: the pipeline and everything that it reads are bound, and the indices were checked.
    unsafe { recorder.api().cmd_draw_indexed(commands, indices, instances, first_index, base_vertex as i32, first) }
}
