//! A host that draws a deferred frame through the C ABI, and allocates nothing of its own while it does.
//!
//! The first `IN_VIEW` objects stand before the camera, and all others behind it.

use std::ffi::CStr;
use std::mem::MaybeUninit;
use std::ptr::null;

use scoria::ffi::*;
use scoria::glam::camera::rh::proj::directx;
use scoria::glam::{Mat4, vec3};
use scoria::{BatchingMode, DepthTest, Format, ScopeStatistics, Semantic, Statistics, VertexFormat};

use crate::c_abi::{defaults, id, result};
use crate::support::{QUAD, compile, is_strict};

const IN_VIEW: usize = 100;
const MESHES: usize = 4;
const MATERIALS: usize = 25;

const LIGHTING_VERTEX: &str = r#"#version 450
    #include "scoria_vertex.glsl"
    layout(location = 0) out vec2 uv;
    void main() { uv = scoria_fullscreen(); }"#;
const LIGHTING_FRAGMENT: &str = r#"#version 450
    #include "scoria.glsl"
    SCORIA_GLOBALS { float _Light; };
    SCORIA_RESOURCE(0) uniform sampler2D _Albedo;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out float lit;
    void main() { lit = texture(_Albedo, uv).a * _Light; }"#;

fn place(object: usize, sway: f32) -> Mat4 {
    let z = if object < IN_VIEW { -12.0 } else { 12.0 };
    Mat4::from_translation(vec3((object % 10) as f32 - 5.0 + sway, (object / 10) as f32 - 5.0, z))
}

/// An object with resources of its own.
pub struct Prop(ScoriaMesh, ScoriaTexture, ScoriaBuffer, ScoriaMaterial, ScoriaRenderer);

impl Prop {
    pub fn destroy(self) {
        call!(scoria_mesh_release(self.0));
        call!(scoria_texture_release(self.1));
        call!(scoria_buffer_release(self.2));
        call!(scoria_material_release(self.3));
        call!(scoria_renderer_destroy(self.4));
    }
}

#[derive(Default)]
pub struct Host {
    pub size: (u32, u32),
    /// How many cameras draw each frame.
    pub cameras: usize,
    /// The flags that both passes are sorted by.
    pub sorting: u32,
    context: ScoriaContext,
    standard: ScoriaShader,
    lighting: ScoriaMaterial,
    meshes: Vec<ScoriaMesh>,
    materials: Vec<ScoriaMaterial>,
    renderers: Vec<ScoriaRenderer>,
    transforms: Vec<Mat4>,
    frames: u32,
    #[cfg(feature = "deferred")]
    pipeline: (ScoriaDeferredPipeline, ScoriaTexture),
}

impl Host {
    pub fn new(objects: usize) -> Self {
        let desc =
            ScoriaContextDesc { validation: 1, strict: is_strict().into(), ..defaults(scoria_context_desc_init) };
        let mut host = Self::default();
        (host.size, host.cameras, host.context) = ((32, 32), 1, get!(scoria_context_create(&desc)));
        host.standard = get!(scoria_shader_create_standard(host.context));
        host.lighting = host.lighting_material();
        host.meshes = (1..=MESHES).map(|triangles| host.mesh(triangles)).collect();
        host.materials = (0..MATERIALS).map(|_| get!(scoria_material_create(host.standard, null()))).collect();
        call!(scoria_material_set_keyword(host.materials[0], id(c"_ALPHATEST_ON"), 1));
        host.grow_to(objects);
        host
    }

    fn lighting_material(&self) -> ScoriaMaterial {
        let (vertex, fragment) = (compile("glsl", "vert", LIGHTING_VERTEX), compile("glsl", "frag", LIGHTING_FRAGMENT));
        let variant = ScoriaVariant {
            vertex: vertex.as_ptr().cast(),
            vertex_size: vertex.len(),
            fragment: fragment.as_ptr().cast(),
            fragment_size: fragment.len(),
            keywords: null(),
            keyword_count: 0,
            compute: std::ptr::null(),
            compute_size: 0,
        };
        let mut pass = defaults(scoria_pass_desc_init);
        (pass.tag, pass.variants, pass.variant_count) = (id(c"Lighting"), &variant, 1);
        (pass.depth_test, pass.depth_write) = (MaybeUninit::new(DepthTest::Always), 0);
        let desc = ScoriaShaderDesc { passes: &pass, pass_count: 1, ..defaults(scoria_shader_desc_init) };
        let shader = get!(scoria_shader_create(self.context, &desc));
        get!(scoria_material_create(shader, null()))
    }

    /// One triangle, and as many more as asked that have no area.
    fn mesh(&self, triangles: usize) -> ScoriaMesh {
        let mut positions = vec![[0f32; 3]; 3 * triangles];
        (positions[1][0], positions[2][1]) = (1.0, 1.0);
        let attribute = ScoriaVertexAttribute {
            semantic: MaybeUninit::new(Semantic::Position),
            format: MaybeUninit::new(VertexFormat::Float3),
            data: positions.as_ptr().cast(),
            stride: 0,
        };
        let mut desc = defaults(scoria_mesh_desc_init);
        (desc.vertex_count, desc.attributes, desc.attribute_count) = (positions.len() as u32, &attribute, 1);
        get!(scoria_mesh_create(self.context, &desc))
    }

