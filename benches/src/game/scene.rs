//! The game's seeded objects, spread over a square of ground round the origin, with its lamps and lights.
//!
//! The rigs are the first objects, then come those that `busy` replaces, the ground's tiles, and all others in no
//! spatial order. Placement is continuous and random, so draw order decides no opaque pixel.

use std::f32::consts::TAU;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fastrand::Rng;
use glam::{Mat4, Quat, Vec2, Vec3, vec2, vec3};

use super::assets::{Assets, GROUND, STREAMED};
use super::meshes::TILE;
use super::views;
use crate::frame::scene::{Camera, Transform, is_in_view, random_color, rows};

/// The objects that come and go in one frame.
pub const BATCH: usize = 20;
pub const MOST_LIGHTS: usize = 64;
/// Rigs, lamps and lights are within this distance of the origin, which the camera stays near.
const ACTIVE_RADIUS: f32 = 150.0;
const TRANSPARENT_SHARE: f32 = 0.02;
/// The share of objects that show a LOD group.
const GROUPED_SHARE: f32 = 0.3;

#[derive(Clone, Copy)]
pub struct Object {
    pub model: usize,
    pub material: usize,
    /// It scales evenly, and does not mirror.
    pub transform: Transform,
}

/// What the transparent shaders are lit by, as they read it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Lights {
    count: [u32; 4],
    /// The position, range and colour of each.
    lights: [[[f32; 4]; 2]; MOST_LIGHTS],
}

impl Lights {
    pub fn with_count(self, count: usize) -> Self {
        Self { count: [count as u32, 0, 0, 0], ..self }
    }

    /// The count, and that many lights.
    pub fn bytes(&self) -> &[u8] {
        &bytemuck::bytes_of(self)[..size_of_val(&self.count) + size_of_val(&self.lights[..self.count[0] as usize])]
    }
}

/// How large a scene is.
#[derive(Clone, Copy)]
pub struct SceneCounts {
    pub objects: usize,
    /// That of the ground, in tiles. It is even.
    pub side: usize,
    pub rigs: usize,
    pub movers: usize,
    pub lamps: usize,
}

#[derive(Clone)]
pub struct Scene<'a> {
    pub assets: &'a Assets,
    /// As they are before the first frame.
    pub objects: Vec<Object>,
    /// That of the ground, in metres.
    pub side: f32,
    pub rigs: usize,
    /// The objects that move in every frame, ascending.
    pub movers: Vec<u32>,
    pub lamps: Vec<Camera>,
    pub lights: Lights,
}

impl<'a> Scene<'a> {
    pub fn new(assets: &'a Assets, counts: SceneCounts) -> Self {
        let (rng, side) = (&mut Rng::with_seed(2), counts.side as f32 * TILE);
        let mut objects = Vec::from_iter((0..counts.rigs).map(|_| {
            let (model, place) = (rng.usize(assets.skinned_meshes.clone()), in_disc(rng, ACTIVE_RADIUS));
            let material = material_of(rng, model, STREAMED..assets.opaque_materials);
            Object { model, material, transform: standing_at(rng, place) }
        }));
        (0..STREAMED).for_each(|slot| objects.extend(batch(assets, rng, slot)));
        objects.extend((0..counts.side * counts.side).map(|tile| {
            let [x, z] = [tile % counts.side, tile / counts.side].map(|step| (step as f32 + 0.5) * TILE - side / 2.0);
            Object { model: GROUND, material: STREAMED, transform: rows(Mat4::from_translation(vec3(x, 0.0, z))) }
        }));
        let scattered = objects.len()..counts.objects;
        objects.extend(scattered.clone().map(|_| {
            let place = (vec2(rng.f32(), rng.f32()) - 0.5) * side;
            random_object(assets, rng, place)
        }));
        let mut movers = rng.choose_multiple(scattered.map(|object| object as u32), counts.movers);
        movers.sort_unstable();
        let lights = [(); MOST_LIGHTS].map(|()| {
            let place = in_disc(rng, ACTIVE_RADIUS);
            [[place.x, 6.0, place.y, 50.0], random_color(rng)]
        });
        Self {
            assets,
            objects,
            side,
            rigs: counts.rigs,
            movers,
            lamps: (0..counts.lamps).map(|_| views::lamp(in_disc(rng, ACTIVE_RADIUS), in_disc(rng, 3.0))).collect(),
            lights: Lights { count: [0; 4], lights }.with_count(MOST_LIGHTS * 3 / 4),
        }
    }

    /// The same scene with only the objects within this distance of the origin.
    pub fn within(&self, distance: f32) -> Self {
        let mut near = Self { objects: Vec::new(), movers: Vec::new(), ..self.clone() };
        for (number, object) in (0..).zip(&self.objects).filter(|(_, object)| object.place().length() <= distance) {
            near.movers.extend(self.movers.binary_search(&number).map(|_| near.objects.len() as u32));
            near.objects.push(*object);
        }
        near
    }

    /// The share of objects whose unmoved places are in the camera's frustum.
    pub fn share_in_view(&self, camera: &Camera) -> f64 {
        let planes = camera.frustum_planes();
        let in_view = self.objects.iter().filter(|object| is_in_view(&planes, object.place().extend(0.0).into()));
        in_view.count() as f64 / self.objects.len() as f64
    }
}

impl Object {
    pub fn place(&self) -> Vec3 {
        self.transform.map(|row| row[3]).into()
    }
}

/// Objects that come and go together, in view. The first alone shows the mesh and the texture of this streaming slot.
pub fn batch(assets: &Assets, rng: &mut Rng, slot: usize) -> [Object; BATCH] {
    let mut objects = [(); BATCH].map(|()| {
        let place = in_disc(rng, 30.0);
        random_object(assets, rng, place)
    });
    (objects[0].model, objects[0].material) = (slot, slot);
    objects
}

/// Some models are far more common than others.
fn random_object(assets: &Assets, rng: &mut Rng, place: Vec2) -> Object {
    let models = if rng.f32() < GROUPED_SHARE { assets.grouped_models() } else { assets.props.clone() };
    let model = models.start + (rng.f32().powi(2) * models.len() as f32) as usize;
    let (opaque, all) = (assets.opaque_materials, assets.materials.len());
    let materials = if rng.f32() < TRANSPARENT_SHARE { opaque..all } else { STREAMED..opaque };
    Object { model, material: material_of(rng, model, materials), transform: standing_at(rng, place) }
}

/// One of the three that a model comes in.
fn material_of(rng: &mut Rng, model: usize, materials: Range<usize>) -> usize {
    materials.start + (3 * model + rng.usize(..3)) % materials.len()
}

fn standing_at(rng: &mut Rng, place: Vec2) -> Transform {
    let (scale, rotation) = (0.7 + 1.8 * rng.f32(), Quat::from_rotation_y(rng.f32() * TAU));
    rows(Mat4::from_scale_rotation_translation(Vec3::splat(scale), rotation, vec3(place.x, 0.6 * scale, place.y)))
}

fn in_disc(rng: &mut Rng, radius: f32) -> Vec2 {
    Vec2::from_angle(rng.f32() * TAU) * rng.f32().sqrt() * radius
}
