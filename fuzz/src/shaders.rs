//! SPIR-V, with its checks, its patching and its reflection; and bundles.

#[allow(dead_code, reason = "only a part of it is needed here")]
#[path = "../../tests/shaders/records.rs"]
mod records;

use std::process::Command;
use std::sync::LazyLock;

use scoria::{PassDesc, RenderState, Shader, ShaderDesc, VariantDesc};

use crate::{accepted, context, in_checkout, read};

const SMALL_BUNDLE: &str = "tests/shaders/version_1/paint.bundle";

/// Each of these says a few things in little space, which makes its mutations quick.
const SOURCES: [&str; 6] =
    ["partner.vert", "material.vert", "varyings.vert", "textures.frag", "cut_out.frag", "writes.comp"];

fn compile(name: &str) -> Vec<u8> {
    let source = in_checkout("fuzz/seeds").join(name);
    let output = Command::new("glslc").args(["--target-env=vulkan1.3", "-o", "-"]).arg(source).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// Those of the sources, and the small ones among the shipped modules and Slang's.
pub fn modules() -> Vec<Vec<u8>> {
    let bundles = [SMALL_BUNDLE, "shaders/spirv/standard.bundle", "shaders/spirv/deferred.bundle"].map(read);
    let records = bundles.iter().flat_map(|bundle| records::records(bundle));
    let of_slang = ["vertex", "fragment", "shadow"].map(|name| read(&format!("cli/tests/cli/slang/{name}.spv")));
    let modules = records.filter_map(|(tag, body)| (tag == "SPRV").then_some(body)).chain(of_slang);
    modules.filter(|module| module.len() <= 4 << 10).chain(SOURCES.map(compile)).collect()
}

/// The stage that its first entry point names.
fn stage_of(module: &[u8]) -> Option<u32> {
    const HEADER_WORDS: usize = 5;
    const OP_ENTRY_POINT: u32 = 15;
    let word = |at: usize| Some(u32::from_le_bytes(*module.get(4 * at..)?.first_chunk()?));
    let mut at = HEADER_WORDS;
    while word(at)? & 0xFFFF != OP_ENTRY_POINT {
        at += (word(at)? as usize >> 16).max(1);
    }
    word(at + 1)
}

/// Checks, patches and loads it, as the stage that it claims to be.
pub fn load_module(module: &[u8]) -> bool {
    const FRAGMENT: u32 = 4;
    const COMPUTE: u32 = 5;
    static PARTNER: LazyLock<Vec<u8>> = LazyLock::new(|| compile(SOURCES[0]));
    let variants = &[match stage_of(module) {
        Some(FRAGMENT) => VariantDesc { vertex: &PARTNER, fragment: Some(module), ..VariantDesc::default() },
        Some(COMPUTE) => VariantDesc { compute: Some(module), ..VariantDesc::default() },
        _ => VariantDesc { vertex: module, ..VariantDesc::default() },
    }];
    let passes = &[PassDesc { tag: "Main".into(), state: RenderState::default(), variants }];
    let desc = ShaderDesc { passes, ..ShaderDesc::default() };
    let Some(properties) = accepted(desc.check()) else { return false };
    accepted(context().create_shader(&desc)).is_some_and(|shader| {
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
