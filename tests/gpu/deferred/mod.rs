//! The ready pipeline. Most scenes are squares that face +Z, seen by a grid camera with one unit to a pixel.

mod assets;
mod built_in;
mod cameras;
mod capture;
mod cascades;
mod cut_outs;
mod exposure;
mod far_away;
mod features;
mod lighting;
mod post;
mod shadows;
mod sky;

use scoria::deferred::{self, DeferredPipeline, Environment, PipelineAsset, ToneMapping};
use scoria::glam::{Mat4, Vec3, vec3};
use scoria::*;

use crate::support::*;

const DARK: Environment =
    Environment { sun_direction: [0.0, 0.0, -1.0], sun_color: [0.0; 3], ambient_color: [0.0; 3], sky_tint: [1.0; 3] };

/// An asset that leaves light as it is.
fn plain() -> PipelineAsset {
    PipelineAsset { shadow_size: 256, bloom_intensity: 0.0, tone_mapping: ToneMapping::None, ..Default::default() }
}

/// A pipeline in the dark, and a float target.
struct Studio {
    pipeline: DeferredPipeline,
    target: Texture,
    gpu: Gpu,
}

impl Studio {
    fn new(width: u32, height: u32) -> Self {
        let gpu = Gpu::new();
        let mut pipeline = DeferredPipeline::new(&gpu, &plain()).unwrap();
        pipeline.set_environment(&DARK).unwrap();
        Self { pipeline, target: gpu.target("picture", width, height, Format::Rgba32f), gpu }
    }

    fn set_asset(&mut self, asset: PipelineAsset) {
        self.pipeline.set_asset(&self.gpu, &asset).unwrap();
    }

    /// Sets the plain asset, with these settings and features.
    fn load(&mut self, text: &str) {
        let text = format!("shadow_size = 256\nbloom_intensity = 0\ntone_mapping = 'none'\n{text}");
        self.set_asset(PipelineAsset::from_toml("test.toml", text.as_bytes()).unwrap());
    }

    /// A material that shows this much red, whatever the light.
    fn glow(&self, red: f32) -> Material {
        let material = self.gpu.standard([0.0, 0.0, 0.0, 1.0]);
        self.gpu.set_value(&material, "_EmissionColor", [red, 0.0, 0.0]).unwrap();
        material
    }

    fn add(&self, material: &Material, layer: u32, transform: Mat4) -> Renderer {
        let desc = RendererDesc::new(&self.gpu.quad, std::slice::from_ref(material), transform);
        self.gpu.create_renderer(&RendererDesc { layer, ..desc }).unwrap()
    }

    /// Covers some columns of a grid camera's top row.
    fn strip(&self, red: f32, layer: u32, columns: std::ops::Range<u32>, distance: f32) -> Renderer {
        let width = Mat4::from_scale(vec3(columns.len() as f32, 1.0, 1.0));
        self.add(&self.glow(red), layer, place(columns.start, 0, distance) * width)
    }

    fn camera(&self, camera: &Camera) -> deferred::Camera {
        deferred::Camera::new(camera.view(), &self.target)
    }

    /// The grid camera that fills the target.
    fn grid(&self) -> deferred::Camera {
        let (width, height) = self.gpu.texture_size(&(&self.target).into()).unwrap();
        self.camera(&Camera::grid(width, height))
    }

    fn try_render(&mut self, cameras: &[deferred::Camera]) -> Result<Statistics> {
        self.gpu.begin_frame(0.0)?;
        self.pipeline.render(&self.gpu, cameras)
    }

    #[track_caller]
    fn render(&mut self, cameras: &[deferred::Camera]) -> Image {
        self.try_render(cameras).unwrap();
        self.gpu.finish(&self.target)
    }

    /// The red that the grid camera sees.
    #[track_caller]
    fn reds(&mut self) -> Vec<f32> {
        self.render(&[self.grid()]).reds()
    }
}

/// A square about the Z axis.
fn square(side: f32, z: f32) -> Mat4 {
    Mat4::from_translation(vec3(-side / 2.0, -side / 2.0, z)) * Mat4::from_scale(vec3(side, side, 1.0))
}

/// The point of the plane at this Z that a pixel shows, and the direction from there to the eye.
fn seen_at(camera: &Camera, pixel: usize, z: f32) -> (Vec3, Vec3) {
    let ([left, right, bottom, top], width) = (camera.window, camera.width as usize);
    let x = left + (right - left) * ((pixel % width) as f32 + 0.5) / width as f32;
    let y = top + (bottom - top) * ((pixel / width) as f32 + 0.5) / camera.height as f32;
    let (start, along) = if camera.orthographic { (vec3(x, y, 0.0), -Vec3::Z) } else { (Vec3::ZERO, vec3(x, y, -1.0)) };
    let to_world = camera.world_to_view.inverse();
    let (start, along) = (to_world.transform_point3(start), to_world.transform_vector3(along));
    (start + along * (z - start.z) / along.z, -along.normalize())
}

/// A camera that sees the plane Z = 0 at a slant, with each kind of projection and in some conventions.
fn slanted_cameras() -> impl Iterator<Item = Camera> {
    let all = Camera { width: 48, height: 32, far: 30.0, ..Camera::at(vec3(1.0, -3.0, 9.0)) }.in_every_convention();
    all.into_iter().filter(|camera| camera.front_face == Winding::CounterClockwise).step_by(5)
}
