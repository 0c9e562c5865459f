//! The `occlusion` suite: the `frame` suite's two passes over a town, at 1280×720, with and without occlusion culling.
//!
//! The camera walks down a street, or flies over the same town with its houses flattened so that none hides another.

use anyhow::Result;
use glam::{Mat4, Vec3, vec3};

use crate::frame::image::{self, Size};
use crate::frame::scene::{self, Animation, Camera, MATERIALS, Mesh, Scene};
use crate::frame::subjects::resting::Resting;
use crate::frame::subjects::scoria::{self, Scoria, Setup};
use crate::frame::subjects::{Create, PEERS, sdl3, wgpu};
use crate::frame::{self, Trial};
use crate::harness::{self, Timing};
use crate::report::{Row, Table, value, verdict};
use crate::{Names, Options};

const SUBJECTS: [(&str, Create); 4] = [
    ("scoria", |scene| Ok(Box::new(Scoria::new(scene, &Setup { occlusion: true, ..Setup::DEFERRED })?))),
    ("no-occlusion", scoria::create),
    ("sdl3", sdl3::create::<Resting>),
    ("wgpu", wgpu::create::<Resting>),
];
const FRAMES: u32 = 11;
const SIZE: Size = (1280, 720);
const FAR: f32 = 2000.0;
const LEAST_COVERAGE: f64 = 0.25;
const OBJECTS: usize = 100_000;
/// The houses in a row, and the distance from one to the next.
const ROW: usize = 316;
const PITCH: f32 = 10.0;
/// Each of a box's faces is cut into this many squares along a side, which makes 192 triangles.
const CUTS: u16 = 4;

struct Case {
    name: &'static str,
    /// A house's, from a random number below 1.
    height: fn(f32) -> f32,
    camera: fn(f32) -> Camera,
    standing: fn(&[Row]) -> Option<String>,
}

const CASES: [Case; 2] = [
    Case { name: "street", height: |random| 6.0 + 18.0 * random, camera: walk, standing: saves_time },
    Case { name: "open", height: |_| 0.2, camera: fly, standing: costs_little },
];

fn walk(time: f32) -> Camera {
    let eye = vec3(0.0, 1.7, -0.2 * time);
    Camera::new(eye, eye + vec3(0.15 + 0.1 * (0.1 * time).sin(), 0.05, -1.0), SIZE, FAR)
}

fn fly(time: f32) -> Camera {
    let eye = vec3(0.0, 900.0, -2.0 * time);
    Camera::new(eye, eye + vec3(0.0, -1.0, -0.01), SIZE, FAR)
}

pub fn names() -> Names {
    Names { cases: CASES.map(|case| case.name).into(), subjects: SUBJECTS.map(|subject| subject.0).into() }
}

/// A cube with sides of 1.
fn create_box() -> Mesh {
    let mut mesh = Mesh::default();
    for normal in [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z] {
        let (across, first) = (vec3(normal.y, normal.z, normal.x), mesh.positions.len() as u16);
        for (row, column) in (0..=CUTS).flat_map(|row| (0..=CUTS).map(move |column| (row, column))) {
            let [x, y] = [column, row].map(|step| f32::from(step) / f32::from(CUTS) - 0.5);
            mesh.positions.push((normal * 0.5 + across * x + normal.cross(across) * y).into());
            mesh.normals.push(normal.into());
            if row < CUTS && column < CUTS {
                let corner = first + row * (CUTS + 1) + column;
                mesh.indices.extend([0, 1, CUTS + 2, 0, CUTS + 2, CUTS + 1].map(|step| corner + step));
            }
        }
    }
    mesh
}

fn create_town(case: &Case) -> Scene {
    let mut random = fastrand::Rng::with_seed(1);
    let transforms = (0..OBJECTS).map(|house| {
        let [x, z] = [house % ROW, house / ROW].map(|place| (place as f32 - (ROW / 2) as f32 + 0.5) * PITCH);
        let size = vec3(5.0 + 2.0 * random.f32(), (case.height)(random.f32()), 5.0 + 2.0 * random.f32());
        scene::rows(Mat4::from_translation(vec3(x, size.y / 2.0, z)) * Mat4::from_scale(size))
    });
    let (meshes, transforms) = (vec![create_box()], transforms.collect());
    Scene { meshes, transforms, camera: case.camera, size: SIZE, ..Scene::varied(OBJECTS, 1, MATERIALS, 0) }
}

pub fn run(options: &Options) -> Result<Vec<Table>> {
    let mut table = Timing::table(&[], "scoria's wall_ms against the others'");
    for case in CASES.iter().filter(|case| options.has_case(case.name)) {
        let town = create_town(case);
        let mut subjects = frame::create_chosen(&SUBJECTS, options, |create| create(&town))?;
        let trial = Trial { case: case.name, animation: Animation::new(&town, 0), frames: FRAMES };
        let timings = trial.run(&mut subjects, |images| image::check_covering(LEAST_COVERAGE, images), options)?;
        let rows = harness::rows(&timings);
        let standing = (case.standing)(&rows);
        table.add(case.name, rows, standing);
    }
    Ok(vec![table])
}

/// Against no occlusion culling, and against the faster peer.
fn saves_time(rows: &[Row]) -> Option<String> {
    const LEAST: f64 = 3.0;
    let ours = value(rows, "scoria", Timing::WALL_MS)?;
    let against = |others: &[&'static str]| {
        let ran = others.iter().filter_map(|&other| Some((other, value(rows, other, Timing::WALL_MS)? / ours)));
        let (other, gain) = ran.min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(format!("{gain:.2}x as fast as {other} (target >= {LEAST}x) {}", verdict(gain >= LEAST)))
    };
    [&["no-occlusion"], PEERS].into_iter().filter_map(against).reduce(|line, next| format!("{line}   {next}"))
}

fn costs_little(rows: &[Row]) -> Option<String> {
    const MOST: f64 = 1.15;
    let cost = value(rows, "scoria", Timing::WALL_MS)? / value(rows, "no-occlusion", Timing::WALL_MS)?;
    Some(format!("{cost:.2}x as long as no-occlusion (target <= {MOST}x) {}", verdict(cost <= MOST)))
}
