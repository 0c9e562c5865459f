//! The mapped buffer that holds the scene's log of moves until the submit.

use std::sync::Arc;

use super::Device;
use super::compute::GROUP;
use super::descriptors::Descriptor;
use super::memory::Buffer;
use super::pool::BufferPool;
use crate::base::Result;
use crate::scene::{MoveBlock, MoveMemory};

/// Before the blocks come the arguments of the dispatch that applies them, and their number.
const HEADER: usize = 64;

fn size_with(blocks: usize) -> usize {
    HEADER + blocks * size_of::<MoveBlock>()
}

pub(crate) struct MoveLog {
    /// A pool of its own, so that the same few buffers, and the recordings that name them, keep coming round.
    pub(super) pool: BufferPool,
    buffer: Option<Buffer>,
    /// The last submit's blocks. Room for as many is made at once, so that single moves do not regrow the log.
    expected: usize,
}

impl MoveLog {
    pub(super) fn new(device: &Arc<Device>) -> Self {
        Self { pool: BufferPool::new(device), buffer: None, expected: 0 }
    }

    /// Shows the GPU a log of this many moves, unless it is empty.
    pub(super) fn seal(&mut self, moves: usize, device: &Device) -> Result<Option<Descriptor>> {
        self.expected = moves.div_ceil(4);
        let Some(buffer) = self.buffer.as_mut().filter(|_| moves > 0) else { return Ok(None) };
        let header = [(moves as u32).div_ceil(GROUP), 1, 1, moves as u32];
        buffer.bytes()[..size_of_val(&header)].copy_from_slice(bytemuck::bytes_of(&header));
        buffer.flush(size_with(self.expected))?;
        Ok(Some(Descriptor::storage(buffer, device)))
    }

    pub(super) fn finish(&mut self, value: u64) {
        if let Some(buffer) = self.buffer.take() {
            self.pool.give(buffer, value);
        }
    }

    fn grow(&mut self, keep: usize, length: usize) -> Result<()> {
        let mut new = self.pool.take(size_with(length.max(self.expected)) as u64)?;
        if let Some(mut old) = self.buffer.take() {
            new.bytes()[..size_with(keep)].copy_from_slice(&old.bytes()[..size_with(keep)]);
            self.pool.give(old, 0);
        }
        self.buffer = Some(new);
        Ok(())
    }
}

impl MoveMemory for MoveLog {
    #[inline]
    fn blocks(&mut self, keep: usize, length: usize) -> Result<&mut [MoveBlock]> {
        if self.buffer.as_ref().is_none_or(|buffer| buffer.size < size_with(length) as u64) {
            self.grow(keep, length)?;
        }
        let bytes = self.buffer.as_mut().expect("it has grown").bytes();
        Ok(bytemuck::cast_slice_mut(&mut bytes[HEADER..size_with(length)]))
    }

    #[inline(always)]
    fn fill<I>(
        blocks: &mut [MoveBlock],
        input: impl Iterator<Item = I>,
        mut make: impl FnMut(usize, I) -> Option<MoveBlock>,
    ) -> usize {
        let (writer, mut written) = (Writer, 0);
        for (place, input) in blocks.iter_mut().zip(input) {
            let Some(block) = make(written, input) else { break };
            writer.write(place, block, written);
            written += 1;
        }
        written
    }
}

/// Writes past the cache where the CPU can: only the GPU will read the log, and this saves reading it in first.
struct Writer;

impl Writer {
    #[inline(always)]
    fn write(&self, place: &mut MoveBlock, block: MoveBlock, number: usize) {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::x86_64::{__m128, _MM_HINT_NTA, _mm_prefetch, _mm_stream_ps};
            // A store that misses the TLB stalls those behind it, so touch each page a few pages ahead.
            if number.is_multiple_of(16) {
                // SAFETY: a prefetch reads nothing, and may name any address.
                unsafe { _mm_prefetch::<_MM_HINT_NTA>((&raw const *place).wrapping_add(64).cast()) }
            }
            let parts: [__m128; size_of::<MoveBlock>() / 16] = bytemuck::cast(block);
            for (index, part) in parts.iter().enumerate() {
                // SAFETY: the block is aligned to 16 bytes, and is not touched again before `drop` has fenced.
                unsafe { _mm_stream_ps((&raw mut *place).cast::<__m128>().add(index).cast(), *part) }
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        {
            (*place, _) = (block, number);
        }
    }
}

#[cfg(target_arch = "x86_64")]
impl Drop for Writer {
    fn drop(&mut self) {
        // SAFETY: every x86-64 CPU has SSE.
        unsafe { std::arch::x86_64::_mm_sfence() }
    }
}
