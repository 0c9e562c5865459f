//! The C++ wrapper and the C++ samples, on every driver, with the debug library.

mod crowd;
pub mod deferred;
mod embed;
mod features;
mod wrapper;

use anyhow::Result;

use super::capture;
use super::programs::build_sample;
use super::report::Report;
use crate::cargo::Workspace;
use crate::environment::{Driver, Environment};
use crate::setup::Tools;
use crate::{city, files};

/// Runs the group. `first` is the environment of the newer lavapipe in normal mode.
pub fn run(report: &mut Report, tools: &Tools, first: &Environment) -> Result<()> {
    let built = Workspace::Root.build(first, &["--package=scoria-render", "--package=scoria-cli"])?;
    let library = built.library_folder()?;
    wrapper::run(report, tools, first, library)?;

    city::generate(first)?;
    let deferred = build_sample(report, first, library, "deferred");
    let embed = build_sample(report, first, library, "embed");
    for driver in Driver::all(tools)? {
        let environment = Environment::for_tests(tools, driver, false)?;
        let out = files::root().join("out/test").join(driver.name());
        if let Some(program) = &deferred {
            report.step(&format!("{}: deferred", driver.name()), || deferred::draws(&environment, program, &out));
        }
        if let Some(program) = &embed {
            report.step(&format!("{}: embed", driver.name()), || embed::draws(&environment, program, &out));
        }
    }
    if let Some(program) = &deferred {
        report.step("deferred refuses a bad city file", || deferred::refuses_bad_files(first, program));
        capture::shows_picture(report, first, program, "lit.png");
    }
    if let Some(program) = &embed {
        capture::shows_something(report, first, program, &["--size=96x54"]);
    }
    features::run(report, tools, first, library)?;
    crowd::run(report, tools, first, library)
}
