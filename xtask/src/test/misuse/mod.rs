//! The C boundary: the ABI check, and the sweep of bad arguments in `tests/misuse/`, with the debug library.

mod declarations;

use anyhow::Result;

use super::report::Report;
use super::scope::{Scope, Setting};
use crate::environment::Driver;
use crate::native::Program;
use crate::process::Run;
use crate::setup::system;
use crate::xvfb::Xvfb;
use crate::{abi, debug, files, generate};

/// Runs the group.
pub fn run(report: &mut Report, scope: &Scope) -> Result<()> {
    system::require(&[system::XLIB])?;
    let (first, library) = (&scope.environment, &debug::library(&scope.environment)?);
    report.step("the ABI is that of tests/abi.txt", || abi::check(first, library));

    let out = files::root().join("out/test/misuse");
    let generated = out.join("generated/declarations.inc");
    let declarations = declarations::generate(&generate::c_api()?)?;
    if !files::holds(&generated, &declarations) {
        files::write(&generated, declarations)?;
    }
    let sweep = Program::sweep(&out.join("generated"))?.build(first, library)?;

    let xvfb = Xvfb::start(&["-screen", "0", "64x64x24"])?;
    for Setting { driver, .. } in scope.drivers()? {
        // The older lavapipe lacks features, so it also gets the lowest limits.
        let setting = scope.setting(driver, driver == Driver::Old)?;
        let mut sweep = setting.environment.command(&sweep);
        sweep.current_dir(files::root()).env("DISPLAY", &xvfb.display);
        report.step(&format!("{}: bad arguments to every function", setting.name), || sweep.run());
    }
    Ok(())
}
