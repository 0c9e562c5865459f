//! The one order in which buckets are drawn, and its division into batches.
//!
//! ```text
//! queue | shader | keywords | cull mode | geometry | bound textures | page || mesh | submesh | material
//! '------------------------------ one batch ------------------------------'
//! ```
//!
//! Every pass draws from this order, so one list of indirect commands serves Pre-Z and GBuffer alike. Textures and
//! pages come last, so that a pass which reads neither can merge across them.
//!
//! Batches are always in order. A bucket that goes leaves a vacancy, which draws nothing, and a new one fills any
//! vacancy of its batch. Only where there is none, or too many, is all of it laid out and sorted again.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

use smallvec::SmallVec;

use super::buckets::{Bucket, Changes};
use super::{Binding, IndexType, Scene, Submesh};
use crate::base::{Mirror, Slots};
use crate::shader::CullMode;

/// Fewer buckets than this are laid out in no time, and so keep no vacancies.
const FEW: usize = 256;
/// In a scene that spawns, a batch is laid out with at least this many vacancies.
const SPARE: usize = 4;

/// What one draw's vertices and instances share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Form {
    pub arena: u32,
    pub index_type: IndexType,
    pub mirrored: bool,
    /// They are levels of LOD groups that cross-fade.
    pub fades: bool,
}

/// Neighbouring buckets that every pass can draw with one call.
#[derive(Clone)]
pub(crate) struct Batch {
    /// One of its materials; the others differ from it only in their values, and in their textures in the heap.
    pub material: u32,
    pub queue: i32,
    pub form: Form,
    /// Positions in the order. Some may be vacant.
    pub buckets: Range<u32>,
    /// The position of a bucket of that material.
    sample: u32,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key<'a> {
    state: (i32, u32, u64, Option<CullMode>),
    form: Form,
    heaped: u8,
    bindings: SmallVec<[Option<&'a Binding>; 8]>,
    page: u32,
}

#[derive(Clone, Copy)]
struct Entry {
    bucket: u32,
    /// A mesh, and its part.
    family: (u32, u32),
    material: u32,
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

/// Whether one command can draw both: each instance names its own material.
fn adjoin(a: &Option<Entry>, b: &Option<Entry>) -> bool {
    let (Some(a), Some(b)) = (a, b) else { return false };
    a.family == b.family && b.record.first_member == a.record.first_member + a.record.member_count
}

/// The buckets of a batch that is about to be laid out.
#[derive(Default)]
struct Stock {
    entries: Vec<Entry>,
    has_overflowed: bool,
}

#[derive(Default)]
pub(crate) struct Order {
    pub batches: Vec<Batch>,
    /// Changes whenever `batches` may have. Otherwise a bucket moves only where its material has changed.
    pub revision: u64,
    /// Whether any batch cross-fades.
    pub fades: bool,
    entries: Vec<Option<Entry>>,
    vacancies: BTreeSet<u32>,
    /// By bucket.
    positions: Slots<u32>,
    /// One for each position.
    pub(super) records: Mirror<Record>,
    /// By bucket: the position of the command that draws it.
    pub(super) command_positions: Mirror<u32>,
}

impl Order {
    /// With the vacancies. It is 0 where there are no buckets.
    pub fn bucket_count(&self) -> u32 {
        self.entries.len() as u32
    }

    /// The bucket at a position, and its submesh's place in the arena.
    pub fn at(&self, position: u32) -> Option<(u32, Submesh)> {
        let Entry { bucket, record: Record { index_count, first_index, base_vertex, .. }, .. } =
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
        self.entries.len() - self.vacancies.len()
    }

    fn has_too_many_vacancies(&self) -> bool {
        let live = self.live_count();
        self.vacancies.len() > if live < FEW { 0 } else { live + SPARE * self.batches.len() }
    }

    fn vacate(&mut self, bucket: u32) {
        if let Some(position) = self.positions.remove(bucket) {
            self.entries[position as usize] = None;
            self.vacancies.insert(position);
            self.write_records_around(position);
        }
    }

    fn fill(&mut self, position: u32, entry: Entry) {
        self.positions.insert(entry.bucket, position);
        self.entries[position as usize] = Some(entry);
        self.vacancies.remove(&position);
        self.write_records_around(position);
    }

