//! Draws and dispatches of one material that the host names: meshes, procedural vertices, blits and compute passes.

use std::sync::LazyLock;

use glam::{Mat4, vec2};

use super::{Draws, Shape, blame};
use crate::base::{Id, Result, ensure, fail, instance};
use crate::command::{self, Global, SingleDraw, Slice, Target, Vertices};
use crate::plan::script::{Geometry, Page, Single, Step, VertexSource, Workgroups};
use crate::scene::{Material, MaterialData, Scene, Topology, Transform, check_transform};
use crate::shader::{CullMode, DepthState, Patches, RenderState, Value};

static BLIT_GLOBALS: LazyLock<[Id; 2]> = LazyLock::new(|| ["_BlitTexture", "_BlitScale"].map(Id::new));

impl<'a> Draws<'a> {
    pub fn draw_single(&mut self, draw: &SingleDraw) -> Result<()> {
        let (scene, values) = (self.scene, &self.stream.list.values[draw.values.clone()]);
        let (data, program) = self.find_program(&draw.material, draw.pass_tag)?;
        let (source, mirrored) = (locate(&draw.vertices, scene)?, check_transform(draw.transform)?);
        let (instances, limit) = (draw.instances, scene.limits.renderers);
        ensure!(instances <= limit, LimitExceeded, "{instances} instances were given; the limit is {limit}");
        let object = self.add_transform(draw.transform)?;
        // What the commands name follows the start of the render pass, so that it stays put while earlier passes vary.
        self.draw_command(|draws| {
            let (page, slot) = match values {
                [] => (Page::Resident(data.page), data.slot),
                _ => draws.copy_material(data, values, u32::MAX).map_err(|error| blame(error, data, program))?,
            };
            let instance = draws.add_instance(slot, object)?;
            let words = if matches!(source, VertexSource::Mesh { .. }) { 5 } else { 4 };
            let arguments = draw.arguments.as_ref().map(|range| draws.passes.read_arguments(range, words, scene));
            let single =
                Single { source, instance, instances, is_fullscreen: false, arguments: arguments.transpose()? };
            let (mut state, patches) = (data.state(program), Patches::default());
            state.depth = draws.single_depth_state((draw, &single, values), (data, program), &state);
            let shape = Shape { program, patches, state, mirrored, page, geometry: Geometry::Single(single) };
            draws.add_draw(draw.material.index(), shape)
        })
    }

    pub fn draw_fullscreen(&mut self, material: &Material, tag: Id) -> Result<()> {
        let (data, program) = self.find_program(material, tag)?;
        let shader = data.shader.info();
        let mut state = RenderState { cull: CullMode::None, ..*shader.state_of(program) };
        // The default is meant for surfaces. It would hide this triangle, at the far plane, behind all of them.
        if state.depth == DepthState::OPAQUE && !shader.programs[program].interface.writes_depth {
            state.depth = DepthState::OFF;
        }
        // Whatever the view's winding, the triangle shows its front.
        let mirrored = self.views.is_clockwise(false);
        let (source, patches, page) =
            (VertexSource::Procedural(Topology::Triangles, 3), Patches::default(), Page::Resident(data.page));
        self.draw_command(|draws| {
            let instance = draws.add_instance(data.slot, 0)?;
            let geometry =
                Geometry::Single(Single { source, instance, instances: 1, is_fullscreen: true, arguments: None });
            draws.add_draw(material.index(), Shape { program, patches, state, mirrored, page, geometry })
        })
    }

    /// The current targets and the globals stay as they are.
    pub fn blit_with(&mut self, (source, destination): (&Target, &Slice), material: &Material, tag: Id) -> Result<()> {
        let texture = self.passes.temporaries.resolve_written(source, &self.scene.owner)?;
        let [used, whole] = [self.passes.temporaries.size(texture, 0), texture.info().mip_size(0)]
            .map(|(width, height)| vec2(width as f32, height as f32));
        let scale = Value::Float4(bytemuck::cast([used / whole, (used - 0.5) / whole]));
        let outer = BLIT_GLOBALS.map(|name| self.globals.get(name).cloned());
        self.set_blit_globals([Some(Global::Texture(source.clone(), None)), Some(Global::Value(scale))])?;
        let targets = self.passes.set_only_target(destination, self.scene)?;
        self.draw_fullscreen(material, tag)?;
        self.passes.targets = targets;
        self.set_blit_globals(outer)
    }

