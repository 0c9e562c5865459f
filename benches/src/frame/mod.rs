//! The `frame` suite: update, cull, Pre-Z and GBuffer for many small objects under a moving camera.
//!
//! Each case creates its subjects afresh, times them, and then has them all draw one more frame, whose pixels must
//! agree exactly.

mod image;
mod scene;
mod subjects;

use anyhow::{Context, Result};

use crate::report::{CaseResult, Report, Target};
use crate::{Options, harness, select};
use scene::{Animation, Scene};
use subjects::{Create, SUBJECTS};

/// The moment whose pixels are compared. It lies between two timed frames, so that a subject that lags a frame is
/// caught, and it is fixed, so that `--frames` does not change the images.
const CHECKED_TIME: f32 = 100.5;

struct Case {
    name: &'static str,
    objects: usize,
    moving_percent: usize,
    /// The least that the faster peer's `cpu_ms` divided by Scoria's may be.
    cpu_speedup: f64,
    frames: u32,
}

const CASES: &[Case] = &[
    Case { name: "10k-static", objects: 10_000, moving_percent: 0, cpu_speedup: 3.0, frames: 200 },
    Case { name: "10k-moving10", objects: 10_000, moving_percent: 10, cpu_speedup: 3.0, frames: 200 },
    Case { name: "10k-moving100", objects: 10_000, moving_percent: 100, cpu_speedup: 2.0, frames: 200 },
    Case { name: "100k-static", objects: 100_000, moving_percent: 0, cpu_speedup: 10.0, frames: 70 },
    Case { name: "100k-moving10", objects: 100_000, moving_percent: 10, cpu_speedup: 4.0, frames: 70 },
    Case { name: "100k-moving100", objects: 100_000, moving_percent: 100, cpu_speedup: 2.0, frames: 70 },
];

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let subjects = select("subject", SUBJECTS, |(name, _)| name, &options.subjects)?;
    for case in select("case", CASES, |case| case.name, &options.cases)? {
        report.cases.push(run_case(case, &subjects, options).with_context(|| format!("case {}", case.name))?);
    }
    Ok(())
}

fn run_case(case: &Case, chosen: &[&(&'static str, Create)], options: &Options) -> Result<CaseResult> {
    let scene = Scene::new(case.objects);
    let mut animation = Animation::new(&scene, case.objects * case.moving_percent / 100);
    let mut subjects = Vec::new();
    for &&(name, create) in chosen {
        subjects.push((name, create(&scene).with_context(|| format!("cannot create {name}"))?));
    }

    let frames = options.frames.map_or(case.frames, u32::from);
    let medians = harness::interleave(&mut subjects, frames, |(name, subject), round| {
        // Computed anew for each subject, so that each finds its input equally fresh in the caches.
        let frame = animation.frame(round as f32);
        subject.name_movers(&frame);
        harness::time(subject, |subject| subject.submit(&frame), |subject| subject.wait()).context(*name)
    })?;

    let frame = animation.frame(CHECKED_TIME);
    let mut images = Vec::new();
    for (name, subject) in &mut subjects {
        subject.name_movers(&frame);
        let image =
            subject.submit(&frame).and_then(|()| subject.wait()).and_then(|()| subject.read()).context(*name)?;
        if let Some(folder) = &options.images {
            image.write_png(folder, &format!("{}-{name}", case.name))?;
        }
        images.push((*name, image));
    }
    let coverage = image::check(&images)?;
    let in_view = scene.share_in_view(&frame.camera);
    eprintln!("{}: {:.0}% in view, {:.0}% of pixels covered", case.name, in_view * 100.0, coverage * 100.0);

    Ok(CaseResult {
        name: case.name,
        target: Target { peers: &["sdl3", "wgpu"], cpu_speedup: case.cpu_speedup, wall_ratio: 1.25 },
        timings: subjects.iter().map(|(name, _)| *name).zip(medians).collect(),
    })
}
