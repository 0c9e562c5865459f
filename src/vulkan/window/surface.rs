//! A window's Vulkan surface, and what it allows of a swapchain.

use std::ffi::{CStr, c_void};
use std::ptr::NonNull;
use std::sync::Arc;

use ash::vk::Handle;
use ash::{ext, khr, vk};
use raw_window_handle::{RawDisplayHandle, RawWindowHandle};

use super::xlib::through_xcb;
use crate::base::{Format, Result, ensure, fail};
use crate::vulkan::device::Device;

/// The formats that a back buffer can be copied to, best first, each with the back buffer's own. A back buffer holds
/// sRGB bytes, and the screen reads a UNORM image's bytes as sRGB too, so all four show the same colours.
const FORMATS: [(vk::Format, Format); 4] = [
    (vk::Format::B8G8R8A8_SRGB, Format::Bgra8Srgb),
    (vk::Format::R8G8B8A8_SRGB, Format::Rgba8Srgb),
    (vk::Format::B8G8R8A8_UNORM, Format::Bgra8Srgb),
    (vk::Format::R8G8B8A8_UNORM, Format::Rgba8Srgb),
];

/// A window of the host's.
#[derive(Clone, Copy, Debug)]
pub enum NativeWindow {
    /// A Win32, Xlib, XCB, Wayland or AppKit window.
    Raw(RawDisplayHandle, RawWindowHandle),
    /// A `CAMetalLayer`.
    MetalLayer(NonNull<c_void>),
    /// A surface on the context's instance. It stays the host's.
    Surface(vk::SurfaceKHR),
}

impl NativeWindow {
    /// The instance extension that it takes, and one of that extension's functions.
    fn extension(&self) -> Result<(&'static CStr, &'static CStr)> {
        use RawWindowHandle as Raw;
        Ok(match self {
            Self::Raw(_, Raw::Win32(_)) => (khr::win32_surface::NAME, c"vkCreateWin32SurfaceKHR"),
            Self::Raw(_, Raw::Xlib(_)) => (khr::xlib_surface::NAME, c"vkCreateXlibSurfaceKHR"),
            Self::Raw(_, Raw::Xcb(_)) => (khr::xcb_surface::NAME, c"vkCreateXcbSurfaceKHR"),
            Self::Raw(_, Raw::Wayland(_)) => (khr::wayland_surface::NAME, c"vkCreateWaylandSurfaceKHR"),
            Self::Raw(_, Raw::AppKit(_)) | Self::MetalLayer(_) => {
                (ext::metal_surface::NAME, c"vkCreateMetalSurfaceEXT")
            }
            Self::Raw(_, other) => fail!(Unsupported, "Scoria cannot show {other:?}; give a Vulkan surface instead"),
            Self::Surface(_) => (khr::surface::NAME, c"vkDestroySurfaceKHR"),
        })
    }
}

pub(crate) struct Surface {
    pub(super) device: Arc<Device>,
    api: khr::surface::Instance,
    pub(super) raw: vk::SurfaceKHR,
    owned: bool,
    pub(super) swapchain_format: vk::Format,
    pub back_buffer_format: Format,
    /// The size that the host last gave. With a side of 0, the window is minimised.
    pub given_size: Option<(u32, u32)>,
}

impl Surface {
    /// # Safety
    /// The window's handles are live, and outlive the result.
    pub unsafe fn new(device: &Arc<Device>, window: NativeWindow) -> Result<Self> {
        let instance = &device.instance;
        let needs_xcb = !instance.has(c"vkCreateXlibSurfaceKHR") && instance.has(c"vkCreateXcbSurfaceKHR");
        // SAFETY: the caller's promise.
        let window = needs_xcb.then(|| unsafe { through_xcb(window) }).flatten().unwrap_or(window);
        let (extension, function) = window.extension()?;
        ensure!(instance.has(function), Unsupported, "the Vulkan instance lacks {extension:?}");
        ensure!(device.has(c"vkCreateSwapchainKHR"), Unsupported, "the device lacks {:?}", khr::swapchain::NAME);
        // SAFETY: the extension is enabled, and the caller vouches for the handles.
        let raw = unsafe {
            match window {
                NativeWindow::Raw(display, window) => {
                    ash_window::create_surface(&instance.entry, instance, display, window, None)?
                }
                NativeWindow::MetalLayer(layer) => ext::metal_surface::Instance::new(&instance.entry, instance)
                    .create_metal_surface(&vk::MetalSurfaceCreateInfoEXT::default().layer(layer.as_ptr()), None)?,
                NativeWindow::Surface(surface) => surface,
            }
        };
        if matches!(window, NativeWindow::Raw(_, RawWindowHandle::Xlib(_))) && device.adapter.hooks_xlib {
            instance.keep_driver_loaded();
        }
        ensure!(!raw.is_null(), InvalidArgument, "the surface is null");
        let (api, owned) =
            (khr::surface::Instance::new(&instance.entry, instance), !matches!(window, NativeWindow::Surface(_)));
        let (swapchain_format, back_buffer_format) = FORMATS[0];
        let mut surface =
            Self { device: device.clone(), api, raw, owned, swapchain_format, back_buffer_format, given_size: None };
        surface.expect_fit()?;
        (surface.swapchain_format, surface.back_buffer_format) = surface.choose_format()?;
        Ok(surface)
    }

