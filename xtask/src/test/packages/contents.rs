//! Checks what an unpacked package holds: its files, its libraries' symbols, and what they need to run.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::dist::{self, Platform, Rust, binary};
use crate::environment::Environment;
use crate::generate::shaders;
use crate::test::report::Report;
use crate::{debug, files, native};

/// It changes with each version that may break the ABI.
const SONAME: &str = concat!("libscoria.so.0.", env!("CARGO_PKG_VERSION_MINOR"));

/// The files of every package, besides the headers, the shader includes and the manual.
const FILES: [&str; 10] = [
    "lib/libscoria.a",
    "lib/cmake/scoria/scoria-config.cmake",
    "lib/cmake/scoria/scoria-config-version.cmake",
    "lib/cmake/scoria/scoria-shaders.cmake",
    "lib/cmake/scoria/scoria-targets.cmake",
    "lib/pkgconfig/scoria.pc",
    "lib/pkgconfig/scoria-static.pc",
    "share/doc/scoria/LICENSE-APACHE",
    "share/doc/scoria/LICENSE-MIT",
    "share/doc/scoria/THIRD-PARTY-NOTICES",
];

/// How the names of the libraries that come with a system start.
const SYSTEM_LIBRARIES: [&str; 13] = [
    "ld-linux-",
    "libc.",
    "libm.",
    "libgcc_s.so",
    "libstdc++.so",
    "api-ms-win-",
    "bcryptprimitives.",
    "kernel32.",
    "msvcrt.",
    "ntdll.",
    "user32.",
    "userenv.",
    "ws2_32.",
];

type Names = BTreeSet<String>;
type Check = fn(Platform, &Path) -> Result<()>;

/// Runs every check on a package.
pub fn check(report: &mut Report, platform: Platform, package: &Path) {
    let checks: [(_, Check); 4] = [
        ("files", file_list),
        ("only the API is exported", symbols),
        ("needs only the system's libraries", dependencies),
        ("stripped, and free of this machine's paths", is_clean),
    ];
    for (name, check) in checks {
        report.step(&format!("{}: {name}", platform.name()), || check(platform, package));
    }
}

/// Requires the SONAME of what `cargo build` writes to be the file's own name, by which programs find it in place.
pub fn check_plain_build(environment: &Environment) -> Result<()> {
    expect_soname(&debug::library(environment)?.join("libscoria.so"), "libscoria.so")
}

fn file_list(platform: Platform, package: &Path) -> Result<()> {
    let mut expected =
        Names::from_iter(FILES.into_iter().chain([platform.shared_library(), platform.tool()]).map(String::from));
    match platform {
        Platform::Linux => expected.extend([format!("lib/{SONAME}")]),
        Platform::Windows => expected.extend(["lib/libscoria.dll.a", "lib/scoria.lib"].map(String::from)),
    }
    for (source, folder) in [
        (native::include_folder(), "include"),
        (shaders::include_folder(), "share/scoria/shaders"),
        (files::root().join("docs"), "share/doc/scoria"),
    ] {
        expected.extend(dist::contents_of(&source)?.iter().map(|file| format!("{folder}/{file}")));
    }
    expect_names("the package", &Names::from_iter(dist::contents_of(package)?), &expected)
}

fn symbols(platform: Platform, package: &Path) -> Result<()> {
    // The inline functions, whose lines start with `static`, are not the library's.
    let read = |name| files::read(&package.join("include").join(name));
    let header = read("scoria.h")? + &read("scoria_deferred.h")?;
    let declared = binary::captures(&header, r"^(?:[A-Z]|const |struct |uint|size_t |void )[^(]*\b(scoria_\w+)\(")?;
    expect_names("the shared library", &binary::exports(package, platform)?, &declared)?;

    let mut defined = binary::symbols(&package.join("lib/libscoria.a"), platform, "--extern-only")?;
    defined.retain(|name| !name.starts_with("scoria_private_"));
    expect_names("the static library", &defined, &declared)
}

fn dependencies(platform: Platform, package: &Path) -> Result<()> {
    let library = package.join(platform.shared_library());
    let needs = &binary::needs(&library, platform)? | &binary::needs(&package.join(platform.tool()), platform)?;
    let is_of_system = |name: &String| SYSTEM_LIBRARIES.iter().any(|start| name.to_lowercase().starts_with(start));
    ensure!(!needs.is_empty() && needs.iter().all(is_of_system), "it needs {needs:?}");
    if platform == Platform::Linux { expect_soname(&library, SONAME) } else { Ok(()) }
}

fn is_clean(platform: Platform, package: &Path) -> Result<()> {
    let symbols = binary::symbols(&package.join(platform.shared_library()), platform, "--debug-syms")?;
    ensure!(symbols.is_empty(), "the shared library keeps {} symbols", symbols.len());

    let tools = files::root().join(".tools").canonicalize()?;
    let folders = [files::root(), dist::work_folder()?, tools, Rust::own()?.sysroot, Rust::cargo_home()?];
    for file in files::walk(package)? {
        let text = String::from_utf8_lossy(&fs::read(&file)?).into_owned();
        for folder in folders.iter().map(|folder| format!("{}/", folder.display())) {
            ensure!(!text.contains(&folder), "{} names {folder}", files::name(&file));
        }
    }
    Ok(())
}

fn expect_soname(library: &Path, expected: &str) -> Result<()> {
    let found = binary::headers(library, Platform::Linux, r"^\s+SONAME +(\S+)$")?;
    ensure!(found.contains(expected), "its SONAME is {found:?}, not {expected}");
    Ok(())
}

fn expect_names(what: &str, found: &Names, expected: &Names) -> Result<()> {
    let (missing, extra) = (expected - found, found - expected);
    ensure!(missing.is_empty() && extra.is_empty(), "{what} lacks {missing:?}, and should not have {extra:?}");
    Ok(())
}
