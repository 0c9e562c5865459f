//! The planner's output. It names resources by index; the submit's commands keep them alive until it is encoded.

use std::ops::Range;

use super::Barrier;
use crate::base::{Format, Result, ensure};
use crate::command::ReadbackLayout;
use crate::scene::{IndexType, Sampler};
use crate::shader::{CullMode, DepthState};

/// The bytes of views and globals in one submit.
const MAX_UNIFORM_BYTES: usize = 1 << 29;

#[derive(Default)]
pub(crate) struct Script {
    /// These all run before the first step.
    pub culls: Vec<Cull>,
    pub steps: Vec<Step>,
    pub attachments: Vec<Attachment>,
    pub barriers: Vec<Barrier>,
    pub bindings: Vec<Bound>,
    pub uniforms: Vec<u8>,
    uniform_alignment: usize,
    /// The step that barriers are being added to.
    barrier_step: usize,
}

/// One compaction of all buckets. Every draw with this camera and layer mask shares it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Cull {
    /// The offset of its view in the uniforms.
    pub view: u32,
    pub layer_mask: u32,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Step {
    Barriers(Range<usize>),
    Begin(Scope),
    End,
    Draw(Draw),
    Blit { source: u32, destination: u32, flip: bool },
    Copy { source: u32, destination: u32 },
    Read { readback: u32, from: Read, layout: ReadbackLayout },
    BeginCount { readback: u32 },
    EndCount { readback: u32 },
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Read {
    Texture { texture: u32, mip: u32, layer: u32 },
    Buffer(u32),
}

/// One stretch of rendering to one set of targets.
#[derive(Clone, PartialEq)]
pub(crate) struct Scope {
    pub size: (u32, u32),
    /// The colour targets, and then the depth target if there is one.
    pub attachments: Range<usize>,
}

/// Whatever has no clear value is loaded.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Attachment {
    pub texture: u32,
    pub format: Format,
    /// A colour; or depth, in the first component.
    pub clear: Option<[f32; 4]>,
    pub clear_stencil: Option<u8>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Draw {
    /// Gives the shader and the page.
    pub material: u32,
    pub program: usize,
    pub cull_mode: CullMode,
    pub clockwise: bool,
    pub depth: DepthState,
    /// Offsets in the uniforms, where the program reads these blocks.
    pub view: Option<u32>,
    pub globals: Option<u32>,
    /// One binding for each of the program's resource slots.
    pub bindings: Range<usize>,
    pub geometry: Geometry,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Geometry {
    /// One triangle, whose instance word is at this offset in the uniforms.
    Fullscreen { instance: u32 },
    /// A run of the indirect commands that one of the culls wrote.
    Run { cull: usize, arena: u32, index_type: IndexType, buckets: Range<u32> },
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Bound {
    Texture(u32, Sampler),
    Buffer(u32),
}

impl Script {
    pub(super) fn new(uniform_alignment: usize) -> Self {
        Self { uniform_alignment, ..Self::default() }
    }

    /// Appends a zeroed block to the uniforms, and returns its offset and its bytes.
    pub(super) fn add_uniforms(&mut self, size: usize) -> Result<(u32, &mut [u8])> {
        let offset = self.uniforms.len().next_multiple_of(self.uniform_alignment);
        let fits = offset + size <= MAX_UNIFORM_BYTES;
        ensure!(fits, LimitExceeded, "a submit holds at most {MAX_UNIFORM_BYTES} bytes of views and globals");
        self.uniforms.resize(offset + size, 0);
        Ok((offset as u32, &mut self.uniforms[offset..]))
    }

    /// Makes this the place where barriers go. Those for a scope's draws thus land before the scope begins.
    pub(super) fn open_barriers(&mut self) {
        self.barrier_step = self.steps.len();
        self.steps.push(Step::Barriers(self.barriers.len()..self.barriers.len()));
    }

    pub(super) fn add_barrier(&mut self, barrier: Barrier) {
        let Step::Barriers(range) = &mut self.steps[self.barrier_step] else { unreachable!("barriers were opened") };
        range.end += 1;
        self.barriers.push(barrier);
    }

    /// Whether the two differ at most in their uniforms, and so would be encoded alike.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        (&self.steps, &self.culls, &self.attachments) == (&other.steps, &other.culls, &other.attachments)
            && (&self.barriers, &self.bindings) == (&other.barriers, &other.bindings)
    }

    pub fn copy_shape_from(&mut self, other: &Self) {
        self.steps.clone_from(&other.steps);
        self.culls.clone_from(&other.culls);
        self.attachments.clone_from(&other.attachments);
        self.barriers.clone_from(&other.barriers);
        self.bindings.clone_from(&other.bindings);
    }

    pub(super) fn clear(&mut self) {
        self.culls.clear();
        self.steps.clear();
        self.attachments.clear();
        self.barriers.clear();
        self.bindings.clear();
        self.uniforms.clear();
    }
}
