//! The `crowd` suite: the `frame` suite's two passes over skinned objects that play baked clips, with no host writes.
//!
//! The two cases take turns frame by frame, as subjects do elsewhere, since they are compared with each other.

use anyhow::{Result, ensure};

use crate::frame::scene::{Animation, Scene};
use crate::frame::subjects::Subject;
use crate::frame::subjects::scoria::{Scoria, Setup, Shading};
use crate::frame::{self, CHECKED_TIME, image};
use crate::harness::{self, Timing};
use crate::report::{Metric, Table, verdict};
use crate::{Names, Options};

const CASES: [(&str, usize); 2] = [("2k", 2_000), ("100k", 100_000)];
const SUBJECT: &str = "scoria";
/// Each has its own mesh, material and clip. The materials share their textures.
const KINDS: usize = 11;
const FRAMES: u32 = 70;
const SKINNED: Setup = Setup { shading: Shading::Skinned, ..Setup::DEFERRED };
const METRICS: [Metric; 2] = [("draw_calls", 0), ("upload_bytes", 0)];
/// The most that the larger case's `cpu_ms` divided by the smaller's may be.
const MOST_GROWTH: f64 = 1.5;

pub fn names() -> Names {
    Names { cases: CASES.map(|case| case.0).into(), subjects: vec![SUBJECT] }
}

fn create(objects: usize) -> Result<Box<Scoria>> {
    let mut scene = Scene::new(objects);
    for (object, kind) in scene.objects.iter_mut().zip((0..KINDS).cycle()) {
        (object.mesh, object.material) = (kind, kind);
    }
    let scoria = Scoria::new(&scene, &SKINNED)?;
    scoria.play(&scene).map(|()| Box::new(scoria))
}

pub fn run(options: &Options) -> Result<Vec<Table>> {
    let chosen = CASES.into_iter().filter(|case| options.has_case(case.0));
    let mut crowds = chosen.map(|(case, objects)| Ok((case, create(objects)?))).collect::<Result<Vec<_>>>()?;
    let empty = Scene::new(0);
    let mut cameras = Animation::new(&empty, 0);
    let timings = harness::interleave(&mut crowds, options.frames.map_or(FRAMES, u32::from), |(_, crowd), round| {
        let frame = cameras.frame(round as f32);
        crowd.time = f64::from(round) / 60.0;
        harness::time(crowd, |crowd| crowd.submit(&frame), |crowd| crowd.wait())
    })?;

    let mut table = Timing::table(&METRICS, "draw_calls are per pass");
    for ((case, crowd), timing) in crowds.iter().zip(&timings) {
        let counts = crowd.statistics()?;
        let calls = counts.draw_calls as f64 / SKINNED.passes.len() as f64;
        let mut standing = format!("draw_calls {calls} (target 1) {}", verdict(calls == 1.0));
        if *case != crowds[0].0 {
            let growth = timing.cpu_ms.median / timings[0].cpu_ms.median;
            let judged = verdict(growth <= MOST_GROWTH);
            standing += &format!("   cpu {growth:.2}x that of {} (target <= {MOST_GROWTH}x) {judged}", crowds[0].0);
        }
        table.add(case, vec![(SUBJECT, timing.values(&[calls, counts.upload_bytes as f64]))], Some(standing));
    }

    let mut draw_at = |time: f64| {
        crowds.iter_mut().for_each(|(_, crowd)| crowd.time = time);
        frame::draw_images(&mut crowds, &cameras.frame(CHECKED_TIME), &format!("crowd-{time}"), options)
    };
    for (before, after) in draw_at(0.0)?.into_iter().zip(draw_at(0.25)?) {
        ensure!(before != after, "case {}: the crowd does not move", after.0);
        image::check(&[after])?;
    }
    Ok(vec![table])
}
