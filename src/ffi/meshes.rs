//! Meshes.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr::null;

use super::args::{checked, data, label, list, returning, spanned};
use super::descriptor::{descriptor, descriptor_fields, initialise};
use super::guard::guard;
use super::handles::*;
use super::host::Resource;
use crate::base::{Result, Status};
use crate::scene::{
    IndexType, Indices, MeshDesc, Semantic, SkinDesc, Submesh, Topology, VertexAttribute, VertexFormat,
};

/// One attribute in the host's memory. Interleaved attributes point into one array, and share a stride.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaVertexAttribute {
    /// What it means.
    pub semantic: MaybeUninit<Semantic>,
    /// How it is stored.
    pub format: MaybeUninit<VertexFormat>,
    /// The first vertex's value.
    pub data: *const c_void,
    /// The bytes from one vertex to the next.
    pub stride: usize,
}

/// A mesh to create.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaMeshDesc {
    /// Set by the initialiser.
    pub size: u32,
    /// The vertices that each attribute holds.
    pub vertex_count: u32,
    /// Shown in messages.
    pub name: *const c_char,
    /// A position, and any others.
    pub attributes: *const ScoriaVertexAttribute,
    /// With none, the vertices are taken in order.
    pub indices: *const c_void,
    /// With none, all indices make one submesh.
    pub submeshes: *const Submesh,
    /// The length of `attributes`.
    pub attribute_count: u32,
    /// The length of `indices`.
    pub index_count: u32,
    /// The default is 32 bits.
    pub index_type: MaybeUninit<IndexType>,
    /// The length of `submeshes`.
    pub submesh_count: u32,
    /// The default is triangles.
    pub topology: MaybeUninit<Topology>,
    /// 1, 2 or 4 for a mesh that bones move. The default, 0, means that it has no skin.
    pub weights_per_vertex: u32,
    /// That many for each vertex, tightly packed. One whose weight is 0 is ignored.
    pub joints: *const u16,
    /// One for each joint. Those of a vertex are scaled to add up to 1.
    pub weights: *const f32,
}

descriptor_fields!(ScoriaMeshDesc:
    vertex_count, name, attributes, indices, submeshes, attribute_count, index_count, index_type, submesh_count,
    topology, weights_per_vertex, joints, weights
);

impl Default for ScoriaMeshDesc {
    fn default() -> Self {
        Self {
            size: 0,
            vertex_count: 0,
            name: null(),
            attributes: null(),
            indices: null(),
            submeshes: null(),
            attribute_count: 0,
            index_count: 0,
            index_type: MaybeUninit::new(IndexType::U32),
            submesh_count: 0,
            topology: MaybeUninit::new(Topology::Triangles),
            weights_per_vertex: 0,
            joints: null(),
            weights: null(),
        }
    }
}

unsafe fn read_attributes<'a>(
    first: *const ScoriaVertexAttribute,
    count: usize,
    vertices: u32,
) -> Result<Vec<VertexAttribute<'a>>> {
    let read = |raw: &ScoriaVertexAttribute| {
        let (semantic, format) = (checked(raw.semantic, "semantic")?, checked(raw.format, "format")?);
        let data = spanned(raw.data.cast(), format.size(), vertices as usize, raw.stride, "an attribute's data")?;
        Ok(VertexAttribute { semantic, format, data, stride: raw.stride })
    };
    list(first, count, "attributes")?.iter().map(read).collect()
}

unsafe fn read_indices<'a>(
    first: *const c_void,
    count: u32,
    index_type: MaybeUninit<IndexType>,
) -> Result<Indices<'a>> {
    Ok(match checked(index_type, "index_type")? {
        IndexType::U16 => Indices::U16(data(first.cast(), count as usize, "indices")?),
        IndexType::U32 => Indices::U32(data(first.cast(), count as usize, "indices")?),
    })
}

unsafe fn read_skin<'a>(desc: &ScoriaMeshDesc) -> Result<Option<SkinDesc<'a>>> {
    let &ScoriaMeshDesc { weights_per_vertex, joints, weights, vertex_count, .. } = desc;
    if weights_per_vertex == 0 && joints.is_null() && weights.is_null() {
        return Ok(None);
    }
    let count = vertex_count as usize * weights_per_vertex.min(4) as usize;
    Ok(Some(SkinDesc {
        weights_per_vertex,
        joints: data(joints, count, "joints")?,
        weights: data(weights, count, "weights")?,
    }))
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_mesh_desc_init(out: *mut ScoriaMeshDesc, size: usize) -> Status {
    initialise(out, size)
}

/// Creates a mesh, and computes its bounds. End the handle with `scoria_mesh_release`.
/// Fails where an index names a vertex past the vertex count, a position is not finite, or a vertex has no weight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_mesh_create(
    context: ScoriaContext,
    desc: *const ScoriaMeshDesc,
    out: *mut ScoriaMesh,
) -> Status {
    returning(out, || {
        let (host, desc) = (context.host()?, descriptor(desc, "desc")?);
        let indices = read_indices(desc.indices, desc.index_count, desc.index_type)?;
        host.add(host.context.create_mesh(&MeshDesc {
            name: &label(desc.name),
            vertex_count: desc.vertex_count,
            topology: checked(desc.topology, "topology")?,
            attributes: &read_attributes(desc.attributes, desc.attribute_count as usize, desc.vertex_count)?,
            indices: (!desc.indices.is_null()).then_some(indices),
            submeshes: list(desc.submeshes, desc.submesh_count as usize, "submeshes")?,
            skin: read_skin(&desc)?,
        })?)
    })
}

/// Replaces some attributes of `count` vertices from `first` on. The bounds follow.
/// Fails where the mesh lacks an attribute, or has it in another format.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_mesh_update_vertices(
    mesh: ScoriaMesh,
    first: u32,
    count: u32,
    attributes: *const ScoriaVertexAttribute,
    attribute_count: usize,
) -> Status {
    guard(|| {
        mesh.with(|host, mesh| {
            host.context.update_vertices(mesh, first, count, &read_attributes(attributes, attribute_count, count)?)
        })
    })
}

/// Replaces `count` indices from `first` on. Fails as creating does, and where the mesh has the other width.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_mesh_update_indices(
    mesh: ScoriaMesh,
    first: u32,
    count: u32,
    indices: *const c_void,
    index_type: MaybeUninit<IndexType>,
) -> Status {
    guard(|| {
        mesh.with(|host, mesh| host.context.update_indices(mesh, first, read_indices(indices, count, index_type)?))
    })
}

/// Ends the handle. The mesh lives on while a renderer uses it.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_mesh_release(mesh: ScoriaMesh) -> Status {
    mesh.release()
}
