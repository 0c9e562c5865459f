//! Static batching: which renderers are merged into which chunks.
//!
//! A chunk is a combined mesh along the world's axes, drawn by a renderer that no handle names. Its members share a
//! material, a vertex layout, everything that a filter reads, and a cell of a grid. They stay in their own buckets as
//! well, so a draw can select either them or their chunks. A change to a member builds its chunks again at the next
//! submit.

mod changes;
mod combine;
mod mesh_copies;

pub(crate) use changes::StaticChanges;

use std::collections::BTreeSet;
use std::iter::once;

use glam::{Mat4, Vec3, Vec4Swizzles};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::combine::Combined;
use self::mesh_copies::{Fetch, MeshCopies};
use super::Scene;
use super::batching::LAST_OPAQUE_QUEUE;
use super::geometry::VertexLayout;
use super::renderers::{MoveMemory, Renderer, RendererDesc, Role, Settings, Transform, relative_to, to_world};
use crate::base::{IndexPool, Result, Slots, origin_near};

/// As many as 16-bit indices reach. This also bounds the work of building a chunk again.
const CHUNK_VERTICES: u32 = u16::MAX as u32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ChunkKey {
    material: u32,
    layout: VertexLayout,
    /// The layer, the rendering layers and the shadow casting.
    filtered: [u32; 3],
    cell: [i32; 3],
}

struct ChunkMember {
    slot: u32,
    submesh: usize,
    /// At most this many.
    vertices: u32,
}

struct Chunk {
    key: ChunkKey,
    members: Vec<ChunkMember>,
    vertices: u32,
    /// Its renderer, and the bytes of its mesh.
    built: Option<(Renderer, u64)>,
}

#[derive(Default)]
pub(crate) struct StaticBatcher {
    chunks: Slots<Chunk>,
    numbers: IndexPool,
    by_key: FxHashMap<ChunkKey, SmallVec<[u32; 2]>>,
    /// The chunks of each merged renderer.
    homes: FxHashMap<u32, SmallVec<[u32; 2]>>,
    /// The chunks that must be built again.
    outdated: BTreeSet<u32>,
    pub chunk_count: u64,
    chunk_bytes: u64,
}

impl StaticBatcher {
    /// The combined meshes, and the CPU's copies of the meshes that they are made from.
    pub fn bytes(&self, scene: &Scene) -> u64 {
        self.chunk_bytes + scene.statics.mesh_copies.bytes
    }

    /// Each merged slot and submesh, with the slot of its chunk.
    pub fn stand_ins(&self) -> impl Iterator<Item = ((usize, usize), usize)> {
        let built = self.chunks.iter().filter_map(|(_, chunk)| Some((&chunk.members, chunk.built?.0.0.index())));
        built.flat_map(|(members, chunk)| {
            members.iter().map(move |member| ((member.slot as usize, member.submesh), chunk))
        })
    }

