//! Draws and dispatches of one material that the host names: meshes, procedural vertices, blits and compute passes.

use std::sync::LazyLock;

use glam::{Mat4, vec2};

use super::draws::{Shape, blame};
use super::geometry::{Single, Source};
use super::{Geometry, Groups, Inputs, Page, Planner, Step};
use crate::base::{Id, Result, ensure, fail, instance};
use crate::command::{self, Global, SingleDraw, Slice, Target, Vertices};
use crate::scene::{Material, MaterialData, Scene, Topology, Transform, check_transform};
use crate::shader::{CullMode, DepthState, Patches, RenderState, Value};

static BLIT_GLOBALS: LazyLock<[Id; 2]> = LazyLock::new(|| ["_BlitTexture", "_BlitScale"].map(Id::new));

impl Planner {
    pub(super) fn draw_single(&mut self, draw: &SingleDraw, inputs: &mut Inputs) -> Result<()> {
        let (scene, values) = (inputs.scene, &inputs.stream.list.values[draw.values.clone()]);
        let (data, program) = self.find_program(&draw.material, draw.pass_tag, scene)?;
        let (source, mirrored) = (locate(&draw.vertices, scene)?, check_transform(draw.transform)?);
        let (instances, limit) = (draw.instances, scene.limits.renderers);
        ensure!(instances <= limit, LimitExceeded, "{instances} instances were given; the limit is {limit}");
        let (page, slot) = match values {
            [] => (Page::Resident(data.page), data.slot),
            _ => self.copy_material(data, values, u32::MAX, scene).map_err(|error| blame(error, data, program))?,
        };
        let object = self.add_transform(draw.transform, scene)?;
        let instance = self.script.add_bytes(&instance::new(slot, object).to_ne_bytes(), size_of::<u32>())?;

        self.draw_command(|planner| {
            let words = if matches!(source, Source::Mesh { .. }) { 5 } else { 4 };
            let arguments =
                draw.arguments.as_ref().map(|place| planner.read_arguments(place, words, scene)).transpose()?;
            let single = Single { source, instance, instances, is_fullscreen: false, arguments };
            let (mut state, patches) = (data.state(program), Patches::default());
            state.depth = planner.single_depth_state((draw, &single, values), (data, program), &state, scene);
            let shape = Shape { program, patches, state, mirrored, page, geometry: Geometry::Single(single) };
            planner.add_draw(draw.material.index(), shape, inputs)
        })
    }

    pub(super) fn draw_fullscreen(&mut self, material: &Material, tag: Id, inputs: &mut Inputs) -> Result<()> {
        let (data, program) = self.find_program(material, tag, inputs.scene)?;
        let instance = self.script.add_bytes(&instance::new(data.slot, 0).to_ne_bytes(), size_of::<u32>())?;
        let source = Source::Procedural(Topology::Triangles, 3);
        let geometry =
            Geometry::Single(Single { source, instance, instances: 1, is_fullscreen: true, arguments: None });
        let shader = data.shader.info();
        let mut state = RenderState { cull: CullMode::None, ..*shader.state_of(program) };
        // The default is meant for surfaces. It would hide this triangle, at the far plane, behind all of them.
        if state.depth == DepthState::OPAQUE && !shader.programs[program].interface.writes_depth {
            state.depth = DepthState::OFF;
        }
        // Whatever the view's winding, the triangle shows its front.
        let mirrored = self.views.is_clockwise(false);
        let shape =
            Shape { program, patches: Patches::default(), state, mirrored, page: Page::Resident(data.page), geometry };
        self.draw_command(|planner| planner.add_draw(material.index(), shape, inputs))
    }

    /// The current targets and the globals stay as they are.
    pub(super) fn blit_with(
        &mut self,
        (source, destination): (&Target, &Slice),
        material: &Material,
        tag: Id,
        inputs: &mut Inputs,
    ) -> Result<()> {
        let texture = self.temporaries.resolve_written(source, &inputs.scene.owner)?;
        let [used, whole] = [self.temporaries.size(texture, 0), texture.info().mip_size(0)]
            .map(|(width, height)| vec2(width as f32, height as f32));
        let scale = Value::Float4(bytemuck::cast([used / whole, (used - 0.5) / whole]));
        let outer = BLIT_GLOBALS.map(|name| self.globals.get(name).cloned());
        self.set_blit_globals([Some(Global::Texture(source.clone(), None)), Some(Global::Value(scale))], inputs.scene)?;
        self.with_only_target(destination, inputs.scene, |planner| planner.draw_fullscreen(material, tag, inputs))?;
        self.set_blit_globals(outer, inputs.scene)
    }

