//! Plans: the cached list of runs for one configuration of `draw_renderers`. A run is one multi-draw.

use std::ops::RangeInclusive;

use super::Clock;
use crate::base::Id;
use crate::command::{DrawRequest, PassTags};
use crate::scene::{Batch, MaterialData, Scene};
use crate::shader::CullMode;

/// Neighbouring batches that one program draws with the same state and bindings.
pub(super) struct Run {
    /// The first batch, stretched over the buckets of the others.
    pub batch: Batch,
    pub program: usize,
    pub cull_mode: CullMode,
}

impl Run {
    fn new(batch: &Batch, material: &MaterialData, tags: &[Id], global_keywords: &[Id]) -> Option<Self> {
        let shader = material.shader.info();
        let pass = tags.iter().find_map(|&tag| shader.pass(tag))?;
        let program = material.program(pass, global_keywords);
        Some(Self { batch: batch.clone(), program, cull_mode: material.cull.unwrap_or(pass.state.cull) })
    }

    /// Only what the program reads can keep two batches apart.
    fn can_absorb(&self, next: &Self, scene: &Scene) -> bool {
        let [a, b] = [self, next].map(|run| &scene.materials.data[run.batch.material]);
        let state =
            |run: &Self| (run.program, run.cull_mode, run.batch.arena, run.batch.index_type, run.batch.mirrored);
        let program = &a.shader.info().programs[self.program];
        self.batch.buckets.end == next.batch.buckets.start
            && (&a.shader, a.queue, state(self)) == (&b.shader, b.queue, state(next))
            && (a.page == b.page || !program.interface.reads_material)
            && program.resources.iter().all(|&resource| a.bindings[resource] == b.bindings[resource])
    }
}

struct Plan {
    tags: PassTags,
    queues: RangeInclusive<i32>,
    global_keywords: Vec<Id>,
    /// The revision of the scene's order that `runs` was built from.
    revision: Option<u64>,
    runs: Vec<Run>,
    used: Clock,
}

impl Plan {
    #[inline(never)]
    fn build(&mut self, scene: &Scene) {
        self.revision = Some(scene.order.revision);
        self.runs.clear();
        for batch in &scene.order.batches {
            let material = &scene.materials.data[batch.material];
            let run = self
                .queues
                .contains(&material.queue)
                .then(|| Run::new(batch, material, &self.tags, &self.global_keywords));
            match (self.runs.last_mut(), run.flatten()) {
                (Some(last), Some(run)) if last.can_absorb(&run, scene) => last.batch.buckets.end = batch.buckets.end,
                (_, run) => self.runs.extend(run),
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Plans(Vec<Plan>);

impl Plans {
    pub fn runs(&mut self, request: &DrawRequest, global_keywords: &[Id], scene: &Scene, now: Clock) -> &[Run] {
        let (tags, queues) = (&request.tags, &request.filter.queues);
        let matches =
            |plan: &Plan| (&plan.tags, &plan.queues, &plan.global_keywords[..]) == (tags, queues, global_keywords);
        let at = self.0.iter().position(matches).unwrap_or_else(|| {
            let (tags, queues, global_keywords) = (tags.clone(), queues.clone(), global_keywords.to_vec());
            self.0.push(Plan { tags, queues, global_keywords, revision: None, runs: Vec::new(), used: now });
            self.0.len() - 1
        });
        let plan = &mut self.0[at];
        plan.used = now;
        if plan.revision != Some(scene.order.revision) {
            plan.build(scene);
        }
        &plan.runs
    }

    pub fn age(&mut self, now: Clock) {
        self.0.retain(|plan| plan.used.is_recent(now));
    }
}
