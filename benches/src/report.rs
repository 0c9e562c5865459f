//! Results as a table and as JSON, and Scoria's standing against its targets.
//!
//! A missed target is reported, not an error: timings depend on the machine's load.

use std::path::Path;
use std::{fmt, fs};

use anyhow::{Context, Result};
use serde::Serialize;

use crate::harness::Timing;

/// The subject that the targets apply to.
const JUDGED: &str = "scoria";

/// What Scoria must reach in a case, against whichever of `peers` is faster in that metric.
#[derive(Clone, Copy)]
pub struct Target {
    pub peers: &'static [&'static str],
    /// The least that the peer's `cpu_ms` divided by Scoria's may be.
    pub cpu_speedup: f64,
    /// The most that Scoria's `wall_ms` divided by the peer's may be.
    pub wall_ratio: f64,
}

/// Each subject's medians in one case.
pub struct CaseResult {
    pub name: &'static str,
    pub target: Target,
    pub timings: Vec<(&'static str, Timing)>,
}

#[derive(Default)]
pub struct Report {
    pub cases: Vec<CaseResult>,
}

#[derive(Serialize)]
struct Record {
    case: &'static str,
    subject: &'static str,
    metric: &'static str,
    value: f64,
}

impl Report {
    pub fn write_json(&self, path: &Path) -> Result<()> {
        let mut records = Vec::new();
        for case in &self.cases {
            for &(subject, timing) in &case.timings {
                for (metric, value) in [("cpu_ms", timing.cpu_ms), ("wall_ms", timing.wall_ms)] {
                    records.push(Record { case: case.name, subject, metric, value });
                }
            }
        }
        let json = serde_json::to_string_pretty(&records)? + "\n";
        fs::write(path, json).with_context(|| format!("cannot write {}", path.display()))
    }
}

impl CaseResult {
    /// Scoria against the faster peer, where both ran.
    fn standing(&self) -> Option<String> {
        let Target { peers, cpu_speedup, wall_ratio } = self.target;
        let (_, ours) = self.timings.iter().find(|(subject, _)| *subject == JUDGED)?;
        let faster_peer = |metric: fn(&Timing) -> f64| {
            let ran = self.timings.iter().filter(|(subject, _)| peers.contains(subject));
            ran.map(|(subject, timing)| (subject, metric(timing))).min_by(|a, b| a.1.total_cmp(&b.1))
        };
        let (cpu_peer, cpu_ms) = faster_peer(|timing| timing.cpu_ms)?;
        let (wall_peer, wall_ms) = faster_peer(|timing| timing.wall_ms)?;
        let (speedup, ratio) = (cpu_ms / ours.cpu_ms, ours.wall_ms / wall_ms);
        let verdict = |met| if met { "met" } else { "missed" };
        Some(format!(
            "cpu {speedup:5.2}x as fast as {cpu_peer} (target >= {cpu_speedup:2}x) {:6}   \
             wall {ratio:4.2}x that of {wall_peer} (target <= {wall_ratio}x) {}",
            verdict(speedup >= cpu_speedup),
            verdict(ratio <= wall_ratio),
        ))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{:16}{:8}{:>10}{:>10}", "case", "subject", "cpu_ms", "wall_ms")?;
        for case in &self.cases {
            for (subject, timing) in &case.timings {
                writeln!(f, "{:16}{subject:8}{:10.3}{:10.2}", case.name, timing.cpu_ms, timing.wall_ms)?;
            }
            writeln!(f)?;
        }
        let standings: Vec<_> = self.cases.iter().filter_map(|case| Some((case.name, case.standing()?))).collect();
        if !standings.is_empty() {
            writeln!(f, "{JUDGED} against the faster peer")?;
        }
        standings.iter().try_for_each(|(case, standing)| writeln!(f, "{case:16}{standing}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_metric_is_judged_against_its_own_faster_peer() {
        let timings = [("scoria", 1.0, 13.0), ("sdl3", 4.0, 20.0), ("wgpu", 5.0, 10.0), ("floor", 0.5, 5.0)];
        let case = CaseResult {
            name: "case",
            target: Target { peers: &["sdl3", "wgpu"], cpu_speedup: 3.0, wall_ratio: 1.25 },
            timings: timings.map(|(subject, cpu_ms, wall_ms)| (subject, Timing { cpu_ms, wall_ms })).to_vec(),
        };
        assert_eq!(
            case.standing().unwrap(),
            "cpu  4.00x as fast as sdl3 (target >=  3x) met      wall 1.30x that of wgpu (target <= 1.25x) missed"
        );
    }
}
