//! The peers' CPU work where objects can change: update bounds, cull eight at a time, and sort the survivors by mesh.
//!
//! The sort is a counting sort whose counts are kept up to date, since each mesh's range has room for all its objects.
//! It writes straight into the mapped upload, which holds the instances and then the moves. Nothing is allocated.

use std::mem;

use anyhow::{Context, Result};
use glam::Vec4;

use super::cull::{Cull, Draws, Prepared};
use super::instances::{self, Draw, mesh_of};
use super::spheres::{Blocks, LANES, append, widen};
use super::upload::{self, Moves, WORDS_PER_MOVE};
use crate::frame::scene::{Frame, MESHES, Scene};

/// Blocks culled between two sorting steps, few enough that their survivors stay in the first-level cache.
const BATCH: usize = 128;

pub struct Culler {
    blocks: Blocks,
    object_count: usize,
    /// Each has all its mesh's objects.
    full_draws: [Draw; MESHES],
}

impl Cull for Culler {
    fn new(scene: &Scene) -> Result<Self> {
        Ok(Self {
            blocks: Blocks::new(instances::instances(scene), scene.transforms.iter().copied())?,
            object_count: scene.objects.len(),
            full_draws: *instances::full_draws(scene).as_array().context("it needs the usual number of meshes")?,
        })
    }

    fn upload_capacity(&self) -> u32 {
        (self.object_count * (1 + WORDS_PER_MOVE) * 4) as u32
    }

    fn prepare(&mut self, frame: &Frame, upload: &mut [u32]) -> Prepared {
        self.replace_objects(frame);
        let moves = upload::pack_moves(frame.movers, frame.transforms, upload, self.object_count);
        // SAFETY: `Blocks::new` found the processor features.
        let draws = unsafe {
            self.blocks.move_spheres(frame.movers, frame.transforms);
            self.cull_and_sort(&frame.camera.frustum_planes(), upload)
        };
        let upload_size = match moves {
            Moves::Scatter(scatter) => scatter.upload_size(),
            Moves::None | Moves::Copy { .. } => self.object_count as u32 * 4,
        };
        Prepared { draws: Draws::Few(draws), moves, upload_size }
    }
}

impl Culler {
    /// A new object takes the slot of one that has just gone, and gets its transform as a mover does.
    fn replace_objects(&mut self, frame: &Frame) {
        let words = self.blocks.instances.as_flattened_mut();
        for (&number, &object) in frame.movers.iter().zip(frame.replacements) {
            let old = mem::replace(&mut words[number as usize], instances::instance(number, object));
            self.full_draws[mesh_of(old)].instance_count -= 1;
            self.full_draws[object.mesh].instance_count += 1;
        }
        let mut end = 0;
        for draw in &mut self.full_draws {
            (draw.first_instance, end) = (end, end + draw.instance_count);
        }
    }

    #[target_feature(enable = "avx2,fma,popcnt")]
    fn cull_and_sort(&self, planes: &[Vec4; 6], sorted: &mut [u32]) -> [Draw; MESHES] {
        let planes = planes.map(widen);
        let mut ends = self.full_draws.map(|draw| draw.first_instance);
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
        let mut draws = self.full_draws;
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
        let moving = [0, 500, 5003].map(|count| Animation::new(&scene, count));
        for mut animation in moving.into_iter().chain([Animation::replacing(&scene, 500)]) {
            let frame = animation.frame(7.0);
            let mut culler = Culler::new(&scene).unwrap();
            let mut upload = vec![0; culler.upload_capacity() as usize / 4];
            let Draws::Few(draws) = culler.prepare(&frame, &mut upload).draws else { panic!("it made a multi-draw") };

            let (mut objects, mut transforms) = (scene.objects.clone(), scene.transforms.clone());
            for (&number, &object) in frame.movers.iter().zip(frame.replacements) {
                objects[number as usize] = object;
            }
            for (&object, &transform) in frame.movers.iter().zip(frame.transforms) {
                transforms[object as usize] = transform;
            }
            let planes = frame.camera.frustum_planes();
            for (mesh, draw) in draws.iter().enumerate() {
                let expected = (0..scene.objects.len())
                    .filter(|&i| objects[i].mesh == mesh && is_in_view(&planes, bounding_sphere(&transforms[i])))
                    .map(|i| instances::instance(i as u32, objects[i]));
                let found = &upload[draw.first_instance as usize..][..draw.instance_count as usize];
                assert_eq!(found, Vec::from_iter(expected));
            }
        }
    }
}
