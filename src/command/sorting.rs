//! The order in which `draw_renderers` draws.

use crate::scene::BatchingMode;

/// An order by depth: that of the centre of each renderer's box, along the axis of the view that was culled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DepthOrder {
    /// The nearest comes first.
    FrontToBack,
    /// The farthest comes first.
    BackToFront,
}

/// What draws are sorted by, from the most significant. Ties go by the renderers' creation, and then by submesh.
///
/// Sorting by state, with neither priority nor depth, costs the CPU nothing per object. Any other order is exact, and
/// batches only neighbours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SortingCriteria {
    /// The material's queue, lowest first.
    pub queue: bool,
    /// The renderer's priority, lowest first.
    pub priority: bool,
    /// The renderer's depth.
    pub depth: Option<DepthOrder>,
    /// Whatever makes the fewest draws, within each queue.
    pub state: bool,
}

impl SortingCriteria {
    /// By queue and state.
    pub const OPAQUE: Self = Self { queue: true, priority: false, depth: None, state: true };
    /// By queue and priority, and then back to front.
    pub const TRANSPARENT: Self =
        Self { queue: true, priority: true, depth: Some(DepthOrder::BackToFront), state: false };

    /// Whether this is another order than the one that the scene keeps.
    pub(crate) fn is_exact(&self) -> bool {
        self.priority || self.depth.is_some() || !self.state
    }

    pub(crate) fn is_culled_on_cpu(&self, mode: BatchingMode) -> bool {
        self.is_exact() || mode != BatchingMode::Indirect
    }
}
