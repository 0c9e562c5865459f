//! The host's own Vulkan device, queue and semaphores.

use std::ffi::{c_char, c_void};
use std::mem::transmute;
use std::ptr::null;

use ash::vk::{self, Handle};

use super::args::{named_output, reserved, write_sized};
use super::descriptor::{descriptor, descriptor_fields, initialise, write_descriptor};
use super::feature_chain::Links;
use super::guard::guard;
use super::handles::*;
use crate::base::{Result, Status};
use crate::vulkan::{VulkanDevice, VulkanFeatures};

/// A Vulkan function of any type, like PFN_vkVoidFunction.
pub type ScoriaVulkanFunction = Option<unsafe extern "C" fn()>;

/// What Scoria needs of the host's instance and device, beside features.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaVulkanRequirements {
    /// The least VkApplicationInfo::apiVersion.
    pub api_version: u32,
    /// The VkQueueFlags that the queue must have.
    pub queue_flags: u32,
    /// Scoria's windows need those of these that the instance offers.
    pub window_instance_extensions: *const *const c_char,
    /// Scoria's windows need these of the device.
    pub window_device_extensions: *const *const c_char,
    /// The length of `window_instance_extensions`.
    pub window_instance_extension_count: u32,
    /// The length of `window_device_extensions`.
    pub window_device_extension_count: u32,
}

/// The handles of a Vulkan device, and what was enabled on it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaVulkanDevice {
    /// Set by the initialiser.
    pub size: u32,
    /// The VkApplicationInfo::apiVersion that the instance was created with. The default is 1.3.
    pub api_version: u32,
    /// The host's vkGetInstanceProcAddr. With null, the system's loader is used.
    pub get_instance_proc_addr: ScoriaVulkanFunction,
    /// A VkInstance.
    pub instance: *mut c_void,
    /// A VkPhysicalDevice.
    pub physical_device: *mut c_void,
    /// A VkDevice.
    pub device: *mut c_void,
    /// The VkQueue that Scoria submits and presents on. See `scoria_queue_lock`.
    pub queue: *mut c_void,
    /// A VkPhysicalDeviceFeatures2 with what the device was created with. Its chain holds
    /// VkPhysicalDeviceVulkan11Features and the like for 1.2 and 1.3, and on a device with VK_KHR_portability_subset,
    /// such as MoltenVK's, VkPhysicalDevicePortabilitySubsetFeaturesKHR. Other structs are passed over.
    pub enabled_features: *const c_void,
    /// The queue's family.
    pub queue_family: u32,
    /// Must stay 0.
    pub reserved: u32,
}

descriptor_fields!(ScoriaVulkanDevice:
    api_version, get_instance_proc_addr, instance, physical_device, device, queue, enabled_features, queue_family,
    reserved
);

impl Default for ScoriaVulkanDevice {
    fn default() -> Self {
        let defaults = VulkanDevice { api_version: VulkanDevice::API_VERSION, ..VulkanDevice::default() };
        Self::new(&defaults, null())
    }
}

impl ScoriaVulkanDevice {
    fn new(device: &VulkanDevice, enabled_features: *const c_void) -> Self {
        Self {
            size: 0,
            api_version: device.api_version,
            // SAFETY: it is only ever called after it has been cast back.
            get_instance_proc_addr: unsafe {
                transmute::<Option<vk::PFN_vkGetInstanceProcAddr>, ScoriaVulkanFunction>(device.get_instance_proc_addr)
            },
            instance: device.instance.as_raw() as _,
            physical_device: device.physical_device.as_raw() as _,
            device: device.device.as_raw() as _,
            queue: device.queue.as_raw() as _,
            enabled_features,
            queue_family: device.queue_family,
            reserved: 0,
        }
    }

    unsafe fn with_features(&self, features: VulkanFeatures) -> Result<VulkanDevice> {
        reserved(self.reserved)?;
        Ok(VulkanDevice {
            get_instance_proc_addr: transmute::<ScoriaVulkanFunction, Option<vk::PFN_vkGetInstanceProcAddr>>(
                self.get_instance_proc_addr,
            ),
            api_version: self.api_version,
            instance: Handle::from_raw(self.instance as _),
            physical_device: Handle::from_raw(self.physical_device as _),
            device: Handle::from_raw(self.device as _),
            queue: Handle::from_raw(self.queue as _),
            queue_family: self.queue_family,
            features,
        })
    }
}

pub(super) unsafe fn read_device(device: *const ScoriaVulkanDevice) -> Result<VulkanDevice> {
    let device = descriptor(device, "host_device")?;
    device.with_features(Links::find(device.enabled_features.cast_mut(), "enabled_features")?.read())
}

