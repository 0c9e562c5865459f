//! `draw_renderers`: which culler serves it, what draws each run, and in which state.

use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashMap;

use super::draws::Shape;
use super::listed::{COMMAND_WORDS, Scratch};
use super::lists::List;
use super::pre_z::follows_pre_z;
use super::runs::{Plan, Run};
use super::{Cull, Geometry, Inputs, Pack, Page, Planner, Read, Sieve, Step};
use crate::base::{MAX_CULLS, Result, ensure, instance};
use crate::command::{DrawRequest, FilteringSettings, ReadbackLayout, SortingCriteria, Subset};
use crate::scene::{BatchingMode, Form, Scene, Selection};
use crate::shader::{DepthTest, Patches, RenderState};

/// A GPU skips fewer empty commands than this in about the time that a dispatch takes.
const LEAST_PACKED: usize = 64;

/// Leaves each instance as it is.
const OWN_MATERIALS: [u32; 2] = [u32::MAX, 0];

#[derive(Default)]
pub(super) struct Renderers {
    /// The place of each in the script.
    culls: FxHashMap<Cull, usize>,
    /// The first word of each cull's pack of these buckets, and by cull the words that all its packs take.
    packs: FxHashMap<(usize, Range<u32>), u32>,
    packed_words: Vec<u32>,
    pub scratch: Scratch,
}

