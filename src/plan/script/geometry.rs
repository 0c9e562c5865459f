//! What a planned draw draws.

use super::Script;
use crate::base::instance;
use crate::plan::renderers::ListedCommand;
use crate::scene::{IndexType, Scene, Submesh, Topology, VertexLayout};

#[derive(Clone, PartialEq)]
pub(crate) enum Geometry {
    Single(Single),
    Culled(Culled),
    Listed(Listed),
    /// All the commands that one of the sorts wrote.
    Sorted {
        sort: usize,
        /// Its items.
        count: u32,
        arena: u32,
        index_type: IndexType,
    },
}

/// One run's commands, which a cull wrote. Those that end in `_at` are words of its buffer.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Culled {
    pub arena: u32,
    pub index_type: IndexType,
    pub buffer: usize,
    pub instances_at: u32,
    pub fades_at: u32,
    pub commands_at: u32,
    /// The most commands that it can have.
    pub room: u32,
    /// Where the device cannot take their count from here, the spare ones are empty.
    pub count_at: Option<u32>,
}

/// Commands that the CPU wrote to the submit's lists.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Listed {
    pub arena: u32,
    pub index_type: IndexType,
    pub first_word: u32,
    pub count: u32,
    /// How many words after each instance its pixels are, where it fades.
    pub fades_after: u32,
    /// Whether the GPU reads them. Otherwise each becomes a draw call.
    pub is_indirect: bool,
}

/// A draw that is no renderer's.
#[derive(Clone, PartialEq)]
pub(crate) struct Single {
    pub source: VertexSource,
    /// The offset in the uniforms of the word that all its instances share. Its object slot is in the uniforms too,
    /// which stand in for the scene's transforms.
    pub instance: u32,
    pub instances: u32,
    /// Such a pass never has more instances.
    pub is_fullscreen: bool,
    /// A buffer and an offset, where the counts are instead.
    pub arguments: Option<(u32, u64)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum VertexSource {
    /// The submesh is located in its arena.
    Mesh {
        arena: u32,
        index_type: IndexType,
        submesh: Submesh,
    },
    Procedural(Topology, u32),
}

impl Single {
    /// The slot of its material in its page.
    pub fn material_slot(&self, script: &Script) -> u32 {
        instance::material(bytemuck::pod_read_unaligned(&script.uniforms[self.instance as usize..][..size_of::<u32>()]))
    }
}

impl Listed {
    /// Its commands, in the submit's lists.
    pub fn commands<'a>(&self, lists: &'a [u32]) -> &'a [ListedCommand] {
        &lists[self.first_word as usize..].as_chunks().0[..self.count as usize]
    }
}

impl Geometry {
    /// The attributes that its vertices have, and what they make.
    pub fn vertices(&self, scene: &Scene) -> (VertexLayout, Topology) {
        match *self {
            Self::Single(Single { source: VertexSource::Procedural(topology, _), .. }) => {
                (VertexLayout::default(), topology)
            }
            Self::Single(Single { source: VertexSource::Mesh { arena, .. }, .. })
            | Self::Culled(Culled { arena, .. })
            | Self::Sorted { arena, .. }
            | Self::Listed(Listed { arena, .. }) => {
                let arena = &scene.meshes.arenas[arena];
                (arena.layout, arena.topology)
            }
        }
    }

    /// Where it is renderers that it draws: their arena and their indices.
    pub fn arena(&self) -> Option<(u32, IndexType)> {
        match *self {
            Self::Single(_) => None,
            Self::Culled(Culled { arena, index_type, .. })
            | Self::Sorted { arena, index_type, .. }
            | Self::Listed(Listed { arena, index_type, .. }) => Some((arena, index_type)),
        }
    }

    /// Whether several instances may read one instance word.
    pub fn shares_instance(&self) -> bool {
        matches!(self, Self::Single(single) if single.instances > 1 || single.arguments.is_some())
    }

    pub fn has_own_transform(&self) -> bool {
        matches!(self, Self::Single(_))
    }
}
