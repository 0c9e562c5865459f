//! Occlusion culling, in two phases.

use super::args::returning;
use super::frame::{ScoriaView, read_view};
use super::guard::guard;
use super::handles::*;
use super::host::Resource;
use crate::base::{Handle, Status};
use crate::command::CullingResults;

/// Creates the history of one view, which has seen nothing. End the handle with `scoria_occlusion_history_release`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_occlusion_history_create(
    context: ScoriaContext,
    out: *mut ScoriaOcclusionHistory,
) -> Status {
    returning(out, || {
        let host = context.host()?;
        host.add(host.context.create_occlusion_history()?)
    })
}

/// Ends the handle. A cull that has used the history keeps it until its submit.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_occlusion_history_release(history: ScoriaOcclusionHistory) -> Status {
    history.release()
}

/// As `scoria_cull`, for results that have subsets. Fails where the history already serves a cull of this submit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cull_with_history(
    context: ScoriaContext,
    view: *const ScoriaView,
    history: ScoriaOcclusionHistory,
    out: *mut ScoriaCullingResults,
) -> Status {
    returning(out, || {
        let host = context.host()?;
        Ok(ScoriaCullingResults { id: host.context.cull_with_history(&read_view(view)?, &host.get(history)?)?.0.0 })
    })
}

/// Tests all in these results' frustum against the current depth target, within the viewport. That gives their late and
/// unoccluded subsets, and updates their history. For results with no history it does nothing. The submit fails unless
/// the target is 2D, with one mip and one sample.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_resolve_occlusion(context: ScoriaContext, results: ScoriaCullingResults) -> Status {
    guard(|| context.host()?.context.resolve_occlusion(CullingResults(Handle(results.id))))
}
