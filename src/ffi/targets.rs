//! Commands on targets: getting, setting, clearing and resolving them.

use std::mem::MaybeUninit;

use super::args::{checked, input, list, optional, returning};
use super::descriptor::{descriptor, descriptor_fields, initialise};
use super::handles::*;
use super::host::Host;
use crate::base::{Format, Id, Rect, Result, Status, ensure};
use crate::command::{Clear, ColorTargets, Command, Slice, TemporaryDesc, TemporarySize};
use crate::shader::TextureKind;

/// For `scoria_cmd_clear`: every colour target.
pub const SCORIA_CLEAR_COLOR: u32 = 1;
/// For `scoria_cmd_clear`: depth.
pub const SCORIA_CLEAR_DEPTH: u32 = 2;
/// For `scoria_cmd_clear`: stencil.
pub const SCORIA_CLEAR_STENCIL: u32 = 4;

/// One mip of one layer or cube face of a texture.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaSlice {
    /// The whole.
    pub texture: ScoriaTexture,
    /// From 0, the largest.
    pub mip: u32,
    /// A layer, or a face in the order +X, -X, +Y, -Y, +Z, -Z.
    pub layer: u32,
}

/// A temporary target to get. Give it either a width and a height, or a scale.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaTemporaryDesc {
    /// Set by the initialiser.
    pub size: u32,
    /// In texels.
    pub width: u32,
    /// In texels.
    pub height: u32,
    /// This multiple of the camera's size, rounded up. It uses the top left of a 2D image with room to spare, so that
    /// another size seldom needs new memory.
    pub scale: f32,
    /// The default is sRGB RGBA8.
    pub format: MaybeUninit<Format>,
    /// The default is 2D.
    pub kind: MaybeUninit<TextureKind>,
    /// The layers of an array. For other kinds it is 1, the default.
    pub layers: u32,
    /// The default is 1.
    pub mips: u32,
    /// More than 1, the default, makes it multisampled.
    pub samples: u32,
    /// Whether compute passes can write it.
    pub storage: ScoriaBool,
    /// Whether it has the contents that it last had under this name, as a history buffer must. They last while it is
    /// got again within 4 frames and need not grow; otherwise it starts from zero.
    pub keep: ScoriaBool,
}

descriptor_fields!(ScoriaTemporaryDesc: width, height, scale, format, kind, layers, mips, samples, storage, keep);

impl Default for ScoriaTemporaryDesc {
    fn default() -> Self {
        let desc = TemporaryDesc::new(TemporarySize::Fixed(0, 0), Format::Rgba8Srgb);
        Self {
            size: 0,
            width: 0,
            height: 0,
            scale: 0.0,
            format: MaybeUninit::new(desc.format),
            kind: MaybeUninit::new(desc.kind),
            layers: desc.layers,
            mips: desc.mips,
            samples: desc.samples,
            storage: desc.storage.into(),
            keep: desc.keep.into(),
        }
    }
}

pub(super) unsafe fn read_temporary(desc: *const ScoriaTemporaryDesc) -> Result<TemporaryDesc> {
    let ScoriaTemporaryDesc { width, height, scale, format, kind, layers, mips, samples, storage, keep, .. } =
        descriptor(desc, "desc")?;
    ensure!(scale == 0.0 || (width, height) == (0, 0), InvalidArgument, "both a scale and a size were given");
    let size = if scale == 0.0 { TemporarySize::Fixed(width, height) } else { TemporarySize::Scaled(scale) };
    let (format, kind) = (checked(format, "format")?, checked(kind, "kind")?);
    Ok(TemporaryDesc { size, format, kind, layers, mips, samples, storage: storage != 0, keep: keep != 0 })
}

pub(super) fn read_clear(flags: u32, color: [f32; 4], depth: f32, stencil: u8) -> Result<Clear> {
    let known = SCORIA_CLEAR_COLOR | SCORIA_CLEAR_DEPTH | SCORIA_CLEAR_STENCIL;
    ensure!(flags & !known == 0, InvalidArgument, "the clear flags {flags:#x} have an unknown bit");
    Ok(Clear {
        color: (flags & SCORIA_CLEAR_COLOR != 0).then_some(color),
        depth: (flags & SCORIA_CLEAR_DEPTH != 0).then_some(depth),
        stencil: (flags & SCORIA_CLEAR_STENCIL != 0).then_some(stencil),
    })
}

impl Host {
    pub(super) fn slice(&self, ScoriaSlice { texture, mip, layer }: ScoriaSlice) -> Result<Slice> {
        Ok(Slice { target: self.target(texture)?, mip, layer })
    }
}

impl ScoriaCommandBuffer {
    fn get_temporary(self, name: ScoriaId, desc: &TemporaryDesc) -> Result<ScoriaTexture> {
        let (host, name) = (self.host()?, Id::from_number(name)?);
        let handle = host.temporary(name)?;
        host.with_commands(self, |commands| Ok(commands.get_temporary_with(name, desc))).map(|_| handle)
    }

