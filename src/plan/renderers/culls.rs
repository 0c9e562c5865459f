//! Lays out a submit's culls on the GPU, and writes the table that `shaders/internal/cull.glsl` reads.
//!
//! Culls run in batches, which share their dispatches. The first runs before any step, and another after each resolve
//! of occlusion. A cull takes room for the whole scene, since only the GPU knows what it sees. Once a submit's culls
//! have taken `WAVE_BYTES`, a new wave starts: rendering pauses, and its batch reuses the memory of those before.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;

use super::list_writer::COMMAND_WORDS;
use super::runs::{NONE, Run, Runs};
use crate::base::{Camera, MAX_CULLS, Result, ensure};
use crate::plan::passes::Passes;
use crate::plan::script::{Culled, OcclusionResolve, Script, Sort, Step};
use crate::scene::{GROUP_SIZE, Scene, Selection, Store};

/// With its leeway and its rounding, a wave fits a buffer of 32 MiB.
const WAVE_BYTES: u64 = 26 << 20;
/// A wave has room for this many culls of a large scene, so that an ordinary frame takes one.
const WAVE_CULLS: u64 = 8;

/// One view's choice among all objects. Every draw with this camera and filter shares it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Cull {
    /// The offset of its view in the uniforms.
    pub view: u32,
    pub selection: Selection,
    /// The bits of each instance that are kept, and those that are then set. An override material replaces its slot.
    pub instance_bits: [u32; 2],
    pub visibility: VisibilityMask,
    /// Whether it also leaves a word for each object slot, for the host to read back.
    pub lists_objects: bool,
}

/// Where a cull finds a bit for each object slot that is in its subset.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum VisibilityMask {
    None,
    /// A history's buffer.
    Early(u32),
    /// These two have the index of their resolve.
    Late(usize),
    Unoccluded(usize),
}

/// A cull, and where its results are. Those that end in `_at` are words of its buffer, or `NONE`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct PlacedCull {
    pub cull: Cull,
    pub buffer: usize,
    pub mask_at: u32,
    instances_at: u32,
    fades_at: u32,
    pub visible_at: u32,
}

/// The push constants of `cull.glsl`, which says what they mean.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
pub(crate) struct CullJob {
    first_cull: u32,
    pub cull_count: u32,
    first_list: u32,
    pub list_count: u32,
    pub most_ranges: u32,
    pub slot_count: u32,
    pub part_count: u32,
    pub capacity: u32,
    pub member_words: u32,
    pub mask_words: u32,
    pub header_at: u32,
    tasks_at: u32,
}

/// Culls that share their dispatches.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct CullBatch {
    pub buffer: usize,
    pub job: CullJob,
    /// Its part of `Culling::fills`.
    pub fills: Range<usize>,
}

impl CullBatch {
    pub fn is_empty(&self) -> bool {
        self.job.cull_count == 0 && self.job.list_count == 0
    }
}

/// Words of a batch's buffer that are set before it runs: to a copy from a store's word, or else to zero.
#[derive(Clone, PartialEq)]
pub(crate) struct Fill {
    pub words: Range<u32>,
    pub source: Option<(Store, u32)>,
}

/// All that a script's culls, sorts and resolves of occlusion are encoded from.
#[derive(Default, PartialEq)]
pub(crate) struct Culling {
    /// It runs before the first step, with the sorts.
    pub first_batch: CullBatch,
    pub fills: Vec<Fill>,
    pub sorts: Vec<Sort>,
    pub resolves: Vec<OcclusionResolve>,
    pub slot_count: u32,
    /// The bytes of the table, in the uniforms.
    pub table: Range<u32>,
}

impl Culling {
    pub fn copy_from(&mut self, other: &Self) {
        self.fills.clone_from(&other.fills);
        self.sorts.clone_from(&other.sorts);
        self.resolves.clone_from(&other.resolves);
        (self.first_batch, self.slot_count) = (other.first_batch.clone(), other.slot_count);
        self.table = other.table.clone();
    }

