//! Gives the pipeline its light: the file's lamps under a dim sky, or where it has none, the studio.
//!
//! The lamps are scaled, and not the camera's exposure, so that emissive and unlit surfaces keep their colours.

use scoria::deferred::{DeferredPipeline, Environment, Light, LightType};
use scoria::glam::{Mat4, Vec3};
use scoria::{Context, Result};

use crate::model::Lamp;
use crate::studio;

/// The sky's brightness beside a file's own lights. It keeps what they miss from being black.
const DIM_SKY: f32 = 0.2;
/// An illuminance that takes a white surface less than one sRGB level from black.
const NEGLIGIBLE: f32 = 5e-4;

pub struct Lighting {
    lamps: Vec<Lamp>,
    /// What the lamps are multiplied by.
    scale: f32,
    /// What the sky is multiplied by.
    pub sky: f32,
}

impl Lighting {
    pub fn new(lamps: Vec<Lamp>, scale: f32, sky: Option<f32>) -> Self {
        let sky = sky.unwrap_or(if lamps.is_empty() { 1.0 } else { DIM_SKY });
        Self { lamps, scale, sky }
    }

    /// `world` holds the world transform of each node.
    pub fn place(&self, context: &Context, pipeline: &mut DeferredPipeline, world: &[Mat4]) -> Result<()> {
        let mut lights: Vec<_> = self.lamps.iter().map(|lamp| self.exposed(lamp.placed(world))).collect();

        // The first directional light becomes the pipeline's sun, which alone casts shadows.
        let sun = match lights.iter().position(|light| light.light_type == LightType::Directional) {
            Some(first) => lights.remove(first),
            None if lights.is_empty() => studio::sun(),
            None => Light { color: [0.0; 3], ..Light::default() },
        };
        pipeline.set_environment(&Environment {
            sun_direction: sun.direction,
            sun_color: sun.color,
            ambient_color: [0.0; 3],
            sky_tint: [self.sky; 3],
        })?;
        pipeline.set_lights(context, &lights)
    }

    /// The pipeline culls lights by their range, so one without a range ends where its light is negligible.
    fn exposed(&self, light: Light) -> Light {
        let color = Vec3::from(light.color) * self.scale;
        let range = if light.range.is_finite() { light.range } else { (color.max_element() / NEGLIGIBLE).sqrt() };
        Light { color: color.into(), range: range.clamp(1e-9, 1e18), ..light }
    }
}
