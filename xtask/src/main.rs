//! `cargo xtask`: sets up, builds, tests and measures Scoria.
//!
//! This file is the command line; each command has a module of its own.

mod abi;
mod bench;
mod cargo;
mod city;
mod debug;
mod dist;
mod dotnet;
mod endure;
mod environment;
mod files;
mod fuzz;
mod generate;
mod kit;
mod native;
mod probe;
mod process;
mod release;
mod samples;
mod sanitize;
mod setup;
mod stamp;
mod stand_in;
mod test;
mod workers;
mod xvfb;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::environment::{Driver, Environment};
use crate::process::Run;
use crate::setup::Tools;

/// Sets up, builds, tests and measures Scoria. Each command installs the tools that it lacks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Runs the C++ deferred sample, and writes its images to out/demo/
    Demo,
    /// Builds a sample in release mode and runs it
    Run {
        /// The sample: minimal, deferred, viewer, ...
        name: String,
        /// The sample's own arguments
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Runs the quick set of checks and tests, or with --all every one
    Test(test::Options),
    /// Runs the long tests: a fault at every Vulkan call, many random sequences, and the soak
    Endure {
        /// The Vulkan driver
        #[arg(long, value_enum, default_value_t = Driver::Lavapipe)]
        driver: Driver,
        /// Have the tests force the least that Vulkan guarantees
        #[arg(long)]
        strict: bool,
        /// Run only these: sweep, sequences, soak
        filters: Vec<String>,
    },
    /// Runs a command in the environment of the tests
    Exec {
        /// The Vulkan driver
        #[arg(long, value_enum, default_value_t = Driver::Lavapipe)]
        driver: Driver,
        /// Have the tests force the least that Vulkan guarantees
        #[arg(long)]
        strict: bool,
        /// The program and its arguments
        #[arg(required = true, trailing_var_arg = true)]
        command: Vec<OsString>,
    },
    /// Builds and runs the benchmarks; `bench --help` lists their options
    #[command(disable_help_flag = true)]
    Bench {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Rewrites the built-in SPIR-V, include/scoria.h and the raw C# bindings
    Generate {
        /// Write nothing, and fail where a file is stale
        #[arg(long)]
        check: bool,
    },
    /// Rewrites tests/abi.txt, after a deliberate change to the C ABI
    Abi,
    /// Fuzzes what Scoria parses, guided by coverage
    Fuzz {
        /// Run only these targets: spirv, bundle, ...
        targets: Vec<String>,
        /// How long each one runs
        #[arg(long, default_value_t = 120)]
        seconds: u32,
    },
    /// Runs the C and C++ samples under AddressSanitizer and LeakSanitizer
    Sanitize,
    /// Writes the packages to out/dist/
    Dist,
    /// Writes an archive to out/kit/ that runs the tests and benchmarks on another machine's GPU
    Kit,
    #[command(hide = true, bin_name = "./check")]
    Check(kit::check::Options),
    #[command(hide = true, name = probe::TASK)]
    Probe,
}

impl Task {
    fn run(self) -> Result<()> {
        match self {
            Self::Demo => samples::demo(),
            Self::Run { name, arguments } => samples::run(&name, &arguments),
            Self::Test(options) => test::run(&options),
            Self::Endure { driver, strict, filters } => endure::run(driver, strict, &filters),
            Self::Exec { driver, strict, command } => Environment::for_tests(&Tools::install()?, driver, strict)?
                .command(&command[0])
                .args(&command[1..])
                .hand_over(),
            Self::Bench { arguments } => bench::run(&arguments),
            Self::Generate { check } => generate::run(&Tools::install()?, check),
            Self::Abi => abi::rewrite(),
            Self::Fuzz { targets, seconds } => fuzz::run(&targets, seconds),
            Self::Sanitize => sanitize::run(),
            Self::Dist => dist::run(),
            Self::Kit => kit::run(),
            Self::Check(options) => kit::check::run(&options),
            Self::Probe => probe::report(),
        }
    }
}

fn main() -> ExitCode {
    match Task::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
