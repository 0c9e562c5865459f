//! Buckets: the renderers that share a submesh, a material and a winding, and so one indirect command.
//!
//! Each bucket owns a stretch of one array of members. Leaving writes a vacancy, and joining fills one or appends, so
//! both are O(1) and the others stay in place. A full stretch moves to one of twice the size. The array is repacked
//! when the members have doubled, or most of it is waste.

use prefetch_index::prefetch_index;
use rustc_hash::{FxHashMap, FxHashSet};

use super::seats::{Seat, Seats};
use super::{Material, Mesh};
use crate::base::{IndexPool, Mirror, RangeAllocator, Slots, instance};

const VACANT: u32 = u32::MAX;

/// It fills one line of the cache.
#[repr(align(64))]
pub(super) struct Bucket {
    pub mesh: Mesh,
    /// See `Mesh::part`.
    pub part: usize,
    pub material: Material,
    pub mirrored: bool,
    /// Its stretch of members. The first `used` have been taken, and the `holes` among those left again.
    pub start: u32,
    pub capacity: u32,
    used: u32,
    holes: Vec<u32>,
}

impl Bucket {
    fn is_empty(&self) -> bool {
        self.holes.len() == self.used as usize
    }
}

type Key = (u32, u32, u32, bool);

fn key(mesh: &Mesh, part: usize, material: &Material, mirrored: bool) -> Key {
    (mesh.index(), part as u32, material.index(), mirrored)
}

#[derive(Default)]
pub(crate) struct Buckets {
    pub(super) all: Slots<Bucket>,
    /// An object's slot, with its material's slot above it; or `VACANT`.
    pub members: Mirror<u32>,
    /// For each member, its level in its LOD group.
    pub(super) levels: Mirror<u8>,
    stretches: RangeAllocator,
    pub(super) seats: Seats,
    /// Now, and when the array was last packed.
    seat_count: usize,
    packed_count: usize,
    by_key: FxHashMap<Key, u32>,
    numbers: IndexPool,
    /// How many buckets use each material.
    uses: Slots<u32>,
    pub(super) changes: Changes,
    /// Grows whenever an object joins, leaves or changes.
    pub revision: u64,
    /// By object slot: the revision that its last change made. Only the CPU's lists need them.
    stamps: Option<Vec<u64>>,
}

/// What happened since the order was last brought up to date.
#[derive(Default)]
pub(super) struct Changes {
    pub created: Vec<u32>,
    /// Buckets that had a stretch, and now have another.
    pub moved: Vec<u32>,
    /// Materials whose run key changed.
    pub rekeyed: FxHashSet<u32>,
    /// Buckets that lost their last member; another may have joined since.
    pub emptied: FxHashSet<u32>,
    /// A member left, so the array may have become wasteful.
    pub left: bool,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.created.is_empty() && self.moved.is_empty() && self.rekeyed.is_empty() && !self.left
    }
}

impl Buckets {
    pub fn member_count(&self) -> u32 {
        self.members.len() as u32
    }

    /// Notes a change to an object that is, or was, seated.
    #[inline]
    pub(super) fn stamp(&mut self, object: usize) {
        self.revision += 1;
        if let Some(stamps) = &mut self.stamps {
            stamps.resize(self.seats.slot_count(), 1);
            stamps[object] = self.revision;
        }
    }

    pub(super) fn start_stamping(&mut self) {
        self.stamps = Some(vec![1; self.seats.slot_count()]);
    }

    /// Everything has changed since revision 0.
    #[inline]
    pub fn has_changed(&self, object: usize, since: u64) -> bool {
        self.stamps.as_ref().is_none_or(|stamps| stamps[object] > since)
    }

    /// Starts to fetch what joining or leaving a bucket touches first, once the bucket itself is at hand.
    #[inline]
    pub(super) fn prefetch_holes(&self, number: u32) {
        let holes = &self.all[number].holes;
        prefetch_index(holes, holes.len().saturating_sub(1));
    }

    /// Starts to fetch the member at a place; or else the one that joining will write, once the holes are at hand.
    #[inline]
    pub(super) fn prefetch_member(&self, number: u32, place: Option<u32>) {
        let Bucket { start, used, ref holes, .. } = self.all[number];
        self.members.prefetch((start + place.or(holes.last().copied()).unwrap_or(used)) as usize);
    }

    /// The bucket for a part of a mesh. One that is new must be joined before the order is next brought up to date.
    #[inline]
    pub(super) fn find_or_open(&mut self, mesh: &Mesh, part: usize, material: &Material, mirrored: bool) -> u32 {
        let found = self.by_key.get(&key(mesh, part, material, mirrored)).copied();
        found.unwrap_or_else(|| self.open(mesh, part, material, mirrored))
    }

    /// A bucket's members, in order.
    pub(super) fn members_of(&self, number: u32) -> impl Iterator<Item = u32> {
        let Bucket { start, used, .. } = self.all[number];
        self.members[start as usize..][..used as usize].iter().copied().filter(|&member| member != VACANT)
    }

    /// The bucket of each of a renderer's parts.
    #[inline]
    pub(super) fn of(&self, object: usize) -> impl Iterator<Item = &Bucket> {
        self.seats.of(object).map(|seat| &self.all[seat.bucket])
    }

