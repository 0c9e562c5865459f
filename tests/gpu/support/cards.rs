//! Cards: unit squares with a pattern in the alpha of their map.

use scoria::glam::{Mat4, Vec2, vec2, vec3};
use scoria::*;

use super::{Camera, Gpu, QUAD, attribute, flat_texture};

/// The share of the values that are true.
pub fn share(values: &[bool]) -> f32 {
    values.iter().filter(|&&value| value).count() as f32 / values.len() as f32
}

/// A square pattern of alpha, row after row.
pub struct Card {
    side: u32,
    pub alphas: Vec<u8>,
}

impl Card {
    /// `alpha` is given each texel's column and row.
    pub fn new(side: u32, alpha: impl Fn(Vec2) -> f32) -> Self {
        let places = (0..side * side).map(|at| vec2((at % side) as f32, (at / side) as f32));
        Self { side, alphas: places.map(|place| (alpha(place).clamp(0.0, 1.0) * 255.0).round() as u8).collect() }
    }

    /// Upright blades, two texels wide in every sixteen. Pixels at a regular distance all hit them, or all miss.
    pub fn grass() -> Self {
        Self::new(512, |texel| f32::from(texel.x % 16.0 < 2.0))
    }

    /// The share of the texels that pass an alpha test.
    pub fn coverage(&self, cutoff: f32) -> f32 {
        share(&Vec::from_iter(self.alphas.iter().map(|&alpha| f32::from(alpha) / 255.0 >= cutoff)))
    }

    /// White, with generated mips.
    pub fn map(&self, gpu: &Gpu) -> Texture {
        let data = Vec::from_iter(self.alphas.iter().flat_map(|&alpha| [255, 255, 255, alpha]));
        let desc = flat_texture(Format::Rgba8Srgb, self.side, self.side, &data);
        gpu.create_texture(&TextureDesc { generate_mips: true, ..desc }).unwrap()
    }

    /// A cut-out material of the standard shader.
    pub fn material(&self, gpu: &Gpu) -> Material {
        let material = gpu.standard([1.0; 4]);
        gpu.set_texture(&material, "_BaseMap", &self.map(gpu), None).unwrap();
        gpu.set_keyword(&material, "_ALPHATEST_ON", true).unwrap();
        material
    }

    /// The unit square, with the top left of a map at its own.
    pub fn mesh(gpu: &Gpu) -> Mesh {
        gpu.quad_with(&[attribute(Semantic::Uv0, &QUAD.map(|[x, y, _]| [x, 1.0 - y]))])
    }

    /// Adds a card that fills the view of `Card::camera`.
    pub fn add(gpu: &Gpu, material: &Material) -> Renderer {
        gpu.add(&Self::mesh(gpu), material, Mat4::from_translation(vec3(0.0, 0.0, -8.0)))
    }

    /// Sees the unit square, with this many pixels.
    pub fn camera(width: u32, height: u32) -> Camera {
        Camera { width, height, ..Camera::grid(1, 1) }
    }
}
