//! The one order in which buckets are drawn, and its division into batches.
//!
//! ```text
//! queue | shader | keywords | cull mode | arena | index type | mirrored | textures | page || mesh | submesh | material
//! '------------------------------------ one batch ---------------------------------------'
//! ```
//!
//! Every pass draws from this order, so one list of indirect commands serves Pre-Z and GBuffer alike. Textures and
//! pages come last, so that a pass which reads neither can merge across them. Only the buckets that changed
//! are compared and placed; the others are shifted.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::buckets::{Bucket, Changes};
use super::{Binding, IndexType, Scene, Submesh};
use crate::base::Mirror;
use crate::shader::CullMode;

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

/// A bucket's place in the order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key<'a> {
    batch: BatchKey<'a>,
    submesh: (u32, usize),
    material: u32,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct BatchKey<'a> {
    state: (i32, u32, u64, Option<CullMode>),
    geometry: (u32, IndexType, bool),
    bindings: &'a [Option<Binding>],
    page: u32,
}

/// The greatest thing that sets an entry apart from the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    Material,
    Submesh,
    Batch,
}

#[derive(Clone, Copy)]
struct Entry {
    bucket: u32,
    material: u32,
    gap: Gap,
    record: Record,
}

/// What the GPU needs of a bucket to write its indirect command.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Record {
    index_count: u32,
    first_index: u32,
    base_vertex: u32,
    first_member: u32,
    member_count: u32,
}

#[derive(Default)]
pub(crate) struct Order {
    pub batches: Vec<Batch>,
    /// Changes whenever `batches` may have.
    pub revision: u64,
    entries: Vec<Entry>,
    /// One for each entry.
    pub(super) records: Mirror<Record>,
}

impl Order {
    pub fn bucket_count(&self) -> u32 {
        self.entries.len() as u32
    }

    /// The bucket at a position, and its submesh's place in the arena.
    pub(super) fn at(&self, position: u32) -> (u32, Submesh) {
        let Entry { bucket, record: Record { index_count, first_index, base_vertex, .. }, .. } =
            self.entries[position as usize];
        (bucket, Submesh { first_index, index_count, base_vertex })
    }

    /// Takes out the entries that `leaves` picks.
    fn remove(&mut self, mut leaves: impl FnMut(&Entry) -> bool) {
        let mut carried = Gap::Material;
        self.entries.retain_mut(|entry| {
            entry.gap = entry.gap.max(carried);
            let stays = !leaves(entry);
            carried = if stays { Gap::Material } else { entry.gap };
            stays
        });
    }

    /// Writes the records of whole families: the entries that share a batch and a submesh. Those whose stretches
    /// adjoin are drawn by one command, since each instance names its own material; the others draw nothing.
    fn write_records(&mut self, families: Range<usize>) {
        let adjoin = |a: &Entry, b: &Entry| {
            b.gap == Gap::Material && b.record.first_member == a.record.first_member + a.record.member_count
        };
        let mut position = families.start as u32;
        for command in self.entries[families].chunk_by(adjoin) {
            let member_count = command.iter().map(|entry| entry.record.member_count).sum();
            self.records.set(position, Record { member_count, ..command[0].record });
            (1..command.len() as u32).for_each(|follower| self.records.set(position + follower, Record::default()));
            position += command.len() as u32;
        }
    }

    fn family_of(&self, position: usize) -> Range<usize> {
        let starts = |at: &usize| self.entries[*at].gap > Gap::Material;
        let end = (position + 1..self.entries.len()).find(starts).unwrap_or(self.entries.len());
        (0..=position).rfind(starts).unwrap_or(0)..end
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
        let Changes { created: mut arrivals, mut moved, rekeyed, mut emptied, .. } =
            std::mem::take(&mut self.buckets.changes);
        self.statics.requeued |= !rekeyed.is_empty();
        emptied.retain(|&bucket| self.buckets.prune(bucket));
        arrivals.retain(|bucket| !emptied.contains(bucket));
        moved.retain(|bucket| !emptied.contains(bucket));
        let reshaped = !(arrivals.is_empty() && rekeyed.is_empty() && emptied.is_empty());
        if reshaped {
            self.reshape(arrivals, &rekeyed, &emptied);
        }

        let everything = 0..self.order.entries.len();
        let repacked = self.buckets.repack(self.order.entries.iter().map(|entry| entry.bucket));
        let mut moved: Vec<_> = match repacked {
            true => everything.clone().collect(),
            false => moved.into_iter().map(|bucket| self.position(&self.key(bucket))).collect(),
        };
        for &position in &moved {
            self.order.entries[position].record = self.record(self.order.entries[position].bucket);
        }
        if reshaped || repacked {
            self.order.records.resize(everything.end, Record::default());
            self.order.write_records(everything);
        } else {
            moved.sort_unstable();
            while let Some(position) = moved.pop() {
                let family = self.order.family_of(position);
                moved.truncate(moved.partition_point(|&position| position < family.start));
                self.order.write_records(family);
            }
        }
    }

