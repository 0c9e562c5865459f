//! The view: what the options say, with the rest chosen so that the whole model is seen.

use anyhow::{Context, Result, ensure};
use scoria::glam::camera::rh::{proj, view};
use scoria::glam::{Vec3, vec3};
use scoria::{ClipSpace, View};

use crate::model::Corners;
use crate::options::Options;

/// A glTF model faces +Z, so this sees its front, a little from the side and from above.
const TOWARDS_EYE: Vec3 = vec3(0.5, 0.4, 1.0);
/// The room left around the model.
const MARGIN: f32 = 1.05;
/// The least near distance that is chosen, as a share of the far one. Reverse-Z keeps its precision even there.
const NEAREST: f32 = 1e-6;

pub fn view(options: &Options, bounds: Option<Corners>) -> Result<View> {
    let (fov, aspect) = (options.fov.to_radians(), options.size.width as f32 / options.size.height as f32);
    let Corners { min, max } = bounds.unwrap_or(Corners { min: Vec3::ZERO, max: Vec3::ZERO });
    let center = min.midpoint(max);
    let radius = if min == max { 1.0 } else { center.distance(max) * MARGIN };

    let target = options.target.unwrap_or(center);
    let half_angle = ((fov / 2.0).tan() * aspect.min(1.0)).atan();
    let framing_distance = (radius + target.distance(center)) / half_angle.sin();
    let eye = options.eye.unwrap_or(target + TOWARDS_EYE.normalize() * framing_distance);
    let forward = (target - eye).try_normalize();
    let forward = forward.with_context(|| format!("the camera cannot look from {eye} at {target}"))?;
    let is_vertical = forward.cross(Vec3::Y).length() < 1e-6;
    let up = if is_vertical { Vec3::Z * forward.y } else { Vec3::Y };

    let depth = (center - eye).dot(forward);
    let far = options.far.unwrap_or((depth.abs() + radius).max(options.near.unwrap_or(0.0) * 2.0));
    let near = options.near.unwrap_or((depth - radius).clamp(far * NEAREST, far / 2.0));
    ensure!(near < far, "--near is {near}, but must be less than --far, which is {far}");

    Ok(View {
        view: view::look_to_mat4(eye, forward, up),
        // With its planes swapped, a projection is reverse-Z.
        projection: proj::directx::perspective(fov, aspect, far, near),
        clip_space: ClipSpace::Direct3d,
        reversed_z: true,
        ..View::default()
    })
}
