//! A screen of its own, on which the test plays both the user and the window manager.
//!
//! Nothing here sleeps: a condition is looked at again whenever the X server or the program reports something.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::damage::{ConnectionExt as _, ReportLevel};
use x11rb::protocol::xproto::{self, ConnectionExt as _};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;
use x11rb::{CURRENT_TIME, NONE};

use super::picture::{Picture, Size};
use crate::xvfb::Xvfb;

/// How long anything may take before it counts as never happening.
const PATIENCE: Duration = Duration::from_secs(60);

/// A reason to look again.
pub enum News {
    X11(Box<Event>),
    /// A program that was being watched has ended.
    Ended,
}

pub struct Desktop {
    pub server: Xvfb,
    /// For threads that watch programs.
    pub reporter: Sender<News>,
    news: Receiver<News>,
    x: Arc<RustConnection>,
    root: xproto::Window,
}

impl Desktop {
    pub fn start() -> Result<Self> {
        let server = Xvfb::start(&["-screen", "0", "1024x768x24"])?;
        let (x, screen) = RustConnection::connect(Some(&server.display))?;
        let root = x.setup().roots[screen].root;
        x.damage_query_version(1, 1)?.reply()?;
        let mask = xproto::ChangeWindowAttributesAux::new().event_mask(xproto::EventMask::SUBSTRUCTURE_NOTIFY);
        x.change_window_attributes(root, &mask)?.check()?;

        let (x, (reporter, news)) = (Arc::new(x), mpsc::channel());
        let (listener, relay) = (x.clone(), reporter.clone());
        thread::spawn(
            move || while listener.wait_for_event().is_ok_and(|e| relay.send(News::X11(e.into())).is_ok()) {},
        );
        Ok(Self { server, reporter, news, x, root })
    }

    /// Waits until `look` succeeds. Where it never does, its last error says why.
    pub fn until<T>(&self, mut look: impl FnMut() -> Result<T>) -> Result<T> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.catch_up()?;
            match look() {
                Ok(found) => return Ok(found),
                Err(why) => self.next_event(deadline).map_err(|end| why.context(end))?,
            };
        }
    }

    /// Waits for a program to show its window, and gives that the keyboard.
    pub fn window(&self) -> Result<Window<'_>> {
        let id = self.until(|| {
            for child in self.x.query_tree(self.root)?.reply()?.children {
                if self.x.get_window_attributes(child)?.reply()?.map_state == xproto::MapState::VIEWABLE {
                    return Ok(child);
                }
            }
            bail!("there is no window")
        })?;
        self.x.damage_create(self.x.generate_id()?, id, ReportLevel::RAW_RECTANGLES)?.check()?;
        let window = Window { desktop: self, x: &self.x, id };
        window.focus()?;
        Ok(window)
    }

    /// Waits for a watched program to end.
    pub fn expect_end(&self) -> Result<()> {
        let deadline = Instant::now() + PATIENCE;
        while let News::X11(_) = self.next_news(deadline)? {}
        Ok(())
    }

    fn next_news(&self, deadline: Instant) -> Result<News> {
        let left = deadline.checked_duration_since(Instant::now());
        left.and_then(|left| self.news.recv_timeout(left).ok()).with_context(|| format!("gave up after {PATIENCE:?}"))
    }

    fn next_event(&self, deadline: Instant) -> Result<Event> {
        self.next_news(deadline).and_then(event)
    }

    fn catch_up(&self) -> Result<()> {
        self.news.try_iter().try_for_each(|news| event(news).map(drop))
    }
}

fn event(news: News) -> Result<Event> {
    match news {
        News::X11(event) => Ok(*event),
        News::Ended => bail!("the program ended"),
    }
}

/// A program's window.
pub struct Window<'a> {
    pub desktop: &'a Desktop,
    x: &'a RustConnection,
    id: xproto::Window,
}

