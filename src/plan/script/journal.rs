//! What the planner notes of a submit that is profiled or captured.
//!
//! The script is cut into timing segments: at each edge of a scope, and for a capture after each step. The planner, the
//! encoder and the GPU each count by timing segment, so none of them need know how scopes nest. A watched script has
//! the same steps as any other.

use std::ops::Range;
use std::time::Instant;

use super::geometry::{Geometry, VertexSource};
use super::{Draw, Script, Step};
use crate::base::{Camera, Id, Result, ScopeStatistics};
use crate::command::Command;
use crate::plan::Inputs;
use crate::plan::renderers::{Frustum, List, ListTotals, Run};
use crate::scene::{Scene, Topology};

/// How closely a submit is watched.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Watch {
    #[default]
    Off,
    Scopes,
    Steps {
        images: bool,
    },
}

pub(crate) struct TimingSegment {
    /// The step after its last.
    pub end: usize,
    /// The command during which it ended.
    pub command: usize,
    /// With the name and the depth of the scope that it lies in.
    pub figures: ScopeStatistics,
}

/// Positions in the order that a step drew from a cull.
#[derive(Clone, PartialEq)]
pub(crate) struct CulledRange {
    pub step: usize,
    pub cull: usize,
    pub positions: Range<u32>,
    pub has_triangles: bool,
}

#[derive(Default)]
pub(crate) struct Journal {
    pub watch: Watch,
    pub culled: Vec<CulledRange>,
    pub timings: Vec<TimingSegment>,
    /// For a capture: a copy of the submit's lists.
    pub lists: Vec<u32>,
    /// The open timing segment's figures, and the steps that they have been counted up to.
    figures: ScopeStatistics,
    counted: usize,
    /// The clock, the size of the uniforms and the lists' totals at its start.
    start: Option<(Instant, usize, ListTotals)>,
}

impl Journal {
    #[inline]
    pub fn is_on(&self) -> bool {
        self.watch != Watch::Off
    }

    /// Has the next submit watched, and no later one.
    pub fn begin(&mut self, watch: Watch) {
        self.timings.clear();
        self.culled.clear();
        (self.watch, self.lists, self.figures, self.counted) = (watch, Vec::new(), ScopeStatistics::default(), 0);
    }

    /// Notes that a step draws a run from the cull at this index in the script.
    #[inline(never)]
    pub fn note_culled(&mut self, step: usize, cull: usize, run: &Run, scene: &Scene) {
        let has_triangles = scene.meshes.arenas[run.geometry.arena].topology == Topology::Triangles;
        let ranges = run.ranges.iter().cloned();
        self.culled.extend(ranges.map(|positions| CulledRange { step, cull, positions, has_triangles }));
    }

    /// Counts those of a list that the CPU's cull has dropped, as `tally.comp` does for the GPU's.
    pub fn count_culled(&mut self, list: &List, seen: usize, camera: &Camera, scene: &Scene) {
        let (mut objects, mut too_small, frustum) = (list.items.len(), 0, Frustum::new(camera));
        for &item in if list.has_lods { &list.items[..] } else { &[] } {
            let (slot, is_first) = (item.slot(), list.contents[item.kind as usize].level == Some(0));
            if is_first && scene.is_below_last_lod(slot, camera) {
                too_small += usize::from(frustum.sees_box(&scene.transforms.rows[slot], scene.box_of(slot)));
            } else {
                objects -= usize::from(list.pixels_of(item, camera, scene) == 0);
            }
        }
        self.figures.lod_culled += too_small as u64;
        self.figures.frustum_culled += (objects - too_small - seen) as u64;
    }

    fn has_steps(&self) -> bool {
        matches!(self.watch, Watch::Steps { .. })
    }
}

impl Script {
    /// The first timing segment holds the culls, which run before any step.
    #[inline(never)]
    pub fn open_journal(&mut self) {
        self.journal.start = Some((Instant::now(), 0, ListTotals::default()));
        if self.journal.has_steps() {
            self.cut(0);
        }
    }

    /// Follows the planning of the command at this index.
    #[inline(never)]
    pub fn note_command(&mut self, index: usize, inputs: &mut Inputs) -> Result<()> {
        match inputs.stream.list.commands[index] {
            Command::BeginScope(_) | Command::EndScope => {
                self.count_steps(index, inputs)?;
                self.cut(index);
                let figures = &mut self.journal.figures;
                figures.name = self.labels.last().copied().map_or(0, Id::number);
                figures.depth = self.labels.len() as u32;
            }
            // It is an event even where it draws nothing.
            ref command if self.journal.has_steps() => {
                self.count_steps(index, inputs)?;
                if matches!(command, Command::DrawRenderers(_)) {
                    self.cut(index);
                }
            }
            _ => {}
        }
        Ok(())
    }

    #[inline(never)]
    pub fn close_journal(&mut self, inputs: &mut Inputs) -> Result<()> {
        let (end, words) = (inputs.stream.list.commands.len(), self.lists.words);
        self.count_steps(end, inputs)?;
        self.cut(end);
        if self.journal.has_steps() && words > 0 {
            self.journal.lists = inputs.lists.words(words, words)?.to_vec();
        }
        Ok(())
    }

    fn count_steps(&mut self, command: usize, inputs: &mut Inputs) -> Result<()> {
        while let Some(step) = self.steps.get(self.journal.counted) {
            if let Step::Draw(draw) = step {
                count_draw(&mut self.journal.figures, draw, inputs, self.lists.words)?;
            }
            self.journal.counted += 1;
            if self.journal.has_steps() {
                self.cut(command);
            }
        }
        Ok(())
    }

    /// Ends the open timing segment, after the steps that have been counted.
    fn cut(&mut self, command: usize) {
        let (now, size) = (Instant::now(), self.uniform_bytes());
        let (journal, lists) = (&mut self.journal, self.lists);
        let (then, old_size, old) = journal.start.replace((now, size, lists)).expect("the journal was opened");
        let next = ScopeStatistics { name: journal.figures.name, depth: journal.figures.depth, ..Default::default() };
        let mut figures = std::mem::replace(&mut journal.figures, next);
        figures.cpu_nanoseconds = (now - then).as_nanos() as u64;
        figures.materials.add(lists.material_bytes - old.material_bytes, lists.material_copies - old.material_copies);
        figures.uniform_bytes = (size - old_size) as u64 - figures.materials.bytes + lists.bytes - old.bytes;
        journal.timings.push(TimingSegment { end: journal.counted, command, figures });
    }
}

/// Counts what the CPU knows of a draw. The GPU counts what it culls itself.
fn count_draw(figures: &mut ScopeStatistics, draw: &Draw, inputs: &mut Inputs, words: usize) -> Result<()> {
    let mut corners = 0;
    match draw.geometry {
        Geometry::Single(ref single) if single.arguments.is_none() => {
            let count = match single.source {
                VertexSource::Mesh { submesh, .. } => submesh.index_count,
                VertexSource::Procedural(_, count) => count,
            };
            corners = u64::from(count) * u64::from(single.instances);
        }
        Geometry::Listed(ref listed) => {
            for &[indices, instances, ..] in listed.commands(inputs.lists.words(words, words)?) {
                figures.drawn += u64::from(instances);
                corners += u64::from(indices) * u64::from(instances);
            }
        }
        _ => return Ok(()),
    }
    if draw.geometry.vertices(inputs.scene).1 == Topology::Triangles {
        figures.triangles = figures.triangles.wrapping_add(corners / 3);
    }
    Ok(())
}
