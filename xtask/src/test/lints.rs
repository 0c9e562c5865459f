//! The checks that run none of the code: formatting, lints, documentation, and the header on its own.

use super::report::Report;
use crate::cargo::Workspace;
use crate::environment::Environment;
use crate::native::Language;
use crate::process::Run;

/// Runs rustfmt and clippy on both workspaces, and rustdoc on the root one.
pub fn rust(report: &mut Report, environment: &Environment) {
    for (workspace, name) in [(Workspace::Root, "workspace"), (Workspace::Benches, "benches")] {
        let cargo = |subcommand| workspace.cargo(environment, subcommand);
        report.step(&format!("rustfmt: {name}"), || cargo("fmt").args(["--all", "--check"]).run());
        report.step(&format!("clippy: {name}"), || {
            cargo("clippy").args(["--workspace", "--all-targets", "--", "-D", "warnings"]).run()
        });
    }
    report.step("clippy: the core alone", || {
        let mut clippy = Workspace::Root.cargo(environment, "clippy");
        clippy.args(["--no-default-features", "--", "-D", "warnings"]).run()
    });
    report.step("rustdoc", || {
        let mut rustdoc = Workspace::Root.cargo(environment, "doc");
        rustdoc.args(["--workspace", "--no-deps"]).env("RUSTDOCFLAGS", "-D warnings").run()
    });
}

/// Compiles a file that only includes the C headers, in both languages. Hidden padding is an error too.
pub fn header(report: &mut Report, environment: &Environment) {
    for (language, name) in [(Language::C, "C99"), (Language::Cpp, "C++17")] {
        report.step(&format!("the headers as {name}"), || {
            let source = b"#include \"scoria_deferred.h\"\n";
            language.compiler(environment).args(["-Wpadded", "-fsyntax-only", "-"]).feed(source)
        });
    }
}
