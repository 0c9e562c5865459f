//! The one order in which buckets are drawn, and its division into batches.
//!
//! ```text
//! queue | shader | keywords | cull mode | geometry | bound textures | page || mesh | submesh | material
//! '------------------------------ one batch ------------------------------'
//! ```
//!
//! Every pass draws from this order, so one cull serves Pre-Z and GBuffer alike. Textures and pages come last, so that
//! a pass which reads neither can merge across them.
//!
//! Batches are always in order. A bucket that goes leaves a free slot, which draws nothing, and a new one fills any
//! free slot of its batch. Only where there is none, or too many, is all of it laid out and sorted again.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

use super::buckets::{Buckets, Changes};
use super::sort_keys::{BucketReader, BucketRecord, GeometryKey, OrderEntry, SortKey};
use crate::base::{Mirror, Slots};
use crate::scene::geometry::{Meshes, Submesh};
use crate::scene::materials::Materials;

/// Fewer buckets than this are laid out in no time, and so keep no free slots.
const FEW: usize = 256;
/// In a scene that spawns, a batch is laid out with at least this many free slots.
const SPARE: usize = 4;

/// Neighbouring buckets that every pass can draw with one call.
#[derive(Clone)]
pub(crate) struct Batch {
    /// One of its materials; the others differ from it only in their values, and in their textures in the heap.
    pub material: u32,
    pub queue: i32,
    pub geometry: GeometryKey,
    /// Positions in the order. Some may be free.
    pub buckets: Range<u32>,
    /// The position of a bucket of that material.
    sample: u32,
}

/// Whether one command can draw both: each instance names its own material.
fn adjoin(a: &Option<OrderEntry>, b: &Option<OrderEntry>) -> bool {
    let (Some(a), Some(b)) = (a, b) else { return false };
    a.family == b.family && b.record.first_member == a.record.first_member + a.record.member_count
}

/// The buckets of a batch that is about to be laid out.
#[derive(Default)]
struct BatchContents {
    entries: Vec<OrderEntry>,
    has_overflowed: bool,
}

#[derive(Default)]
pub(crate) struct Order {
    pub batches: Vec<Batch>,
    /// Changes whenever `batches` may have. Otherwise a bucket moves only where its material has changed.
    pub revision: u64,
    /// Whether any batch cross-fades.
    pub fades: bool,
    entries: Vec<Option<OrderEntry>>,
    free_slots: BTreeSet<u32>,
    /// By bucket.
    positions: Slots<u32>,
    /// One for each position.
    pub records: Mirror<BucketRecord>,
    /// By bucket: the position of the command that draws it.
    pub command_positions: Mirror<u32>,
}

impl Order {
    /// With the free slots. It is 0 where there are no buckets.
    pub fn bucket_count(&self) -> u32 {
        self.entries.len() as u32
    }

    /// The bucket at a position, and its submesh's offsets in the arena.
    pub fn at(&self, position: u32) -> Option<(u32, Submesh)> {
        let OrderEntry { bucket, record: BucketRecord { index_count, first_index, base_vertex, .. }, .. } =
            self.entries[position as usize]?;
        Some((bucket, Submesh { first_index, index_count, base_vertex }))
    }

    pub fn position_of(&self, bucket: u32) -> Option<u32> {
        self.positions.get(bucket).copied()
    }

    pub fn batches_in(&self, queues: &RangeInclusive<i32>) -> &[Batch] {
        let later = &self.batches[self.batches.partition_point(|batch| batch.queue < *queues.start())..];
        &later[..later.partition_point(|batch| batch.queue <= *queues.end())]
    }

    fn live_count(&self) -> usize {
        self.entries.len() - self.free_slots.len()
    }

    fn has_too_many_free_slots(&self) -> bool {
        let live = self.live_count();
        self.free_slots.len() > if live < FEW { 0 } else { live + SPARE * self.batches.len() }
    }

    fn remove(&mut self, bucket: u32) {
        if let Some(position) = self.positions.remove(bucket) {
            self.entries[position as usize] = None;
            self.free_slots.insert(position);
            self.write_records_around(position);
        }
    }

    fn fill(&mut self, position: u32, entry: OrderEntry) {
        self.positions.insert(entry.bucket, position);
        self.entries[position as usize] = Some(entry);
        self.free_slots.remove(&position);
        self.write_records_around(position);
    }

