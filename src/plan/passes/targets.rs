//! The current targets, with their viewport and scissor.

use smallvec::SmallVec;

use super::Passes;
use crate::base::{Format, MAX_COLOR_TARGETS, Rect, Result, ensure};
use crate::command::{Slice, Target};
use crate::plan::script::{Area, Plane};
use crate::scene::{Scene, Texture};
use crate::shader::{DepthState, RenderState};

/// A checked slice.
pub(crate) struct Attached {
    pub texture: Texture,
    pub plane: Plane,
    /// For a scaled target, that of the part in use.
    pub size: (u32, u32),
}

#[derive(Default)]
pub(crate) struct Targets {
    /// The colour targets, and then the depth target if there is one.
    pub all: SmallVec<[Attached; MAX_COLOR_TARGETS + 1]>,
    /// Of the depth target.
    pub read_only: bool,
    viewport: Option<Rect>,
    scissor: Option<Rect>,
}

impl Targets {
    pub fn clear(&mut self) {
        self.all.clear();
        (self.read_only, self.viewport, self.scissor) = (false, None, None);
    }

    pub fn contains(&self, texture: &Texture) -> bool {
        self.all.iter().any(|target| target.texture == *texture)
    }

    pub fn depth(&self) -> Option<&Attached> {
        self.all.last().filter(|target| target.texture.info().format.is_depth())
    }

    pub fn whole(&self) -> Rect {
        Rect::whole(self.all.first().map(|target| target.size).unwrap_or_default())
    }

    pub fn area(&self) -> Area {
        let viewport = self.viewport.unwrap_or(self.whole());
        Area { viewport, scissor: self.scissor.unwrap_or(viewport).within(viewport.within(self.whole())) }
    }

    pub fn set_viewport(&mut self, viewport: Option<Rect>, scene: &Scene) -> Result<()> {
        self.expect_some()?;
        if let Some(rect @ Rect { x, y, width, height }) = viewport {
            let limit = scene.limits.texture_size;
            ensure!(!rect.is_empty(), InvalidCommand, "the viewport is {width}×{height}");
            let fits = x.unsigned_abs().max(y.unsigned_abs()) < limit && width.max(height) <= limit;
            ensure!(fits, LimitExceeded, "the viewport is {rect:?}; the limit is {limit} for its place and its size");
        }
        self.viewport = viewport;
        Ok(())
    }

    pub fn set_scissor(&mut self, scissor: Option<Rect>) -> Result<()> {
        self.expect_some().map(|()| self.scissor = scissor)
    }

    /// What an Equal pass does where no Pre-Z pass is known to have drawn the same faces.
    pub fn depth_without_pre_z(&self) -> DepthState {
        DepthState { write: !self.read_only, ..DepthState::OPAQUE }
    }

    pub fn expect_some(&self) -> Result<()> {
        let cause = "no target is set; a submit starts with none, and releasing one unsets all";
        ensure!(!self.all.is_empty(), InvalidCommand, "{cause}");
        Ok(())
    }

    /// Checks that a pass can draw to these targets. `outputs` has the channels that it writes to each.
    pub fn expect_fit(&self, outputs: &[u8], state: &RenderState) -> Result<()> {
        let writes = |&slot: &usize| u32::from(outputs[slot]) & state.blend.color_mask != 0;
        let needed = (0..outputs.len()).rfind(writes).map_or(0, |last| last + 1);
        let count = self.all.len() - usize::from(self.depth().is_some());
        ensure!(needed <= count, InvalidCommand, "it writes {needed} colour targets, but {count} are set");
        let format = self.depth().map(|target| target.texture.info().format);
        let depth_fits = format.is_some() || state.depth == DepthState::OFF;
        ensure!(depth_fits, InvalidCommand, "it tests or writes depth, but no depth target is set");
        let stencil_fits = format == Some(Format::DepthStencil) || !state.stencil.is_on();
        ensure!(stencil_fits, InvalidCommand, "it uses stencil, but no DepthStencil target is set");
        let is_allowed = !self.read_only || !(state.depth.write || state.stencil.writes());
        ensure!(is_allowed, InvalidCommand, "it writes depth or stencil, but the depth target is read-only");
        if state.blend.is_on() {
            for info in (0..needed).filter(writes).map(|slot| self.all[slot].texture.info()) {
                ensure!(info.support.blend, Unsupported, "it blends, which the device cannot do in {:?}", info.format);
            }
        }
        Ok(())
    }
}

pub(super) fn expect_target(target: &Target, texture: &Texture) -> Result<()> {
    let why = match texture.info().imported {
        true => "is no target: that takes attachment or TRANSFER_DST usage",
        false => "was not created as a target",
    };
    ensure!(texture.info().target, InvalidCommand, "{target:?} {why}");
    Ok(())
}

impl Passes {
    /// One that `is_read` must have been written.
    pub(super) fn attach(
        &self,
        target: &Target,
        (mip, layer): (u32, u32),
        is_read: bool,
        scene: &Scene,
    ) -> Result<Attached> {
        let texture = match is_read {
            true => self.temporaries.resolve_written(target, &scene.owner)?,
            false => self.temporaries.resolve(target, &scene.owner)?,
        };
        texture.info().expect_slice(mip, layer).map_err(|error| error.within(format_args!("{target:?}")))?;
        let (plane, size) = (Plane { texture: texture.index(), mip, layer }, self.temporaries.size(texture, mip));
        Ok(Attached { texture: texture.clone(), plane, size })
    }

    pub fn set_targets(
        &mut self,
        colors: &[Slice],
        depth: Option<&Slice>,
        read_only: bool,
        scene: &Scene,
    ) -> Result<()> {
        let (count, limit) = (colors.len(), scene.limits.color_targets);
        ensure!(count <= limit as usize, LimitExceeded, "{count} colour targets were given; the limit is {limit}");
        ensure!(count > 0 || depth.is_some(), InvalidCommand, "no target was given");
        self.targets.clear();
        self.targets.read_only = read_only && depth.is_some();
        let mut first = None;
        for (slot, &Slice { ref target, mip, layer }) in colors.iter().chain(depth).enumerate() {
            let attached = self.attach(target, (mip, layer), read_only && slot == count, scene)?;
            expect_target(target, &attached.texture)?;
            let (info, (width, height)) = (attached.texture.info(), attached.size);
            let (format, samples, role) =
                (info.format, info.samples, if slot < count { "a colour" } else { "the depth" });
            ensure!(
                format.is_depth() == (slot == count),
                InvalidCommand,
                "{target:?} is {format:?}, so it cannot be {role} target"
            );
            ensure!(!self.targets.contains(&attached.texture), InvalidCommand, "{target:?} is given twice");
            let &mut (other, w, h, n) = first.get_or_insert((target, width, height, samples));
            ensure!(
                (w, h) == (width, height),
                InvalidCommand,
                "{target:?} is {width}×{height}, but {other:?} is {w}×{h}"
            );
            ensure!(n == samples, InvalidCommand, "{target:?} has {samples} samples, but {other:?} has {n}");
            self.targets.all.push(attached);
        }
        Ok(())
    }

    /// Sets one target, of colour or depth, and returns the ones that it replaces.
    pub fn set_only_target(&mut self, slice: &Slice, scene: &Scene) -> Result<Targets> {
        let outer = std::mem::take(&mut self.targets);
        match self.temporaries.resolve(&slice.target, &scene.owner)?.info().format.is_depth() {
            true => self.set_targets(&[], Some(slice), false, scene)?,
            false => self.set_targets(std::slice::from_ref(slice), None, false, scene)?,
        }
        Ok(outer)
    }
}
