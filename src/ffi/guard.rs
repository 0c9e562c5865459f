//! The one guard at the boundary: it turns an error or a panic into a status and a thread-local message.

use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::LocalKey;

use crate::base::{Error, Result, Status, c_string};

thread_local! {
    pub(super) static LAST_ERROR: RefCell<CString> = RefCell::default();
    /// How many of this thread's calls have failed.
    pub(super) static FAILURES: Cell<u64> = const { Cell::new(0) };
    pub(super) static LAST_MESSAGE: RefCell<CString> = RefCell::default();
}

#[inline]
pub(super) fn guard(call: impl FnOnce() -> Result<()>) -> Status {
    let result = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Error::new(Status::Internal, format_args!("internal fault: {}", text.unwrap_or("no message"))))
    });
    result.map_or_else(
        |error| {
            keep(&LAST_ERROR, error.message());
            FAILURES.set(FAILURES.get() + 1);
            error.status()
        },
        |()| Status::Ok,
    )
}

/// Stores text for C to read, until this thread next stores to the same place.
#[cold]
pub(super) fn keep(place: &'static LocalKey<RefCell<CString>>, text: &str) {
    // A host may call from its own thread-local destructors, when ours have already run.
    let _ = place.try_with(|place| place.replace(c_string(text)));
}

pub(super) fn kept(place: &'static LocalKey<RefCell<CString>>) -> *const c_char {
    place.try_with(|text| text.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(guard(|| panic!("planted {}", 7)), Status::Internal);
        assert_eq!(LAST_ERROR.take().to_str(), Ok("internal fault: planted 7"));
    }
}
