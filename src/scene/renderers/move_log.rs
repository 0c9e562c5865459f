//! The log of transforms that the next submit applies, kept in memory that the GPU reads.
//!
//! Entries count only once the log's length covers them, so a call that fails part-way has changed nothing.

use bytemuck::{Pod, Zeroable};
use glam::Vec4;

use crate::base::Result;

/// Four entries, so that every part is aligned for the CPU's vectors.
#[repr(C, align(16))]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct MoveBlock {
    pub(super) rows: [[Vec4; 3]; 4],
    pub(super) slots: [u32; 4],
}

/// Where the log is kept.
pub(crate) trait MoveMemory {
    /// The first `length` blocks, of which the first `keep` are as they were written.
    fn blocks(&mut self, keep: usize, length: usize) -> Result<&mut [MoveBlock]>;

    /// Writes a block for each input, as fast as memory allows, until `make` gives none. Returns how many it wrote.
    fn fill<I>(
        blocks: &mut [MoveBlock],
        input: impl Iterator<Item = I>,
        make: impl FnMut(usize, I) -> Option<MoveBlock>,
    ) -> usize;
}

pub(super) fn write_entry(blocks: &mut [MoveBlock], entry: usize, rows: [Vec4; 3], slot: usize) {
    let block = &mut blocks[entry / 4];
    (block.rows[entry % 4], block.slots[entry % 4]) = (rows, slot as u32);
}

pub(super) struct Marks<'a>(&'a mut [u32]);

impl Marks<'_> {
    /// Sets a slot's bit, and says whether it was set already.
    #[inline]
    pub fn mark(&mut self, slot: usize) -> bool {
        self.set(slot / 32, 1 << (slot % 32))
    }

    /// The same for 32 slots from `first` on.
    #[inline]
    pub fn mark_32(&mut self, first: usize) -> bool {
        let bits = u32::MAX << (first % 32);
        self.set(first / 32, bits) | self.set(first.div_ceil(32), !bits)
    }

    #[inline]
    fn set(&mut self, word: usize, bits: u32) -> bool {
        let old = self.0[word];
        self.0[word] |= bits;
        old & bits != 0
    }
}

#[derive(Default)]
pub(crate) struct MoveLog {
    pub length: usize,
    /// A bit for each slot in the log. A failed call may leave others set, which only costs time.
    logged: Vec<u32>,
    /// A slot may be in the log more than once.
    pub(super) repeats: bool,
}

impl MoveLog {
    /// The bytes of its entries.
    pub fn size(&self) -> usize {
        self.length * size_of::<MoveBlock>() / 4
    }

    /// Notes that a slot is about to get an entry.
    pub(super) fn mark(&mut self, slot: usize) {
        self.repeats |= self.marks().mark(slot);
    }

    #[inline]
    pub(super) fn prefetch_mark(&self, slot: usize) {
        prefetch_index::prefetch_index(&self.logged, slot / 32);
    }

    #[inline]
    pub(super) fn marks(&mut self) -> Marks<'_> {
        Marks(&mut self.logged)
    }

    /// All blocks, with room for `more` entries. A log that no submit empties is kept from growing for ever.
    #[inline]
    pub(super) fn reserve<'a>(
        &mut self,
        more: usize,
        slots: usize,
        memory: &'a mut impl MoveMemory,
    ) -> Result<&'a mut [MoveBlock]> {
        if self.logged.len() * 32 < slots {
            self.logged.resize(slots.div_ceil(32), 0);
        }
        if self.length > 2 * slots {
            self.compact(memory)?;
        }
        memory.blocks(self.length.div_ceil(4), (self.length + more).div_ceil(4))
    }

    /// Leaves only each slot's last entry, so that the GPU can apply them all at once.
    #[inline]
    pub fn compact(&mut self, memory: &mut impl MoveMemory) -> Result<()> {
        if self.repeats { self.drop_repeats(memory) } else { Ok(()) }
    }

    #[inline(never)]
    fn drop_repeats(&mut self, memory: &mut impl MoveMemory) -> Result<()> {
        let blocks = memory.blocks(self.length.div_ceil(4), self.length.div_ceil(4))?;
        self.logged.fill(0);
        self.repeats = false;
        for entry in (0..self.length).rev() {
            if self.marks().mark(blocks[entry / 4].slots[entry % 4] as usize) {
                self.length -= 1;
                let (block, lane) = (&blocks[self.length / 4], self.length % 4);
                let (rows, slot) = (block.rows[lane], block.slots[lane]);
                write_entry(blocks, entry, rows, slot as usize);
            }
        }
        Ok(())
    }

    pub fn restart(&mut self) {
        if std::mem::take(&mut self.length) > 0 {
            self.logged.fill(0);
        }
        self.repeats = false;
    }
}
