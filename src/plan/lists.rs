//! Lists: what the CPU culls for one plan, filter and order. An item is one submesh of one renderer.
//!
//! A list is cached, and patched where renderers change; its spheres last until one moves.
//! Its items are filtered, and in order by
//! all that does not depend on the camera:
//!
//! ```text
//! queue | priority || state | creation | submesh
//! '-- one group --' ^ each cull sorts a group by depth, and so leaves ties in this order
//! ```

use glam::{Mat4, Vec4};

use super::Clock;
use super::runs::Run;
use crate::base::{Camera, instance};
use crate::command::SortingCriteria;
use crate::scene::{Candidate, Contents, Scene, Selection, Submesh};

/// The items that one word of bits covers.
pub(super) const BLOCK: usize = u64::BITS as usize;

/// Four spheres' X, Y, Z and radii.
pub(super) type Spheres = [Vec4; 4];

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Item {
    pub instance: u32,
    /// Its place in the list's kinds and contents.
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
pub(super) struct Kind {
    pub index_count: u32,
    pub first_index: u32,
    pub base_vertex: u32,
    /// Its place in the plan's runs.
    pub run: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    group: (i32, i32),
    state: u32,
    birth: u64,
    submesh: u32,
    item: Item,
}

pub(super) struct List {
    pub selection: Selection,
    pub sorting: SortingCriteria,
    pub used: Clock,
    pub items: Vec<Item>,
    pub group_ends: Vec<u32>,
    /// One of each for every bucket.
    pub kinds: Vec<Kind>,
    pub contents: Vec<Contents>,
    /// Whether any item is part of a LOD group.
    pub has_lods: bool,
    /// Spheres that no frustum admits fill up the last block.
    pub spheres: Vec<[Spheres; BLOCK / 4]>,
    /// The run of all its items, where they have one.
    pub only_run: Option<u32>,
    /// Those of the order and the buckets that its items were made from, and of the transforms that its spheres were.
    revisions: Option<[u64; 2]>,
    sphere_revision: Option<u64>,
    /// One for each item.
    entries: Vec<Entry>,
    /// Kept for its memory.
    arrivals: Vec<Entry>,
}

impl List {
    pub fn new(selection: Selection, sorting: SortingCriteria) -> Self {
        let (used, items, group_ends, kinds, contents, has_lods, spheres, entries, arrivals) = Default::default();
        let (only_run, revisions, sphere_revision) = (None, None, None);
        Self {
            selection,
            sorting,
            used,
            items,
            group_ends,
            kinds,
            contents,
            has_lods,
            spheres,
            only_run,
            revisions,
            sphere_revision,
            entries,
            arrivals,
        }
    }

    pub fn update(&mut self, runs: &[Run], scene: &Scene) {
        let new = [scene.order.revision, scene.buckets.revision];
        match self.revisions.replace(new) {
            Some(old) if old == new => {}
            Some([order, buckets]) if order == new[0] && self.sorting.is_exact() => self.patch(buckets, runs, scene),
            _ => {
                self.entries.clear();
                self.patch(0, runs, scene);
            }
        }
    }

    /// A bit for each kind of pixel that shows an item, at the level of detail that `camera` chooses.
    pub fn pixels_of(&self, item: Item, camera: &Camera, scene: &Scene) -> u32 {
        let level = self.contents[item.kind as usize].level;
        level.map_or(u32::MAX, |level| scene.choose_lod(item.slot(), camera).pixels(level))
    }

    pub fn update_spheres(&mut self, scene: &Scene) {
        if self.sphere_revision.replace(scene.transforms.revision) != Some(scene.transforms.revision) {
            self.gather_spheres(&scene.transforms.spheres);
        }
    }

    /// Replaces the items of the renderers that have changed since this revision of the buckets.
    #[inline(never)]
    fn patch(&mut self, since: u64, runs: &[Run], scene: &Scene) {
        self.entries.retain(|entry| !scene.buckets.has_changed(entry.item.slot(), since));
        self.gather_arrivals(since, runs, scene);
        // Otherwise they are already in the order in which the GPU's cull would leave them.
        if self.sorting.is_exact() {
            self.arrivals.sort_unstable();
        }
        let mut unmoved = self.entries.len();
        self.entries.extend_from_slice(&self.arrivals);
        for (earlier, arrival) in self.arrivals.iter().enumerate().rev() {
            let place = self.entries[..unmoved].partition_point(|entry| entry < arrival);
            self.entries.copy_within(place..unmoved, place + earlier + 1);
            self.entries[place + earlier] = *arrival;
            unmoved = place;
        }
        self.items.clear();
        self.group_ends.clear();
        for group in self.entries.chunk_by(|a, b| a.group == b.group) {
            self.items.extend(group.iter().map(|entry| entry.item));
            self.group_ends.push(self.items.len() as u32);
        }
        let mut runs = self.items.iter().map(|item| self.kinds[item.kind as usize].run);
        self.only_run = runs.next().filter(|&first| runs.all(|run| run == first));
        self.has_lods = self.items.iter().any(|item| self.contents[item.kind as usize].level.is_some());
        self.sphere_revision = None;
    }

    fn gather_arrivals(&mut self, since: u64, runs: &[Run], scene: &Scene) {
        let SortingCriteria { queue: by_queue, priority: by_priority, state: by_state, .. } = self.sorting;
        self.arrivals.clear();
        self.kinds.clear();
        self.contents.clear();
        for (run, position) in (0..).zip(runs).flat_map(|(at, run)| run.batch.buckets.clone().map(move |p| (at, p))) {
            let (contents, candidates) = scene.candidates(position, self.selection, since).unzip();
            let (contents, kind) = (contents.unwrap_or_default(), self.kinds.len() as u32);
            let Submesh { index_count, first_index, base_vertex } = contents.submesh;
            self.kinds.push(Kind { index_count, first_index, base_vertex, run });
            self.contents.push(contents);
            let Some(candidates) = candidates else { continue };
            let queue = scene.materials.data[contents.material].queue * i32::from(by_queue);
            self.arrivals.extend(candidates.map(|Candidate { instance, priority, birth, submesh }| Entry {
                group: (queue, priority * i32::from(by_priority)),
                state: position * u32::from(by_state),
                birth,
                submesh,
                item: Item { instance, kind },
            }));
        }
    }

    #[inline(never)]
    fn gather_spheres(&mut self, by_slot: &[Vec4]) {
        const NOTHING: Vec4 = Vec4::new(0.0, 0.0, 0.0, f32::NEG_INFINITY);
        self.spheres.resize(self.items.len().div_ceil(BLOCK), [[NOTHING; 4]; BLOCK / 4]);
        for (first, four) in (0..).step_by(4).zip(self.spheres.as_flattened_mut()) {
            let sphere = |lane: usize| self.items.get(first + lane).map_or(NOTHING, |item| by_slot[item.slot()]);
            *four = bytemuck::cast(Mat4::from_cols(sphere(0), sphere(1), sphere(2), sphere(3)).transpose());
        }
    }
}
