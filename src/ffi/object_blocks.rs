//! Per-object records and user values.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::sync::Arc;

use glam::{Mat4, Vec4};

use super::args::{checked, output, returning, strided, text};
use super::guard::guard;
use super::handles::*;
use super::host::Host;
use super::renderers::bulk;
use crate::base::{Handle, Id, Kind, Result, Status, Strided, span};
use crate::scene::{ObjectBlock, ObjectUpload, Renderer};
use crate::shader::{Color, ObjectProperty, PropertyKey, PropertyType};

/// Evaluates `$call` with `$T` as the Rust type of a property type from C.
macro_rules! with_type {
    ($raw:expr, $T:ident => $call:expr) => {
        with_type!($raw, $T => $call; Int i32, Float f32, Float4 Vec4, Color Color, Matrix Mat4)
    };
    ($raw:expr, $T:ident => $call:expr; $($variant:ident $value:ty),*) => {
        match checked($raw, "property_type")? {
            $(PropertyType::$variant => {
                type $T = $value;
                $call
            })*
        }
    };
}

impl ScoriaObjectProperty {
    fn key(self) -> PropertyKey<'static> {
        ObjectProperty(Handle(self.id)).into()
    }
}

fn host_of(ObjectBlock(block): ObjectBlock) -> Result<Arc<Host>> {
    Host::of(block, Kind::ObjectBlock)
}

#[inline]
unsafe fn set(
    block: ScoriaObjectBlock,
    key: PropertyKey,
    ty: MaybeUninit<PropertyType>,
    value: *const c_void,
) -> Result<()> {
    let block = ObjectBlock(Handle(block.id));
    let context = &host_of(block)?.context;
    with_type!(ty, T => context.set_object_value(block, key, strided::<T>(value.cast(), 1, 0, "value")?.get(0)))
}

unsafe fn get(
    block: ScoriaObjectBlock,
    key: PropertyKey,
    ty: MaybeUninit<PropertyType>,
    out: *mut c_void,
) -> Result<()> {
    let block = ObjectBlock(Handle(block.id));
    let context = &host_of(block)?.context;
    output(out.cast::<u8>())?;
    with_type!(ty, T => out.cast::<T>().write_unaligned(context.object_value(block, key)?));
    Ok(())
}

/// Calls `call` with the list, and the host that its first block belongs to.
#[inline]
unsafe fn blocks_of(
    (first, count, stride): (*const ScoriaObjectBlock, usize, usize),
    call: impl FnOnce(&Host, Strided<ObjectBlock>) -> Result<()>,
) -> Status {
    guard(|| {
        let blocks = strided::<ObjectBlock>(first.cast(), count, stride, "blocks")?;
        if count == 0 { Ok(()) } else { call(&*host_of(blocks.get(0))?, blocks) }
    })
}

/// Gives each renderer a record with the layout's defaults, and writes their blocks to the tightly packed `out`. One
/// that has a record of this layout keeps it, with its values; one of another layout loses it. Values never break a
/// batch. Fails where renderers are bound to a different layout with the same identifier.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderers_bind(
    renderers: *const ScoriaRenderer,
    count: usize,
    stride: usize,
    layout: ScoriaObjectLayout,
    out: *mut ScoriaObjectBlock,
) -> Status {
    bulk((renderers, count, stride), |host, renderers| {
        output(out)?;
        for (index, block) in host.context.bind_blocks(renderers, layout.read()?)?.into_iter().enumerate() {
            out.add(index).write(ScoriaObjectBlock { id: block.0.0 });
        }
        Ok(())
    })
}

/// Frees the renderers' records, if they have any, and gives them back the user values that they had before.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderers_unbind(
    renderers: *const ScoriaRenderer,
    count: usize,
    stride: usize,
) -> Status {
    bulk((renderers, count, stride), |host, renderers| host.context.unbind_blocks(renderers))
}

/// Gives each renderer the word at its place in `values`, which shaders get from `scoria_user_value`. Fails where one
/// is bound, since the word then holds its record's address.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderers_set_user_values(
    renderers: *const ScoriaRenderer,
    count: usize,
    stride: usize,
    values: *const u32,
    value_stride: usize,
) -> Status {
    bulk((renderers, count, stride), |host, renderers| {
        host.context.set_user_values(renderers, strided::<u32>(values.cast(), count, value_stride, "values")?)
    })
}

