//! Textures and render targets: their shapes, and the layout of their data.

use super::sampler::{Filter, Sampler, Wrap};
use crate::base::{Format, FormatSupport, Limits, Result, ensure, resource};
use crate::shader::TextureKind;

resource! {
    /// An image that shaders sample, and that may be a render target.
    Texture(TextureInfo)
}

/// A texture to create.
#[derive(Clone, Copy)]
pub struct TextureDesc<'a> {
    /// Shown in messages.
    pub name: &'a str,
    /// 2D, cube or array.
    pub kind: TextureKind,
    /// The default is sRGB RGBA8.
    pub format: Format,
    /// In texels.
    pub width: u32,
    /// In texels.
    pub height: u32,
    /// The layers of an array. For other kinds it is 1.
    pub layers: u32,
    /// The number of mips. 0 means the full chain where mips are generated, and one mip where they are not.
    pub mips: u32,
    /// Whether `data` holds only the first mip, and the others are filtered from it.
    pub generate_mips: bool,
    /// Whether it can be drawn and blitted to.
    pub target: bool,
    /// Whether compute passes can write its first mip.
    pub storage: bool,
    /// 1, or more for a 2D target of one mip that is multisampled. That one must be resolved before it is read.
    pub samples: u32,
    /// Mip after mip, each with all its layers or faces, tightly packed, top row first. Without data it reads as zero.
    pub data: Option<&'a [u8]>,
}

impl Default for TextureDesc<'_> {
    fn default() -> Self {
        let (kind, format) = (TextureKind::Tex2d, Format::Rgba8Srgb);
        Self {
            name: "",
            kind,
            format,
            width: 1,
            height: 1,
            layers: 1,
            mips: 0,
            generate_mips: false,
            target: false,
            storage: false,
            samples: 1,
            data: None,
        }
    }
}

#[derive(Clone)]
pub(crate) struct TextureInfo {
    pub name: String,
    pub kind: TextureKind,
    pub format: Format,
    pub support: FormatSupport,
    pub width: u32,
    pub height: u32,
    /// A cube has six.
    pub layers: u32,
    pub mips: u32,
    /// The mips that data holds; the rest are generated.
    pub given_mips: u32,
    pub target: bool,
    pub storage: bool,
    pub samples: u32,
    /// The image is the host's, or a swapchain's.
    pub imported: bool,
}

impl TextureInfo {
    pub fn new(desc: &TextureDesc, limits: &Limits, support: FormatSupport) -> Result<Self> {
        let (info, &TextureDesc { format, target, .. }) = (Self::shaped(desc, limits, support)?, desc);
        ensure!(support.sample, Unsupported, "the device cannot sample {format:?}");
        ensure!(!target || support.target, Unsupported, "the device cannot draw to {format:?}");
        ensure!(!desc.storage || support.storage, Unsupported, "the device cannot write {format:?} from compute");
        info.check_samples()?;
        let bytes = (0..info.mips).map(|mip| info.mip_bytes(mip)).sum::<u64>() * u64::from(info.samples);
        let limit = limits.texture_bytes;
        ensure!(bytes <= limit.into(), LimitExceeded, "it takes {bytes} bytes; the limit is {limit}");
        ensure!(target || !format.is_depth(), InvalidArgument, "a depth texture must be a target");
        ensure!(desc.data.is_some() || !format.is_compressed(), InvalidArgument, "a compressed texture needs data");
        if desc.generate_mips {
            info.expect_filterable()?;
        }
        desc.data.map_or(Ok(()), |data| info.check_data(data))?;
        Ok(info)
    }

    /// An image that exists already. `desc.target` says whether its usage lets it be written.
    pub fn imported(desc: &TextureDesc, limits: &Limits, support: FormatSupport) -> Result<Self> {
        let info = Self::shaped(desc, limits, support)?;
        Ok(Self { target: desc.target && support.target, imported: true, ..info })
    }

    fn shaped(desc: &TextureDesc, limits: &Limits, support: FormatSupport) -> Result<Self> {
        let &TextureDesc { kind, format, width, height, layers, target, storage, samples, generate_mips, .. } = desc;
        let is_cube = kind == TextureKind::Cube;
        let side = if is_cube { limits.cube_size } else { limits.texture_size };
        ensure!(width > 0 && height > 0 && layers > 0, InvalidArgument, "it is {width}×{height} with {layers} layers");
        ensure!(width.max(height) <= side, LimitExceeded, "it is {width}×{height}; the limit is {side} a side");
        ensure!(
            layers == 1 || kind == TextureKind::Tex2dArray,
            InvalidArgument,
            "only an array texture has several layers"
        );
        ensure!(
            layers <= limits.texture_layers,
            LimitExceeded,
            "it has {layers} layers; the limit is {}",
            limits.texture_layers
        );
        ensure!(width == height || !is_cube, InvalidArgument, "a cube's faces are square, not {width}×{height}");

        let full_chain = width.max(height).ilog2() + 1;
        let mips = if desc.mips == 0 && generate_mips { full_chain } else { desc.mips.max(1) };
        ensure!(mips <= full_chain, InvalidArgument, "it has {mips} mips, but {width}×{height} allows {full_chain}");

        let (layers, given_mips) = (if is_cube { 6 } else { layers }, if generate_mips { 1 } else { mips });
        let name = desc.name.into();
        Ok(Self {
            name,
            kind,
            format,
            support,
            width,
            height,
            layers,
            mips,
            given_mips,
            target,
            storage,
            samples,
            imported: false,
        })
    }

