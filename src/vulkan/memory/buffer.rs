//! A buffer, and the CPU's access to it.
//!
//! Where no memory suits both the CPU and the GPU, as on a discrete card, the buffer lies in device memory and has a
//! staging buffer in cached host memory. The CPU sees only the staging buffer, and shaders only the other. Callers need
//! not know which case they have: they record `upload` before the GPU reads, and `download` after it writes.

use std::fmt::Display;
use std::sync::Arc;

use ash::prelude::VkResult;
use ash::vk::{self, AccessFlags2 as A, PipelineStageFlags2 as S};
use vk_mem::Alloc;

use super::{Memory, MemoryUse};
use crate::base::{Patch, Result, Staging, ensure};
use crate::vulkan::device::{Access, Device};
use crate::vulkan::encoder::Recorder;

const COPY_WRITE: Access = (S::COPY, A::TRANSFER_WRITE);

pub(crate) struct Buffer {
    /// What the GPU uses.
    pub raw: vk::Buffer,
    pub size: u64,
    memory: Memory,
    /// What the CPU uses, where `memory` does not suit it.
    staging: Option<Box<Buffer>>,
    /// In strict mode the host sees this copy in place of the mapping, so that a missing flush shows.
    cache: Option<Vec<u128>>,
}

impl Buffer {
    /// Tools and the validation layer know it by `name`.
    pub fn new(device: &Arc<Device>, name: impl Display, size: u64, memory_use: MemoryUse) -> Result<Self> {
        let limit = device.adapter.largest_buffer;
        ensure!(size <= limit, LimitExceeded, "that needs a buffer of {size} bytes; the device allows {limit}");
        let allocate = |memory_use| Self::allocate(device, size, memory_use);
        let staged = || {
            let mut buffer = allocate(MemoryUse::Gpu)?;
            buffer.staging = Some(Box::new(allocate(MemoryUse::Transfer)?));
            Ok(buffer)
        };
        let buffer = match memory_use.may_need_staging() {
            false => allocate(memory_use),
            // Strict mode stages on every device, so that a missing upload or download shows.
            true if device.adapter.strict => staged(),
            true => match allocate(memory_use) {
                Err(vk::Result::ERROR_FEATURE_NOT_PRESENT | vk::Result::ERROR_OUT_OF_DEVICE_MEMORY) => staged(),
                direct => direct,
            },
        }?;
        if let Some(staging) = &buffer.staging {
            device.name(staging.raw, format_args!("{name} (staging)"))?;
        }
        device.name(buffer.raw, name).map(|()| buffer)
    }

    fn allocate(device: &Arc<Device>, size: u64, memory_use: MemoryUse) -> VkResult<Self> {
        use vk::BufferUsageFlags as Usage;
        let geometry = Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER | Usage::INDIRECT_BUFFER;
        let usage =
            Usage::TRANSFER_SRC | Usage::TRANSFER_DST | Usage::UNIFORM_BUFFER | Usage::STORAGE_BUFFER | geometry;
        let info = vk::BufferCreateInfo::default().size(size).usage(usage);
        // SAFETY: the size is not zero, and the usage needs no feature.
        let create = |request: &_| unsafe { device.allocator.create_buffer_with_alignment(&info, request, 64) };
        let (raw, memory) = Memory::allocate(device, memory_use, create)?;
        let has_cache = device.adapter.strict && memory_use != MemoryUse::Gpu;
        Ok(Self { raw, size, memory, staging: None, cache: has_cache.then(|| vec![0; size.div_ceil(16) as usize]) })
    }

    /// A copy of `bytes` that the GPU can copy from.
    pub fn holding(device: &Arc<Device>, bytes: &[u8]) -> Result<Self> {
        let mut buffer = Self::new(device, "Staging", bytes.len() as u64, MemoryUse::Transfer)?;
        buffer.write(bytes).map(|()| buffer)
    }

    /// The bytes that it can be bound with as a storage buffer.
    pub fn storage_range(&self) -> u64 {
        self.size.min(self.memory.device.adapter.limits.buffer_size.into())
    }

    /// The buffer that is mapped: the staging buffer, or else this one.
    #[inline]
    fn host_side(&mut self) -> &mut Self {
        match self.staging {
            Some(ref mut staging) => staging,
            None => self,
        }
    }

    /// The mapping, and the strict mode's copy of it. The GPU must not be using the buffer.
    fn views(&mut self) -> (&mut [u8], Option<&mut [u8]>) {
        let Self { memory, size, cache, .. } = self.host_side();
        let (start, size) = (memory.mapped.expect("the buffer is mapped"), *size as usize);
        // SAFETY: the mapping covers the buffer, lives as long as `self`, and is borrowed only here.
        let mapping = unsafe { std::slice::from_raw_parts_mut(start.as_ptr(), size) };
        (mapping, cache.as_mut().map(|cache| &mut bytemuck::cast_slice_mut(cache)[..size]))
    }

