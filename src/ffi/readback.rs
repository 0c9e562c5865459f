//! Readbacks.

use std::ffi::c_void;

use super::args::{output, returning, write_sized};
use super::guard::guard;
use super::handles::*;
use super::host::Resource;
use crate::base::{Format, Status, span};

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

/// Asks for a buffer's bytes, as they are in the next submit. End the handle with `scoria_readback_release`.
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
