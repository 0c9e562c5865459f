//! Readbacks.

use std::ffi::c_void;

use super::args::{named_output, output, returning, returning_in, write_sized};
use super::drawing::{ScoriaFilteringSettings, read_filtering};
use super::guard::guard;
use super::handles::*;
use super::host::Resource;
use crate::base::{Format, Handle, Status, span};
use crate::command::CullingResults;

/// What a readback holds.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaReadbackInfo {
    /// Its bytes.
    pub data_size: u64,
    /// Whether the data has arrived, so that reading it will not wait.
    pub ready: ScoriaBool,
    /// For a texture; else 0.
    pub width: u32,
    /// For a texture; else 0.
    pub height: u32,
    /// For a texture: the format of its tightly packed rows, top row first.
    pub format: Format,
}

/// Asks for one mip of one layer or face, as it is at this point of the next submit. Depth comes as floats. End the
/// handle with `scoria_readback_release`. The submit fails where the texture has no such mip or layer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_request_texture_readback(
    context: ScoriaContext,
    texture: ScoriaTexture,
    mip: u32,
    layer: u32,
    out: *mut ScoriaReadback,
) -> Status {
    returning(out, || {
        let host = context.host()?;
        host.add(host.context.request_texture_readback(host.target(texture)?, mip, layer)?)
    })
}

/// Asks for a buffer's bytes, as the commands given so far leave them. End the handle with `scoria_readback_release`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_request_buffer_readback(
    context: ScoriaContext,
    buffer: ScoriaBuffer,
    out: *mut ScoriaReadback,
) -> Status {
    returning(out, || {
        let host = context.host()?;
        host.add(host.context.request_buffer_readback(&host.get(buffer)?)?)
    })
}

/// Asks how many fragments the next `scoria_draw_renderers` or full-screen draw shades, as one `uint64_t`. End the
/// handle with `scoria_readback_release`. Fails as unsupported where the device has no pipeline statistics.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_request_fragment_count(context: ScoriaContext, out: *mut ScoriaReadback) -> Status {
    returning(out, || {
        let host = context.host()?;
        host.add(host.context.request_fragment_count()?)
    })
}

/// Says what a readback holds, and whether it has arrived; it does not wait for the GPU. `size` is `sizeof *out`.
/// Fails before the readback's submit, and where that was rejected.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_readback_poll(
    readback: ScoriaReadback,
    out: *mut ScoriaReadbackInfo,
    size: usize,
) -> Status {
    guard(|| {
        readback.with(|host, readback| {
            let (layout, ready) = (host.context.readback_layout(readback)?, host.context.is_ready(readback)?.into());
            let (width, height, format) = layout.image.unwrap_or((0, 0, Format::R8));
            write_sized(out, size, ScoriaReadbackInfo { data_size: layout.size, ready, width, height, format })
        })
    })
}

/// Copies a readback's data to `out`, waiting unless it has arrived. It can be read again.
/// Fails as polling does, and where `size` is not exactly the data's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_readback_read(readback: ScoriaReadback, out: *mut c_void, size: usize) -> Status {
    guard(|| {
        output(out.cast::<u8>())?;
        let out = std::slice::from_raw_parts_mut(out.cast(), span(1, size, 0)?.1);
        readback.with(|host, readback| host.context.read_into(readback, out))
    })
}

/// Ends the handle, whether or not the data has arrived.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_readback_release(readback: ScoriaReadback) -> Status {
    readback.release()
}

/// Asks which renderers these results hold, of those that pass the filter. `filtering` may be null; its queues do not
/// apply, since those belong to materials. End the handle with `scoria_readback_release`. Fails where the results are
/// those of an earlier submit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_request_visible_renderers(
    context: ScoriaContext,
    results: ScoriaCullingResults,
    filtering: *const ScoriaFilteringSettings,
    out: *mut ScoriaReadback,
) -> Status {
    returning(out, || {
        let (host, results) = (context.host()?, CullingResults(Handle(results.id)));
        host.add(host.context.request_visible_renderers(results, &read_filtering(filtering)?)?)
    })
}

/// Gives the number of visible renderers in `count`, and the first `capacity` of them in `renderers`, which may be
/// null where that is 0. It waits unless the data has arrived. The handles are those of the submit, so one whose
/// renderer has since been destroyed is stale. Fails as polling does, and for any other kind of readback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_readback_read_visible_renderers(
    readback: ScoriaReadback,
    renderers: *mut ScoriaRenderer,
    capacity: usize,
    count: *mut usize,
) -> Status {
    returning_in(count, "count", || {
        if capacity > 0 {
            named_output(renderers, "renderers")?;
        }
        let visible = readback.with(|host, readback| host.context.read_visible_renderers(readback))?;
        for (index, renderer) in visible.iter().take(capacity).enumerate() {
            renderers.add(index).write(ScoriaRenderer { id: renderer.0.0 });
        }
        Ok(visible.len())
    })
}
