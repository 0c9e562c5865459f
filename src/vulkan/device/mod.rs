//! The logical device, ours or the host's, with its queue, its memory allocator and its timeline.

mod adapter;
mod convert;
mod failures;
mod features;
mod instance;
mod loader;
mod owned;
mod queue;
mod queue_lock;
mod survey;

pub(crate) use adapter::CULL_BUFFERS;
pub(crate) use convert::{Access, image_state, our_format, rect, topology, vertex_format};
pub use features::VulkanFeatures;
pub use instance::Diagnostics;
pub(crate) use owned::Owned;
pub(crate) use queue::{Queue, semaphore_info};
pub(crate) use queue_lock::QueueGuard;
pub use survey::{DeviceFit, DeviceInfo};

use std::ffi::CStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering, Ordering::Relaxed};

use ash::prelude::VkResult;
use ash::vk::Handle;
use ash::{ext, khr, vk};

use self::adapter::{Adapter, format_support};
use self::failures::Loss;
use self::instance::{Instance, offered_of};
use self::queue_lock::QueueLock;
use crate::base::{FormatSupport, Result, c_string, ensure};

/// The handles of a Vulkan device, and what was enabled on it.
#[derive(Clone, Copy, Debug, Default)]
pub struct VulkanDevice {
    /// Finds Vulkan's functions. Without it, the system's loader is used.
    pub get_instance_proc_addr: Option<vk::PFN_vkGetInstanceProcAddr>,
    /// The version that the instance was created for, or any earlier one from 1.3 on.
    pub api_version: u32,
    /// The instance.
    pub instance: vk::Instance,
    /// The physical device.
    pub physical_device: vk::PhysicalDevice,
    /// The logical device.
    pub device: vk::Device,
    /// The queue that Scoria submits and presents on.
    pub queue: vk::Queue,
    /// The queue's family.
    pub queue_family: u32,
    /// The features that the device was created with.
    pub features: VulkanFeatures,
}

impl VulkanDevice {
    /// The least version that an instance must be created for.
    pub const API_VERSION: u32 = vk::API_VERSION_1_3;
    /// What the queue must be able to do.
    pub const QUEUE_FLAGS: vk::QueueFlags =
        vk::QueueFlags::from_raw(vk::QueueFlags::GRAPHICS.as_raw() | vk::QueueFlags::COMPUTE.as_raw());
    /// Windows need those of these that the instance offers.
    pub const WINDOW_INSTANCE_EXTENSIONS: [&CStr; 6] = [
        khr::surface::NAME,
        khr::win32_surface::NAME,
        khr::xlib_surface::NAME,
        khr::xcb_surface::NAME,
        khr::wayland_surface::NAME,
        ext::metal_surface::NAME,
    ];
    /// Windows need these of the device.
    pub const WINDOW_DEVICE_EXTENSIONS: [&CStr; 1] = [khr::swapchain::NAME];

    /// Turns on, in `features`, what Scoria needs or can use on `physical_device`, before the host creates its device.
    /// Where that offers `VK_KHR_portability_subset`, the host must enable the extension too.
    /// Fails where the physical device does not fit, and says what it lacks.
    ///
    /// # Safety
    /// `instance` and `physical_device` are live, and belong together.
    pub unsafe fn enable_features(&mut self) -> Result<()> {
        // SAFETY: the caller's promise.
        let instance = unsafe { Instance::adopt(self) }?;
        self.features.enable(&Adapter::examine(&instance, self.physical_device, None, false)?.features);
        Ok(())
    }
}

/// Destroys the timeline, and the device where it is ours, after the allocator and before the instance.
struct Logical {
    raw: ash::Device,
    timeline: vk::Semaphore,
    owned: bool,
}

pub(crate) struct Device {
    pub(super) allocator: vk_mem::Allocator,
    logical: Logical,
    pub instance: Instance,
    pub adapter: Adapter,
    pub queue: QueueLock,
    /// Where the instance has debug utils.
    pub(super) labels: Option<ext::debug_utils::Device>,
    pub(super) loss: Loss,
    calls: AtomicU64,
    /// The greatest timeline value that was seen to have finished.
    completed: AtomicU64,
    pub memory_bytes: AtomicU64,
}

impl Device {
    pub fn new(name: &str, validation: bool, strict: bool) -> Result<Arc<Self>> {
        let instance = Instance::new(validation)?;
        let adapter = Adapter::select(&instance, name, strict)?;
        // SAFETY: the handle came from this instance.
        let offered = unsafe { instance.enumerate_device_extension_properties(adapter.physical) }?;
        let mut extensions = offered_of(&[khr::portability_subset::NAME], &offered);
        if instance.has(c"vkDestroySurfaceKHR") {
            extensions.extend(offered_of(&VulkanDevice::WINDOW_DEVICE_EXTENSIONS, &offered));
        }
        let queues =
            [vk::DeviceQueueCreateInfo::default().queue_family_index(adapter.queue_family).queue_priorities(&[1.0])];
        let mut features = adapter.features;
        let mut chain = features.chain();
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
        // SAFETY: the adapter offers this queue, these extensions and these features.
        let (raw, queue) = unsafe {
            let raw = instance.create_device(adapter.physical, &info.push_next(&mut chain), None)?;
            let queue = raw.get_device_queue(adapter.queue_family, 0);
            (raw, queue)
        };
        Self::equip(instance, adapter, Logical { raw, timeline: vk::Semaphore::null(), owned: true }, queue)
    }

