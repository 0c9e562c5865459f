//! The range of light that a camera's targets hold.
//!
//! `_CameraColor` holds unexposed light, because a host's shaders write and read it without knowing the exposure. So
//! where the exposure moves the visible range towards an end of a half float's, the targets take 32-bit floats.

use std::ops::RangeInclusive;

use super::Camera;
use crate::{Context, Format};

/// A little below the greatest half float.
const BRIGHTEST: f32 = 6e4;
/// Half floats then hold exposed light from 0.001, which is nearly black, to 900.
const HALF_FLOAT_EXPOSURES: RangeInclusive<f32> = 1.0 / 64.0..=16.0;

#[derive(Clone, Copy)]
pub(super) struct LightRange {
    pub color_format: Format,
    pub emission_format: Format,
    /// The unexposed light at which shading is clamped.
    pub brightest: f32,
    exposure: f32,
}

impl LightRange {
    pub fn new(context: &Context, camera: &Camera) -> Self {
        // An exposure of 0 shows nothing, and so needs no range.
        let exposure = if camera.post_processing && camera.exposure > 0.0 { camera.exposure } else { 1.0 };
        let brightest = BRIGHTEST / exposure.max(1e-30);
        if HALF_FLOAT_EXPOSURES.contains(&exposure) || !context.blends_and_filters(Format::Rgba32f) {
            let brightest = brightest.min(BRIGHTEST);
            Self { color_format: Format::Rgba16f, emission_format: Format::R11g11b10f, brightest, exposure }
        } else {
            Self { color_format: Format::Rgba32f, emission_format: Format::Rgba32f, brightest, exposure }
        }
    }

    /// The light that shows as this colour once it is exposed, with the colour's alpha.
    pub fn unexposed(&self, [red, green, blue, alpha]: [f32; 4]) -> [f32; 4] {
        let [red, green, blue] = [red, green, blue].map(|channel| (channel / self.exposure).min(self.brightest));
        [red, green, blue, alpha]
    }
}
