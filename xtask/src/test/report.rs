//! Announces each step of a test run, and remembers those that fail.

use std::time::Instant;

use anyhow::{Result, ensure};

/// The steps that have run.
#[derive(Default)]
pub struct Report {
    steps: usize,
    failed: Vec<String>,
}

impl Report {
    /// Runs a step, and returns its result where it passed.
    pub fn step<T>(&mut self, name: &str, step: impl FnOnce() -> Result<T>) -> Option<T> {
        eprintln!("==> {name}");
        self.steps += 1;
        let start = Instant::now();
        let result = step();
        match &result {
            Ok(_) => eprintln!("    passed in {:.1} s", start.elapsed().as_secs_f32()),
            Err(error) => {
                eprintln!("    FAILED: {error:#}");
                self.failed.push(name.to_owned());
            }
        }
        result.ok()
    }

    /// Fails where any step did, naming each.
    pub fn finish(self) -> Result<()> {
        let Self { steps, failed } = self;
        ensure!(failed.is_empty(), "{} of {steps} steps failed:\n  {}", failed.len(), failed.join("\n  "));
        eprintln!("All {steps} steps passed.");
        Ok(())
    }
}