    /// Finds another sample for each batch that has lost its own. An empty batch leaves its room to the one before.
    fn resample(&mut self) {
        let mut kept = 0usize;
        for at in 0..self.batches.len() {
            let batch = self.batches[at].clone();
            let mut positions = [batch.sample].into_iter().chain(batch.buckets.clone());
            let found = positions.find_map(|position| Some((position, self.entries[position as usize]?.material)));
            self.revision += u64::from(found.is_none_or(|(_, material)| material != batch.material));
            if let Some((sample, material)) = found {
                (self.batches[kept], kept) = (Batch { sample, material, ..batch }, kept + 1);
            } else if let Some(last) = self.batches[..kept].last_mut() {
                last.buckets.end = batch.buckets.end;
            }
        }
        self.batches.truncate(kept);
    }

    /// Starts a batch for `entry` before the one at `index`, in half of the free slots there. Returns its first
    /// position.
    fn open_batch(&mut self, index: usize, (queue, geometry): (i32, GeometryKey), entry: &OrderEntry) -> Option<u32> {
        let end = self.batches.get(index).map_or(self.bucket_count(), |next| next.buckets.start);
        let free = self.entries[..end as usize].iter().rev().take_while(|entry| entry.is_none()).count() as u32;
        let start = (free > 0).then(|| end - free.div_ceil(2))?;
        self.batches[..index].last_mut().into_iter().for_each(|previous| previous.buckets.end = start);
        self.batches
            .insert(index, Batch { material: entry.material, queue, geometry, buckets: start..end, sample: start });
        self.revision += 1;
        Some(start)
    }

    /// Where neighbours adjoin, the first draws them all and the others draw nothing.
    fn write_records(&mut self, positions: Range<u32>) {
        let mut position = positions.start;
        for command in self.entries[positions.start as usize..positions.end as usize].chunk_by(adjoin) {
            let member_count = command.iter().flatten().map(|entry| entry.record.member_count).sum();
            let first =
                command[0].map_or_else(BucketRecord::default, |entry| BucketRecord { member_count, ..entry.record });
            self.records.set(position, first);
            command.iter().flatten().for_each(|entry| self.command_positions.set(entry.bucket, position));
            (1..command.len() as u32)
                .for_each(|follower| self.records.set(position + follower, BucketRecord::default()));
            position += command.len() as u32;
        }
    }

    /// Writes those of the commands that a position is, or was, part of.
    fn write_records_around(&mut self, position: u32) {
        let batch = &self.batches[self.batches.partition_point(|batch| batch.buckets.end <= position)].buckets;
        let starts = |&at: &u32| !adjoin(&self.entries[at as usize - 1], &self.entries[at as usize]);
        let start = (batch.start + 1..position).rfind(starts).unwrap_or(batch.start);
        let end = (position + 2..batch.end).find(starts).unwrap_or(batch.end);
        self.write_records(start..end);
    }

    fn write_all_records(&mut self) {
        self.records.resize(self.entries.len(), BucketRecord::default());
        (0..self.batches.len()).for_each(|batch| self.write_records(self.batches[batch].buckets.clone()));
    }

    /// A large batch gets some free slots. With `spare` every batch does, and one that has run out of them gets more.
    fn lay_out(&mut self, batches: Vec<((i32, GeometryKey), BatchContents)>, spare: bool) {
        self.batches.clear();
        self.entries.clear();
        self.free_slots.clear();
        self.revision += 1;
        for ((queue, geometry), BatchContents { mut entries, has_overflowed }) in batches {
            entries.sort_by_key(|entry| (entry.family, entry.material));
            let (start, count) = (self.bucket_count(), entries.len() as u32);
            let room = match spare {
                true => count / if has_overflowed { 2 } else { 8 } + SPARE as u32,
                false if entries.len() >= FEW => count / 32,
                false => 0,
            };
            let end = start + count + room;
            self.batches.push(Batch {
                material: entries[0].material,
                queue,
                geometry,
                buckets: start..end,
                sample: start,
            });
            (start..).zip(&entries).for_each(|(position, entry)| self.positions.insert(entry.bucket, position));
            self.entries.extend(entries.into_iter().map(Some));
            self.entries.resize(end as usize, None);
            self.free_slots.extend(start + count..end);
        }
        self.write_all_records();
    }

