//! A copy of all that culling reads of the scene, so that a capture can still answer once the scene has changed.

use rustc_hash::FxHashMap;

use super::identities::Identities;
use super::lods::Record;
use super::objects::{Object, Settings};
use super::{Renderer, Rows, Scene, Selection, ShadowCasting, Submesh};
use crate::base::{Camera, Id, Result, Slots, ensure, fail, instance};

/// What the renderers of one bucket draw.
pub(crate) struct Seat {
    pub material: String,
    material_index: u32,
    pub shader: String,
    pub queue: i32,
    pub pass_tags: Vec<Id>,
    pub arena: u32,
    /// Its place in the arena.
    pub submesh: Submesh,
    pub level: u8,
}

/// One object slot.
pub(crate) struct Member {
    object: Object,
    settings: Settings,
    pub rows: Rows,
    pub bounds: [glam::Vec4; 2],
}

pub(crate) struct Roster {
    identities: Identities,
    pub members: Vec<Member>,
    /// By position in the order.
    seats: Slots<Seat>,
    /// By slot and submesh: its position, and the slot of any chunk that holds its triangles.
    positions: FxHashMap<(usize, usize), u32>,
    chunks: FxHashMap<(usize, usize), usize>,
    lods: Vec<Record>,
}

impl Scene {
    /// `transforms` has those of all slots.
    pub fn roster(&self, transforms: &[Rows]) -> Roster {
        let (mut seats, mut positions) = (Slots::default(), FxHashMap::default());
        for position in 0..self.order.bucket_count() {
            let Some((number, submesh)) = self.order.at(position) else { continue };
            let bucket = &self.buckets.all[number];
            let (data, part) = (&self.materials.data[bucket.material.index()], bucket.mesh.part(bucket.part));
            let (material, shader) = (data.name.clone(), data.shader.info());
            let pass_tags = shader.passes.iter().map(|pass| pass.tag).collect();
            let (shader, arena) = (shader.name.clone(), self.meshes.data[part.mesh.index()].plot.arena);
            let (queue, level, material_index) = (data.queue, part.level, bucket.material.index());
            seats.insert(position, Seat { material, material_index, shader, queue, pass_tags, arena, submesh, level });
            let slots = self.buckets.members_of(number).map(|member| instance::object(member) as usize);
            positions.extend(slots.map(|slot| ((slot, bucket.part), position)));
        }
        let member = |(slot, &rows)| {
            let object: Object = self.renderers.objects[slot];
            let bounds = self.bounds.boxes.get(object.bounds as usize).copied().unwrap_or_default();
            Member { object, settings: self.renderers.settings[slot], rows, bounds }
        };
        Roster {
            identities: self.renderers.identities.clone(),
            members: transforms.iter().enumerate().map(member).collect(),
            seats,
            positions,
            chunks: self.statics.stand_ins().collect(),
            lods: self.lods.records.to_vec(),
        }
    }
}

impl Roster {
    pub fn slot_of(&self, Renderer(handle): Renderer) -> Result<usize> {
        self.identities.expect_kind(handle)?;
        let existed = self.identities.mirrored(handle).is_some();
        ensure!(existed, InvalidHandle, "the renderer did not exist at that draw: its handle was stale, or is newer");
        Ok(handle.index())
    }

    /// The slot that `selection` would draw a submesh from, which may be a chunk's, and its seat.
    pub fn seat(&self, slot: usize, submesh: usize, selection: Selection) -> Result<(usize, &Seat)> {
        let chunk = self.chunks.get(&(slot, submesh)).filter(|&&chunk| self.members[chunk].is_in(selection));
        let key @ (drawer, _) = chunk.map_or((slot, submesh), |&chunk| (chunk, 0));
        let Some(&position) = self.positions.get(&key) else {
            let count = (0..).take_while(|&submesh| self.positions.contains_key(&(slot, submesh))).count();
            fail!(InvalidArgument, "the renderer has {count} submeshes, so none is number {submesh}");
        };
        Ok((drawer, &self.seats[position]))
    }

    /// The material of a slot's submesh, given the triangles that it draws.
    pub fn material_of(&self, slot: usize, arena: u32, triangles: Submesh) -> Option<u32> {
        let positions = (0..).map_while(|submesh| self.positions.get(&(slot, submesh)));
        let mut seats = positions.map(|&position| &self.seats[position]);
        seats.find(|seat| (seat.arena, seat.submesh) == (arena, triangles)).map(|seat| seat.material_index)
    }

    /// The levels that a camera shows of a slot. What is no LOD group has the one level 0.
    pub fn levels(&self, slot: usize, camera: &Camera) -> Vec<u8> {
        let Member { object, rows, .. } = &self.members[slot];
        let Some(record) = Record::of(object, &self.lods) else { return vec![0] };
        let choice = record.choose(rows, camera.lod_eye);
        (0..record.level_count as u8).filter(|&level| choice.pixels(level) != 0).collect()
    }
}

impl Member {
    pub fn is_in(&self, selection: Selection) -> bool {
        selection.admits(&self.object)
    }

    /// Whether it is enabled, its layer, its rendering layers and its shadows.
    pub fn filtered(&self) -> (bool, u32, u32, ShadowCasting) {
        let Settings { enabled, layer, rendering_layers, shadows, .. } = self.settings;
        (enabled, layer.into(), rendering_layers, shadows)
    }
}
