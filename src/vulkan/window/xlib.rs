//! Reaches an Xlib window through XCB, for a driver that has `VK_KHR_xcb_surface` and no `VK_KHR_xlib_surface`.

use std::ffi::c_void;
use std::num::NonZero;
use std::ptr::NonNull;

use raw_window_handle::{RawDisplayHandle, RawWindowHandle, XcbDisplayHandle, XcbWindowHandle};

use super::surface::NativeWindow;

/// The same window on the XCB connection that lies under its display. There is none for a window of another system,
/// or where libX11-xcb is not installed.
///
/// # Safety
/// The window's handles are live.
pub(super) unsafe fn through_xcb(window: NativeWindow) -> Option<NativeWindow> {
    let NativeWindow::Raw(RawDisplayHandle::Xlib(display), RawWindowHandle::Xlib(window)) = window else { return None };
    // SAFETY: the system's library is trusted, and the function has this signature. The connection belongs to the
    // display, so it outlives the library.
    let connection = unsafe {
        let library = libloading::Library::new("libX11-xcb.so.1").ok()?;
        let connection_of = library.get::<unsafe extern "C" fn(*mut c_void) -> *mut c_void>(b"XGetXCBConnection\0");
        NonNull::new(connection_of.ok()?(display.display?.as_ptr()))?
    };
    // The protocol's ids have 32 bits, however wide Xlib's type is.
    let window = XcbWindowHandle::new(NonZero::new(window.window as _)?);
    Some(NativeWindow::Raw(XcbDisplayHandle::new(Some(connection), display.screen).into(), window.into()))
}
