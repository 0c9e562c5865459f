//! The current targets, and the rendering scopes on them.
//!
//! A scope opens at the first clear or draw, and stays open until other targets are used or a transfer intervenes.
//! Clears before its first draw become its load operations.

use smallvec::SmallVec;

use super::{Attachment, Planner, Scope, Step, Usage};
use crate::base::{Format, MAX_COLOR_TARGETS, Result, ensure};
use crate::command::{Clear, Target};
use crate::scene::{Scene, Texture};
use crate::shader::{DepthState, ShaderInfo};

#[derive(Clone, Default, PartialEq)]
pub(super) struct TargetSet {
    colors: SmallVec<[Texture; MAX_COLOR_TARGETS]>,
    pub depth: Option<Texture>,
}

impl TargetSet {
    fn iter(&self) -> impl Iterator<Item = &Texture> {
        self.colors.iter().chain(&self.depth)
    }

    pub fn contains(&self, texture: &Texture) -> bool {
        self.iter().any(|target| target == texture)
    }

    /// Checks that a pass can draw to these targets.
    pub fn expect_fit(&self, shader: &ShaderInfo, program: usize, depth: DepthState) -> Result<()> {
        let (state, written) = (shader.state_of(program), shader.color_outputs(program));
        let (needed, count) = (u32::BITS - written.leading_zeros(), self.colors.len());
        ensure!(needed as usize <= count, InvalidCommand, "it writes {needed} colour targets, but {count} are set");
        let format = self.depth.as_ref().map(|texture| texture.info().format);
        let depth_fits = format.is_some() || depth == DepthState::OFF;
        ensure!(depth_fits, InvalidCommand, "it tests or writes depth, but no depth target is set");
        let stencil_fits = format == Some(Format::DepthStencil) || !state.stencil.is_on();
        ensure!(stencil_fits, InvalidCommand, "it uses stencil, but no DepthStencil target is set");
        if state.blends() {
            for (_, texture) in self.colors.iter().enumerate().filter(|(slot, _)| written >> slot & 1 != 0) {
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
    /// The targets of the script's last scope, while it is open.
    open: Option<TargetSet>,
}

impl Targets {
    pub fn reset(&mut self) {
        *self = Self::default();
    }
}

pub(super) fn expect_target(target: &Target, texture: &Texture) -> Result<()> {
    ensure!(texture.info().target, InvalidCommand, "{target:?} was not created as a target");
    Ok(())
}

impl Planner {
    pub(super) fn set_targets(&mut self, colors: &[Target], depth: Option<&Target>, scene: &Scene) -> Result<()> {
        let (count, limit) = (colors.len(), scene.limits.color_targets);
        ensure!(count <= limit as usize, LimitExceeded, "{count} colour targets were given; the limit is {limit}");
        ensure!(count > 0 || depth.is_some(), InvalidCommand, "no target was given");
        let (mut set, mut first) = (TargetSet::default(), None);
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
            if slot < count {
                set.colors.push(texture.clone());
            } else {
                set.depth = Some(texture.clone());
            }
        }
        self.targets.current = set;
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
        self.open_scope()?;
        let scope = self.script.scopes.last_mut().expect("a scope is open");
        scope.colors.iter_mut().flatten().for_each(|target| target.clear = color.or(target.clear));
        scope.clear_stencil = stencil.or(scope.clear_stencil);
        if let (Some(target), Some(_)) = (&mut scope.depth, depth) {
            target.clear = depth;
            self.draws.forget_depth(target.texture);
        }
        Ok(())
    }

    /// Makes sure that a scope on the current targets is open.
    pub(super) fn open_scope(&mut self) -> Result<()> {
        if self.targets.open.as_ref() == Some(&self.targets.current) {
            return Ok(());
        }
        self.close_scope();
        let (set, mut scope) = (self.targets.current.clone(), Scope::default());
        ensure!(
            set.iter().next().is_some(),
            InvalidCommand,
            "no target is set; a submit starts with none, and releasing one unsets all"
        );
        self.script.open_barriers();
        for (slot, texture) in set.colors.iter().enumerate() {
            scope.colors[slot] = Some(self.attach(texture, Usage::ColorTarget, &mut scope.size));
        }
        scope.depth = set.depth.as_ref().map(|texture| self.attach(texture, Usage::DepthTarget, &mut scope.size));
        if let Some(Attachment { texture, clear: Some(_), .. }) = scope.depth {
            scope.clear_stencil = Some(0);
            self.draws.forget_depth(texture);
        }
        self.script.steps.push(Step::Begin(self.script.scopes.len()));
        self.script.scopes.push(scope);
        self.targets.open = Some(set);
        Ok(())
    }

    /// A temporary target starts from zero, so that no frame depends on what the pool last held.
    fn attach<T: Default>(&mut self, texture: &Texture, usage: Usage, size: &mut (u32, u32)) -> Attachment<T> {
        self.hazards.prepare(texture, usage, &mut self.script);
        *size = texture.info().mip_size(0);
        let clear = self.temporaries.mark_written(texture).then(T::default);
        Attachment { texture: texture.index(), format: texture.info().format, clear }
    }

    /// Stops drawing to a texture that is going back to the pool.
    pub(super) fn detach(&mut self, texture: &Texture) {
        if self.targets.open.as_ref().is_some_and(|open| open.contains(texture)) {
            self.close_scope();
        }
        if self.targets.current.contains(texture) {
            self.targets.current = TargetSet::default();
        }
    }

    pub(super) fn close_scope(&mut self) {
        if self.targets.open.take().is_some() {
            self.script.steps.push(Step::End);
        }
    }
}
