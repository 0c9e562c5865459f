//! Builds C and C++ programs against the shared library, with warnings as errors.
//!
//! Each program has a folder of its own beside the library. It is rebuilt only when the compiler's command or one of
//! its inputs has changed.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::environment::Environment;
use crate::files;
use crate::generate::shaders;
use crate::process::Run;
use crate::setup::system::{self, Package};
use crate::stamp::Stamp;

/// A language that hosts are written in.
#[derive(Clone, Copy)]
pub enum Language {
    /// C99.
    C,
    /// C++17.
    Cpp,
}

impl Language {
    /// The system's compiler, configured.
    pub fn compiler(self, environment: &Environment) -> Command {
        let mut compiler = environment.command(if matches!(self, Self::C) { "cc" } else { "c++" });
        if let Some(headers) = &environment.headers {
            compiler.arg("-isystem").arg(headers);
        }
        self.configure(compiler)
    }

    /// Sets a compiler to treat the files that follow as this language, and to find `scoria.h`.
    pub fn configure(self, mut compiler: Command) -> Command {
        let dialect = match self {
            Self::C => ["-xc", "-std=c99"],
            Self::Cpp => ["-xc++", "-std=c++17"],
        };
        compiler.args(dialect).args(["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-I"]).arg(include_folder());
        compiler
    }
}

/// A C or C++ program.
pub struct Program {
    /// The file or folder that it is named after.
    origin: PathBuf,
    language: Language,
    sources: Vec<PathBuf>,
    /// Shaders that the sources include as `<file name>.inc`.
    shaders: Vec<PathBuf>,
    /// Its own folders of headers and shader includes.
    folders: Vec<PathBuf>,
    /// The folder of files that it shares with its twin in C#, which its sources know as `SHARED_FOLDER`. They include
    /// each shader there, a `.glsl` with a `.toml`, as `<name>.bundle.inc`.
    shared: Option<PathBuf>,
    /// Whether `SHARED_FOLDER` is relative to the checkout.
    is_movable: bool,
    /// What it adds to the compiler's command, after the sources.
    flags: Vec<&'static str>,
    /// The libraries that no other program needs, which are installed when it is built.
    packages: &'static [Package],
}

impl Program {
    /// A program of one source file.
    pub fn one_file(source: PathBuf, language: Language) -> Self {
        Self {
            origin: source.with_extension(""),
            language,
            folders: vec![source.with_file_name("")],
            sources: vec![source],
            shaders: Vec::new(),
            shared: None,
            is_movable: false,
            flags: Vec::new(),
            packages: &[],
        }
    }

    /// One program for each `.c` file in a folder, all of them with the shaders of that folder.
    pub fn each_c_file(folder: &Path) -> Result<Vec<Self>> {
        let sources = files::list(folder)?.into_iter().filter(|path| files::has_extension(path, &["c"]));
        let shaders = files::find(folder, &shaders::STAGES)?;
        Ok(sources.map(|source| Self { shaders: shaders.clone(), ..Self::one_file(source, Language::C) }).collect())
    }

    /// One program for each subfolder, all of them with the sources of the subfolder `common`.
    pub fn each_cpp_folder(parent: &Path) -> Result<Vec<Self>> {
        let common = parent.join("common");
        let folders = files::list(parent)?.into_iter().filter(|path| path.is_dir() && *path != common);
        folders.map(Self::cpp_folder).collect()
    }

    fn cpp_folder(folder: PathBuf) -> Result<Self> {
        let common = folder.with_file_name("common");
        let samples = folder.ancestors().nth(2).context("a C++ sample lies in samples/cpp/")?;
        let reads_gltf = folder.join("gltf").is_dir();
        Ok(Self {
            language: Language::Cpp,
            sources: [files::find(&folder, &["cpp"])?, files::find(&common, &["cpp"])?].concat(),
            shaders: files::find(&folder, &shaders::STAGES)?,
            folders: vec![folder.clone(), common, samples.join("city")],
            shared: Some(samples.join(files::name(&folder))).filter(|shared| shared.is_dir()),
            is_movable: false,
            flags: ["-lglfw", "-lvulkan"].into_iter().chain(reads_gltf.then_some("-ltinygltf")).collect(),
            packages: if reads_gltf { &[system::TINYGLTF] } else { &[] },
            origin: folder,
        })
    }

    /// The C++ sample of this name, with the sources in `tests/NAME/` in place of its `main.cpp`.
    pub fn sample_tests(name: &str) -> Result<Self> {
        let mut program = Self::cpp_folder(files::root().join("samples/cpp").join(name))?;
        program.origin = files::root().join("tests").join(name);
        program.sources.retain(|source| !source.ends_with("main.cpp"));
        program.sources.extend(files::find(&program.origin, &["cpp"])?);
        program.folders.push(program.origin.clone());
        Ok(program)
    }

