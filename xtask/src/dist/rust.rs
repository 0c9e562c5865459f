//! The Rust toolchain that a package is built with, and the variables that keep this machine's paths out of it.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::Run;

/// An installed Rust.
pub struct Rust {
    /// The folder of its `bin` and `lib`.
    pub sysroot: PathBuf,
}

impl Rust {
    /// The one that the user builds with.
    pub fn own() -> Result<Self> {
        let sysroot = String::from_utf8(Command::new("rustc").args(["--print", "sysroot"]).read()?)?;
        Ok(Self { sysroot: sysroot.trim_end().into() })
    }

    /// The folder where cargo keeps the sources of crates.
    pub fn cargo_home() -> Result<PathBuf> {
        let default = env::home_dir().map(|home| home.join(".cargo"));
        env::var_os("CARGO_HOME").map(PathBuf::from).or(default).context("there is no home folder")
    }

    /// The path of `cargo` or `rustc`.
    pub fn program(&self, name: &str) -> PathBuf {
        self.sysroot.join("bin").join(name)
    }

    /// The folder of what it holds for a target.
    pub fn target_folder(&self, target: &str) -> PathBuf {
        self.sysroot.join("lib/rustlib").join(target)
    }

    /// Has any cargo that `command` starts compile with this Rust, and build the target's standard library from source
    /// where this Rust lacks it.
    pub fn select<'a>(&self, command: &'a mut Command, target: &str) -> &'a mut Command {
        if !self.target_folder(target).is_dir() {
            command.env("RUSTC_BOOTSTRAP", "1").env("CARGO_UNSTABLE_BUILD_STD", "std,panic_unwind");
        }
        // `cargo run` puts its own toolchain's libraries on this path, where they would replace this one's.
        command.env("RUSTC", self.program("rustc")).env_remove("LD_LIBRARY_PATH")
    }

    /// As [`Self::select`], and has it write stripped libraries whose messages name no folder of this machine.
    pub fn for_packages<'a>(&self, command: &'a mut Command, target: &str) -> Result<&'a mut Command> {
        let flags = [(&Self::cargo_home()?, "cargo"), (&self.sysroot, "rust")]
            .map(|(folder, name)| format!("--remap-path-prefix={}={name}", folder.display()));
        command.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")).env("CARGO_PROFILE_RELEASE_STRIP", "symbols");
        Ok(self.select(command, target))
    }
}
