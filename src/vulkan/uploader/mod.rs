//! Brings the GPU's copy of the scene up to date.
//!
//! Moves are in their log already. Every table takes one path: its changed ranges go to the staging queue, unless the
//! table is one that changes all over, and they are few or short on average. Then they go to a log, which one dispatch
//! scatters however many there are.

mod log;
mod moves;
mod staging;

use std::sync::Arc;

use ash::vk::{AccessFlags2 as A, DescriptorType as Type, PipelineStageFlags2 as S};

use self::log::{MAX_ENTRIES, MappedLog};
use self::staging::StagingQueue;
use super::encoder::{Encoder, Recorder};
use super::pipelines::{Compiler, Descriptor, Kernels, WRITING};
use super::resources::{Resources, Retired};
use crate::base::{Result, Table, UploadStatistics};
use crate::plan::Script;
use crate::scene::{Grouping, MoveBlock, ObjectUpload, Rows, Scene, Store};
use crate::shader::built_in;

/// The tables that the log of ranges can write, in the order of `copy_ranges.comp`.
const SCATTERED: [Store; 4] = [Store::ObjectData, Store::Objects, Store::Members, Store::Memberships];

/// Copies are the faster way for at least this many bytes, in ranges that have this many on average.
const COPIED_BYTES: u64 = 16 << 10;
const COPIED_RANGE: u64 = 128;

/// `Piece` in `copy_ranges.comp`.
type Piece = [u32; 5];

/// The logs that are not empty, and what the spatial groups need of the submit.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct SealedLogs {
    pub moves: Option<Descriptor>,
    pub resizes: Option<Descriptor>,
    ranges: Option<Descriptor>,
    pub grouping: Grouping,
    pub cull_count: u32,
}

pub(crate) struct Uploader {
    pub moves: MappedLog,
    /// The slots whose bounding boxes have changed.
    resizes: MappedLog,
    pieces: MappedLog,
    piece_count: usize,
    /// What this submit has logged of each scattered table.
    logged: [UploadStatistics; SCATTERED.len()],
    staging: StagingQueue,
    /// Those that apply the moves, and the pieces.
    pub(super) kernels: [Arc<Kernels>; 2],
}

impl Uploader {
    pub(super) fn new(compiler: &Arc<Compiler>) -> Result<Self> {
        let [moves, resizes, pieces] =
            ["Move log", "Resize log", "Range log"].map(|name| MappedLog::new(&compiler.device, name));
        let kernels = [
            Kernels::new(compiler, &[Type::STORAGE_BUFFER; 2], &[built_in!("apply_moves.comp")])?,
            Kernels::new(compiler, &[Type::STORAGE_BUFFER; 5], &[built_in!("copy_ranges.comp")])?,
        ];
        let (piece_count, logged, staging) = Default::default();
        Ok(Self { moves, resizes, pieces, piece_count, logged, staging, kernels })
    }

    pub(super) fn logs(&mut self) -> [&mut MappedLog; 3] {
        [&mut self.moves, &mut self.resizes, &mut self.pieces]
    }

    /// Puts the scene's changes where the GPU can read them, and makes room for them.
    #[inline]
    pub(super) fn stage(
        &mut self,
        scene: &mut Scene,
        script: &Script,
        resources: &mut Resources,
    ) -> Result<SealedLogs> {
        (self.piece_count, self.logged) = Default::default();
        resources.stores.reserve(Store::Transforms, (scene.renderers.objects.len() * size_of::<Rows>()) as u64)?;
        let object_upload = scene.data.upload;
        for (store, table) in scene.tables().iter_mut().filter(|(_, table)| table.is_dirty()) {
            let way = if *store == Store::ObjectData { object_upload } else { ObjectUpload::Automatic };
            self.stage_table(*store, table, way, resources)?;
        }
        for (store, offset, patch) in scene.writes.iter_mut() {
            self.staging.write_patch(&mut resources.pool, store, offset, patch)?;
        }
        self.staging.seal(&mut resources.stores)?;
        let ranges = self.pieces.seal(self.piece_count, self.piece_count * size_of::<Piece>())?;

        let log = &mut scene.renderers.log;
        log.compact(&mut self.moves)?;
        let moves = self.moves.seal(log.length, log.length.div_ceil(4) * size_of::<MoveBlock>())?;

        let grouping = scene.groups.next;
        if grouping.must_regroup {
            resources.stores.reserve(Store::Groups, 4 * grouping.words())?;
        }
        let resized = if grouping.capacity > 0 && !grouping.must_regroup { &scene.bounds.resized[..] } else { &[] };
        if !resized.is_empty() {
            self.resizes.entries(0, resized.len())?.copy_from_slice(resized);
        }
        let resizes = self.resizes.seal(resized.len(), size_of_val(resized))?;
        Ok(SealedLogs { moves, resizes, ranges, grouping, cull_count: script.culls.len() as u32 })
    }

    #[inline(never)]
    fn stage_table(
        &mut self,
        store: Store,
        table: &mut Table,
        way: ObjectUpload,
        resources: &mut Resources,
    ) -> Result<()> {
        resources.stores.reserve(store, table.bytes.len() as u64)?;
        let changes @ UploadStatistics { bytes, ranges } = count_changes(table);
        let most_pieces = self.piece_count + (ranges + bytes / 16) as usize;
        let is_logged = most_pieces <= MAX_ENTRIES
            && match way {
                ObjectUpload::Automatic => bytes < COPIED_BYTES.max(COPIED_RANGE * ranges),
                way => way == ObjectUpload::Compute,
            };
        let Some(number) = SCATTERED.iter().position(|&other| other == store && is_logged) else {
            let mut copy = |(offset, bytes)| self.staging.write(&mut resources.pool, store, offset, bytes);
            return table.changes().try_for_each(&mut copy);
        };
        let pieces = &mut self.pieces.entries(self.piece_count, most_pieces)?[self.piece_count..];
        self.piece_count += write_pieces(pieces, number as u32, table);
        self.logged[number] = changes;
        Ok(())
    }

