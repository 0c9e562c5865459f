//! The retained scene: meshes, materials, renderers and their buckets, and the writes that bring the GPU up to date.
//!
//! Every change is checked in full before any of it is applied. Changes pile up until a submit succeeds.

mod arenas;
mod binding;
mod bounds;
mod buckets;
mod buffer;
mod candidates;
mod clip_bounds;
mod clips;
mod combine;
mod defaults;
mod groups;
mod heap;
mod identities;
mod instancer;
mod lods;
mod log;
mod materials;
mod memberships;
mod meshes;
mod moves;
mod object_data;
mod objects;
mod order;
mod records;
mod reload;
mod renderers;
mod rigs;
mod roster;
mod sampler;
mod skin;
mod sources;
mod spawn;
mod statics;
mod store;
mod texture;
mod transform;
mod transforms;
mod vertex;

pub(crate) use binding::Binding;
pub use bounds::Bounds;
pub use buffer::Buffer;
pub(crate) use clips::check_bone_count;
pub use clips::{AnimationClip, AnimationClipDesc, Playback};
pub use instancer::{InstanceValues, Instancer, InstancerDesc};
pub use lods::{LodGroupDesc, LodLevel};
pub use materials::Material;
pub(crate) use materials::MaterialData;

pub use candidates::BatchingMode;
pub(crate) use candidates::{Candidate, Contents, LAST_OPAQUE_QUEUE};
pub(crate) use groups::{GROUP_SIZE, Grouping, NODE_SIZE};
pub(crate) use heap::Heap;
pub(crate) use log::{MoveBlock, MoveMemory};
pub(crate) use meshes::NewMesh;
pub use meshes::{IndexType, Indices, Mesh, MeshDesc, Submesh, Topology};
pub use object_data::ObjectUpload;
pub use objects::ShadowCasting;
pub(crate) use objects::{Selection, visible_renderer};
pub(crate) use order::{Batch, Form};
pub use records::ObjectBlock;
pub use renderers::{Renderer, RendererDesc};
pub(crate) use roster::{Member, Roster, Seat};
pub use sampler::{Filter, Sampler, Wrap};
pub use skin::SkinDesc;
use store::Table;
pub(crate) use store::{Store, Upload};
pub(crate) use texture::TextureInfo;
pub use texture::{Texture, TextureDesc};
pub use transform::Transform;
pub(crate) use transform::check_transform;
pub(crate) use transforms::{Rows, relative_to, to_world};
pub(crate) use vertex::{JOINTS, VERTEX_DEFAULTS, VertexLayout};
pub use vertex::{Semantic, VertexAttribute, VertexFormat};

use std::sync::Arc;

use crate::base::{Kind, Limits, Owner, Result, Slots, Staging};

pub(crate) struct Scene {
    pub owner: Arc<Owner>,
    pub limits: Limits,
    pub meshes: meshes::Meshes,
    pub materials: materials::Materials,
    pub renderers: renderers::Renderers,
    pub buckets: buckets::Buckets,
    pub order: order::Order,
    pub groups: groups::Groups,
    pub transforms: transforms::TransformCopy,
    pub statics: statics::Statics,
    pub batching: BatchingMode,
    pub data: object_data::ObjectData,
    records: records::Records,
    rigs: rigs::Rigs,
    instancers: Slots<instancer::Flushed>,
    pub bounds: bounds::BoundsTable,
    lods: lods::Lods,
    writes: store::Writes,
}

impl Scene {
    pub fn new(owner: Arc<Owner>, limits: Limits) -> Self {
        let mut writes = store::Writes::default();
        writes.add(Store::VertexDefaults, 0, bytemuck::bytes_of(&VERTEX_DEFAULTS).to_vec());
        Self {
            renderers: renderers::Renderers::new(owner.number),
            data: object_data::ObjectData::new(&limits),
            materials: materials::Materials::new(limits.bindless_textures),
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
            instancers: Default::default(),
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
            Kind::AnimationClip => self.free_clip(index),
            Kind::Instancer => self.free_instancer(index),
            Kind::Buffer => self.writes.discard(Store::Buffer(index)),
            _ => {}
        }
    }

    /// The tables that are uploaded range by range. Those that change all over go through a log instead.
    fn mirrors(&mut self) -> [(Store, &mut dyn Table); 9] {
        [
            (Store::Bounds, &mut self.bounds.boxes),
            (Store::Buckets, &mut self.order.records),
            (Store::CommandPositions, &mut self.order.command_positions),
            (Store::Parts, &mut self.buckets.memberships.parts),
            (Store::MaterialPages, &mut self.materials.bytes),
            (Store::TexturePages, &mut self.materials.heap.records),
            (Store::Levels, &mut self.buckets.levels),
            (Store::Lods, &mut self.lods.records),
            (Store::Links, &mut self.data.links),
        ]
    }

    /// Whether `for_each_write` has anything.
    #[inline]
    pub fn has_writes(&mut self) -> bool {
        self.mirrors().iter().any(|(_, table)| table.has_changes()) || !self.writes.is_empty()
    }

    /// Hands `write` each changed range of those tables, and of meshes, textures and buffers, as its store, its byte
    /// offset and its bytes. One store's ranges come together, and never overlap.
    pub fn for_each_write(&mut self, mut write: impl FnMut(Store, u64, Upload) -> Result<()>) -> Result<()> {
        for (store, table) in self.mirrors() {
            table.for_each_change(&mut |offset, bytes| write(store, offset, Upload::Bytes(bytes)))?;
        }
        self.writes.iter_mut().try_for_each(|(store, offset, upload)| write(store, offset, upload))
    }

    /// The writes and moves have reached the queue. `retire` gets the memory that the GPU has yet to copy from.
    pub fn mark_uploaded(&mut self, retire: impl FnMut(Box<dyn Staging>)) {
        self.renderers.log.restart();
        self.data.words.mark_uploaded();
        self.renderers.objects.mark_uploaded();
        self.buckets.members.mark_uploaded();
        self.buckets.memberships.by_slot.mark_uploaded();
        self.bounds.resized.clear();
        self.groups.mark_uploaded();
        self.materials.heap.arrivals.clear();
        if self.has_writes() {
            self.mirrors().into_iter().for_each(|(_, table)| table.forget_changes());
            self.writes.drain().for_each(retire);
        }
    }
}
