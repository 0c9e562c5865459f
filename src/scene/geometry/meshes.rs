//! Meshes: checking them, and placing their vertices and indices.

use std::collections::BTreeSet;
use std::ops::Range;

use super::arenas::{Arena, Arenas, MeshAllocation};
use super::bounds::{Aabb, Bounds};
use super::lods::GroupInfo;
use super::vertex::{Streams, VertexAttribute, VertexLayout};
use crate::base::{Limits, Patch, Result, Slots, ensure, fail, resource};
use crate::scene::Scene;
use crate::scene::animation::{Skin, SkinDesc};
use crate::scene::store::Store;

resource! {
    /// Triangles, lines or points, in one or more submeshes; or a LOD group of such meshes.
    Mesh(MeshInfo)
}

/// A range of a mesh's indices that is drawn with one material.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Submesh {
    /// Where the range starts.
    pub first_index: u32,
    /// Three for each triangle, and two for each line.
    pub index_count: u32,
    /// Added to each index.
    pub base_vertex: u32,
}

/// What a list of vertices makes.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::CheckedBitPattern)]
pub enum Topology {
    /// Each three make a triangle.
    #[default]
    Triangles = 0,
    /// Each two make a line, one pixel wide.
    Lines = 1,
    /// Each is a point. Its pass must write a point size of 1.
    Points = 2,
}

impl Topology {
    pub(crate) fn expect_whole(self, count: u32, noun: &str) -> Result<()> {
        let (corners, name) = [(3, "triangles"), (2, "lines"), (1, "points")][self as usize];
        ensure!(count.is_multiple_of(corners), InvalidArgument, "it has {count} {noun}, which is not whole {name}");
        Ok(())
    }
}

/// Indices of either width.
#[derive(Clone, Copy)]
pub enum Indices<'a> {
    /// 16 bits each.
    U16(&'a [u16]),
    /// 32 bits each.
    U32(&'a [u32]),
}

/// The width of a mesh's indices.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, bytemuck::CheckedBitPattern)]
pub enum IndexType {
    /// `uint16_t`.
    U16 = 0,
    /// `uint32_t`.
    U32 = 1,
}

impl IndexType {
    pub(crate) fn size(self) -> u32 {
        2 << self as u32
    }
}

impl<'a> Indices<'a> {
    fn parts(self) -> (IndexType, usize, &'a [u8]) {
        match self {
            Self::U16(indices) => (IndexType::U16, indices.len(), bytemuck::cast_slice(indices)),
            Self::U32(indices) => (IndexType::U32, indices.len(), bytemuck::cast_slice(indices)),
        }
    }

    fn greatest(self, range: Range<usize>) -> Option<u32> {
        match self {
            Self::U16(indices) => indices.get(range)?.iter().copied().max().map(u32::from),
            Self::U32(indices) => indices.get(range)?.iter().copied().max(),
        }
    }
}

/// A mesh to create.
#[derive(Clone, Copy, Default)]
pub struct MeshDesc<'a> {
    /// Shown in messages.
    pub name: &'a str,
    /// The vertices that each attribute holds.
    pub vertex_count: u32,
    /// A position, and any others.
    pub attributes: &'a [VertexAttribute<'a>],
    /// What the indices make.
    pub topology: Topology,
    /// Without indices, the vertices are taken in order.
    pub indices: Option<Indices<'a>>,
    /// With none, all indices make one submesh.
    pub submeshes: &'a [Submesh],
    /// For a mesh that bones move.
    pub skin: Option<SkinDesc<'a>>,
}

pub(crate) struct MeshInfo {
    pub name: String,
    pub submeshes: Vec<Submesh>,
    pub index_type: IndexType,
    vertex_count: u32,
    pub index_count: u32,
    pub(super) group: Option<Box<GroupInfo>>,
}

impl MeshInfo {
    /// A LOD group has no geometry of its own, and no `MeshData`.
    pub(super) fn of_group(name: &str, group: GroupInfo) -> Self {
        let (name, submeshes, group) = (name.into(), Vec::new(), Some(Box::new(group)));
        Self { name, submeshes, index_type: IndexType::U32, vertex_count: 0, index_count: 0, group }
    }

    /// A bound on the vertices that a submesh uses.
    pub fn most_vertices_in(&self, submesh: usize) -> u32 {
        self.submeshes[submesh].index_count.min(self.vertex_count)
    }

    /// Checks that `indices`, placed at `first`, fit the mesh and name only vertices that it has.
    fn check_indices(&self, first: usize, indices: Indices) -> Result<()> {
        let ((index_type, count, _), total) = (indices.parts(), self.index_count as usize);
        ensure!(
            index_type == self.index_type,
            InvalidArgument,
            "it has {:?} indices, not {index_type:?}",
            self.index_type
        );
        ensure!(first + count <= total, InvalidArgument, "{count} indices at {first} pass its {total} indices");
        for (number, submesh) in self.submeshes.iter().enumerate() {
            let (start, vertices) = (submesh.first_index as usize, self.vertex_count);
            let shared =
                start.saturating_sub(first)..(start + submesh.index_count as usize).saturating_sub(first).min(count);
            if let Some(vertex) =
                indices.greatest(shared).map(|index| u64::from(index) + u64::from(submesh.base_vertex))
            {
                let fits = vertex < vertices.into();
                ensure!(
                    fits,
                    InvalidArgument,
                    "an index of submesh {number} names vertex {vertex}, past the vertex count of {vertices}"
                );
            }
        }
        Ok(())
    }
}

