//! Records the dispatches of `tally.comp`, which count what the GPU culled and drew in each stretch of a script.

use std::sync::Arc;

use ash::vk::DescriptorType as Type;
use bytemuck::{Pod, Zeroable};

use super::compute::{Kernels, NEXT_KERNEL, WORKGROUP, WRITING, with_views};
use super::descriptors::Descriptor;
use super::encode::{Frame, changes};
use super::recorder::Recorder;
use super::sorts::SortJob;
use super::{Compiler, Gpu};
use crate::base::Result;
use crate::plan::{Cull, CulledRange, Draw, Geometry, PlacedCull, Script, Sieve, Step};
use crate::scene::{Scene, Selection, Store, Topology};
use crate::shader::built_in;

const SORTED: u32 = 4;
/// A few long buckets are shared among about this many workgroups.
const ENOUGH_WORKGROUPS: u32 = 256;

/// The push constants.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Job {
    selection: Selection,
    kind: u32,
    first: u32,
    count: u32,
    slices: u32,
    mask_words: u32,
    results_at: u32,
    has_triangles: u32,
    stretch: u32,
}

/// What a job reads, beside the scene.
#[derive(Clone, Copy, PartialEq)]
struct Sources {
    results: Store,
    view: u32,
    sieve: Store,
}

pub(super) fn tally_kernel(compiler: &Arc<Compiler>) -> Result<Arc<Kernels>> {
    Kernels::new(compiler, &with_views::<11>(Type::UNIFORM_BUFFER_DYNAMIC), &[built_in!("tally.comp")])
}

impl Gpu {
    pub(super) fn record_tallies(
        &mut self,
        recorder: &mut Recorder,
        frame @ &Frame { scene, script, .. }: &Frame,
        readings: Descriptor,
    ) -> Result<()> {
        let (kernel, mut bound) = (self.compute.tally.as_ref().expect("submits are being watched"), None);
        kernel.bind(recorder, 0)?;
        for (sources, job) in cull_jobs(script).into_iter().chain(sort_jobs(script, scene)) {
            if changes(&mut bound, sources) {
                let stores =
                    [Store::Levels, Store::Lods, Store::Members, Store::Buckets, sources.results, sources.sieve];
                let [levels, lods, members, buckets, results, sieve] =
                    stores.map(|store| self.stores.descriptor(store, &self.device));
                let members = if job.kind == SORTED { frame.buffers.lists } else { members };
                let own = [frame.view_block(), levels, lods, members, buckets, results, sieve, readings];
                let contents = self.stores.objects(&self.device).into_iter().chain(own);
                kernel.bind_set(recorder, &mut self.descriptors, contents, &[sources.view])?;
            }
            let buckets = if job.kind == SORTED { 1 } else { job.count };
            let slices = (ENOUGH_WORKGROUPS.min(scene.buckets.member_count() / WORKGROUP) / buckets).max(1);
            kernel.dispatch(
                recorder,
                &Job { slices, mask_words: script.culling.sieve_words(), ..job },
                buckets * slices,
            );
            recorder.memory_barrier(WRITING, NEXT_KERNEL);
        }
        Ok(())
    }
}

fn stretch_of(script: &Script, step: usize) -> u32 {
    script.journal.stretches.partition_point(|stretch| stretch.end <= step) as u32
}

/// One job takes all the ranges of a stretch and a cull that adjoin.
fn cull_jobs(script: &Script) -> Vec<(Sources, Job)> {
    let key = |range: &CulledRange| (stretch_of(script, range.step), range.cull, range.has_triangles);
    let mut ranges = Vec::from_iter(&script.journal.culled);
    ranges.sort_by_key(|range| (key(range), range.positions.start));
    let job = |ranges: &[&CulledRange]| {
        let ((stretch, cull, has_triangles), first) = (key(ranges[0]), ranges[0].positions.start);
        let PlacedCull { cull: Cull { view, selection, sieve, .. }, buffer, mask_at, .. } = script.culls[cull];
        let (kind, sieve) = match sieve {
            Sieve::None => (0, Store::Objects),
            Sieve::Early(_) => (1, Store::Objects),
            Sieve::Late(resolve) => (2, Store::OcclusionResults(resolve)),
            Sieve::Unoccluded(resolve) => (3, Store::OcclusionResults(resolve)),
        };
        let (count, has_triangles) = (ranges[ranges.len() - 1].positions.end - first, has_triangles.into());
        let job = Job { selection, kind, first, count, results_at: mask_at, has_triangles, stretch, ..Job::zeroed() };
        (Sources { results: Store::CullResults(buffer), view, sieve }, job)
    };
    ranges.chunk_by(|a, b| key(a) == key(b) && a.positions.end == b.positions.start).map(job).collect()
}

fn sort_jobs(script: &Script, scene: &Scene) -> impl Iterator<Item = (Sources, Job)> {
    script.steps.iter().enumerate().filter_map(|(step, draw)| {
        let Step::Draw(Draw { geometry: geometry @ Geometry::Sorted { sort, count, .. }, .. }) = draw else {
            return None;
        };
        let (&count, planned) = (count, &script.culling.sorts[*sort]);
        let (first, results_at) = (planned.first_word, SortJob::laid_out(count).totals_at);
        let (has_triangles, stretch) =
            ((geometry.vertices(scene).1 == Topology::Triangles).into(), stretch_of(script, step));
        let job = Job { kind: SORTED, first, count, results_at, has_triangles, stretch, ..Job::zeroed() };
        Some((Sources { results: Store::SortResults(*sort), view: planned.view, sieve: Store::Objects }, job))
    })
}
