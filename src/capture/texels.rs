//! Brings the texels of every target format to one of two forms, with nothing lost.

use half::f16;

use super::Storage;
use crate::base::{Format, Result, ensure, fail};

/// An image's channels, in the order red, green, blue, alpha, and its rows from the top.
#[derive(Clone, Debug, PartialEq)]
pub struct Texels {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// From 1 to 4.
    pub channels: usize,
    /// What a channel is.
    pub storage: Storage,
    /// Tightly packed.
    pub bytes: Vec<u8>,
}

impl Texels {
    /// Reads what a readback gives.
    pub(super) fn new(format: Format, (width, height): (u32, u32), bytes: &[u8]) -> Result<Self> {
        use Format::*;
        let size = format.image_bytes(width, height);
        let fits = size > 0 && size == bytes.len() as u64;
        ensure!(fits, InvalidArgument, "{} bytes are not a {width}x{height} image of {format:?}", bytes.len());

        let words = || bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
        let halves = || bytes.as_chunks().0.iter().map(|&half| f16::from_le_bytes(half).to_f32());
        let swapped = || bytes.as_chunks().0.iter().flat_map(|&[b, g, r, a]| [r, g, b, a]).collect();
        let (channels, storage, bytes) = match format {
            R8 => (1, Storage::Unorm8, bytes.into()),
            Rg8 => (2, Storage::Unorm8, bytes.into()),
            Rgba8 => (4, Storage::Unorm8, bytes.into()),
            Rgba8Srgb => (4, Storage::Srgb8, bytes.into()),
            Bgra8 => (4, Storage::Unorm8, swapped()),
            Bgra8Srgb => (4, Storage::Srgb8, swapped()),
            Rgb10a2 => (4, Storage::Float32, packed(words().flat_map(unpack_rgb10a2))),
            R11g11b10f => (3, Storage::Float32, packed(words().flat_map(unpack_r11g11b10f))),
            R16f => (1, Storage::Float32, packed(halves())),
            Rg16f => (2, Storage::Float32, packed(halves())),
            Rgba16f => (4, Storage::Float32, packed(halves())),
            R32f | Depth | DepthStencil => (1, Storage::Float32, bytes.into()),
            Rg32f => (2, Storage::Float32, bytes.into()),
            Rgba32f => (4, Storage::Float32, bytes.into()),
            _ => fail!(InvalidArgument, "a capture holds no {format:?} image, since that is never a target"),
        };
        Ok(Self { width, height, channels, storage, bytes })
    }

    /// Each channel of each pixel as it is stored: a byte from 0 to 255, or a float.
    pub fn values(&self) -> impl Iterator<Item = f32> {
        self.bytes.chunks_exact(self.storage.size()).map(|value| match *value {
            [a, b, c, d] => f32::from_le_bytes([a, b, c, d]),
            _ => value[0].into(),
        })
    }

    /// As 8-bit RGBA. Floats are cut to the range from 0 to 1, and one channel is grey.
    pub(super) fn picture(&self) -> Vec<u8> {
        let bytes = match self.storage {
            Storage::Float32 => &self.values().map(|value| (value * 255.0 + 0.5) as u8).collect(),
            Storage::Unorm8 | Storage::Srgb8 => &self.bytes,
        };
        match self.channels {
            1 => bytes.iter().flat_map(|&grey| [grey, grey, grey, 255]).collect(),
            2 => bytes.as_chunks().0.iter().flat_map(|&[r, g]| [r, g, 0, 255]).collect(),
            3 => bytes.as_chunks().0.iter().flat_map(|&[r, g, b]| [r, g, b, 255]).collect(),
            _ => bytes.clone(),
        }
    }
}

fn packed(values: impl Iterator<Item = f32>) -> Vec<u8> {
    values.flat_map(f32::to_le_bytes).collect()
}

fn unpack_rgb10a2(word: u32) -> [f32; 4] {
    [(0, 1023), (10, 1023), (20, 1023), (30, 3)].map(|(shift, most)| (word >> shift & most) as f32 / most as f32)
}

/// Each is a half float without its sign and its last bits.
fn unpack_r11g11b10f(word: u32) -> [f32; 3] {
    [(word & 0x7FF) << 4, (word >> 11 & 0x7FF) << 4, word >> 22 << 5].map(|bits| f16::from_bits(bits as u16).to_f32())
}