/// Where a mesh lives.
pub(crate) struct MeshData {
    pub allocation: MeshAllocation,
    /// Its entry in the bounds table, and the corners of that box.
    pub bounds: u32,
    pub corners: Aabb,
    pub skin: Option<Box<Skin>>,
    /// The LOD groups that it is a level of.
    pub(super) groups: BTreeSet<u32>,
}

impl MeshData {
    /// A submesh's offsets in the arena.
    pub fn locate(&self, mesh: &MeshInfo, submesh: usize) -> Submesh {
        let Submesh { first_index, index_count, base_vertex } = mesh.submeshes[submesh];
        let first_index = self.allocation.index_words.start * (4 / mesh.index_type.size()) + first_index;
        Submesh { first_index, index_count, base_vertex: self.allocation.vertices.start.wrapping_add(base_vertex) }
    }
}

#[derive(Default)]
pub(crate) struct Meshes {
    pub data: Slots<MeshData>,
    pub arenas: Arenas,
}

impl Meshes {
    /// That of a mesh which is no LOD group.
    pub fn arena_of(&self, mesh: &Mesh) -> &Arena {
        &self.arenas[self.data[mesh.index()].allocation.arena]
    }

    /// Those of a mesh, or of a LOD group's levels.
    fn skins_of(&self, mesh: &Mesh) -> impl Iterator<Item = &Skin> {
        mesh.levels().iter().filter_map(|level| self.data[level.index()].skin.as_deref())
    }

    pub fn has_skin(&self, mesh: &Mesh) -> bool {
        self.skins_of(mesh).next().is_some()
    }

    pub fn expect_bones(&self, mesh: &Mesh, given: usize) -> Result<()> {
        let Some(needed) = self.skins_of(mesh).map(Skin::bone_count).max() else {
            fail!(InvalidArgument, "{mesh:?} has no skin");
        };
        ensure!(needed <= given, InvalidArgument, "{mesh:?} needs {needed} bones, but the pose has {given}");
        Ok(())
    }
}

/// A mesh that has been checked and copied. That is the work which grows with its size, and it needs no scene.
pub(crate) struct NewMesh {
    info: MeshInfo,
    pub kind: (VertexLayout, Topology),
    corners: Aabb,
    skin: Option<Box<Skin>>,
    /// Its indices, and then its attributes in the order of their locations.
    pub patches: Vec<Patch>,
}

impl NewMesh {
    pub fn new(desc: &MeshDesc, limits: &Limits) -> Result<Self> {
        let vertex_count = desc.vertex_count;
        let index_count = desc.indices.map_or(vertex_count as usize, |indices| indices.parts().1);
        for (count, limit, noun) in
            [(vertex_count as usize, limits.mesh_vertices, "vertices"), (index_count, limits.mesh_indices, "indices")]
        {
            ensure!(count > 0, InvalidArgument, "it has no {noun}");
            ensure!(count <= limit as usize, LimitExceeded, "it has {count} {noun}; the limit is {limit}");
        }
        let (count, limit) = (desc.submeshes.len(), limits.submeshes);
        ensure!(count <= limit as usize, LimitExceeded, "it has {count} submeshes; the limit is {limit}");
        let mut streams = Streams::pack(desc.attributes, vertex_count as usize)?;
        let Some(corners) = streams.corners else { fail!(InvalidArgument, "it has no Position attribute") };
        let skin = desc.skin.map(|skin| Skin::new(&skin, vertex_count as usize, &mut streams).map(Box::new));
        let mut skin = skin.transpose().map_err(|error| error.within("its skin"))?;
        skin.iter_mut().for_each(|skin| skin.follow_positions(0, streams.positions()));

        let sequence: Vec<u32> = if desc.indices.is_none() { (0..vertex_count).collect() } else { Vec::new() };
        let (indices, index_count) = (desc.indices.unwrap_or(Indices::U32(&sequence)), index_count as u32);
        let whole = [Submesh { index_count, ..Submesh::default() }];
        let submeshes = if desc.submeshes.is_empty() { &whole } else { desc.submeshes }.to_vec();
        for (number, &Submesh { first_index, index_count: count, .. }) in submeshes.iter().enumerate() {
            let fits = first_index.saturating_add(count) <= index_count;
            ensure!(
                fits,
                InvalidArgument,
                "submesh {number} takes {count} indices at {first_index}, but there are {index_count}"
            );
            desc.topology
                .expect_whole(count, "indices")
                .map_err(|error| error.within(format_args!("submesh {number}")))?;
        }
        let (index_type, _, index_bytes) = indices.parts();
        let info = MeshInfo { name: desc.name.into(), submeshes, index_type, vertex_count, index_count, group: None };
        info.check_indices(0, indices)?;

        let attributes = streams.bytes.into_iter().filter(|bytes| !bytes.is_empty());
        let patches = [index_bytes.to_vec()].into_iter().chain(attributes).map(Patch::from).collect();
        Ok(Self { info, kind: (streams.layout, desc.topology), corners, skin, patches })
    }
}

