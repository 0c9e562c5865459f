//! Arenas: the stores that meshes of one vertex layout and topology share, so that one multi-draw can span them.
//!
//! An arena has a stream per attribute: Pre-Z reads positions alone, and an update of one attribute is one copy.

use std::ops::Range;

use super::meshes::Topology;
use super::vertex::VertexLayout;
use crate::base::{ARENA_INDEX_WORDS, ARENA_VERTICES, RangeAllocator};
use crate::scene::store::Store;

/// A mesh's room in an arena.
pub(crate) struct MeshAllocation {
    pub arena: u32,
    pub(super) vertices: Range<u32>,
    /// In 4-byte words, so that both index widths share a buffer.
    pub(super) index_words: Range<u32>,
}

#[derive(Default)]
pub(crate) struct Arena {
    pub layout: VertexLayout,
    pub topology: Topology,
    vertices: RangeAllocator,
    index_words: RangeAllocator,
}

impl Arena {
    fn allocate(&mut self, arena: u32, vertices: u32, index_words: u32) -> Option<MeshAllocation> {
        let vertices = self.vertices.allocate(vertices, ARENA_VERTICES)?;
        let Some(index_words) = self.index_words.allocate(index_words, ARENA_INDEX_WORDS) else {
            self.vertices.free(vertices);
            return None;
        };
        Some(MeshAllocation { arena, vertices, index_words })
    }
}

#[derive(Default)]
pub(crate) struct Arenas(Vec<Arena>);

impl std::ops::Index<u32> for Arenas {
    type Output = Arena;

    fn index(&self, arena: u32) -> &Arena {
        &self.0[arena as usize]
    }
}

impl Arenas {
    /// Room in the first arena of this kind that has it, or in a new one.
    pub(super) fn allocate(
        &mut self,
        kind: (VertexLayout, Topology),
        vertices: u32,
        index_words: u32,
    ) -> MeshAllocation {
        let mut alike = (0..).zip(&mut self.0).filter(|(_, arena)| (arena.layout, arena.topology) == kind);
        alike.find_map(|(number, arena)| arena.allocate(number, vertices, index_words)).unwrap_or_else(|| {
            self.0.push(Arena { layout: kind.0, topology: kind.1, ..Arena::default() });
            self.allocate(kind, vertices, index_words)
        })
    }

    pub(super) fn free(&mut self, MeshAllocation { arena, vertices, index_words }: MeshAllocation) {
        self.0[arena as usize].vertices.free(vertices);
        self.0[arena as usize].index_words.free(index_words);
    }

    /// An allocation's bytes in each store: its indices, and then its attributes in the order of their locations.
    pub fn bytes_of(&self, allocation: &MeshAllocation) -> impl Iterator<Item = (Store, Range<u64>)> + use<> {
        let bytes =
            |range: &Range<u32>, size: usize| u64::from(range.start) * size as u64..u64::from(range.end) * size as u64;
        let (arena, vertices) = (allocation.arena, allocation.vertices.clone());
        let attributes = (0..).zip(*self[arena].layout).filter_map(move |(location, format)| {
            Some((Store::Vertices { arena, location }, bytes(&vertices, format?.size())))
        });
        [(Store::Indices { arena }, bytes(&allocation.index_words, 4))].into_iter().chain(attributes)
    }

    /// Each store, with how far its meshes reach.
    pub fn extents(&self) -> impl Iterator<Item = (Store, u64)> {
        let whole = |(arena, Arena { vertices, index_words, .. }): (u32, &Arena)| {
            self.bytes_of(&MeshAllocation { arena, vertices: 0..vertices.end(), index_words: 0..index_words.end() })
        };
        (0..).zip(&self.0).flat_map(whole).map(|(store, bytes)| (store, bytes.end))
    }
}
