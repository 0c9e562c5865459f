//! Buckets: the renderers that share a submesh, a material and a winding, and so one indirect command.
//!
//! Each bucket owns a range of one array of members. Leaving writes a free slot, and joining fills one or appends, so
//! both are O(1) and the others stay in place. A full range moves to one of twice the size. The array is repacked
//! when the members have doubled, or most of it is waste.

use std::collections::BTreeSet;

use prefetch_index::prefetch_index;
use rustc_hash::{FxHashMap, FxHashSet};

use super::memberships::{Membership, Memberships};
use crate::base::{ChangedSlots, IndexPool, Mirror, RangeAllocator, Slots, instance};
use crate::scene::geometry::Mesh;
use crate::scene::materials::Material;

const FREE: u32 = u32::MAX;

/// It fills one line of the cache.
#[repr(align(64))]
pub(crate) struct Bucket {
    pub mesh: Mesh,
    /// See `Mesh::part`.
    pub part: usize,
    pub material: Material,
    pub mirrored: bool,
    /// Its range of members. The first `used` have been taken, and `free_members` are those of them that have left.
    pub start: u32,
    pub capacity: u32,
    used: u32,
    free_members: Vec<u32>,
}

impl Bucket {
    fn is_empty(&self) -> bool {
        self.free_members.len() == self.used as usize
    }
}

type BucketKey = (u32, u32, u32, bool);

fn key(mesh: &Mesh, part: usize, material: &Material, mirrored: bool) -> BucketKey {
    (mesh.index(), part as u32, material.index(), mirrored)
}

#[derive(Default)]
pub(crate) struct Buckets {
    pub all: Slots<Bucket>,
    /// An object's slot, with its material's slot above it; or `FREE`.
    pub members: Mirror<u32>,
    /// For each member, its level in its LOD group.
    pub levels: Mirror<u8>,
    ranges: RangeAllocator,
    pub memberships: Memberships,
    /// Now, and when the array was last packed.
    membership_count: usize,
    packed_count: usize,
    by_key: FxHashMap<BucketKey, u32>,
    /// Those of each mesh's first part, as the mesh and the bucket.
    by_mesh: BTreeSet<(u32, u32)>,
    numbers: IndexPool,
    /// All of them, as the material and the bucket.
    by_material: BTreeSet<(u32, u32)>,
    pub changes: Changes,
    /// The objects that have joined, left or changed.
    pub changed_slots: ChangedSlots,
}

/// What happened since the order was last brought up to date.
#[derive(Default)]
pub(crate) struct Changes {
    pub created: Vec<u32>,
    /// Buckets that had a range, and now have another.
    pub moved: Vec<u32>,
    /// Buckets that lost their last member; another may have joined since.
    pub emptied: FxHashSet<u32>,
    /// A member left, so the array may have become wasteful.
    pub left: bool,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.created.is_empty() && self.moved.is_empty() && !self.left
    }
}

impl Buckets {
    pub fn member_count(&self) -> u32 {
        self.members.len() as u32
    }

    /// Starts to fetch what joining or leaving a bucket touches first, once the bucket itself is at hand.
    #[inline]
    pub fn prefetch_free_members(&self, number: u32) {
        let free_members = &self.all[number].free_members;
        prefetch_index(free_members, free_members.len().saturating_sub(1));
    }

    /// Starts to fetch the member that joining will write, once the list of free members is at hand.
    #[inline]
    pub fn prefetch_next_member(&self, number: u32) {
        let Bucket { start, used, ref free_members, .. } = self.all[number];
        self.members.prefetch((start + free_members.last().copied().unwrap_or(used)) as usize);
    }

    /// The bucket for a part of a mesh. One that is new must be joined before the order is next brought up to date.
    #[inline]
    pub fn find_or_open(&mut self, mesh: &Mesh, part: usize, material: &Material, mirrored: bool) -> u32 {
        let found = self.by_key.get(&key(mesh, part, material, mirrored)).copied();
        found.unwrap_or_else(|| self.open(mesh, part, material, mirrored))
    }

    /// A bucket's members, in order.
    pub fn members_of(&self, number: u32) -> impl Iterator<Item = u32> {
        let Bucket { start, used, .. } = self.all[number];
        self.members[start as usize..][..used as usize].iter().copied().filter(|&member| member != FREE)
    }

    /// The slots of a mesh's renderers.
    pub fn renderers_of(&self, mesh: u32) -> impl Iterator<Item = u32> {
        let numbers = self.by_mesh.range((mesh, 0)..=(mesh, u32::MAX)).map(|&(_, number)| number);
        numbers.flat_map(|number| self.members_of(number)).map(instance::object)
    }

    pub(super) fn with_material(&self, material: u32) -> impl Iterator<Item = u32> {
        self.by_material.range((material, 0)..=(material, u32::MAX)).map(|&(_, number)| number)
    }

    /// Notes that a bucket's members are drawn in another way.
    pub(super) fn note_members_changed(&mut self, number: u32) {
        let Bucket { start, used, .. } = self.all[number];
        let members = self.members[start as usize..][..used as usize].iter().filter(|&&member| member != FREE);
        members.for_each(|&member| self.changed_slots.note(instance::object(member)));
    }

    /// The bucket of each of a renderer's parts.
    #[inline]
    pub fn of(&self, object: usize) -> impl Iterator<Item = &Bucket> {
        self.memberships.of(object).iter().map(|part| &self.all[part.bucket])
    }

    /// That of a live renderer.
    pub fn mesh_of(&self, object: usize) -> &Mesh {
        &self.of(object).next().expect("a mesh has a submesh").mesh
    }

