//! The `per-object` suite: the `frame` suite's two passes, with a colour for each object that the host writes each
//! frame.
//!
//! In an `unchanged` case it writes the same colours again. All subjects that draw must show the same pixels.

use std::hint::black_box;

use anyhow::{Context, Result};

use crate::frame::scene::{self, Animation, Frame, Scene};
use crate::frame::subjects::Subject;
use crate::frame::subjects::scoria::painter;
use crate::frame::{self, CHECKED_TIME, Subjects, image};
use crate::harness::{self, Timing, thread_cpu_time};
use crate::report::{Metric, Row, Table, value, verdict};
use crate::{Names, Options, hosts};

const METRICS: [Metric; 3] = [("write_ns", 1), ("upload_bytes", 0), ("managed_bytes", 0)];
const WRITE_NS: usize = Timing::MORE;
const UPLOAD_BYTES: usize = Timing::MORE + 1;

/// The host's own struct, of which the colour is one field.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Paint {
    pub color: [f32; 4],
    other_fields: [f32; 4],
}

/// `Painter.cs` has the same.
#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
pub enum Way {
    PerDrawValues,
    ByName,
    ById,
    ByHandle,
    Bulk,
}

pub trait Painter {
    /// Writes every object's colour. `in_view` is for a subject that draws them one by one; finding it is not timed.
    fn write(&mut self, paints: &[Paint], in_view: &[u32]) -> Result<()>;

    fn submit(&mut self, frame: &Frame) -> Result<()>;

    /// What waits and reads, where it draws.
    fn subject(&mut self) -> Option<&mut dyn Subject>;

    /// The last submit's upload bytes, and the managed bytes that this thread has allocated so far.
    fn counts(&self) -> Result<[u64; 2]>;
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    C(Way),
    CSharp(Way),
    Copy,
}

const SUBJECTS: &[(&str, Kind)] = &[
    ("per-draw-values", Kind::C(Way::PerDrawValues)),
    ("by-name", Kind::C(Way::ByName)),
    ("by-id", Kind::C(Way::ById)),
    ("by-handle", Kind::C(Way::ByHandle)),
    ("bulk", Kind::C(Way::Bulk)),
    ("copy", Kind::Copy),
    ("csharp-per-draw-values", Kind::CSharp(Way::PerDrawValues)),
    ("csharp-by-name", Kind::CSharp(Way::ByName)),
    ("csharp-by-id", Kind::CSharp(Way::ById)),
    ("csharp-by-handle", Kind::CSharp(Way::ByHandle)),
    ("csharp-bulk", Kind::CSharp(Way::Bulk)),
];

struct Case {
    name: &'static str,
    objects: usize,
    changes: bool,
    frames: u32,
    standing: fn(&[Row]) -> Option<String>,
}

const CASES: [Case; 4] = [
    Case { name: "1k-changing", objects: 1_000, changes: true, frames: 200, standing: beats_per_draw_values },
    Case { name: "1k-unchanged", objects: 1_000, changes: false, frames: 200, standing: uploads_nothing },
    Case { name: "100k-changing", objects: 100_000, changes: true, frames: 30, standing: nears_copy },
    Case { name: "100k-unchanged", objects: 100_000, changes: false, frames: 30, standing: uploads_nothing },
];

/// A plain strided copy of the same bytes, to where records would hold them.
struct Copier(Vec<[f32; 8]>);

impl Painter for Copier {
    fn write(&mut self, paints: &[Paint], _: &[u32]) -> Result<()> {
        self.0.iter_mut().zip(paints).for_each(|(record, paint)| record[1..5].copy_from_slice(&paint.color));
        black_box(&mut self.0);
        Ok(())
    }

    fn submit(&mut self, _: &Frame) -> Result<()> {
        Ok(())
    }

    fn subject(&mut self) -> Option<&mut dyn Subject> {
        None
    }

    fn counts(&self) -> Result<[u64; 2]> {
        Ok([0; 2])
    }
}

pub fn names() -> Names {
    Names { cases: CASES.map(|case| case.name).into(), subjects: SUBJECTS.iter().map(|subject| subject.0).collect() }
}

pub fn run(options: &Options) -> Result<Vec<Table>> {
    let mut table = Timing::table(&METRICS, "write_ns is per object, and cpu_ms is for the writes and the submit");
    for case in CASES.iter().filter(|case| options.has_case(case.name)) {
        let rows = run_case(case, options).with_context(|| format!("case {}", case.name))?;
        let standing = (case.standing)(&rows);
        table.add(case.name, rows, standing);
    }
    Ok(vec![table])
}

