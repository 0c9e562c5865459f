//! What Pre-Z passes have drawn, which decides the depth state of a pass with an Equal test.
//!
//! Such a pass never vanishes for want of Pre-Z, and writes depth only for objects that Pre-Z left out.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::renderers::Pass;
use super::runs::Run;
use super::{Plane, Planner, Sieve, Source};
use crate::base::Rect;
use crate::command::{DrawRequest, FilteringSettings};
use crate::scene::{MaterialData, Scene};
use crate::shader::{CullMode, DepthState, DepthTest, RenderState};

/// For faces that may lie a little apart from those whose depth Pre-Z wrote.
const TEST_ONLY: DepthState = DepthState { write: false, ..DepthState::OPAQUE };

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Objects {
    /// Those that a view sees, by their own materials.
    Renderers {
        culled_view: u32,
        shader: u32,
        queue: i32,
    },
    Single {
        source: Source,
        transform: [u32; 16],
        instances: u32,
    },
}

/// What two passes must share to put the same objects on the same pixels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Placement {
    target: Plane,
    viewport: Rect,
    view: Option<u32>,
    objects: Objects,
}

/// How much of its objects a pass draws.
#[derive(Clone, Copy)]
struct Coverage {
    scissor: Rect,
    rendering_layer_mask: u32,
    shadow_casters: bool,
    /// The cull mode and the bias. None where an override material or a stencil test leaves the faces unknown.
    faces: Option<(CullMode, [f32; 2])>,
    /// Of the early subset, of the late one, and of what is hidden.
    layers: [u32; 3],
}

impl Coverage {
    fn includes(&self, other: &Self) -> bool {
        other.scissor.within(self.scissor) == other.scissor
            && other.rendering_layer_mask & !self.rendering_layer_mask == 0
            && other.shadow_casters == self.shadow_casters
    }
}

#[derive(Default)]
pub(super) struct PreZ {
    /// What Pre-Z passes have drawn since their target's clear.
    drawn: FxHashMap<Placement, SmallVec<[Coverage; 2]>>,
    /// The layers whose renderers any Pre-Z pass has drawn to each target.
    layers: FxHashMap<Plane, u32>,
    /// The textures that still hold the depth that occlusion was resolved against.
    pub resolved: Vec<u32>,
}

impl PreZ {
    /// The depth that this texture held is being replaced.
    pub fn forget_depth(&mut self, texture: u32) {
        self.drawn.retain(|placement, _| placement.target.texture != texture);
        self.layers.retain(|target, _| target.texture != texture);
        self.resolved.retain(|&other| other != texture);
    }

    pub fn reset(&mut self) {
        self.drawn.clear();
        self.layers.clear();
        self.resolved.clear();
    }

    fn note(&mut self, placement: Placement, new: Coverage) {
        if matches!(placement.objects, Objects::Renderers { .. }) {
            *self.layers.entry(placement.target).or_default() |= new.layers.iter().fold(0, |all, part| all | part);
        }
        let drawn = self.drawn.entry(placement).or_default();
        match drawn.iter_mut().find(|old| old.faces == new.faces && old.includes(&new) && new.includes(old)) {
            Some(old) => old.layers.iter_mut().zip(new.layers).for_each(|(old, new)| *old |= new),
            None => drawn.push(new),
        }
    }

    /// The state of an Equal pass, or None where Pre-Z left out some of its objects.
    fn equal_state(&self, placement: &Placement, pass: &Coverage, depth: DepthState) -> Option<DepthState> {
        // What is hidden fails the test anyway, while the depth that hides it lasts.
        let parts = 3 - usize::from(self.resolved.contains(&placement.target.texture));
        let drawn = self.drawn.get(placement)?;
        let is_covered_by = |counts: &dyn Fn(&Coverage) -> bool| {
            let counted = || drawn.iter().filter(|pre_z| pre_z.includes(pass) && counts(pre_z));
            (0..parts).all(|part| pass.layers[part] & !counted().fold(0, |all, pre_z| all | pre_z.layers[part]) == 0)
        };
        let has_faces = |pre_z: &Coverage| {
            pre_z.faces.zip(pass.faces).is_some_and(|((drawn, drawn_bias), (wanted, wanted_bias))| {
                (drawn == wanted || drawn == CullMode::None) && drawn_bias == wanted_bias
            })
        };
        if is_covered_by(&has_faces) { Some(depth) } else { is_covered_by(&|_| true).then_some(TEST_ONLY) }
    }
}

fn is_pre_z((material, program): (&MaterialData, usize), state: &RenderState) -> bool {
    matches!(state.depth, DepthState { test: DepthTest::Nearer | DepthTest::NearerOrEqual, write: true })
        && material.shader.info().programs[program].color_outputs == 0
}

