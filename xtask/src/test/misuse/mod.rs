//! The C boundary: the ABI check, and the sweep of bad arguments in `tests/misuse/`, with the debug library.

mod declarations;

use anyhow::Result;

use super::report::Report;
use crate::cargo::Workspace;
use crate::environment::{Driver, Environment};
use crate::native::Program;
use crate::process::Run;
use crate::setup::{Tools, system};
use crate::xvfb::Xvfb;
use crate::{abi, files, generate};

/// Runs the group. `first` is the environment of the newer lavapipe in normal mode.
pub fn run(report: &mut Report, tools: &Tools, first: &Environment) -> Result<()> {
    system::require(&[system::XLIB, system::VULKAN])?;
    let built = Workspace::Root.build(first, &["--package=scoria-render"])?;
    let library = built.library_folder()?;
    report.step("the ABI is that of tests/abi.txt", || abi::check(first, library));

    let out = files::root().join("out/test/misuse");
    let generated = out.join("generated/declarations.inc");
    let declarations = declarations::generate(&generate::c_api()?)?;
    if !files::holds(&generated, &declarations) {
        files::write(&generated, declarations)?;
    }
    let sweep = Program::sweep(&out.join("generated"))?.build(first, library)?;

    let xvfb = Xvfb::start(&["-screen", "0", "64x64x24"])?;
    for driver in Driver::all(tools)? {
        // The older driver is the one that lacks features, so it also gets the lowest limits.
        let mut sweep = Environment::for_tests(tools, driver, driver == Driver::Old)?.command(&sweep);
        sweep.current_dir(files::root()).env("DISPLAY", &xvfb.display);
        report.step(&format!("{}: bad arguments to every function", driver.name()), || sweep.run());
    }
    Ok(())
}
