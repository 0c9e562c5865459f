//! Scoria, through its public, checked C ABI. Every frame records its commands afresh, as a host would.

use std::ffi::CStr;
use std::hint::black_box;
use std::mem::MaybeUninit;
use std::ptr::null;

use anyhow::{Result, ensure};
use scoria::ffi::*;
use scoria::{DepthTest, Format, IndexType, Semantic, Status, VertexFormat};

use super::{Subject, scoria_shaders};
use crate::frame::image::{IMAGE_BYTES, Image, SIZE, TARGET_BYTES};
use crate::frame::scene::{self, Frame, Scene};

/// Calls through a pointer that the optimiser cannot see through, as a host of the shared library does.
macro_rules! call {
    ($function:ident($($argument:expr),*)) => {{
        let function: unsafe extern "C" fn($(call!(@infer $argument)),*) -> Status = $function;
        // SAFETY: every pointer passed in this file is to a live value, with that value's own count or size.
        check(unsafe { black_box(function)($($argument),*) })
    }};
    (@infer $argument:expr) => { _ };
}

/// The same, for a function whose last argument is its result.
macro_rules! get {
    ($function:ident($($argument:expr),*)) => {{
        let mut out = Default::default();
        call!($function($($argument,)* &raw mut out)).map(|()| out)
    }};
}

fn check(status: Status) -> Result<()> {
    // SAFETY: the message is a C string that lasts until the next failure.
    ensure!(status == Status::Ok, "{:?}", unsafe { CStr::from_ptr(scoria_last_error()) });
    Ok(())
}

fn defaults<T>(init: unsafe extern "C" fn(*mut T, usize) -> Status) -> T {
    let mut value = MaybeUninit::uninit();
    // SAFETY: an initialiser writes the whole of its struct.
    unsafe {
        assert_eq!(init(value.as_mut_ptr(), size_of::<T>()), Status::Ok);
        value.assume_init()
    }
}

fn id(name: &CStr) -> ScoriaId {
    // SAFETY: the name is a C string.
    unsafe { scoria_id(name.as_ptr()) }
}

struct Scoria {
    context: ScoriaContext,
    renderers: Vec<ScoriaRenderer>,
    movers: Vec<ScoriaRenderer>,
    cmd: ScoriaCommandBuffer,
    colors: [ScoriaTexture; 3],
    depth: ScoriaTexture,
    view: ScoriaView,
    drawing: ScoriaDrawingSettings,
    /// Pre-Z, then GBuffer.
    pass_tags: [ScoriaId; 2],
}

pub fn create(scene: &Scene) -> Result<Box<dyn Subject>> {
    let context = get!(scoria_context_create(null()))?;
    let pass_tags = [id(c"DepthOnly"), id(c"GBuffer")];
    let target = |format| {
        let desc = defaults(scoria_texture_desc_init);
        let desc = ScoriaTextureDesc { format: MaybeUninit::new(format), width: SIZE, height: SIZE, target: 1, ..desc };
        get!(scoria_texture_create(context, &raw const desc))
    };
    Ok(Box::new(Scoria {
        context,
        renderers: create_renderers(context, scene, create_shader(context, pass_tags)?)?,
        movers: Vec::new(),
        cmd: get!(scoria_cmd_acquire(context, c"frame".as_ptr()))?,
        colors: [target(Format::Rgba8Srgb)?, target(Format::Rgb10a2)?, target(Format::Rgba8)?],
        depth: target(Format::Depth)?,
        view: ScoriaView { reversed_z: 1, ..defaults(scoria_view_init) },
        drawing: ScoriaDrawingSettings { pass_tag_count: 1, ..defaults(scoria_drawing_settings_init) },
        pass_tags,
    }))
}

fn create_shader(context: ScoriaContext, [depth_tag, gbuffer_tag]: [ScoriaId; 2]) -> Result<ScoriaShader> {
    let code = scoria_shaders();
    let variant = |vertex: &[u32], fragment: Option<&[u32]>| ScoriaVariant {
        vertex: vertex.as_ptr().cast(),
        vertex_size: size_of_val(vertex),
        fragment: fragment.map_or(null(), |words| words.as_ptr().cast()),
        fragment_size: fragment.map_or(0, size_of_val),
        keywords: null(),
        keyword_count: 0,
        compute: std::ptr::null(),
        compute_size: 0,
    };
    let (depth, gbuffer) = (variant(&code[0], None), variant(&code[1], Some(&code[2])));
    let pass = ScoriaPassDesc { variant_count: 1, ..defaults(scoria_pass_desc_init) };
    let equal = ScoriaPassDesc { depth_test: MaybeUninit::new(DepthTest::Equal), depth_write: 0, ..pass };
    let passes = [
        ScoriaPassDesc { light_mode: depth_tag, variants: &depth, ..pass },
        ScoriaPassDesc { light_mode: gbuffer_tag, variants: &gbuffer, ..equal },
    ];
    let desc = ScoriaShaderDesc { passes: passes.as_ptr(), pass_count: 2, ..defaults(scoria_shader_desc_init) };
    get!(scoria_shader_create(context, &raw const desc))
}

