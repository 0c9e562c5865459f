//! Vulkan command buffers, kept so that they can be submitted again.
//!
//! Most frames differ from an earlier one only in their views, globals and moves, and a recording reads all of those
//! from buffers. So where a finished recording has the same key and the same script, nothing is encoded. Recordings
//! name GPU objects, and are all invalidated when one of those goes away.

use std::sync::Arc;

use ash::vk;

use super::buffer::{Buffer, Upload};
use super::culls::CullJob;
use super::descriptors::Descriptor;
use super::object::Owned;
use super::queue::Queue;
use super::{Device, Statistics};
use crate::base::Result;
use crate::plan::Script;

/// The context holds back a host that is further ahead, as one that never begins a frame may be.
pub(crate) const MAX_SUBMITS_IN_FLIGHT: u64 = 32;
/// A submit takes up to two, so one of these has always finished.
const MAX_RECORDINGS: usize = 2 * MAX_SUBMITS_IN_FLIGHT as usize;
/// A recording that this many submits have not used is overwritten before another is allocated.
const PATIENCE: u64 = 32;
/// A longer script is not worth its memory.
const MAX_STEPS: usize = 1 << 16;

/// All that encoding reads beside the script, and that can change without invalidating.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Key {
    pub job: CullJob,
    pub uniforms_size: u64,
    /// Null where there are none.
    pub lists: Descriptor,
    /// Where the lists are staged.
    pub lists_upload: Option<Upload>,
    /// The log, where anything moved.
    pub moves: Option<Descriptor>,
    /// The log of changed ranges, where there is one.
    pub ranges: Option<Descriptor>,
}

#[derive(Default)]
pub(super) struct Recording {
    /// The first `length` hold its commands. That is one, but for a very long frame.
    buffers: Vec<vk::CommandBuffer>,
    length: usize,
    /// The timeline value of its last submit.
    pub used: u64,
    pub uniforms: Option<Buffer>,
    pub statistics: Statistics,
    /// While it can be submitted again.
    key: Option<Key>,
    script: Script,
}

impl Recording {
    pub fn buffers(&self) -> impl Iterator<Item = vk::CommandBuffer> {
        self.buffers[..self.length].iter().copied()
    }

    pub fn last(&self) -> vk::CommandBuffer {
        self.buffers[self.length - 1]
    }

    /// With no key it cannot be submitted again. Its first script is copied all the same, so that the memory for a
    /// later one is taken with the rest of it, and not in a steady frame.
    pub fn keep(&mut self, key: Option<Key>, script: &Script) {
        if script.steps.len() <= MAX_STEPS && (key.is_some() || self.script.steps.is_empty()) {
            self.key = key;
            self.script.copy_shape_from(script);
        }
    }
}

pub(super) struct Recordings {
    pool: Owned<vk::CommandPool>,
    pub all: Vec<Recording>,
}

impl Recordings {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let flags = vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER;
        let info = vk::CommandPoolCreateInfo::default().flags(flags).queue_family_index(device.adapter.queue_family);
        // SAFETY: the family is the device's.
        let pool = Owned::new(device, |api| unsafe { api.create_command_pool(&info, None) })?;
        Ok(Self { pool, all: Vec::new() })
    }

    pub fn invalidate(&mut self) {
        self.all.iter_mut().for_each(|recording| recording.key = None);
    }

    /// Empties the recordings that have long been idle, and returns their uniforms.
    pub fn trim(&mut self, submitted: u64) -> impl Iterator<Item = Buffer> {
        self.all.iter_mut().filter(move |old| old.used + 8 * PATIENCE < submitted).filter_map(|old| {
            (old.key, old.script) = Default::default();
            old.uniforms.take()
        })
    }

    pub fn find(&self, key: Key, script: &Script, recyclable: u64) -> Option<usize> {
        let fits = |old: &Recording| old.used <= recyclable && old.key == Some(key) && old.script.has_shape_of(script);
        self.all.iter().position(fits)
    }

    /// Gives up the recordings whose uniforms have this size, unless they have `script`'s shape. A frame that keeps
    /// changing would otherwise hold such a buffer for each of its last shapes.
    pub fn give_up_size(&mut self, size: u64, script: &Script) {
        let has_size = |old: &Recording| old.key.is_some_and(|key| key.uniforms_size == size);
        self.all
            .iter_mut()
            .filter(|old| has_size(old) && !old.script.has_shape_of(script))
            .for_each(|old| old.key = None);
    }

    /// Gives up the recordings that drew the same lists to the same targets as `script`. Their order has passed, and
    /// keeping each one that a moving camera meets would take ever more memory.
    pub fn supersede(&mut self, key: Key, script: &Script) {
        let is_alike = |old: &&mut Recording| old.key == Some(key) && old.script.attachments == script.attachments;
        self.all.iter_mut().filter(is_alike).for_each(|old| old.key = None);
    }

    /// Starts recording over one that the GPU has finished with, other than `taken`, or else into a new one. It avoids
    /// those in recent use with uniforms of another size, since replacing a buffer invalidates every recording.
    pub fn begin(
        &mut self,
        device: &Device,
        queue: &Queue,
        uniforms: Option<u64>,
        taken: Option<usize>,
    ) -> Result<usize> {
        let others = || (0..self.all.len()).filter(|&at| Some(at) != taken);
        let is_spare = |old: &Recording| {
            let suits = old.key.is_none() && old.uniforms.as_ref().is_none_or(|old| Some(old.size) == uniforms);
            old.used <= queue.recyclable() && (suits || old.used + PATIENCE < queue.submitted)
        };
        let at = match others().find(|&at| is_spare(&self.all[at])) {
            Some(at) => at,
            None if self.all.len() < MAX_RECORDINGS => {
                self.all.push(Recording::default());
                self.all.len() - 1
            }
            None => others().min_by_key(|&at| self.all[at].used).expect("there are many"),
        };
        (self.all[at].key, self.all[at].length) = (None, 0);
        self.begin_buffer(device, at).map(|_| at)
    }

    /// Starts a recording's next command buffer.
    pub fn begin_buffer(&mut self, device: &Device, at: usize) -> Result<vk::CommandBuffer> {
        let recording = &mut self.all[at];
        if recording.length == recording.buffers.len() {
            let info = vk::CommandBufferAllocateInfo::default().command_pool(*self.pool).command_buffer_count(1);
            // SAFETY: the pool is used under the context's lock.
            recording.buffers.extend(unsafe { device.api().allocate_command_buffers(&info) }?);
        }
        recording.length += 1;
        // SAFETY: the buffer is not pending. The reset also ends a recording that a failed submit left unfinished.
        unsafe {
            device.api().reset_command_buffer(recording.last(), vk::CommandBufferResetFlags::empty())?;
            device.api().begin_command_buffer(recording.last(), &vk::CommandBufferBeginInfo::default())?;
        }
        Ok(recording.last())
    }
}