    fn check_samples(&self) -> Result<()> {
        let Self { samples, format, support, .. } = *self;
        ensure!(samples.is_power_of_two(), InvalidArgument, "it has {samples} samples, which is not a power of two");
        if samples > 1 {
            let fits = self.target && self.is_one_image() && !self.storage;
            ensure!(fits, InvalidArgument, "a multisampled texture is a 2D target of one mip, without storage");
            let offered: Vec<_> = (0..7).map(|bit| 1 << bit).filter(|count| support.samples & count != 0).collect();
            ensure!(
                offered.contains(&samples),
                Unsupported,
                "the device has {offered:?} samples for {format:?}, not {samples}"
            );
        }
        Ok(())
    }

    pub fn expect_filterable(&self) -> Result<()> {
        let can_generate =
            self.support.blit_from && self.support.blit_to && self.support.filter && !self.format.is_depth();
        ensure!(can_generate, Unsupported, "mips of {:?} cannot be generated; give them as data", self.format);
        Ok(())
    }

    pub fn expect_slice(&self, mip: u32, layer: u32) -> Result<()> {
        let Self { mips, layers, .. } = *self;
        let exists = mip < mips && layer < layers;
        ensure!(exists, InvalidArgument, "it has {mips} mips and {layers} layers, so no mip {mip} of layer {layer}");
        Ok(())
    }

    /// Whether it is ours, and nothing but uploads and copies writes it.
    pub fn is_plain(&self) -> bool {
        !(self.target || self.storage || self.imported)
    }

    pub fn is_one_image(&self) -> bool {
        self.kind == TextureKind::Tex2d && self.mips == 1
    }

    pub fn check_data(&self, data: &[u8]) -> Result<()> {
        ensure!(!self.imported, InvalidArgument, "an imported image takes no data; blit a texture to it");
        ensure!(!self.format.is_depth(), InvalidArgument, "a depth texture takes no data");
        ensure!(self.samples == 1, InvalidArgument, "a multisampled texture takes no data");
        let (needed, given) = ((0..self.given_mips).map(|mip| self.mip_bytes(mip)).sum::<u64>(), data.len() as u64);
        let Self { width, height, format, layers, given_mips, .. } = self;
        ensure!(
            given == needed,
            InvalidArgument,
            "{given} bytes were given, but {width}×{height} {format:?} with {layers} layers \
             and {given_mips} mips takes {needed}"
        );
        Ok(())
    }

    pub fn mip_size(&self, mip: u32) -> (u32, u32) {
        ((self.width >> mip).max(1), (self.height >> mip).max(1))
    }

    /// The bytes of all its texels.
    pub fn byte_size(&self) -> u64 {
        (0..self.mips).map(|mip| self.mip_bytes(mip)).sum::<u64>() * u64::from(self.samples)
    }

    /// The bytes of all layers of one mip.
    pub fn mip_bytes(&self, mip: u32) -> u64 {
        let (width, height) = self.mip_size(mip);
        self.format.image_bytes(width, height) * u64::from(self.layers)
    }

    /// Checks the sampler given with this texture. Without one, a target clamps and other textures repeat, and both
    /// are filtered where the format allows; depth is not.
    pub fn sampler(&self, given: Option<Sampler>) -> Result<Sampler> {
        let format = self.format;
        ensure!(self.samples == 1, InvalidArgument, "it is multisampled; resolve it, and sample the result");
        let Some(sampler) = given else {
            let filter = if self.support.filter && !format.is_depth() { Filter::Linear } else { Filter::Nearest };
            return Ok(Sampler::new(filter, if self.target { Wrap::Clamp } else { Wrap::Repeat }));
        };
        sampler.check()?;
        let compares = sampler.compare.is_some();
        ensure!(!compares || format.is_depth(), InvalidArgument, "a comparing sampler needs depth, not {format:?}");
        let filters = self.support.filter || compares;
        ensure!(filters || !sampler.interpolates(), Unsupported, "the device cannot filter {format:?}; use Nearest");
        Ok(sampler)
    }
}
