//! Finds out what Vulkan 1.3 devices a program would see.
//!
//! The question goes to a second copy of xtask, because the loader reads its variables from the process, and because
//! a broken driver may print or crash.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ash::vk;

use crate::environment::Environment;
use crate::files;
use crate::process::XTASK;

/// The hidden command that runs [`report`].
pub const TASK: &str = "probe";

/// The loader's present and former name for the list of drivers to use.
pub const DRIVER_VARIABLES: [&str; 2] = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"];

/// Where drivers are installed: the loader's usual places, and those of NixOS and of NVIDIA's containers.
const DRIVER_FOLDERS: [&str; 5] =
    ["/etc", "/usr/local/share", "/usr/share", "/run/opengl-driver/share", "/usr/local/nvidia/share"];

/// A kind of device, from the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Device {
    /// One that runs on the CPU.
    Software,
    /// A GPU that is integrated or virtual.
    Gpu,
    /// A card with its own memory.
    DiscreteGpu,
}

/// The manifests of the drivers that the user has named, or else of all that are installed.
pub fn driver_manifests() -> Result<Vec<PathBuf>> {
    let places: Vec<_> = match DRIVER_VARIABLES.iter().find_map(env::var_os) {
        Some(named) => env::split_paths(&named).collect(),
        None => DRIVER_FOLDERS.iter().map(|folder| Path::new(folder).join("vulkan/icd.d")).collect(),
    };
    let manifests = |place: PathBuf| if place.is_file() { Ok(vec![place]) } else { files::find(&place, &["json"]) };
    Ok(places.into_iter().map(manifests).collect::<Result<Vec<_>>>()?.concat())
}

/// The best device that programs see in this environment.
pub fn best_device(environment: &Environment) -> Result<Option<Device>> {
    let output = environment.command(XTASK).arg(TASK).output()?;
    let answer = String::from_utf8_lossy(&output.stdout);
    let kinds = [Device::DiscreteGpu, Device::Gpu, Device::Software];
    Ok(kinds.into_iter().find(|kind| answer.lines().any(|line| line == format!("{kind:?}"))))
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
                let kind = match properties.device_type {
                    vk::PhysicalDeviceType::CPU => Device::Software,
                    vk::PhysicalDeviceType::DISCRETE_GPU => Device::DiscreteGpu,
                    _ => Device::Gpu,
                };
                println!("{kind:?}");
            }
        }
        instance.destroy_instance(None);
    }
    Ok(())
}
