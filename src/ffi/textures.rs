//! Textures and samplers.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr::null;

use super::args::{self, checked, label, named_output, reserved, returning, returning_in};
use super::descriptor::{descriptor, descriptor_fields, initialise};
use super::guard::guard;
use super::handles::*;
use super::host::Resource;
use crate::base::{Format, Result, Status};
use crate::scene::{Filter, Sampler, TextureDesc, Wrap};
use crate::shader::{DepthTest, TextureKind};

/// A texture to create.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaTextureDesc {
    /// Set by the initialiser.
    pub size: u32,
    /// The default is 2D.
    pub kind: MaybeUninit<TextureKind>,
    /// Shown in messages.
    pub name: *const c_char,
    /// Mip after mip, each with all its layers or faces, tightly packed, top row first. With null it reads as zero.
    pub data: *const c_void,
    /// The bytes of `data`, exactly.
    pub data_size: usize,
    /// The default is sRGB RGBA8.
    pub format: MaybeUninit<Format>,
    /// In texels.
    pub width: u32,
    /// In texels.
    pub height: u32,
    /// The layers of an array. For other kinds it is 1, the default.
    pub layers: u32,
    /// The number of mips. The default, 0, means the full chain where mips are generated, and else one.
    pub mips: u32,
    /// Whether `data` holds only the first mip, and the others are filtered from it.
    pub generate_mips: ScoriaBool,
    /// Whether it can be drawn and blitted to.
    pub target: ScoriaBool,
    /// Whether compute passes can write its first mip.
    pub storage: ScoriaBool,
    /// 1, the default, or more for a multisampled 2D target of one mip. That one must be resolved before it is read.
    pub samples: u32,
    /// Must stay 0.
    pub reserved: u32,
}

descriptor_fields!(ScoriaTextureDesc:
    kind, name, data, data_size, format, width, height, layers, mips, generate_mips, target, storage, samples, reserved
);

impl Default for ScoriaTextureDesc {
    fn default() -> Self {
        let TextureDesc { kind, format, width, height, layers, mips, generate_mips, target, storage, samples, .. } =
            TextureDesc::default();
        Self {
            size: 0,
            kind: MaybeUninit::new(kind),
            name: null(),
            data: null(),
            data_size: 0,
            format: MaybeUninit::new(format),
            width,
            height,
            layers,
            mips,
            generate_mips: generate_mips.into(),
            target: target.into(),
            storage: storage.into(),
            samples,
            reserved: 0,
        }
    }
}

/// How a texture is sampled. It is a plain value, given with the texture. The default is trilinear and repeats.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaSampler {
    /// Set by the initialiser.
    pub size: u32,
    /// Used where the texture is minified.
    pub min_filter: MaybeUninit<Filter>,
    /// Used where it is magnified.
    pub mag_filter: MaybeUninit<Filter>,
    /// Used between mips.
    pub mip_filter: MaybeUninit<Filter>,
    /// Without this, only the first mip is read.
    pub use_mips: ScoriaBool,
    /// Along U.
    pub wrap_u: MaybeUninit<Wrap>,
    /// Along V.
    pub wrap_v: MaybeUninit<Wrap>,
    /// The most anisotropic samples, 1 to 16. The device may allow fewer.
    pub anisotropy: u32,
    /// Whether this is a shadow sampler.
    pub compare: ScoriaBool,
    /// A shadow sampler gives 1 where the reference depth passes this test. The default is nearer or equal.
    pub compare_test: MaybeUninit<DepthTest>,
}

descriptor_fields!(ScoriaSampler:
    min_filter, mag_filter, mip_filter, use_mips, wrap_u, wrap_v, anisotropy, compare, compare_test
);

