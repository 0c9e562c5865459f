//! Cuts a script into segments, each of which is encoded, and kept for later submits, on its own.
//!
//! The first holds what precedes the steps. Each render pass is another, and so is whatever lies between two passes. A
//! segment does not depend on the sizes of those before it, so a change to one pass leaves the others as they were.

use std::ops::Range;

use super::geometry::Geometry;
use super::journal::CulledRange;
use super::{Attachment, Bound, Read, Script, Step, Workgroups};
use crate::base::Kind;
use crate::plan::passes::Barrier;
use crate::plan::renderers::{Culling, PlacedCull};
use crate::scene::Store;

/// Submitting more command buffers than this would cost more than their reuse saves.
const MAX_SEGMENTS: usize = 256;
/// Each segment opens the labels again that the one before left open, so none ends inside more than this many.
const MAX_OPEN_LABELS: usize = 32;

/// A range of one of a script's arrays. Two are equal where they lie alike in their segments.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    start: u32,
    in_segment: u32,
    pub length: u32,
}

impl Span {
    /// `segment_start` is where the open segment's part of the array starts.
    pub fn new(range: Range<usize>, segment_start: usize) -> Self {
        Self { start: range.start as u32, in_segment: (range.start - segment_start) as u32, length: range.len() as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.length) as usize
    }
}

impl PartialEq for Span {
    fn eq(&self, other: &Self) -> bool {
        (self.in_segment, self.length) == (other.in_segment, other.length)
    }
}

/// An index in each of a script's arrays.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cursor {
    steps: usize,
    pub attachments: usize,
    pub barriers: usize,
    pub bindings: usize,
    uniforms: usize,
}

/// What a segment's encoding depends on, beside its steps.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct SegmentTraits {
    pub is_first: bool,
    /// It is the whole of a profiled or captured script.
    pub is_watched: bool,
    pub culls: bool,
    pub reads_lists: bool,
    /// It is not worth keeping, or holds only for this submit.
    pub is_fleeting: bool,
}

#[derive(Default)]
pub(crate) struct Segments {
    /// Each with its end.
    closed: Vec<(Cursor, SegmentTraits)>,
    /// Where the open one starts, and its traits so far.
    pub start: Cursor,
    pub open: SegmentTraits,
    /// The room that each range of the uniforms has had in recent scripts, and how many of those this one has ended.
    rooms: Vec<usize>,
    rooms_taken: usize,
}

impl Segments {
    pub fn clear(&mut self) {
        self.closed.clear();
        (self.start, self.open, self.rooms_taken) = Default::default();
    }
}

/// Two that are equal are encoded alike, whatever their uniforms hold.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Segment<'a> {
    pub traits: SegmentTraits,
    pub attachments: &'a [Attachment],
    barriers: &'a [Barrier],
    bindings: &'a [Bound],
    culling: Option<&'a Culling>,
    /// What is counted at the end of a watched script.
    tallied: (&'a [PlacedCull], &'a [CulledRange]),
    pub steps: &'a [Step],
}

impl Script {
    /// Ends the open segment. A watched script stays whole, since its measurements span it.
    pub fn end_segment(&mut self) {
        self.round_up_uniforms();
        if !self.journal.is_on() && self.segments.closed.len() < MAX_SEGMENTS && self.labels.len() <= MAX_OPEN_LABELS {
            // Vulkan lets a label end in a later command buffer, but Mesa 22 then corrupts its memory.
            self.steps.extend(self.labels.iter().map(|_| Step::EndLabel));
            self.close_segment();
            self.steps.extend(self.labels.iter().copied().map(Step::BeginLabel));
        }
    }

    /// Ends the open segment before a render pass, unless it holds only what may as well open that pass's.
    pub fn end_segment_before_pass(&mut self) {
        let is_slight = |step: &Step| matches!(step, Step::Barriers { .. } | Step::BeginLabel(_) | Step::EndLabel);
        match self.steps[self.segments.start.steps..].iter().all(is_slight) {
            true => self.round_up_uniforms(),
            false => self.end_segment(),
        }
    }

    /// Pads those since the last call, so that later ones stay in place while these vary a little.
    fn round_up_uniforms(&mut self) {
        let Segments { start, rooms, rooms_taken, .. } = &mut self.segments;
        let size = self.uniforms.len() - start.uniforms;
        if size > 0 && *rooms_taken < MAX_SEGMENTS {
            rooms.resize(rooms.len().max(*rooms_taken + 1), 0);
            let (room, step) = (&mut rooms[*rooms_taken], size.next_power_of_two().min(64 << 10));
            let least = size.next_multiple_of(step);
            if !(least..=least + step).contains(room) {
                *room = least;
            }
            let padding = *room - size;
            *rooms_taken += 1;
            self.pad_uniforms(padding);
        }
        self.segments.start.uniforms = self.uniforms.len();
    }

    /// Starts with the segment that precedes the steps.
    pub fn begin_segments(&mut self) {
        self.segments.open =
            SegmentTraits { is_first: true, is_watched: self.journal.is_on(), culls: true, ..SegmentTraits::default() };
        self.end_segment();
    }

    pub fn end_segments(&mut self) {
        if self.segments.open.is_first || self.steps.len() > self.segments.start.steps {
            self.close_segment();
        }
        self.segments.closed[0].1.reads_lists |= !self.culling.sorts.is_empty();
    }

