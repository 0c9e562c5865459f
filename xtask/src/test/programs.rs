//! Runs the Rust tests, the C tests and the samples, on every driver, in normal and in strict mode.
//!
//! All of them use the debug library, for its assertions and overflow checks.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use super::report::Report;
use crate::cargo::Workspace;
use crate::environment::{Driver, Environment};
use crate::native::Program;
use crate::process::Run;
use crate::samples::{self, Sample};
use crate::setup::Tools;
use crate::{city, files};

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
    report.step("generate the city", || city::generate(first));
    let deferred = build_sample(report, first, library, "deferred");

    let gpu = Environment::has_gpu(tools)?.then_some(Driver::Gpu);
    for driver in [Driver::Lavapipe, Driver::Old].into_iter().chain(gpu) {
        for (strict, mode) in [(false, "normal"), (true, "strict")] {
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
            if !strict {
                let out = files::root().join("out/test").join(driver.name());
                if let Some(minimal) = &minimal {
                    step(minimal, &|minimal| run_validated(minimal, &out.join("minimal.log")));
                }
                if let Some(deferred) = &deferred {
                    let arguments = [samples::out_argument(&out)?, "--size=320x180".into()];
                    step(deferred, &|deferred| run_deferred(deferred.args(&arguments), &out));
                }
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

fn build_sample(report: &mut Report, environment: &Environment, library: &Path, name: &str) -> Option<PathBuf> {
    report.step(&format!("build the sample {name}"), || match Sample::find(name)? {
        Sample::Native(program) => program.build(environment, library),
        Sample::Rust(_) => bail!("it is not written in C or C++"),
    })
}

/// Runs the deferred sample, and requires each of its pictures to show something. Their pixels are stored
/// uncompressed, so a blank one holds few distinct bytes.
fn run_deferred(deferred: &mut Command, out: &Path) -> Result<()> {
    let pictures = ["lit.png", "albedo.png", "normal.png", "depth.png"].map(|name| out.join(name));
    pictures.iter().try_for_each(|picture| files::remove(picture))?;
    run_validated(deferred, &out.join("deferred.log"))?;
    for picture in pictures {
        let bytes = std::fs::read(&picture).with_context(|| format!("cannot read {}", picture.display()))?;
        let distinct = bytes.iter().collect::<HashSet<_>>().len();
        ensure!(distinct > 100, "{} is blank: it has {distinct} distinct bytes", picture.display());
    }
    Ok(())
}

/// Runs a program with the validation layer forced on, and fails on any message.
///
/// The layer writes to `log`. It creates that file when it starts, which proves that the loader found it.
pub fn run_validated(program: &mut Command, log: &Path) -> Result<()> {
    files::remove(log)?;
    log.parent().map_or(Ok(()), files::create_folder)?;
    let outcome = program
        .env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")
        .env("VK_LAYER_REPORT_FLAGS", "error,warn,perf")
        .env("VK_LAYER_DEBUG_ACTION", "VK_DBG_LAYER_ACTION_LOG_MSG")
        .env("VK_LAYER_LOG_FILENAME", log)
        .run();
    let messages = files::read(log).context("the validation layer did not start");
    if let Ok(messages) = &messages {
        ensure!(messages.is_empty(), "the validation layer reported:\n{messages}");
    }
    outcome.and(messages.map(drop))
}
