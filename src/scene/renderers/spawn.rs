//! Creating and destroying renderers.
//!
//! Those that come and go in a running scene lie all over its arrays. So each turn of a loop starts to fetch what later
//! turns will touch, a step further ahead for each look-up that leads there, and the misses overlap with the work.

use prefetch_index::prefetch_index;
use smallvec::SmallVec;

use super::move_log::{MoveBlock, MoveMemory, write_entry};
use super::objects::{Object, Role, Settings};
use super::transform::{Transform, check_transform};
use super::{Renderer, RendererDesc, Renderers, check_layer, check_parts};
use crate::base::{Result, Strided, ensure};
use crate::scene::Scene;
use crate::scene::geometry::Bounds;

/// The turns of a loop that a fetch from memory is given.
const AHEAD: usize = 8;

/// A part of a new renderer: its bucket, and its material's slot.
type NewPart = (u32, u32);

impl Scene {
    pub fn create_renderers<'a>(
        &mut self,
        descs: impl ExactSizeIterator<Item = RendererDesc<'a>> + Clone,
        memory: &mut impl MoveMemory,
    ) -> Result<Vec<Renderer>> {
        let (count, slots) = (descs.len(), self.expect_room(descs.len())?);
        let mut mirrored = Vec::with_capacity(count);
        for (index, desc) in descs.clone().enumerate() {
            mirrored.push(self.check_renderer(&desc).map_err(|error| error.within(format_args!("renderer {index}")))?);
        }
        let blocks = self.renderers.log.reserve(count, slots, memory)?;
        let mut parts = SmallVec::<[NewPart; 4]>::with_capacity(count);
        for (&mirrored, RendererDesc { mesh, materials, .. }) in mirrored.iter().zip(descs.clone()) {
            for part in 0..mesh.part_count() {
                let material = &materials[mesh.part(part).material];
                let bucket = self.buckets.find_or_open(mesh, part, material, mirrored);
                self.buckets.all.prefetch(bucket);
                parts.push((bucket, self.materials.data[material.index()].slot));
            }
        }
        let mut rest = parts.as_slice();
        let renderers = mirrored.into_iter().zip(descs).map(|(mirrored, desc)| {
            if let Some(slot) = self.renderers.identities.free_slot(AHEAD) {
                self.prefetch_slot(slot);
                self.renderers.log.prefetch_mark(slot);
            }
            rest.get(2 * AHEAD).into_iter().for_each(|&(bucket, _)| self.buckets.prefetch_free_members(bucket));
            rest.get(AHEAD).into_iter().for_each(|&(bucket, _)| self.buckets.prefetch_next_member(bucket));
            let own = rest.split_off(..desc.mesh.part_count()).expect("all were listed");
            self.add_renderer(&desc, mirrored, own, blocks)
        });
        Ok(renderers.collect())
    }

    /// Returns the slots that there would be with `more` renderers.
    pub(super) fn expect_room(&self, more: usize) -> Result<usize> {
        let (limit, slots) = (self.limits.renderers as usize, self.renderers.identities.slot_count_with(more));
        ensure!(slots <= limit, LimitExceeded, "that would make {slots} renderers; the limit is {limit}");
        Ok(slots)
    }

    /// Says whether it is mirrored.
    #[inline]
    fn check_renderer(&self, desc: &RendererDesc) -> Result<bool> {
        check_parts(&self.owner, desc.mesh, desc.materials)?;
        check_layer(desc.layer)?;
        desc.bounds.iter().try_for_each(Bounds::check)?;
        check_transform(desc.transform)
    }

    /// The slot need not exist.
    #[inline]
    fn prefetch_slot(&self, slot: usize) {
        self.renderers.identities.prefetch(slot);
        prefetch_index(&self.renderers.settings, slot);
        self.renderers.objects.prefetch(slot);
        self.buckets.memberships.by_slot.prefetch(slot);
    }

    #[inline(always)]
    fn add_renderer(
        &mut self,
        desc: &RendererDesc,
        mirrored: bool,
        parts: &[NewPart],
        blocks: &mut [MoveBlock],
    ) -> Renderer {
        let Renderers { identities, settings, births, log, .. } = &mut self.renderers;
        let handle = identities.add(mirrored);
        let slot = handle.index();
        settings.extend((slot == settings.len()).then(Settings::default));
        let &RendererDesc { layer, rendering_layers, priority, shadows, enabled, is_static, .. } = desc;
        let (layer, role, own_bounds, birth) = (layer as u8, Role::Single, None, *births);
        settings[slot] =
            Settings { layer, rendering_layers, priority, shadows, enabled, is_static, role, own_bounds, birth };
        *births += 1;
        self.statics.touch(slot as u32, &settings[slot]);
        log.mark(slot);
        write_entry(blocks, log.length, desc.transform.rows(), slot);
        log.length += 1;
        self.buckets.memberships.reserve(slot, parts.len());
        for (part, &(bucket, material_slot)) in parts.iter().enumerate() {
            self.buckets.join(slot, part, bucket, material_slot);
        }
        self.give_bounds(slot, desc.bounds);
        self.renderers.objects.overwrite(slot as u32, self.object_of(slot, desc.mesh));
        Renderer(handle)
    }

    pub fn destroy_renderers(&mut self, renderers: Strided<Renderer>) -> Result<()> {
        self.limits.expect_bulk_count(renderers.len())?;
        let slot_at = |index| (index < renderers.len()).then(|| renderers.get(index).0.index());
        // Marking as we check also refuses a renderer that is named twice.
        for (index, renderer) in renderers.iter().enumerate() {
            slot_at(index + 2 * AHEAD).into_iter().for_each(|slot| self.prefetch_slot(slot));
            self.check_handle(index, renderer).inspect_err(|_| {
                renderers.iter().take(index).for_each(|Renderer(handle)| self.renderers.identities.revive(handle));
            })?;
            self.renderers.identities.kill(renderer.0.index());
        }
        for (index, renderer) in renderers.iter().enumerate() {
            slot_at(index + 3 * AHEAD).into_iter().for_each(|slot| self.prefetch_slot(slot));
            if let Some(slot) = slot_at(index + 2 * AHEAD) {
                self.buckets.all.prefetch(self.buckets.memberships.of(slot)[0].bucket);
            }
            if let Some(first) = slot_at(index + AHEAD).map(|slot| self.buckets.memberships.of(slot)[0]) {
                self.buckets.prefetch_free_members(first.bucket);
                self.buckets.members.prefetch(first.member as usize);
            }
            self.remove_renderer(renderer);
        }
        Ok(())
    }

    /// Empties the slot of a renderer that is marked as dead.
    #[inline]
    pub fn remove_renderer(&mut self, Renderer(handle): Renderer) {
        let slot = handle.index();
        self.remove_record(slot);
        self.remove_rig(slot);
        self.edit_link(slot, |_| Default::default());
        self.buckets.leave(slot);
        self.give_bounds(slot, None);
        self.statics.touch(slot as u32, &std::mem::take(&mut self.renderers.settings[slot]));
        self.renderers.objects.overwrite(slot as u32, Object::default());
        self.renderers.identities.recycle(handle);
    }
}
