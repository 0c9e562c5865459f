//! The C, C++ and C# samples without a window, with the debug library.

mod capture;
pub mod crowd;
mod deferred;
mod deferred_cs;
mod embed;
mod features;
mod features_cs;
mod per_object_color;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail, ensure};

use super::report::Report;
use super::scope::Scope;
use super::validation::run_validated;
use crate::city::City;
use crate::environment::Environment;
use crate::native::Program;
use crate::samples::Sample;
use crate::{debug, files};

/// Runs a sample's program under validation, with its pictures and logs going to a folder, and checks the pictures.
pub type Draws = fn(&Environment, &Path, &Path) -> Result<()>;

/// What each sample must draw, on any driver.
pub const PICTURES: [(&str, Draws); 8] = [
    ("minimal", |environment, program, out| run_validated(&mut environment.command(program), &out.join("minimal.log"))),
    ("deferred", deferred::draws),
    ("embed", embed::draws),
    ("features", features::draws),
    ("crowd", crowd::draws),
    ("deferred-cs", deferred::draws),
    ("features-cs", features_cs::draws),
    ("per-object-color", per_object_color::draws),
];

/// Runs the group.
pub fn run(report: &mut Report, scope: &Scope) -> Result<()> {
    let (first, library) = (&scope.environment, &debug::library(&scope.environment)?);
    City::current().generate(first)?;
    let build = |(name, _)| report.step(&format!("build {name}"), || build(&files::root(), name, first, library));
    let programs = PICTURES.map(build);
    let crowd_tests = report.step("build tests/crowd", || Program::sample_tests("crowd")?.build(first, library));
    let (Some(programs), Some(crowd_tests)) = (programs.into_iter().collect::<Option<Vec<_>>>(), crowd_tests) else {
        return Ok(());
    };
    let [minimal, deferred, embed, features, crowd, deferred_cs, features_cs, colors] = &programs[..] else {
        unreachable!("there is a program for each sample")
    };

    for setting in scope.drivers()? {
        let mut step = |name: &str, run: &dyn Fn(&Environment, &Path) -> Result<()>| {
            report.step(&format!("{}: {name}", setting.name), || run(&setting.environment, &setting.out().join(name)));
        };
        for ((name, draws), program) in PICTURES.iter().zip(&programs) {
            step(name, &|environment, out| draws(environment, program, out));
        }
        step("crowd-from-gltf", &|environment, out| crowd::draws_from_gltf(environment, crowd, out));
        step("crowd-tests", &|environment, out| crowd::run_tests(environment, &crowd_tests, out));
        step("deferred-twins", &|environment, out| deferred_cs::same_pixels(environment, [deferred, deferred_cs], out));
    }

    report.step("deferred refuses a bad city file", || deferred::refuses_bad_files(first, deferred));
    report.step("deferred-cs refuses a bad city file", || deferred::refuses_bad_files(first, deferred_cs));
    report.step("deferred-cs refuses bad options", || deferred_cs::refuses_bad_options(first, deferred_cs));
    report.step("features takes other assets", || features::takes_other_assets(first, features));
    report.step("crowd refuses bad glTF files", || crowd::refuses_bad_files(first, crowd));

    capture::shows_something(report, first, minimal, &[]);
    capture::shows_something(report, first, embed, &["--size=96x54"]);
    for (sample, picture) in [
        (deferred, "lit.png"),
        (deferred_cs, "lit.png"),
        (features, "features.png"),
        (features_cs, "pulse.png"),
        (crowd, "crowd.png"),
        (colors, "colors.png"),
    ] {
        capture::shows_picture(report, first, sample, picture);
    }
    Ok(())
}

/// Builds a sample of `tree/samples/` on the library in a folder, and returns the file that starts it.
pub fn build(tree: &Path, name: &str, environment: &Environment, library: &Path) -> Result<PathBuf> {
    match Sample::find(tree, name)? {
        Sample::Native(host) => host.build(environment, library),
        Sample::Rust(_) => bail!("it does not load the native library"),
    }
}

/// The command, kept from any display of the user's.
fn without_display(environment: &Environment, program: &Path) -> Command {
    let mut command = environment.command(program);
    for variable in ["DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"] {
        command.env_remove(variable);
    }
    command
}

/// Requires exit status 1, and these words on standard error.
fn fails_with(program: &mut Command, words: &str) -> Result<()> {
    let output = program.output()?;
    let said = String::from_utf8_lossy(&output.stderr);
    let is_refused = output.status.code() == Some(1) && said.contains(words);
    ensure!(is_refused, "expected exit status 1 and `{words}`, but got {} and `{}`", output.status, said.trim_end());
    Ok(())
}