    fn join(&mut self, key: ChunkKey, member: ChunkMember) {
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

    /// Places the renderers that changed, and copies the meshes that their chunks will be built from.
    pub fn regroup(&mut self, scene: &mut Scene, fetch: Fetch) -> Result<()> {
        if std::mem::take(&mut scene.statics.requeued) && scene.statics.chunk_size.is_some() {
            for slot in 0..scene.renderers.settings.len() {
                if Self::can_merge(scene, slot) != (scene.renderers.settings[slot].role == Role::Merged) {
                    scene.statics.touched.insert(slot as u32);
                }
            }
        }
        if scene.statics.has_work() {
            self.regroup_touched(scene);
        }
        let changed = scene.statics.mesh_copies.follow_writes(&scene.writes);
        if !changed.is_empty() {
            let users =
                self.homes.iter().filter(|home| changed.contains(&scene.buckets.mesh_of(*home.0 as usize).index()));
            let chunks: Vec<_> = users.flat_map(|(_, chunks)| chunks).copied().collect();
            self.outdated.extend(chunks);
        }
        let members = self.outdated.iter().flat_map(|&number| &self.chunks[number].members);
        if !scene.statics.is_on() {
            scene.statics.mesh_copies = MeshCopies::default();
        }
        let meshes = members.map(|member| scene.buckets.mesh_of(member.slot as usize));
        scene.statics.mesh_copies.add(meshes, (&scene.meshes, &scene.writes), fetch)
    }

    fn regroup_touched(&mut self, scene: &mut Scene) {
        let (Self { homes, chunks, outdated, .. }, touched) = (&mut *self, std::mem::take(&mut scene.statics.touched));
        let left: BTreeSet<_> = touched.iter().filter_map(|slot| homes.remove(slot)).flatten().collect();
        for &number in &left {
            let chunk = &mut chunks[number];
            chunk.members.retain(|member| !touched.contains(&member.slot));
            chunk.vertices = chunk.members.iter().map(|member| member.vertices).sum();
        }
        outdated.extend(left);
        for slot in touched.into_iter().map(|slot| slot as usize) {
            // The slot of a destroyed renderer may have gone to an instancer since.
            if scene.renderers.settings[slot].role == Role::Instance {
                continue;
            }
            let role = if Self::can_merge(scene, slot) { Role::Merged } else { Role::Single };
            if std::mem::replace(&mut scene.renderers.settings[slot].role, role) != role {
                scene.write_object(slot);
            }
            if let Some(size) = scene.statics.chunk_size.filter(|_| role == Role::Merged) {
                self.place(scene, slot, size);
            }
        }
    }

    /// A box of its own says that a shader moves its vertices, most likely in object space. A link says that shaders
    /// tell it from the others.
    fn can_merge(scene: &Scene, slot: usize) -> bool {
        let Settings { is_static, enabled, own_bounds, .. } = scene.renderers.settings[slot];
        (scene.statics.chunk_size.is_some() && is_static && enabled && own_bounds.is_none())
            && scene.data.link(slot) == Default::default()
            && !scene.buckets.mesh_of(slot).is_lod_group()
            && scene.buckets.of(slot).all(|bucket| {
                let vertices = bucket.mesh.info().most_vertices_in(bucket.part);
                let arena = scene.meshes.arena_of(&bucket.mesh);
                (1..=CHUNK_VERTICES).contains(&vertices)
                    && scene.statics.merged_layout(arena.layout, arena.topology).is_some()
                    && scene.materials.data[bucket.material.index()].queue <= LAST_OPAQUE_QUEUE
            })
    }

    fn place(&mut self, scene: &Scene, slot: usize, chunk_size: f32) {
        let Settings { layer, rendering_layers, shadows, .. } = scene.renderers.settings[slot];
        let center = to_world(&scene.transforms.rows[slot], scene.box_of(slot)[0].xyz());
        let cell = (center / chunk_size).round().to_array().map(|place| place as i32);
        for bucket in scene.buckets.of(slot) {
            let layout = scene.meshes.arena_of(&bucket.mesh).layout;
            let filtered = [layer.into(), rendering_layers, shadows as u32];
            let (submesh, vertices) = (bucket.part, bucket.mesh.info().most_vertices_in(bucket.part));
            let key = ChunkKey { material: bucket.material.index(), layout, filtered, cell };
            self.join(key, ChunkMember { slot: slot as u32, submesh, vertices });
        }
    }

    /// Builds the chunks that are out of date. Those that a failure leaves are built by the next submit.
    pub fn build_chunks(&mut self, scene: &mut Scene, memory: &mut impl MoveMemory) -> Result<()> {
        while let Some(&number) = self.outdated.first() {
            if let Some((renderer, bytes)) = self.chunks[number].built.take() {
                scene.remove_renderer(renderer);
                self.chunk_count -= 1;
                self.chunk_bytes -= bytes;
            }
            match self.chunks[number].members.is_empty() {
                true => self.remove_chunk(number),
                false => self.build_chunk(scene, number, memory).map_err(|error| error.within("static batching"))?,
            }
            self.outdated.pop_first();
        }
        Ok(())
    }

    fn build_chunk(&mut self, scene: &mut Scene, number: u32, memory: &mut impl MoveMemory) -> Result<()> {
        let Chunk { key, members, .. } = &self.chunks[number];
        let mut combined = Combined::new(key.layout);
        let origin = origin_near(to_world(&scene.transforms.rows[members[0].slot as usize], Vec3::ZERO));
        for &ChunkMember { slot, submesh, .. } in members {
            let (mesh, rows) = (scene.buckets.mesh_of(slot as usize), &scene.transforms.rows[slot as usize]);
            let mirrored = scene.renderers.identities.is_mirrored(slot as usize);
            combined.add(
                scene.statics.mesh_copies.get(mesh),
                mesh.info(),
                submesh,
                &relative_to(rows, origin),
                mirrored,
            );
        }
        let ChunkMember { slot, submesh, .. } = members[0];
        let materials = [scene.buckets.of(slot as usize).nth(submesh).expect("it is in its buckets").material.clone()];
        let Settings { layer, rendering_layers, shadows, .. } = scene.renderers.settings[slot as usize];
        let mesh = combined.create(scene)?;
        let transform = Mat4::from_translation(origin);
        let desc = RendererDesc::new(&mesh, &materials, transform);
        let renderer = scene
            .create_renderers(once(RendererDesc { layer: layer.into(), rendering_layers, shadows, ..desc }), memory)?
            [0];

        let slot = renderer.0.index();
        scene.renderers.settings[slot].role = Role::Chunk;
        scene.write_object(slot);
        scene.renderers.identities.kill(slot);
        scene.transforms.set(slot, transform.rows());
        self.chunks[number].built = Some((renderer, combined.size()));
        self.chunk_count += 1;
        self.chunk_bytes += combined.size();
        Ok(())
    }
}
