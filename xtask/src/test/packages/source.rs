//! The hosts that build Scoria from source, which they fetch from a git repository of the working tree.

use std::process::Command;

use anyhow::Result;

use super::cmake::Host;
use super::site::Site;
use crate::dist::{self, Archive, Platform, Rust};
use crate::files;
use crate::process::Run;

/// Commits the working tree to a repository of its own, and returns the URL.
///
/// The URL is always the same, and so is the commit for the same tree, so that cargo's cache of it does not grow.
pub fn repository() -> Result<String> {
    let folder = dist::work_folder()?.join("scoria.git");
    files::remove(&folder)?;
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        git.current_dir(files::root()).env("GIT_DIR", &folder).env("GIT_WORK_TREE", ".").env_remove("GIT_INDEX_FILE");
        git.envs([("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_SYSTEM", "/dev/null")]);
        git.envs(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|name| (name, "2000-01-01T00:00:00Z")));
        git.args(["-c", "user.name=xtask", "-c", "user.email="]).args(arguments).run()
    };
    git(&["init", "--quiet", "--initial-branch=main"])?;
    git(&["add", "--all"])?;
    git(&["commit", "--quiet", "--message=The working tree"])?;
    Ok(format!("file://{}", folder.display()))
}

/// Builds the CMake host with FetchContent. Scoria's dependencies are taken compiled from the archive's build.
pub fn fetch_content(site: &Site, url: &str, archive: Option<&Archive>) -> Result<()> {
    let (host, rust) = (Host::new(site, Platform::Linux, "FetchContent")?, Rust::own()?);
    host.configure().arg(format!("-DSCORIA_URL={url}")).run()?;
    if let Some(archive) = archive {
        let into = host.build.join("_deps/scoria-build");
        Command::new("cp").arg("--archive").arg(archive.build.join("cargo")).arg(into).run()?;
    }
    // The library is compiled anew at its new path, and optimising it would take most of this check's time.
    files::write(&host.build.join(".cargo/config.toml"), "profile.release.package.scoria-render.opt-level = 0\n")?;
    let build = || {
        let mut build = host.build();
        rust.for_packages(&mut build, Platform::Linux.target())?;
        Ok(build)
    };
    build()?.run()?;
    host.check(|program| site.command(program))?;
    host.check_shader(build)
}

/// Builds the Rust host, with the versions of the checkout's lock file.
pub fn cargo(site: &Site, url: &str) -> Result<()> {
    let (project, rust) = (site.project("cargo", "cargo")?, Rust::own()?);
    files::write(&project.join("Cargo.lock"), files::read(&files::root().join("Cargo.lock"))?)?;
    let target_folder = dist::work_folder()?.join("host");
    let cargo = |arguments: &[&str]| {
        let mut cargo = site.command(rust.program("cargo"));
        cargo.current_dir(&project).env("CARGO_TARGET_DIR", &target_folder).args(arguments);
        cargo
    };
    cargo(&["add", "--git", url, "--branch", "main", "scoria-render"]).run()?;
    cargo(&["build"]).run()?;
    site.expect_triangle(&mut cargo(&["run", "--quiet"]))
}