    fn renderer(&self, mesh: ScoriaMesh, material: ScoriaMaterial, transform: Mat4) -> ScoriaRenderer {
        let mut desc = defaults(scoria_renderer_desc_init);
        (desc.mesh, desc.materials, desc.transform) = (mesh, &material, transform.to_cols_array());
        get!(scoria_renderer_create(self.context, &desc))
    }

    pub fn grow_to(&mut self, objects: usize) {
        for object in self.renderers.len()..objects {
            let (mesh, material) = (self.meshes[object % MESHES], self.materials[object % MATERIALS]);
            self.renderers.push(self.renderer(mesh, material, place(object, 0.0)));
        }
        self.transforms.resize(objects, Mat4::IDENTITY);
    }

    pub fn prop(&self) -> Prop {
        let desc = ScoriaTextureDesc { width: 64, height: 64, ..defaults(scoria_texture_desc_init) };
        let (mesh, texture) = (self.mesh(1000), get!(scoria_texture_create(self.context, &desc)));
        let buffer = get!(scoria_buffer_create(self.context, null(), null(), 16 << 10));
        let material = get!(scoria_material_create(self.standard, null()));
        call!(scoria_material_set_texture(material, id(c"_BaseMap"), texture, null()));
        Prop(mesh, texture, buffer, material, self.renderer(mesh, material, place(0, 0.5)))
    }

    /// Moves this many objects, spread evenly over all of them.
    pub fn move_objects(&mut self, count: usize) {
        let step = self.renderers.len() / count;
        for (mover, transform) in self.transforms[..count].iter_mut().enumerate() {
            *transform = place(mover * step, (self.frames % 8) as f32 / 8.0);
        }
        let (renderers, stride) = (self.renderers.as_ptr(), step * size_of::<ScoriaRenderer>());
        call!(scoria_renderers_set_transforms(renderers, count, stride, self.transforms.as_ptr().cast(), 0));
    }

    /// Also makes the second half of the objects in view static.
    pub fn set_batching(&self, mode: BatchingMode, chunk_size: f32) {
        call!(scoria_context_set_batching_mode(self.context, MaybeUninit::new(mode)));
        call!(scoria_context_set_static_batching(self.context, chunk_size));
        call!(scoria_renderers_set_static(&self.renderers[IN_VIEW / 2], IN_VIEW / 2, 0, 1));
    }

    /// Gives one material a value that it has not had before.
    pub fn change_material(&self) {
        call!(scoria_material_set_float(self.materials[1], id(c"_Metallic"), 1.0 / (self.frames + 1) as f32));
    }

    pub fn frame(&mut self) -> Statistics {
        self.record_frame();
        self.submit()
    }

    /// Draws a frame, and counts the pixels that show a surface lit by this very frame's global.
    pub fn lit_pixels(&mut self) -> usize {
        let lit = self.record_frame();
        let readback = get!(scoria_request_texture_readback(self.context, lit, 0, 0));
        self.submit();
        let mut pixels = vec![0f32; (self.size.0 * self.size.1) as usize];
        call!(scoria_readback_read(readback, pixels.as_mut_ptr().cast(), size_of_val(&pixels[..])));
        call!(scoria_readback_release(readback));
        pixels.iter().filter(|&&pixel| (pixel - self.frames as f32).abs() < 0.1).count()
    }

    pub fn set_profiling(&self) {
        call!(scoria_context_set_profiling(self.context, 1));
    }

    /// The figures of the newest submit that has finished.
    pub fn profile(&self) -> ScopeStatistics {
        let mut whole = ScopeStatistics::default();
        let _: usize = get!(scoria_context_profile(self.context, 0, &mut whole, 1, size_of::<ScopeStatistics>()));
        whole
    }

    /// How many unmoved objects have a corner in the last frame's view, which sways.
    pub fn count_in_view(&self) -> u64 {
        let ScoriaView { view, projection, .. } = self.view();
        let to_clip = Mat4::from_cols_array(&projection) * Mat4::from_cols_array(&view);
        let shows = |object, [x, y, z]: [f32; 3]| {
            (to_clip * place(object, 0.0)).project_point3(vec3(x, y, z)).abs().max_element() <= 1.0
        };
        (0..IN_VIEW).filter(|&object| QUAD.into_iter().any(|corner| shows(object, corner))).count() as u64
    }

    pub fn wait_idle(&self) {
        call!(scoria_context_wait_idle(self.context));
    }

    fn submit(&self) -> Statistics {
        call!(scoria_submit(self.context));
        self.statistics()
    }

    fn statistics(&self) -> Statistics {
        let mut statistics = Statistics::default();
        call!(scoria_context_statistics(self.context, &mut statistics, size_of::<Statistics>()));
        statistics
    }

