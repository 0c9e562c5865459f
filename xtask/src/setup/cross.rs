//! Installs the Rust of `environment-cross.yml`, which builds for other platforms, into `.tools/cross`.

use std::path::PathBuf;

use anyhow::Result;

use super::conda::Recipe;
use crate::dist::Rust;
use crate::files;

/// Returns that Rust, after installing it where it is missing or out of date.
pub fn install_rust() -> Result<Rust> {
    let (_lock, recipe) = (files::lock(&folder())?, recipe()?);
    if !recipe.is_installed()? {
        // The standard libraries for MSVC and macOS are marked as installable only there.
        recipe.install(&[("CONDA_OVERRIDE_WIN", "10"), ("CONDA_OVERRIDE_OSX", "14")])?;
    }
    Ok(rust_of(&recipe))
}

/// Returns it where it is installed.
pub fn find_rust() -> Result<Option<Rust>> {
    let recipe = recipe()?;
    Ok(recipe.is_installed()?.then(|| rust_of(&recipe)))
}

fn rust_of(recipe: &Recipe) -> Rust {
    Rust { sysroot: recipe.prefix(), builds_std: true }
}

fn recipe() -> Result<Recipe> {
    Recipe::new("environment-cross.yml", &folder())
}

fn folder() -> PathBuf {
    files::root().join(".tools/cross")
}
