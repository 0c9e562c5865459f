//! How each texture was last used, and so which barrier its next use needs.

use super::Script;
use crate::base::Slots;
use crate::scene::Texture;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Usage {
    Sampled,
    ColorTarget,
    DepthTarget,
    CopySource,
    CopyDestination,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Barrier {
    pub texture: u32,
    pub from: Usage,
    pub to: Usage,
}

/// A texture with no entry is `Sampled`, which is how an upload leaves it.
#[derive(Default)]
pub(crate) struct Hazards(Slots<Usage>);

impl Hazards {
    /// Adds a barrier to the script, unless this is one read after another of the same kind.
    pub(super) fn prepare(&mut self, texture: &Texture, to: Usage, script: &mut Script) {
        let from = self.0.entry(texture.index()).replace(to).unwrap_or(Usage::Sampled);
        if from != to || !matches!(to, Usage::Sampled | Usage::CopySource) {
            script.add_barrier(Barrier { texture: texture.index(), from, to });
        }
    }

    /// The texture is gone, or the next submit starts by uploading to it.
    pub fn forget(&mut self, texture: u32) {
        self.0.remove(texture);
    }

    pub(super) fn undo(&mut self, barriers: &[Barrier]) {
        for barrier in barriers.iter().rev() {
            self.0[barrier.texture] = barrier.from;
        }
    }
}