    /// What has been logged or staged for each store. A store may come up several times.
    pub fn totals(&self) -> impl Iterator<Item = (Store, UploadStatistics)> {
        let staged = self.staging.copies().map(|(store, _, regions)| {
            (
                store,
                UploadStatistics { bytes: regions.iter().map(|copy| copy.size).sum(), ranges: regions.len() as u64 },
            )
        });
        SCATTERED.into_iter().zip(self.logged).chain(staged)
    }

    /// Whether `record_copies` has anything to record.
    pub(super) fn has_copies(&self, resources: &Resources) -> bool {
        !self.staging.is_empty() || resources.stores.has_work() || resources.textures.has_work()
    }

    /// Records the staged copies, after earlier submits have used their destinations and before this one does.
    #[inline(never)]
    pub(super) fn record_copies(&self, recorder: &mut Recorder, resources: &mut Resources) -> Result<()> {
        let Resources { textures, mips, descriptors, stores, .. } = resources;
        textures.record_uploads(recorder, mips, descriptors)?;
        if self.staging.is_empty() && !stores.has_work() {
            return Ok(());
        }
        let (writing, anything) =
            ((S::ALL_TRANSFER, A::TRANSFER_WRITE), (S::ALL_COMMANDS, A::MEMORY_READ | A::MEMORY_WRITE));
        recorder.memory_barrier(anything, (writing.0, writing.1 | A::TRANSFER_READ));
        if stores.has_work() {
            stores.record_growth(recorder);
            recorder.memory_barrier(writing, writing);
        }
        for (store, source, regions) in self.staging.copies() {
            // SAFETY: sealing made room for every region, and no two overlap.
            unsafe { recorder.copy_buffer(source, stores.raw(store), regions) }
        }
        recorder.memory_barrier(writing, anything);
        Ok(())
    }

    /// Records the dispatches that apply the log of the moves, and that of the changed ranges.
    pub(super) fn record_logs(&self, Encoder { recorder, resources, frame, .. }: &mut Encoder) -> Result<()> {
        let logs = [(frame.buffers.logs.moves, &[Store::Transforms][..]), (frame.buffers.logs.ranges, &SCATTERED)];
        for ((log, stores), kernel) in logs.into_iter().zip(&self.kernels) {
            let Some(log) = log else { continue };
            let buffers = stores.iter().map(|&store| resources.stores.descriptor(store)).chain([log]);
            recorder.memory_barrier((S::ALL_COMMANDS, WRITING.1), WRITING);
            kernel.bind(recorder, 0)?;
            kernel.bind_set(recorder, &mut resources.descriptors, buffers, &[])?;
            // The log starts with its number of workgroups, which is below 65,535 for the longest log.
            Kernels::dispatch_indirect(recorder, log.buffer(), 0);
            let readers = S::COMPUTE_SHADER | S::VERTEX_SHADER | S::FRAGMENT_SHADER;
            recorder.memory_barrier(WRITING, (readers, A::SHADER_READ));
        }
        Ok(())
    }

    /// Ends the submit. `value` is the timeline value of the last one that the queue has taken.
    pub(super) fn finish(&mut self, ran: bool, resources: &mut Resources, value: u64) {
        if self.has_copies(resources) {
            self.staging.finish(&mut resources.pool, value);
            let unused = resources.stores.finish(ran);
            resources.retire(unused.into_iter().map(Retired::Buffer));
            let texture_data = ran.then(|| resources.textures.mark_uploaded());
            resources.retire(texture_data.into_iter().flatten().map(Retired::other));
        }
        if ran {
            self.logs().into_iter().for_each(|log| log.0.finish(value));
        }
    }
}

fn count_changes(table: &Table) -> UploadStatistics {
    let mut changes = UploadStatistics::default();
    for (_, bits) in table.changed_groups() {
        changes
            .add(u64::from(bits.count_ones()) * table.element_size as u64, (bits & !(bits << 1)).count_ones().into());
    }
    changes
}

/// Returns how many it wrote.
fn write_pieces(pieces: &mut [Piece], store: u32, table: &Table) -> usize {
    let (words, width, mut count): (&[u32], _, _) = (bytemuck::cast_slice(table.bytes), table.element_size / 4, 0);
    for (base, mut bits) in table.changed_groups() {
        while bits != 0 {
            let lane = bits.trailing_zeros();
            // Elements that fill a piece gain nothing from their neighbours.
            let length = if width == 4 { 1 } else { (bits >> lane).trailing_ones() };
            bits &= u64::MAX.unbounded_shl(lane + length);
            let (mut first, end) = ((base + lane as usize) * width, (base + (lane + length) as usize) * width);
            while first < end {
                // What lies past the end may not be in the cache.
                let [a, b, c, d] = std::array::from_fn(|word| words[(first + word).min(end - 1)]);
                pieces[count] = [store << 30 | (first as u32) << 2 | (end - first - 1).min(3) as u32, a, b, c, d];
                (first, count) = (first + 4, count + 1);
            }
        }
    }
    count
}
