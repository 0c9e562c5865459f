//! Hands a list to the GPU to cull and sort, where the order cannot change what is bound: one run draws all of it.

use super::lists::List;
use super::renderers::Pass;
use super::runs::Run;
use super::{Geometry, Inputs, Planner, Sort};
use crate::base::{MAX_SUBMIT_BYTES, Result};
use crate::scene::BatchingMode;

/// The CPU sorts fewer items than this in about the time that the dispatches take.
const LEAST_ITEMS: usize = 1024;

impl Planner {
    /// Says whether it drew the list. Otherwise the CPU must cull it.
    pub(super) fn draw_sorted(&mut self, list: &List, runs: &[Run], pass: &Pass, inputs: &mut Inputs) -> Result<bool> {
        let (Some(order), Some(run)) = (list.sorting.depth, list.only_run) else { return Ok(false) };
        let (items, kinds) = (bytemuck::cast_slice(&list.items), bytemuck::cast_slice(&list.kinds));
        let (scene, start) = (inputs.scene, self.script.lists.words);
        let end = start + items.len() + kinds.len();
        let suits = scene.batching == BatchingMode::Indirect
            && list.group_ends.len() == 1
            && !list.has_lods
            && (LEAST_ITEMS..=self.culls.counted_limit as usize).contains(&list.items.len())
            && end * size_of::<u32>() <= MAX_SUBMIT_BYTES.min(scene.limits.buffer_size as usize);
        if !suits {
            return Ok(false);
        }
        let (item_words, kind_words) = inputs.lists.words(start, end)?[start..].split_at_mut(items.len());
        item_words.copy_from_slice(items);
        kind_words.copy_from_slice(kinds);
        self.script.lists.words = end;
        self.script.lists.bytes += ((end - start) * size_of::<u32>()) as u64;

        let (run, sort) = (&runs[run as usize], self.script.culling.sorts.len());
        let (view, instance_bits) = (self.views.cameras[pass.request.camera].offset, pass.instance_bits);
        let (first_word, count) = (start as u32, list.items.len() as u32);
        self.script.culling.sorts.push(Sort { view, instance_bits, first_word, count, order });
        let geometry = Geometry::Sorted { sort, count, arena: run.form.arena, index_type: run.form.index_type };
        self.draw_run(run, (geometry, None), pass, inputs).map(|_| true)
    }
}
