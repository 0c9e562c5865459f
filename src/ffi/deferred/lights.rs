//! The sun, the sky and the lights.

use std::mem::MaybeUninit;

use super::ScoriaDeferredPipeline;
use crate::base::Status;
use crate::deferred::{Environment, Light, LightType};
use crate::ffi::args::checked;
use crate::ffi::descriptor::{descriptor, descriptor_fields, descriptors, initialise};
use crate::ffi::guard::guard;
use crate::ffi::handles::ScoriaTexture;

/// The light that reaches everywhere.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaEnvironment {
    /// Set by the initialiser.
    pub size: u32,
    /// The way that the sun shines, of any length. The default is down, at a slant.
    pub sun_direction: [f32; 3],
    /// The sun's illuminance. Pi, the default, lights a white surface to about 1; black turns off it and its shadows.
    pub sun_color: [f32; 3],
    /// The light from all around, where there is no sky. A white surface shows this colour. The default is 0.2.
    pub ambient_color: [f32; 3],
    /// What the sky is multiplied by, where there is one. The default is 1.
    pub sky_tint: [f32; 3],
}

descriptor_fields!(ScoriaEnvironment: sun_direction, sun_color, ambient_color, sky_tint);

impl Default for ScoriaEnvironment {
    fn default() -> Self {
        let Environment { sun_direction, sun_color, ambient_color, sky_tint } = Environment::default();
        Self { size: 0, sun_direction, sun_color, ambient_color, sky_tint }
    }
}

/// A light that casts no shadow, as in KHR_lights_punctual.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaLight {
    /// Set by the initialiser.
    pub size: u32,
    /// The default is a point.
    pub light_type: MaybeUninit<LightType>,
    /// In the world.
    pub position: [f32; 3],
    /// The way that it shines, of any length. The default is down.
    pub direction: [f32; 3],
    /// Its colour times its intensity: the illuminance at a distance of 1. The default is 1.
    pub color: [f32; 3],
    /// The distance at which it has faded out; 10 by default. Shorter ranges cost less.
    pub range: f32,
    /// The angle from a spot's axis at which it starts to fade, in radians. The default is 0.
    pub inner_angle: f32,
    /// The angle at which it has faded out, up to a right angle. The default is half that.
    pub outer_angle: f32,
}

descriptor_fields!(ScoriaLight: light_type, position, direction, color, range, inner_angle, outer_angle);

impl Default for ScoriaLight {
    fn default() -> Self {
        let Light { light_type, position, direction, color, range, inner_angle, outer_angle } = Light::default();
        let light_type = MaybeUninit::new(light_type);
        Self { size: 0, light_type, position, direction, color, range, inner_angle, outer_angle }
    }
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_environment_init(out: *mut ScoriaEnvironment, size: usize) -> Status {
    initialise(out, size)
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_light_init(out: *mut ScoriaLight, size: usize) -> Status {
    initialise(out, size)
}

/// Sets the sun and the ambient light. Fails where a colour is negative, or the direction is zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_deferred_set_environment(
    pipeline: ScoriaDeferredPipeline,
    environment: *const ScoriaEnvironment,
) -> Status {
    guard(|| {
        let ScoriaEnvironment { sun_direction, sun_color, ambient_color, sky_tint, .. } =
            descriptor(environment, "environment")?;
        let environment = Environment { sun_direction, sun_color, ambient_color, sky_tint };
        pipeline.enter(|_, pipeline| pipeline.set_environment(&environment))
    })
}

/// Sets the cube that is the background and the ambient light, or with a null one removes it. The next render filters
/// it, so call this again when its contents have changed, and not every frame. The pipeline keeps the cube alive.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_deferred_set_sky(pipeline: ScoriaDeferredPipeline, cube: ScoriaTexture) -> Status {
    guard(|| {
        pipeline.enter(|host, pipeline| {
            pipeline.set_sky(&host.context, (cube.id != 0).then(|| host.get(cube)).transpose()?.as_ref())
        })
    })
}

/// Replaces all lights, with at most SCORIA_MAX_LIGHTS. Fails where a value that a light's type reads is out of its
/// range.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_deferred_set_lights(
    pipeline: ScoriaDeferredPipeline,
    lights: *const ScoriaLight,
    count: usize,
    stride: usize,
) -> Status {
    guard(|| {
        Light::expect_count(count)?;
        let mut all = Vec::with_capacity(count);
        for (place, raw) in descriptors(lights, count, stride, "light")?.enumerate() {
            let ScoriaLight { position, direction, color, range, inner_angle, outer_angle, .. } = raw;
            let light_type =
                checked(raw.light_type, "light_type").map_err(|error| error.within(format_args!("light {place}")))?;
            all.push(Light { light_type, position, direction, color, range, inner_angle, outer_angle });
        }
        pipeline.enter(|host, pipeline| pipeline.set_lights(&host.context, &all))
    })
}
