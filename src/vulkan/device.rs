//! The logical device, its queue, its memory allocator and its timeline.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering, Ordering::Relaxed};

use ash::vk;

use super::Diagnostics;
use super::instance::Instance;
use super::select::Adapter;
use crate::base::{Error, Result, Status};

/// Destroys the device and its timeline, after the allocator and before the instance.
struct Logical {
    raw: ash::Device,
    timeline: vk::Semaphore,
}

pub(crate) struct Device {
    pub(super) allocator: vk_mem::Allocator,
    logical: Logical,
    instance: Instance,
    pub adapter: Adapter,
    pub(super) queue: vk::Queue,
    calls: AtomicU64,
    /// The greatest timeline value that was seen to have finished.
    completed: AtomicU64,
    pub(super) memory_bytes: AtomicU64,
}

impl Device {
    pub fn new(name: &str, validation: bool, strict: bool) -> Result<Arc<Self>> {
        let instance = Instance::new(validation)?;
        let adapter = Adapter::select(&instance, name, strict)?;
        let mut features = adapter.features;
        let queues =
            [vk::DeviceQueueCreateInfo::default().queue_family_index(adapter.queue_family).queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_features(&features.core);
        let info = info.push_next(&mut features.v11).push_next(&mut features.v12).push_next(&mut features.v13);
        let mut timeline = vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);

        // SAFETY: the adapter offers this queue and these features. Fields drop in order, so each of the allocator,
        // the device and the instance is outlived by the next.
        unsafe {
            let raw = instance.create_device(adapter.physical, &info, None)?;
            let mut logical = Logical { raw, timeline: vk::Semaphore::null() };
            logical.timeline =
                logical.raw.create_semaphore(&vk::SemaphoreCreateInfo::default().push_next(&mut timeline), None)?;
            let mut allocator = vk_mem::AllocatorCreateInfo::new(&instance, &logical.raw, adapter.physical);
            allocator.vulkan_api_version = vk::API_VERSION_1_3;
            let allocator = vk_mem::Allocator::new(allocator)?;
            let queue = logical.raw.get_device_queue(adapter.queue_family, 0);
            Ok(Arc::new(Self {
                allocator,
                logical,
                instance,
                adapter,
                queue,
                calls: 0.into(),
                completed: 0.into(),
                memory_bytes: 0.into(),
            }))
        }
    }

    /// The device, for one call, which is counted.
    #[inline]
    pub(super) fn api(&self) -> &ash::Device {
        self.calls.fetch_add(1, Relaxed);
        &self.logical.raw
    }

    pub fn call_count(&self) -> u64 {
        self.calls.load(Relaxed)
    }

    pub(super) fn timeline(&self) -> vk::Semaphore {
        self.logical.timeline
    }

    pub fn diagnostics(&self) -> Diagnostics {
        self.instance.diagnostics.clone()
    }

    /// Blocks until the submit with this timeline value has finished. It needs no lock.
    pub fn wait(&self, value: u64) -> Result<()> {
        if value <= self.completed() {
            return Ok(());
        }
        let (semaphores, values) = ([self.timeline()], [value]);
        let info = vk::SemaphoreWaitInfo::default().semaphores(&semaphores).values(&values);
        // SAFETY: the semaphore is a timeline of this device. The call is not counted: it is no part of a submit.
        unsafe { self.logical.raw.wait_semaphores(&info, u64::MAX) }?;
        self.completed.fetch_max(value, Ordering::AcqRel);
        Ok(())
    }

    /// The last timeline value that is known to have finished.
    pub fn completed(&self) -> u64 {
        self.completed.load(Ordering::Acquire)
    }

    /// The same, after asking the device unless `wanted` is known to have finished already.
    pub fn poll(&self, wanted: u64) -> Result<u64> {
        if wanted > self.completed() {
            // SAFETY: the semaphore is a timeline of this device.
            let value = unsafe { self.api().get_semaphore_counter_value(self.timeline()) }?;
            self.completed.fetch_max(value.min(wanted), Ordering::AcqRel);
        }
        Ok(self.completed())
    }
}

impl Drop for Logical {
    fn drop(&mut self) {
        // SAFETY: every other object holds the device alive, so all are gone.
        unsafe {
            self.raw.destroy_semaphore(self.timeline, None);
            self.raw.destroy_device(None);
        }
    }
}

#[doc(hidden)]
impl From<vk::Result> for Error {
    fn from(result: vk::Result) -> Self {
        let status = match result {
            vk::Result::ERROR_OUT_OF_HOST_MEMORY | vk::Result::ERROR_OUT_OF_DEVICE_MEMORY => Status::OutOfMemory,
            vk::Result::ERROR_DEVICE_LOST => Status::DeviceLost,
            _ => Status::Internal,
        };
        Self::new(status, format_args!("Vulkan failed with {result:?}"))
    }
}
