//! The `batching` suite: the `frame` suite's two passes in each of Scoria's batching modes.
//!
//! The objects are at rest under the moving camera, and have three materials of one shader that share two textures.
//! `static` is static batching on top of `none`, and `persistent+static` the same on top of `persistent`.

use anyhow::Result;
use scoria::BatchingMode;

use crate::frame::image::{self, Image};
use crate::frame::scene::{Animation, Scene};
use crate::frame::subjects::Subject;
use crate::frame::subjects::scoria::{Scoria, Setup, Shading};
use crate::frame::{self, CHECKED_TIME, Trial};
use crate::harness::{self, Timing};
use crate::report::{Metric, Row, Table, value, verdict};
use crate::{Names, Options};

const MATERIALS: usize = 3;
/// A quarter of the scene's width, which leaves chunks that the camera does not see.
const CHUNK_SIZE: f32 = 50.0;

/// The calls are for each pass, and the bytes for the frame.
const METRICS: [Metric; 3] = [("draw_calls", 0), ("set_pass_calls", 0), ("upload_bytes", 0)];
const DRAW_CALLS: usize = Timing::MORE;

const SUBJECTS: &[(&str, Setup)] = &[
    ("none", setup(BatchingMode::None, None)),
    ("persistent", setup(BatchingMode::Persistent, None)),
    ("static", setup(BatchingMode::None, Some(CHUNK_SIZE))),
    ("persistent+static", setup(BatchingMode::Persistent, Some(CHUNK_SIZE))),
    ("indirect", setup(BatchingMode::Indirect, None)),
];

struct Case {
    name: &'static str,
    objects: usize,
    frames: u32,
    /// Judges `indirect`, where the subjects that it takes have run.
    standing: fn(&[Row]) -> Option<String>,
}

const CASES: [Case; 2] = [
    Case { name: "500", objects: 500, frames: 200, standing: draws_once },
    Case { name: "20k", objects: 20_000, frames: 70, standing: beats_persistent },
];

const fn setup(mode: BatchingMode, chunk_size: Option<f32>) -> Setup {
    Setup { shading: Shading::Textured, mode, chunk_size, ..Setup::DEFERRED }
}

pub fn names() -> Names {
    Names { cases: CASES.map(|case| case.name).into(), subjects: SUBJECTS.iter().map(|subject| subject.0).collect() }
}

pub fn run(options: &Options) -> Result<Vec<Table>> {
    let mut table = Timing::table(&METRICS, "calls are per pass; static is static batching on top of none");
    for case in CASES.iter().filter(|case| options.has_case(case.name)) {
        let rows = run_case(case, options)?;
        let standing = (case.standing)(&rows);
        table.add(case.name, rows, standing);
    }
    Ok(vec![table])
}

fn run_case(case: &Case, options: &Options) -> Result<Vec<Row>> {
    let mut scene = Scene::new(case.objects);
    scene.objects.iter_mut().for_each(|object| object.material %= MATERIALS);
    let mut subjects = frame::create_chosen(SUBJECTS, options, |setup| Scoria::new(&scene, setup).map(Box::new))?;
    let trial = Trial { case: case.name, animation: Animation::new(&scene, 0), frames: case.frames };
    let mut rows = harness::rows(&trial.run(&mut subjects, check_images, options)?);

    // The counts are those of one fixed frame, so that they are the same in every run.
    let mut animation = Animation::new(&scene, 0);
    let frame = animation.frame(CHECKED_TIME);
    for ((_, values), (_, subject)) in rows.iter_mut().zip(&mut subjects) {
        subject.submit(&frame).and_then(|()| subject.wait())?;
        let counts = subject.statistics()?;
        let per_pass = |calls| calls as f64 / Setup::DEFERRED.passes.len() as f64;
        values.extend([per_pass(counts.draw_calls), per_pass(counts.set_pass_calls), counts.upload_bytes as f64]);
    }
    Ok(rows)
}

/// Static batching moves vertices to world space on the CPU, which rounds them in its own way.
fn check_images(images: &[(&str, Image)]) -> Result<f64> {
    let is_merged = |name: &str| SUBJECTS.iter().any(|(subject, setup)| *subject == name && setup.chunk_size.is_some());
    image::check_within_rounding(images, is_merged)
}

fn draws_once(rows: &[Row]) -> Option<String> {
    let calls = value(rows, "indirect", DRAW_CALLS)?;
    Some(format!("indirect: draw_calls {calls} (target 1) {}", verdict(calls == 1.0)))
}

fn beats_persistent(rows: &[Row]) -> Option<String> {
    const LEAST: f64 = 10.0;
    let speedup = value(rows, "persistent", Timing::CPU_MS)? / value(rows, "indirect", Timing::CPU_MS)?;
    Some(format!(
        "indirect: cpu {speedup:.2}x as fast as persistent (target >= {LEAST}x) {}",
        verdict(speedup >= LEAST)
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indirect_is_judged_by_its_calls_and_against_persistent() {
        let row = |cpu_ms, calls| Timing::steady(cpu_ms, 9.0).values(&[calls]);
        let rows = |cpu_ms, calls| [("persistent", row(5.0, 270.0)), ("indirect", row(cpu_ms, calls))];
        for (rows, verdict) in [(rows(0.5, 1.0), ") met"), (rows(0.51, 1.5), ") missed")] {
            assert!(CASES.iter().all(|case| (case.standing)(&rows).unwrap().ends_with(verdict)), "{rows:?}");
        }
        assert_eq!(beats_persistent(&rows(0.5, 1.0)[1..]), None);
    }
}
