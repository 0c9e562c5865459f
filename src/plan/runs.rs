//! Plans: the cached list of runs for one configuration of `draw_renderers`. A run is one multi-draw.

use std::ops::RangeInclusive;

use super::Clock;
use super::lists::List;
use crate::base::Id;
use crate::command::{DrawRequest, PassTags, SortingCriteria};
use crate::scene::{Batch, MaterialData, Scene, Selection};
use crate::shader::CullMode;

/// Neighbouring batches that one program draws with the same state and bindings.
pub(super) struct Run {
    /// The first batch, stretched over the buckets of the others.
    pub batch: Batch,
    pub program: usize,
    cull_mode: CullMode,
}

impl Run {
    fn new(batch: &Batch, material: &MaterialData, tags: &[Id], global_keywords: &[Id]) -> Option<Self> {
        let shader = material.shader.info();
        let pass = tags.iter().find_map(|&tag| shader.pass(tag))?;
        let program = material.program(pass, global_keywords);
        Some(Self { batch: batch.clone(), program, cull_mode: material.state(program).cull })
    }

    /// A material of each of its batches.
    pub fn materials<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = u32> + 'a {
        let (batches, buckets) = (&scene.order.batches, &self.batch.buckets);
        let first = batches.partition_point(|batch| batch.buckets.start < buckets.start);
        batches[first..].iter().take_while(|batch| batch.buckets.start < buckets.end).map(|batch| batch.material)
    }

    /// Only geometry can keep two batches apart under an override material.
    fn adjoins(&self, next: &Self) -> bool {
        self.batch.buckets.end == next.batch.buckets.start && self.batch.form == next.batch.form
    }

    /// Otherwise, so can whatever the program reads.
    fn is_drawn_like(&self, next: &Self, scene: &Scene) -> bool {
        let [a, b] = [self, next].map(|run| &scene.materials.data[run.batch.material]);
        let program = &a.shader.info().programs[self.program];
        let heaped = a.heaped & program.heap_columns;
        (&a.shader, a.queue, self.program, self.cull_mode) == (&b.shader, b.queue, next.program, next.cull_mode)
            && (a.page == b.page || !program.interface.reads_material && heaped == 0)
            && program.resources.iter().all(|&resource| a.binds_like(b, resource))
    }
}

pub(super) struct Plan {
    tags: PassTags,
    queues: RangeInclusive<i32>,
    global_keywords: Vec<Id>,
    merges_shaders: bool,
    /// The revision of the scene's order that `runs` was built from.
    revision: Option<u64>,
    pub runs: Vec<Run>,
    lists: Vec<List>,
    used: Clock,
}

impl Plan {
    /// The members of its runs that `selection` admits, for the CPU to cull; and the runs.
    pub fn list(&mut self, selection: Selection, sorting: SortingCriteria, scene: &Scene) -> (&mut List, &[Run]) {
        let matches = |list: &List| (list.selection, list.sorting) == (selection, sorting);
        let at = self.lists.iter().position(matches).unwrap_or_else(|| {
            self.lists.push(List::new(selection, sorting));
            self.lists.len() - 1
        });
        let list = &mut self.lists[at];
        list.used = self.used;
        list.update(&self.runs, scene);
        (list, &self.runs)
    }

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
                (Some(last), Some(run))
                    if last.adjoins(&run) && (self.merges_shaders || last.is_drawn_like(&run, scene)) =>
                {
                    last.batch.buckets.end = batch.buckets.end
                }
                (_, run) => self.runs.extend(run),
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Plans(Vec<Plan>);

impl Plans {
    pub fn get(
        &mut self,
        (request, merges_shaders): (&DrawRequest, bool),
        queues: RangeInclusive<i32>,
        global_keywords: &[Id],
        scene: &Scene,
        now: Clock,
    ) -> &mut Plan {
        let key @ (tags, ..) = (&request.tags, &queues, global_keywords, merges_shaders);
        let matches = |plan: &Plan| (&plan.tags, &plan.queues, &plan.global_keywords[..], plan.merges_shaders) == key;
        let at = self.0.iter().position(matches).unwrap_or_else(|| {
            let (tags, global_keywords, runs, lists) = (tags.clone(), global_keywords.to_vec(), vec![], vec![]);
            self.0.push(Plan { tags, queues, global_keywords, merges_shaders, revision: None, runs, lists, used: now });
            self.0.len() - 1
        });
        let plan = &mut self.0[at];
        plan.used = now;
        if plan.revision != Some(scene.order.revision) {
            plan.build(scene);
        }
        plan
    }

    pub fn age(&mut self, now: Clock) {
        self.0.retain(|plan| plan.used.is_recent(now));
        self.0.iter_mut().for_each(|plan| plan.lists.retain(|list| list.used.is_recent(now)));
    }
}
