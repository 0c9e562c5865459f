//! What every draw and dispatch goes through: its checks, and the blocks and resources that its program reads.

mod bindings;
mod globals;
mod holes;
mod pre_z;
mod singles;
mod views;

pub(crate) use globals::Globals;
pub(crate) use pre_z::{PreZ, follows_pre_z};
pub(crate) use views::Views;

use super::passes::Passes;
use super::script::{Call, Draw, Geometry, Page, Step};
use crate::base::{Error, Result, ensure};
use crate::command::Stream;
use crate::scene::{MaterialData, Scene, Topology};
use crate::shader::{Patches, RenderState};

/// The part of a draw that its material does not decide alone.
pub(super) struct Shape {
    pub program: usize,
    pub patches: Patches,
    pub state: RenderState,
    pub mirrored: bool,
    pub page: Page,
    pub geometry: Geometry,
}

/// Names the material and the pass at fault.
#[cold]
pub(super) fn blame(error: Error, data: &MaterialData, program: usize) -> Error {
    let shader = data.shader.info();
    let tag = shader.passes[shader.programs[program].pass].tag;
    error.within(format_args!("material {:?}, pass {tag:?} of {:?}", data.name, data.shader))
}

/// Plans one command's draws or dispatch.
pub(super) struct Draws<'a> {
    pub scene: &'a Scene,
    pub stream: &'a Stream,
    pub passes: &'a mut Passes,
    pub globals: &'a mut Globals,
    pub views: &'a mut Views,
    pub is_warming_up: bool,
}

impl Draws<'_> {
    /// Runs one command's `add_draw` calls, in a render pass on the current targets.
    pub(super) fn draw_command(&mut self, add_draws: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.passes.begin_drawing()?;
        let counter = self.passes.counter.take();
        self.passes.script.segments.open.is_fleeting |= counter.is_some();
        self.passes.script.steps.extend(counter.map(|readback| Step::BeginCount { readback }));
        add_draws(self)?;
        self.passes.script.steps.extend(counter.map(|readback| Step::EndCount { readback }));
        Ok(())
    }

    pub(super) fn add_draw(&mut self, material: u32, shape: Shape) -> Result<()> {
        let (data, program) = (&self.scene.materials.data[material], shape.program);
        let draw = self.resolve_draw(material, shape).map_err(|error| blame(error, data, program))?;
        self.passes.script.steps.push(Step::Draw(draw));
        Ok(())
    }

    fn resolve_draw(&mut self, material: u32, shape: Shape) -> Result<Draw> {
        let Shape { program, patches, state, mirrored, page, geometry } = shape;
        let interface = &self.scene.materials.data[material].shader.info().programs[program].interface;
        ensure!(interface.workgroup.is_none(), InvalidCommand, "it is a compute pass, so it is dispatched, not drawn");
        let has_size = interface.writes_point_size || geometry.vertices(self.scene).1 != Topology::Points;
        ensure!(has_size, InvalidCommand, "it draws points, but its vertex shader does not write the point size");
        self.passes.targets.expect_fit(&interface.outputs, &state)?;
        let call = self.resolve_call(material, (program, patches), page)?;
        Ok(Draw { call, state, mirrored, clockwise: self.views.is_clockwise(mirrored), geometry })
    }

    pub(super) fn resolve_call(
        &mut self,
        material: u32,
        (program, patches): (usize, Patches),
        page: Page,
    ) -> Result<Call> {
        let data = &self.scene.materials.data[material];
        let shader = data.shader.index();
        if self.is_warming_up {
            let (view, globals, page, bindings) = Default::default();
            return Ok(Call { material, shader, program, patches, view, globals, page, bindings });
        }
        let code = &data.shader.info().programs[program];
        let view = self.views.current().filter(|_| code.interface.reads_view).map(|view| view.offset);
        ensure!(
            view.is_some() == code.interface.reads_view,
            InvalidCommand,
            "it reads the view, but this submit has not culled or set one yet"
        );
        let layout = &code.interface.globals;
        let globals = (layout.size > 0).then(|| self.globals.pack((shader, program), layout, &mut self.passes.script));
        let patches = patches.of(code);
        let (globals, bindings) = (globals.transpose()?, self.bind_resources(data, code, patches.bindless)?);
        let page = (code.interface.reads_material || patches.bindless != 0).then_some(page);
        Ok(Call { material, shader, program, patches, view, globals, page, bindings })
    }
}
