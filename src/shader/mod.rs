//! Shaders: SPIR-V checks, reflection against the contract, passes, keyword variants and render state.

mod contract;
mod desc;
mod layout;
mod load;
mod spirv;
mod standard;
mod state;
mod value;

pub(crate) use contract::{INSTANCE_LOCATION, ResourceKind, VIEW_BYTES};
pub use desc::{DefaultTexture, PassDesc, PropertyDefault, ShaderDesc, TextureKind, VariantDesc};
pub(crate) use layout::BlockLayout;
pub use load::Shader;
pub(crate) use load::{Program, Resource, ShaderInfo};
pub(crate) use standard::load_standard;
pub use state::*;
pub use value::{Value, ValueType};
