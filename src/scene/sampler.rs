//! How a texture is sampled. A sampler is a plain value; equal ones share one Vulkan object.

use bytemuck::CheckedBitPattern;

use crate::base::{Result, ensure};
use crate::shader::DepthTest;

/// How neighbouring texels, or mips, are combined.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, CheckedBitPattern)]
pub enum Filter {
    /// The nearest one is taken.
    Nearest = 0,
    /// They are interpolated.
    Linear = 1,
}

/// What coordinates outside 0 to 1 read.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, CheckedBitPattern)]
pub enum Wrap {
    /// The texture repeats.
    Repeat = 0,
    /// The texture repeats, every other copy mirrored.
    Mirror = 1,
    /// The edge texel.
    Clamp = 2,
}

/// How a texture is sampled. The default is trilinear and repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sampler {
    /// Used where the texture is minified.
    pub min_filter: Filter,
    /// Used where it is magnified.
    pub mag_filter: Filter,
    /// Used between mips. With none, only the first mip is read.
    pub mip_filter: Option<Filter>,
    /// Along U.
    pub wrap_u: Wrap,
    /// Along V.
    pub wrap_v: Wrap,
    /// The most anisotropic samples, 1 to 16. The device may allow fewer.
    pub anisotropy: u32,
    /// For shadow samplers: the result is 1 where the reference depth passes this test against the texture.
    pub compare: Option<DepthTest>,
}

impl Default for Sampler {
    fn default() -> Self {
        Self::new(Filter::Linear, Wrap::Repeat)
    }
}

impl Sampler {
    /// One filter and one wrap throughout.
    pub fn new(filter: Filter, wrap: Wrap) -> Self {
        let (min_filter, mag_filter, mip_filter) = (filter, filter, Some(filter));
        Self { min_filter, mag_filter, mip_filter, wrap_u: wrap, wrap_v: wrap, anisotropy: 1, compare: None }
    }

    pub(crate) fn interpolates(&self) -> bool {
        [Some(self.min_filter), Some(self.mag_filter), self.mip_filter].contains(&Some(Filter::Linear))
    }

    pub(crate) fn check(&self) -> Result<()> {
        let samples = self.anisotropy;
        ensure!((1..=16).contains(&samples), InvalidArgument, "the sampler's anisotropy is {samples}, not 1 to 16");
        Ok(())
    }
}
