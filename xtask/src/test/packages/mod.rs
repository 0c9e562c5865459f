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

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use self::site::Site;
use super::report::Report;
use super::scope::Scope;
use crate::dist::{self, Archive, Platform, Rust, VERSION};
use crate::process::{Run, XTASK, is_installed};
use crate::setup::cross;
use crate::setup::system::{self, Package};
use crate::{files, release};

const PKG_CONFIG: Package =
    Package { what: "pkg-config", debian: "pkgconf", is_present: || is_installed("pkg-config") };

/// Runs every step. The packages stay in `out/dist/`.
pub fn run(report: &mut Report, scope: &Scope) -> Result<()> {
    let Scope { tools, environment, .. } = scope;
    system::require(&[system::GIT, system::MINGW, PKG_CONFIG])?;
    let site = Site::new(tools, environment)?;
    dist::clear()?;

    let linux = report.step("linux-x64: write the archive", || Archive::write(tools, Platform::Linux, &Rust::own()?));
    if let Some(archive) = &linux {
        let package = site.unpack(archive)?;
        contents::check(report, archive.platform, &package);
        report.step("linux-x64: find_package", || {
            cmake::find_package(&site, archive.platform, &package, |program| site.command(program))
        });
        report.step("linux-x64: the samples and the archive share one build", || shares_its_build(archive));
        report.step("linux-x64: pkg-config", || pkg_config(&site, &package));
    }

    if let Some(url) = report.step("commit the working tree to a git repository", source::repository) {
        report.step("FetchContent", || source::fetch_content(&site, &url, linux.as_ref()));
        report.step("Cargo git dependency", || source::cargo(&site, &url));
    }

    let rust = cross::install_rust()?;
    let windows = report.step("windows-x64: write the archive", || Archive::write(tools, Platform::Windows, &rust));
    if let Some(archive) = &windows {
        let package = site.unpack(archive)?;
        contents::check(report, archive.platform, &package);
        report.step("windows-x64: find_package refuses what does not fit", || cmake::refusals(&site, &package));
        wine::run(report, &site, &rust, &package)?;
    }

    let archives = Vec::from_iter(linux.into_iter().chain(windows));
    report.step("plain cargo build: SONAME", || contents::check_plain_build(environment));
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

fn shares_its_build(archive: &Archive) -> Result<()> {
    let built = archive.build.join("cargo").join(archive.platform.target()).join("release/libscoria.so");
    let before = built.metadata()?.modified()?;
    Command::new(XTASK).args(["run", "minimal"]).run()?;
    let for_samples = release::library(true)?.join("libscoria.so");
    ensure!(built.metadata()?.modified()? == before, "the library was built again for the samples");
    let packed = fs::read(archive.contents().join(archive.platform.shared_library()))?;
    ensure!(files::holds(&for_samples, packed), "the samples have another library than the archive");
    Ok(())
}
