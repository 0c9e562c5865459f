//! Writes the scene's log of moves.

use super::log::MappedLog;
use crate::base::Result;
use crate::scene::{MoveBlock, MoveMemory};

impl MoveMemory for MappedLog {
    #[inline]
    fn blocks(&mut self, keep: usize, length: usize) -> Result<&mut [MoveBlock]> {
        self.entries(keep, length)
    }

    #[inline(always)]
    fn fill<I>(
        blocks: &mut [MoveBlock],
        input: impl Iterator<Item = I>,
        mut make: impl FnMut(usize, I) -> Option<MoveBlock>,
    ) -> usize {
        let (writer, mut written) = (Writer, 0);
        for (destination, input) in blocks.iter_mut().zip(input) {
            let Some(block) = make(written, input) else { break };
            writer.write(destination, block, written);
            written += 1;
        }
        written
    }
}

/// Writes past the cache where the CPU can: only the GPU will read the log, and this saves reading it in first.
struct Writer;

impl Writer {
    #[inline(always)]
    fn write(&self, destination: &mut MoveBlock, block: MoveBlock, number: usize) {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::x86_64::{__m128, _MM_HINT_NTA, _mm_prefetch, _mm_stream_ps};
            // A store that misses the TLB stalls those behind it, so touch each page a few pages ahead.
            if number.is_multiple_of(16) {
                // SAFETY: a prefetch reads nothing, and may name any address.
                unsafe { _mm_prefetch::<_MM_HINT_NTA>((&raw const *destination).wrapping_add(64).cast()) }
            }
            let parts: [__m128; size_of::<MoveBlock>() / 16] = bytemuck::cast(block);
            for (index, part) in parts.iter().enumerate() {
                // SAFETY: the block is aligned to 16 bytes, and is not touched again before `drop` has fenced.
                unsafe { _mm_stream_ps((&raw mut *destination).cast::<__m128>().add(index).cast(), *part) }
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        {
            (*destination, _) = (block, number);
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
