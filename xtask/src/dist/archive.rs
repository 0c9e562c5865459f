//! Installs one platform's release build, and packs the result.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::{Rust, VERSION, notices, windows};
use crate::cargo::Workspace;
use crate::files;
use crate::process::Run;
use crate::release::Build;
use crate::setup::{Tools, system};

/// What a package runs on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Platform {
    /// x86-64 Linux with glibc.
    Linux,
    /// x86-64 Windows. The libraries are built with MinGW.
    Windows,
}

impl Platform {
    /// As the archives name it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Linux => "linux-x64",
            Self::Windows => "windows-x64",
        }
    }

    /// As Rust names it.
    pub fn target(self) -> &'static str {
        match self {
            Self::Linux => "x86_64-unknown-linux-gnu",
            Self::Windows => "x86_64-pc-windows-gnu",
        }
    }

    /// The name of the one folder in its archive.
    pub fn package(self) -> String {
        format!("scoria-{VERSION}-{}", self.name())
    }

    /// The shared library's path within that folder.
    pub fn shared_library(self) -> &'static str {
        match self {
            Self::Linux => "lib/libscoria.so",
            Self::Windows => "bin/scoria.dll",
        }
    }

    /// The `scoria` program's path within that folder.
    pub fn tool(self) -> &'static str {
        match self {
            Self::Linux => "bin/scoria",
            Self::Windows => "bin/scoria.exe",
        }
    }

    /// The path of a program in a folder.
    pub fn program(self, folder: &Path, name: &str) -> PathBuf {
        folder.join(name).with_extension(if self == Self::Windows { "exe" } else { "" })
    }

    /// Has `cmake` configure the project in `source` for this platform, to be built in `build`.
    pub fn configure(self, mut cmake: Command, source: &Path, build: &Path) -> Command {
        cmake.args(["--log-level=WARNING", "-S"]).arg(source).arg("-B").arg(build).stdout(io::stderr());
        if self == Self::Windows {
            cmake.arg("-DCMAKE_SYSTEM_NAME=Windows").env("CC", windows::GCC).env("CXX", system::MINGW_CPP);
        }
        cmake
    }
}

/// A package that has been written.
pub struct Archive {
    /// What it runs on.
    pub platform: Platform,
    /// The `.tar.gz` or `.zip`.
    pub file: PathBuf,
    /// CMake's build folder, which also holds the package unpacked.
    pub build: PathBuf,
}

impl Archive {
    /// Brings the libraries up to date, and writes the archive to `out/dist/`.
    pub fn write(tools: &Tools, platform: Platform, rust: &Rust) -> Result<Self> {
        let (extension, mode) = match platform {
            Platform::Linux => ("tar.gz", ["czf", "--format=gnutar"]),
            Platform::Windows => ("zip", ["cf", "--format=zip"]),
        };
        let file = super::folder().join(platform.package()).with_added_extension(extension);
        let build = Build::configure(platform, rust)?;
        let archive = Self { platform, file, build: build.folder.clone() };

        // Libraries of an earlier version would be installed beside the new ones.
        for product in files::walk(&build.products())?.iter().filter(|product| files::name(product).contains(".so.")) {
            files::remove(product)?;
        }
        files::remove(&archive.contents())?;
        build.make("install")?;
        files::write(&archive.contents().join(notices::FILE), notices::text(platform)?)?;
        if platform == Platform::Windows {
            windows::add_import_library(rust, &archive)?;
        }

        let mut tar = tools.command("cmake");
        tar.current_dir(&archive.build).args(["-E", "tar", mode[0]]).arg(&archive.file).arg(mode[1]);
        tar.args(contents_of(&archive.contents())?.iter().map(|file| format!("{}/{file}", platform.package())));
        tar.run()?;
        Ok(archive)
    }

    /// The folder that was packed.
    pub fn contents(&self) -> PathBuf {
        self.build.join(self.platform.package())
    }
}

/// The folder under cargo's target folder where packages are built.
pub fn work_folder() -> Result<PathBuf> {
    Ok(Workspace::Root.target_folder()?.join("dist"))
}

/// The path from a folder to each file under it, sorted.
pub fn contents_of(folder: &Path) -> Result<Vec<String>> {
    files::walk(folder)?.iter().map(|file| Ok(file.strip_prefix(folder)?.display().to_string())).collect()
}

/// The argument that sets a CMake variable to a path.
pub fn define(variable: &str, path: &Path) -> String {
    format!("-D{variable}={}", path.display())
}
