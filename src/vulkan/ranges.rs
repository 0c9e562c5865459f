//! Uploads the changed ranges of the object data, in one of two ways.
//!
//! Short ranges go to a log in mapped memory, which a dispatch in the frame's own recording scatters. That records
//! nothing, however many there are. Long ranges are staged and copied like any other write.

use super::descriptors::Descriptor;
use super::log::{Log, MAX_ENTRIES};
use super::{Device, Gpu};
use crate::base::{Mirror, Result};
use crate::scene::{ObjectUpload, Scene, Store};

/// Copies are the faster way for at least this many words, in ranges that have this many on average.
const COPIED_WORDS: usize = 4096;
const COPIED_RANGE: usize = 32;

/// `Piece` in `copy_ranges.comp`.
type Piece = [u32; 5];

impl Gpu {
    /// Returns the log, where it is used, and the bytes that changed.
    #[inline(never)]
    pub(super) fn stage_object_data(&mut self, scene: &mut Scene) -> Result<(Option<Descriptor>, u64)> {
        let data = &mut scene.data;
        self.stores.reserve(&self.device, Store::ObjectData, size_of_val(&data.words[..]) as u64)?;
        let (words, ranges) = count_changes(&data.words);
        let most_pieces = ranges + words / 4;
        let is_copied = match data.upload {
            ObjectUpload::Automatic => words >= COPIED_WORDS.max(COPIED_RANGE * ranges),
            upload => upload == ObjectUpload::Copies,
        };
        if is_copied || most_pieces > MAX_ENTRIES {
            for (offset, bytes) in data.words.changes() {
                self.stores.stage_write(&mut self.pool, Store::ObjectData, offset, bytes)?;
            }
            return Ok((None, 0));
        }
        Ok((log_pieces(&mut self.ranges, &data.words, most_pieces, &self.device)?, 4 * words as u64))
    }
}

/// The words that have changed, and the ranges that they lie in.
pub(super) fn count_changes(words: &Mirror<u32>) -> (usize, usize) {
    words.changed_groups().fold((0, 0), |(words, ranges), (_, bits)| {
        (words + bits.count_ones() as usize, ranges + (bits & !(bits << 1)).count_ones() as usize)
    })
}

fn log_pieces(log: &mut Log, words: &Mirror<u32>, most: usize, device: &Device) -> Result<Option<Descriptor>> {
    let (pieces, mut count): (&mut [Piece], _) = (log.entries(0, most)?, 0);
    for (base, mut bits) in words.changed_groups() {
        while bits != 0 {
            let lane = bits.trailing_zeros();
            let (first, length) = (base + lane as usize, (bits >> lane).trailing_ones().min(4));
            bits &= u64::MAX.unbounded_shl(lane + length);
            let [a, b, c, d] = match words[first..].first_chunk() {
                Some(&four) => four,
                None => std::array::from_fn(|word| words.get(first + word).copied().unwrap_or(0)),
            };
            pieces[count] = [first as u32 * 4 + (length - 1), a, b, c, d];
            count += 1;
        }
    }
    log.seal(count, count * size_of::<Piece>(), device)
}
