//! A capture's HTML page: lints and type-checks its script, and uses what `scoria report` makes in headless Chromium.

use anyhow::Result;

use super::report::Report;
use super::scope::Scope;
use crate::debug;
use crate::process::{Run, is_installed};
use crate::setup::WebTools;
use crate::setup::system::{self, Package};

const CHROMIUM: Package = Package { what: "Chromium", debian: "chromium", is_present: || is_installed("chromium") };

/// Runs the group. It leaves screenshots in `out/test/page/`.
pub fn run(report: &mut Report, scope: &Scope) -> Result<()> {
    let web = WebTools::install()?;
    system::require(&[CHROMIUM])?;
    report.step("biome", || web.command("biome")?.args(["check", "--error-on-warnings"]).run());
    report.step("tsc", || web.command("tsc")?.args(["--project", "src/capture/page/jsconfig.json"]).run());

    let scoria = debug::library(&scope.environment)?.join("scoria");
    report.step("the page in Chromium", || {
        web.command("playwright")?.args(["test", "--config=tests/page"]).env("SCORIA", scoria).run()
    });
    Ok(())
}
