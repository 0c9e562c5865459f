//! Requests for results that the GPU delivers later.

use super::{FilteringSettings, Target};
use crate::base::{Format, resource};
use crate::scene::Buffer;

resource! {
    /// Data on its way back from the GPU.
    Readback(ReadbackInfo)
}

pub(crate) struct ReadbackInfo {
    pub name: &'static str,
    /// The number of the submit that it was requested for.
    pub submit: u64,
}

/// What a readback holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReadbackLayout {
    /// Its bytes.
    pub size: u64,
    /// For a texture: the width, the height and the format of its tightly packed rows, top row first.
    pub image: Option<(u32, u32, Format)>,
}

#[derive(Clone)]
pub(crate) enum Source {
    Texture {
        target: Target,
        mip: u32,
        layer: u32,
    },
    Buffer(Buffer),
    /// The fragment shader invocations of the next draw command, as a `u64`.
    FragmentCount,
    VisibleRenderers {
        /// Its place in the stream.
        camera: usize,
        filter: FilteringSettings,
    },
}
