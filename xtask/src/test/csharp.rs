//! Tests the C# bindings: against the C API, and by running their own tests on .NET and on Mono.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use cbindgen::Bindings;

use super::report::Report;
use super::{csharp_colors, csharp_features, csharp_layouts, csharp_sample};
use crate::cargo::Workspace;
use crate::dotnet::{self, Dotnet};
use crate::environment::{Driver, Environment};
use crate::files;
use crate::generate::{self, shaders};
use crate::process::{Run, is_installed};
use crate::setup::Tools;
use crate::setup::system::{self, Package};
use crate::xvfb::Xvfb;

/// Debian has Mono's netstandard.dll only in the package for developers.
const MONO: Package = Package {
    what: "Mono, with its netstandard.dll",
    debian: "mono-devel",
    is_present: || is_installed("mono") && Path::new("/usr/lib/mono/4.5/Facades/netstandard.dll").is_file(),
};

/// Runs every step. `first` is the environment of the newer lavapipe in normal mode.
pub fn run(report: &mut Report, tools: &Tools, first: &Environment) -> Result<()> {
    system::require(&[MONO])?;
    let (api, dotnet) = (generate::c_api()?, Dotnet::new(tools));
    report.step("C#: every function of the C API is reached", || every_function_is_reached(&api));

    let built = Workspace::Root.build(first, &["--package=scoria-render", "--package=scoria-cli"])?;
    let library = built.library_folder()?;
    let project = files::root().join("tests/csharp/Tests.csproj");
    let (spirv, screen) = (compile_shaders(first)?, Xvfb::start(&["-screen", "0", "64x64x24"])?);

    for (name, framework) in [(".NET", dotnet::FRAMEWORK), ("Mono", "netstandard2.1")] {
        let runtime = |environment: &Environment| match framework {
            dotnet::FRAMEWORK => dotnet.command(environment),
            _ => environment.command("mono"),
        };
        let build = || dotnet.build(first, &project, framework, library);
        let Some(tests) = report.step(&format!("C#: build the tests for {framework}"), build) else { continue };
        report.step(&format!("C#: layouts in Rust, C and {name}"), || {
            csharp_layouts::compare(&api, first, library, runtime(first).arg(&tests))
        });
        for driver in Driver::all(tools)? {
            for (strict, mode) in Environment::MODES {
                let mut command = runtime(&Environment::for_tests(tools, driver, strict)?);
                command.arg(&tests).env("SCORIA_TEST_SHADERS", &spirv).env("DISPLAY", &screen.display);
                report.step(&format!("C#: tests on {name}, {}, {mode}", driver.name()), || command.run());
            }
        }
    }
    csharp_colors::run(report, tools, first, library)?;
    csharp_features::run(report, first, library);
    csharp_sample::run(report, tools, first, library)
}

/// The layer over the raw bindings calls each of them, so a feature cannot land in C alone.
fn every_function_is_reached(api: &Bindings) -> Result<()> {
    let mut code = String::new();
    for source in files::find(&generate::csharp::folder(), &["cs"])? {
        if !files::name(&source).ends_with(".g.cs") {
            code.extend(files::read(&source)?.lines().filter(|line| !line.trim_start().starts_with("//")));
        }
    }
    let names = api.functions.iter().map(|function| function.path.name());
    let missed: Vec<_> = names.filter(|name| !code.contains(&format!("{name}("))).collect();
    ensure!(missed.is_empty(), "bindings/csharp never calls {}", missed.join(", "));
    Ok(())
}

/// The C# tests draw with the shaders of the C tests, and a few of their own.
fn compile_shaders(environment: &Environment) -> Result<PathBuf> {
    let folder = files::root().join("out/test/csharp/shaders");
    for sources in ["tests/c/shaders", "tests/csharp/shaders"] {
        for source in files::find(&files::root().join(sources), &shaders::STAGES)? {
            let module = shaders::configure(environment.command("glslc")).arg(&source).read()?;
            files::write(&folder.join(files::name(&source) + ".spv"), module)?;
        }
    }
    Ok(folder)
}
