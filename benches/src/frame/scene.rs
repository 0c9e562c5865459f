//! The seeded scene and its animation: all that a subject is given.
//!
//! Objects fill a ball, and the camera circles just outside it, so the share in view holds steady. Objects shrink as
//! their number grows, which keeps the covered share of the image steady too. Their placement is continuous and random,
//! so no two surfaces are coplanar and draw order does not decide any pixel.

use std::array;
use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use fastrand::Rng;
use glam::camera::rh::{proj::directx, view};
use glam::{Mat3, Mat4, Quat, Vec3, Vec4};

pub const MESHES: usize = 16;
pub const MATERIALS: usize = 64;

const BALL_RADIUS: f32 = 100.0;
const CAMERA_DISTANCE: f32 = 103.0;
/// How far a mover strays from its place: several times its size, so that stale bounds lose pixels.
const ORBIT_RADIUS: f32 = 6.0;

/// A packed row-major 3×4 matrix: the translation is the last column. None mirrors or shears.
pub type Transform = [[f32; 4]; 3];

/// An irregular tetrahedron inside the unit sphere. Front faces are counter-clockwise as seen in the image.
#[repr(C)]
pub struct Mesh {
    pub positions: [[f32; 3]; 4],
    pub normals: [[f32; 3]; 4],
    pub indices: [u16; 12],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Material {
    /// Linear albedo.
    pub color: [f32; 4],
    /// Roughness, metallic, occlusion and one.
    pub surface: [f32; 4],
}

/// Indices into the scene's meshes and materials.
#[repr(C)]
pub struct Object {
    pub mesh: usize,
    pub material: usize,
}

pub struct Scene {
    pub meshes: [Mesh; MESHES],
    pub materials: [Material; MATERIALS],
    pub objects: Vec<Object>,
    /// Each object's transform before the first frame.
    pub transforms: Vec<Transform>,
}

/// Clip space is Direct3D's (y up, depth from 0 to 1), reversed: the near plane is at depth 1.
pub struct Camera {
    pub view: Mat4,
    pub projection: Mat4,
}

/// One frame's input.
pub struct Frame<'a> {
    pub camera: Camera,
    /// The objects that moved, ascending. The set is the same in every frame, but no subject may rely on that.
    pub movers: &'a [u32],
    /// The new transform of each mover.
    pub transforms: &'a [Transform],
}

/// Produces a scene's frames, each from its time alone.
pub struct Animation<'a> {
    scene: &'a Scene,
    movers: Vec<u32>,
    transforms: Vec<Transform>,
}

impl Scene {
    pub fn new(object_count: usize) -> Self {
        let rng = &mut Rng::with_seed(1);
        let size = 1.6 * BALL_RADIUS / (object_count as f32).sqrt();
        Self {
            meshes: array::from_fn(|_| random_mesh(rng)),
            materials: array::from_fn(|_| Material { color: random_color(rng), surface: random_color(rng) }),
            objects: (0..object_count)
                .map(|_| Object { mesh: rng.usize(..MESHES), material: rng.usize(..MATERIALS) })
                .collect(),
            transforms: (0..object_count).map(|_| random_transform(rng, size)).collect(),
        }
    }

    /// The share of objects whose unmoved bounds reach into the camera's frustum.
    pub fn share_in_view(&self, camera: &Camera) -> f64 {
        let planes = camera.frustum_planes();
        let in_view = self.transforms.iter().filter(|transform| is_in_view(&planes, bounding_sphere(transform)));
        in_view.count() as f64 / self.transforms.len() as f64
    }
}

impl Camera {
    pub fn view_projection(&self) -> Mat4 {
        self.projection * self.view
    }

    /// The six planes in world space, with unit normals that point inwards.
    pub fn frustum_planes(&self) -> [Vec4; 6] {
        let matrix = self.view_projection();
        let [x, y, z, w] = array::from_fn(|row| matrix.row(row));
        [w + x, w - x, w + y, w - y, z, w - z].map(|plane| plane / plane.truncate().length())
    }
}

impl<'a> Animation<'a> {
    pub fn new(scene: &'a Scene, mover_count: usize) -> Self {
        let mut movers = Rng::with_seed(2).choose_multiple(0..scene.objects.len() as u32, mover_count);
        movers.sort_unstable();
        Self { scene, movers, transforms: vec![Transform::default(); mover_count] }
    }

    /// The input at `time`, which counts frames. Each mover spins, and circles its own place.
    pub fn frame(&mut self, time: f32) -> Frame<'_> {
        let spin = Mat3::from_rotation_y(time * 0.05);
        for (transform, &object) in self.transforms.iter_mut().zip(&self.movers) {
            *transform = self.scene.transforms[object as usize].map(|row| {
                let row = Vec4::from(row);
                (spin * row.truncate()).extend(row.w).to_array()
            });
            let axis = Vec3::from(transform.map(|row| row[0])).normalize();
            for (row, offset) in transform.iter_mut().zip((axis * ORBIT_RADIUS).to_array()) {
                row[3] += offset;
            }
        }
        let (sin, cos) = (time * 0.01).sin_cos();
        let eye = Vec3::new(sin, 0.3, cos).normalize() * CAMERA_DISTANCE;
        let (near, far) = (0.5, 4.0 * BALL_RADIUS);
        let camera = Camera {
            view: view::look_at_mat4(eye, Vec3::ZERO, Vec3::Y),
            projection: directx::perspective(60_f32.to_radians(), 1.0, far, near),
        };
        Frame { camera, movers: &self.movers, transforms: &self.transforms }
    }
}

/// The same transform as 16 floats, with the translation at 12 to 14.
pub fn matrix(rows: &Transform) -> [f32; 16] {
    let [x, y, z] = rows.map(Vec4::from);
    Mat4::from_cols(x, y, z, Vec4::W).transpose().to_cols_array()
}

/// The centre and radius of the sphere around any of the meshes under `transform`.
#[inline]
pub fn bounding_sphere(transform: &Transform) -> [f32; 4] {
    let [x, y, z] = transform.map(Vec4::from);
    let squared_scales = x * x + y * y + z * z;
    [x.w, y.w, z.w, squared_scales.with_w(0.0).max_element().sqrt()]
}

pub fn is_in_view(planes: &[Vec4; 6], [x, y, z, radius]: [f32; 4]) -> bool {
    planes.iter().all(|plane| plane.dot(Vec4::new(x, y, z, 1.0)) >= -radius)
}

fn random_mesh(rng: &mut Rng) -> Mesh {
    let corners = [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]];
    let positions = corners.map(|corner| (Vec3::from(corner) + random_in_ball(rng) * 0.6).normalize().to_array());
    Mesh { positions, normals: positions, indices: [0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2] }
}

fn random_color(rng: &mut Rng) -> [f32; 4] {
    [rng.f32(), rng.f32(), rng.f32(), 1.0]
}

fn random_transform(rng: &mut Rng, size: f32) -> Transform {
    let scale = size * (0.7 + 0.6 * rng.f32());
    let rotation = Quat::from_axis_angle(random_in_ball(rng).normalize(), rng.f32() * TAU);
    let matrix = Mat4::from_scale_rotation_translation(Vec3::splat(scale), rotation, random_in_ball(rng) * BALL_RADIUS);
    array::from_fn(|row| matrix.row(row).to_array())
}

fn random_in_ball(rng: &mut Rng) -> Vec3 {
    loop {
        let point = Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0;
        if point.length_squared() <= 1.0 {
            return point;
        }
    }
}
