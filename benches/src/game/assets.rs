//! The game's seeded assets: shaders, materials, textures, meshes and LOD groups.
//!
//! A model is what an object shows: a mesh, or a LOD group. Models are numbered with the meshes first.

use std::ops::Range;

use fastrand::Rng;

use super::counts::TRANSPARENT_SHADERS;
use super::meshes::{LEAST_TRIANGLES, Layout, MOST_TRIANGLES, Mesh, Shape};
use crate::frame::scene::{self, Texture, random_color, random_texture};

/// This many meshes and textures can be replaced by streaming, each in turn. They are the first of their kind.
pub const STREAMED: usize = 8;
/// The mesh of the ground's tiles.
pub const GROUND: usize = STREAMED;
/// The least share of the view's height at which each level of a LOD group shows.
pub const SCREEN_SIZES: [f32; 3] = [0.15, 0.04, 0.008];

/// How a transparent shader's red, green and blue join the target's. Its alpha replaces the target's.
#[derive(Clone, Copy, PartialEq)]
pub enum Blending {
    Alpha,
    /// It also culls no faces.
    Additive,
    Premultiplied,
}

impl Blending {
    /// That of a shader, unless it is opaque.
    pub fn of(shader: usize) -> Option<Self> {
        let all: [Self; TRANSPARENT_SHADERS] = [Self::Alpha, Self::Additive, Self::Premultiplied];
        all.get(shader).copied()
    }
}

pub struct Material {
    pub shader: usize,
    /// Whether the shader's keyword is enabled before the first frame.
    pub has_keyword: bool,
    pub values: scene::Material,
    pub texture: usize,
}

/// How many there are of each kind.
#[derive(Clone, Copy)]
pub struct AssetCounts {
    pub shaders: usize,
    pub materials: usize,
    pub textures: usize,
    /// The levels of the LOD groups are among them.
    pub meshes: usize,
    pub skinned_meshes: usize,
    pub lod_groups: usize,
}

pub struct Assets {
    pub shaders: usize,
    /// The opaque ones come first. Each of the first `STREAMED` has the texture of its own number to itself.
    pub materials: Vec<Material>,
    pub opaque_materials: usize,
    pub textures: Vec<Texture>,
    pub meshes: Vec<Mesh>,
    pub skinned_meshes: Range<usize>,
    /// Those that any object may show.
    pub props: Range<usize>,
    /// The meshes of each, finest first. They share a layout.
    pub lod_groups: Vec<[usize; SCREEN_SIZES.len()]>,
    /// What streams in, in turn. Each mesh has the layout of the one that it replaces.
    pub incoming: Vec<(Mesh, Texture)>,
}

impl Assets {
    pub fn new(counts: AssetCounts) -> Self {
        let rng = &mut Rng::with_seed(1);
        let rigid = |number: usize| Layout::RIGID[number % Layout::RIGID.len()];
        let mut meshes = Vec::from_iter((0..STREAMED).map(|number| random_mesh(rng, rigid(number))));
        meshes.push(Mesh::ground());
        let skinned_meshes = meshes.len()..meshes.len() + counts.skinned_meshes;
        for _ in skinned_meshes.clone() {
            meshes.push(Shape::random(rng).mesh(Layout::Skinned, rng.usize(MOST_TRIANGLES / 4..=MOST_TRIANGLES)));
        }
        let lod_groups = Vec::from_iter((0..counts.lod_groups).map(|number| {
            let (shape, finest) = (Shape::random(rng), rng.usize(16 * LEAST_TRIANGLES..=MOST_TRIANGLES));
            [1, 4, 16].map(|divisor| {
                meshes.push(shape.mesh(rigid(number), finest / divisor));
                meshes.len() - 1
            })
        }));
        let props = meshes.len()..counts.meshes;
        meshes.extend(props.clone().map(|number| random_mesh(rng, rigid(number))));

        let opaque_shaders = counts.shaders - TRANSPARENT_SHADERS;
        let opaque_materials = counts.materials / counts.shaders * opaque_shaders;
        let material = |number: usize| {
            let is_opaque = number < opaque_materials;
            let shader =
                if is_opaque { TRANSPARENT_SHADERS + number % opaque_shaders } else { number % TRANSPARENT_SHADERS };
            let mut values = scene::Material { color: random_color(rng), surface: random_color(rng) };
            values.color[3] = if is_opaque { 1.0 } else { 0.5 };
            let texture = if number < STREAMED { number } else { rng.usize(STREAMED..counts.textures) };
            Material { shader, has_keyword: rng.bool(), values, texture }
        };
        Self {
            shaders: counts.shaders,
            materials: (0..counts.materials).map(material).collect(),
            opaque_materials,
            textures: (0..counts.textures).map(|_| random_texture(rng)).collect(),
            incoming: (0..3 * STREAMED).map(|number| (random_mesh(rng, rigid(number)), random_texture(rng))).collect(),
            meshes,
            skinned_meshes,
            props,
            lod_groups,
        }
    }

    /// The models that are LOD groups.
    pub fn grouped_models(&self) -> Range<usize> {
        self.meshes.len()..self.meshes.len() + self.lod_groups.len()
    }
}

/// Most are simple, as a game's props are.
fn random_mesh(rng: &mut Rng, layout: Layout) -> Mesh {
    let range = (MOST_TRIANGLES / LEAST_TRIANGLES) as f32;
    Shape::random(rng).mesh(layout, (LEAST_TRIANGLES as f32 * range.powf(rng.f32().powi(2))) as usize)
}
