//! Scoria's standing against its peers.

use crate::harness::Timing;
use crate::report::{Row, value, verdict};

/// The subject that the targets apply to.
const JUDGED: &str = "scoria";

/// What Scoria must reach in a case, against whichever of `peers` is faster in that metric.
pub struct Target {
    pub peers: &'static [&'static str],
    /// The least that the peer's `cpu_ms` divided by Scoria's may be, if there is a limit.
    pub cpu_speedup: Option<f64>,
    /// The most that Scoria's `wall_ms` divided by the peer's may be, if there is a limit.
    pub wall_ratio: Option<f64>,
}

impl Target {
    /// Scoria against the faster peer, where both ran.
    pub fn standing(self, timings: &[(&str, Timing)]) -> Option<String> {
        let Self { peers, cpu_speedup, wall_ratio } = self;
        let (_, ours) = timings.iter().find(|(subject, _)| *subject == JUDGED)?;
        let faster_peer = |metric: fn(&Timing) -> f64| {
            let ran = timings.iter().filter(|(subject, _)| peers.contains(subject));
            ran.map(|(subject, timing)| (subject, metric(timing))).min_by(|a, b| a.1.total_cmp(&b.1))
        };
        let (cpu_peer, cpu_ms) = faster_peer(|timing| timing.cpu_ms.median)?;
        let (wall_peer, wall_ms) = faster_peer(|timing| timing.wall_ms.median)?;
        let (speedup, ratio) = (cpu_ms / ours.cpu_ms.median, ours.wall_ms.median / wall_ms);
        let cpu = cpu_speedup.map(|least| format!(" (target >= {least:2}x) {:6}", verdict(speedup >= least)));
        let wall = wall_ratio.map(|limit| format!(" (target <= {limit}x) {}", verdict(ratio <= limit)));
        let [cpu, wall] = [cpu, wall].map(Option::unwrap_or_default);
        Some(format!("cpu {speedup:5.2}x as fast as {cpu_peer}{cpu}   wall {ratio:4.2}x that of {wall_peer}{wall}"))
    }
}

/// Scoria's value of one metric as a multiple of another subject's, which may be at most `limit`.
pub fn against(rows: &[Row], other: &str, (name, metric): (&str, usize), limit: f64) -> Option<String> {
    let ratio = value(rows, JUDGED, metric)? / value(rows, other, metric)?;
    Some(format!("{name} {ratio:4.2}x that of {other} (target <= {limit}x) {}", verdict(ratio <= limit)))
}

/// Scoria's `cpu_ms` against the floor's, for a scene at rest.
pub fn against_floor(rows: &[Row]) -> Option<String> {
    against(rows, "floor", ("cpu", Timing::CPU_MS), 1.5)
}

/// One line of those standings that there are.
pub fn join(standings: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    standings.into_iter().flatten().reduce(|line, next| format!("{line}   {next}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_metric_is_judged_against_its_own_faster_peer() {
        let timings = [("scoria", 1.0, 13.0), ("sdl3", 4.0, 20.0), ("wgpu", 5.0, 10.0), ("floor", 0.5, 5.0)];
        let timings = timings.map(|(subject, cpu_ms, wall_ms)| (subject, Timing::steady(cpu_ms, wall_ms)));
        assert_eq!(
            Target { peers: &["sdl3", "wgpu"], cpu_speedup: Some(3.0), wall_ratio: Some(1.25) }
                .standing(&timings)
                .unwrap(),
            "cpu  4.00x as fast as sdl3 (target >=  3x) met      wall 1.30x that of wgpu (target <= 1.25x) missed"
        );
    }
}
