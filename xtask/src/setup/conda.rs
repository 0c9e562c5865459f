//! Installs a conda recipe of the checkout into a folder, and again when the recipe changes.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::files;
use crate::process::{Run, is_installed};

/// A recipe, and where it is installed.
pub struct Recipe {
    file: PathBuf,
    folder: PathBuf,
}

impl Recipe {
    /// The recipe in this file of the checkout's top folder, which is installed under `folder`.
    pub fn new(file: &str, folder: &Path) -> Result<Self> {
        files::create_folder(folder)?;
        Ok(Self { file: files::root().join(file), folder: folder.canonicalize()? })
    }

    /// The environment's folder.
    pub fn prefix(&self) -> PathBuf {
        self.folder.join("env")
    }

    /// Whether the environment exists and is up to date.
    pub fn is_installed(&self) -> Result<bool> {
        Ok(self.exists() && files::holds(&self.stamp(), self.stamp_text()?))
    }

    /// Creates or updates the environment, with these variables set for conda. The caller holds the folder's lock.
    pub fn install(&self, variables: &[(&str, &str)]) -> Result<()> {
        let name = files::name(&self.file);
        let manager = manager().with_context(|| {
            format!("the tools in {name} come from conda-forge: put micromamba, mamba or conda on the PATH")
        })?;
        // Two installations would write to one cache of packages.
        let _lock = files::lock(&files::root().join("out/conda"))?;
        eprintln!("Installing {name} into {} with {manager}", files::shown(&self.prefix()));

        // An environment holds its own absolute path, so one that has moved cannot be updated.
        let moved = files::read(&self.stamp()).is_ok_and(|installed| !installed.starts_with(&self.location()));
        let update = self.exists() && !moved;
        if !update {
            files::remove(&self.prefix())?;
        }
        Command::new(manager)
            .args(["env", if update { "update" } else { "create" }, "--quiet", "--prefix"])
            .arg(self.prefix())
            .arg("--file")
            .arg(&self.file)
            // Not every version of conda's `env` commands takes `--yes`.
            .envs([("CONDA_ALWAYS_YES", "true"), ("MAMBA_ALWAYS_YES", "true")])
            .envs(variables.iter().copied())
            .stdout(io::stderr())
            .run()?;
        files::write(&self.stamp(), self.stamp_text()?)
    }

    fn exists(&self) -> bool {
        self.prefix().join("conda-meta").is_dir()
    }

    fn stamp(&self) -> PathBuf {
        self.folder.join("installed.yml")
    }

    fn stamp_text(&self) -> Result<String> {
        Ok(self.location() + &files::read(&self.file)?)
    }

    fn location(&self) -> String {
        format!("# {}\n", self.prefix().display())
    }
}

/// The program that can install recipes, where the machine has one.
pub fn manager() -> Option<&'static str> {
    ["micromamba", "mamba", "conda"].into_iter().find(|manager| is_installed(manager))
}
