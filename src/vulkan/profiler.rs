//! The figures of the latest watched submits, by stretch. Those of the GPU are added once it is known to have finished,
//! so nothing here waits.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::probes::{Probes, Ticks};
use super::snapshots::Snapshots;
use super::tallies::tally_kernel;
use super::{Device, Gpu, MAX_SUBMITS_IN_FLIGHT};
use crate::base::{Result, Slots, ensure};
use crate::plan::{ScopeStatistics, Script};
use crate::scene::{Scene, Store};

const KEPT_SUBMITS: usize = 2 * MAX_SUBMITS_IN_FLIGHT as usize;

struct Submit {
    number: u64,
    /// On the timeline.
    value: u64,
    recording: u32,
    /// Where its stretches start and end, among all that there have ever been.
    stretches: (usize, usize),
    target_bytes: u64,
    memory_bytes: u64,
}

pub(crate) struct Profiler {
    device: Arc<Device>,
    pub(super) ticks: Ticks,
    /// By recording.
    pub(super) probes: Slots<Probes>,
    /// Those of a submit that is being captured.
    pub(super) snapshots: Snapshots,
    /// Oldest first. The last `unread` lack the GPU's figures.
    submits: VecDeque<Submit>,
    unread: usize,
    stretches: VecDeque<ScopeStatistics>,
    /// The stretches that have been forgotten.
    dropped: usize,
    /// Kept for its memory.
    open_rows: Vec<usize>,
}

impl Profiler {
    fn new(device: &Arc<Device>) -> Self {
        let (probes, snapshots, submits, unread, stretches, dropped, open_rows) = Default::default();
        Self {
            device: device.clone(),
            ticks: Ticks::of(device),
            probes,
            snapshots,
            submits,
            unread,
            stretches,
            dropped,
            open_rows,
        }
    }

    /// Takes the readings of the submits that are known to have finished. It precedes any reuse of a recording.
    pub(super) fn harvest(&mut self) -> Result<()> {
        let completed = self.device.completed();
        while let Some(submit) = self.submits.get(self.submits.len() - self.unread).filter(|at| at.value <= completed) {
            let (start, end) = submit.stretches;
            let stretches = self.stretches.range_mut(start - self.dropped..end - self.dropped);
            self.probes[submit.recording].read(self.ticks, stretches)?;
            self.unread -= 1;
        }
        Ok(())
    }

    /// Gives the last submit's first stretch all of its time that no other stretch has.
    pub fn set_time(&mut self, time: Duration) {
        let first = self.submits.back().expect("it has been filed").stretches.0 - self.dropped;
        let others: u64 = self.stretches.range(first + 1..).map(|figures| figures.cpu_nanoseconds).sum();
        self.stretches[first].cpu_nanoseconds = (time.as_nanos() as u64).saturating_sub(others);
    }

    /// The figures of each stretch of the last submit, which has finished.
    pub(super) fn last_stretches(&mut self) -> Result<Vec<ScopeStatistics>> {
        let first = self.submits.back().expect("it has been filed").stretches.0 - self.dropped;
        self.harvest().map(|()| self.stretches.range(first..).copied().collect())
    }

