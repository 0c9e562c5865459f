//! `cargo xtask fuzz`: runs the targets of `fuzz/` under libFuzzer.
//!
//! Each target's corpus stays in `out/fuzz/`, so a later run goes on from it. An input that shows a fault is written
//! beside it.

use anyhow::{Result, ensure};

use crate::cargo::Workspace;
use crate::environment::{Driver, Environment};
use crate::files;
use crate::process::Run;
use crate::setup::Tools;

/// These need no nightly compiler.
const COVERAGE: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares";

/// No input may take more memory or time than this.
const CAPS: [&str; 3] = ["-rss_limit_mb=2048", "-malloc_limit_mb=512", "-timeout=20"];

/// Runs the targets with these names, or all of them, each for so many seconds.
pub fn run(names: &[String], seconds: u32) -> Result<()> {
    let environment = Environment::for_tests(&Tools::install()?, Driver::Lavapipe, false)?.set("RUSTFLAGS", COVERAGE);
    // With a target named, the flags reach no build script, and the ordinary build is left alone.
    let arguments = ["--package=scoria-fuzz", "--features=libfuzzer", "--target=host-tuple", "--profile=fuzz"];
    let built = Workspace::Root.build(&environment, &arguments)?;
    let program = built.program(files::root().join("fuzz/Cargo.toml"))?;

    let known = String::from_utf8(environment.command(program).read()?)?;
    let known: Vec<_> = known.lines().map(String::from).collect();
    for name in if names.is_empty() { &known } else { names } {
        ensure!(known.contains(name), "there is no target `{name}`; the targets are: {}", known.join(", "));
        eprintln!("==> {name}");
        let corpus = files::root().join("out/fuzz").join(name);
        files::create_folder(&corpus)?;
        let mut fuzzer = environment.command(program);
        fuzzer.env("SCORIA_FUZZ_TARGET", name).arg(&corpus).arg(format!("-artifact_prefix={}-", corpus.display()));
        fuzzer
            .args(CAPS)
            .arg(format!("-max_total_time={seconds}"))
            .args(["-verbosity=0", "-print_final_stats=1"])
            .run()?;
    }
    Ok(())
}