    /// A buffer for `MemoryUse::Upload` may be write-combined, so fill that with `write`.
    pub fn bytes(&mut self) -> &mut [u8] {
        let (mapping, cache) = self.views();
        cache.unwrap_or(mapping)
    }

    /// Replaces the first bytes, and flushes them.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.bytes()[..bytes.len()].copy_from_slice(bytes);
        self.flush(bytes.len())
    }

    /// Makes the first `length` bytes available to the GPU.
    pub fn flush(&mut self, length: usize) -> Result<()> {
        let host = self.host_side();
        if host.memory.coherent {
            return Ok(());
        }
        if let (mapping, Some(cache)) = host.views() {
            mapping[..length].copy_from_slice(&cache[..length]);
        }
        Ok(host.memory.device.allocator.flush_allocation(&host.memory.allocation, 0, length as u64)?)
    }

    /// Precedes the GPU's writing of the first `length` bytes. Whatever had the memory before may have left writes in
    /// the host's cache, which would land on top of them.
    pub fn prepare_download(&mut self, length: usize) -> Result<()> {
        self.flush(length)
    }

    /// The first `length` bytes, as the GPU wrote them.
    pub fn fetch(&mut self, length: usize) -> Result<&[u8]> {
        let host = self.host_side();
        host.memory.device.allocator.invalidate_allocation(&host.memory.allocation, 0, length as u64)?;
        if let (mapping, Some(cache)) = host.views() {
            cache[..length].copy_from_slice(&mapping[..length]);
        }
        Ok(&host.bytes()[..length])
    }

    /// The copy that takes the first `length` bytes to the GPU, where one is needed. It is rounded up to an eighth of
    /// the buffer, so that a recording of it also serves for slightly different lengths.
    pub fn upload(&self, length: u64) -> Option<StagedUpload> {
        let (source, destination) = (self.staging.as_ref().filter(|_| length > 0)?.raw, self.raw);
        Some(StagedUpload { source, destination, size: length.next_multiple_of(self.size.div_ceil(8)).min(self.size) })
    }

    /// Lets `fetch` see what earlier commands wrote to the first `length` bytes, once the submit has finished.
    pub fn record_download(&self, recorder: &mut Recorder, length: u64) {
        let mut written = (S::ALL_COMMANDS, A::MEMORY_WRITE);
        if let Some(staging) = &self.staging {
            recorder.memory_barrier(std::mem::replace(&mut written, COPY_WRITE), (S::COPY, A::TRANSFER_READ));
            let region = vk::BufferCopy::default().size(length);
            // SAFETY: the region lies in both buffers, which live until the submit has finished.
            unsafe { recorder.copy_buffer(self.raw, staging.raw, &[region]) }
        }
        recorder.memory_barrier(written, (S::HOST, A::HOST_READ));
    }
}

/// A copy from a staging buffer to the buffer that it belongs to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct StagedUpload {
    source: vk::Buffer,
    destination: vk::Buffer,
    size: u64,
}

/// Records the copies, and one barrier before all later commands. No earlier submit may still be using their buffers.
/// The statistics leave that barrier out, so that a frame has the same counts on every device.
pub(crate) fn record_staged_uploads(recorder: &mut Recorder, uploads: &[Option<StagedUpload>]) {
    for &StagedUpload { source, destination, size } in uploads.iter().flatten() {
        let region = vk::BufferCopy::default().size(size);
        // SAFETY: the region lies in both buffers, and a recording is not submitted after either is destroyed.
        unsafe { recorder.copy_buffer(source, destination, &[region]) }
    }
    if uploads.iter().any(Option::is_some) {
        let statistics = recorder.statistics;
        recorder.memory_barrier(COPY_WRITE, (S::ALL_COMMANDS, A::MEMORY_READ));
        recorder.statistics = statistics;
    }
}

impl Staging for Buffer {}

impl AsRef<[u8]> for Buffer {
    fn as_ref(&self) -> &[u8] {
        let Self { memory, size, cache, .. } = self.staging.as_deref().unwrap_or(self);
        let (start, size) = (memory.mapped.expect("the buffer is mapped"), *size as usize);
        // SAFETY: the mapping covers the buffer, lives as long as `self`, and is written only through `&mut self`.
        let mapping = unsafe { std::slice::from_raw_parts(start.as_ptr(), size) };
        cache.as_ref().map_or(mapping, |cache| &bytemuck::cast_slice(cache)[..size])
    }
}

impl AsMut<[u8]> for Buffer {
    fn as_mut(&mut self) -> &mut [u8] {
        self.bytes()
    }
}

/// Moves a long patch to memory that the GPU can copy from, so that the submit will not have to.
pub(crate) fn stage_early(device: &Arc<Device>, patch: &mut Patch) -> Result<()> {
    const LONG: usize = 64 << 10;
    if patch.len() >= LONG {
        *patch = Patch::Staged(Box::new(Buffer::holding(device, patch)?), patch.len());
    }
    Ok(())
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: a buffer that the GPU has used is dropped only after it was retired.
        unsafe { self.memory.device.api().destroy_buffer(self.raw, None) }
    }
}
