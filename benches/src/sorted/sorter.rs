//! The peer's CPU work for a frame: cull eight spheres at a time, sort the survivors by depth, and merge neighbours.
//!
//! The key divides the scene's depth evenly into 22 bits, which two radix passes sort. Objects less than 0.00005 units
//! apart in depth may share a key, and then stay in the order of their creation; Scoria pays to order those too.
//! Materials are looked up by instance, so only a change of mesh starts a new draw. The mapped upload is written in
//! sequence and never read, and nothing is allocated.

use std::arch::x86_64::*;
use std::{array, mem};

use anyhow::{Context, Result};
use bytemuck::{cast, cast_slice_mut};
use glam::Vec4;

use crate::frame::scene::{Camera, MESHES, Scene, bounding_sphere};
use crate::frame::subjects::instances::{self, Draw, mesh_of};
use crate::frame::subjects::spheres::{Blocks, LANES, append, bounds, widen};

const DIGITS: usize = 1 << 11;
const LAST_KEY: f32 = (DIGITS * DIGITS - 1) as f32;

pub struct Sorter {
    blocks: Blocks,
    empty_draws: [Draw; MESHES],
    /// No object's centre is farther from the origin.
    reach: f32,
    /// The survivors' keys. Once those are sorted, where each draw starts.
    keys: Vec<u32>,
    instances: Vec<u32>,
    /// Between the two passes, each survivor's number and high digit, which share one word to halve the traffic.
    spare: Vec<u32>,
}

/// What is left to record once the upload is written. It holds the instances, and then the draws.
pub struct Sorted {
    /// In bytes.
    pub draws_at: u32,
    pub draw_count: u32,
    pub upload_size: u32,
}

impl Sorter {
    pub fn new(scene: &Scene) -> Result<Self> {
        let room = scene.objects.len() + LANES;
        let distance = |bounds| Vec4::from(bounding_sphere(&bounds)).truncate().length();
        Ok(Self {
            blocks: Blocks::new(instances::instances(scene), bounds(scene))?,
            empty_draws: *instances::empty_draws(scene).as_array().context("it needs the usual number of meshes")?,
            reach: bounds(scene).map(distance).fold(0.0, f32::max),
            keys: vec![0; room],
            instances: vec![0; room],
            spare: vec![0; room],
        })
    }

    /// The size in bytes that the upload must have.
    pub fn upload_capacity(&self) -> u32 {
        (self.instances.len() * (size_of::<u32>() + size_of::<Draw>())) as u32
    }

    /// Writes the visible instances to `upload`, farthest first, and the draws of them.
    pub fn prepare(&mut self, camera: &Camera, upload: &mut [u32]) -> Sorted {
        // SAFETY: `Blocks::new` found the processor features.
        let count = unsafe { self.cull(camera) };
        self.sort(count);
        let (instances, draws) = upload.split_at_mut(count);
        instances.copy_from_slice(&self.instances[..count]);
        let draws = cast_slice_mut(&mut draws[..count * size_of::<Draw>() / 4]);
        // SAFETY: as above.
        let draw_count = unsafe { self.merge(count, draws) };
        let draws_at = size_of_val(instances) as u32;
        Sorted {
            draws_at,
            draw_count: draw_count as u32,
            upload_size: draws_at + size_of_val(&draws[..draw_count]) as u32,
        }
    }

    /// Lists the keys and instances of the objects in view, and returns their number.
    #[target_feature(enable = "avx2,fma,popcnt")]
    fn cull(&mut self, camera: &Camera) -> usize {
        let planes = camera.frustum_planes().map(widen);
        let depth = camera.view_projection().row(3);
        let key = widen((-depth).with_w(self.reach) * (LAST_KEY / (2.0 * self.reach)));
        let mut count = 0;
        for (spheres, &instances) in self.blocks.spheres.iter().zip(&self.blocks.instances) {
            let mask = spheres.in_view(&planes);
            let keys = _mm256_cvttps_epi32(_mm256_min_ps(spheres.distances(&key), _mm256_set1_ps(LAST_KEY)));
            append(&mut self.keys[count..], cast(keys), mask);
            count += append(&mut self.instances[count..], instances, mask);
        }
        count
    }