    /// Executes what `record` puts in a command buffer from the pool.
    fn commands<T>(&self, name: &CStr, record: impl FnOnce(ScoriaCommandBuffer) -> T) -> T {
        let cmd = get!(scoria_cmd_acquire(self.context, name.as_ptr()));
        let result = record(cmd);
        call!(scoria_execute(self.context, cmd));
        call!(scoria_cmd_release(cmd));
        result
    }

    fn temporary(&self, cmd: ScoriaCommandBuffer, name: &CStr, format: Format) -> ScoriaTexture {
        get!(scoria_cmd_get_temporary(cmd, id(name), self.size.0, self.size.1, MaybeUninit::new(format)))
    }

    fn draw(&self, results: ScoriaCullingResults, pass: &CStr) {
        let (tag, mut drawing) = (id(pass), defaults(scoria_drawing_settings_init));
        (drawing.pass_tags, drawing.pass_tag_count, drawing.sorting) = (&tag, 1, self.sorting);
        let opaque = ScoriaFilteringSettings { max_queue: 2500, ..defaults(scoria_filtering_settings_init) };
        call!(scoria_draw_renderers(self.context, results, &drawing, &opaque));
    }

    fn record_frame(&mut self) -> ScoriaTexture {
        self.frames += 1;
        call!(scoria_begin_frame(self.context, f64::from(self.frames) / 60.0));
        let lit = self.commands(c"Output", |cmd| self.temporary(cmd, c"_Lit", Format::R32f));
        (0..self.cameras).for_each(|_| self.record_camera(lit));
        lit
    }

    fn view(&self) -> ScoriaView {
        let mut view = defaults(scoria_view_init);
        view.view = Mat4::from_rotation_y((self.frames as f32).sin() * 0.3).to_cols_array();
        view.projection = directx::perspective(1.0, 1.0, 0.1, 100.0).to_cols_array();
        view
    }

    fn record_camera(&self, lit: ScoriaTexture) {
        let results = get!(scoria_cull(self.context, &self.view()));

        let depth = self.commands(c"Pre-Z", |cmd| {
            let depth = self.temporary(cmd, c"_Depth", Format::Depth);
            call!(scoria_cmd_set_targets(cmd, null(), 0, &depth));
            call!(scoria_cmd_clear(cmd, SCORIA_CLEAR_DEPTH, null(), 0.0, 0));
            depth
        });
        self.draw(results, c"DepthOnly");

        let gbuffer = self.commands(c"GBuffer", |cmd| {
            let gbuffer = [
                self.temporary(cmd, c"_Albedo", Format::Rgba8Srgb),
                self.temporary(cmd, c"_Normal", Format::Rgb10a2),
                self.temporary(cmd, c"_Surface", Format::Rgba8),
                self.temporary(cmd, c"_Emission", Format::R11g11b10f),
            ];
            call!(scoria_cmd_set_targets(cmd, gbuffer.as_ptr(), gbuffer.len(), &depth));
            gbuffer
        });
        self.draw(results, c"GBuffer");

        self.commands(c"Deferred lighting", |cmd| {
            call!(scoria_cmd_set_global_float(cmd, id(c"_Light"), self.frames as f32));
            call!(scoria_cmd_set_targets(cmd, &lit, 1, null()));
            call!(scoria_cmd_draw_fullscreen(cmd, self.lighting, id(c"Lighting")));
            for target in gbuffer.into_iter().chain([depth]) {
                call!(scoria_cmd_release_temporary(cmd, target));
            }
        });
    }
}

#[cfg(feature = "deferred")]
impl Host {
    pub fn use_pipeline(&mut self, asset: &str) {
        let desc = ScoriaTextureDesc { width: 64, height: 64, target: 1, ..defaults(scoria_texture_desc_init) };
        self.pipeline =
            (get!(scoria_deferred_create(self.context, null())), get!(scoria_texture_create(self.context, &desc)));
        let asset = format!("shadow_size = 64\nocclusion_culling = true\n{asset}");
        call!(scoria_deferred_load_asset(self.pipeline.0, null(), asset.as_ptr().cast(), asset.len()));
        call!(scoria_deferred_set_lights(self.pipeline.0, [defaults(scoria_light_init); 40].as_ptr(), 40, 0));
    }

    /// Draws a frame with that pipeline, for up to two cameras.
    pub fn render(&mut self) -> Statistics {
        self.frames += 1;
        let (view, mut camera) = (self.view(), defaults(scoria_camera_init));
        (camera.view, camera.target.texture) = (&view, self.pipeline.1);
        (camera.viewport.width, camera.viewport.height) = self.size;
        call!(scoria_begin_frame(self.context, f64::from(self.frames) / 60.0));
        call!(scoria_deferred_render(self.pipeline.0, [camera; 2].as_ptr(), self.cameras, 0));
        self.statistics()
    }
}

impl Drop for Host {
    /// Destroying fails where the validation layer has said anything, then or before.
    fn drop(&mut self) {
        let status = scoria_context_destroy(self.context);
        if !std::thread::panicking() {
            result(status).unwrap();
        }
    }
}
