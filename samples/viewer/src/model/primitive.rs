//! Reads one glTF primitive as a triangle list, with the attributes that its surface needs.

use anyhow::{Context, Result};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index};

use super::accessor::{Rows, check_range};
use super::curve::Curve;
use super::document::{Document, known};
use super::morph::{Morph, Target, complete};
use super::{Geometry, Surface, skin};

/// What gives a primitive its shape, besides its own attributes.
#[derive(Clone, Copy)]
pub struct Deformers<'a> {
    /// The morph weights, and the curve that replaces them.
    pub weights: &'a [f32],
    pub animated_weights: Option<&'a Curve>,
    /// The joints of its skin, where it is skinned.
    pub joint_count: Option<usize>,
}

pub fn attribute(primitive: &Primitive, semantic: Semantic) -> Option<Index<Accessor>> {
    primitive.attributes.get(&Checked::Valid(semantic)).copied()
}

/// Gives nothing for points, lines, and primitives without positions or without a whole triangle. One whose
/// weights are animated comes with its morph.
pub fn read(
    document: &Document,
    name: &str,
    primitive: &Primitive,
    surface: &Surface,
    deformers: Deformers,
) -> Result<Option<(Geometry, Option<Morph>)>> {
    let attribute = |semantic| attribute(primitive, semantic);
    let Some(positions) = attribute(Semantic::Positions) else { return Ok(None) };
    let count = document.count(positions)?;
    let mut triangles = triangles(document, primitive, count)?;
    if triangles.is_empty() {
        return Ok(None);
    }
    // Many primitives may each use a little of one large accessor.
    let used = (triangles.len() * 3 < count).then(|| renumber(triangles.as_flattened_mut()));
    let rows = used.as_deref().map_or(Rows::First(count), Rows::Only);

    let (normals, normal_uv_set) = (attribute(Semantic::Normals), surface.normal_uv_set());
    let given_tangents = attribute(Semantic::Tangents).filter(|_| normals.is_some() && normal_uv_set.is_some());
    let uvs = |uv_set: usize| {
        let accessor = surface.tex_coords.get_index(uv_set).and_then(|&set| attribute(Semantic::TexCoords(set)));
        document.optional_floats(accessor, rows).context("TEXCOORD")
    };
    let mut geometry = Geometry {
        triangles,
        positions: document.floats(positions, rows).context("POSITION")?,
        normals: document.optional_floats(normals, rows).context("NORMAL")?,
        tangents: document.optional_floats(given_tangents, rows).context("TANGENT")?,
        colors: colors(document, attribute(Semantic::Colors(0)), rows).context("COLOR_0")?,
        uvs: [uvs(0)?, uvs(1)?],
        joints: Vec::new(),
        weights: Vec::new(),
    };
    if let Some(joint_count) = deformers.joint_count {
        skin::add_influences(document, name, primitive, rows, joint_count, &mut geometry)?;
    }

    let tangent_uv_set = normal_uv_set.filter(|&set| geometry.tangents.is_empty() && !geometry.uvs[set].is_empty());
    let targets = primitive.targets.as_deref().unwrap_or_default();
    if let Some(weights) = deformers.animated_weights.filter(|_| !targets.is_empty()) {
        let targets = targets.iter().map(|target| Target::read(document, target, rows)).collect::<Result<_>>()?;
        let morph = Morph { base: geometry, targets, weights: weights.clone(), tangent_uv_set };
        return Ok(Some((morph.at(0.0)?, Some(morph))));
    }
    for (target, &weight) in targets.iter().zip(deformers.weights).filter(|&(_, &weight)| weight != 0.0) {
        Target::read(document, target, rows)?.add_to(&mut geometry, weight);
    }
    Ok(Some((complete(geometry, tangent_uv_set)?, None)))
}

fn triangles(document: &Document, primitive: &Primitive, vertex_count: usize) -> Result<Vec<[u32; 3]>> {
    let indices = match primitive.indices {
        Some(indices) => document.integers::<1>(indices, Rows::All).context("indices")?.into_flattened(),
        None => (0..vertex_count.try_into()?).collect(),
    };
    check_range(&indices, vertex_count, "vertex")?;
    let windows = indices.array_windows().copied();
    Ok(match known(primitive.mode, "mode")? {
        Mode::Triangles => indices.as_chunks().0.to_vec(),
        // Every other triangle of a strip is turned over, so that all face one way.
        Mode::TriangleStrip => {
            windows.enumerate().map(|(number, [a, b, c])| if number % 2 == 0 { [a, b, c] } else { [a, c, b] }).collect()
        }
        Mode::TriangleFan => windows.map(|[_, b, c]| [b, c, indices[0]]).collect(),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
    })
}

/// Returns the vertices in use, in order, and makes each index a place in that list.
fn renumber(indices: &mut [u32]) -> Vec<u32> {
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    for index in indices {
        *index = used.partition_point(|vertex| vertex < index) as u32;
    }
    used
}

fn colors(document: &Document, accessor: Option<Index<Accessor>>, rows: Rows) -> Result<Vec<[f32; 4]>> {
    match accessor {
        Some(rgb) if document.width(rgb)? == 3 => {
            Ok(document.floats(rgb, rows)?.into_iter().map(|[red, green, blue]| [red, green, blue, 1.0]).collect())
        }
        rgba => document.optional_floats(rgba, rows),
    }
}
