//! Builds and runs the C# host in `tests/packages/nuget/`, whose only feed is a folder with the `.nupkg`.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::shaders;
use super::site::Site;
use crate::dist::{Archive, Platform, VERSION};
use crate::dotnet::{Dotnet, FRAMEWORK};
use crate::files;
use crate::process::Run;

/// Also requires the host to get each archive's shared library and to build its layouts and shaders, and the package to
/// hold each program and to serve both frameworks.
pub fn run(site: &Site, package: &Path, archives: &[Archive]) -> Result<()> {
    let project = site.project("nuget", "nuget")?;
    files::write(&project.join("feed").join(files::name(package)), fs::read(package)?)?;
    // In the user's cache, an earlier package of this version would be taken instead.
    let cache = site.folder.join("nuget cache");
    let dotnet = |arguments: &[&str]| {
        let mut dotnet = site.isolate(Dotnet::new(site.tools).command(site.environment));
        dotnet.current_dir(&project).env("NUGET_PACKAGES", &cache).args(arguments);
        dotnet
    };
    dotnet(&["add", "package", "Scoria", "--version", VERSION, "--no-restore"]).run()?;
    let build =
        || dotnet(&["build", "--output=built", "--disable-build-servers", "--verbosity=quiet", "-clp:NoSummary"]);
    build().run()?;
    site.expect_triangle(&mut dotnet(&["built/Minimal.dll"]))?;
    expect_layouts(&project, build)?;
    shaders::expect_rebuilds(&project, &project.join("built"), || Ok(build()))?;

    let unpacked = cache.join("scoria").join(VERSION);
    for archive in archives {
        let platform = archive.platform;
        let (library, tool) = match platform {
            Platform::Linux => ("built/runtimes/linux-x64/native/libscoria.so", "tools/linux-x64/scoria"),
            Platform::Windows => ("built/runtimes/win-x64/native/libscoria.dll", "tools/win-x64/scoria.exe"),
        };
        for (copy, name) in [(project.join(library), platform.shared_library()), (unpacked.join(tool), platform.tool())]
        {
            let original = fs::read(archive.contents().join(name))?;
            ensure!(files::holds(&copy, original), "{} is not the archive's {name}", copy.display());
        }
    }
    for framework in [FRAMEWORK, "netstandard2.1"] {
        for file in ["Scoria.dll", "Scoria.xml"].map(|name| format!("lib/{framework}/{name}")) {
            ensure!(unpacked.join(&file).is_file(), "the package lacks {file}");
        }
    }
    Ok(())
}

/// Requires a host that has just been built to have its layouts in the include, to follow a change to one, and to name
/// what is at fault where it cannot.
fn expect_layouts(project: &Path, build: impl Fn() -> Command) -> Result<()> {
    let (source, include) = (project.join("Layouts.cs"), project.join("generated/layouts.inc"));
    let bundle = project.join("built/shaders/swelling.bundle");
    let (code, first_include, first_bundle) = (files::read(&source)?, files::read(&include)?, fs::read(&bundle)?);
    ensure!(first_include.contains("SCORIA_LAYOUT_Shifted"), "the include lacks a layout: {first_include}");

    let (check, changed) = ("-p:ScoriaCheckLayoutInclude=true", code.replace("\"_Swell\", 1", "\"_Swell\", 2"));
    build().arg(check).run()?;
    let namesake = format!("{code}namespace Other {{ {} }}", &code[code.rfind("sealed").unwrap_or(0)..]);
    for (code, cause) in [
        (&code.replace("_Swell", "two words"), "Swelling: layout \"Swelling\": \"two words\""),
        (&namesake, "Shifted and Other.Shifted have one identifier"),
        (&changed, "include is stale"),
    ] {
        files::write(&source, code)?;
        let output = build().arg(check).output()?;
        let messages = String::from_utf8([output.stdout, output.stderr].concat())?;
        ensure!(!output.status.success() && messages.contains(cause), "expected `{cause}`, but got: {messages}");
    }
    ensure!(files::holds(&include, first_include), "a check wrote the include");

    build().run()?;
    ensure!(fs::read(&bundle)? != first_bundle, "the bundle stayed the same, though its layout's default changed");
    Ok(())
}
