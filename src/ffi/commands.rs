//! Command buffers.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::args::{checked, input, label, list, optional, returning};
use super::guard::guard;
use super::handles::*;
use super::host::Host;
use super::materials::vector;
use super::textures::{ScoriaSampler, read_sampler};
use crate::base::{Format, Handle, Id, Kind, Result, Status, ensure};
use crate::command::{Clear, ColorTargets, Command, CommandBuffer};
use crate::shader::Value;

/// For `scoria_cmd_clear`: every colour target.
pub const SCORIA_CLEAR_COLOR: u32 = 1;
/// For `scoria_cmd_clear`: depth.
pub const SCORIA_CLEAR_DEPTH: u32 = 2;
/// For `scoria_cmd_clear`: stencil.
pub const SCORIA_CLEAR_STENCIL: u32 = 4;

impl ScoriaCommandBuffer {
    fn host(self) -> Result<std::sync::Arc<Host>> {
        Host::of(Handle(self.id), Kind::CommandBuffer)
    }

    fn record(
        self,
        record: impl for<'a> FnOnce(&Host, &'a mut CommandBuffer) -> Result<&'a mut CommandBuffer>,
    ) -> Status {
        guard(|| {
            let host = self.host()?;
            host.with_commands(self, |commands| record(&host, commands).map(drop))
        })
    }

    fn set_global(self, name: ScoriaId, value: impl FnOnce() -> Result<Value>) -> Status {
        self.record(|_, commands| Ok(commands.set_global(Id::from_number(name)?, value()?)))
    }
}

/// Takes an empty command buffer from the context's pool; `name` is shown in messages. Give it back with
/// `scoria_cmd_release`. Recording checks handles and arguments, and the submit checks the rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cmd_acquire(
    context: ScoriaContext,
    name: *const c_char,
    out: *mut ScoriaCommandBuffer,
) -> Status {
    returning(out, || context.host()?.acquire_commands(&label(name)))
}

/// Gives a command buffer back to the pool. Commands that were executed from it still run.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_cmd_release(cmd: ScoriaCommandBuffer) -> Status {
    guard(|| cmd.host()?.release_commands(cmd))
}

/// Removes every command, and keeps the memory.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_cmd_reset(cmd: ScoriaCommandBuffer) -> Status {
    cmd.record(|_, commands| Ok(commands.reset()))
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
        let (host, name, format) = (cmd.host()?, Id::from_number(name)?, checked(format, "format")?);
        let handle = host.temporary(name)?;
        host.with_commands(cmd, |commands| Ok(commands.get_temporary(name, width, height, format))).map(|_| handle)
    })
}

/// The handle that `scoria_cmd_get_temporary` gives for this name, for commands that are recorded before it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_temporary(context: ScoriaContext, name: ScoriaId, out: *mut ScoriaTexture) -> Status {
    returning(out, || context.host()?.temporary(Id::from_number(name)?))
}

/// Gives a temporary target back, so that a later one can use its memory.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_cmd_release_temporary(cmd: ScoriaCommandBuffer, temporary: ScoriaTexture) -> Status {
    cmd.record(|host, commands| Ok(commands.release_temporary(&host.target(temporary)?)))
}

/// Sets what later clears and draws of this submit go to. All targets have one size. `depth` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cmd_set_targets(
    cmd: ScoriaCommandBuffer,
    colors: *const ScoriaTexture,
    color_count: usize,
    depth: *const ScoriaTexture,
) -> Status {
    cmd.record(|host, commands| {
        let mut targets = ColorTargets::new();
        for &color in list(colors, color_count, "colors")? {
            targets.push(host.target(color)?);
        }
        let depth = optional(depth, "depth")?.map(|depth| host.target(depth)).transpose()?;
        Ok(commands.push(Command::SetTargets { colors: targets, depth }))
    })
}

