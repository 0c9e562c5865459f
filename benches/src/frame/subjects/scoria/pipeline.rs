//! The scene through the ready pipeline: the standard shader, lights, four cascades and the three built-in features.

use std::mem::MaybeUninit;
use std::ptr::null;

use anyhow::Result;
use scoria::ffi::*;
use scoria::{Statistics, deferred::LightType};

use super::calls::{check, defaults, id};
use super::load::create_mesh;
use crate::frame::image::{SIZE, TARGET_BYTES};
use crate::frame::scene::{self, Camera, Scene};

const ASSET: &str = r#"
shadow_size = 256
shadow_distance = 200
opaque_layers = [0, 1, 2]
feature = [
    { type = "occlusion_highlight", name = "highlight", layers = [1] },
    { type = "outline", name = "outline", layers = [2], width = 1 },
    { type = "render_objects", name = "objects", layers = [3], field_of_view = 40 },
]"#;
const LIGHTS: usize = 1000;
/// Of this many objects, each feature's layer has one.
const FEATURED: usize = 100;

pub struct Pipeline {
    context: ScoriaContext,
    pipeline: ScoriaDeferredPipeline,
    camera: ScoriaCamera,
}

impl Pipeline {
    pub fn new(scene: &Scene) -> Result<Self> {
        let context = get!(scoria_context_create(null()))?;
        let desc = ScoriaTextureDesc { width: SIZE, height: SIZE, target: 1, ..defaults(scoria_texture_desc_init) };
        let mut camera = defaults(scoria_camera_init);
        camera.target.texture = get!(scoria_texture_create(context, &raw const desc))?;
        let pipeline = get!(scoria_deferred_create(context, null()))?;
        call!(scoria_deferred_load_asset(pipeline, c"asset".as_ptr(), ASSET.as_ptr().cast(), ASSET.len()))?;

        // The lights are spread as objects are.
        let lights = Scene::new(LIGHTS).transforms.into_iter().enumerate().map(|(number, rows)| ScoriaLight {
            light_type: MaybeUninit::new([LightType::Point, LightType::Spot][number % 2]),
            position: rows.map(|row| row[3] + 3.0),
            color: [0, 1, 2].map(|channel| 100.0 * scene.materials[number % scene::MATERIALS].color[channel]),
            range: 20.0,
            ..defaults(scoria_light_init)
        });
        call!(scoria_deferred_set_lights(pipeline, Vec::from_iter(lights).as_ptr(), LIGHTS, 0))?;
        add_objects(context, scene).map(|()| Self { context, pipeline, camera })
    }

    pub fn render(&mut self, camera: &Camera) -> Result<()> {
        let (view, projection) = (camera.view.to_cols_array(), camera.projection.to_cols_array());
        let view = ScoriaView { view, projection, reversed_z: 1, ..defaults(scoria_view_init) };
        let camera = ScoriaCamera { view: &view, ..self.camera };
        call!(scoria_begin_frame(self.context, 0.0))?;
        call!(scoria_deferred_render(self.pipeline, &raw const camera, 1, 0))
    }

    pub fn wait(&mut self) -> Result<()> {
        call!(scoria_context_wait_idle(self.context))
    }

    /// Those of the last render, and then its pixels.
    pub fn read(&self) -> Result<(Statistics, Vec<u8>)> {
        let (mut statistics, mut bytes) = (Statistics::default(), vec![0; TARGET_BYTES as usize]);
        call!(scoria_context_statistics(self.context, &raw mut statistics, size_of::<Statistics>()))?;
        let readback = get!(scoria_request_texture_readback(self.context, self.camera.target.texture, 0, 0))?;
        call!(scoria_submit(self.context))?;
        call!(scoria_readback_read(readback, bytes.as_mut_ptr().cast(), bytes.len()))?;
        Ok((statistics, bytes))
    }
}

fn add_objects(context: ScoriaContext, scene: &Scene) -> Result<()> {
    let shader = get!(scoria_shader_create_standard(context))?;
    let meshes = scene.meshes.iter().map(|mesh| create_mesh(context, mesh, 0)).collect::<Result<Vec<_>>>()?;
    let materials = scene.materials.iter().map(|values| {
        let material = get!(scoria_material_create(shader, null()))?;
        call!(scoria_material_set_vector(material, id(c"_BaseColor"), values.color.as_ptr(), 4)).map(|()| material)
    });
    let materials = materials.collect::<Result<Vec<_>>>()?;
    let objects = scene.objects.iter().zip(&scene.transforms).enumerate();
    let descs = Vec::from_iter(objects.map(|(number, (object, rows))| ScoriaRendererDesc {
        mesh: meshes[object.mesh],
        materials: &materials[object.material],
        transform: scene::matrix(rows),
        layer: Some(number % FEATURED).filter(|&layer| layer <= 3).unwrap_or(0) as u32,
        ..defaults(scoria_renderer_desc_init)
    }));
    let mut renderers = vec![ScoriaRenderer::default(); descs.len()];
    call!(scoria_renderers_create(context, descs.as_ptr(), descs.len(), 0, renderers.as_mut_ptr()))
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        scoria_context_destroy(self.context);
    }
}