    /// Finds another sample for each batch that has lost its own. An empty batch leaves its room to the one before.
    fn resample(&mut self) {
        for mut batch in std::mem::take(&mut self.batches) {
            let mut places = [batch.sample].into_iter().chain(batch.buckets.clone());
            let found = places.find_map(|at| Some((at, self.entries[at as usize]?.material)));
            self.revision += u64::from(found.is_none_or(|(_, material)| material != batch.material));
            if let Some(found) = found {
                (batch.sample, batch.material) = found;
                self.batches.push(batch);
            } else if let Some(last) = self.batches.last_mut() {
                last.buckets.end = batch.buckets.end;
            }
        }
    }

    /// Starts a batch for `entry` before the one at `place`, in half of the vacancies there. Returns its first
    /// position.
    fn open_batch(&mut self, place: usize, (queue, form): (i32, Form), entry: &Entry) -> Option<u32> {
        let end = self.batches.get(place).map_or(self.bucket_count(), |next| next.buckets.start);
        let vacant = self.entries[..end as usize].iter().rev().take_while(|entry| entry.is_none()).count() as u32;
        let start = (vacant > 0).then(|| end - vacant.div_ceil(2))?;
        self.batches[..place].last_mut().into_iter().for_each(|previous| previous.buckets.end = start);
        self.batches.insert(place, Batch { material: entry.material, queue, form, buckets: start..end, sample: start });
        self.revision += 1;
        Some(start)
    }

