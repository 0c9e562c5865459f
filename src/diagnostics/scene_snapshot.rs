//! A copy of all that culling reads of the scene, so that a capture can still answer once the scene has changed.

use rustc_hash::FxHashMap;

use crate::base::{Camera, Id, Result, Slots, ensure, fail, instance};
use crate::scene::{
    Identities, LodRecord, Object, Renderer, Rows, Scene, Selection, Settings, ShadowCasting, StaticBatcher, Submesh,
};

/// What the renderers of one bucket draw.
pub(crate) struct BucketSnapshot {
    pub material: String,
    material_index: u32,
    pub shader: String,
    pub queue: i32,
    pub pass_tags: Vec<Id>,
    pub arena: u32,
    /// Its offsets in the arena.
    pub submesh: Submesh,
    pub level: u8,
}

/// One object slot.
pub(crate) struct ObjectSnapshot {
    object: Object,
    settings: Settings,
    pub rows: Rows,
    pub bounds: [glam::Vec4; 2],
}

pub(crate) struct SceneSnapshot {
    identities: Identities,
    pub members: Vec<ObjectSnapshot>,
    /// By position in the order.
    buckets: Slots<BucketSnapshot>,
    /// By slot and submesh: its position, and the slot of any chunk that holds its triangles.
    positions: FxHashMap<(usize, usize), u32>,
    chunks: FxHashMap<(usize, usize), usize>,
    lods: Vec<LodRecord>,
}

impl SceneSnapshot {
    /// `transforms` has those of all slots.
    pub fn new(scene: &Scene, statics: &StaticBatcher, transforms: &[Rows]) -> Self {
        let (mut buckets, mut positions) = (Slots::default(), FxHashMap::default());
        for position in 0..scene.order.bucket_count() {
            let Some((number, submesh)) = scene.order.at(position) else { continue };
            let bucket = &scene.buckets.all[number];
            let (data, part) = (&scene.materials.data[bucket.material.index()], bucket.mesh.part(bucket.part));
            let (material, shader) = (data.name.clone(), data.shader.info());
            let pass_tags = shader.passes.iter().map(|pass| pass.tag).collect();
            let (shader, arena) = (shader.name.clone(), scene.meshes.data[part.mesh.index()].allocation.arena);
            let (queue, level, material_index) = (data.queue, part.level, bucket.material.index());
            buckets.insert(
                position,
                BucketSnapshot { material, material_index, shader, queue, pass_tags, arena, submesh, level },
            );
            let slots = scene.buckets.members_of(number).map(|member| instance::object(member) as usize);
            positions.extend(slots.map(|slot| ((slot, bucket.part), position)));
        }
        let member = |(slot, &rows)| {
            let object: Object = scene.renderers.objects[slot];
            let bounds = scene.bounds.boxes.get(object.bounds as usize).copied().unwrap_or_default();
            ObjectSnapshot { object, settings: scene.renderers.settings[slot], rows, bounds }
        };
        Self {
            identities: scene.renderers.identities.clone(),
            members: transforms.iter().enumerate().map(member).collect(),
            buckets,
            positions,
            chunks: statics.stand_ins().collect(),
            lods: scene.lods.records.to_vec(),
        }
    }

    pub fn slot_of(&self, Renderer(handle): Renderer) -> Result<usize> {
        self.identities.expect_kind(handle)?;
        let existed = self.identities.mirrored(handle).is_some();
        ensure!(existed, InvalidHandle, "the renderer did not exist at that draw: its handle was stale, or is newer");
        Ok(handle.index())
    }

    /// The slot that `selection` would draw a submesh from, which may be a chunk's, and its bucket.
    pub fn bucket(&self, slot: usize, submesh: usize, selection: Selection) -> Result<(usize, &BucketSnapshot)> {
        let chunk = self.chunks.get(&(slot, submesh)).filter(|&&chunk| self.members[chunk].is_in(selection));
        let key @ (drawer, _) = chunk.map_or((slot, submesh), |&chunk| (chunk, 0));
        let Some(&position) = self.positions.get(&key) else {
            let count = (0..).take_while(|&submesh| self.positions.contains_key(&(slot, submesh))).count();
            fail!(InvalidArgument, "the renderer has {count} submeshes, so none is number {submesh}");
        };
        Ok((drawer, &self.buckets[position]))
    }

    /// The material of a slot's submesh, given the triangles that it draws.
    pub fn material_of(&self, slot: usize, arena: u32, triangles: Submesh) -> Option<u32> {
        let positions = (0..).map_while(|submesh| self.positions.get(&(slot, submesh)));
        let mut buckets = positions.map(|&position| &self.buckets[position]);
        buckets.find(|bucket| (bucket.arena, bucket.submesh) == (arena, triangles)).map(|bucket| bucket.material_index)
    }

    /// The levels that a camera shows of a slot. What is no LOD group has the one level 0.
    pub fn levels(&self, slot: usize, camera: &Camera) -> Vec<u8> {
        let ObjectSnapshot { object, rows, .. } = &self.members[slot];
        let Some(record) = LodRecord::of(object, &self.lods) else { return vec![0] };
        let choice = record.choose(rows, camera.lod_eye);
        (0..record.level_count as u8).filter(|&level| choice.pixels(level) != 0).collect()
    }
}

impl ObjectSnapshot {
    pub fn is_in(&self, selection: Selection) -> bool {
        selection.admits(&self.object)
    }

    /// Whether it is enabled, its layer, its rendering layers and its shadows.
    pub fn filtered(&self) -> (bool, u32, u32, ShadowCasting) {
        let Settings { enabled, layer, rendering_layers, shadows, .. } = self.settings;
        (enabled, layer.into(), rendering_layers, shadows)
    }
}
