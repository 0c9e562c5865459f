//! Buffers that shaders read by name.

use super::Scene;
use super::store::Store;
use crate::base::{Result, ensure, resource};

resource! {
    /// Bytes on the GPU that shaders read, compute passes write, and indirect commands take their arguments from.
    Buffer(BufferInfo)
}

pub(crate) struct BufferInfo {
    pub name: String,
    pub size: u64,
}

impl Buffer {
    pub(crate) fn expect_range(&self, offset: u64, length: u64) -> Result<()> {
        let size = self.info().size;
        let fits = offset.saturating_add(length) <= size;
        ensure!(fits, InvalidArgument, "{self:?}: {length} bytes at offset {offset} pass its size of {size}");
        Ok(())
    }
}

impl Scene {
    /// A buffer of `size` bytes that starts with `data`. The GPU must first zero the whole words of one that `data`
    /// does not fill.
    pub fn create_buffer(&mut self, name: &str, size: u64, data: &[u8]) -> Result<Buffer> {
        let limit = self.limits.buffer_size;
        ensure!(size > 0, InvalidArgument, "buffer {name:?}: its size is 0");
        ensure!(size <= limit.into(), LimitExceeded, "buffer {name:?}: it has {size} bytes; the limit is {limit}");
        ensure!(
            data.len() as u64 <= size,
            InvalidArgument,
            "buffer {name:?}: {} bytes do not fit in {size}",
            data.len()
        );
        let buffer = Buffer::new(&self.owner, BufferInfo { name: name.into(), size });
        self.writes.add(Store::Buffer(buffer.index()), size - size % 4, vec![0; size as usize % 4]);
        self.writes.add(Store::Buffer(buffer.index()), 0, data.to_vec());
        Ok(buffer)
    }

    pub fn update_buffer(&mut self, buffer: &Buffer, offset: u64, data: &[u8]) -> Result<()> {
        buffer.expect_owner(&self.owner)?;
        buffer.expect_range(offset, data.len() as u64)?;
        self.writes.add(Store::Buffer(buffer.index()), offset, data.to_vec());
        Ok(())
    }
}
