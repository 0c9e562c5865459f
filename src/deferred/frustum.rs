//! The shape of what a camera sees, for every kind of projection and either handedness.

use crate::glam::{Mat4, Vec3, Vec4, vec3};
use crate::{Result, View};

pub(super) struct Frustum {
    /// With depth from 1, near, to 0, far.
    pub view: View,
    pub is_perspective: bool,
    /// Distances ahead of the camera, in view space. The far plane may be infinitely far.
    pub near: f32,
    pub far: f32,
    /// The sign of Z ahead of the camera, in view space.
    ahead: f32,
    from_clip: Mat4,
}

impl Frustum {
    pub fn new(view: &View) -> Result<Self> {
        let view = view.normalized()?;
        let (along_z, from_clip) = (view.projection.z_axis, view.projection.inverse());
        // Ahead, w grows in a perspective projection, and depth falls in a parallel one.
        let is_perspective = along_z.w != 0.0;
        let ahead = if is_perspective { along_z.w } else { -along_z.z }.signum();
        let [near, far] = [Vec3::Z, Vec3::ZERO].map(|clip| from_clip.project_point3(clip).z * ahead);
        Ok(Self { view, is_perspective, near, far: if far > near { far } else { f32::INFINITY }, ahead, from_clip })
    }

    pub fn world_to_clip(&self) -> Mat4 {
        self.view.projection * self.view.view
    }

    /// The plane that gives a world position's distance ahead.
    pub fn axis(&self) -> Vec4 {
        self.view.view.row(2) * self.ahead
    }

    /// The corners of the image at a distance, in view space.
    pub fn corners(&self, distance: f32) -> [Vec3; 4] {
        [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(|(x, y)| {
            let [first, second] = [1.0, 0.5].map(|depth| self.from_clip.project_point3(vec3(x, y, depth)));
            first.lerp(second, (distance * self.ahead - first.z) / (second.z - first.z))
        })
    }
}
