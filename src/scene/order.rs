//! The one order in which buckets are drawn, and its division into batches.
//!
//! ```text
//! queue | shader | keywords | cull mode | arena | index type | mirrored | textures | page || mesh | submesh | material
//! '------------------------------------ one batch ---------------------------------------'
//! ```
//!
//! Every pass draws from this order, so one list of indirect commands serves Pre-Z and GBuffer alike. Textures and
//! pages come last, so that a pass which reads neither can merge across them.

use std::ops::Range;

use super::buckets::Bucket;
use super::{IndexType, Scene, Submesh};
use crate::base::{Mirror, Slots};

/// Neighbouring buckets that every pass can draw with one call.
#[derive(Clone)]
pub(crate) struct Batch {
    /// One of its materials; the others differ from it only in their values.
    pub material: u32,
    pub arena: u32,
    pub index_type: IndexType,
    pub mirrored: bool,
    /// Positions in the order.
    pub buckets: Range<u32>,
}

#[derive(Default)]
pub(crate) struct Order {
    pub batches: Vec<Batch>,
    /// Changes whenever `batches` may have.
    pub revision: u64,
    buckets: Vec<u32>,
    /// For each bucket, the position of the first with the same batch and submesh.
    family_starts: Slots<u32>,
    /// What the GPU needs of the bucket at each position: index count, first index, base vertex, and its stretch.
    pub(super) records: Mirror<[u32; 5]>,
}

impl Order {
    pub fn bucket_count(&self) -> u32 {
        self.buckets.len() as u32
    }
}

impl Scene {
    /// Brings the order up to date with the buckets. It does nothing where nothing changed.
    #[inline]
    pub fn update_order(&mut self) {
        if !self.buckets.changes.is_empty() {
            self.apply_bucket_changes();
        }
    }

    #[inline(never)]
    fn apply_bucket_changes(&mut self) {
        self.buckets.changes.left = false;
        let (order, buckets) = (&mut self.order.buckets, &mut self.buckets);
        let mut resort = std::mem::take(&mut buckets.changes.rekeyed) || !buckets.changes.created.is_empty();
        order.append(&mut buckets.changes.created);
        if std::mem::take(&mut buckets.changes.emptied) {
            let before = order.len();
            order.retain(|&number| !buckets.prune(number));
            resort |= order.len() != before;
        }
        if resort {
            self.sort();
        }
        let mut changed = std::mem::take(&mut self.buckets.changes.moved);
        if self.buckets.repack(&self.order.buckets) || resort {
            changed.clone_from(&self.order.buckets);
            self.order.records.resize(self.order.buckets.len(), [0; 5]);
        }
        changed.iter_mut().for_each(|number| *number = self.order.family_starts[*number]);
        changed.sort_unstable();
        changed.dedup();
        changed.into_iter().for_each(|first| self.write_records(first));
    }

    /// The old order is nearly right, which a stable sort finds in close to linear time.
    fn sort(&mut self) {
        let Self { order, buckets, materials, meshes, .. } = self;
        let batch_key = |bucket: &Bucket| {
            let (material, arena) = (&materials.data[bucket.material.index()], meshes.data[bucket.mesh.index()].arena);
            let state = (material.queue, material.shader.index(), material.keywords, material.cull);
            (state, (arena, bucket.mesh.info().index_type, bucket.mirrored), &material.bindings, material.page)
        };
        let key = |&number: &u32| {
            let bucket = &buckets.all[number];
            (batch_key(bucket), (bucket.mesh.index(), bucket.submesh), bucket.material.index(), number)
        };
        let mut keys: Vec<_> = order.buckets.iter().map(key).collect();
        keys.sort();

        order.buckets.clear();
        order.batches.clear();
        order.revision += 1;
        for batch in keys.chunk_by(|a, b| a.0 == b.0) {
            let (((_, (arena, index_type, mirrored), ..), _, material, _), first) = (batch[0], order.bucket_count());
            for family in batch.chunk_by(|a, b| a.1 == b.1) {
                let start = order.bucket_count();
                for &(.., number) in family {
                    order.family_starts.insert(number, start);
                    order.buckets.push(number);
                }
            }
            order.batches.push(Batch { material, arena, index_type, mirrored, buckets: first..order.bucket_count() });
        }
    }

    /// Writes the records of the buckets that share a batch and a submesh, from the first of them on. Those whose
    /// stretches adjoin are drawn by one command, since each instance names its own material; the rest draw nothing.
    fn write_records(&mut self, first: u32) {
        let Self { order: Order { buckets: order, family_starts, records, .. }, buckets, meshes, .. } = self;
        let family = (first..order.len() as u32).take_while(|&at| family_starts[order[at as usize]] == first);
        let (mut leader, mut record) = (first, [0; 5]);
        for position in family {
            let Bucket { ref mesh, submesh, start, capacity, .. } = buckets.all[order[position as usize]];
            if position > first && start == record[3] + record[4] {
                record[4] += capacity;
                records.set(position, [0; 5]);
            } else {
                let Submesh { index_count, first_index, base_vertex } =
                    meshes.data[mesh.index()].locate(mesh.info(), submesh);
                (leader, record) = (position, [index_count, first_index, base_vertex, start, capacity]);
            }
            records.set(leader, record);
        }
    }
}
