//! Vulkan command buffers, kept so that they can be submitted again.
//!
//! Most frames differ from an earlier one only in their views, globals and moves, which are read from buffers. A
//! recording is one buffer of uniforms, with the segments that were encoded for it. A submit takes the finished
//! recording that has most of its segments, and encodes only the others. A segment is dropped when something that it
//! names goes.

use std::sync::Arc;

use ash::vk::{self, Handle};

use super::recorder::{CommandBuffers, Recorder};
use crate::base::{Kind, Result};
use crate::plan::{Script, Segment, SegmentCopy};
use crate::vulkan::device::{Device, Owned, Queue};
use crate::vulkan::memory::{Buffer, StagedUpload};
use crate::vulkan::pipelines::Descriptor;
use crate::vulkan::uploader::SealedLogs;

/// The context holds back a host that is further ahead, as one that never begins a frame may be.
pub(crate) const MAX_SUBMITS_IN_FLIGHT: u64 = 32;
/// One of these has always finished.
const MAX_RECORDINGS: usize = 2 * MAX_SUBMITS_IN_FLIGHT as usize;
/// What this many submits have not used is overwritten before more is allocated.
const PATIENCE: u64 = 32;
/// A longer segment is not worth its memory.
const MAX_STEPS: usize = 1 << 16;
/// In bytes. Above this, memory counts for more than encoding.
const LARGE_UNIFORMS: u64 = 1 << 20;

/// The buffers of one submit that encoding reads beside the script. They come from pools, and so vary.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct SubmitBuffers {
    /// Null where there are none.
    pub lists: Descriptor,
    /// Where the lists are staged.
    pub lists_upload: Option<StagedUpload>,
    pub logs: SealedLogs,
}

impl SubmitBuffers {
    fn read_by(self, segment: &Segment) -> Self {
        let lists = if segment.traits.reads_lists { self.lists } else { Descriptor::default() };
        Self { lists, ..if segment.traits.is_first { self } else { Self::default() } }
    }
}

/// Something that may go while a command buffer still names it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Name {
    Resource(u32, u32),
    DescriptorSet(u64),
}

impl Name {
    pub fn resource(kind: Kind, index: u32) -> Self {
        Self::Resource(kind as u32, index)
    }

    pub fn set(set: vk::DescriptorSet) -> Self {
        Self::DescriptorSet(set.as_raw())
    }
}

/// The commands of one segment, or of a submit's uploads.
#[derive(Default)]
pub(crate) struct Encoded {
    pub commands: CommandBuffers,
    /// The timeline value of its last submit, and whether it is part of the one that is being prepared.
    used: u64,
    is_taken: bool,
    /// While it can be submitted again.
    reads: Option<SubmitBuffers>,
    segment: SegmentCopy,
    /// Sorted.
    names: Vec<Name>,
}

impl Encoded {
    fn holds(&self, segment: &Segment, buffers: SubmitBuffers) -> bool {
        self.reads == Some(buffers.read_by(segment)) && self.segment.get() == *segment
    }

    fn names(&self, name: Name) -> bool {
        self.reads.is_some() && self.names.binary_search(&name).is_ok()
    }

    /// A segment that is not kept is copied all the same the first time, so that the memory for a later one is taken
    /// with the rest of it, and not in a steady frame.
    pub fn keep(&mut self, segment: Segment, buffers: SubmitBuffers, sets: &[vk::DescriptorSet]) {
        let is_kept = !segment.traits.is_fleeting;
        if segment.steps.len() <= MAX_STEPS && (is_kept || self.names.capacity() == 0) {
            self.reads = is_kept.then_some(buffers.read_by(&segment));
            self.segment.set(segment);
            self.names.clear();
            self.names.reserve((sets.len() + segment.steps.len()).max(64));
            self.names.extend(sets.iter().copied().map(Name::set));
            segment.for_each_resource(|kind, index| self.names.push(Name::resource(kind, index)));
            self.names.sort_unstable();
            self.names.dedup();
        }
    }
}

#[derive(Default)]
pub(crate) struct Recording {
    /// The timeline value of its last submit.
    pub used: u64,
    pub uniforms: Option<Buffer>,
    pub encoded: Vec<Encoded>,
    /// For each segment of the submit: the index of its commands, once it has them.
    pub sequence: Vec<Option<usize>>,
}

impl Recording {
    /// Twice the size serves too, or uniforms that vary round a power of two would take two recordings.
    pub fn has_room(&self, uniforms_size: u64) -> bool {
        self.uniforms.as_ref().is_some_and(|uniforms| [uniforms_size, 2 * uniforms_size].contains(&uniforms.size))
    }

    /// Fills `sequence`. Gives the steps that it has found, and whether it has all that could have been kept.
    fn find(&mut self, script: &Script, buffers: SubmitBuffers) -> (usize, bool) {
        let (mut steps, mut is_whole, mut next) = (0, true, 0);
        self.sequence.clear();
        self.encoded.iter_mut().for_each(|encoded| encoded.is_taken = false);
        for segment in (0..script.segment_count()).map(|number| script.segment(number)) {
            // They mostly come in the order in which they were first encoded.
            let mut indices = (next..self.encoded.len()).chain(0..next).filter(|_| !segment.traits.is_fleeting);
            let found = indices.find(|&at| !self.encoded[at].is_taken && self.encoded[at].holds(&segment, buffers));
            if let Some(at) = found {
                (self.encoded[at].is_taken, steps, next) = (true, steps + segment.steps.len(), at + 1);
            }
            // A recording has one set of probes, so a watched script must not join another there.
            is_whole &= found.is_some() || segment.traits.is_fleeting && !segment.traits.is_watched;
            self.sequence.push(found);
        }
        (steps, is_whole)
    }

