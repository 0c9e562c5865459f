//! Which handle each object slot answers to, and whether its renderer is mirrored: all that a move must look up.
//!
//! A byte per slot answers for most renderers, so that moving a scattered tenth of them touches little memory.

use prefetch_index::prefetch_index;

use super::Renderer;
use crate::base::{Error, Handle, Kind, Result};

/// The generations that fit in a byte beside its sign and the mirror bit.
const SHORT_GENERATIONS: u32 = 64;
/// These stand in a tag in place of a generation.
const LONG: i8 = -1;
const DEAD: i8 = -2;

#[derive(Clone)]
pub(crate) struct Identities {
    owner: u32,
    /// Bit 0 says mirrored, and the rest is the generation.
    tags: Vec<i8>,
    /// By slot, as far as the last that has outgrown its tag.
    long_generations: Vec<u32>,
    /// The next handle of each free slot.
    free: Vec<Handle>,
}

impl Identities {
    pub fn new(owner: u32) -> Self {
        Self { owner, tags: Vec::new(), long_generations: Vec::new(), free: Vec::new() }
    }

    pub fn slot_count(&self) -> usize {
        self.tags.len()
    }

    /// The slots that there would be with `more` renderers.
    pub(super) fn slot_count_with(&self, more: usize) -> usize {
        self.slot_count() + more.saturating_sub(self.free.len())
    }

    /// Whether the renderer is mirrored, or nothing where the handle names none.
    #[inline]
    pub fn mirrored(&self, handle: Handle) -> Option<bool> {
        let (slot, first) = (handle.index(), Handle::new(Kind::Renderer, self.owner, 0, 0));
        // With the right kind and owner this is the generation, and with any other it is greater than all of them.
        let generation = (handle.0 ^ first.0) / u64::from(Handle::INDICES);
        let tag = *self.tags.get(slot)?;
        (i64::from(tag >> 1) == generation as i64 || self.has_long_generation(slot, generation)).then_some(tag & 1 != 0)
    }

    /// Whether all are mirrored or none is, where they are live renderers in consecutive slots that have one tag.
    #[inline]
    pub(super) fn mirrored_run<const N: usize>(&self, renderers: &[Renderer; N]) -> Option<bool> {
        let (first, last) = (renderers[0].0, renderers[N - 1].0);
        if last.0 != first.0.wrapping_add(N as u64 - 1) {
            return None;
        }
        let tags: &[i8; N] = self.tags.get(first.index()..)?.first_chunk()?;
        let gaps = (0..N).fold(0, |gaps, at| gaps | (renderers[at].0.0 ^ first.0.wrapping_add(at as u64)));
        let differences = tags.iter().fold(0, |differences, tag| differences | (tag ^ tags[0]));
        self.mirrored(first).filter(|_| gaps == 0 && differences == 0 && tags[0] >= 0)
    }

    #[cold]
    fn has_long_generation(&self, slot: usize, generation: u64) -> bool {
        self.tags[slot] >> 1 == LONG && u64::from(self.long_generations[slot]) == generation
    }

    /// As `mirrored`, with an error for the renderer at this index in the host's list.
    #[inline]
    pub(super) fn check(&self, index: usize, handle: Handle) -> Result<bool> {
        self.mirrored(handle).ok_or_else(|| self.refusal(index, handle))
    }

    #[cold]
    fn refusal(&self, index: usize, handle: Handle) -> Error {
        handle.refusal(Kind::Renderer, self.owner).within(format_args!("renderer {index}"))
    }

    /// Checks everything but whether the renderer is live.
    pub fn expect_kind(&self, handle: Handle) -> Result<()> {
        handle.expect(Kind::Renderer, self.owner)
    }

    #[inline]
    pub(super) fn prefetch(&self, slot: usize) {
        prefetch_index(&self.tags, slot);
    }

    /// The slot that will be used again after so many others have been.
    #[inline]
    pub(super) fn free_slot(&self, after: usize) -> Option<usize> {
        self.free.iter().nth_back(after).map(|handle| handle.index())
    }

    /// That of a live slot.
    pub(super) fn generation(&self, slot: usize) -> u32 {
        match self.tags[slot] >> 1 {
            LONG => self.long_generations[slot],
            short => short as u32,
        }
    }

    pub fn is_mirrored(&self, slot: usize) -> bool {
        self.tags[slot] & 1 != 0
    }

    pub(super) fn toggle_mirrored(&mut self, slot: usize) {
        self.tags[slot] ^= 1;
    }

    #[inline]
    pub(super) fn add(&mut self, mirrored: bool) -> Handle {
        let handle = self.free.pop().unwrap_or_else(|| {
            self.tags.push(0);
            Handle::new(Kind::Renderer, self.owner, 0, self.tags.len() as u32 - 1)
        });
        self.tags[handle.index()] = mirrored.into();
        self.revive(handle);
        handle
    }

    /// Makes a live slot's handle stale.
    pub fn kill(&mut self, slot: usize) {
        self.write_tag(slot, DEAD);
    }

    /// Undoes that.
    #[inline]
    pub(super) fn revive(&mut self, handle: Handle) {
        let (slot, generation) = (handle.index(), handle.generation(self.owner));
        if generation < SHORT_GENERATIONS {
            return self.write_tag(slot, generation as i8);
        }
        self.long_generations.resize(self.long_generations.len().max(slot + 1), 0);
        self.long_generations[slot] = generation;
        self.write_tag(slot, LONG);
    }

    fn write_tag(&mut self, slot: usize, generation: i8) {
        self.tags[slot] = generation << 1 | self.tags[slot] & 1;
    }

    /// Lets a dead renderer's slot be used again, unless it has run out of generations.
    pub(super) fn recycle(&mut self, last: Handle) {
        let generation = last.generation(self.owner) + 1;
        if generation < Handle::GENERATIONS {
            self.free.push(Handle::new(Kind::Renderer, self.owner, generation, last.index() as u32));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_slots_latest_handle_is_live_however_often_it_is_reused() {
        let (mut identities, mut stale) = (Identities::new(5), Vec::new());
        for round in 0..300 {
            let handle = identities.add(round % 3 == 0);
            assert_eq!((handle.index(), identities.mirrored(handle)), (0, Some(round % 3 == 0)));
            assert!(stale.iter().all(|&old| identities.mirrored(old).is_none()));
            identities.kill(0);
            identities.revive(handle);
            assert_eq!((identities.generation(0), identities.mirrored(handle)), (round, Some(round % 3 == 0)));
            identities.kill(0);
            identities.recycle(handle);
            stale.push(handle);
            for bit in [0].into_iter().chain((24..64).map(|bit| 1 << bit)) {
                assert_eq!(identities.mirrored(Handle(handle.0 ^ bit)), None);
            }
        }
    }
}
