//! A submit's logs, which dispatches in its first segment apply: of moves, of resized objects, and of changed ranges.
//!
//! The ranges are those of the arrays that change all over. Short ones are logged, which records nothing however many
//! there are. Long ones are staged and copied like any other write.

use std::sync::Arc;

use ash::vk::{AccessFlags2 as A, PipelineStageFlags2 as S};
use bytemuck::Pod;

use super::compute::{Kernels, WRITING};
use super::descriptors::Descriptor;
use super::log::{Log, MAX_ENTRIES};
use super::pool::BufferPool;
use super::recorder::Recorder;
use super::stores::Stores;
use super::{Device, Gpu};
use crate::base::{Mirror, Result};
use crate::plan::{Script, UploadStatistics};
use crate::scene::{Grouping, MoveBlock, ObjectUpload, Scene, Store};

/// In the order of `copy_ranges.comp`.
const SCATTERED: [Store; 4] = [Store::ObjectData, Store::Objects, Store::Members, Store::Memberships];

/// Copies are the faster way for at least this many bytes, in ranges that have this many on average.
const COPIED_BYTES: u64 = 16 << 10;
const COPIED_RANGE: u64 = 128;

/// `Piece` in `copy_ranges.comp`.
type Piece = [u32; 5];

/// The logs that are not empty, and what the spatial groups need of the submit.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct SealedLogs {
    pub moves: Option<Descriptor>,
    pub resizes: Option<Descriptor>,
    ranges: Option<Descriptor>,
    pub grouping: Grouping,
    pub cull_count: u32,
}

pub(crate) struct Logs {
    device: Arc<Device>,
    pub moves: Log,
    resizes: Log,
    pieces: Log,
    piece_count: usize,
    /// What this submit has logged of each scattered store.
    pub(super) ranges: [UploadStatistics; SCATTERED.len()],
}

impl Logs {
    pub(super) fn new(device: &Arc<Device>) -> Self {
        let [moves, resizes, pieces] = ["Move log", "Resize log", "Range log"].map(|name| Log::new(device, name));
        Self { device: device.clone(), moves, resizes, pieces, piece_count: 0, ranges: Default::default() }
    }

    pub(super) fn pools(&mut self) -> [&mut BufferPool; 3] {
        [&mut self.moves, &mut self.resizes, &mut self.pieces].map(|log| &mut log.0.pool)
    }

    /// The submit that signals `value` has taken them.
    pub(super) fn finish(&mut self, value: u64) {
        [&mut self.moves, &mut self.resizes, &mut self.pieces].into_iter().for_each(|log| log.0.finish(value));
    }

    #[inline]
    pub(super) fn seal(
        &mut self,
        scene: &mut Scene,
        script: &Script,
        stores: &mut Stores,
        pool: &mut BufferPool,
    ) -> Result<SealedLogs> {
        (self.piece_count, self.ranges) = Default::default();
        self.stage_changes(0, &mut scene.data.words, scene.data.upload, (stores, pool))?;
        self.stage_changes(1, &mut scene.renderers.objects, ObjectUpload::Automatic, (stores, pool))?;
        self.stage_changes(2, &mut scene.buckets.members, ObjectUpload::Automatic, (stores, pool))?;
        self.stage_changes(3, &mut scene.buckets.memberships.by_slot, ObjectUpload::Automatic, (stores, pool))?;
        let ranges = self.pieces.seal(self.piece_count, self.piece_count * size_of::<Piece>(), &self.device)?;

        let log = &mut scene.renderers.log;
        log.compact(&mut self.moves)?;
        let moves = self.moves.seal(log.length, log.length.div_ceil(4) * size_of::<MoveBlock>(), &self.device)?;

        let grouping = scene.groups.next;
        if grouping.must_regroup {
            stores.reserve(&self.device, Store::Groups, 4 * grouping.words())?;
        }
        let resized = if grouping.capacity > 0 && !grouping.must_regroup { &scene.bounds.resized[..] } else { &[] };
        if !resized.is_empty() {
            self.resizes.entries(0, resized.len())?.copy_from_slice(resized);
        }
        let resizes = self.resizes.seal(resized.len(), size_of_val(resized), &self.device)?;
        Ok(SealedLogs { moves, resizes, ranges, grouping, cull_count: script.culls.len() as u32 })
    }

