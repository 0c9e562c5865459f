//! Scoria's benchmarks: the command line, and the choice of suite.
//!
//! A suite owns its scene and subjects; `harness` times them and `report` presents the results.

mod frame;
mod harness;
mod report;

use std::num::NonZeroU32;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Parser, ValueEnum};

use report::Report;

/// Times Scoria against other renderers, and checks that they all draw the same pixels.
#[derive(Parser)]
struct Options {
    /// The suite to run [default: all]
    suite: Option<Suite>,
    /// Also write the results to FILE, as a list of {"case", "subject", "metric", "value"}
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Run only this case; may be repeated
    #[arg(long = "case", value_name = "NAME")]
    cases: Vec<String>,
    /// Run only this subject; may be repeated
    #[arg(long = "subject", value_name = "NAME")]
    subjects: Vec<String>,
    /// Timed frames per case and subject [default: set by each case]
    #[arg(long, value_name = "N")]
    frames: Option<NonZeroU32>,
    /// Write the compared images into DIR, as PNGs
    #[arg(long, value_name = "DIR")]
    images: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Suite {
    /// Pre-Z and GBuffer over 10,000 and 100,000 objects
    Frame,
}

fn main() -> Result<()> {
    let options = Options::parse();
    harness::keep_freed_memory();
    let mut report = Report::default();
    for suite in options.suite.as_ref().map_or(Suite::value_variants(), std::slice::from_ref) {
        match suite {
            Suite::Frame => frame::run(&options, &mut report)?,
        }
    }
    print!("{report}");
    options.json.map_or(Ok(()), |path| report.write_json(&path))
}

/// The items whose names are `wanted`, or all of them where nothing is.
fn select<'a, T>(kind: &str, items: &'a [T], name: fn(&T) -> &str, wanted: &[String]) -> Result<Vec<&'a T>> {
    let names: Vec<&str> = items.iter().map(name).collect();
    if let Some(unknown) = wanted.iter().find(|wanted| !names.contains(&wanted.as_str())) {
        bail!("there is no {kind} \"{unknown}\"; choose from {}", names.join(", "));
    }
    Ok(items.iter().filter(|item| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name(item))).collect())
}
