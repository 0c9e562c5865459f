//! Mapped memory that the CPU fills for the next submit, before it knows how much there will be.

use std::sync::Arc;

use super::MemoryUse;
use super::buffer::Buffer;
use super::pool::BufferPool;
use crate::base::Result;
use crate::plan::ListMemory;
use crate::vulkan::device::Device;

pub(crate) struct Mapped {
    /// A pool of its own, so that the same few buffers, and the recordings that name them, keep coming round.
    pub pool: BufferPool,
    buffer: Option<Buffer>,
    /// The last submit's bytes. Room for as many is made at once, so that small additions do not regrow the buffer.
    expected: usize,
}

impl Mapped {
    pub fn new(device: &Arc<Device>, name: &'static str, memory_use: MemoryUse) -> Self {
        Self { pool: BufferPool::new(device, name, memory_use), buffer: None, expected: 0 }
    }

    /// The first `length` bytes, of which the first `keep` are as they were written.
    #[inline]
    pub fn bytes(&mut self, keep: usize, length: usize) -> Result<&mut [u8]> {
        if self.buffer.as_ref().is_none_or(|buffer| buffer.size < length as u64) {
            self.grow(keep, length)?;
        }
        Ok(&mut self.buffer.as_mut().expect("it has grown").bytes()[..length])
    }

    fn grow(&mut self, keep: usize, length: usize) -> Result<()> {
        let mut new = self.pool.take(length.max(self.expected) as u64)?;
        if let Some(mut old) = self.buffer.take() {
            new.bytes()[..keep].copy_from_slice(&old.bytes()[..keep]);
            self.pool.give(old, 0);
        }
        self.buffer = Some(new);
        Ok(())
    }

    /// Flushes the first `length` bytes, unless there are none.
    pub fn seal(&mut self, length: usize) -> Result<Option<&Buffer>> {
        self.expected = length;
        let Some(buffer) = self.buffer.as_mut().filter(|_| length > 0) else { return Ok(None) };
        buffer.flush(length)?;
        Ok(Some(buffer))
    }

    /// The buffer that was sealed.
    pub fn buffer(&mut self) -> &mut Buffer {
        self.buffer.as_mut().expect("something was written")
    }

    /// The submit that signals `value` has taken the buffer.
    pub fn finish(&mut self, value: u64) {
        if let Some(buffer) = self.buffer.take() {
            self.pool.give(buffer, value);
        }
    }
}

impl ListMemory for Mapped {
    fn words(&mut self, keep: usize, length: usize) -> Result<&mut [u32]> {
        self.bytes(keep * size_of::<u32>(), length * size_of::<u32>()).map(bytemuck::cast_slice_mut)
    }
}
