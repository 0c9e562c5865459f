//! Creating and destroying renderers.
//!
//! Those that come and go in a running scene lie all over its arrays. So each stretch of a list first fetches what it
//! will touch, array by array, and the misses overlap.

use smallvec::SmallVec;

use super::log::{MoveBlock, MoveMemory, write_entry};
use super::objects::{Object, Role, Settings};
use super::renderers::{Renderers, check_layer, check_parts};
use super::transform::check_transform;
use super::{Bounds, Renderer, RendererDesc, Scene, Transform};
use crate::base::{Result, Strided, ensure, warm};

/// All that this many renderers touch fits in the nearest cache.
const STRETCH: usize = 64;

type Slots = SmallVec<[usize; STRETCH]>;

/// A part of a new renderer: its bucket, and its material's slot.
type Part = (u32, u32);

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
        let (mut renderers, mut ahead, mut descs) = (Vec::with_capacity(count), descs.clone(), descs);
        let mut parts = SmallVec::<[Part; STRETCH]>::new();
        for stretch in mirrored.chunks(STRETCH) {
            for (&mirrored, RendererDesc { mesh, materials, .. }) in stretch.iter().zip(&mut ahead) {
                for part in 0..mesh.part_count() {
                    let material = &materials[mesh.part(part).material];
                    let bucket = self.buckets.find_or_open(mesh, part, material, mirrored);
                    parts.push((bucket, self.materials.data[material.index()].slot));
                }
            }
            self.buckets.warm_to_join(parts.iter().map(|&(bucket, _)| bucket));
            self.warm_free_slots(stretch.len());
            let mut rest = parts.as_slice();
            for (&mirrored, desc) in stretch.iter().zip(&mut descs) {
                let own = rest.split_off(..desc.mesh.part_count()).expect("all were listed");
                renderers.push(self.add_renderer(&desc, mirrored, own, blocks));
            }
            parts.clear();
        }
        Ok(renderers)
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

    fn warm_free_slots(&self, count: usize) {
        let slots = Slots::from_iter(self.renderers.identities.free_slots().take(count));
        self.warm_identities(&slots);
        self.renderers.objects.warm(slots.iter().copied());
        self.renderers.log.warm(&slots);
        self.buckets.warm_seats(&slots);
    }

    /// Some of the slots may not exist.
    fn warm_identities(&self, slots: &[usize]) {
        self.renderers.identities.warm(slots.iter().copied());
        warm(slots.iter().filter_map(|&slot| Some(self.renderers.settings.get(slot)?.rendering_layers)));
    }

    #[inline(always)]
    fn add_renderer(
        &mut self,
        desc: &RendererDesc,
        mirrored: bool,
        parts: &[Part],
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
        for (part, &(bucket, material_slot)) in parts.iter().enumerate() {
            self.buckets.join(slot, part, bucket, material_slot);
        }
        self.give_bounds(slot, desc.bounds);
        self.renderers.objects.set(slot as u32, self.object_of(slot, desc.mesh));
        Renderer(handle)
    }

    pub fn destroy_renderers(&mut self, renderers: Strided<Renderer>) -> Result<()> {
        self.limits.expect_bulk_count(renderers.len())?;
        let stretches = (0..renderers.len()).step_by(STRETCH).map(|first| first..renderers.len().min(first + STRETCH));
        let slot_at = |place| renderers.get(place).0.index();
        for stretch in stretches.clone() {
            self.warm_identities(&Slots::from_iter(stretch.clone().map(slot_at)));
            // Marking as we check also refuses a renderer that is named twice.
            for place in stretch {
                self.check_handle(place, renderers.get(place)).inspect_err(|_| {
                    renderers.iter().take(place).for_each(|Renderer(handle)| self.renderers.identities.revive(handle));
                })?;
                self.renderers.identities.kill(slot_at(place));
            }
        }
        for stretch in stretches {
            let slots = Slots::from_iter(stretch.clone().map(slot_at));
            self.warm_identities(&slots);
            self.renderers.objects.warm(slots.iter().copied());
            self.buckets.warm_to_leave(&slots);
            stretch.for_each(|place| self.remove_renderer(renderers.get(place)));
        }
        Ok(())
    }

    /// Empties the slot of a renderer that is marked as dead.
    #[inline]
    pub(super) fn remove_renderer(&mut self, Renderer(handle): Renderer) {
        let slot = handle.index();
        self.remove_record(slot);
        self.remove_rig(slot);
        self.edit_link(slot, |_| Default::default());
        self.buckets.leave(slot);
        self.give_bounds(slot, None);
        self.statics.touch(slot as u32, &std::mem::take(&mut self.renderers.settings[slot]));
        self.renderers.objects.set(slot as u32, Object::default());
        self.renderers.identities.recycle(handle);
    }
}
