//! Windows.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::num::NonZero;
use std::ptr::{NonNull, null, null_mut};

use ash::vk::Handle;
use raw_window_handle as raw;

use super::args::{checked, label, reserved, returning};
use super::descriptor::{descriptor, descriptor_fields, initialise};
use super::guard::guard;
use super::handles::*;
use super::host::Resource;
use crate::base::{Kind, Result, Status, fail};
use crate::context::WindowDesc;
use crate::vulkan::NativeWindow;

/// Says what a window's two handles are.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::CheckedBitPattern)]
pub enum ScoriaWindowSystem {
    /// `display` is an HINSTANCE, and `window` an HWND.
    Win32 = 0,
    /// `display` is a Display*, and `window` a Window.
    Xlib = 1,
    /// `display` is an xcb_connection_t*, and `window` an xcb_window_t.
    Xcb = 2,
    /// `display` is a wl_display*, and `window` a wl_surface*.
    Wayland = 3,
    /// `window` is a CAMetalLayer*.
    Metal = 4,
    /// `window` is a VkSurfaceKHR on the context's instance. It stays yours.
    Vulkan = 5,
}

/// A window to draw to.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaWindowDesc {
    /// Set by the initialiser.
    pub size: u32,
    /// The default is Win32.
    pub system: MaybeUninit<ScoriaWindowSystem>,
    /// Shown in messages.
    pub name: *const c_char,
    /// The connection or module that the window belongs to.
    pub display: *mut c_void,
    /// The window. Cast a pointer through uintptr_t.
    pub window: u64,
    /// In pixels. Wayland needs it; other window systems know the size themselves.
    pub width: u32,
    /// In pixels, likewise.
    pub height: u32,
    /// Whether presenting waits for the display. The default is yes.
    pub vsync: ScoriaBool,
    /// Must stay 0.
    pub reserved: u32,
}

descriptor_fields!(ScoriaWindowDesc: system, name, display, window, width, height, vsync, reserved);

impl Default for ScoriaWindowDesc {
    fn default() -> Self {
        Self {
            size: 0,
            system: MaybeUninit::new(ScoriaWindowSystem::Win32),
            name: null(),
            display: null_mut(),
            window: 0,
            width: 0,
            height: 0,
            vsync: 1,
            reserved: 0,
        }
    }
}

/// What to draw a window's frame to.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ScoriaBackBuffer {
    /// An 8-bit sRGB target, for commands and readbacks. It lasts as long as the window, and needs no release.
    pub texture: ScoriaTexture,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
}

fn native_window(system: ScoriaWindowSystem, display: *mut c_void, window: u64) -> Result<NativeWindow> {
    use ScoriaWindowSystem as System;
    let Some(pointer) = NonNull::new(window as *mut c_void) else { fail!(InvalidArgument, "the window is null") };
    let (display, id) = match (system, NonNull::new(display)) {
        (System::Metal, _) => return Ok(NativeWindow::MetalLayer(pointer)),
        (System::Vulkan, _) => return Ok(NativeWindow::Surface(Handle::from_raw(window))),
        (_, Some(display)) => (display, u32::try_from(window).ok().and_then(NonZero::new)),
        (_, None) => fail!(InvalidArgument, "the display is null, and {system:?} needs one"),
    };
    let (display, window) = match (system, id) {
        (System::Win32, _) => {
            let mut window = raw::Win32WindowHandle::new(pointer.addr().cast_signed());
            window.hinstance = Some(display.addr().cast_signed());
            (raw::WindowsDisplayHandle::new().into(), window.into())
        }
        (System::Wayland, _) => {
            (raw::WaylandDisplayHandle::new(display).into(), raw::WaylandWindowHandle::new(pointer).into())
        }
        (System::Xlib, Some(id)) => {
            (raw::XlibDisplayHandle::new(Some(display), 0).into(), raw::XlibWindowHandle::new(id.get().into()).into())
        }
        (_, Some(id)) => (raw::XcbDisplayHandle::new(Some(display), 0).into(), raw::XcbWindowHandle::new(id).into()),
        (_, None) => fail!(InvalidArgument, "{window:#x} is no X11 window"),
    };
    Ok(NativeWindow::Raw(display, window))
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_window_desc_init(out: *mut ScoriaWindowDesc, size: usize) -> Status {
    initialise(out, size)
}

/// Connects to one of your windows, which must stay until `scoria_window_destroy`. A context may have any number.
/// Fails as unsupported where the device cannot present to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_window_create(
    context: ScoriaContext,
    desc: *const ScoriaWindowDesc,
    out: *mut ScoriaWindow,
) -> Status {
    returning(out, || {
        let (host, desc) = (context.host()?, descriptor(desc, "desc")?);
        reserved(desc.reserved)?;
        let window = host.context.create_window(&WindowDesc {
            name: &label(desc.name),
            native: native_window(checked(desc.system, "system")?, desc.display, desc.window)?,
            size: (desc.width != 0 && desc.height != 0).then_some((desc.width, desc.height)),
            vsync: desc.vsync != 0,
        })?;
        host.add(window.into())
    })
}

/// Tells of a new size, in pixels. Wayland needs that; elsewhere only a side of 0 matters, which means minimised.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_window_resize(window: ScoriaWindow, width: u32, height: u32) -> Status {
    guard(|| {
        window.with(|_, window| {
            window.resize(width, height);
            Ok(())
        })
    })
}

/// Sets whether presenting waits for the display. Without vsync it may tear, where the window system allows that.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_window_set_vsync(window: ScoriaWindow, vsync: ScoriaBool) -> Status {
    guard(|| {
        window.with(|_, window| {
            window.set_vsync(vsync != 0);
            Ok(())
        })
    })
}

/// Fits the window's back buffer to its present size, and gives it. Call it every frame, before drawing. The back
/// buffer keeps its contents until the size changes. Its top row is the window's, as with every other target.
/// Fails as not presentable while the window is minimised, and as surface lost once it is gone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_window_back_buffer(window: ScoriaWindow, out: *mut ScoriaBackBuffer) -> Status {
    returning(out, || {
        let (_, width, height) = window.with(|host, window| host.context.back_buffer(window))?;
        Ok(ScoriaBackBuffer { texture: ScoriaTexture::new(window.handle().with_kind(Kind::BackBuffer)), width, height })
    })
}

/// Shows the back buffer as the submits so far leave it, so call it after `scoria_submit`. With vsync, it waits while
/// the display is behind. Fails as not presentable while the window is minimised or hidden, and as surface lost once
/// it is gone.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_window_present(window: ScoriaWindow) -> Status {
    guard(|| window.with(|host, window| host.context.present(window)))
}

/// Waits for the queue, and lets go of your window at once. Destroying the context does that too.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_window_destroy(window: ScoriaWindow) -> Status {
    match guard(|| window.with(|host, window| window.close(&host.context))) {
        Status::Ok => window.release(),
        failure => failure,
    }
}
