//! What the real driver beneath the stand-in must have for some tests. Each function records a skip where it lacks that.

use scoria::ash::{self, ext, vk};

use crate::support::has_or_skips;

/// Another card's memory types can be forged, and blocks of memory accounted for, only where one type holds everything.
pub fn has_one_memory_type() -> bool {
    crate::loader::install();
    let device = scoria::DeviceInfo::all().unwrap().into_iter().find(|device| device.fit.is_ok()).unwrap();
    has_or_skips(device.kind == vk::PhysicalDeviceType::CPU, "the single memory type of a software driver")
}

pub fn has_headless_surfaces() -> bool {
    crate::loader::install();
    // SAFETY: the loader stays loaded, and the query needs no instance.
    let offered = unsafe { ash::Entry::load().unwrap().enumerate_instance_extension_properties(None).unwrap() };
    let is_offered = offered.iter().any(|found| found.extension_name_as_c_str() == Ok(ext::headless_surface::NAME));
    has_or_skips(is_offered, "VK_EXT_headless_surface")
}