    /// The words of a bit for each object slot.
    pub fn visibility_words(&self) -> u32 {
        self.slot_count.div_ceil(32)
    }
}

/// One plan's draws from one cull.
#[derive(Clone, Copy)]
pub(crate) struct DrawList {
    pub cull: usize,
    results_at: u32,
    range_count: u32,
}

type TableEntry = [u32; 4];

#[derive(Default)]
pub(crate) struct Culls {
    /// The most commands in a draw whose count the GPU gives; 0 where the device has no such draw.
    pub counted_limit: u32,
    /// The latest index of each in the script.
    indices: FxHashMap<Cull, usize>,
    /// Those of this wave, by their cull's index and their plan.
    lists: FxHashMap<(usize, usize), DrawList>,
    /// By plan: where its ranges start in the table.
    ranges: FxHashMap<usize, u32>,
    table: Vec<TableEntry>,
    /// The first cull of this wave, its buffer, and the words that it has taken.
    wave_start: usize,
    buffer: usize,
    words: u64,
    /// The open batch's step, unless it is the first; and its culls' entries, and its lists with their first ranges.
    step: Option<usize>,
    batch_culls: Vec<[TableEntry; 9]>,
    batch_lists: Vec<(DrawList, u32)>,
    first_fill: usize,
}

/// At most an eighth more. What follows a size that is rounded up seldom moves, so its draws need no new encoding.
fn rounded(size: u64) -> u64 {
    size.next_multiple_of((size.next_power_of_two() / 16).max(4))
}

/// The words of a mask's members, and of all of it. The end of each part has a rank too.
fn mask_words(scene: &Scene) -> [u32; 2] {
    let [members, commands] = [scene.buckets.member_count(), scene.order.bucket_count()].map(|bits| bits / 128 * 4 + 4);
    [members, members + commands]
}

/// What a cull takes when its batch closes: its mask with the ranks, and a task for each group and as many loose ones.
fn scratch_words(scene: &Scene) -> [u32; 2] {
    [mask_words(scene)[1] / 4 * 5, 2 * scene.groups.next.capacity / GROUP_SIZE]
}

impl Culls {
    pub fn reset(&mut self) {
        self.indices.clear();
        self.lists.clear();
        self.ranges.clear();
        self.table.clear();
        self.batch_culls.clear();
        self.batch_lists.clear();
        (self.wave_start, self.buffer, self.words, self.step, self.first_fill) = Default::default();
    }

    fn take(&mut self, words: u64, scene: &Scene) -> Result<u32> {
        let (start, limit) = (self.words, scene.limits.buffer_size);
        self.words += words;
        // A cull must be able to bind what it reads of the scene, too.
        let commands = 4 * COMMAND_WORDS as u64 * u64::from(scene.order.bucket_count());
        let size = (4 * self.words).max(scene.buckets.memberships.part_bytes()).max(commands);
        ensure!(
            size <= limit.into(),
            LimitExceeded,
            "culling this many submeshes takes {size} bytes; the limit is {limit}"
        );
        Ok(start as u32)
    }

    fn index_in_wave(&self, cull: &Cull) -> Option<usize> {
        self.indices.get(cull).copied().filter(|&index| index >= self.wave_start)
    }

    /// Whether a new wave must start before a command that uses this cull. One that has run already gets some leeway.
    fn is_full(&self, cull: &Cull, scene: &Scene) -> bool {
        let whole = 4 * (2 * u64::from(scene.buckets.member_count()) + 10 * u64::from(scene.order.bucket_count()));
        let budget = WAVE_BYTES.max(WAVE_CULLS * whole).min(u64::from(scene.limits.buffer_size) * 3 / 8);
        let scratch = self.batch_culls.len() as u64 * u64::from(scratch_words(scene).iter().sum::<u32>());
        let used = 4 * (self.words + scratch);
        self.batch_lists.len() >= MAX_CULLS
            || used > budget && (used > budget + budget / 8 || self.index_in_wave(cull).is_none())
    }

