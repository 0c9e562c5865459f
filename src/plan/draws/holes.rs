//! The cut-outs that Pre-Z passes have drawn to each depth target, in this submit and in recent ones.
//!
//! It only says where holes may be. So it can keep an Equal pass from writing depth, but never from being drawn.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::plan::Clock;
use crate::plan::script::{Plane, VertexSource};
use crate::scene::{IndexType, Scene};

/// What a draw covers, as far as the CPU knows.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Drawn {
    Run {
        /// Of the scene's order, in which `buckets` are positions.
        revision: u64,
        buckets: Range<u32>,
        arena: (u32, IndexType),
        layer_mask: u32,
        rendering_layer_mask: u32,
    },
    Single {
        source: VertexSource,
        transform: [u32; 16],
    },
}

impl Drawn {
    /// Whether a later draw may cover some of the same objects.
    fn may_meet(&self, later: &Self, scene: &Scene) -> bool {
        match (self, later) {
            (Self::Run { revision, .. }, _) if *revision != scene.order.revision => false,
            (
                Self::Run { buckets, layer_mask, rendering_layer_mask, .. },
                Self::Run { buckets: others, layer_mask: layers, rendering_layer_mask: rendering_layers, .. },
            ) => {
                buckets.start.max(others.start) < buckets.end.min(others.end)
                    && layer_mask & layers != 0
                    && rendering_layer_mask & rendering_layers != 0
            }
            // Only the GPU knows where renderers are, so any with the same submesh counts.
            (&Self::Run { ref buckets, arena: (arena, index_type), .. }, Self::Single { source, .. }) => {
                let mut contents = buckets.clone().filter_map(|position| scene.order.at(position));
                contents.any(|(_, submesh)| *source == VertexSource::Mesh { arena, index_type, submesh })
            }
            (Self::Single { .. }, _) => self == later,
        }
    }
}

#[derive(Default)]
pub(super) struct Holes {
    cut_outs: FxHashMap<(Plane, Drawn), Clock>,
    /// As they were when this submit began.
    before: FxHashMap<(Plane, Drawn), Clock>,
}

impl Holes {
    pub fn note(&mut self, target: Plane, drawn: Drawn, now: Clock) {
        self.cut_outs.insert((target, drawn), now);
    }

    pub fn may_lie_in(&self, target: Plane, drawn: &Drawn, scene: &Scene) -> bool {
        self.cut_outs.keys().any(|(plane, cut_out)| *plane == target && cut_out.may_meet(drawn, scene))
    }

    pub fn forget_depth(&mut self, texture: u32) {
        self.cut_outs.retain(|(plane, _), _| plane.texture != texture);
    }

    /// Ends the submit. Unless it `ran`, it leaves no trace.
    pub fn finish(&mut self, ran: bool, now: Clock) {
        if ran {
            self.cut_outs.retain(|_, drawn| drawn.is_recent(now));
            self.before.clone_from(&self.cut_outs);
        } else {
            self.cut_outs.clone_from(&self.before);
        }
    }
}
