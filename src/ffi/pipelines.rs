//! Warm-up, and the pipeline cache.

use std::ffi::c_char;

use super::args::{returning, text};
use super::guard::guard;
use super::handles::*;
use crate::base::Status;

/// Compiles every pipeline that some commands could need, for all variants of the passes that they use, and runs none
/// of them. It gives how many it compiled. Other threads can draw meanwhile.
///
/// With a null `cmd` it takes the commands given since the last submit, so record a frame as usual and call this in
/// place of `scoria_submit`: that covers all renderers that pass its filters, seen or not. A command buffer is for what
/// is not in the scene yet: set temporary targets of any size, and draw each mesh layout with each shader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_warm_up(context: ScoriaContext, cmd: ScoriaCommandBuffer, out: *mut u32) -> Status {
    returning(out, || {
        let host = context.host()?;
        let commands = (cmd.id != 0).then(|| host.with_commands(cmd, |commands| Ok(commands.clone()))).transpose()?;
        host.context.warm_up(commands.as_ref())
    })
}

/// Reads what `scoria_pipeline_cache_save` wrote, which makes compiling faster. It gives whether that could be used: a
/// file that is missing, damaged or from another driver is ignored. `path` is UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_pipeline_cache_load(
    context: ScoriaContext,
    path: *const c_char,
    out: *mut ScoriaBool,
) -> Status {
    returning(out, || context.host()?.context.load_pipeline_cache(text(path, "the path")?).map(Into::into))
}

/// Writes what the driver has compiled or loaded so far. The file is replaced whole, or not at all. `path` is UTF-8.
/// Fails where it cannot be written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_pipeline_cache_save(context: ScoriaContext, path: *const c_char) -> Status {
    guard(|| context.host()?.context.save_pipeline_cache(text(path, "the path")?))
}
