//! The object slots that have lately changed, so that a cache can update those alone.

/// It remembers a bounded number of changes. A cache that has fallen further behind starts afresh.
#[derive(Default)]
pub(crate) struct ChangedSlots {
    /// The latest ones, oldest first. A slot may repeat.
    slots: Vec<u32>,
    /// The number of all changes that there have been.
    revision: u64,
}

impl ChangedSlots {
    /// Makes room for as many changes as are worth following in a scene of this size. Until then it only counts them.
    pub fn reserve(&mut self, slot_count: usize) {
        self.slots.reserve((slot_count / 4).max(1024).saturating_sub(self.slots.len()));
    }

    #[inline]
    pub fn note(&mut self, slot: u32) {
        self.revision += 1;
        if self.slots.capacity() > 0 {
            if self.slots.len() == self.slots.capacity() {
                self.forget_older_half();
            }
            self.slots.push(slot);
        }
    }

    #[cold]
    fn forget_older_half(&mut self) {
        self.slots.drain(..self.slots.len() / 2);
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Gives nothing where some of them have been forgotten.
    pub fn since(&self, revision: u64) -> Option<&[u32]> {
        let count = usize::try_from(self.revision - revision).ok()?;
        Some(&self.slots[self.slots.len().checked_sub(count)?..])
    }
}

/// A bit for each object slot.
#[derive(Default)]
pub(crate) struct SlotSet(Vec<u64>);

impl SlotSet {
    pub fn extend(&mut self, slots: &[u32], slot_count: usize) {
        self.0.resize(self.0.len().max(slot_count.div_ceil(64)), 0);
        slots.iter().for_each(|&slot| self.0[slot as usize / 64] |= 1 << (slot % 64));
    }

    #[inline]
    pub fn contains(&self, slot: usize) -> bool {
        self.0[slot / 64] >> (slot % 64) & 1 != 0
    }

    /// Says whether it was there.
    #[inline]
    pub fn remove(&mut self, slot: usize) -> bool {
        let was_there = self.contains(slot);
        self.0[slot / 64] &= !(1 << (slot % 64));
        was_there
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_all_changes_since_a_revision_or_none() {
        let mut changes = ChangedSlots::default();
        changes.note(7);
        assert_eq!([changes.since(0), changes.since(1)], [None, Some(&[][..])]);
        changes.reserve(0);
        (0..5000).for_each(|slot| changes.note(slot));
        assert_eq!(changes.since(changes.revision() - 3), Some(&[4997, 4998, 4999][..]));
        assert_eq!(changes.since(1), None);
    }
}
