//! The vertex, instance and index streams of a draw, and the draw call itself.

use ash::vk;

use super::Gpu;
use super::compiler::{FADE_BINDING, INSTANCE_BINDING};
use super::encode::{Frame, changes};
use super::pipelines::Fixed;
use super::recorder::Recorder;
use super::sorts::SortJob;
use crate::plan::{Culled, Geometry, Listed, ListedCommand, Single, Source};
use crate::scene::{IndexType, Semantic, Store, Submesh, VERTEX_DEFAULTS, VertexLayout};

const STRIDE: u32 = size_of::<ListedCommand>() as u32;

fn bytes(words: u32) -> u64 {
    4 * u64::from(words)
}

/// What the command buffer has bound.
#[derive(Default)]
pub(super) struct Streams {
    /// The arena, and its vertex that counts as the first.
    vertices: Option<Option<(u32, u32)>>,
    /// The instances, and their fades.
    words: [Option<(vk::Buffer, u64)>; 2],
    /// The arena, and its index that counts as the first.
    indices: Option<(u32, IndexType, u32)>,
    /// Whether the driver may still limit indirect draws by a count that it has read.
    count_lingers: bool,
}

impl Gpu {
    pub(super) fn draw_geometry(
        &mut self,
        recorder: &mut Recorder,
        frame: &Frame,
        bound: &mut Streams,
        geometry: &Geometry,
        Fixed { vertices: layout, patches, .. }: &Fixed,
    ) {
        recorder.statistics.batches += 1;
        match *geometry {
            Geometry::Single(ref single) => {
                bind_words(recorder, bound, INSTANCE_BINDING, (frame.uniforms, single.instance.into()));
                self.draw_single(recorder, bound, single, layout);
            }
            Geometry::Culled(Culled {
                arena,
                index_type,
                buffer,
                instances_at,
                fades_at,
                commands_at,
                room,
                count_at,
            }) => {
                let results = self.stores.raw(Store::CullResults(buffer));
                bind_words(recorder, bound, INSTANCE_BINDING, (results, bytes(instances_at)));
                if patches.fades {
                    bind_words(recorder, bound, FADE_BINDING, (results, bytes(fades_at)));
                }
                self.bind_arena(recorder, bound, layout, (arena, index_type), Submesh::default());
                match count_at {
                    Some(count_at) => {
                        recorder.statistics.indirect_commands += u64::from(room);
                        self.draw_counted(recorder, bound, results, [commands_at, count_at], room);
                    }
                    None => self.draw_commands(recorder, bound, (results, bytes(commands_at)), room),
                }
            }
            Geometry::Sorted { sort, count, arena, index_type } => {
                let (results, job) = (self.stores.raw(Store::SortResults(sort)), SortJob::laid_out(count));
                bind_words(recorder, bound, INSTANCE_BINDING, (results, bytes(job.instances_at)));
                self.bind_arena(recorder, bound, layout, (arena, index_type), Submesh::default());
                self.draw_counted(recorder, bound, results, [0, job.totals_at], count);
            }
            Geometry::Listed(Listed { arena, index_type, first_word, count, fades_after, is_indirect }) => {
                let offset = first_word as usize * size_of::<u32>();
                bind_words(recorder, bound, INSTANCE_BINDING, (frame.buffers.lists.buffer(), 0));
                if patches.fades {
                    bind_words(recorder, bound, FADE_BINDING, (frame.buffers.lists.buffer(), bytes(fades_after)));
                }
                self.bind_arena(recorder, bound, layout, (arena, index_type), Submesh::default());
                match is_indirect {
                    true => self.draw_commands(recorder, bound, (frame.buffers.lists.buffer(), offset as u64), count),
                    false => {
                        let commands = &self.lists.buffer().bytes()[offset..][..(count * STRIDE) as usize];
                        draw_each(recorder, bytemuck::cast_slice(commands));
                    }
                }
            }
        }
    }

    fn draw_single(&self, recorder: &mut Recorder, bound: &mut Streams, single: &Single, layout: &VertexLayout) {
        let commands = recorder.commands;
        let arguments = single.arguments.map(|(buffer, offset)| (self.stores.raw(Store::Buffer(buffer)), offset));
        match (single.source, arguments) {
            // Its place may lie past the arena's end.
            (Source::Mesh { submesh: Submesh { index_count: 0, .. }, .. }, _) => {}
            (Source::Mesh { arena, index_type, submesh }, Some(arguments)) => {
                self.bind_arena(recorder, bound, layout, (arena, index_type), submesh);
                self.draw_commands(recorder, bound, arguments, 1);
            }
            (Source::Mesh { arena, index_type, submesh: Submesh { first_index, index_count, base_vertex } }, None) => {
                self.bind_arena(recorder, bound, layout, (arena, index_type), Submesh::default());
                recorder.statistics.draw_calls += 1;
                // SAFETY: the pipeline and everything that it reads are bound, and the indices were checked.
                unsafe {
                    recorder.api().cmd_draw_indexed(
                        commands,
                        index_count,
                        single.instances,
                        first_index,
                        base_vertex as i32,
                        0,
                    )
                }
            }
            (Source::Procedural(_, count), _) => {
                self.bind_vertices(recorder, bound, layout, None);
                if arguments.is_some() {
                    self.lift_count(recorder, bound);
                }
                recorder.statistics.draw_calls += 1;
                // SAFETY: the pipeline and everything that it reads are bound, and any arguments lie in their buffer.
                unsafe {
                    match arguments {
                        Some((buffer, offset)) => recorder.api().cmd_draw_indirect(commands, buffer, offset, 1, 0),
                        None => recorder.api().cmd_draw(commands, count, single.instances, 0, 0),
                    }
                }
            }
        }
    }