/// Clears the parts of the current targets that the SCORIA_CLEAR_ flags name. `color` is four linear floats, or null
/// for zero. Depth runs from 1 at the near plane to 0 at the far plane, whatever the view's convention: clear to 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cmd_clear(
    cmd: ScoriaCommandBuffer,
    flags: u32,
    color: *const f32,
    depth: f32,
    stencil: u8,
) -> Status {
    cmd.record(|_, commands| {
        let known = SCORIA_CLEAR_COLOR | SCORIA_CLEAR_DEPTH | SCORIA_CLEAR_STENCIL;
        ensure!(flags & !known == 0, InvalidArgument, "the clear flags {flags:#x} have an unknown bit");
        let color = optional(color.cast::<[f32; 4]>(), "color")?.unwrap_or_default();
        Ok(commands.clear(Clear {
            color: (flags & SCORIA_CLEAR_COLOR != 0).then_some(color),
            depth: (flags & SCORIA_CLEAR_DEPTH != 0).then_some(depth),
            stencil: (flags & SCORIA_CLEAR_STENCIL != 0).then_some(stencil),
        }))
    })
}

/// Sets a global `int`, `uint` or `bool`. Globals hold for every later draw, in this submit and after it. One that
/// was never set reads as zero; one of another type than a shader declares makes the submit fail.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_cmd_set_global_int(cmd: ScoriaCommandBuffer, name: ScoriaId, value: i32) -> Status {
    cmd.set_global(name, || Ok(Value::Int(value)))
}

/// Sets a global `float`.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_cmd_set_global_float(cmd: ScoriaCommandBuffer, name: ScoriaId, value: f32) -> Status {
    cmd.set_global(name, || Ok(Value::Float(value)))
}

/// Sets a global vector of 2, 3 or 4 floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cmd_set_global_vector(
    cmd: ScoriaCommandBuffer,
    name: ScoriaId,
    values: *const f32,
    count: usize,
) -> Status {
    cmd.set_global(name, || vector(values, count))
}

/// Sets a global matrix of 16 floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cmd_set_global_matrix(
    cmd: ScoriaCommandBuffer,
    name: ScoriaId,
    matrix: *const f32,
) -> Status {
    cmd.set_global(name, || input(matrix.cast(), "matrix").map(Value::Matrix))
}

/// Sets a texture for shaders that have no default of this name, where the material has set none either.
/// `sampler` may be null, as for a material.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cmd_set_global_texture(
    cmd: ScoriaCommandBuffer,
    name: ScoriaId,
    texture: ScoriaTexture,
    sampler: *const ScoriaSampler,
) -> Status {
    cmd.record(|host, commands| {
        Ok(commands.set_global_texture(Id::from_number(name)?, host.target(texture)?, read_sampler(sampler)?))
    })
}

/// Sets a buffer for shaders whose material has none of this name.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_cmd_set_global_buffer(
    cmd: ScoriaCommandBuffer,
    name: ScoriaId,
    buffer: ScoriaBuffer,
) -> Status {
    cmd.record(|host, commands| Ok(commands.set_global_buffer(Id::from_number(name)?, &host.get(buffer)?)))
}

/// Forgets a global, and lets go of its texture or buffer.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_cmd_unset_global(cmd: ScoriaCommandBuffer, name: ScoriaId) -> Status {
    cmd.record(|_, commands| Ok(commands.unset_global(Id::from_number(name)?)))
}

/// Enables a keyword for every material, in this submit and after it, or stops doing so.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_cmd_set_global_keyword(
    cmd: ScoriaCommandBuffer,
    keyword: ScoriaId,
    enabled: ScoriaBool,
) -> Status {
    cmd.record(|_, commands| Ok(commands.set_global_keyword(Id::from_number(keyword)?, enabled != 0)))
}

/// Draws one triangle over the current targets, with the view that was last culled or drawn.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_cmd_draw_fullscreen(
    cmd: ScoriaCommandBuffer,
    material: ScoriaMaterial,
    pass_tag: ScoriaId,
) -> Status {
    cmd.record(|host, commands| Ok(commands.draw_fullscreen(&host.get(material)?, Id::from_number(pass_tag)?)))
}

/// Copies a 2D colour texture over a colour target, scaling and converting it. `flip` turns it upside down. The
/// current targets stay as they are.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_cmd_blit(
    cmd: ScoriaCommandBuffer,
    source: ScoriaTexture,
    destination: ScoriaTexture,
    flip: ScoriaBool,
) -> Status {
    cmd.record(|host, commands| Ok(commands.blit(host.target(source)?, host.target(destination)?, flip != 0)))
}
