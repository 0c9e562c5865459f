//! Uploads the changed ranges of the arrays that change all over: object data, objects and members.
//!
//! Short ranges go to a log in mapped memory, which a dispatch in the frame's own recording scatters. That records
//! nothing, however many there are. Long ranges are staged and copied like any other write.

use std::sync::Arc;

use bytemuck::Pod;

use super::descriptors::Descriptor;
use super::log::{Log, MAX_ENTRIES};
use super::{Device, Gpu};
use crate::base::{Mirror, Result};
use crate::plan::UploadStatistics;
use crate::scene::{ObjectUpload, Scene, Store};

/// In the order of `copy_ranges.comp`.
pub(super) const SCATTERED: [Store; 3] = [Store::ObjectData, Store::Objects, Store::Members];

/// Copies are the faster way for at least this many bytes, in ranges that have this many on average.
const COPIED_BYTES: u64 = 16 << 10;
const COPIED_RANGE: u64 = 128;

/// `Piece` in `copy_ranges.comp`.
type Piece = [u32; 5];

pub(super) struct Ranges {
    pub log: Log,
    pieces: usize,
    /// What this submit has logged of each store.
    pub logged: [UploadStatistics; SCATTERED.len()],
}

impl Ranges {
    pub fn new(device: &Arc<Device>) -> Self {
        Self { log: Log::new(device, "Range log"), pieces: 0, logged: Default::default() }
    }
}

impl Gpu {
    /// Returns the log, where it is used.
    #[inline]
    pub(super) fn stage_ranges(&mut self, scene: &mut Scene) -> Result<Option<Descriptor>> {
        (self.ranges.pieces, self.ranges.logged) = Default::default();
        self.stage_changes(0, &mut scene.data.words, scene.data.upload)?;
        self.stage_changes(1, &mut scene.renderers.objects, ObjectUpload::Automatic)?;
        self.stage_changes(2, &mut scene.buckets.members, ObjectUpload::Automatic)?;
        let Ranges { log, pieces, .. } = &mut self.ranges;
        log.seal(*pieces, *pieces * size_of::<Piece>(), &self.device)
    }

    #[inline]
    fn stage_changes<T: Pod>(&mut self, store: usize, mirror: &mut Mirror<T>, way: ObjectUpload) -> Result<()> {
        if mirror.is_dirty() { self.copy_or_log(store, mirror, way) } else { Ok(()) }
    }

    #[inline(never)]
    fn copy_or_log<T: Pod>(&mut self, store: usize, mirror: &mut Mirror<T>, way: ObjectUpload) -> Result<()> {
        self.stores.reserve(&self.device, SCATTERED[store], size_of_val(&mirror[..]) as u64)?;
        let changes @ UploadStatistics { bytes, ranges } = count_changes(mirror);
        let most_pieces = self.ranges.pieces + (ranges + bytes / 16) as usize;
        let is_copied = match way {
            ObjectUpload::Automatic => bytes >= COPIED_BYTES.max(COPIED_RANGE * ranges),
            way => way == ObjectUpload::Copies,
        };
        if is_copied || most_pieces > MAX_ENTRIES {
            let mut copy = |(offset, bytes)| self.stores.stage_write(&mut self.pool, SCATTERED[store], offset, bytes);
            return mirror.changes().try_for_each(&mut copy);
        }
        let Ranges { log, pieces, logged } = &mut self.ranges;
        *pieces += write_pieces(&mut log.entries(*pieces, most_pieces)?[*pieces..], store as u32, mirror);
        logged[store] = changes;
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
