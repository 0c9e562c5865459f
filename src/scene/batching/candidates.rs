//! The scene as the CPU's draw paths read it: the members of the order, one by one.

use std::ops::RangeInclusive;

use crate::base::instance;
use crate::scene::Scene;
use crate::scene::geometry::Submesh;
use crate::scene::renderers::Selection;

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
    pub bucket: u32,
    pub priority: i32,
    /// How many renderers were created before it.
    pub birth: u64,
}

/// What a bucket draws.
#[derive(Clone, Copy, Default)]
pub(crate) struct BucketContents {
    /// Its offsets in the arena.
    pub submesh: Submesh,
    pub material: u32,
    /// See `Mesh::part`.
    pub part: u32,
    /// Where it is part of a LOD group.
    pub level: Option<u8>,
}

impl Scene {
    /// The members that `selection` admits of the bucket at a position of the order. A free slot has none.
    pub fn candidates_at(&self, position: u32, selection: Selection) -> impl Iterator<Item = Candidate> {
        self.order.at(position).into_iter().flat_map(move |(bucket, _)| {
            self.buckets.members_of(bucket).filter_map(move |instance| self.candidate(instance, bucket, selection))
        })
    }

    /// The parts of one slot's renderer, if there is one and `selection` admits it.
    pub fn candidates_of(&self, slot: usize, selection: Selection) -> impl Iterator<Item = Candidate> {
        let parts = self.buckets.memberships.of(slot).iter();
        parts.filter_map(move |part| self.candidate(self.buckets.members[part.member as usize], part.bucket, selection))
    }

    #[inline]
    fn candidate(&self, instance: u32, bucket: u32, selection: Selection) -> Option<Candidate> {
        let slot = instance::object(instance) as usize;
        selection.admits(&self.renderers.objects[slot]).then(|| {
            let settings = &self.renderers.settings[slot];
            Candidate { instance, bucket, priority: settings.priority, birth: settings.birth }
        })
    }

    /// What the bucket at a position of the order draws.
    pub fn contents_at(&self, position: u32) -> BucketContents {
        let (number, submesh) = self.order.at(position).expect("a bucket is there");
        let bucket = &self.buckets.all[number];
        let level = bucket.mesh.is_lod_group().then(|| bucket.mesh.part(bucket.part).level);
        BucketContents { submesh, material: bucket.material.index(), part: bucket.part as u32, level }
    }

    /// Whether any renderer has a material in one of these queues.
    pub fn uses_queues(&self, queues: &RangeInclusive<i32>) -> bool {
        !self.order.batches_in(queues).is_empty()
    }
}
