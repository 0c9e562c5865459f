//! Command buffers, and their way through the queue.

use std::collections::VecDeque;
use std::sync::Arc;

use ash::vk;

use super::convert::Access;
use super::object::Owned;
use super::{Device, Statistics};
use crate::base::Result;

/// A host that never begins a frame is held back here instead.
const MAX_SUBMITS_IN_FLIGHT: usize = 64;

pub(crate) struct Queue {
    device: Arc<Device>,
    pool: Owned<vk::CommandPool>,
    /// One for each submit after `completed`, oldest first.
    busy: VecDeque<vk::CommandBuffer>,
    idle: Vec<vk::CommandBuffer>,
    /// The timeline value of the last submit.
    pub submitted: u64,
}

impl Queue {
    pub(super) fn new(device: &Arc<Device>) -> Result<Self> {
        let flags = vk::CommandPoolCreateFlags::TRANSIENT | vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER;
        let info = vk::CommandPoolCreateInfo::default().flags(flags).queue_family_index(device.adapter.queue_family);
        // SAFETY: the family is the device's.
        let pool = Owned::new(device, |api| unsafe { api.create_command_pool(&info, None) })?;
        Ok(Self { device: device.clone(), pool, busy: VecDeque::new(), idle: Vec::new(), submitted: 0 })
    }

    /// The last timeline value that was seen to have finished.
    pub fn completed(&self) -> u64 {
        self.submitted - self.busy.len() as u64
    }

    /// Asks the device how far it has come.
    pub fn poll(&mut self) -> Result<u64> {
        if !self.busy.is_empty() {
            // SAFETY: the semaphore is a timeline of this device.
            let value = unsafe { self.device.api().get_semaphore_counter_value(self.device.timeline()) }?;
            let finished = value.clamp(self.completed(), self.submitted) - self.completed();
            self.idle.extend(self.busy.drain(..finished as usize));
        }
        Ok(self.completed())
    }

    /// Starts a command buffer. `submit` must follow, or `abandon` where that is not reached or fails.
    pub(super) fn begin(&mut self) -> Result<vk::CommandBuffer> {
        if self.busy.len() >= MAX_SUBMITS_IN_FLIGHT {
            self.device.wait(self.completed() + 1)?;
            self.poll()?;
        }
        // SAFETY: the pool is used under the context's lock, and an idle buffer is not pending.
        unsafe {
            if self.idle.is_empty() {
                let info = vk::CommandBufferAllocateInfo::default().command_pool(*self.pool).command_buffer_count(1);
                self.idle = self.device.api().allocate_command_buffers(&info)?;
            }
            let commands = *self.idle.last().expect("one is idle");
            let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
            self.device.api().begin_command_buffer(commands, &info)?;
            Ok(commands)
        }
    }

    /// Submits the buffer that `begin` returned.
    pub(super) fn submit(&mut self, commands: vk::CommandBuffer) -> Result<()> {
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(commands)];
        let signal = vk::SemaphoreSubmitInfo::default().semaphore(self.device.timeline()).value(self.submitted + 1);
        let signals = [signal.stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)];
        let submit = vk::SubmitInfo2::default().command_buffer_infos(&buffers).signal_semaphore_infos(&signals);
        // SAFETY: the buffer is being recorded, and the queue is used under the context's lock.
        unsafe {
            self.device.api().end_command_buffer(commands)?;
            self.device.api().queue_submit2(self.device.queue, &[submit], vk::Fence::null())?;
        }
        self.submitted += 1;
        self.busy.extend(self.idle.pop());
        Ok(())
    }

    /// Throws away what was recorded since `begin`.
    pub(super) fn abandon(&mut self, commands: vk::CommandBuffer) {
        self.idle.pop();
        // SAFETY: the buffer came from this pool, and was never submitted.
        unsafe { self.device.api().free_command_buffers(*self.pool, &[commands]) }
    }
}

/// A command buffer that is being recorded, and the counts of what went into it.
pub(super) struct Recorder<'a> {
    pub device: &'a Arc<Device>,
    pub commands: vk::CommandBuffer,
    pub statistics: Statistics,
}

impl<'a> Recorder<'a> {
    pub fn api(&self) -> &'a ash::Device {
        self.device.api()
    }

    pub fn memory_barrier(&mut self, from: Access, to: Access) {
        let barrier = vk::MemoryBarrier2::default().src_stage_mask(from.0).src_access_mask(from.1);
        self.barrier(
            &vk::DependencyInfo::default().memory_barriers(&[barrier.dst_stage_mask(to.0).dst_access_mask(to.1)]),
        );
    }

    pub fn image_barriers(&mut self, barriers: &[vk::ImageMemoryBarrier2]) {
        if !barriers.is_empty() {
            self.barrier(&vk::DependencyInfo::default().image_memory_barriers(barriers));
        }
    }

    fn barrier(&mut self, dependency: &vk::DependencyInfo) {
        self.statistics.barriers += 1;
        // SAFETY: the buffer is being recorded, outside any rendering scope.
        unsafe { self.api().cmd_pipeline_barrier2(self.commands, dependency) }
    }
}
