//! `cargo xtask endure`: the tests of `tests/faults/` that are too long for every run.

use anyhow::Result;

use crate::cargo::Workspace;
use crate::environment::{Driver, Environment};
use crate::process::Run;
use crate::setup::Tools;

/// Runs those whose names hold one of the filters, or all of them.
pub fn run(driver: Driver, strict: bool, filters: &[String]) -> Result<()> {
    let environment = Environment::for_tests(&Tools::install()?, driver, strict)?;
    let arguments = ["--workspace", "--test=faults", "--", "--ignored", "--nocapture", "--test-threads=1"];
    Workspace::Root.cargo(&environment, "test").args(arguments).args(filters).run()
}
