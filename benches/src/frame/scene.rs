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

use super::image::{SIZE, Size};

/// How many a scene has, unless its suite says otherwise.
pub const MESHES: usize = 16;
pub const MATERIALS: usize = 64;
/// The width and height of every texture.
pub const TEXTURE_SIZE: u32 = 16;

const BALL_RADIUS: f32 = 100.0;
const CAMERA_DISTANCE: f32 = 103.0;
/// How far a mover strays from its place: several times its size, so that stale bounds lose pixels.
const ORBIT_RADIUS: f32 = 6.0;

/// A packed row-major 3×4 matrix: the translation is the last column. None mirrors or shears.
pub type Transform = [[f32; 4]; 3];

/// RGBA8 sRGB texels, with one mip. They are filtered linearly.
pub type Texture = [[u8; 4]; (TEXTURE_SIZE * TEXTURE_SIZE) as usize];

/// Triangles inside the unit sphere. Front faces are counter-clockwise as seen in the image.
#[derive(Default)]
pub struct Mesh {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub indices: Vec<u16>,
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
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Object {
    pub mesh: usize,
    pub material: usize,
}

pub struct Scene {
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Material>,
    /// Where there are any, the materials take them in turn, and multiply their albedo by them.
    pub textures: Vec<Texture>,
    pub objects: Vec<Object>,
    /// Each object's transform before the first frame.
    pub transforms: Vec<Transform>,
    /// The camera at a time, which counts frames.
    pub camera: fn(f32) -> Camera,
    /// That of the targets.
    pub size: Size,
}

/// Clip space is Direct3D's (y up, depth from 0 to 1), reversed: the near plane is at depth 1.
#[derive(Clone, Copy)]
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
    /// Where this is not empty, each mover is destroyed instead, and this new object takes its number and transform.
    pub replacements: &'a [Object],
}

/// Produces a scene's frames, each from its time alone.
pub struct Animation<'a> {
    pub scene: &'a Scene,
    movers: Vec<u32>,
    transforms: Vec<Transform>,
    replacements: Vec<Object>,
}

impl Scene {
    pub fn new(object_count: usize) -> Self {
        Self::varied(object_count, MESHES, MATERIALS, 0)
    }

    /// One with these numbers of everything.
    pub fn varied(objects: usize, meshes: usize, materials: usize, textures: usize) -> Self {
        let rng = &mut Rng::with_seed(1);
        Self {
            meshes: (0..meshes).map(|_| random_mesh(rng)).collect(),
            materials: (0..materials)
                .map(|_| Material { color: random_color(rng), surface: random_color(rng) })
                .collect(),
            objects: (0..objects).map(|_| random_object(rng, meshes, materials)).collect(),
            transforms: (0..objects).map(|_| random_transform(rng, objects)).collect(),
            textures: (0..textures).map(|_| random_texture(rng)).collect(),
            camera: circling_camera,
            size: (SIZE, SIZE),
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
    pub fn new(eye: Vec3, target: Vec3, (width, height): Size, far: f32) -> Self {
        Self {
            view: view::look_at_mat4(eye, target, Vec3::Y),
            projection: directx::perspective(60_f32.to_radians(), width as f32 / height as f32, far, 0.5),
        }
    }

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
        Self { scene, movers, transforms: vec![Transform::default(); mover_count], replacements: Vec::new() }
    }

    /// One whose every frame destroys `count` random objects, and creates as many elsewhere. What it shows depends on
    /// all the frames so far.
    pub fn replacing(scene: &'a Scene, count: usize) -> Self {
        Self { replacements: scene.objects[..count].into(), ..Self::new(scene, count) }
    }

    /// The input at `time`, which counts frames.
    pub fn frame(&mut self, time: f32) -> Frame<'_> {
        if self.replacements.is_empty() {
            self.move_objects(time)
        } else {
            self.replace_objects(time)
        }
        let Self { scene, movers, transforms, replacements } = self;
        Frame { camera: (scene.camera)(time), movers, transforms, replacements }
    }

    fn replace_objects(&mut self, time: f32) {
        let (Scene { objects, meshes, materials, .. }, rng) = (self.scene, &mut Rng::with_seed(time.to_bits().into()));
        self.movers = rng.choose_multiple(0..objects.len() as u32, self.movers.len());
        self.movers.sort_unstable();
        self.transforms.fill_with(|| random_transform(rng, objects.len()));
        self.replacements.fill_with(|| random_object(rng, meshes.len(), materials.len()));
    }

    /// Each mover spins, and circles its own place.
    fn move_objects(&mut self, time: f32) {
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
    }
}

fn circling_camera(time: f32) -> Camera {
    let (sin, cos) = (time * 0.01).sin_cos();
    Camera::new(Vec3::new(sin, 0.3, cos).normalize() * CAMERA_DISTANCE, Vec3::ZERO, (SIZE, SIZE), 4.0 * BALL_RADIUS)
}

/// The same transform as 16 floats, with the translation at 12 to 14.
pub fn matrix(rows: &Transform) -> [f32; 16] {
    let [x, y, z] = rows.map(Vec4::from);
    Mat4::from_cols(x, y, z, Vec4::W).transpose().to_cols_array()
}

/// The inverse of [`matrix`].
pub fn rows(matrix: Mat4) -> Transform {
    array::from_fn(|row| matrix.row(row).to_array())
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

/// An irregular tetrahedron.
fn random_mesh(rng: &mut Rng) -> Mesh {
    let corners = [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]];
    let positions = corners.map(|corner| (Vec3::from(corner) + random_in_ball(rng) * 0.6).normalize().to_array());
    Mesh { positions: positions.into(), normals: positions.into(), indices: vec![0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2] }
}

pub fn random_color(rng: &mut Rng) -> [f32; 4] {
    [rng.f32(), rng.f32(), rng.f32(), 1.0]
}

pub fn random_texture(rng: &mut Rng) -> Texture {
    array::from_fn(|_| [rng.u8(64..), rng.u8(64..), rng.u8(64..), u8::MAX])
}

fn random_object(rng: &mut Rng, meshes: usize, materials: usize) -> Object {
    Object { mesh: rng.usize(..meshes), material: rng.usize(..materials) }
}

fn random_transform(rng: &mut Rng, object_count: usize) -> Transform {
    let size = 1.6 * BALL_RADIUS / (object_count as f32).sqrt();
    let scale = size * (0.7 + 0.6 * rng.f32());
    let rotation = Quat::from_axis_angle(random_in_ball(rng).normalize(), rng.f32() * TAU);
    rows(Mat4::from_scale_rotation_translation(Vec3::splat(scale), rotation, random_in_ball(rng) * BALL_RADIUS))
}

fn random_in_ball(rng: &mut Rng) -> Vec3 {
    loop {
        let point = Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0;
        if point.length_squared() <= 1.0 {
            return point;
        }
    }
}
