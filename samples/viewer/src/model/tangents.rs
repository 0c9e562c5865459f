//! MikkTSpace tangents, which glTF asks for where a normal-mapped primitive gives none.

use std::collections::HashMap;

use anyhow::Result;
use bevy_mikktspace::TangentSpace;
use scoria::glam::Vec3;

use super::Geometry;

/// Computes tangents from one of the UV sets. A vertex is split only where its triangles disagree.
pub fn add(geometry: &mut Geometry, uv_set: usize) -> Result<()> {
    let mut corners = Corners { geometry, uv_set, tangents: vec![[0.0; 4]; geometry.triangles.len() * 3] };
    bevy_mikktspace::generate_tangents(&mut corners)?;
    let corner_tangents = corners.tangents;

    let mut originals: Vec<u32> = (0..geometry.positions.len() as u32).collect();
    let mut tangents = vec![None; originals.len()];
    let mut copies = HashMap::new();
    for (vertex, tangent) in geometry.triangles.as_flattened_mut().iter_mut().zip(corner_tangents) {
        if *tangents[*vertex as usize].get_or_insert(tangent) != tangent {
            *vertex = *copies.entry((*vertex, tangent.map(f32::to_bits))).or_insert_with(|| {
                originals.push(*vertex);
                tangents.push(Some(tangent));
                originals.len() as u32 - 1
            });
        }
    }
    geometry.copy_vertices(&originals);
    geometry.tangents = tangents.into_iter().map(Option::unwrap_or_default).collect();
    Ok(())
}

struct Corners<'a> {
    geometry: &'a Geometry,
    uv_set: usize,
    /// Three for each triangle.
    tangents: Vec<[f32; 4]>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.geometry.triangles[face][corner] as usize
    }
}

impl bevy_mikktspace::Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.geometry.triangles.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.geometry.positions[self.vertex(face, corner)]
    }

    /// Quantised and morphed normals are not of unit length.
    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        Vec3::from(self.geometry.normals[self.vertex(face, corner)]).normalize_or_zero().into()
    }

    /// glTF's V runs down the image, but a normal map's green points up it.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let [u, v] = self.geometry.uvs[self.uv_set][self.vertex(face, corner)];
        [u, -v]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        self.tangents[face * 3 + corner] = space.unwrap_or_default().tangent_encoded();
    }
}
