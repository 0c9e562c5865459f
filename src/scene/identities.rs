//! Which handle each object slot answers to, and whether its renderer is mirrored: all that a move must look up.
//!
//! A byte per slot answers for most renderers, so that moving a scattered tenth of them touches little memory.

use super::Renderer;
use crate::base::{Error, Handle, Kind, Result, warm};

/// Marks a slot with no renderer, in its generation.
const DEAD: u32 = 1 << 31;
/// The generations that fit in a byte beside its sign and the mirror bit.
const SHORT_GENERATIONS: u32 = 64;

#[derive(Clone)]
pub(crate) struct Identities {
    owner: u32,
    generations: Vec<u32>,
    /// Bit 0 says mirrored. The rest is the generation; or negative, where the slot is dead or its generation long.
    tags: Vec<i8>,
    free: Vec<u32>,
}

impl Identities {
    pub fn new(owner: u32) -> Self {
        Self { owner, generations: Vec::new(), tags: Vec::new(), free: Vec::new() }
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
    pub(super) fn mirrored(&self, handle: Handle) -> Option<bool> {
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
        u64::from(self.generations[slot]) == generation && generation < Handle::GENERATIONS.into()
    }

    /// As `mirrored`, with an error for the renderer at this place in the host's list.
    #[inline]
    pub(super) fn check(&self, place: usize, handle: Handle) -> Result<bool> {
        self.mirrored(handle).ok_or_else(|| self.refusal(place, handle))
    }

    #[cold]
    fn refusal(&self, place: usize, handle: Handle) -> Error {
        handle.refusal(Kind::Renderer, self.owner).within(format_args!("renderer {place}"))
    }

    /// Checks everything but whether the renderer is live.
    pub(super) fn expect_kind(&self, handle: Handle) -> Result<()> {
        handle.expect(Kind::Renderer, self.owner)
    }

    /// Fetches what is known of those of these slots that exist.
    pub(super) fn warm(&self, slots: impl Iterator<Item = usize>) {
        warm(slots.filter_map(|slot| Some(*self.tags.get(slot)? as u32 ^ self.generations[slot])));
    }

    /// That of a live slot.
    pub(super) fn generation(&self, slot: usize) -> u32 {
        self.generations[slot]
    }

    pub(super) fn is_mirrored(&self, slot: usize) -> bool {
        self.tags[slot] & 1 != 0
    }

    pub(super) fn toggle_mirrored(&mut self, slot: usize) {
        self.tags[slot] ^= 1;
    }

    fn write_tag(&mut self, slot: usize, mirrored: bool) {
        let generation = self.generations[slot];
        let short = if generation < SHORT_GENERATIONS { generation as i8 } else { -1 };
        self.tags[slot] = short << 1 | i8::from(mirrored);
    }

    pub(super) fn add(&mut self, mirrored: bool) -> Handle {
        let slot = self.free.pop().map_or(self.tags.len(), |slot| slot as usize);
        match self.generations.get_mut(slot) {
            Some(generation) => *generation = (*generation ^ DEAD) + 1,
            None => {
                self.generations.push(0);
                self.tags.push(0);
            }
        }
        self.write_tag(slot, mirrored);
        Handle::new(Kind::Renderer, self.owner, self.generations[slot], slot as u32)
    }

    /// Makes a live slot's handle stale, or undoes that.
    pub(super) fn toggle_dead(&mut self, slot: usize) {
        self.generations[slot] ^= DEAD;
        self.write_tag(slot, self.is_mirrored(slot));
    }

    /// Lets a dead slot be used again, unless it has run out of generations.
    pub(super) fn recycle(&mut self, slot: usize) {
        if (self.generations[slot] ^ DEAD) + 1 < Handle::GENERATIONS {
            self.free.push(slot as u32);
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
            identities.toggle_dead(0);
            identities.recycle(0);
            stale.push(handle);
            for bit in [0].into_iter().chain((24..64).map(|bit| 1 << bit)) {
                assert_eq!(identities.mirrored(Handle(handle.0 ^ bit)), None);
            }
        }
    }
}
