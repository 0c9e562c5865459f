//! The window: winit's event loop, and the frame that Scoria draws to it.

mod clock;
mod controls;

use std::time::Duration;

use anyhow::{Result, anyhow};
use scoria::deferred::{self, DeferredPipeline};
use scoria::raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use scoria::{Context, NativeWindow, Status, WindowDesc};
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use crate::camera::Camera;
use crate::options::{Options, Size};
use crate::player::Player;
use crate::studio;
use clock::Clock;
use controls::Controls;

const TITLE: &str = "Scoria viewer";
/// How often a minimised window is tried again.
const RETRY: Duration = Duration::from_millis(100);

/// Draws the context's scene in a window, until that is closed.
pub fn show(
    context: &Context,
    pipeline: DeferredPipeline,
    player: Player,
    camera: Camera,
    options: &Options,
) -> Result<()> {
    let events = EventLoop::new().map_err(|error| {
        // winit puts its own source file before the cause.
        let message = error.to_string();
        let cause = message.rsplit(": ").next().unwrap_or_default().trim_end_matches('.');
        anyhow!("there is no display ({cause}); --out=DIR draws without a window")
    })?;
    let mut viewer = Viewer {
        context,
        options,
        player,
        pipeline,
        controls: Controls::new(camera, options.show),
        clock: Clock::start(),
        screen: None,
        outcome: Ok(()),
    };
    events.run_app(&mut viewer)?;
    viewer.outcome
}

struct Viewer<'a> {
    context: &'a Context,
    options: &'a Options,
    player: Player,
    pipeline: DeferredPipeline,
    controls: Controls<'a>,
    clock: Clock,
    screen: Option<Screen>,
    outcome: Result<()>,
}

/// Fields are dropped in order, so Scoria lets go of the native window before that goes.
struct Screen {
    window: scoria::Window,
    native: Window,
}

impl Screen {
    fn open(context: &Context, events: &ActiveEventLoop, Size { width, height }: Size) -> Result<Self> {
        let attributes = Window::default_attributes().with_title(TITLE);
        let native = events.create_window(attributes.with_inner_size(PhysicalSize::new(width, height)))?;
        let desc = WindowDesc {
            name: TITLE,
            native: NativeWindow::Raw(native.display_handle()?.as_raw(), native.window_handle()?.as_raw()),
            size: Some(native.inner_size().into()),
            vsync: true,
        };
        // SAFETY: a `Screen` drops this window first, and `exiting` does that while the display is still open.
        let window = unsafe { context.create_window(&desc) }?;
        native.request_redraw();
        Ok(Self { window, native })
    }
}

impl Viewer<'_> {
    /// One frame. The back buffer follows the window's size, and the pipeline's targets follow the back buffer's.
    fn draw(&mut self) -> Result<()> {
        let Self { context, options, player, pipeline, controls, clock, screen, .. } = self;
        let (Some(Screen { window, .. }), seconds) = (screen, clock.seconds()) else { return Ok(()) };
        context.begin_frame(seconds)?;
        let (back_buffer, width, height) = context.back_buffer(window)?;
        player.play(context, pipeline, f64::from(options.time) + seconds)?;
        let camera = studio::camera(controls.camera.view(Size { width, height }), back_buffer);
        pipeline.render(context, &[deferred::Camera { debug_view: controls.channel.into(), ..camera }])?;
        Ok(context.present(window)?)
    }

    fn redraw(&mut self, events: &ActiveEventLoop) {
        let outcome = self.draw();
        let Some(Screen { native, .. }) = &self.screen else { return };
        match outcome {
            Ok(()) => {
                if let Some(milliseconds) = self.clock.count_frame() {
                    native.set_title(&format!("{TITLE}: {milliseconds:.1} ms"));
                }
                if self.options.frames.is_some_and(|last| self.clock.frames >= last.get().into()) {
                    events.exit();
                }
                native.request_redraw();
            }
            Err(error) if error.downcast_ref().map(scoria::Error::status) == Some(Status::NotPresentable) => {
                events.set_control_flow(ControlFlow::wait_duration(RETRY));
            }
            Err(error) => self.fail(events, error),
        }
    }

    fn fail(&mut self, events: &ActiveEventLoop, error: anyhow::Error) {
        self.outcome = Err(error);
        events.exit();
    }
}

impl ApplicationHandler for Viewer<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match Screen::open(self.context, events, self.options.size) {
            Ok(screen) => self.screen = Some(screen),
            Err(error) => self.fail(events, error),
        }
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        if let (StartCause::ResumeTimeReached { .. }, Some(screen)) = (cause, &self.screen) {
            events.set_control_flow(ControlFlow::Wait);
            screen.native.request_redraw();
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &self.screen) {
            (event, _) if controls::asks_to_quit(&event) => events.exit(),
            (WindowEvent::Resized(size), Some(screen)) => screen.window.resize(size.width, size.height),
            (WindowEvent::RedrawRequested, _) if !events.exiting() => self.redraw(events),
            (event, _) => self.controls.follow(&event),
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.screen = None;
    }
}
