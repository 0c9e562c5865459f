//! The setters that take one object, in nanoseconds of CPU time per call.
//!
//! In a round, a host calls one setter for every object, each time with a value that the object does not have yet, and
//! then draws a frame, which is not timed. At the end the hosts must agree on a picture that the setter has changed.

use anyhow::{Context, Result, ensure};

use super::against_baseline;
use super::host::{Change, Host, Setter};
use crate::Options;
use crate::frame::scene::{self, Animation, Scene};
use crate::frame::subjects::Subject;
use crate::frame::{self, CHECKED_TIME, Subjects, image};
use crate::harness::{self, Timing};
use crate::report::Table;

pub const CASES: [(&str, Setter); 4] = [
    ("set-transform", Setter::Transform),
    ("set-enabled", Setter::Enabled),
    ("set-layer", Setter::Layer),
    ("set-color", Setter::Color),
];

const OBJECTS: usize = 10_000;
const ROUNDS: u32 = 100;

pub fn run(options: &Options, create: impl Fn(&Scene) -> Subjects<Host>) -> Result<Table> {
    let mut table = Table::new(&[("ns_per_call", 1), ("p99_ns_per_call", 1)], "ns_per_call against that of c");
    let scene = Scene::new(OBJECTS);
    for (name, setter) in CASES.into_iter().filter(|(name, _)| options.has_case(name)) {
        let timings =
            run_case(name, setter, &scene, create(&scene), options).with_context(|| format!("case {name}"))?;
        let rows = timings.iter().map(|&(subject, Timing { cpu_ms, .. })| {
            (subject, [cpu_ms.median, cpu_ms.p99].map(|ms| ms * 1e6 / OBJECTS as f64).into())
        });
        table.add(name, rows.collect(), against_baseline(&timings, None));
    }
    Ok(table)
}

fn run_case(
    name: &str,
    setter: Setter,
    scene: &Scene,
    mut hosts: Subjects<Host>,
    options: &Options,
) -> Result<Vec<(&'static str, Timing)>> {
    let mut still = Animation::new(scene, 0);
    let frame = still.frame(CHECKED_TIME);
    let before = frame::draw_images(&mut hosts, &frame, &format!("{name}-before"), options)?;

    let timings = harness::interleave(&mut hosts, options.frames.map_or(ROUNDS, u32::from), |(_, host), round| {
        let changes = changes(scene, round as f32, |object| (object + round as usize).is_multiple_of(2));
        let set = |host: &mut Box<Host>| {
            host.set_each(setter, &changes);
            Ok(())
        };
        harness::time(host, set, |host| host.submit(&frame).and_then(|()| host.wait()))
    })?;

    let changes = changes(scene, CHECKED_TIME, |object| object.is_multiple_of(10));
    hosts.iter_mut().for_each(|(_, host)| host.set_each(setter, &changes));
    let after = frame::draw_images(&mut hosts, &frame, name, options)?;
    image::check(&after)?;
    ensure!(after != before, "the setter changed no pixel");
    Ok(hosts.iter().map(|(name, _)| *name).zip(timings).collect())
}

/// The values at `time`. A hidden object is disabled, or on a layer that the hosts do not draw.
fn changes(scene: &Scene, time: f32, is_hidden: impl Fn(usize) -> bool) -> Vec<Change> {
    let change = |(object, rows)| Change {
        transform: scene::matrix(rows),
        color: [object as f32 / OBJECTS as f32, (time * 0.01).fract(), 0.5, 1.0],
        layer: is_hidden(object).into(),
        enabled: (!is_hidden(object)).into(),
    };
    Animation::new(scene, OBJECTS).frame(time).transforms.iter().enumerate().map(change).collect()
}
