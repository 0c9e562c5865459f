//! The game's views, and the parts of the targets that they are drawn to.
//!
//! The camera circles the origin and looks across it. No view reaches farther than `REACH` from the origin.

use std::array;

use glam::camera::rh::{proj::directx, view};
use glam::{Vec2, Vec3, vec3};

use crate::frame::image::Size;
use crate::frame::scene::Camera;

/// That of the camera's targets.
pub const SIZE: Size = (320, 180);
pub const REACH: f32 = 500.0;
pub const CASCADES: usize = 4;
pub const CASCADE_ATLAS: Atlas = Atlas { tile: 256, columns: 2 };
pub const LAMP_ATLAS: Atlas = Atlas { tile: 32, columns: 32 };
/// The texels of the material target that `busy` reads back, as a game does to find what is under its cursor.
pub const PROBE: Rect = Rect { x: 128, y: 100, width: 64, height: 1 };

const FAR: f32 = 250.0;
/// The distances from the camera at which the cascades begin and end.
const SPLITS: [f32; CASCADES + 1] = [0.5, 20.0, 40.0, 70.0, 120.0];
const SUNLIGHT: Vec3 = vec3(0.4, -0.8, 0.3);
/// How far towards the sun a cascade looks for casters.
const CASTER_REACH: f32 = 30.0;
const LAMP_DEPTH: f32 = 10.0;

/// Pixels, from the top left.
#[derive(Clone, Copy)]
pub struct Rect {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

/// A depth target with a square tile for each view.
#[derive(Clone, Copy)]
pub struct Atlas {
    tile: u32,
    columns: u32,
}

impl Atlas {
    /// It has at least one row.
    pub fn size(self, views: usize) -> Size {
        (self.tile * self.columns, self.tile * (views as u32).div_ceil(self.columns).max(1))
    }

    pub fn viewport(self, view: usize) -> Rect {
        let (Self { tile, columns }, view) = (self, view as u32);
        Rect { x: view % columns * tile, y: view / columns * tile, width: tile, height: tile }
    }
}

/// The camera at a time, which counts frames.
pub fn camera(time: f32) -> Camera {
    let place = Vec2::from_angle(time * 0.01) * 50.0;
    Camera::new(vec3(place.x, 12.0, place.y), Vec3::ZERO, SIZE, FAR)
}

/// Each fits a box, as the sun sees it, round one slice of the camera's frustum.
pub fn cascades(camera: &Camera) -> [Camera; CASCADES] {
    let view = view::look_at_mat4(Vec3::ZERO, SUNLIGHT, Vec3::Y);
    let to_sun = view * camera.view.inverse();
    let (across, up) = (camera.projection.x_axis.x.recip(), camera.projection.y_axis.y.recip());
    array::from_fn(|cascade| {
        let rays = [-across, across].map(|x| [-up, up].map(|y| vec3(x, y, -1.0)));
        let corners = rays.as_flattened().iter().flat_map(|&ray| [cascade, cascade + 1].map(|end| ray * SPLITS[end]));
        let corners = corners.map(|corner| to_sun.transform_point3(corner));
        let (least, most) = corners.fold((Vec3::MAX, Vec3::MIN), |(a, b), corner| (a.min(corner), b.max(corner)));
        let (near, far) = (-most.z - CASTER_REACH, -least.z);
        Camera { view, projection: directx::orthographic(least.x, most.x, least.y, most.y, far, near) }
    })
}

/// A spot light above a place, which looks down at the ground this far beside it.
pub fn lamp(place: Vec2, aside: Vec2) -> Camera {
    let target = place + aside;
    Camera {
        view: view::look_at_mat4(vec3(place.x, 7.0, place.y), vec3(target.x, 0.0, target.y), Vec3::X),
        projection: directx::perspective(90_f32.to_radians(), 1.0, LAMP_DEPTH, 0.1),
    }
}
