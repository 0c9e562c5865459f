//! The figures of the latest watched submits, by timing segment. Those of the GPU are added once it is known to have
//! finished, so nothing here waits.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::probes::{Probes, Timestamps};
use super::snapshots::Snapshots;
use super::tallies::tally_kernel;
use crate::base::{Result, ScopeStatistics, Slots, UploadStatistics, ensure};
use crate::plan::{Script, Watch};
use crate::scene::{Scene, Store};
use crate::vulkan::{
    Compiler, Device, Encoder, Frame, Gpu, Kernels, MAX_SUBMITS_IN_FLIGHT, Observer, Retired, SubmitReport,
};

const KEPT_SUBMITS: usize = 2 * MAX_SUBMITS_IN_FLIGHT as usize;

struct Submit {
    number: u64,
    /// On the timeline.
    value: u64,
    recording: u32,
    /// Where its timing segments start and end, among all that there have ever been.
    timings: (usize, usize),
    target_bytes: u64,
    memory_bytes: u64,
}

pub(crate) struct Profiler {
    device: Arc<Device>,
    timestamps: Timestamps,
    is_on: bool,
    /// Made when a submit is first to be watched.
    pub tally: Option<Arc<Kernels>>,
    /// Those of a submit that is being captured.
    pub(super) snapshots: Snapshots,
    history: History,
}

/// What the profiler holds while it is on.
#[derive(Default)]
struct History {
    /// By recording.
    probes: Slots<Probes>,
    /// Oldest first. The last `unread` lack the GPU's figures.
    submits: VecDeque<Submit>,
    unread: usize,
    timings: VecDeque<ScopeStatistics>,
    /// The timing segments that have been forgotten.
    dropped: usize,
    /// Kept for its memory.
    open_rows: Vec<usize>,
}

impl Profiler {
    pub fn new(device: &Arc<Device>) -> Self {
        let (is_on, tally, snapshots, history) = Default::default();
        Self { device: device.clone(), timestamps: Timestamps::of(device), is_on, tally, snapshots, history }
    }

    /// Makes ready for watched submits, or lets go of all that they took.
    pub fn set_on(&mut self, is_on: bool, gpu: &mut Gpu, compiler: &Arc<Compiler>) -> Result<()> {
        if is_on != self.is_on {
            self.tally = Some(self.tally.clone().map_or_else(|| tally_kernel(compiler), Ok)?);
            let (mut old, recordings) = (std::mem::take(&mut self.history), 0..gpu.recordings.all.len() as u32);
            recordings.filter_map(|at| old.probes.remove(at)).for_each(|probes| probes.retire(&mut gpu.resources));
            gpu.recordings.invalidate();
            self.is_on = is_on;
        }
        Ok(())
    }

    /// Lets go of all that a captured submit took, and of its recording.
    pub fn end_snapshots(&mut self, gpu: &mut Gpu) {
        gpu.resources.retire([Retired::other(std::mem::take(&mut self.snapshots))]);
        gpu.recordings.invalidate();
    }

    /// Takes the readings of the submits that are known to have finished. It precedes any reuse of a recording.
    fn harvest(&mut self) -> Result<()> {
        let (completed, History { probes, submits, unread, timings, dropped, .. }) =
            (self.device.completed(), &mut self.history);
        while let Some(submit) = submits.get(submits.len() - *unread).filter(|at| at.value <= completed) {
            let (start, end) = submit.timings;
            probes[submit.recording].read(self.timestamps, timings.range_mut(start - *dropped..end - *dropped))?;
            *unread -= 1;
        }
        Ok(())
    }

    /// Gives the last submit's first timing segment all of its time that no other timing segment has.
    pub fn set_time(&mut self, time: Duration) {
        let first = self.history.submits.back().expect("it has been filed").timings.0 - self.history.dropped;
        let others: u64 = self.history.timings.range(first + 1..).map(|figures| figures.cpu_nanoseconds).sum();
        self.history.timings[first].cpu_nanoseconds = (time.as_nanos() as u64).saturating_sub(others);
    }

    /// The figures of each timing segment of the last submit, which has finished.
    pub(super) fn last_timings(&mut self) -> Result<Vec<ScopeStatistics>> {
        let first = self.history.submits.back().expect("it has been filed").timings.0 - self.history.dropped;
        self.harvest().map(|()| self.history.timings.range(first..).copied().collect())
    }

