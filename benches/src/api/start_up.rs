//! The `api` suite's case `start-up`: elapsed time from nothing to the ready pipeline's first finished frame.
//!
//! Each start is a process of its own. A cold one finds an empty folder for Scoria's pipeline cache and for the
//! driver's own, and a warm one finds what the cold one left there.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Instant;
use std::{env, io};

use anyhow::{Context, Result, ensure};

use super::SCALES;
use super::host::{Host, Steps};
use crate::Options;
use crate::harness::Spread;
use crate::report::{Metric, Table};

pub const CASE: &str = "start-up";
const RENDERERS: usize = 5_000;
const METRICS: [Metric; 4] = [("cold_ms", 1), ("warm_ms", 1), ("cold_10x_ms", 1), ("warm_10x_ms", 1)];
/// Where drivers keep their shaders, unless they are told otherwise.
const CACHE_FOLDER: &str = "XDG_CACHE_HOME";

extern "C" fn wall_clock() -> f64 {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    ORIGIN.elapsed().as_secs_f64() * 1e3
}

/// What the process of one start does. It prints its steps.
pub fn run_child(renderers: usize, options: &Options) -> Result<()> {
    let host = Host::load(options.subjects.first().context("name a subject")?, options)?;
    let cache = Path::new(&env::var_os(CACHE_FOLDER).context("name the cache's folder")?).join("pipelines");
    Ok(serde_json::to_writer(io::stdout(), &host.run(CASE, renderers, 0, wall_clock, &cache)?)?)
}

/// Each step's name and time, and then the whole start's.
fn start(subject: &str, renderers: usize, cache: &Path, options: &Options) -> Result<Vec<(String, f64)>> {
    let mut child = Command::new(env::current_exe()?);
    child.args([format!("--start-up={renderers}"), format!("--subject={subject}")]).env(CACHE_FOLDER, cache);
    child.envs(options.hosts.iter().map(|folder| ("SCORIA_HOSTS", folder)));
    child.envs(options.dotnet.iter().map(|folder| ("DOTNET_ROOT", folder)));
    let output = child.env_remove("MESA_SHADER_CACHE_DIR").stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the host {subject} could not start");
    let steps: Steps = serde_json::from_slice(&output.stdout)?;
    let whole = steps.iter().map(|(_, cost)| cost.calls_ms).sum();
    Ok(steps.into_iter().map(|(name, cost)| (name, cost.calls_ms)).chain([("all".into(), whole)]).collect())
}

pub fn run(subjects: &[&'static str], rounds: u32, options: &Options) -> Result<Table> {
    // For each subject, the rounds of each metric.
    let mut starts = vec![METRICS.map(|_| Vec::new()); subjects.len()];
    for _ in 0..rounds {
        for (subject, starts) in subjects.iter().zip(&mut starts) {
            for (scale, cold_and_warm) in SCALES.into_iter().zip(starts.chunks_mut(2)) {
                let cache = tempfile::tempdir()?;
                for starts in cold_and_warm {
                    starts.push(start(subject, RENDERERS * scale, cache.path(), options)?);
                }
            }
        }
    }
    let mut table = Table::new(&METRICS, "");
    for (step, (name, _)) in starts[0][0][0].iter().enumerate() {
        let median =
            |starts: &Vec<Vec<(_, f64)>>| Spread::of(starts.iter().map(|steps| steps[step].1).collect()).median;
        let rows =
            subjects.iter().zip(&starts).map(|(&subject, starts)| (subject, starts.iter().map(median).collect()));
        table.add(&format!("{CASE}/{name}"), rows.collect(), None);
    }
    Ok(table)
}
