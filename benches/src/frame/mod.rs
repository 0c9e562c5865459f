//! The `frame` suite: update, cull, Pre-Z and GBuffer for many small objects under a moving camera.
//!
//! Each case creates its subjects afresh, times them, and then has them all draw one more frame, whose pixels must
//! agree exactly.

pub mod image;
pub mod scene;
pub mod subjects;
mod target;

use anyhow::{Context, Result};

use crate::harness::{self, Timing};
use crate::report::Table;
use crate::{Names, Options};
use image::Image;
use scene::{Animation, Frame, Scene};
use subjects::{SUBJECTS, Subject};
use target::Target;

/// The moment whose pixels are compared. It lies between two timed frames, so that a subject that lags a frame is
/// caught, and it is fixed, so that `--frames` does not change the images.
pub const CHECKED_TIME: f32 = 100.5;

pub struct Case {
    pub name: &'static str,
    objects: usize,
    moving_percent: usize,
    /// The least that the faster peer's `cpu_ms` divided by Scoria's may be.
    cpu_speedup: f64,
    frames: u32,
}

pub const CASES: &[Case] = &[
    Case { name: "10k-static", objects: 10_000, moving_percent: 0, cpu_speedup: 3.0, frames: 200 },
    Case { name: "10k-moving10", objects: 10_000, moving_percent: 10, cpu_speedup: 3.0, frames: 200 },
    Case { name: "10k-moving100", objects: 10_000, moving_percent: 100, cpu_speedup: 2.0, frames: 200 },
    Case { name: "100k-static", objects: 100_000, moving_percent: 0, cpu_speedup: 10.0, frames: 70 },
    Case { name: "100k-moving10", objects: 100_000, moving_percent: 10, cpu_speedup: 4.0, frames: 70 },
    Case { name: "100k-moving100", objects: 100_000, moving_percent: 100, cpu_speedup: 2.0, frames: 70 },
];

/// Subjects that hold one scene, with their names.
pub type Subjects<S> = Vec<(&'static str, Box<S>)>;

pub fn names() -> Names {
    Names { cases: CASES.iter().map(|case| case.name).collect(), subjects: SUBJECTS.iter().map(|s| s.0).collect() }
}

pub fn run(options: &Options) -> Result<Vec<Table>> {
    let create = |scene: &Scene| {
        let chosen = SUBJECTS.iter().filter(|(name, _)| options.has_subject(name));
        chosen
            .map(|&(name, create)| Ok((name, create(scene).with_context(|| format!("cannot create {name}"))?)))
            .collect()
    };
    let standing = |case: &Case, timings: &[(&str, Timing)]| {
        Target { peers: &["sdl3", "wgpu"], cpu_speedup: case.cpu_speedup, wall_ratio: 1.25 }.standing(timings)
    };
    Ok(vec![run_cases(options, "scoria against the faster peer", create, standing)?])
}

/// Runs the chosen cases with the subjects that `create` gives. `standing` compares them, in a line under `heading`.
pub fn run_cases<S: Subject + ?Sized>(
    options: &Options,
    heading: &'static str,
    create: impl Fn(&Scene) -> Result<Subjects<S>>,
    standing: impl Fn(&Case, &[(&str, Timing)]) -> Option<String>,
) -> Result<Table> {
    let mut table = Table::new(&[("cpu_ms", 3), ("wall_ms", 2)], heading);
    for case in CASES.iter().filter(|case| options.has_case(case.name)) {
        let timings = run_case(case, &create, options).with_context(|| format!("case {}", case.name))?;
        let rows = timings.iter().map(|&(subject, timing)| (subject, vec![timing.cpu_ms, timing.wall_ms]));
        table.add(case.name, rows.collect(), standing(case, &timings));
    }
    Ok(table)
}

fn run_case<S: Subject + ?Sized>(
    case: &Case,
    create: impl Fn(&Scene) -> Result<Subjects<S>>,
    options: &Options,
) -> Result<Vec<(&'static str, Timing)>> {
    let scene = Scene::new(case.objects);
    let mut animation = Animation::new(&scene, case.objects * case.moving_percent / 100);
    let mut subjects = create(&scene)?;

    let frames = options.frames.map_or(case.frames, u32::from);
    let medians = harness::interleave(&mut subjects, frames, |(name, subject), round| {
        // Computed anew for each subject, so that each finds its input equally fresh in the caches.
        let frame = animation.frame(round as f32);
        subject.name_movers(&frame);
        harness::time(subject, |subject| subject.submit(&frame), |subject| subject.wait()).context(*name)
    })?;

    let frame = animation.frame(CHECKED_TIME);
    let coverage = image::check(&draw_images(&mut subjects, &frame, case.name, options)?)?;
    let in_view = scene.share_in_view(&frame.camera);
    eprintln!("{}: {:.0}% in view, {:.0}% of pixels covered", case.name, in_view * 100.0, coverage * 100.0);
    Ok(subjects.iter().map(|(name, _)| *name).zip(medians).collect())
}

/// Has every subject draw a frame and read it back. `--images` saves the results under the case's name.
pub fn draw_images<S: Subject + ?Sized>(
    subjects: &mut Subjects<S>,
    frame: &Frame,
    case: &str,
    options: &Options,
) -> Result<Vec<(&'static str, Image)>> {
    let mut images = Vec::new();
    for (name, subject) in subjects {
        subject.name_movers(frame);
        let image = subject.submit(frame).and_then(|()| subject.wait()).and_then(|()| subject.read()).context(*name)?;
        if let Some(folder) = &options.images {
            image.write_png(folder, &format!("{case}-{name}"))?;
        }
        images.push((*name, image));
    }
    Ok(images)
}
