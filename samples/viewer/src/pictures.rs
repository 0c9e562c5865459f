//! Decodes the standard GBuffer, as `shaders/include/scoria_gbuffer.glsl` lays it out, into PNG files.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;
use scoria::glam::{Vec2Swizzles, vec2};

use crate::options::Size;

/// The four targets as they were read back: four bytes a pixel, top row first.
pub struct GBuffer {
    pub size: Size,
    pub albedo: Vec<u8>,
    pub normal: Vec<u8>,
    pub surface: Vec<u8>,
    pub emission: Vec<u8>,
}

type Decode = fn([u8; 4]) -> [u8; 3];

impl GBuffer {
    /// Writes a picture of each target, opaque where something was drawn and clear elsewhere.
    pub fn save(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder).with_context(|| format!("cannot create the folder {}", folder.display()))?;
        let pictures: [(_, _, Decode); 4] = [
            ("albedo.png", &self.albedo, as_stored),
            ("normal.png", &self.normal, normal),
            ("surface.png", &self.surface, as_stored),
            ("emission.png", &self.emission, emission),
        ];
        pictures.into_par_iter().try_for_each(|(name, target, decode)| {
            let pixels =
                target.as_chunks().0.iter().zip(self.albedo.as_chunks().0).map(|(&texel, &[_, _, _, alpha])| {
                    let [red, green, blue] = if alpha == 0 { [0; 3] } else { decode(texel) };
                    [red, green, blue, alpha]
                });
            save(&folder.join(name), pixels.collect::<Vec<_>>().as_flattened(), self.size)
        })
    }
}

/// Writes RGBA bytes, top row first.
pub fn save(path: &Path, pixels: &[u8], Size { width, height }: Size) -> Result<()> {
    image::save_buffer(path, pixels, width, height, image::ColorType::Rgba8)
        .with_context(|| format!("cannot write {}", path.display()))
}

fn as_stored([red, green, blue, _]: [u8; 4]) -> [u8; 3] {
    [red, green, blue]
}

/// Unfolds the octahedron, and takes -1 to 1 onto 0 to 255.
fn normal(texel: [u8; 4]) -> [u8; 3] {
    let word = u32::from_ne_bytes(texel);
    let point = vec2((word & 1023) as f32, (word >> 10 & 1023) as f32) / 1023.0 * 2.0 - 1.0;
    let z = 1.0 - point.abs().element_sum();
    let unfolded = if z < 0.0 { (1.0 - point.yx().abs()) * point.signum() } else { point };
    unfolded.extend(z).normalize().to_array().map(|axis| byte(axis * 0.5 + 0.5))
}

/// Unpacks three floats with 5-bit exponents, and shows them as sRGB, clipped at 1.
fn emission(texel: [u8; 4]) -> [u8; 3] {
    let word = u32::from_ne_bytes(texel);
    [(word & 2047) << 17, (word >> 11 & 2047) << 17, word >> 22 << 18].map(|bits| {
        // The bits now lie as in an `f32`, whose exponent has a bias of 127 in place of 15.
        let linear = f32::from_bits(bits) * 2f32.powi(127 - 15);
        byte(if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 })
    })
}

fn byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}