impl Window<'_> {
    pub fn screenshot(&self) -> Result<Picture> {
        let xproto::GetGeometryReply { width, height, .. } = self.x.get_geometry(self.id)?.reply()?;
        let image = self.x.get_image(xproto::ImageFormat::Z_PIXMAP, self.id, 0, 0, width, height, !0)?.reply()?;
        let pixels = image.data.as_chunks().0.iter().map(|&[blue, green, red, _]| [red, green, blue]);
        Ok(Picture { size: (width, height), pixels: pixels.collect() })
    }

    pub fn title(&self) -> Result<String> {
        let name = self.x.get_property(false, self.id, self.atom("_NET_WM_NAME")?, xproto::AtomEnum::ANY, 0, 256)?;
        Ok(String::from_utf8(name.reply()?.value)?)
    }

    /// Waits until the program next draws to it.
    pub fn await_frame(&self) -> Result<()> {
        self.desktop.catch_up()?;
        let deadline = Instant::now() + PATIENCE;
        while !matches!(self.desktop.next_event(deadline)?, Event::DamageNotify(_)) {}
        Ok(())
    }

    pub fn resize(&self, (width, height): Size) -> Result<()> {
        let size = xproto::ConfigureWindowAux::new().width(u32::from(width)).height(u32::from(height));
        Ok(self.x.configure_window(self.id, &size)?.check()?)
    }

    /// Takes it off the screen, as minimising does.
    pub fn hide(&self) -> Result<()> {
        Ok(self.x.unmap_window(self.id)?.check()?)
    }

    pub fn restore(&self) -> Result<()> {
        self.x.map_window(self.id)?.check()?;
        self.focus()
    }

    /// Does what its close button would.
    pub fn close(&self) -> Result<()> {
        let data = [self.atom("WM_DELETE_WINDOW")?, CURRENT_TIME, 0, 0, 0];
        let message = xproto::ClientMessageEvent::new(32, self.id, self.atom("WM_PROTOCOLS")?, data);
        Ok(self.x.send_event(false, self.id, xproto::EventMask::NO_EVENT, message)?.check()?)
    }

    /// Moves the pointer to a place that is measured from the top left corner.
    pub fn point_at(&self, x: i16, y: i16) -> Result<()> {
        let place = self.x.translate_coordinates(self.id, self.desktop.root, x, y)?.reply()?;
        self.input(xproto::MOTION_NOTIFY_EVENT, 0, place.dst_x, place.dst_y)
    }

    pub fn set_button(&self, button: u8, is_down: bool) -> Result<()> {
        self.input(if is_down { xproto::BUTTON_PRESS_EVENT } else { xproto::BUTTON_RELEASE_EVENT }, button, 0, 0)
    }

    /// Presses and releases the key that gives this keysym.
    pub fn type_key(&self, keysym: u32) -> Result<()> {
        let &xproto::Setup { min_keycode, max_keycode, .. } = self.x.setup();
        let map = self.x.get_keyboard_mapping(min_keycode, max_keycode - min_keycode + 1)?.reply()?;
        let place = map.keysyms.chunks(map.keysyms_per_keycode.into()).position(|key| key[0] == keysym);
        let keycode = min_keycode + place.with_context(|| format!("no key gives {keysym:#x}"))? as u8;
        self.input(xproto::KEY_PRESS_EVENT, keycode, 0, 0)?;
        self.input(xproto::KEY_RELEASE_EVENT, keycode, 0, 0)
    }

    fn input(&self, kind: u8, detail: u8, x: i16, y: i16) -> Result<()> {
        Ok(self.x.xtest_fake_input(kind, detail, CURRENT_TIME, NONE, x, y, 0)?.check()?)
    }

    fn focus(&self) -> Result<()> {
        Ok(self.x.set_input_focus(xproto::InputFocus::PARENT, self.id, CURRENT_TIME)?.check()?)
    }

    fn atom(&self, name: &str) -> Result<xproto::Atom> {
        let atom = self.x.intern_atom(true, name.as_bytes())?.reply()?.atom;
        ensure!(atom != NONE, "no program has used {name}");
        Ok(atom)
    }
}
