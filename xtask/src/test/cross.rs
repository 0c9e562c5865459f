//! Other platforms, as far as they can be checked from x86-64 Linux.

use std::process::Command;

use anyhow::Result;

use super::cpp;
use super::report::Report;
use super::scope::Scope;
use crate::cargo::Workspace;
use crate::dist::{self, Platform, Rust};
use crate::native::Language;
use crate::process::{Run, is_installed};
use crate::setup::cross;
use crate::setup::system::{self, Package};

const ARM_COMPILER: &str = "aarch64-linux-gnu-g++";

const ARM_TOOLS: [Package; 2] = [
    Package { what: "GCC for Arm", debian: "g++-aarch64-linux-gnu", is_present: || is_installed(ARM_COMPILER) },
    Package { what: "QEMU's user mode", debian: "qemu-user", is_present: || is_installed("qemu-aarch64") },
];

/// Runs the group.
pub fn run(report: &mut Report, scope: &Scope) -> Result<()> {
    system::require(&[system::MINGW])?;
    system::require(&ARM_TOOLS)?;
    let rust = cross::install_rust()?;
    report.step("the C++ wrapper after windows.h", || {
        cpp::compiles_after(Language::Cpp.configure(Command::new(system::MINGW_CPP)), "windows.h")
    });
    // A dependency compiles its C++ even for a check. Nothing is linked, so other programs can stand in for the tools.
    let llvm_ar = rust.target_folder(Platform::Linux.target()).join("bin/llvm-ar");
    for (target, compiler, archiver) in
        [("x86_64-pc-windows-msvc", system::MINGW_CPP, llvm_ar), ("aarch64-apple-darwin", "true", "true".into())]
    {
        report.step(&format!("type-check for {target}"), || {
            let mut check = cargo(scope, &rust, "check", target)?;
            check.args(["--package=scoria-render", "--package=scoria-cli"]).env("RUSTFLAGS", "-Dwarnings");
            check.envs([("TARGET_CC", compiler), ("TARGET_CXX", compiler), ("TARGET_CFLAGS", "-w")]);
            check.env("TARGET_AR", archiver).run()
        });
    }

    report.step("Linux on Arm: the libraries, and the tests that need no device, under QEMU", || {
        let mut test = cargo(scope, &rust, "test", "aarch64-unknown-linux-gnu")?;
        test.env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", ARM_COMPILER);
        test.env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER", "qemu-aarch64 -L /usr/aarch64-linux-gnu");
        // For an integration test, cargo also links the shared and the static library.
        test.args(["--lib", "--test=capture", "--", "--quiet"]).run()
    });
    Ok(())
}

fn cargo(scope: &Scope, rust: &Rust, subcommand: &str, target: &str) -> Result<Command> {
    let mut cargo = scope.environment.command(rust.program("cargo"));
    cargo.args([subcommand, "--target", target, "--manifest-path"]).arg(Workspace::Root.manifest());
    cargo.arg("--target-dir").arg(dist::work_folder()?.join("cross"));
    // Optimising the dependencies takes longer than running these tests.
    cargo.arg(r#"--config=profile.dev.package."*".opt-level=0"#);
    // The pinned tools' libraries are for this machine.
    rust.select(cargo.env_remove("LIBRARY_PATH"), target);
    Ok(cargo)
}
