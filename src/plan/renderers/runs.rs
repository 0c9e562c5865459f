//! Plans: the cached list of runs for one configuration of `draw_renderers`. A run is one multi-draw.
//!
//! Neighbouring batches join a run where its program reads nothing that differs between them. In a pass that only
//! writes depth the order cannot show, so a run also takes distant batches whose programs have the same code.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::lists::List;
use crate::base::Id;
use crate::command::{PassTags, SortingCriteria};
use crate::plan::Clock;
use crate::scene::{Batch, GeometryKey, Scene, Selection};
use crate::shader::RenderState;

/// Shaders by index, each with a queue.
pub(crate) type ShaderQueues = Arc<[(u32, i32)]>;

/// Batches that one program draws with the same state and bindings.
pub(crate) struct Run {
    /// That of its first batch.
    pub material: u32,
    pub program: usize,
    pub geometry: GeometryKey,
    /// Its positions in the order.
    pub ranges: SmallVec<[Range<u32>; 1]>,
    /// Those of its batches.
    pub shaders: ShaderQueues,
    /// The number of its first range among the plan's, and its commands among the plan's.
    pub first_range: u32,
    pub commands: Range<u32>,
    /// That of its program, with its material's cull mode.
    pub state: RenderState,
    /// Whether only its vertex layout, its index type and its winding keep it from joining the run before.
    pub continues: bool,
}

impl Run {
    pub fn positions(&self) -> impl Iterator<Item = u32> {
        self.ranges.iter().cloned().flatten()
    }

    fn adjoins(&self, batch: &Batch) -> bool {
        self.geometry == batch.geometry && self.ranges.last().is_some_and(|last| last.end == batch.buckets.start)
    }

    /// Whether the same program, state and bindings serve that material's program.
    fn is_drawn_like(&self, material: u32, program: usize, scene: &Scene) -> bool {
        let [a, b] = [self.material, material].map(|material| &scene.materials.data[material]);
        let code = &a.shader.info().programs[self.program];
        let bindless = a.bindless & code.heap_columns;
        (&a.shader, a.queue, self.program) == (&b.shader, b.queue, program)
            && self.state.cull == b.state(program).cull
            && (a.page == b.page || !code.interface.reads_material && bindless == 0)
            && code.resources.iter().all(|&resource| a.binds_like(b, resource))
    }

    fn is_continued_by(&self, next: &Self, scene: &Scene) -> bool {
        let [topology, next_topology] = [self, next].map(|run| scene.meshes.arenas[run.geometry.arena].topology);
        (self.geometry.fades, topology) == (next.geometry.fades, next_topology)
            && self.is_drawn_like(next.material, next.program, scene)
    }
}

/// What a request lets its runs span.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Merging {
    /// An override material draws all alike, so only geometry keeps two batches apart.
    pub ignores_materials: bool,
    /// Nothing in the request makes the order of its depth passes show.
    pub reorders: bool,
}

/// `Range` in `cull.glsl`: two positions, the next range of their run, and the run's first command.
type RangeEntry = [u32; 4];
pub(super) const NONE: u32 = u32::MAX;

/// All that decides a plan's runs, beside the scene.
#[derive(PartialEq)]
struct PlanKey {
    tags: PassTags,
    queues: RangeInclusive<i32>,
    global_keywords: Vec<Id>,
    merging: Merging,
}

#[derive(Default)]
pub(crate) struct Runs {
    pub all: Vec<Run>,
    /// Those of all runs, in the order of their positions; and the run of each.
    pub ranges: Vec<RangeEntry>,
    range_runs: Vec<u32>,
    /// The commands of the longest.
    pub most_commands: u32,
}

impl Runs {
    pub fn command_count(&self) -> u32 {
        self.all.last().map_or(0, |last| last.commands.end)
    }

    /// The run that has a position of the order.
    pub fn number_at(&self, position: u32) -> Option<u32> {
        let range = self.ranges.partition_point(|&[_, end, ..]| end <= position);
        self.ranges.get(range).filter(|&&[start, ..]| start <= position).map(|_| self.range_runs[range])
    }

