//! Statistics by scope, with what only the GPU knows.

use std::time::Instant;

use super::{Context, State};
use crate::base::{Result, ScopeStatistics, Statistics, ensure};
use crate::plan::Watch;
use crate::vulkan::QueueGuard;

impl Context {
    /// Has later submits measured for `profile`, or stops that and forgets them. It is off at first.
    pub fn set_profiling(&self, enabled: bool) -> Result<()> {
        let state = &mut *self.state()?;
        state
            .profiler
            .set_on(enabled || state.capturing.is_some(), &mut state.gpu, &self.compiler)
            .map(|()| state.is_profiling = enabled)
    }

    /// Replaces `rows` with the figures of a whole submit, and then of each of its scopes in the order in which they
    /// began. That is one of the last 64, by its number; or with `None`, the newest that the GPU has finished.
    ///
    /// It never waits: `rows` is left empty where the GPU has yet to finish.
    pub fn profile(&self, submit: Option<u64>, rows: &mut Vec<ScopeStatistics>) -> Result<()> {
        let mut state = self.state()?;
        ensure!(state.is_profiling, InvalidArgument, "profiling is off; turn it on before the submits to measure");
        rows.clear();
        state.profiler.read(submit, rows)
    }
}

impl State {
    /// As `submit`, while profiling.
    #[inline(never)]
    pub(super) fn submit_profiled(&mut self, queue: &QueueGuard) -> Result<Statistics> {
        let start = Instant::now();
        self.planner.passes.script.journal.begin(Watch::Scopes);
        self.submit(queue).inspect(|_| self.profiler.set_time(start.elapsed()))
    }
}