fn create(case: &Case, scene: &Scene, options: &Options) -> Result<Subjects<dyn Painter>> {
    let is_too_slow =
        |kind| case.objects > 10_000 && matches!(kind, Kind::C(Way::PerDrawValues) | Kind::CSharp(Way::PerDrawValues));
    let subjects = Vec::from_iter(SUBJECTS.iter().copied().filter(|&(_, kind)| !is_too_slow(kind)));
    frame::create_chosen(&subjects, options, |kind| match *kind {
        Kind::C(way) => painter::create(scene, way),
        Kind::CSharp(way) => hosts::create_csharp_painter(scene, way, options),
        Kind::Copy => Ok(Box::new(Copier(vec![[0.0; 8]; case.objects]))),
    })
}

fn run_case(case: &Case, options: &Options) -> Result<Vec<Row>> {
    let scene = Scene::new(case.objects);
    let (mut subjects, mut animation) = (create(case, &scene, options)?, Animation::new(&scene, 0));
    let mut turn = |painter: &mut Box<dyn Painter>, time: f32| {
        // Computed anew for each subject, so that each finds its input equally fresh in the caches.
        let (frame, shade) = (animation.frame(time), if case.changes { time * 0.01 } else { 0.0 });
        let planes = frame.camera.frustum_planes();
        let is_in_view =
            |&object: &u32| scene::is_in_view(&planes, scene::bounding_sphere(&scene.transforms[object as usize]));
        let in_view = Vec::from_iter((0..case.objects as u32).filter(is_in_view));
        let color = |object: usize| [0.37, 0.61, 0.83, 0.29].map(|step| (object as f32 * step + shade).fract());
        let paints =
            Vec::from_iter((0..case.objects).map(|object| Paint { color: color(object), other_fields: [0.0; 4] }));

        let ([_, allocated], mut write_ns) = (painter.counts()?, 0.0);
        let submit = |painter: &mut Box<dyn Painter>| {
            let start = thread_cpu_time();
            painter.write(&paints, &in_view)?;
            write_ns = (thread_cpu_time() - start).as_nanos() as f64 / case.objects as f64;
            painter.submit(&frame)
        };
        let sample = harness::time(painter, submit, |painter| painter.subject().map_or(Ok(()), Subject::wait))?;
        let [uploaded, now_allocated] = painter.counts()?;
        Ok([sample.cpu_ms, sample.wall_ms, write_ns, uploaded as f64, (now_allocated - allocated) as f64])
    };
    let frames = options.frames.map_or(case.frames, u32::from);
    let spreads = harness::interleave_values(&mut subjects, frames, |(_, painter), round| turn(painter, round as f32))?;

    let mut images = Vec::new();
    for (name, painter) in &mut subjects {
        turn(painter, CHECKED_TIME)?;
        images.extend(painter.subject().map(Subject::read).transpose()?.map(|image| (*name, image)));
    }
    if !images.is_empty() {
        image::check(&images)?;
    }
    let rows = subjects.iter().zip(spreads).map(|((name, _), [cpu_ms, wall_ms, more @ ..])| {
        (*name, Timing { cpu_ms, wall_ms }.values(&more.map(|spread| spread.median)))
    });
    Ok(rows.collect())
}

fn beats_per_draw_values(rows: &[Row]) -> Option<String> {
    let ratio = value(rows, "per-draw-values", Timing::CPU_MS)? / value(rows, "bulk", Timing::CPU_MS)?;
    Some(format!("bulk: cpu {ratio:.2}x as fast as per-draw-values (target >= 10x) {}", verdict(ratio >= 10.0)))
}

fn nears_copy(rows: &[Row]) -> Option<String> {
    let ratio = value(rows, "bulk", WRITE_NS)? / value(rows, "copy", WRITE_NS)?;
    Some(format!("bulk: write_ns {ratio:.2}x that of copy (target <= 4x) {}", verdict(ratio <= 4.0)))
}

fn uploads_nothing(rows: &[Row]) -> Option<String> {
    let bytes = value(rows, "bulk", UPLOAD_BYTES)?;
    Some(format!("bulk: upload_bytes {bytes} (target 0) {}", verdict(bytes == 0.0)))
}
