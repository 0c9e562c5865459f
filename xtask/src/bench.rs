//! `cargo xtask bench`: builds the benchmarks' workspace and the hosts that it loads, and hands over to its program.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::cargo::Workspace;
use crate::dotnet::{self, Dotnet};
use crate::environment::Environment;
use crate::native::Language;
use crate::process::Run;
use crate::setup::Tools;
use crate::{files, release};

/// Runs `scoria-bench` with these arguments, in the caller's working directory.
pub fn run(arguments: &[OsString]) -> Result<()> {
    let tools = Tools::install()?;
    let has = |word: &str| arguments.iter().any(|argument| argument == word);
    let names_another_suite =
        ["frame", "game", "sorted", "batching", "crowd", "pipeline", "occlusion", "scale", "diagnostics"]
            .into_iter()
            .any(has);
    let needs_hosts = (has("hosts") || !names_another_suite) && !has("--help") && !has("-h");
    let environment = Environment::for_benchmarks(&tools)?;
    let mut bench = environment.command(program(&environment, "release")?);
    if needs_hosts {
        add_hosts(&mut bench, &tools, &environment, &release::library(false)?)?;
    }
    bench.args(arguments).hand_over()
}

/// Builds `scoria-bench` with a profile, and returns its path.
pub fn program(environment: &Environment, profile: &str) -> Result<PathBuf> {
    let built = Workspace::Benches.build(environment, &["--profile", profile, "--bin=scoria-bench"])?;
    Ok(built.program(Workspace::Benches.manifest())?.into())
}

/// Builds the hosts on the library in this folder, and tells `scoria-bench` where they and .NET are.
pub fn add_hosts(bench: &mut Command, tools: &Tools, environment: &Environment, library: &Path) -> Result<()> {
    bench.env("SCORIA_HOSTS", hosts(tools, environment, library)?);
    bench.env("DOTNET_ROOT", Path::new(Dotnet::new(tools).command(environment).get_program()).with_file_name(""));
    Ok(())
}

/// Fills a folder with the hosts and the library. They refer to nothing outside it, so it can be copied.
pub fn hosts(tools: &Tools, environment: &Environment, library_folder: &Path) -> Result<PathBuf> {
    let (sources, folder) = (files::root().join("benches/hosts"), library_folder.join("hosts"));
    files::remove(&folder)?;

    // The library lies beside the assembly, under each of its names.
    let project = sources.join("csharp/host-csharp.csproj");
    let assembly = Dotnet::new(tools).build(environment, &project, dotnet::FRAMEWORK, library_folder)?;
    let libraries =
        files::list(library_folder)?.into_iter().filter(|file| files::name(file).starts_with("libscoria.so"));
    for file in files::list(&assembly.with_file_name(""))?.into_iter().chain(libraries) {
        files::copy(&file, &folder.join(files::name(&file)))?;
    }

    let sweep = files::list(&sources.join("sweep"))?.into_iter().filter(|file| files::name(file).ends_with(".c"));
    let hosts = [
        (Language::C, "c", vec![sources.join("host.c")]),
        (Language::Cpp, "cpp", vec![sources.join("host.cpp")]),
        (Language::C, "sweep", sweep.collect()),
    ];
    for (language, name, sources) in hosts {
        let mut compiler = language.compiler(environment);
        compiler.args(["-O2", "-shared", "-fPIC"]).args(sources);
        compiler.arg("-o").arg(folder.join(format!("{DLL_PREFIX}host-{name}{DLL_SUFFIX}")));
        // An RPATH, so that the debug library, which `cargo run` puts on the search path, is never the one loaded.
        compiler.arg("-L").arg(&folder).args(["-lscoria", "-Wl,--disable-new-dtags,-rpath,$ORIGIN"]).run()?;
    }
    Ok(folder)
}
