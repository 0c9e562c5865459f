//! Builds the stand-in for the Vulkan loader, through which `tests/faults/` puts its driver under the library.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::files;
use crate::process::Run;
use crate::stamp::Stamp;

/// Brings it up to date, and returns its path.
pub fn loader() -> Result<PathBuf> {
    let (sources, folder) = (files::root().join("tests/faults"), files::root().join("out/test/stand-in"));
    let (_lock, library) = (files::lock(&folder)?, folder.join("loader.so"));
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", "-Wl,-soname,libvulkan.so.1", "-o"]).arg(&library).arg(sources.join("loader.c"));
    Stamp::of(&compiler, &[sources])?.refresh(&library, || compiler.run())?;
    Ok(library)
}
