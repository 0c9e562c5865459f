//! Where each part of each renderer is among the buckets' members. A cull finds a visible object's parts through this.
//!
//! Most renderers have one part, which is stored by object slot. The others store a range of a second array there.

use bytemuck::{Pod, Zeroable};

use crate::base::{Mirror, RangeAllocator};

/// One part of one renderer. `cull.glsl` has the same struct and constants.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Membership {
    pub bucket: u32,
    /// Its index in the array of members.
    pub member: u32,
}

/// Where `bucket` has this bit, its other bits are a count, and `member` is the first of that many parts.
const SEVERAL: u32 = 1 << 31;
const NONE: Membership = Membership { bucket: SEVERAL, member: 0 };
/// One invocation of a cull takes up to this many parts.
const FEW_PARTS: u32 = 32;

#[derive(Default)]
pub(crate) struct Memberships {
    pub by_slot: Mirror<Membership>,
    pub parts: Mirror<Membership>,
    ranges: RangeAllocator,
    /// The renderers that have more than a few parts.
    large_count: u32,
}

impl Memberships {
    /// How many parts a cull must look through for those of renderers that have more than a few.
    pub fn parts_to_search(&self) -> u32 {
        if self.large_count == 0 { 0 } else { self.ranges.end() }
    }

    /// The bytes of the parts that a cull may read.
    pub fn part_bytes(&self) -> u64 {
        u64::from(self.ranges.end()) * size_of::<Membership>() as u64
    }

    /// Nothing for a slot that is empty or does not exist.
    #[inline]
    pub fn of(&self, slot: usize) -> &[Membership] {
        match self.by_slot.get(slot) {
            Some(own) if own.bucket < SEVERAL => std::slice::from_ref(own),
            Some(own) => &self.parts[own.member as usize..][..(own.bucket - SEVERAL) as usize],
            None => &[],
        }
    }

    #[inline]
    pub(super) fn get(&self, slot: usize, part: usize) -> Option<Membership> {
        self.of(slot).get(part).copied().filter(|part| part.bucket < SEVERAL)
    }

    /// Makes room for this many parts, and keeps those that there are. The others must then be set.
    #[inline]
    pub fn reserve(&mut self, slot: usize, count: usize) {
        if count > 1 && count > self.of(slot).len() {
            self.grow(slot, count as u32);
        }
    }

    #[inline(never)]
    fn grow(&mut self, slot: usize, count: u32) {
        let range = self.ranges.allocate(count, u32::MAX).expect("memory runs out before the numbers do");
        for (part, index) in range.clone().enumerate() {
            self.parts.overwrite(index, self.get(slot, part).unwrap_or(NONE));
        }
        self.clear(slot);
        self.by_slot.overwrite(slot as u32, Membership { bucket: SEVERAL + count, member: range.start });
        self.large_count += u32::from(count > FEW_PARTS);
    }

    #[inline]
    pub(super) fn set(&mut self, slot: usize, part: usize, membership: Membership) {
        match self.by_slot.get(slot).filter(|own| own.bucket > SEVERAL) {
            Some(own) => self.parts.overwrite(own.member + part as u32, membership),
            None => self.by_slot.overwrite(slot as u32, membership),
        }
    }

    #[inline]
    pub(super) fn clear(&mut self, slot: usize) {
        if let Some(&Membership { bucket, member: first }) = self.by_slot.get(slot).filter(|own| own.bucket > SEVERAL) {
            let range = first..first + (bucket - SEVERAL);
            range.clone().for_each(|index| self.parts.overwrite(index, NONE));
            self.large_count -= u32::from(bucket - SEVERAL > FEW_PARTS);
            self.ranges.free(range);
        }
        self.by_slot.overwrite(slot as u32, NONE);
    }
}