    /// Adds the rows of the submit with this number, or of the newest, to `rows`; unless the GPU has yet to finish it.
    pub fn read(&mut self, number: Option<u64>, rows: &mut Vec<ScopeStatistics>) -> Result<()> {
        let is_kept = number.is_none_or(|number| self.submits.iter().any(|submit| submit.number == number));
        ensure!(
            is_kept,
            InvalidArgument,
            "submit {} is not among the last {KEPT_SUBMITS} that were profiled",
            number.unwrap_or_default()
        );
        self.device.poll(self.submits.back().map_or(0, |last| last.value))?;
        self.harvest()?;
        let mut finished = self.submits.range(..self.submits.len() - self.unread);
        let Some(submit) = finished.rfind(|submit| number.is_none_or(|number| submit.number == number)) else {
            return Ok(());
        };
        let (&Submit { number, stretches: (start, end), target_bytes, memory_bytes, .. }, open) =
            (submit, &mut self.open_rows);
        open.clear();
        for figures @ &ScopeStatistics { name, depth, .. } in
            self.stretches.range(start - self.dropped..end - self.dropped)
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

impl Gpu {
    /// Makes ready for watched submits, or lets go of all that they took.
    pub fn set_watched(&mut self, is_watched: bool) -> Result<()> {
        if is_watched == self.profiler.is_some() {
            return Ok(());
        }
        if self.compute.tally.is_none() {
            self.compute.tally = Some(tally_kernel(&self.compute.cull.compiler)?);
        }
        let new = is_watched.then(|| Box::new(Profiler::new(&self.device)));
        if let Some(mut old) = std::mem::replace(&mut self.profiler, new) {
            let recordings = 0..self.recordings.all.len() as u32;
            self.retire(recordings.filter_map(|at| old.probes.remove(at)).flat_map(Probes::retired));
        }
        self.recordings.invalidate();
        Ok(())
    }

    pub fn profiler(&mut self) -> &mut Profiler {
        self.profiler.as_mut().expect("submits are being watched")
    }

    /// Keeps the figures of the submit that the queue has just taken. `barriers` are those of its uploads.
    #[inline(never)]
    pub(super) fn file_profile(
        &mut self,
        scene: &Scene,
        script: &Script,
        recording: usize,
        number: u64,
        barriers: u64,
    ) {
        let uploads = ScopeStatistics { barriers, ..self.uploads(scene) };
        let (target_bytes, memory_bytes) = (self.textures.target_bytes, self.device.memory_bytes.load(Relaxed));
        let (value, recording, planned) = (self.queue.submitted, recording as u32, &script.journal.stretches);
        let Profiler { probes, submits, unread, stretches, dropped, .. } = self.profiler();
        if submits.len() == KEPT_SUBMITS {
            let (start, end) = submits.pop_front().expect("there are many").stretches;
            stretches.drain(..end - start);
            *dropped = end;
        }
        // Room for all that a steady host will keep, at once.
        submits.reserve(KEPT_SUBMITS - submits.len());
        stretches.reserve((KEPT_SUBMITS * planned.len().min(1024)).saturating_sub(stretches.len()));
        let start = *dropped + stretches.len();
        for (stretch, encoded) in planned.iter().zip(&mut probes[recording].encoded) {
            let mut figures = stretch.figures;
            figures.add(encoded);
            encoded.cpu_nanoseconds = 0;
            stretches.push_back(figures);
        }
        stretches[start - *dropped].add(&uploads);
        let stretches = (start, start + planned.len());
        submits.push_back(Submit { number, value, recording, stretches, target_bytes, memory_bytes });
        *unread += 1;
    }

    fn uploads(&self, scene: &Scene) -> ScopeStatistics {
        let mut figures = ScopeStatistics::default();
        figures.transforms.add(scene.renderers.log.size() as u64, scene.renderers.log.length as u64);
        let [object_data, renderers @ ..] = self.logs.ranges;
        figures.object_data = object_data;
        renderers.iter().for_each(|logged| figures.renderers.add(logged.bytes, logged.ranges));
        for (store, _, regions) in self.stores.copies() {
            let kind = match store {
                Store::Links | Store::ObjectData => &mut figures.object_data,
                Store::MaterialPages | Store::TexturePages => &mut figures.materials,
                Store::VertexDefaults | Store::Indices { .. } | Store::Vertices { .. } => &mut figures.meshes,
                Store::Buffer(_) => &mut figures.buffers,
                _ => &mut figures.renderers,
            };
            kind.add(regions.iter().map(|region| region.size).sum(), regions.len() as u64);
        }
        self.textures.pending_sizes().for_each(|size| figures.textures.add(size, 1));
        figures
    }
}
