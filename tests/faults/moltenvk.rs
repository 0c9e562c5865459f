//! Has the driver pass for MoltenVK: it gives that driver's id, offers `VK_KHR_portability_subset`, and notes what
//! MoltenVK would have to translate. The real driver never hears of the extension.

use std::ffi::CStr;

use scoria::ash::khr::portability_subset;
use scoria::ash::vk::{self, TaggedStructure};

use crate::driver::driver;
use crate::layer::Arguments;

pub type Subset = vk::PhysicalDevicePortabilitySubsetFeaturesKHR<'static>;

pub const COUNTED_DRAW: &str = "vkCmdDrawIndexedIndirectCount";

#[derive(Default)]
pub struct MoltenVk {
    /// Leaves the real driver's id, to show what that id changes.
    pub keeps_driver_id: bool,
    pub offered: Subset,
    /// For each device that was created: whether the extension was enabled, and its features.
    pub devices: Vec<(bool, Subset)>,
    pub modules: Vec<Vec<u32>>,
    pub counted_draws: u32,
}

pub fn moltenvk<T>(call: impl FnOnce(&mut MoltenVk) -> T) -> T {
    driver(|driver| call(driver.moltenvk.as_mut().unwrap()))
}

/// Passes a call on to `real`, as MoltenVK would answer it.
///
/// # Safety
/// The arguments are those of a valid call to the function of this name.
pub unsafe fn answer(name: &str, mut arguments: Arguments, real: impl Fn(Arguments) -> vk::Result) -> vk::Result {
    let [_, first, second, third, ..] = arguments;
    // SAFETY: the caller's promise. Each argument is read as the type that its function gives it.
    unsafe {
        match name {
            "vkEnumerateDeviceExtensionProperties" => {
                let (result, count) = (real(arguments), &mut *(second as *mut u32));
                if third != 0 {
                    let added = vk::ExtensionProperties::default().extension_name(portability_subset::NAME).unwrap();
                    *(third as *mut vk::ExtensionProperties).add(*count as usize) = added;
                }
                *count += 1;
                return result;
            }
            "vkGetPhysicalDeviceProperties2" if !moltenvk(|it| it.keeps_driver_id) => {
                let result = real(arguments);
                if let Some(link) = link_to::<vk::PhysicalDeviceVulkan12Properties>(first) {
                    (**link).driver_id = vk::DriverId::MOLTENVK;
                }
                return result;
            }
            "vkGetPhysicalDeviceFeatures2" => {
                let (result, subset) = without_subset(first, || real(arguments));
                subset.into_iter().for_each(|out| *out = Subset { p_next: out.p_next, ..moltenvk(|it| it.offered) });
                return result;
            }
            "vkCreateDevice" => {
                let mut info = *(first as *const vk::DeviceCreateInfo);
                let asked =
                    std::slice::from_raw_parts(info.pp_enabled_extension_names, info.enabled_extension_count as _);
                let others = asked.iter().copied().filter(|&name| CStr::from_ptr(name) != portability_subset::NAME);
                let others = Vec::from_iter(others);
                info = info.enabled_extension_names(&others);
                arguments[1] = &raw mut info as usize;
                let (result, subset) = without_subset(arguments[1], || real(arguments));
                moltenvk(|it| it.devices.push((others.len() < asked.len(), subset.copied().unwrap_or_default())));
                return result;
            }
            "vkCreateShaderModule" => {
                let info = *(first as *const vk::ShaderModuleCreateInfo);
                moltenvk(|it| it.modules.push(std::slice::from_raw_parts(info.p_code, info.code_size / 4).into()));
            }
            COUNTED_DRAW => moltenvk(|it| it.counted_draws += 1),
            _ => {}
        }
        real(arguments)
    }
}

/// The `pNext` that points at the struct of this type, in the chain that starts at `head`.
unsafe fn link_to<T: TaggedStructure>(head: usize) -> Option<*mut *mut T> {
    let mut current = head as *mut vk::BaseOutStructure;
    // SAFETY: the caller gives a valid chain.
    unsafe {
        while (*current).p_next.as_ref()?.s_type != T::STRUCTURE_TYPE {
            current = (*current).p_next;
        }
        Some((&raw mut (*current).p_next).cast())
    }
}

/// Makes a call while the subset's struct is out of the chain, and gives that struct too.
unsafe fn without_subset<'a>(head: usize, call: impl FnOnce() -> vk::Result) -> (vk::Result, Option<&'a mut Subset>) {
    // SAFETY: the caller gives a valid chain, which nothing else is reading, and it is put back as it was.
    unsafe {
        let Some(link) = link_to::<Subset>(head) else { return (call(), None) };
        let subset = link.replace((**link).p_next.cast());
        let result = call();
        *link = subset;
        (result, Some(&mut *subset))
    }
}
