//! The samples and the manual of each release, taken from git's history, built and run on today's library.
//!
//! They get what their users get by upgrading: today's headers, C# bindings, shader includes and `scoria` program.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::report::Report;
use super::scope::Scope;
use super::{docs, samples};
use crate::cargo::Workspace;
use crate::city::{self, City};
use crate::process::Run;
use crate::samples::{Host, Sample};
use crate::setup::system;
use crate::{debug, dist, files};

/// Each release whose programs must still work, and its commit.
const RELEASES: [(&str, &str); 1] = [("0.1.0", "c6ddcc5")];

/// Runs the group.
pub fn run(report: &mut Report, scope: &Scope) -> Result<()> {
    system::require(&[system::GIT])?;
    let library = debug::library(&scope.environment)?;
    for (version, commit) in RELEASES {
        let Some(tree) = report.step(&format!("unpack {version}"), || unpack(version, commit)) else { continue };
        let city = City::of(&tree);
        city.generate(&scope.environment)?;
        let environment = scope.environment.clone().set(city::VARIABLE, city.folder);
        for (name, draws) in samples::PICTURES {
            report.step(&format!("the sample {name}"), || {
                let program = match Sample::find(&tree, name) {
                    Ok(Sample::Native(Host::Compiled(program))) => {
                        program.unoptimised().build(&environment, &library)?
                    }
                    _ => samples::build(&tree, &renamed(name, version), &environment, &library)?,
                };
                draws(&environment, &program, &tree.join("out/test").join(name))
            });
        }
        report.step("the sample viewer, with its tests", || test_viewer(scope, &tree));
        docs::run_released(report, scope, &tree)?;
    }
    Ok(())
}

/// Returns the folder of the release's files, which refer to today's bindings and crate.
fn unpack(version: &str, commit: &str) -> Result<PathBuf> {
    let tree = files::root().join("out/test/released").join(version);
    let archive = Command::new("git").current_dir(files::root()).args(["archive", commit]).read();
    let archive = archive.context("the checkout lacks that commit; a shallow clone needs `git fetch --unshallow`")?;
    files::remove(&tree)?;
    files::create_folder(&tree)?;
    Command::new("tar").arg("-xC").arg(&tree).feed(&archive)?;

    let props = "bindings/csharp/Directory.Build.props";
    files::remove(&tree.join("bindings"))?;
    let import = r#"<Project><Import Project="$(MSBuildThisFileDirectory)../../../../../../{}" /></Project>"#;
    files::write(&tree.join(props), import.replace("{}", props))?;
    replace(&tree.join("tests/docs/Docs.csproj"), "$(ScoriaRoot)out/", "../../out/")?;
    // C# projects are built to folders that are named after them, where today's are too.
    for project in files::find(&tree, &["csproj"])? {
        std::fs::rename(&project, project.with_file_name(renamed(&files::name(&project), version)))?;
    }
    replace(&tree.join("samples/viewer/Cargo.toml"), r#"path = "../..""#, &format!("path = {:?}", files::root()))?;
    Ok(tree)
}

fn renamed(project: &str, version: &str) -> String {
    format!("v{}-{project}", version.replace('.', "-"))
}

fn replace(file: &Path, from: &str, to: &str) -> Result<()> {
    let text = files::read(file)?;
    ensure!(text.contains(from), "{} lacks {from}", files::shown(file));
    files::write(file, text.replace(from, to))
}

fn test_viewer(scope: &Scope, tree: &Path) -> Result<()> {
    let mut cargo = Workspace::cargo_for(&tree.join("samples/viewer/Cargo.toml"), &scope.environment, "test");
    cargo.arg("--target-dir").arg(dist::work_folder()?.join("released"));
    cargo.args([r#"--config=profile.dev.package."*".opt-level=0"#, "--test=viewer", "--", "--quiet"]).run()
}
