//! The `game` suite: cascades, Pre-Z, GBuffer and sorted transparents over a scene with a game's variety.
//!
//! Each case creates its subjects afresh, times them, and then has them all draw one more frame, whose colour and depth
//! targets must agree exactly.

mod animation;
mod assets;
mod cases;
mod counts;
mod meshes;
mod picture;
mod scene;
mod subjects;
mod views;

use anyhow::{Context, Result};

use crate::frame::CHECKED_TIME;
use crate::frame::subjects::PEERS;
use crate::frame::target::{self, Target};
use crate::harness::{self, Sample, Timing};
use crate::report::{Row, Table, value, verdict};
use crate::{Names, Options, heap};
use animation::Animation;
use assets::Assets;
use cases::{CASES, Case, QUIET, VIEWS};
use picture::Picture;
use scene::Scene;
use subjects::{NEAR, SUBJECTS, Subject};

const MEGABYTE: f64 = 1e6;
/// The most that Scoria may hold in `views` beyond what it holds in `quiet`.
const MOST_ADDED_MEGABYTES: f64 = 64.0;
/// The place of `total_mb` among the metrics of memory.
const TOTAL_MB: usize = 2;

/// A subject, with its own input and the heap that it has come to hold.
struct Player<'a> {
    name: &'static str,
    subject: Box<dyn Subject>,
    animation: Animation<'a>,
    heap_bytes: isize,
}

impl Player<'_> {
    fn play(&mut self, time: f32) -> Result<Sample> {
        let frame = self.animation.next(time);
        let play = || harness::time(&mut self.subject, |subject| subject.submit(&frame), |subject| subject.wait());
        heap::tally(&mut self.heap_bytes, play).context(self.name)
    }

    fn draw_picture(&mut self) -> Result<(&'static str, Picture)> {
        self.play(CHECKED_TIME)?;
        Ok((self.name, self.subject.read().context(self.name)?))
    }
}

/// What the subjects of one case cost.
#[derive(Default)]
struct Results {
    timings: Vec<(&'static str, Timing)>,
    rows: Vec<Row>,
    /// Of those subjects that know their GPU memory.
    memory: Vec<Row>,
}

pub fn names() -> Names {
    Names { cases: CASES.map(|case| case.name).into(), subjects: SUBJECTS.iter().map(|subject| subject.0).collect() }
}

pub fn run(options: &Options) -> Result<Vec<Table>> {
    let mut times = Timing::table(&[("draw_calls", 0)], "scoria against the faster peer, and against near");
    let mut memory = Table::new(&[("host_mb", 1), ("gpu_mb", 1), ("total_mb", 1)], "scoria's memory against quiet");
    let mut quiet_megabytes = None;
    for case in CASES.iter().filter(|case| options.has_case(case.name)) {
        let Some(results) = run_case(case, options).with_context(|| format!("case {}", case.name))? else { continue };
        let &Case { name, cpu_speedup, wall_ratio, .. } = case;
        let peers = Target { peers: PEERS, cpu_speedup, wall_ratio }.standing(&results.timings);
        let near = wall_ratio.and_then(|limit| target::against(&results.rows, NEAR, ("wall", Timing::WALL_MS), limit));
        times.add(name, results.rows, target::join([peers, near]));

        let megabytes = value(&results.memory, "scoria", TOTAL_MB);
        if name == QUIET.name {
            quiet_megabytes = megabytes;
        }
        let standing = megabytes.zip(quiet_megabytes).filter(|_| name == VIEWS.name).map(|(views, quiet)| {
            let (added, most) = (views - quiet, MOST_ADDED_MEGABYTES);
            format!("adds {added:.1} MB (target <= {most}) {}", verdict(added <= most))
        });
        if !results.memory.is_empty() {
            memory.add(name, results.memory, standing);
        }
    }
    Ok(vec![times, memory])
}

/// Gives nothing where the case has none of the chosen subjects.
fn run_case(case: &Case, options: &Options) -> Result<Option<Results>> {
    let assets = Assets::new(case.assets);
    let scene = Scene::new(&assets, case.scene);
    let near = scene.within(views::REACH);
    let mut players = Vec::new();
    for &(name, create) in SUBJECTS {
        if options.has_subject(name) && (name != NEAR || case.has_near) {
            let (scene, mut heap_bytes) = (if name == NEAR { &near } else { &scene }, 0);
            let subject = heap::tally(&mut heap_bytes, || create(scene));
            let subject = subject.with_context(|| format!("cannot create {name}"))?;
            players.push(Player { name, subject, animation: Animation::new(scene, case.is_busy), heap_bytes });
        }
    }
    if players.is_empty() {
        return Ok(None);
    }

    let frames = options.frames.map_or(case.frames, u32::from);
    let timings = harness::interleave(&mut players, frames, |player, round| player.play(round as f32))?;
    let mut results = Results::default();
    for (&Player { name, ref subject, heap_bytes, .. }, timing) in players.iter().zip(timings) {
        let counts = subject.counts()?;
        results.timings.push((name, timing));
        results.rows.push((name, timing.values(&[counts.draw_calls as f64])));
        if let Some(gpu_bytes) = counts.gpu_bytes {
            let (host, gpu) = (heap_bytes as f64 / MEGABYTE, gpu_bytes as f64 / MEGABYTE);
            results.memory.push((name, vec![host, gpu, host + gpu]));
        }
    }

    let pictures = players.iter_mut().map(Player::draw_picture).collect::<Result<Vec<_>>>()?;
    if let Some(folder) = &options.images {
        pictures.iter().try_for_each(|(name, picture)| picture.write_pngs(folder, &format!("{}-{name}", case.name)))?;
    }
    let coverage = picture::check(&pictures)?;
    let in_view = scene.share_in_view(&views::camera(CHECKED_TIME));
    eprintln!("{}: {:.2}% in view, {:.0}% of pixels covered", case.name, in_view * 100.0, coverage * 100.0);
    Ok(Some(results))
}
