//! Installs the pinned tools of `environment.yml` into `.tools/env`.
//!
//! The environment brings its own Python, OpenSSL, zlib, ncurses and more, which must not shadow the system's for
//! cargo, the compilers or a real GPU's driver. So search paths name `.tools/exposed`, which links to the few
//! programs, libraries and headers that are meant to be seen.

use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use super::conda::Recipe;
use crate::files;

const EXPOSED_PROGRAMS: [&str; 4] = ["glsl", "spirv-", "cmake", "ninja"];

/// The C++ runtime is here because the driver and the layer need a newer one than a C++ host would load first.
const EXPOSED_LIBRARIES: [&str; 5] = ["libvulkan.so", "libVkLayer_", "libglfw.so", "libstdc++.so.", "libgcc_s.so."];

const EXPOSED_HEADERS: [&str; 3] = ["GLFW", "vulkan", "vk_video"];

/// The pinned tools, installed and up to date.
pub struct Tools {
    recipe: Recipe,
}

impl Tools {
    /// Returns the tools, after installing them where they are missing or out of date.
    pub fn install() -> Result<Self> {
        let folder = files::root().join(".tools");
        let _lock = files::lock(&folder)?;
        let tools = Self { recipe: Recipe::new("environment.yml", &folder)? };
        if !tools.recipe.is_installed()? {
            files::remove(&tools.exposed())?;
            tools.recipe.install(&[])?;
        }
        tools.expose("bin", &EXPOSED_PROGRAMS)?;
        tools.expose("lib", &EXPOSED_LIBRARIES)?;
        tools.expose("include", &EXPOSED_HEADERS)?;
        Ok(tools)
    }

    /// The environment's folder.
    pub fn prefix(&self) -> PathBuf {
        self.recipe.prefix()
    }

    /// The folder whose `bin`, `lib` and `include` are safe to put on search paths.
    pub fn exposed(&self) -> PathBuf {
        self.prefix().with_file_name("exposed")
    }

    /// A command that runs one of the environment's programs.
    pub fn command(&self, program: &str) -> Command {
        Command::new(self.prefix().join("bin").join(program))
    }

    /// Links to every file in one of the environment's folders whose name starts with one of `prefixes`.
    fn expose(&self, folder: &str, prefixes: &[&str]) -> Result<()> {
        let links = self.exposed().join(folder);
        files::create_folder(&links)?;
        for file in files::list(&self.prefix().join(folder))? {
            let name = files::name(&file);
            let link = links.join(&name);
            if prefixes.iter().any(|prefix| name.starts_with(prefix)) && !link.is_symlink() {
                symlink(&file, &link).with_context(|| format!("cannot create {}", files::shown(&link)))?;
            }
        }
        Ok(())
    }
}
