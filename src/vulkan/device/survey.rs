//! Lists the machine's devices, as the choice of one sees them.

use ash::vk;

use super::adapter::{Adapter, ranked_devices};
use super::instance::Instance;
use crate::base::{Limits, Result};

/// One of the machine's Vulkan devices.
#[derive(Clone, Debug)]
pub struct DeviceInfo {
    /// Any part of it picks the device for a context.
    pub name: String,
    /// Such as a discrete GPU.
    pub kind: vk::PhysicalDeviceType,
    /// The newest Vulkan that it has, as Vulkan packs it.
    pub api_version: u32,
    /// What a context has on it, or the error that asking for one gives.
    pub fit: Result<DeviceFit>,
}

/// What a context has on a device.
#[derive(Clone, Debug)]
pub struct DeviceFit {
    /// The features that Scoria would use and does without, as the Vulkan specification names them.
    pub lacks: Vec<String>,
    /// What it can hold.
    pub limits: Limits,
}

impl DeviceInfo {
    /// All the devices, the best kind first. A context that names none gets the first that fits.
    pub fn all() -> Result<Vec<Self>> {
        let instance = Instance::new(false)?;
        let describe = |(physical, properties): (_, vk::PhysicalDeviceProperties)| {
            let adapter = Adapter::examine(&instance, physical, None, false);
            Self {
                name: properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into(),
                kind: properties.device_type,
                api_version: properties.api_version,
                fit: adapter.map(|adapter| DeviceFit { lacks: adapter.lacks, limits: adapter.limits }),
            }
        };
        Ok(ranked_devices(&instance)?.into_iter().map(describe).collect())
    }
}
