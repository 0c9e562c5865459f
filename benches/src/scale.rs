//! The `scale` suite: the `frame` suite's two passes over scenes that are huge, varied, ever changing or tiny.
//!
//! In each case the peers take the way of culling that suits it best, and Scoria has the one that it always has.

use anyhow::Result;

use crate::frame::image::{self, Image};
use crate::frame::scene::{Animation, Frame, MATERIALS, MESHES, Scene};
use crate::frame::subjects::culler::Culler;
use crate::frame::subjects::resting::Resting;
use crate::frame::subjects::scoria::{Scoria, Setup, Shading};
use crate::frame::subjects::{Create, PEERS, Subject, floor, sdl3, wgpu};
use crate::frame::target::{self, Target};
use crate::frame::{self, Trial};
use crate::harness::Timing;
use crate::report::{Table, value, verdict};
use crate::{Names, Options, heap};

const MILLION: usize = 1_000_000;
/// The most host memory that Scoria may hold for each of a million objects.
const MOST_BYTES: f64 = 128.0;

const AT_REST: [(&str, Create); 4] = [
    ("scoria", create_scoria),
    ("sdl3", sdl3::create::<Resting>),
    ("wgpu", wgpu::create::<Resting>),
    ("floor", floor::create),
];
/// The floor is last, since it cannot replace objects.
const CHANGING: [(&str, Create); 4] = [
    ("scoria", create_scoria),
    ("sdl3", sdl3::create::<Culler>),
    ("wgpu", wgpu::create::<Culler>),
    ("floor", floor::create),
];

/// What each frame does, and to how many objects.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    Nothing,
    Move(usize),
    Replace(usize),
}

struct Case {
    name: &'static str,
    objects: usize,
    /// The numbers of meshes, materials and textures.
    assets: [usize; 3],
    change: Change,
    /// The least that the faster peer's `cpu_ms` divided by Scoria's may be. With none, the floor is the measure.
    cpu_speedup: Option<f64>,
    frames: u32,
}

const HUGE: Case = Case {
    name: "1m-static",
    objects: MILLION,
    assets: [MESHES, MATERIALS, 0],
    change: Change::Nothing,
    cpu_speedup: None,
    frames: 11,
};

const CASES: [Case; 6] = [
    HUGE,
    Case { name: "1m-moving10", change: Change::Move(MILLION / 10), cpu_speedup: Some(6.0), ..HUGE },
    Case { name: "1m-moving100", change: Change::Move(MILLION), cpu_speedup: Some(2.0), ..HUGE },
    Case { name: "unique", objects: 50_000, assets: [10_000, 4_000, 1_000], frames: 50, ..HUGE },
    Case {
        name: "churn",
        objects: 100_000,
        change: Change::Replace(1_000),
        cpu_speedup: Some(2.0),
        frames: 100,
        ..HUGE
    },
    Case { name: "tiny", objects: 100, cpu_speedup: Some(1.0), frames: 1_000, ..HUGE },
];

/// A subject, and the heap that it has come to hold.
struct Weighed {
    subject: Box<dyn Subject>,
    bytes: isize,
}

impl Subject for Weighed {
    fn name_movers(&mut self, frame: &Frame) {
        heap::tally(&mut self.bytes, || self.subject.name_movers(frame));
    }

    fn submit(&mut self, frame: &Frame) -> Result<()> {
        heap::tally(&mut self.bytes, || self.subject.submit(frame))
    }

    fn wait(&mut self) -> Result<()> {
        heap::tally(&mut self.bytes, || self.subject.wait())
    }

    fn read(&mut self) -> Result<Image> {
        self.subject.read()
    }
}

fn create_scoria(scene: &Scene) -> Result<Box<dyn Subject>> {
    let shading = if scene.textures.is_empty() { Shading::Plain } else { Shading::Mapped };
    Ok(Box::new(Scoria::new(scene, &Setup { shading, ..Setup::DEFERRED })?))
}

pub fn names() -> Names {
    Names { cases: CASES.map(|case| case.name).into(), subjects: AT_REST.map(|subject| subject.0).into() }
}

pub fn run(options: &Options) -> Result<Vec<Table>> {
    let mut table = Timing::table(&[("host_bytes_per_object", 1)], "scoria against the faster peer");
    for case in CASES.iter().filter(|case| options.has_case(case.name)) {
        let [meshes, materials, textures] = case.assets;
        let scene = Scene::varied(case.objects, meshes, materials, textures);
        let (known, animation) = match case.change {
            Change::Nothing => (&AT_REST[..], Animation::new(&scene, 0)),
            Change::Move(count) => (&CHANGING[..], Animation::new(&scene, count)),
            Change::Replace(count) => (&CHANGING[..CHANGING.len() - 1], Animation::replacing(&scene, count)),
        };
        let mut subjects = frame::create_chosen(known, options, |create| {
            let mut bytes = 0;
            heap::tally(&mut bytes, || create(&scene)).map(|subject| Box::new(Weighed { subject, bytes }))
        })?;
        if subjects.is_empty() {
            continue;
        }
        let trial = Trial { case: case.name, animation, frames: case.frames };
        let timings = trial.run(&mut subjects, image::check, options)?;
        let rows = Vec::from_iter(timings.iter().zip(&subjects).map(|(&(name, timing), (_, weighed))| {
            (name, timing.values(&[weighed.bytes as f64 / case.objects as f64]))
        }));

        let speed = Target { peers: PEERS, cpu_speedup: case.cpu_speedup, wall_ratio: None }.standing(&timings);
        let bytes = value(&rows, "scoria", Timing::MORE).filter(|_| case.objects == MILLION);
        let memory =
            bytes.map(|bytes| format!("{bytes:.0} bytes (target <= {MOST_BYTES}) {}", verdict(bytes <= MOST_BYTES)));
        let floor = target::against_floor(&rows).filter(|_| case.cpu_speedup.is_none());
        table.add(case.name, rows, target::join([speed, floor, memory]));
    }
    Ok(vec![table])
}
