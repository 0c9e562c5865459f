//! The `frame` suite: update, cull, Pre-Z and GBuffer for many small objects under a moving camera.
//!
//! Each case creates its subjects afresh, times them, and then has them all draw one more frame, whose pixels must
//! agree exactly.

pub mod image;
pub mod scene;
#[macro_use]
pub mod subjects;
pub mod target;

use anyhow::{Context, Result};

use crate::harness::{self, Timing};
use crate::report::Table;
use crate::{Names, Options};
use image::Image;
use scene::{Animation, Frame, Scene};
use subjects::{PEERS, SUBJECTS, Subject};
use target::Target;

/// The moment whose pixels are compared. It lies between two timed frames, so that a subject that lags a frame is
/// caught, and it is fixed, so that `--frames` does not change the images.
pub const CHECKED_TIME: f32 = 100.5;

pub struct Case {
    pub name: &'static str,
    objects: usize,
    moving_percent: usize,
    /// The least that the faster peer's `cpu_ms` divided by Scoria's may be. At rest the floor is the measure.
    cpu_speedup: Option<f64>,
    frames: u32,
}

pub const CASES: &[Case] = &[
    Case { name: "10k-static", objects: 10_000, moving_percent: 0, cpu_speedup: None, frames: 200 },
    Case { name: "10k-moving10", objects: 10_000, moving_percent: 10, cpu_speedup: Some(3.0), frames: 200 },
    Case { name: "10k-moving100", objects: 10_000, moving_percent: 100, cpu_speedup: Some(2.0), frames: 200 },
    Case { name: "100k-static", objects: 100_000, moving_percent: 0, cpu_speedup: None, frames: 70 },
    Case { name: "100k-moving10", objects: 100_000, moving_percent: 10, cpu_speedup: Some(4.0), frames: 70 },
    Case { name: "100k-moving100", objects: 100_000, moving_percent: 100, cpu_speedup: Some(2.0), frames: 70 },
];

/// Subjects that hold one scene, with their names.
pub type Subjects<S> = Vec<(&'static str, Box<S>)>;

pub fn names() -> Names {
    Names { cases: CASES.iter().map(|case| case.name).collect(), subjects: SUBJECTS.iter().map(|s| s.0).collect() }
}

pub fn run(options: &Options) -> Result<Vec<Table>> {
    let create = |scene: &Scene| create_chosen(SUBJECTS, options, |create| create(scene));
    let standing = |case: &Case, timings: &[(&'static str, Timing)]| {
        let peers = |wall_ratio| Target { peers: PEERS, cpu_speedup: case.cpu_speedup, wall_ratio }.standing(timings);
        if case.moving_percent > 0 {
            return peers(Some(1.25));
        }
        let rows = harness::rows(timings);
        let in_compute = target::against(&rows, "sdl3-gpu", ("cpu", Timing::CPU_MS), 0.5);
        target::join([peers(Some(1.1)), target::against_floor(&rows), in_compute])
    };
    Ok(vec![run_cases(options, "scoria against the faster peer", create, standing)?])
}

/// Creates those of a suite's subjects that the options choose, each from its entry in `known`.
pub fn create_chosen<T, S: ?Sized>(
    known: &[(&'static str, T)],
    options: &Options,
    create: impl Fn(&T) -> Result<Box<S>>,
) -> Result<Subjects<S>> {
    let chosen = known.iter().filter(|(name, _)| options.has_subject(name));
    chosen.map(|(name, entry)| Ok((*name, create(entry).with_context(|| format!("cannot create {name}"))?))).collect()
}

/// Runs the chosen cases with the subjects that `create` gives. `standing` compares them, in a line under `heading`.
pub fn run_cases<S: Subject + ?Sized>(
    options: &Options,
    heading: &'static str,
    create: impl Fn(&Scene) -> Result<Subjects<S>>,
    standing: impl Fn(&Case, &[(&'static str, Timing)]) -> Option<String>,
) -> Result<Table> {
    let mut table = Timing::table(&[], heading);
    for case in CASES.iter().filter(|case| options.has_case(case.name)) {
        let scene = Scene::new(case.objects);
        let movers = case.objects * case.moving_percent / 100;
        let trial = Trial { case: case.name, animation: Animation::new(&scene, movers), frames: case.frames };
        let timings = trial.run(&mut create(&scene)?, image::check, options)?;
        table.add(case.name, harness::rows(&timings), standing(case, &timings));
    }
    Ok(table)
}

/// What the subjects of one case draw, in any suite.
pub struct Trial<'a> {
    pub case: &'static str,
    pub animation: Animation<'a>,
    /// How many frames are timed, unless the options say.
    pub frames: u32,
}

impl Trial<'_> {
    /// Times the subjects, and has `check` compare their pixels and give the share that is covered.
    pub fn run<S: Subject + ?Sized>(
        self,
        subjects: &mut Subjects<S>,
        check: impl Fn(&[(&str, Image)]) -> Result<f64>,
        options: &Options,
    ) -> Result<Vec<(&'static str, Timing)>> {
        let Self { case, mut animation, frames } = self;
        let in_case = || format!("case {case}");
        let scene = animation.scene;
        let frames = options.frames.map_or(frames, u32::from);
        let timings = harness::interleave(subjects, frames, |(name, subject), round| {
            // Computed anew for each subject, so that each finds its input equally fresh in the caches.
            let frame = animation.frame(round as f32);
            subject.name_movers(&frame);
            harness::time(subject, |subject| subject.submit(&frame), |subject| subject.wait()).context(*name)
        });
        let timings = timings.with_context(in_case)?;

        let frame = animation.frame(CHECKED_TIME);
        let images = draw_images(subjects, &frame, case, options);
        let coverage = images.and_then(|images| check(&images)).with_context(in_case)?;
        let in_view = scene.share_in_view(&frame.camera);
        eprintln!("{case}: {:.0}% in view, {:.0}% of pixels covered", in_view * 100.0, coverage * 100.0);
        Ok(subjects.iter().map(|(name, _)| *name).zip(timings).collect())
    }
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