    /// The tests of the C++ wrapper, built under this name with these flags. They draw with the C tests' shaders.
    pub fn cpp_tests(name: &str, flags: &[&'static str]) -> Result<Self> {
        let (folder, shaders) = (files::root().join("tests/cpp"), files::root().join("tests/c/shaders"));
        Ok(Self {
            origin: folder.join(name),
            language: Language::Cpp,
            sources: files::find(&folder, &["cpp"])?,
            shaders: files::find(&shaders, &shaders::STAGES)?,
            folders: vec![folder, shaders],
            shared: None,
            is_movable: false,
            flags: [flags, &["-lX11", "-lvulkan"]].concat(),
            packages: &[],
        })
    }

    /// The sweep of bad arguments, which finds its description of the API in this folder.
    pub fn sweep(generated: &Path) -> Result<Self> {
        let (folder, stage) = (files::root().join("tests/misuse"), files::root().join("tests/c"));
        Ok(Self {
            origin: folder.clone(),
            language: Language::C,
            sources: files::find(&folder, &["c"])?,
            shaders: files::find(&stage, &shaders::STAGES)?,
            folders: vec![folder, stage, generated.to_owned()],
            shared: None,
            is_movable: false,
            // Optimising it takes longer than running it.
            flags: vec!["-O0", "-D_DEFAULT_SOURCE", "-Wno-missing-field-initializers", "-lX11", "-lvulkan"],
            packages: &[],
        })
    }

    /// The same program under AddressSanitizer, LeakSanitizer and UndefinedBehaviorSanitizer.
    pub fn sanitized(mut self) -> Self {
        self.origin = self.origin.with_file_name("sanitized").join(self.name());
        self.flags.extend(["-O0", "-g1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]);
        self
    }

    /// The same program, quicker to compile.
    pub fn unoptimised(mut self) -> Self {
        self.flags.push("-O0");
        self
    }

    /// The same program, which finds its shared files from its working directory, and so runs in a copy of the checkout.
    pub fn movable(mut self) -> Self {
        if self.shared.is_some() {
            (self.origin, self.is_movable) = (self.origin.with_file_name("movable").join(self.name()), true);
        }
        self
    }

    /// The name of its file or folder.
    pub fn name(&self) -> String {
        files::name(&self.origin)
    }

    /// The descriptions of the shaders that it embeds as bundles. The `scoria` program beside the library builds them.
    pub fn bundles(&self) -> Result<Vec<PathBuf>> {
        let sources = self.shared.as_ref().map_or(Ok(Vec::new()), |shared| files::find(shared, &["glsl"]))?;
        Ok(sources.iter().map(|source| source.with_extension("toml")).collect())
    }

    /// Brings the program up to date, linked to the library in `library_folder`, and returns its path.
    pub fn build(&self, environment: &Environment, library_folder: &Path) -> Result<PathBuf> {
        ensure!(!self.sources.is_empty(), "{} has no sources", files::shown(&self.origin));
        let folder = library_folder.join("native").join(self.origin.strip_prefix(files::root())?);
        let _lock = files::lock(&folder)?;
        let program = folder.join(self.name());

        let mut compiler = self.language.compiler(environment);
        compiler.args(["-O2", "-pthread"]);
        for include in self.folders.iter().chain([&folder]) {
            compiler.arg("-I").arg(include);
        }
        if let Some(shared) = &self.shared {
            let shared = if self.is_movable { shared.strip_prefix(files::root())? } else { shared };
            compiler.arg(format!("-DSHARED_FOLDER={shared:?}"));
        }
        compiler.args(&self.sources).arg("-o").arg(&program).arg("-L").arg(library_folder).args(["-lscoria", "-lm"]);
        compiler.arg("-Wl,--as-needed").args(&self.flags);
        // Unlike a RUNPATH, an RPATH outranks LD_LIBRARY_PATH, where `cargo run` has put the debug library's folder.
        let up = "/..".repeat(folder.strip_prefix(library_folder)?.components().count());
        compiler.arg(format!("-Wl,--disable-new-dtags,-rpath,$ORIGIN{up}"));

        let inputs =
            [&self.folders[..], self.shared.as_slice(), &[include_folder(), shaders::include_folder()]].concat();
        Stamp::of(&compiler, &inputs)?.refresh(&program, || {
            system::require(self.packages)?;
            eprintln!("Compiling {}", files::shown(&self.origin));
            self.compile_shaders(environment, &folder)?;
            self.build_bundles(environment, library_folder, &folder)?;
            compiler.run()
        })?;
        Ok(program)
    }

    fn compile_shaders(&self, environment: &Environment, folder: &Path) -> Result<()> {
        for former in files::find(folder, &["inc"])? {
            files::remove(&former)?;
        }
        for shader in &self.shaders {
            let words = shaders::configure(environment.command("glslc")).arg("-mfmt=c").arg(shader).read()?;
            files::write(&folder.join(format!("{}.inc", files::name(shader))), words)?;
        }
        Ok(())
    }

    fn build_bundles(&self, environment: &Environment, library_folder: &Path, folder: &Path) -> Result<()> {
        for description in self.bundles()? {
            let bundle = folder.join(files::name(&description.with_extension("bundle")));
            let mut scoria = environment.command(library_folder.join("scoria"));
            scoria.args(["shader", "build"]).arg(&description).arg("--output").arg(&bundle).run()?;
            let bytes: String = std::fs::read(&bundle)?.iter().map(|byte| format!("{byte},")).collect();
            files::write(&bundle.with_added_extension("inc"), format!("{{{bytes}}}\n"))?;
        }
        Ok(())
    }
}

/// The folder of `scoria.h`.
pub fn include_folder() -> PathBuf {
    files::root().join("include")
}
