//! The `diagnostics` suite: what it costs to measure the `frame` suite's frames, and to read the figures of each.

use anyhow::{Result, ensure};

use crate::frame::scene::{Animation, Scene};
use crate::frame::subjects::scoria::{Scoria, Setup};
use crate::frame::{self, Trial, image};
use crate::harness::Timing;
use crate::report::{Table, value, verdict};
use crate::{Names, Options};

const CASE: &str = "100k-static";
const OBJECTS: usize = 100_000;
const FRAMES: u32 = 70;
const SUBJECTS: [(&str, Setup); 2] =
    [("off", Setup::DEFERRED), ("statistics", Setup { profiling: true, ..Setup::DEFERRED })];
/// The most that the second subject's `cpu_ms` divided by the first's may be.
const MOST_COST: f64 = 1.25;

pub fn names() -> Names {
    Names { cases: vec![CASE], subjects: SUBJECTS.map(|subject| subject.0).into() }
}

pub fn run(options: &Options) -> Result<Vec<Table>> {
    let scene = Scene::new(OBJECTS);
    let mut subjects = frame::create_chosen(&SUBJECTS, options, |setup| Scoria::new(&scene, setup).map(Box::new))?;
    let trial = Trial { case: CASE, animation: Animation::new(&scene, 0), frames: FRAMES };
    let timings = trial.run(&mut subjects, image::check, options)?;

    let mut rows = Vec::new();
    for ((name, timing), (_, subject)) in timings.into_iter().zip(&subjects) {
        let drawn = subject.profile.map(|whole| whole.drawn);
        ensure!(drawn != Some(0), "{name} has read no figures");
        rows.push((name, timing.values(&[drawn.unwrap_or(0) as f64])));
    }
    let [off, on] = SUBJECTS.map(|(subject, _)| value(&rows, subject, Timing::CPU_MS));
    let cost = off.zip(on).map(|(off, on)| on / off);
    let standing = cost.map(|cost| format!("cpu {cost:.2}x (target <= {MOST_COST}x) {}", verdict(cost <= MOST_COST)));
    let mut table = Timing::table(&[("drawn_objects", 0)], "statistics against off; drawn_objects counts both passes");
    table.add(CASE, rows, standing);
    Ok(vec![table])
}
