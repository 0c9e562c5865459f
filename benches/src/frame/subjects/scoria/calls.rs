//! Calls into Scoria's C ABI, with failures as errors.

use std::ffi::CStr;
use std::mem::MaybeUninit;

use anyhow::{Result, ensure};
use scoria::Status;
use scoria::ffi::{ScoriaId, scoria_id, scoria_last_error};

/// Calls through a pointer that the optimiser cannot see through, as a host of the shared library does.
macro_rules! call {
    ($function:ident($($argument:expr),*)) => {{
        let function: unsafe extern "C" fn($(call!(@infer $argument)),*) -> scoria::Status = $function;
        // SAFETY: every pointer that a subject passes is to a live value, with that value's own count or size.
        check(unsafe { std::hint::black_box(function)($($argument),*) })
    }};
    (@infer $argument:expr) => { _ };
}

/// The same, for a function whose last argument is its result.
macro_rules! get {
    ($function:ident($($argument:expr),*)) => {{
        let mut out = Default::default();
        call!($function($($argument,)* &raw mut out)).map(|()| out)
    }};
}

pub fn check(status: Status) -> Result<()> {
    // SAFETY: the message is a C string that lasts until the next failure.
    ensure!(status == Status::Ok, "{:?}", unsafe { CStr::from_ptr(scoria_last_error()) });
    Ok(())
}

pub fn defaults<T>(init: unsafe extern "C" fn(*mut T, usize) -> Status) -> T {
    let mut value = MaybeUninit::uninit();
    // SAFETY: an initialiser writes the whole of its struct.
    unsafe {
        assert_eq!(init(value.as_mut_ptr(), size_of::<T>()), Status::Ok);
        value.assume_init()
    }
}

pub fn id(name: &CStr) -> ScoriaId {
    // SAFETY: the name is a C string.
    unsafe { scoria_id(name.as_ptr()) }
}
