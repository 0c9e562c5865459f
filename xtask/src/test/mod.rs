//! `cargo xtask test`: every check and test.
//!
//! A failed step does not stop the later ones; the failures are listed at the end. Nothing that is missing is skipped.

mod imports;
mod lints;
mod programs;
mod report;

use anyhow::Result;

use self::report::Report;
use crate::environment::{Driver, Environment};
use crate::generate;
use crate::setup::{Tools, system};

/// Sets up, then runs every step.
pub fn run() -> Result<()> {
    let tools = Tools::install()?;
    system::require(&[system::COMPILERS, system::LAVAPIPE])?;
    let environment = Environment::for_tests(&tools, Driver::Lavapipe, false)?;
    let mut report = Report::default();

    lints::rust(&mut report, &environment);
    report.step("generated files", || generate::run(&tools, true));
    report.step("import direction", imports::check);
    lints::header(&mut report, &environment);
    programs::run(&mut report, &tools, &environment)?;

    report.finish()
}
