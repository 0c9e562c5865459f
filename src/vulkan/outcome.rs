//! Reads back what the GPU made of a captured submit.

use std::ops::Range;
use std::sync::Arc;

use super::culls::CullJob;
use super::occlusion::{mask_words, results_of};
use super::{Gpu, Output, QueueGuard};
use crate::base::Result;
use crate::plan::{Geometry, ListedCommand, ScopeStatistics, Script};
use crate::scene::{Rows, Scene, Store, TextureInfo};

pub(crate) struct Outcome {
    /// The figures of each stretch.
    pub stretches: Vec<ScopeStatistics>,
    pub outputs: Vec<Output>,
    /// By object slot, unless nothing was culled.
    pub transforms: Vec<Rows>,
    /// By resolve: a bit for each slot.
    pub unoccluded: Vec<Arc<[u32]>>,
    /// The results of each cull, and then of each sort.
    results: Vec<(CullJob, Vec<u32>)>,
}

impl Outcome {
    /// The commands that a draw of renderers ran, and the instances that those count in.
    pub fn drawn<'a>(&'a self, geometry: &Geometry, script: &'a Script) -> (&'a [ListedCommand], &'a [u32]) {
        let word = |offset: u64| offset as usize / size_of::<u32>();
        let part = |number: usize, commands: Range<u32>| {
            let (job, words) = &self.results[number];
            (
                &words.as_chunks().0[commands.start as usize..commands.end as usize],
                &words[word(job.instances_offset())..],
            )
        };
        match *geometry {
            Geometry::Single(_) => (&[], &[]),
            Geometry::Listed(ref listed) => (listed.commands(&script.journal.lists), &script.journal.lists),
            Geometry::Run { cull, ref buckets, .. } => part(cull, buckets.clone()),
            Geometry::Sorted { sort, .. } => {
                let (job, words) = &self.results[script.results_of_sort(sort)];
                part(script.results_of_sort(sort), 0..words[word(job.visibility_offset())])
            }
        }
    }
}

impl Gpu {
    /// Waits for the submit that the queue has just taken.
    pub fn outcome(&mut self, queue: &QueueGuard, scene: &Scene, script: &Script, has_draws: bool) -> Result<Outcome> {
        self.device.wait(self.queue.submitted)?;
        let stretches = self.profiler().last_stretches()?;
        let outputs = std::mem::take(&mut self.profiler().snapshots.outputs);
        let mut words = |store, range| {
            self.fetch(queue, &[(store, range)]).map(|bytes| bytemuck::pod_collect_to_vec::<u8, u32>(&bytes))
        };

        let (job, slots) = (CullJob::new(scene)?, scene.renderers.identities.slot_count() * usize::from(has_draws));
        let transforms = words(Store::Transforms, 0..(slots * size_of::<Rows>()) as u64)?;
        let jobs = script.culls.iter().map(|_| job).chain(script.sorts.iter().map(CullJob::sorting)).enumerate();
        let results = jobs.map(|(at, job)| Ok((job, words(Store::CullResults(at), 0..job.visibility_offset() + 4)?)));
        let results = results.collect::<Result<_>>()?;
        let mask = 4 * u64::from(mask_words(&job));
        let unoccluded = (0..script.resolves.len()).map(|at| Ok(words(results_of(script, at), mask..2 * mask)?.into()));
        let (unoccluded, transforms) = (unoccluded.collect::<Result<_>>()?, bytemuck::pod_collect_to_vec(&transforms));
        Ok(Outcome { stretches, outputs, transforms, unoccluded, results })
    }

    pub fn texture_info(&self, texture: u32) -> &TextureInfo {
        &self.textures.images[texture].info
    }
}