    fn set_blit_globals(&mut self, globals: [Option<Global>; 2], scene: &Scene) -> Result<()> {
        BLIT_GLOBALS
            .iter()
            .zip(globals)
            .try_for_each(|(&name, global)| self.globals.set(name, global.as_ref(), &scene.owner))
    }

    pub(super) fn dispatch(
        &mut self,
        material: &Material,
        tag: Id,
        groups: &command::Groups,
        inputs: &mut Inputs,
    ) -> Result<()> {
        let (data, program) = self.find_program(material, tag, inputs.scene)?;
        self.begin_outside_scope();
        let groups = match *groups {
            command::Groups::Direct(counts) => {
                let limit = inputs.scene.limits.workgroups;
                let fits = counts.iter().all(|&count| count <= limit);
                ensure!(fits, LimitExceeded, "{counts:?} workgroups were given; the limit is {limit} along each axis");
                Groups::Direct(counts)
            }
            command::Groups::Indirect(ref place) => {
                self.read_arguments(place, 3, inputs.scene).map(|(buffer, offset)| Groups::Indirect(buffer, offset))?
            }
        };
        let mut resolve = || {
            let is_compute = data.shader.info().programs[program].interface.workgroup.is_some();
            ensure!(is_compute, InvalidCommand, "it is no compute pass");
            // With no instance to name a slot, the material must be the first of its page.
            let (page, _) = self.copy_material(data, &[], 1, inputs.scene)?;
            self.resolve_call(material.index(), (program, Patches::default()), page, inputs)
        };
        let call = resolve().map_err(|error| blame(error, data, program))?;
        self.script.steps.push(Step::Dispatch(call, groups));
        Ok(())
    }

    pub(super) fn find_program<'a>(
        &self,
        material: &Material,
        tag: Id,
        scene: &'a Scene,
    ) -> Result<(&'a MaterialData, usize)> {
        material.expect_owner(&scene.owner)?;
        let data = &scene.materials.data[material.index()];
        let pass = data.shader.expect_pass(tag).map_err(|error| error.within(format_args!("{material:?}")))?;
        Ok((data, data.program(pass, &self.globals.keywords)))
    }

    /// Gives a page and a slot below `slots` that hold the material, with some values replaced.
    fn copy_material(
        &mut self,
        data: &MaterialData,
        values: &[(Id, Value)],
        slots: u32,
        scene: &Scene,
    ) -> Result<(Page, u32)> {
        let shader = data.shader.info();
        let (page, slot, copy) = match &shader.page {
            Some(layout) => self.script.add_material(scene.materials.values(data), layout.count.min(slots))?,
            None => (Page::Resident(0), 0, &mut [][..]),
        };
        for (name, value) in values {
            value.expect_number(*name).and_then(|()| shader.field(*name)?.write(copy, value))?;
        }
        Ok((page, slot))
    }

    /// Returns its object slot, with the uniforms taken as the transforms.
    fn add_transform(&mut self, transform: Mat4, scene: &Scene) -> Result<u32> {
        let rows = transform.rows();
        let slot = self.script.add_bytes(bytemuck::bytes_of(&rows), size_of_val(&rows))? / size_of_val(&rows) as u32;
        let limit = scene.limits.renderers as usize * size_of_val(&rows);
        ensure!(
            slot < scene.limits.renderers,
            LimitExceeded,
            "it follows more than {limit} bytes of data; submit those first"
        );
        Ok(slot)
    }
}

fn locate(vertices: &Vertices, scene: &Scene) -> Result<Source> {
    match *vertices {
        Vertices::Procedural(topology, count) => {
            let limit = scene.limits.mesh_indices;
            ensure!(count <= limit, LimitExceeded, "{count} vertices were given; the limit is {limit}");
            topology.expect_whole(count, "vertices").map(|()| Source::Procedural(topology, count))
        }
        Vertices::Submesh(ref mesh, submesh) => {
            mesh.expect_owner(&scene.owner).and_then(|()| mesh.expect_geometry())?;
            let (info, data) = (mesh.info(), &scene.meshes.data[mesh.index()]);
            if submesh >= info.submeshes.len() {
                fail!(InvalidCommand, "{mesh:?} has {} submeshes, so none is number {submesh}", info.submeshes.len());
            }
            Ok(Source::Mesh {
                arena: data.plot.arena,
                index_type: info.index_type,
                submesh: data.locate(info, submesh),
            })
        }
    }
}
