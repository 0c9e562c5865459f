//! A command buffer that is being recorded.

use std::sync::Arc;

use ash::vk;

use crate::base::{Result, Statistics, c_string};
use crate::vulkan::device::{Access, Device};

/// The command buffers of one segment, or of a submit's uploads.
#[derive(Default)]
pub(crate) struct CommandBuffers {
    /// The first `length` hold commands. That is one, but for a very long segment.
    all: Vec<vk::CommandBuffer>,
    length: usize,
    /// What went into them.
    pub statistics: Statistics,
}

impl CommandBuffers {
    pub fn recorded(&self) -> &[vk::CommandBuffer] {
        &self.all[..self.length]
    }
}

/// It counts what goes into the buffer.
pub(crate) struct Recorder<'a> {
    pub device: &'a Arc<Device>,
    pub commands: vk::CommandBuffer,
    pub statistics: Statistics,
    pool: vk::CommandPool,
    buffers: &'a mut CommandBuffers,
}

impl<'a> Recorder<'a> {
    /// Overwrites `buffers`, which the GPU has finished with.
    pub fn begin(device: &'a Arc<Device>, pool: vk::CommandPool, buffers: &'a mut CommandBuffers) -> Result<Self> {
        buffers.length = 0;
        let mut recorder = Self { device, commands: Default::default(), statistics: Default::default(), pool, buffers };
        recorder.begin_buffer().map(|()| recorder)
    }

    /// Goes on in the next command buffer. Any before it must have been ended.
    pub fn begin_buffer(&mut self) -> Result<()> {
        if self.buffers.length == self.buffers.all.len() {
            let info = vk::CommandBufferAllocateInfo::default().command_pool(self.pool).command_buffer_count(1);
            // SAFETY: the pool is used under the context's lock.
            self.buffers.all.extend(unsafe { self.device.api().allocate_command_buffers(&info) }?);
        }
        self.commands = self.buffers.all[self.buffers.length];
        self.buffers.length += 1;
        // SAFETY: the buffer is not pending. The reset also ends a recording that a failed submit left unfinished.
        unsafe {
            self.api().reset_command_buffer(self.commands, vk::CommandBufferResetFlags::empty())?;
            Ok(self.api().begin_command_buffer(self.commands, &vk::CommandBufferBeginInfo::default())?)
        }
    }

    /// Every render pass and query in the command buffer must have ended.
    pub fn end_buffer(&mut self) -> Result<()> {
        self.buffers.statistics = self.statistics;
        // SAFETY: the buffer is being recorded.
        Ok(unsafe { self.api().end_command_buffer(self.commands) }?)
    }

    /// # Safety
    /// The regions are not empty, do not overlap, and lie in both buffers, which outlive the commands.
    pub unsafe fn copy_buffer(&self, source: vk::Buffer, destination: vk::Buffer, regions: &[vk::BufferCopy]) {
        // SAFETY: the caller's promise.
        unsafe { self.api().cmd_copy_buffer(self.commands, source, destination, regions) }
    }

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

    pub fn begin_label(&self, name: &str) {
        if let Some(labels) = &self.device.labels {
            let name = c_string(name);
            // SAFETY: the buffer is being recorded.
            unsafe {
                labels.cmd_begin_debug_utils_label(self.commands, &vk::DebugUtilsLabelEXT::default().label_name(&name))
            }
        }
    }

    pub fn end_label(&self) {
        if let Some(labels) = &self.device.labels {
            // SAFETY: the planner pairs each end with a begin.
            unsafe { labels.cmd_end_debug_utils_label(self.commands) }
        }
    }

    fn barrier(&mut self, dependency: &vk::DependencyInfo) {
        self.statistics.barriers += 1;
        // SAFETY: the buffer is being recorded, outside any render pass.
        unsafe { self.api().cmd_pipeline_barrier2(self.commands, dependency) }
    }
}
