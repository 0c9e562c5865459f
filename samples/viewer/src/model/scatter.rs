//! Points spread evenly over a model's surfaces, at which to measure its light.

use scoria::glam::{Mat4, Vec3, vec2};

use super::{Geometry, Model, Part};

const POINTS: usize = 1024;
/// A model with more triangles is judged by about this many of them.
const TRIANGLES: usize = 1 << 16;

impl Model {
    /// `world` holds the world transform of each node. Each triangle gets points in proportion to its area.
    pub fn scatter(&self, world: &[Mat4]) -> Vec<Vec3> {
        let count: usize =
            self.parts.iter().map(|part| part.geometry.triangles.len() * part.rig.placements.len()).sum();
        let step = count / TRIANGLES + 1;
        let triangles: Vec<_> = self.parts.iter().flat_map(|part| posed_triangles(part, world, step)).collect();
        let mut total = 0.0;
        let add_area = |&[a, b, c]: &[Vec3; 3]| {
            total += (b - a).as_dvec3().cross((c - a).as_dvec3()).length();
            total
        };
        let areas_so_far: Vec<f64> = triangles.iter().map(add_area).collect();

        let point = |number: usize| {
            let area = total * (number as f64 + 0.5) / POINTS as f64;
            let &[a, b, c] = triangles.get(areas_so_far.partition_point(|&so_far| so_far < area))?;
            // Irrational steps fill a square evenly, and its far half folds onto the triangle.
            let place = (vec2(0.754_877_7, 0.569_840_3) * number as f32).fract();
            let place = if place.element_sum() > 1.0 { 1.0 - place } else { place };
            Some(a + (b - a) * place.x + (c - a) * place.y)
        };
        (0..POINTS).filter_map(point).collect()
    }
}

/// One in every `step` of the triangles of a part's copies.
fn posed_triangles(Part { geometry, rig, .. }: &Part, world: &[Mat4], step: usize) -> impl Iterator<Item = [Vec3; 3]> {
    let bones = rig.skin.as_ref().map(|(joints, _)| joints.bones(world)).unwrap_or_default();
    let count = geometry.triangles.len();
    (0..count * rig.placements.len()).step_by(step).map(move |number| {
        let transform = rig.placements[number / count].transform(world);
        geometry.triangles[number % count].map(|vertex| transform.transform_point3(skinned(geometry, vertex, &bones)))
    })
}

fn skinned(geometry: &Geometry, vertex: u32, bones: &[Mat4]) -> Vec3 {
    let (vertex, point) = (vertex as usize, geometry.positions[vertex as usize].into());
    let Some(&joints) = geometry.joints.get(vertex) else { return point };
    let influences = joints.into_iter().zip(geometry.weights[vertex]).filter(|&(_, weight)| weight > 0.0);
    influences.map(|(joint, weight)| bones[usize::from(joint)].transform_point3(point) * weight).sum()
}
