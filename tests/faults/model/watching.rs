//! Steps that profile and capture a frame, which must draw what any other does.

use scoria::ffi::*;
use scoria::{Result, ScopeStatistics};

use super::Model;

impl Model {
    /// As often as not, later frames are profiled too.
    pub fn profile(&mut self) -> Result<()> {
        try_call!(scoria_context_set_profiling(self.context, 1))?;
        self.check()?;
        let (mut whole, submit) = (ScopeStatistics::default(), self.statistics().submit);
        let rows: usize = try_get!(scoria_context_profile(self.context, submit, &mut whole, 1, size_of_val(&whole)))?;
        assert_eq!((rows, whole.submit), (1, submit));
        try_call!(scoria_context_set_profiling(self.context, self.dice.rng.bool().into()))
    }

    pub fn capture(&mut self) -> Result<()> {
        try_call!(scoria_capture_begin(self.context, (self.dice.rng.u32(..4) > 0).into()))?;
        let checked = self.check();
        let ended = try_get!(scoria_capture_end(self.context)).map(|capture| call!(scoria_capture_release(capture)));
        checked.and(ended)
    }
}
