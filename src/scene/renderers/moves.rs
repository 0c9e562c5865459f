//! Moving renderers: the hottest path in the library.
//!
//! It touches no CPU copy. One pass checks the handles, and another checks the matrices as it writes them to the
//! log, four at a time. The few entries that do not fill a block of the log go one by one.

use std::ops::Range;

use glam::Vec4;

use super::move_log::{MoveBlock, MoveMemory, write_entry};
use super::transform::{Transform, check_transform, determinants};
use super::{Renderer, Renderers};
use crate::base::{Result, Strided};
use crate::scene::Scene;

/// Handles are checked in groups of this many, with a bit each for whether they were mirrored.
const GROUP: usize = u32::BITS as usize;

/// Memory that is kept from call to call.
#[derive(Default)]
pub(crate) struct Scratch {
    /// By group.
    was_mirrored: Vec<u32>,
    /// Indices in the host's list where a renderer may start or stop mirroring.
    flips: Vec<usize>,
}

impl Scene {
    pub fn set_transforms<T: Transform, M: MoveMemory>(
        &mut self,
        renderers: Strided<Renderer>,
        transforms: Strided<T>,
        memory: &mut M,
    ) -> Result<()> {
        let count = renderers.len();
        renderers.expect_as_many(transforms.len(), "renderers", "transforms")?;
        self.limits.expect_bulk_count(count)?;
        let all = &mut self.renderers;
        let (blocks, start) = (all.log.reserve(count, all.identities.slot_count(), memory)?, all.log.length);
        all.scratch.flips.clear();

        let head = (start.next_multiple_of(4) - start).min(count);
        let (middle, mut tail) = (head..count - (count - head) % 4, head);
        // Both passes stop at an error, which the loop below then meets and names.
        if !middle.is_empty() && all.check_handles(renderers, middle.clone()) {
            let blocks = &mut blocks[(start + head) / 4..][..middle.len() / 4];
            tail += 4 * all.log_blocks::<T, M>(blocks, renderers, transforms, head);
        }
        for index in (0..head).chain(tail..count) {
            let (handle, transform) = (renderers.get(index).0, transforms.get(index));
            let mirrored =
                check_transform(transform).map_err(|error| error.within(format_args!("renderer {index}")))?;
            if all.identities.check(index, handle)? != mirrored {
                all.scratch.flips.push(index);
            }
            all.log.mark(handle.index());
            write_entry(blocks, start + index, transform.rows(), handle.index());
        }
        all.log.length += count;

        if !all.scratch.flips.is_empty() {
            self.follow_mirroring(renderers, transforms);
        }
        Ok(())
    }

    /// Moves the renderers whose winding changed to other buckets.
    #[cold]
    fn follow_mirroring(&mut self, renderers: Strided<Renderer>, transforms: Strided<impl Transform>) {
        let mut indices = std::mem::take(&mut self.renderers.scratch.flips);
        if self.renderers.log.repeats {
            // A later entry for the same renderer may flip it back.
            indices.clear();
            indices.extend(0..renderers.len());
        }
        for &index in &indices {
            let (slot, mirrored) = (renderers.get(index).0.index(), check_transform(transforms.get(index)));
            if mirrored.is_ok_and(|mirrored| mirrored != self.renderers.identities.is_mirrored(slot)) {
                self.renderers.identities.toggle_mirrored(slot);
                self.rejoin_buckets(slot, |_| None);
            }
        }
        self.renderers.scratch.flips = indices;
    }
}

impl Renderers {
    /// Checks the handles at these indices, marks their slots as logged, and notes which are mirrored.
    #[inline(never)]
    fn check_handles(&mut self, renderers: Strided<Renderer>, indices: Range<usize>) -> bool {
        self.scratch.was_mirrored.clear();
        if let Some(handles) = renderers.as_slice() {
            return handles[indices].chunks(GROUP).all(|group| self.check_group(group).is_some());
        }
        indices.clone().step_by(GROUP).all(|first| {
            let group: [_; GROUP] = std::array::from_fn(|lane| renderers.get((first + lane).min(indices.end - 1)));
            self.check_group(&group[..GROUP.min(indices.end - first)]).is_some()
        })
    }

    #[inline]
    fn check_group(&mut self, group: &[Renderer]) -> Option<()> {
        let (identities, mut marks, mut repeats, mut mask) = (&self.identities, self.log.marks(), false, 0);
        // Renderers that were created together, and move together, are checked all at once.
        if let Some(mirrored) = group.as_array().and_then(|group| identities.mirrored_run::<GROUP>(group)) {
            (repeats, mask) = (marks.mark_32(group[0].0.index()), if mirrored { u32::MAX } else { 0 });
        } else {
            for &Renderer(handle) in group {
                mask = 2 * mask + u32::from(identities.mirrored(handle)?);
                repeats |= marks.mark(handle.index());
            }
            mask = mask.reverse_bits() >> (GROUP - group.len());
        }
        self.log.repeats |= repeats;
        self.scratch.was_mirrored.push(mask);
        Some(())
    }

    /// Fills blocks from index `first` on until it meets a bad matrix, and returns how many it filled.
    fn log_blocks<T: Transform, M: MoveMemory>(
        &mut self,
        blocks: &mut [MoveBlock],
        renderers: Strided<Renderer>,
        transforms: Strided<T>,
        first: usize,
    ) -> usize {
        // Slices spare the loop its bounds checks.
        if let (Some(renderers), Some(transforms)) = (renderers.as_slice(), transforms.as_slice()) {
            let input =
                renderers[first..].as_chunks().0.iter().copied().zip(transforms[first..].as_chunks().0.iter().copied());
            return self.scratch.fill::<T, M>(blocks, input, first);
        }
        let indices = (0..blocks.len()).map(|block| first + 4 * block);
        self.scratch.fill::<T, M>(
            blocks,
            indices.map(|index| (renderers.get_four(index), transforms.get_four(index))),
            first,
        )
    }
}

impl Scratch {
    #[inline(never)]
    fn fill<T: Transform, M: MoveMemory>(
        &mut self,
        blocks: &mut [MoveBlock],
        input: impl Iterator<Item = ([Renderer; 4], [T; 4])>,
        first: usize,
    ) -> usize {
        let (was_mirrored, flips) = (self.was_mirrored.as_slice(), &mut self.flips);
        M::fill(blocks, input, |block, (renderers, [a, b, c, d])| {
            let rows = [a.rows(), b.rows(), c.rows(), d.rows()];
            let determinants = determinants(rows);
            if !(determinants.is_finite() & a.is_affine() & b.is_affine() & c.is_affine() & d.is_affine()) {
                return None;
            }
            let index = 4 * block;
            if determinants.cmplt(Vec4::ZERO).bitmask() != was_mirrored[index / GROUP] >> (index % GROUP) & 0xF {
                note_block(flips, first + index);
            }
            Some(MoveBlock { rows, slots: renderers.map(|Renderer(handle)| handle.index() as u32) })
        })
    }
}

#[cold]
fn note_block(flips: &mut Vec<usize>, first: usize) {
    flips.extend(first..first + 4);
}
