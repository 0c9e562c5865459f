//! Static batching: which renderers are merged into which chunks.
//!
//! A chunk is a combined mesh along the world's axes, drawn by a renderer that no handle names. Its members share a
//! material, a vertex layout, everything that a filter reads, and a cell of a grid. They stay in their own buckets as
//! well, so a draw can select either them or their chunks. A change to a member builds its chunks again at the next
//! submit.

use std::collections::BTreeSet;
use std::iter::once;

use glam::{Mat4, Vec3, Vec4Swizzles};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::combine::{Combined, chunk_layout};
use super::objects::{Role, Settings};
use super::sources::{Fetch, Sources};
use super::transforms::{relative_to, to_world};
use super::{JOINTS, LAST_OPAQUE_QUEUE, MoveMemory, Renderer, RendererDesc, Scene, Topology, Transform, VertexLayout};
use crate::base::{IndexPool, Result, Slots, ensure, origin_near};

/// As many as 16-bit indices reach. This also bounds the work of building a chunk again.
const CHUNK_VERTICES: u32 = u16::MAX as u32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    material: u32,
    layout: VertexLayout,
    /// The layer, the rendering layers and the shadow casting.
    filtered: [u32; 3],
    cell: [i32; 3],
}

struct Member {
    slot: u32,
    submesh: usize,
    /// At most this many.
    vertices: u32,
}

struct Chunk {
    key: Key,
    members: Vec<Member>,
    vertices: u32,
    /// Its renderer, and the bytes of its mesh.
    built: Option<(Renderer, u64)>,
}

#[derive(Default)]
pub(crate) struct Statics {
    /// The side of a cell, while static batching is on.
    chunk_size: Option<f32>,
    chunks: Slots<Chunk>,
    numbers: IndexPool,
    by_key: FxHashMap<Key, SmallVec<[u32; 2]>>,
    /// The chunks of each merged renderer.
    homes: FxHashMap<u32, SmallVec<[u32; 2]>>,
    /// Slots that must be placed again, and chunks that must be built again.
    touched: BTreeSet<u32>,
    outdated: BTreeSet<u32>,
    /// A material's queue may have changed.
    pub(super) requeued: bool,
    pub(super) sources: Sources,
    pub chunk_count: u64,
    chunk_bytes: u64,
}

impl Statics {
    pub(super) fn is_on(&self) -> bool {
        self.chunk_size.is_some()
    }

    /// Notes a change to a slot that has, or had, these settings.
    #[inline]
    pub(super) fn touch(&mut self, slot: u32, settings: &Settings) {
        if self.chunk_size.is_some() && settings.is_static {
            self.touched.insert(slot);
        }
    }

    /// The layout that such meshes would be merged into, while static batching is on.
    pub fn merged_layout(&self, layout: VertexLayout, topology: Topology) -> Option<VertexLayout> {
        (self.chunk_size.is_some() && topology == Topology::Triangles && layout[JOINTS].is_none())
            .then(|| chunk_layout(layout))
    }

    pub fn has_work(&self) -> bool {
        !self.touched.is_empty()
    }

    /// The combined meshes, and the CPU's copies of the meshes that they are made from.
    pub fn bytes(&self) -> u64 {
        self.chunk_bytes + self.sources.bytes
    }

    /// Each merged slot and submesh, with the slot of its chunk.
    pub(super) fn stand_ins(&self) -> impl Iterator<Item = ((usize, usize), usize)> {
        let built = self.chunks.iter().filter_map(|(_, chunk)| Some((&chunk.members, chunk.built?.0.0.index())));
        built.flat_map(|(members, chunk)| {
            members.iter().map(move |member| ((member.slot as usize, member.submesh), chunk))
        })
    }

