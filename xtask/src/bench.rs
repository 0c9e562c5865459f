//! `cargo xtask bench`: builds the benchmarks' workspace and the hosts that it loads, and hands over to its program.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::cargo::Workspace;
use crate::dotnet::{self, Dotnet};
use crate::environment::Environment;
use crate::files;
use crate::native::Language;
use crate::process::Run;
use crate::setup::Tools;

/// Runs `scoria-bench` with these arguments, in the caller's working directory.
pub fn run(arguments: &[OsString]) -> Result<()> {
    let tools = Tools::install()?;
    let has = |word: &str| arguments.iter().any(|argument| argument == word);
    let names_another_suite =
        ["frame", "sorted", "batching", "crowd", "pipeline", "occlusion", "scale", "diagnostics"].into_iter().any(has);
    let needs_hosts = (has("hosts") || !names_another_suite) && !has("--help") && !has("-h");
    prepare(&tools, &Environment::for_benchmarks(&tools)?, "--release", needs_hosts)?.args(arguments).hand_over()
}

/// Runs each kind of case that has a host for a moment, unoptimised. It fails where the hosts' pixels differ.
pub fn try_hosts(tools: &Tools, environment: &Environment) -> Result<()> {
    let cases = ["10k-moving10", "set-transform", "set-enabled", "set-layer", "set-color", "1k-changing", "image"];
    let mut bench = prepare(tools, environment, "--profile=dev", true)?;
    let subjects = ["c", "cpp", "csharp", "bulk"].map(String::from).into_iter();
    let painters = ["per-draw-values", "by-name", "by-id", "by-handle", "bulk"].map(|way| format!("csharp-{way}"));
    bench.args(subjects.chain(painters).map(|subject| format!("--subject={subject}")));
    bench.arg("--frames=1").args(cases.map(|case| format!("--case={case}"))).read().map(drop)
}

/// Builds the program, and returns its command.
fn prepare(tools: &Tools, environment: &Environment, profile: &str, with_hosts: bool) -> Result<Command> {
    let built = Workspace::Benches.build(environment, &[profile, "--bin", "scoria-bench"])?;
    let mut bench = environment.command(built.program(Workspace::Benches.manifest())?);
    if with_hosts {
        let library = Workspace::Root.build(environment, &[profile, "--package", "scoria-render"])?;
        let dotnet = Dotnet::new(tools);
        bench.env("SCORIA_HOSTS", build_hosts(&dotnet, environment, library.library_folder()?)?);
        bench.env("DOTNET_ROOT", Path::new(dotnet.command(environment).get_program()).with_file_name(""));
    }
    Ok(bench)
}

/// Fills a folder with the hosts and the library. They refer to nothing outside it, so it can be copied.
fn build_hosts(dotnet: &Dotnet, environment: &Environment, library_folder: &Path) -> Result<PathBuf> {
    let (sources, folder) = (files::root().join("benches/hosts"), library_folder.join("hosts"));
    files::remove(&folder)?;
    files::create_folder(&folder)?;

    // The library lies beside the assembly, and is copied with it.
    let project = sources.join("csharp/host-csharp.csproj");
    let assembly = dotnet.build(environment, &project, dotnet::FRAMEWORK, library_folder)?;
    for file in files::list(&assembly.with_file_name(""))? {
        fs::copy(&file, folder.join(files::name(&file))).with_context(|| format!("cannot copy {}", file.display()))?;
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
