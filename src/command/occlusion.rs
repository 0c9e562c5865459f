//! What occlusion culling remembers of a view, and the subsets that it divides a cull into.

use crate::scene::Buffer;

/// What one view saw when its occlusion was last resolved. If that is out of date it costs time, and never pixels.
#[derive(Clone, PartialEq, Eq)]
pub struct OcclusionHistory {
    /// A bit for each object slot.
    pub(crate) seen: Buffer,
}

/// A part of what a cull found in its frustum. Where nothing is known of occlusion, `Late` is empty and the others
/// are whole: for results with no history, for draws that the CPU culls or that are sorted exactly, and for passes that
/// use stencil or can pass behind a surface.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::CheckedBitPattern)]
pub enum Subset {
    /// All of it, hidden or not.
    #[default]
    Frustum = 0,
    /// What the history has seen. Draw its depth before resolving occlusion.
    Early = 1,
    /// What the resolve found in sight, and is not early.
    Late = 2,
    /// All that the resolve found in sight.
    Unoccluded = 3,
}
