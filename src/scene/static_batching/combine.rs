//! Combines submeshes into one mesh in world space, doing to each vertex what `scoria_vertex.glsl` would have done.

use bytemuck::pod_read_unaligned as read;
use glam::{Mat3, Vec3, Vec4, Vec4Swizzles};
use rustc_hash::FxHashMap;

use super::mesh_copies::MeshCopy;
use crate::base::Result;
use crate::scene::Scene;
use crate::scene::geometry::{
    IndexType, Indices, LOCATIONS, Mesh, MeshDesc, MeshInfo, NewMesh, Semantic, Submesh, VERTEX_DEFAULTS,
    VertexAttribute, VertexFormat, VertexLayout,
};
use crate::scene::renderers::{Rows, to_world};

/// Position, normal and tangent. A mesh that lacks one reads a default in object space, so a chunk has all three.
const TRANSFORMED: [VertexFormat; 3] = [VertexFormat::Float3, VertexFormat::Snorm16x4, VertexFormat::Snorm16x4];

/// The layout of a chunk whose members have this one.
pub(super) fn chunk_layout(members: VertexLayout) -> VertexLayout {
    let mut layout = members;
    layout[..TRANSFORMED.len()].copy_from_slice(&TRANSFORMED.map(Some));
    layout.has_default_tangents = members.lacks_tangents();
    layout
}

pub(super) struct Combined {
    /// That of the meshes going in.
    layout: VertexLayout,
    streams: [Vec<u8>; LOCATIONS],
    indices: Vec<u16>,
    vertex_count: u32,
    /// The new index of each vertex of the submesh being added. Those that it does not use are left out.
    renumbered: FxHashMap<usize, u16>,
}

fn direction(vector: Vec3, w: f32) -> [i16; 4] {
    let unit = (vector / vector.abs().max_element()).normalize_or_zero();
    unit.extend(w).to_array().map(|part| (part * 32767.0).round() as i16)
}

impl Combined {
    pub fn new(layout: VertexLayout) -> Self {
        Self { layout, streams: Default::default(), indices: vec![], vertex_count: 0, renumbered: Default::default() }
    }

    /// The caller keeps the vertices within what 16-bit indices reach.
    pub fn add(&mut self, source: &MeshCopy, mesh: &MeshInfo, submesh: usize, rows: &Rows, mirrored: bool) {
        let (Submesh { first_index, index_count, base_vertex }, first) = (mesh.submeshes[submesh], self.indices.len());
        let indices = source.indices().chunks(mesh.index_type.size() as usize);
        self.renumbered.clear();
        for bytes in indices.skip(first_index as usize).take(index_count as usize) {
            let index = if mesh.index_type == IndexType::U16 { read::<u16>(bytes).into() } else { read::<u32>(bytes) };
            let (vertex, next) = ((base_vertex + index) as usize, self.vertex_count as u16);
            let index = *self.renumbered.entry(vertex).or_insert(next);
            if index == next {
                self.add_vertex(source, vertex, rows, if mirrored { -1.0 } else { 1.0 });
            }
            self.indices.push(index);
        }
        if mirrored {
            // The first corner stays, since flat values come from it.
            self.indices[first..].chunks_mut(3).for_each(|corners| corners.swap(1, 2));
        }
    }

    fn add_vertex(&mut self, source: &MeshCopy, vertex: usize, rows: &Rows, handedness: f32) {
        let mut values = [0, 1, 2].map(|location| Vec4::from(VERTEX_DEFAULTS[location]));
        let formats = self.layout.iter().enumerate().filter_map(|(location, format)| Some((location, (*format)?)));
        for ((location, format), stream) in formats.zip(source.attributes()) {
            let bytes = &stream[vertex * format.size()..][..format.size()];
            match values.get_mut(location) {
                Some(value) => *value = format.decode(bytes),
                None => self.streams[location].extend_from_slice(bytes),
            }
        }
        let ([position, normal, tangent], [x, y, z]) = (values, rows.map(Vec4Swizzles::xyz));
        let cofactors = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let normal = direction(cofactors.transpose_mul_vec3(normal.xyz()) * handedness, 0.0);
        let tangent = direction(Mat3::from_cols(x, y, z).transpose_mul_vec3(tangent.xyz()), tangent.w * handedness);
        self.streams[0].extend_from_slice(bytemuck::bytes_of(&to_world(rows, position.xyz())));
        self.streams[1].extend_from_slice(bytemuck::bytes_of(&normal));
        self.streams[2].extend_from_slice(bytemuck::bytes_of(&tangent));
        self.vertex_count += 1;
    }

    pub fn size(&self) -> u64 {
        (self.streams.iter().map(Vec::len).sum::<usize>() + size_of_val(&self.indices[..])) as u64
    }

    pub fn create(&self, scene: &mut Scene) -> Result<Mesh> {
        let layout = chunk_layout(self.layout);
        let attribute = |location: usize| {
            let format = layout[location]?;
            let semantic = bytemuck::checked::cast::<u32, Semantic>(location as u32);
            Some(VertexAttribute { semantic, format, data: &self.streams[location], stride: 0 })
        };
        let attributes: Vec<_> = (0..LOCATIONS).filter_map(attribute).collect();
        let desc = MeshDesc {
            name: "static chunk",
            vertex_count: self.vertex_count,
            attributes: &attributes,
            indices: Some(Indices::U16(&self.indices)),
            ..MeshDesc::default()
        };
        let mut mesh = NewMesh::new(&desc, &scene.limits)?;
        mesh.kind.0 = layout;
        Ok(scene.add_mesh(mesh))
    }
}
