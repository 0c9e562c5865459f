//! Everything that calls Vulkan. It trusts the layers above it to have checked the host's input.
//!
//! All work goes to one queue, and each submit signals the next value of one timeline semaphore. An object that the
//! GPU may still use is retired with the last value submitted, and destroyed when the timeline reaches it.

mod bindings;
mod buffer;
mod compiler;
mod compute;
mod continuation;
mod convert;
mod culls;
mod descriptors;
mod device;
mod draws;
mod encode;
mod failures;
mod features;
mod fetch;
mod geometry;
mod groups;
mod heap;
mod image;
mod instance;
mod loader;
mod log;
mod logs;
mod mapped;
mod memory;
mod mips;
mod moves;
mod object;
mod occlusion;
mod outcome;
mod pipelines;
mod pool;
mod probes;
mod profiler;
mod queue;
mod queue_lock;
mod readbacks;
mod recorder;
mod recordings;
mod samplers;
mod scopes;
mod select;
mod shared;
mod snapshots;
mod sorts;
mod statistics;
mod stores;
mod submit;
mod surface;
mod survey;
mod swapchain;
mod tallies;
mod textures;
mod transfers;
mod warm_up;
mod xlib;

pub(crate) use buffer::stage_early;
pub(crate) use compiler::Compiler;
pub(crate) use device::Device;
pub use device::VulkanDevice;
pub use features::VulkanFeatures;
pub use instance::Diagnostics;
pub(crate) use outcome::Outcome;
pub(crate) use queue_lock::QueueGuard;
pub(crate) use recordings::MAX_SUBMITS_IN_FLIGHT;
pub use shared::VulkanImage;
pub(crate) use snapshots::Output;
pub use statistics::Statistics;
pub use surface::NativeWindow;
pub(crate) use surface::Surface;
pub use survey::{DeviceFit, DeviceInfo};
pub(crate) use swapchain::{Acquired, Swapchain};
pub(crate) use textures::{NewImage, TextureData, Textures};

use std::collections::VecDeque;
use std::sync::Arc;

use ash::vk::Handle;

use self::memory::MemoryUse;
use crate::base::{Kind, Result};
use crate::scene::{Buffer, Store};

/// Something that is destroyed by dropping it, once the GPU is done with it.
enum Retired {
    Buffer(buffer::Buffer),
    Image(image::Image),
    Other { _object: Box<dyn Send> },
}

pub(crate) struct Gpu {
    pub device: Arc<Device>,
    pub queue: queue::Queue,
    pub textures: textures::Textures,
    pub logs: logs::Logs,
    pub lists: mapped::Mapped,
    pub readbacks: readbacks::Readbacks,
    recordings: recordings::Recordings,
    pool: pool::BufferPool,
    stores: stores::Stores,
    samplers: samplers::Samplers,
    descriptors: descriptors::Descriptors,
    heap: Option<heap::HeapSet>,
    pub pipelines: pipelines::Pipelines,
    compute: compute::Compute,
    mips: mips::MipGenerator,
    /// While submits are watched.
    profiler: Option<Box<profiler::Profiler>>,
    retired: VecDeque<(u64, Retired)>,
}

impl Gpu {
    pub fn new(compiler: &Arc<Compiler>, frames_in_flight: u32) -> Result<Self> {
        let device = &compiler.device;
        Ok(Self {
            device: device.clone(),
            queue: queue::Queue::new(device, frames_in_flight),
            textures: Default::default(),
            readbacks: Default::default(),
            recordings: recordings::Recordings::new(device)?,
            pool: pool::BufferPool::new(device, "Transfers", MemoryUse::Transfer),
            logs: logs::Logs::new(device),
            lists: mapped::Mapped::new(device, "Draw lists", MemoryUse::Shared),
            stores: stores::Stores::new(device)?,
            samplers: Default::default(),
            descriptors: Default::default(),
            heap: None,
            pipelines: pipelines::Pipelines::new(compiler)?,
            compute: compute::Compute::new(compiler)?,
            mips: mips::MipGenerator::new(compiler)?,
            profiler: None,
            retired: VecDeque::new(),
        })
    }

    /// The scene writes the first `given` bytes.
    pub fn create_buffer(&mut self, buffer: &Buffer, given: u64) -> Result<()> {
        let store = Store::Buffer(buffer.index());
        self.stores.create(&self.device, store, buffer.info().size)?;
        if given < buffer.info().size - buffer.info().size % 4 {
            self.stores.blank.insert(store);
        }
        self.device.name(self.stores.raw(store), &buffer.info().name)
    }

    /// Retires what belongs to a resource that nothing refers to any more.
    pub fn free(&mut self, kind: Kind, index: u32) {
        let retired = match kind {
            Kind::Texture => self.textures.remove(index).map(Retired::Image),
            Kind::Buffer => self.stores.remove(Store::Buffer(index)).map(Retired::Buffer),
            Kind::Shader => Some(Retired::Other { _object: Box::new(self.pipelines.remove_shader(index)) }),
            Kind::Readback => self.readbacks.remove(index, &mut self.pool, self.queue.submitted),
            _ => None,
        };
        self.retire(retired);
        if matches!(kind, Kind::Texture | Kind::Buffer | Kind::Shader) {
            // The index may come back as another resource.
            self.recordings.forget(recordings::Name::resource(kind, index));
        }
    }

    fn retire(&mut self, retired: impl IntoIterator<Item = Retired>) {
        self.retired.extend(retired.into_iter().map(|retired| (self.queue.submitted, retired)));
    }

    pub fn has_retired(&self) -> bool {
        !self.retired.is_empty()
    }

    /// A frame starts with this, so that its moves take turns among as many buffers as its recordings do.
    pub fn recycle_logs(&mut self) {
        let (recyclable, submitted) = (self.queue.recyclable(), self.queue.submitted);
        for pool in self.logs.pools() {
            pool.collect(recyclable, |idle| self.retired.push_back((submitted, Retired::Buffer(idle))));
        }
    }

    /// Recycles or destroys whatever the GPU has finished with.
    pub fn collect(&mut self) -> Result<()> {
        let (completed, submitted) = (self.device.poll(self.queue.submitted)?, self.queue.submitted);
        self.pool.collect(completed, |idle| self.retired.push_back((submitted, Retired::Buffer(idle))));
        self.recycle_logs();
        self.lists.pool.collect(self.queue.recyclable(), |idle| {
            self.retired.push_back((submitted, Retired::Buffer(idle)));
            self.recordings.invalidate();
        });
        while let Some((_, retired)) = self.retired.pop_front_if(|(value, _)| *value <= completed) {
            match retired {
                Retired::Buffer(buffer) => self.descriptors.forget(buffer.raw.as_raw()),
                Retired::Image(image) => image.view.iter().for_each(|view| self.descriptors.forget(view.as_raw())),
                Retired::Other { .. } => {}
            }
        }
        // A recording reaches the other pooled buffers only through descriptor sets.
        self.descriptors.collect(&self.device, &mut self.recordings, completed, submitted);
        Ok(())
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.device.outlast(self.queue.submitted);
    }
}
