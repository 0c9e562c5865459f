//! Hands a list to the GPU to cull and sort, where the order cannot change what is bound: one run draws all of it.

use super::RendererPass;
use super::list_writer::ListMemory;
use super::lists::List;
use super::runs::Run;
use crate::base::{MAX_SUBMIT_BYTES, Result};
use crate::plan::draws::Draws;
use crate::plan::script::{Geometry, Sort};
use crate::scene::BatchingMode;

/// The CPU sorts fewer items than this in about the time that the dispatches take.
const LEAST_ITEMS: usize = 1024;

impl RendererPass<'_> {
    /// Says whether it drew the list. Otherwise the CPU must cull it.
    pub fn draw_sorted(
        &self,
        (list, runs): (&List, &[Run]),
        counted_limit: u32,
        draws: &mut Draws,
        memory: &mut dyn ListMemory,
    ) -> Result<bool> {
        let (Some(order), Some(run)) = (list.sorting.depth, list.only_run) else { return Ok(false) };
        let (items, kinds) = (bytemuck::cast_slice(&list.items), bytemuck::cast_slice(&list.kinds));
        let (scene, script) = (draws.scene, &mut draws.passes.script);
        let (start, end) = (script.lists.words, script.lists.words + items.len() + kinds.len());
        let suits = scene.batching == BatchingMode::Indirect
            && list.group_ends.len() == 1
            && !list.has_lods
            && (LEAST_ITEMS..=counted_limit as usize).contains(&list.items.len())
            && end * size_of::<u32>() <= MAX_SUBMIT_BYTES.min(scene.limits.buffer_size as usize);
        if !suits {
            return Ok(false);
        }
        let (item_words, kind_words) = memory.words(start, end)?[start..].split_at_mut(items.len());
        item_words.copy_from_slice(items);
        kind_words.copy_from_slice(kinds);
        script.lists.words = end;
        script.lists.bytes += ((end - start) * size_of::<u32>()) as u64;

        let (run, sort) = (&runs[run as usize], script.culling.sorts.len());
        let (view, instance_bits) = (draws.views.cameras[self.request.camera].offset, self.instance_bits);
        let (first_word, count) = (start as u32, list.items.len() as u32);
        script.culling.sorts.push(Sort { view, instance_bits, first_word, count, order });
        let geometry = Geometry::Sorted { sort, count, arena: run.geometry.arena, index_type: run.geometry.index_type };
        self.draw_run(run, (geometry, None), draws).map(|_| true)
    }
}
