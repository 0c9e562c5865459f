//! The peers' CPU work for a frame: update the bounds, cull eight spheres at a time, and sort the survivors by mesh.
//!
//! The sort is a counting sort whose counting was done at load, since each mesh's range has room for all its objects.
//! It writes straight into the mapped upload, which holds the instances and then the moves. Nothing is allocated.

use anyhow::Result;
use glam::Vec4;

use super::instances::{self, Draw, mesh_of};
use super::spheres::{Blocks, LANES, append, widen};
use super::upload::{self, Moves, WORDS_PER_MOVE};
use crate::frame::scene::{Frame, MESHES, Scene};

/// Blocks culled between two sorting steps, few enough that their survivors stay in the first-level cache.
const BATCH: usize = 128;

pub struct Culler {
    blocks: Blocks,
    object_count: usize,
    empty_draws: [Draw; MESHES],
}

/// What is left to record once the upload is written.
pub struct Prepared {
    pub draws: [Draw; MESHES],
    pub moves: Moves,
    /// How many bytes from the start of the upload the draws and a scatter read.
    pub upload_size: u32,
}

impl Culler {
    pub fn new(scene: &Scene) -> Result<Self> {
        Ok(Self {
            blocks: Blocks::new(scene, scene.transforms.iter().copied())?,
            object_count: scene.objects.len(),
            empty_draws: instances::empty_draws(scene),
        })
    }

    /// The size in bytes that the upload must have.
    pub fn upload_capacity(&self) -> u32 {
        (self.object_count * (1 + WORDS_PER_MOVE) * 4) as u32
    }

    /// Writes the frame's visible instances and its moves to `upload`.
    pub fn prepare(&mut self, frame: &Frame, upload: &mut [u32]) -> Prepared {
        let moves = upload::pack_moves(frame, upload, self.object_count);
        // SAFETY: `Blocks::new` found the processor features.
        let draws = unsafe {
            self.blocks.move_spheres(frame.movers, frame.transforms);
            self.cull_and_sort(&frame.camera.frustum_planes(), upload)
        };
        let upload_size = match moves {
            Moves::Scatter(scatter) => scatter.upload_size(),
            Moves::None | Moves::Copy { .. } => self.object_count as u32 * 4,
        };
        Prepared { draws, moves, upload_size }
    }

    #[target_feature(enable = "avx2,fma,popcnt")]
    fn cull_and_sort(&self, planes: &[Vec4; 6], sorted: &mut [u32]) -> [Draw; MESHES] {
        let planes = planes.map(widen);
        let mut ends = self.empty_draws.map(|draw| draw.first_instance);
        let mut survivors = [0; BATCH * LANES];
        for (spheres, instances) in self.blocks.spheres.chunks(BATCH).zip(self.blocks.instances.chunks(BATCH)) {
            let mut count = 0;
            for (spheres, &instances) in spheres.iter().zip(instances) {
                count += append(&mut survivors[count..], instances, spheres.in_view(&planes));
            }
            for &instance in &survivors[..count] {
                let end = &mut ends[mesh_of(instance)];
                sorted[*end as usize] = instance;
                *end += 1;
            }
        }
        let mut draws = self.empty_draws;
        for (draw, end) in draws.iter_mut().zip(ends) {
            draw.instance_count = end - draw.first_instance;
        }
        draws
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::scene::{Animation, bounding_sphere, is_in_view};

    #[test]
    fn each_draw_holds_exactly_its_meshes_objects_in_view() {
        let scene = Scene::new(5003);
        for mover_count in [0, 500, 5003] {
            let mut animation = Animation::new(&scene, mover_count);
            let frame = animation.frame(7.0);
            let mut culler = Culler::new(&scene).unwrap();
            let mut upload = vec![0; culler.upload_capacity() as usize / 4];
            let draws = culler.prepare(&frame, &mut upload).draws;

            let mut transforms = scene.transforms.clone();
            for (&object, &transform) in frame.movers.iter().zip(frame.transforms) {
                transforms[object as usize] = transform;
            }
            let planes = frame.camera.frustum_planes();
            let words = instances::instances(&scene);
            for (mesh, draw) in draws.iter().enumerate() {
                let expected = (0..scene.objects.len())
                    .filter(|&i| scene.objects[i].mesh == mesh && is_in_view(&planes, bounding_sphere(&transforms[i])))
                    .map(|i| words[i]);
                let found = &upload[draw.first_instance as usize..][..draw.instance_count as usize];
                assert_eq!(found, Vec::from_iter(expected));
            }
        }
    }
}
