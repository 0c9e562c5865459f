//! The view: what the options say, with the rest chosen so that the whole model is seen, and then orbited and zoomed.

use std::f32::consts::FRAC_PI_2;

use anyhow::{Context, Result, ensure};
use scoria::glam::camera::rh::{proj, view};
use scoria::glam::{Quat, Vec2, Vec3, vec3};
use scoria::{ClipSpace, View};

use crate::model::Corners;
use crate::options::{Options, Size};

/// A glTF model faces +Z, so this sees its front, a little from the side and from above.
const TOWARDS_EYE: Vec3 = vec3(0.5, 0.4, 1.0);
/// The room left around the model.
const MARGIN: f32 = 1.05;
/// The least near distance that is chosen, as a share of the far one. Reverse-Z keeps its precision even there.
const NEAREST: f32 = 1e-6;
const RADIANS_PER_PIXEL: f32 = 0.006;
/// What one notch of the wheel multiplies the distance by.
const ZOOM_STEP: f32 = 0.88;

pub struct Camera<'a> {
    options: &'a Options,
    /// The sphere around the model.
    center: Vec3,
    radius: f32,
    target: Vec3,
    /// The direction of view, before any orbit.
    forward: Vec3,
    /// The orbit so far: about the vertical, and upwards.
    yaw: f32,
    pitch: f32,
    /// The distance to the target, as a multiple of the first.
    zoom: f32,
}

impl<'a> Camera<'a> {
    pub fn new(options: &'a Options, bounds: Option<Corners>) -> Result<Self> {
        if let Some((near, far)) = options.near.zip(options.far) {
            ensure!(near < far, "--near is {near}, but must be less than --far, which is {far}");
        }
        let Corners { min, max } = bounds.unwrap_or(Corners { min: Vec3::ZERO, max: Vec3::ZERO });
        let center = min.midpoint(max);
        let radius = if min == max { 1.0 } else { center.distance(max) * MARGIN };
        let target = options.target.unwrap_or(center);
        let camera = Self { options, center, radius, target, forward: Vec3::ZERO, yaw: 0.0, pitch: 0.0, zoom: 1.0 };

        let eye = camera.first_eye(options.size);
        let forward = (target - eye).try_normalize();
        let forward = forward.with_context(|| format!("the camera cannot look from {eye} at {target}"))?;
        Ok(Self { forward, ..camera })
    }

    /// Turns the model along with a pointer that has moved by so many pixels, as far as the poles.
    pub fn orbit(&mut self, pixels: Vec2) {
        let first_elevation = self.forward.angle_between(Vec3::Y) - FRAC_PI_2;
        let elevation = first_elevation + self.pitch + pixels.y * RADIANS_PER_PIXEL;
        self.pitch = elevation.clamp(-FRAC_PI_2, FRAC_PI_2) - first_elevation;
        self.yaw -= pixels.x * RADIANS_PER_PIXEL;
    }

    /// Moves closer by so many notches of the wheel.
    pub fn zoom(&mut self, notches: f32) {
        self.zoom = (self.zoom * ZOOM_STEP.powf(notches)).clamp(1e-3, 1e2);
    }

    /// A distance that takes in all of the model, from where the camera starts or from anywhere inside it.
    pub fn reach(&self) -> f32 {
        self.first_eye(self.options.size).distance(self.center).max(self.radius) + self.radius
    }

    pub fn view(&self, size: Size) -> View {
        let &Self { options, center, radius, target, forward, .. } = self;
        let is_vertical = forward.cross(Vec3::Y).length() < 1e-6;
        let up = if is_vertical { Vec3::Z * forward.y } else { Vec3::Y };

        let turn = Quat::from_rotation_y(self.yaw) * Quat::from_axis_angle(up.cross(forward).normalize(), self.pitch);
        let first_eye = self.first_eye(size);
        let arm = first_eye - target;
        let (eye, forward, up) = (first_eye + (turn * arm * self.zoom - arm), turn * forward, turn * up);

        let depth = (center - eye).dot(forward);
        let far = options.far.unwrap_or((depth.abs() + radius).max(options.near.unwrap_or(0.0) * 2.0));
        let near = options.near.unwrap_or((depth - radius).clamp(far * NEAREST, far / 2.0));
        View {
            view: view::look_to_mat4(eye, forward, up),
            // With its planes swapped, a projection is reverse-Z.
            projection: proj::directx::perspective(options.fov.to_radians(), size.aspect(), far, near),
            clip_space: ClipSpace::Direct3d,
            reversed_z: true,
            ..View::default()
        }
    }

    /// Where the camera is before any orbit or zoom.
    fn first_eye(&self, size: Size) -> Vec3 {
        let half_angle = ((self.options.fov.to_radians() / 2.0).tan() * size.aspect().min(1.0)).atan();
        let framing_distance = (self.radius + self.target.distance(self.center)) / half_angle.sin();
        self.options.eye.unwrap_or(self.target + TOWARDS_EYE.normalize() * framing_distance)
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;
    use scoria::glam::vec2;

    use super::*;

    /// Where the camera ends up, from 2 in front of the origin. It must still look at the origin.
    fn eye_after(steer: impl FnOnce(&mut Camera)) -> Vec3 {
        let options = Options::parse_from(["viewer", "model.gltf", "--eye=0,0,2", "--target=0,0,0"]);
        let mut camera = Camera::new(&options, None).unwrap();
        steer(&mut camera);
        let view = camera.view(options.size).view;
        assert!(view.transform_point3(Vec3::ZERO).normalize().abs_diff_eq(Vec3::NEG_Z, 1e-5));
        view.inverse().transform_point3(Vec3::ZERO)
    }

    #[test]
    fn the_model_turns_with_the_pointer() {
        let eye = eye_after(|camera| camera.orbit(vec2(FRAC_PI_2 / RADIANS_PER_PIXEL, 0.0)));
        assert!(eye.abs_diff_eq(vec3(-2.0, 0.0, 0.0), 1e-5), "{eye}");
    }

    #[test]
    fn the_orbit_stops_at_the_pole() {
        let eye = eye_after(|camera| camera.orbit(vec2(0.0, 1e4)));
        assert!(eye.abs_diff_eq(vec3(0.0, 2.0, 0.0), 1e-5), "{eye}");
    }

    #[test]
    fn the_zoom_stops_short_of_the_target() {
        let eye = eye_after(|camera| camera.zoom(1e4));
        assert!(eye.z > 0.0 && eye.z < 0.01, "{eye}");
    }
}
