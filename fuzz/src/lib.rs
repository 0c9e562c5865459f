//! Everything that Scoria parses, as targets for a fuzzer. Each must return, whatever it is given, and what it accepts
//! must work.
//!
//! `cargo xtask fuzz` runs them under libFuzzer, and `tests/seeded.rs` on seeded mutations.

mod documents;
mod shaders;

// The part of the `scoria` program that reads a description.
#[allow(dead_code, reason = "only a part of it is needed here")]
#[path = "../../cli/src"]
mod cli {
    pub mod description;
    pub mod files;
    pub mod properties;
    pub mod state;
    pub mod variants;
}

use std::path::{Path, PathBuf};

use cli::{description, files, state};
use scoria::{Context, ContextDesc, Status};

/// One parser.
pub struct Target {
    /// What `cargo xtask fuzz` calls it.
    pub name: &'static str,
    /// Sound inputs to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Says whether the input was accepted, and panics where it shows a fault.
    pub run: fn(&[u8]) -> bool,
}

/// All of them.
pub const TARGETS: [Target; 5] = [
    Target { name: "spirv", seeds: shaders::modules, run: shaders::load_module },
    Target { name: "bundle", seeds: shaders::bundles, run: shaders::load_bundle },
    Target { name: "description", seeds: documents::descriptions, run: documents::read_description },
    Target { name: "asset", seeds: documents::assets, run: documents::load_asset },
    Target { name: "capture", seeds: documents::captures, run: documents::open_capture },
];

fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn read(path: &str) -> Vec<u8> {
    files::read(&in_checkout(path)).unwrap()
}

/// One context serves every input. Nothing is drawn, so the driver never sees a module.
fn context() -> &'static Context {
    static CONTEXT: std::sync::OnceLock<Context> = std::sync::OnceLock::new();
    CONTEXT.get_or_init(|| Context::new(&ContextDesc::default()).unwrap())
}

/// What was accepted. A refusal must blame the input.
fn accepted<T>(result: scoria::Result<T>) -> Option<T> {
    result.inspect_err(|error| assert!(error.status() != Status::Internal && !error.message().is_empty())).ok()
}
