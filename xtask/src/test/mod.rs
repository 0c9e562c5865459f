//! `cargo xtask test`: every check and test.
//!
//! A failed step does not stop the later ones; the failures are listed at the end. Nothing that is missing is skipped.

mod capture;
mod cpp;
mod csharp;
mod csharp_colors;
mod csharp_features;
mod csharp_layouts;
mod csharp_sample;
mod docs;
mod imports;
mod lints;
mod misuse;
mod packages;
mod page;
mod programs;
mod report;
mod screen;

use anyhow::{Result, ensure};

use self::report::Report;
use crate::environment::{Driver, Environment};
use crate::setup::{Tools, system};
use crate::{bench, generate, xvfb};

/// Runs some steps. The environment is that of the newer lavapipe, in normal mode.
type Group = fn(&mut Report, &Tools, &Environment) -> Result<()>;

const GROUPS: &[(&str, Group)] = &[
    // The quickest to fail come first.
    ("lints", static_checks),
    ("docs", docs::run),
    ("programs", programs::run),
    ("page", page::run),
    ("misuse", misuse::run),
    ("cpp", cpp::run),
    ("screen", screen::run),
    ("csharp", csharp::run),
    ("hosts", benchmark_hosts),
    ("packages", packages::run),
];

/// Sets up, then runs the groups with these names, or all of them.
pub fn run(names: &[String]) -> Result<()> {
    let known: Vec<_> = GROUPS.iter().map(|&(name, _)| name).collect();
    for name in names {
        ensure!(known.contains(&name.as_str()), "there is no group `{name}`; the groups are: {}", known.join(", "));
    }
    let tools = Tools::install()?;
    system::require(&[system::COMPILERS, system::LAVAPIPE, xvfb::XVFB])?;
    let environment = Environment::for_tests(&tools, Driver::Lavapipe, false)?;
    let mut report = Report::default();
    for &(name, group) in GROUPS.iter().filter(|(name, _)| names.is_empty() || names.iter().any(|given| given == name))
    {
        if let Err(error) = group(&mut report, &tools, &environment) {
            report.step(name, || Err::<(), _>(error));
        }
    }
    report.finish()
}

fn static_checks(report: &mut Report, tools: &Tools, environment: &Environment) -> Result<()> {
    lints::rust(report, environment);
    report.step("generated files", || generate::run(tools, true));
    report.step("import direction", imports::check);
    lints::header(report, environment);
    Ok(())
}

fn benchmark_hosts(report: &mut Report, tools: &Tools, environment: &Environment) -> Result<()> {
    report.step("the benchmark's hosts agree", || bench::try_hosts(tools, environment));
    Ok(())
}