/// Gives a renderer's user value. While it is bound, that is its record's address, in units of 16 bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderer_user_value(renderer: ScoriaRenderer, out: *mut u32) -> Status {
    let handle = Handle(renderer.id);
    returning(out, || Host::of(handle, Kind::Renderer)?.context.user_value(Renderer(handle)))
}

/// Sets a property to what `value` points at: an `int32_t`, or 1, 4 or 16 floats. A value with the bits that it has
/// already uploads nothing. Fails where the property is another layout's or has another type, and for a NaN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_object_block_set(
    block: ScoriaObjectBlock,
    property: ScoriaObjectProperty,
    property_type: MaybeUninit<PropertyType>,
    value: *const c_void,
) -> Status {
    guard(|| set(block, property.key(), property_type, value))
}

/// The same, by the id of the property's name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_object_block_set_by_id(
    block: ScoriaObjectBlock,
    name: ScoriaId,
    property_type: MaybeUninit<PropertyType>,
    value: *const c_void,
) -> Status {
    guard(|| set(block, Id::from_number(name)?.into(), property_type, value))
}

/// The same, by its name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_object_block_set_by_name(
    block: ScoriaObjectBlock,
    name: *const c_char,
    property_type: MaybeUninit<PropertyType>,
    value: *const c_void,
) -> Status {
    guard(|| set(block, text(name, "name")?.into(), property_type, value))
}

/// Writes a property's value to `out`, which has room for its type. Fails as setting does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_object_block_get(
    block: ScoriaObjectBlock,
    property: ScoriaObjectProperty,
    property_type: MaybeUninit<PropertyType>,
    out: *mut c_void,
) -> Status {
    guard(|| get(block, property.key(), property_type, out))
}

/// The same, by the id of the property's name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_object_block_get_by_id(
    block: ScoriaObjectBlock,
    name: ScoriaId,
    property_type: MaybeUninit<PropertyType>,
    out: *mut c_void,
) -> Status {
    guard(|| get(block, Id::from_number(name)?.into(), property_type, out))
}

/// The same, by its name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_object_block_get_by_name(
    block: ScoriaObjectBlock,
    name: *const c_char,
    property_type: MaybeUninit<PropertyType>,
    out: *mut c_void,
) -> Status {
    guard(|| get(block, text(name, "name")?.into(), property_type, out))
}

/// Sets a property of each block to the value at its place in `values`. This is the fast way to set many.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_object_blocks_set(
    blocks: *const ScoriaObjectBlock,
    count: usize,
    stride: usize,
    property: ScoriaObjectProperty,
    property_type: MaybeUninit<PropertyType>,
    values: *const c_void,
    value_stride: usize,
) -> Status {
    blocks_of((blocks, count, stride), |host, blocks| {
        with_type!(property_type, T => {
            let values = strided::<T>(values.cast(), count, value_stride, "values")?;
            host.context.set_object_values(blocks, property.key(), values)
        })
    })
}

/// Writes a property of each block to its place in `out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_object_blocks_get(
    blocks: *const ScoriaObjectBlock,
    count: usize,
    stride: usize,
    property: ScoriaObjectProperty,
    property_type: MaybeUninit<PropertyType>,
    out: *mut c_void,
    out_stride: usize,
) -> Status {
    blocks_of((blocks, count, stride), |host, blocks| {
        output(out.cast::<u8>())?;
        with_type!(property_type, T => {
            let (stride, _) = span(size_of::<T>(), count, out_stride).map_err(|error| error.within("out"))?;
            for (index, value) in host.context.object_values::<T>(blocks, property.key())?.into_iter().enumerate() {
                out.byte_add(index * stride).cast::<T>().write_unaligned(value);
            }
        });
        Ok(())
    })
}

/// Chooses how changes to per-object values and bones reach the GPU. The default is automatic.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_context_set_object_upload(
    context: ScoriaContext,
    upload: MaybeUninit<ObjectUpload>,
) -> Status {
    guard(|| context.host()?.context.set_object_upload(checked(upload, "upload")?))
}
