//! The debug build, which the tests use.
//!
//! Cargo gives a dependency the features that the chosen packages ask for between them, and rebuilds the library when
//! those change. So every task chooses the whole workspace with its dev-dependencies, and only then picks its targets.

use std::path::PathBuf;

use anyhow::Result;

use crate::cargo::{Artifacts, Workspace};
use crate::environment::Environment;

/// Builds the libraries and the `scoria` program, and returns their folder.
pub fn library(environment: &Environment) -> Result<PathBuf> {
    Ok(build(environment, &["--lib", "--bin=scoria"])?.library_folder()?.into())
}

/// Builds the programs and the tests too.
pub fn everything(environment: &Environment) -> Result<Artifacts> {
    build(environment, &["--all-targets"])
}

/// Builds these targets.
pub fn build(environment: &Environment, targets: &[&str]) -> Result<Artifacts> {
    // There are no examples, but asking for them brings in the dev-dependencies.
    Workspace::Root.build(environment, &[&["--workspace", "--examples"], targets].concat())
}
