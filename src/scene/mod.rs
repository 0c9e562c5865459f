//! The retained scene: meshes, materials, renderers and their buckets, and the writes that bring the GPU up to date.
//!
//! Every change is checked in full before any of it is applied. Changes pile up until a submit succeeds.

mod arenas;
mod bounds;
mod buckets;
mod buffer;
mod candidates;
mod clip_bounds;
mod clips;
mod combine;
mod defaults;
mod heap;
mod identities;
mod instancer;
mod lods;
mod log;
mod materials;
mod meshes;
mod moves;
mod object_data;
mod objects;
mod order;
mod poses;
mod records;
mod reload;
mod renderers;
mod rigs;
mod roster;
mod sampler;
mod skin;
mod sources;
mod statics;
mod store;
mod texture;
mod transform;
mod vertex;

pub use bounds::Bounds;
pub use buffer::Buffer;
pub(crate) use clips::check_bone_count;
pub use clips::{AnimationClip, ClipDesc, Playback};
pub use instancer::{InstanceValues, Instancer, InstancerDesc};
pub use lods::{LodGroupDesc, LodLevel};
pub use materials::Material;
pub(crate) use materials::{Binding, MaterialData};

pub use candidates::BatchingMode;
pub(crate) use candidates::{Candidate, Contents, LAST_OPAQUE_QUEUE};
pub(crate) use heap::Heap;
pub(crate) use log::{MoveBlock, MoveMemory};
pub(crate) use meshes::NewMesh;
pub use meshes::{IndexType, Indices, Mesh, MeshDesc, Submesh, Topology};
pub use object_data::ObjectUpload;
pub use objects::ShadowCasting;
pub(crate) use objects::{Selection, visible_renderer};
pub(crate) use order::{Batch, Form};
pub(crate) use poses::{Rows, to_world};
pub use records::ObjectBlock;
pub use renderers::{Renderer, RendererDesc};
pub(crate) use roster::{Member, Roster, Seat};
pub use sampler::{Filter, Sampler, Wrap};
pub use skin::SkinDesc;
pub(crate) use store::{Store, Upload};
pub(crate) use texture::TextureInfo;
pub use texture::{Texture, TextureDesc};
pub use transform::Transform;
pub(crate) use transform::check_transform;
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
    pub poses: poses::Poses,
    pub statics: statics::Statics,
    pub batching: BatchingMode,
    pub data: object_data::ObjectData,
    records: records::Records,
    rigs: rigs::Rigs,
    instancers: Slots<instancer::Flushed>,
    bounds: bounds::BoundsTable,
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
            poses: Default::default(),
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

    /// Whether anything waits to be uploaded but moves, object data, objects and members, which have ways of their own.
    pub fn has_writes(&self) -> bool {
        let mirrors = [
            self.bounds.boxes.is_dirty(),
            self.buckets.levels.is_dirty(),
            self.order.records.is_dirty(),
            self.lods.records.is_dirty(),
            self.materials.heap.records.is_dirty(),
            self.materials.bytes.is_dirty(),
            self.data.links.is_dirty(),
        ];
        mirrors.contains(&true) || !self.writes.is_empty()
    }

    /// Hands `write` each changed range as its store, its byte offset and its bytes. One store's ranges come
    /// together, and never overlap.
    pub fn for_each_write(&mut self, mut write: impl FnMut(Store, u64, Upload) -> Result<()>) -> Result<()> {
        store::write_mirror(Store::Bounds, &mut self.bounds.boxes, &mut write)?;
        store::write_mirror(Store::Buckets, &mut self.order.records, &mut write)?;
        store::write_mirror(Store::MaterialPages, &mut self.materials.bytes, &mut write)?;
        store::write_mirror(Store::TexturePages, &mut self.materials.heap.records, &mut write)?;
        store::write_mirror(Store::Levels, &mut self.buckets.levels, &mut write)?;
        store::write_mirror(Store::Lods, &mut self.lods.records, &mut write)?;
        store::write_mirror(Store::Links, &mut self.data.links, &mut write)?;
        self.writes.iter_mut().try_for_each(|(store, offset, upload)| write(store, offset, upload))
    }

    /// The writes and moves have reached the queue. `retire` gets the memory that the GPU has yet to copy from.
    pub fn mark_uploaded(&mut self, retire: impl FnMut(Box<dyn Staging>)) {
        self.renderers.log.restart();
        self.data.words.mark_uploaded();
        self.renderers.objects.mark_uploaded();
        self.buckets.members.mark_uploaded();
        self.materials.heap.arrivals.clear();
        if self.has_writes() {
            self.clear_writes();
            self.writes.drain().for_each(retire);
        }
    }

    #[inline(never)]
    fn clear_writes(&mut self) {
        self.bounds.boxes.mark_uploaded();
        self.buckets.levels.mark_uploaded();
        self.order.records.mark_uploaded();
        self.lods.records.mark_uploaded();
        self.materials.heap.records.mark_uploaded();
        self.materials.bytes.mark_uploaded();
        self.data.links.mark_uploaded();
    }
}
