//! Holds the manual to the product: its code compiles, its first programs run, and its links and names lead somewhere.
//!
//! Each check also reads `tests/docs/broken.md`, and must find the fault that is planted there for it.

mod code;
mod fragments;
mod page;
mod programs;
mod prose;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use self::page::Page;
use super::report::Report;
use crate::cargo::Workspace;
use crate::dotnet::Dotnet;
use crate::environment::Environment;
use crate::files;
use crate::setup::Tools;

/// What the checks work with.
struct Kit<'a> {
    environment: &'a Environment,
    dotnet: Dotnet,
    /// The folder of the library, and of the `scoria` program.
    library: PathBuf,
}

type Check = fn(&Kit, &[Page]) -> Result<()>;

const CHECKS: [(&str, Check); 11] = [
    ("links", prose::links),
    ("anchors", prose::anchors),
    ("names", prose::names),
    ("no block is left out", code::none_is_left_out),
    ("C", code::c),
    ("C++", code::cpp),
    ("GLSL", code::glsl),
    ("HLSL", code::hlsl),
    ("shader descriptions", code::descriptions),
    ("pipeline assets", code::assets),
    ("C#", code::csharp),
];

/// Runs the group, with the debug library.
pub fn run(report: &mut Report, tools: &Tools, environment: &Environment) -> Result<()> {
    let built = Workspace::Root.build(environment, &["--package=scoria-render", "--package=scoria-cli"])?;
    let kit = Kit { environment, dotnet: Dotnet::new(tools), library: built.library_folder()?.into() };
    let top = files::list(&files::root())?.into_iter().filter(|path| files::has_extension(path, &["md"]));
    let paths = top.chain(files::find(&files::root().join("docs"), &["md"])?);
    let pages = paths.map(Page::read).collect::<Result<Vec<_>>>()?;
    let broken = [Page::read(given("broken.md"))?];

    files::remove(&scratch())?;
    pages.iter().chain(&broken).try_for_each(Page::write_files)?;
    for (name, check) in CHECKS {
        report.step(&format!("docs: {name}"), || {
            let fault = format!("{:#}", check(&kit, &broken).err().context("it passes tests/docs/broken.md")?);
            ensure!(fault.contains("planted"), "it refuses tests/docs/broken.md for the wrong reason: {fault}");
            check(&kit, &pages)
        });
    }
    report.step("docs: the first programs draw", || programs::draw(&kit, &pages));
    Ok(())
}

/// A file of `tests/docs/`.
fn given(name: &str) -> PathBuf {
    files::root().join("tests/docs").join(name)
}

/// The folder for all that is made from the pages.
fn scratch() -> PathBuf {
    files::root().join("out/test/docs")
}

/// Fails with all the faults, one below the other.
fn all(results: impl IntoIterator<Item = Result<()>>) -> Result<()> {
    let faults: Vec<_> = results.into_iter().filter_map(Result::err).map(|fault| format!("\n{fault:#}")).collect();
    ensure!(faults.is_empty(), faults.concat());
    Ok(())
}
