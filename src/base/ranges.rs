//! A best-fit, coalescing allocator of ranges in an array that grows at its end.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// No two holes touch, and no hole touches the end.
#[derive(Default)]
pub(crate) struct RangeAllocator {
    /// One past the last element in use.
    end: u32,
    /// Start to length.
    holes: BTreeMap<u32, u32>,
    /// The same holes as (length, start).
    by_length: BTreeSet<(u32, u32)>,
}

impl RangeAllocator {
    pub fn end(&self) -> u32 {
        self.end
    }

    /// A range of `length` elements, or none where the array would pass `limit`.
    pub fn allocate(&mut self, length: u32, limit: u32) -> Option<Range<u32>> {
        let Some(&(hole, start)) = self.by_length.range((length, 0)..).next() else {
            let start = self.end;
            self.end = start.checked_add(length).filter(|&end| end <= limit)?;
            return Some(start..self.end);
        };
        self.fill(start);
        if hole > length {
            self.open(start + length..start + hole);
        }
        Some(start..start + length)
    }

    pub fn free(&mut self, mut range: Range<u32>) {
        if let Some((&start, &length)) = self.holes.range(..range.start).next_back()
            && start + length == range.start
        {
            range.start -= self.fill(start);
        }
        range.end += self.fill(range.end);
        if range.end == self.end {
            self.end = range.start;
        } else {
            self.open(range);
        }
    }

    fn open(&mut self, hole: Range<u32>) {
        self.holes.insert(hole.start, hole.end - hole.start);
        self.by_length.insert((hole.end - hole.start, hole.start));
    }

    /// Removes the hole at `start`, if there is one, and returns its length.
    fn fill(&mut self, start: u32) -> u32 {
        let length = self.holes.remove(&start).unwrap_or(0);
        self.by_length.remove(&(length, start));
        length
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_never_overlap_and_all_space_comes_back() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut allocator, mut live) = (RangeAllocator::default(), Vec::<Range<u32>>::new());
        for _ in 0..3000 {
            if live.is_empty() || random.bool() {
                let new = allocator.allocate(random.u32(1..40), u32::MAX).unwrap();
                assert!(live.iter().all(|old| old.end <= new.start || new.end <= old.start));
                live.push(new);
            } else {
                allocator.free(live.swap_remove(random.usize(..live.len())));
            }
        }
        live.into_iter().for_each(|range| allocator.free(range));
        assert_eq!((allocator.end, allocator.holes.len()), (0, 0));
    }

    #[test]
    fn the_smallest_hole_that_fits_is_used_and_the_limit_holds() {
        let mut allocator = RangeAllocator::default();
        let ranges = [8, 1, 4, 1].map(|length| allocator.allocate(length, 14).unwrap());
        assert_eq!(allocator.allocate(1, 14), None);
        allocator.free(ranges[0].clone());
        allocator.free(ranges[2].clone());
        assert_eq!(allocator.allocate(3, 14), Some(9..12));
    }
}