    fn expect_fit(&self) -> Result<()> {
        let adapter = &self.device.adapter;
        // SAFETY: the surface and the physical device are the instance's.
        let presents =
            unsafe { self.api.get_physical_device_surface_support(adapter.physical, adapter.queue_family, self.raw) }?;
        ensure!(presents, Unsupported, "{:?} cannot present to it", adapter.name);
        let takes_copies = self.capabilities()?.supported_usage_flags.contains(vk::ImageUsageFlags::TRANSFER_DST);
        ensure!(takes_copies, Unsupported, "its images cannot be copied to");
        Ok(())
    }

    fn choose_format(&self) -> Result<(vk::Format, Format)> {
        // SAFETY: the physical device can present to the surface.
        let offered = unsafe { self.api.get_physical_device_surface_formats(self.device.adapter.physical, self.raw) }?;
        let color_space = vk::ColorSpaceKHR::SRGB_NONLINEAR;
        let mut usable =
            FORMATS.into_iter().filter(|&(format, _)| offered.contains(&vk::SurfaceFormatKHR { format, color_space }));
        // Strict mode wants the fallback exercised.
        let Some(chosen) = (if self.device.adapter.strict { usable.next_back() } else { usable.next() }) else {
            fail!(Unsupported, "it has no RGBA8 or BGRA8 format in the sRGB colour space, only {offered:?}");
        };
        Ok(chosen)
    }

    pub(super) fn present_mode(&self, vsync: bool) -> Result<vk::PresentModeKHR> {
        use vk::PresentModeKHR as Mode;
        // SAFETY: the physical device can present to the surface.
        let offered =
            unsafe { self.api.get_physical_device_surface_present_modes(self.device.adapter.physical, self.raw) }?;
        let unpaced = [Mode::IMMEDIATE, Mode::MAILBOX].into_iter().find(|mode| !vsync && offered.contains(mode));
        Ok(unpaced.unwrap_or(Mode::FIFO))
    }

    pub(super) fn capabilities(&self) -> Result<vk::SurfaceCapabilitiesKHR> {
        // SAFETY: the surface and the physical device are the instance's.
        Ok(unsafe { self.api.get_physical_device_surface_capabilities(self.device.adapter.physical, self.raw) }?)
    }

    /// Whether the host has said so.
    pub fn is_minimised(&self) -> bool {
        matches!(self.given_size, Some((0, _) | (_, 0)))
    }

    /// The window's size now, in pixels.
    pub fn size(&self) -> Result<(u32, u32)> {
        self.size_within(&self.capabilities()?)
    }

    pub(super) fn size_within(&self, capabilities: &vk::SurfaceCapabilitiesKHR) -> Result<(u32, u32)> {
        let (least, most) = (capabilities.min_image_extent, capabilities.max_image_extent);
        let (width, height) = match (capabilities.current_extent, self.given_size) {
            _ if self.is_minimised() => (0, 0),
            (vk::Extent2D { width: u32::MAX, .. }, Some((width, height))) => {
                (width.max(least.width).min(most.width), height.max(least.height).min(most.height))
            }
            (vk::Extent2D { width: u32::MAX, .. }, None) => {
                fail!(InvalidArgument, "this window system takes the size from the host; give a width and a height")
            }
            (current, _) => (current.width, current.height),
        };
        ensure!(width > 0 && height > 0, NotPresentable, "it is minimised");
        let limit = self.device.adapter.limits.texture_size;
        ensure!(width.max(height) <= limit, LimitExceeded, "it is {width}×{height}; the limit is {limit} a side");
        Ok((width, height))
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        if self.owned {
            // SAFETY: we created the surface, and its swapchains are dropped before it.
            unsafe { self.api.destroy_surface(self.raw, None) }
        }
    }
}