    /// Draws this many indexed commands, which lie one after another from this place on.
    fn draw_commands(
        &self,
        recorder: &mut Recorder,
        bound: &mut Streams,
        (buffer, offset): (vk::Buffer, u64),
        count: u32,
    ) {
        self.lift_count(recorder, bound);
        let most = self.device.adapter.draws_per_call;
        for first in (0..count).step_by(most as usize) {
            let (offset, count) = (offset + u64::from(first * STRIDE), most.min(count - first));
            recorder.statistics.draw_calls += 1;
            recorder.statistics.indirect_commands += u64::from(count);
            // SAFETY: the pipeline and everything that it reads are bound, and the commands lie in their buffer.
            unsafe { recorder.api().cmd_draw_indexed_indirect(recorder.commands, buffer, offset, count, STRIDE) }
        }
    }

    /// Draws the commands at the first of these words, as many as the second holds.
    fn draw_counted(
        &self,
        recorder: &mut Recorder,
        bound: &mut Streams,
        buffer: vk::Buffer,
        words: [u32; 2],
        most: u32,
    ) {
        recorder.statistics.draw_calls += 1;
        bound.count_lingers = self.device.adapter.keeps_draw_count;
        let (commands, [first, count]) = (recorder.commands, words.map(bytes));
        // SAFETY: everything is bound, and the planner leaves the count to the GPU only where one draw can take all.
        unsafe { recorder.api().cmd_draw_indexed_indirect_count(commands, buffer, first, buffer, count, most, STRIDE) }
    }

    /// Draws nothing, and leaves the driver a count that limits no draw: the bits of the default white.
    fn lift_count(&self, recorder: &Recorder, bound: &mut Streams) {
        if std::mem::take(&mut bound.count_lingers) {
            let (buffer, commands) = (self.stores.raw(Store::VertexDefaults), recorder.commands);
            let white = size_of_val(&VERTEX_DEFAULTS[..Semantic::Color as usize]) as u64;
            // SAFETY: all is bound for the draw that follows, and no command is read.
            unsafe { recorder.api().cmd_draw_indirect_count(commands, buffer, 0, buffer, white, 0, STRIDE) }
        }
    }

    /// Draws then count their indices and vertices from `origin`.
    fn bind_arena(
        &self,
        recorder: &Recorder,
        bound: &mut Streams,
        layout: &VertexLayout,
        (arena, index_type): (u32, IndexType),
        origin: Submesh,
    ) {
        self.bind_vertices(recorder, bound, layout, Some((arena, origin.base_vertex)));
        if changes(&mut bound.indices, (arena, index_type, origin.first_index)) {
            let (indices, offset) = (self.stores.raw(Store::Indices { arena }), origin.first_index * index_type.size());
            // SAFETY: the arena holds a mesh, so its indices were uploaded, and the offset is that of one of them.
            unsafe {
                recorder.api().cmd_bind_index_buffer(recorder.commands, indices, offset.into(), index_type.into())
            }
        }
    }

    fn bind_vertices(
        &self,
        recorder: &Recorder,
        bound: &mut Streams,
        layout: &VertexLayout,
        source: Option<(u32, u32)>,
    ) {
        if !changes(&mut bound.vertices, source) {
            return;
        }
        let mut buffers = [self.stores.raw(Store::VertexDefaults); INSTANCE_BINDING];
        let mut offsets = [0; INSTANCE_BINDING];
        for (location, format) in layout.iter().enumerate() {
            offsets[location] = size_of_val(&VERTEX_DEFAULTS[..location]) as u64;
            if let Some((format, (arena, first))) = format.zip(source) {
                buffers[location] = self.stores.raw(Store::Vertices { arena, location: location as u32 });
                offsets[location] = u64::from(first) * format.size() as u64;
            }
        }
        // SAFETY: each buffer is live, and each offset is inside it.
        unsafe { recorder.api().cmd_bind_vertex_buffers(recorder.commands, 0, &buffers, &offsets) }
    }
}

fn draw_each(recorder: &mut Recorder, commands: &[ListedCommand]) {
    recorder.statistics.draw_calls += commands.len() as u64;
    for &[indices, instances, first_index, base_vertex, first] in commands {
        // SAFETY: the pipeline and everything that it reads are bound, and the indices were checked.
        unsafe {
            recorder.api().cmd_draw_indexed(
                recorder.commands,
                indices,
                instances,
                first_index,
                base_vertex as i32,
                first,
            )
        }
    }
}

/// Binds a word for each instance.
fn bind_words(recorder: &Recorder, bound: &mut Streams, binding: usize, source @ (buffer, offset): (vk::Buffer, u64)) {
    if changes(&mut bound.words[binding - INSTANCE_BINDING], source) {
        // SAFETY: the buffer is live, and the offset is inside it.
        unsafe { recorder.api().cmd_bind_vertex_buffers(recorder.commands, binding as u32, &[buffer], &[offset]) }
    }
}
