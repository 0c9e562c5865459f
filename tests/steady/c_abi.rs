//! Calls to the C ABI from Rust. Each pointer that a test passes is to something live, and as long as its count.

use std::ffi::CStr;
use std::mem::MaybeUninit;

use scoria::ffi::{ScoriaId, scoria_id};
use scoria::{Error, Result, Status};

use crate::support::c_result;

/// Calls a function, and gives its failure as an error.
macro_rules! try_call {
    ($function:ident($($argument:expr),*)) => {{
        #[allow(unused_unsafe)]
        // SAFETY: see the top of this file.
        let status = unsafe { $function($($argument),*) };
        $crate::c_abi::result(status)
    }};
}

/// The same for a function whose last argument receives its result.
macro_rules! try_get {
    ($function:ident($($argument:expr),*)) => {{
        let mut out = Default::default();
        try_call!($function($($argument,)* &mut out)).map(|()| out)
    }};
}

/// Calls a function that must succeed.
macro_rules! call {
    ($($call:tt)*) => { try_call!($($call)*).unwrap() };
}

/// The same, and gives its result.
macro_rules! get {
    ($($call:tt)*) => { try_get!($($call)*).unwrap() };
}

pub fn result(status: Status) -> Result<()> {
    if status == Status::Ok {
        return Ok(());
    }
    c_result(status).map_err(|message| Error::new(status, format_args!("{message}")))
}

pub fn defaults<T>(initialise: unsafe extern "C" fn(*mut T, usize) -> Status) -> T {
    let mut value = MaybeUninit::uninit();
    call!(initialise(value.as_mut_ptr(), size_of::<T>()));
    // SAFETY: an initialiser that succeeds has written the whole struct.
    unsafe { value.assume_init() }
}

pub fn id(name: &CStr) -> ScoriaId {
    // SAFETY: the name ends in a zero.
    unsafe { scoria_id(name.as_ptr()) }
}