impl Renderers {
    pub fn reset(&mut self) {
        self.culls.clear();
        self.packs.clear();
        self.packed_words.clear();
    }
}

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
        self.replacement.unwrap_or((run.batch.material, run.program))
    }

    fn state_of(&self, run: &Run, scene: &Scene) -> RenderState {
        let (material, program) = self.program_of(run);
        self.request.state.apply(scene.materials.data[material].state(program))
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
        // An override material draws all alike, unless its depth state follows what Pre-Z drew of each shader.
        let merges = pass.replacement.is_some_and(|(material, program)| {
            !follows_pre_z(pass.request, &inputs.scene.materials.data[material].state(program))
        });
        let plan = plans.get((pass.request, merges), queues, &self.globals.keywords, inputs.scene, self.clock);
        let parts = self.split_at_pre_z(pass, plan, inputs.scene);
        let result = parts.iter().flatten().try_for_each(|pass| {
            // A warm-up needs every run, seen or not.
            match is_listed && !self.is_warming_up {
                true => self.draw_list(plan.list(pass.selection, sorting, inputs.scene), pass, inputs),
                false => plan.runs.iter().try_for_each(|run| self.draw_from_gpu(run, pass, inputs)),
            }
        });
        self.plans = plans;
        result
    }

    /// An Equal pass draws the layers that had Pre-Z apart from the rest, since only the rest may write depth. A pass
    /// that blends stays whole, because its order shows.
    fn split_at_pre_z<'a>(&self, pass: &Pass<'a>, plan: &Plan, scene: &Scene) -> [Option<Pass<'a>>; 2] {
        let (mask, primed) = (pass.selection.layer_mask, self.pre_z_layers());
        let (parts, states) =
            ([mask & primed, mask & !primed], || plan.runs.iter().map(|run| pass.state_of(run, scene)));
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

    fn draw_from_gpu(&mut self, run: &Run, pass: &Pass, inputs: &mut Inputs) -> Result<()> {
        // A pass that can show, or leave a mark, where its object is hidden takes them all.
        let hides = |RenderState { depth, stencil, .. }| {
            matches!(depth.test, DepthTest::Nearer | DepthTest::NearerOrEqual | DepthTest::Equal) && !stencil.is_on()
        };
        let applies = pass.sieve != Sieve::None && hides(pass.state_of(run, inputs.scene));
        let Some(pass) = &pass.sieved_if(applies) else { return Ok(()) };
        let (batch, cull) =
            (&run.batch, self.add_cull(pass.request.camera, pass.selection, pass.instance_bits, pass.sieve)?);
        let (Form { arena, index_type, .. }, bindings, scene) = (batch.form, self.script.bindings.len(), inputs.scene);
        let (buckets, pack) = (batch.buckets.clone(), self.add_pack(cull, &batch.buckets, scene));
        let geometry = Geometry::Run { cull, arena, index_type, buckets, pack };
        self.draw_run(run, (geometry, None), pass, inputs).or_else(|error| {
            // A run that the filter empties need not be drawable: a mirror is left out of its own reflection.
            self.script.bindings.truncate(bindings);
            let mut buckets = batch.buckets.clone().filter_map(|at| scene.candidates(at, pass.selection, 0));
            if buckets.all(|(_, mut members)| members.next().is_none()) { Ok(()) } else { Err(error) }
        })
    }

    /// Gives the first word of a long run's pack, where the device can draw one and the cull's buffer has room.
    fn add_pack(&mut self, cull: usize, buckets: &Range<u32>, scene: &Scene) -> Option<u32> {
        if !(LEAST_PACKED..=self.counted_limit).contains(&buckets.len()) {
            return None;
        }
        let Renderers { packs, packed_words, .. } = &mut self.renderers;
        if let Some(&first) = packs.get(&(cull, buckets.clone())) {
            return Some(first);
        }
        packed_words.resize(packed_words.len().max(cull + 1), 0);
        let words = packed_words[cull]..packed_words[cull] + 1 + (buckets.len() * COMMAND_WORDS) as u32;
        (words.end <= scene.limits.buffer_size / 16).then(|| {
            packed_words[cull] = words.end;
            packs.insert((cull, buckets.clone()), words.start);
            self.script.packs.push(Pack { cull, buckets: buckets.clone(), words: words.clone() });
            words.start
        })
    }

    fn add_cull(
        &mut self,
        camera: usize,
        selection: Selection,
        instance_bits: [u32; 2],
        sieve: Sieve,
    ) -> Result<usize> {
        let cull = Cull { view: self.views.cameras[camera].offset, selection, instance_bits, sieve };
        let number = *self.renderers.culls.entry(cull).or_insert_with(|| {
            self.script.culls.push(cull);
            self.script.culls.len() - 1
        });
        ensure!(
            number < MAX_CULLS,
            LimitExceeded,
            "a submit culls for at most {MAX_CULLS} pairs of a view and a filter"
        );
        Ok(number)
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
        // Only chunks make the selections differ, so without them this shares the cull of a draw.
        let selection = filter.selection(scene.statics.chunk_count == 0);
        let sieve = self.sieve(camera, filter.subset, stream)?.filter(|_| scene.order.bucket_count() > 0);
        let cull = sieve.map(|sieve| self.add_cull(camera, selection, OWN_MATERIALS, sieve)).transpose()?;
        let slots = cull.map_or(0, |_| scene.renderers.identities.slot_count());
        let layout = ReadbackLayout { size: (slots * size_of::<u32>()) as u64, image: None };
        self.script.steps.push(Step::Read { readback, from: Read::Visible(cull), layout });
        Ok(())
    }

    /// Adds one draw of a run's buckets, or of some of their members, whose materials may have been copied to a page.
    pub(super) fn draw_run(
        &mut self,
        run: &Run,
        (geometry, page): (Geometry, Option<Page>),
        pass: &Pass,
        inputs: &mut Inputs,
    ) -> Result<()> {
        let (material, program) = pass.program_of(run);
        let data = &inputs.scene.materials.data[material];
        let mut state = pass.state_of(run, inputs.scene);
        state.depth = self.run_depth_state((run, pass), (data, program), &state, inputs.scene);
        let page = page.unwrap_or(Page::Resident(data.page));
        // An override material's textures are the same throughout.
        let (Form { mirrored, fades, .. }, is_own) = (run.batch.form, pass.replacement.is_none());
        let patches = Patches { heaped: if is_own { data.heaped } else { 0 }, fades };
        self.add_draw(material, Shape { program, patches, state, mirrored, page, geometry }, inputs)
    }
}