    /// Seats a renderer's part, which leaves any other bucket that it was in. Parts are first seated in order.
    #[inline]
    pub(super) fn join(&mut self, object: usize, part: usize, number: u32, material_slot: u32) {
        let old = self.seats.get(object, part);
        if old.is_some_and(|seat| seat.bucket == number) {
            return;
        }
        let seat = Seat { bucket: number, place: self.all[number].holes.pop().unwrap_or_else(|| self.append(number)) };
        self.members.overwrite(self.all[number].start + seat.place, instance::new(material_slot, object as u32));
        self.seats.set(object, part, seat);
        self.seat_count += 1;
        self.stamp(object);
        if let Some(old) = old {
            self.vacate(old);
        }
    }

    #[inline(never)]
    fn open(&mut self, mesh: &Mesh, part: usize, material: &Material, mirrored: bool) -> u32 {
        let number = self.numbers.take();
        self.by_key.insert(key(mesh, part, material, mirrored), number);
        *self.uses.entry(material.index()).get_or_insert(0) += 1;
        let (mesh, material, (start, capacity, used, holes)) = (mesh.clone(), material.clone(), Default::default());
        self.all.insert(number, Bucket { mesh, part, material, mirrored, start, capacity, used, holes });
        self.changes.created.push(number);
        number
    }

    /// Takes all of a renderer's parts out of their buckets.
    #[inline]
    pub(super) fn leave(&mut self, object: usize) {
        self.stamp(object);
        let (first, others) = self.seats.take(object);
        self.vacate(first);
        if let Some(others) = others {
            others.into_iter().for_each(|seat| self.vacate(seat));
        }
    }

    #[inline]
    fn vacate(&mut self, seat: Seat) {
        let bucket = &mut self.all[seat.bucket];
        self.members.overwrite(bucket.start + seat.place, VACANT);
        bucket.holes.push(seat.place);
        self.seat_count -= 1;
        self.changes.left = true;
        if bucket.is_empty() {
            self.changes.emptied.insert(seat.bucket);
        }
    }

    /// Takes the place after a bucket's last.
    #[inline(never)]
    fn append(&mut self, number: u32) -> u32 {
        let Bucket { start, used, capacity, .. } = self.all[number];
        if used == capacity {
            let members = self.take_members(number);
            if capacity > 0 {
                self.stretches.free(start..start + capacity);
                self.changes.moved.push(number);
            }
            self.settle(number, 2 * used + 1, &members);
        }
        self.all[number].used += 1;
        used
    }

    /// Empties a bucket's stretch, and returns its members in order.
    fn take_members(&mut self, number: u32) -> Vec<u32> {
        let Bucket { start, used, .. } = self.all[number];
        let members = self.members_of(number).collect();
        (start..start + used).for_each(|index| self.members.set(index, VACANT));
        members
    }

    /// Gives a bucket a new stretch, and puts its members at the front of it.
    fn settle(&mut self, number: u32, capacity: u32, members: &[u32]) {
        let stretch = self.stretches.allocate(capacity, u32::MAX).expect("memory runs out before the numbers do");
        let (bucket, start) = (&mut self.all[number], stretch.start);
        (bucket.start, bucket.capacity, bucket.used, bucket.holes) = (start, capacity, members.len() as u32, vec![]);
        // The array's length is part of a recorded frame, so it grows by steps.
        let step = (stretch.end / 64).next_power_of_two();
        self.members.resize(self.members.len().max(stretch.end.next_multiple_of(step) as usize), VACANT);
        self.levels.resize(self.members.len(), 0);
        let level = bucket.mesh.part(bucket.part).level;
        stretch.for_each(|index| self.levels.set(index, level));
        for (place, &member) in (0..).zip(members) {
            self.members.set(start + place, member);
            self.seats.set(instance::object(member) as usize, bucket.part, Seat { bucket: number, place });
        }
    }

    /// Lays the buckets out afresh, in the given order, where that is due. Says whether it did.
    pub(super) fn repack(&mut self, order: impl Iterator<Item = u32>) -> bool {
        if self.members.len() <= 3 * self.seat_count + 256 && self.seat_count <= 2 * self.packed_count + 256 {
            return false;
        }
        let members: Vec<_> = order.map(|number| (number, self.take_members(number))).collect();
        self.members.clear();
        (self.stretches, self.packed_count) = (RangeAllocator::default(), self.seat_count);
        for (number, members) in members {
            self.settle(number, (members.len() + members.len() / 8) as u32, &members);
        }
        true
    }

    /// Deletes a bucket if it is empty, which lets go of its mesh and material. Says whether it did.
    pub(super) fn prune(&mut self, number: u32) -> bool {
        let Some(bucket) = self.all.entry(number).take_if(|bucket| bucket.is_empty()) else { return false };
        self.stretches.free(bucket.start..bucket.start + bucket.capacity);
        self.by_key.remove(&key(&bucket.mesh, bucket.part, &bucket.material, bucket.mirrored));
        self.uses[bucket.material.index()] -= 1;
        self.numbers.give(number);
        true
    }

    /// Gives the members of some materials' buckets the slots that those materials have moved to.
    pub(super) fn materials_moved(&mut self, new_slots: &FxHashMap<u32, u32>) {
        for bucket in self.all.iter().map(|(_, bucket)| bucket) {
            let Some(slot) = new_slots.get(&bucket.material.index()) else { continue };
            self.changes.rekeyed.insert(bucket.material.index());
            for index in bucket.start..bucket.start + bucket.used {
                let member = self.members[index as usize];
                if member != VACANT {
                    self.members.set(index, instance::new(*slot, instance::object(member)));
                }
            }
        }
    }

    pub(super) fn material_changed(&mut self, material: u32) {
        if self.uses.get(material).is_some_and(|&uses| uses > 0) {
            self.changes.rekeyed.insert(material);
        }
    }
}
