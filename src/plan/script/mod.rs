//! The planner's output. It names resources by index; the submit's commands keep them alive until it is encoded.

mod geometry;
mod journal;
mod segments;

pub(crate) use geometry::{Culled, Geometry, Listed, Single, VertexSource};
pub(crate) use journal::{CulledRange, Watch};
pub(crate) use segments::{Segment, SegmentCopy, Span};

use std::ops::Range;

use self::journal::Journal;
use self::segments::Segments;
use super::passes::Barrier;
use super::renderers::{CullBatch, Culling, ListTotals, PlacedCull};
use crate::base::{Format, Id, MAX_SUBMIT_BYTES, Rect, Result, ensure};
use crate::command::{Clear, DepthOrder, ReadbackLayout};
use crate::scene::Sampler;
use crate::shader::{Patches, RenderState};

#[derive(Default)]
pub(crate) struct Script {
    pub culling: Culling,
    pub culls: Vec<PlacedCull>,
    /// The size of each buffer of their results.
    pub cull_words: Vec<u64>,
    pub steps: Vec<Step>,
    pub attachments: Vec<Attachment>,
    pub barriers: Vec<Barrier>,
    pub bindings: Vec<Bound>,
    /// All that the submit sends afresh: views, globals, copies of materials, transforms, instances, buffer updates.
    pub uniforms: Vec<u8>,
    pub lists: ListTotals,
    /// Each temporary target that was got, in order.
    pub temporaries: Vec<Temporary>,
    pub journal: Journal,
    /// The profiling scopes that are open, outermost first.
    pub labels: Vec<Id>,
    pub(super) segments: Segments,
    uniform_alignment: usize,
    /// The bytes of the uniforms that only round a segment's up.
    padding: usize,
    /// Where the last page of material copies starts.
    page: Option<usize>,
    /// The step that barriers are being added to.
    pub(super) barrier_step: usize,
}

/// What a pooled texture stands for, from one step on.
pub(crate) struct Temporary {
    pub step: usize,
    pub texture: u32,
    pub name: Id,
    /// That of the part in use.
    pub size: (u32, u32),
}

/// One test of all objects against a depth target.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct OcclusionResolve {
    /// As a cull's.
    pub view: u32,
    /// A buffer and a texture.
    pub history: u32,
    pub depth: u32,
    pub viewport: Rect,
    /// The part of that which lies in the texture.
    pub area: Rect,
}

/// One list that the GPU culls and sorts by depth.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Sort {
    /// These two are as a cull's.
    pub view: u32,
    pub instance_bits: [u32; 2],
    /// Where its items start in the submit's lists. Its kinds follow them.
    pub first_word: u32,
    pub count: u32,
    pub order: DepthOrder,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Step {
    /// With `buffers`, every earlier use of a buffer ends before any later one.
    Barriers {
        images: Span,
        buffers: bool,
    },
    Begin(RenderPass),
    End,
    Area(Area),
    /// Part of the open render pass's targets.
    Clear(Rect, Clear),
    Draw(Draw),
    Dispatch(Call, Workgroups),
    Cull(CullBatch),
    /// The resolve at this index.
    ResolveOcclusion(usize),
    Blit {
        source: Region,
        destination: Region,
        flip: bool,
    },
    /// Both regions have one size.
    Copy {
        source: Region,
        destination: Region,
    },
    /// All of a texture, as a copy destination.
    Zero(u32),
    /// Repeats a region's last column and row beyond it, so that a filter which reaches past its edge finds the edge.
    Pad(Region),
    /// The texture starts and ends as a copy source.
    GenerateMips(u32),
    /// The source is a buffer, or else the uniforms.
    CopyBuffer {
        source: (Option<u32>, u64),
        destination: (u32, u64),
        size: u64,
    },
    Read {
        readback: u32,
        from: Read,
        layout: ReadbackLayout,
    },
    BeginCount {
        readback: u32,
    },
    EndCount {
        readback: u32,
    },
    BeginLabel(Id),
    EndLabel,
}

/// One mip of one layer of a texture.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Plane {
    pub texture: u32,
    pub mip: u32,
    pub layer: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Region {
    pub plane: Plane,
    pub rect: Rect,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Read {
    Texture(Region),
    Buffer(u32),
    /// What a cull found for each object slot. An empty scene has no cull.
    Visible(Option<usize>),
}

#[derive(Clone, PartialEq)]
pub(crate) struct RenderPass {
    pub size: (u32, u32),
    /// The colour targets, and then the depth target if there is one.
    pub attachments: Span,
}

/// Whatever has no clear value is loaded.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Attachment {
    pub plane: Plane,
    pub format: Format,
    pub read_only: bool,
    /// A colour; or depth, in the first component.
    pub clear: Option<[f32; 4]>,
    pub clear_stencil: Option<u8>,
    pub resolve: Option<Plane>,
}

/// Where draws land. The scissor lies within the viewport and the targets.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Area {
    pub viewport: Rect,
    pub scissor: Rect,
}

/// A program, and what it reads.
#[derive(Clone)]
pub(crate) struct Call {
    pub material: u32,
    /// The material's, which changes when it is reloaded.
    pub shader: u32,
    pub program: usize,
    pub patches: Patches,
    /// Offsets in the uniforms, where the program reads these blocks.
    pub view: Option<u32>,
    pub globals: Option<u32>,
    pub page: Option<Page>,
    /// One binding for each of the program's resource slots, but for the textures in the heap.
    pub bindings: Span,
}

/// Two that differ only in which material stands for their run are encoded alike.
impl PartialEq for Call {
    fn eq(&self, other: &Self) -> bool {
        let encoded = |&Self { material: _, shader, program, patches, view, globals, page, bindings }: &Self| {
            (shader, program, patches, view, globals, page, bindings)
        };
        encoded(self) == encoded(other)
    }
}

