//! `cargo xtask`: sets up, builds, tests and measures Scoria.
//!
//! This file is the command line; each command has a module of its own.

mod files;
mod generate;
mod process;
mod setup;

use anyhow::Result;
use clap::Parser;

/// Sets up, builds, tests and measures Scoria. Each command installs the tools that it lacks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Rewrites the built-in SPIR-V and include/scoria.h
    Generate {
        /// Write nothing, and fail where a file is stale
        #[arg(long)]
        check: bool,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Generate { check } => generate::run(&setup::Tools::install()?, check),
    }
}
