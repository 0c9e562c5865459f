//! The kit's script `check`: picks the device, runs the steps in the time that there is, and writes the report.

use std::collections::BTreeSet;
use std::path::{self, Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};

use super::page::{self, Outcome};
use super::steps::{self, Step, output_of, program};
use crate::city::{self, City};
use crate::environment::Environment;
use crate::probe::{self, Device};
use crate::process::{Run, XTASK};
use crate::test::Counts;
use crate::{files, workers};

/// On a GPU, what is still running then is stopped, so that the report is written within eight minutes.
const TIME_LIMIT: Duration = Duration::from_secs(460);

/// Runs Scoria's tests or benchmarks on this machine's GPU, and writes one HTML report.
///
/// It takes the best device that it finds, or the best of the drivers that VK_DRIVER_FILES names.
#[derive(Args)]
pub struct Options {
    kind: Kind,
    /// Run only the steps whose names start with one of these: rust/gpu, samples, frame, ...
    steps: Vec<String>,
    /// Where the report goes [default: scoria-tests.html or scoria-bench.html]
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// For the Rust tests, parts of their names; for the benchmarks, options such as --frames=N
    #[arg(last = true)]
    arguments: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    /// The tests and the samples, under validation
    Tests,
    /// The benchmarks
    Bench,
}

pub fn run(options: &Options) -> Result<()> {
    let start = Instant::now();
    let (name, mut steps) = match options.kind {
        Kind::Tests => ("tests", steps::tests(&options.arguments)?),
        Kind::Bench => ("bench", steps::benchmarks(&options.arguments)),
    };
    for wanted in &options.steps {
        let names = || Vec::from_iter(steps.iter().map(|step| step.name.as_str())).join(", ");
        let is_known = steps.iter().any(|step| step.name.starts_with(wanted));
        ensure!(is_known, "no step starts with `{wanted}`; the steps are: {}", names());
    }
    steps.retain(|step| options.steps.is_empty() || options.steps.iter().any(|wanted| step.name.starts_with(wanted)));

    // A report that cannot be written is better known of now.
    let report = path::absolute(options.report.clone().unwrap_or(format!("scoria-{name}.html").into()))?;
    files::write(&report, "The run did not end.")?;
    env::set_current_dir(files::root())?;
    let scratch = tempfile::tempdir()?;

    let (mut environment, device, unusable) = on_best_device(environment(options.kind, scratch.path())?)?;
    let mut about = output_of(environment.command(program("scoria")).arg("info")).unwrap_or_else(|e| format!("{e:#}"));
    if device == Device::Software {
        about.insert_str(0, "No GPU was found, so this run is on a software driver, and has no time limit.\n\n");
        about += &unusable;
    } else {
        environment = environment.until(start + TIME_LIMIT);
    }
    eprintln!("{about}");

    // A Rust test program fills the cores by itself, and a benchmark must have them alone.
    let at_once = if options.kind == Kind::Tests { (thread::available_parallelism()?.get() / 4).max(2) } else { 1 };
    let outcomes = workers::map(&steps, at_once, |step| run_step(step, &environment, &scratch.path().join(&step.name)));
    let failed = outcomes.iter().filter(|outcome| !outcome.has_passed).count();
    let skipped = outcomes.iter().map(|outcome| outcome.skips.len()).sum();
    let counts = Counts { passed: outcomes.len() - failed, failed, skipped };

    files::write(&report, page::html(name, &about, counts, start.elapsed(), &outcomes)?)?;
    println!("The report is {}\n{counts}", report.display());
    ensure!(failed == 0, "{failed} steps failed");
    Ok(())
}

fn environment(kind: Kind, scratch: &Path) -> Result<Environment> {
    let tools = files::root().join("tools");
    let environment = Environment::with_tools_in(&tools, &tools)?
        .without_layers()
        // An overlay's layer would add its own messages and time.
        .set("VK_IMPLICIT_LAYER_PATH", scratch)
        .set("DOTNET_ROOT", tools.join("dotnet"))
        .set("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1")
        .set("SCORIA_HOSTS", program("hosts"))
        .set("SCORIA_TEST_HEADLESS", "1")
        .set("SCORIA_TEST_SHADERS", files::root().join("out/test/csharp/shaders"))
        .set("CARGO_BIN_EXE_scoria", program("scoria"))
        .set("CARGO_BIN_EXE_scoria-viewer", program("scoria-viewer"));
    if kind == Kind::Bench {
        return Ok(environment);
    }
    // The kit's own folder may be read-only.
    let (carried, generated) = (City::current(), scratch.join("city"));
    for shader in files::find(&carried.folder, &["spv"])? {
        files::copy(&shader, &generated.join(files::name(&shader)))?;
    }
    environment.command(carried.generator()).arg(generated.join(city::SCENE)).read()?;
    Ok(environment.set(city::VARIABLE, generated).testing(program("stand-in-loader.so")))
}

/// Leaves the loader one driver, so that every program takes the same device. Also says why others had no device.
fn on_best_device(environment: Environment) -> Result<(Environment, Device, String)> {
    let (mut best, mut unusable) = (None::<(Environment, Device)>, String::new());
    for manifest in probe::driver_manifests()? {
        let candidate = environment.clone().on_driver(&manifest);
        match probe::best_device(&candidate)? {
            Some(device) if best.as_ref().is_none_or(|&(_, so_far)| device > so_far) => {
                best = Some((candidate, device))
            }
            Some(_) => {}
            None => {
                let said = candidate.command(XTASK).arg(probe::TASK).env("VK_LOADER_DEBUG", "error").output()?.stderr;
                unusable += &format!("\n{} has no device:\n{}", manifest.display(), String::from_utf8_lossy(&said));
            }
        }
    }
    let advice = "no driver here has a Vulkan 1.3 device; install one, or name its JSON file in VK_DRIVER_FILES";
    let (environment, device) = best.with_context(|| format!("{advice}{unusable}"))?;
    Ok((environment, device, unusable))
}

fn run_step(step: &Step, environment: &Environment, out: &Path) -> Outcome {
    let (start, skips) = (Instant::now(), out.with_added_extension("skips"));
    let result = files::create_folder(out)
        .and_then(|()| (step.run)(&environment.clone().set("SCORIA_TEST_SKIPS", &skips), out))
        .map_err(|error| if environment.is_out_of_time() { error.context("the run's time was up") } else { error });
    let (has_passed, duration) = (result.is_ok(), start.elapsed());
    let output = result.unwrap_or_else(|error| format!("{error:#}"));
    let verdict = if has_passed { "passed".into() } else { format!("FAILED\n{output}") };
    eprintln!("{} ({:.1} s): {verdict}", step.name, duration.as_secs_f32());

    let skips = BTreeSet::from_iter(fs::read_to_string(skips).unwrap_or_default().lines().map(String::from));
    let pictures = files::find(out, &["png"]).unwrap_or_default();
    Outcome { name: step.name.clone(), has_passed, duration, output, skips, pictures }
}
