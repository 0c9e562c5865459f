//! Statistics by scope.

use std::cell::Cell;

use super::args::{named_output, returning_in, write_sized};
use super::guard::guard;
use super::handles::*;
use crate::base::{ScopeStatistics, Status, ensure, span};

thread_local! {
    /// Kept for its memory.
    static ROWS: Cell<Vec<ScopeStatistics>> = Cell::default();
}

/// Has later submits measured for `scoria_context_profile`, or stops that and forgets them. It is off at first.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_context_set_profiling(context: ScoriaContext, enabled: ScoriaBool) -> Status {
    guard(|| context.host()?.context.set_profiling(enabled != 0))
}

/// Gives the figures of a whole submit, and then of each of its scopes in the order in which they began. `submit` is
/// the number of one of the last 64, from its statistics; or 0, for the newest that the GPU has finished.
///
/// `count` gets the number of rows, and `rows` the first `capacity` of them; it may be null where that is 0. `size` is
/// `sizeof *rows`. It never waits: there are no rows where the GPU has yet to finish. Fails while profiling is off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_context_profile(
    context: ScoriaContext,
    submit: u64,
    rows: *mut ScopeStatistics,
    capacity: usize,
    size: usize,
    count: *mut usize,
) -> Status {
    returning_in(count, "count", || {
        if capacity > 0 {
            let is_whole = size.is_multiple_of(align_of::<ScopeStatistics>());
            ensure!(is_whole && size > 0, InvalidArgument, "the size is {size}; pass the struct's sizeof");
            named_output(rows, "rows").and_then(|_| span(size, capacity, 0))?;
        }
        let mut all = ROWS.try_with(Cell::take).unwrap_or_default();
        context.host()?.context.profile((submit != 0).then_some(submit), &mut all)?;
        (0..capacity).zip(&all).try_for_each(|(place, &row)| write_sized(rows.byte_add(place * size), size, row))?;
        let length = all.len();
        _ = ROWS.try_with(|kept| kept.set(all));
        Ok(length)
    })
}
