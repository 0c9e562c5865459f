//! Shaders: SPIR-V checks, reflection against the contract, passes, keyword variants, render state, bundles
//! and per-object layouts.

mod bundle;
mod code_hash;
mod constants;
mod contract;
mod desc;
mod layout;
mod load;
mod object_include;
mod object_layout;
mod patch;
mod reflection;
mod spirv;
mod standard;
mod state;
mod stencil_table;
mod support;
mod type_sizes;
mod value;
mod varyings;

pub(crate) use bundle::load_bundle;
pub(crate) use contract::{INSTANCE_LOCATION, NO_TANGENTS_CONSTANT, ResourceKind, SKIN_CONSTANT, VIEW_BYTES};
pub use desc::{DefaultTexture, MaterialDefault, PassDesc, ShaderDesc, TextureKind, VariantDesc};
pub(crate) use layout::BlockLayout;
pub use load::Shader;
pub(crate) use load::{Pass, Program, Resource, ShaderInfo};
pub use object_layout::{Color, ObjectLayout, ObjectProperty, PropertyDesc, PropertyKey, PropertyType, PropertyValue};
pub(crate) use patch::{BINDLESS_COLUMNS, FADE_LOCATION, Patches, without_names};
pub(crate) use standard::load_standard;
pub use state::*;
pub(crate) use support::ShaderSupport;
pub use value::{Value, ValueType};

/// The bytes of a module that `cargo xtask generate` compiled from `shaders/`.
macro_rules! built_in {
    ($name:literal) => {
        include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/spirv/", $name, ".spv"))
    };
}

pub(crate) use built_in;
