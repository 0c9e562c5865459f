//! Runs hosts of the Windows package under Wine, on an X server of their own.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::site::Site;
use super::{cmake, shaders, window};
use crate::dist::{Platform, Rust, windows};
use crate::process::{Run, is_installed};
use crate::setup::system::{self, Package};
use crate::test::report::Report;
use crate::xvfb::Xvfb;

const WINE: Package = Package { what: "Wine", debian: "wine", is_present: || is_installed("wine") };

/// A fresh Windows, which is shut down with this.
pub struct Wine<'a> {
    /// Where its programs run.
    pub site: &'a Site<'a>,
    server: Xvfb,
}

impl<'a> Wine<'a> {
    /// The screen's width and height.
    pub const SCREEN: [usize; 2] = [640, 480];

    fn start(site: &'a Site) -> Result<Self> {
        system::require(&[WINE])?;
        let screen = format!("{}x{}x24", Self::SCREEN[0], Self::SCREEN[1]);
        let server = Xvfb::start(&["-screen", "0", &screen, "-fbdir", &site.folder.to_string_lossy()])?;
        let wine = Self { site, server };
        wine.command("wineboot").arg("--init").run()?;
        Ok(wine)
    }

    /// The command that runs a Windows program.
    pub fn launch(&self, program: &Path) -> Command {
        let mut wine = self.command("wine");
        wine.arg(program);
        wine
    }

    /// The file in which the X server keeps the screen's pixels.
    pub fn screen_file(&self) -> PathBuf {
        self.site.folder.join("Xvfb_screen0")
    }

    fn command(&self, program: &str) -> Command {
        let mut command = self.site.command(program);
        command.env("WINEPREFIX", self.site.folder.join("wine")).env("DISPLAY", &self.server.display);
        // Else Wine offers to download .NET and a browser, and adds entries to the user's menus.
        command.env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=").env("WINEDEBUG", "-all,err+module");
        command
    }
}

impl Drop for Wine<'_> {
    fn drop(&mut self) {
        // These reach only the server of this prefix. The first fails where that has already stopped.
        for option in ["--kill", "--wait"] {
            self.command("wineserver").arg(option).status().ok();
        }
    }
}

/// Runs every host on an unpacked package.
pub fn run(report: &mut Report, site: &Site, rust: &Rust, package: &Path) -> Result<()> {
    let wine = Wine::start(site)?;
    report.step("windows-x64: find_package, under Wine", || {
        cmake::find_package(site, Platform::Windows, package, |program| wine.launch(program))
    });
    report.step("windows-x64: scoria.lib with LLVM's link.exe, under Wine", || link_as_msvc(&wine, rust, package));
    report.step("windows-x64: the scoria program, under Wine", || shaders::under_wine(&wine, package));
    report.step("windows-x64: a window, under Wine", || window::run(site, &wine, package));
    Ok(())
}

/// Links the sample as Microsoft's linker would. Only the import library of the C runtime is MinGW's.
fn link_as_msvc(wine: &Wine, rust: &Rust, package: &Path) -> Result<()> {
    let project = wine.site.project("windows", "link")?;
    let gcc = || {
        let mut gcc = Command::new(windows::GCC);
        gcc.current_dir(&project);
        gcc
    };
    // With no start-up code, and none of MinGW's own functions.
    let source = b"#define main run\n#include \"minimal.c\"\nint start(void) { return run(0, NULL); }\n";
    let flags = ["-c", "-xc", "-", "-o", "minimal.o", "-D__USE_MINGW_ANSI_STDIO=0", "-I"];
    gcc().args(flags).arg(package.join("include")).feed(source)?;
    let runtime = String::from_utf8(gcc().arg("-print-file-name=libmsvcrt.a").read()?)?;
    let mut linker = windows::linker(rust);
    linker.current_dir(&project).args(["/entry:start", "/subsystem:console", "minimal.o", runtime.trim_end()]);
    linker.arg(package.join("lib/scoria.lib")).run()?;
    wine.site.expect_triangle(wine.launch(&project.join("minimal.exe")).env("WINEPATH", package.join("bin")))
}
