//! The version, errors, ids and contexts.

use std::ffi::c_char;
use std::ptr::null;

use super::args::{returning, text, write_sized};
use super::descriptor::{descriptor, descriptor_fields, initialise};
use super::guard::{LAST_ERROR, LAST_MESSAGE, guard, keep, kept};
use super::handles::*;
use super::interop::{ScoriaVulkanDevice, read_device};
use crate::base::{Id, Limits, Status, fail};
use crate::context::{Context, ContextDesc};

/// The version of this header: major * 1,000,000 + minor * 1,000 + patch.
pub const SCORIA_VERSION: u32 = 1001;

/// A context to create.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaContextDesc {
    /// Set by the initialiser.
    pub size: u32,
    /// How many frames the host may be ahead of the GPU, 1 to 8. The default is 2.
    pub frames_in_flight: u32,
    /// Part of the device's name, in any case. With null, the best device that fits is used.
    pub device_name: *const c_char,
    /// A device of the host's to work on, which must outlive the context. `device_name` and `validation` then stay
    /// unset.
    pub host_device: *const ScoriaVulkanDevice,
    /// Turns on the Vulkan validation layer. See `scoria_context_next_message`.
    pub validation: ScoriaBool,
    /// For tests: uses the strictest alignment and the lowest draw limits, and host memory that is not coherent and
    /// lies apart from the device's.
    pub strict: ScoriaBool,
}

descriptor_fields!(ScoriaContextDesc: frames_in_flight, device_name, host_device, validation, strict);

impl Default for ScoriaContextDesc {
    fn default() -> Self {
        let frames_in_flight = ContextDesc::default().frames_in_flight;
        Self { size: 0, frames_in_flight, device_name: null(), host_device: null(), validation: 0, strict: 0 }
    }
}

/// The version of the library, in the form of SCORIA_VERSION.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_version() -> u32 {
    SCORIA_VERSION
}

/// Why this thread's last failed call failed. The text is ours, and lasts until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_last_error() -> *const c_char {
    kept(&LAST_ERROR)
}

/// The id of a name. It is the same in every context, and lasts for the process, so look it up once for hot paths.
/// Gives 0, which every function refuses, where `name` is null or not UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_id(name: *const c_char) -> ScoriaId {
    let mut id = 0;
    returning(&raw mut id, || Ok(Id::new(text(name, "the name")?).number()));
    id
}

/// The name that an id was made from, which lasts for the process. That of 0 is empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_id_name(id: ScoriaId, out: *mut *const c_char) -> Status {
    returning(out, || Ok(if id == 0 { c"".as_ptr() } else { Id::from_number(id)?.terminated_name().as_ptr().cast() }))
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_context_desc_init(out: *mut ScoriaContextDesc, size: usize) -> Status {
    initialise(out, size)
}

/// Creates a context; `desc` may be null. End it with `scoria_context_destroy`.
/// Fails as unsupported where no device fits, or the host's does not, and says what each one lacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_context_create(desc: *const ScoriaContextDesc, out: *mut ScoriaContext) -> Status {
    returning(out, || {
        if desc.is_null() {
            return Context::new(&ContextDesc::default()).map(ScoriaContext::register);
        }
        let ScoriaContextDesc { frames_in_flight, device_name: name, host_device, validation, strict, .. } =
            descriptor(desc, "desc")?;
        let device_name = if name.is_null() { "" } else { text(name, "device_name")? };
        let desc = ContextDesc { device_name, frames_in_flight, validation: validation != 0, strict: strict != 0 };
        let context = match host_device.is_null() {
            true => Context::new(&desc),
            false => Context::adopt(&desc, &read_device(host_device)?),
        };
        context.map(ScoriaContext::register)
    })
}

/// Waits for the GPU, and frees the context with everything in it; all its handles become stale. Calls that other
/// threads have begun finish first. Where validation messages were left unread, the context is still destroyed, and
/// the status is SCORIA_STATUS_VALIDATION with the first of them as the error.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_context_destroy(context: ScoriaContext) -> Status {
    guard(|| {
        let diagnostics = context.unregister()?.context.diagnostics();
        diagnostics.next_message().map_or(Ok(()), |message| fail!(Validation, "{message}"))
    })
}

/// The name of the device in use. The text is ours, and lasts as long as the context.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_context_device_name(context: ScoriaContext, out: *mut *const c_char) -> Status {
    returning(out, || Ok(context.host()?.device_name.as_ptr()))
}

/// What this context can hold. `size` is `sizeof *out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_context_limits(context: ScoriaContext, out: *mut Limits, size: usize) -> Status {
    guard(|| write_sized(out, size, context.host()?.context.limits()))
}

/// Takes the validation layer's oldest warning or error, or gives null where there is none. The text is ours, and
/// lasts until this thread next takes one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_context_next_message(context: ScoriaContext, out: *mut *const c_char) -> Status {
    returning(out, || {
        let message = context.host()?.context.diagnostics().next_message();
        Ok(message.map_or(null(), |message| {
            keep(&LAST_MESSAGE, &message);
            kept(&LAST_MESSAGE)
        }))
    })
}

/// Waits for everything submitted so far, and frees the memory of what has been released. Nothing requires it.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_context_wait_idle(context: ScoriaContext) -> Status {
    guard(|| context.host()?.context.wait_idle())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_version_is_the_packages() {
        let parts = [env!("CARGO_PKG_VERSION_MAJOR"), env!("CARGO_PKG_VERSION_MINOR"), env!("CARGO_PKG_VERSION_PATCH")];
        let packed = parts.iter().fold(0, |packed, part| packed * 1000 + part.parse::<u32>().unwrap());
        assert_eq!(super::scoria_version(), packed);
    }
}
