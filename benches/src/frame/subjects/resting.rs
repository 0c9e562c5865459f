//! The peers' CPU work where no object ever changes: they lie in order of mesh, so culling them leaves nothing to sort.
//!
//! The survivors go straight into the mapped upload, and a draw for each mesh that has any follows them.

use anyhow::Result;
use bytemuck::cast_slice_mut;
use glam::Vec4;

use super::cull::{Cull, Draws, Prepared};
use super::instances::{self, Draw};
use super::spheres::{self, Blocks, LANES, append, widen};
use super::upload::Moves;
use crate::frame::scene::{Frame, MESHES, Scene};

pub struct Resting {
    blocks: Blocks,
    full_draws: Vec<Draw>,
    /// For each block and for the end: how many survivors come before it, above a bit for each of its own.
    tallies: Vec<u32>,
}

impl Cull for Resting {
    fn new(scene: &Scene) -> Result<Self> {
        let mut order = Vec::from_iter(0..scene.objects.len());
        order.sort_by_key(|&object| scene.objects[object].mesh);
        let (words, bounds) = (instances::instances(scene), Vec::from_iter(spheres::bounds(scene)));
        let blocks = Blocks::new(order.iter().map(|&at| words[at]).collect(), order.iter().map(|&at| bounds[at]))?;
        Ok(Self { tallies: vec![0; blocks.spheres.len() + 1], full_draws: instances::full_draws(scene), blocks })
    }

    fn upload_capacity(&self) -> u32 {
        (size_of_val(&self.blocks.instances[..]) + size_of_val(&self.full_draws[..])) as u32
    }

    fn prepare(&mut self, frame: &Frame, upload: &mut [u32]) -> Prepared {
        assert!(frame.movers.is_empty(), "its objects cannot move");
        // SAFETY: `Blocks::new` found the processor features.
        unsafe {
            let count = self.cull(&frame.camera.frustum_planes(), upload);
            let draws = if self.full_draws.len() <= MESHES {
                let mut draws = [Draw::default(); MESHES];
                self.list_draws(&mut draws);
                Draws::Few(draws)
            } else {
                let room = size_of_val(&self.full_draws[..]) / 4;
                Draws::Many(self.list_draws(cast_slice_mut(&mut upload[count..][..room])))
            };
            Prepared { draws, moves: Moves::None, upload_size: count as u32 * 4 }
        }
    }
}

impl Resting {
    /// Returns the number of survivors.
    #[target_feature(enable = "avx2,fma,popcnt")]
    fn cull(&mut self, planes: &[Vec4; 6], survivors: &mut [u32]) -> usize {
        let (planes, mut count) = (planes.map(widen), 0);
        let blocks = self.blocks.spheres.iter().zip(&self.blocks.instances);
        for ((spheres, &instances), tally) in blocks.zip(&mut self.tallies) {
            let mask = spheres.in_view(&planes);
            *tally = (count as u32) << LANES | u32::from(mask);
            count += append(&mut survivors[count..], instances, mask);
        }
        self.tallies[self.blocks.spheres.len()] = (count as u32) << LANES;
        count
    }

    /// Writes the draws that have instances, with no branch, and returns their number. One without may follow them.
    #[target_feature(enable = "popcnt")]
    fn list_draws(&self, draws: &mut [Draw]) -> u32 {
        let (mut count, mut first_instance) = (0, 0);
        for &full in &self.full_draws {
            let next_object = (full.first_instance + full.instance_count) as usize;
            let tally = self.tallies[next_object / LANES];
            let end = (tally >> LANES) + (tally & ((1 << (next_object % LANES)) - 1)).count_ones();
            draws[count] = Draw { first_instance, instance_count: end - first_instance, ..full };
            count += usize::from(end > first_instance);
            first_instance = end;
        }
        count as u32
    }
}

#[cfg(test)]
mod tests {
    use bytemuck::cast_slice;

    use super::*;
    use crate::frame::scene::{Animation, bounding_sphere, is_in_view};

    #[test]
    fn each_mesh_with_objects_in_view_has_one_draw_of_exactly_those() {
        let scene = Scene::varied(2000, 700, 300, 1);
        let (mut animation, mut resting) = (Animation::new(&scene, 0), Resting::new(&scene).unwrap());
        let (frame, mut upload) = (animation.frame(7.0), vec![0; resting.upload_capacity() as usize / 4]);
        let Prepared { draws: Draws::Many(count), upload_size, .. } = resting.prepare(&frame, &mut upload) else {
            panic!("700 meshes need a multi-draw");
        };
        let (survivors, draws) = upload.split_at(upload_size as usize / 4);
        let found = cast_slice::<_, Draw>(&draws[..count as usize * size_of::<Draw>() / 4]).iter().map(|draw| {
            (draw.first_index, survivors[draw.first_instance as usize..][..draw.instance_count as usize].to_vec())
        });

        let planes = frame.camera.frustum_planes();
        let mut expected = Vec::from_iter((0..700).map(|mesh| (12 * mesh, Vec::new())));
        for ((object, word), bounds) in
            scene.objects.iter().zip(instances::instances(&scene)).zip(spheres::bounds(&scene))
        {
            expected[object.mesh].1.extend(is_in_view(&planes, bounding_sphere(&bounds)).then_some(word));
        }
        expected.retain(|(_, words)| !words.is_empty());
        assert_eq!(Vec::from_iter(found), expected);
    }
}
