//! Installs the pinned tools of `environment.yml` into `.tools/env`.
//!
//! The environment brings its own Python, OpenSSL, zlib, ncurses and more, which must not shadow the system's for
//! cargo, the compilers or a real GPU's driver. So search paths name `.tools/exposed`, which links to the few
//! programs, libraries and headers that are meant to be seen.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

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

    /// Returns the tools where they are installed and up to date.
    pub fn find() -> Result<Option<Self>> {
        let recipe = Recipe::new("environment.yml", &files::root().join(".tools"))?;
        Ok(recipe.is_installed()?.then_some(Self { recipe }))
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
        for file in files::list(&self.prefix().join(folder))? {
            let name = files::name(&file);
            if prefixes.iter().any(|prefix| name.starts_with(prefix)) {
                files::link(&file, &self.exposed().join(folder).join(name))?;
            }
        }
        Ok(())
    }
}
