//! Bloom: five glows of equal power, each twice as wide as the one before, and sized by the picture's height.
//!
//! They come from a pyramid whose level `n` has 2⁻ⁿ of the camera's size. Halving exactly keeps a moving highlight
//! from flickering, so the resolution changes the levels' weights and not their sizes.

use std::array::from_fn;
use std::sync::LazyLock;

use super::camera_color;
use super::screen::{Screen, get_scaled};
use crate::{CommandBuffer, Format, Id, Target};

const GLOWS: u32 = 5;
/// At this height the glows are the levels 1 to 5.
const REFERENCE_HEIGHT: f32 = 720.0;
/// Enough for 46,080 rows. Level 0 is the camera's colour.
const LEVELS: usize = 12;

/// Each level's share of the bloom. A glow between two levels is split so that it keeps its variance, which grows
/// fourfold with each level.
fn weights(height: u32) -> [f32; LEVELS] {
    let mut weights = [0.0; LEVELS];
    for glow in 1..=GLOWS {
        let level = (glow as f32 + (height as f32 / REFERENCE_HEIGHT).log2()).clamp(1.0, (LEVELS - 1) as f32);
        let coarser = (4.0_f32.powf(level.fract()) - 1.0) / 3.0;
        weights[level.floor() as usize] += (1.0 - coarser) / GLOWS as f32;
        weights[level.ceil() as usize] += coarser / GLOWS as f32;
    }
    weights
}

/// Shrinks the bright parts level by level, and blends each level into the one before. Returns level 1.
pub(super) fn draw(cmd: &mut CommandBuffer, screen: &Screen, height: u32, exposure: f32, threshold: f32) -> Target {
    static NAMES: LazyLock<[Id; LEVELS]> = LazyLock::new(|| {
        from_fn(|level| if level == 0 { camera_color() } else { Id::new(&format!("_DeferredBloom{}", level - 1)) })
    });
    let (weights, levels) = (weights(height), NAMES.map(Target::Temporary));
    let last = weights.iter().rposition(|&weight| weight > 0.0).unwrap_or(1);
    let scale = |level: usize| 0.5_f32.powi(level as i32);
    for level in 0..last {
        let (exposure, threshold) = if level == 0 { (exposure, threshold) } else { (1.0, 0.0) };
        let values =
            [(id!("_SourceScale"), scale(level)), (id!("_Exposure"), exposure), (id!("_Threshold"), threshold)];
        let smaller = get_scaled(cmd, NAMES[level + 1], scale(level + 1), Format::Rgba16f);
        screen.blit(
            cmd,
            [&levels[level], &smaller],
            id!("BloomDown"),
            &values.map(|(name, value)| (name, value.into())),
        );
    }
    for level in (2..=last).rev() {
        // Every level but the last has been weighted by the step before.
        let source_weight = if level == last { weights[last] } else { 1.0 };
        let values = [
            (id!("_SourceScale"), scale(level).into()),
            (id!("_Weights"), crate::glam::vec2(source_weight, weights[level - 1]).into()),
        ];
        screen.blit(cmd, [&levels[level], &levels[level - 1]], id!("BloomUp"), &values);
        cmd.release_temporary(&levels[level]);
    }
    levels[1].clone()
}
