//! Render passes on the current targets, and the clears and resolves that fold into them.
//!
//! A render pass opens at the first clear or draw, and stays open until other targets are used or a transfer
//! intervenes. Whole clears before its first draw become its load operations, and resolves after its last become its
//! end.

use super::Passes;
use super::hazards::Usage;
use super::targets::{Attached, expect_target};
use crate::base::{Result, ensure};
use crate::command::{Clear, Slice, Target};
use crate::plan::script::{Area, Attachment, Bound, RenderPass, Span, Step};
use crate::scene::{Scene, Texture};

/// Its attachments and its bindings run to the end of the script's.
pub(crate) struct OpenRenderPass {
    size: (u32, u32),
    first_attachment: usize,
    first_binding: usize,
    /// Where its last draw or partial clear landed, once there has been one.
    area: Option<Area>,
    has_resolved: bool,
}

impl Passes {
    pub fn clear(&mut self, clear: &Clear) -> Result<()> {
        let Clear { color, depth, stencil } = *clear;
        ensure!(!color.iter().flatten().any(|part| part.is_nan()), InvalidCommand, "the clear colour holds a NaN");
        ensure!(
            depth.is_none_or(|depth| (0.0..=1.0).contains(&depth)),
            InvalidCommand,
            "the clear depth is not 0 to 1"
        );
        let is_allowed = !self.targets.read_only || (depth, stencil) == (None, None);
        ensure!(is_allowed, InvalidCommand, "it clears depth or stencil, but the depth target is read-only");
        if let Some(target) = self.targets.depth().filter(|_| depth.is_some()) {
            self.pre_z.forget_depth(target.plane.texture);
        }
        let rect = self.targets.area().scissor;
        if rect != self.targets.whole() {
            self.begin_drawing()?;
            self.script.steps.extend((!rect.is_empty()).then_some(Step::Clear(rect, *clear)));
            return Ok(());
        }
        if self.open.as_ref().is_some_and(|pass| pass.area.is_some()) {
            self.close_render_pass();
        }
        let first = self.open_render_pass()?.first_attachment;
        for target in &mut self.script.attachments[first..] {
            if target.format.is_depth() {
                target.clear = depth.map(|depth| [depth; 4]).or(target.clear);
                target.clear_stencil = stencil.or(target.clear_stencil);
            } else {
                target.clear = color.or(target.clear);
            }
        }
        Ok(())
    }

    pub fn resolve(&mut self, source: &Target, destination: &Slice, scene: &Scene) -> Result<()> {
        let &Slice { ref target, mip, layer } = destination;
        let (from, to) = (self.attach(source, (0, 0), true, scene)?, self.attach(target, (mip, layer), false, scene)?);
        expect_target(target, &to.texture)?;
        let (a, b) = (from.texture.info(), to.texture.info());
        ensure!(a.samples > 1, InvalidCommand, "{source:?} is not multisampled; copy or blit it");
        ensure!(b.samples == 1, InvalidCommand, "{target:?} is multisampled itself");
        let (formats, sizes) = ([a.format, b.format], [from.size, to.size]);
        let are_alike = a.support.native == b.support.native && from.size == to.size;
        ensure!(are_alike, InvalidCommand, "{source:?} and {target:?} differ: they are {formats:?}, and {sizes:?}");

        let at = match self.attachment_for_resolve(&from, &to) {
            Some(at) => at,
            None => {
                self.close_render_pass();
                let outer = self.set_only_target(&source.into(), scene)?;
                self.open_render_pass()?;
                self.targets = outer;
                self.script.attachments.len() - 1
            }
        };
        let usage = if a.format.is_depth() { Usage::ResolvedDepth } else { Usage::ColorTarget };
        self.prepare_overwrite(&to.texture, usage)?;
        self.script.attachments[at].resolve = Some(to.plane);
        self.open.as_mut().expect("it was found or opened").has_resolved = true;
        Ok(())
    }

