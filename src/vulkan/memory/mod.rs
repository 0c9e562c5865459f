//! Allocations, and the policy that chooses their memory types.
//!
//! A caller says how the CPU and the GPU use a resource, and never which memory it wants. Two rules then hold on every
//! device that has such memory: what the GPU accesses at random is device-local, and what the CPU reads is cached.

mod buffer;
mod image;
mod image_copies;
mod mapped;
mod pool;

pub(crate) use buffer::{Buffer, StagedUpload, record_staged_uploads, stage_early};
pub(crate) use image::{Image, our_usage};
pub(crate) use mapped::Mapped;
pub(crate) use pool::BufferPool;

use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use ash::prelude::VkResult;
use ash::vk::{self, MemoryPropertyFlags as Flags};
use vk_mem::{AllocationCreateFlags, AllocationCreateInfo, MemoryUsage};

use super::device::Device;

/// How the CPU and the GPU use a resource.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MemoryUse {
    /// Only the GPU accesses it.
    Gpu,
    /// The CPU reads and writes it. The GPU passes over it once, in order, which the bus does well.
    Transfer,
    /// The CPU only writes it, in order. The GPU reads it at random.
    Upload,
    /// Both read and write it at random.
    Shared,
}

impl MemoryUse {
    /// The requests to try in turn. Where no memory type meets one, the allocator moves on to the next.
    fn requests(self) -> &'static [(MemoryUsage, Flags)] {
        const MAPPABLE: Flags = Flags::from_raw(Flags::DEVICE_LOCAL.as_raw() | Flags::HOST_VISIBLE.as_raw());
        const UNIFIED: Flags = Flags::from_raw(MAPPABLE.as_raw() | Flags::HOST_CACHED.as_raw());
        const ANY: Flags = Flags::empty();
        match self {
            Self::Gpu => &[(MemoryUsage::AutoPreferDevice, ANY)],
            // Vulkan does not promise cached memory. Where there is some, running out of it is an error.
            Self::Transfer => &[(MemoryUsage::AutoPreferHost, Flags::HOST_CACHED), (MemoryUsage::AutoPreferHost, ANY)],
            Self::Upload => &[(MemoryUsage::AutoPreferDevice, MAPPABLE)],
            Self::Shared => &[(MemoryUsage::AutoPreferDevice, UNIFIED)],
        }
    }

    /// Whether a device may lack a memory type that suits both sides, so that the resource needs a copy on each.
    pub fn may_need_staging(self) -> bool {
        matches!(self, Self::Upload | Self::Shared)
    }

    fn flags(self) -> AllocationCreateFlags {
        use AllocationCreateFlags as Create;
        match self {
            Self::Gpu => Create::empty(),
            Self::Transfer | Self::Shared => Create::MAPPED | Create::HOST_ACCESS_RANDOM,
            // A driver may let a mappable window overflow into host memory, so the allocator stops short of its end.
            Self::Upload => Create::MAPPED | Create::HOST_ACCESS_SEQUENTIAL_WRITE | Create::WITHIN_BUDGET,
        }
    }
}

/// One allocation, counted in the device's total. The buffer or image on it is destroyed first.
pub(super) struct Memory {
    pub device: Arc<Device>,
    pub allocation: vk_mem::Allocation,
    pub size: u64,
    pub mapped: Option<NonNull<u8>>,
    pub coherent: bool,
}

// SAFETY: the mapping belongs to this value alone, and is written only through `&mut`.
unsafe impl Send for Memory {}

impl Memory {
    /// Has `create` make a buffer or an image in memory that suits this use. Where no memory type does, the error is
    /// `ERROR_FEATURE_NOT_PRESENT`.
    pub fn allocate<T>(
        device: &Arc<Device>,
        memory_use: MemoryUse,
        create: impl Fn(&AllocationCreateInfo) -> VkResult<(T, vk_mem::Allocation)>,
    ) -> VkResult<(T, Self)> {
        const NO_TYPE: vk::Result = vk::Result::ERROR_FEATURE_NOT_PRESENT;
        let mut attempts = memory_use.requests().iter().map(|&(usage, required_flags)| {
            create(&AllocationCreateInfo { usage, flags: memory_use.flags(), required_flags, ..Default::default() })
        });
        let (resource, allocation) = attempts.find(|attempt| !matches!(attempt, Err(NO_TYPE))).ok_or(NO_TYPE)??;
        Ok((resource, Self::new(device, allocation)))
    }

    fn new(device: &Arc<Device>, allocation: vk_mem::Allocation) -> Self {
        let info = device.allocator.get_allocation_info(&allocation);
        device.memory_bytes.fetch_add(info.size, Relaxed);
        // SAFETY: the allocator holds these properties for as long as it lives.
        let flags =
            unsafe { device.allocator.get_memory_properties() }.memory_types[info.memory_type as usize].property_flags;
        let coherent = flags.contains(Flags::HOST_COHERENT) && !device.adapter.strict;
        Self {
            device: device.clone(),
            allocation,
            size: info.size,
            mapped: NonNull::new(info.mapped_data.cast()),
            coherent,
        }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.device.memory_bytes.fetch_sub(self.size, Relaxed);
        // SAFETY: the allocation is this allocator's, and the GPU has finished with it.
        unsafe { self.device.allocator.free_memory(&mut self.allocation) }
    }
}
