//! Timing: the two clocks, interleaving, medians and 99th percentiles.
//!
//! Subjects take turns frame by frame, so that a change in the machine's load reaches all of them alike.

use std::time::{Duration, Instant};
use std::{env, mem};

use anyhow::Result;

use crate::report::{Metric, Row, Table};

/// Untimed rounds, in which drivers compile shaders and pools reach their size. A run of very few rounds has fewer.
const WARM_UP_ROUNDS: u32 = 10;

/// What one frame cost.
#[derive(Clone, Copy)]
pub struct Sample {
    /// CPU time of the calling thread until the work is submitted. A driver's own threads do not count.
    pub cpu_ms: f64,
    /// Elapsed time until the work is done.
    pub wall_ms: f64,
}

/// One value over all timed frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    pub median: f64,
    /// The least value that 99% of the frames stay within. Of fewer than 100 frames it is the worst.
    pub p99: f64,
}

impl Spread {
    pub fn of(mut values: Vec<f64>) -> Self {
        values.sort_by(f64::total_cmp);
        let count = values.len();
        Self {
            median: values[(count - 1) / 2].midpoint(values[count / 2]),
            p99: values[(count * 99).div_ceil(100) - 1],
        }
    }
}

/// What a subject's frames cost.
#[derive(Clone, Copy)]
pub struct Timing {
    pub cpu_ms: Spread,
    pub wall_ms: Spread,
}

impl Timing {
    const METRICS: [Metric; 4] = [("cpu_ms", 3), ("cpu_p99_ms", 3), ("wall_ms", 2), ("wall_p99_ms", 2)];
    pub const CPU_MS: usize = 0;
    pub const WALL_MS: usize = 2;
    /// The place of a suite's first metric of its own.
    pub const MORE: usize = Self::METRICS.len();

    /// A table of timings, which `more` metrics follow.
    pub fn table(more: &[Metric], heading: &'static str) -> Table {
        Table::new(&[&Self::METRICS, more].concat(), heading)
    }

    /// A row's values in such a table.
    pub fn values(self, more: &[f64]) -> Vec<f64> {
        [&[self.cpu_ms.median, self.cpu_ms.p99, self.wall_ms.median, self.wall_ms.p99], more].concat()
    }

    /// That of frames which all cost the same.
    #[cfg(test)]
    pub fn steady(cpu_ms: f64, wall_ms: f64) -> Self {
        Self { cpu_ms: Spread::of(vec![cpu_ms]), wall_ms: Spread::of(vec![wall_ms]) }
    }
}

pub fn rows(timings: &[(&'static str, Timing)]) -> Vec<Row> {
    timings.iter().map(|&(subject, timing)| (subject, timing.values(&[]))).collect()
}

/// Stops the C library from giving freed memory back. Lavapipe frees its bins after every pass, and whether they are
/// then faulted in again depends on which heap a subject's threads happen to get: up to a third of `wall_ms`, by luck.
pub fn keep_freed_memory() {
    // SAFETY: this only sets a threshold.
    assert_eq!(unsafe { libc::mallopt(libc::M_TRIM_THRESHOLD, i32::MAX) }, 1);
}

/// Has lavapipe keep its device memory in RAM. It maps a file for that, which with no `XDG_RUNTIME_DIR` lies on disk.
/// Whenever the system has written that back, each page faults again, and a frame of a million moves takes five times
/// as long. A container's shared memory may be too small, and running out of it ends the process.
///
/// # Safety
/// No other thread may be running.
pub unsafe fn keep_driver_memory_off_disk() {
    const ENOUGH_BYTES: u64 = 4 << 30;
    // SAFETY: zeroes are a valid `statvfs`, the path is a C string, and nothing else reads the environment.
    unsafe {
        let mut space: libc::statvfs = mem::zeroed();
        let has_room =
            libc::statvfs(c"/dev/shm".as_ptr(), &mut space) == 0 && space.f_bavail * space.f_frsize >= ENOUGH_BYTES;
        if has_room && env::var_os("XDG_RUNTIME_DIR").is_none() {
            env::set_var("XDG_RUNTIME_DIR", "/dev/shm");
        }
    }
}

/// Times `submit` on both clocks, and the `wait` after it on the wall clock alone.
pub fn time<S>(
    subject: &mut S,
    submit: impl FnOnce(&mut S) -> Result<()>,
    wait: impl FnOnce(&mut S) -> Result<()>,
) -> Result<Sample> {
    let wall_start = Instant::now();
    let cpu_start = thread_cpu_time();
    submit(subject)?;
    let cpu = thread_cpu_time() - cpu_start;
    wait(subject)?;
    Ok(Sample { cpu_ms: cpu.as_secs_f64() * 1e3, wall_ms: wall_start.elapsed().as_secs_f64() * 1e3 })
}

/// Runs `turn(subject, round)` for every subject in each round, and returns each subject's timing over the `rounds`
/// after warm-up. The order is shuffled every round, so that no subject always inherits the same one's caches.
pub fn interleave<S>(
    subjects: &mut [S],
    rounds: u32,
    mut turn: impl FnMut(&mut S, u32) -> Result<Sample>,
) -> Result<Vec<Timing>> {
    let turn = |subject: &mut S, round| turn(subject, round).map(|sample| [sample.cpu_ms, sample.wall_ms]);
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
) -> Result<Vec<[Spread; N]>> {
    let mut samples = vec![Vec::new(); subjects.len()];
    let mut order: Vec<usize> = (0..subjects.len()).collect();
    let mut rng = fastrand::Rng::with_seed(0);
    let warm_up = WARM_UP_ROUNDS.min(rounds.saturating_mul(3));
    for round in 0..warm_up.saturating_add(rounds) {
        rng.shuffle(&mut order);
        for &index in &order {
            let timing = turn(&mut subjects[index], round)?;
            if round >= warm_up {
                samples[index].push(timing);
            }
        }
    }
    let spreads = |samples: &Vec<[f64; N]>| {
        std::array::from_fn(|at| Spread::of(samples.iter().map(|values| values[at]).collect()))
    };
    Ok(samples.iter().map(spreads).collect())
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
        let turn = |scale: &mut f64, round: u32| Ok(Sample { cpu_ms: *scale * f64::from(round), wall_ms: *scale });
        let medians = interleave(&mut [1.0, 2.0, 3.0], 4, turn).unwrap();
        for (timing, scale) in medians.iter().zip([1.0, 2.0, 3.0]) {
            let [median, worst] = [1.5, 3.0].map(|round| scale * (f64::from(WARM_UP_ROUNDS) + round));
            assert_eq!(timing.values(&[]), [median, worst, scale, scale]);
        }
    }

    #[test]
    fn the_99th_percentile_leaves_out_one_frame_in_a_hundred() {
        let p99 = |count: u32| Spread::of((1..=count).rev().map(f64::from).collect()).p99;
        assert_eq!([1, 99, 100, 200, 1000].map(p99), [1.0, 99.0, 99.0, 198.0, 990.0]);
    }
}
