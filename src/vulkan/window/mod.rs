//! Surfaces and swapchains.

mod surface;
mod swapchain;
mod xlib;

pub use surface::NativeWindow;
pub(crate) use surface::Surface;
pub(crate) use swapchain::{Acquired, Swapchain};
