//! Writes the packages, and takes Scoria into a host's project in each way that `docs/getting-started.md` gives.
//!
//! The projects are in `tests/packages/`. They are built outside the checkout, and each draws the `minimal` sample.

mod cmake;
mod contents;
mod nuget;
mod shaders;
mod site;
mod source;
mod window;
mod wine;

use std::path::Path;

use anyhow::Result;

use self::site::Site;
use super::report::Report;
use crate::cargo::Workspace;
use crate::dist::{self, Archive, Platform, Rust, VERSION, windows};
use crate::environment::Environment;
use crate::process::{Run, is_installed};
use crate::setup::Tools;
use crate::setup::system::{self, Package};

const GIT: Package = Package { what: "git", debian: "git", is_present: || is_installed("git") };
const MAKE: Package = Package { what: "make", debian: "make", is_present: || is_installed("make") };
const PKG_CONFIG: Package =
    Package { what: "pkg-config", debian: "pkgconf", is_present: || is_installed("pkg-config") };

/// Runs every step. The packages stay in `out/dist/`.
pub fn run(report: &mut Report, tools: &Tools, environment: &Environment) -> Result<()> {
    system::require(&[GIT, MAKE, PKG_CONFIG])?;
    let site = Site::new(tools, environment)?;
    dist::clear()?;
    report.step("plain cargo build: SONAME", || contents::check_plain_build(environment));

    let linux = report.step("linux-x64: write the archive", || Archive::write(tools, Platform::Linux, &Rust::own()?));
    if let Some(archive) = &linux {
        let package = site.unpack(archive)?;
        contents::check(report, archive.platform, &package);
        report.step("linux-x64: find_package", || {
            cmake::find_package(&site, archive.platform, &package, |program| site.command(program))
        });
        report.step("linux-x64: pkg-config", || pkg_config(&site, &package));
    }

    if let Some(url) = report.step("commit the working tree to a git repository", source::repository) {
        report.step("FetchContent", || source::fetch_content(&site, &url, linux.as_ref()));
        report.step("Cargo git dependency", || source::cargo(&site, &url));
    }

    let rust = windows::install_tools()?;
    report.step("cargo check for MSVC", || check_for_msvc(&rust));
    let windows = report.step("windows-x64: write the archive", || Archive::write(tools, Platform::Windows, &rust));
    if let Some(archive) = &windows {
        let package = site.unpack(archive)?;
        contents::check(report, archive.platform, &package);
        report.step("windows-x64: find_package refuses what does not fit", || cmake::refusals(&site, &package));
        wine::run(report, &site, &rust, &package)?;
    }

    let archives = Vec::from_iter(linux.into_iter().chain(windows));
    if let Some(package) = report.step("write the .nupkg", || dist::nuget::write(tools, &archives)) {
        report.step("NuGet", || nuget::run(&site, &package, &archives));
    }
    Ok(())
}

fn pkg_config(site: &Site, package: &Path) -> Result<()> {
    let project = site.project("pkg-config", "pkg-config")?;
    let mut make = site.command("make");
    make.current_dir(&project).args(["--silent", &format!("VERSION={VERSION}")]);
    make.env("PKG_CONFIG_PATH", package.join("lib/pkgconfig")).run()?;
    site.expect_triangles(Platform::Linux, &project, &["shared", "static", "with-rust"], |path| site.command(path))
}

fn check_for_msvc(rust: &Rust) -> Result<()> {
    let mut cargo = Environment::default().command(rust.program("cargo"));
    cargo.args(["check", "--target", "x86_64-pc-windows-msvc", "--manifest-path"]).arg(Workspace::Root.manifest());
    // A dependency compiles its C++ even for a check. Nothing is linked, so MinGW can stand in for MSVC.
    let archiver = rust.target_folder(Platform::Linux.target()).join("bin/llvm-ar");
    cargo.env("TARGET_CC", system::MINGW_CPP).env("TARGET_CFLAGS", "-w").env("TARGET_AR", archiver);
    rust.select(cargo.arg("--target-dir").arg(dist::work_folder()?.join("msvc"))).run()
}
