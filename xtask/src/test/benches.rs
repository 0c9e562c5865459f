//! The benchmarks' workspace: its lints, and a moment of each suite and host, in which all must draw the same pixels.

use anyhow::Result;

use super::lints;
use super::report::Report;
use super::scope::Scope;
use crate::cargo::Workspace;
use crate::process::Run;
use crate::{bench, debug};

/// Runs the group.
pub fn run(report: &mut Report, scope: &Scope) -> Result<()> {
    let environment = &scope.environment;
    lints::format_and_lint(report, environment, Workspace::Benches);
    report.step("cargo test", || Workspace::Benches.cargo(environment, "test").run());
    report.step("the hosts agree", || hosts_agree(scope));
    Ok(())
}

/// Runs each kind of case that has a host, unoptimised.
fn hosts_agree(Scope { tools, environment, .. }: &Scope) -> Result<()> {
    let mut bench = environment.command(bench::program(environment, "dev")?);
    bench::add_hosts(&mut bench, tools, environment, &debug::library(environment)?)?;

    let cases = ["10k-moving10", "set-transform", "set-enabled", "set-layer", "set-color", "1k-changing", "image"];
    let subjects = ["c", "cpp", "csharp", "bulk"].map(String::from).into_iter();
    let painters = ["per-draw-values", "by-name", "by-id", "by-handle", "bulk"].map(|way| format!("csharp-{way}"));
    bench.args(subjects.chain(painters).map(|subject| format!("--subject={subject}")));
    bench.arg("--frames=1").args(cases.map(|case| format!("--case={case}"))).read().map(drop)
}
