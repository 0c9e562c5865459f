//! Command buffers, and the commands that set what later ones see.

use std::ffi::c_char;

use super::args::{input, label, returning};
use super::frame::{ScoriaView, read_view};
use super::guard::guard;
use super::handles::*;
use super::host::Host;
use super::materials::vector;
use super::textures::{ScoriaSampler, read_sampler};
use crate::base::{Handle, Id, Kind, Result, Status};
use crate::command::CommandBuffer;
use crate::shader::Value;

impl ScoriaCommandBuffer {
    pub(super) fn host(self) -> Result<std::sync::Arc<Host>> {
        Host::of(Handle(self.id), Kind::CommandBuffer)
    }

    pub(super) fn record(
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

/// Sets a global linear colour of 4 floats, which a shader may declare as a float4 or a float3.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cmd_set_global_color(
    cmd: ScoriaCommandBuffer,
    name: ScoriaId,
    color: *const f32,
) -> Status {
    cmd.set_global(name, || input(color.cast(), "color").map(Value::Color))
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

/// Makes every later draw and dispatch of this submit use this view, or with null the culled one again. What is culled,
/// and its order, stay the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cmd_set_view(cmd: ScoriaCommandBuffer, view: *const ScoriaView) -> Status {
    cmd.record(|_, commands| Ok(commands.set_view((!view.is_null()).then(|| read_view(view)).transpose()?.as_ref())))
}

/// As `scoria_cmd_set_view`, from two matrices of 16 floats. The clip space, `reversed_z` and the winding are those of
/// the view that is current when the command runs, or the defaults where there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cmd_set_view_matrices(
    cmd: ScoriaCommandBuffer,
    view: *const f32,
    projection: *const f32,
) -> Status {
    let matrix = |floats: *const f32, name| input(floats.cast(), name).map(|all| glam::Mat4::from_cols_array(&all));
    cmd.record(|_, commands| Ok(commands.set_view_matrices(matrix(view, "view")?, matrix(projection, "projection")?)))
}

/// Names the commands up to the matching `scoria_cmd_end_scope`, for profilers such as RenderDoc and for error
/// messages. Scopes nest, may span command buffers, and end within their submit.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_cmd_begin_scope(cmd: ScoriaCommandBuffer, name: ScoriaId) -> Status {
    cmd.record(|_, commands| Ok(commands.begin_scope(Id::from_number(name)?)))
}

/// Ends the innermost scope.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_cmd_end_scope(cmd: ScoriaCommandBuffer) -> Status {
    cmd.record(|_, commands| Ok(commands.end_scope()))
}