    fn close_segment(&mut self) {
        self.segments.start = Cursor {
            steps: self.steps.len(),
            attachments: self.attachments.len(),
            barriers: self.barriers.len(),
            bindings: self.bindings.len(),
            uniforms: self.uniforms.len(),
        };
        self.segments.closed.push((self.segments.start, std::mem::take(&mut self.segments.open)));
    }

    pub fn segment_count(&self) -> usize {
        self.segments.closed.len()
    }

    pub fn segment(&self, number: usize) -> Segment<'_> {
        let start = number.checked_sub(1).map(|before| self.segments.closed[before].0).unwrap_or_default();
        let (end, traits) = self.segments.closed[number];
        Segment {
            traits,
            attachments: &self.attachments[start.attachments..end.attachments],
            barriers: &self.barriers[start.barriers..end.barriers],
            bindings: &self.bindings[start.bindings..end.bindings],
            culling: traits.culls.then_some(&self.culling),
            tallied: if self.journal.is_on() { (&self.culls, &self.journal.culled) } else { (&[], &[]) },
            steps: &self.steps[start.steps..end.steps],
        }
    }
}

impl Segment<'_> {
    /// Visits each texture, buffer and shader that it names. Some come up several times.
    pub fn for_each_resource(&self, mut visit: impl FnMut(Kind, u32)) {
        let planes = self.attachments.iter().flat_map(|target| [Some(target.plane), target.resolve]).flatten();
        planes.for_each(|plane| visit(Kind::Texture, plane.texture));
        self.barriers.iter().for_each(|barrier| visit(Kind::Texture, barrier.texture));
        for bound in self.bindings {
            match *bound {
                Bound::Texture(texture, _) | Bound::StorageTexture(texture) => visit(Kind::Texture, texture),
                Bound::Buffer(buffer) => visit(Kind::Buffer, buffer),
            }
        }
        if let Some(Culling { fills, resolves, .. }) = self.culling {
            for fill in fills {
                if let Some((Store::Buffer(history), _)) = fill.source {
                    visit(Kind::Buffer, history);
                }
            }
            for resolve in resolves {
                visit(Kind::Buffer, resolve.history);
                visit(Kind::Texture, resolve.depth);
            }
        }
        self.steps.iter().for_each(|step| visit_step(step, &mut visit));
    }
}

fn visit_step(step: &Step, visit: &mut impl FnMut(Kind, u32)) {
    match *step {
        Step::Draw(ref draw) => {
            visit(Kind::Shader, draw.call.shader);
            if let Geometry::Single(ref single) = draw.geometry {
                single.arguments.iter().for_each(|&(buffer, _)| visit(Kind::Buffer, buffer));
            }
        }
        Step::Dispatch(ref call, groups) => {
            visit(Kind::Shader, call.shader);
            if let Workgroups::Indirect(buffer, _) = groups {
                visit(Kind::Buffer, buffer);
            }
        }
        Step::Blit { source, destination, .. } | Step::Copy { source, destination } => {
            [source, destination].iter().for_each(|region| visit(Kind::Texture, region.plane.texture))
        }
        Step::Zero(texture) | Step::GenerateMips(texture) => visit(Kind::Texture, texture),
        Step::Pad(region) | Step::Read { from: Read::Texture(region), .. } => {
            visit(Kind::Texture, region.plane.texture)
        }
        Step::CopyBuffer { source: (source, _), destination: (destination, _), .. } => {
            source.into_iter().chain([destination]).for_each(|buffer| visit(Kind::Buffer, buffer))
        }
        Step::Read { from: Read::Buffer(buffer), .. } => visit(Kind::Buffer, buffer),
        Step::Read { from: Read::Visible(_), .. } | Step::BeginCount { .. } | Step::EndCount { .. } => {}
        Step::Barriers { .. } | Step::Begin(_) | Step::End | Step::Area(_) | Step::Clear(..) => {}
        Step::Cull(_) | Step::ResolveOcclusion(_) | Step::BeginLabel(_) | Step::EndLabel => {}
    }
}

/// A segment that outlasts its script.
#[derive(Default)]
pub(crate) struct SegmentCopy {
    traits: SegmentTraits,
    attachments: Vec<Attachment>,
    barriers: Vec<Barrier>,
    bindings: Vec<Bound>,
    culling: Culling,
    tallied: (Vec<PlacedCull>, Vec<CulledRange>),
    steps: Vec<Step>,
}

impl SegmentCopy {
    pub fn get(&self) -> Segment<'_> {
        let Self { traits, attachments, barriers, bindings, culling, tallied: (culls, ranges), steps } = self;
        let culling = traits.culls.then_some(culling);
        Segment { traits: *traits, attachments, barriers, bindings, culling, tallied: (culls, ranges), steps }
    }

    pub fn set(&mut self, segment: Segment) {
        self.traits = segment.traits;
        segment.attachments.clone_into(&mut self.attachments);
        segment.barriers.clone_into(&mut self.barriers);
        segment.bindings.clone_into(&mut self.bindings);
        segment.culling.into_iter().for_each(|culling| self.culling.copy_from(culling));
        segment.tallied.0.clone_into(&mut self.tallied.0);
        segment.tallied.1.clone_into(&mut self.tallied.1);
        // With room to spare, since a sorted pass has a few steps more or fewer than it last had.
        self.steps.clear();
        self.steps.reserve(segment.steps.len().next_power_of_two().max(16));
        self.steps.extend_from_slice(segment.steps);
    }
}