    /// The open render pass's attachment that can take this resolve. The barrier for `to` will precede the pass.
    fn attachment_for_resolve(&self, from: &Attached, to: &Attached) -> Option<usize> {
        let (pass, texture) = (self.open.as_ref()?, to.plane.texture);
        let attachments = &self.script.attachments[pass.first_attachment..];
        let is_sampled = |bound: &Bound| matches!(*bound, Bound::Texture(other, _) if other == texture);
        let is_used = self.script.bindings[pass.first_binding..].iter().any(is_sampled)
            || attachments.iter().any(|open| open.resolve.is_some_and(|other| other.texture == texture));
        let at =
            attachments.iter().position(|open| open.plane == from.plane && open.resolve.is_none() && !open.read_only);
        at.filter(|_| !is_used).map(|at| pass.first_attachment + at)
    }

    /// For a write that leaves nothing of the old contents, where the texture is one image.
    pub(super) fn prepare_overwrite(&mut self, texture: &Texture, usage: Usage) -> Result<()> {
        self.temporaries.mark_written(texture);
        self.pre_z.forget_depth(texture.index());
        self.hazards.prepare(texture, usage, &mut self.script).map(drop)
    }

    /// Opens a render pass, and sets its viewport and scissor.
    pub fn begin_drawing(&mut self) -> Result<()> {
        let area = self.targets.area();
        if self.open_render_pass()?.area.replace(area) != Some(area) {
            self.script.steps.push(Step::Area(area));
        }
        Ok(())
    }

    /// Makes sure that a render pass on the current targets is open.
    fn open_render_pass(&mut self) -> Result<&mut OpenRenderPass> {
        self.targets.expect_some()?;
        let (size, read_only) = (self.targets.all[0].size, self.targets.read_only);
        let fits = |pass: &OpenRenderPass| {
            let open = &self.script.attachments[pass.first_attachment..];
            (pass.size, pass.has_resolved, open[open.len() - 1].read_only) == (size, false, read_only)
                && open.iter().map(|target| target.plane).eq(self.targets.all.iter().map(|target| target.plane))
        };
        if let Some(pass) = self.open.take_if(|pass| fits(pass)) {
            return Ok(self.open.insert(pass));
        }
        self.close_render_pass();
        self.script.end_segment_before_pass();
        self.script.open_barriers();
        let (first_attachment, first_binding) = (self.script.attachments.len(), self.script.bindings.len());
        for &Attached { ref texture, plane, .. } in &self.targets.all {
            let format = texture.info().format;
            let usage = match format.is_depth() {
                false => Usage::ColorTarget,
                true if read_only => Usage::ReadOnlyDepth,
                true if texture.info().samples > 1 => Usage::ResolvedDepth,
                true => Usage::DepthTarget,
            };
            // A target that holds nothing starts from zero, so that no frame depends on what its memory last held.
            let is_new =
                self.hazards.prepare(texture, usage, &mut self.script)? | self.temporaries.mark_written(texture);
            if is_new {
                self.pre_z.forget_depth(plane.texture);
            }
            let (clear, clear_stencil) = (is_new.then_some([0.0; 4]), is_new.then_some(0));
            let read_only = usage == Usage::ReadOnlyDepth;
            self.script.attachments.push(Attachment { plane, format, read_only, clear, clear_stencil, resolve: None });
        }
        let (all, start) = (first_attachment..self.script.attachments.len(), self.script.segments.start.attachments);
        self.script.steps.push(Step::Begin(RenderPass { size, attachments: Span::new(all, start) }));
        Ok(self.open.insert(OpenRenderPass { size, first_attachment, first_binding, area: None, has_resolved: false }))
    }

    /// Stops drawing to a texture that is going back to the pool.
    pub(super) fn detach(&mut self, texture: &Texture) {
        let is_attached = |pass: &OpenRenderPass| {
            self.script.attachments[pass.first_attachment..].iter().any(|open| open.plane.texture == texture.index())
        };
        if self.open.as_ref().is_some_and(is_attached) {
            self.close_render_pass();
        }
        if self.targets.contains(texture) {
            self.targets.clear();
        }
    }

    /// Ends any render pass, and adds a step for the barriers of what comes next.
    pub fn begin_transfer(&mut self) {
        self.close_render_pass();
        self.script.open_barriers();
    }

    pub fn close_render_pass(&mut self) {
        if self.open.take().is_some() {
            self.script.steps.push(Step::End);
            self.script.end_segment();
        }
    }
}
