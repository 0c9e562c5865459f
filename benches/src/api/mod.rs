//! The `api` suite: each public operation from C and from C#, at a usual size and at ten times that.
//!
//! A case is a group of steps, which a host takes in order on a new context. A step makes one kind of call for each of
//! the group's things, in a random order, and then draws two frames, since much work is left to a submit. Both hosts
//! must draw and upload exactly as much in each step.

mod host;
pub mod start_up;
mod vulkan;

use anyhow::{Result, ensure};

use crate::harness::{Spread, thread_cpu_time};
use crate::report::{Metric, Table};
use crate::{Names, Options};
use host::{Cost, Host, Steps};

const SUBJECTS: [&str; 2] = ["c", "csharp"];
/// Each with its usual number of things.
const GROUPS: [(&str, usize); 23] = [
    ("textures", 200),
    ("image", 200),
    ("buffers", 500),
    ("meshes", 1_000),
    ("lods", 1_000),
    ("geometry", 10_000),
    ("materials", 1_000),
    ("shaders", 2),
    ("renderers", 5_000),
    ("modes", 3_000),
    ("views", 10),
    ("objects", 5_000),
    ("layouts", 20),
    ("instances", 5_000),
    ("animation", 2_000),
    ("commands", 1_000),
    ("targets", 100),
    ("pipeline", 3_000),
    ("features", 20),
    ("windows", 4),
    ("sharing", 100),
    ("profiles", 200),
    ("captures", 2_000),
];
const SCALES: [usize; 2] = [1, 10];
const ROUNDS: u32 = 3;
/// Leaving the caches alone makes an item cost up to about this many times as much.
const MOST_GROWTH: f64 = 3.0;
/// Growth is reckoned from at least this. Below it, what a step costs is mostly that of finding the caches cold.
const LEAST_MS: f64 = 0.15;

const METRICS: [Metric; 8] = [
    ("calls_ms", 3),
    ("frames_ms", 3),
    ("p99_ms", 3),
    ("calls_10x_ms", 3),
    ("frames_10x_ms", 3),
    ("p99_10x_ms", 3),
    ("item_10x_ns", 0),
    ("growth", 2),
];

pub fn names() -> Names {
    Names { cases: GROUPS.iter().map(|group| group.0).chain([start_up::CASE]).collect(), subjects: SUBJECTS.into() }
}

extern "C" fn cpu_clock() -> f64 {
    thread_cpu_time().as_secs_f64() * 1e3
}

pub fn run(options: &Options) -> Result<Vec<Table>> {
    let subjects = Vec::from_iter(SUBJECTS.into_iter().filter(|name| options.has_subject(name)));
    let hosts = subjects.iter().map(|name| Host::load(name, options)).collect::<Result<Vec<_>>>()?;
    let rounds = options.frames.map_or(ROUNDS, u32::from);
    let mut table = Table::new(&METRICS, "steps whose cost for each item grows with their number");
    for (group, count) in GROUPS.into_iter().filter(|group| options.has_case(group.0)) {
        if group == "windows" && !vulkan::has_headless_surfaces() {
            eprintln!("Case {group} is left out: the driver has no headless surfaces.");
            continue;
        }
        let run = |host: &Host, scale: usize, round: u32| {
            let folder = tempfile::tempdir()?;
            host.run(group, count * scale, round.into(), cpu_clock, &folder.path().join(group))
        };
        // .NET compiles its methods in this round, and the driver its shaders.
        hosts.iter().try_for_each(|host| run(host, 1, rounds).map(drop))?;
        let mut runs = vec![SCALES.map(|_| Vec::new()); hosts.len()];
        for (round, size) in (0..rounds).flat_map(|round| [(round, 0), (round, 1)]) {
            let taken = hosts.iter().map(|host| run(host, SCALES[size], round)).collect::<Result<Vec<_>>>()?;
            expect_same_work(group, &taken)?;
            runs.iter_mut().zip(taken).for_each(|(runs, steps)| runs[size].push(steps));
        }
        for (step, (name, _)) in runs[0][0][0].iter().enumerate() {
            let costs = |runs: &Vec<Steps>| Vec::from_iter(runs.iter().map(|steps| steps[step].1));
            let rows = subjects.iter().zip(&runs).map(|(&subject, runs)| (subject, values(runs.each_ref().map(costs))));
            let rows = Vec::from_iter(rows);
            let growth = rows.iter().map(|(_, values)| values[METRICS.len() - 1]).fold(0.0, f64::max);
            let standing = (growth > MOST_GROWTH).then(|| format!("{growth:.1}x as much with ten times the things"));
            table.add(&format!("{group}/{name}"), rows, standing);
        }
    }
    let start_up = options.has_case(start_up::CASE).then(|| start_up::run(&subjects, rounds, options));
    [Ok(table)].into_iter().chain(start_up).collect()
}

fn expect_same_work(group: &str, taken: &[Steps]) -> Result<()> {
    let [first, second] = taken else { return Ok(()) };
    ensure!(first.len() == second.len(), "case {group}: the hosts take {} and {} steps", first.len(), second.len());
    for pair in first.iter().zip(second) {
        let [first, second] = [pair.0, pair.1].map(|(name, cost)| (name, cost.items, cost.work));
        ensure!(
            first == second,
            "case {group}: the hosts' steps, items, draw calls and bytes are {first:?} and {second:?}"
        );
    }
    Ok(())
}

/// One step's [`METRICS`], from its costs in each round at each scale. Its growth is that of the whole cost of an item,
/// or of the calls' alone where that is more.
fn values(costs: [Vec<Cost>; 2]) -> Vec<f64> {
    let spread = |time: fn(&Cost) -> f64| costs.each_ref().map(|costs| Spread::of(costs.iter().map(time).collect()));
    let (calls, frames) = (spread(|cost| cost.calls_ms), spread(|cost| cost.frames_ms));
    let (whole, items) =
        (spread(|cost| cost.calls_ms + cost.frames_ms), costs.each_ref().map(|costs| costs[0].items as f64));
    let growth = |[usual, tenfold]: [Spread; 2]| tenfold.median / usual.median.max(LEAST_MS) * items[0] / items[1];
    let times = [0, 1].into_iter().flat_map(|scale| [calls[scale].median, frames[scale].median, whole[scale].p99]);
    times.chain([whole[1].median * 1e6 / items[1], growth(whole).max(growth(calls))]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cost(items: usize, calls_ms: f64, frames_ms: f64) -> Cost {
        Cost { items, calls_ms, frames_ms, work: [2, 64] }
    }

    #[test]
    fn growth_is_for_each_item_and_cheap_frames_do_not_hide_that_of_the_calls() {
        let grown =
            |items, calls_ms, frames_ms| values([vec![cost(100, 1.0, 1.0)], vec![cost(items, calls_ms, frames_ms)]]);
        assert_eq!(grown(1000, 15.0, 5.0), [1.0, 1.0, 2.0, 15.0, 5.0, 20.0, 20_000.0, 1.5]);
        assert_eq!([grown(1000, 10.0, 190.0)[7], grown(100, 1.0, 9.0)[7]], [10.0, 5.0]);
    }

    #[test]
    fn hosts_may_differ_in_time_but_not_in_work() {
        let agrees =
            |other| expect_same_work("", &[cost(5, 1.0, 1.0), other].map(|cost| vec![("a".into(), cost)])).is_ok();
        assert!(agrees(cost(5, 2.0, 3.0)) && !agrees(cost(6, 1.0, 1.0)));
        assert!(!agrees(Cost { work: [2, 65], ..cost(5, 1.0, 1.0) }));
    }
}
