//! The queue.

use std::sync::Arc;

use ash::vk;

use super::Device;
use crate::base::Result;

pub(crate) struct Queue {
    device: Arc<Device>,
    /// The timeline value of the last submit.
    pub submitted: u64,
    pub frames_in_flight: u64,
}

impl Queue {
    pub(super) fn new(device: &Arc<Device>, frames_in_flight: u32) -> Self {
        Self { device: device.clone(), submitted: 0, frames_in_flight: frames_in_flight.into() }
    }

    /// The last timeline value whose recordings and move logs are used again. It stays as far behind as the GPU is
    /// allowed to be, so that a steady host has all that it needs before the GPU first falls behind.
    pub(super) fn recyclable(&self) -> u64 {
        self.device.completed().min((self.submitted + 1).saturating_sub(self.frames_in_flight))
    }

    pub(super) fn submit(&mut self, uploads: Option<vk::CommandBuffer>, frame: vk::CommandBuffer) -> Result<()> {
        let buffers = [uploads.unwrap_or_default(), frame];
        let buffers = buffers.map(|commands| vk::CommandBufferSubmitInfo::default().command_buffer(commands));
        let signal = vk::SemaphoreSubmitInfo::default().semaphore(self.device.timeline()).value(self.submitted + 1);
        let signals = [signal.stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)];
        let submit = vk::SubmitInfo2::default().signal_semaphore_infos(&signals);
        let submit = submit.command_buffer_infos(&buffers[usize::from(uploads.is_none())..]);
        // SAFETY: the buffers are recorded and not pending, and the queue is used under the context's lock.
        unsafe { self.device.api().queue_submit2(self.device.queue, &[submit], vk::Fence::null()) }?;
        self.submitted += 1;
        Ok(())
    }
}
