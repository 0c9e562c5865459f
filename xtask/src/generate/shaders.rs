//! Compiles the built-in shaders: the standard and the deferred one to bundles, and the others to validated SPIR-V.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::cargo::Workspace;
use crate::environment::Environment;
use crate::process::Run;
use crate::setup::Tools;
use crate::stamp::Stamp;
use crate::{debug, files};

/// The extensions of GLSL sources that compile to a module.
pub const STAGES: [&str; 3] = ["vert", "frag", "comp"];

/// The folder of the contract's include files.
pub fn include_folder() -> PathBuf {
    files::root().join("shaders/include")
}

/// Gives a `glslc` command the options that every shader of the project compiles with, and has it print the result.
pub fn configure(mut glslc: Command) -> Command {
    glslc.args(["--target-env=vulkan1.3", "-Werror", "-o", "-", "-I"]).arg(include_folder());
    glslc
}

/// Every single-stage shader under a folder, by the name of its module's file.
pub fn compile_all(tools: &Tools, folder: &Path) -> Result<BTreeMap<String, Vec<u8>>> {
    let mut modules = BTreeMap::new();
    for source in files::find(folder, &STAGES)? {
        let name = files::name(&source) + ".spv";
        let module = configure(tools.command("glslc")).arg(&source).read()?;
        let validated = tools.command("spirv-val").args(["--target-env", "vulkan1.3", "-"]).feed(&module);
        validated.with_context(|| format!("{name} is not valid SPIR-V"))?;
        ensure!(!modules.contains_key(&name), "{}: another shader also gives {name}", files::shown(&source));
        modules.insert(name, module);
    }
    Ok(modules)
}

/// The bundle of the shader in `shaders/NAME`. The program that builds it links the library, which embeds the last one;
/// but it never reads that, so any will do.
pub fn build_bundle(tools: &Tools, name: &str) -> Result<Vec<u8>> {
    let bundle = Workspace::Root.target_folder()?.join(format!("{name}.bundle"));
    let mut scoria = Command::new(debug::library(&Environment::default())?.join("scoria"));
    scoria.args(["shader", "build"]);
    scoria.arg(files::root().join(format!("shaders/{name}/{name}.toml"))).arg("--output").arg(&bundle);
    scoria.arg("--glslc").arg(tools.command("glslc").get_program());
    scoria.arg("--spirv-val").arg(tools.command("spirv-val").get_program());
    let inputs = ["cli/src", "src/shader/bundle", "shaders/include", &format!("shaders/{name}")];
    let inputs = inputs.map(|folder| files::root().join(folder));
    Stamp::of(&scoria, &[&inputs[..], &[tools.prefix().join("conda-meta")]].concat())?
        .refresh(&bundle, || scoria.run())?;
    Ok(std::fs::read(bundle)?)
}
