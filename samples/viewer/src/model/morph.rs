//! Morph targets, and the tangents that are made from the morphed shape where a file gives none.

use anyhow::{Context, Result, ensure};
use gltf::json::mesh::MorphTarget;

use super::accessor::Rows;
use super::curve::Curve;
use super::document::Document;
use super::{Geometry, tangents};

/// A primitive whose weights a clip animates.
pub struct Morph {
    /// As the file has it, with nothing generated.
    pub base: Geometry,
    pub targets: Vec<Target>,
    pub weights: Curve,
    /// The UV set to generate tangents from, where they are needed.
    pub tangent_uv_set: Option<usize>,
}

impl Morph {
    /// The shape at a time, with only the attributes that the file gives.
    pub fn blend(&self, time: f32) -> Geometry {
        let mut geometry = self.base.clone();
        for (target, weight) in self.targets.iter().zip(self.weights.at(time)).filter(|&(_, weight)| weight != 0.0) {
            target.add_to(&mut geometry, weight);
        }
        geometry
    }

    /// The shape to draw. At every time it has the same vertices, in the same order.
    pub fn at(&self, time: f32) -> Result<Geometry> {
        let mut geometry = self.blend(time);
        if self.tangent_uv_set.is_some() {
            // Which vertices the tangents split would otherwise depend on the weights.
            geometry.split_triangles();
        }
        complete(geometry, self.tangent_uv_set)
    }
}

/// Offsets for every vertex, or none.
pub struct Target {
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    tangents: Vec<[f32; 3]>,
}

impl Target {
    pub fn read(document: &Document, target: &MorphTarget, rows: Rows) -> Result<Self> {
        let offsets = |accessor| document.optional_floats(accessor, rows).context("a morph target");
        Ok(Self {
            positions: offsets(target.positions)?,
            normals: offsets(target.normals)?,
            tangents: offsets(target.tangents)?,
        })
    }

    pub fn add_to(&self, geometry: &mut Geometry, weight: f32) {
        add(&mut geometry.positions, &self.positions, weight);
        add(&mut geometry.normals, &self.normals, weight);
        add(&mut geometry.tangents, &self.tangents, weight);
    }
}

fn add<const N: usize>(values: &mut [[f32; N]], offsets: &[[f32; 3]], weight: f32) {
    for (value, offset) in values.iter_mut().zip(offsets) {
        value.iter_mut().zip(offset).for_each(|(axis, offset)| *axis += offset * weight);
    }
}

/// Checks a morphed shape, and generates what it lacks.
pub fn complete(mut geometry: Geometry, tangent_uv_set: Option<usize>) -> Result<Geometry> {
    ensure!(geometry.points().all(|point| point.is_finite()), "a position holds a NaN or an infinity");
    match tangent_uv_set {
        Some(uv_set) if geometry.normals.is_empty() => {
            geometry.add_flat_normals();
            tangents::add(&mut geometry, uv_set)?;
            // The standard shader finds the faces' own, which follow any pose.
            geometry.normals.clear();
        }
        Some(uv_set) => tangents::add(&mut geometry, uv_set)?,
        None => {}
    }
    Ok(geometry)
}
