//! Lists: what the CPU culls for one plan, filter and order. An item is one submesh of one renderer.
//!
//! A list is cached, and patched where renderers have changed or moved. Its items are filtered, and in order by all
//! that does not depend on the camera:
//!
//! ```text
//! queue | priority || state | creation | submesh
//! '-- one group --' ^ each cull sorts a group by depth, and so leaves ties in this order
//! ```

use glam::Vec4;
use rustc_hash::FxHashMap;

use super::runs::Runs;
use crate::base::{Camera, SlotSet, instance};
use crate::command::SortingCriteria;
use crate::plan::Clock;
use crate::scene::{BucketContents, Candidate, Scene, Selection, Submesh};

/// The items that one word of bits covers.
pub(super) const BLOCK: usize = u64::BITS as usize;

/// Four spheres' X, Y, Z and radii.
pub(super) type Spheres = [Vec4; 4];
/// No frustum admits it.
const NO_SPHERE: Vec4 = Vec4::new(0.0, 0.0, 0.0, f32::NEG_INFINITY);

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Item {
    pub instance: u32,
    /// Its index in the list's kinds and contents.
    pub kind: u32,
}

impl Item {
    pub fn slot(self) -> usize {
        instance::object(self.instance) as usize
    }
}

/// Neighbours of equal kinds are instances of one command.
#[repr(C, align(16))]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct ItemKind {
    pub index_count: u32,
    pub first_index: u32,
    pub base_vertex: u32,
    /// Its index in the plan's runs.
    pub run: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ItemKey {
    group: (i32, i32),
    state: u32,
    birth: u64,
    part: u32,
}

#[derive(Clone, Copy)]
struct KeyedItem {
    key: ItemKey,
    item: Item,
    sphere: Vec4,
}

#[derive(Default)]
pub(crate) struct List {
    pub selection: Selection,
    pub sorting: SortingCriteria,
    pub used: Clock,
    pub items: Vec<Item>,
    pub group_ends: Vec<u32>,
    /// One of each for every bucket that has, or lately had, an item.
    pub kinds: Vec<ItemKind>,
    pub contents: Vec<BucketContents>,
    kinds_by_bucket: FxHashMap<u32, u32>,
    /// Whether any item is part of a LOD group.
    pub has_lods: bool,
    /// The run of all its items, where they have one.
    pub only_run: Option<u32>,
    /// Those of the items, in blocks. They are empty from a change of the items until a cull on the CPU needs them.
    pub spheres: Vec<[Spheres; BLOCK / 4]>,
    /// Those of the order and of the buckets that its items were made from, and of the transforms that its spheres
    /// were.
    revisions: Option<[u64; 2]>,
    sphere_revision: u64,
    keyed: Vec<KeyedItem>,
    /// These two are empty between calls, and kept for their memory.
    arrivals: Vec<KeyedItem>,
    changed: SlotSet,
}

impl List {
    pub fn new(selection: Selection, sorting: SortingCriteria) -> Self {
        Self { selection, sorting, ..Self::default() }
    }

    pub fn update(&mut self, runs: &Runs, scene: &Scene) {
        let new = [scene.order.revision, scene.buckets.changed_slots.revision()];
        let old = self.revisions.replace(new);
        if old == Some(new) {
            return;
        }
        // Where positions in the order decide the items' own, only a new list follows them.
        let keeps_order = |&[order, _]: &[u64; 2]| self.sorting.is_exact() && (order == new[0] || !self.sorting.state);
        let changed = old.filter(keeps_order).and_then(|[_, buckets]| scene.buckets.changed_slots.since(buckets));
        match changed.filter(|_| self.kinds.len() <= 2 * self.items.len() + BLOCK) {
            Some(slots) => self.patch(slots, old.is_some_and(|[order, _]| order != new[0]), runs, scene),
            None => self.rebuild(runs, scene),
        }
    }

    /// The mask of the dither's levels that show an item, at the level of detail that `camera` chooses.
    pub fn pixels_of(&self, item: Item, camera: &Camera, scene: &Scene) -> u32 {
        let level = self.contents[item.kind as usize].level;
        level.map_or(u32::MAX, |level| scene.choose_lod(item.slot(), camera).pixels(level))
    }

    /// Follows the objects that have moved or changed size.
    #[inline(never)]
    pub fn update_spheres(&mut self, scene: &Scene) {
        let changes = &scene.transforms.changed_slots;
        let moved = changes.since(std::mem::replace(&mut self.sphere_revision, changes.revision()));
        let is_new = self.spheres.is_empty();
        if moved == Some(&[]) && !is_new {
            return;
        }
        self.spheres.resize(self.items.len().div_ceil(BLOCK), [NO_SPHERE.to_array().map(Vec4::splat); BLOCK / 4]);
        self.changed.extend(moved.unwrap_or_default(), scene.renderers.identities.slot_count());
        for (index, (item, keyed)) in self.items.iter().zip(&mut self.keyed).enumerate() {
            let has_moved = moved.is_none() || self.changed.contains(item.slot());
            if has_moved {
                keyed.sphere = scene.sphere_of(item.slot());
            }
            if has_moved || is_new {
                let four = &mut self.spheres.as_flattened_mut()[index / 4];
                four.iter_mut().zip(keyed.sphere.to_array()).for_each(|(lanes, value)| lanes[index % 4] = value);
            }
        }
        moved.into_iter().flatten().for_each(|&slot| _ = self.changed.remove(slot as usize));
    }