    /// Where neighbours adjoin, the first draws them all and the others draw nothing.
    fn write_records(&mut self, positions: Range<u32>) {
        let mut position = positions.start;
        for command in self.entries[positions.start as usize..positions.end as usize].chunk_by(adjoin) {
            let member_count = command.iter().flatten().map(|entry| entry.record.member_count).sum();
            let first = command[0].map_or_else(Record::default, |entry| Record { member_count, ..entry.record });
            self.records.set(position, first);
            command.iter().flatten().for_each(|entry| self.command_positions.set(entry.bucket, position));
            (1..command.len() as u32).for_each(|follower| self.records.set(position + follower, Record::default()));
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
        self.records.resize(self.entries.len(), Record::default());
        (0..self.batches.len()).for_each(|batch| self.write_records(self.batches[batch].buckets.clone()));
    }

    /// A large batch gets some vacancies. With `spare` every batch does, and one that has run out of them gets more.
    fn lay_out(&mut self, batches: Vec<((i32, Form), Stock)>, spare: bool) {
        self.batches.clear();
        self.entries.clear();
        self.vacancies.clear();
        self.revision += 1;
        for ((queue, form), Stock { mut entries, has_overflowed }) in batches {
            entries.sort_by_key(|entry| (entry.family, entry.material));
            let (start, count) = (self.bucket_count(), entries.len() as u32);
            let room = match spare {
                true => count / if has_overflowed { 2 } else { 8 } + SPARE as u32,
                false if entries.len() >= FEW => count / 32,
                false => 0,
            };
            let end = start + count + room;
            self.batches.push(Batch { material: entries[0].material, queue, form, buckets: start..end, sample: start });
            (start..).zip(&entries).for_each(|(position, entry)| self.positions.insert(entry.bucket, position));
            self.entries.extend(entries.into_iter().map(Some));
            self.entries.resize(end as usize, None);
            self.vacancies.extend(start + count..end);
        }
        self.write_all_records();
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
        let Changes { created: mut arrivals, moved, rekeyed, mut emptied, .. } =
            std::mem::take(&mut self.buckets.changes);
        let revision = self.order.revision;
        emptied.retain(|&bucket| self.buckets.prune(bucket));
        emptied.iter().for_each(|&bucket| self.order.vacate(bucket));
        arrivals.retain(|bucket| !emptied.contains(bucket));
        if !rekeyed.is_empty() {
            self.statics.requeued = true;
            // A bucket that is new is among the arrivals already.
            let placed = arrivals.len();
            let buckets = rekeyed.iter().flat_map(|&material| self.buckets.with_material(material));
            arrivals.extend(buckets.filter(|&bucket| self.order.position_of(bucket).is_some()));
            for &bucket in &arrivals[placed..] {
                self.order.vacate(bucket);
                self.buckets.note_members_changed(bucket);
            }
        }
        if !(emptied.is_empty() && rekeyed.is_empty()) {
            self.order.resample();
        }
        for bucket in moved {
            if let Some(&position) = self.order.positions.get(bucket) {
                self.order.fill(position, self.entry(bucket));
            }
        }
        self.admit(arrivals);
        if self.order.revision != revision {
            self.order.fades = self.order.batches.iter().any(|batch| batch.form.fades);
        }
        if self.buckets.repack(self.order.entries.iter().flatten().map(|entry| entry.bucket)) {
            self.order.entries = self.order.entries.iter().map(|old| old.map(|old| self.entry(old.bucket))).collect();
            self.order.write_all_records();
        }
    }

    fn admit(&mut self, mut arrivals: Vec<u32>) {
        let live = self.order.live_count();
        // A scene that is being loaded is better sorted, and may never change again.
        let is_spawning = live >= FEW && arrivals.len() < live / 4;
        while is_spawning && arrivals.pop_if(|&mut bucket| self.fill_vacancy(bucket).is_some()).is_some() {}
        if !arrivals.is_empty() || self.order.has_too_many_vacancies() {
            let batches = self.regrouped(&arrivals);
            self.order.lay_out(batches, is_spawning);
        }
    }

    fn fill_vacancy(&mut self, bucket: u32) -> Option<()> {
        let (entry, key) = (self.entry(bucket), self.key(bucket));
        let place = self.order.batches.binary_search_by(|batch| self.key_of(batch).cmp(&key));
        let kind = (key.state.0, key.form);
        drop(key);
        let position = match place {
            Ok(place) => *self.order.vacancies.range(self.order.batches[place].buckets.clone()).next()?,
            Err(place) => self.order.open_batch(place, kind, &entry)?,
        };
        self.order.fill(position, entry);
        Some(())
    }

    /// Each batch that there is, or that `arrivals` start, in order.
    #[expect(clippy::mutable_key_type, reason = "resources are ordered by their indices, which never change")]
    fn regrouped(&self, arrivals: &[u32]) -> Vec<((i32, Form), Stock)> {
        let stock = |batch: &Batch| Stock {
            entries: batch.buckets.clone().filter_map(|at| self.order.entries[at as usize]).collect(),
            has_overflowed: false,
        };
        let mut batches =
            BTreeMap::from_iter(self.order.batches.iter().map(|batch| (self.key_of(batch), stock(batch))));
        for &bucket in arrivals {
            let stock = batches.entry(self.key(bucket)).or_default();
            stock.entries.push(self.entry(bucket));
            stock.has_overflowed = true;
        }
        batches.into_iter().map(|(key, stock)| ((key.state.0, key.form), stock)).collect()
    }

    fn key_of(&self, batch: &Batch) -> Key<'_> {
        self.key(self.order.entries[batch.sample as usize].expect("a batch has a sample").bucket)
    }

    fn key(&self, bucket: u32) -> Key<'_> {
        let &Bucket { ref mesh, part, ref material, mirrored, .. } = &self.buckets.all[bucket];
        let (data, source) = (&self.materials.data[material.index()], mesh.part(part).mesh);
        let (arena, index_type) = (self.meshes.data[source.index()].plot.arena, source.info().index_type);
        Key {
            state: (data.queue, data.shader.index(), data.keywords, data.cull),
            form: Form { arena, index_type, mirrored, fades: mesh.fades() },
            heaped: data.heaped,
            bindings: (0..data.bindings.len()).map(|resource| data.bound(resource)).collect(),
            page: data.page,
        }
    }

    fn entry(&self, bucket: u32) -> Entry {
        let &Bucket { ref mesh, part, ref material, start, capacity, .. } = &self.buckets.all[bucket];
        let source = mesh.part(part);
        let Submesh { index_count, first_index, base_vertex } =
            self.meshes.data[source.mesh.index()].locate(source.mesh.info(), source.submesh);
        let record = Record { index_count, first_index, base_vertex, first_member: start, member_count: capacity };
        Entry { bucket, family: (mesh.index(), part as u32), material: material.index(), record }
    }
}
