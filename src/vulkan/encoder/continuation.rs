//! Continues a frame in another command buffer, where one would bind too many dynamic offsets.
//!
//! Mesa's lavapipe keeps a mapping for each such bind until its command buffer ends, and crashes when the process
//! runs out of them, at about 65,000. A frame that binds that often is slow anyway, so every driver gets the break.

use ash::vk::{AccessFlags2 as A, PipelineStageFlags2 as S};
use smallvec::SmallVec;

use super::Encoder;
use super::draws::DrawState;
use super::render_passes::set_area;
use crate::base::{MAX_COLOR_TARGETS, Result, ensure};
use crate::plan::{Attachment, RenderPass, Step};

pub(super) const MAX_DYNAMIC_BINDS: u32 = 1 << 14;

/// A fragment count cannot be broken, so its own binds have a limit.
pub(super) fn expect_countable(binds: u32) -> Result<()> {
    ensure!(
        binds <= MAX_DYNAMIC_BINDS,
        LimitExceeded,
        "a fragment count spans more than {MAX_DYNAMIC_BINDS} binds of material pages and globals"
    );
    Ok(())
}

impl Encoder<'_> {
    /// Breaks after these steps. No fragment count may be running, since a query lies in one command buffer.
    #[cold]
    pub(super) fn continue_after(&mut self, done: &[Step]) -> Result<()> {
        let pass = self.suspend_render_pass(done);
        // Like a segment, a command buffer ends the labels that it begins.
        let mut labels = Vec::new();
        for step in done {
            match *step {
                Step::BeginLabel(name) => labels.push(name),
                Step::EndLabel => _ = labels.pop(),
                _ => {}
            }
        }
        labels.iter().for_each(|_| self.recorder.end_label());
        self.recorder.end_buffer().and_then(|()| self.recorder.begin_buffer())?;
        labels.iter().for_each(|name| self.recorder.begin_label(name.name()));
        self.state = DrawState { targets: self.state.targets, area: self.state.area, ..DrawState::default() };
        self.state.area.into_iter().for_each(|area| set_area(&self.recorder, area));
        pass.map_or(Ok(()), |pass| self.resume_render_pass(pass))
    }

    /// Stops rendering, and gives the render pass that is open after these steps, where one is. No query may be
    /// running.
    pub fn suspend_render_pass<'s>(&mut self, done: &'s [Step]) -> Option<&'s RenderPass> {
        let last_edge = done.iter().rfind(|step| matches!(step, Step::Begin(_) | Step::End));
        let Step::Begin(pass) = last_edge? else { return None };
        // SAFETY: a render pass is open, and no query is.
        unsafe { self.recorder.api().cmd_end_rendering(self.recorder.commands) }
        let later_uses = (S::ALL_GRAPHICS, A::MEMORY_READ | A::MEMORY_WRITE);
        self.recorder.memory_barrier((S::ALL_GRAPHICS, A::MEMORY_WRITE), later_uses);
        Some(pass)
    }

    /// Goes on rendering to the targets as they are.
    pub fn resume_render_pass(&mut self, pass: &RenderPass) -> Result<()> {
        let loaded = |target: &Attachment| Attachment { clear: None, clear_stencil: None, ..*target };
        let targets = self.frame.script.attachments[pass.attachments.range()].iter().map(loaded);
        self.begin_render_pass(pass.size, &SmallVec::<[_; MAX_COLOR_TARGETS + 1]>::from_iter(targets))
    }
}
