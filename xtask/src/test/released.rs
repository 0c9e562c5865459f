//! The samples and the manual of each release, taken from git's history, built and run on today's library.
//!
//! They get what their users get by upgrading: today's headers, C# bindings, shader includes and `scoria` program.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::report::Report;
use super::scope::Scope;
use super::screen::picture::Picture;
use super::validation::run_validated;
use super::{docs, samples};
use crate::city::{self, City};
use crate::environment::Environment;
use crate::process::Run;
use crate::samples::{Host, Sample, out_argument};
use crate::setup::system;
use crate::{debug, files};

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
        report.step("the sample viewer", || viewer_draws(&environment, &tree));
        docs::run_released(report, scope, &tree)?;
    }
    Ok(())
}

/// Returns the folder of the release's files, which refer to today's C# bindings.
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

/// Compiles it against the crates of today's debug build, which cargo would build anew for another workspace.
fn viewer_draws(environment: &Environment, tree: &Path) -> Result<()> {
    let (built, out) = (debug::everything(environment)?, tree.join("out/test/viewer"));
    let (sources, program) = (tree.join("samples/viewer"), out.join("viewer"));
    files::create_folder(&out)?;
    let mut rustc = environment.command("rustc");
    rustc.args(["--edition=2024", "--cap-lints=allow", "-o"]).arg(&program).arg(sources.join("src/main.rs"));
    rustc.arg("-L").arg(built.library_folder()?.join("deps"));
    for (name, library) in built.dependencies_of("scoria-viewer")? {
        rustc.arg(format!("--extern={name}={}", library.display()));
    }
    rustc.run()?;

    let mut viewer = environment.command(program);
    viewer.arg(tree.join("xtask/src/test/screen/corner.gltf")).arg(out_argument(&out)?).arg("--size=160x90");
    run_validated(&mut viewer, &out.join("validation.log"))?;
    for name in ["albedo.png", "lit.png"] {
        let colors = BTreeSet::from_iter(Picture::open(&out.join(name))?.pixels);
        ensure!(colors.len() > 2, "{name} has {} colours", colors.len());
    }
    Ok(())
}
