//! Holds the manual to the product: its code compiles, its first programs run, and its links and names lead somewhere.
//!
//! Each check also reads `tests/docs/broken.md`, and must find the fault that is planted there for it.

mod code;
mod fragments;
mod page;
mod programs;
mod prose;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use self::page::Page;
use super::report::Report;
use super::scope::Scope;
use crate::dotnet::Dotnet;
use crate::environment::Environment;
use crate::{debug, files};

/// A manual, and what the checks work with.
struct Manual<'a> {
    /// The folder that holds its `docs/` and `tests/docs/`.
    tree: PathBuf,
    environment: &'a Environment,
    dotnet: Dotnet,
    /// The folder of the debug library, and of the `scoria` program.
    library: PathBuf,
}

impl<'a> Manual<'a> {
    /// Also returns its pages, whose whole files are then written out.
    fn open(tree: &Path, scope: &'a Scope) -> Result<(Self, Vec<Page>)> {
        let (environment, dotnet) = (&scope.environment, Dotnet::new(&scope.tools));
        let manual = Self { tree: tree.into(), environment, dotnet, library: debug::library(environment)? };
        files::remove(&manual.scratch())?;
        let top = files::list(tree)?.into_iter().filter(|path| files::has_extension(path, &["md"]));
        let paths = top.chain(files::find(&tree.join("docs"), &["md"])?);
        let pages = paths.map(|path| manual.page(path)).collect::<Result<_>>()?;
        Ok((manual, pages))
    }

    fn page(&self, path: PathBuf) -> Result<Page> {
        let page = Page::read(path, &self.scratch())?;
        page.write_files().map(|()| page)
    }

    /// A file of its `tests/docs/`.
    fn given(&self, name: &str) -> PathBuf {
        self.tree.join("tests/docs").join(name)
    }

    /// The folder for all that is made from the pages.
    fn scratch(&self) -> PathBuf {
        self.tree.join("out/test/docs")
    }
}

type Check = fn(&Manual, &[Page]) -> Result<()>;

const PROSE_CHECKS: [(&str, Check); 4] = [
    ("links", prose::links),
    ("anchors", prose::anchors),
    ("names", prose::names),
    ("no block is left out", code::none_is_left_out),
];

const CODE_CHECKS: [(&str, Check); 7] = [
    ("C", code::c),
    ("C++", code::cpp),
    ("GLSL", code::glsl),
    ("HLSL", code::hlsl),
    ("shader descriptions", code::descriptions),
    ("pipeline assets", code::assets),
    ("C#", code::csharp),
];

/// Runs the group.
pub fn run(report: &mut Report, scope: &Scope) -> Result<()> {
    let (manual, pages) = Manual::open(&files::root(), scope)?;
    let broken = [manual.page(manual.given("broken.md"))?];
    for (name, check) in PROSE_CHECKS.into_iter().chain(CODE_CHECKS) {
        report.step(name, || {
            let fault = format!("{:#}", check(&manual, &broken).err().context("it passes tests/docs/broken.md")?);
            ensure!(fault.contains("planted"), "it refuses tests/docs/broken.md for the wrong reason: {fault}");
            check(&manual, &pages)
        });
    }
    report.step("the first programs draw", || programs::draw(&manual, &pages));
    Ok(())
}

/// Holds the code in a release's manual, which lies in `tree`, to today's product.
pub fn run_released(report: &mut Report, scope: &Scope, tree: &Path) -> Result<()> {
    let (manual, pages) = Manual::open(tree, scope)?;
    for (name, check) in CODE_CHECKS {
        report.step(&format!("the manual's {name}"), || check(&manual, &pages));
    }
    report.step("the manual's first programs draw", || programs::draw(&manual, &pages));
    Ok(())
}

/// Fails with all the faults, one below the other.
fn all(results: impl IntoIterator<Item = Result<()>>) -> Result<()> {
    let faults: Vec<_> = results.into_iter().filter_map(Result::err).map(|fault| format!("\n{fault:#}")).collect();
    ensure!(faults.is_empty(), faults.concat());
    Ok(())
}
