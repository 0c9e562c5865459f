//! Buffers.

use std::ffi::{c_char, c_void};

use super::args::{self, label, returning};
use super::guard::guard;
use super::handles::*;
use super::host::Resource;
use crate::base::Status;

/// Creates a buffer from `size` bytes of `data`, or of zeros where that is null. End the handle with
/// `scoria_buffer_release`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_buffer_create(
    context: ScoriaContext,
    name: *const c_char,
    data: *const c_void,
    size: usize,
    out: *mut ScoriaBuffer,
) -> Status {
    returning(out, || {
        let (host, data) = (context.host()?, args::data(data.cast(), if data.is_null() { 0 } else { size }, "data")?);
        host.add(host.context.create_buffer(&label(name), size as u64, data)?)
    })
}

/// Replaces `size` bytes from `offset` on, for the whole of the next submit. Fails where they pass the buffer's end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_buffer_update(
    buffer: ScoriaBuffer,
    offset: usize,
    data: *const c_void,
    size: usize,
) -> Status {
    guard(|| {
        buffer.with(|host, buffer| {
            host.context.update_buffer(buffer, offset as u64, args::data(data.cast(), size, "data")?)
        })
    })
}

/// Ends the handle. The buffer lives on while a material, a global, a command or the GPU uses it.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_buffer_release(buffer: ScoriaBuffer) -> Status {
    buffer.release()
}
