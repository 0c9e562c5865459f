//! The box around a model and its animation, for the camera to frame.

use scoria::glam::{Mat3, Mat4, Vec3};

use super::{Geometry, Model, Part};

/// A clip is measured at the ends of this many equal steps.
const STEPS: u16 = 64;

/// A box along the axes.
#[derive(Clone, Copy)]
pub struct Corners {
    pub min: Vec3,
    pub max: Vec3,
}

impl Corners {
    fn join(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn moved_by(self, transform: Mat4) -> Self {
        let center = transform.transform_point3(self.min.midpoint(self.max));
        let extent = Mat3::from_mat4(transform).abs() * (self.max - self.min) / 2.0;
        Self { min: center - extent, max: center + extent }
    }
}

impl Model {
    /// A world-space box around everything, through the clip and at one chosen time, unless there is nothing.
    pub fn bounds(&self, chosen: f32) -> Option<Corners> {
        let duration = self.nodes.clip.duration;
        let steps = (0..=STEPS).filter(|_| duration > 0.0).map(|step| duration * f32::from(step) / f32::from(STEPS));
        let times: Vec<_> = steps.chain([chosen]).collect();
        let own_boxes: Vec<_> = self.parts.iter().map(|part| boxes_by_joint(part, &times)).collect();
        let boxes = times.iter().flat_map(|&time| {
            let world = self.nodes.world(time);
            union(self.parts.iter().zip(&own_boxes).filter_map(|(part, boxes)| posed(part, boxes, &world)))
        });
        union(boxes)
    }
}

fn union(boxes: impl Iterator<Item = Corners>) -> Option<Corners> {
    boxes.filter(|corners| corners.min.is_finite() && corners.max.is_finite()).reduce(Corners::join)
}

/// For each joint, a box around the vertices that it moves, at all these times. A part with no skin has one box.
fn boxes_by_joint(part: &Part, times: &[f32]) -> Vec<Option<Corners>> {
    let mut boxes = vec![None; part.rig.skin.as_ref().map_or(1, |(joints, _)| joints.count())];
    let mut include = |geometry: &Geometry| {
        for (vertex, point) in geometry.points().enumerate() {
            let joints = geometry.joints.get(vertex).copied().unwrap_or_default();
            let weights = geometry.weights.get(vertex).unwrap_or(&[1.0, 0.0, 0.0, 0.0]);
            for (joint, _) in joints.into_iter().zip(weights).filter(|&(_, &weight)| weight > 0.0) {
                let (slot, point) = (&mut boxes[usize::from(joint)], Corners { min: point, max: point });
                *slot = Some(slot.map_or(point, |corners| point.join(corners)));
            }
        }
    };
    match &part.rig.morph {
        Some(morph) => times.iter().for_each(|&time| include(&morph.blend(time))),
        None => include(&part.geometry),
    }
    boxes
}

/// A skinned vertex is a mean of points in its joints' boxes, and so lies in the box around those.
fn posed(part: &Part, boxes: &[Option<Corners>], world: &[Mat4]) -> Option<Corners> {
    let bones = part.rig.skin.as_ref().map_or(vec![Mat4::IDENTITY], |(joints, _)| joints.bones(world));
    let own = union(boxes.iter().zip(bones).filter_map(|(corners, bone)| Some(corners.as_ref()?.moved_by(bone))))?;
    union(part.rig.placements.iter().map(|placement| own.moved_by(placement.transform(world))))
}