    fn join(&mut self, key: Key, member: Member) {
        let numbers = self.by_key.entry(key).or_default();
        let has_room = |&number: &u32| self.chunks[number].vertices + member.vertices <= CHUNK_VERTICES;
        let number = numbers.iter().copied().rfind(has_room).unwrap_or_else(|| {
            let number = self.numbers.take();
            self.chunks.insert(number, Chunk { key, members: Vec::new(), vertices: 0, built: None });
            numbers.push(number);
            number
        });
        self.homes.entry(member.slot).or_default().push(number);
        self.outdated.insert(number);
        self.chunks[number].vertices += member.vertices;
        self.chunks[number].members.push(member);
    }

    fn remove_chunk(&mut self, number: u32) {
        let key = self.chunks.remove(number).expect("the chunk exists").key;
        self.numbers.give(number);
        self.by_key.entry(key).or_default().retain(|other| *other != number);
        if self.by_key[&key].is_empty() {
            self.by_key.remove(&key);
        }
    }
}

impl Scene {
    pub fn set_static_batching(&mut self, chunk_size: Option<f32>) -> Result<()> {
        if let Some(size) = chunk_size {
            ensure!(size > 0.0 && size.is_finite(), InvalidArgument, "the chunk size is {size}, not a positive number");
        }
        if std::mem::replace(&mut self.statics.chunk_size, chunk_size) != chunk_size {
            let statics = (0..).zip(&self.renderers.settings).filter(|(_, settings)| settings.is_static);
            self.statics.touched.extend(statics.map(|(slot, _)| slot));
        }
        Ok(())
    }

    /// Places the renderers that changed, and copies the meshes that their chunks will be built from.
    pub fn regroup_statics(&mut self, fetch: Fetch) -> Result<()> {
        if std::mem::take(&mut self.statics.requeued) && self.statics.chunk_size.is_some() {
            for slot in 0..self.renderers.settings.len() {
                if self.can_merge(slot) != (self.renderers.settings[slot].role == Role::Merged) {
                    self.statics.touched.insert(slot as u32);
                }
            }
        }
        if self.statics.has_work() {
            self.regroup_touched();
        }
        let mut sources = std::mem::take(&mut self.statics.sources);
        let changed = sources.follow_writes(self);
        if !changed.is_empty() {
            let users =
                self.statics.homes.iter().filter(|home| changed.contains(&self.mesh_of(*home.0 as usize).index()));
            let chunks: Vec<_> = users.flat_map(|(_, chunks)| chunks).copied().collect();
            self.statics.outdated.extend(chunks);
        }
        let members = self.statics.outdated.iter().flat_map(|&number| &self.statics.chunks[number].members);
        let result = sources.add(members.map(|member| self.mesh_of(member.slot as usize)), self, fetch);
        self.statics.sources = if self.statics.chunk_size.is_some() { sources } else { Sources::default() };
        result
    }

    fn regroup_touched(&mut self) {
        let Statics { touched, homes, chunks, outdated, .. } = &mut self.statics;
        let touched = std::mem::take(touched);
        let left: BTreeSet<_> = touched.iter().filter_map(|slot| homes.remove(slot)).flatten().collect();
        for &number in &left {
            let chunk = &mut chunks[number];
            chunk.members.retain(|member| !touched.contains(&member.slot));
            chunk.vertices = chunk.members.iter().map(|member| member.vertices).sum();
        }
        outdated.extend(left);
        for slot in touched.into_iter().map(|slot| slot as usize) {
            // The slot of a destroyed renderer may have gone to an instancer since.
            if self.renderers.settings[slot].role == Role::Instance {
                continue;
            }
            let role = if self.can_merge(slot) { Role::Merged } else { Role::Single };
            if std::mem::replace(&mut self.renderers.settings[slot].role, role) != role {
                self.write_object(slot);
            }
            if let Some(size) = self.statics.chunk_size.filter(|_| role == Role::Merged) {
                self.place(slot, size);
            }
        }
    }

