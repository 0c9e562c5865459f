//! The typed values of material properties and globals.

use std::fmt;

use glam::{Mat4, Vec2, Vec3, Vec4};

use crate::base::{Id, Result, ensure};

/// A material property or a global value. Colours are linear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// For an `int`, a `uint` or a `bool`.
    Int(i32),
    /// For a `float`.
    Float(f32),
    /// For a `vec2`.
    Float2([f32; 2]),
    /// For a `vec3`.
    Float3([f32; 3]),
    /// For a `vec4`.
    Float4([f32; 4]),
    /// For a `mat4`, with the translation at 12 to 14.
    Matrix([f32; 16]),
    /// For a `vec4`, or without its alpha for a `vec3`.
    Color([f32; 4]),
}

/// The type of a value.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::CheckedBitPattern)]
pub enum ValueType {
    /// An `int`, a `uint` or a `bool`.
    Int = 0,
    /// A `float`.
    Float = 1,
    /// A `vec2`.
    Float2 = 2,
    /// A `vec3`.
    Float3 = 3,
    /// A `vec4`.
    Float4 = 4,
    /// A `mat4`.
    Matrix = 5,
    /// A linear RGBA colour, which is given for a `vec4`, or without its alpha for a `vec3`. No property has this type.
    Color = 6,
}

impl ValueType {
    pub(crate) fn size(self) -> usize {
        4 * [1, 1, 2, 3, 4, 16, 4][self as usize]
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["an int", "a float", "a float2", "a float3", "a float4", "a matrix", "a colour"][*self as usize])
    }
}

impl Value {
    /// Reads a value from the start of `bytes`.
    pub(crate) fn read(ty: ValueType, bytes: &[u8]) -> Self {
        use bytemuck::pod_read_unaligned as read;
        let bytes = &bytes[..ty.size()];
        match ty {
            ValueType::Int => Self::Int(read(bytes)),
            ValueType::Float => Self::Float(read(bytes)),
            ValueType::Float2 => Self::Float2(read(bytes)),
            ValueType::Float3 => Self::Float3(read(bytes)),
            ValueType::Float4 => Self::Float4(read(bytes)),
            ValueType::Matrix => Self::Matrix(read(bytes)),
            ValueType::Color => Self::Color(read(bytes)),
        }
    }

    pub(crate) fn parts(&self) -> (ValueType, &[u8]) {
        use bytemuck::bytes_of;
        match self {
            Self::Int(value) => (ValueType::Int, bytes_of(value)),
            Self::Float(value) => (ValueType::Float, bytes_of(value)),
            Self::Float2(value) => (ValueType::Float2, bytes_of(value)),
            Self::Float3(value) => (ValueType::Float3, bytes_of(value)),
            Self::Float4(value) => (ValueType::Float4, bytes_of(value)),
            Self::Matrix(value) => (ValueType::Matrix, bytes_of(value)),
            Self::Color(value) => (ValueType::Color, bytes_of(value)),
        }
    }

    pub(crate) fn expect_number(&self, name: Id) -> Result<()> {
        let (ty, bytes) = self.parts();
        let nan = ty != ValueType::Int && bytemuck::cast_slice::<u8, f32>(bytes).iter().any(|value| value.is_nan());
        ensure!(!nan, InvalidArgument, "the value given for {name:?} holds a NaN");
        Ok(())
    }
}

macro_rules! conversions {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(bytemuck::cast(value))
            }
        }
    )*};
}

conversions!(
    i32 => Int, f32 => Float, [f32; 2] => Float2, [f32; 3] => Float3, [f32; 4] => Float4,
    Vec2 => Float2, Vec3 => Float3, Vec4 => Float4, Mat4 => Matrix
);
