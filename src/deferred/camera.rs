//! What the host says about each picture that it wants.

use bytemuck::CheckedBitPattern;
use serde::Deserialize;

use crate::{Context, Rect, Result, Slice, View};

/// The cameras of one render.
pub const MAX_CAMERAS: usize = 256;

/// What a camera is for. The pipeline treats all alike, and features choose among them.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CameraType {
    /// What the player sees.
    Game = 0,
    /// An editor's view of the scene.
    Editor = 1,
    /// A thumbnail, or an inspector's picture.
    Preview = 2,
    /// A mirror, or a face of a reflection probe.
    Reflection = 3,
}

impl CameraType {
    /// Its bit in a mask of camera types.
    pub fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// What a camera shows in place of the lit image. Its frame then ends before the lighting.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
pub enum DebugView {
    /// The lit image.
    None = 0,
    /// The square root of the depth: 1 at the near plane, and 0 at the far plane.
    Depth = 1,
    /// The base colour.
    Albedo = 2,
    /// The world normal, with -1 to 1 as 0 to 1.
    Normal = 3,
    /// The roughness.
    Roughness = 4,
    /// How metallic the surface is.
    Metallic = 5,
    /// The ambient occlusion.
    Occlusion = 6,
    /// The emission.
    Emission = 7,
    /// Grey for standard, red for skin, green for hair, blue for eyes and white for unlit.
    ShadingModel = 8,
}

/// One picture to render.
#[derive(Clone)]
pub struct Camera {
    /// Where it is, and its projection.
    pub view: View,
    /// What it draws to. The colours are linear, so an 8-bit target should be sRGB.
    pub target: Slice,
    /// The part of the target that it fills, or with `None` all of it. A temporary target needs one.
    pub viewport: Option<Rect>,
    /// Lower orders render first, and ties keep their place in the list.
    pub order: i32,
    /// For features to filter on.
    pub camera_type: CameraType,
    /// Bit `n` shows layer `n`, and its shadows.
    pub layer_mask: u32,
    /// An overlay has no background, and is blended over what the target holds.
    pub overlay: bool,
    /// Whether the background is the sky, where the pipeline has one.
    pub skybox: bool,
    /// The background otherwise, with its alpha multiplied in. It is post-processed with the rest.
    pub background: [f32; 4],
    /// Whether the sun casts shadows in it.
    pub shadows: bool,
    /// Whether it has exposure, bloom and tone mapping.
    pub post_processing: bool,
    /// What post-processing first multiplies its light by.
    pub exposure: f32,
    /// What it shows in place of the lit image.
    pub debug_view: DebugView,
}

impl Camera {
    /// A game camera that shows every layer in all of its target, with shadows and post-processing.
    pub fn new(view: View, target: impl Into<Slice>) -> Self {
        Self {
            view,
            target: target.into(),
            viewport: None,
            order: 0,
            camera_type: CameraType::Game,
            layer_mask: u32::MAX,
            overlay: false,
            skybox: true,
            background: [0.0, 0.0, 0.0, 1.0],
            shadows: true,
            post_processing: true,
            exposure: 1.0,
            debug_view: DebugView::None,
        }
    }

    pub(crate) fn expect_count(count: usize) -> Result<()> {
        super::expect_at_most(MAX_CAMERAS, count, "cameras")
    }

    /// Checks it, and gives the size of its own targets.
    pub(super) fn render_size(&self, context: &Context, scale: f32) -> Result<(u32, u32)> {
        let &Self { exposure, background, .. } = self;
        require!((0.0..f32::INFINITY).contains(&exposure), "its exposure is {exposure}");
        require!(background.iter().all(|channel| channel.is_finite()), "its background is {background:?}");
        let [width, height] = match self.viewport {
            Some(Rect { width, height, .. }) => [width, height],
            None => <[u32; 2]>::from(context.texture_size(&self.target.target)?)
                .map(|side| side.unbounded_shr(self.target.mip).max(1)),
        };
        require!(width > 0 && height > 0, "its viewport is {width}×{height}");
        Ok([width, height].map(|side| (side as f32 * scale).round().max(1.0) as u32).into())
    }
}
