//! Installs the tools of `environment-web.yml` into `.tools/web`. Only the tests of a capture's page need them.

use std::env;
use std::process::Command;

use anyhow::Result;

use super::conda::Recipe;
use crate::files;

/// Node.js, and the linter, type checker and browser driver that run on it.
pub struct WebTools {
    recipe: Recipe,
}

impl WebTools {
    /// Returns the tools, after installing them where they are missing or out of date.
    pub fn install() -> Result<Self> {
        let folder = files::root().join(".tools/web");
        let _lock = files::lock(&folder)?;
        let recipe = Recipe::new("environment-web.yml", &folder)?;
        if !recipe.is_installed()? {
            recipe.install(&[])?;
        }
        Ok(Self { recipe })
    }

    /// A command that runs one of them in the checkout's top folder, on their own Node.js.
    pub fn command(&self, program: &str) -> Result<Command> {
        let (prefix, inherited) = (self.recipe.prefix(), env::var_os("PATH").unwrap_or_default());
        let path = env::join_paths([prefix.join("bin")].into_iter().chain(env::split_paths(&inherited)))?;
        let mut command = Command::new(prefix.join("bin").join(program));
        command.current_dir(files::root()).env("PATH", path).env("NODE_PATH", prefix.join("lib/node_modules"));
        // The script that starts tsc finds it through this.
        command.env("CONDA_PREFIX", prefix);
        Ok(command)
    }
}
