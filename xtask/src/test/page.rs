//! A capture's HTML page: lints and type-checks its script, and uses what `scoria report` makes in headless Chromium.

use anyhow::Result;

use super::report::Report;
use crate::cargo::Workspace;
use crate::environment::Environment;
use crate::files;
use crate::process::{Run, is_installed};
use crate::setup::system::{self, Package};
use crate::setup::{Tools, WebTools};

const CHROMIUM: Package = Package { what: "Chromium", debian: "chromium", is_present: || is_installed("chromium") };

/// Runs the group. It leaves screenshots in `out/test/page/`.
pub fn run(report: &mut Report, _: &Tools, first: &Environment) -> Result<()> {
    let web = WebTools::install()?;
    system::require(&[CHROMIUM])?;
    report.step("biome", || web.command("biome")?.args(["check", "--error-on-warnings"]).run());
    report.step("tsc", || web.command("tsc")?.args(["--project", "src/capture/page/jsconfig.json"]).run());

    let built = Workspace::Root.build(first, &["--package=scoria-render", "--package=scoria-cli"])?;
    let scoria = built.program(files::root().join("cli/Cargo.toml"))?;
    report.step("the page in Chromium", || {
        web.command("playwright")?.args(["test", "--config=tests/page"]).env("SCORIA", scoria).run()
    });
    Ok(())
}
