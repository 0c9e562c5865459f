//! The range of light that a camera's targets hold.
//!
//! `_CameraColor` holds unexposed light, because a host's shaders write and read it without knowing the exposure. So
//! where the exposure moves the visible range towards an end of a half float's, the targets take 32-bit floats.

use std::ops::RangeInclusive;

use super::Camera;
use crate::{Context, Format};

/// A little below the greatest half float.
const BRIGHTEST: f32 = 6e4;
/// Half floats then hold exposed light from 0.001, which is nearly black, to 15,000.
const HALF_FLOAT_EXPOSURES: RangeInclusive<f32> = 0.25..=16.0;

#[derive(Clone, Copy)]
pub(super) struct LightRange {
    pub color_format: Format,
    pub emission_format: Format,
    /// The unexposed light at which shading is clamped.
    pub brightest: f32,
}

impl LightRange {
    pub fn new(context: &Context, camera: &Camera) -> Self {
        let exposure = if camera.post_processing { camera.exposure } else { 1.0 };
        let brightest = BRIGHTEST / exposure.max(1e-30);
        if HALF_FLOAT_EXPOSURES.contains(&exposure) || !context.blends_and_filters(Format::Rgba32f) {
            let brightest = brightest.min(BRIGHTEST);
            Self { color_format: Format::Rgba16f, emission_format: Format::R11g11b10f, brightest }
        } else {
            Self { color_format: Format::Rgba32f, emission_format: Format::Rgba32f, brightest }
        }
    }
}
