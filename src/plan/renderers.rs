//! `draw_renderers`: its culls, its runs and their depth state.

use rustc_hash::FxHashMap;

use super::draws::Shape;
use super::runs::Run;
use super::{Area, Cull, Geometry, Inputs, Page, Plane, Planner};
use crate::base::Result;
use crate::command::DrawRequest;
use crate::scene::MaterialData;
use crate::shader::{CullMode, DepthState, DepthTest, RenderState};

/// What two passes must share to draw the same surfaces at the same depth.
#[derive(PartialEq, Eq, Hash)]
struct Surfaces {
    target: Plane,
    area: Area,
    camera: usize,
    view: Option<u32>,
    shader: u32,
    queue: i32,
    cull_mode: CullMode,
    bias: [u32; 2],
}

#[derive(Default)]
pub(super) struct Renderers {
    /// By camera and layer mask.
    culls: FxHashMap<(usize, u32), usize>,
    /// The layers that a Pre-Z pass has drawn since its target's clear.
    primed: FxHashMap<Surfaces, u32>,
}

impl Renderers {
    /// The depth that this texture held is being replaced.
    pub fn forget_depth(&mut self, texture: u32) {
        self.primed.retain(|key, _| key.target.texture != texture);
    }

    pub fn reset(&mut self) {
        self.culls.clear();
        self.primed.clear();
    }
}

impl Planner {
    pub(super) fn draw_renderers(&mut self, request: &DrawRequest, inputs: &mut Inputs) -> Result<()> {
        self.views.last = request.camera;
        let mut plans = std::mem::take(&mut self.plans);
        let runs = plans.runs(request, &self.globals.keywords, inputs.scene, self.clock);
        let result =
            self.draw_command(|planner| runs.iter().try_for_each(|run| planner.draw_run(run, request, inputs)));
        self.plans = plans;
        result
    }

    fn draw_run(&mut self, run: &Run, request: &DrawRequest, inputs: &mut Inputs) -> Result<()> {
        let (&Run { ref batch, program, cull_mode }, layer_mask) = (run, request.filter.layer_mask);
        let cull = *self.renderers.culls.entry((request.camera, layer_mask)).or_insert_with(|| {
            self.script.culls.push(Cull { view: self.views.cameras[request.camera].offset, layer_mask });
            self.script.culls.len() - 1
        });
        let material = &inputs.scene.materials.data[batch.material];
        let depth = self.depth_state(material, run, request);
        let shape = Shape {
            program,
            state: RenderState { depth, cull: cull_mode, ..*material.shader.info().state_of(program) },
            mirrored: batch.mirrored,
            page: Page::Resident(material.page),
            geometry: Geometry::Run {
                cull,
                arena: batch.arena,
                index_type: batch.index_type,
                buckets: batch.buckets.clone(),
            },
        };
        self.add_draw(batch.material, shape, inputs)
    }

    /// An Equal pass would vanish where no Pre-Z pass drew the same faces, so there it tests and writes depth itself.
    /// That shows the same surfaces. An override is taken as it is.
    fn depth_state(&mut self, material: &MaterialData, run: &Run, request: &DrawRequest) -> DepthState {
        let shader = material.shader.info();
        let state = shader.state_of(run.program);
        let depth = request.depth.unwrap_or(state.depth);
        let Some(target) = self.targets.depth() else { return depth };
        let key = Surfaces {
            target: target.plane,
            area: self.targets.area(),
            camera: request.camera,
            view: self.views.current().map(|view| view.offset),
            shader: material.shader.index(),
            queue: material.queue,
            cull_mode: run.cull_mode,
            bias: [state.depth_bias, state.slope_bias].map(f32::to_bits),
        };
        let layers = request.filter.layer_mask;
        match depth.test {
            DepthTest::Nearer | DepthTest::NearerOrEqual
                if depth.write && shader.programs[run.program].color_outputs == 0 =>
            {
                *self.renderers.primed.entry(key).or_default() |= layers;
                depth
            }
            DepthTest::Equal if request.depth.is_none() => {
                let is_primed = self.renderers.primed.get(&key).is_some_and(|primed| layers & !primed == 0);
                if is_primed { depth } else { self.targets.depth_without_pre_z() }
            }
            _ => depth,
        }
    }
}
