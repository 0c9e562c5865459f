//! The passes of one camera: their order, and whether what they name exists when they run.

use smallvec::SmallVec;

use super::feature::shadow_map;
use super::{GbufferLayout, PipelineAsset, RenderPass, RenderPassEvent, camera_color, camera_depth, gbuffer};
use crate::{Clear, Id, Result, TemporaryDesc};

/// The passes that features add to one camera, and their temporary targets.
pub const MAX_PASSES: usize = 1024;

/// A pass that has been enqueued.
pub(super) struct Queued {
    /// The place of its feature in the pipeline.
    pub feature: usize,
    pub name: Id,
    pub event: RenderPassEvent,
    offset: i32,
    number: usize,
    pub inputs: SmallVec<[Id; 8]>,
    pub colors: SmallVec<[Id; 8]>,
    pub depth: Option<Id>,
    pub clear: Clear,
    pub key: usize,
}

impl Queued {
    fn targets(&self) -> impl Iterator<Item = Id> {
        self.colors.iter().copied().chain(self.depth)
    }

    fn draws_to(&self, name: Id) -> bool {
        self.targets().any(|target| target == name)
    }
}

/// A target that passes hand on, and the places of the first and the last that name it.
pub(super) struct Handed {
    pub name: Id,
    pub desc: TemporaryDesc,
    pub users: Option<(usize, usize)>,
}

/// Takes the passes and temporary targets of one camera.
#[derive(Default)]
pub struct PassQueue {
    /// The feature that is being asked.
    pub(super) feature: usize,
    pub(super) passes: Vec<Queued>,
    pub(super) temporaries: Vec<Handed>,
}

impl PassQueue {
    /// Adds a pass. The order of enqueuing matters only where event and offset tie.
    pub fn enqueue(&mut self, pass: &RenderPass) -> Result<()> {
        let (&RenderPass { name, event, offset, depth, clear, key, .. }, number) = (pass, self.passes.len());
        if number == MAX_PASSES {
            refuse!(LimitExceeded, "a camera takes at most {MAX_PASSES} passes");
        }
        let (feature, inputs, colors) = (self.feature, pass.inputs.into(), pass.colors.into());
        self.passes.push(Queued { feature, name, event, offset, number, inputs, colors, depth, clear, key });
        Ok(())
    }

    /// Declares a target for this camera's passes, of any feature. It lasts from the first that names it to the last.
    pub fn create_temporary(&mut self, name: impl Into<Id>, desc: &TemporaryDesc) -> Result<()> {
        let name = name.into();
        require!(first_events(name, true).is_none(), "{name:?} is one of the pipeline's own targets");
        require!(self.temporaries.iter().all(|other| other.name != name), "{name:?} was already created");
        if self.temporaries.len() == MAX_PASSES {
            refuse!(LimitExceeded, "a camera takes at most {MAX_PASSES} temporary targets");
        }
        self.temporaries.push(Handed { name, desc: *desc, users: None });
        Ok(())
    }

    pub(super) fn clear(&mut self) {
        self.passes.clear();
        self.temporaries.clear();
    }

    /// Puts the passes in order, and finds how long each temporary target lives.
    pub(super) fn schedule(&mut self) {
        self.passes.sort_unstable_by_key(|pass| (pass.event, pass.offset, pass.number));
        for Handed { name, users, .. } in &mut self.temporaries {
            let names = |pass: &Queued| pass.inputs.contains(name) || pass.draws_to(*name);
            *users = self.passes.iter().position(names).zip(self.passes.iter().rposition(names));
        }
    }

    /// Checks that all that the pass at this place names exists by then.
    pub(super) fn check(&self, place: usize, asset: &PipelineAsset) -> Result<()> {
        let pass @ &Queued { event, .. } = &self.passes[place];
        let inputs = pass.inputs.iter().map(|&name| (name, true));
        for (name, is_read) in inputs.chain(pass.targets().map(|name| (name, false))) {
            let verb = if is_read { "reads" } else { "draws to" };
            let Some([drawn, read]) = first_events(name, asset.pre_z) else {
                self.check_temporary(place, name, is_read)?;
                continue;
            };
            let first = if is_read { read } else { drawn };
            require!(first <= event, "it {verb} {name:?} at {event:?}, before that exists; use {first:?} or later");
            let is_merged = asset.gbuffer_layout == GbufferLayout::Compact && name == gbuffer()[3];
            require!(!(is_read && is_merged), "it reads {name:?}, but the compact GBuffer keeps no emission");
        }
        Ok(())
    }

    fn check_temporary(&self, place: usize, name: Id, is_read: bool) -> Result<()> {
        let Some(Handed { desc, .. }) = self.temporaries.iter().find(|temporary| temporary.name == name) else {
            refuse!(InvalidArgument, "it names {name:?}, which is not the pipeline's, and which no feature created");
        };
        // Those two kinds are filled by dispatches and by earlier frames, which declare nothing.
        if !is_read || desc.storage || desc.keep || self.passes[..place].iter().any(|pass| pass.draws_to(name)) {
            return Ok(());
        }
        match self.passes[place + 1..].iter().find(|pass| pass.draws_to(name)) {
            Some(Queued { name: writer, event, offset, .. }) => refuse!(
                InvalidArgument,
                "it reads {name:?} before pass {writer:?} draws it; \
                 use {event:?} with an offset above {offset}, or later"
            ),
            None => refuse!(InvalidArgument, "it reads {name:?}, but no earlier pass draws to that"),
        }
    }
}

/// The first events at which one of the pipeline's targets can be drawn to, and read.
fn first_events(name: Id, pre_z: bool) -> Option<[RenderPassEvent; 2]> {
    use RenderPassEvent::*;
    if name == camera_color() {
        Some([AfterLighting; 2])
    } else if name == camera_depth() {
        Some([BeforePrePasses, if pre_z { AfterPrePasses } else { AfterOpaques }])
    } else if name == shadow_map() {
        Some([AfterShadows; 2])
    } else {
        gbuffer().contains(&name).then_some([BeforeOpaques, AfterOpaques])
    }
}
