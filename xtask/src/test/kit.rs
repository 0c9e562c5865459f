//! Writes the test kit, and uses it as a user would: outside the checkout, with an empty environment and no display.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::report::Report;
use super::scope::Scope;
use crate::process::Run;
use crate::setup::system;
use crate::{files, kit};

/// All that the kit may expect on the PATH.
const BASIC_PROGRAMS: [&str; 2] = ["dirname", "timeout"];

/// A few tests of each Rust program, which read its files or start its tools. The group `rust` runs them all.
const RUST_TESTS: [&str; 9] = [
    "screen::",
    "pre_z::",
    "discrete::",
    "released::",
    "shipped::",
    "drawing::",
    "diagnosis::",
    "version_1",
    "light::",
];

/// Runs the group. The archive and the reports stay in `out/test/kit/`.
pub fn run(report: &mut Report, scope: &Scope) -> Result<()> {
    let (site, out) = (tempfile::Builder::new().prefix("scoria kit ").tempdir()?, files::root().join("out/test/kit"));
    // Optimising the benchmarks' peers takes longer than all the rest, and would only make the archive smaller.
    let Some(archive) = report.step("write the kit", || kit::write(&scope.tools, "dev", &out)) else { return Ok(()) };
    Command::new("tar").arg("-xf").arg(archive).arg("-C").arg(site.path()).run()?;
    for name in BASIC_PROGRAMS {
        files::link(&Path::new("/usr/bin").join(name), &site.path().join("bin").join(name))?;
    }
    let driver = system::lavapipe_manifest(&scope.tools.prefix())?;
    let check = |kind: &str| {
        let mut check = Command::new(site.path().join(kit::FOLDER).join("check"));
        check.env_clear().env("PATH", site.path().join("bin")).env("VK_DRIVER_FILES", &driver);
        check.current_dir(site.path()).arg(kind).arg("--report").arg(out.join(kind).with_extension("html"));
        check
    };
    let expect_report = |kind: &str, parts: &[&str]| {
        let page = files::read(&out.join(kind).with_extension("html"))?;
        let missing = Vec::from_iter(parts.iter().chain(&["llvmpipe", "<img "]).filter(|part| !page.contains(**part)));
        ensure!(missing.is_empty(), "the report lacks {missing:?}");
        Ok(())
    };

    report.step("check tests", || {
        check("tests").args(["rust/viewer", "rust/steady"]).run()?;
        check("tests").arg("--").args(RUST_TESTS).run()?;
        expect_report("tests", &["rust/gpu: passed", "c/scene: passed", "csharp/tests: passed", "lit.png", "a display"])
    });
    report.step("check bench", || {
        check("bench").args(["frame", "hosts", "--", "--frames=1", "--case=10k-moving10"]).run()?;
        expect_report("bench", &["frame: passed", "sdl3", "wgpu", "csharp"])
    });
    report.step("a failed step fails the check, and is in the report", || {
        files::write(
            &site.path().join(kit::FOLDER).join("programs/native/tests/c/scene/scene"),
            "#!/bin/sh\nexit 1\n",
        )?;
        ensure!(!check("tests").args(["c/scene", "samples/embed"]).output()?.status.success(), "it passed");
        expect_report("tests", &["1 passed, 1 failed", "c/scene: FAILED"])
    });
    report.step("with no driver, it says what to do", || {
        let said = String::from_utf8(check("tests").env("VK_DRIVER_FILES", site.path().join("bin")).output()?.stderr)?;
        ensure!(said.contains("no driver here has a Vulkan 1.3 device"), "it said: {said}");
        Ok(())
    });
    Ok(())
}
