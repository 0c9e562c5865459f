//! The current targets, and the rendering scopes on them.
//!
//! A scope opens at the first clear or draw, and stays open until other targets are used or a transfer intervenes.
//! Clears before its first draw become its load operations.

use super::{Attachment, Planner, Scope, Step, Usage};
use crate::base::{Format, Result, ensure, fail};
use crate::command::{Clear, Target};
use crate::scene::{Scene, Texture};
use crate::shader::{DepthState, ShaderInfo};

/// The colour targets, and then the depth target if there is one.
#[derive(Default)]
pub(super) struct TargetSet(Vec<Texture>);

impl TargetSet {
    pub fn contains(&self, texture: &Texture) -> bool {
        self.0.contains(texture)
    }

    pub fn depth(&self) -> Option<&Texture> {
        self.0.last().filter(|texture| texture.info().format.is_depth())
    }

    fn clear(&mut self) {
        self.0.clear();
    }

    /// Checks that a pass can draw to these targets.
    pub fn expect_fit(&self, shader: &ShaderInfo, program: usize, depth: DepthState) -> Result<()> {
        let (state, written) = (shader.state_of(program), shader.programs[program].color_outputs);
        let (needed, count) = (u32::BITS - written.leading_zeros(), self.0.len() - usize::from(self.depth().is_some()));
        ensure!(needed as usize <= count, InvalidCommand, "it writes {needed} colour targets, but {count} are set");
        let format = self.depth().map(|texture| texture.info().format);
        let depth_fits = format.is_some() || depth == DepthState::OFF;
        ensure!(depth_fits, InvalidCommand, "it tests or writes depth, but no depth target is set");
        let stencil_fits = format == Some(Format::DepthStencil) || !state.stencil.is_on();
        ensure!(stencil_fits, InvalidCommand, "it uses stencil, but no DepthStencil target is set");
        if state.blends() {
            for (_, texture) in self.0.iter().enumerate().filter(|(slot, _)| written >> slot & 1 != 0) {
                let info = texture.info();
                ensure!(info.support.blend, Unsupported, "it blends, which the device cannot do in {:?}", info.format);
            }
        }
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Targets {
    pub current: TargetSet,
    /// Where the open scope's attachments start. They run to the end of the script's.
    open: Option<usize>,
}

impl Targets {
    pub fn reset(&mut self) {
        self.current.clear();
        self.open = None;
    }
}

pub(super) fn expect_target(target: &Target, texture: &Texture) -> Result<()> {
    let why = match texture.info().imported {
        true => "is no target: that takes a 2D image of one mip, with attachment or TRANSFER_DST usage",
        false => "was not created as a target",
    };
    ensure!(texture.info().target, InvalidCommand, "{target:?} {why}");
    Ok(())
}

impl Planner {
    pub(super) fn set_targets(&mut self, colors: &[Target], depth: Option<&Target>, scene: &Scene) -> Result<()> {
        let (count, limit) = (colors.len(), scene.limits.color_targets);
        ensure!(count <= limit as usize, LimitExceeded, "{count} colour targets were given; the limit is {limit}");
        ensure!(count > 0 || depth.is_some(), InvalidCommand, "no target was given");
        let (set, mut first) = (&mut self.targets.current, None);
        set.clear();
        for (slot, target) in colors.iter().chain(depth).enumerate() {
            let texture = self.temporaries.resolve(target, &scene.owner)?;
            expect_target(target, texture)?;
            let (format, width, height) = (texture.info().format, texture.info().width, texture.info().height);
            let role = if slot < count { "a colour" } else { "the depth" };
            ensure!(
                format.is_depth() == (slot == count),
                InvalidCommand,
                "{target:?} is {format:?}, so it cannot be {role} target"
            );
            ensure!(!set.contains(texture), InvalidCommand, "{target:?} is given twice");
            let &mut (other, w, h) = first.get_or_insert((target, width, height));
            ensure!(
                (w, h) == (width, height),
                InvalidCommand,
                "{target:?} is {width}×{height}, but {other:?} is {w}×{h}"
            );
            set.0.push(texture.clone());
        }
        Ok(())
    }

    pub(super) fn clear(&mut self, clear: &Clear) -> Result<()> {
        let Clear { color, depth, stencil } = *clear;
        ensure!(!color.iter().flatten().any(|part| part.is_nan()), InvalidCommand, "the clear colour holds a NaN");
        ensure!(
            depth.is_none_or(|depth| (0.0..=1.0).contains(&depth)),
            InvalidCommand,
            "the clear depth is not 0 to 1"
        );
        if !matches!(self.script.steps.last(), Some(Step::Begin(_))) {
            self.close_scope();
        }
        let first = self.open_scope()?;
        for target in &mut self.script.attachments[first..] {
            if !target.format.is_depth() {
                target.clear = color.or(target.clear);
                continue;
            }
            target.clear_stencil = stencil.or(target.clear_stencil);
            if let Some(depth) = depth {
                target.clear = Some([depth; 4]);
                self.draws.forget_depth(target.texture);
            }
        }
        Ok(())
    }

    /// Makes sure that a scope on the current targets is open, and says where its attachments start.
    pub(super) fn open_scope(&mut self) -> Result<usize> {
        if let Some(first) = self.targets.open {
            let open = self.script.attachments[first..].iter().map(|target| target.texture);
            if open.eq(self.targets.current.0.iter().map(Texture::index)) {
                return Ok(first);
            }
            self.close_scope();
        }
        let Some(size) = self.targets.current.0.first().map(|texture| texture.info().mip_size(0)) else {
            fail!(InvalidCommand, "no target is set; a submit starts with none, and releasing one unsets all");
        };
        self.script.open_barriers();
        let first = self.script.attachments.len();
        for texture in &self.targets.current.0 {
            let format = texture.info().format;
            let usage = if format.is_depth() { Usage::DepthTarget } else { Usage::ColorTarget };
            // A target that holds nothing starts from zero, so that no frame depends on what its memory last held.
            let is_new =
                self.hazards.prepare(texture, usage, &mut self.script)? | self.temporaries.mark_written(texture);
            if is_new {
                self.draws.forget_depth(texture.index());
            }
            let (clear, clear_stencil) = (is_new.then_some([0.0; 4]), is_new.then_some(0));
            self.script.attachments.push(Attachment { texture: texture.index(), format, clear, clear_stencil });
        }
        self.script.steps.push(Step::Begin(Scope { size, attachments: first..self.script.attachments.len() }));
        Ok(*self.targets.open.insert(first))
    }

    /// Stops drawing to a texture that is going back to the pool.
    pub(super) fn detach(&mut self, texture: &Texture) {
        let is_attached = |first| self.script.attachments[first..].iter().any(|open| open.texture == texture.index());
        if self.targets.open.is_some_and(is_attached) {
            self.close_scope();
        }
        if self.targets.current.contains(texture) {
            self.targets.current.clear();
        }
    }

    pub(super) fn close_scope(&mut self) {
        if self.targets.open.take().is_some() {
            self.script.steps.push(Step::End);
        }
    }
}
