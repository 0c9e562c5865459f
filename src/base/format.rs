//! Texel formats, and what a device can do with each.

/// The format of a texture or target. Shaders read and write every one as floats.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, bytemuck::CheckedBitPattern)]
pub enum Format {
    /// One 8-bit normalised channel.
    R8 = 0,
    /// Two 8-bit normalised channels.
    Rg8 = 1,
    /// Four 8-bit normalised channels.
    Rgba8 = 2,
    /// Four 8-bit channels, the colour stored as sRGB and seen by shaders as linear.
    Rgba8Srgb = 3,
    /// Four 8-bit normalised channels, blue first.
    Bgra8 = 4,
    /// Four 8-bit channels, blue first, the colour stored as sRGB.
    Bgra8Srgb = 5,
    /// One 32-bit word: 10 normalised bits each of red (lowest), green and blue, and 2 of alpha.
    Rgb10a2 = 6,
    /// One 32-bit word of unsigned floats: 11 bits each of red (lowest) and green, and 10 of blue.
    R11g11b10f = 7,
    /// One half float.
    R16f = 8,
    /// Two half floats.
    Rg16f = 9,
    /// Four half floats.
    Rgba16f = 10,
    /// One float.
    R32f = 11,
    /// Two floats.
    Rg32f = 12,
    /// Four floats.
    Rgba32f = 13,
    /// Float depth: 1 at the near plane, 0 at the far plane.
    Depth = 14,
    /// Depth of at least 24 bits, and 8 bits of stencil. It is sampled and read back as float depth.
    DepthStencil = 15,
    /// BC1: RGB and 1-bit alpha.
    Bc1 = 16,
    /// BC1 in sRGB.
    Bc1Srgb = 17,
    /// BC2: RGB and 4-bit alpha.
    Bc2 = 18,
    /// BC2 in sRGB.
    Bc2Srgb = 19,
    /// BC3: RGBA.
    Bc3 = 20,
    /// BC3 in sRGB.
    Bc3Srgb = 21,
    /// BC4: one channel.
    Bc4 = 22,
    /// BC5: two channels.
    Bc5 = 23,
    /// BC6H: unsigned float RGB.
    Bc6h = 24,
    /// BC7: RGBA.
    Bc7 = 25,
    /// BC7 in sRGB.
    Bc7Srgb = 26,
}

impl Format {
    pub(crate) const COUNT: usize = Self::Bc7Srgb as usize + 1;

    pub(crate) fn is_depth(self) -> bool {
        matches!(self, Self::Depth | Self::DepthStencil)
    }

    pub(crate) fn is_compressed(self) -> bool {
        self as u32 >= Self::Bc1 as u32
    }

    /// The bytes of one tightly packed image of this size.
    pub fn image_bytes(self, width: u32, height: u32) -> u64 {
        use Format::*;
        let block_bytes = match self {
            R8 => 1,
            Rg8 | R16f => 2,
            Rgba8 | Rgba8Srgb | Bgra8 | Bgra8Srgb | Rgb10a2 | R11g11b10f | Rg16f | R32f | Depth | DepthStencil => 4,
            Rgba16f | Rg32f | Bc1 | Bc1Srgb | Bc4 => 8,
            Rgba32f | Bc2 | Bc2Srgb | Bc3 | Bc3Srgb | Bc5 | Bc6h | Bc7 | Bc7Srgb => 16,
        };
        let side = if self.is_compressed() { 4 } else { 1 };
        (u64::from(width.div_ceil(side)) * u64::from(height.div_ceil(side))).saturating_mul(block_bytes)
    }
}

/// What the device can do with one format.
#[derive(Clone, Copy, Default)]
pub(crate) struct FormatSupport {
    pub sample: bool,
    pub filter: bool,
    pub target: bool,
    pub blend: bool,
    pub blit_from: bool,
    pub blit_to: bool,
    pub storage: bool,
    /// The sample counts of a target, each a bit.
    pub samples: u32,
    /// The `VkFormat`, which tells the two kinds of `DepthStencil` apart.
    pub native: i32,
}
