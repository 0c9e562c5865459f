//! What decides how renderers are filtered, sorted and batched.

use std::mem::MaybeUninit;

use super::args::checked;
use super::guard::guard;
use super::handles::*;
use super::renderers::bulk;
use crate::base::Status;
use crate::scene::{BatchingMode, ShadowCasting};

/// Sets the priority of renderers. Where draws are sorted by it, lower ones come first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderers_set_priority(
    renderers: *const ScoriaRenderer,
    count: usize,
    stride: usize,
    priority: i32,
) -> Status {
    bulk((renderers, count, stride), |host, renderers| host.context.set_priority(renderers, priority))
}

/// Sets the rendering layers of renderers. They are drawn where these share a bit with the filter's mask.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderers_set_rendering_layers(
    renderers: *const ScoriaRenderer,
    count: usize,
    stride: usize,
    mask: u32,
) -> Status {
    bulk((renderers, count, stride), |host, renderers| host.context.set_rendering_layers(renderers, mask))
}

/// Says whether renderers are shadow casters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderers_set_shadow_casting(
    renderers: *const ScoriaRenderer,
    count: usize,
    stride: usize,
    shadows: MaybeUninit<ShadowCasting>,
) -> Status {
    bulk((renderers, count, stride), |host, renderers| {
        host.context.set_shadow_casting(renderers, checked(shadows, "shadows")?)
    })
}

/// Says whether static batching may merge renderers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderers_set_static(
    renderers: *const ScoriaRenderer,
    count: usize,
    stride: usize,
    is_static: ScoriaBool,
) -> Status {
    bulk((renderers, count, stride), |host, renderers| host.context.set_static(renderers, is_static != 0))
}

/// Chooses how renderers become draw calls, from the next submit on. The default is indirect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_context_set_batching_mode(
    context: ScoriaContext,
    mode: MaybeUninit<BatchingMode>,
) -> Status {
    guard(|| context.host()?.context.set_batching_mode(checked(mode, "mode")?))
}

/// Turns static batching on, with chunks from a grid whose cells have this side in world units, or with 0 off. The
/// next submit merges the static renderers, whose shaders then see world space as their object space. Fails where the
/// size is negative or not finite.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_context_set_static_batching(context: ScoriaContext, chunk_size: f32) -> Status {
    guard(|| context.host()?.context.set_static_batching((chunk_size != 0.0).then_some(chunk_size)))
}
