//! The buffers and queries of readbacks, from their submit until they are released.

use ash::vk;

use super::Retired;
use crate::base::{Result, Slots};
use crate::command::ReadbackLayout;
use crate::vulkan::device::{Device, Owned};
use crate::vulkan::encoder::Recorder;
use crate::vulkan::memory::{Buffer, BufferPool};

enum Destination {
    Buffer(Buffer),
    Query(Owned<vk::QueryPool>),
}

struct ReadbackEntry {
    destination: Destination,
    layout: ReadbackLayout,
    /// It arrives as 24-bit depth, and is given out as floats.
    fixed_depth: bool,
    /// The timeline value at which it is ready.
    value: u64,
}

#[derive(Default)]
pub(crate) struct Readbacks {
    entries: Slots<ReadbackEntry>,
    /// Those of the submit being recorded.
    recorded: Vec<u32>,
}

impl Readbacks {
    /// The layout of a readback that was submitted, and the timeline value at which it is ready.
    pub fn status(&self, readback: u32) -> Option<(ReadbackLayout, u64)> {
        self.entries.get(readback).map(|entry| (entry.layout, entry.value))
    }

    /// Copies out a readback that is ready. `out` has its size.
    pub fn read(&mut self, device: &Device, readback: u32, out: &mut [u8]) -> Result<()> {
        let ReadbackEntry { destination, fixed_depth, .. } = &mut self.entries[readback];
        match destination {
            Destination::Buffer(buffer) => out.copy_from_slice(buffer.fetch(out.len())?),
            Destination::Query(pool) => {
                let (mut count, flags) = ([0u64], vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT);
                // SAFETY: the pool's one query was submitted, and counts one statistic.
                device.loss.note(unsafe { device.api().get_query_pool_results(**pool, 0, &mut count, flags) })?;
                out.copy_from_slice(&count[0].to_ne_bytes());
            }
        }
        if *fixed_depth {
            widen_depth(out);
        }
        Ok(())
    }

    fn add(&mut self, readback: u32, destination: Destination, layout: ReadbackLayout, fixed_depth: bool) {
        self.entries.insert(readback, ReadbackEntry { destination, layout, fixed_depth, value: u64::MAX });
        self.recorded.push(readback);
    }

    /// The buffer to copy a readback's data to.
    pub fn add_buffer(
        &mut self,
        pool: &mut BufferPool,
        readback: u32,
        layout: ReadbackLayout,
        format: vk::Format,
    ) -> Result<vk::Buffer> {
        let mut buffer = pool.take(layout.size)?;
        buffer.prepare_download(layout.size as usize)?;
        let raw = buffer.raw;
        self.add(readback, Destination::Buffer(buffer), layout, format == vk::Format::D24_UNORM_S8_UINT);
        Ok(raw)
    }

    pub fn begin_count(&mut self, recorder: &Recorder, readback: u32) -> Result<()> {
        let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::PIPELINE_STATISTICS).query_count(1);
        let info = info.pipeline_statistics(vk::QueryPipelineStatisticFlags::FRAGMENT_SHADER_INVOCATIONS);
        // SAFETY: the request checked for the feature; the query is new, and the planner nests no two.
        let pool = unsafe {
            let pool = Owned::new(recorder.device, |api| api.create_query_pool(&info, None))?;
            recorder.api().reset_query_pool(*pool, 0, 1);
            recorder.api().cmd_begin_query(recorder.commands, *pool, 0, vk::QueryControlFlags::empty());
            pool
        };
        self.add(
            readback,
            Destination::Query(pool),
            ReadbackLayout { size: size_of::<u64>() as u64, image: None },
            false,
        );
        Ok(())
    }

    pub fn end_count(&self, recorder: &Recorder, readback: u32) {
        if let Destination::Query(pool) = &self.entries[readback].destination {
            // SAFETY: the query began in this render pass.
            unsafe { recorder.api().cmd_end_query(recorder.commands, **pool, 0) }
        }
    }

    pub fn finish(&mut self, ran: bool, pool: &mut BufferPool, value: u64) {
        while let Some(readback) = self.recorded.pop() {
            self.entries[readback].value = value;
            if !ran {
                self.remove(readback, pool, value);
            }
        }
    }

    pub fn remove(&mut self, readback: u32, pool: &mut BufferPool, value: u64) -> Option<Retired> {
        match self.entries.remove(readback)?.destination {
            Destination::Buffer(buffer) => {
                pool.give(buffer, value);
                None
            }
            Destination::Query(query) => Some(Retired::Other { _object: Box::new(query) }),
        }
    }
}

/// Turns 24-bit depth into floats.
pub(crate) fn widen_depth(texels: &mut [u8]) {
    for texel in texels.as_chunks_mut().0 {
        *texel = ((u32::from_ne_bytes(*texel) & 0xFF_FFFF) as f32 / 0xFF_FFFF as f32).to_ne_bytes();
    }
}
