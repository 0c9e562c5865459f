//! Scoria, through its public, checked C ABI. Every frame records its commands afresh, as a host would.

#[macro_use]
pub mod calls;
pub mod crowd;
pub mod load;
pub mod painter;
pub mod pipeline;

use std::mem::MaybeUninit;
use std::ptr::null;

use anyhow::Result;
use scoria::ffi::*;
use scoria::{BatchingMode, Format, ScopeStatistics, Statistics, Subset};

use super::{Pass, Subject};
use crate::frame::image::{Image, Size, target_bytes};
use crate::frame::scene::{Frame, Scene};
use calls::{check, defaults};

#[derive(Clone, Copy, PartialEq)]
pub enum Shading {
    Plain,
    /// The materials sample two textures, which they all share.
    Textured,
    /// The same, and the meshes have skins.
    Skinned,
    /// Each material samples its own of the scene's textures.
    Mapped,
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
    /// Whether Pre-Z is drawn in two phases, which cull what is hidden.
    pub occlusion: bool,
    /// Whether submits are measured, and each frame reads the newest figures.
    pub profiling: bool,
}

impl Setup {
    /// That of the `frame` suite.
    pub const DEFERRED: Self = Self {
        passes: &[Pass::PreZ, Pass::GBuffer],
        shading: Shading::Plain,
        mode: BatchingMode::Indirect,
        chunk_size: None,
        occlusion: false,
        profiling: false,
    };
}

pub struct Scoria {
    context: ScoriaContext,
    /// What `begin_frame` is given.
    pub time: f64,
    /// While profiling, the last figures that a frame read.
    pub profile: Option<ScopeStatistics>,
    loaded: load::Loaded,
    movers: Vec<ScoriaRenderer>,
    /// The objects that the last frame replaced. `movers` holds their new renderers until the next are named.
    replaced: Vec<u32>,
    descs: Vec<ScoriaRendererDesc>,
    history: Option<ScoriaOcclusionHistory>,
    cmd: ScoriaCommandBuffer,
    size: Size,
    colors: [ScoriaTexture; 3],
    depth: ScoriaTexture,
    view: ScoriaView,
    drawing: ScoriaDrawingSettings,
    filtering: ScoriaFilteringSettings,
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
        call!(scoria_context_set_profiling(context, setup.profiling.into()))?;
        let target = |format| load::create_target(context, format, scene.size);
        Ok(Self {
            context,
            time: 0.0,
            profile: setup.profiling.then(Default::default),
            loaded: load::load(context, scene, setup)?,
            movers: Vec::new(),
            replaced: Vec::new(),
            descs: Vec::new(),
            history: setup.occlusion.then(|| get!(scoria_occlusion_history_create(context))).transpose()?,
            size: scene.size,
            cmd: get!(scoria_cmd_acquire(context, c"frame".as_ptr()))?,
            colors: [target(Format::Rgba8Srgb)?, target(Format::Rgb10a2)?, target(Format::Rgba8)?],
            depth: target(Format::Depth)?,
            view: ScoriaView { reversed_z: 1, ..defaults(scoria_view_init) },
            drawing: ScoriaDrawingSettings { pass_tag_count: 1, ..defaults(scoria_drawing_settings_init) },
            filtering: defaults(scoria_filtering_settings_init),
            passes: setup.passes.iter().map(|&pass| (pass, load::tag(pass))).collect(),
        })
    }

    /// Moves or replaces the movers, in bulk.
    fn update(&mut self, frame: &Frame) -> Result<()> {
        let (movers, count, rows) = (self.movers.as_mut_ptr(), self.movers.len(), frame.transforms.as_ptr().cast());
        if frame.replacements.is_empty() {
            return call!(scoria_renderers_set_transforms_3x4(movers.cast_const(), count, 0, rows, 0));
        }
        call!(scoria_renderers_destroy(movers.cast_const(), count, 0))?;
        self.descs.clear();
        self.descs.extend(self.loaded.describe(frame.replacements, frame.transforms));
        call!(scoria_renderers_create(self.context, self.descs.as_ptr(), count, 0, movers))
    }

    /// Submits a frame in which `draw` fills each pass.
    fn submit_with(
        &mut self,
        frame: &Frame,
        mut draw: impl FnMut(ScoriaCullingResults, &(Pass, ScoriaId)) -> Result<()>,
    ) -> Result<()> {
        let (context, cmd) = (self.context, self.cmd);
        call!(scoria_begin_frame(context, self.time))?;
        if let Some(whole) = &mut self.profile {
            get!(scoria_context_profile(context, 0, &raw mut *whole, 1, size_of::<ScopeStatistics>()))?;
        }
        self.update(frame)?;

        self.view.view = frame.camera.view.to_cols_array();
        self.view.projection = frame.camera.projection.to_cols_array();
        let results = match self.history {
            Some(history) => get!(scoria_cull_with_history(context, &raw const self.view, history))?,
            None => get!(scoria_cull(context, &raw const self.view))?,
        };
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
        for (object, &renderer) in self.replaced.drain(..).zip(&self.movers) {
            self.loaded.renderers[object as usize] = renderer;
        }
        self.replaced.extend(&frame.movers[..frame.replacements.len()]);
        self.movers.clear();
        self.movers.extend(frame.movers.iter().map(|&object| self.loaded.renderers[object as usize]));
    }

    fn submit(&mut self, frame: &Frame) -> Result<()> {
        let Self { context, drawing, filtering, history, .. } = *self;
        self.submit_with(frame, |results, (pass, tag)| {
            let drawing = ScoriaDrawingSettings { pass_tags: tag, ..drawing };
            let draw = |subset| {
                let filtering = ScoriaFilteringSettings { subset: MaybeUninit::new(subset), ..filtering };
                call!(scoria_draw_renderers(context, results, &raw const drawing, &raw const filtering))
            };
            match (history, pass) {
                (None, _) => draw(Subset::Frustum),
                (Some(_), Pass::PreZ) => {
                    draw(Subset::Early)?;
                    call!(scoria_resolve_occlusion(context, results))?;
                    draw(Subset::Late)
                }
                (Some(_), _) => draw(Subset::Unoccluded),
            }
        })
    }

    fn wait(&mut self) -> Result<()> {
        call!(scoria_context_wait_idle(self.context))
    }

    fn read(&mut self) -> Result<Image> {
        let target_bytes = target_bytes(self.size) as usize;
        let mut bytes = vec![0u8; target_bytes * self.colors.len()];
        for (color, out) in self.colors.into_iter().zip(bytes.chunks_mut(target_bytes)) {
            let readback = get!(scoria_request_texture_readback(self.context, color, 0, 0))?;
            call!(scoria_submit(self.context))?;
            call!(scoria_readback_read(readback, out.as_mut_ptr().cast(), out.len()))?;
        }
        Ok(Image::new(self.size, &bytes))
    }
}

impl Drop for Scoria {
    fn drop(&mut self) {
        scoria_context_destroy(self.context);
    }
}
