//! Continues a frame in another command buffer, where one would bind too many dynamic offsets.
//!
//! Mesa's lavapipe keeps a mapping for each such bind until its command buffer ends, and crashes when the process
//! runs out of them, at about 65,000. A frame that binds that often is slow anyway, so every driver gets the break.

use ash::vk::{AccessFlags2 as A, PipelineStageFlags2 as S};
use smallvec::SmallVec;

use super::Gpu;
use super::draws::DrawState;
use super::encode::Frame;
use super::recorder::Recorder;
use super::scopes::set_area;
use crate::base::{MAX_COLOR_TARGETS, Result, ensure};
use crate::plan::{Attachment, RenderingScope, Script, Step};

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

impl Gpu {
    /// Breaks after these steps. No fragment count may be running, since a query lies in one command buffer.
    #[cold]
    pub(super) fn continue_after(
        &mut self,
        recorder: &mut Recorder,
        frame: &Frame,
        state: &mut DrawState,
        done: &[Step],
    ) -> Result<()> {
        let scope = suspend_scope(recorder, done);
        // SAFETY: the buffer is being recorded, and nothing is open in it.
        unsafe { recorder.api().end_command_buffer(recorder.commands) }?;
        recorder.commands = self.recordings.begin_buffer(recorder.device, frame.place)?;
        state.forget_bindings();
        state.area.into_iter().for_each(|area| set_area(recorder, area));
        scope.map_or(Ok(()), |scope| self.resume_scope(recorder, frame.script, scope))
    }

    /// Goes on rendering to the targets as they are.
    pub(super) fn resume_scope(
        &mut self,
        recorder: &mut Recorder,
        script: &Script,
        scope: &RenderingScope,
    ) -> Result<()> {
        let loaded = |target: &Attachment| Attachment { clear: None, clear_stencil: None, ..*target };
        let targets: SmallVec<[_; MAX_COLOR_TARGETS + 1]> =
            script.attachments[scope.attachments.range()].iter().map(loaded).collect();
        self.begin_scope(recorder, scope.size, &targets)
    }
}

/// Stops rendering, and gives the scope that is open after these steps, where one is. No query may be running.
pub(super) fn suspend_scope<'a>(recorder: &mut Recorder, done: &'a [Step]) -> Option<&'a RenderingScope> {
    let Step::Begin(scope) = done.iter().rfind(|step| matches!(step, Step::Begin(_) | Step::End))? else { return None };
    // SAFETY: a scope is open, and no query is.
    unsafe { recorder.api().cmd_end_rendering(recorder.commands) }
    recorder.memory_barrier((S::ALL_GRAPHICS, A::MEMORY_WRITE), (S::ALL_GRAPHICS, A::MEMORY_READ | A::MEMORY_WRITE));
    Some(scope)
}
