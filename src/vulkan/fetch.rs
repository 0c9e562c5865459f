//! Reads parts of the scene's stores back at once, for the rare submit that starts a CPU copy of them.

use std::ops::Range;

use ash::vk::{self, AccessFlags2 as A, PipelineStageFlags2 as S};

use super::Gpu;
use super::device::QueueGuard;
use super::memory::{Buffer, MemoryUse};
use super::resources::Retired;
use crate::base::Result;
use crate::command::Stream;
use crate::scene::Store;

impl Gpu {
    /// The bytes of these ranges, one after another. What lies past the end of its store has no meaning. This waits
    /// for all earlier submits, unless there is nothing to read.
    pub fn fetch(&mut self, queue: &QueueGuard, ranges: &[(Store, Range<u64>)]) -> Result<Vec<u8>> {
        let size: u64 = ranges.iter().map(|(_, range)| range.end - range.start).sum();
        if size == 0 {
            return Ok(Vec::new());
        }
        let mut readback = Buffer::new(&self.device, "Scene readback", size, MemoryUse::Transfer)?;
        readback.prepare_download(size as usize)?;
        let at = self.recordings.finished(&self.queue, |_| true);
        let (index, mut recorder) = self.recordings.begin_commands(at, self.queue.submitted)?;
        recorder.memory_barrier((S::ALL_COMMANDS, A::MEMORY_WRITE), (S::ALL_TRANSFER, A::TRANSFER_READ));
        let (stores, mut dst_offset) = (&self.resources.stores, 0);
        for &(store, Range { start, end }) in ranges {
            let region = vk::BufferCopy { src_offset: start, dst_offset, size: end.min(stores.size(store)) - start };
            // SAFETY: the region lies in both buffers, which live until the wait below has ended.
            unsafe { recorder.copy_buffer(stores.raw(store), readback.raw, &[region]) }
            dst_offset += end - start;
        }
        recorder.memory_barrier((S::ALL_TRANSFER, A::TRANSFER_WRITE), (S::HOST, A::HOST_READ));
        recorder.end_buffer()?;
        self.queue.submit(queue, self.recordings.all[at].buffers([index].into_iter()), &Stream::default())?;
        self.recordings.all[at].mark_submitted(self.queue.submitted);
        let bytes = self.device.wait(self.queue.submitted).and_then(|()| Ok(readback.fetch(size as usize)?.to_vec()));
        self.resources.retire([Retired::Buffer(readback)]);
        bytes
    }
}
