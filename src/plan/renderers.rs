//! `draw_renderers`: which culler serves it, what draws each run, and in which state.

use std::ops::RangeInclusive;

use super::draws::Shape;
use super::lists::List;
use super::pre_z::follows_pre_z;
use super::runs::{Merging, Run, Runs};
use super::{Cull, Geometry, Inputs, Page, Planner, Read, Sieve, Step};
use crate::base::{Result, instance};
use crate::command::{DrawRequest, FilteringSettings, ReadbackLayout, SortingCriteria, Subset};
use crate::scene::{BatchingMode, Form, Scene, Selection};
use crate::shader::{DepthTest, Patches, RenderState};

/// Leaves each instance as it is.
const OWN_MATERIALS: [u32; 2] = [u32::MAX, 0];

/// A request, resolved against the scene.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub request: &'a DrawRequest,
    pub selection: Selection,
    /// The override material, and its program.
    replacement: Option<(u32, usize)>,
    /// See `Cull`.
    pub instance_bits: [u32; 2],
    pub sieve: Sieve,
}

impl Pass<'_> {
    pub fn material_or(&self, own: u32) -> u32 {
        self.replacement.map_or(own, |(material, _)| material)
    }

    /// The material and the program that draw a run.
    fn program_of(&self, run: &Run) -> (u32, usize) {
        self.replacement.unwrap_or((run.material, run.program))
    }

    fn state_of(&self, run: &Run, scene: &Scene) -> RenderState {
        let replaced = self.replacement.map(|(material, program)| scene.materials.data[material].state(program));
        self.request.state.apply(replaced.unwrap_or(run.state))
    }

    /// The same, with no sieve unless one `applies`. With none the early subset is whole, so the late one is nothing.
    fn sieved_if(&self, applies: bool) -> Option<Self> {
        let sieve = if applies { self.sieve } else { Sieve::None };
        (self.request.filter.subset != Subset::Late || sieve != Sieve::None).then_some(Self { sieve, ..*self })
    }

    /// The slots of a page, where each of a run's draws is to upload its material.
    pub fn slots_to_copy(&self, run: &Run, scene: &Scene) -> Option<u32> {
        let (material, program) = (scene.batching == BatchingMode::None).then(|| self.program_of(run))?;
        let shader = scene.materials.data[material].shader.info();
        shader.page.as_ref().filter(|_| shader.programs[program].interface.reads_material).map(|page| page.count)
    }
}

impl Planner {
    pub(super) fn draw_renderers(&mut self, request: &DrawRequest, inputs: &mut Inputs) -> Result<()> {
        let (scene, selection) = (inputs.scene, inputs.stream.selection_of(request));
        let sieve = self.sieve(request.camera, request.filter.subset, inputs.stream)?.unwrap_or(Sieve::None);
        let mut pass = Pass { request, selection, replacement: None, instance_bits: OWN_MATERIALS, sieve };
        if let Some((material, tag)) = &request.material {
            let (data, program) = self.find_program(material, *tag, scene)?;
            pass.replacement = Some((material.index(), program));
            pass.instance_bits = [instance::OBJECT_MASK, instance::new(data.slot, 0)];
        }
        self.views.last = request.camera;
        self.make_room_for(&self.cull_of(&pass), scene)?;
        self.draw_command(|planner| {
            let mut parts = request.parts().filter(|(queues, _)| scene.uses_queues(queues));
            parts.try_for_each(|(queues, sorting)| planner.draw_queues(queues, sorting, &pass, inputs))
        })
    }

