//! What `draw_renderers` draws, and how.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use super::{RenderStateBlock, SortingCriteria, Subset};
use crate::base::{Id, MAX_PASS_TAGS, Result, ensure};
use crate::scene::{LAST_OPAQUE_QUEUE, Material, Selection};

/// How renderers are drawn.
#[derive(Clone, Copy)]
pub struct DrawingSettings<'a> {
    /// LightMode tags, in order. Each shader draws with the first that it has; with none, its objects are skipped.
    pub pass_tags: &'a [Id],
    /// With none, queues up to 2500 are sorted as opaque, and later ones as transparent.
    pub sorting: Option<SortingCriteria>,
    /// A material and the tag of its pass, to draw everything with. The renderers' own materials still decide which
    /// of them are drawn, by their tags and queues.
    pub override_material: Option<(&'a Material, Id)>,
    /// Replaces parts of the state of every pass.
    pub state: RenderStateBlock,
}

impl<'a> DrawingSettings<'a> {
    /// Draws with the renderers' own materials and state, in the default order.
    pub fn new(pass_tags: &'a [Id]) -> Self {
        Self { pass_tags, sorting: None, override_material: None, state: RenderStateBlock::default() }
    }
}

/// Which of the visible renderers are drawn. The default is all of them, but for those that only cast shadows.
#[derive(Clone, Debug)]
pub struct FilteringSettings {
    /// The render queues of the materials that are drawn.
    pub queues: RangeInclusive<i32>,
    /// Bit `n` selects layer `n`.
    pub layer_mask: u32,
    /// Selects the renderers whose rendering layers share a bit with it.
    pub rendering_layer_mask: u32,
    /// Selects the renderers that cast shadows, in place of those that are seen.
    pub shadow_casters: bool,
    /// For occlusion culling.
    pub subset: Subset,
}

impl FilteringSettings {
    /// Unity's opaque queues, up to 2500, on every layer.
    pub const OPAQUE: Self = Self::of_queues(i32::MIN..=LAST_OPAQUE_QUEUE);
    /// The queues after those.
    pub const TRANSPARENT: Self = Self::of_queues(LAST_OPAQUE_QUEUE + 1..=i32::MAX);

    const fn of_queues(queues: RangeInclusive<i32>) -> Self {
        Self {
            queues,
            layer_mask: u32::MAX,
            rendering_layer_mask: u32::MAX,
            shadow_casters: false,
            subset: Subset::Frustum,
        }
    }

    pub(crate) fn selection(&self, chunks: bool) -> Selection {
        Selection::new(self.layer_mask, self.rendering_layer_mask, self.shadow_casters, chunks)
    }
}

impl Default for FilteringSettings {
    fn default() -> Self {
        Self::of_queues(i32::MIN..=i32::MAX)
    }
}

pub(crate) type PassTags = SmallVec<[Id; MAX_PASS_TAGS]>;

/// One checked call of `draw_renderers`.
pub(crate) struct DrawRequest {
    /// The place of its camera in the stream.
    pub camera: usize,
    pub tags: PassTags,
    sorting: Option<SortingCriteria>,
    pub material: Option<(Material, Id)>,
    pub state: RenderStateBlock,
    pub filter: FilteringSettings,
}

impl DrawRequest {
    pub fn new(camera: usize, drawing: &DrawingSettings, filter: &FilteringSettings) -> Result<Self> {
        let &DrawingSettings { pass_tags, sorting, override_material: material, state } = drawing;
        let (count, queues) = (pass_tags.len(), &filter.queues);
        ensure!(count > 0, InvalidArgument, "the drawing settings name no pass tag");
        ensure!(count <= MAX_PASS_TAGS, LimitExceeded, "{count} pass tags were given; the limit is {MAX_PASS_TAGS}");
        ensure!(!queues.is_empty(), InvalidArgument, "the queue range {queues:?} is empty");
        state.check()?;
        let material = material.map(|(material, tag)| (material.clone(), tag));
        Ok(Self { camera, tags: SmallVec::from_slice(pass_tags), sorting, material, state, filter: filter.clone() })
    }

    /// Its queues, in one or two ranges that are each sorted in one way.
    pub fn parts(&self) -> impl Iterator<Item = (RangeInclusive<i32>, SortingCriteria)> {
        let (first, last) = self.filter.queues.clone().into_inner();
        let split = if self.sorting.is_some() { last } else { LAST_OPAQUE_QUEUE };
        let early =
            (first <= split).then(|| (first..=last.min(split), self.sorting.unwrap_or(SortingCriteria::OPAQUE)));
        early.into_iter().chain((split < last).then(|| (first.max(split + 1)..=last, SortingCriteria::TRANSPARENT)))
    }

    /// Whether it sorts renderers exactly that static batching may have merged.
    pub fn sorts_opaque_queues(&self) -> bool {
        self.sorting.is_some_and(|sorting| sorting.is_exact()) && *self.filter.queues.start() <= LAST_OPAQUE_QUEUE
    }
}
