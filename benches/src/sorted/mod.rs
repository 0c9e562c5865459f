//! The `sorted` suite: the `frame` suite's objects, at rest and half transparent, drawn back to front in one pass.
//!
//! The camera moves, so each frame culls and sorts afresh. Each fragment is blended over those before it, so the
//! subjects' pixels agree only where their orders do.

mod sdl3;
mod sorter;

use anyhow::Result;

use crate::frame::scene::{Animation, Scene};
use crate::frame::subjects::scoria::{Scoria, Setup};
use crate::frame::subjects::{Create, Pass};
use crate::frame::target::Target;
use crate::frame::{self, Trial, image};
use crate::harness::{self, Timing};
use crate::report::Table;
use crate::{Names, Options};

/// Each case's name, objects and timed frames.
const CASES: [(&str, usize, u32); 2] = [("10k", 10_000, 200), ("100k", 100_000, 70)];
const SUBJECTS: &[(&str, Create)] =
    &[("scoria", |scene| Ok(Box::new(Scoria::new(scene, &BLENDED)?))), ("sdl3", sdl3::create)];
const BLENDED: Setup = Setup { passes: &[Pass::Blended], ..Setup::DEFERRED };
const TARGET: Target = Target { peers: &["sdl3"], cpu_speedup: Some(2.0), wall_ratio: Some(1.25) };

pub fn names() -> Names {
    Names { cases: CASES.map(|case| case.0).into(), subjects: SUBJECTS.iter().map(|subject| subject.0).collect() }
}

pub fn run(options: &Options) -> Result<Vec<Table>> {
    let mut table = Timing::table(&[], "scoria against sdl3");
    for (case, objects, frames) in CASES.into_iter().filter(|case| options.has_case(case.0)) {
        let mut scene = Scene::new(objects);
        for material in &mut scene.materials {
            (material.color[3], material.surface[3]) = (0.5, 0.5);
        }
        let mut subjects = frame::create_chosen(SUBJECTS, options, |create| create(&scene))?;
        let trial = Trial { case, animation: Animation::new(&scene, 0), frames };
        let timings = trial.run(&mut subjects, image::check, options)?;
        table.add(case, harness::rows(&timings), TARGET.standing(&timings));
    }
    Ok(vec![table])
}
