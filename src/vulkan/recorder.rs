//! A command buffer that is being recorded.

use std::sync::Arc;

use ash::vk;

use super::convert::Access;
use super::{Device, Statistics};
use crate::base::c_string;

/// It counts what goes into the buffer.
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
        // SAFETY: the buffer is being recorded, outside any rendering scope.
        unsafe { self.api().cmd_pipeline_barrier2(self.commands, dependency) }
    }
}
