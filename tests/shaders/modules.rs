//! Finds, compiles, takes apart and loads SPIR-V modules.

use std::path::{Path, PathBuf};
use std::process::Command;

use scoria::*;
use spirv::{ExecutionModel, Op};

pub use crate::instructions::{HEADER_WORDS, instructions};
use crate::records::records;
use crate::support::{Gpu, MAIN, in_checkout};

/// The files in and below a folder that have one of these extensions, in order of their paths.
pub fn find(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(find(&path, extensions));
        } else if extensions.iter().any(|extension| path.extension() == Some(extension.as_ref())) {
            found.push(path);
        }
    }
    found.sort();
    found
}

/// The modules of a bundle, or the one that a `.spv` file is.
pub fn modules_in(path: &Path) -> Vec<Vec<u8>> {
    let bytes = std::fs::read(path).unwrap();
    if path.extension() == Some("spv".as_ref()) {
        return vec![bytes];
    }
    records(&bytes).into_iter().filter_map(|(tag, body)| (tag == "SPRV").then_some(body)).collect()
}

/// The modules of the standard shader's bundle that are of one stage.
pub fn built_in(stage: ExecutionModel) -> Vec<Vec<u8>> {
    let all = modules_in(&in_checkout("shaders/spirv/standard.bundle")).into_iter();
    let is_of_stage = |module: &Vec<u8>| {
        instructions(&words(module)).any(|(_, op, operands)| op == Op::EntryPoint && operands[0] == stage as u32)
    };
    let modules: Vec<_> = all.filter(is_of_stage).collect();
    assert!(!modules.is_empty(), "no built-in module is of the stage {stage:?}");
    modules
}

/// The vertex and fragment modules of the standard shader's GBuffer pass, which has all that the other passes have.
pub fn compile_gbuffer_pass(options: &str) -> [Vec<u8>; 2] {
    ["vertex -DSCORIA_VERTEX -Dvertex=main", "fragment -DSCORIA_FRAGMENT -Dgbuffer_fragment=main"].map(|stage| {
        let options = format!("-fshader-stage={stage} -DSCORIA_PASS_GBuffer -D_ALPHATEST_ON {options}");
        compile_file("shaders/standard/standard.glsl", &options)
    })
}

/// `options` are those of `glslc`, with spaces between them.
pub fn compile_file(source: impl AsRef<Path>, options: &str) -> Vec<u8> {
    let mut glslc = Command::new("glslc");
    glslc.current_dir(in_checkout("")).arg("-Ishaders/include").args(options.split_whitespace());
    let output = glslc.arg(source.as_ref()).args(["-o", "-"]).output().expect("glslc is needed on PATH");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

pub fn words(module: &[u8]) -> Vec<u32> {
    bytemuck::pod_collect_to_vec(module)
}

pub fn variant<'a>(vertex: &'a [u8], fragment: &'a [u8]) -> VariantDesc<'a> {
    VariantDesc { keywords: &[], vertex, fragment: Some(fragment), compute: None }
}

pub fn pass<'a>(tag: &str, variants: &'a [VariantDesc<'a>]) -> PassDesc<'a> {
    PassDesc { tag: tag.into(), state: RenderState::default(), variants }
}

/// Creates a shader named "subject".
pub fn load_passes(gpu: &Gpu, passes: &[PassDesc]) -> Result<Shader> {
    gpu.create_shader(&ShaderDesc { name: "subject", passes, ..ShaderDesc::default() })
}

/// The same with only the main pass.
pub fn load(gpu: &Gpu, vertex: &[u8], fragment: &[u8]) -> Result<Shader> {
    load_passes(gpu, &[pass(MAIN, &[variant(vertex, fragment)])])
}

/// Requires a failure with this status, whose message names the shader and each of `causes`.
#[track_caller]
pub fn assert_refused(result: Result<Shader>, status: Status, causes: &[&str]) {
    let Err(error) = result else { panic!("it loaded, but should be refused with {causes:?}") };
    let named = causes.iter().chain(&["\"subject\""]).all(|cause| error.message().contains(cause));
    assert!(named && error.status() == status, "expected {status:?} with {causes:?}, but got {error:?}");
}
