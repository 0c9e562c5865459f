//! Tests the C# bindings: against the C API, and by running their own tests on .NET and on Mono.

mod layouts;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use cbindgen::Bindings;

use super::report::Report;
use super::scope::Scope;
use crate::dotnet::{self, Dotnet};
use crate::environment::Environment;
use crate::generate::{self, shaders};
use crate::process::{Run, is_installed};
use crate::setup::system::{self, Package};
use crate::xvfb::Xvfb;
use crate::{debug, files};

/// Debian has Mono's netstandard.dll only in the package for developers.
const MONO: Package = Package {
    what: "Mono, with its netstandard.dll",
    debian: "mono-devel",
    is_present: || is_installed("mono") && Path::new("/usr/lib/mono/4.5/Facades/netstandard.dll").is_file(),
};

/// Runs the group, with the debug library. Only a full run has Mono.
pub fn run(report: &mut Report, scope: &Scope) -> Result<()> {
    let mut runtimes = vec![(".NET", dotnet::FRAMEWORK)];
    if scope.is_full {
        system::require(&[MONO])?;
        runtimes.push(("Mono", "netstandard2.1"));
    }
    let (api, dotnet) = (generate::c_api()?, Dotnet::new(&scope.tools));
    report.step("every function of the C API is reached", || every_function_is_reached(&api));

    let (first, library) = (&scope.environment, &debug::library(&scope.environment)?);
    let project = project();
    let (spirv, screen) = (compile_shaders(first)?, Xvfb::start(&["-screen", "0", "64x64x24"])?);

    for (name, framework) in runtimes {
        let runtime = |environment: &Environment| match framework {
            dotnet::FRAMEWORK => dotnet.command(environment),
            _ => environment.command("mono"),
        };
        let build = || dotnet.build(first, &project, framework, library);
        let Some(tests) = report.step(&format!("build the tests for {framework}"), build) else { continue };
        report.step(&format!("layouts in Rust, C and {name}"), || {
            layouts::compare(&api, first, library, runtime(first).arg(&tests))
        });
        for setting in scope.settings()? {
            let mut command = runtime(&setting.environment);
            command.arg(&tests).env("SCORIA_TEST_SHADERS", &spirv).env("DISPLAY", &screen.display);
            report.step(&format!("tests on {name}, {}", setting.name), || command.run());
        }
    }
    Ok(())
}

/// The project of the tests.
pub fn project() -> PathBuf {
    files::root().join("tests/csharp/Tests.csproj")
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
pub fn compile_shaders(environment: &Environment) -> Result<PathBuf> {
    let folder = files::root().join("out/test/csharp/shaders");
    for sources in ["tests/c/shaders", "tests/csharp/shaders"] {
        for source in files::find(&files::root().join(sources), &shaders::STAGES)? {
            let module = shaders::configure(environment.command("glslc")).arg(&source).read()?;
            let path = folder.join(files::name(&source) + ".spv");
            if !files::holds(&path, &module) {
                files::write(&path, module)?;
            }
        }
    }
    Ok(folder)
}