    /// Drops the emptied buckets, and places the new ones and those of the rekeyed materials.
    fn reshape(&mut self, mut arrivals: Vec<u32>, rekeyed: &FxHashSet<u32>, emptied: &FxHashSet<u32>) {
        if !(rekeyed.is_empty() && emptied.is_empty()) {
            self.order.remove(|entry| {
                let (is_gone, is_rekeyed) = (emptied.contains(&entry.bucket), rekeyed.contains(&entry.material));
                arrivals.extend((is_rekeyed && !is_gone).then_some(entry.bucket));
                is_gone || is_rekeyed
            });
        }
        if !arrivals.is_empty() {
            self.order.entries = self.merged_with(&arrivals);
        }
        let mut batches = std::mem::take(&mut self.order.batches);
        batches.clear();
        for entries in self.order.entries.chunk_by(|_, next| next.gap != Gap::Batch) {
            let Key { batch: BatchKey { geometry: (arena, index_type, mirrored), .. }, material, .. } =
                self.key(entries[0].bucket);
            let first = batches.last().map_or(0, |batch| batch.buckets.end);
            batches.push(Batch { material, arena, index_type, mirrored, buckets: first..first + entries.len() as u32 });
        }
        self.order.batches = batches;
        self.order.revision += 1;
    }

    fn merged_with(&self, arrivals: &[u32]) -> Vec<Entry> {
        let mut arrivals: Vec<_> = arrivals.iter().map(|&bucket| (self.key(bucket), bucket)).collect();
        arrivals.sort_unstable();
        let old = &self.order.entries;
        let (mut merged, mut places) = (Vec::with_capacity(old.len() + arrivals.len()), Vec::new());
        for (key, bucket) in &arrivals {
            merged.extend_from_slice(&old[merged.len() - places.len()..self.position(key)]);
            places.push(merged.len());
            merged.push(Entry {
                bucket: *bucket,
                material: key.material,
                gap: Gap::Batch,
                record: self.record(*bucket),
            });
        }
        merged.extend_from_slice(&old[merged.len() - places.len()..]);

        // An arrival changes its own gap, and that of the entry after it.
        let mut places: Vec<_> =
            places.into_iter().flat_map(|at| [at, at + 1]).filter(|at| (1..merged.len()).contains(at)).collect();
        places.dedup();
        for at in places {
            let [a, b] = [at - 1, at].map(|at| self.key(merged[at].bucket));
            merged[at].gap = match (a.batch == b.batch, a.submesh == b.submesh) {
                (false, _) => Gap::Batch,
                (true, false) => Gap::Submesh,
                (true, true) => Gap::Material,
            };
        }
        merged
    }

    /// Where a key is in the order, or where it belongs.
    fn position(&self, key: &Key) -> usize {
        self.order.entries.partition_point(|entry| self.key(entry.bucket) < *key)
    }

    fn key(&self, bucket: u32) -> Key<'_> {
        let &Bucket { ref mesh, submesh, ref material, mirrored, .. } = &self.buckets.all[bucket];
        let data = &self.materials.data[material.index()];
        let batch = BatchKey {
            state: (data.queue, data.shader.index(), data.keywords, data.cull),
            geometry: (self.meshes.data[mesh.index()].arena, mesh.info().index_type, mirrored),
            bindings: &data.bindings,
            page: data.page,
        };
        Key { batch, submesh: (mesh.index(), submesh), material: material.index() }
    }

    fn record(&self, bucket: u32) -> Record {
        let &Bucket { ref mesh, submesh, start, capacity, .. } = &self.buckets.all[bucket];
        let Submesh { index_count, first_index, base_vertex } =
            self.meshes.data[mesh.index()].locate(mesh.info(), submesh);
        Record { index_count, first_index, base_vertex, first_member: start, member_count: capacity }
    }
}