impl Default for ScoriaSampler {
    fn default() -> Self {
        let sampler = Sampler::default();
        Self {
            size: 0,
            min_filter: MaybeUninit::new(sampler.min_filter),
            mag_filter: MaybeUninit::new(sampler.mag_filter),
            mip_filter: MaybeUninit::new(sampler.mip_filter.unwrap_or(Filter::Linear)),
            use_mips: sampler.mip_filter.is_some().into(),
            wrap_u: MaybeUninit::new(sampler.wrap_u),
            wrap_v: MaybeUninit::new(sampler.wrap_v),
            anisotropy: sampler.anisotropy,
            compare: sampler.compare.is_some().into(),
            compare_test: MaybeUninit::new(DepthTest::NearerOrEqual),
        }
    }
}

pub(super) unsafe fn read_sampler(sampler: *const ScoriaSampler) -> Result<Option<Sampler>> {
    if sampler.is_null() {
        return Ok(None);
    }
    let raw = descriptor(sampler, "sampler")?;
    Ok(Some(Sampler {
        min_filter: checked(raw.min_filter, "min_filter")?,
        mag_filter: checked(raw.mag_filter, "mag_filter")?,
        mip_filter: (raw.use_mips != 0).then_some(checked(raw.mip_filter, "mip_filter")?),
        wrap_u: checked(raw.wrap_u, "wrap_u")?,
        wrap_v: checked(raw.wrap_v, "wrap_v")?,
        anisotropy: raw.anisotropy,
        compare: (raw.compare != 0).then_some(checked(raw.compare_test, "compare_test")?),
    }))
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_texture_desc_init(out: *mut ScoriaTextureDesc, size: usize) -> Status {
    initialise(out, size)
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_sampler_init(out: *mut ScoriaSampler, size: usize) -> Status {
    initialise(out, size)
}

/// Creates a texture or a render target. End the handle with `scoria_texture_release`.
/// Fails where the data has the wrong size, and as unsupported where the device cannot use the format in this way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_texture_create(
    context: ScoriaContext,
    desc: *const ScoriaTextureDesc,
    out: *mut ScoriaTexture,
) -> Status {
    returning(out, || {
        let (host, desc) = (context.host()?, descriptor(desc, "desc")?);
        reserved(desc.reserved)?;
        let data = args::data(desc.data.cast(), desc.data_size, "data")?;
        host.add(host.context.create_texture(&TextureDesc {
            name: &label(desc.name),
            kind: checked(desc.kind, "kind")?,
            format: checked(desc.format, "format")?,
            width: desc.width,
            height: desc.height,
            layers: desc.layers,
            mips: desc.mips,
            generate_mips: desc.generate_mips != 0,
            target: desc.target != 0,
            storage: desc.storage != 0,
            samples: desc.samples,
            data: (!desc.data.is_null()).then_some(data),
        })?)
    })
}

/// Replaces all of a texture, with data laid out as at its creation. Generated mips are generated again. Fails where
/// `size` does not fit that layout.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_texture_update(texture: ScoriaTexture, data: *const c_void, size: usize) -> Status {
    guard(|| texture.with(|host, texture| host.context.update_texture(texture, args::data(data.cast(), size, "data")?)))
}

/// The size of a texture, or of a back buffer as it was last given. Fails for a temporary target, which has none before
/// the submit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_texture_size(
    context: ScoriaContext,
    texture: ScoriaTexture,
    width: *mut u32,
    height: *mut u32,
) -> Status {
    returning_in(width, "width", || {
        let (host, height) = (context.host()?, named_output(height, "height")?.write(0));
        let size = host.context.texture_size(&host.target(texture)?)?;
        *height = size.1;
        Ok(size.0)
    })
}

/// The bytes of a texture's texels, in all its mips, layers and samples. The driver may take somewhat more. Fails for a
/// temporary target or a back buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_texture_byte_size(texture: ScoriaTexture, out: *mut u64) -> Status {
    returning(out, || texture.with(|host, texture| host.context.texture_byte_size(texture)))
}

/// Ends the handle. The texture lives on while a material, a global, a command or the GPU uses it.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_texture_release(texture: ScoriaTexture) -> Status {
    texture.release()
}
