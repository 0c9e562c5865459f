//! Puts a test's own functions in the place of some of Vulkan's, as a layer would. Each thread has its own.

use std::cell::RefCell;
use std::ffi::{CStr, c_char};
use std::mem::transmute;

use scoria::VulkanDevice;
use scoria::ash::{self, vk};

use super::Host;

/// The name of a Vulkan function, and a function with its signature.
pub type StandIn = (&'static CStr, *const ());

struct Shim {
    stand_ins: Vec<StandIn>,
    find: vk::PFN_vkGetInstanceProcAddr,
    instance: ash::Instance,
    device: ash::Device,
}

thread_local! {
    static SHIM: RefCell<Option<Shim>> = const { RefCell::new(None) };
}

impl Host {
    /// The host's device, for a context that is to call these functions.
    pub fn with_stand_ins(&self, stand_ins: &[StandIn]) -> VulkanDevice {
        SHIM.set(Some(Shim {
            stand_ins: [stand_ins, &[(c"vkGetDeviceProcAddr", device_function as _)]].concat(),
            find: self.vulkan.get_instance_proc_addr.unwrap(),
            instance: self.instance.clone(),
            device: self.device.clone(),
        }));
        VulkanDevice { get_instance_proc_addr: Some(instance_function), ..self.vulkan }
    }
}

/// Lets a stand-in call the functions under the shim.
pub fn real<T>(call: impl FnOnce(&ash::Instance, &ash::Device) -> T) -> T {
    shim(|shim| call(&shim.instance, &shim.device))
}

/// Does the work of a stand-in for `vkGetPhysicalDeviceProperties2` that changes the properties of Vulkan 1.2.
pub fn edit_properties(
    device: vk::PhysicalDevice,
    out: &mut vk::PhysicalDeviceProperties2,
    edit: impl Fn(&mut vk::PhysicalDeviceVulkan12Properties),
) {
    // SAFETY: the arguments are the caller's, and each struct in the chain is of the type that it states.
    unsafe {
        real(|instance, _| instance.get_physical_device_properties2(device, out));
        let mut next = out.p_next.cast::<vk::BaseOutStructure>();
        while let Some(&vk::BaseOutStructure { s_type, p_next, .. }) = next.as_ref() {
            if s_type == vk::StructureType::PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES {
                edit(&mut *next.cast());
            }
            next = p_next;
        }
    }
}

fn shim<T>(call: impl FnOnce(&Shim) -> T) -> T {
    SHIM.with_borrow(|shim| call(shim.as_ref().unwrap()))
}

fn stand_in(name: *const c_char) -> vk::PFN_vkVoidFunction {
    // SAFETY: Vulkan passes C strings.
    let name = unsafe { CStr::from_ptr(name) };
    let (_, function) = shim(|shim| shim.stand_ins.iter().copied().find(|(known, _)| *known == name))?;
    // SAFETY: each function has the signature of its Vulkan namesake, as which it is called.
    unsafe { transmute::<*const (), vk::PFN_vkVoidFunction>(function) }
}

extern "system" fn instance_function(instance: vk::Instance, name: *const c_char) -> vk::PFN_vkVoidFunction {
    // SAFETY: the arguments are the caller's.
    stand_in(name).or_else(|| shim(|shim| unsafe { (shim.find)(instance, name) }))
}

extern "system" fn device_function(device: vk::Device, name: *const c_char) -> vk::PFN_vkVoidFunction {
    // SAFETY: the arguments are the caller's.
    stand_in(name).or_else(|| real(|instance, _| unsafe { instance.get_device_proc_addr(device, name) }))
}
