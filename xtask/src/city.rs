//! Generates what the deferred samples of every language load: the city's scene file, and its shaders as SPIR-V.

use std::path::PathBuf;

use anyhow::Result;

use crate::environment::Environment;
use crate::files;
use crate::generate::shaders;
use crate::native::Language;
use crate::process::Run;
use crate::stamp::Stamp;

/// The variable that tells a sample where [`folder`] is. Every [`Environment`] sets it.
pub const VARIABLE: &str = "SCORIA_CITY";

/// The folder of the generated files.
pub fn folder() -> PathBuf {
    files::root().join("out/city")
}

/// The folder of the generator, the shaders and the file's format.
pub fn sources() -> PathBuf {
    files::root().join("samples/city")
}

/// Brings the generated files up to date.
pub fn generate(environment: &Environment) -> Result<()> {
    let _lock = files::lock(&folder())?;
    scene(environment)?;

    let inputs = [sources().join("shaders"), shaders::include_folder()];
    for source in files::find(&inputs[0], &shaders::STAGES)? {
        let module = folder().join(files::name(&source)).with_added_extension("spv");
        let mut glslc = shaders::configure(environment.command("glslc"));
        Stamp::of(glslc.arg(&source), &inputs)?.refresh(&module, || files::write(&module, glslc.read()?))?;
    }
    Ok(())
}

fn scene(environment: &Environment) -> Result<()> {
    let (generator, scene) = (folder().join("generator"), folder().join("city.bin"));
    let inputs = [sources(), files::root().join("samples/cpp/common")];
    let mut compiler = Language::Cpp.compiler(environment);
    for include in &inputs {
        compiler.arg("-I").arg(include);
    }
    compiler.arg("-O1").args(files::find(&sources(), &["cpp"])?).arg("-o").arg(&generator);
    Stamp::of(&compiler, &inputs)?.refresh(&scene, || {
        eprintln!("Generating {}", files::shown(&scene));
        compiler.run()?;
        environment.command(&generator).arg(&scene).run()?;
        files::remove(&generator)
    })
}