    fn sort(&mut self, count: usize) {
        let (keys, spare) = (&mut self.keys[..count], &mut self.spare[..count]);
        let [mut low, mut high] = places(keys);
        for (survivor, [low_digit, high_digit]) in keys.iter().copied().map(digits).enumerate() {
            spare[take(&mut low[low_digit])] = (survivor * DIGITS + high_digit) as u32;
        }
        for word in spare.iter().map(|&word| word as usize) {
            keys[take(&mut high[word % DIGITS])] = self.instances[word / DIGITS];
        }
        mem::swap(&mut self.keys, &mut self.instances);
    }

    /// Writes a draw for each stretch of one mesh, and returns their number.
    #[target_feature(enable = "avx2,popcnt")]
    fn merge(&mut self, count: usize, draws: &mut [Draw]) -> usize {
        let (instances, starts) = (&self.instances, &mut self.keys);
        let eight = |at: usize| -> __m256i { cast(*instances[at..].first_chunk::<LANES>().expect("there is room")) };
        starts[0] = 0;
        let mut found = count.min(1);
        for at in (1..count).step_by(LANES) {
            let changes =
                _mm256_and_si256(_mm256_xor_si256(eight(at - 1), eight(at)), _mm256_set1_epi32(MESHES as i32 - 1));
            let is_start = _mm256_movemask_ps(cast(_mm256_cmpgt_epi32(changes, _mm256_setzero_si256()))) as u8;
            let is_listed = u8::MAX >> (at + LANES).saturating_sub(count);
            found += append(&mut starts[found..], array::from_fn(|lane| (at + lane) as u32), is_start & is_listed);
        }
        starts[found] = count as u32;
        for (draw, &[start, end]) in draws.iter_mut().zip(starts[..=found].array_windows()) {
            let empty = self.empty_draws[mesh_of(instances[start as usize])];
            *draw = Draw { first_instance: start, instance_count: end - start, ..empty };
        }
        found
    }
}

/// The low and the high digit.
#[inline]
fn digits(key: u32) -> [usize; 2] {
    [key as usize % DIGITS, key as usize / DIGITS % DIGITS]
}

/// For each pass, where the first key with each digit goes.
fn places(keys: &[u32]) -> [[u32; DIGITS]; 2] {
    let mut places = [[0; DIGITS]; 2];
    for [low, high] in keys.iter().copied().map(digits) {
        places[0][low] += 1;
        places[1][high] += 1;
    }
    for places in &mut places {
        places.iter_mut().fold(0, |before, place| before + mem::replace(place, before));
    }
    places
}

#[inline]
fn take(place: &mut u32) -> usize {
    mem::replace(place, *place + 1) as usize
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use bytemuck::cast_slice;

    use super::*;
    use crate::frame::scene::{Animation, is_in_view};

    /// One step of the key, and as much again for rounding.
    const TIE: f32 = 1e-4;

    #[test]
    fn the_fewest_draws_hold_the_objects_in_view_from_back_to_front() {
        let scene = Scene::new(1003);
        let mut sorter = Sorter::new(&scene).unwrap();
        let mut upload = vec![0; sorter.upload_capacity() as usize / 4];
        for time in [0.0, 7.0, 150.0] {
            let camera = Animation::new(&scene, 0).frame(time).camera;
            let Sorted { draws_at, draw_count, upload_size } = sorter.prepare(&camera, &mut upload);
            let (sorted, draws) = upload[..upload_size as usize / 4].split_at(draws_at as usize / 4);

            let objects = instances::instances(&scene).into_iter().zip(bounds(&scene).map(|b| bounding_sphere(&b)));
            let seen = objects.filter(|&(_, sphere)| is_in_view(&camera.frustum_planes(), sphere));
            let depth = |sphere: [f32; 4]| -camera.view.transform_point3(Vec4::from(sphere).truncate()).z;
            let mut depths = BTreeMap::from_iter(seen.map(|(instance, sphere)| (instance, depth(sphere))));
            let order = Vec::from_iter(sorted.iter().map(|instance| depths.remove(instance).unwrap()));
            assert!(depths.is_empty() && order.is_sorted_by(|a, b| a + TIE > *b));

            let stretches = Vec::from_iter(sorted.chunk_by(|&a, &b| mesh_of(a) == mesh_of(b)));
            assert_eq!([draw_count as usize, size_of_val(draws) / size_of::<Draw>()], [stretches.len(); 2]);
            for (draw, stretch) in cast_slice::<_, Draw>(draws).iter().zip(stretches) {
                assert_eq!(&sorted[draw.first_instance as usize..][..draw.instance_count as usize], stretch);
                assert_eq!(draw.first_index, sorter.empty_draws[mesh_of(stretch[0])].first_index);
            }
        }
    }
}