    pub fn buffers(&self, indices: impl Iterator<Item = usize>) -> impl Iterator<Item = vk::CommandBuffer> {
        indices.flat_map(|at| self.encoded[at].commands.recorded()).copied()
    }

    /// Gives up what drew the same lists to the same targets as `segment`. Its order has passed, and keeping each one
    /// that a moving camera meets would take ever more memory.
    pub fn supersede(&mut self, segment: &Segment, buffers: SubmitBuffers) {
        for old in self.encoded.iter_mut().filter(|old| !old.is_taken && old.reads == Some(buffers.read_by(segment))) {
            old.reads.take_if(|_| old.segment.get().attachments == segment.attachments);
        }
    }

    /// The queue has taken its submit.
    pub fn mark_submitted(&mut self, value: u64) {
        self.used = value;
        self.encoded.iter_mut().filter(|encoded| encoded.is_taken).for_each(|encoded| encoded.used = value);
    }

    fn invalidate(&mut self) {
        self.encoded.iter_mut().for_each(|encoded| encoded.reads = None);
    }
}

pub(crate) struct Recordings {
    device: Arc<Device>,
    pool: Owned<vk::CommandPool>,
    pub all: Vec<Recording>,
}

impl Recordings {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let flags = vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER;
        let info = vk::CommandPoolCreateInfo::default().flags(flags).queue_family_index(device.adapter.queue_family);
        // SAFETY: the family is the device's.
        let pool = Owned::new(device, |api| unsafe { api.create_command_pool(&info, None) })?;
        Ok(Self { device: device.clone(), pool, all: Vec::new() })
    }

    pub fn invalidate(&mut self) {
        self.all.iter_mut().for_each(Recording::invalidate);
    }

    pub fn names(&self, name: Name) -> bool {
        self.all.iter().flat_map(|recording| &recording.encoded).any(|encoded| encoded.names(name))
    }

    /// Drops the segments that name something which is going.
    pub fn forget(&mut self, name: Name) {
        let all = self.all.iter_mut().flat_map(|recording| &mut recording.encoded);
        all.filter(|encoded| encoded.names(name)).for_each(|encoded| encoded.reads = None);
    }

    /// Empties what has long been idle, and returns the uniforms of such recordings.
    pub fn trim(&mut self, submitted: u64) -> impl Iterator<Item = Buffer> {
        let is_idle = move |used| used + 8 * PATIENCE < submitted;
        self.all.iter_mut().filter_map(move |recording| {
            for old in recording.encoded.iter_mut().filter(|old| is_idle(old.used)) {
                (old.reads, old.segment, old.names) = Default::default();
            }
            recording.uniforms.take_if(|_| is_idle(recording.used))
        })
    }

    /// A finished recording for this script, with its `sequence` filled. It has no uniforms of another size, unless
    /// all of it is free to be overwritten.
    pub fn choose(&mut self, script: &Script, buffers: SubmitBuffers, uniforms_size: u64, queue: &Queue) -> usize {
        let has_size = |old: &Recording| old.has_room(uniforms_size);
        let (recyclable, mut best) = (queue.recyclable(), None);
        for (at, old) in self.all.iter_mut().enumerate().filter(|(_, old)| old.used <= recyclable && has_size(old)) {
            match old.find(script, buffers) {
                (_, true) => return at,
                (steps, _) if steps > 0 => best = best.max(Some((steps, std::cmp::Reverse(at)))),
                _ => {}
            }
        }
        if let Some((_, std::cmp::Reverse(at))) = best {
            return at;
        }
        // It avoids those in recent use, which probably serve another submit of the frame.
        let is_spare = |old: &Recording| {
            let is_empty = old.encoded.iter().all(|old| old.reads.is_none() || old.segment.get().steps.is_empty());
            let suits = (is_empty || uniforms_size > LARGE_UNIFORMS) && (has_size(old) || old.uniforms.is_none());
            suits || old.used + PATIENCE < queue.submitted
        };
        let at = self.finished(queue, is_spare);
        self.all[at].invalidate();
        self.all[at].find(script, buffers);
        at
    }

    /// One that the GPU has finished with and that `suits`, or else a new one.
    pub fn finished(&mut self, queue: &Queue, suits: impl Fn(&Recording) -> bool) -> usize {
        let at = match self.all.iter().position(|old| old.used <= queue.recyclable() && suits(old)) {
            Some(at) => at,
            None if self.all.len() < MAX_RECORDINGS => {
                self.all.push(Recording::default());
                self.all.len() - 1
            }
            None => (0..self.all.len()).min_by_key(|&at| self.all[at].used).expect("there are many"),
        };
        self.all[at].encoded.iter_mut().for_each(|encoded| encoded.is_taken = false);
        at
    }

    /// Starts more commands in a finished recording, over some that are of no use any more. Also gives their index.
    pub fn begin_commands(&mut self, recording: usize, submitted: u64) -> Result<(usize, Recorder<'_>)> {
        let all = &mut self.all[recording].encoded;
        let is_spare = |old: &Encoded| !old.is_taken && (old.reads.is_none() || old.used + PATIENCE < submitted);
        let at = all.iter().position(is_spare).unwrap_or_else(|| {
            all.push(Encoded::default());
            all.len() - 1
        });
        (all[at].reads, all[at].is_taken) = (None, true);
        Ok((at, Recorder::begin(&self.device, *self.pool, &mut all[at].commands)?))
    }
}
