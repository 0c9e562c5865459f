//! The scene as the CPU's draw paths read it: the members of the order, one by one.

use std::ops::RangeInclusive;

use super::{Scene, Selection, Submesh};
use crate::base::instance;

/// Unity's convention. Later queues are sorted back to front by default, and are never merged into chunks.
pub(crate) const LAST_OPAQUE_QUEUE: i32 = 2500;

/// How renderers become draw calls. Every mode gives the same image, with the same shaders.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::CheckedBitPattern, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BatchingMode {
    /// One multi-draw for each run of renderers with one state. The GPU culls, unless the draw is sorted exactly.
    #[default]
    Indirect = 0,
    /// The CPU culls, and makes a draw for each submesh. Materials stay on the GPU, as with Unity's SRP Batcher.
    Persistent = 1,
    /// The same, and each draw uploads its material.
    None = 2,
}

/// One submesh of one renderer.
pub(crate) struct Candidate {
    /// The object's slot, with its material's slot above it.
    pub instance: u32,
    pub priority: i32,
    /// How many renderers were created before it.
    pub birth: u64,
    pub submesh: u32,
}

/// What a bucket draws.
#[derive(Clone, Copy, Default)]
pub(crate) struct Contents {
    /// Its place in the arena.
    pub submesh: Submesh,
    pub material: u32,
    /// Where it is part of a LOD group.
    pub level: Option<u8>,
}

impl Scene {
    /// What the bucket at a position of the order draws, and the members that `selection` admits and that have changed
    /// since this revision of the buckets. A vacancy gives nothing.
    pub fn candidates(
        &self,
        position: u32,
        selection: Selection,
        since: u64,
    ) -> Option<(Contents, impl Iterator<Item = Candidate>)> {
        let (number, submesh) = self.order.at(position)?;
        let bucket = &self.buckets.all[number];
        let members = self.buckets.members_of(number).filter_map(move |instance| {
            let slot = instance::object(instance) as usize;
            (self.buckets.has_changed(slot, since) && selection.admits(&self.renderers.objects[slot])).then(|| {
                let settings = &self.renderers.settings[slot];
                Candidate { instance, priority: settings.priority, birth: settings.birth, submesh: bucket.part as u32 }
            })
        });
        let level = bucket.mesh.is_lod_group().then(|| bucket.mesh.part(bucket.part).level);
        Some((Contents { submesh, material: bucket.material.index(), level }, members))
    }

    /// Whether any renderer has a material in one of these queues.
    pub fn uses_queues(&self, queues: &RangeInclusive<i32>) -> bool {
        let (batches, queue) = (&self.order.batches, |material: u32| self.materials.data[material].queue);
        let first = batches.partition_point(|batch| queue(batch.material) < *queues.start());
        batches.get(first).is_some_and(|batch| queues.contains(&queue(batch.material)))
    }
}
