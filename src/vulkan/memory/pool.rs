//! Mapped buffers that serve one submit and then come back: staging, logs, draw lists and readbacks.

use std::collections::VecDeque;
use std::sync::Arc;

use super::MemoryUse;
use super::buffer::Buffer;
use crate::base::Result;
use crate::vulkan::device::Device;

const SMALLEST: u64 = 64 << 10;
/// An idle buffer is let go after this many submits.
const PATIENCE: u64 = 32;

/// Sizes are powers of two, so a steady load soon needs no new buffer.
pub(crate) struct BufferPool {
    device: Arc<Device>,
    name: &'static str,
    memory_use: MemoryUse,
    /// Each with the timeline value of its last use, oldest first.
    busy: VecDeque<(u64, Buffer)>,
    idle: VecDeque<(u64, Buffer)>,
}

impl BufferPool {
    pub fn new(device: &Arc<Device>, name: &'static str, memory_use: MemoryUse) -> Self {
        Self { device: device.clone(), name, memory_use, busy: VecDeque::new(), idle: VecDeque::new() }
    }

    /// A buffer of at least `size` bytes. The one used last is the likeliest to be in the cache.
    pub fn take(&mut self, size: u64) -> Result<Buffer> {
        let size = size.max(SMALLEST).next_power_of_two();
        let at = self.idle.iter().rposition(|(_, buffer)| buffer.size == size);
        match at.and_then(|at| self.idle.remove(at)) {
            Some((_, buffer)) => Ok(buffer),
            None => Buffer::new(&self.device, self.name, size, self.memory_use),
        }
    }

    /// Takes back a buffer that the GPU may use until the timeline reaches `value`.
    pub fn give(&mut self, buffer: Buffer, value: u64) {
        self.busy.push_back((value, buffer));
    }

    pub fn collect(&mut self, completed: u64, mut let_go: impl FnMut(Buffer)) {
        while let Some((_, buffer)) = self.busy.pop_front_if(|(value, _)| *value <= completed) {
            self.idle.push_back((completed, buffer));
        }
        while let Some((_, buffer)) = self.idle.pop_front_if(|(since, _)| *since + PATIENCE < completed) {
            let_go(buffer);
        }
    }
}
