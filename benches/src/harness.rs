//! Timing: the two clocks, interleaving and medians.
//!
//! Subjects take turns frame by frame, so that a change in the machine's load reaches all of them alike.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::report::{Metric, Row};

/// Untimed rounds, in which drivers compile shaders and pools reach their size.
const WARM_UP_ROUNDS: u32 = 10;

/// What one frame cost.
#[derive(Clone, Copy)]
pub struct Timing {
    /// CPU time of the calling thread until the work is submitted. A driver's own threads do not count.
    pub cpu_ms: f64,
    /// Elapsed time until the work is done.
    pub wall_ms: f64,
}

impl Timing {
    pub const METRICS: [Metric; 2] = [("cpu_ms", 3), ("wall_ms", 2)];
}

/// Each subject's values of [`Timing::METRICS`].
pub fn rows(timings: &[(&'static str, Timing)]) -> Vec<Row> {
    timings.iter().map(|&(subject, timing)| (subject, vec![timing.cpu_ms, timing.wall_ms])).collect()
}

/// Stops the C library from giving freed memory back. Lavapipe frees its bins after every pass, and whether they are
/// then faulted in again depends on which heap a subject's threads happen to get: up to a third of `wall_ms`, by luck.
pub fn keep_freed_memory() {
    // SAFETY: this only sets a threshold.
    assert_eq!(unsafe { libc::mallopt(libc::M_TRIM_THRESHOLD, i32::MAX) }, 1);
}

/// Times `submit` on both clocks, and the `wait` after it on the wall clock alone.
pub fn time<S>(
    subject: &mut S,
    submit: impl FnOnce(&mut S) -> Result<()>,
    wait: impl FnOnce(&mut S) -> Result<()>,
) -> Result<Timing> {
    let wall_start = Instant::now();
    let cpu_start = thread_cpu_time();
    submit(subject)?;
    let cpu = thread_cpu_time() - cpu_start;
    wait(subject)?;
    Ok(Timing { cpu_ms: cpu.as_secs_f64() * 1e3, wall_ms: wall_start.elapsed().as_secs_f64() * 1e3 })
}

/// Runs `turn(subject, round)` for every subject in each round, and returns each subject's medians over the `rounds`
/// after warm-up. The order is shuffled every round, so that no subject always inherits the same one's caches.
pub fn interleave<S>(
    subjects: &mut [S],
    rounds: u32,
    mut turn: impl FnMut(&mut S, u32) -> Result<Timing>,
) -> Result<Vec<Timing>> {
    let turn = |subject: &mut S, round| turn(subject, round).map(|timing| [timing.cpu_ms, timing.wall_ms]);
    Ok(interleave_values(subjects, rounds, turn)?
        .into_iter()
        .map(|[cpu_ms, wall_ms]| Timing { cpu_ms, wall_ms })
        .collect())
}

/// The same, for a turn that measures any values.
pub fn interleave_values<S, const N: usize>(
    subjects: &mut [S],
    rounds: u32,
    mut turn: impl FnMut(&mut S, u32) -> Result<[f64; N]>,
) -> Result<Vec<[f64; N]>> {
    let mut samples = vec![Vec::new(); subjects.len()];
    let mut order: Vec<usize> = (0..subjects.len()).collect();
    let mut rng = fastrand::Rng::with_seed(0);
    for round in 0..WARM_UP_ROUNDS.saturating_add(rounds) {
        rng.shuffle(&mut order);
        for &index in &order {
            let timing = turn(&mut subjects[index], round)?;
            if round >= WARM_UP_ROUNDS {
                samples[index].push(timing);
            }
        }
    }
    let medians =
        |samples: &Vec<[f64; N]>| std::array::from_fn(|at| median(samples.iter().map(|values| values[at]).collect()));
    Ok(samples.iter().map(medians).collect())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

pub fn thread_cpu_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is valid for the write.
    let status = unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    assert_eq!(status, 0, "this system has no per-thread CPU clock");
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn medians_skip_warm_up_and_stay_with_their_subject() {
        let turn = |scale: &mut f64, round: u32| Ok(Timing { cpu_ms: *scale * f64::from(round), wall_ms: *scale });
        let medians = interleave(&mut [1.0, 2.0, 3.0], 4, turn).unwrap();
        for (timing, scale) in medians.iter().zip([1.0, 2.0, 3.0]) {
            assert_eq!((timing.cpu_ms, timing.wall_ms), (scale * (f64::from(WARM_UP_ROUNDS) + 1.5), scale));
        }
    }
}
