//! Generates what the deferred samples of every language load: the city's scene file, and its shaders as SPIR-V.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::environment::Environment;
use crate::files;
use crate::generate::shaders;
use crate::native::Language;
use crate::process::Run;
use crate::stamp::Stamp;

/// The variable that tells a sample where the generated files are. Every [`Environment`] names the current ones.
pub const VARIABLE: &str = "SCORIA_CITY";

/// The name of the scene file.
pub const SCENE: &str = "city.bin";

/// The city of one set of samples.
pub struct City {
    /// The folder of the generator, the shaders and the file's format.
    pub sources: PathBuf,
    /// The folder of the generated files.
    pub folder: PathBuf,
}

impl City {
    /// That of the checkout's own samples.
    pub fn current() -> Self {
        Self::of(&files::root())
    }

    /// That of the samples in `tree/samples/`.
    pub fn of(tree: &Path) -> Self {
        Self { sources: tree.join("samples/city"), folder: tree.join("out/city") }
    }

    /// Brings the generated files up to date.
    pub fn generate(&self, environment: &Environment) -> Result<()> {
        let _lock = files::lock(&self.folder)?;
        self.scene(environment)?;

        let inputs = [self.sources.join("shaders"), shaders::include_folder()];
        for source in files::find(&inputs[0], &shaders::STAGES)? {
            let module = self.folder.join(files::name(&source)).with_added_extension("spv");
            let mut glslc = shaders::configure(environment.command("glslc"));
            Stamp::of(glslc.arg(&source), &inputs)?.refresh(&module, || files::write(&module, glslc.read()?))?;
        }
        Ok(())
    }

    /// The program that writes the scene file to the path that it is given. [`Self::generate`] builds it.
    pub fn generator(&self) -> PathBuf {
        self.folder.join("generator")
    }

    fn scene(&self, environment: &Environment) -> Result<()> {
        let (generator, scene) = (self.generator(), self.folder.join(SCENE));
        let inputs = [self.sources.clone(), self.sources.with_file_name("cpp/common")];
        let mut compiler = Language::Cpp.compiler(environment);
        for include in &inputs {
            compiler.arg("-I").arg(include);
        }
        compiler.arg("-O1").args(files::find(&self.sources, &["cpp"])?).arg("-o").arg(&generator);
        Stamp::of(&compiler, &inputs)?.refresh(&scene, || {
            eprintln!("Generating {}", files::shown(&scene));
            compiler.run()?;
            environment.command(&generator).arg(&scene).run()
        })
    }
}
