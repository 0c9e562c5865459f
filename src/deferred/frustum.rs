//! The shape of what a camera sees, for every kind of projection and either handedness.

use crate::glam::{DMat4, DVec4, Mat2, Vec3, Vec4Swizzles, vec2, vec4};
use crate::{Result, View};

pub(super) struct Frustum {
    /// With depth from 1, near, to 0, far.
    pub view: View,
    pub is_perspective: bool,
    /// Distances ahead of the camera, in view space. One that the projection does not set is infinite.
    pub near: f32,
    pub far: f32,
    /// The sign of Z ahead of the camera, in view space.
    ahead: f32,
}

impl Frustum {
    pub fn new(view: &View) -> Result<Self> {
        let view = view.normalized()?;
        let (along_z, from_clip) = (view.projection.z_axis, view.projection.inverse());
        // Ahead, w grows in a perspective projection, and depth falls in a parallel one.
        let is_perspective = along_z.w != 0.0;
        let ahead = if is_perspective { along_z.w } else { -along_z.z }.signum();
        let [mut near, mut far] = [Vec3::Z, Vec3::ZERO].map(|clip| from_clip.project_point3(clip).z * ahead);
        // A mirror's camera has the mirror for its near plane, and neither plane then lies at any one distance.
        if view.projection.row(2).xy() != vec2(0.0, 0.0) {
            (near, far) = (if is_perspective { 0.0 } else { f32::NEG_INFINITY }, f32::INFINITY);
        }
        Ok(Self { view, is_perspective, near, far: if far > near { far } else { f32::INFINITY }, ahead })
    }

    pub fn world_to_clip(&self) -> DMat4 {
        self.view.projection.as_dmat4() * self.view.view.as_dmat4()
    }

    /// The camera's place in the world.
    pub fn position(&self) -> Vec3 {
        self.view.view.inverse().w_axis.xyz()
    }

    /// The plane that gives a world position's distance ahead.
    pub fn axis(&self) -> DVec4 {
        (self.view.view.row(2) * self.ahead).as_dvec4()
    }

    /// The corners of the image at a distance, in view space.
    pub fn corners(&self, distance: f32) -> [Vec3; 4] {
        let ([across, down, _, w], z) = ([0, 1, 2, 3].map(|row| self.view.projection.row(row)), distance * self.ahead);
        [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(|(x, y)| {
            // Where the planes of two of the image's edges meet.
            let ([side, end], on_axis) = ([across - w * x, down - w * y], vec4(0.0, 0.0, z, 1.0));
            let slopes = Mat2::from_cols(side.xy(), end.xy()).transpose();
            (slopes.inverse() * -vec2(side.dot(on_axis), end.dot(on_axis))).extend(z)
        })
    }
}
