//! Per-object layouts, and their include.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use glam::{Mat4, Vec4};

use super::args::{checked, list, returning, text};
use super::guard::guard;
use super::handles::*;
use crate::base::{Handle, Result, Status};
use crate::shader::{Color, ObjectLayout, ObjectProperty, PropertyDesc, PropertyType};

/// A property to declare.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaPropertyDesc {
    /// An ASCII identifier, which shaders read it by.
    pub name: *const c_char,
    /// Says which of the other fields count.
    pub property_type: MaybeUninit<PropertyType>,
    /// The default of an int.
    pub integer: i32,
    /// The default of the other types: as many as the type has.
    pub floats: [f32; 16],
}

unsafe fn read_property<'a>(raw: &ScoriaPropertyDesc) -> Result<PropertyDesc<'a>> {
    let (name, vector) = (text(raw.name, "a property's name")?, Vec4::from_slice(&raw.floats));
    Ok(match checked(raw.property_type, "property_type")? {
        PropertyType::Int => PropertyDesc::new(name, raw.integer),
        PropertyType::Float => PropertyDesc::new(name, vector.x),
        PropertyType::Float4 => PropertyDesc::new(name, vector),
        PropertyType::Color => PropertyDesc::new(name, Color(vector.into())),
        PropertyType::Matrix => PropertyDesc::new(name, Mat4::from_cols_array(&raw.floats)),
    })
}

impl ScoriaObjectLayout {
    pub(super) fn read(self) -> Result<ObjectLayout> {
        ObjectLayout::from_handle(Handle(self.id))
    }
}

unsafe fn read_layouts(first: *const ScoriaObjectLayout, count: usize) -> Result<Vec<ObjectLayout>> {
    list(first, count, "layouts")?.iter().map(|layout| layout.read()).collect()
}

/// Declares a layout. The same declaration gives the same handle again. A record is a 4-byte signature, and then the
/// properties in order, packed at 4 bytes and padded to 16.
/// Fails where the identifier or a name is no ASCII identifier, a name comes twice, or a default is not finite.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_object_layout_declare(
    identifier: *const c_char,
    properties: *const ScoriaPropertyDesc,
    count: usize,
    out: *mut ScoriaObjectLayout,
) -> Status {
    returning(out, || {
        let properties = list(properties, count, "properties")?.iter().map(|raw| read_property(raw));
        let layout = ObjectLayout::new(text(identifier, "identifier")?, &properties.collect::<Result<Vec<_>>>()?)?;
        Ok(ScoriaObjectLayout { id: layout.handle().0 })
    })
}

/// Gives a record's first word: a checksum of the identifier, and of the names, types, offsets and defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_object_layout_signature(layout: ScoriaObjectLayout, out: *mut u32) -> Status {
    returning(out, || Ok(layout.read()?.signature()))
}

/// Gives the bytes of a record.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_object_layout_stride(layout: ScoriaObjectLayout, out: *mut u32) -> Status {
    returning(out, || Ok(layout.read()?.stride()))
}

/// Looks a property up once, for many calls. Fails where the layout has none of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_object_layout_property(
    layout: ScoriaObjectLayout,
    name: *const c_char,
    out: *mut ScoriaObjectProperty,
) -> Status {
    returning(out, || Ok(ScoriaObjectProperty { id: layout.read()?.property(text(name, "name")?)?.0.0 }))
}

/// Gives a property's byte in the record.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_object_property_offset(property: ScoriaObjectProperty, out: *mut u32) -> Status {
    returning(out, || ObjectProperty(Handle(property.id)).offset())
}

/// Writes the one include, for GLSL and HLSL, that gives shaders these layouts. Their order does not matter, and a
/// file that is current is left alone. `path` is UTF-8. Fails where two different layouts have one identifier.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_object_include_write(
    layouts: *const ScoriaObjectLayout,
    count: usize,
    path: *const c_char,
) -> Status {
    guard(|| ObjectLayout::write_include(&read_layouts(layouts, count)?, text(path, "path")?))
}

/// Says whether the file holds that include, and writes nothing. Its line endings do not count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_object_include_is_current(
    layouts: *const ScoriaObjectLayout,
    count: usize,
    path: *const c_char,
    out: *mut ScoriaBool,
) -> Status {
    returning(out, || {
        ObjectLayout::is_include_current(&read_layouts(layouts, count)?, text(path, "path")?).map(u32::from)
    })
}
