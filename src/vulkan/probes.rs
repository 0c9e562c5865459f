//! What a watched recording measures: two timestamps for each stretch, and at its end the tallies.
//!
//! All of it lands in a buffer that belongs to the recording. So the recording can be submitted again as it is, and
//! reading the results takes no Vulkan call.

use std::sync::Arc;
use std::time::Instant;

use ash::vk::{self, AccessFlags2 as A, PipelineStageFlags2 as S};
use bytemuck::{Pod, Zeroable};

use super::buffer::Buffer;
use super::descriptors::Descriptor;
use super::encode::Frame;
use super::memory::MemoryUse;
use super::object::Owned;
use super::recorder::Recorder;
use super::{Device, Gpu, Retired, Statistics};
use crate::base::Result;
use crate::plan::{ScopeStatistics, Watch};

/// What the GPU found of one stretch.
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
pub(super) struct Ticks {
    /// The bits that count. There may be none.
    mask: u64,
    nanoseconds: f64,
}

impl Ticks {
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
    /// The starts of all stretches, and then their ends; where the queue has timestamps.
    queries: Option<Owned<vk::QueryPool>>,
    capacity: u32,
    /// What encoding counted of each stretch. The times are taken out by the submit that spent them.
    pub encoded: Vec<ScopeStatistics>,
}

impl Probes {
    fn new(device: &Arc<Device>, ticks: Ticks, stretches: u32) -> Result<Self> {
        let capacity = stretches.next_power_of_two().max(64);
        let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(2 * capacity);
        // SAFETY: the queue has timestamps.
        let create = || Owned::new(device, |api| unsafe { api.create_query_pool(&info, None) });
        let queries = (ticks.mask != 0).then(create).transpose()?;
        // A copy of the end times needs a whole stride after the last of them.
        let size = u64::from(capacity + 1) * size_of::<Reading>() as u64;
        let mut readings = Buffer::new(device, "Profiler readings", size, MemoryUse::Shared)?;
        readings.prepare_landing(readings.size as usize)?;
        Ok(Self { readings, queries, capacity, encoded: Vec::new() })
    }

    pub fn retired(self) -> [Retired; 2] {
        [Retired::Buffer(self.readings), Retired::Other { _object: Box::new(self.queries) }]
    }

    /// Adds the readings of a submit that has finished to the figures of its stretches.
    pub fn read<'a>(
        &mut self,
        ticks: Ticks,
        stretches: impl ExactSizeIterator<Item = &'a mut ScopeStatistics>,
    ) -> Result<()> {
        let readings: &[Reading] = bytemuck::cast_slice(self.readings.fetch(stretches.len() * size_of::<Reading>())?);
        for (figures, &Reading { times: [start, end], triangles, frustum_culled, occluded, in_sight, drawn }) in
            stretches.zip(readings)
        {
            figures.gpu_nanoseconds = ((end.wrapping_sub(start) & ticks.mask) as f64 * ticks.nanoseconds) as u64;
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
}

/// The clock and the recorder's counts at the start of the stretch that is being encoded.
pub(super) struct Lap(Instant, Statistics);

impl Gpu {
    /// Starts a watched recording, and its first stretch.
    #[cold]
    pub(super) fn begin_probing(&mut self, recorder: &Recorder, frame: &Frame) -> Result<Lap> {
        let (stretches, profiler) = (frame.script.journal.stretches.len() as u32, self.profiler());
        profiler.harvest()?;
        if profiler.probes.get(frame.place.0 as u32).is_none_or(|probes| probes.capacity < stretches) {
            let new = Probes::new(recorder.device, profiler.ticks, stretches)?;
            let old = profiler.probes.entry(frame.place.0 as u32).replace(new);
            self.retire(old.into_iter().flat_map(Probes::retired));
        }
        if let Watch::Steps { images } = frame.script.journal.watch {
            self.plan_snapshots(frame.script, images);
        }
        let probes = self.probes(frame);
        probes.encoded.clear();
        if let Some(queries) = &probes.queries {
            // SAFETY: the pool has this many, and nothing is being rendered yet.
            unsafe { recorder.api().cmd_reset_query_pool(recorder.commands, **queries, 0, 2 * stretches) }
        }
        Ok(self.begin_stretch(recorder, frame))
    }

    fn probes(&mut self, frame: &Frame) -> &mut Probes {
        &mut self.profiler().probes[frame.place.0 as u32]
    }

    fn begin_stretch(&mut self, recorder: &Recorder, frame: &Frame) -> Lap {
        let probes = self.probes(frame);
        probes.stamp(recorder, probes.encoded.len() as u32);
        Lap(Instant::now(), recorder.statistics)
    }

    /// Ends the stretches that end before this step, and starts the next. After the last, it ends the recording.
    #[cold]
    pub(super) fn probe(&mut self, recorder: &mut Recorder, frame: &Frame, step: usize, lap: &mut Lap) -> Result<()> {
        let stretches = &frame.script.journal.stretches;
        loop {
            let (probes, Lap(then, old), new) = (self.probes(frame), &*lap, recorder.statistics);
            let stretch = probes.encoded.len();
            if stretches[stretch].end != step {
                return Ok(());
            }
            probes.stamp(recorder, (stretches.len() + stretch) as u32);
            probes.encoded.push(ScopeStatistics {
                batches: new.batches - old.batches,
                draw_calls: new.draw_calls - old.draw_calls,
                set_pass_calls: new.set_pass_calls - old.set_pass_calls,
                barriers: new.barriers - old.barriers,
                cpu_nanoseconds: then.elapsed().as_nanos() as u64,
                ..ScopeStatistics::default()
            });
            self.record_snapshots(recorder, frame, step)?;
            let is_last = stretch + 1 == stretches.len();
            if is_last {
                self.land_readings(recorder, frame)?;
            }
            // Watching is no part of the frame.
            recorder.statistics = new;
            if is_last {
                return Ok(());
            }
            *lap = self.begin_stretch(recorder, frame);
        }
    }

    fn land_readings(&mut self, recorder: &mut Recorder, frame: &Frame) -> Result<()> {
        let (anything, commands) = ((S::ALL_COMMANDS, A::MEMORY_READ | A::MEMORY_WRITE), recorder.commands);
        let probes = self.probes(frame);
        let (count, readings) = (probes.encoded.len() as u32, Descriptor::storage(&probes.readings, recorder.device));
        // SAFETY: the buffer is live, and nothing is being rendered any more.
        unsafe { recorder.api().cmd_fill_buffer(commands, readings.buffer(), 0, vk::WHOLE_SIZE, 0) }
        recorder.memory_barrier(anything, anything);
        if let Some(queries) = &probes.queries {
            let (stride, flags) =
                (size_of::<Reading>() as u64, vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT);
            for (first, offset) in [(0, 0), (count, size_of::<u64>() as u64)] {
                let (api, to) = (recorder.api(), readings.buffer());
                // SAFETY: each of these queries has been written, and the buffer has a reading for each.
                unsafe { api.cmd_copy_query_pool_results(commands, **queries, first, count, to, offset, stride, flags) }
                recorder.memory_barrier(anything, anything);
            }
        }
        self.record_tallies(recorder, frame, readings)?;
        self.probes(frame).readings.record_download(recorder, u64::from(count) * size_of::<Reading>() as u64);
        Ok(())
    }
}
