//! Turns the objects that each view sees into instances, indirect commands and the steps of the passes.
//!
//! A shadow view is one multi-draw, and one more where it sees rigs. The camera's opaque objects take a counting sort
//! by pipeline, and Pre-Z draws the GBuffer's commands in two multi-draws. Within a multi-draw, the objects of one mesh
//! are one instanced command whatever their materials. Nothing is allocated in a steady frame.

use std::{iter, mem};

use super::geometry::MeshRange;
use super::grid::Frustum;
use super::pipelines::{DEPTH_PIPELINES, Pipeline, program};
use super::plan::{Plan, Step};
use super::world::{Eye, Visible, World};
use crate::frame::scene::Camera;
use crate::frame::subjects::instances::Draw;
use crate::game::animation::{Events, Frame};
use crate::game::counts::TRANSPARENT_SHADERS;
use crate::game::meshes::Layout;
use crate::game::scene::Scene;
use crate::game::views::{Atlas, CASCADE_ATLAS, LAMP_ATLAS, Rect, SIZE};

/// A frame's instances and indirect commands, for all its views.
#[derive(Default)]
pub struct Commands {
    pub instances: Vec<u32>,
    pub draws: Vec<Draw>,
    /// By mesh: its range, and the last command that drew it, which may be an earlier frame's.
    meshes: Vec<(MeshRange, u32)>,
}

impl Commands {
    /// Adds a multi-draw with a command for each mesh, in time that follows the number of objects.
    fn add_unordered(&mut self, objects: &[Visible]) -> Step {
        let first = self.draws.len();
        for object in objects {
            let (range, last) = &mut self.meshes[object.mesh as usize];
            match self.draws[first..].get_mut((*last as usize).wrapping_sub(first)) {
                Some(draw) if draw.first_index == range.first_index => draw.instance_count += 1,
                _ => {
                    *last = self.draws.len() as u32;
                    self.draws.push(draw_of(*range, 0));
                }
            }
        }
        // Each command's instances are filled in from their end.
        let mut end = self.instances.len() as u32;
        for draw in &mut self.draws[first..] {
            end += draw.instance_count;
            draw.first_instance = end;
        }
        self.instances.resize(end as usize, 0);
        for object in objects {
            let draw = &mut self.draws[self.meshes[object.mesh as usize].1 as usize];
            draw.first_instance -= 1;
            self.instances[draw.first_instance as usize] = object.instance.0;
        }
        self.since(first)
    }

    /// Adds a multi-draw that keeps the objects' order, so only neighbours share a command.
    fn add_ordered(&mut self, objects: impl Iterator<Item = Visible>) -> Step {
        let first = self.draws.len();
        for object in objects {
            let range = self.meshes[object.mesh as usize].0;
            match self.draws[first..].last_mut() {
                Some(draw) if draw.first_index == range.first_index => draw.instance_count += 1,
                _ => self.draws.push(draw_of(range, self.instances.len() as u32)),
            }
            self.instances.push(object.instance.0);
        }
        self.since(first)
    }

    /// The multi-draw of all commands from this one on.
    fn since(&self, first: usize) -> Step {
        Step::Draw { first: first as u32, count: (self.draws.len() - first) as u32 }
    }
}

/// A command for one instance.
fn draw_of(range: MeshRange, first_instance: u32) -> Draw {
    let (index_count, vertex_offset) = (range.index_count.into(), range.first_vertex as i32);
    Draw { index_count, instance_count: 1, first_index: range.first_index, vertex_offset, first_instance }
}

pub struct Batcher {
    pub commands: Commands,
    /// By rig: whether any view of the frame draws it.
    pub seen_rigs: Vec<bool>,
    /// By material.
    programs: Vec<u8>,
    program_count: usize,
    /// The rest is scratch memory. These are the objects without a skin and those with one.
    casters: [Vec<Visible>; 2],
    skinned_steps: Vec<Step>,
    /// The camera's objects with their pipelines, and the transparent ones with their depths too.
    opaque: Vec<(u32, Visible)>,
    transparent: Vec<(f32, u32, Visible)>,
    sorted: Vec<Visible>,
    /// By pipeline: where its objects end in `sorted`.
    ends: Vec<usize>,
}

impl Batcher {
    pub fn new(&Scene { assets, rigs, .. }: &Scene, ranges: Vec<MeshRange>) -> Self {
        let program_count = 2 * assets.shaders;
        Self {
            commands: Commands { meshes: ranges.into_iter().zip(iter::repeat(0)).collect(), ..Commands::default() },
            seen_rigs: vec![false; rigs],
            programs: assets.materials.iter().map(|material| program(material.shader, material.has_keyword)).collect(),
            program_count,
            casters: Default::default(),
            skinned_steps: Vec::new(),
            opaque: Vec::new(),
            transparent: Vec::new(),
            sorted: Vec::new(),
            ends: vec![0; Pipeline::all(program_count).count()],
        }
    }

    /// Takes the new keyword and the new mesh, and returns the mesh's range.
    pub fn apply(&mut self, &Events { keyword: (material, is_enabled), slot, mesh, .. }: &Events) -> MeshRange {
        self.programs[material] = program(usize::from(self.programs[material] / 2), is_enabled);
        let range = &mut self.commands.meshes[slot].0;
        range.index_count = mesh.indices.len() as u16;
        *range
    }

