//! Packs the C# bindings with the shared libraries and programs of the archives, and the program that finds layouts.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{Archive, Platform, VERSION, notices, work_folder};
use crate::dotnet::{self, Dotnet};
use crate::environment::Environment;
use crate::files;
use crate::process::Run;
use crate::setup::Tools;

/// Writes the `.nupkg` to `out/dist/`, and returns its path.
pub fn write(tools: &Tools, archives: &[Archive]) -> Result<PathBuf> {
    let staging = work_folder()?.join("nuget");
    let _lock = files::lock(&staging)?;
    let native = staging.join("native");
    files::remove(&native)?;
    for archive in archives {
        let (platform, (runtime, library)) = (archive.platform, native_library(archive.platform));
        for (from, to) in [
            (platform.shared_library(), format!("runtimes/{runtime}/{library}")),
            (notices::FILE, format!("runtimes/{runtime}/THIRD-PARTY-NOTICES")),
            (platform.tool(), platform.tool().replace("bin", &format!("tools/{runtime}"))),
        ] {
            let content = fs::read(archive.contents().join(from)).with_context(|| format!("cannot read {from}"))?;
            files::write(&native.join(to), content)?;
        }
    }

    let (sources, dotnet) = (files::root().join("bindings/csharp"), Dotnet::new(tools));
    let layouts = sources.join("Scoria.Layouts/Scoria.Layouts.csproj");
    let _building = dotnet::lock()?;
    dotnet.sdk(&Environment::default(), "build", &layouts)?.run()?;
    for file in files::find(&dotnet::output_folder(&layouts, dotnet::FRAMEWORK), &["dll", "json"])? {
        files::write(&native.join("tools/layouts").join(files::name(&file)), fs::read(&file)?)?;
    }

    let mut pack = dotnet.sdk(&Environment::default(), "pack", &sources.join("Scoria/Scoria.csproj"))?;
    pack.arg(format!("-p:ScoriaNative={}", native.display())).arg("--output").arg(super::folder()).run()?;
    Ok(super::folder().join(format!("Scoria.{VERSION}.nupkg")))
}

/// .NET's name for a platform, and the library's path in the folder of that name.
fn native_library(platform: Platform) -> (&'static str, &'static str) {
    match platform {
        Platform::Linux => ("linux-x64", "native/libscoria.so"),
        // To Windows, `scoria.dll` would be the same file as the managed `Scoria.dll`.
        Platform::Windows => ("win-x64", "native/libscoria.dll"),
    }
}
