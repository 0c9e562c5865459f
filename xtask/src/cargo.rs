//! Runs cargo, and learns from its messages where it put what it built.
//!
//! No path under the target folder is guessed, so `CARGO_TARGET_DIR` and cargo's configuration are respected.

use std::env;
use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::environment::Environment;
use crate::files;
use crate::process::Run;

/// One of the checkout's two Cargo workspaces.
#[derive(Clone, Copy)]
pub enum Workspace {
    /// The library, the Rust samples and xtask.
    Root,
    /// The benchmarks and their peers.
    Benches,
}

impl Workspace {
    /// Its `Cargo.toml`.
    pub fn manifest(self) -> PathBuf {
        files::root().join(match self {
            Self::Root => "Cargo.toml",
            Self::Benches => "benches/Cargo.toml",
        })
    }

    /// `cargo SUBCOMMAND` for this workspace.
    pub fn cargo(self, environment: &Environment, subcommand: &str) -> Command {
        let mut cargo = environment.command(env::var_os("CARGO").unwrap_or("cargo".into()));
        // Cargo looks for `.cargo/config.toml` from its working directory upwards.
        cargo.current_dir(files::root()).arg(subcommand).arg("--manifest-path").arg(self.manifest());
        // In one folder, the workspaces would overwrite each other's build of the library.
        if let (Self::Benches, Some(shared)) = (self, env::var_os("CARGO_TARGET_DIR")) {
            cargo.env("CARGO_TARGET_DIR", Path::new(&shared).join("benches"));
        }
        cargo
    }

    /// Runs `cargo build` with these arguments.
    pub fn build(self, environment: &Environment, arguments: &[&str]) -> Result<Artifacts> {
        let output =
            self.cargo(environment, "build").arg("--message-format=json-render-diagnostics").args(arguments).read()?;
        let messages = String::from_utf8_lossy(&output);
        Ok(Artifacts(messages.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()))
    }

    /// The folder that cargo builds in.
    pub fn target_folder(self) -> Result<PathBuf> {
        Ok(path(&self.metadata(&["--no-deps"])?["target_directory"]).context("cargo names no target folder")?.into())
    }

    /// What `cargo metadata` says with these arguments.
    pub fn metadata(self, arguments: &[&str]) -> Result<Value> {
        let output =
            self.cargo(&Environment::default(), "metadata").arg("--format-version=1").args(arguments).read()?;
        Ok(serde_json::from_slice(&output)?)
    }
}

/// What one build produced or found up to date.
pub struct Artifacts(Vec<Value>);

impl Artifacts {
    /// The folder that holds Scoria's shared library.
    pub fn library_folder(&self) -> Result<&Path> {
        let files =
            self.of_kind(Workspace::Root.manifest(), "cdylib").filter_map(|built| built["filenames"].as_array());
        let library = files.flatten().filter_map(path).find(|file| files::has_extension(file, &[DLL_EXTENSION]));
        library.and_then(Path::parent).context("cargo built no shared library")
    }

    /// The program of the package with this manifest.
    pub fn program(&self, manifest: PathBuf) -> Result<&Path> {
        self.of_kind(manifest, "bin").find_map(|built| path(&built["executable"])).context("cargo built no program")
    }

    /// The name and the program of each integration test of the packages with these manifests, sorted.
    pub fn tests_of(&self, manifests: &[&str]) -> Vec<(&str, &Path)> {
        let built = manifests.iter().flat_map(|manifest| self.of_kind(files::root().join(manifest), "test"));
        let mut programs: Vec<_> =
            built.filter_map(|built| built["target"]["name"].as_str().zip(path(&built["executable"]))).collect();
        programs.sort();
        programs
    }

    /// The name and the file of each crate that a package of the root workspace uses.
    pub fn dependencies_of(&self, package: &str) -> Result<Vec<(String, &Path)>> {
        let metadata = Workspace::Root.metadata(&["--filter-platform=host-tuple"])?;
        let nodes = metadata["resolve"]["nodes"].as_array().context("cargo resolves no packages")?;
        let is_wanted = |node: &&Value| node["id"].as_str().is_some_and(|id| id.contains(&format!("#{package}@")));
        let dependencies = nodes.iter().find(is_wanted).and_then(|node| node["deps"].as_array());
        let library_of = |dependency: &Value| {
            let built = self.0.iter().filter(|built| built["package_id"] == dependency["pkg"]);
            let mut files = built.filter_map(|built| built["filenames"].as_array()).flatten().filter_map(path);
            let library = files.find(|file| files::has_extension(file, &["rlib"]))?;
            Some((dependency["name"].as_str()?.to_owned(), library))
        };
        Ok(dependencies.with_context(|| format!("there is no {package}"))?.iter().filter_map(library_of).collect())
    }

    fn of_kind(&self, manifest: PathBuf, kind: &'static str) -> impl Iterator<Item = &Value> {
        self.0.iter().filter(move |built| {
            path(&built["manifest_path"]) == Some(&manifest)
                && built["target"]["kind"].as_array().is_some_and(|kinds| kinds.iter().any(|found| found == kind))
        })
    }
}

fn path(value: &Value) -> Option<&Path> {
    value.as_str().map(Path::new)
}
