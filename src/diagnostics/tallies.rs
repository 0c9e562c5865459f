//! Records the dispatches of `tally.comp`, which count what the GPU culled and drew in each timing segment of a script.

use std::sync::Arc;

use ash::vk::DescriptorType as Type;
use bytemuck::{Pod, Zeroable};

use crate::base::Result;
use crate::plan::{Cull, CulledRange, Draw, Geometry, PlacedCull, Script, Step, VisibilityMask};
use crate::scene::{Scene, Selection, Store, Topology};
use crate::shader::built_in;
use crate::vulkan::{
    Compiler, Descriptor, Encoder, Frame, Kernels, NEXT_KERNEL, SortJob, WORKGROUP, WRITING, changes, with_views,
};

const SORTED: u32 = 4;
/// A few long buckets are shared among about this many workgroups.
const ENOUGH_WORKGROUPS: u32 = 256;

/// The push constants.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct TallyJob {
    selection: Selection,
    kind: u32,
    first: u32,
    count: u32,
    slices: u32,
    mask_words: u32,
    results_at: u32,
    has_triangles: u32,
    timing: u32,
}

/// What a job reads, beside the scene.
#[derive(Clone, Copy, PartialEq)]
struct TallySources {
    results: Store,
    view: u32,
    visibility: Store,
}

pub(super) fn tally_kernel(compiler: &Arc<Compiler>) -> Result<Arc<Kernels>> {
    Kernels::new(compiler, &with_views::<11>(Type::UNIFORM_BUFFER_DYNAMIC), &[built_in!("tally.comp")])
}

pub(super) fn record_tallies(encoder: &mut Encoder, kernel: &Kernels, readings: Descriptor) -> Result<()> {
    let (Encoder { recorder, resources, frame, .. }, mut bound) = (encoder, None);
    let Frame { scene, script, .. } = **frame;
    kernel.bind(recorder, 0)?;
    for (sources, job) in cull_jobs(script).into_iter().chain(sort_jobs(script, scene)) {
        if changes(&mut bound, sources) {
            let stores =
                [Store::Levels, Store::Lods, Store::Members, Store::Buckets, sources.results, sources.visibility];
            let [levels, lods, members, buckets, results, visibility] =
                stores.map(|store| resources.stores.descriptor(store));
            let members = if job.kind == SORTED { frame.buffers.lists } else { members };
            let own = [frame.view_block(), levels, lods, members, buckets, results, visibility, readings];
            let contents = resources.stores.objects().into_iter().chain(own);
            kernel.bind_set(recorder, &mut resources.descriptors, contents, &[sources.view])?;
        }
        let buckets = if job.kind == SORTED { 1 } else { job.count };
        let slices = (ENOUGH_WORKGROUPS.min(scene.buckets.member_count() / WORKGROUP) / buckets).max(1);
        kernel.dispatch(
            recorder,
            &TallyJob { slices, mask_words: script.culling.visibility_words(), ..job },
            buckets * slices,
        );
        recorder.memory_barrier(WRITING, NEXT_KERNEL);
    }
    Ok(())
}

fn timing_of(script: &Script, step: usize) -> u32 {
    script.journal.timings.partition_point(|timing| timing.end <= step) as u32
}

/// One job takes all the ranges of a timing segment and a cull that adjoin.
fn cull_jobs(script: &Script) -> Vec<(TallySources, TallyJob)> {
    let key = |range: &CulledRange| (timing_of(script, range.step), range.cull, range.has_triangles);
    let mut ranges = Vec::from_iter(&script.journal.culled);
    ranges.sort_by_key(|range| (key(range), range.positions.start));
    let job = |ranges: &[&CulledRange]| {
        let ((timing, cull, has_triangles), first) = (key(ranges[0]), ranges[0].positions.start);
        let PlacedCull { cull: Cull { view, selection, visibility, .. }, buffer, mask_at, .. } = script.culls[cull];
        let (kind, visibility) = match visibility {
            VisibilityMask::None => (0, Store::Objects),
            VisibilityMask::Early(_) => (1, Store::Objects),
            VisibilityMask::Late(resolve) => (2, Store::OcclusionResults(resolve)),
            VisibilityMask::Unoccluded(resolve) => (3, Store::OcclusionResults(resolve)),
        };
        let (count, has_triangles) = (ranges[ranges.len() - 1].positions.end - first, has_triangles.into());
        let job = TallyJob {
            selection,
            kind,
            first,
            count,
            results_at: mask_at,
            has_triangles,
            timing,
            ..TallyJob::zeroed()
        };
        (TallySources { results: Store::CullResults(buffer), view, visibility }, job)
    };
    ranges.chunk_by(|a, b| key(a) == key(b) && a.positions.end == b.positions.start).map(job).collect()
}

fn sort_jobs(script: &Script, scene: &Scene) -> impl Iterator<Item = (TallySources, TallyJob)> {
    script.steps.iter().enumerate().filter_map(|(step, draw)| {
        let Step::Draw(Draw { geometry: geometry @ Geometry::Sorted { sort, count, .. }, .. }) = draw else {
            return None;
        };
        let (&count, planned) = (count, &script.culling.sorts[*sort]);
        let (first, results_at) = (planned.first_word, SortJob::laid_out(count).totals_at);
        let (has_triangles, timing) =
            ((geometry.vertices(scene).1 == Topology::Triangles).into(), timing_of(script, step));
        let job = TallyJob { kind: SORTED, first, count, results_at, has_triangles, timing, ..TallyJob::zeroed() };
        Some((TallySources { results: Store::SortResults(*sort), view: planned.view, visibility: Store::Objects }, job))
    })
}
