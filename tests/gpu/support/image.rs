//! Images that were read back, decoded to linear floats without the library's help.

use half::f16;
use scoria::Format;
use scoria::glam::Vec4;

pub fn from_srgb(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

#[track_caller]
pub fn assert_near(actual: impl AsRef<[f32]>, expected: impl AsRef<[f32]>, tolerance: f32, subject: &str) {
    let (actual, expected) = (actual.as_ref(), expected.as_ref());
    let near = actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(near, "{subject}: got {actual:?}, but expected {expected:?}");
}

#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    pub width: u32,
    /// Top row first. Channels that the format lacks are 0, and alpha 1.
    pub texels: Vec<Vec4>,
}

impl Image {
    pub fn decode(width: u32, format: Format, bytes: &[u8]) -> Self {
        let texels = bytes.chunks(format.image_bytes(1, 1) as usize).map(|texel| decode_texel(format, texel));
        Self { width, texels: texels.collect() }
    }

    pub fn reds(&self) -> Vec<f32> {
        self.texels.iter().map(|texel| texel.x).collect()
    }
}

fn decode_texel(format: Format, bytes: &[u8]) -> Vec4 {
    use Format::*;
    use bytemuck::pod_read_unaligned as read;
    let channels = |size: usize, decode: fn(&[u8]) -> f32| {
        let mut texel = [0.0, 0.0, 0.0, 1.0];
        bytes.chunks(size).enumerate().for_each(|(channel, bytes)| texel[channel] = decode(bytes));
        texel
    };
    let bits = |first: u32, count: u32| (read::<u32>(bytes) >> first) as u16 & ((1 << count) - 1);
    let unorm = |first, count| f32::from(bits(first, count)) / ((1 << count) - 1) as f32;
    // These floats have a half's exponent, no sign, and a shorter mantissa.
    let small_float = |first, count| f16::from_bits(bits(first, count) << (15 - count)).to_f32();
    let mut texel = match format {
        R8 | Rg8 | Rgba8 | Rgba8Srgb | Bgra8 | Bgra8Srgb => channels(1, |byte| f32::from(byte[0]) / 255.0),
        R16f | Rg16f | Rgba16f => channels(2, |bytes| f16::from_bits(read(bytes)).to_f32()),
        R32f | Rg32f | Rgba32f | Depth | DepthStencil => channels(4, read),
        Rgb10a2 => [unorm(0, 10), unorm(10, 10), unorm(20, 10), unorm(30, 2)],
        R11g11b10f => [small_float(0, 11), small_float(11, 11), small_float(22, 10), 1.0],
        compressed => panic!("{compressed:?} has no single texels"),
    };
    if matches!(format, Bgra8 | Bgra8Srgb) {
        texel.swap(0, 2);
    }
    if matches!(format, Rgba8Srgb | Bgra8Srgb) {
        texel[..3].iter_mut().for_each(|value| *value = from_srgb(*value));
    }
    texel.into()
}