    /// Gives the cull's index in the script.
    pub fn add_cull(&mut self, cull: Cull, camera: &Camera, scene: &Scene, script: &mut Script) -> Result<usize> {
        if let Some(index) = self.index_in_wave(&cull) {
            return Ok(index);
        }
        self.indices.insert(cull, script.culls.len());
        let fits = self.indices.len() <= MAX_CULLS;
        ensure!(fits, LimitExceeded, "a submit culls for at most {MAX_CULLS} pairs of a view and a filter");
        let (members, &Culling { slot_count, ref resolves, .. }) = (scene.buckets.member_count(), &script.culling);
        let instances_at = self.take(rounded(members.into()), scene)?;
        let fades_at = if scene.order.fades { self.take(rounded(members.into()), scene)? } else { NONE };
        // `occlusion.glsl` has the layout of a resolve's results.
        let (visibility_words, resolved) = (script.culling.visibility_words(), Store::OcclusionResults);
        let visibility = match cull.visibility {
            VisibilityMask::None => None,
            VisibilityMask::Early(history) => match resolves.iter().position(|resolve| resolve.history == history) {
                Some(resolve) => Some((resolved(resolve), 2 * visibility_words)),
                None => Some((Store::Buffer(history), 0)),
            },
            VisibilityMask::Late(resolve) => Some((resolved(resolve), 0)),
            VisibilityMask::Unoccluded(resolve) => Some((resolved(resolve), visibility_words)),
        };
        let mut filled = |words: u32, source| -> Result<u32> {
            let start = self.take(rounded(words.into()), scene)?;
            script.culling.fills.push(Fill { words: start..start + words, source });
            Ok(start)
        };
        let visibility_at = if visibility.is_some() { filled(visibility_words, visibility)? } else { NONE };
        let visible_at = if cull.lists_objects { filled(slot_count, None)? } else { NONE };
        script.culls.push(PlacedCull { cull, buffer: self.buffer, mask_at: NONE, instances_at, fades_at, visible_at });

        let ([a, b, c, d], [kept_bits, override_bits]) = (bytemuck::cast(camera.relative_to_clip), cull.instance_bits);
        let [origin, lod_eye] = [camera.origin.extend(0.0), camera.lod_eye].map(bytemuck::cast);
        let [layers, rendering_layers, flags] = bytemuck::cast(cull.selection);
        let (selection, outputs) =
            ([layers, rendering_layers, flags, NONE], [kept_bits, override_bits, instances_at, fades_at]);
        self.batch_culls.push([a, b, c, d, origin, lod_eye, selection, outputs, [visibility_at, visible_at, 0, 0]]);
        Ok(script.culls.len() - 1)
    }

    /// Has the commands of a plan's runs written from what a cull has marked.
    pub fn add_list(
        &mut self,
        cull: usize,
        (number, runs): (usize, &Runs),
        scene: &Scene,
        script: &mut Script,
    ) -> Result<DrawList> {
        if let Some(&list) = self.lists.get(&(cull, number)) {
            return Ok(list);
        }
        let (range_count, command_words) =
            (runs.ranges.len() as u32, u64::from(runs.command_count()) * COMMAND_WORDS as u64);
        let words = 2 * u64::from(range_count) + command_words;
        let list = DrawList { cull, results_at: self.take(rounded(words), scene)?, range_count };
        if runs.most_commands > self.counted_limit {
            // Such a run draws all the commands that it has room for.
            script.culling.fills.push(Fill { words: list.results_at..list.results_at + words as u32, source: None });
        }
        let first_range = *self.ranges.entry(number).or_insert_with(|| {
            self.table.extend_from_slice(&runs.ranges);
            self.table.len() as u32 - range_count
        });
        self.batch_lists.push((list, first_range));
        self.lists.insert((cull, number), list);
        Ok(list)
    }

