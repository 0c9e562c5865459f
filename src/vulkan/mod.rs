//! Runs a script on the GPU. It trusts the layers above it to have checked the host's input.
//!
//! All work goes to one queue, and each submit signals the next value of one timeline semaphore. An object that the
//! GPU may still use is retired with the last value submitted, and destroyed when the timeline reaches it.

mod culler;
mod device;
mod encoder;
mod fetch;
mod memory;
mod pipelines;
mod resources;
mod submit;
mod uploader;
mod window;

pub(crate) use culler::SortJob;
pub(crate) use device::{Device, Owned, Queue, QueueGuard, image_state, rect};
pub use device::{DeviceFit, DeviceInfo, Diagnostics, VulkanDevice, VulkanFeatures};
pub(crate) use encoder::{Encoder, Frame, MAX_SUBMITS_IN_FLIGHT, Recorder, changes};
pub(crate) use memory::{Buffer, Image, MemoryUse, stage_early};
pub(crate) use pipelines::{Compiler, Descriptor, Kernels, NEXT_KERNEL, WORKGROUP, WRITING, with_views};
pub use resources::VulkanImage;
pub(crate) use resources::{NewImage, Resources, Retired, TextureData, Textures, widen_depth};
pub(crate) use submit::{Observer, SubmitReport};
pub use window::NativeWindow;
pub(crate) use window::{Acquired, Surface, Swapchain};

use std::sync::Arc;

use self::culler::Culler;
use self::encoder::{Name, Recordings};
use self::uploader::Uploader;
use crate::base::{Kind, Result};
use crate::scene::Store;

pub(crate) struct Gpu {
    pub device: Arc<Device>,
    pub queue: Queue,
    pub resources: Resources,
    pub uploader: Uploader,
    pub recordings: Recordings,
    culler: Culler,
}

impl Gpu {
    pub fn new(compiler: &Arc<Compiler>, frames_in_flight: u32) -> Result<Self> {
        let device = &compiler.device;
        Ok(Self {
            device: device.clone(),
            queue: Queue::new(device, frames_in_flight),
            recordings: Recordings::new(device)?,
            resources: Resources::new(compiler)?,
            uploader: Uploader::new(compiler)?,
            culler: Culler::new(compiler)?,
        })
    }

    /// All that a submit may need.
    pub fn kernels(&self) -> Vec<Arc<Kernels>> {
        self.uploader
            .kernels
            .iter()
            .chain(self.culler.kernels())
            .chain([&self.resources.mips.kernel])
            .cloned()
            .collect()
    }

    /// Retires what belongs to a resource that nothing refers to any more.
    pub fn free(&mut self, kind: Kind, index: u32) {
        let Resources { textures, stores, pipelines, readbacks, pool, .. } = &mut self.resources;
        let retired = match kind {
            Kind::Texture => textures.remove(index).map(Retired::Image),
            Kind::Buffer => stores.remove(Store::Buffer(index)).map(Retired::Buffer),
            Kind::Shader => Some(Retired::other(pipelines.remove_shader(index))),
            Kind::Readback => readbacks.remove(index, pool, self.queue.submitted),
            _ => None,
        };
        self.resources.retire(retired);
        if matches!(kind, Kind::Texture | Kind::Buffer | Kind::Shader) {
            // The index may come back as another resource.
            self.recordings.forget(Name::resource(kind, index));
        }
    }

    /// A frame starts with this, so that its moves take turns among as many buffers as its recordings do.
    pub fn recycle_logs(&mut self) {
        for log in self.uploader.logs() {
            log.0.pool.collect(self.queue.recyclable(), |idle| self.resources.retire([Retired::Buffer(idle)]));
        }
    }

    /// Recycles or destroys whatever the GPU has finished with.
    pub fn collect(&mut self) -> Result<()> {
        let completed = self.device.poll(self.queue.submitted)?;
        self.recycle_logs();
        self.resources.collect(&self.device, &self.queue, &mut self.recordings, completed);
        Ok(())
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.device.outlast(self.queue.submitted);
    }
}
