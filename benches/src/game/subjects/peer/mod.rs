//! The CPU side that the peers share: it keeps the scene, writes a frame's staging buffer, and plans what to record.
//!
//! Transforms stay on the GPU, and only the movers' are sent. Bones are sent only for the rigs that some view draws.
//! Textures are the layers of one array, and materials the elements of one buffer, so neither parts a draw.

mod batcher;
pub mod geometry;
mod grid;
pub mod pipelines;
pub mod plan;
mod world;

use anyhow::{Result, ensure};
use bytemuck::{bytes_of, cast_slice, cast_slice_mut};

use crate::frame::scene::{TEXTURE_SIZE, Transform, rows};
use crate::frame::subjects::instances::Draw;
use crate::frame::subjects::upload::{self, Moves, WORDS_PER_MOVE};
use crate::game::animation::{Events, Frame};
use crate::game::counts::BONES;
use crate::game::scene::Scene;
use batcher::Batcher;
use plan::{Plan, STAGED_ROW, Store, Upload};
use world::World;

/// The most objects that all views of a frame may draw together.
const MOST_INSTANCES: usize = 1 << 16;
/// More than the events of any frame take.
const EVENT_BYTES: usize = 1 << 17;

type Pose = [Transform; BONES];

pub struct Planner {
    world: World,
    batcher: Batcher,
    pub plan: Plan,
}

/// What a peer creates its buffers from.
pub struct Buffers {
    /// Each store with its first contents, in their order.
    pub stores: [(Store, Vec<u8>); 10],
    pub staging_size: u32,
}

impl Planner {
    pub fn new(scene: &Scene) -> Result<(Self, Buffers)> {
        let (ranges, [positions, attributes, indices]) = geometry::lay_out(scene.assets);
        let materials =
            scene.assets.materials.iter().flat_map(|material| {
                [bytes_of(&material.values), bytes_of(&[material.texture as u32, 0, 0, 0])].concat()
            });
        let transforms = Vec::from_iter(scene.objects.iter().map(|object| object.transform));
        let staged_sizes @ [instances, draws, moves, bones] = [
            MOST_INSTANCES * size_of::<u32>(),
            MOST_INSTANCES * size_of::<Draw>(),
            scene.movers.len().max(1) * WORDS_PER_MOVE * size_of::<u32>(),
            scene.rigs * size_of::<Pose>(),
        ];
        let stores = [
            (Store::Positions, positions),
            (Store::Attributes, attributes),
            (Store::Indices, indices),
            (Store::Instances, vec![0; instances]),
            (Store::Draws, vec![0; draws]),
            (Store::Moves, vec![0; moves]),
            (Store::Transforms, cast_slice(&transforms).into()),
            (Store::Bones, vec![0; bones]),
            (Store::Materials, materials.collect()),
            (Store::Lights, bytes_of(&scene.lights).into()),
        ];
        let planner = Self { world: World::new(scene)?, batcher: Batcher::new(scene, ranges), plan: Plan::default() };
        Ok((planner, Buffers { stores, staging_size: (staged_sizes.iter().sum::<usize>() + EVENT_BYTES) as u32 }))
    }

    /// Writes the staging buffer, which it never reads, and makes `plan` anew.
    pub fn prepare(&mut self, frame: &Frame, words: &mut [u32]) -> Result<()> {
        let Self { world, batcher, plan } = self;
        plan.clear();
        world.move_objects(frame.movers, frame.transforms);
        let mut staging = Staging::with_moves(frame, words, plan);
        if let Some(events) = &frame.events {
            world.replace_objects(events);
            for (store, offset, bytes) in batcher.apply(events).parts(events.mesh) {
                staging.write(store, offset, bytes);
            }
            staging.write_events(events);
        }

        batcher.batch(world, frame, staging.plan);
        let (instances, draws) = (&batcher.commands.instances, &batcher.commands.draws);
        ensure!(instances.len() <= MOST_INSTANCES, "the views draw {} objects", instances.len());
        staging.write(Store::Instances, 0, cast_slice(instances));
        staging.write(Store::Draws, 0, cast_slice(draws));
        let poses: &mut [Pose] = cast_slice_mut(staging.upload(Store::Bones, 0, frame.bones.len() * size_of::<Pose>()));
        for ((pose, bones), _) in poses.iter_mut().zip(frame.bones).zip(&batcher.seen_rigs).filter(|(_, seen)| **seen) {
            pose.iter_mut().zip(bones).for_each(|(bone, &matrix)| *bone = rows(matrix));
        }
        Ok(())
    }
}

/// Fills the staging buffer from its start, and notes in the plan where each part must go.
struct Staging<'a> {
    bytes: &'a mut [u8],
    end: usize,
    plan: &'a mut Plan,
}

impl<'a> Staging<'a> {
    /// The moves come first, since the scatter counts from the start of the buffer.
    fn with_moves(frame: &Frame, words: &'a mut [u32], plan: &'a mut Plan) -> Self {
        let moves = upload::pack_moves(frame.movers, frame.transforms, words, 0);
        let mut staging = Self { bytes: cast_slice_mut(words), end: 0, plan };
        match moves {
            Moves::None => {}
            Moves::Copy { target, size, .. } => _ = staging.upload(Store::Transforms, target, size as usize),
            Moves::Scatter(scatter) => {
                staging.upload(Store::Moves, 0, scatter.upload_size() as usize);
                staging.plan.scatter = Some(scatter);
            }
        }
        staging
    }

    /// The new objects' transforms, the lights and the texture.
    fn write_events(&mut self, events: &Events) {
        let transforms = events.spawned.map(|object| object.transform);
        self.write(Store::Transforms, (events.first_replaced * size_of::<Transform>()) as u32, cast_slice(&transforms));
        self.write(Store::Lights, 0, events.lights.bytes());
        self.plan.texture = Some((self.end as u32, events.slot as u32));
        for row in events.texture.chunks(TEXTURE_SIZE as usize).map(<[_]>::as_flattened) {
            self.take(STAGED_ROW as usize * 4)[..row.len()].copy_from_slice(row);
        }
    }

    fn write(&mut self, store: Store, target: u32, bytes: &[u8]) {
        self.upload(store, target, bytes.len()).copy_from_slice(bytes);
    }

    /// Gives the next `size` bytes, a multiple of 4, which are then copied to offset `target` of a store.
    fn upload(&mut self, store: Store, target: u32, size: usize) -> &mut [u8] {
        self.plan.uploads.extend((size > 0).then_some(Upload {
            source: self.end as u32,
            store,
            target,
            size: size as u32,
        }));
        self.take(size)
    }

    fn take(&mut self, size: usize) -> &mut [u8] {
        self.end += size;
        &mut self.bytes[self.end - size..self.end]
    }
}
