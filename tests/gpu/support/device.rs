//! What the device under test has and promises, and the record of the checks that are skipped for want of a feature.

use std::fs::OpenOptions;
use std::io::Write;

use scoria::ash::{self, vk};

use super::{Gpu, is_strict};

/// Returns `is_present`. Where that is false, the caller skips a check, so `TEST: FEATURE` is appended to the file that
/// `SCORIA_TEST_SKIPS` names. Call it on the test's own thread, whose name is the test's.
#[must_use]
pub fn has_or_skips(is_present: bool, feature: &str) -> bool {
    if !is_present && let Some(path) = std::env::var_os("SCORIA_TEST_SKIPS") {
        let line = format!("{}: {feature}\n", std::thread::current().name().expect("a test's thread has a name"));
        // One write, since other tests append to the same file.
        OpenOptions::new().create(true).append(true).open(path).unwrap().write_all(line.as_bytes()).unwrap();
    }
    is_present
}

impl Gpu {
    /// Whether the context lets the GPU give the count of a draw's commands.
    pub fn has_draw_count(&self) -> bool {
        self.vulkan_device().features.v12.draw_indirect_count == vk::TRUE && !is_strict()
    }

    /// What the driver states of the physical device.
    pub fn properties(&self) -> (vk::PhysicalDeviceLimits, vk::PhysicalDeviceVulkan11Properties<'static>) {
        let (vulkan, mut v11) = (self.vulkan_device(), vk::PhysicalDeviceVulkan11Properties::default());
        let functions = ash::StaticFn { get_instance_proc_addr: vulkan.get_instance_proc_addr.unwrap() };
        let mut query = vk::PhysicalDeviceProperties2::default().push_next(&mut v11);
        // SAFETY: the handles last as long as the context.
        unsafe {
            let instance = ash::Instance::load(&functions, vulkan.instance);
            instance.get_physical_device_properties2(vulkan.physical_device, &mut query);
        }
        (query.properties.limits, v11)
    }
}