    /// Fills `commands`, and the plan's views and steps.
    pub fn batch(&mut self, world: &World, frame: &Frame, plan: &mut Plan) {
        self.commands.instances.clear();
        self.commands.draws.clear();
        self.seen_rigs.fill(false);
        let (eye, views) = (Eye::new(&frame.camera), &mut plan.views);
        let [cascades, lamps, pre_z, gbuffer, transparent] = &mut plan.steps;
        self.batch_shadows(world, eye, (&frame.cascades, CASCADE_ATLAS), views, cascades);
        self.batch_shadows(world, eye, (frame.lamps, LAMP_ATLAS), views, lamps);

        let frustum = Frustum::new(&frame.camera);
        let view = Step::View(views.len());
        views.push((Rect { x: 0, y: 0, width: SIZE.0, height: SIZE.1 }, frustum.view_projection));
        self.cull_camera(world, eye, &frustum);
        self.batch_opaque(pre_z, gbuffer);
        self.transparent.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        for objects in self.transparent.chunk_by(|a, b| a.1 == b.1) {
            let draw = self.commands.add_ordered(objects.iter().map(|object| object.2));
            transparent.extend([Step::Pipeline(objects[0].1 as usize), draw]);
        }
        for steps in [pre_z, gbuffer, transparent].into_iter().filter(|steps| !steps.is_empty()) {
            steps.insert(1, view);
        }
    }

    /// The rigs of all views come last, so that the pass sets each pipeline once.
    fn batch_shadows(
        &mut self,
        world: &World,
        eye: Eye,
        (lights, atlas): (&[Camera], Atlas),
        views: &mut Vec<(Rect, glam::Mat4)>,
        steps: &mut Vec<Step>,
    ) {
        for (number, light) in lights.iter().enumerate() {
            let frustum = Frustum::new(light);
            world.cull(&frustum, eye, |object, _| {
                if !is_transparent(self.programs[object.instance.material()]) {
                    let rig = self.seen_rigs.get_mut(object.instance.object()).map(|is_seen| *is_seen = true);
                    self.casters[usize::from(rig.is_some())].push(object);
                }
            });
            let kinds = self.casters.iter_mut().zip([&mut *steps, &mut self.skinned_steps]).zip(DEPTH_PIPELINES);
            for ((objects, steps), pipeline) in kinds.filter(|((objects, _), _)| !objects.is_empty()) {
                steps.extend(steps.is_empty().then_some(Step::Pipeline(pipeline)));
                steps.extend([Step::View(views.len()), self.commands.add_unordered(objects)]);
                objects.clear();
            }
            views.push((atlas.viewport(number), frustum.view_projection));
        }
        steps.append(&mut self.skinned_steps);
    }

    /// Fills `opaque` and `transparent`, and counts the former's objects of each pipeline in `ends`.
    fn cull_camera(&mut self, world: &World, eye: Eye, frustum: &Frustum) {
        self.opaque.clear();
        self.transparent.clear();
        self.ends.fill(0);
        let depth = frustum.view_projection.row(3);
        world.cull(frustum, eye, |object, centre| {
            let (program, mesh) = (self.programs[object.instance.material()], object.mesh as usize);
            let pipeline = Pipeline::number(self.commands.meshes[mesh].0.layout, program.into(), self.program_count);
            if let Some(is_seen) = self.seen_rigs.get_mut(object.instance.object()) {
                *is_seen = true;
            }
            if is_transparent(program) {
                self.transparent.push((depth.dot(centre.extend(1.0)), pipeline as u32, object));
            } else {
                self.opaque.push((pipeline as u32, object));
                self.ends[pipeline] += 1;
            }
        });
    }

    fn batch_opaque(&mut self, pre_z: &mut Vec<Step>, gbuffer: &mut Vec<Step>) {
        self.ends.iter_mut().fold(0, |before, count| before + mem::replace(count, before));
        self.sorted.resize(self.opaque.len(), Visible::default());
        for &(pipeline, object) in &self.opaque {
            let end = &mut self.ends[pipeline as usize];
            self.sorted[*end] = object;
            *end += 1;
        }
        let (first_skinned, mut start) = (Pipeline::number(Layout::Skinned, 0, self.program_count), 0);
        for (pipelines, depth) in [0..first_skinned, first_skinned..self.ends.len()].into_iter().zip(DEPTH_PIPELINES) {
            let first = self.commands.draws.len();
            for pipeline in pipelines {
                let objects = &self.sorted[mem::replace(&mut start, self.ends[pipeline])..start];
                if !objects.is_empty() {
                    gbuffer.extend([Step::Pipeline(pipeline), self.commands.add_unordered(objects)]);
                }
            }
            if self.commands.draws.len() > first {
                pre_z.extend([Step::Pipeline(depth), self.commands.since(first)]);
            }
        }
    }
}

#[inline]
fn is_transparent(program: u8) -> bool {
    usize::from(program) < 2 * TRANSPARENT_SHADERS
}
