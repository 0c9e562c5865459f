//! Other platforms, as far as they can be checked from x86-64 Linux.

use std::process::Command;

use anyhow::Result;

use super::cpp;
use super::report::Report;
use super::scope::Scope;
use crate::cargo::Workspace;
use crate::dist::{self, Rust};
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
    for target in ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"] {
        report.step(&format!("type-check for {target}"), || {
            let mut check = cargo(scope, &rust, "check", target)?;
            // A dependency would compile its C++ even for a check, for which there is no compiler here.
            check.args(["--package=scoria-render", "--package=scoria-cli"]).env("RUSTFLAGS", "-Dwarnings");
            check.envs(["TARGET_CC", "TARGET_CXX", "TARGET_AR"].map(|tool| (tool, "true"))).run()
        });
    }

    let for_arm = |subcommand| {
        let mut cargo = cargo(scope, &rust, subcommand, "aarch64-unknown-linux-gnu")?;
        cargo.env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", ARM_COMPILER);
        cargo.env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER", "qemu-aarch64 -L /usr/aarch64-linux-gnu");
        anyhow::Ok(cargo)
    };
    // `--examples` brings in the dev-dependencies' features, so that the tests share this build.
    report.step("Linux on Arm: build the libraries", || for_arm("build")?.args(["--lib", "--examples"]).run());
    report.step("Linux on Arm: the tests that need no device, under QEMU", || {
        for_arm("test")?.args(["--lib", "--test=capture", "--", "--quiet"]).run()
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
