//! `cargo xtask run` and `demo`: find a sample by name, build it in release mode, and hand over to it.
//!
//! A sample is `samples/c/NAME.c`, the folder `samples/cpp/NAME/`, the project `samples/csharp/NAME/NAME.csproj`, or
//! the Cargo package `scoria-NAME` in `samples/NAME/`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cargo::Workspace;
use crate::city::City;
use crate::dotnet::Dotnet;
use crate::environment::Environment;
use crate::native::Program;
use crate::process::Run;
use crate::setup::Tools;
use crate::{files, release};

/// A sample, in any language.
pub enum Sample {
    /// On the native library.
    Native(Host),
    /// In Rust, in this folder.
    Rust(PathBuf),
}

/// A program that loads the native library.
pub enum Host {
    /// In C or C++.
    Compiled(Program),
    /// In C#, in this project.
    Managed(PathBuf),
}

impl Host {
    /// Brings the program up to date, on the library in `library_folder`, and returns the file that starts it.
    pub fn build(&self, environment: &Environment, library_folder: &Path) -> Result<PathBuf> {
        match self {
            Self::Compiled(program) => program.build(environment, library_folder),
            Self::Managed(project) => Dotnet::new(&Tools::install()?).launcher(environment, project, library_folder),
        }
    }

    /// Whether its build runs the `scoria` program, which must then lie beside the library.
    fn builds_shaders(&self) -> Result<bool> {
        Ok(match self {
            Self::Compiled(program) => !program.bundles()?.is_empty(),
            Self::Managed(project) => files::read(project)?.contains("<ScoriaShader "),
        })
    }
}

impl Sample {
    /// The sample of this name in `tree/samples/`.
    pub fn find(tree: &Path, name: &str) -> Result<Self> {
        let folder = tree.join("samples");
        let compiled = [Program::each_c_file(&folder.join("c"))?, Program::each_cpp_folder(&folder.join("cpp"))?];
        let managed = files::find(&folder.join("csharp"), &["csproj"])?.into_iter().map(Host::Managed);
        let native = compiled.into_iter().flatten().map(Host::Compiled).chain(managed);
        let rust = files::list(&folder)?.into_iter().filter(|folder| folder.join("Cargo.toml").is_file());
        let all: Vec<_> = native.map(Self::Native).chain(rust.map(Self::Rust)).collect();

        let names = all.iter().map(Self::name).collect::<Vec<_>>().join(", ");
        let found = all.into_iter().find(|sample| sample.name() == name);
        found.with_context(|| format!("there is no sample `{name}`; the samples are: {names}"))
    }

    fn name(&self) -> String {
        match self {
            Self::Native(Host::Compiled(program)) => program.name(),
            Self::Native(Host::Managed(project)) => files::name(&project.with_extension("")),
            Self::Rust(folder) => files::name(folder),
        }
    }

    fn build_release(&self, environment: &Environment) -> Result<PathBuf> {
        match self {
            Self::Native(host) => host.build(environment, &release::library(host.builds_shaders()?)?),
            Self::Rust(folder) => {
                let package = format!("scoria-{}", self.name());
                let built = Workspace::Root.build(environment, &["--release", "--package", &package])?;
                Ok(built.program(folder.join("Cargo.toml"))?.to_owned())
            }
        }
    }
}

/// Runs a sample with these arguments, in the caller's working directory.
pub fn run(name: &str, arguments: &[OsString]) -> Result<()> {
    let sample = Sample::find(&files::root(), name)?;
    let environment = Environment::for_samples()?;
    if name.starts_with("deferred") {
        City::current().generate(&environment)?;
    }
    environment.command(sample.build_release(&environment)?).args(arguments).hand_over()
}

/// Runs `deferred`, with its images going to the checkout's `out/demo/`.
pub fn demo() -> Result<()> {
    run("deferred", &[out_argument(&files::root().join("out/demo"))?])
}

/// Creates a folder, and returns the argument that sends a sample's images there.
pub fn out_argument(folder: &Path) -> Result<OsString> {
    files::create_folder(folder)?;
    let mut argument = OsString::from("--out=");
    argument.push(folder);
    Ok(argument)
}