    /// A box of its own says that a shader moves its vertices, most likely in object space. A link says that shaders
    /// tell it from the others.
    fn can_merge(&self, slot: usize) -> bool {
        let Settings { is_static, enabled, own_bounds, .. } = self.renderers.settings[slot];
        (self.statics.chunk_size.is_some() && is_static && enabled && own_bounds.is_none())
            && self.data.link(slot) == Default::default()
            && !self.mesh_of(slot).is_lod_group()
            && self.buckets.of(slot).all(|bucket| {
                let vertices = bucket.mesh.info().most_vertices_in(bucket.part);
                let arena = self.arena_of(&bucket.mesh);
                (1..=CHUNK_VERTICES).contains(&vertices)
                    && self.statics.merged_layout(arena.layout, arena.topology).is_some()
                    && self.materials.data[bucket.material.index()].queue <= LAST_OPAQUE_QUEUE
            })
    }

    fn place(&mut self, slot: usize, chunk_size: f32) {
        let Settings { layer, rendering_layers, shadows, .. } = self.renderers.settings[slot];
        let center = to_world(&self.transforms.rows[slot], self.box_of(slot)[0].xyz());
        let cell = (center / chunk_size).round().to_array().map(|place| place as i32);
        for bucket in self.buckets.of(slot) {
            let layout = self.arena_of(&bucket.mesh).layout;
            let filtered = [layer.into(), rendering_layers, shadows as u32];
            let (submesh, vertices) = (bucket.part, bucket.mesh.info().most_vertices_in(bucket.part));
            let key = Key { material: bucket.material.index(), layout, filtered, cell };
            self.statics.join(key, Member { slot: slot as u32, submesh, vertices });
        }
    }

    /// Builds the chunks that are out of date. Those that a failure leaves are built by the next submit.
    pub fn build_chunks(&mut self, memory: &mut impl MoveMemory) -> Result<()> {
        while let Some(&number) = self.statics.outdated.first() {
            if let Some((renderer, bytes)) = self.statics.chunks[number].built.take() {
                self.remove_renderer(renderer);
                self.statics.chunk_count -= 1;
                self.statics.chunk_bytes -= bytes;
            }
            match self.statics.chunks[number].members.is_empty() {
                true => self.statics.remove_chunk(number),
                false => self.build_chunk(number, memory).map_err(|error| error.within("static batching"))?,
            }
            self.statics.outdated.pop_first();
        }
        Ok(())
    }

    fn build_chunk(&mut self, number: u32, memory: &mut impl MoveMemory) -> Result<()> {
        let Chunk { key, members, .. } = &self.statics.chunks[number];
        let mut combined = Combined::new(key.layout);
        let origin = origin_near(to_world(&self.transforms.rows[members[0].slot as usize], Vec3::ZERO));
        for &Member { slot, submesh, .. } in members {
            let (mesh, rows) = (self.mesh_of(slot as usize), &self.transforms.rows[slot as usize]);
            let mirrored = self.renderers.identities.is_mirrored(slot as usize);
            combined.add(self.statics.sources.get(mesh), mesh.info(), submesh, &relative_to(rows, origin), mirrored);
        }
        let Member { slot, submesh, .. } = members[0];
        let materials = [self.buckets.of(slot as usize).nth(submesh).expect("it is seated").material.clone()];
        let Settings { layer, rendering_layers, shadows, .. } = self.renderers.settings[slot as usize];
        let mesh = combined.create(self)?;
        let transform = Mat4::from_translation(origin);
        let desc = RendererDesc::new(&mesh, &materials, transform);
        let renderer = self
            .create_renderers(once(RendererDesc { layer: layer.into(), rendering_layers, shadows, ..desc }), memory)?
            [0];

        let slot = renderer.0.index();
        self.renderers.settings[slot].role = Role::Chunk;
        self.write_object(slot);
        self.renderers.identities.kill(slot);
        self.transforms.set(slot, transform.rows());
        self.statics.chunks[number].built = Some((renderer, combined.size()));
        self.statics.chunk_count += 1;
        self.statics.chunk_bytes += combined.size();
        Ok(())
    }
}
