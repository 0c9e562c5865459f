//! The GBuffer as read back from a subject, and the check that all subjects drew the same one.

use std::fs::{self, File};
use std::iter::zip;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

/// Width and height of every target, unless the scene has its own.
pub const SIZE: u32 = 64;
/// Bytes in one colour target of that size.
pub const TARGET_BYTES: u32 = target_bytes((SIZE, SIZE));
/// Bytes in all three.
pub const IMAGE_BYTES: u32 = TARGET_BYTES * TARGETS.len() as u32;

const TARGETS: [&str; 3] = ["albedo", "normal", "material"];
const NORMAL: usize = 1;
/// The scene covers about three quarters of the pixels; far less means that it was not drawn.
const LEAST_COVERAGE: f64 = 0.5;
/// Rounding a vertex differently can move an edge across a pixel's centre. This many pixels may be explained so.
const MOST_EDGE_PIXELS: usize = 4;

/// The raw texels of the colour targets: RGBA8 sRGB albedo, RGB10A2 normal and RGBA8 material.
#[derive(Clone, PartialEq)]
pub struct Image {
    size: Size,
    texels: Vec<u32>,
}

/// Width and height.
pub type Size = (u32, u32);

pub const fn target_bytes((width, height): Size) -> u32 {
    width * height * 4
}

impl Image {
    /// Takes the three targets one after another, each with its top row first and no padding.
    pub fn new(size: Size, bytes: &[u8]) -> Self {
        assert_eq!(bytes.len(), target_bytes(size) as usize * TARGETS.len());
        Self { size, texels: bytemuck::pod_collect_to_vec(bytes) }
    }

    fn pixels(&self) -> usize {
        self.texels.len() / TARGETS.len()
    }

    fn target(&self, index: usize) -> &[u32] {
        &self.texels[index * self.pixels()..][..self.pixels()]
    }

    /// The share of pixels that hold a value in every target.
    fn coverage(&self) -> f64 {
        let covered = |&pixel: &usize| (0..TARGETS.len()).all(|target| self.target(target)[pixel] != 0);
        (0..self.pixels()).filter(covered).count() as f64 / self.pixels() as f64
    }

    /// A pixel's red, green and blue in one target, each as 8 bits.
    fn rgb(&self, target: usize, pixel: usize) -> [u8; 3] {
        let shifts = if target == NORMAL { [2, 12, 22] } else { [0, 8, 16] };
        shifts.map(|shift| (self.target(target)[pixel] >> shift) as u8)
    }

    /// Writes the targets, one below the other, to `folder/name.png`.
    pub fn write_png(&self, folder: &Path, name: &str) -> Result<()> {
        let rgb = |texel| self.rgb(texel / self.pixels(), texel % self.pixels());
        let pixels: Vec<u8> = (0..self.texels.len()).flat_map(rgb).collect();
        write_png(folder, name, (self.size.0, self.size.1 * TARGETS.len() as u32), &pixels)
    }
}

/// Writes pixels of red, green and blue to `folder/name.png`.
pub fn write_png(folder: &Path, name: &str, (width, height): Size, pixels: &[u8]) -> Result<()> {
    let path = folder.join(name).with_added_extension("png");
    let file = fs::create_dir_all(folder).and_then(|()| File::create(&path));
    let file = file.with_context(|| format!("cannot write {}", path.display()))?;
    let mut encoder = png::Encoder::new(file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    Ok(encoder.write_header()?.write_image_data(pixels)?)
}

/// Requires the subjects' images to show the scene and to be equal bit for bit. Returns the share of pixels covered.
pub fn check(images: &[(&str, Image)]) -> Result<f64> {
    check_covering(LEAST_COVERAGE, images)
}

/// The same, for a scene that covers another share of the pixels.
pub fn check_covering(least_coverage: f64, images: &[(&str, Image)]) -> Result<f64> {
    let ((first_name, first), others) = images.split_first().context("no subject ran")?;
    let coverage = first.coverage();
    ensure!(coverage >= least_coverage, "{first_name} covers only {:.0}% of the pixels", coverage * 100.0);
    for (name, image) in others {
        for (index, target) in TARGETS.iter().enumerate() {
            let (expected, found) = (first.target(index), image.target(index));
            let differing: Vec<usize> = (0..first.pixels()).filter(|&pixel| expected[pixel] != found[pixel]).collect();
            if let Some(&pixel) = differing.first() {
                bail!(
                    "{name} and {first_name} differ in {} pixels of the {target} target, first at ({}, {}): \
                     {:#010x} against {:#010x}; `--images DIR` saves them",
                    differing.len(),
                    pixel % first.size.0 as usize,
                    pixel / first.size.0 as usize,
                    found[pixel],
                    expected[pixel],
                );
            }
        }
    }
    Ok(coverage)
}

/// The same, for subjects that round in two ways. Those of one kind must be equal. The two kinds may differ by one
/// step in 255, and by more in a few pixels.
pub fn check_within_rounding(images: &[(&str, Image)], is_rounded: impl Fn(&str) -> bool) -> Result<f64> {
    let (rounded, exact): (Vec<_>, Vec<_>) = images.iter().cloned().partition(|(name, _)| is_rounded(name));
    let (Some((name, image)), Some((exact_name, expected))) = (rounded.first(), exact.first()) else {
        return check(images);
    };
    let differs = |&pixel: &usize| {
        let mut channels =
            (0..TARGETS.len()).flat_map(|target| zip(image.rgb(target, pixel), expected.rgb(target, pixel)));
        channels.any(|(found, expected)| found.abs_diff(expected) > 1)
    };
    let count = (0..image.pixels()).filter(differs).count();
    eprintln!("{name} and {exact_name} differ by more than one step in {count} of {} pixels", image.pixels());
    ensure!(
        count <= MOST_EDGE_PIXELS,
        "rounding explains {MOST_EDGE_PIXELS} such pixels, not {count}; `--images DIR` saves them"
    );
    check(&rounded).and(check(&exact))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PIXELS: usize = (SIZE * SIZE) as usize;

    fn filled(byte: u8) -> Image {
        Image::new((SIZE, SIZE), &[byte; IMAGE_BYTES as usize])
    }

    #[test]
    fn one_differing_bit_fails() {
        assert_eq!(check(&[("a", filled(1)), ("b", filled(1))]).unwrap(), 1.0);
        let mut image = filled(1);
        *image.texels.last_mut().unwrap() ^= 1;
        let message = check(&[("a", filled(1)), ("b", image)]).unwrap_err().to_string();
        assert!(message.contains("material target, first at (63, 63)"), "{message}");
    }

    #[test]
    fn rounding_excuses_one_step_or_a_few_pixels_and_only_between_the_kinds() {
        let changed = |pixels: usize, steps: u32| {
            let mut image = filled(1);
            image.texels[..pixels].iter_mut().for_each(|texel| *texel += steps);
            image
        };
        let passes =
            |name, image| check_within_rounding(&[("a", filled(1)), (name, image)], |name| name == "rounded").is_ok();
        assert!(passes("rounded", changed(PIXELS, 1)));
        assert!(passes("rounded", changed(MOST_EDGE_PIXELS, 100)));
        assert!(!passes("rounded", changed(MOST_EDGE_PIXELS + 1, 2)));
        assert!(!passes("b", changed(1, 1)));
    }

    #[test]
    fn equal_but_empty_images_fail() {
        assert!(check(&[("a", filled(0)), ("b", filled(0))]).is_err());
    }
}
