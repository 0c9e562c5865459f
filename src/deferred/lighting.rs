//! All the light in a scene, and the globals through which `scoria_lighting.glsl` and `.hlsl` read it.

use bytemuck::{Pod, Zeroable};

use super::cascades::{self, Cascade, Cascades};
use super::environment::Sky;
use super::exposure::LightRange;
use super::frustum::Frustum;
use super::lights::{Lights, brightness, unit};
use super::screen::Screen;
use super::shadows::ShadowAtlas;
use super::{Camera, Environment, PipelineAsset};
use crate::glam::{DMat4, DVec3, DVec4, Mat4, Vec3, Vec4};
use crate::{Buffer, CommandBuffer, Context, Result, Shader};

/// `scoria/lights.inc` reads it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct CameraLighting {
    to_sun_and_light_count: Vec4,
    sun_color_and_cascade_count: Vec4,
    ambient_color_and_slice_growth: Vec4,
    /// Bundles of 0.1 light world positions.
    clusters_in_world: ClusterPlanes,
    cascades_in_world: [[Vec4; 5]; 4],
    brightest_sharp_mips_and_shadow_biases: Vec4,
    /// The rest take positions that are measured from this origin.
    origin_and_shadow_softness: Vec4,
    clusters: ClusterPlanes,
    cascades: [[Vec4; 4]; 4],
}

/// What finds a position's cluster.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ClusterPlanes {
    slice_plane: Vec4,
    /// To the camera's clip space, by rows.
    camera: Mat4,
}

impl ClusterPlanes {
    fn new(frustum: &Frustum, slice_plane: DVec4, origin: DVec3) -> Self {
        let to_world = DMat4::from_translation(origin);
        let camera = (frustum.world_to_clip() * to_world).transpose().as_mat4();
        Self { slice_plane: (to_world.transpose() * slice_plane).as_vec4(), camera }
    }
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

    /// `earlier` are the camera's cascades in the frame before.
    pub fn cascades(&self, camera: &Camera, frustum: &Frustum, asset: &PipelineAsset, earlier: &[Cascade]) -> Cascades {
        match camera.shadows && self.environment.sun_color != [0.0; 3] {
            true => cascades::fit(frustum, self.environment.sun_direction.into(), asset, earlier),
            false => Cascades::new(),
        }
    }

    pub fn set_camera(
        &self,
        cmd: &mut CommandBuffer,
        screen: &Screen,
        asset: &PipelineAsset,
        frustum: &Frustum,
        shadows: &ShadowAtlas,
        range: LightRange,
    ) {
        let Environment { sun_direction, sun_color, .. } = self.environment;
        let ((slice_plane, growth), origin) = (self.lights.slicing(frustum), frustum.position());
        let data = CameraLighting {
            to_sun_and_light_count: (-Vec3::from(sun_direction)).extend(self.lights.count as f32),
            sun_color_and_cascade_count: Vec3::from(sun_color).extend(shadows.cascade_count() as f32),
            ambient_color_and_slice_growth: self.sky.tint(&self.environment).extend(growth),
            clusters_in_world: ClusterPlanes::new(frustum, slice_plane, DVec3::ZERO),
            cascades_in_world: shadows.world_rows(),
            brightest_sharp_mips_and_shadow_biases: Vec4::new(
                range.brightest,
                self.sky.sharp_mips() as f32,
                asset.shadow_depth_bias,
                asset.shadow_normal_bias,
            ),
            origin_and_shadow_softness: origin.extend(asset.shadow_softness),
            clusters: ClusterPlanes::new(frustum, slice_plane, origin.as_dvec3()),
            cascades: shadows.relative_rows(origin.as_dvec3()),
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
