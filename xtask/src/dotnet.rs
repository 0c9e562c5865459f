//! Builds and runs C# with the pinned .NET SDK.
//!
//! It works offline, sends no telemetry, leaves no build server behind, and writes only under `out/dotnet/`.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use anyhow::Result;

use crate::environment::Environment;
use crate::files;
use crate::process::Run;
use crate::setup::Tools;

/// The framework that programs run on.
pub const FRAMEWORK: &str = "net8.0";

/// The SDK.
pub struct Dotnet {
    root: PathBuf,
    programs: PathBuf,
}

impl Dotnet {
    /// The SDK among the pinned tools.
    pub fn new(tools: &Tools) -> Self {
        Self { root: tools.prefix().join("lib/dotnet"), programs: tools.prefix().join("bin") }
    }

    /// `dotnet`, with no arguments yet. Give it a program's assembly to run that.
    pub fn command(&self, environment: &Environment) -> Command {
        let mut dotnet = environment.command(self.root.join("dotnet"));
        dotnet.env("DOTNET_ROOT", &self.root).env("DOTNET_CLI_HOME", artifacts().join("home")).envs([
            ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
            ("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "1"),
            ("DOTNET_GENERATE_ASPNET_CERTIFICATE", "0"),
            ("DOTNET_NOLOGO", "1"),
            // The runtime would otherwise need the system's ICU.
            ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
        ]);
        dotnet
    }

    /// `dotnet build` or `dotnet pack` of a project, in release mode. Its only source of packages is an empty folder;
    /// add `--source FOLDER` for more.
    pub fn sdk(&self, environment: &Environment, subcommand: &str, project: &Path) -> Result<Command> {
        let no_packages = artifacts().join("no-packages");
        files::create_folder(&no_packages)?;
        let mut dotnet = self.command(environment);
        dotnet.arg(subcommand).arg(project).arg("--source").arg(no_packages).stdout(io::stderr());
        dotnet.args(["--configuration=Release", "--disable-build-servers", "--verbosity=quiet", "-clp:NoSummary"]);
        Ok(dotnet)
    }

    /// Builds a program that imports `bindings/csharp/Directory.Build.props`, for one framework. Returns its assembly,
    /// which has the project's name and loads the shared library in `library_folder`. A project with shaders also needs
    /// the `scoria` program there.
    pub fn build(
        &self,
        environment: &Environment,
        project: &Path,
        framework: &str,
        library_folder: &Path,
    ) -> Result<PathBuf> {
        let _lock = lock()?;
        eprintln!("Compiling {} for {framework}", files::shown(project));
        let library = format!("{DLL_PREFIX}scoria{DLL_SUFFIX}");
        let mut build = self.sdk(environment, "build", project)?;
        build.args(["--framework", framework]).envs([
            ("ScoriaLibrary", library_folder.join(&library)),
            ("ScoriaProgram", library_folder.join("scoria")),
            ("ScoriaGlslc", self.programs.join("glslc")),
            ("ScoriaSpirvVal", self.programs.join("spirv-val")),
        ]);
        build.run()?;

        // Each library gets a copy of the program, so that a debug run and a release run do not disturb each other.
        let name = files::name(&project.with_extension(""));
        let folder = library_folder.join("dotnet").join(&name).join(framework);
        for file in files::list(&output_folder(project, framework))? {
            files::copy(&file, &folder.join(files::name(&file)))?;
        }
        files::link(&library_folder.join(&library), &folder.join(&library))?;
        Ok(folder.join(name + ".dll"))
    }

    /// Builds a program for .NET, and returns a script that starts it like any other program.
    pub fn launcher(&self, environment: &Environment, project: &Path, library_folder: &Path) -> Result<PathBuf> {
        let script = self.build(environment, project, FRAMEWORK, library_folder)?.with_extension("");
        let _lock = lock()?;
        files::link(&self.root.join("dotnet"), &script.with_file_name("dotnet"))?;
        files::write_script(&script, "#!/bin/sh\nexec \"${0%/*}/dotnet\" \"$0.dll\" \"$@\"\n")?;
        Ok(script)
    }
}

/// Keeps other tasks from building C# until the result is dropped. Every project builds the bindings to one folder.
pub fn lock() -> Result<fs::File> {
    files::lock(&artifacts())
}

/// The folder that a project of the checkout is built to.
pub fn output_folder(project: &Path, framework: &str) -> PathBuf {
    artifacts().join("bin").join(files::name(&project.with_extension(""))).join(framework)
}

/// Where `Directory.Build.props` sends what is built.
fn artifacts() -> PathBuf {
    files::root().join("out/dotnet")
}
