//! Where each buffer and image lies in the driver's memory, which shows whether a block of it is needed.

use std::collections::BTreeMap;
use std::ops::Range;

/// More than alignment takes of a gap.
const PADDING: u64 = 1024;

#[derive(Default)]
pub struct Blocks {
    /// By memory.
    sizes: BTreeMap<usize, u64>,
    /// By buffer or image: its memory, and its bytes there.
    places: BTreeMap<usize, (usize, Range<u64>)>,
    /// The bytes that the last buffer or image asked for.
    pub wanted: u64,
    /// Those that were taken although an earlier one had room. One that holds exactly its resource is not counted.
    pub needless: u32,
}

impl Blocks {
    pub fn add(&mut self, memory: usize, bytes: u64) {
        let had_room = self.sizes.keys().any(|&block| self.widest_gap(block) >= self.wanted + PADDING);
        self.needless += u32::from(had_room && bytes > self.wanted);
        self.sizes.insert(memory, bytes);
    }

    pub fn bind(&mut self, resource: usize, memory: usize, offset: u64) {
        self.places.insert(resource, (memory, offset..offset + self.wanted));
    }

    /// Takes any handle.
    pub fn remove(&mut self, handle: usize) {
        self.sizes.remove(&handle);
        self.places.remove(&handle);
    }

    /// The bytes of all buffers and images.
    pub fn bound_bytes(&self) -> u64 {
        self.places.values().map(|(_, bytes)| bytes.end - bytes.start).sum()
    }

    pub fn empty_count(&self) -> usize {
        self.sizes.keys().filter(|&&block| self.places_in(block).next().is_none()).count()
    }

    fn places_in(&self, block: usize) -> impl Iterator<Item = &Range<u64>> {
        self.places.values().filter(move |(memory, _)| *memory == block).map(|(_, bytes)| bytes)
    }

    fn widest_gap(&self, block: usize) -> u64 {
        let mut edges: Vec<_> = self.places_in(block).flat_map(|bytes| [bytes.start, bytes.end]).collect();
        edges.extend([0, self.sizes[&block]]);
        edges.sort_unstable();
        edges.chunks(2).map(|gap| gap[1] - gap[0]).max().unwrap()
    }
}