    /// Adds the rows of the submit with this number, or of the newest, to `rows`; unless the GPU has yet to finish it.
    pub fn read(&mut self, number: Option<u64>, rows: &mut Vec<ScopeStatistics>) -> Result<()> {
        let is_kept = number.is_none_or(|number| self.history.submits.iter().any(|submit| submit.number == number));
        ensure!(
            is_kept,
            InvalidArgument,
            "submit {} is not among the last {KEPT_SUBMITS} that were profiled",
            number.unwrap_or_default()
        );
        self.device.poll(self.history.submits.back().map_or(0, |last| last.value))?;
        self.harvest()?;
        let mut finished = self.history.submits.range(..self.history.submits.len() - self.history.unread);
        let Some(submit) = finished.rfind(|submit| number.is_none_or(|number| submit.number == number)) else {
            return Ok(());
        };
        let (&Submit { number, timings: (start, end), target_bytes, memory_bytes, .. }, open) =
            (submit, &mut self.history.open_rows);
        open.clear();
        for figures @ &ScopeStatistics { name, depth, .. } in
            self.history.timings.range(start - self.history.dropped..end - self.history.dropped)
        {
            if open.len() == depth as usize {
                open.push(rows.len());
                rows.push(ScopeStatistics { submit: number, name, depth, ..ScopeStatistics::default() });
            } else if open.len() > depth as usize + 1 {
                let inner = rows[open.pop().expect("a scope has ended")];
                rows[open[depth as usize]].add(&inner);
            }
            rows[open[depth as usize]].add(figures);
        }
        rows.iter_mut().for_each(|row| (row.target_bytes, row.memory_bytes) = (target_bytes, memory_bytes));
        Ok(())
    }
}

impl Observer for Profiler {
    fn begin_encoding(&mut self, encoder: &mut Encoder) -> Result<()> {
        let Frame { script, recording, .. } = *encoder.frame;
        let timings = script.journal.timings.len() as u32;
        self.harvest()?;
        let probes = self.history.probes.entry(recording);
        if probes.as_ref().is_none_or(|probes| probes.capacity < timings) {
            let new = Probes::new(&self.device, self.timestamps, timings)?;
            probes.replace(new).into_iter().for_each(|old| old.retire(encoder.resources));
        }
        if let Watch::Steps { images } = script.journal.watch {
            self.snapshots = Snapshots::plan(script, &encoder.resources.textures, images);
        }
        self.history.probes[recording].reset(&encoder.recorder, timings);
        self.history.probes[recording].begin_timing(&encoder.recorder);
        Ok(())
    }

    /// Ends the timing segments that end before this step, and starts the next. After the last, it ends the recording.
    fn reach_step(&mut self, encoder: &mut Encoder, step: usize) -> Result<()> {
        let (timings, probes) =
            (&encoder.frame.script.journal.timings, &mut self.history.probes[encoder.frame.recording]);
        while timings.get(probes.encoded.len()).is_some_and(|timing| timing.end == step) {
            probes.end_timing(&encoder.recorder, timings.len());
            let (counts, is_last) = (encoder.recorder.statistics, probes.encoded.len() == timings.len());
            self.snapshots.record(encoder, step)?;
            if is_last {
                probes.record_readings(encoder, self.tally.as_ref().expect("the profiler is on"))?;
            }
            // Watching is no part of the frame.
            encoder.recorder.statistics = counts;
            if !is_last {
                probes.begin_timing(&encoder.recorder);
            }
        }
        Ok(())
    }

    fn before_submit(&mut self) -> Result<()> {
        self.harvest()
    }

    fn after_submit(&mut self, gpu: &Gpu, (scene, script): (&Scene, &Script), report: SubmitReport) {
        let uploads = ScopeStatistics { barriers: report.upload_barriers, ..uploads(gpu, scene) };
        let (target_bytes, memory_bytes) =
            (gpu.resources.textures.target_bytes, self.device.memory_bytes.load(Relaxed));
        let (SubmitReport { number, recording, .. }, planned) = (report, &script.journal.timings);
        let History { probes, submits, unread, timings, dropped, .. } = &mut self.history;
        if submits.len() == KEPT_SUBMITS {
            let (start, end) = submits.pop_front().expect("there are many").timings;
            timings.drain(..end - start);
            *dropped = end;
        }
        // Room for all that a steady host will keep, at once.
        submits.reserve(KEPT_SUBMITS - submits.len());
        timings.reserve((KEPT_SUBMITS * planned.len().min(1024)).saturating_sub(timings.len()));
        let start = *dropped + timings.len();
        for (timing, encoded) in planned.iter().zip(&mut probes[recording].encoded) {
            let mut figures = timing.figures;
            figures.add(encoded);
            encoded.cpu_nanoseconds = 0;
            timings.push_back(figures);
        }
        timings[start - *dropped].add(&uploads);
        let timings = (start, start + planned.len());
        submits.push_back(Submit {
            number,
            value: gpu.queue.submitted,
            recording,
            timings,
            target_bytes,
            memory_bytes,
        });
        *unread += 1;
    }
}

/// What the submit that the queue has just taken sent of each kind of data.
fn uploads(Gpu { uploader, resources, .. }: &Gpu, scene: &Scene) -> ScopeStatistics {
    let mut figures = ScopeStatistics::default();
    figures.transforms.add(scene.renderers.log.size() as u64, scene.renderers.log.length as u64);
    for (store, UploadStatistics { bytes, ranges }) in uploader.totals() {
        let kind = match store {
            Store::Links | Store::ObjectData => &mut figures.object_data,
            Store::MaterialPages | Store::TexturePages => &mut figures.materials,
            Store::VertexDefaults | Store::Indices { .. } | Store::Vertices { .. } => &mut figures.meshes,
            Store::Buffer(_) => &mut figures.buffers,
            _ => &mut figures.renderers,
        };
        kind.add(bytes, ranges);
    }
    resources.textures.pending_sizes().for_each(|size| figures.textures.add(size, 1));
    figures
}
