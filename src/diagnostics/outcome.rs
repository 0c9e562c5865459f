//! Reads back what the GPU made of a captured submit.

use std::sync::Arc;

use super::profiler::Profiler;
use super::snapshots::Output;
use crate::base::{Result, ScopeStatistics};
use crate::plan::{CullBatch, Culled, Geometry, ListedCommand, Script};
use crate::scene::{GROUP_SIZE, Rows, Store};
use crate::vulkan::{Gpu, QueueGuard, SortJob};

pub(crate) struct Outcome {
    /// The figures of each timing segment.
    pub timings: Vec<ScopeStatistics>,
    pub outputs: Vec<Output>,
    /// By object slot, unless nothing was culled.
    pub transforms: Vec<Rows>,
    /// By resolve: a bit for each slot.
    pub unoccluded: Vec<Arc<[u32]>>,
    /// The buffers of the culls, and of the sorts.
    culls: Vec<Vec<u32>>,
    sorts: Vec<Vec<u32>>,
}

impl Outcome {
    /// Waits for the submit that the queue has just taken.
    pub fn read(
        gpu: &mut Gpu,
        profiler: &mut Profiler,
        queue: &QueueGuard,
        script: &Script,
        has_draws: bool,
    ) -> Result<Self> {
        gpu.device.wait(gpu.queue.submitted)?;
        let timings = profiler.last_timings()?;
        let outputs = std::mem::take(&mut profiler.snapshots.outputs);
        let mut fetch = |store, words: std::ops::Range<u64>| {
            let bytes = gpu.fetch(queue, &[(store, 4 * words.start..4 * words.end)])?;
            Ok(bytemuck::pod_collect_to_vec::<u8, u32>(&bytes))
        };

        let (culling, mask) = (&script.culling, u64::from(script.culling.visibility_words()));
        let slots = u64::from(culling.slot_count) * u64::from(has_draws);
        let transforms =
            bytemuck::pod_collect_to_vec(&fetch(Store::Transforms, 0..slots * size_of::<Rows>() as u64 / 4)?);
        let culls = script.cull_words.iter().enumerate().map(|(at, &words)| fetch(Store::CullResults(at), 0..words));
        let culls = culls.collect::<Result<_>>()?;
        let sizes = culling.sorts.iter().map(|sort| u64::from(SortJob::laid_out(sort.count).totals_at) + 1);
        let sorts =
            sizes.enumerate().map(|(at, words)| fetch(Store::SortResults(at), 0..words)).collect::<Result<_>>()?;
        let unoccluded =
            (0..culling.resolves.len()).map(|at| fetch(Store::OcclusionResults(at), mask..2 * mask).map(Arc::from));
        Ok(Self { timings, outputs, transforms, unoccluded: unoccluded.collect::<Result<_>>()?, culls, sorts })
    }

    /// The commands that a draw of renderers ran, and the instances that those count in.
    pub fn drawn<'a>(&'a self, geometry: &Geometry, script: &'a Script) -> (&'a [ListedCommand], &'a [u32]) {
        let (words, commands_at, count, instances_at) = match *geometry {
            Geometry::Single(_) => return (&[], &[]),
            Geometry::Listed(ref listed) => return (listed.commands(&script.journal.lists), &script.journal.lists),
            Geometry::Culled(Culled { buffer, instances_at, commands_at, room, count_at, .. }) => {
                let words = &self.culls[buffer];
                (words, commands_at, count_at.map_or(room, |at| words[at as usize]), instances_at)
            }
            Geometry::Sorted { sort, count, .. } => {
                let (words, job) = (&self.sorts[sort], SortJob::laid_out(count));
                (words, 0, words[job.totals_at as usize], job.instances_at)
            }
        };
        (&words[commands_at as usize..].as_chunks().0[..count as usize], &words[instances_at as usize..])
    }

    /// How many objects a batch tested against its culls' frustums. The spatial groups count as full.
    pub fn objects_tested(&self, CullBatch { buffer, job, .. }: &CullBatch) -> u64 {
        match job.capacity {
            0 => u64::from(job.slot_count) * u64::from(job.cull_count),
            _ => u64::from(self.culls[*buffer][job.header_at as usize + 3]) * u64::from(GROUP_SIZE),
        }
    }
}
