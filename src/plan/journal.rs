//! What the planner notes of a submit that is profiled or captured.
//!
//! The script is cut into stretches: at each edge of a scope, and for a capture after each step. The planner, the
//! encoder and the GPU each count by stretch, so none of them need know how scopes nest. A watched script has the same
//! steps as any other.

use std::ops::Range;
use std::time::Instant;

use super::culler::Frustum;
use super::lists::List;
use super::runs::Run;
use super::{Draw, Geometry, Inputs, ListTotals, Listed, ListedCommand, Planner, ScopeStatistics, Source, Step};
use crate::base::{Camera, Id, Result};
use crate::command::Command;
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

pub(crate) struct Stretch {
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
    pub stretches: Vec<Stretch>,
    /// For a capture: a copy of the submit's lists.
    pub lists: Vec<u32>,
    /// The open stretch's figures, and the steps that they have been counted up to.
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
        self.stretches.clear();
        self.culled.clear();
        (self.watch, self.lists, self.figures, self.counted) = (watch, Vec::new(), ScopeStatistics::default(), 0);
    }

    /// Notes that a step draws a run from the cull at this place in the script.
    #[inline(never)]
    pub(super) fn note_culled(&mut self, step: usize, cull: usize, run: &Run, scene: &Scene) {
        let has_triangles = scene.meshes.arenas[run.form.arena].topology == Topology::Triangles;
        let ranges = run.ranges.iter().cloned();
        self.culled.extend(ranges.map(|positions| CulledRange { step, cull, positions, has_triangles }));
    }

    /// Counts those of a list that the CPU's cull has dropped, as `tally.comp` does for the GPU's.
    pub(super) fn count_culled(&mut self, list: &List, seen: usize, camera: &Camera, scene: &Scene) {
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

impl Planner {
    /// The first stretch holds the culls, which run before any step.
    #[inline(never)]
    pub(super) fn open_journal(&mut self) {
        self.script.journal.start = Some((Instant::now(), 0, ListTotals::default()));
        if self.script.journal.has_steps() {
            self.cut(0);
        }
    }

    /// Follows the planning of the command at this place.
    #[inline(never)]
    pub(super) fn note(&mut self, index: usize, inputs: &mut Inputs) -> Result<()> {
        match inputs.stream.list.commands[index] {
            Command::BeginScope(_) | Command::EndScope => {
                self.count_steps(index, inputs)?;
                self.cut(index);
                let figures = &mut self.script.journal.figures;
                figures.name = self.labels.last().copied().map_or(0, Id::number);
                figures.depth = self.labels.len() as u32;
            }
            // It is an event even where it draws nothing.
            ref command if self.script.journal.has_steps() => {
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
    pub(super) fn close_journal(&mut self, inputs: &mut Inputs) -> Result<()> {
        let (end, words) = (inputs.stream.list.commands.len(), self.script.lists.words);
        self.count_steps(end, inputs)?;
        self.cut(end);
        if self.script.journal.has_steps() && words > 0 {
            self.script.journal.lists = inputs.lists.words(words, words)?.to_vec();
        }
        Ok(())
    }

    fn count_steps(&mut self, command: usize, inputs: &mut Inputs) -> Result<()> {
        while let Some(step) = self.script.steps.get(self.script.journal.counted) {
            if let Step::Draw(draw) = step {
                count_draw(&mut self.script.journal.figures, draw, inputs, self.script.lists.words)?;
            }
            self.script.journal.counted += 1;
            if self.script.journal.has_steps() {
                self.cut(command);
            }
        }
        Ok(())
    }

    /// Ends the open stretch, after the steps that have been counted.
    fn cut(&mut self, command: usize) {
        let (now, size) = (Instant::now(), self.script.uniform_bytes());
        let (journal, lists) = (&mut self.script.journal, self.script.lists);
        let (then, old_size, old) = journal.start.replace((now, size, lists)).expect("the journal was opened");
        let next = ScopeStatistics { name: journal.figures.name, depth: journal.figures.depth, ..Default::default() };
        let mut figures = std::mem::replace(&mut journal.figures, next);
        figures.cpu_nanoseconds = (now - then).as_nanos() as u64;
        figures.materials.add(lists.material_bytes - old.material_bytes, lists.material_copies - old.material_copies);
        figures.uniform_bytes = (size - old_size) as u64 - figures.materials.bytes + lists.bytes - old.bytes;
        journal.stretches.push(Stretch { end: journal.counted, command, figures });
    }
}

/// Counts what the CPU knows of a draw. The GPU counts what it culls itself.
fn count_draw(figures: &mut ScopeStatistics, draw: &Draw, inputs: &mut Inputs, words: usize) -> Result<()> {
    let mut corners = 0;
    match draw.geometry {
        Geometry::Single(ref single) if single.arguments.is_none() => {
            let count = match single.source {
                Source::Mesh { submesh, .. } => submesh.index_count,
                Source::Procedural(_, count) => count,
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

impl Listed {
    /// Its commands, in the submit's lists.
    pub fn commands<'a>(&self, lists: &'a [u32]) -> &'a [ListedCommand] {
        &lists[self.first_word as usize..].as_chunks().0[..self.count as usize]
    }
}
