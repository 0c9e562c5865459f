//! The retained scene: meshes, materials, renderers and their buckets, and the writes that bring the GPU up to date.
//!
//! Every change is checked in full before any of it is applied. Changes pile up until a submit succeeds.

mod animation;
mod batching;
mod buffer;
mod geometry;
mod materials;
mod object_data;
mod renderers;
mod sampler;
mod static_batching;
mod store;
mod texture;

pub(crate) use animation::check_bone_count;
pub use animation::{AnimationClip, AnimationClipDesc, Playback, SkinDesc};
pub use batching::BatchingMode;
pub(crate) use batching::{Batch, BucketContents, Candidate, GeometryKey, LAST_OPAQUE_QUEUE};
pub use buffer::Buffer;
pub use geometry::{
    Bounds, IndexType, Indices, LodGroupDesc, LodLevel, Mesh, MeshDesc, Semantic, Submesh, Topology, VertexAttribute,
    VertexFormat,
};
pub(crate) use geometry::{JOINTS, LodRecord, NewMesh, VERTEX_DEFAULTS, VertexLayout};
pub use materials::Material;
pub(crate) use materials::{Binding, Heap, MaterialData};
pub use object_data::{ObjectBlock, ObjectUpload};
pub(crate) use renderers::{
    GROUP_SIZE, Grouping, Identities, Instancers, MoveBlock, MoveMemory, NODE_SIZE, Object, Renderers, Rows, Selection,
    Settings, check_transform, relative_to, to_world, visible_renderer,
};
pub use renderers::{InstanceValues, Instancer, InstancerDesc, Renderer, RendererDesc, ShadowCasting, Transform};
pub use sampler::{Filter, Sampler, Wrap};
pub(crate) use static_batching::StaticBatcher;
pub(crate) use store::Store;
pub(crate) use texture::TextureInfo;
pub use texture::{Texture, TextureDesc};

use std::sync::Arc;

use self::animation::{Clips, Rigs};
use self::batching::{Buckets, Order};
use self::geometry::{BoundsTable, Lods, Meshes};
use self::materials::Materials;
use self::object_data::{ObjectData, Records};
use self::renderers::{SpatialGroups, TransformCopy};
use self::static_batching::StaticChanges;
use self::store::Writes;
use crate::base::{Kind, Limits, Owner, Result, Staging, Table};
use crate::shader::Shader;

pub(crate) struct Scene {
    pub owner: Arc<Owner>,
    pub limits: Limits,
    pub meshes: Meshes,
    pub materials: Materials,
    pub renderers: Renderers,
    pub buckets: Buckets,
    pub order: Order,
    pub groups: SpatialGroups,
    pub transforms: TransformCopy,
    pub statics: StaticChanges,
    pub batching: BatchingMode,
    pub data: ObjectData,
    records: Records,
    rigs: Rigs,
    pub clips: Clips,
    pub bounds: BoundsTable,
    pub lods: Lods,
    pub writes: Writes,
}

impl Scene {
    pub fn new(owner: Arc<Owner>, limits: Limits) -> Self {
        let mut writes = Writes::default();
        writes.add(Store::VertexDefaults, 0, bytemuck::bytes_of(&VERTEX_DEFAULTS).to_vec());
        Self {
            renderers: Renderers::new(owner.number),
            data: ObjectData::new(&limits),
            materials: Materials::new(owner.clone(), limits),
            owner,
            limits,
            writes,
            meshes: Default::default(),
            buckets: Default::default(),
            order: Default::default(),
            groups: Default::default(),
            transforms: Default::default(),
            statics: Default::default(),
            batching: Default::default(),
            records: Default::default(),
            rigs: Default::default(),
            clips: Default::default(),
            bounds: Default::default(),
            lods: Default::default(),
        }
    }

    /// Forgets a resource that nothing refers to any more.
    pub fn free(&mut self, kind: Kind, index: u32) {
        match kind {
            Kind::Mesh => self.free_mesh(index),
            Kind::Material => self.materials.free(index),
            Kind::Shader => self.materials.free_shader(index),
            Kind::Texture => drop(self.materials.heap.exported.remove(&index)),
            Kind::AnimationClip => {
                self.clips.free(index, &mut self.data);
                self.rigs.clip_bounds.forget_clip(index);
            }
            Kind::Buffer => self.writes.discard(Store::Buffer(index)),
            _ => {}
        }
    }

    pub fn set_batching_mode(&mut self, mode: BatchingMode) {
        self.batching = mode;
        self.materials.follow_batching_mode(mode);
    }

    pub fn reload_shader(&mut self, origin: &Shader, version: Shader) -> Result<()> {
        self.materials.reload(origin, version).map(|new_slots| self.buckets.materials_moved(&new_slots))
    }

    /// Brings the order up to date with the buckets and the materials. It does nothing where nothing changed.
    #[inline]
    pub fn update_order(&mut self) {
        if !(self.buckets.changes.is_empty() && self.materials.rekeyed.is_empty()) {
            self.statics.requeued |= self.order.update(&mut self.buckets, &mut self.materials, &self.meshes);
        }
    }

    /// Brings the bounding boxes of the rigs up to date, and finds the renderers of reshaped meshes.
    #[inline]
    pub fn update_bounds(&mut self) {
        if !self.bounds.reshaped.is_empty() {
            self.bounds.resized.extend(self.bounds.reshaped.drain().flat_map(|mesh| self.buckets.renderers_of(mesh)));
        }
        if self.rigs.has_changes() {
            self.rigs.measure((&self.meshes, &self.buckets), &self.data, &mut self.bounds);
        }
    }

    /// Every array that has a copy on the CPU.
    #[inline]
    pub fn tables(&mut self) -> [(Store, Table<'_>); 13] {
        [
            (Store::ObjectData, self.data.words.table()),
            (Store::Links, self.data.links.table()),
            (Store::Objects, self.renderers.objects.table()),
            (Store::Bounds, self.bounds.boxes.table()),
            (Store::Members, self.buckets.members.table()),
            (Store::Levels, self.buckets.levels.table()),
            (Store::Memberships, self.buckets.memberships.by_slot.table()),
            (Store::Parts, self.buckets.memberships.parts.table()),
            (Store::Buckets, self.order.records.table()),
            (Store::CommandPositions, self.order.command_positions.table()),
            (Store::MaterialPages, self.materials.bytes.table()),
            (Store::TexturePages, self.materials.heap.records.table()),
            (Store::Lods, self.lods.records.table()),
        ]
    }

    /// The writes and moves have reached the queue. `retire` gets the memory that the GPU has yet to copy from.
    pub fn mark_uploaded(&mut self, retire: impl FnMut(Box<dyn Staging>)) {
        self.tables().iter_mut().for_each(|(_, table)| table.mark_uploaded());
        self.renderers.log.restart();
        self.bounds.resized.clear();
        self.groups.mark_uploaded();
        self.materials.heap.arrivals.clear();
        if !self.writes.is_empty() {
            self.writes.drain().for_each(retire);
        }
    }
}
