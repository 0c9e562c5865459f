//! Scoria, through its public, checked C ABI. Every frame records its commands afresh, as a host would.

#[macro_use]
mod calls;
pub mod crowd;
mod load;
pub mod painter;
pub mod pipeline;

use std::mem::MaybeUninit;
use std::ptr::null;

use anyhow::Result;
use scoria::ffi::*;
use scoria::{BatchingMode, Format, Statistics};

use super::{Pass, Subject};
use crate::frame::image::{IMAGE_BYTES, Image, SIZE, TARGET_BYTES};
use crate::frame::scene::{Frame, Scene};
use calls::{check, defaults};

#[derive(Clone, Copy, PartialEq)]
pub enum Shading {
    Plain,
    /// The materials sample two textures, which they all share.
    Textured,
    /// The same, and the meshes have skins.
    Skinned,
    /// The colour is a per-object value.
    PerObject,
}

/// How a suite has its scene drawn.
pub struct Setup {
    pub passes: &'static [Pass],
    pub shading: Shading,
    pub mode: BatchingMode,
    /// With this, all renderers are static, and are merged in cells of this side.
    pub chunk_size: Option<f32>,
}

impl Setup {
    /// That of the `frame` suite.
    pub const DEFERRED: Self = Self {
        passes: &[Pass::PreZ, Pass::GBuffer],
        shading: Shading::Plain,
        mode: BatchingMode::Indirect,
        chunk_size: None,
    };
}

pub struct Scoria {
    context: ScoriaContext,
    /// What `begin_frame` is given.
    pub time: f64,
    loaded: load::Loaded,
    movers: Vec<ScoriaRenderer>,
    cmd: ScoriaCommandBuffer,
    colors: [ScoriaTexture; 3],
    depth: ScoriaTexture,
    view: ScoriaView,
    drawing: ScoriaDrawingSettings,
    passes: Vec<(Pass, ScoriaId)>,
}

pub fn create(scene: &Scene) -> Result<Box<dyn Subject>> {
    Ok(Box::new(Scoria::new(scene, &Setup::DEFERRED)?))
}

impl Scoria {
    pub fn new(scene: &Scene, setup: &Setup) -> Result<Self> {
        let context = get!(scoria_context_create(null()))?;
        call!(scoria_context_set_batching_mode(context, MaybeUninit::new(setup.mode)))?;
        call!(scoria_context_set_static_batching(context, setup.chunk_size.unwrap_or(0.0)))?;
        let target = |format| {
            let desc = defaults(scoria_texture_desc_init);
            let desc =
                ScoriaTextureDesc { format: MaybeUninit::new(format), width: SIZE, height: SIZE, target: 1, ..desc };
            get!(scoria_texture_create(context, &raw const desc))
        };
        Ok(Self {
            context,
            time: 0.0,
            loaded: load::load(context, scene, setup)?,
            movers: Vec::new(),
            cmd: get!(scoria_cmd_acquire(context, c"frame".as_ptr()))?,
            colors: [target(Format::Rgba8Srgb)?, target(Format::Rgb10a2)?, target(Format::Rgba8)?],
            depth: target(Format::Depth)?,
            view: ScoriaView { reversed_z: 1, ..defaults(scoria_view_init) },
            drawing: ScoriaDrawingSettings { pass_tag_count: 1, ..defaults(scoria_drawing_settings_init) },
            passes: setup.passes.iter().map(|&pass| (pass, load::tag(pass))).collect(),
        })
    }

    /// Submits a frame in which `draw` fills each pass.
    fn submit_with(
        &mut self,
        frame: &Frame,
        mut draw: impl FnMut(ScoriaCullingResults, &(Pass, ScoriaId)) -> Result<()>,
    ) -> Result<()> {
        let (context, cmd) = (self.context, self.cmd);
        call!(scoria_begin_frame(context, self.time))?;
        let (movers, rows) = (&self.movers, frame.transforms.as_ptr().cast());
        call!(scoria_renderers_set_transforms_3x4(movers.as_ptr(), movers.len(), 0, rows, 0))?;

        self.view.view = frame.camera.view.to_cols_array();
        self.view.projection = frame.camera.projection.to_cols_array();
        let results = get!(scoria_cull(context, &raw const self.view))?;
        for pass in &self.passes {
            let (colors, clear) = match pass.0 {
                Pass::PreZ => (0, SCORIA_CLEAR_DEPTH),
                Pass::GBuffer => (3, SCORIA_CLEAR_COLOR),
                Pass::Blended => (3, SCORIA_CLEAR_COLOR | SCORIA_CLEAR_DEPTH),
            };
            call!(scoria_cmd_reset(cmd))?;
            call!(scoria_cmd_set_targets(cmd, self.colors.as_ptr(), colors, &raw const self.depth))?;
            call!(scoria_cmd_clear(cmd, clear, null(), 0.0, 0))?;
            call!(scoria_execute(context, cmd))?;
            draw(results, pass)?;
        }
        call!(scoria_submit(context))
    }

    /// Those of the last submit.
    pub fn statistics(&self) -> Result<Statistics> {
        let mut statistics = Statistics::default();
        call!(scoria_context_statistics(self.context, &raw mut statistics, size_of::<Statistics>()))?;
        Ok(statistics)
    }
}

impl Subject for Scoria {
    fn name_movers(&mut self, frame: &Frame) {
        self.movers.clear();
        self.movers.extend(frame.movers.iter().map(|&object| self.loaded.renderers[object as usize]));
    }

    fn submit(&mut self, frame: &Frame) -> Result<()> {
        let (context, defaults) = (self.context, self.drawing);
        self.submit_with(frame, |results, (_, tag)| {
            let drawing = ScoriaDrawingSettings { pass_tags: tag, ..defaults };
            call!(scoria_draw_renderers(context, results, &raw const drawing, null()))
        })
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
