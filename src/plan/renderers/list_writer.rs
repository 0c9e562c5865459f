//! Draws a list: culls it, and writes its instances and commands to memory that the GPU reads, run by run.
//!
//! Each list takes as much room as if all of it were in view, and its first few runs are rounded up with empty
//! commands. So a camera that moves a little changes only that memory, and the last frame's recording serves again.

use super::RendererPass;
use super::cpu_culler::CpuCuller;
use super::depth_sort::VisibleItem;
use super::lists::{ItemKind, List};
use super::runs::Run;
use crate::base::{MAX_SUBMIT_BYTES, Result, ensure, instance};
use crate::plan::draws::Draws;
use crate::plan::script::{Geometry, Listed, Page, Script};
use crate::scene::{BatchingMode, GeometryKey, Scene};

/// The memory of a submit's lists.
pub(crate) trait ListMemory {
    /// The first `length` words, of which the first `keep` are as they were written.
    fn words(&mut self, keep: usize, length: usize) -> Result<&mut [u32]>;
}

/// What a submit's lists amount to.
#[derive(Clone, Copy, Default)]
pub(crate) struct ListTotals {
    /// The memory that they take, and the instances and indirect commands in it.
    pub words: usize,
    pub bytes: u64,
    /// The commands that only round a run up.
    pub empty_commands: u64,
    /// The copies of materials, which are among the uniforms.
    pub material_bytes: u64,
    pub material_copies: u64,
}

/// As `VkDrawIndexedIndirectCommand`: index count, instance count, first index, base vertex and first instance.
pub(crate) type ListedCommand = [u32; COMMAND_WORDS];
pub(super) const COMMAND_WORDS: usize = 5;

/// With more runs than this, a list is unlikely to have the same ones in the next frame.
const STEADY_RUNS: usize = 8;
const LEAST_PADDED: usize = 16;

/// At most an eighth more, beyond `LEAST_PADDED`.
fn padded(commands: usize) -> usize {
    commands.next_multiple_of((commands.next_power_of_two() / 16).max(LEAST_PADDED))
}

/// The part of a list's memory that is still to be written.
struct ListCursor<'a> {
    instances: &'a mut [u32],
    commands: &'a mut [ListedCommand],
    /// The word where `instances` starts.
    first_instance: u32,
}

impl ListCursor<'_> {
    /// Writes the leading items that are in one run. Returns how many they were, and how many commands they took.
    #[inline(never)]
    fn write_run(&mut self, list: &List, seen: &[VisibleItem], merges: bool, [kept, bits]: [u32; 2]) -> (usize, usize) {
        let (kinds, run) = (&list.kinds[..], list.kinds[seen[0].item.kind as usize].run);
        let (mut last, mut start, mut end, mut commands) = (u128::MAX, 0, self.first_instance, 0);
        for (VisibleItem { item, .. }, instance) in seen.iter().zip(&mut *self.instances) {
            let kind @ ItemKind { index_count, first_index, base_vertex, .. } = kinds[item.kind as usize];
            if kind.run != run {
                break;
            }
            // Which neighbours are equal is a matter of chance, so nothing branches on it.
            let is_new = (std::mem::replace(&mut last, bytemuck::cast(kind)) != last) | !merges;
            (commands, start) = (commands + usize::from(is_new), std::hint::select_unpredictable(is_new, end, start));
            end += 1;
            *instance = item.instance & kept | bits;
            self.commands[commands - 1] = [index_count, end - start, first_index, base_vertex, start];
        }
        ((end - self.first_instance) as usize, commands)
    }

    fn advance(&mut self, instances: usize, commands: usize) {
        self.instances = &mut std::mem::take(&mut self.instances)[instances..];
        self.commands = &mut std::mem::take(&mut self.commands)[commands..];
        self.first_instance += instances as u32;
    }
}

/// Commands that one draw takes.
struct DrawPiece {
    run: usize,
    commands: usize,
    /// Where the materials are, unless they are the run's resident ones.
    page: Option<Page>,
}

/// Its memory is kept from list to list.
#[derive(Default)]
pub(super) struct ListWriter {
    culler: CpuCuller,
    pieces: Vec<DrawPiece>,
    /// By run: the step of its first draw, from which its later ones are copied.
    first_steps: Vec<Option<usize>>,
    /// The same, where that draw also serves the runs that continue this one.
    shared_steps: Vec<Option<usize>>,
}