    /// # Safety
    /// The host's device is as described, and outlives the result.
    pub unsafe fn adopt(host: &VulkanDevice, strict: bool) -> Result<Arc<Self>> {
        ensure!(!host.device.is_null(), InvalidArgument, "the device is null");
        ensure!(!host.queue.is_null(), InvalidArgument, "the queue is null");
        // SAFETY: the caller's promise.
        let instance = unsafe { Instance::adopt(host) }?;
        let adapter =
            Adapter::examine(&instance, host.physical_device, Some((host.queue_family, &host.features)), strict)?;
        // SAFETY: the caller's promise.
        let raw = unsafe { ash::Device::load(instance.fp_v1_0(), host.device) };
        ensure!(has(&instance, &raw, c"vkQueueSubmit2"), Unsupported, "the device lacks Vulkan 1.3's functions");
        Self::equip(instance, adapter, Logical { raw, timeline: vk::Semaphore::null(), owned: false }, host.queue)
    }

    fn equip(instance: Instance, adapter: Adapter, mut logical: Logical, queue: vk::Queue) -> Result<Arc<Self>> {
        let mut timeline = vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
        // SAFETY: fields drop in order, so each of the allocator, the device and the instance is outlived by the next.
        let allocator = unsafe {
            logical.timeline =
                logical.raw.create_semaphore(&vk::SemaphoreCreateInfo::default().push_next(&mut timeline), None)?;
            let mut allocator = vk_mem::AllocatorCreateInfo::new(&instance, &logical.raw, adapter.physical);
            allocator.vulkan_api_version = VulkanDevice::API_VERSION;
            vk_mem::Allocator::new(allocator)?
        };
        let (queue, (loss, calls, completed, memory_bytes)) = (QueueLock::new(queue), Default::default());
        let has_labels = instance.has(c"vkSubmitDebugUtilsMessageEXT")
            && has(&instance, &logical.raw, c"vkCmdEndDebugUtilsLabelEXT");
        let labels = has_labels.then(|| ext::debug_utils::Device::new(&instance, &logical.raw));
        Ok(Arc::new(Self {
            allocator,
            logical,
            instance,
            adapter,
            queue,
            labels,
            loss,
            calls,
            completed,
            memory_bytes,
        }))
    }

    pub fn describe(&self) -> VulkanDevice {
        VulkanDevice {
            get_instance_proc_addr: Some(self.instance.entry.static_fn().get_instance_proc_addr),
            api_version: VulkanDevice::API_VERSION,
            instance: self.instance.handle(),
            physical_device: self.adapter.physical,
            device: self.logical.raw.handle(),
            queue: self.queue.raw,
            queue_family: self.adapter.queue_family,
            features: self.adapter.features,
        }
    }

    pub(super) fn has(&self, function: &CStr) -> bool {
        has(&self.instance, &self.logical.raw, function)
    }

    /// Tells tools and the validation layer what an object is called. Nothing else may be naming or destroying it.
    pub(super) fn name(&self, object: impl Handle, name: impl std::fmt::Display) -> Result<()> {
        let Some(utils) = &self.labels else { return Ok(()) };
        let name = c_string(&name.to_string());
        let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(object).object_name(&name);
        // SAFETY: the object is live, and this device's.
        Ok(unsafe { utils.set_debug_utils_object_name(&info) }?)
    }

    pub(super) fn format_support(&self, format: vk::Format) -> Result<FormatSupport> {
        format_support(&self.instance, self.adapter.physical, format)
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

    pub fn timeline(&self) -> vk::Semaphore {
        self.logical.timeline
    }

    pub fn diagnostics(&self) -> Diagnostics {
        self.instance.diagnostics.clone()
    }

    /// Blocks until the submit with this timeline value has finished. It needs no lock.
    pub fn wait(&self, value: u64) -> Result<()> {
        self.loss.expect_none()?;
        Ok(self.loss.note(self.block_until(value))?)
    }

    /// The same, before destroying what that submit uses. Even a lost device has it in use until it is waited for.
    pub(super) fn outlast(&self, value: u64) {
        self.loss.insist(|| self.block_until(value));
    }

    fn block_until(&self, value: u64) -> VkResult<()> {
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
        self.loss.expect_none()?;
        if wanted > self.completed() {
            // SAFETY: the semaphore is a timeline of this device.
            let value = self.loss.note(unsafe { self.api().get_semaphore_counter_value(self.timeline()) })?;
            self.completed.fetch_max(value.min(wanted), Ordering::AcqRel);
        }
        Ok(self.completed())
    }
}

/// Whether a function can be called, which shows whether its version or extension is enabled.
fn has(instance: &Instance, device: &ash::Device, function: &CStr) -> bool {
    // SAFETY: the device is live, and is this instance's.
    unsafe { instance.get_device_proc_addr(device.handle(), function.as_ptr()) }.is_some()
}

impl Drop for Logical {
    fn drop(&mut self) {
        // SAFETY: every other object holds the device alive, so all are gone.
        unsafe {
            self.raw.destroy_semaphore(self.timeline, None);
            if self.owned {
                self.raw.destroy_device(None);
            }
        }
    }
}
