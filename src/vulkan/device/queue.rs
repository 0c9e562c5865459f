//! Submitting to the queue, and counting the submits.

use std::sync::Arc;

use ash::vk::{self, Handle};
use smallvec::SmallVec;

use super::Device;
use super::queue_lock::QueueGuard;
use crate::base::Result;
use crate::command::Stream;

pub(crate) struct Queue {
    device: Arc<Device>,
    /// The timeline value of the last submit.
    pub submitted: u64,
    pub frames_in_flight: u64,
    /// Kept for its memory.
    buffers: Vec<vk::CommandBufferSubmitInfo<'static>>,
}

impl Queue {
    pub fn new(device: &Arc<Device>, frames_in_flight: u32) -> Self {
        Self { device: device.clone(), submitted: 0, frames_in_flight: frames_in_flight.into(), buffers: Vec::new() }
    }

    /// The last timeline value whose recordings and move logs are used again. It stays as far behind as the GPU is
    /// allowed to be, so that a steady host has all that it needs before the GPU first falls behind.
    pub fn recyclable(&self) -> u64 {
        self.device.completed().min((self.submitted + 1).saturating_sub(self.frames_in_flight))
    }

    /// Submits the buffers between the stream's semaphores.
    pub fn submit(
        &mut self,
        queue: &QueueGuard,
        buffers: impl Iterator<Item = vk::CommandBuffer>,
        stream: &Stream,
    ) -> Result<()> {
        self.buffers.clear();
        self.buffers.extend(buffers.map(|commands| vk::CommandBufferSubmitInfo::default().command_buffer(commands)));
        let timeline = (self.device.timeline().as_raw(), self.submitted + 1);
        let waits: SmallVec<[_; 2]> = stream.waits.0.iter().map(semaphore_info).collect();
        let signals: SmallVec<[_; 2]> = stream.signals.0.iter().chain([&timeline]).map(semaphore_info).collect();
        let submit = vk::SubmitInfo2::default().wait_semaphore_infos(&waits).signal_semaphore_infos(&signals);
        let submit = submit.command_buffer_infos(&self.buffers);
        // SAFETY: the buffers are recorded and not pending, the semaphores are this device's, and the queue is locked.
        self.device.loss.note(unsafe { self.device.api().queue_submit2(queue.raw(), &[submit], vk::Fence::null()) })?;
        self.submitted += 1;
        Ok(())
    }
}

pub(crate) fn semaphore_info(&(semaphore, value): &(u64, u64)) -> vk::SemaphoreSubmitInfo<'static> {
    let info = vk::SemaphoreSubmitInfo::default().semaphore(Handle::from_raw(semaphore)).value(value);
    info.stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
}
