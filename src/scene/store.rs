//! The names of the scene's GPU arrays, and the pending writes to those that have no CPU copy.

use bytemuck::Pod;
use rustc_hash::FxHashMap;

use crate::base::{Mirror, Patches, Result};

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
    MaterialPages,
    /// Beside each material page, the places of its materials' textures in the heap.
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
    /// The indirect commands and instances of a submit's nth cull. Its sorts are counted after its culls, and its
    /// resolves of occlusion after those. Only the GPU writes it.
    CullResults(usize),
}

#[derive(Default)]
pub(super) struct Writes(FxHashMap<Store, Patches>);

impl Writes {
    pub fn add(&mut self, store: Store, offset: u64, bytes: Vec<u8>) {
        self.0.entry(store).or_default().write(offset, bytes);
    }

    pub fn discard(&mut self, store: Store) {
        self.0.remove(&store);
    }

    /// See `Patches::overlay`.
    pub fn overlay(&self, store: Store, offset: u64, copy: &mut [u8]) -> usize {
        self.0.get(&store).map_or(0, |patches| patches.overlay(offset, copy))
    }

    pub fn has_geometry(&self) -> bool {
        self.0.keys().any(|store| matches!(store, Store::Indices { .. } | Store::Vertices { .. }))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Store, u64, &[u8])> {
        self.0.iter().flat_map(|(&store, patches)| patches.iter().map(move |(offset, bytes)| (store, offset, bytes)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

pub(super) fn write_mirror<T: Pod>(
    store: Store,
    mirror: &mut Mirror<T>,
    write: &mut impl FnMut(Store, u64, &[u8]) -> Result<()>,
) -> Result<()> {
    mirror.changes().try_for_each(|(offset, bytes)| write(store, offset, bytes))
}
