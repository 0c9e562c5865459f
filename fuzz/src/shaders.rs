//! SPIR-V, with its checks, its patching and its reflection; and bundles.

#[allow(dead_code, reason = "only a part of it is needed here")]
#[path = "../../tests/shaders/records.rs"]
mod records;

use std::sync::LazyLock;

use scoria::{PassDesc, RenderState, Shader, ShaderDesc, VariantDesc};

use crate::{accepted, context, read};

const SMALL_BUNDLE: &str = "tests/shaders/version_1/paint.bundle";

pub fn modules() -> Vec<Vec<u8>> {
    let bundles = [SMALL_BUNDLE, "shaders/spirv/standard.bundle", "shaders/spirv/deferred.bundle"].map(read);
    let records = bundles.iter().flat_map(|bundle| records::records(bundle));
    let of_slang = ["vertex", "fragment", "shadow"].map(|name| read(&format!("cli/tests/cli/slang/{name}.spv")));
    let modules = records.filter_map(|(tag, body)| (tag == "SPRV").then_some(body)).chain(of_slang);
    modules.filter(|module| module.len() <= 16 << 10).collect()
}

/// Tries it as each stage.
pub fn load_module(module: &[u8]) -> bool {
    static VERTEX: LazyLock<Vec<u8>> = LazyLock::new(|| modules().swap_remove(0));
    let variants = [
        VariantDesc { vertex: module, ..VariantDesc::default() },
        VariantDesc { compute: Some(module), ..VariantDesc::default() },
        VariantDesc { vertex: &VERTEX, fragment: Some(module), ..VariantDesc::default() },
    ];
    variants.iter().any(|&variant| {
        let passes = &[PassDesc { tag: "Main".into(), state: RenderState::default(), variants: &[variant] }];
        let desc = ShaderDesc { passes, ..ShaderDesc::default() };
        let Some(properties) = accepted(desc.check()) else { return false };
        let Some(shader) = accepted(context().load_shader(&desc.to_bundle().unwrap())) else { return false };
        let material = context().create_material(&shader, "fuzzed").unwrap();
        for (name, _) in properties.into_iter().filter(|(_, value_type)| value_type.is_some()) {
            context().set_value(&material, name, context().material_value(&material, name).unwrap()).unwrap();
        }
        free(shader)
    })
}

/// The records alone, since no mutation would keep a checksum right.
pub fn bundles() -> Vec<Vec<u8>> {
    let bundle = read(SMALL_BUNDLE);
    vec![bundle[16..bundle.len() - 4].into()]
}

/// Loads it, and reloads a shader that has a material.
pub fn load_bundle(records: &[u8]) -> bool {
    static SOUND: LazyLock<Vec<u8>> = LazyLock::new(|| read(SMALL_BUNDLE));
    let mut bundle = [&SOUND[..12], &(records.len() as u32 + 20).to_le_bytes(), records].concat();
    bundle.extend(crc32fast::hash(&bundle).to_le_bytes());
    accepted(context().load_shader(records));
    accepted(context().load_shader(&bundle)).is_some_and(|shader| {
        let _material = context().create_material(&shader, "fuzzed").unwrap();
        context().reload_shader(&shader, &SOUND).and_then(|()| context().reload_shader(&shader, &bundle)).unwrap();
        free(shader)
    })
}

/// Frees what earlier inputs left too.
fn free(shader: Shader) -> bool {
    drop(shader);
    context().wait_idle().is_ok()
}
