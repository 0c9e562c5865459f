//! Vulkan objects that are destroyed when they are dropped.

use std::ops::Deref;
use std::sync::Arc;

use ash::prelude::VkResult;
use ash::vk;

use super::Device;
use crate::base::Result;

pub(crate) trait Destroy: Copy {
    /// # Safety
    /// The object is `device`'s, and nothing uses it any more.
    unsafe fn destroy(self, device: &ash::Device);
}

/// Its holder retires it first, wherever the GPU may still be using it.
pub(crate) struct Owned<T: Destroy>(T, Arc<Device>);

impl<T: Destroy> Owned<T> {
    pub fn new(device: &Arc<Device>, create: impl FnOnce(&ash::Device) -> VkResult<T>) -> Result<Self> {
        Ok(Self(create(device.api())?, device.clone()))
    }
}

impl<T: Destroy> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Destroy> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: this device made the object, and its holder has waited for the GPU.
        unsafe { self.0.destroy(self.1.api()) }
    }
}

macro_rules! destroyed_by {
    ($($object:ident: $function:ident,)*) => {$(
        impl Destroy for vk::$object {
            unsafe fn destroy(self, device: &ash::Device) {
                // SAFETY: the caller's promise.
                unsafe { device.$function(self, None) }
            }
        }
    )*};
}

destroyed_by! {
    CommandPool: destroy_command_pool,
    DescriptorPool: destroy_descriptor_pool,
    DescriptorSetLayout: destroy_descriptor_set_layout,
    ImageView: destroy_image_view,
    Pipeline: destroy_pipeline,
    PipelineCache: destroy_pipeline_cache,
    PipelineLayout: destroy_pipeline_layout,
    QueryPool: destroy_query_pool,
    Sampler: destroy_sampler,
    Semaphore: destroy_semaphore,
    ShaderModule: destroy_shader_module,
}
