//! `draw_renderers`: which culler serves it, what draws each run, and in which state.

mod cpu_culler;
mod culls;
mod depth_sort;
mod gpu_sort;
mod list_writer;
mod lists;
mod occlusion;
mod runs;

pub(crate) use cpu_culler::Frustum;
pub(crate) use culls::{Cull, CullBatch, CullJob, Culling, Fill, PlacedCull, VisibilityMask};
pub(crate) use list_writer::{ListMemory, ListTotals, ListedCommand};
pub(crate) use lists::List;
pub(crate) use runs::{Run, Runs, ShaderQueues};

use std::ops::RangeInclusive;

use self::culls::Culls;
use self::list_writer::ListWriter;
use self::runs::{Merging, Plans};
use super::draws::{Draws, Shape, follows_pre_z};
use super::script::{Geometry, Page, Read};
use crate::base::{Result, instance};
use crate::command::{DrawRequest, FilteringSettings, ReadbackLayout, SortingCriteria, Subset};
use crate::scene::{BatchingMode, GeometryKey, Scene, Selection};
use crate::shader::{DepthTest, Patches, RenderState};

/// Leaves each instance as it is.
const OWN_MATERIALS: [u32; 2] = [u32::MAX, 0];

/// A request, resolved against the scene.
#[derive(Clone, Copy)]
pub(super) struct RendererPass<'a> {
    pub request: &'a DrawRequest,
    pub selection: Selection,
    /// The override material, and its program.
    replacement: Option<(u32, usize)>,
    /// See `Cull`.
    pub instance_bits: [u32; 2],
    pub visibility: VisibilityMask,
}

/// What the planner keeps for drawing renderers, from submit to submit.
#[derive(Default)]
pub(super) struct RendererCuller {
    pub plans: Plans,
    pub culls: Culls,
    lists: ListWriter,
}

impl RendererCuller {
    pub fn draw(&mut self, request: &DrawRequest, draws: &mut Draws, memory: &mut dyn ListMemory) -> Result<()> {
        let (pass, scene) = (RendererPass::new(request, draws)?, draws.scene);
        draws.views.last = request.camera;
        self.culls.make_room_for(&pass.cull(draws), scene, draws.passes)?;
        draws.draw_command(|draws| {
            let mut parts = request.parts().filter(|(queues, _)| scene.uses_queues(queues));
            parts.try_for_each(|part| self.draw_queues(part, &pass, draws, memory))
        })
    }

    fn draw_queues(
        &mut self,
        (queues, sorting): (RangeInclusive<i32>, SortingCriteria),
        pass: &RendererPass,
        draws: &mut Draws,
        memory: &mut dyn ListMemory,
    ) -> Result<()> {
        let (scene, is_listed) = (draws.scene, sorting.is_culled_on_cpu(draws.scene.batching));
        let Some(pass) = &pass.masked_if(!is_listed) else { return Ok(()) };
        let (tags, keywords) = ((&pass.request.tags, pass.merging(draws)), &draws.globals.keywords);
        let (number, plan) = self.plans.get(tags, queues, keywords, scene, draws.passes.clock);
        for pass in pass.split_at_pre_z(&plan.runs.all, draws).iter().flatten() {
            // A warm-up needs every run, seen or not.
            if !is_listed || draws.is_warming_up {
                pass.draw_culled((number, &plan.runs), &mut self.culls, draws)?;
                continue;
            }
            let (list, runs) = plan.list(pass.selection, sorting, scene);
            if !(list.items.is_empty() || pass.draw_sorted((list, runs), self.culls.counted_limit, draws, memory)?) {
                list.update_spheres(scene);
                self.lists.draw((list, runs), pass, draws, memory)?;
            }
        }
        Ok(())
    }

