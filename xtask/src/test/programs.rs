//! Runs the Rust tests, the C tests and the C sample, on every driver, in normal and in strict mode.
//!
//! All of them use the debug library, for its assertions and overflow checks.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use super::capture;
use super::report::Report;
use crate::cargo::Workspace;
use crate::environment::{Driver, Environment};
use crate::files;
use crate::native::Program;
use crate::process::Run;
use crate::samples::Sample;
use crate::setup::Tools;

/// Builds everything once, then runs it. `first` is the environment of the newer lavapipe in normal mode.
pub fn run(report: &mut Report, tools: &Tools, first: &Environment) -> Result<()> {
    let Some(built) = report.step("cargo build", || Workspace::Root.build(first, &["--workspace", "--all-targets"]))
    else {
        return Ok(());
    };
    report.step("cargo test", || Workspace::Root.cargo(first, "test").args(["--workspace", "--no-fail-fast"]).run());
    report.step("cargo test: benches", || Workspace::Benches.cargo(first, "test").run());

    let library = built.library_folder()?;
    let rust_tests = report.step("find the integration tests", || some(built.integration_tests())).unwrap_or_default();
    let c_tests = build_c_tests(report, first, library);
    let minimal = build_sample(report, first, library, "minimal");
    if let Some(minimal) = &minimal {
        capture::shows_something(report, first, minimal, &[]);
    }

    for driver in Driver::all(tools)? {
        for (strict, mode) in Environment::MODES {
            let environment = Environment::for_tests(tools, driver, strict)?;
            let mut step = |program: &Path, run: &dyn Fn(&mut Command) -> Result<()>| {
                // As under `cargo test`, programs start in the checkout's top folder and are told where that is.
                let mut command = environment.command(program);
                command.current_dir(files::root()).env("CARGO_MANIFEST_DIR", files::root());
                report.step(&format!("{}, {mode}: {}", driver.name(), files::name(program)), || run(&mut command));
            };

            let ran_under_cargo = driver == Driver::Lavapipe && !strict;
            if !ran_under_cargo {
                rust_tests.iter().for_each(|test| step(test, &|test| test.arg("--quiet").run()));
            }
            c_tests.iter().for_each(|test| step(test, &Command::run));
            if let (Some(minimal), false) = (&minimal, strict) {
                let log = files::root().join("out/test").join(driver.name()).join("minimal.log");
                step(minimal, &|minimal| run_validated(minimal, &log));
            }
        }
    }
    Ok(())
}

fn some<T>(tests: Vec<T>) -> Result<Vec<T>> {
    ensure!(!tests.is_empty(), "there are none");
    Ok(tests)
}

fn build_c_tests(report: &mut Report, environment: &Environment, library: &Path) -> Vec<PathBuf> {
    let tests = report.step("find the C tests", || some(Program::each_c_file(&files::root().join("tests/c"))?));
    let build = |test: Program| report.step(&format!("build {}.c", test.name()), || test.build(environment, library));
    tests.into_iter().flatten().filter_map(build).collect()
}

/// Builds a C or C++ sample, as a step.
pub fn build_sample(report: &mut Report, environment: &Environment, library: &Path, name: &str) -> Option<PathBuf> {
    report.step(&format!("build the sample {name}"), || match Sample::find(name)? {
        Sample::Native(program) => program.build(environment, library),
        Sample::Rust(_) => bail!("it is not written in C or C++"),
    })
}

/// Runs a program with the validation layer forced on, and fails on any message.
pub fn run_validated(program: &mut Command, log: &Path) -> Result<()> {
    validated(program, log, Command::run)
}

/// The same, for a program that `run` starts and sees to its end.
///
/// The layer writes to `log`. It creates that file when it starts, which proves that the loader found it.
pub fn validated(program: &mut Command, log: &Path, run: impl FnOnce(&mut Command) -> Result<()>) -> Result<()> {
    files::remove(log)?;
    log.parent().map_or(Ok(()), files::create_folder)?;
    program
        .env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")
        .env("VK_LAYER_REPORT_FLAGS", "error,warn,perf")
        .env("VK_LAYER_DEBUG_ACTION", "VK_DBG_LAYER_ACTION_LOG_MSG")
        .env("VK_LAYER_LOG_FILENAME", log);
    let outcome = run(program);
    let messages = files::read(log).context("the validation layer did not start");
    if let Ok(messages) = &messages {
        ensure!(messages.is_empty(), "the validation layer reported:\n{messages}");
    }
    outcome.and(messages.map(drop))
}