impl ListWriter {
    #[inline(never)]
    pub fn draw(
        &mut self,
        (list, runs): (&List, &[Run]),
        pass: &RendererPass,
        draws: &mut Draws,
        memory: &mut dyn ListMemory,
    ) -> Result<()> {
        self.pieces.clear();
        for steps in [&mut self.first_steps, &mut self.shared_steps] {
            steps.clear();
            steps.resize(runs.len(), None);
        }
        let mut first_word = self.write_list((list, runs), pass, draws, memory)?;
        let is_indirect = draws.scene.batching == BatchingMode::Indirect;
        draws.passes.script.segments.open.reads_lists = true;
        draws.passes.script.segments.open.is_fleeting |= !is_indirect || self.pieces.len() > STEADY_RUNS;
        for &DrawPiece { run, commands, page } in &self.pieces {
            let (GeometryKey { arena, index_type, mirrored, .. }, count) = (runs[run].geometry, commands as u32);
            let fades_after = list.items.len() as u32;
            let geometry = Geometry::Listed(Listed { arena, index_type, first_word, count, fades_after, is_indirect });
            first_word += (commands * COMMAND_WORDS) as u32;
            // Runs that continue one another all start from the draw of whichever came up first.
            let head = runs[..=run].iter().rposition(|run| !run.continues).expect("the first continues none");
            match self.first_steps[run].or(self.shared_steps[head].filter(|_| page.is_none())) {
                Some(step) => {
                    let material = pass.material_or(runs[run].material);
                    let call = &mut draws.passes.script.repeat_draw(step, (material, mirrored), geometry).call;
                    call.page = page.or(call.page);
                }
                None => {
                    let step = Some(draws.passes.script.steps.len());
                    let is_repeatable = pass.draw_run(&runs[run], (geometry, page), draws)?;
                    (self.first_steps[run], self.shared_steps[head]) = (step, step.filter(|_| is_repeatable));
                }
            }
        }
        Ok(())
    }

    /// Culls, and returns the word where the commands start. Each piece's follow those of the piece before.
    fn write_list(
        &mut self,
        (list, runs): (&List, &[Run]),
        pass: &RendererPass,
        draws: &mut Draws,
        memory: &mut dyn ListMemory,
    ) -> Result<u32> {
        let (Self { culler, pieces, .. }, script) = (self, &mut draws.passes.script);
        let (scene, start, items) = (draws.scene, script.lists.words, list.items.len());
        let before_commands = items * (1 + usize::from(list.has_lods));
        let end = start + before_commands + (items + items / 8 + STEADY_RUNS * LEAST_PADDED) * COMMAND_WORDS;
        let fits = end * size_of::<u32>() <= MAX_SUBMIT_BYTES;
        ensure!(fits, LimitExceeded, "a submit holds at most {MAX_SUBMIT_BYTES} bytes of draws culled on the CPU");
        script.lists.words = end;
        let (instances, commands) = memory.words(start, end)?[start..].split_at_mut(before_commands);
        let ((instances, fades), camera) = (instances.split_at_mut(items), &draws.stream.cameras[pass.request.camera]);
        // The sort borrows the commands' memory, which also brings that into the cache.
        let spare = bytemuck::cast_slice_mut(&mut commands[..items * size_of::<VisibleItem>() / size_of::<u32>()]);
        let mut seen = culler.visible(list, camera, scene, spare);
        if script.journal.is_on() {
            script.journal.count_culled(list, seen.len(), camera, scene);
        }
        let mut cursor = ListCursor { instances, commands: commands.as_chunks_mut().0, first_instance: start as u32 };

        let is_indirect = scene.batching == BatchingMode::Indirect;
        while let Some(&first) = seen.first() {
            let (count, mut commands) = cursor.write_run(list, seen, is_indirect, pass.instance_bits);
            let (run, written) =
                (list.kinds[first.item.kind as usize].run as usize, seen.split_off(..count).expect("they were seen"));
            script.lists.bytes +=
                (size_of::<u32>() * (count + commands * COMMAND_WORDS * usize::from(is_indirect))) as u64;
            if runs[run].geometry.fades {
                for (pixels, seen) in fades[cursor.first_instance as usize - start..].iter_mut().zip(written) {
                    *pixels = list.pixels_of(seen.item, camera, scene);
                }
                script.lists.bytes += (size_of::<u32>() * count) as u64;
            }
            if is_indirect && pieces.len() < STEADY_RUNS {
                cursor.commands[commands..padded(commands)].fill([0; COMMAND_WORDS]);
                script.lists.empty_commands += (padded(commands) - commands) as u64;
                commands = padded(commands);
            }
            match pass.slots_to_copy(&runs[run], scene) {
                Some(slots) => {
                    let materials =
                        written.iter().map(|seen| pass.material_or(list.contents[seen.item.kind as usize].material));
                    copy_materials(materials.zip(&mut *cursor.instances), (run, slots), pieces, scene, script)?;
                }
                None => pieces.push(DrawPiece { run, commands, page: None }),
            }
            cursor.advance(count, commands);
        }
        Ok((start + before_commands) as u32)
    }
}

/// Gives each instance a copy of its material, in pages of this many slots, and makes a piece of each page.
fn copy_materials<'a>(
    instances: impl Iterator<Item = (u32, &'a mut u32)>,
    (run, slots): (usize, u32),
    pieces: &mut Vec<DrawPiece>,
    scene: &Scene,
    script: &mut Script,
) -> Result<()> {
    for (material, instance) in instances {
        let values = scene.materials.values(&scene.materials.data[material]);
        let (page, slot, _) = script.add_material(values, slots)?;
        script.lists.material_bytes += values.len() as u64;
        script.lists.material_copies += 1;
        *instance = instance::new(slot, instance::object(*instance));
        match pieces.last_mut().filter(|last| last.run == run && last.page == Some(page)) {
            Some(last) => last.commands += 1,
            None => pieces.push(DrawPiece { run, commands: 1, page: Some(page) }),
        }
    }
    Ok(())
}
