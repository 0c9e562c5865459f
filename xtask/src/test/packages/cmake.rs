//! Builds and runs the host in `tests/packages/cmake/`.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::shaders;
use super::site::{Site, expect_lines};
use crate::dist::{Platform, VERSION, define};
use crate::process::Run;

/// A copy of the host's project.
pub struct Host<'a> {
    site: &'a Site<'a>,
    platform: Platform,
    source: PathBuf,
    /// Its build folder.
    pub build: PathBuf,
}

impl<'a> Host<'a> {
    /// Copies the project to the folder `name`.
    pub fn new(site: &'a Site, platform: Platform, name: &str) -> Result<Self> {
        let source = site.project("cmake", name)?;
        Ok(Self { site, platform, build: source.join("build"), source })
    }

    /// The command that configures it.
    pub fn configure(&self) -> Command {
        let mut configure = self.platform.configure(self.site.command("cmake"), &self.source, &self.build);
        configure.args(["-G", "Unix Makefiles", "-DCMAKE_RULE_MESSAGES=OFF", "-DCMAKE_TARGET_MESSAGES=OFF"]);
        configure
    }

    /// The command that configures it to find this version in an unpacked package.
    pub fn find(&self, package: &Path, version: &str) -> Command {
        let mut configure = self.configure();
        configure.arg(define("CMAKE_PREFIX_PATH", package)).arg(format!("-DSCORIA_VERSION={version}"));
        configure
    }

    /// The command that builds it.
    pub fn build(&self) -> Command {
        let mut build = self.site.command("cmake");
        build.arg("--build").arg(&self.build);
        build
    }

    /// Runs its programs, and checks what they print.
    pub fn check(&self, launch: impl Fn(&Path) -> Command) -> Result<()> {
        self.site.expect_triangles(self.platform, &self.build, &["shared", "static", "with-allocator"], &launch)?;
        let versions = launch(&self.platform.program(&self.build, "version")).read()?;
        expect_lines(&String::from_utf8(versions)?, &format!("{VERSION}\n{VERSION}"))
    }

    /// Checks `scoria_add_shader`. `build` gives the command that has built it.
    pub fn check_shader(&self, build: impl Fn() -> Result<Command>) -> Result<()> {
        shaders::expect_rebuilds(&self.source, &self.build, build)
    }
}

/// Builds the host with an unpacked package, and runs it.
pub fn find_package(site: &Site, platform: Platform, package: &Path, launch: impl Fn(&Path) -> Command) -> Result<()> {
    let host = Host::new(site, platform, &format!("cmake for {}", platform.name()))?;
    host.find(package, VERSION).run()?;
    host.build().run()?;
    host.check(launch)?;
    if platform == Platform::Linux { host.check_shader(|| Ok(host.build())) } else { Ok(()) }
}

/// Requires the package for Windows to refuse a project that wants a newer version, and one for Linux.
pub fn refusals(site: &Site, package: &Path) -> Result<()> {
    for (platform, version, reason) in [
        (Platform::Windows, "999.0", "with requested version \"999.0\""),
        (Platform::Linux, VERSION, "This package is for Windows, and the project for Linux."),
    ] {
        let output =
            Host::new(site, platform, &format!("refusal on {}", platform.name()))?.find(package, version).output()?;
        // CMake wraps its messages.
        let message = String::from_utf8(output.stderr)?.split_whitespace().collect::<Vec<_>>().join(" ");
        ensure!(!output.status.success() && message.contains(reason), "expected `{reason}`, but CMake said: {message}");
    }
    Ok(())
}
