//! The checks that run none of the code: formatting, lints, documentation, and the header on its own.

use anyhow::Result;

use super::imports;
use super::report::Report;
use super::scope::Scope;
use crate::cargo::Workspace;
use crate::environment::Environment;
use crate::generate;
use crate::native::Language;
use crate::process::Run;

/// Runs the group.
pub fn run(report: &mut Report, Scope { tools, environment, .. }: &Scope) -> Result<()> {
    format_and_lint(report, environment, Workspace::Root);
    report.step("clippy: the core alone", || {
        let mut clippy = Workspace::Root.cargo(environment, "clippy");
        clippy.args(["--no-default-features", "--", "-D", "warnings"]).run()
    });
    report.step("rustdoc", || {
        let mut rustdoc = Workspace::Root.cargo(environment, "doc");
        rustdoc.args(["--workspace", "--no-deps"]).env("RUSTDOCFLAGS", "-D warnings").run()
    });
    report.step("generated files", || generate::run(tools, true));
    report.step("import direction", imports::check);
    header(report, environment);
    Ok(())
}

/// Runs rustfmt and clippy.
pub fn format_and_lint(report: &mut Report, environment: &Environment, workspace: Workspace) {
    let cargo = |subcommand| workspace.cargo(environment, subcommand);
    report.step("rustfmt", || cargo("fmt").args(["--all", "--check"]).run());
    report.step("clippy", || cargo("clippy").args(["--workspace", "--all-targets", "--", "-D", "warnings"]).run());
}

/// Compiles a file that only includes the C headers, in both languages. Hidden padding is an error too.
fn header(report: &mut Report, environment: &Environment) {
    for (language, name) in [(Language::C, "C99"), (Language::Cpp, "C++17")] {
        report.step(&format!("the headers as {name}"), || {
            let source = b"#include \"scoria_deferred.h\"\n";
            language.compiler(environment).args(["-Wpadded", "-fsyntax-only", "-"]).feed(source)
        });
    }
}
