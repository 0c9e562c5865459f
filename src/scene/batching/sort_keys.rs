//! What the order reads of a bucket: the key that it is sorted by, and the record that the GPU makes its command from.

use smallvec::SmallVec;

use super::buckets::{Bucket, Buckets};
use crate::scene::geometry::{IndexType, Meshes, Submesh};
use crate::scene::materials::{Binding, Materials};
use crate::shader::CullMode;

/// What one draw's vertices and instances share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct GeometryKey {
    pub arena: u32,
    pub index_type: IndexType,
    pub mirrored: bool,
    /// They are levels of LOD groups that cross-fade.
    pub fades: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SortKey<'a> {
    pub state: (i32, u32, u64, Option<CullMode>),
    pub geometry: GeometryKey,
    bindless: u8,
    bindings: SmallVec<[Option<&'a Binding>; 8]>,
    page: u32,
}

#[derive(Clone, Copy)]
pub(super) struct OrderEntry {
    pub bucket: u32,
    /// A mesh, and its part.
    pub family: (u32, u32),
    pub material: u32,
    pub record: BucketRecord,
}

/// What the GPU needs of a bucket to write its indirect command.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct BucketRecord {
    pub index_count: u32,
    pub first_index: u32,
    pub base_vertex: u32,
    pub first_member: u32,
    pub member_count: u32,
}

#[derive(Clone, Copy)]
pub(super) struct BucketReader<'a> {
    pub buckets: &'a Buckets,
    pub materials: &'a Materials,
    pub meshes: &'a Meshes,
}

impl<'a> BucketReader<'a> {
    pub fn key(&self, bucket: u32) -> SortKey<'a> {
        let &Bucket { ref mesh, part, ref material, mirrored, .. } = &self.buckets.all[bucket];
        let (data, source) = (&self.materials.data[material.index()], mesh.part(part).mesh);
        let (arena, index_type) = (self.meshes.data[source.index()].allocation.arena, source.info().index_type);
        SortKey {
            state: (data.queue, data.shader.index(), data.keywords, data.cull),
            geometry: GeometryKey { arena, index_type, mirrored, fades: mesh.fades() },
            bindless: data.bindless,
            bindings: (0..data.bindings.len()).map(|resource| data.bound(resource)).collect(),
            page: data.page,
        }
    }

    pub fn entry(&self, bucket: u32) -> OrderEntry {
        let &Bucket { ref mesh, part, ref material, start, capacity, .. } = &self.buckets.all[bucket];
        let source = mesh.part(part);
        let Submesh { index_count, first_index, base_vertex } =
            self.meshes.data[source.mesh.index()].locate(source.mesh.info(), source.submesh);
        let record =
            BucketRecord { index_count, first_index, base_vertex, first_member: start, member_count: capacity };
        OrderEntry { bucket, family: (mesh.index(), part as u32), material: material.index(), record }
    }
}
