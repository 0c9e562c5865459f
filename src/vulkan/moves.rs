//! The mapped buffer that holds the scene's log of moves until the submit.

use super::Device;
use super::compute::GROUP;
use super::descriptors::Descriptor;
use super::mapped::Mapped;
use crate::base::Result;
use crate::scene::{MoveBlock, MoveMemory};

/// Before the blocks come the arguments of the dispatch that applies them, and their number.
const HEADER: usize = 64;

fn size_with(blocks: usize) -> usize {
    HEADER + blocks * size_of::<MoveBlock>()
}

pub(crate) struct MoveLog(pub(super) Mapped);

impl MoveLog {
    /// Shows the GPU a log of this many moves, unless it is empty.
    pub(super) fn seal(&mut self, moves: usize, device: &Device) -> Result<Option<Descriptor>> {
        let mut size = 0;
        if moves > 0 {
            let header = [(moves as u32).div_ceil(GROUP), 1, 1, moves as u32];
            self.0.buffer().bytes()[..size_of_val(&header)].copy_from_slice(bytemuck::bytes_of(&header));
            size = size_with(moves.div_ceil(4));
        }
        Ok(self.0.seal(size)?.map(|buffer| Descriptor::storage(buffer, device)))
    }
}

impl MoveMemory for MoveLog {
    #[inline]
    fn blocks(&mut self, keep: usize, length: usize) -> Result<&mut [MoveBlock]> {
        Ok(bytemuck::cast_slice_mut(&mut self.0.bytes(size_with(keep), size_with(length))?[HEADER..]))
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
