//! What Vulkan's failures mean to the host.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use ash::prelude::VkResult;
use ash::vk;

use crate::base::{Error, Result, Status, ensure};

/// Whether the device has been lost. A driver need not say so twice, and its later results mean nothing.
#[derive(Default)]
pub(crate) struct Loss(AtomicBool);

impl Loss {
    /// Takes the result of every call that may report a loss.
    pub fn note<T>(&self, result: VkResult<T>) -> VkResult<T> {
        result.inspect_err(|&error| _ = self.0.fetch_or(error == vk::Result::ERROR_DEVICE_LOST, Relaxed))
    }

    pub fn expect_none(&self) -> Result<()> {
        ensure!(!self.0.load(Relaxed), DeviceLost, "the device has been lost; destroy the context, and create another");
        Ok(())
    }

    /// Makes a call that must end before something is destroyed, where there is nobody to tell of a failure. A lost
    /// device has stopped working. One that lacks the memory to wait is asked again, for about a second.
    pub fn insist(&self, call: impl Fn() -> VkResult<()>) {
        for _ in 0..1000 {
            match self.note(call()) {
                Err(error) if status_of(error) == Status::OutOfMemory => std::thread::sleep(Duration::from_millis(1)),
                _ => return,
            }
        }
    }
}

fn status_of(result: vk::Result) -> Status {
    use vk::Result as Vk;
    match result {
        Vk::ERROR_OUT_OF_HOST_MEMORY
        | Vk::ERROR_OUT_OF_DEVICE_MEMORY
        | Vk::ERROR_OUT_OF_POOL_MEMORY
        | Vk::ERROR_FRAGMENTED_POOL
        | Vk::ERROR_FRAGMENTATION
        | Vk::ERROR_MEMORY_MAP_FAILED
        | Vk::ERROR_TOO_MANY_OBJECTS => Status::OutOfMemory,
        Vk::ERROR_INITIALIZATION_FAILED
        | Vk::ERROR_EXTENSION_NOT_PRESENT
        | Vk::ERROR_FEATURE_NOT_PRESENT
        | Vk::ERROR_FORMAT_NOT_SUPPORTED => Status::Unsupported,
        Vk::ERROR_DEVICE_LOST => Status::DeviceLost,
        Vk::ERROR_SURFACE_LOST_KHR => Status::SurfaceLost,
        Vk::ERROR_NATIVE_WINDOW_IN_USE_KHR => Status::InvalidArgument,
        _ => Status::Internal,
    }
}

#[doc(hidden)]
impl From<vk::Result> for Error {
    fn from(result: vk::Result) -> Self {
        Self::new(status_of(result), format_args!("Vulkan failed with {result:?}"))
    }
}
