//! The one order in which buckets are drawn, and its division into batches.
//!
//! ```text
//! queue | shader | keywords | cull mode | arena | index type | mirrored | textures | page || material | mesh | submesh
//! '------------------------------------ one batch ---------------------------------------'
//! ```
//!
//! Every pass draws from this order, so one list of indirect commands serves Pre-Z and GBuffer alike. Textures and
//! pages come last, so that a pass which reads neither can merge across them.

use std::ops::Range;

use super::buckets::Bucket;
use super::{IndexType, Scene};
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
    positions: Slots<u32>,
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
        if self.buckets.repack(&self.order.buckets) || resort {
            self.buckets.changes.moved.clear();
            self.order.records.resize(self.order.buckets.len(), [0; 5]);
            (0..self.order.bucket_count()).for_each(|position| self.write_record(position));
        }
        while let Some(number) = self.buckets.changes.moved.pop() {
            self.write_record(self.order.positions[number]);
        }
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
            (batch_key(bucket), bucket.material.index(), bucket.mesh.index(), bucket.submesh, number)
        };
        let mut keys: Vec<_> = order.buckets.iter().map(key).collect();
        keys.sort();

        order.buckets.clear();
        order.batches.clear();
        order.revision += 1;
        for batch in keys.chunk_by(|a, b| a.0 == b.0) {
            let (((_, (arena, index_type, mirrored), ..), material, ..), first) = (batch[0], order.bucket_count());
            for &(.., number) in batch {
                order.positions.insert(number, order.bucket_count());
                order.buckets.push(number);
            }
            order.batches.push(Batch { material, arena, index_type, mirrored, buckets: first..order.bucket_count() });
        }
    }

    fn write_record(&mut self, position: u32) {
        let bucket = &self.buckets.all[self.order.buckets[position as usize]];
        let submesh = self.meshes.data[bucket.mesh.index()].locate(bucket.mesh.info(), bucket.submesh);
        let record = [submesh.index_count, submesh.first_index, submesh.base_vertex, bucket.start, bucket.capacity];
        self.order.records.set(position, record);
    }
}
