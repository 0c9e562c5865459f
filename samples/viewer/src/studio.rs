//! The surroundings that a model is shown in: a sky with three soft boxes, a sun, and a plain backdrop.

use half::f16;
use scoria::deferred::{Camera, Light};
use scoria::glam::{FloatExt, Vec3, vec3};
use scoria::{Context, Format, Result, Slice, Texture, TextureDesc, TextureKind, View};

const BACKDROP: [f32; 4] = [0.06, 0.065, 0.075, 1.0];
const SIDE: u32 = 64;
const FLOOR: Vec3 = vec3(0.10, 0.10, 0.11);
const WALL: Vec3 = vec3(0.26, 0.27, 0.30);
const CEILING: Vec3 = vec3(0.44, 0.46, 0.50);

/// The key, the fill and the rim: where each is, half its side at a distance of 1, and its light.
const SOFT_BOXES: [(Vec3, f32, Vec3); 3] = [
    (TOWARDS_SUN, 0.3, vec3(3.0, 2.9, 2.7)),
    (vec3(1.0, 0.3, 0.4), 0.35, vec3(1.7, 1.8, 2.0)),
    (vec3(-0.3, 0.8, -1.0), 0.3, vec3(2.5, 2.5, 2.5)),
];
/// Above the first camera's left shoulder, so that it sees both the lit sides and the shadows.
const TOWARDS_SUN: Vec3 = vec3(-0.45, 0.8, 0.7);

/// It shows the backdrop in place of the sky, against which a metal or a grey model would be lost.
pub fn camera(view: View, target: impl Into<Slice>) -> Camera {
    Camera { skybox: false, background: BACKDROP, ..Camera::new(view, target) }
}

pub fn sun() -> Light {
    Light { direction: (-TOWARDS_SUN).into(), color: [1.9, 1.85, 1.75], ..Light::default() }
}

pub fn create_sky(context: &Context) -> Result<Texture> {
    let texels = (0..6 * SIDE * SIDE).flat_map(|texel| {
        let [u, v] = [texel, texel / SIDE].map(|place| ((place % SIDE) as f32 + 0.5) / SIDE as f32 * 2.0 - 1.0);
        let faces = [[1.0, -v, -u], [-1.0, -v, u], [u, 1.0, v], [u, -1.0, -v], [u, -v, 1.0], [-u, -v, -1.0]];
        let direction = Vec3::from(faces[(texel / SIDE / SIDE) as usize]).normalize();
        radiance(direction).extend(1.0).to_array().map(|channel| f16::from_f32(channel).to_bits())
    });
    context.create_texture(&TextureDesc {
        name: "studio",
        kind: TextureKind::Cube,
        format: Format::Rgba16f,
        width: SIDE,
        height: SIDE,
        data: Some(bytemuck::cast_slice(&texels.collect::<Vec<_>>())),
        ..TextureDesc::default()
    })
}

fn radiance(direction: Vec3) -> Vec3 {
    let room = FLOOR.lerp(WALL, ramp(-0.7, 0.1, direction.y)).lerp(CEILING, ramp(0.0, 0.9, direction.y));
    SOFT_BOXES.iter().fold(room, |behind, &(towards, half_side, light)| {
        let (middle, across) = (towards.normalize(), towards.cross(Vec3::Y).normalize());
        let aside = [across, across.cross(middle)].map(|axis| direction.dot(axis) / direction.dot(middle).max(1e-3));
        behind.lerp(light, aside.map(|aside| ramp(1.25, 0.75, aside.abs() / half_side)).iter().product())
    })
}

/// Rises smoothly from 0 at `start` to 1 at `end`.
fn ramp(start: f32, end: f32, value: f32) -> f32 {
    let share = f32::inverse_lerp(start, end, value).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
