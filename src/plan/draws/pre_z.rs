//! What Pre-Z passes have drawn, which decides the depth state of a pass with an Equal test.
//!
//! Such a pass never vanishes for want of Pre-Z, and writes depth only for faces that Pre-Z left out.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;

use super::Draws;
use super::holes::{Drawn, Holes};
use crate::base::{Id, Rect};
use crate::command::{DrawRequest, FilteringSettings, SingleDraw};
use crate::plan::Clock;
use crate::plan::renderers::{RendererPass, Run, ShaderQueues, VisibilityMask};
use crate::plan::script::{Plane, Single, VertexSource};
use crate::scene::MaterialData;
use crate::shader::{CullMode, DepthState, DepthTest, RenderState, StencilState, StencilTest, Value};

/// For faces that may lie a little apart from those whose depth Pre-Z wrote.
const TEST_ONLY: DepthState = DepthState { write: false, ..DepthState::OPAQUE };

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Objects {
    /// Those that a view sees, by their own materials.
    Renderers { culled_view: u32, shader: u32, queue: i32 },
    Single {
        source: VertexSource,
        transform: [u32; 16],
        instances: u32,
        arguments: Option<(u32, u64)>,
        /// A hash of the draw's own values, where they may move its vertices.
        values: Option<u64>,
        /// None stands for any material.
        material: Option<u32>,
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
#[derive(Clone, Copy, PartialEq)]
struct Coverage {
    scissor: Rect,
    rendering_layer_mask: u32,
    shadow_casters: bool,
    cull_mode: CullMode,
    /// That of a state block, where its test can fail.
    stencil: Option<StencilState>,
    /// None where another material or a stencil test leaves it unknown what depth its faces have.
    bias: Option<[f32; 2]>,
    /// Of the early subset, of the late one, and of what is hidden.
    layers: [u32; 3],
}

impl Coverage {
    fn includes(&self, other: &Self) -> bool {
        other.scissor.within(self.scissor) == other.scissor
            && other.rendering_layer_mask & !self.rendering_layer_mask == 0
            && other.shadow_casters == self.shadow_casters
            && (self.cull_mode == CullMode::None || other.cull_mode == self.cull_mode)
            && (self.stencil.is_none() || other.stencil == self.stencil)
    }
}

/// What a `Placement` of renderers has beside their shader and queue: the target, viewport, view and culled view.
type RunPlacement = (Plane, Rect, Option<u32>, u32);

fn placement_of((target, viewport, view, culled_view): RunPlacement, (shader, queue): (u32, i32)) -> Placement {
    Placement { target, viewport, view, objects: Objects::Renderers { culled_view, shader, queue } }
}

struct PendingRun {
    placement: RunPlacement,
    shaders: ShaderQueues,
    coverage: Coverage,
}

#[derive(Default)]
pub(crate) struct PreZ {
    /// What Pre-Z passes have drawn since their target's clear.
    drawn: FxHashMap<Placement, SmallVec<[Coverage; 2]>>,
    /// The runs that have yet to be entered there. Most never are, since no Equal pass draws to a shadow map.
    runs: Vec<PendingRun>,
    /// A target that none of the first so many of those were drawn to.
    entered: Option<(Plane, usize)>,
    /// The layers whose renderers any Pre-Z pass has drawn to each target.
    layers: FxHashMap<Plane, u32>,
    /// The textures that still hold the depth that occlusion was resolved against.
    pub resolved: Vec<u32>,
    holes: Holes,
}

impl PreZ {
    /// The depth that this texture held is being replaced.
    pub fn forget_depth(&mut self, texture: u32) {
        self.drawn.retain(|placement, _| placement.target.texture != texture);
        self.runs.retain(|run| run.placement.0.texture != texture);
        self.entered = None;
        self.layers.retain(|target, _| target.texture != texture);
        self.resolved.retain(|&other| other != texture);
        self.holes.forget_depth(texture);
    }

    pub fn finish(&mut self, ran: bool, now: Clock) {
        self.holes.finish(ran, now);
        self.drawn.clear();
        self.runs.clear();
        self.entered = None;
        self.layers.clear();
        self.resolved.clear();
    }

    fn note_run(&mut self, placement: RunPlacement, shaders: &ShaderQueues, coverage: Coverage) {
        let repeats =
            |last: &PendingRun| (last.placement, &last.shaders, last.coverage) == (placement, shaders, coverage);
        if !self.runs.last().is_some_and(repeats) {
            *self.layers.entry(placement.0).or_default() |= coverage.layers.iter().fold(0, |all, part| all | part);
            self.runs.push(PendingRun { placement, shaders: shaders.clone(), coverage });
        }
    }

    fn enter_runs(&mut self, target: Plane) {
        let first = self.entered.filter(|&(plane, _)| plane == target).map_or(0, |(_, count)| count);
        let mut runs = std::mem::take(&mut self.runs);
        for PendingRun { placement, shaders, coverage } in runs.extract_if(first.., |run| run.placement.0 == target) {
            shaders.iter().for_each(|&shader| self.note(placement_of(placement, shader), coverage));
        }
        (self.entered, self.runs) = (Some((target, runs.len())), runs);
    }

    fn note(&mut self, placement: Placement, new: Coverage) {
        let drawn = self.drawn.entry(placement).or_default();
        match drawn.iter_mut().find(|old| old.bias == new.bias && old.includes(&new) && new.includes(old)) {
            Some(old) => old.layers.iter_mut().zip(new.layers).for_each(|(old, new)| *old |= new),
            None => drawn.push(new),
        }
    }

    /// The state of an Equal pass, or None where Pre-Z left out some of its faces.
    fn equal_state(&self, placement: &Placement, pass: &Coverage, depth: DepthState) -> Option<DepthState> {
        // What is hidden fails the test anyway, while the depth that hides it lasts.
        let parts = 3 - usize::from(self.resolved.contains(&placement.target.texture));
        let drawn = self.drawn.get(placement)?;
        let is_covered_by = |counts: &dyn Fn(&Coverage) -> bool| {
            let counted = || drawn.iter().filter(|pre_z| pre_z.includes(pass) && counts(pre_z));
            (0..parts).all(|part| pass.layers[part] & !counted().fold(0, |all, pre_z| all | pre_z.layers[part]) == 0)
        };
        let has_depth = |pre_z: &Coverage| pre_z.bias.is_some() && pre_z.bias == pass.bias;
        if is_covered_by(&has_depth) { Some(depth) } else { is_covered_by(&|_| true).then_some(TEST_ONLY) }
    }
}

fn is_pre_z((material, program): (&MaterialData, usize), state: &RenderState) -> bool {
    matches!(state.depth, DepthState { test: DepthTest::Nearer | DepthTest::NearerOrEqual, write: true })
        && material.shader.info().programs[program].color_outputs == 0
}

fn discards((material, program): (&MaterialData, usize)) -> bool {
    material.shader.info().programs[program].interface.discards
}

fn hash_of(values: &[(Id, Value)]) -> u64 {
    let mut hasher = FxHasher::default();
    values.iter().for_each(|(name, value)| (name, value.parts().1).hash(&mut hasher));
    hasher.finish()
}

/// Whether Pre-Z decides the depth state. A state block's is taken as it is.
pub(crate) fn follows_pre_z(request: &DrawRequest, state: &RenderState) -> bool {
    state.depth.test == DepthTest::Equal && request.state.depth.is_none()
}

impl Draws<'_> {
    /// The layers that Pre-Z has drawn to the current depth target.
    pub fn pre_z_layers(&self) -> u32 {
        self.passes.targets.depth().and_then(|target| self.passes.pre_z.layers.get(&target.plane)).copied().unwrap_or(0)
    }

    /// The depth state of a run that `program` draws. Where that is a Pre-Z pass, the run is noted.
    /// Also says whether all that holds for any run of the same shaders, whatever its buckets.
    pub fn run_depth_state(
        &mut self,
        (run, pass): (&Run, &RendererPass),
        program: (&MaterialData, usize),
        state: &RenderState,
    ) -> (DepthState, bool) {
        let (request, is_pre_z) = (pass.request, is_pre_z(program, state));
        let is_relevant = is_pre_z || follows_pre_z(request, state);
        let Some(target) = self.passes.targets.depth().filter(|_| is_relevant).map(|target| target.plane) else {
            return (state.depth, true);
        };
        let FilteringSettings { rendering_layer_mask, shadow_casters, .. } = request.filter;
        let mask = pass.selection.layer_mask;
        let layers = match pass.visibility {
            VisibilityMask::Early(_) => [mask, 0, 0],
            VisibilityMask::Late(_) => [0, mask, 0],
            VisibilityMask::Unoccluded(_) => [mask, mask, 0],
            VisibilityMask::None => [mask; 3],
        };
        let can_fail = |stencil: &StencilState| [stencil.front.test, stencil.back.test] != [StencilTest::Always; 2];
        let stencil = request.state.stencil.filter(can_fail);
        let mut coverage = Coverage { rendering_layer_mask, shadow_casters, stencil, layers, ..self.coverage(state) };
        let drawn = || {
            run.ranges.iter().map(|buckets| Drawn::Run {
                revision: self.scene.order.revision,
                buckets: buckets.clone(),
                arena: (run.geometry.arena, run.geometry.index_type),
                layer_mask: mask,
                rendering_layer_mask,
            })
        };
        let (culled_view, is_overridden) = (self.views.cameras[request.camera].identity, request.material.is_some());
        let view = self.views.current().map(|view| view.identity);
        let placement = (target, self.passes.targets.area().viewport, view, culled_view);
        if is_pre_z {
            coverage.bias = coverage.bias.filter(|_| !is_overridden && stencil.is_none());
            self.passes.pre_z.note_run(placement, &run.shaders, coverage);
            if discards(program) {
                drawn().for_each(|drawn| self.passes.pre_z.holes.note(target, drawn, self.passes.clock));
            }
            return (state.depth, !discards(program));
        }
        // An override material with no depth pass marks surfaces, where one with a depth pass replaces them.
        let is_marker = is_overridden && self.depth_program(program.0).is_none();
        if is_marker && state.cull == CullMode::None {
            coverage.cull_mode = run.state.cull;
        }
        self.passes.pre_z.enter_runs(target);
        if let Some(depth) =
            self.passes.pre_z.equal_state(&placement_of(placement, run.shaders[0]), &coverage, state.depth)
        {
            return (depth, true);
        }
        let may_fill_holes = is_overridden || !self.cuts_own_holes(program);
        let keeps_depth = is_marker && mask & self.pre_z_layers() != 0
            || may_fill_holes && drawn().any(|drawn| self.passes.pre_z.holes.may_lie_in(target, &drawn, self.scene));
        (if keeps_depth { TEST_ONLY } else { self.passes.targets.depth_without_pre_z() }, !may_fill_holes)
    }

    /// The same for a single draw, which has these values of its own.
    pub(super) fn single_depth_state(
        &mut self,
        (draw, single, values): (&SingleDraw, &Single, &[(Id, Value)]),
        program: (&MaterialData, usize),
        state: &RenderState,
    ) -> DepthState {
        let is_pre_z = is_pre_z(program, state);
        let is_relevant = is_pre_z || state.depth.test == DepthTest::Equal;
        let Some(target) = self.passes.targets.depth().filter(|_| is_relevant).map(|target| target.plane) else {
            return state.depth;
        };
        let (&Single { source, instances, arguments, .. }, transform) = (single, bytemuck::cast(draw.transform));
        let may_move = program.0.shader.info().programs[program.1].interface.vertices_read_material;
        let values = (may_move && !values.is_empty()).then(|| hash_of(values));
        let [own, shared] = [Some(draw.material.index()), None].map(|material| {
            self.placement(target, Objects::Single { source, transform, instances, arguments, values, material })
        });
        let (coverage, drawn) = (self.coverage(state), Drawn::Single { source, transform });
        // Without a mesh, two materials have no vertices in common. Those and indirect counts may also change between
        // two draws, so such draws are paired only to keep holes that the second would fill.
        let is_mesh = matches!(source, VertexSource::Mesh { .. });
        let (is_fixed, cuts) = (is_mesh && arguments.is_none(), discards(program));
        if is_pre_z {
            if is_fixed || cuts {
                self.passes.pre_z.note(own, coverage);
            }
            // Another material may move the vertices, so it keeps the Equal test only where holes need that.
            if is_fixed || is_mesh && cuts {
                self.passes.pre_z.note(shared, Coverage { bias: coverage.bias.filter(|_| cuts), ..coverage });
            }
            if cuts {
                self.passes.pre_z.holes.note(target, drawn, self.passes.clock);
            }
            return state.depth;
        }
        let known =
            [own, shared].iter().find_map(|placement| self.passes.pre_z.equal_state(placement, &coverage, state.depth));
        known.filter(|_| is_fixed || !cuts).unwrap_or_else(|| {
            let keeps_depth =
                !self.cuts_own_holes(program) && self.passes.pre_z.holes.may_lie_in(target, &drawn, self.scene);
            if keeps_depth { TEST_ONLY } else { self.passes.targets.depth_without_pre_z() }
        })
    }

    /// The first of a material's programs that could serve as its Pre-Z.
    fn depth_program(&self, material: &MaterialData) -> Option<usize> {
        let mut programs =
            material.shader.info().passes.iter().map(|pass| material.program(pass, &self.globals.keywords));
        programs.find(|&program| is_pre_z((material, program), &material.state(program)))
    }

    /// Whether a pass leaves whatever holes its material's depth pass does, so that it may write depth in its place.
    fn cuts_own_holes(&self, program: (&MaterialData, usize)) -> bool {
        self.depth_program(program.0).is_some_and(|depth| discards(program) || !discards((program.0, depth)))
    }

    fn placement(&self, target: Plane, objects: Objects) -> Placement {
        let view = self.views.current().map(|view| view.identity);
        Placement { target, viewport: self.passes.targets.area().viewport, view, objects }
    }

    /// That of a pass with no filter.
    fn coverage(&self, state: &RenderState) -> Coverage {
        Coverage {
            scissor: self.passes.targets.area().scissor,
            rendering_layer_mask: u32::MAX,
            shadow_casters: false,
            cull_mode: state.cull,
            stencil: None,
            bias: Some([state.bias.steps, state.bias.slope]),
            layers: [u32::MAX; 3],
        }
    }
}
