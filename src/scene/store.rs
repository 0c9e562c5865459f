//! The names of the scene's GPU arrays, and the pending writes to those that have no CPU copy.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::base::{Patch, PendingWrites, Staging};

/// One linear array on the GPU. It grows to hold whatever is written to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Store {
    /// A 3×4 matrix per object slot. Only logged moves write it.
    Transforms,
    Objects,
    Bounds,
    Members,
    /// Each member's level of detail, and each LOD group's record.
    Levels,
    Lods,
    Buckets,
    /// Each object's parts: by slot, and those of objects that have several. Then the command of each bucket.
    Memberships,
    Parts,
    CommandPositions,
    MaterialPages,
    /// Beside each material page, the indices of its materials' textures in the heap.
    TexturePages,
    Links,
    /// Per-object records, poses and bone matrices.
    ObjectData,
    VertexDefaults,
    Indices {
        arena: u32,
    },
    Vertices {
        arena: u32,
        location: u32,
    },
    Buffer(u32),
    /// Only the GPU writes the rest. See `shaders/internal/groups.glsl`.
    Groups,
    /// The results of a wave of culls, of a submit's nth sort, and of its nth resolve of occlusion.
    CullResults(usize),
    SortResults(usize),
    OcclusionResults(usize),
}

#[derive(Default)]
pub(crate) struct Writes(FxHashMap<Store, PendingWrites>);

impl Writes {
    pub fn add(&mut self, store: Store, offset: u64, patch: impl Into<Patch>) {
        self.0.entry(store).or_default().write(offset, patch);
    }

    /// See `PendingWrites::discard`.
    pub fn discard_part(&mut self, store: Store, bytes: Range<u64>) {
        self.0.get_mut(&store).into_iter().for_each(|patches| patches.discard(bytes.clone()));
    }

    pub fn discard(&mut self, store: Store) {
        self.0.remove(&store);
    }

    /// See `PendingWrites::overlay`.
    pub fn overlay(&self, store: Store, offset: u64, copy: &mut [u8]) -> usize {
        self.0.get(&store).map_or(0, |patches| patches.overlay(offset, copy))
    }

    /// One store's patches come together, in order, and never overlap.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Store, u64, &mut Patch)> {
        self.0.iter_mut().flat_map(|(&store, all)| all.iter_mut().map(move |(offset, patch)| (store, offset, patch)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Drops all, and gives the memory that the GPU has yet to copy from.
    pub fn drain(&mut self) -> impl Iterator<Item = Box<dyn Staging>> {
        self.0.drain().flat_map(|(_, patches)| patches.into_staging())
    }
}
