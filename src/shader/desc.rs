//! What the host says about a shader, beyond what its SPIR-V says.

use super::{RenderState, Value};
use crate::base::Id;

/// A shader: its passes, and the defaults of the materials made from it.
#[derive(Clone, Copy)]
pub struct ShaderDesc<'a> {
    /// Shown in messages.
    pub name: &'a str,
    /// At least one pass. No two have the same tag.
    pub passes: &'a [PassDesc<'a>],
    /// Defaults by property name. A value without one is zero; a texture without one comes from the globals.
    pub defaults: &'a [(Id, MaterialDefault)],
    /// The render queue of new materials. The default is 2000, Unity's `Geometry`.
    pub queue: i32,
}

impl Default for ShaderDesc<'_> {
    fn default() -> Self {
        Self { name: "", passes: &[], defaults: &[], queue: 2000 }
    }
}

/// One pass of a shader.
#[derive(Clone, Copy)]
pub struct PassDesc<'a> {
    /// The tag by which draws select this pass.
    pub tag: Id,
    /// Its fixed-function state.
    pub state: RenderState,
    /// One variant has no keywords. A draw uses the variant with the most keywords that are all enabled.
    pub variants: &'a [VariantDesc<'a>],
}

/// The code of a pass for one set of keywords. Each module has one entry point, and keeps its names.
#[derive(Clone, Copy, Default)]
pub struct VariantDesc<'a> {
    /// The keywords that must be enabled, on the material or globally.
    pub keywords: &'a [Id],
    /// The vertex shader's SPIR-V.
    pub vertex: &'a [u8],
    /// The fragment shader's SPIR-V. A pass that only writes depth or stencil needs none.
    pub fragment: Option<&'a [u8]>,
    /// For a compute pass, its SPIR-V. The other two then stay empty.
    pub compute: Option<&'a [u8]>,
}

/// What a material has for a property until it is set.
#[derive(Clone, Copy, Debug)]
pub enum MaterialDefault {
    /// For a member of the material struct.
    Value(Value),
    /// For a texture.
    Texture(DefaultTexture),
}

/// A built-in texture of one texel.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::CheckedBitPattern, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DefaultTexture {
    /// (1, 1, 1, 1).
    White = 0,
    /// (0, 0, 0, 1).
    Black = 1,
    /// (0.5, 0.5, 1, 1): a flat normal map.
    Normal = 2,
}

/// The shape of a texture.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::CheckedBitPattern)]
pub enum TextureKind {
    /// One 2D image: a `sampler2D`.
    #[default]
    Tex2d = 0,
    /// Six square faces, in the order +X, -X, +Y, -Y, +Z, -Z: a `samplerCube`.
    Cube = 1,
    /// Layers of 2D images: a `sampler2DArray`.
    Tex2dArray = 2,
}