/// Whether Pre-Z decides the depth state. A state block's is taken as it is.
pub(super) fn follows_pre_z(request: &DrawRequest, state: &RenderState) -> bool {
    state.depth.test == DepthTest::Equal && request.state.depth.is_none()
}

impl Planner {
    /// The layers that Pre-Z has drawn to the current depth target.
    pub(super) fn pre_z_layers(&self) -> u32 {
        self.targets.depth().and_then(|target| self.pre_z.layers.get(&target.plane)).copied().unwrap_or(0)
    }

    /// The depth state of a run that `program` draws. Where that is a Pre-Z pass, the run is noted.
    pub(super) fn run_depth_state(
        &mut self,
        (run, pass): (&Run, &Pass),
        program: (&MaterialData, usize),
        state: &RenderState,
        scene: &Scene,
    ) -> DepthState {
        let (request, is_pre_z) = (pass.request, is_pre_z(program, state));
        let is_relevant = is_pre_z || follows_pre_z(request, state);
        let Some(target) = self.targets.depth().filter(|_| is_relevant).map(|target| target.plane) else {
            return state.depth;
        };
        let FilteringSettings { rendering_layer_mask, shadow_casters, .. } = request.filter;
        let mask = pass.selection.layer_mask;
        let layers = match pass.sieve {
            Sieve::Early(_) => [mask, 0, 0],
            Sieve::Late(_) => [0, mask, 0],
            Sieve::Unoccluded(_) => [mask, mask, 0],
            Sieve::None => [mask; 3],
        };
        let mut coverage = Coverage { rendering_layer_mask, shadow_casters, layers, ..self.coverage(state) };
        let (culled_view, is_overridden) = (self.views.cameras[request.camera].identity, request.material.is_some());
        let placement_of = |planner: &Self, material: u32| {
            let MaterialData { shader, queue, .. } = &scene.materials.data[material];
            planner.placement(target, Objects::Renderers { culled_view, shader: shader.index(), queue: *queue })
        };
        if is_pre_z {
            coverage.faces = coverage.faces.filter(|_| !is_overridden && request.state.stencil.is_none());
            // Under an override material, one run spans the batches of many shaders.
            for material in run.materials(scene).take(if is_overridden { usize::MAX } else { 1 }) {
                self.pre_z.note(placement_of(self, material), coverage);
            }
            return state.depth;
        }
        // An override material that culls nothing marks whichever faces the renderers' own materials drew.
        if is_overridden && state.cull == CullMode::None {
            let own = scene.materials.data[run.batch.material].state(run.program).cull;
            coverage.faces = coverage.faces.map(|(_, bias)| (own, bias));
        }
        let placement = placement_of(self, run.batch.material);
        self.pre_z.equal_state(&placement, &coverage, state.depth).unwrap_or_else(|| {
            let is_extra_pass = is_overridden && self.pre_z_layers() != 0;
            if is_extra_pass { TEST_ONLY } else { self.targets.depth_without_pre_z() }
        })
    }

    /// The same for a single draw. `shape` is its vertices, transform and instances, where only those place it.
    pub(super) fn single_depth_state(
        &mut self,
        shape: Option<(Source, [u32; 16], u32)>,
        program: (&MaterialData, usize),
        state: &RenderState,
    ) -> DepthState {
        let place = |planner: &Self| {
            let (source, transform, instances) = shape?;
            let objects = Objects::Single { source, transform, instances };
            Some((planner.placement(planner.targets.depth()?.plane, objects), planner.coverage(state)))
        };
        if state.depth.test == DepthTest::Equal {
            let known = place(self).and_then(|(at, coverage)| self.pre_z.equal_state(&at, &coverage, state.depth));
            return known.unwrap_or(self.targets.depth_without_pre_z());
        }
        if is_pre_z(program, state)
            && let Some((placement, coverage)) = place(self)
        {
            self.pre_z.note(placement, coverage);
        }
        state.depth
    }

    fn placement(&self, target: Plane, objects: Objects) -> Placement {
        let view = self.views.current().map(|view| view.identity);
        Placement { target, viewport: self.targets.area().viewport, view, objects }
    }

    /// That of a pass with no filter.
    fn coverage(&self, state: &RenderState) -> Coverage {
        Coverage {
            scissor: self.targets.area().scissor,
            rendering_layer_mask: u32::MAX,
            shadow_casters: false,
            faces: Some((state.cull, [state.bias.steps, state.bias.slope])),
            layers: [u32::MAX; 3],
        }
    }
}
