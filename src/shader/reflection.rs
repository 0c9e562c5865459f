//! Lists a module's interface variables, with their names, types and decorations, from its declarations.
//!
//! It reads only what the contract asks about and passes over the rest, so it refuses no valid module. A type refers
//! only to earlier ones, and `TypeSizes` has bounded them, so every walk over a type ends soon.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use spirv::{Decoration, Dim, ImageFormat, Op, StorageClass};

use super::constants::Constants;
use crate::base::{Result, fail};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scalar {
    Int,
    Uint,
    Float,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Image {
    pub is_float: bool,
    pub dimensions: Option<Dim>,
    /// None where the compiler does not say.
    pub is_depth: Option<bool>,
    pub is_array: bool,
    pub is_multisampled: bool,
    pub is_storage: bool,
    pub format: ImageFormat,
}

#[derive(PartialEq, Eq)]
pub(super) struct Member {
    pub name: Arc<str>,
    pub offset: Option<usize>,
    pub is_read_only: bool,
    pub ty: Arc<Type>,
}

#[derive(PartialEq, Eq)]
pub(super) struct Struct {
    pub name: Arc<str>,
    pub members: Vec<Member>,
    /// Marks a storage buffer before SPIR-V 1.3.
    is_buffer_block: bool,
}

#[derive(PartialEq, Eq)]
pub(super) enum Type {
    /// Of 32-bit components, with their number. A scalar has one.
    Vector(Scalar, u32),
    /// Its column, and their number.
    Matrix(Arc<Type>, u32),
    Array {
        element: Arc<Type>,
        length: Option<u32>,
        stride: Option<usize>,
    },
    Struct(Struct),
    Image(Image),
    CombinedImageSampler(Image),
    Sampler,
    /// One that the contract has no place for.
    Other,
}

impl Type {
    /// Whether the two are equal but for their names, which two stages need not agree on.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Struct(a), Self::Struct(b)) => {
                a.members.len() == b.members.len()
                    && a.members.iter().zip(&b.members).all(|(a, b)| a.ty.has_shape_of(&b.ty))
            }
            (Self::Array { element: a, length, .. }, Self::Array { element: b, length: other, .. }) => {
                length == other && a.has_shape_of(b)
            }
            _ => self == other,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Location {
    pub location: u32,
    pub component: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DescriptorKind {
    UniformBuffer,
    ReadOnlyBuffer,
    WritableBuffer,
    /// An image, a sampler, or both.
    Opaque,
}

pub(super) enum Role {
    Input(Location),
    Output(Location),
    /// With its set and binding.
    Descriptor(DescriptorKind, (u32, u32)),
    PushConstant,
}

pub(super) struct Variable {
    /// Empty where it has none.
    pub name: Arc<str>,
    pub role: Role,
    pub ty: Arc<Type>,
}

/// An id, and perhaps one of its members.
type Subject = (u32, Option<u32>);

#[derive(Default)]
pub(super) struct Reflection {
    pub entry_point: String,
    /// In the order of their declarations, without built-ins.
    pub variables: Vec<Variable>,
    names: FxHashMap<Subject, Arc<str>>,
    /// The first operand of each decoration, or 0.
    decorations: FxHashMap<(Subject, u32), u32>,
    /// A pointer type stands for what it points at.
    types: FxHashMap<u32, Arc<Type>>,
}

impl Reflection {
    /// Takes the instructions before the first function. Their lengths and the limits have been checked.
    pub fn new(mut declarations: &[u32], constants: &Constants) -> Result<Self> {
        let mut reflection = Self::default();
        while let Some(&first) = declarations.first() {
            let instruction;
            (instruction, declarations) = declarations.split_at((first >> 16) as usize);
            reflection.follow(Op::from_u32(first & 0xFFFF).unwrap_or(Op::Nop), &instruction[1..], constants)?;
        }
        Ok(reflection)
    }

    fn follow(&mut self, op: Op, operands: &[u32], constants: &Constants) -> Result<()> {
        match (op, operands) {
            (Op::EntryPoint, [_, _, name @ ..]) => self.entry_point = text(name)?,
            (Op::Name, &[id, ref name @ ..]) => drop(self.names.insert((id, None), text(name)?.into())),
            (Op::MemberName, &[id, at, ref name @ ..]) => drop(self.names.insert((id, Some(at)), text(name)?.into())),
            (Op::Decorate, &[id, kind, ref values @ ..]) => self.decorate((id, None), kind, values),
            (Op::MemberDecorate, &[id, at, kind, ref values @ ..]) => self.decorate((id, Some(at)), kind, values),
            (Op::TypePointer, &[id, _, pointee]) => drop(self.types.insert(id, self.ty(pointee)?)),
            (Op::Variable, &[pointer, id, class, ..]) => {
                let (name, ty) = (self.name((id, None)), self.ty(pointer)?);
                self.variables.extend(self.role(id, class, &ty).map(|role| Variable { name, role, ty }));
            }
            (_, &[id, ref rest @ ..]) if (Op::TypeVoid..=Op::TypeFunction).contains(&op) => {
                let ty = self.new_type(op, id, rest, constants)?;
                if self.types.insert(id, ty.into()).is_some() {
                    fail!(InvalidShader, "the SPIR-V is damaged: it declares the type {id} twice");
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn decorate(&mut self, subject: Subject, kind: u32, values: &[u32]) {
        self.decorations.insert((subject, kind), values.first().copied().unwrap_or(0));
    }

    fn decoration(&self, subject: Subject, kind: Decoration) -> Option<u32> {
        self.decorations.get(&(subject, kind as u32)).copied()
    }

    fn name(&self, subject: Subject) -> Arc<str> {
        self.names.get(&subject).cloned().unwrap_or_default()
    }

    fn ty(&self, id: u32) -> Result<Arc<Type>> {
        let Some(ty) = self.types.get(&id) else {
            fail!(InvalidShader, "the SPIR-V is damaged: it uses the type {id} without declaring it");
        };
        Ok(ty.clone())
    }

    fn new_type(&self, op: Op, id: u32, operands: &[u32], constants: &Constants) -> Result<Type> {
        Ok(match (op, operands) {
            (Op::TypeInt, &[32, signed]) => Type::Vector(if signed == 0 { Scalar::Uint } else { Scalar::Int }, 1),
            (Op::TypeFloat, [32]) => Type::Vector(Scalar::Float, 1),
            (Op::TypeVector, &[component, count @ 2..=4]) => match *self.ty(component)? {
                Type::Vector(scalar, 1) => Type::Vector(scalar, count),
                _ => Type::Other,
            },
            (Op::TypeMatrix, &[column, count]) => match self.ty(column)? {
                column if matches!(*column, Type::Vector(..)) => Type::Matrix(column, count),
                _ => Type::Other,
            },
            (Op::TypeArray | Op::TypeRuntimeArray, &[element, ref length @ ..]) => Type::Array {
                element: self.ty(element)?,
                length: length.first().and_then(|&length| constants.get(length)),
                stride: self.decoration((id, None), Decoration::ArrayStride).map(|stride| stride as usize),
            },
            (Op::TypeStruct, members) => Type::Struct(Struct {
                name: self.name((id, None)),
                members: (0..).zip(members).map(|(at, &ty)| self.member((id, Some(at)), ty)).collect::<Result<_>>()?,
                is_buffer_block: self.decoration((id, None), Decoration::BufferBlock).is_some(),
            }),
            (Op::TypeImage, &[texel, dimensions, depth, array, multisampled, usage, format, ..]) => {
                Type::Image(Image {
                    is_float: *self.ty(texel)? == Type::Vector(Scalar::Float, 1),
                    dimensions: Dim::from_u32(dimensions),
                    is_depth: (depth < 2).then_some(depth == 1),
                    is_array: array != 0,
                    is_multisampled: multisampled != 0,
                    is_storage: usage == 2,
                    format: ImageFormat::from_u32(format).unwrap_or(ImageFormat::Unknown),
                })
            }
            (Op::TypeSampledImage, &[image]) => match *self.ty(image)? {
                Type::Image(image) => Type::CombinedImageSampler(image),
                _ => Type::Other,
            },
            (Op::TypeSampler, _) => Type::Sampler,
            _ => Type::Other,
        })
    }

    fn member(&self, subject: Subject, ty: u32) -> Result<Member> {
        Ok(Member {
            name: self.name(subject),
            offset: self.decoration(subject, Decoration::Offset).map(|offset| offset as usize),
            is_read_only: self.decoration(subject, Decoration::NonWritable).is_some(),
            ty: self.ty(ty)?,
        })
    }

    fn role(&self, id: u32, class: u32, ty: &Type) -> Option<Role> {
        let decoration = |kind| self.decoration((id, None), kind);
        let component = decoration(Decoration::Component).unwrap_or(0);
        let location = decoration(Decoration::Location).map(|location| Location { location, component });
        let kind = match (StorageClass::from_u32(class)?, ty) {
            (StorageClass::Input, _) => return location.map(Role::Input),
            (StorageClass::Output, _) => return location.map(Role::Output),
            (StorageClass::PushConstant, _) => return Some(Role::PushConstant),
            (StorageClass::StorageBuffer, Type::Struct(block))
            | (StorageClass::Uniform, Type::Struct(block @ Struct { is_buffer_block: true, .. })) => {
                let is_read_only = decoration(Decoration::NonWritable).is_some()
                    || block.members.iter().all(|member| member.is_read_only);
                if is_read_only { DescriptorKind::ReadOnlyBuffer } else { DescriptorKind::WritableBuffer }
            }
            (StorageClass::Uniform | StorageClass::StorageBuffer, _) => DescriptorKind::UniformBuffer,
            (StorageClass::UniformConstant, _) => DescriptorKind::Opaque,
            _ => return None,
        };
        let [set, binding] = [Decoration::DescriptorSet, Decoration::Binding].map(|kind| decoration(kind).unwrap_or(0));
        Some(Role::Descriptor(kind, (set, binding)))
    }
}

/// The string that these words start with.
fn text(words: &[u32]) -> Result<String> {
    match std::ffi::CStr::from_bytes_until_nul(bytemuck::cast_slice(words)).map(|text| text.to_str()) {
        Ok(Ok(text)) => Ok(text.into()),
        _ => fail!(InvalidShader, "the SPIR-V is damaged: a name has no end, or is not UTF-8"),
    }
}
