//! The sun, and the sky that is both the background and the ambient light.

use std::f32::consts::PI;

use super::Camera;
use super::filtered_sky::FilteredSky;
use super::screen::Screen;
use crate::glam::Vec3;
use crate::{CommandBuffer, Context, Filter, Format, Result, Sampler, Shader, Texture, TextureDesc, TextureKind, Wrap};

/// The light that reaches everywhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Environment {
    /// The way that the sun shines, of any length.
    pub sun_direction: [f32; 3],
    /// The sun's illuminance: π lights a white surface to about 1. Black turns it and its shadows off.
    pub sun_color: [f32; 3],
    /// The light from all around, where there is no sky. A white surface shows this colour.
    pub ambient_color: [f32; 3],
    /// What the sky is multiplied by, where there is one.
    pub sky_tint: [f32; 3],
}

impl Default for Environment {
    fn default() -> Self {
        Self { sun_direction: [-0.4, -0.8, -0.45], sun_color: [PI; 3], ambient_color: [0.2; 3], sky_tint: [1.0; 3] }
    }
}

pub(super) struct Sky {
    /// Has the host's cube, while there is one.
    source: Screen,
    filtered: Option<FilteredSky>,
    white: Texture,
    reflectance: Texture,
    /// Whether a submit has drawn each of those that are drawn.
    is_filtered: bool,
    has_reflectance: bool,
}

impl Sky {
    pub fn new(context: &Context, shader: &Shader) -> Result<Self> {
        let (kind, data) = (TextureKind::Cube, Some(&[u8::MAX; 24][..]));
        let white = context.create_texture(&TextureDesc { name: "no sky", kind, data, ..TextureDesc::default() })?;
        let desc = TextureDesc { name: "reflectance", format: Format::Rg16f, target: true, ..TextureDesc::default() };
        let reflectance = context.create_texture(&TextureDesc { width: 64, height: 64, ..desc })?;
        let source = Screen::new(context, shader)?;
        Ok(Self { source, filtered: None, white, reflectance, is_filtered: false, has_reflectance: false })
    }

    pub fn replace(&mut self, context: &Context, cube: Option<&Texture>) -> Result<()> {
        let (material, sky, texels) = (&self.source.0, id!("_DeferredSky"), id!("_DeferredSkyTexels"));
        let Some(cube) = cube else {
            context.unset_material_property(material, sky)?;
            return context.unset_material_property(material, texels).map(|()| self.filtered = None);
        };
        let blame = |error: crate::Error| error.within("the sky");
        let filtered = FilteredSky::suiting(context, cube, self.filtered.as_ref()).map_err(blame)?;
        context.set_texture(material, sky, cube, None).map_err(blame)?;
        context.set_texture(material, texels, cube, Some(Sampler::new(Filter::Nearest, Wrap::Clamp)))?;
        (self.filtered, self.is_filtered) = (Some(filtered), false);
        Ok(())
    }

    /// The mips of `_SkyRadiance` that are larger than `_Environment`.
    pub fn sharp_mips(&self) -> u32 {
        self.filtered.as_ref().map_or(0, |filtered| filtered.sharp_mips)
    }

    /// What those two are multiplied by.
    pub fn tint(&self, environment: &Environment) -> Vec3 {
        if self.filtered.is_some() { environment.sky_tint } else { environment.ambient_color }.into()
    }

    /// Draws what is out of date, and sets the globals.
    pub fn bind(&self, cmd: &mut CommandBuffer, screen: &Screen) {
        if !self.has_reflectance {
            screen.draw(cmd.set_targets(&[(&self.reflectance).into()], None), id!("Reflectance"), &[]);
        }
        if let Some(filtered) = self.filtered.as_ref().filter(|_| !self.is_filtered) {
            filtered.draw(cmd, &self.source, screen);
        }
        let cubes = self.filtered.as_ref().map(|filtered| [&filtered.radiance, &filtered.environment]);
        let [radiance, environment] = cubes.unwrap_or([&self.white; 2]);
        cmd.set_global_texture(id!("_DeferredSky"), &self.white, None)
            .set_global_texture(id!("_DeferredSkyTexels"), &self.white, None)
            .set_global_texture(id!("_SkyRadiance"), radiance, None)
            .set_global_texture(id!("_Environment"), environment, None)
            .set_global_texture(id!("_Reflectance"), &self.reflectance, None);
    }

    pub fn unbind(cmd: &mut CommandBuffer) {
        cmd.unset_global(id!("_DeferredSky")).unset_global(id!("_Environment")).unset_global(id!("_Reflectance"));
        cmd.unset_global(id!("_DeferredSkyTexels")).unset_global(id!("_SkyRadiance"));
    }

    /// Notes that what `bind` recorded has been submitted.
    pub fn mark_drawn(&mut self) {
        (self.is_filtered, self.has_reflectance) = (true, true);
    }

    /// Fills the pixels that are still at the far plane.
    pub fn draw(&self, cmd: &mut CommandBuffer, screen: &Screen, camera: &Camera, environment: &Environment) {
        let (screen, color) = match camera.skybox && self.filtered.is_some() {
            true => (&self.source, Vec3::from(environment.sky_tint).extend(1.0).into()),
            false => (screen, camera.background.into()),
        };
        screen.draw(cmd, id!("Skybox"), &[(id!("_Color"), color)]);
    }
}
