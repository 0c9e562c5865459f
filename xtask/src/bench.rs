//! `cargo xtask bench`: builds the benchmarks' workspace, and hands over to its program.

use std::ffi::OsString;

use anyhow::Result;

use crate::cargo::Workspace;
use crate::environment::Environment;
use crate::process::Run;
use crate::setup::Tools;

/// Runs `scoria-bench` with these arguments, in the caller's working directory.
pub fn run(arguments: &[OsString]) -> Result<()> {
    let tools = Tools::install()?;
    let environment = Environment::for_benchmarks(&tools)?;
    let built = Workspace::Benches.build(&environment, &["--release", "--bin", "scoria-bench"])?;
    let program = built.program(Workspace::Benches.manifest())?;
    environment.command(program).args(arguments).hand_over()
}
