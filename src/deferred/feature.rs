//! What a renderer feature is, and what its passes declare and get.

use bytemuck::CheckedBitPattern;
use serde::Deserialize;

use super::{Camera, PassQueue};
use crate::{Clear, Context, CullingResults, Id, Result};

/// The places in a camera's frame where passes run, in order.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, CheckedBitPattern, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RenderPassEvent {
    /// Before the sun's shadow casters.
    BeforeShadows = 0,
    /// After the sun's shadow casters.
    AfterShadows = 1,
    /// Before Pre-Z.
    BeforePrePasses = 2,
    /// After Pre-Z.
    AfterPrePasses = 3,
    /// Before the GBuffer.
    BeforeOpaques = 4,
    /// After the GBuffer.
    AfterOpaques = 5,
    /// Before the lighting, and the opaque objects that light themselves.
    BeforeLighting = 6,
    /// After the lighting, and the opaque objects that light themselves.
    AfterLighting = 7,
    /// Before the background.
    BeforeSkybox = 8,
    /// After the background.
    AfterSkybox = 9,
    /// Before the transparent objects.
    BeforeTransparents = 10,
    /// After the transparent objects.
    AfterTransparents = 11,
    /// Before exposure, bloom and tone mapping.
    BeforePostProcessing = 12,
    /// After exposure, bloom and tone mapping.
    AfterPostProcessing = 13,
}

/// `_CameraColor`: the camera's light, as RGBA half floats. After post-processing it is tone-mapped, and still linear.
pub fn camera_color() -> Id {
    id!("_CameraColor")
}

/// `_CameraDepth`: the camera's depth and stencil.
pub fn camera_depth() -> Id {
    id!("_CameraDepth")
}

/// `_GBuffer0` to `_GBuffer3`.
pub fn gbuffer() -> [Id; 4] {
    [id!("_GBuffer0"), id!("_GBuffer1"), id!("_GBuffer2"), id!("_GBuffer3")]
}

/// `_ShadowMap`: the atlas of the sun's cascades.
pub(super) fn shadow_map() -> Id {
    id!("_ShadowMap")
}

/// A pass for one camera. Its inputs and targets go by the names that shaders know them by: those of the pipeline, and
/// those from [`PassQueue::create_temporary`].
#[derive(Clone, Copy)]
pub struct RenderPass<'a> {
    /// For messages and profilers.
    pub name: Id,
    /// When it runs.
    pub event: RenderPassEvent,
    /// Orders the passes of one event, lowest first. Ties keep the order in which they were enqueued.
    pub offset: i32,
    /// What it samples. The camera's colour, if it is a target too, is read from a copy; depth is then read-only.
    pub inputs: &'a [Id],
    /// Its colour targets, which are set before it executes.
    pub colors: &'a [Id],
    /// Its depth target.
    pub depth: Option<Id>,
    /// What those are cleared to first.
    pub clear: Clear,
    /// Handed to [`RendererFeature::execute`], to tell the feature's passes apart.
    pub key: usize,
}

impl RenderPass<'_> {
    /// A pass with no inputs and no targets.
    pub fn new(name: impl Into<Id>, event: RenderPassEvent) -> Self {
        let (name, clear) = (name.into(), Clear::default());
        Self { name, event, offset: 0, inputs: &[], colors: &[], depth: None, clear, key: 0 }
    }
}

/// What a pass executes with. It records through the context, as a hand-written frame does, but does not submit.
#[derive(Clone, Copy)]
pub struct PassContext<'a> {
    /// The context that is rendering.
    pub context: &'a Context,
    /// The camera.
    pub camera: &'a Camera,
    /// Its place in the list that was given to `render`.
    pub camera_index: usize,
    /// What it sees, on the layers of its mask.
    pub results: CullingResults,
    /// The width and height of its targets, which is also `_CameraSize`.
    pub size: (u32, u32),
}

/// Adds passes of the host's to a pipeline. It is dropped when it is removed, or with the pipeline.
///
/// An error ends that render, and nothing of its frame is submitted. The next one starts afresh.
pub trait RendererFeature: Send {
    /// Enqueues this frame's passes for one camera, or none.
    fn add_passes(&mut self, camera: &Camera, camera_index: usize, queue: &mut PassQueue) -> Result<()>;

    /// Records the pass with this key. Its targets are set, and the camera's view is current.
    fn execute(&mut self, key: usize, pass: &PassContext) -> Result<()>;
}
