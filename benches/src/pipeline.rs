//! The `pipeline` suite: the `frame` suite's scene, standing still, through the ready pipeline.
//!
//! The two cases take turns frame by frame, as subjects do elsewhere, since they are compared with each other.

use std::collections::HashSet;

use anyhow::{Result, ensure};

use crate::frame::scene::{Animation, Scene};
use crate::frame::subjects::scoria::pipeline::Pipeline;
use crate::harness::{self, Timing};
use crate::report::{Metric, Table, verdict};
use crate::{Names, Options};

const CASES: [(&str, usize); 2] = [("1k", 1_000), ("100k", 100_000)];
const SUBJECT: &str = "scoria";
const FRAMES: u32 = 50;
const METRICS: [Metric; 2] = [("draw_calls", 0), ("vulkan_calls", 0)];
/// The most that the larger case's `cpu_ms` divided by the smaller's may be.
const MOST_GROWTH: f64 = 1.5;

pub fn names() -> Names {
    Names { cases: CASES.map(|case| case.0).into(), subjects: vec![SUBJECT] }
}

pub fn run(options: &Options) -> Result<Vec<Table>> {
    let chosen = CASES.into_iter().filter(|case| options.has_case(case.0));
    let cases = chosen.map(|(case, objects)| Ok((case, Pipeline::new(&Scene::new(objects))?)));
    let (mut cases, empty) = (cases.collect::<Result<Vec<_>>>()?, Scene::new(0));
    let mut cameras = Animation::new(&empty, 0);
    let timings = harness::interleave(&mut cases, options.frames.map_or(FRAMES, u32::from), |(_, pipeline), round| {
        let camera = cameras.frame(round as f32).camera;
        harness::time(pipeline, |pipeline| pipeline.render(&camera), Pipeline::wait)
    })?;

    let mut table = Timing::table(&METRICS, "draw_calls and vulkan_calls are those of a whole frame");
    for ((case, pipeline), timing) in cases.iter().zip(&timings) {
        let (counts, pixels) = pipeline.read()?;
        let colors = pixels.chunks(4).collect::<HashSet<_>>().len();
        ensure!(colors > 1000, "case {case}: the image has only {colors} colours, so the scene is not lit");
        let growth = timing.cpu_ms.median / timings[0].cpu_ms.median;
        let standing = (*case != cases[0].0).then(|| {
            format!(
                "cpu {growth:.2}x that of {} (target <= {MOST_GROWTH}x) {}",
                cases[0].0,
                verdict(growth <= MOST_GROWTH)
            )
        });
        table.add(
            case,
            vec![(SUBJECT, timing.values(&[counts.draw_calls as f64, counts.vulkan_calls as f64]))],
            standing,
        );
    }
    Ok(vec![table])
}
