//! Materials.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::args::{checked, input, label, output, returning};
use super::guard::guard;
use super::handles::*;
use super::host::{Host, Resource};
use super::textures::{ScoriaSampler, read_sampler};
use crate::base::{Id, Result, Status, fail};
use crate::scene::Material;
use crate::shader::{CullMode, Value, ValueType};

/// A value of any type.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaValue {
    /// Says which of the other fields count.
    pub value_type: MaybeUninit<ValueType>,
    /// For an int.
    pub integer: i32,
    /// For the other types: as many as the type has.
    pub floats: [f32; 16],
}

impl ScoriaValue {
    fn new(value: Value) -> Self {
        let (ty, bytes) = value.parts();
        let mut raw = Self { value_type: MaybeUninit::new(ty), integer: 0, floats: [0.0; 16] };
        match value {
            Value::Int(integer) => raw.integer = integer,
            _ => bytemuck::bytes_of_mut(&mut raw.floats)[..bytes.len()].copy_from_slice(bytes),
        }
        raw
    }

    pub(super) unsafe fn read(&self) -> Result<Value> {
        Ok(match checked(self.value_type, "value_type")? {
            ValueType::Int => Value::Int(self.integer),
            ty => Value::read(ty, bytemuck::bytes_of(&self.floats)),
        })
    }
}

pub(super) unsafe fn vector(values: *const f32, count: usize) -> Result<Value> {
    match count {
        2 => input(values.cast(), "values").map(Value::Float2),
        3 => input(values.cast(), "values").map(Value::Float3),
        4 => input(values.cast(), "values").map(Value::Float4),
        _ => fail!(InvalidArgument, "a vector has 2, 3 or 4 floats, but {count} were given"),
    }
}

impl ScoriaMaterial {
    fn edit(self, name: ScoriaId, edit: impl FnOnce(&Host, &Material, Id) -> Result<()>) -> Status {
        guard(|| self.with(|host, material| edit(host, material, Id::from_number(name)?)))
    }
}

/// Creates a material with its shader's defaults; `name` is shown in messages. End the handle with
/// `scoria_material_release`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_material_create(
    shader: ScoriaShader,
    name: *const c_char,
    out: *mut ScoriaMaterial,
) -> Status {
    returning(out, || shader.with(|host, shader| host.add(host.context.create_material(shader, &label(name))?)))
}

/// Sets an `int`, `uint` or `bool`. This and the next three fail where the shader's material has no such member, where
/// it has another type, and for a NaN. Only what changed is uploaded.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_material_set_int(material: ScoriaMaterial, name: ScoriaId, value: i32) -> Status {
    material.edit(name, |host, material, name| host.context.set_value(material, name, value))
}

/// Sets a `float`.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_material_set_float(material: ScoriaMaterial, name: ScoriaId, value: f32) -> Status {
    material.edit(name, |host, material, name| host.context.set_value(material, name, value))
}

/// Sets a vector or linear colour of 2, 3 or 4 floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_material_set_vector(
    material: ScoriaMaterial,
    name: ScoriaId,
    values: *const f32,
    count: usize,
) -> Status {
    material.edit(name, |host, material, name| host.context.set_value(material, name, vector(values, count)?))
}

/// Sets a float4 to a linear colour of 4 floats, or a float3 to its red, green and blue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_material_set_color(
    material: ScoriaMaterial,
    name: ScoriaId,
    color: *const f32,
) -> Status {
    material.edit(name, |host, material, name| {
        host.context.set_value(material, name, Value::Color(input(color.cast(), "color")?))
    })
}

/// Sets a matrix of 16 floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_material_set_matrix(
    material: ScoriaMaterial,
    name: ScoriaId,
    matrix: *const f32,
) -> Status {
    material.edit(name, |host, material, name| {
        host.context.set_value(material, name, Value::Matrix(input(matrix.cast(), "matrix")?))
    })
}

/// Gives a member's type and value. Fails where the shader's material has no such member.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_material_get_value(
    material: ScoriaMaterial,
    name: ScoriaId,
    out: *mut ScoriaValue,
) -> Status {
    material.edit(name, |host, material, name| {
        output(out)?.write(ScoriaValue::new(host.context.material_value(material, name)?));
        Ok(())
    })
}

/// Sets a texture, which the material keeps alive. With a null `sampler` it is filtered, and repeats unless it is a
/// target. Fails where the shader reads no texture of this name and kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_material_set_texture(
    material: ScoriaMaterial,
    name: ScoriaId,
    texture: ScoriaTexture,
    sampler: *const ScoriaSampler,
) -> Status {
    material.edit(name, |host, material, name| {
        host.context.set_texture(material, name, &host.get(texture)?, read_sampler(sampler)?)
    })
}

/// Sets a buffer, which the material keeps alive. Fails where the shader reads no buffer of this name.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_material_set_buffer(material: ScoriaMaterial, name: ScoriaId, buffer: ScoriaBuffer) -> Status {
    material.edit(name, |host, material, name| host.context.set_buffer(material, name, &host.get(buffer)?))
}

/// Removes a texture or buffer, so that the shader's default, or else the global, is used.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_material_unset(material: ScoriaMaterial, name: ScoriaId) -> Status {
    material.edit(name, |host, material, name| host.context.unset_material_property(material, name))
}

/// Enables or disables a keyword. Fails where no variant of the shader has it.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_material_set_keyword(
    material: ScoriaMaterial,
    keyword: ScoriaId,
    enabled: ScoriaBool,
) -> Status {
    material.edit(keyword, |host, material, keyword| host.context.set_keyword(material, keyword, enabled != 0))
}

/// Sets the render queue. Lower queues draw first.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_material_set_queue(material: ScoriaMaterial, queue: i32) -> Status {
    guard(|| material.with(|host, material| host.context.set_material_queue(material, queue)))
}

/// Replaces the cull mode of every pass. SCORIA_CULL_MODE_NONE makes the material double-sided.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_material_set_cull_mode(
    material: ScoriaMaterial,
    mode: MaybeUninit<CullMode>,
) -> Status {
    guard(|| material.with(|host, material| host.context.set_cull_mode(material, Some(checked(mode, "mode")?))))
}

/// Goes back to each pass's own cull mode.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_material_unset_cull_mode(material: ScoriaMaterial) -> Status {
    guard(|| material.with(|host, material| host.context.set_cull_mode(material, None)))
}

/// Ends the handle. The material lives on while a renderer or a command uses it.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_material_release(material: ScoriaMaterial) -> Status {
    material.release()
}