/// Where a program finds its materials.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Page {
    /// One of the scene's pages.
    Resident(u32),
    /// Copies for this submit, at this offset in the uniforms.
    Copied(u32),
}

#[derive(Clone, PartialEq)]
pub(crate) struct Draw {
    pub call: Call,
    /// The pass's, with every override applied.
    pub state: RenderState,
    pub mirrored: bool,
    pub clockwise: bool,
    pub geometry: Geometry,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Workgroups {
    Direct([u32; 3]),
    Indirect(u32, u64),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Bound {
    Texture(u32, Sampler),
    StorageTexture(u32),
    Buffer(u32),
}

impl Script {
    pub(super) fn new(uniform_alignment: usize) -> Self {
        Self { uniform_alignment, ..Self::default() }
    }

    /// Appends a zeroed block to the uniforms, and returns its offset and its bytes.
    pub(super) fn add_uniforms(&mut self, size: usize) -> Result<(u32, &mut [u8])> {
        self.add_at(self.uniforms.len().next_multiple_of(self.uniform_alignment), size)
    }

    /// Appends bytes at a multiple of `alignment`, and returns their offset.
    pub(super) fn add_bytes(&mut self, bytes: &[u8], alignment: usize) -> Result<u32> {
        let (offset, block) = self.add_at(self.uniforms.len().next_multiple_of(alignment), bytes.len())?;
        block.copy_from_slice(bytes);
        Ok(offset)
    }

    /// Appends a copy of a material, in one of the first `slots` slots of a page. Returns the page, the slot and the
    /// copy. A page serves as long as its slots reach, whatever else lies in between, so that few draws bind a new one.
    pub(super) fn add_material(&mut self, values: &[u8], slots: u32) -> Result<(Page, u32, &mut [u8])> {
        let (end, stride) = (self.uniforms.len(), values.len());
        let next =
            self.page.map(|page| (page, (end - page).div_ceil(stride))).filter(|&(_, slot)| slot < slots as usize);
        let (page, slot) = next.unwrap_or((end.next_multiple_of(self.uniform_alignment), 0));
        self.page = Some(page);
        let (_, copy) = self.add_at(page + slot * stride, stride)?;
        copy.copy_from_slice(values);
        Ok((Page::Copied(page as u32), slot as u32, copy))
    }

    /// Appends bytes that are bound as a storage buffer, for which no device needs more alignment than this.
    pub(super) fn add_table(&mut self, bytes: &[u8]) -> Result<Range<u32>> {
        self.add_bytes(bytes, 256).map(|offset| offset..offset + bytes.len() as u32)
    }

    /// What follows the padding does not depend on what precedes it, so it starts a new page of material copies too.
    pub(super) fn pad_uniforms(&mut self, size: usize) {
        self.uniforms.resize(self.uniforms.len() + size, 0);
        self.padding += size;
        self.page = None;
    }

    /// The size of the uniforms, without their padding.
    pub fn uniform_bytes(&self) -> usize {
        self.uniforms.len() - self.padding
    }

    fn add_at(&mut self, offset: usize, size: usize) -> Result<(u32, &mut [u8])> {
        let fits = offset + size <= MAX_SUBMIT_BYTES + self.padding;
        ensure!(
            fits,
            LimitExceeded,
            "a submit holds at most {MAX_SUBMIT_BYTES} bytes of views, globals and other data"
        );
        self.uniforms.resize(offset + size, 0);
        Ok((offset as u32, &mut self.uniforms[offset..]))
    }

    /// Adds a copy of the draw at an earlier step, with another material of the same bindings and other geometry.
    pub(super) fn repeat_draw(
        &mut self,
        step: usize,
        (material, mirrored): (u32, bool),
        geometry: Geometry,
    ) -> &mut Draw {
        self.steps.extend_from_within(step..=step);
        let Some(Step::Draw(draw)) = self.steps.last_mut() else { unreachable!("that step is a draw") };
        draw.clockwise ^= draw.mirrored != mirrored;
        (draw.call.material, draw.mirrored, draw.geometry) = (material, mirrored, geometry);
        draw
    }

    /// Each readback has a buffer of its own, so its segment serves one submit.
    pub(super) fn add_readback(&mut self, readback: u32, from: Read, layout: ReadbackLayout) {
        self.steps.push(Step::Read { readback, from, layout });
        self.segments.open.is_fleeting = true;
    }

    /// Adds the step that later barriers go to. Those for a render pass's draws thus precede the pass.
    pub(super) fn open_barriers(&mut self) {
        self.barrier_step = self.steps.len();
        let images = Span::new(self.barriers.len()..self.barriers.len(), self.segments.start.barriers);
        self.steps.push(Step::Barriers { images, buffers: false });
    }

    pub(super) fn add_barrier(&mut self, barrier: Barrier) {
        self.open_step().0.length += 1;
        self.barriers.push(barrier);
    }

    pub(super) fn add_buffer_barrier(&mut self) {
        *self.open_step().1 = true;
    }

    fn open_step(&mut self) -> (&mut Span, &mut bool) {
        let Step::Barriers { images, buffers } = &mut self.steps[self.barrier_step] else {
            unreachable!("barriers were opened")
        };
        (images, buffers)
    }

    pub(super) fn clear(&mut self) {
        self.culling.copy_from(&Culling::default());
        self.culls.clear();
        self.cull_words.clear();
        self.segments.clear();
        self.padding = 0;
        self.steps.clear();
        self.attachments.clear();
        self.barriers.clear();
        self.bindings.clear();
        self.uniforms.clear();
        self.lists = ListTotals::default();
        self.temporaries.clear();
        self.labels.clear();
        self.journal.watch = Watch::Off;
        self.page = None;
    }
}