    #[inline(never)]
    fn build(&mut self, key: &PlanKey, scene: &Scene) {
        self.all.clear();
        self.ranges.clear();
        self.range_runs.clear();
        // By run: its shaders, and its last range.
        let mut tails = Vec::<(SmallVec<[(u32, i32); 1]>, usize)>::new();
        let (mut depth_runs, mut number) = (FxHashMap::default(), 0);
        let Merging { ignores_materials, reorders } = key.merging;
        for batch @ &Batch { material, geometry, ref buckets, .. } in scene.order.batches_in(&key.queues) {
            let data = &scene.materials.data[material];
            let Some(pass) = key.tags.iter().find_map(|&tag| data.shader.info().pass(tag)) else { continue };
            let program = data.program(pass, &key.global_keywords);
            let (code, state) = (&data.shader.info().programs[program], data.state(program));
            if !(ignores_materials || code.writes_only_depth) {
                depth_runs.clear();
            }
            let own_code = code.code_hash.map(|hash| (hash, data.queue, state.cull as u32));
            let shared_code = if ignores_materials { Some(Default::default()) } else { own_code }.filter(|_| reorders);
            let joins =
                |run: &Run| run.adjoins(batch) && (ignores_materials || run.is_drawn_like(material, program, scene));
            number = match shared_code {
                Some(code) => *depth_runs.entry((code, geometry)).or_insert(self.all.len()),
                None if self.all.get(number).is_some_and(joins) => number,
                None => self.all.len(),
            };
            if number == self.all.len() {
                let (ranges, shaders, commands, continues) = Default::default();
                let first_range = self.ranges.len() as u32;
                self.all.push(Run {
                    material,
                    program,
                    geometry,
                    ranges,
                    shaders,
                    first_range,
                    commands,
                    state,
                    continues,
                });
                tails.push((SmallVec::new(), self.ranges.len()));
            }
            let ((shaders, last_range), shader) = (&mut tails[number], (data.shader.index(), data.queue));
            shaders.extend((shaders.last() != Some(&shader)).then_some(shader));
            self.extend_run(number, last_range, buckets.clone());
        }
        self.place_runs(tails.iter().map(|(shaders, _)| &shaders[..]), scene);
    }

    fn extend_run(&mut self, number: usize, last_range: &mut usize, positions: Range<u32>) {
        let (ranges, next) = (&mut self.all[number].ranges, self.ranges.len());
        if let Some(last) = ranges.last_mut().filter(|last| last.end == positions.start) {
            (last.end, self.ranges[*last_range][1]) = (positions.end, positions.end);
            return;
        } else if !ranges.is_empty() {
            self.ranges[std::mem::replace(last_range, next)][2] = next as u32;
        }
        self.ranges.push([positions.start, positions.end, NONE, NONE]);
        self.range_runs.push(number as u32);
        ranges.push(positions);
    }

    /// Gives each run room for a command at each of its positions. Neighbours with the same shaders share their list.
    fn place_runs<'a>(&mut self, shaders: impl Iterator<Item = &'a [(u32, i32)]>, scene: &Scene) {
        let (mut end, mut shared, mut previous) = (0, ShaderQueues::default(), None::<&Run>);
        for (run, shaders) in self.all.iter_mut().zip(shaders) {
            run.commands = end..end + run.ranges.iter().map(|range| range.len() as u32).sum::<u32>();
            (self.ranges[run.first_range as usize][3], end) = (end, run.commands.end);
            let has_same_shaders = *shared == *shaders;
            if !has_same_shaders {
                shared = shaders.into();
            }
            run.shaders = shared.clone();
            run.continues = has_same_shaders && previous.is_some_and(|previous| previous.is_continued_by(run, scene));
            previous = Some(run);
        }
        self.most_commands = self.all.iter().map(|run| run.commands.len() as u32).max().unwrap_or(0);
    }
}

pub(crate) struct Plan {
    key: PlanKey,
    /// The revision of the scene's order that `runs` was built from.
    revision: Option<u64>,
    pub runs: Runs,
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
        (list, &self.runs.all)
    }
}

#[derive(Default)]
pub(crate) struct Plans(Vec<Plan>);

impl Plans {
    /// Also gives a number that names the plan until the submit ends.
    pub fn get(
        &mut self,
        (tags, merging): (&PassTags, Merging),
        queues: RangeInclusive<i32>,
        global_keywords: &[Id],
        scene: &Scene,
        now: Clock,
    ) -> (usize, &mut Plan) {
        let wanted = (tags, &queues, global_keywords, merging);
        let matches =
            |Plan { key, .. }: &Plan| (&key.tags, &key.queues, &key.global_keywords[..], key.merging) == wanted;
        let at = self.0.iter().position(matches).unwrap_or_else(|| {
            let key = PlanKey { tags: tags.clone(), queues, global_keywords: global_keywords.to_vec(), merging };
            self.0.push(Plan { key, revision: None, runs: Runs::default(), lists: Vec::new(), used: now });
            self.0.len() - 1
        });
        let plan = &mut self.0[at];
        plan.used = now;
        if plan.revision.replace(scene.order.revision) != Some(scene.order.revision) {
            plan.runs.build(&plan.key, scene);
        }
        (at, plan)
    }

    pub fn age(&mut self, now: Clock) {
        self.0.retain(|plan| plan.used.is_recent(now));
        self.0.iter_mut().for_each(|plan| plan.lists.retain(|list| list.used.is_recent(now)));
    }
}
