//! The one raw buffer that holds per-object records, poses and bone matrices, and the links that lead to them.
//!
//! An address counts units of 16 bytes, and stays put for as long as it is taken. Address 0 is nothing's: it holds
//! zeros. The CPU has a copy of it all, which drops writes that change nothing.

mod records;

pub use records::ObjectBlock;
pub(crate) use records::Records;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::Scene;
use crate::base::{Limits, Mirror, RangeAllocator, Result, fail};

/// The words of a unit.
pub(super) const UNIT: usize = 4;
/// As many links as the smallest store holds.
const LEAST_LINKS: usize = 512;

/// How changes to per-object values and bones reach the GPU. The result is the same.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::CheckedBitPattern)]
pub enum ObjectUpload {
    /// Whichever is faster for the submit: copies for long ranges, and compute for short or few ones.
    #[default]
    Automatic = 0,
    /// One dispatch, which scatters all ranges.
    Compute = 1,
    /// A buffer copy for each range.
    Copies = 2,
}

/// Leads from an object slot to its data. `record.inc` reads it.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
pub(super) struct Link {
    pub user_value: u32,
    /// The address of its pose, times two; plus one where the user value is the address of a record.
    rest: u32,
}

impl Link {
    pub fn has_record(self) -> bool {
        self.rest & 1 != 0
    }

    pub fn with_user_value(self, user_value: u32, is_record: bool) -> Self {
        Self { user_value, rest: self.rest & !1 | u32::from(is_record) }
    }

    pub fn with_pose(self, address: u32) -> Self {
        Self { rest: address << 1 | self.rest & 1, ..self }
    }
}

pub(crate) struct ObjectData {
    pub words: Mirror<u32>,
    pub upload: ObjectUpload,
    /// By object slot, as far as any is in use. It fills its store exactly, so that shaders can go by that length.
    pub(super) links: Mirror<Link>,
    units: RangeAllocator,
    limit: u32,
}

impl ObjectData {
    pub(super) fn new(limits: &Limits) -> Self {
        let (words, upload, links, units) = Default::default();
        let mut data = Self { words, upload, links, units, limit: 1 + limits.object_bytes / (4 * UNIT as u32) };
        data.links.resize(LEAST_LINKS, Link::default());
        data.allocate(1).expect("a buffer has room for one unit");
        data
    }

    /// An empty range, for a length of 0, takes no room.
    pub(super) fn allocate(&mut self, units: usize) -> Result<Range<u32>> {
        Ok(self.allocate_all([units])?.remove(0))
    }

    /// A range for each length, or none at all. The buffer grows only once all of them fit.
    pub(super) fn allocate_all(&mut self, lengths: impl IntoIterator<Item = usize>) -> Result<Vec<Range<u32>>> {
        let mut ranges = Vec::new();
        for units in lengths {
            let units = units.try_into().unwrap_or(u32::MAX);
            let Some(range) = (if units == 0 { Some(0..0) } else { self.units.allocate(units, self.limit) }) else {
                ranges.into_iter().rev().for_each(|range| self.free(range));
                return self.refuse();
            };
            ranges.push(range);
        }
        let end = ranges.iter().map(|range| range.end as usize * UNIT).fold(self.words.len(), usize::max);
        self.words.resize(end, 0);
        Ok(ranges)
    }

    /// Refuses what would not fit even into an empty buffer.
    pub(super) fn expect_fit(&self, units: usize) -> Result<()> {
        if units <= self.limit as usize { Ok(()) } else { self.refuse() }
    }

    fn refuse<T>(&self) -> Result<T> {
        let limit = (self.limit as usize - 1) * 4 * UNIT;
        fail!(LimitExceeded, "per-object records, clips and bone matrices take at most {limit} bytes together")
    }

    pub(super) fn free(&mut self, range: Range<u32>) {
        if !range.is_empty() {
            self.units.free(range);
        }
    }

    #[inline(always)]
    pub(super) fn write<T: Pod>(&mut self, address: u32, values: &[T]) {
        self.words.write(address as usize * UNIT, bytemuck::cast_slice(values));
    }

    pub(super) fn link(&self, slot: usize) -> Link {
        self.links.get(slot).copied().unwrap_or_default()
    }
}

impl Scene {
    pub(super) fn edit_link(&mut self, slot: usize, edit: impl FnOnce(Link) -> Link) {
        let (old, links) = (self.data.link(slot), &mut self.data.links);
        let new = edit(old);
        if new != old {
            links.resize(links.len().max((slot + 1).next_power_of_two()), Link::default());
            links.set(slot as u32, new);
            self.statics.touch(slot as u32, &self.renderers.settings[slot]);
        }
    }
}
