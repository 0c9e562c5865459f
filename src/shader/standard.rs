//! The standard shader, which `cargo xtask generate` built from `shaders/standard/`.

use super::{ShaderInfo, ShaderSupport, load_bundle};
use crate::base::Result;

const BUNDLE: &[u8] = include_bytes!("../../shaders/spirv/standard.bundle");
/// Those that its vertex stage reads.
const UV_SETS: i32 = 2;

pub(crate) fn load_standard(support: &ShaderSupport) -> Result<ShaderInfo> {
    let mut shader = load_bundle(BUNDLE, support)?;
    let fields = shader.page.iter_mut().flat_map(|page| &mut page.material.fields);
    for field in fields.filter(|field| field.name.name().ends_with("_UVSet")) {
        field.choices = Some((UV_SETS, "the UV sets"));
    }
    Ok(shader)
}
