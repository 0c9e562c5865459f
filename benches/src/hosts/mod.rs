//! The `hosts` suite: what the C++ and C# wrappers cost over the C API.
//!
//! The hosts, in `benches/hosts/`, are libraries that this process loads. So all three run on one thread, against one
//! copy of Scoria's shared library, under the `frame` suite's own cases, timers and comparison of pixels.

pub mod dotnet;
mod host;
mod painter;
mod setters;

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::frame::scene::Scene;
use crate::frame::subjects::scoria::Shading;
use crate::frame::{self, Case, Subjects};
use crate::harness::Timing;
use crate::report::{Table, verdict};
use crate::{Names, Options};
pub use host::List;
use host::{Functions, Host};
pub use painter::create_csharp_painter;

const SUBJECTS: [&str; 3] = ["c", "cpp", "csharp"];
/// The subject that the others are compared with.
const BASELINE: &str = "c";
/// The case that has a target, and the most that a wrapper's `cpu_ms` divided by the baseline's may be in it.
const TARGET: (&str, f64) = ("100k-moving100", 1.15);

pub fn names() -> Names {
    let setters = setters::CASES.iter().map(|&(name, _)| name);
    Names { cases: frame::names().cases.into_iter().chain(setters).collect(), subjects: SUBJECTS.into() }
}

pub fn run(options: &Options) -> Result<Vec<Table>> {
    let mut hosts = Vec::new();
    for name in SUBJECTS.into_iter().filter(|name| options.has_subject(name)) {
        hosts.push((name, load(name, options).with_context(|| format!("cannot load the host {name}"))?));
    }
    let create = |scene: &Scene| -> Subjects<Host> {
        hosts.iter().map(|&(name, functions)| (name, Box::new(Host::new(functions, scene, Shading::Plain)))).collect()
    };
    let frames = frame::run_cases(options, "cpu_ms against that of c", |scene| Ok(create(scene)), standing)?;
    Ok(vec![frames, setters::run(options, create)?])
}

pub fn folder(options: &Options) -> Result<PathBuf> {
    let folder = options.hosts.as_ref().context("name the folder of the built hosts with --hosts DIR")?;
    folder.canonicalize().with_context(|| format!("cannot find {}", folder.display()))
}

fn load(name: &str, options: &Options) -> Result<Functions> {
    match name {
        // SAFETY: that is what the method returns.
        "csharp" => unsafe { dotnet::call(c"GetFunctions", options) },
        _ => Functions::load(&folder(options)?.join(libloading::library_filename(format!("host-{name}")))),
    }
}

fn standing(case: &Case, timings: &[(&str, Timing)]) -> Option<String> {
    against_baseline(timings, (case.name == TARGET.0).then_some(TARGET.1))
}

/// Each wrapper's CPU time divided by the baseline's, where both ran.
fn against_baseline(timings: &[(&str, Timing)], limit: Option<f64>) -> Option<String> {
    let (_, baseline) = timings.iter().find(|(subject, _)| *subject == BASELINE)?;
    let ratios = timings.iter().filter(|(subject, _)| *subject != BASELINE).map(|(subject, timing)| {
        let ratio = timing.cpu_ms.median / baseline.cpu_ms.median;
        let judged = limit.map(|limit| format!(" (target <= {limit}x) {}", verdict(ratio <= limit)));
        format!("{subject} {ratio:4.2}x{}", judged.unwrap_or_default())
    });
    ratios.reduce(|line, next| format!("{line}   {next}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_wrapper_is_judged_against_c_in_the_case_that_has_a_target() {
        let timings = [("c", 2.0), ("cpp", 2.2), ("csharp", 2.4)];
        let timings = timings.map(|(subject, cpu_ms)| (subject, Timing::steady(cpu_ms, 9.0)));
        let standings: Vec<_> = frame::CASES.iter().map(|case| standing(case, &timings).unwrap()).collect();
        assert_eq!(standings[0], "cpp 1.10x   csharp 1.20x");
        assert_eq!(standings[5], "cpp 1.10x (target <= 1.15x) met   csharp 1.20x (target <= 1.15x) missed");
        assert_eq!(against_baseline(&timings[1..], None), None);
    }
}