impl Scene {
    pub fn add_mesh(&mut self, NewMesh { info, kind, corners, skin, patches }: NewMesh) -> Mesh {
        let allocation = self.meshes.arenas.allocate(kind, info.vertex_count, patches[0].len().div_ceil(4) as u32);
        for ((store, bytes), patch) in self.meshes.arenas.bytes_of(&allocation).zip(patches) {
            self.writes.add(store, bytes.start, patch);
        }
        let (mesh, bounds) = (Mesh::new(&self.owner, info), self.bounds.indices.take());
        self.bounds.set(bounds, Bounds::from_aabb(corners));
        self.meshes.data.insert(mesh.index(), MeshData { allocation, bounds, corners, skin, groups: BTreeSet::new() });
        mesh
    }

    pub fn update_vertices(
        &mut self,
        mesh: &Mesh,
        first: u32,
        count: u32,
        attributes: &[VertexAttribute],
    ) -> Result<()> {
        mesh.expect_owner(&self.owner).and_then(|()| mesh.expect_geometry())?;
        let total = mesh.info().vertex_count;
        let fits = first.saturating_add(count) <= total;
        ensure!(fits, InvalidArgument, "{mesh:?}: {count} vertices at {first} pass its vertex count of {total}");
        let layout = self.meshes.arena_of(mesh).layout;
        for &VertexAttribute { semantic, format, .. } in attributes {
            let Some(own) = layout[semantic as usize] else { fail!(InvalidArgument, "{mesh:?} has no {semantic:?}") };
            ensure!(own == format, InvalidArgument, "{mesh:?}: its {semantic:?} is {own:?}, but {format:?} was given");
        }
        let streams =
            Streams::pack(attributes, count as usize).map_err(|error| error.within(format_args!("{mesh:?}")))?;
        let groups = streams.corners.map(|_| self.meshes.data[mesh.index()].groups.clone());
        self.write_vertices(mesh, first..first + count, streams);
        for group in groups.into_iter().flatten() {
            self.lods.measure(group, &self.meshes, &mut self.bounds);
            let has_skin = self.lods.levels_of(group).iter().any(|level| self.meshes.has_skin(level));
            self.rigs.reshaped.extend(has_skin.then_some(group));
        }
        self.statics.mesh_copies.touch(mesh);
        Ok(())
    }

    pub fn update_indices(&mut self, mesh: &Mesh, first: u32, indices: Indices) -> Result<()> {
        mesh.expect_owner(&self.owner).and_then(|()| mesh.expect_geometry())?;
        mesh.info().check_indices(first as usize, indices).map_err(|error| error.within(format_args!("{mesh:?}")))?;
        let MeshAllocation { arena, index_words, .. } = &self.meshes.data[mesh.index()].allocation;
        let offset = index_words.start * 4 + first * mesh.info().index_type.size();
        self.writes.add(Store::Indices { arena: *arena }, offset.into(), indices.parts().2.to_vec());
        self.statics.mesh_copies.touch(mesh);
        Ok(())
    }

    /// New positions for every vertex give new bounds; for some, they can only widen the old.
    fn write_vertices(&mut self, mesh: &Mesh, vertices: Range<u32>, streams: Streams) {
        let data = &mut self.meshes.data[mesh.index()];
        if let Some(corners) = streams.corners {
            if vertices.len() == data.allocation.vertices.len() {
                data.corners = Aabb::EMPTY;
            }
            data.corners.include(corners);
            self.bounds.reshape(mesh.index(), data.bounds, data.corners);
            if let Some(skin) = &mut data.skin {
                skin.follow_positions(vertices.start as usize, streams.positions());
                self.rigs.reshaped.insert(mesh.index());
            }
        }
        for (location, (format, bytes)) in (0..).zip(streams.layout.into_iter().zip(streams.bytes)) {
            if let Some(format) = format {
                let offset = u64::from(data.allocation.vertices.start + vertices.start) * format.size() as u64;
                self.writes.add(Store::Vertices { arena: data.allocation.arena, location }, offset, bytes);
            }
        }
    }

    pub fn free_mesh(&mut self, index: u32) {
        self.bounds.reshaped.remove(&index);
        let Some(data) = self.meshes.data.remove(index) else {
            return self.lods.free(index, &mut self.meshes, &mut self.bounds);
        };
        self.meshes.arenas.bytes_of(&data.allocation).for_each(|(store, bytes)| self.writes.discard_part(store, bytes));
        self.meshes.arenas.free(data.allocation);
        self.bounds.indices.give(data.bounds);
        self.statics.mesh_copies.remove(index);
        if data.skin.is_some() {
            self.rigs.clip_bounds.forget_mesh(index);
        }
    }
}