    fn set_blit_globals(&mut self, globals: [Option<Global>; 2]) -> Result<()> {
        BLIT_GLOBALS
            .iter()
            .zip(globals)
            .try_for_each(|(&name, global)| self.globals.set(name, global.as_ref(), &self.scene.owner))
    }

    pub fn dispatch(&mut self, material: &Material, tag: Id, groups: &command::Groups) -> Result<()> {
        let (data, program) = self.find_program(material, tag)?;
        self.passes.begin_transfer();
        let groups = match *groups {
            command::Groups::Direct(counts) => {
                let limit = self.scene.limits.workgroups;
                let fits = counts.iter().all(|&count| count <= limit);
                ensure!(fits, LimitExceeded, "{counts:?} workgroups were given; the limit is {limit} along each axis");
                Workgroups::Direct(counts)
            }
            command::Groups::Indirect(ref place) => self
                .passes
                .read_arguments(place, 3, self.scene)
                .map(|(buffer, offset)| Workgroups::Indirect(buffer, offset))?,
        };
        let mut resolve = || {
            let is_compute = data.shader.info().programs[program].interface.workgroup.is_some();
            ensure!(is_compute, InvalidCommand, "it is no compute pass");
            // With no instance to name a slot, the material must be the first of its page.
            let (page, _) = self.copy_material(data, &[], 1)?;
            self.resolve_call(material.index(), (program, Patches::default()), page)
        };
        let call = resolve().map_err(|error| blame(error, data, program))?;
        self.passes.script.steps.push(Step::Dispatch(call, groups));
        Ok(())
    }

    pub fn find_program(&self, material: &Material, tag: Id) -> Result<(&'a MaterialData, usize)> {
        material.expect_owner(&self.scene.owner)?;
        let data = &self.scene.materials.data[material.index()];
        let pass = data.shader.expect_pass(tag).map_err(|error| error.within(format_args!("{material:?}")))?;
        Ok((data, data.program(pass, &self.globals.keywords)))
    }

    /// Gives a page and a slot below `slots` that hold the material, with some values replaced.
    fn copy_material(&mut self, data: &MaterialData, values: &[(Id, Value)], slots: u32) -> Result<(Page, u32)> {
        let shader = data.shader.info();
        let (page, slot, copy) = match &shader.page {
            Some(layout) => {
                self.passes.script.add_material(self.scene.materials.values(data), layout.count.min(slots))?
            }
            None => (Page::Resident(0), 0, &mut [][..]),
        };
        for (name, value) in values {
            value.expect_number(*name).and_then(|()| shader.field(*name)?.write(copy, value))?;
        }
        Ok((page, slot))
    }

    /// Returns the offset of the instance word in the uniforms.
    fn add_instance(&mut self, material_slot: u32, object: u32) -> Result<u32> {
        self.passes.script.add_bytes(&instance::new(material_slot, object).to_ne_bytes(), size_of::<u32>())
    }

    /// Returns its object slot, with the uniforms taken as the transforms.
    fn add_transform(&mut self, transform: Mat4) -> Result<u32> {
        let rows = transform.rows();
        let slot =
            self.passes.script.add_bytes(bytemuck::bytes_of(&rows), size_of_val(&rows))? / size_of_val(&rows) as u32;
        let limit = self.scene.limits.renderers as usize * size_of_val(&rows);
        ensure!(
            slot < self.scene.limits.renderers,
            LimitExceeded,
            "it follows more than {limit} bytes of data; submit those first"
        );
        Ok(slot)
    }
}

fn locate(vertices: &Vertices, scene: &Scene) -> Result<VertexSource> {
    match *vertices {
        Vertices::Procedural(topology, count) => {
            let limit = scene.limits.mesh_indices;
            ensure!(count <= limit, LimitExceeded, "{count} vertices were given; the limit is {limit}");
            topology.expect_whole(count, "vertices").map(|()| VertexSource::Procedural(topology, count))
        }
        Vertices::Submesh(ref mesh, submesh) => {
            mesh.expect_owner(&scene.owner).and_then(|()| mesh.expect_geometry())?;
            let (info, data) = (mesh.info(), &scene.meshes.data[mesh.index()]);
            if submesh >= info.submeshes.len() {
                fail!(InvalidCommand, "{mesh:?} has {} submeshes, so none is number {submesh}", info.submeshes.len());
            }
            Ok(VertexSource::Mesh {
                arena: data.allocation.arena,
                index_type: info.index_type,
                submesh: data.locate(info, submesh),
            })
        }
    }
}
