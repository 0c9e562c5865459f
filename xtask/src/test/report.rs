//! Announces each step of a group, and counts those that pass and fail.

use std::fmt;
use std::time::Instant;

use anyhow::{Result, ensure};
use regex_lite::Regex;

/// Steps that passed and failed, and tests that lacked a feature. It is the last line of a run's standard output.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
}

impl Counts {
    /// The last counts in a run's output.
    pub fn find(output: &str) -> Option<Self> {
        let pattern = Regex::new(r"(?m)^(\d+) passed, (\d+) failed, (\d+) skipped$").ok()?;
        let [passed, failed, skipped] = pattern.captures_iter(output).last()?.extract().1.map(str::parse);
        Some(Self { passed: passed.ok()?, failed: failed.ok()?, skipped: skipped.ok()? })
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} passed, {} failed, {} skipped", self.passed, self.failed, self.skipped)
    }
}

/// The steps that have run.
#[derive(Default)]
pub struct Report {
    passed: usize,
    skipped: usize,
    failed: Vec<String>,
}

impl Report {
    /// Runs a step, and returns its result where it passed.
    pub fn step<T>(&mut self, name: &str, step: impl FnOnce() -> Result<T>) -> Option<T> {
        eprintln!("==> {name}");
        let (start, cpu_before) = (Instant::now(), cpu_seconds());
        let result = step();
        match &result {
            Ok(_) => {
                let (seconds, cpu) = (start.elapsed().as_secs_f64(), cpu_seconds() - cpu_before);
                eprintln!("    passed in {seconds:.1} s, with {cpu:.1} s of CPU");
                self.passed += 1;
            }
            Err(error) => {
                eprintln!("    FAILED: {error:#}");
                self.failed.push(name.to_owned());
            }
        }
        result.ok()
    }

    /// Counts a test that a device has no feature for.
    pub fn skip(&mut self, test: &str) {
        eprintln!("skipped on {test}");
        self.skipped += 1;
    }

    /// Prints the counts, and fails where any step did, naming each.
    pub fn finish(self) -> Result<()> {
        let Self { passed, skipped, failed } = self;
        println!("{}", Counts { passed, failed: failed.len(), skipped });
        ensure!(failed.is_empty(), "these steps failed:\n  {}", failed.join("\n  "));
        Ok(())
    }
}

/// The processor time of the children that have ended. Unlike a step's duration, other groups do not lengthen it.
fn cpu_seconds() -> f64 {
    // SAFETY: the struct holds only integers, and the call writes nothing else.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    [usage.ru_utime, usage.ru_stime].iter().map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6).sum()
}

#[cfg(test)]
mod tests {
    use super::Counts;

    #[test]
    fn the_counts_of_a_run_are_its_last_and_not_those_of_a_program_within_it() {
        let counts = Counts { passed: 12, failed: 1, skipped: 3 };
        assert_eq!(Counts::find(&format!("7 passed, 0 failed, 0 skipped\n{counts}\nerror: one\n")), Some(counts));
        assert_eq!(Counts::find("test result: ok. 7 passed; 0 failed"), None);
    }
}