    /// Reads back the word that a cull leaves for each object slot.
    pub fn read_visible(
        &mut self,
        readback: u32,
        camera: usize,
        filter: &FilteringSettings,
        draws: &mut Draws,
    ) -> Result<()> {
        draws.passes.close_render_pass();
        let (scene, view, selection) = (draws.scene, draws.views.cameras[camera].offset, filter.selection(false));
        let visibility = draws.visibility(camera, filter.subset)?.filter(|_| scene.order.bucket_count() > 0);
        let mut add_cull = |visibility| {
            let cull = Cull { view, selection, instance_bits: OWN_MATERIALS, visibility, lists_objects: true };
            self.culls.make_room_for(&cull, scene, draws.passes)?;
            self.culls.add_cull(cull, &draws.stream.cameras[camera], scene, &mut draws.passes.script)
        };
        let cull = visibility.map(&mut add_cull).transpose()?;
        let slots = cull.map_or(0, |_| scene.renderers.identities.slot_count());
        let layout = ReadbackLayout { size: (slots * size_of::<u32>()) as u64, image: None };
        draws.passes.script.add_readback(readback, Read::Visible(cull), layout);
        Ok(())
    }
}

impl<'a> RendererPass<'a> {
    fn new(request: &'a DrawRequest, draws: &Draws) -> Result<Self> {
        let visibility = draws.visibility(request.camera, request.filter.subset)?.unwrap_or(VisibilityMask::None);
        let selection = draws.stream.selection_of(request);
        let mut pass = Self { request, selection, replacement: None, instance_bits: OWN_MATERIALS, visibility };
        if let Some((material, tag)) = &request.material {
            let (data, program) = draws.find_program(material, *tag)?;
            pass.replacement = Some((material.index(), program));
            pass.instance_bits = [instance::OBJECT_MASK, instance::new(data.slot, 0)];
        }
        Ok(pass)
    }

    fn cull(&self, draws: &Draws) -> Cull {
        let Self { request, selection, instance_bits, visibility, .. } = *self;
        Cull {
            view: draws.views.cameras[request.camera].offset,
            selection,
            instance_bits,
            visibility,
            lists_objects: false,
        }
    }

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

    /// The same, with no visibility mask unless one `applies`. With none the early subset is whole, so the late one is
    /// nothing.
    fn masked_if(&self, applies: bool) -> Option<Self> {
        let visibility = if applies { self.visibility } else { VisibilityMask::None };
        (self.request.filter.subset != Subset::Late || visibility != VisibilityMask::None)
            .then_some(Self { visibility, ..*self })
    }

    /// The slots of a page, where each of a run's draws is to upload its material.
    pub fn slots_to_copy(&self, run: &Run, scene: &Scene) -> Option<u32> {
        let (material, program) = (scene.batching == BatchingMode::None).then(|| self.program_of(run))?;
        let shader = scene.materials.data[material].shader.info();
        shader.page.as_ref().filter(|_| shader.programs[program].interface.reads_material).map(|page| page.count)
    }

    fn merging(&self, &Draws { scene, is_warming_up, .. }: &Draws) -> Merging {
        let request = self.request;
        let replacement = self.replacement.map(|(material, program)| (&scene.materials.data[material], program));
        let state = replacement.map_or_else(RenderState::default, |(data, program)| data.state(program));
        let writes_only_depth =
            replacement.is_none_or(|(data, program)| data.shader.info().programs[program].writes_only_depth);
        Merging {
            // An Equal pass's depth state follows what Pre-Z drew of each shader.
            ignores_materials: replacement.is_some() && !follows_pre_z(request, &state),
            // Any shader may come to be the first of a run, so a warm-up needs them all.
            reorders: writes_only_depth && request.state.apply(state).keeps_nearest_depth() && !is_warming_up,
        }
    }

