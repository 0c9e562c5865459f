//! `cargo xtask dist`: writes the packages to `out/dist/`.

mod archive;
pub mod binary;
mod notices;
pub mod nuget;
mod rust;
pub mod windows;

use std::path::PathBuf;

use anyhow::Result;

pub use self::archive::{Archive, Platform, contents_of, define, work_folder};
pub use self::rust::Rust;
use crate::files;
use crate::setup::{Tools, system};

/// The version of every package.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Writes every package that this machine has the tools for.
pub fn run() -> Result<()> {
    let tools = Tools::install()?;
    system::require(&[system::COMPILERS])?;
    clear()?;
    let mut archives = vec![Archive::write(&tools, Platform::Linux, &Rust::own()?)?];
    let windows = windows::find_tools();
    if let Ok(rust) = &windows {
        archives.push(Archive::write(&tools, Platform::Windows, rust)?);
    }
    nuget::write(&tools, &archives)?;

    files::walk(&folder())?.iter().for_each(|package| println!("{}", files::shown(package)));
    if let Err(error) = windows {
        eprintln!("warning: there is no .zip, and no Windows library in the .nupkg, because {error:#}");
    }
    Ok(())
}

/// Removes the packages of earlier runs.
pub fn clear() -> Result<()> {
    files::remove(&folder())?;
    files::create_folder(&folder())
}

/// The folder of the packages.
pub fn folder() -> PathBuf {
    files::root().join("out/dist")
}
