//! What commands draw to and read from.

use std::fmt;

use crate::base::{Format, Id, resource};
use crate::scene::Texture;
use crate::shader::TextureKind;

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

impl Target {
    /// One mip of one layer or cube face.
    pub fn slice(&self, mip: u32, layer: u32) -> Slice {
        Slice { target: self.clone(), mip, layer }
    }
}

/// One mip of one layer or cube face of a target. A target on its own converts to its first.
#[derive(Clone, PartialEq, Eq)]
pub struct Slice {
    /// The whole.
    pub target: Target,
    /// From 0, the largest.
    pub mip: u32,
    /// A layer, or a face in the order +X, -X, +Y, -Y, +Z, -Z.
    pub layer: u32,
}

impl<T: Into<Target>> From<T> for Slice {
    fn from(target: T) -> Self {
        Self { target: target.into(), mip: 0, layer: 0 }
    }
}

/// A temporary target to get.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TemporaryDesc {
    /// How large it is.
    pub size: TemporarySize,
    /// Its format.
    pub format: Format,
    /// 2D, cube or array.
    pub kind: TextureKind,
    /// The layers of an array. For other kinds it is 1.
    pub layers: u32,
    /// The number of mips.
    pub mips: u32,
    /// More than 1 makes it multisampled.
    pub samples: u32,
    /// Whether compute passes can write it.
    pub storage: bool,
    /// Whether it has the contents that it last had under this name, as a history buffer must. They last while it is
    /// got again within 4 frames and 64 submits, with the same description. A scaled one must also still fit its
    /// texture and fill a sixteenth of it. Otherwise it starts from zero.
    pub keep: bool,
}

/// The size of a temporary target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TemporarySize {
    /// A width and a height.
    Fixed(u32, u32),
    /// This multiple of the camera's size, rounded up. It uses the top left of a 2D image with room to spare, so that
    /// another size seldom needs new memory.
    Scaled(f32),
}

impl TemporaryDesc {
    /// A 2D target with one mip and one sample.
    pub fn new(size: TemporarySize, format: Format) -> Self {
        Self { size, format, kind: TextureKind::Tex2d, layers: 1, mips: 1, samples: 1, storage: false, keep: false }
    }
}
