//! All the light in a scene, and the globals through which `scoria_lighting.glsl` and `.hlsl` read it.

use bytemuck::{Pod, Zeroable};

use super::environment::Sky;
use super::exposure::LightRange;
use super::frustum::Frustum;
use super::lights::{Lights, brightness, unit};
use super::screen::Screen;
use super::shadows::Cascades;
use super::{Camera, Environment, PipelineAsset};
use crate::glam::{Mat4, Vec3, Vec4};
use crate::{Buffer, CommandBuffer, Context, Result, Shader};

/// `scoria/lights.inc` reads it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct CameraLighting {
    to_sun_and_light_count: Vec4,
    sun_color_and_cascade_count: Vec4,
    ambient_color_and_slice_growth: Vec4,
    slice_plane: Vec4,
    /// World space to the camera's clip space, by rows.
    camera: Mat4,
    cascades: [[Vec4; 5]; 4],
    brightest_and_sharp_mips: Vec4,
}

pub(super) struct Lighting {
    /// Its sun's direction is a unit vector.
    pub environment: Environment,
    pub sky: Sky,
    pub lights: Lights,
    camera: Buffer,
}

impl Lighting {
    pub fn new(context: &Context, shader: &Shader) -> Result<Self> {
        let camera = context.create_buffer("camera lighting", size_of::<CameraLighting>() as u64, &[])?;
        let (sky, lights) = (Sky::new(context, shader)?, Lights::new(context)?);
        Ok(Self { environment: Environment::default().checked()?, sky, lights, camera })
    }

    pub fn bind(&self, cmd: &mut CommandBuffer, screen: &Screen) {
        self.sky.bind(cmd, screen);
        self.lights.bind(cmd);
        cmd.set_global_buffer(id!("_CameraLighting"), &self.camera);
    }

    /// Globals outlast a submit, and would keep a dropped pipeline's memory alive.
    pub fn unbind(cmd: &mut CommandBuffer) {
        Sky::unbind(cmd);
        Lights::unbind(cmd);
        cmd.unset_global(id!("_CameraLighting"));
    }

    pub fn cascades(&self, camera: &Camera, frustum: &Frustum, asset: &PipelineAsset) -> Cascades {
        match camera.shadows && self.environment.sun_color != [0.0; 3] {
            true => Cascades::new(frustum, self.environment.sun_direction.into(), asset),
            false => Cascades::default(),
        }
    }

    pub fn set_camera(
        &self,
        cmd: &mut CommandBuffer,
        screen: &Screen,
        frustum: &Frustum,
        cascades: &Cascades,
        range: LightRange,
    ) {
        let (Environment { sun_direction, sun_color, .. }, (slice_plane, growth)) =
            (self.environment, self.lights.slicing(frustum));
        let data = CameraLighting {
            to_sun_and_light_count: (-Vec3::from(sun_direction)).extend(self.lights.count as f32),
            sun_color_and_cascade_count: Vec3::from(sun_color).extend(cascades.count() as f32),
            ambient_color_and_slice_growth: self.sky.tint(&self.environment).extend(growth),
            slice_plane,
            camera: frustum.world_to_clip().transpose(),
            cascades: cascades.rows(),
            brightest_and_sharp_mips: Vec4::new(range.brightest, self.sky.sharp_mips() as f32, 0.0, 0.0),
        };
        self.lights.cluster(cmd.update_buffer(&self.camera, 0, bytemuck::bytes_of(&data)), screen);
    }
}

impl Environment {
    /// The same, with a unit vector for its direction.
    pub(super) fn checked(self) -> Result<Self> {
        brightness("sun_color", self.sun_color)?;
        brightness("ambient_color", self.ambient_color)?;
        brightness("sky_tint", self.sky_tint)?;
        Ok(Self { sun_direction: unit("sun_direction", self.sun_direction)?.into(), ..self })
    }
}
