//! Installs the pinned tools of `environment.yml` into `.tools/env`, and again when that file changes.
//!
//! The environment brings its own Python, OpenSSL, zlib, ncurses and more, which must not shadow the system's for
//! cargo, the compilers or a real GPU's driver. So search paths name `.tools/exposed`, which links to the few
//! programs and libraries that are meant to be seen.

use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::files;
use crate::process::{Run, is_installed};

const EXPOSED_PROGRAMS: [&str; 4] = ["glsl", "spirv-", "cmake", "ninja"];

/// The C++ runtime is here because the driver and the layer need a newer one than a C++ host would load first.
const EXPOSED_LIBRARIES: [&str; 4] = ["libvulkan.so.", "libVkLayer_", "libstdc++.so.", "libgcc_s.so."];

/// The pinned tools, installed and up to date.
pub struct Tools {
    folder: PathBuf,
}

impl Tools {
    /// Returns the tools, after installing them where they are missing or out of date.
    pub fn install() -> Result<Self> {
        let folder = files::root().join(".tools");
        let _lock = files::lock(&folder)?;
        let tools = Self { folder: folder.canonicalize()? };

        let recipe = files::root().join("environment.yml");
        let stamp = tools.folder.join("installed.yml");
        let location = format!("# {}\n", tools.prefix().display());
        let wanted = format!("{location}{}", files::read(&recipe)?);
        let exists = tools.prefix().join("conda-meta").is_dir();
        if !(exists && files::holds(&stamp, &wanted)) {
            // An environment holds its own absolute path, so one that has moved cannot be updated.
            let moved = files::read(&stamp).is_ok_and(|installed| !installed.starts_with(&location));
            tools.apply(&recipe, exists && !moved)?;
            files::remove(&tools.exposed())?;
            files::write(&stamp, wanted)?;
        }
        tools.expose("bin", &EXPOSED_PROGRAMS)?;
        tools.expose("lib", &EXPOSED_LIBRARIES)?;
        Ok(tools)
    }

    /// The program that can install the tools, where the machine has one.
    pub fn manager() -> Option<&'static str> {
        ["micromamba", "mamba", "conda"].into_iter().find(|manager| is_installed(manager))
    }

    /// The environment's folder.
    pub fn prefix(&self) -> PathBuf {
        self.folder.join("env")
    }

    /// The folder whose `bin` and `lib` are safe to put on search paths.
    pub fn exposed(&self) -> PathBuf {
        self.folder.join("exposed")
    }

    /// A command that runs one of the environment's programs.
    pub fn command(&self, program: &str) -> Command {
        Command::new(self.prefix().join("bin").join(program))
    }

    fn apply(&self, recipe: &Path, update: bool) -> Result<()> {
        let manager = Self::manager().context(
            "the tools in environment.yml come from conda-forge: put micromamba, mamba or conda on the PATH",
        )?;
        eprintln!("Installing environment.yml into {} with {manager}", files::shown(&self.prefix()));
        if !update {
            files::remove(&self.prefix())?;
        }
        Command::new(manager)
            .args(["env", if update { "update" } else { "create" }, "--quiet", "--prefix"])
            .arg(self.prefix())
            .arg("--file")
            .arg(recipe)
            // Not every version of conda's `env` commands takes `--yes`.
            .envs([("CONDA_ALWAYS_YES", "true"), ("MAMBA_ALWAYS_YES", "true")])
            .stdout(io::stderr())
            .run()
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
