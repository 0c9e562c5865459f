//! `cargo xtask test`: the groups of checks, and which of them a command line asks for.
//!
//! A failed step does not stop the later ones; the failures are listed at the end. No step is left out for want of a
//! tool: a group installs what it needs.

mod benches;
mod c;
mod cpp;
mod cross;
pub mod csharp;
mod docs;
mod imports;
mod kit;
mod lints;
mod misuse;
mod packages;
mod page;
mod parallel;
mod released;
mod report;
mod rust;
pub mod samples;
mod scope;
mod screen;
mod validation;

use anyhow::{Context, Result};
use clap::Args;

pub use self::report::Counts;
use self::report::Report;
use self::scope::Scope;
use crate::environment::Driver;

/// The command line of `cargo xtask test`.
#[derive(Args)]
pub struct Options {
    /// Run only these groups: lints, rust, c, ... [default: those of the quick set]
    groups: Vec<String>,
    /// Add the other groups, unless some are named, and the other drivers, strict mode and Mono
    #[arg(long)]
    all: bool,
    /// Render on this driver alone
    #[arg(long, value_enum)]
    driver: Option<Driver>,
}

struct Group {
    name: &'static str,
    run: fn(&mut Report, &Scope) -> Result<()>,
    is_quick: bool,
}

/// Groups start in this order, so the longest come first.
const GROUPS: &[Group] = &[
    Group { name: "packages", run: packages::run, is_quick: false },
    Group { name: "rust", run: rust::run, is_quick: true },
    Group { name: "kit", run: kit::run, is_quick: false },
    Group { name: "benches", run: benches::run, is_quick: false },
    Group { name: "samples", run: samples::run, is_quick: false },
    Group { name: "cross", run: cross::run, is_quick: false },
    Group { name: "released", run: released::run, is_quick: false },
    Group { name: "heavy", run: rust::heavy_limits, is_quick: false },
    Group { name: "cpp", run: cpp::run, is_quick: true },
    Group { name: "csharp", run: csharp::run, is_quick: true },
    Group { name: "lints", run: lints::run, is_quick: true },
    Group { name: "screen", run: screen::run, is_quick: false },
    Group { name: "misuse", run: misuse::run, is_quick: true },
    Group { name: "docs", run: docs::run, is_quick: true },
    Group { name: "c", run: c::run, is_quick: true },
    Group { name: "page", run: page::run, is_quick: false },
];

impl Options {
    fn chosen_groups(&self) -> Result<Vec<&'static Group>> {
        if self.groups.is_empty() {
            return Ok(GROUPS.iter().filter(|group| self.all || group.is_quick).collect());
        }
        let known = || Vec::from_iter(GROUPS.iter().map(|group| group.name)).join(", ");
        let find = |name: &String| {
            let found = GROUPS.iter().find(|group| group.name == name);
            found.with_context(|| format!("there is no group `{name}`; the groups are: {}", known()))
        };
        self.groups.iter().map(find).collect()
    }

    /// The options as they were given, without the groups.
    fn flags(&self) -> Vec<String> {
        let driver = self.driver.map(|driver| format!("--driver={}", driver.name()));
        self.all.then(|| "--all".into()).into_iter().chain(driver).collect()
    }
}

/// Runs one group in this process, or several side by side.
pub fn run(options: &Options) -> Result<()> {
    let groups = options.chosen_groups()?;
    let [group] = groups[..] else {
        return parallel::run(&Vec::from_iter(groups.iter().map(|group| group.name)), &options.flags());
    };
    let (scope, mut report) = (Scope::new(group.name, options.all, options.driver)?, Report::default());
    if let Err(error) = (group.run)(&mut report, &scope) {
        report.step(group.name, || Err::<(), _>(error));
    }
    scope.count_skips(&mut report)?;
    report.finish()
}
