//! All meshes in three shared buffers: positions, other attributes and indices.
//!
//! A vertex has one number in both vertex buffers, so one multi-draw spans every layout in a depth pass, and no pass
//! binds a buffer twice. Layouts follow each other in order of stride, so their attributes never overlap. A mesh that
//! streaming replaces has room for any other.

use bytemuck::cast_slice;

use super::plan::Store;
use crate::game::assets::{Assets, STREAMED};
use crate::game::meshes::{Layout, MOST_TRIANGLES, MOST_VERTICES, Mesh};

pub const POSITION_BYTES: u32 = size_of::<[f32; 3]>() as u32;

/// Where a mesh is in the buffers.
#[derive(Clone, Copy)]
pub struct MeshRange {
    pub first_index: u32,
    pub first_vertex: u32,
    pub index_count: u16,
    pub layout: Layout,
}

impl MeshRange {
    /// For each of the three buffers, the offset of the mesh that is in this range, and its bytes.
    pub fn parts(self, mesh: &Mesh) -> [(Store, u32, &[u8]); 3] {
        [
            (Store::Positions, self.first_vertex * POSITION_BYTES, cast_slice(&mesh.positions)),
            (Store::Attributes, self.first_vertex * self.layout.stride(), &mesh.attributes),
            (Store::Indices, self.first_index * size_of::<u16>() as u32, cast_slice(&mesh.indices)),
        ]
    }
}

/// Each mesh's range, and the contents of the three buffers in the order of [`MeshRange::parts`].
pub fn lay_out(Assets { meshes, .. }: &Assets) -> (Vec<MeshRange>, [Vec<u8>; 3]) {
    let mut ranges = Vec::from_iter(meshes.iter().map(|mesh| MeshRange {
        first_index: 0,
        first_vertex: 0,
        index_count: mesh.indices.len() as u16,
        layout: mesh.layout,
    }));
    assert!(Layout::ALL.is_sorted_by_key(|layout| layout.stride()));
    let (mut vertices, mut indices) = (0, 0);
    for layout in Layout::ALL {
        for (number, mesh) in meshes.iter().enumerate().filter(|(_, mesh)| mesh.layout == layout) {
            (ranges[number].first_vertex, ranges[number].first_index) = (vertices as u32, indices as u32);
            vertices += if number < STREAMED { MOST_VERTICES } else { mesh.positions.len() };
            indices += if number < STREAMED { 3 * MOST_TRIANGLES } else { mesh.indices.len() };
        }
    }
    let sizes = [vertices * POSITION_BYTES as usize, vertices * Layout::Skinned.stride() as usize, indices * 2];
    let mut buffers = sizes.map(|size| vec![0; size]);
    for (range, mesh) in ranges.iter().zip(meshes) {
        for (buffer, (_, offset, bytes)) in buffers.iter_mut().zip(range.parts(mesh)) {
            buffer[offset as usize..][..bytes.len()].copy_from_slice(bytes);
        }
    }
    (ranges, buffers)
}