    /// An Equal pass draws the layers that had Pre-Z apart from the rest, since only the rest may write depth. A pass
    /// that blends stays whole, because its order shows.
    fn split_at_pre_z(&self, runs: &[Run], draws: &Draws) -> [Option<Self>; 2] {
        let (mask, primed, scene) = (self.selection.layer_mask, draws.pre_z_layers(), draws.scene);
        let (parts, states) = ([mask & primed, mask & !primed], || runs.iter().map(|run| self.state_of(run, scene)));
        let splits = !parts.contains(&0)
            && states().any(|state| follows_pre_z(self.request, &state))
            && states().all(|state| !state.blend.is_on());
        let part = |layer_mask| {
            let mut part = *self;
            part.selection.layer_mask = layer_mask;
            Some(part)
        };
        if splits { parts.map(part) } else { [Some(*self), None] }
    }

    /// Draws a plan's runs from what the GPU culls.
    fn draw_culled(&self, (number, runs): (usize, &Runs), culls: &mut Culls, draws: &mut Draws) -> Result<()> {
        // A pass that can show, or leave a mark, where its object is hidden takes them all.
        let hides = |RenderState { depth, stencil, .. }| {
            matches!(depth.test, DepthTest::Nearer | DepthTest::NearerOrEqual | DepthTest::Equal) && !stencil.is_on()
        };
        let (scene, camera, mut lists) = (draws.scene, &draws.stream.cameras[self.request.camera], [None; 2]);
        // Whether the last step draws the run before, in a way that serves any run which continues that.
        let mut is_repeatable = false;
        for run in &runs.all {
            let repeats = std::mem::take(&mut is_repeatable) && run.continues;
            let applies = self.visibility != VisibilityMask::None && hides(self.state_of(run, scene));
            let Some(pass) = &self.masked_if(applies) else { continue };
            let list = match lists[usize::from(applies)] {
                Some(list) => list,
                None => {
                    let cull = culls.add_cull(pass.cull(draws), camera, scene, &mut draws.passes.script)?;
                    let list = culls.add_list(cull, (number, runs), scene, &mut draws.passes.script)?;
                    *lists[usize::from(applies)].insert(list)
                }
            };
            let (bindings, step) = (draws.passes.script.bindings.len(), draws.passes.script.steps.len());
            let geometry = Geometry::Culled(culls.geometry(list, run, &draws.passes.script));
            let drawn = if repeats {
                draws.passes.script.repeat_draw(
                    step - 1,
                    (pass.material_or(run.material), run.geometry.mirrored),
                    geometry,
                );
                Ok(true)
            } else {
                pass.draw_run(run, (geometry, None), draws)
            };
            match drawn {
                Ok(serves_others) => is_repeatable = serves_others,
                Err(error) if run.positions().any(|at| scene.candidates_at(at, pass.selection).next().is_some()) => {
                    return Err(error);
                }
                // A run that the filter empties need not be drawable: a mirror is left out of its own reflection.
                Err(_) => {
                    draws.passes.script.bindings.truncate(bindings);
                    continue;
                }
            }
            if draws.passes.script.journal.is_on() {
                draws.passes.script.journal.note_culled(step, list.cull, run, scene);
            }
        }
        Ok(())
    }

    /// Adds one draw of a run's buckets, or of some of their members, whose materials may have been copied to a page.
    /// Says whether a run that continues this one may repeat the draw.
    pub fn draw_run(&self, run: &Run, (geometry, page): (Geometry, Option<Page>), draws: &mut Draws) -> Result<bool> {
        let (material, program) = self.program_of(run);
        let data = &draws.scene.materials.data[material];
        let mut state = self.state_of(run, draws.scene);
        let is_repeatable;
        (state.depth, is_repeatable) = draws.run_depth_state((run, self), (data, program), &state);
        let page = page.unwrap_or(Page::Resident(data.page));
        // An override material's textures are the same throughout.
        let (GeometryKey { mirrored, fades, .. }, is_own) = (run.geometry, self.replacement.is_none());
        let patches = Patches { bindless: if is_own { data.bindless } else { 0 }, fades };
        draws.add_draw(material, Shape { program, patches, state, mirrored, page, geometry })?;
        Ok(is_repeatable)
    }
}
