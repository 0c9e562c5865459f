//! The C++ wrapper: that it compiles wherever hosts are, that it reaches all of both C headers, and `tests/cpp/`.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::report::Report;
use super::scope::Scope;
use crate::dist::binary::captures;
use crate::native::{self, Language, Program};
use crate::process::Run;
use crate::setup::system;
use crate::xvfb::Xvfb;
use crate::{debug, files};

const BUILDS: [(&str, &[&str]); 2] = [("exceptions", &[]), ("no-exceptions", &["-fno-exceptions", "-fno-rtti"])];

/// Hosts may have these on too.
const MORE_WARNINGS: [&str; 5] = ["-Wshadow", "-Wconversion", "-Wsign-conversion", "-Wold-style-cast", "-Wcast-qual"];

/// Runs the group, with the debug library.
pub fn run(report: &mut Report, scope: &Scope) -> Result<()> {
    system::require(&[system::XLIB])?;
    let (first, library) = (&scope.environment, &debug::library(&scope.environment)?);
    report.step("the wrapper after X11/Xlib.h", || compiles_after(Language::Cpp.compiler(first), "X11/Xlib.h"));

    let xvfb = Xvfb::start(&["-screen", "0", "64x64x24"])?;
    for (name, flags) in BUILDS {
        let build = || Program::cpp_tests(name, flags)?.build(first, library);
        let Some(program) = report.step(&format!("build tests/cpp, {name}"), build) else { continue };
        report.step(&format!("the wrapper reaches every function, {name}"), || reaches_everything(&program, library));
        for setting in scope.settings()? {
            let mut tests = setting.environment.command(&program);
            report.step(&format!("{}: tests/cpp, {name}", setting.name), || tests.env("DISPLAY", &xvfb.display).run());
        }
    }
    Ok(())
}

/// Requires the wrapper to compile, without a warning, after a header that is known for its macros.
pub fn compiles_after(mut compiler: Command, header: &str) -> Result<()> {
    // Microsoft's windows.h defines `min` and `max`. GCC's standard headers cannot bear that, so they come first.
    let headers =
        files::walk(&native::include_folder())?.iter().map(|file| files::read(file)).collect::<Result<String>>()?;
    let standard: String = captures(&headers, "^(#include <.*>)$")?.into_iter().map(|line| line + "\n").collect();
    let ours = "#include <scoria.hpp>\n#include <scoria_deferred.hpp>\n";
    let source = format!("{standard}#include <{header}>\n#define min(a, b) ;\n#define max(a, b) ;\n{ours}");
    compiler.args(MORE_WARNINGS).args(["-fsyntax-only", "-"]).feed(source.as_bytes())
}

/// The tests name no C function themselves, so they import one only by using it through the wrapper.
fn reaches_everything(tests: &Path, library: &Path) -> Result<()> {
    for source in files::walk(&files::root().join("tests/cpp"))? {
        let text = files::read(&source)?.replace("<scoria_deferred.hpp>", "");
        ensure!(!text.contains("scoria_"), "{} names a C function", files::shown(&source));
    }
    let (exported, imported) = (functions(&library.join("libscoria.so"), "T")?, functions(tests, "U")?);
    ensure!(!exported.is_empty(), "the library exports nothing");
    let missed: Vec<_> = exported.difference(&imported).collect();
    ensure!(missed.is_empty(), "include/scoria/ must wrap these, and tests/cpp/ must use them: {missed:?}");
    Ok(())
}

/// The functions of Scoria that `nm` marks with this letter.
fn functions(file: &Path, letter: &str) -> Result<BTreeSet<String>> {
    let table = Command::new("nm").arg("--dynamic").arg(file).read()?;
    captures(&String::from_utf8(table)?, &format!(r" {letter} (scoria_\w+)"))
}
