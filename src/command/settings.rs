//! What `draw_renderers` draws, and how.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use crate::base::{Id, MAX_PASS_TAGS, Result, ensure};
use crate::shader::DepthState;

/// How renderers are drawn.
#[derive(Clone, Copy)]
pub struct DrawingSettings<'a> {
    /// LightMode tags, in order. Each shader draws with the first that it has; with none, its objects are skipped.
    pub pass_tags: &'a [Id],
    /// Replaces the depth state of every pass.
    pub depth: Option<DepthState>,
}

impl<'a> DrawingSettings<'a> {
    /// Draws with the passes' own state.
    pub fn new(pass_tags: &'a [Id]) -> Self {
        Self { pass_tags, depth: None }
    }
}

/// Which of the visible renderers are drawn. The default is all of them.
#[derive(Clone, Debug)]
pub struct FilteringSettings {
    /// The render queues of the materials that are drawn.
    pub queues: RangeInclusive<i32>,
    /// Bit `n` selects layer `n`.
    pub layer_mask: u32,
}

impl FilteringSettings {
    /// Unity's opaque queues, up to 2500, on every layer.
    pub const OPAQUE: Self = Self { queues: i32::MIN..=2500, layer_mask: u32::MAX };
}

impl Default for FilteringSettings {
    fn default() -> Self {
        Self { queues: i32::MIN..=i32::MAX, layer_mask: u32::MAX }
    }
}

pub(crate) type PassTags = SmallVec<[Id; MAX_PASS_TAGS]>;

/// One checked call of `draw_renderers`.
#[derive(Clone)]
pub(crate) struct DrawRequest {
    /// The place of its camera in the stream.
    pub camera: usize,
    pub tags: PassTags,
    pub depth: Option<DepthState>,
    pub filter: FilteringSettings,
}

impl DrawRequest {
    pub fn new(camera: usize, drawing: &DrawingSettings, filter: &FilteringSettings) -> Result<Self> {
        let (count, queues) = (drawing.pass_tags.len(), &filter.queues);
        ensure!(count > 0, InvalidArgument, "the drawing settings name no pass tag");
        ensure!(count <= MAX_PASS_TAGS, LimitExceeded, "{count} pass tags were given; the limit is {MAX_PASS_TAGS}");
        ensure!(!queues.is_empty(), InvalidArgument, "the queue range {queues:?} is empty");
        Ok(Self { camera, tags: SmallVec::from_slice(drawing.pass_tags), depth: drawing.depth, filter: filter.clone() })
    }
}