    fn draw_queues(
        &mut self,
        queues: RangeInclusive<i32>,
        sorting: SortingCriteria,
        pass: &Pass,
        inputs: &mut Inputs,
    ) -> Result<()> {
        let is_listed = sorting.is_culled_on_cpu(inputs.scene.batching);
        let Some(pass) = &pass.sieved_if(!is_listed) else { return Ok(()) };
        let mut plans = std::mem::take(&mut self.plans);
        let merging = self.merging(pass, inputs.scene);
        let (number, plan) =
            plans.get((&pass.request.tags, merging), queues, &self.globals.keywords, inputs.scene, self.clock);
        let parts = self.split_at_pre_z(pass, &plan.runs.all, inputs.scene);
        let result = parts.iter().flatten().try_for_each(|pass| {
            // A warm-up needs every run, seen or not.
            match is_listed && !self.is_warming_up {
                true => self.draw_list(plan.list(pass.selection, sorting, inputs.scene), pass, inputs),
                false => self.draw_culled((number, &plan.runs), pass, inputs),
            }
        });
        self.plans = plans;
        result
    }

    fn merging(&self, &Pass { request, replacement, .. }: &Pass, scene: &Scene) -> Merging {
        let replacement = replacement.map(|(material, program)| (&scene.materials.data[material], program));
        let state = replacement.map_or_else(RenderState::default, |(data, program)| data.state(program));
        let writes_only_depth =
            replacement.is_none_or(|(data, program)| data.shader.info().programs[program].writes_only_depth);
        Merging {
            // An Equal pass's depth state follows what Pre-Z drew of each shader.
            ignores_materials: replacement.is_some() && !follows_pre_z(request, &state),
            // Any shader may come to be the first of a run, so a warm-up needs them all.
            reorders: writes_only_depth && request.state.apply(state).keeps_nearest_depth() && !self.is_warming_up,
        }
    }