fn create_mesh(context: ScoriaContext, mesh: &scene::Mesh) -> Result<ScoriaMesh> {
    let attributes = [(Semantic::Position, &mesh.positions), (Semantic::Normal, &mesh.normals)];
    let attributes = attributes.map(|(semantic, values)| ScoriaVertexAttribute {
        semantic: MaybeUninit::new(semantic),
        format: MaybeUninit::new(VertexFormat::Float3),
        data: values.as_ptr().cast(),
        stride: 0,
    });
    let desc = ScoriaMeshDesc {
        vertex_count: mesh.positions.len() as u32,
        attributes: attributes.as_ptr(),
        attribute_count: attributes.len() as u32,
        indices: mesh.indices.as_ptr().cast(),
        index_count: mesh.indices.len() as u32,
        index_type: MaybeUninit::new(IndexType::U16),
        ..defaults(scoria_mesh_desc_init)
    };
    get!(scoria_mesh_create(context, &raw const desc))
}

fn create_material(shader: ScoriaShader, values: &scene::Material) -> Result<ScoriaMaterial> {
    let material = get!(scoria_material_create(shader, null()))?;
    call!(scoria_material_set_vector(material, id(c"_Color"), values.color.as_ptr(), 4))?;
    call!(scoria_material_set_vector(material, id(c"_Surface"), values.surface.as_ptr(), 4))?;
    Ok(material)
}

fn create_renderers(context: ScoriaContext, scene: &Scene, shader: ScoriaShader) -> Result<Vec<ScoriaRenderer>> {
    let meshes = scene.meshes.iter().map(|mesh| create_mesh(context, mesh)).collect::<Result<Vec<_>>>()?;
    let materials = scene.materials.iter().map(|values| create_material(shader, values)).collect::<Result<Vec<_>>>()?;
    let desc = defaults(scoria_renderer_desc_init);
    let descs = scene.objects.iter().zip(&scene.transforms).map(|(object, rows)| {
        let transform = scene::matrix(rows);
        ScoriaRendererDesc { mesh: meshes[object.mesh], materials: &materials[object.material], transform, ..desc }
    });
    let descs: Vec<_> = descs.collect();
    let mut renderers = vec![ScoriaRenderer::default(); descs.len()];
    call!(scoria_renderers_create(context, descs.as_ptr(), descs.len(), 0, renderers.as_mut_ptr()))?;
    Ok(renderers)
}

impl Subject for Scoria {
    fn name_movers(&mut self, frame: &Frame) {
        self.movers.clear();
        self.movers.extend(frame.movers.iter().map(|&object| self.renderers[object as usize]));
    }

    fn submit(&mut self, frame: &Frame) -> Result<()> {
        let (context, cmd) = (self.context, self.cmd);
        call!(scoria_begin_frame(context, 0.0))?;
        let (movers, rows) = (&self.movers, frame.transforms.as_ptr().cast());
        call!(scoria_renderers_set_transforms_3x4(movers.as_ptr(), movers.len(), 0, rows, 0))?;

        self.view.view = frame.camera.view.to_cols_array();
        self.view.projection = frame.camera.projection.to_cols_array();
        let results = get!(scoria_cull(context, &raw const self.view))?;
        for (tag, (colors, clear)) in self.pass_tags.iter().zip([(0, SCORIA_CLEAR_DEPTH), (3, SCORIA_CLEAR_COLOR)]) {
            call!(scoria_cmd_reset(cmd))?;
            call!(scoria_cmd_set_targets(cmd, self.colors.as_ptr(), colors, &raw const self.depth))?;
            call!(scoria_cmd_clear(cmd, clear, null(), 0.0, 0))?;
            call!(scoria_execute(context, cmd))?;
            let drawing = ScoriaDrawingSettings { pass_tags: tag, ..self.drawing };
            call!(scoria_draw_renderers(context, results, &raw const drawing, null()))?;
        }
        call!(scoria_submit(context))
    }

    fn wait(&mut self) -> Result<()> {
        call!(scoria_context_wait_idle(self.context))
    }

    fn read(&mut self) -> Result<Image> {
        let mut bytes = vec![0u8; IMAGE_BYTES as usize];
        for (color, out) in self.colors.into_iter().zip(bytes.chunks_mut(TARGET_BYTES as usize)) {
            let readback = get!(scoria_request_texture_readback(self.context, color, 0, 0))?;
            call!(scoria_submit(self.context))?;
            call!(scoria_readback_read(readback, out.as_mut_ptr().cast(), out.len()))?;
        }
        Ok(Image::new(&bytes))
    }
}

impl Drop for Scoria {
    fn drop(&mut self) {
        scoria_context_destroy(self.context);
    }
}
