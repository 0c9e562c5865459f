//! What is left for a peer to record once a frame's staging buffer is written: copies, a scatter and five passes.

use glam::Mat4;

use crate::frame::scene::TEXTURE_SIZE;
use crate::frame::subjects::upload::Scatter;
use crate::game::views::Rect;

/// The texels from one row of a staged texture to the next. wgpu asks for a multiple of 256 bytes.
pub const STAGED_ROW: u32 = TEXTURE_SIZE.next_multiple_of(64);

/// A buffer on the GPU. Each has one use, since SDL guards a buffer for only one.
#[derive(Clone, Copy, PartialEq)]
pub enum Store {
    Positions,
    Attributes,
    Indices,
    Instances,
    Draws,
    /// What the scatter reads.
    Moves,
    Transforms,
    Bones,
    Materials,
    Lights,
}

/// Copies `size` bytes from offset `source` of the staging buffer to offset `target` of a store.
#[derive(Clone, Copy)]
pub struct Upload {
    pub source: u32,
    pub store: Store,
    pub target: u32,
    pub size: u32,
}

#[derive(Clone, Copy)]
pub enum Step {
    /// Sets the viewport and the matrix of one of the plan's views. wgpu needs a pipeline to be set first.
    View(usize),
    Pipeline(usize),
    /// One indirect multi-draw of these commands of `Store::Draws`.
    Draw {
        first: u32,
        count: u32,
    },
}

/// A render pass's targets, by their places in `target_sizes`.
#[derive(Clone, Copy)]
pub struct Pass {
    /// How many of the colour targets it has.
    pub colors: usize,
    pub clears_colors: bool,
    pub depth: usize,
    pub clears_depth: bool,
}

const PRE_Z: Pass = Pass { colors: 0, clears_colors: false, depth: 3, clears_depth: true };

/// The cascades, the lamps, Pre-Z, the GBuffer and the transparent objects.
const PASSES: [Pass; 5] = [
    Pass { depth: 4, ..PRE_Z },
    Pass { depth: 5, ..PRE_Z },
    PRE_Z,
    Pass { colors: 3, clears_colors: true, clears_depth: false, ..PRE_Z },
    Pass { colors: 1, clears_depth: false, ..PRE_Z },
];

/// Its memory is kept from frame to frame.
#[derive(Default)]
pub struct Plan {
    pub uploads: Vec<Upload>,
    /// A texture's offset in the staging buffer, and the layer that it replaces.
    pub texture: Option<(u32, u32)>,
    pub scatter: Option<Scatter>,
    pub views: Vec<(Rect, Mat4)>,
    /// Those of each pass, in the order of `PASSES`.
    pub(super) steps: [Vec<Step>; PASSES.len()],
}

impl Plan {
    pub fn clear(&mut self) {
        self.uploads.clear();
        (self.texture, self.scatter) = (None, None);
        self.views.clear();
        self.steps.iter_mut().for_each(Vec::clear);
    }

    /// Those that have any steps.
    pub fn passes(&self) -> impl Iterator<Item = (Pass, &[Step])> {
        PASSES.into_iter().zip(self.steps.iter().map(Vec::as_slice)).filter(|(_, steps)| !steps.is_empty())
    }

    pub fn draw_calls(&self) -> u64 {
        self.steps.iter().flatten().filter(|step| matches!(step, Step::Draw { .. })).count() as u64
    }
}