    /// Follows the changes to buckets and materials. Says whether any bucket's material has a new sort key.
    #[inline(never)]
    pub fn update(&mut self, buckets: &mut Buckets, materials: &mut Materials, meshes: &Meshes) -> bool {
        let Changes { created: mut arrivals, moved, mut emptied, .. } = std::mem::take(&mut buckets.changes);
        let revision = self.revision;
        emptied.retain(|&bucket| buckets.prune(bucket));
        emptied.iter().for_each(|&bucket| self.remove(bucket));
        arrivals.retain(|bucket| !emptied.contains(bucket));
        // A bucket that is new is among the arrivals already.
        let (created, rekeyed) =
            (arrivals.len(), materials.rekeyed.drain().flat_map(|index| buckets.with_material(index)));
        arrivals.extend(rekeyed.filter(|&bucket| self.position_of(bucket).is_some()));
        for &bucket in &arrivals[created..] {
            self.remove(bucket);
            buckets.note_members_changed(bucket);
        }
        let has_new_keys = arrivals.len() > created;
        if has_new_keys || !emptied.is_empty() {
            self.resample();
        }
        let reader = BucketReader { buckets, materials, meshes };
        for bucket in moved {
            self.position_of(bucket).into_iter().for_each(|position| self.fill(position, reader.entry(bucket)));
        }
        self.admit(arrivals, reader);
        if self.revision != revision {
            self.fades = self.batches.iter().any(|batch| batch.geometry.fades);
        }
        if buckets.repack(self.entries.iter().flatten().map(|entry| entry.bucket)) {
            let reader = BucketReader { buckets, materials, meshes };
            self.entries.iter_mut().flatten().for_each(|entry| *entry = reader.entry(entry.bucket));
            self.write_all_records();
        }
        has_new_keys
    }

    fn admit(&mut self, mut arrivals: Vec<u32>, reader: BucketReader) {
        let live = self.live_count();
        // A scene that is being loaded is better sorted, and may never change again.
        let is_spawning = live >= FEW && arrivals.len() < live / 4;
        while is_spawning && arrivals.pop_if(|&mut bucket| self.fill_free_slot(bucket, reader).is_some()).is_some() {}
        if !arrivals.is_empty() || self.has_too_many_free_slots() {
            let batches = self.regrouped(&arrivals, reader);
            self.lay_out(batches, is_spawning);
        }
    }

    fn fill_free_slot(&mut self, bucket: u32, reader: BucketReader) -> Option<()> {
        let (entry, key) = (reader.entry(bucket), reader.key(bucket));
        let index = self.batches.binary_search_by(|batch| self.key_of(batch, reader).cmp(&key));
        let position = match index {
            Ok(index) => *self.free_slots.range(self.batches[index].buckets.clone()).next()?,
            Err(index) => self.open_batch(index, (key.state.0, key.geometry), &entry)?,
        };
        self.fill(position, entry);
        Some(())
    }

    /// Each batch that there is, or that `arrivals` start, in order.
    #[expect(clippy::mutable_key_type, reason = "resources are ordered by their indices, which never change")]
    fn regrouped(&self, arrivals: &[u32], reader: BucketReader) -> Vec<((i32, GeometryKey), BatchContents)> {
        let contents = |batch: &Batch| BatchContents {
            entries: batch.buckets.clone().filter_map(|at| self.entries[at as usize]).collect(),
            has_overflowed: false,
        };
        let mut batches =
            BTreeMap::from_iter(self.batches.iter().map(|batch| (self.key_of(batch, reader), contents(batch))));
        for &bucket in arrivals {
            let contents = batches.entry(reader.key(bucket)).or_default();
            contents.entries.push(reader.entry(bucket));
            contents.has_overflowed = true;
        }
        batches.into_iter().map(|(key, contents)| ((key.state.0, key.geometry), contents)).collect()
    }

    fn key_of<'a>(&self, batch: &Batch, reader: BucketReader<'a>) -> SortKey<'a> {
        reader.key(self.entries[batch.sample as usize].expect("a batch has a sample").bucket)
    }
}
