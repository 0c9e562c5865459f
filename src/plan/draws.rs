//! Draw commands: their views, their culls and their depth state.

use rustc_hash::FxHashMap;

use super::runs::Run;
use super::{Cull, Draw, Geometry, Inputs, Planner, Step};
use crate::base::{Camera, Id, OBJECT_BITS, Result, Winding, ensure, fail};
use crate::command::DrawRequest;
use crate::scene::{Material, MaterialData};
use crate::shader::{CullMode, DepthState, DepthTest, VIEW_BYTES};

/// What two passes must share to draw the same surfaces at the same depth.
#[derive(PartialEq, Eq, Hash)]
struct Surfaces {
    target: u32,
    camera: usize,
    shader: u32,
    queue: i32,
    cull_mode: CullMode,
    bias: [u32; 2],
}

#[derive(Default)]
pub(super) struct Draws {
    /// The offset of each camera's view block, and of the current one.
    views: Vec<u32>,
    view: Option<u32>,
    /// By camera and layer mask.
    culls: FxHashMap<(usize, u32), usize>,
    /// The layers that a Pre-Z pass has drawn since its target's clear.
    primed: FxHashMap<Surfaces, u32>,
    /// The readback that counts the next draw command's fragments.
    pub counter: Option<u32>,
}

impl Draws {
    pub fn forget_depth(&mut self, texture: u32) {
        self.primed.retain(|key, _| key.target != texture);
    }

    pub fn reset(&mut self) {
        self.views.clear();
        self.culls.clear();
        self.primed.clear();
        (self.view, self.counter) = (None, None);
    }
}

/// The part of a draw that does not come from its material.
struct Shape {
    program: usize,
    cull_mode: CullMode,
    clockwise: bool,
    depth: DepthState,
    geometry: Geometry,
}

impl Planner {
    pub(super) fn add_camera(&mut self, camera: &Camera) -> Result<()> {
        let (offset, block) = self.script.add_uniforms(VIEW_BYTES)?;
        let (matrices, rest) = block.split_at_mut(size_of_val(&camera.matrices));
        matrices.copy_from_slice(bytemuck::bytes_of(&camera.matrices));
        rest.copy_from_slice(bytemuck::bytes_of(&[camera.position().into(), [self.time[0], self.time[1], 0.0, 0.0]]));
        self.draws.views.push(offset);
        self.draws.view = Some(offset);
        Ok(())
    }

    pub(super) fn draw_renderers(&mut self, request: &DrawRequest, inputs: &mut Inputs) -> Result<()> {
        self.draws.view = Some(self.draws.views[request.camera]);
        let mut plans = std::mem::take(&mut self.plans);
        let runs = plans.runs(request, &self.globals.keywords, inputs.scene, self.clock);
        let result =
            self.draw_command(|planner| runs.iter().try_for_each(|run| planner.draw_run(run, request, inputs)));
        self.plans = plans;
        result
    }

    pub(super) fn draw_fullscreen(&mut self, material: &Material, tag: Id, inputs: &mut Inputs) -> Result<()> {
        material.expect_owner(&inputs.scene.owner)?;
        let data = &inputs.scene.materials.data[material.index()];
        let shader = data.shader.info();
        let Some(pass) = shader.pass(tag) else {
            let tags: Vec<_> = shader.passes.iter().map(|pass| pass.light_mode).collect();
            fail!(InvalidCommand, "{material:?}: {:?} has no pass {tag:?}; it has {tags:?}", data.shader);
        };
        let program = data.program(pass, &self.globals.keywords);
        let (instance, word) = self.script.add_uniforms(size_of::<u32>())?;
        word.copy_from_slice(&(data.slot << OBJECT_BITS).to_ne_bytes());
        let geometry = Geometry::Fullscreen { instance };
        let shape = Shape { program, cull_mode: CullMode::None, clockwise: false, depth: pass.state.depth, geometry };
        self.draw_command(|planner| planner.add_draw(material.index(), shape, inputs))
    }

    fn draw_command(&mut self, add_draws: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.open_scope()?;
        let counter = self.draws.counter.take();
        self.script.steps.extend(counter.map(|readback| Step::BeginCount { readback }));
        add_draws(self)?;
        self.script.steps.extend(counter.map(|readback| Step::EndCount { readback }));
        Ok(())
    }

    fn draw_run(&mut self, run: &Run, request: &DrawRequest, inputs: &mut Inputs) -> Result<()> {
        let &Run { ref batch, program, cull_mode } = run;
        let (camera, layer_mask) = (&inputs.stream.cameras[request.camera], request.filter.layer_mask);
        let cull = *self.draws.culls.entry((request.camera, layer_mask)).or_insert_with(|| {
            self.script.culls.push(Cull { view: self.draws.views[request.camera], layer_mask });
            self.script.culls.len() - 1
        });
        let shape = Shape {
            program,
            cull_mode,
            clockwise: (camera.front_face == Winding::Clockwise) != batch.mirrored,
            depth: self.depth_state(&inputs.scene.materials.data[batch.material], run, request),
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
        let Some(target) = self.targets.current.depth() else { return depth };
        let key = Surfaces {
            target: target.index(),
            camera: request.camera,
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
                *self.draws.primed.entry(key).or_default() |= layers;
                depth
            }
            DepthTest::Equal if request.depth.is_none() => {
                let is_primed = self.draws.primed.get(&key).is_some_and(|primed| layers & !primed == 0);
                if is_primed { depth } else { DepthState::OPAQUE }
            }
            _ => depth,
        }
    }

    fn add_draw(&mut self, material: u32, shape: Shape, inputs: &mut Inputs) -> Result<()> {
        let data = &inputs.scene.materials.data[material];
        let shader = data.shader.info();
        let tag = shader.passes[shader.programs[shape.program].pass].light_mode;
        let draw = self.resolve_draw(material, data, shape, inputs);
        let draw = draw.map_err(|error| {
            error.within(format_args!("material {:?}, pass {tag:?} of {:?}", data.name, data.shader))
        })?;
        self.script.steps.push(Step::Draw(draw));
        Ok(())
    }

    fn resolve_draw(&mut self, material: u32, data: &MaterialData, shape: Shape, inputs: &mut Inputs) -> Result<Draw> {
        let Shape { program, cull_mode, clockwise, depth, geometry } = shape;
        let code = &data.shader.info().programs[program];
        self.targets.current.expect_fit(data.shader.info(), program, depth)?;
        let view = self.draws.view.filter(|_| code.interface.reads_view);
        ensure!(
            view.is_some() == code.interface.reads_view,
            InvalidCommand,
            "it reads the view, but this submit has not culled one yet"
        );
        let layout = &code.interface.globals;
        let globals =
            (layout.size > 0).then(|| self.globals.pack((data.shader.index(), program), layout, &mut self.script));
        let (globals, bindings) = (globals.transpose()?, self.bind_resources(data, code, inputs)?);
        Ok(Draw { material, program, cull_mode, clockwise, depth, view, globals, bindings, geometry })
    }
}