    /// What one run of a list draws.
    pub fn geometry(&self, list: DrawList, run: &Run, script: &Script) -> Culled {
        let (PlacedCull { buffer, instances_at, fades_at, .. }, room) =
            (script.culls[list.cull], run.commands.len() as u32);
        Culled {
            arena: run.geometry.arena,
            index_type: run.geometry.index_type,
            buffer,
            instances_at,
            fades_at,
            commands_at: list.results_at + 2 * list.range_count + run.commands.start * COMMAND_WORDS as u32,
            room,
            count_at: (room <= self.counted_limit).then_some(list.results_at + run.first_range),
        }
    }

    /// Has later culls run at this step, which is outside any render pass.
    pub fn open_batch(&mut self, scene: &Scene, script: &mut Script) -> Result<()> {
        self.close_batch(scene, script)?;
        self.step = Some(script.steps.len());
        script.steps.push(Step::Cull(CullBatch::default()));
        script.segments.open.culls = true;
        Ok(())
    }

    /// Starts a new wave before a command that uses this cull, where this one is full. A watched submit reads all
    /// results at its end, so there each wave has a buffer of its own.
    pub fn make_room_for(&mut self, cull: &Cull, scene: &Scene, passes: &mut Passes) -> Result<()> {
        if self.is_full(cull, scene) {
            passes.close_render_pass();
            self.open_batch(scene, &mut passes.script)?;
            self.lists.clear();
            (self.wave_start, self.words) = (passes.script.culls.len(), 0);
            self.buffer += usize::from(passes.script.journal.is_on());
        }
        Ok(())
    }

    fn close_batch(&mut self, scene: &Scene, script: &mut Script) -> Result<()> {
        if self.batch_culls.is_empty() && self.batch_lists.is_empty() {
            return Ok(());
        }
        let (count, [with_ranks, tasks]) = (self.batch_culls.len(), scratch_words(scene));
        let header_at = self.take(4 + count as u64 * u64::from(with_ranks), scene)?;
        let tasks_at = self.take(rounded(count as u64 * u64::from(tasks)), scene)?;
        script.culling.fills.push(Fill { words: header_at..tasks_at, source: None });

        let (first_cull, first_index) = (self.table.len() as u32, script.culls.len() - count);
        for (number, (placed, mut entry)) in
            (0..).zip(script.culls[first_index..].iter_mut().zip(self.batch_culls.drain(..)))
        {
            placed.mask_at = header_at + 4 + number * with_ranks;
            entry[6][3] = placed.mask_at;
            self.table.extend(entry);
        }
        let [member_words, mask_words] = mask_words(scene);
        let job = CullJob {
            first_cull,
            cull_count: count as u32,
            first_list: self.table.len() as u32,
            list_count: self.batch_lists.len() as u32,
            most_ranges: self.batch_lists.iter().map(|(list, _)| list.range_count).max().unwrap_or(0),
            slot_count: script.culling.slot_count,
            part_count: scene.buckets.memberships.parts_to_search(),
            capacity: scene.groups.next.capacity,
            member_words,
            mask_words,
            header_at,
            tasks_at,
        };
        self.table.extend(self.batch_lists.drain(..).map(
            |(DrawList { cull, results_at, range_count }, first_range)| {
                [script.culls[cull].mask_at, first_range, range_count, results_at]
            },
        ));

        let fills = std::mem::replace(&mut self.first_fill, script.culling.fills.len())..script.culling.fills.len();
        let batch = CullBatch { buffer: self.buffer, job, fills };
        match self.step {
            Some(step) => script.steps[step] = Step::Cull(batch),
            None => script.culling.first_batch = batch,
        }
        script.cull_words.resize(script.cull_words.len().max(self.buffer + 1), 0);
        script.cull_words[self.buffer] = script.cull_words[self.buffer].max(self.words);
        Ok(())
    }

    /// Closes the last batch, and adds the table to the uniforms.
    pub fn finish(&mut self, scene: &Scene, script: &mut Script) -> Result<()> {
        self.close_batch(scene, script)?;
        if !self.table.is_empty() {
            self.table.resize(rounded(self.table.len() as u64) as usize, [0; 4]);
            script.culling.table = script.add_table(bytemuck::cast_slice(&self.table))?;
        }
        Ok(())
    }
}
