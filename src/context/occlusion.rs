//! Occlusion culling, in two phases.

use super::Context;
use crate::base::{Result, View, lock};
use crate::command::{CullingResults, OcclusionHistory};

impl Context {
    /// Creates the history of one view. It has seen nothing.
    pub fn create_occlusion_history(&self) -> Result<OcclusionHistory> {
        // The GPU writes the bits of 128 slots at a time.
        let size = u64::from(self.limits().renderers).div_ceil(128) * 16;
        self.create_buffer("occlusion history", size, &[]).map(|seen| OcclusionHistory { seen })
    }

    /// As `cull`, for results that have subsets. A history serves one cull of a submit.
    pub fn cull_with_history(&self, view: &View, history: &OcclusionHistory) -> Result<CullingResults> {
        history.seen.expect_owner(&self.owner)?;
        lock(&self.stream).cull_with_history(self.owner.number, view, history)
    }

    /// Tests all in these results' frustum against the current depth target, within the viewport. That gives their late
    /// and unoccluded subsets, and updates their history. For results with no history it does nothing.
    pub fn resolve_occlusion(&self, results: CullingResults) -> Result<()> {
        lock(&self.stream).resolve_occlusion(self.owner.number, results)
    }
}
