//! Finds out what Vulkan 1.3 devices a program would see.
//!
//! The question goes to a second copy of xtask, because the loader reads its variables from the process, and because
//! a broken driver may print or crash.

use anyhow::Result;
use ash::vk;

use crate::environment::Environment;

/// The hidden command that runs [`report`].
pub const TASK: &str = "probe";

/// A kind of device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    /// One that runs on the CPU.
    Software,
    /// Real hardware.
    Gpu,
}

/// The best device that programs see in this environment.
pub fn best_device(environment: &Environment) -> Result<Option<Device>> {
    // This path still works after cargo has replaced xtask's file, as a build of the whole workspace may.
    let output = environment.command("/proc/self/exe").arg(TASK).output()?;
    let answer = String::from_utf8_lossy(&output.stdout);
    Ok([Device::Gpu, Device::Software].into_iter().find(|kind| answer.lines().any(|line| line == format!("{kind:?}"))))
}

/// Prints the kind of each device, one a line.
pub fn report() -> Result<()> {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    // SAFETY: the library is the Vulkan loader, and `entry` keeps it loaded until the instance is destroyed. The
    // devices come from that instance, and nothing uses it afterwards.
    unsafe {
        let entry = ash::Entry::load()?;
        let instance =
            entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
        for device in instance.enumerate_physical_devices()? {
            let properties = instance.get_physical_device_properties(device);
            if properties.api_version >= vk::API_VERSION_1_3 {
                let is_software = properties.device_type == vk::PhysicalDeviceType::CPU;
                println!("{:?}", if is_software { Device::Software } else { Device::Gpu });
            }
        }
        instance.destroy_instance(None);
    }
    Ok(())
}
