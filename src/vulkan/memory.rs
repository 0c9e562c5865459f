//! Buffers and the memory under them.

use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use ash::vk;
use vk_mem::{Alloc, AllocationCreateFlags, AllocationCreateInfo, MemoryUsage};

use super::Device;
use crate::base::{Patch, Result, Staging, ensure};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Device,
    /// Mapped and cached, so that it is cheap to read as well.
    Host,
}

/// One allocation, counted in the device's total. The buffer or image on it is destroyed first.
pub(super) struct Memory {
    pub device: Arc<Device>,
    allocation: vk_mem::Allocation,
    pub size: u64,
    mapped: Option<NonNull<u8>>,
    coherent: bool,
}

// SAFETY: the mapping belongs to this value alone, and is written only through `&mut`.
unsafe impl Send for Memory {}

impl Memory {
    pub fn new(device: &Arc<Device>, allocation: vk_mem::Allocation) -> Self {
        let info = device.allocator.get_allocation_info(&allocation);
        device.memory_bytes.fetch_add(info.size, Relaxed);
        // SAFETY: the allocator holds these properties for as long as it lives.
        let flags =
            unsafe { device.allocator.get_memory_properties() }.memory_types[info.memory_type as usize].property_flags;
        let coherent = flags.contains(vk::MemoryPropertyFlags::HOST_COHERENT) && !device.adapter.strict;
        Self {
            device: device.clone(),
            allocation,
            size: info.size,
            mapped: NonNull::new(info.mapped_data.cast()),
            coherent,
        }
    }

    pub fn request(place: Place) -> AllocationCreateInfo {
        let (usage, flags) = match place {
            Place::Device => (MemoryUsage::AutoPreferDevice, AllocationCreateFlags::empty()),
            Place::Host => {
                (MemoryUsage::AutoPreferHost, AllocationCreateFlags::MAPPED | AllocationCreateFlags::HOST_ACCESS_RANDOM)
            }
        };
        AllocationCreateInfo { usage, flags, ..Default::default() }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.device.memory_bytes.fetch_sub(self.size, Relaxed);
        // SAFETY: the allocation is this allocator's, and the GPU has finished with it.
        unsafe { self.device.allocator.free_memory(&mut self.allocation) }
    }
}

pub(super) struct Buffer {
    pub raw: vk::Buffer,
    pub size: u64,
    memory: Memory,
    /// In strict mode the host sees this copy in place of the mapping, so that a missing flush shows.
    cache: Option<Vec<u128>>,
}

impl Buffer {
    pub fn new(device: &Arc<Device>, size: u64, place: Place) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        let limit = device.adapter.largest_buffer;
        ensure!(size <= limit, LimitExceeded, "that needs a buffer of {size} bytes; the device allows {limit}");
        let geometry = Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER | Usage::INDIRECT_BUFFER;
        let usage =
            Usage::TRANSFER_SRC | Usage::TRANSFER_DST | Usage::UNIFORM_BUFFER | Usage::STORAGE_BUFFER | geometry;
        let info = vk::BufferCreateInfo::default().size(size).usage(usage);
        // SAFETY: the size is not zero, and the usage needs no feature.
        let (raw, allocation) =
            unsafe { device.allocator.create_buffer_with_alignment(&info, &Memory::request(place), 64) }?;
        let cache = (device.adapter.strict && place == Place::Host).then(|| vec![0; size.div_ceil(16) as usize]);
        Ok(Self { raw, size, memory: Memory::new(device, allocation), cache })
    }

    /// A copy of `bytes` that the GPU can read.
    pub fn holding(device: &Arc<Device>, bytes: &[u8]) -> Result<Self> {
        let mut buffer = Self::new(device, bytes.len() as u64, Place::Host)?;
        buffer.bytes().copy_from_slice(bytes);
        buffer.flush(bytes.len()).map(|()| buffer)
    }

    /// The mapping, and the strict mode's copy of it. The GPU must not be using the buffer.
    fn views(&mut self) -> (&mut [u8], Option<&mut [u8]>) {
        let (start, size) = (self.memory.mapped.expect("the buffer is in host memory"), self.size as usize);
        // SAFETY: the mapping covers the buffer, lives as long as `self`, and is borrowed only here.
        let mapping = unsafe { std::slice::from_raw_parts_mut(start.as_ptr(), size) };
        (mapping, self.cache.as_mut().map(|cache| &mut bytemuck::cast_slice_mut(cache)[..size]))
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        let (mapping, cache) = self.views();
        cache.unwrap_or(mapping)
    }

    /// Shows the GPU the first `length` bytes.
    pub fn flush(&mut self, length: usize) -> Result<()> {
        if self.memory.coherent {
            return Ok(());
        }
        if let (mapping, Some(cache)) = self.views() {
            mapping[..length].copy_from_slice(&cache[..length]);
        }
        Ok(self.memory.device.allocator.flush_allocation(&self.memory.allocation, 0, length as u64)?)
    }

    /// Precedes the GPU's writing of the first `length` bytes. Whatever had the memory before may have left writes in
    /// the host's cache, which would land on top of them.
    pub fn prepare_landing(&mut self, length: usize) -> Result<()> {
        self.flush(length)
    }

    /// The first `length` bytes, as the GPU wrote them.
    pub fn fetch(&mut self, length: usize) -> Result<&[u8]> {
        self.memory.device.allocator.invalidate_allocation(&self.memory.allocation, 0, length as u64)?;
        if let (mapping, Some(cache)) = self.views() {
            cache[..length].copy_from_slice(&mapping[..length]);
        }
        Ok(&self.bytes()[..length])
    }
}

impl Staging for Buffer {}

impl AsRef<[u8]> for Buffer {
    fn as_ref(&self) -> &[u8] {
        let (start, size) = (self.memory.mapped.expect("the buffer is in host memory"), self.size as usize);
        // SAFETY: the mapping covers the buffer, lives as long as `self`, and is written only through `&mut self`.
        let mapping = unsafe { std::slice::from_raw_parts(start.as_ptr(), size) };
        self.cache.as_ref().map_or(mapping, |cache| &bytemuck::cast_slice(cache)[..size])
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