/// What a host's instance and device need. The lists are ours, and last for the process. `size` is `sizeof *out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_vulkan_requirements(out: *mut ScoriaVulkanRequirements, size: usize) -> Status {
    const fn pointers<const N: usize>(names: [&std::ffi::CStr; N]) -> [*const c_char; N] {
        let (mut pointers, mut at) = ([null(); N], 0);
        while at < N {
            pointers[at] = names[at].as_ptr();
            at += 1;
        }
        pointers
    }
    const INSTANCE: &[*const c_char] = &pointers(VulkanDevice::WINDOW_INSTANCE_EXTENSIONS);
    const DEVICE: &[*const c_char] = &pointers(VulkanDevice::WINDOW_DEVICE_EXTENSIONS);
    let requirements = ScoriaVulkanRequirements {
        api_version: VulkanDevice::API_VERSION,
        queue_flags: VulkanDevice::QUEUE_FLAGS.as_raw(),
        window_instance_extensions: INSTANCE.as_ptr(),
        window_device_extensions: DEVICE.as_ptr(),
        window_instance_extension_count: INSTANCE.len() as u32,
        window_device_extension_count: DEVICE.len() as u32,
    };
    guard(|| write_sized(out, size, requirements))
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_vulkan_device_init(out: *mut ScoriaVulkanDevice, size: usize) -> Status {
    initialise(out, size)
}

/// Turns on what Scoria needs or can use in `features`, a chain like `enabled_features`, and turns nothing off. Call it
/// before vkCreateDevice: of `device`, it needs only the instance and the physical device.
/// Fails as unsupported where the physical device does not fit, and says what it lacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_vulkan_enable_features(
    device: *const ScoriaVulkanDevice,
    features: *mut c_void,
) -> Status {
    guard(|| {
        let links = Links::find(features, "features")?;
        let mut device = descriptor(device, "device")?.with_features(links.read())?;
        device.enable_features().and_then(|()| links.write(&device.features, "features"))
    })
}

/// The context's Vulkan handles, with the features that Scoria uses. They last as long as the context. `size` is
/// `sizeof *out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_context_vulkan_device(
    context: ScoriaContext,
    out: *mut ScoriaVulkanDevice,
    size: usize,
) -> Status {
    guard(|| {
        let host = context.host()?;
        write_descriptor(out, size, ScoriaVulkanDevice::new(&host.context.vulkan_device(), host.features.head()))
    })
}

/// The timeline VkSemaphore that every submit signals, and the value of the last one. It is ours; you may wait on it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_context_vulkan_timeline(
    context: ScoriaContext,
    semaphore: *mut u64,
    value: *mut u64,
) -> Status {
    guard(|| {
        let (timeline, submitted) = context.host()?.context.vulkan_timeline()?;
        let (semaphore, value) = (named_output(semaphore, "semaphore")?, named_output(value, "value")?);
        semaphore.write(timeline.as_raw());
        value.write(submitted);
        Ok(())
    })
}

/// Gives this thread the queue until `scoria_queue_unlock`, for your own vkQueueSubmit, vkQueuePresentKHR or
/// vkDeviceWaitIdle. This thread may still make any call, though one on a window that another thread is presenting
/// fails. Only `scoria_submit`, `scoria_warm_up`, `scoria_deferred_render`, `scoria_deferred_warm_up`,
/// `scoria_window_present`, and destroying a window or the context use the queue, so you can guard those with a lock of
/// your own instead. Fails where this thread has the queue already.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_queue_lock(context: ScoriaContext) -> Status {
    guard(|| context.host()?.context.device.queue.hold())
}

/// Gives the queue back. Fails unless this thread has it.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_queue_unlock(context: ScoriaContext) -> Status {
    guard(|| context.host()?.context.device.queue.release())
}

/// Makes all of the next submit wait for a VkSemaphore of yours; `value` is for a timeline. A rejected submit does not
/// wait, so a binary semaphore then stays signalled. Keep the semaphore until the GPU has finished that submit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_wait_semaphore(context: ScoriaContext, semaphore: u64, value: u64) -> Status {
    guard(|| context.host()?.context.wait_semaphore(Handle::from_raw(semaphore), value))
}

/// Makes the next submit signal a VkSemaphore of yours at its end; `value` is for a timeline. A rejected submit
/// signals nothing, so check its status before you wait. Keep the semaphore until the GPU has finished that submit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_signal_semaphore(context: ScoriaContext, semaphore: u64, value: u64) -> Status {
    guard(|| context.host()?.context.signal_semaphore(Handle::from_raw(semaphore), value))
}
