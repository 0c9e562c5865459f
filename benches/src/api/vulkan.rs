//! What a host's own Vulkan code would make, so that the sweep's hosts need none: `SweepVulkan` in `sweep.h`.
//!
//! Each function takes live handles, and destroys only what is no longer in use.

use std::sync::LazyLock;

use ash::{Device, Entry, Instance, ext, khr, vk};

// SAFETY: it is the system's loader, which the hosts' library loads too.
static ENTRY: LazyLock<Entry> = LazyLock::new(|| unsafe { Entry::load() }.expect("there is no Vulkan loader"));

#[repr(C)]
pub struct Vulkan<'a> {
    create_surface: unsafe extern "C" fn(vk::Instance) -> vk::SurfaceKHR,
    destroy_surface: unsafe extern "C" fn(vk::Instance, vk::SurfaceKHR),
    create_timeline: unsafe extern "C" fn(vk::Instance, vk::Device) -> vk::Semaphore,
    destroy_timeline: unsafe extern "C" fn(vk::Instance, vk::Device, vk::Semaphore),
    features: &'a mut vk::PhysicalDeviceFeatures2<'a>,
}

impl Vulkan<'_> {
    pub fn with<T>(call: impl FnOnce(Vulkan) -> T) -> T {
        let mut one = vk::PhysicalDeviceVulkan11Features::default();
        let mut two = vk::PhysicalDeviceVulkan12Features::default();
        let mut three = vk::PhysicalDeviceVulkan13Features::default();
        let features =
            &mut vk::PhysicalDeviceFeatures2::default().push_next(&mut one).push_next(&mut two).push_next(&mut three);
        call(Vulkan { create_surface, destroy_surface, create_timeline, destroy_timeline, features })
    }
}

pub fn has_headless_surfaces() -> bool {
    // SAFETY: the call needs nothing but the loader.
    let offered = unsafe { ENTRY.enumerate_instance_extension_properties(None) }.unwrap_or_default();
    offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(ext::headless_surface::NAME))
}

unsafe extern "C" fn create_surface(instance: vk::Instance) -> vk::SurfaceKHR {
    // SAFETY: the instance is live, and Scoria enables the extension wherever it is offered.
    let surface = unsafe {
        ext::headless_surface::Instance::new(&ENTRY, &Instance::load(ENTRY.static_fn(), instance))
            .create_headless_surface(&Default::default(), None)
    };
    surface.expect("cannot create a headless surface")
}

unsafe extern "C" fn destroy_surface(instance: vk::Instance, surface: vk::SurfaceKHR) {
    // SAFETY: the surface is the instance's, and its window has been destroyed.
    unsafe {
        khr::surface::Instance::new(&ENTRY, &Instance::load(ENTRY.static_fn(), instance)).destroy_surface(surface, None)
    }
}

unsafe fn load(instance: vk::Instance, device: vk::Device) -> Device {
    // SAFETY: both are live.
    unsafe { Device::load(Instance::load(ENTRY.static_fn(), instance).fp_v1_0(), device) }
}

unsafe extern "C" fn create_timeline(instance: vk::Instance, device: vk::Device) -> vk::Semaphore {
    let mut timeline = vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
    let info = vk::SemaphoreCreateInfo::default().push_next(&mut timeline);
    // SAFETY: both are live, and Scoria's device has timelines.
    unsafe { load(instance, device).create_semaphore(&info, None) }.expect("cannot create a semaphore")
}

unsafe extern "C" fn destroy_timeline(instance: vk::Instance, device: vk::Device, semaphore: vk::Semaphore) {
    // SAFETY: the semaphore is the device's, which is idle.
    unsafe { load(instance, device).destroy_semaphore(semaphore, None) }
}