    /// Puts a renderer's part in a bucket, and takes it out of any other. Its memberships must have room for the part.
    #[inline]
    pub fn join(&mut self, object: usize, part: usize, number: u32, material_slot: u32) {
        let old = self.memberships.get(object, part);
        if old.is_some_and(|old| old.bucket == number) {
            return;
        }
        let offset = self.all[number].free_members.pop().unwrap_or_else(|| self.append(number));
        let member = self.all[number].start + offset;
        self.members.overwrite(member, instance::new(material_slot, object as u32));
        self.memberships.set(object, part, Membership { bucket: number, member });
        self.membership_count += 1;
        self.changed_slots.note(object as u32);
        if let Some(old) = old {
            self.vacate(old);
        }
    }

    #[inline(never)]
    fn open(&mut self, mesh: &Mesh, part: usize, material: &Material, mirrored: bool) -> u32 {
        let number = self.numbers.take();
        self.by_key.insert(key(mesh, part, material, mirrored), number);
        self.by_mesh.extend((part == 0).then_some((mesh.index(), number)));
        self.by_material.insert((material.index(), number));
        let (mesh, material, (start, capacity, used, free_members)) =
            (mesh.clone(), material.clone(), Default::default());
        self.all.insert(number, Bucket { mesh, part, material, mirrored, start, capacity, used, free_members });
        self.changes.created.push(number);
        number
    }

    /// Takes all of a renderer's parts out of their buckets.
    #[inline]
    pub fn leave(&mut self, object: usize) {
        self.changed_slots.note(object as u32);
        for part in 0..self.memberships.of(object).len() {
            self.vacate(self.memberships.of(object)[part]);
        }
        self.memberships.clear(object);
    }

    #[inline]
    fn vacate(&mut self, Membership { bucket: number, member }: Membership) {
        let bucket = &mut self.all[number];
        self.members.overwrite(member, FREE);
        bucket.free_members.push(member - bucket.start);
        self.membership_count -= 1;
        self.changes.left = true;
        if bucket.is_empty() {
            self.changes.emptied.insert(number);
        }
    }

    /// Takes the slot after a bucket's last.
    #[inline(never)]
    fn append(&mut self, number: u32) -> u32 {
        let Bucket { start, used, capacity, .. } = self.all[number];
        if used == capacity {
            let members = self.take_members(number);
            if capacity > 0 {
                self.ranges.free(start..start + capacity);
                self.changes.moved.push(number);
            }
            self.settle(number, 2 * used + 1, &members);
        }
        self.all[number].used += 1;
        used
    }

    /// Empties a bucket's range, and returns its members in order.
    fn take_members(&mut self, number: u32) -> Vec<u32> {
        let Bucket { start, used, .. } = self.all[number];
        let members = self.members_of(number).collect();
        (start..start + used).for_each(|index| self.members.set(index, FREE));
        members
    }

    /// Gives a bucket a new range, and puts its members at the front of it.
    fn settle(&mut self, number: u32, capacity: u32, members: &[u32]) {
        let range = self.ranges.allocate(capacity, u32::MAX).expect("memory runs out before the numbers do");
        let (bucket, start) = (&mut self.all[number], range.start);
        (bucket.start, bucket.capacity, bucket.used, bucket.free_members) =
            (start, capacity, members.len() as u32, vec![]);
        // The array's length is part of a recorded frame, so it grows by steps.
        let step = (range.end / 64).next_power_of_two();
        self.members.resize(self.members.len().max(range.end.next_multiple_of(step) as usize), FREE);
        self.levels.resize(self.members.len(), 0);
        let level = bucket.mesh.part(bucket.part).level;
        range.for_each(|index| self.levels.set(index, level));
        for (member, &word) in (start..).zip(members) {
            self.members.set(member, word);
            self.memberships.set(instance::object(word) as usize, bucket.part, Membership { bucket: number, member });
        }
    }

    /// Lays the buckets out afresh, in the given order, where that is due. Says whether it did.
    pub(super) fn repack(&mut self, order: impl Iterator<Item = u32>) -> bool {
        if self.members.len() <= 3 * self.membership_count + 256 && self.membership_count <= 2 * self.packed_count + 256
        {
            return false;
        }
        let members: Vec<_> = order.map(|number| (number, self.take_members(number))).collect();
        self.members.clear();
        (self.ranges, self.packed_count) = (RangeAllocator::default(), self.membership_count);
        for (number, members) in members {
            self.settle(number, (members.len() + members.len() / 8) as u32, &members);
        }
        true
    }

    /// Deletes a bucket if it is empty, which lets go of its mesh and material. Says whether it did.
    pub(super) fn prune(&mut self, number: u32) -> bool {
        let Some(bucket) = self.all.entry(number).take_if(|bucket| bucket.is_empty()) else { return false };
        self.ranges.free(bucket.start..bucket.start + bucket.capacity);
        self.by_key.remove(&key(&bucket.mesh, bucket.part, &bucket.material, bucket.mirrored));
        self.by_mesh.remove(&(bucket.mesh.index(), number));
        self.by_material.remove(&(bucket.material.index(), number));
        self.numbers.give(number);
        true
    }

    /// Gives the members of some materials' buckets the slots that those materials have moved to.
    pub fn materials_moved(&mut self, new_slots: &FxHashMap<u32, u32>) {
        for bucket in self.all.iter().map(|(_, bucket)| bucket) {
            let Some(slot) = new_slots.get(&bucket.material.index()) else { continue };
            for index in bucket.start..bucket.start + bucket.used {
                let member = self.members[index as usize];
                if member != FREE {
                    self.members.set(index, instance::new(*slot, instance::object(member)));
                }
            }
        }
    }
}