    unsafe fn set_targets<T: Copy>(
        self,
        (colors, count): (*const T, usize),
        depth: *const T,
        read_only: bool,
        slice: impl Fn(T) -> ScoriaSlice,
    ) -> Status {
        self.record(|host, commands| {
            let mut targets = ColorTargets::new();
            for &color in list(colors, count, "colors")? {
                targets.push(host.slice(slice(color))?);
            }
            let depth = optional(depth, "depth")?.map(|depth| host.slice(slice(depth))).transpose()?;
            Ok(commands.push(Command::SetTargets { colors: targets, depth, read_only }))
        })
    }
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_temporary_desc_init(out: *mut ScoriaTemporaryDesc, size: usize) -> Status {
    initialise(out, size)
}

/// Takes a target from the pool until it is released or the submit ends. Shaders find it as a global texture of the
/// same name, and drawing to it starts from zero. The handle stands for the name: it is the same every time, suits any
/// command buffer of the context, and is not given to `scoria_texture_release`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cmd_get_temporary(
    cmd: ScoriaCommandBuffer,
    name: ScoriaId,
    width: u32,
    height: u32,
    format: MaybeUninit<Format>,
    out: *mut ScoriaTexture,
) -> Status {
    returning(out, || {
        cmd.get_temporary(name, &TemporaryDesc::new(TemporarySize::Fixed(width, height), checked(format, "format")?))
    })
}

/// The same, for a target that is scaled, multisampled, kept, written by compute passes, or more than one image.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cmd_get_temporary_with(
    cmd: ScoriaCommandBuffer,
    name: ScoriaId,
    desc: *const ScoriaTemporaryDesc,
    out: *mut ScoriaTexture,
) -> Status {
    returning(out, || cmd.get_temporary(name, &read_temporary(desc)?))
}

/// The handle that `scoria_cmd_get_temporary` gives for this name, for commands that are recorded before it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_temporary_handle(
    context: ScoriaContext,
    name: ScoriaId,
    out: *mut ScoriaTexture,
) -> Status {
    returning(out, || context.host()?.temporary(Id::from_number(name)?))
}

/// Gives a temporary target back, so that a later one can use its memory.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_cmd_release_temporary(cmd: ScoriaCommandBuffer, temporary: ScoriaTexture) -> Status {
    cmd.record(|host, commands| Ok(commands.release_temporary(&host.target(temporary)?)))
}

/// Sets the size that scaled targets follow, in this submit and after it. Shaders find the width, the height and their
/// inverses in the global _CameraSize.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_cmd_set_camera_size(cmd: ScoriaCommandBuffer, width: u32, height: u32) -> Status {
    cmd.record(|_, commands| Ok(commands.set_camera_size(width, height)))
}

/// Sets what later clears and draws of this submit go to, and resets the viewport and the scissor. All targets have one
/// size and one sample count. `depth` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cmd_set_targets(
    cmd: ScoriaCommandBuffer,
    colors: *const ScoriaTexture,
    color_count: usize,
    depth: *const ScoriaTexture,
) -> Status {
    cmd.set_targets((colors, color_count), depth, false, |texture| ScoriaSlice { texture, mip: 0, layer: 0 })
}

/// The same, for any mip, layer or cube face. Depth that is `read_only` can be sampled meanwhile, and then neither it
/// nor its stencil may be written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cmd_set_target_slices(
    cmd: ScoriaCommandBuffer,
    colors: *const ScoriaSlice,
    color_count: usize,
    depth: *const ScoriaSlice,
    read_only: ScoriaBool,
) -> Status {
    cmd.set_targets((colors, color_count), depth, read_only != 0, |slice| slice)
}

/// Maps clip space to this part of the current targets, or with null to all of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cmd_set_viewport(cmd: ScoriaCommandBuffer, viewport: *const Rect) -> Status {
    cmd.record(|_, commands| Ok(commands.set_viewport(optional(viewport, "viewport")?)))
}

/// Keeps draws and clears inside this part of the current targets, or with null stops doing so.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cmd_set_scissor(cmd: ScoriaCommandBuffer, scissor: *const Rect) -> Status {
    cmd.record(|_, commands| Ok(commands.set_scissor(optional(scissor, "scissor")?)))
}

/// Clears the parts of the current targets that the SCORIA_CLEAR_ flags name, within the viewport and the scissor.
/// `color` is four linear floats, or null for zero. Depth runs from 1 at the near plane to 0 at the far plane, whatever
/// the view's convention: clear to 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cmd_clear(
    cmd: ScoriaCommandBuffer,
    flags: u32,
    color: *const f32,
    depth: f32,
    stencil: u8,
) -> Status {
    cmd.record(|_, commands| {
        let color = optional(color.cast::<[f32; 4]>(), "color")?.unwrap_or_default();
        Ok(commands.clear(read_clear(flags, color, depth, stencil)?))
    })
}

/// Averages a multisampled target into one of its size and format; depth takes the first sample. Right after the draws
/// to it, that is part of their render pass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cmd_resolve(
    cmd: ScoriaCommandBuffer,
    source: ScoriaTexture,
    destination: *const ScoriaSlice,
) -> Status {
    cmd.record(|host, commands| {
        Ok(commands.resolve(host.target(source)?, host.slice(input(destination, "destination")?)?))
    })
}
