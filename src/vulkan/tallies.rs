//! Records the dispatches of `tally.comp`, which count what the GPU culled and drew in each stretch of a script.

use std::sync::Arc;

use ash::vk::DescriptorType as Type;
use bytemuck::{Pod, Zeroable};

use super::compute::{GROUP, Kernels, WRITING};
use super::culls::{CullJob, NEXT_STAGE};
use super::descriptors::Descriptor;
use super::encode::{Frame, changes};
use super::occlusion::{mask_words, results_of};
use super::recorder::Recorder;
use super::{Compiler, Gpu};
use crate::base::Result;
use crate::plan::{Cull, Geometry, Sieve, Step};
use crate::scene::{Selection, Store, Topology};
use crate::shader::built_in;

const SORTED: u32 = 4;
/// A few long buckets are shared among about this many workgroups.
const ENOUGH_GROUPS: u32 = 256;

/// The push constants.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
struct Job {
    selection: Selection,
    kind: u32,
    first: u32,
    count: u32,
    slices: u32,
    mask_words: u32,
    command_count_at: u32,
    has_triangles: u32,
    stretch: u32,
}

/// What a job reads, beside the scene.
#[derive(Clone, Copy, PartialEq)]
struct Sources {
    members: Descriptor,
    results: usize,
    view: u32,
    sieve: Store,
}

pub(super) fn tally_kernel(compiler: &Arc<Compiler>) -> Result<Arc<Kernels>> {
    let mut bindings = [Type::STORAGE_BUFFER; 11];
    bindings[6] = Type::UNIFORM_BUFFER_DYNAMIC;
    Kernels::new(compiler, &bindings, &[built_in!("tally.comp")])
}

impl Gpu {
    pub(super) fn record_tallies(
        &mut self,
        recorder: &mut Recorder,
        frame: &Frame,
        readings: Descriptor,
    ) -> Result<()> {
        let (kernel, mut bound) = (self.compute.tally.as_ref().expect("submits are being watched"), None);
        kernel.bind(recorder, 0)?;
        for (sources @ Sources { members, results, view, sieve }, job) in self.tally_jobs(frame) {
            if changes(&mut bound, sources) {
                let contents = [&self.cull_contents(frame, (members, results), sieve)[..], &[readings]].concat();
                kernel.bind_set(recorder, self.descriptors.get(&self.device, &kernel.set, &contents)?, &[view]);
            }
            let buckets = if job.kind == SORTED { 1 } else { job.count };
            let slices = (ENOUGH_GROUPS.min(frame.scene.buckets.member_count() / GROUP) / buckets).max(1);
            kernel.dispatch(recorder, &Job { slices, ..job }, buckets * slices);
            recorder.memory_barrier(WRITING, NEXT_STAGE);
        }
        Ok(())
    }

    /// One job takes all the runs of a stretch that adjoin.
    fn tally_jobs(&self, frame: &Frame) -> Vec<(Sources, Job)> {
        let (mut jobs, mut start) = (Vec::<(Sources, Job)>::new(), 0);
        for (stretch, end) in (0..).zip(frame.script.journal.stretches.iter().map(|stretch| stretch.end)) {
            let steps = &frame.script.steps[std::mem::replace(&mut start, end)..end];
            for (sources, job) in steps.iter().filter_map(|step| self.tally_job(frame, step, stretch)) {
                let goes_on = |(earlier, last): &&mut (Sources, Job)| {
                    (*earlier, Job { first: last.first + last.count, count: job.count, ..*last }) == (sources, job)
                };
                match jobs.last_mut().filter(goes_on) {
                    Some((_, last)) => last.count += job.count,
                    None => jobs.push((sources, job)),
                }
            }
        }
        jobs
    }

    fn tally_job(
        &self,
        &Frame { scene, script, key, .. }: &Frame,
        step: &Step,
        stretch: u32,
    ) -> Option<(Sources, Job)> {
        let Step::Draw(draw) = step else { return None };
        let has_triangles = u32::from(draw.geometry.vertices(scene).1 == Topology::Triangles);
        let job = Job { has_triangles, stretch, mask_words: mask_words(&key.job), ..Job::zeroed() };
        match draw.geometry {
            Geometry::Run { cull, ref buckets, .. } => {
                let Cull { view, selection, sieve, .. } = script.culls[cull];
                let kind = match sieve {
                    Sieve::None => 0,
                    Sieve::Early(_) => 1,
                    Sieve::Late(_) => 2,
                    Sieve::Unoccluded(_) => 3,
                };
                let sieve = sieve.resolve().map_or(Store::Objects, |resolve| results_of(script, resolve));
                let members = self.stores.descriptor(Store::Members, &self.device);
                let job = Job { selection, kind, first: buckets.start, count: buckets.len() as u32, ..job };
                Some((Sources { members, results: cull, view, sieve }, job))
            }
            Geometry::Sorted { sort, .. } => {
                let (results, sort) = (script.results_of_sort(sort), &script.sorts[sort]);
                let command_count_at = (CullJob::sorting(sort).visibility_offset() / 4) as u32;
                let job = Job { kind: SORTED, first: sort.first_word, count: sort.count, command_count_at, ..job };
                Some((Sources { members: key.lists, results, view: sort.view, sieve: Store::Objects }, job))
            }
            Geometry::Single(_) | Geometry::Listed(_) => None,
        }
    }
}
