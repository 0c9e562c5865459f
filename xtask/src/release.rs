//! The release build of the libraries and the `scoria` program, which the samples, the benchmarks' hosts, the test kit
//! and the packages share.
//!
//! The top-level `CMakeLists.txt` makes it, so it cannot drift from what FetchContent builds, and what is measured is
//! what is shipped.

use std::io;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::dist::{self, Platform, Rust, define};
use crate::files;
use crate::process::Run;
use crate::setup::{Tools, system};

/// CMake's build folder for one platform, which no other task uses while this lives.
pub struct Build<'a> {
    /// Its path.
    pub folder: PathBuf,
    platform: Platform,
    rust: &'a Rust,
    _lock: std::fs::File,
}

impl<'a> Build<'a> {
    /// Configures it to build with this Rust, and to install into a subfolder with the package's name.
    pub fn configure(platform: Platform, rust: &'a Rust) -> Result<Self> {
        let folder = dist::work_folder()?.join(platform.name());
        let _lock = files::lock(&folder)?;
        // The cache names the checkout and CMake itself, either of which may have moved.
        files::remove(&folder.join("CMakeCache.txt"))?;
        let mut cmake = platform.configure(cmake()?, &files::root(), &folder);
        cmake.args(["-G", "Unix Makefiles", "-DCMAKE_RULE_MESSAGES=OFF", "-DCMAKE_TARGET_MESSAGES=OFF"]);
        cmake
            .arg(define("CMAKE_INSTALL_PREFIX", &folder.join(platform.package())))
            .arg("-DCMAKE_INSTALL_MESSAGE=NEVER");
        cmake.arg(format!("-DSCORIA_RUST_TARGET={}", platform.target()));
        cmake.arg(define("SCORIA_CARGO", &rust.program("cargo"))).read()?;
        Ok(Self { folder, platform, rust, _lock })
    }

    /// Brings one of CMake's targets up to date.
    pub fn make(&self, target: &str) -> Result<()> {
        let mut cmake = cmake()?;
        cmake.arg("--build").arg(&self.folder).args(["--target", target]).env_remove("DESTDIR").stdout(io::stderr());
        self.rust.for_packages(&mut cmake, self.platform.target())?.run()
    }

    /// The folder of what has been built, laid out as in a package.
    pub fn products(&self) -> PathBuf {
        self.folder.join("libraries")
    }
}

/// Builds the shared library for this machine, and the program where that is wanted. Returns a folder that holds both.
pub fn library(with_program: bool) -> Result<PathBuf> {
    let (rust, folder) = (Rust::own()?, dist::work_folder()?.join("release"));
    let build = Build::configure(Platform::Linux, &rust)?;
    build.make("scoria_build")?;
    if with_program {
        build.make("scoria_build_program")?;
    }
    for file in files::walk(&build.products())?.iter().filter(|file| !files::has_extension(file, &["a"])) {
        files::copy(file, &folder.join(files::name(file)))?;
    }
    Ok(folder)
}

/// The samples also run where there is no conda.
fn cmake() -> Result<Command> {
    system::require(&[system::COMPILERS])?;
    match Tools::find()? {
        Some(tools) => Ok(tools.command("cmake")),
        None => system::require(&[system::CMAKE]).map(|()| Command::new("cmake")),
    }
}
