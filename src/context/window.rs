//! Windows. The host draws to a back buffer, and presenting copies that to a swapchain's image.
//!
//! So a frame is submitted before an image is waited for, a rejected submit holds no image, and nothing that the host
//! can name goes away with a swapchain. The copy is an ordinary submit, to which the image is an imported texture.

use std::sync::{Mutex, MutexGuard, TryLockError};

use super::Context;
use super::resources::create_texture;
use crate::base::{Result, ensure, fail, lock};
use crate::command::{BackBuffer, BackBufferInfo, Command, Target};
use crate::scene::{Texture, TextureDesc};
use crate::vulkan::{Acquired, NativeWindow, Surface, Swapchain};

/// A window that is resized faster than this many swapchains can be made skips the frame.
const ATTEMPTS: usize = 4;

/// A window to draw to.
#[derive(Clone, Copy, Debug)]
pub struct WindowDesc<'a> {
    /// Shown in messages.
    pub name: &'a str,
    /// The host's window.
    pub native: NativeWindow,
    /// In pixels. Wayland needs it; other window systems know the size themselves.
    pub size: Option<(u32, u32)>,
    /// Whether presenting waits for the display.
    pub vsync: bool,
}

/// The connection to one of the host's windows. Dropping it waits for the queue, and lets go of that window at once.
pub struct Window {
    back_buffer: BackBuffer,
    /// Apart from the presenter, since on Windows a driver may wait for the thread that tells of a resize.
    requested: Mutex<RequestedSettings>,
    /// Until the window is closed.
    presenter: Mutex<Option<Presenter>>,
}

#[derive(Clone, Copy)]
struct RequestedSettings {
    size: Option<(u32, u32)>,
    vsync: bool,
}

struct Presenter {
    /// It is made when it is first needed, and dropped before the surface.
    swapchain: Option<Swapchain>,
    /// The swapchain's images.
    images: Vec<Texture>,
    surface: Surface,
    vsync: bool,
    /// The window's size when it was last asked for, once there is a back buffer.
    size: Option<(u32, u32)>,
}

impl Window {
    /// Tells of a new size, in pixels. Wayland needs that; elsewhere only a side of 0 matters, which means minimised.
    pub fn resize(&self, width: u32, height: u32) {
        lock(&self.requested).size = Some((width, height));
    }

    /// Sets whether presenting waits for the display. Without vsync it may tear, where the window system allows that.
    pub fn set_vsync(&self, vsync: bool) {
        lock(&self.requested).vsync = vsync;
    }

    /// Lets go of the host's window, though other threads may still refer to this one.
    pub(crate) fn close(&self, context: &Context) -> Result<()> {
        self.presenter(context).map(|mut presenter| *presenter = None)
    }

    /// The back buffer. It cannot be drawn to until `Context::back_buffer` has made it.
    pub(crate) fn target(&self) -> Target {
        Target::BackBuffer(self.back_buffer.clone())
    }

    /// A thread that holds the queue must not wait for one that presents, which is waiting for the queue.
    fn presenter(&self, context: &Context) -> Result<MutexGuard<'_, Option<Presenter>>> {
        self.back_buffer.expect_owner(&context.owner)?;
        match self.presenter.try_lock() {
            Ok(presenter) => Ok(presenter),
            Err(TryLockError::WouldBlock) if context.device.queue.is_held_here() => {
                fail!(InvalidArgument, "another thread is using the window, and needs the queue; unlock that first")
            }
            Err(_) => Ok(lock(&self.presenter)),
        }
    }

    fn with<T>(&self, context: &Context, call: impl FnOnce(&mut Presenter) -> Result<T>) -> Result<T> {
        let result = self.presenter(context).and_then(|mut presenter| {
            let Some(presenter) = &mut *presenter else { fail!(InvalidHandle, "it has been destroyed") };
            RequestedSettings { size: presenter.surface.given_size, vsync: presenter.vsync } = *lock(&self.requested);
            call(presenter)
        });
        result.map_err(|error| error.within(format_args!("window {:?}", self.back_buffer.info().name)))
    }
}

