//! Runs groups side by side, each in a copy of xtask that writes to `out/test/logs/`.
//!
//! Much of a group is one compiler on one core. What groups share, they build under a file lock.

use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::thread;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::report::Counts;
use crate::process::XTASK;
use crate::setup::Tools;
use crate::{files, workers};

/// Gives each group these flags. Shows a line for a group that passes, and the log of one that fails.
pub fn run(groups: &[&str], flags: &[String]) -> Result<()> {
    let start = Instant::now();
    Tools::install()?;
    files::create_folder(&files::root().join("out/test/logs"))?;
    eprintln!("Running {}; the logs are in out/test/logs/", groups.join(", "));

    // One more than the cores, since a group often waits for another's build.
    let outcomes = workers::map(groups, thread::available_parallelism()?.get() + 1, |group| run_group(group, flags));

    let (mut total, mut failed) = (Counts::default(), Vec::new());
    for (&group, counts) in groups.iter().zip(outcomes) {
        let counts = counts?;
        total.passed += counts.passed;
        total.failed += counts.failed;
        total.skipped += counts.skipped;
        failed.extend((counts.failed > 0).then_some(group));
    }
    eprintln!("It took {} s.", start.elapsed().as_secs());
    println!("{total}");
    ensure!(failed.is_empty(), "these groups failed: {}", failed.join(", "));
    Ok(())
}

fn run_group(group: &str, flags: &[String]) -> Result<Counts> {
    let (start, path) = (Instant::now(), files::root().join(format!("out/test/logs/{group}.log")));
    let log = File::create(&path)?;
    let mut xtask = Command::new(XTASK);
    let status = xtask.args(["test", group]).args(flags).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
    let has_passed = status.status()?.success();

    let output = String::from_utf8_lossy(&fs::read(&path)?).into_owned();
    let mut counts = Counts::find(&output).unwrap_or_default();
    if !has_passed {
        counts.failed = counts.failed.max(1);
        eprint!("{output}");
    }
    eprintln!("{group}: {counts}, in {} s", start.elapsed().as_secs());
    Ok(counts)
}
