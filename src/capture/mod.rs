//! Captured frames: what one holds, its files, and the page that shows it.
//!
//! Users keep captures, so every later release opens version 1. A field may be added if a reader can do without it.
//! Anything else takes a new `VERSION`, and a reader for the old one. That is why these types name nothing of the
//! library's own: formats, states and causes are words.

mod files;
mod frame;
mod images;
mod page;
mod table;
mod texels;

pub use files::VERSION;
pub use frame::{Barrier, BatchBreak, Event, EventKind, Frame, Program, Target};
pub use images::{Image, Storage};
pub use table::{Table, Value};
pub use texels::Texels;

/// A frame's events, and the images that they name.
#[derive(Default)]
pub struct Capture {
    /// What `frame.json` holds, but for its list of images.
    pub frame: Frame,
    images: images::Images,
}
