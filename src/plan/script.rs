//! The planner's output. It names resources by index; the submit's commands keep them alive until it is encoded.

use std::ops::Range;

use super::{Barrier, Geometry, Journal, ListTotals, Watch};
use crate::base::{Format, Id, MAX_SUBMIT_BYTES, Rect, Result, ensure};
use crate::command::{Clear, DepthOrder, ReadbackLayout};
use crate::scene::{Sampler, Selection};
use crate::shader::{Patches, RenderState};

#[derive(Default)]
pub(crate) struct Script {
    /// These all run before the first step, but for the culls that wait for a resolve.
    pub culls: Vec<Cull>,
    pub packs: Vec<Pack>,
    pub sorts: Vec<Sort>,
    pub resolves: Vec<OcclusionResolve>,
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
    uniform_alignment: usize,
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

/// One compaction of all buckets. Every draw with this camera and filter shares it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Cull {
    /// The offset of its view in the uniforms.
    pub view: u32,
    pub selection: Selection,
    /// The bits of each instance that are kept, and those that are then set. An override material replaces its slot.
    pub instance_bits: [u32; 2],
    pub sieve: Sieve,
}

/// A copy of one run of a cull's commands, without those that draw nothing.
#[derive(Clone, PartialEq)]
pub(crate) struct Pack {
    pub cull: usize,
    pub buckets: Range<u32>,
    /// The words that it takes among the cull's packs: its count, and its commands.
    pub words: Range<u32>,
}

/// Where a cull finds a bit for each object slot that is in its subset.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Sieve {
    None,
    /// A history's buffer.
    Early(u32),
    /// These two have the place of their resolve.
    Late(usize),
    Unoccluded(usize),
}

impl Sieve {
    pub fn resolve(self) -> Option<usize> {
        if let Self::Late(resolve) | Self::Unoccluded(resolve) = self { Some(resolve) } else { None }
    }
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
        images: Range<usize>,
        buffers: bool,
    },
    Begin(RenderingScope),
    End,
    Area(Area),
    /// Part of the open scope's targets.
    Clear(Rect, Clear),
    Draw(Draw),
    Dispatch(Call, Groups),
    /// The resolve at this place, and then the culls that wait for it.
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

/// One stretch of rendering to one set of targets.
#[derive(Clone, PartialEq)]
pub(crate) struct RenderingScope {
    pub size: (u32, u32),
    /// The colour targets, and then the depth target if there is one.
    pub attachments: Range<usize>,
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
#[derive(Clone, PartialEq)]
pub(crate) struct Call {
    /// Gives the shader.
    pub material: u32,
    pub program: usize,
    pub patches: Patches,
    /// Offsets in the uniforms, where the program reads these blocks.
    pub view: Option<u32>,
    pub globals: Option<u32>,
    pub page: Option<Page>,
    /// One binding for each of the program's resource slots, but for the textures in the heap.
    pub bindings: Range<usize>,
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
pub(crate) enum Groups {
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
    /// The result buffers are numbered: those of the culls, of the sorts, and of the resolves.
    pub fn results_of_sort(&self, sort: usize) -> usize {
        self.culls.len() + sort
    }

    pub fn results_of_resolve(&self, resolve: usize) -> usize {
        self.results_of_sort(self.sorts.len()) + resolve
    }

    pub(super) fn new(uniform_alignment: usize) -> Self {
        Self { uniform_alignment, ..Self::default() }
    }

    /// Appends a zeroed block to the uniforms, and returns its offset and its bytes.
    pub(super) fn add_uniforms(&mut self, size: usize) -> Result<(u32, &mut [u8])> {
        self.add_at(self.uniforms.len().next_multiple_of(self.uniform_alignment), size)
    }

    /// Appends bytes at a multiple of `alignment`, and returns their offset.
    pub(super) fn add_bytes(&mut self, bytes: &[u8], alignment: usize) -> Result<u32> {
        let (offset, place) = self.add_at(self.uniforms.len().next_multiple_of(alignment), bytes.len())?;
        place.copy_from_slice(bytes);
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

    fn add_at(&mut self, offset: usize, size: usize) -> Result<(u32, &mut [u8])> {
        let fits = offset + size <= MAX_SUBMIT_BYTES;
        ensure!(
            fits,
            LimitExceeded,
            "a submit holds at most {MAX_SUBMIT_BYTES} bytes of views, globals and other data"
        );
        self.uniforms.resize(offset + size, 0);
        Ok((offset as u32, &mut self.uniforms[offset..]))
    }

    /// Makes this the place where barriers go. Those for a scope's draws thus land before the scope begins.
    pub(super) fn open_barriers(&mut self) {
        self.barrier_step = self.steps.len();
        self.steps.push(Step::Barriers { images: self.barriers.len()..self.barriers.len(), buffers: false });
    }

    pub(super) fn add_barrier(&mut self, barrier: Barrier) {
        self.open_step().0.end += 1;
        self.barriers.push(barrier);
    }

    pub(super) fn add_buffer_barrier(&mut self) {
        *self.open_step().1 = true;
    }

    fn open_step(&mut self) -> (&mut Range<usize>, &mut bool) {
        let Step::Barriers { images, buffers } = &mut self.steps[self.barrier_step] else {
            unreachable!("barriers were opened")
        };
        (images, buffers)
    }

    /// Whether the two differ at most in their uniforms, and so would be encoded alike.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        (&self.steps, &self.culls, &self.attachments) == (&other.steps, &other.culls, &other.attachments)
            && (&self.barriers, &self.bindings, &self.sorts) == (&other.barriers, &other.bindings, &other.sorts)
            && (&self.resolves, &self.packs) == (&other.resolves, &other.packs)
    }

    pub fn copy_shape_from(&mut self, other: &Self) {
        // With room to spare, since a sorted frame has a few steps more or fewer than the last.
        self.steps.clear();
        self.steps.reserve(other.steps.len().next_power_of_two().max(64));
        self.steps.extend_from_slice(&other.steps);
        self.culls.clone_from(&other.culls);
        self.packs.clone_from(&other.packs);
        self.sorts.clone_from(&other.sorts);
        self.resolves.clone_from(&other.resolves);
        self.attachments.clone_from(&other.attachments);
        self.barriers.clone_from(&other.barriers);
        self.bindings.clone_from(&other.bindings);
    }

    pub(super) fn clear(&mut self) {
        self.culls.clear();
        self.packs.clear();
        self.sorts.clear();
        self.resolves.clear();
        self.steps.clear();
        self.attachments.clear();
        self.barriers.clear();
        self.bindings.clear();
        self.uniforms.clear();
        self.lists = ListTotals::default();
        self.temporaries.clear();
        self.journal.watch = Watch::Off;
        self.page = None;
    }
}