    #[inline]
    fn stage_changes<T: Pod>(
        &mut self,
        store: usize,
        mirror: &mut Mirror<T>,
        way: ObjectUpload,
        staging: (&mut Stores, &mut BufferPool),
    ) -> Result<()> {
        if mirror.is_dirty() { self.copy_or_log(store, mirror, way, staging) } else { Ok(()) }
    }

    #[inline(never)]
    fn copy_or_log<T: Pod>(
        &mut self,
        store: usize,
        mirror: &mut Mirror<T>,
        way: ObjectUpload,
        (stores, pool): (&mut Stores, &mut BufferPool),
    ) -> Result<()> {
        stores.reserve(&self.device, SCATTERED[store], size_of_val(&mirror[..]) as u64)?;
        let changes @ UploadStatistics { bytes, ranges } = count_changes(mirror);
        let most_pieces = self.piece_count + (ranges + bytes / 16) as usize;
        let is_copied = match way {
            ObjectUpload::Automatic => bytes >= COPIED_BYTES.max(COPIED_RANGE * ranges),
            way => way == ObjectUpload::Copies,
        };
        if is_copied || most_pieces > MAX_ENTRIES {
            let mut copy = |(offset, bytes)| stores.stage_write(pool, SCATTERED[store], offset, bytes);
            return mirror.changes().try_for_each(&mut copy);
        }
        let pieces = &mut self.pieces.entries(self.piece_count, most_pieces)?[self.piece_count..];
        self.piece_count += write_pieces(pieces, store as u32, mirror);
        self.ranges[store] = changes;
        Ok(())
    }
}

impl Gpu {
    /// Applies the log of the moves, and that of the changed ranges.
    pub(super) fn record_logs(&mut self, recorder: &mut Recorder, logs: &SealedLogs) -> Result<()> {
        let (moves, ranges) = (&self.compute.moves, &self.compute.ranges);
        for (log, kernel, stores) in [(logs.moves, moves, &[Store::Transforms][..]), (logs.ranges, ranges, &SCATTERED)]
        {
            let Some(log) = log else { continue };
            let buffers = stores.iter().map(|&store| self.stores.descriptor(store, &self.device)).chain([log]);
            recorder.memory_barrier((S::ALL_COMMANDS, WRITING.1), WRITING);
            kernel.bind(recorder, 0)?;
            kernel.bind_set(recorder, &mut self.descriptors, buffers, &[])?;
            // The log starts with its number of workgroups, which is below 65,535 for the longest log.
            Kernels::dispatch_indirect(recorder, log.buffer(), 0);
            let readers = S::COMPUTE_SHADER | S::VERTEX_SHADER | S::FRAGMENT_SHADER;
            recorder.memory_barrier(WRITING, (readers, A::SHADER_READ));
        }
        Ok(())
    }
}

fn count_changes<T: Pod>(mirror: &Mirror<T>) -> UploadStatistics {
    mirror.changed_groups().fold(UploadStatistics::default(), |UploadStatistics { bytes, ranges }, (_, bits)| {
        UploadStatistics {
            bytes: bytes + u64::from(bits.count_ones()) * size_of::<T>() as u64,
            ranges: ranges + u64::from((bits & !(bits << 1)).count_ones()),
        }
    })
}

/// Returns how many it wrote.
fn write_pieces<T: Pod>(pieces: &mut [Piece], store: u32, mirror: &Mirror<T>) -> usize {
    let (words, width, mut count): (&[u32], _, _) = (bytemuck::cast_slice(mirror), size_of::<T>() / 4, 0);
    for (base, mut bits) in mirror.changed_groups() {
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
