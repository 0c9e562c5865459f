//! All that a frame of the game leaves behind, and the check that all subjects left the same.

use std::iter::zip;
use std::path::Path;

use anyhow::{Result, ensure};

use super::views::{CASCADE_ATLAS, CASCADES, LAMP_ATLAS, PROBE, SIZE};
use crate::frame::image::{self, Image, Size};

const COLOR_TARGETS: usize = 3;
const DEPTH_TARGETS: [&str; 3] = ["depth", "cascades", "lamps"];

/// The texels of `PROBE`.
pub type Probe = [u32; PROBE.width as usize];

/// The sizes of the three colour targets, the camera's depth, and the atlases of the cascades and the lamps.
pub fn target_sizes(lamps: usize) -> [Size; COLOR_TARGETS + DEPTH_TARGETS.len()] {
    [SIZE, SIZE, SIZE, SIZE, CASCADE_ATLAS.size(CASCADES), LAMP_ATLAS.size(lamps)]
}

pub struct Picture {
    colors: Image,
    /// Without lamps, their atlas is never drawn to, and is left out.
    depths: Vec<(Size, Vec<f32>)>,
    /// The last that the subject has read.
    probe: Probe,
}

impl Picture {
    /// `read` gives the bytes of a target, from its place in [`target_sizes`] and its size.
    pub fn read(lamps: usize, probe: Probe, mut read: impl FnMut(usize, Size) -> Result<Vec<u8>>) -> Result<Self> {
        let sizes = target_sizes(lamps);
        let drawn = sizes.into_iter().enumerate().take(sizes.len() - usize::from(lamps == 0));
        let targets = drawn.map(|(target, size)| read(target, size)).collect::<Result<Vec<_>>>()?;
        let depths = zip(sizes, &targets).map(|(size, bytes)| (size, bytemuck::pod_collect_to_vec(bytes)));
        let colors = Image::new(SIZE, &targets[..COLOR_TARGETS].concat());
        Ok(Self { colors, depths: depths.skip(COLOR_TARGETS).collect(), probe })
    }

    /// Writes the colour targets to `folder/name.png`, and each depth target beside that, with the nearest white.
    pub fn write_pngs(&self, folder: &Path, name: &str) -> Result<()> {
        self.colors.write_png(folder, name)?;
        for (target, (size, depths)) in zip(DEPTH_TARGETS, &self.depths) {
            let nearest = depths.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
            let pixels = Vec::from_iter(depths.iter().flat_map(|depth| [((depth / nearest).sqrt() * 255.0) as u8; 3]));
            image::write_png(folder, &format!("{name}-{target}"), *size, &pixels)?;
        }
        Ok(())
    }
}

/// Requires the pictures to show the scene and to be equal bit for bit. Returns the share of pixels covered.
pub fn check(pictures: &[(&str, Picture)]) -> Result<f64> {
    let colors = Vec::from_iter(pictures.iter().map(|(name, picture)| (*name, picture.colors.clone())));
    let (coverage, (first_name, first)) = (image::check(&colors)?, &pictures[0]);
    for (name, picture) in pictures {
        for (target, ((_, found), (_, expected))) in zip(DEPTH_TARGETS, zip(&picture.depths, &first.depths)) {
            let drawn = found.iter().filter(|&&depth| depth > 0.0).count();
            ensure!(drawn >= found.len() / 4, "{name} drew only {drawn} texels of the {target} target");
            let differing = zip(found, expected).filter(|(found, expected)| found != expected).count();
            ensure!(differing == 0, "{name} and {first_name} differ in {differing} texels of the {target} target");
        }
        ensure!(picture.probe == first.probe, "{name} and {first_name} read different texels back");
    }
    Ok(coverage)
}
