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
        // The standard library for MSVC is marked as installable on Windows only.
        recipe.install(&[("CONDA_OVERRIDE_WIN", "10")])?;
    }
    Ok(rust_of(&recipe))
}

/// Returns it where it is installed.
pub fn find_rust() -> Result<Option<Rust>> {
    let recipe = recipe()?;
    Ok(recipe.is_installed()?.then(|| rust_of(&recipe)))
}

fn rust_of(recipe: &Recipe) -> Rust {
    Rust { sysroot: recipe.prefix() }
}

fn recipe() -> Result<Recipe> {
    Recipe::new("environment-cross.yml", &folder())
}

fn folder() -> PathBuf {
    files::root().join(".tools/cross")
}
