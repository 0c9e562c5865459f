//! The tests of the C API in `tests/c/`, with the debug library.

use anyhow::{Result, ensure};

use super::report::Report;
use super::scope::Scope;
use crate::native::Program;
use crate::process::Run;
use crate::{debug, files};

/// Runs the group.
pub fn run(report: &mut Report, scope: &Scope) -> Result<()> {
    let (library, settings) = (debug::library(&scope.environment)?, scope.settings()?);
    let tests = Program::each_c_file(&files::root().join("tests/c"))?;
    ensure!(!tests.is_empty(), "there are no C tests");
    for test in tests {
        let name = test.name();
        let Some(program) = report.step(&format!("build {name}.c"), || test.build(&scope.environment, &library)) else {
            continue;
        };
        for setting in &settings {
            let mut command = setting.environment.command(&program);
            report.step(&format!("{}: {name}", setting.name), || command.current_dir(files::root()).run());
        }
    }
    Ok(())
}
