//! What commands draw to and read from.

use std::fmt;

use crate::base::{Id, resource};
use crate::scene::Texture;

resource! {
    /// The image that a window shows next. It stands for the same thing after the window is resized.
    BackBuffer(BackBufferInfo)
}

pub(crate) struct BackBufferInfo {
    pub name: String,
}

/// A texture, or something that stands for one when the command runs.
#[derive(Clone, PartialEq, Eq)]
pub enum Target {
    /// A texture of the host's.
    Texture(Texture),
    /// The temporary target that has this name.
    Temporary(Id),
    /// A window's back buffer.
    BackBuffer(BackBuffer),
}

impl From<&Texture> for Target {
    fn from(texture: &Texture) -> Self {
        Self::Texture(texture.clone())
    }
}

impl From<&Self> for Target {
    fn from(target: &Self) -> Self {
        target.clone()
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Texture(texture) => texture.fmt(f),
            Self::Temporary(name) => write!(f, "temporary target {name:?}"),
            Self::BackBuffer(back_buffer) => back_buffer.fmt(f),
        }
    }
}