impl Context {
    /// Connects to one of the host's windows. Fails as unsupported where the device cannot present to it.
    ///
    /// # Safety
    /// The native handles are live, and outlive the result.
    pub unsafe fn create_window(&self, desc: &WindowDesc) -> Result<Window> {
        let &WindowDesc { name, native, size, vsync } = desc;
        // SAFETY: the caller's promise.
        let surface = unsafe { Surface::new(&self.device, native) };
        let surface = surface.map_err(|error| error.within(format_args!("window {name:?}")))?;
        let presenter = Presenter { swapchain: None, images: Vec::new(), surface, vsync, size: None };
        let back_buffer = BackBuffer::new(&self.owner, BackBufferInfo { name: name.into() });
        Ok(Window {
            back_buffer,
            requested: Mutex::new(RequestedSettings { size, vsync }),
            presenter: Mutex::new(Some(presenter)),
        })
    }

    /// Fits the window's back buffer to its present size, and gives it with its width and height. Call it every frame,
    /// before drawing. It is an 8-bit sRGB target, which keeps its contents until the size changes.
    ///
    /// Fails as not presentable while the window is minimised.
    pub fn back_buffer(&self, window: &Window) -> Result<(Target, u32, u32)> {
        window.with(self, |presenter| {
            let (size @ (width, height), index) = (presenter.surface.size()?, window.back_buffer.index());
            let state = &mut *self.state()?;
            if state.planner.passes.temporaries.back_buffers.get(index).is_none_or(|old| old.info().mip_size(0) != size)
            {
                let (name, format) = (&window.back_buffer.info().name, presenter.surface.back_buffer_format);
                let desc = TextureDesc { name, format, width, height, target: true, ..TextureDesc::default() };
                state.collect()?;
                let texture = create_texture(&mut state.gpu.resources.textures, &self.device, &self.owner, &desc)?;
                state.planner.passes.temporaries.back_buffers.insert(index, texture);
            }
            presenter.size = Some(size);
            Ok((window.target(), width, height))
        })
    }

    /// Shows the back buffer as the submits so far leave it. With vsync, it waits while the display is behind.
    ///
    /// Fails as not presentable while the window is minimised or hidden.
    pub fn present(&self, window: &Window) -> Result<()> {
        window.with(self, |presenter| {
            if presenter.size.is_none() {
                // A window that starts minimised has had no chance to give one.
                presenter.surface.size()?;
                fail!(InvalidArgument, "it has no back buffer yet; get that, draw and submit first");
            }
            for _ in 0..ATTEMPTS {
                if self.try_present(presenter, window.target())? {
                    return Ok(());
                }
            }
            fail!(NotPresentable, "it keeps changing")
        })
    }

    /// Says whether the swapchain still fitted the window.
    fn try_present(&self, presenter: &mut Presenter, back_buffer: Target) -> Result<bool> {
        self.renew_swapchain(presenter)?;
        let Some(swapchain) = &mut presenter.swapchain else { return Ok(false) };
        let Some(acquired) = swapchain.acquire()? else {
            ensure!(swapchain.stale, NotPresentable, "the window system gives no image to draw to; it may be hidden");
            return Ok(false);
        };
        let submit = self.submit_copy(back_buffer, &presenter.images[acquired.image], &acquired);
        // An image that is never presented comes back only with a new swapchain.
        swapchain.stale |= submit.is_err();
        swapchain.present(acquired, submit?)
    }

    fn renew_swapchain(&self, presenter: &mut Presenter) -> Result<()> {
        let Presenter { swapchain, images, surface, vsync, size } = presenter;
        let fits = |old: &Swapchain| !old.stale && Some(old.size) == *size && old.vsync == *vsync;
        if surface.is_minimised() || !swapchain.as_ref().is_some_and(fits) {
            images.clear();
            let Some(new) = Swapchain::new(surface, *vsync, swapchain.take())? else { return Ok(()) };
            // SAFETY: the images are as described, and dropping a swapchain waits for the submits that use them.
            let import = |image| unsafe { self.state()?.import("swapchain", image) };
            *images = new.images.iter().map(import).collect::<Result<_>>()?;
            (*size, *swapchain) = (Some(new.size), Some(new));
        }
        Ok(())
    }

    /// Returns the submit's timeline value.
    fn submit_copy(&self, back_buffer: Target, image: &Texture, acquired: &Acquired) -> Result<u64> {
        let (queue, mut state) = self.enter_submit()?;
        state.stream.list.commands.push(Command::Present(back_buffer, image.clone()));
        state.stream.waits.0.push((acquired.wait, 0));
        state.stream.signals.0.push((acquired.signal, 0));
        state.submit(&queue).map(|_| state.gpu.queue.submitted)
    }
}
