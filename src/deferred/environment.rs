//! The sun, and the sky that is both the background and the ambient light.

use std::f32::consts::PI;

use super::Camera;
use super::screen::Screen;
use crate::glam::Vec3;
use crate::{
    CommandBuffer, Context, Format, Result, Shader, Target, TemporaryDesc, TemporarySize, Texture, TextureDesc,
    TextureKind,
};

/// The side of the filtered sky, and its last mip, which is `SCORIA_ROUGHEST_MIP`.
const SIDE: u32 = 128;
const ROUGHEST_MIP: u32 = 4;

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
    /// Each mip is that cube as one roughness reflects it.
    filtered: Option<Texture>,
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
        let Some(cube) = cube else {
            return context.unset_material_property(&self.source.0, id!("_DeferredSky")).map(|()| self.filtered = None);
        };
        let (kind, format, mips) = (TextureKind::Cube, Format::Rgba16f, ROUGHEST_MIP + 1);
        let desc = TextureDesc { name: "filtered sky", kind, format, mips, target: true, ..TextureDesc::default() };
        let create = || context.create_texture(&TextureDesc { width: SIDE, height: SIDE, ..desc });
        let filtered = self.filtered.clone().map_or_else(create, Ok)?;
        context
            .set_texture(&self.source.0, id!("_DeferredSky"), cube, None)
            .map_err(|error| error.within("the sky"))?;
        (self.filtered, self.is_filtered) = (Some(filtered), false);
        Ok(())
    }

    /// What `_Environment` is multiplied by.
    pub fn tint(&self, environment: &Environment) -> Vec3 {
        if self.filtered.is_some() { environment.sky_tint } else { environment.ambient_color }.into()
    }

    /// Draws what is out of date, and sets the globals.
    pub fn bind(&self, cmd: &mut CommandBuffer, screen: &Screen) {
        if !self.has_reflectance {
            screen.draw(cmd.set_targets(&[(&self.reflectance).into()], None), id!("Reflectance"), &[]);
        }
        if let Some(filtered) = self.filtered.as_ref().filter(|_| !self.is_filtered) {
            self.filter(cmd, screen, &filtered.into());
        }
        cmd.set_global_texture(id!("_DeferredSky"), &self.white, None)
            .set_global_texture(id!("_Environment"), self.filtered.as_ref().unwrap_or(&self.white), None)
            .set_global_texture(id!("_Reflectance"), &self.reflectance, None);
    }

    pub fn unbind(cmd: &mut CommandBuffer) {
        cmd.unset_global(id!("_DeferredSky")).unset_global(id!("_Environment")).unset_global(id!("_Reflectance"));
    }

    /// Notes that what `bind` recorded has been submitted.
    pub fn mark_drawn(&mut self) {
        (self.is_filtered, self.has_reflectance) = (true, true);
    }

    fn filter(&self, cmd: &mut CommandBuffer, screen: &Screen, filtered: &Target) {
        let desc = TemporaryDesc::new(TemporarySize::Fixed(SIDE, SIDE), Format::Rgba16f);
        let desc = TemporaryDesc { kind: TextureKind::Cube, mips: SIDE.ilog2() + 1, ..desc };
        let gathered = cmd.get_temporary_with(id!("_DeferredSky"), &desc);
        for face in 0..6 {
            cmd.set_target_slices(&[gathered.slice(0, face)], None, false);
            self.source.draw(cmd, id!("GatherSky"), &[(id!("_Face"), (face as i32).into())]);
            cmd.copy_texture(gathered.slice(0, face), None, filtered.slice(0, face), (0, 0));
        }
        cmd.generate_mips(&gathered);
        for (mip, face) in (1..=ROUGHEST_MIP).flat_map(|mip| (0..6).map(move |face| (mip, face))) {
            let roughness = mip as f32 / ROUGHEST_MIP as f32;
            let values = [(id!("_Face"), (face as i32).into()), (id!("_Roughness"), roughness.into())];
            screen.draw(cmd.set_target_slices(&[filtered.slice(mip, face)], None, false), id!("FilterSky"), &values);
        }
        cmd.release_temporary(&gathered);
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