    #[inline(never)]
    fn rebuild(&mut self, runs: &Runs, scene: &Scene) {
        self.keyed.clear();
        self.kinds.clear();
        self.contents.clear();
        self.kinds_by_bucket.clear();
        self.sphere_revision = scene.transforms.changed_slots.revision();
        for (run, position) in (0..).zip(&runs.all).flat_map(|(at, run)| run.positions().map(move |p| (at, p))) {
            self.add_arrivals(scene.candidates_at(position, self.selection), (run, position), scene);
        }
        self.merge_arrivals();
    }

    /// Replaces the items of these slots.
    #[inline(never)]
    fn patch(&mut self, slots: &[u32], has_new_runs: bool, runs: &Runs, scene: &Scene) {
        let run_and_position = |bucket| scene.order.position_of(bucket).and_then(|at| Some((runs.number_at(at)?, at)));
        if has_new_runs {
            for (&bucket, &kind) in &self.kinds_by_bucket {
                self.kinds[kind as usize].run = run_and_position(bucket).map_or(0, |(run, _)| run);
            }
        }
        self.changed.extend(slots, scene.renderers.identities.slot_count());
        let has_departures = self.items.iter().any(|item| self.changed.contains(item.slot()));
        if has_departures {
            self.keyed.retain(|keyed| !self.changed.contains(keyed.item.slot()));
        }
        for slot in slots.iter().map(|&slot| slot as usize) {
            let is_first_mention = self.changed.remove(slot);
            for candidate in scene.candidates_of(slot, self.selection).take_while(|_| is_first_mention) {
                if let Some(at) = run_and_position(candidate.bucket) {
                    self.add_arrivals([candidate].into_iter(), at, scene);
                }
            }
        }
        if has_new_runs || has_departures || !self.arrivals.is_empty() {
            self.merge_arrivals();
        }
    }

    /// Adds members of one bucket, which is in this run and at this position of the order.
    fn add_arrivals(&mut self, members: impl Iterator<Item = Candidate>, (run, position): (u32, u32), scene: &Scene) {
        let mut members = members.peekable();
        let Some(first) = members.peek() else { return };
        let contents = scene.contents_at(position);
        let Submesh { index_count, first_index, base_vertex } = contents.submesh;
        let kind = *self.kinds_by_bucket.entry(first.bucket).or_insert_with(|| {
            self.kinds.push(bytemuck::Zeroable::zeroed());
            self.contents.push(contents);
            self.kinds.len() as u32 - 1
        });
        // The bucket's number may have been another's.
        self.kinds[kind as usize] = ItemKind { index_count, first_index, base_vertex, run };
        self.contents[kind as usize] = contents;

        let SortingCriteria { queue: by_queue, priority: by_priority, state: by_state, .. } = self.sorting;
        let queue = scene.materials.data[contents.material].queue * i32::from(by_queue);
        self.arrivals.extend(members.map(|Candidate { instance, priority, birth, .. }| {
            let (group, state) = ((queue, priority * i32::from(by_priority)), position * u32::from(by_state));
            let (key, item) = (ItemKey { group, state, birth, part: contents.part }, Item { instance, kind });
            KeyedItem { key, item, sphere: scene.sphere_of(item.slot()) }
        }));
    }

    fn merge_arrivals(&mut self) {
        // Otherwise they are already in the order in which the GPU's cull would leave them.
        if self.sorting.is_exact() {
            self.arrivals.sort_unstable_by_key(|arrival| arrival.key);
        }
        let mut unmoved = self.keyed.len();
        if self.keyed.capacity() < unmoved + self.arrivals.len() {
            self.keyed.reserve_exact(self.arrivals.len() + unmoved / 8);
        }
        self.keyed.extend_from_slice(&self.arrivals);
        for (earlier, arrival) in self.arrivals.drain(..).enumerate().rev() {
            let at = self.keyed[..unmoved].partition_point(|keyed| keyed.key < arrival.key);
            self.keyed.copy_within(at..unmoved, at + earlier + 1);
            self.keyed[at + earlier] = arrival;
            unmoved = at;
        }
        self.items.clear();
        self.group_ends.clear();
        self.spheres.clear();
        for group in self.keyed.chunk_by(|a, b| a.key.group == b.key.group) {
            self.items.extend(group.iter().map(|keyed| keyed.item));
            self.group_ends.push(self.items.len() as u32);
        }
        let mut runs = self.items.iter().map(|item| self.kinds[item.kind as usize].run);
        self.only_run = runs.next().filter(|&first| runs.all(|run| run == first));
        self.has_lods = self.items.iter().any(|item| self.contents[item.kind as usize].level.is_some());
    }
}