    /// An Equal pass draws the layers that had Pre-Z apart from the rest, since only the rest may write depth. A pass
    /// that blends stays whole, because its order shows.
    fn split_at_pre_z<'a>(&self, pass: &Pass<'a>, runs: &[Run], scene: &Scene) -> [Option<Pass<'a>>; 2] {
        let (mask, primed) = (pass.selection.layer_mask, self.pre_z_layers());
        let (parts, states) = ([mask & primed, mask & !primed], || runs.iter().map(|run| pass.state_of(run, scene)));
        let splits = !parts.contains(&0)
            && states().any(|state| follows_pre_z(pass.request, &state))
            && states().all(|state| !state.blend.is_on());
        let part = |layer_mask| {
            let mut part = *pass;
            part.selection.layer_mask = layer_mask;
            Some(part)
        };
        if splits { parts.map(part) } else { [Some(*pass), None] }
    }

    fn draw_list(&mut self, (list, runs): (&mut List, &[Run]), pass: &Pass, inputs: &mut Inputs) -> Result<()> {
        if list.items.is_empty() || self.draw_sorted(list, runs, pass, inputs)? {
            return Ok(());
        }
        list.update_spheres(inputs.scene);
        self.draw_listed((list, runs), pass, inputs)
    }

    /// Draws a plan's runs from what the GPU culls.
    fn draw_culled(&mut self, (number, runs): (usize, &Runs), pass: &Pass, inputs: &mut Inputs) -> Result<()> {
        // A pass that can show, or leave a mark, where its object is hidden takes them all.
        let hides = |RenderState { depth, stencil, .. }| {
            matches!(depth.test, DepthTest::Nearer | DepthTest::NearerOrEqual | DepthTest::Equal) && !stencil.is_on()
        };
        let (scene, camera, mut lists) = (inputs.scene, &inputs.stream.cameras[pass.request.camera], [None; 2]);
        // Whether the last step draws the run before, in a way that serves any run which continues that.
        let mut is_repeatable = false;
        for run in &runs.all {
            let repeats = std::mem::take(&mut is_repeatable) && run.continues;
            let applies = pass.sieve != Sieve::None && hides(pass.state_of(run, scene));
            let Some(pass) = &pass.sieved_if(applies) else { continue };
            let list = match lists[usize::from(applies)] {
                Some(list) => list,
                None => {
                    let cull = self.culls.add_cull(self.cull_of(pass), camera, scene, &mut self.script)?;
                    let list = self.culls.add_list(cull, (number, runs), scene, &mut self.script)?;
                    *lists[usize::from(applies)].insert(list)
                }
            };
            let (bindings, step) = (self.script.bindings.len(), self.script.steps.len());
            let geometry = Geometry::Culled(self.culls.geometry(list, run, &self.script));
            let drawn = if repeats {
                self.script.repeat_draw(step - 1, (pass.material_or(run.material), run.form.mirrored), geometry);
                Ok(true)
            } else {
                self.draw_run(run, (geometry, None), pass, inputs)
            };
            match drawn {
                Ok(serves_others) => is_repeatable = serves_others,
                Err(error) if run.positions().any(|at| scene.candidates_at(at, pass.selection).next().is_some()) => {
                    return Err(error);
                }
                // A run that the filter empties need not be drawable: a mirror is left out of its own reflection.
                Err(_) => {
                    self.script.bindings.truncate(bindings);
                    continue;
                }
            }
            if self.script.journal.is_on() {
                self.script.journal.note_culled(step, list.cull, run, scene);
            }
        }
        Ok(())
    }

    fn cull_of(&self, &Pass { request, selection, instance_bits, sieve, .. }: &Pass) -> Cull {
        Cull { view: self.views.cameras[request.camera].offset, selection, instance_bits, sieve, lists_objects: false }
    }

    fn make_room_for(&mut self, cull: &Cull, scene: &Scene) -> Result<()> {
        if self.culls.is_full(cull, scene) {
            self.close_scope();
            self.culls.open_wave(scene, &mut self.script)?;
        }
        Ok(())
    }

    /// Reads back the word that a cull leaves for each object slot.
    pub(super) fn read_visible(
        &mut self,
        readback: u32,
        camera: usize,
        filter: &FilteringSettings,
        &Inputs { scene, stream, .. }: &Inputs,
    ) -> Result<()> {
        self.close_scope();
        let (view, selection) = (self.views.cameras[camera].offset, filter.selection(false));
        let sieve = self.sieve(camera, filter.subset, stream)?.filter(|_| scene.order.bucket_count() > 0);
        let mut add_cull = |sieve| {
            let cull = Cull { view, selection, instance_bits: OWN_MATERIALS, sieve, lists_objects: true };
            self.make_room_for(&cull, scene)?;
            self.culls.add_cull(cull, &stream.cameras[camera], scene, &mut self.script)
        };
        let cull = sieve.map(&mut add_cull).transpose()?;
        let slots = cull.map_or(0, |_| scene.renderers.identities.slot_count());
        let layout = ReadbackLayout { size: (slots * size_of::<u32>()) as u64, image: None };
        self.script.steps.push(Step::Read { readback, from: Read::Visible(cull), layout });
        self.script.segments.open.is_fleeting = true;
        Ok(())
    }

    /// Adds one draw of a run's buckets, or of some of their members, whose materials may have been copied to a page.
    /// Says whether a run that continues this one may repeat the draw.
    pub(super) fn draw_run(
        &mut self,
        run: &Run,
        (geometry, page): (Geometry, Option<Page>),
        pass: &Pass,
        inputs: &mut Inputs,
    ) -> Result<bool> {
        let (material, program) = pass.program_of(run);
        let data = &inputs.scene.materials.data[material];
        let mut state = pass.state_of(run, inputs.scene);
        let is_repeatable;
        (state.depth, is_repeatable) = self.run_depth_state((run, pass), (data, program), &state, inputs.scene);
        let page = page.unwrap_or(Page::Resident(data.page));
        // An override material's textures are the same throughout.
        let (Form { mirrored, fades, .. }, is_own) = (run.form, pass.replacement.is_none());
        let patches = Patches { heaped: if is_own { data.heaped } else { 0 }, fades };
        self.add_draw(material, Shape { program, patches, state, mirrored, page, geometry }, inputs)?;
        Ok(is_repeatable)
    }
}
