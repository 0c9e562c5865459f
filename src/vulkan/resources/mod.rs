//! Everything on the GPU that commands name, and its destruction once the GPU has finished with it.

mod mips;
mod readbacks;
mod shared;
mod stores;
mod textures;

pub(crate) use readbacks::widen_depth;
pub use shared::VulkanImage;
pub(crate) use stores::Stores;
pub(crate) use textures::{NewImage, TextureData, Textures};

use std::collections::VecDeque;
use std::sync::Arc;

use ash::vk::Handle;

use self::mips::MipGenerator;
use self::readbacks::Readbacks;
use super::device::{Device, Queue};
use super::encoder::Recordings;
use super::memory::{Buffer, BufferPool, Image, Mapped, MemoryUse};
use super::pipelines::{Compiler, Descriptors, HeapSet, Pipelines, Samplers};
use crate::base::Result;

pub(crate) enum Retired {
    Buffer(Buffer),
    Image(Image),
    Other { _object: Box<dyn Send> },
}

impl Retired {
    /// Something that no descriptor set names.
    pub fn other(object: impl Send + 'static) -> Self {
        Self::Other { _object: Box::new(object) }
    }
}

pub(crate) struct Resources {
    pub textures: Textures,
    pub stores: Stores,
    /// What the CPU culls and sorts for the next submit.
    pub lists: Mapped,
    pub readbacks: Readbacks,
    /// Staging and readback buffers.
    pub pool: BufferPool,
    pub samplers: Samplers,
    pub descriptors: Descriptors,
    pub heap: HeapSet,
    pub pipelines: Pipelines,
    pub mips: MipGenerator,
    /// Those since the last collection; and earlier ones, each with the last timeline value that may use it.
    newly_retired: Vec<Retired>,
    retired: VecDeque<(u64, Retired)>,
}

impl Resources {
    pub fn new(compiler: &Arc<Compiler>) -> Result<Self> {
        let device = &compiler.device;
        Ok(Self {
            textures: Textures::default(),
            stores: Stores::new(device)?,
            lists: Mapped::new(device, "Draw lists", MemoryUse::Shared),
            readbacks: Readbacks::default(),
            pool: BufferPool::new(device, "Transfers", MemoryUse::Transfer),
            samplers: Samplers::default(),
            descriptors: Descriptors::default(),
            heap: HeapSet::default(),
            pipelines: Pipelines::new(compiler)?,
            mips: MipGenerator::new(compiler)?,
            newly_retired: Vec::new(),
            retired: VecDeque::new(),
        })
    }

    /// Destroys these once the GPU has finished all submits so far.
    pub fn retire(&mut self, retired: impl IntoIterator<Item = Retired>) {
        self.newly_retired.extend(retired);
    }

    pub fn has_retired(&self) -> bool {
        !(self.newly_retired.is_empty() && self.retired.is_empty())
    }

    /// Lets go of the stores of results that only an earlier, busier submit needed. Says whether there were any.
    pub fn trim_results(&mut self) -> bool {
        let count = self.newly_retired.len();
        self.stores.trim_results(|results| self.newly_retired.push(Retired::Buffer(results)));
        self.newly_retired.len() > count
    }

    /// Recycles or destroys whatever the GPU has finished with, and drops the recordings that name it.
    pub fn collect(&mut self, device: &Device, queue: &Queue, recordings: &mut Recordings, completed: u64) {
        self.pool.collect(completed, |idle| self.newly_retired.push(Retired::Buffer(idle)));
        self.lists.pool.collect(queue.recyclable(), |idle| {
            self.newly_retired.push(Retired::Buffer(idle));
            recordings.invalidate();
        });
        self.retired.extend(self.newly_retired.drain(..).map(|retired| (queue.submitted, retired)));
        while let Some((_, retired)) = self.retired.pop_front_if(|(value, _)| *value <= completed) {
            match retired {
                Retired::Buffer(buffer) => self.descriptors.forget(buffer.raw.as_raw()),
                Retired::Image(image) => image.view.iter().for_each(|view| self.descriptors.forget(view.as_raw())),
                Retired::Other { .. } => {}
            }
        }
        // A recording reaches the other pooled buffers only through descriptor sets.
        self.descriptors.collect(device, recordings, completed, queue.submitted);
    }
}
