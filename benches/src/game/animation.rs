//! What changes from frame to frame: all that a subject is given once it holds the scene.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Mat4, Quat, Vec2, vec3};

use super::assets::STREAMED;
use super::counts::BONES;
use super::meshes::Mesh;
use super::scene::{self, BATCH, Lights, MOST_LIGHTS, Object, Scene};
use super::views::{self, CASCADES};
use crate::frame::scene::{Camera, Texture, Transform};

/// How far a mover strays from its place: more than its size, so that stale bounds lose pixels.
pub const ORBIT_RADIUS: f32 = 6.0;

/// One frame's input.
pub struct Frame<'a> {
    pub camera: Camera,
    pub cascades: [Camera; CASCADES],
    pub lamps: &'a [Camera],
    /// The objects that moved, ascending. The set is the same in every frame, but no subject may rely on that.
    pub movers: &'a [u32],
    /// The new transform of each mover.
    pub transforms: &'a [Transform],
    /// Each rig's. They only turn about its origin, so it stays inside its mesh's sphere.
    pub bones: &'a [[Mat4; BONES]],
    pub events: Option<Events<'a>>,
}

/// What else happens in a busy frame. It also asks for the texels of `PROBE`, and reads those of the frame before.
pub struct Events<'a> {
    /// The number of the mesh and the texture that are replaced, and of the one material that has that texture.
    pub slot: usize,
    pub mesh: &'a Mesh,
    pub texture: &'a Texture,
    /// A material, and whether its keyword is enabled from now on.
    pub keyword: (usize, bool),
    /// The objects from this one on are destroyed, and `spawned` take their numbers.
    pub first_replaced: usize,
    pub spawned: [Object; BATCH],
    pub lights: Lights,
}

/// Produces a scene's frames.
pub struct Animation<'a> {
    scene: &'a Scene<'a>,
    is_busy: bool,
    /// The number of frames so far, which decides the events.
    frames: usize,
    transforms: Vec<Transform>,
    bones: Vec<[Mat4; BONES]>,
}

impl<'a> Animation<'a> {
    pub fn new(scene: &'a Scene, is_busy: bool) -> Self {
        Self { scene, is_busy, frames: 0, transforms: Vec::new(), bones: vec![[Mat4::IDENTITY; BONES]; scene.rigs] }
    }

    /// The next frame's input. `time` counts frames, and decides the views, the movers and the poses.
    pub fn next(&mut self, time: f32) -> Frame<'_> {
        let scene = self.scene;
        self.transforms.clear();
        self.transforms.extend(scene.movers.iter().map(|&object| orbit(&scene.objects[object as usize], time)));
        for (rig, bones) in self.bones.iter_mut().enumerate() {
            for (bone, matrix) in bones.iter_mut().enumerate() {
                let swing = Vec2::from_angle(time * 0.2 + rig as f32 + bone as f32 / BONES as f32 * TAU) * 0.3;
                *matrix = Mat4::from_quat(Quat::from_scaled_axis(vec3(swing.x, 0.0, swing.y)));
            }
        }
        let (camera, events) = (views::camera(time), self.is_busy.then(|| self.events()));
        self.frames += 1;
        let (cascades, lamps, movers) = (views::cascades(&camera), &scene.lamps, &scene.movers);
        Frame { camera, cascades, lamps, movers, transforms: &self.transforms, bones: &self.bones, events }
    }

    fn events(&self) -> Events<'a> {
        let (Scene { assets, rigs, lights, .. }, number) = (self.scene, self.frames);
        let (rng, slot) = (&mut Rng::with_seed(number as u64), number % STREAMED);
        let (mesh, texture) = &assets.incoming[number % assets.incoming.len()];
        // A prime step comes to every material once before it comes to any again.
        let (material, turn) = (number * 37 % assets.materials.len(), number / assets.materials.len());
        Events {
            slot,
            mesh,
            texture,
            keyword: (material, assets.materials[material].has_keyword != turn.is_multiple_of(2)),
            first_replaced: rigs + slot * BATCH,
            spawned: scene::batch(assets, rng, slot),
            lights: lights.with_count(rng.usize(MOST_LIGHTS / 2..=MOST_LIGHTS)),
        }
    }
}

/// A mover circles its own place, which also decides its phase.
fn orbit(object: &Object, time: f32) -> Transform {
    let offset = Vec2::from_angle(time * 0.05 + object.place().x) * ORBIT_RADIUS;
    let mut transform = object.transform;
    transform[0][3] += offset.x;
    transform[2][3] += offset.y;
    transform
}
