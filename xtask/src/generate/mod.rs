//! `cargo xtask generate`: keeps the committed, generated files equal to what their sources give.
//!
//! A file is written only when its content changes, so that nothing is rebuilt without need.

mod header;
pub mod shaders;

use std::path::Path;

use anyhow::{Result, ensure};

use crate::files;
use crate::setup::Tools;

/// Rewrites every stale file; or, with `check`, writes nothing and fails where there is one.
pub fn run(tools: &Tools, check: bool) -> Result<()> {
    let mut output = Output { check, stale: Vec::new() };

    // Shaders come first, so that a library that does not parse still gets its SPIR-V.
    for folder in ["shaders", "samples/viewer/shaders"].map(|folder| files::root().join(folder)) {
        let spirv = folder.join("spirv");
        let modules = shaders::compile_all(tools, &folder)?;
        for (name, module) in &modules {
            output.update(&spirv.join(name), module)?;
        }
        for path in files::find(&spirv, &["spv"])? {
            if !modules.contains_key(&files::name(&path)) {
                output.change(&path, "Removed", || files::remove(&path))?;
            }
        }
    }

    output.update(&files::root().join("include/scoria.h"), header::generate()?.as_bytes())?;

    ensure!(output.stale.is_empty(), "stale files; run `cargo xtask generate`:\n  {}", output.stale.join("\n  "));
    Ok(())
}

/// Applies changes to generated files, or only lists them.
struct Output {
    check: bool,
    stale: Vec<String>,
}

impl Output {
    fn update(&mut self, path: &Path, content: &[u8]) -> Result<()> {
        if files::holds(path, content) { Ok(()) } else { self.change(path, "Wrote", || files::write(path, content)) }
    }

    fn change(&mut self, path: &Path, verb: &str, apply: impl FnOnce() -> Result<()>) -> Result<()> {
        if self.check {
            self.stale.push(files::shown(path));
        } else {
            apply()?;
            println!("{verb} {}", files::shown(path));
        }
        Ok(())
    }
}
