//! The Rust tests. They use the debug library, for its assertions and overflow checks.

use std::process::Command;

use anyhow::{Result, ensure};

use super::report::Report;
use super::scope::Scope;
use crate::cargo::Workspace;
use crate::debug;
use crate::environment::Environment;
use crate::process::Run;
use crate::setup::system;
use crate::xvfb::XVFB;

/// Runs all of them on the pinned lavapipe, and elsewhere the integration tests of the library and the program.
pub fn run(report: &mut Report, scope: &Scope) -> Result<()> {
    system::require(&[XVFB])?;
    let Some(built) = report.step("cargo build", || debug::everything(&scope.environment)) else { return Ok(()) };
    let integration_tests = built.tests_of(&["Cargo.toml", "cli/Cargo.toml"]);
    ensure!(!integration_tests.is_empty(), "there are no integration tests");
    let library = built.library_folder()?.join("libscoria.so");
    let built_at = library.metadata()?.modified()?;
    for setting in scope.settings()? {
        if setting.is_first() {
            report.step("lavapipe: cargo test", || cargo_test(&setting.environment).args(["--", "--quiet"]).run());
            continue;
        }
        for (name, _) in &integration_tests {
            report.step(&format!("{}: {name}", setting.name), || {
                cargo_test(&setting.environment).args(["--quiet", "--test", name]).run()
            });
        }
    }
    report.step("no command has built the library again", || {
        debug::library(&scope.environment)?;
        ensure!(library.metadata()?.modified()? == built_at, "a source was edited, or two commands' builds differ");
        Ok(())
    });
    Ok(())
}

/// Runs the tests of limits that take gigabytes, one at a time.
pub fn heavy_limits(report: &mut Report, scope: &Scope) -> Result<()> {
    let arguments = ["--test=limits", "--", "--ignored", "--test-threads=1"];
    report.step("the heavy limits", || cargo_test(&scope.environment).args(arguments).run());
    Ok(())
}

fn cargo_test(environment: &Environment) -> Command {
    let mut cargo = Workspace::Root.cargo(environment, "test");
    cargo.args(["--workspace", "--no-fail-fast"]);
    cargo
}
