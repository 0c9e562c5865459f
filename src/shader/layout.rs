//! The reflected layout of a block of values: a material, or a program's globals.

use super::reflection::{Scalar, Struct, Type};
use super::{Value, ValueType};
use crate::base::{Id, Result, UNIFORM_RANGE, ensure, fail};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Field {
    pub name: Id,
    pub ty: ValueType,
    pub offset: usize,
    /// For an int that picks one of a few things: their number, and what they are.
    pub choices: Option<(i32, &'static str)>,
}

impl Field {
    /// Writes `value` to this field of `block`.
    pub fn write(&self, block: &mut [u8], value: &Value) -> Result<()> {
        let (given, bytes) = value.parts();
        let fits =
            given == self.ty || matches!((given, self.ty), (ValueType::Color, ValueType::Float3 | ValueType::Float4));
        ensure!(fits, InvalidArgument, "{:?} is {}, but {given} was given", self.name, self.ty);
        if let (&Value::Int(choice), Some((count, things))) = (value, self.choices) {
            let (name, last) = (self.name, count - 1);
            ensure!(
                (0..count).contains(&choice),
                InvalidArgument,
                "{name:?} is {choice}, but the shader has {things} 0 to {last}; use one of those"
            );
        }
        block[self.offset..][..self.ty.size()].copy_from_slice(&bytes[..self.ty.size()]);
        Ok(())
    }
}

/// Every field ends at or before `size`, which is at most one uniform range.
#[derive(Clone, Default)]
pub(crate) struct BlockLayout {
    pub fields: Vec<Field>,
    pub size: usize,
}

impl BlockLayout {
    pub(super) fn reflect(block: &Struct) -> Result<Self> {
        let mut layout = Self::default();
        for member in &block.members {
            let name = reflected_name(&member.name)?;
            let (Some(ty), Some(offset)) = (value_type(&member.ty), member.offset) else {
                fail!(InvalidShader, "{name:?} must be an int, float, vec2, vec3, vec4 or mat4; use a buffer for more");
            };
            layout.add(Field { name, ty, offset, choices: None })?;
        }
        Ok(layout)
    }

    /// Adds a field, unless the same one is there already.
    pub fn add(&mut self, field: Field) -> Result<()> {
        let (name, end) = (field.name, field.offset + field.ty.size());
        ensure!(
            end <= UNIFORM_RANGE as usize,
            InvalidShader,
            "{name:?} ends past the {UNIFORM_RANGE} bytes of a block"
        );
        if !self.fields.contains(&field) {
            let overlaps = |old: &Field| old.offset < end && field.offset < old.offset + old.ty.size();
            let clashes = self.fields.iter().any(|old| old.name == name || overlaps(old));
            ensure!(!clashes, InvalidShader, "{name:?} does not have the same type and offset in both stages");
            self.fields.push(field);
            self.size = self.size.max(end);
        }
        Ok(())
    }

    pub fn field(&self, name: Id) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// The name of a field that the two layouts do not have alike.
    pub fn difference(&self, other: &Self) -> Option<Id> {
        let shared = |field: &&Field| self.fields.contains(field) && other.fields.contains(field);
        other.fields.iter().chain(&self.fields).find(|field| !shared(field)).map(|field| field.name)
    }
}

pub(super) fn reflected_name(name: &str) -> Result<Id> {
    ensure!(
        !name.is_empty(),
        InvalidShader,
        "the SPIR-V has lost the names that properties are found by; add -g to glslc's -O"
    );
    Ok(Id::new(name))
}

pub(super) fn value_type(ty: &Type) -> Option<ValueType> {
    match ty {
        Type::Vector(Scalar::Int | Scalar::Uint, 1) => Some(ValueType::Int),
        Type::Vector(Scalar::Float, 1) => Some(ValueType::Float),
        Type::Vector(Scalar::Float, 2) => Some(ValueType::Float2),
        Type::Vector(Scalar::Float, 3) => Some(ValueType::Float3),
        Type::Vector(Scalar::Float, 4) => Some(ValueType::Float4),
        Type::Matrix(column, 4) if **column == Type::Vector(Scalar::Float, 4) => Some(ValueType::Matrix),
        _ => None,
    }
}
