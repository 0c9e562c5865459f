//! Random meshes, in random vertex layouts, kept both as plain data and in the library.

use std::ops::Range;

use fastrand::Rng;
use scoria::VertexFormat::*;
use scoria::glam::Vec3;
use scoria::*;

use super::random_vector;
use crate::support::encode;

/// The vertices of a submesh.
const PART: u32 = 6;
/// The formats of position, normal and colour.
const LAYOUTS: [[Option<VertexFormat>; 3]; 4] = [
    [Some(Float3), Some(Float3), None],
    [Some(Half4), Some(Snorm8x4), Some(Unorm8x4)],
    [Some(Float4), Some(Snorm16x4), Some(Float3)],
    [Some(Float3), None, None],
];

/// Position, normal and colour.
type Vertex = [Vec3; 3];

pub struct Shape {
    pub mesh: Mesh,
    layout: [Option<VertexFormat>; 3],
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    wide_indices: bool,
    pub submeshes: Vec<Submesh>,
}

/// Positions and normals lie on grids that all of their formats hold exactly.
fn random_vertices(rng: &mut Rng, count: u32) -> Vec<Vertex> {
    let centre = random_vector(rng, -0.8, 0.8);
    let vertex = |_| {
        let position = ((centre + random_vector(rng, -1.0, 1.0)) * 256.0).round() / 256.0;
        let normal = (random_vector(rng, -1.0, 1.0).normalize() * 127.0).round() / 127.0;
        [position, normal, random_vector(rng, 0.4, 1.0)]
    };
    (0..count).map(vertex).collect()
}

fn random_triangle(rng: &mut Rng) -> [u32; 3] {
    let mut corners: Vec<_> = (0..PART).collect();
    rng.shuffle(&mut corners);
    [corners[0], corners[1], corners[2]]
}

/// Calls `take` with the vertices interleaved, and padded by `gap` bytes.
fn interleaved<T>(
    layout: [Option<VertexFormat>; 3],
    vertices: &[Vertex],
    gap: usize,
    take: impl FnOnce(&[VertexAttribute]) -> T,
) -> T {
    let present: Vec<_> = (0..3).filter_map(|at| Some((at, layout[at]?))).collect();
    let mut bytes = Vec::new();
    for vertex in vertices {
        bytes.extend(present.iter().flat_map(|&(at, format)| encode(format, vertex[at].extend(1.0).into())));
        bytes.extend(vec![0xFF; gap]);
    }
    let (mut attributes, mut data, stride) = (Vec::new(), &bytes[..], bytes.len() / vertices.len());
    for (at, format) in present {
        let semantic = [Semantic::Position, Semantic::Normal, Semantic::Color][at];
        attributes.push(VertexAttribute { semantic, format, data, stride });
        data = &data[encode(format, [0.0; 4]).len()..];
    }
    take(&attributes)
}

fn in_width<T>(indices: &[u32], wide: bool, take: impl FnOnce(Indices) -> T) -> T {
    let narrow: Vec<_> = indices.iter().map(|&index| index as u16).collect();
    take(if wide { Indices::U32(indices) } else { Indices::U16(&narrow) })
}

impl Shape {
    /// It starts with `ballast` vertices and triangles that no submesh uses, to fill its arena.
    pub fn new(context: &Context, rng: &mut Rng, ballast: u32) -> Self {
        let (mut vertices, mut indices) = (vec![[Vec3::ZERO; 3]; ballast as usize], vec![0; 3 * ballast as usize]);
        let mut submeshes = Vec::new();
        for _ in 0..rng.u32(1..=3) {
            let (first_index, triangles) = (indices.len() as u32, rng.u32(1..=4));
            submeshes.push(Submesh { first_index, index_count: 3 * triangles, base_vertex: vertices.len() as u32 });
            vertices.extend(random_vertices(rng, PART));
            indices.extend((0..triangles).flat_map(|_| random_triangle(rng)));
        }
        let (layout, wide_indices, vertex_count) = (rng.choice(LAYOUTS).unwrap(), rng.bool(), vertices.len() as u32);
        let mesh = interleaved(layout, &vertices, rng.usize(..6), |attributes| {
            in_width(&indices, wide_indices, |indices| {
                let (indices, submeshes) = (Some(indices), &submeshes);
                context.create_mesh(&MeshDesc {
                    name: "shape",
                    vertex_count,
                    attributes,
                    indices,
                    submeshes,
                    ..MeshDesc::default()
                })
            })
        });
        Self { mesh: mesh.unwrap(), layout, vertices, indices, wide_indices, submeshes }
    }

    /// Replaces the vertices of one submesh, or of all.
    pub fn change_vertices(&mut self, context: &Context, rng: &mut Rng) {
        let start = rng.choice(&self.submeshes).unwrap().base_vertex;
        let Range { start, end } =
            if rng.bool() { start..start + PART } else { self.submeshes[0].base_vertex..self.vertices.len() as u32 };
        let vertices = random_vertices(rng, end - start);
        let update =
            |attributes: &[VertexAttribute]| context.update_vertices(&self.mesh, start, end - start, attributes);
        interleaved(self.layout, &vertices, rng.usize(..6), update).unwrap();
        self.vertices.splice(start as usize..end as usize, vertices);
    }

    pub fn change_triangle(&mut self, context: &Context, rng: &mut Rng) {
        let submesh = rng.choice(&self.submeshes).unwrap();
        let (first, corners) = (submesh.first_index + 3 * rng.u32(..submesh.index_count / 3), random_triangle(rng));
        in_width(&corners, self.wide_indices, |indices| context.update_indices(&self.mesh, first, indices)).unwrap();
        self.indices[first as usize..][..3].copy_from_slice(&corners);
    }

    /// A submesh's triangles, as the standard shader takes them: without normals, each has that of its front.
    pub fn triangles(&self, submesh: usize, front: Winding) -> impl Iterator<Item = [Vertex; 3]> {
        let Submesh { first_index, index_count, base_vertex } = self.submeshes[submesh];
        let vertex = move |index: u32| {
            let [position, normal, color] = self.vertices[(base_vertex + index) as usize];
            [position, normal, self.layout[2].map_or(Vec3::ONE, |_| color)]
        };
        let indices = &self.indices[first_index as usize..][..index_count as usize];
        indices.as_chunks::<3>().0.iter().map(move |corners| {
            let corners @ [[a, ..], [b, ..], [c, ..]] = corners.map(vertex);
            let face = if front == Winding::Clockwise { (c - a).cross(b - a) } else { (b - a).cross(c - a) };
            corners.map(|[position, normal, color]| [position, self.layout[1].map_or(face, |_| normal), color])
        })
    }
}
