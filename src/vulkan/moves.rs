//! The mapped buffer that holds the scene's log of moves until the submit.

use super::memory::{Buffer, Place};
use super::pool::BufferPool;
use crate::base::Result;
use crate::scene::{Move, MoveMemory};

#[derive(Default)]
pub(super) struct MoveBuffer {
    pub buffer: Option<Buffer>,
    /// The last submit's moves. Room for as many is made at once, so that single moves do not regrow the log.
    pub expected: usize,
}

pub(crate) struct MoveLog<'a> {
    pub(super) buffer: &'a mut MoveBuffer,
    pub(super) pool: &'a mut BufferPool,
}

impl MoveLog<'_> {
    #[cold]
    fn grow(&mut self, keep: usize, length: usize) -> Result<()> {
        let (kept, size) = (keep * size_of::<Move>(), length.max(self.buffer.expected) * size_of::<Move>());
        let mut new = self.pool.take(size as u64, Place::Host)?;
        if let Some(mut old) = self.buffer.buffer.take() {
            new.bytes()[..kept].copy_from_slice(&old.bytes()[..kept]);
            self.pool.give(old, 0);
        }
        self.buffer.buffer = Some(new);
        Ok(())
    }
}

impl MoveMemory for MoveLog<'_> {
    #[inline]
    fn entries(&mut self, keep: usize, length: usize) -> Result<&mut [Move]> {
        let size = length * size_of::<Move>();
        if self.buffer.buffer.as_ref().is_none_or(|buffer| buffer.size < size as u64) {
            self.grow(keep, length)?;
        }
        Ok(bytemuck::cast_slice_mut(&mut self.buffer.buffer.as_mut().expect("it has grown").bytes()[..size]))
    }
}
