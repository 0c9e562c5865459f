//! `cargo xtask sanitize`: runs the C and C++ samples, and the C tests of threads, under the sanitizers.
//!
//! The library is not instrumented, but it allocates through `malloc`, so its leaks and its copies are checked too.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::city::City;
use crate::debug;
use crate::environment::{Driver, Environment};
use crate::native::{Language, Program};
use crate::process::Run;
use crate::setup::Tools;
use crate::{files, samples};

/// Lavapipe makes one of these for each shader that it compiles, and frees none.
const DRIVER_LEAK: &str = "leak:llvm::JITEventListener::createIntelJITEventListener\n";

/// Stops at the first program that is not clean.
pub fn run() -> Result<()> {
    let out = files::root().join("out/sanitize");
    files::write(&out.join("suppressions"), DRIVER_LEAK)?;
    // What a driver keeps in its globals would look leaked once it had been unloaded.
    let environment = Environment::for_tests(&Tools::install()?, Driver::Lavapipe, false)?
        .set("VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING", "1")
        .set("ASAN_OPTIONS", "detect_leaks=1")
        .set("LSAN_OPTIONS", format!("print_suppressions=0:suppressions={:?}", out.join("suppressions")));
    let library = debug::library(&environment)?;
    expect_a_planted_leak_to_show(&environment, &out)?;
    City::current().generate(&environment)?;

    let start = |program: Program| -> Result<Command> {
        let program = program.sanitized().build(&environment, &library)?;
        eprintln!("==> {}", files::name(&program));
        Ok(environment.command(program))
    };
    let tests = Program::each_c_file(&files::root().join("tests/c"))?;
    let threads = tests.into_iter().filter(|test| test.name() == "threads");
    for program in Program::each_c_file(&files::root().join("samples/c"))?.into_iter().chain(threads) {
        start(program)?.run()?;
    }
    for sample in Program::each_cpp_folder(&files::root().join("samples/cpp"))? {
        start(sample)?.arg(samples::out_argument(&out)?).args(["--size=160x90", "--frames=3"]).run()?;
    }
    eprintln!("All are clean.");
    Ok(())
}

fn expect_a_planted_leak_to_show(environment: &Environment, folder: &Path) -> Result<()> {
    let source = b"#include <stdlib.h>\nvoid *volatile lost;\nint main(void) { lost = malloc(99); lost = 0; }\n";
    let program = folder.join("leak");
    Language::C.compiler(environment).args(["-fsanitize=address", "-o"]).arg(&program).arg("-").feed(source)?;
    let said = environment.command(&program).output()?.stderr;
    ensure!(String::from_utf8_lossy(&said).contains("99 byte(s) leaked"), "LeakSanitizer does not work here");
    Ok(())
}
