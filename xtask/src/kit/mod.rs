//! `cargo xtask kit`: one archive that runs the tests and benchmarks on a machine with no Rust, network or display.
//!
//! The kit is laid out like a checkout, so tests find their files in it. Its runner is a copy of xtask, so the samples'
//! pictures get the checks that they get here.

pub mod check;
mod contents;
mod page;
mod steps;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::dist::{self, VERSION};
use crate::files;
use crate::process::{Run, is_installed};
use crate::setup::Tools;
use crate::setup::system::{self, Package};

/// The one folder in the archive.
pub const FOLDER: &str = "scoria-kit";

const MAX_BYTES: u64 = 48 << 20;

const XZ: Package = Package { what: "xz", debian: "xz-utils", is_present: || is_installed("xz") };

/// Each test program holds its own copy of the library, and a dictionary that spans several stores it about once.
const COMPRESSOR: &str = "--use-compress-program=xz --lzma2=preset=4,dict=128MiB";

/// Writes the archive, and prints its path.
pub fn run() -> Result<()> {
    let archive = write(&Tools::install()?, "release", &files::root().join("out/kit"))?;
    println!("{} ({:.1} MiB)", files::shown(&archive), archive.metadata()?.len() as f64 / f64::from(1 << 20));
    Ok(())
}

/// Makes the archive the one file in `out`, and returns its path. The benchmarks are built with `bench_profile`.
pub fn write(tools: &Tools, bench_profile: &str, out: &Path) -> Result<PathBuf> {
    system::require(&[XZ, system::XLIB])?;
    let work = dist::work_folder()?.join("kit");
    let _lock = files::lock(&work)?;
    files::remove(&work.join(FOLDER))?;
    contents::gather(tools, bench_profile, &work.join(FOLDER))?;

    files::remove(out)?;
    files::create_folder(out)?;
    let archive = out.join(format!("{FOLDER}-{VERSION}-linux-x64.tar.xz"));
    let mut tar = Command::new("tar");
    tar.args(["--create", "--sort=name", "--owner=0", "--group=0", "--numeric-owner", COMPRESSOR, "--file"]);
    tar.arg(&archive).arg("--directory").arg(&work).arg(FOLDER).run()?;
    let size = archive.metadata()?.len();
    ensure!(size <= MAX_BYTES, "{} has {size} bytes; the limit is {MAX_BYTES}", files::shown(&archive));
    Ok(archive)
}
