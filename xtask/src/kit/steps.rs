//! What the kit's script runs: a step for each test program and sample, or for each suite of the benchmarks.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::dotnet::FRAMEWORK;
use crate::environment::Environment;
use crate::files;
use crate::test::samples::{self, PICTURES};

/// The suite `api` is left out, since it opens windows.
const SUITES: [&str; 11] = [
    "frame",
    "game",
    "pipeline",
    "scale",
    "occlusion",
    "sorted",
    "batching",
    "crowd",
    "per-object",
    "hosts",
    "diagnostics",
];

/// Runs in an environment, with a folder for its pictures, and returns what it printed.
type Action = Box<dyn Fn(&Environment, &Path) -> Result<String> + Sync>;

pub struct Step {
    pub name: String,
    pub run: Action,
}

/// The longest come first. `filters` go to the Rust tests.
pub fn tests(filters: &[String]) -> Result<Vec<Step>> {
    let mut rust = files::list(&program("rust"))?;
    rust.sort_by_key(|test| !test.ends_with("gpu"));
    let native = [files::walk(&program("native/tests/c"))?, files::walk(&program("native/tests/cpp"))?].concat();

    let mut steps = Vec::new();
    for test in rust {
        // The tests that are left out render nothing, and need make and ninja.
        let options = ["--quiet", "--skip=sources::"].map(String::from);
        steps.push(test_step("rust", test, [&options, filters].concat()));
    }
    for (name, draws) in PICTURES {
        let found = [files::walk(&program("native/samples"))?, files::walk(&program("dotnet"))?].concat();
        let sample = found.into_iter().find(|file| file.ends_with(name)).with_context(|| format!("no {name}"))?;
        steps.push(picture_step(&format!("samples/{name}"), draws, sample));
    }
    steps.push(picture_step("cpp/crowd", samples::crowd::run_tests, program("native/tests/crowd/crowd")));
    for test in native {
        steps.push(test_step(if test.starts_with(program("native/tests/c")) { "c" } else { "cpp" }, test, vec![]));
    }
    steps.push(test_step("csharp", program(&format!("dotnet/Tests/{FRAMEWORK}/Tests")), vec![]));
    Ok(steps)
}

/// The most telling come first. `arguments` go to each.
pub fn benchmarks(arguments: &[String]) -> Vec<Step> {
    let step = |suite: &'static str| {
        let arguments = arguments.to_vec();
        let run = move |environment: &Environment, out: &Path| {
            output_of(environment.command(program("scoria-bench")).arg(suite).args(&arguments).arg("--images").arg(out))
        };
        Step { name: suite.into(), run: Box::new(run) }
    };
    SUITES.map(step).into()
}

/// A file of the kit's `programs/`.
pub fn program(name: &str) -> PathBuf {
    files::root().join("programs").join(name)
}

/// Runs a command, and returns all that it printed. That is also in the error where it fails.
pub fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    ensure!(output.status.success(), "{said}\nIt ended with {}.", output.status);
    Ok(said)
}

fn test_step(language: &str, test: PathBuf, arguments: Vec<String>) -> Step {
    let name = format!("{language}/{}", files::name(&test).to_lowercase());
    Step { name, run: Box::new(move |environment, _| output_of(environment.command(&test).args(&arguments))) }
}

fn picture_step(name: &str, draws: samples::Draws, program: PathBuf) -> Step {
    let run = move |environment: &Environment, out: &Path| draws(environment, &program, out).map(|()| String::new());
    Step { name: name.into(), run: Box::new(run) }
}
