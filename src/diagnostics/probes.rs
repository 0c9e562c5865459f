//! What a watched recording measures: two timestamps for each timing segment, and at its end the tallies.
//!
//! All of it lands in a buffer that belongs to the recording. So the recording can be submitted again as it is, and
//! reading the results takes no Vulkan call.

use std::sync::Arc;
use std::time::Instant;

use ash::vk::{self, AccessFlags2 as A, PipelineStageFlags2 as S};
use bytemuck::{Pod, Zeroable};

use super::tallies::record_tallies;
use crate::base::{Result, ScopeStatistics, Statistics};
use crate::vulkan::{Buffer, Descriptor, Device, Encoder, Kernels, MemoryUse, Owned, Recorder, Resources, Retired};

/// What the GPU found of one timing segment.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Reading {
    times: [u64; 2],
    triangles: u64,
    frustum_culled: u32,
    occluded: u32,
    in_sight: u32,
    drawn: u32,
}

/// The queue's timestamps.
#[derive(Clone, Copy)]
pub(super) struct Timestamps {
    /// The bits that count. There may be none.
    mask: u64,
    nanoseconds: f64,
}

impl Timestamps {
    pub fn of(Device { instance, adapter, .. }: &Device) -> Self {
        // SAFETY: the handle came from this instance.
        let (properties, families) = unsafe {
            let families = instance.get_physical_device_queue_family_properties(adapter.physical);
            (instance.get_physical_device_properties(adapter.physical), families)
        };
        let mask = !u64::MAX.unbounded_shl(families[adapter.queue_family as usize].timestamp_valid_bits);
        Self { mask, nanoseconds: properties.limits.timestamp_period.into() }
    }
}

pub(super) struct Probes {
    readings: Buffer,
    /// The starts of all timing segments, and then their ends; where the queue has timestamps.
    queries: Option<Owned<vk::QueryPool>>,
    pub capacity: u32,
    /// What encoding counted of each timing segment. The times are taken out by the submit that spent them.
    pub encoded: Vec<ScopeStatistics>,
    /// The clock and the recorder's counts at the start of the timing segment that is being encoded.
    start: (Instant, Statistics),
}

impl Probes {
    pub fn new(device: &Arc<Device>, timestamps: Timestamps, timings: u32) -> Result<Self> {
        let capacity = timings.next_power_of_two().max(64);
        let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(2 * capacity);
        // SAFETY: the queue has timestamps.
        let create = || Owned::new(device, |api| unsafe { api.create_query_pool(&info, None) });
        let queries = (timestamps.mask != 0).then(create).transpose()?;
        // A copy of the end times needs a whole stride after the last of them.
        let size = u64::from(capacity + 1) * size_of::<Reading>() as u64;
        let mut readings = Buffer::new(device, "Profiler readings", size, MemoryUse::Shared)?;
        readings.prepare_download(readings.size as usize)?;
        Ok(Self { readings, queries, capacity, encoded: Vec::new(), start: (Instant::now(), Statistics::default()) })
    }

    pub fn retire(self, resources: &mut Resources) {
        resources.retire([Retired::Buffer(self.readings), Retired::other(self.queries)]);
    }

    /// Adds the readings of a submit that has finished to the figures of its timing segments.
    pub fn read<'a>(
        &mut self,
        timestamps: Timestamps,
        timings: impl ExactSizeIterator<Item = &'a mut ScopeStatistics>,
    ) -> Result<()> {
        let readings: &[Reading] = bytemuck::cast_slice(self.readings.fetch(timings.len() * size_of::<Reading>())?);
        for (figures, &Reading { times: [start, end], triangles, frustum_culled, occluded, in_sight, drawn }) in
            timings.zip(readings)
        {
            figures.gpu_nanoseconds =
                ((end.wrapping_sub(start) & timestamps.mask) as f64 * timestamps.nanoseconds) as u64;
            figures.triangles = figures.triangles.wrapping_add(triangles);
            figures.frustum_culled += u64::from(frustum_culled);
            figures.occluded += u64::from(occluded);
            figures.lod_culled += u64::from(in_sight.saturating_sub(drawn));
            figures.drawn += u64::from(drawn);
        }
        Ok(())
    }

    fn stamp(&self, recorder: &Recorder, query: u32) {
        if let Some(queries) = &self.queries {
            // SAFETY: this recording has reset the query, and writes it once.
            unsafe { recorder.api().cmd_write_timestamp2(recorder.commands, S::ALL_COMMANDS, **queries, query) }
        }
    }

    /// Starts a recording of this many timing segments.
    pub fn reset(&mut self, recorder: &Recorder, timings: u32) {
        self.encoded.clear();
        if let Some(queries) = &self.queries {
            // SAFETY: the pool has this many, and nothing is being rendered yet.
            unsafe { recorder.api().cmd_reset_query_pool(recorder.commands, **queries, 0, 2 * timings) }
        }
    }

    pub fn begin_timing(&mut self, recorder: &Recorder) {
        self.stamp(recorder, self.encoded.len() as u32);
        self.start = (Instant::now(), recorder.statistics);
    }

    /// `count` is the number of timing segments in the recording.
    pub fn end_timing(&mut self, recorder: &Recorder, count: usize) {
        let ((then, old), new) = (self.start, recorder.statistics);
        self.stamp(recorder, (count + self.encoded.len()) as u32);
        self.encoded.push(ScopeStatistics {
            batches: new.batches - old.batches,
            draw_calls: new.draw_calls - old.draw_calls,
            set_pass_calls: new.set_pass_calls - old.set_pass_calls,
            barriers: new.barriers - old.barriers,
            cpu_nanoseconds: then.elapsed().as_nanos() as u64,
            ..ScopeStatistics::default()
        });
    }

    /// Ends the recording with the commands that write the readings.
    pub fn record_readings(&self, encoder: &mut Encoder, tally: &Kernels) -> Result<()> {
        let (anything, recorder) = ((S::ALL_COMMANDS, A::MEMORY_READ | A::MEMORY_WRITE), &mut encoder.recorder);
        let (count, commands, buffer) = (self.encoded.len() as u32, recorder.commands, self.readings.raw);
        // SAFETY: the buffer is live, and nothing is being rendered any more.
        unsafe { recorder.api().cmd_fill_buffer(commands, buffer, 0, vk::WHOLE_SIZE, 0) }
        recorder.memory_barrier(anything, anything);
        let (stride, flags) = (size_of::<Reading>() as u64, vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT);
        if let Some(queries) = self.queries.as_deref().copied() {
            for (first, offset) in [(0, 0), (count, size_of::<u64>() as u64)] {
                let api = recorder.api();
                // SAFETY: each of these queries has been written, and the buffer has a reading for each.
                unsafe {
                    api.cmd_copy_query_pool_results(commands, queries, first, count, buffer, offset, stride, flags)
                }
                recorder.memory_barrier(anything, anything);
            }
        }
        record_tallies(encoder, tally, Descriptor::storage(&self.readings))?;
        self.readings.record_download(&mut encoder.recorder, u64::from(count) * stride);
        Ok(())
    }
}
