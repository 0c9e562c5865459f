//! The peers' CPU work for a frame: update the bounds, cull eight spheres at a time, and sort the survivors by mesh.
//!
//! The sort is a counting sort whose counting was done at load, since each mesh's range has room for all its objects.
//! It writes straight into the mapped upload, which holds the instances and then the moves. Nothing is allocated.
//! There is no path without AVX2, since a slow peer would flatter Scoria.

use std::arch::x86_64::*;
use std::array;

use anyhow::{Result, ensure};
use bytemuck::{cast, cast_mut};
use glam::Vec4;

use super::instances::{self, Draw, mesh_of};
use super::upload::{self, Moves, WORDS_PER_MOVE};
use crate::frame::scene::{Frame, MESHES, Scene, Transform, bounding_sphere};

const LANES: usize = 8;
/// Blocks culled between two sorting steps, few enough that their survivors stay in the first-level cache.
const BATCH: usize = 128;

/// For each mask of lanes, the permutation that moves those lanes to the front.
static PACK: [[u32; LANES]; 1 << LANES] = {
    let mut table = [[0; LANES]; 1 << LANES];
    let mut mask = 0;
    while mask < table.len() {
        let (mut rest, mut slot) = (mask, 0);
        while rest != 0 {
            table[mask][slot] = rest.trailing_zeros();
            (rest, slot) = (rest & (rest - 1), slot + 1);
        }
        mask += 1;
    }
    table
};

/// Eight objects' bounding spheres: their x, y, z and radius.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Spheres([__m256; 4]);

pub struct Culler {
    /// Unused lanes have a radius that no frustum admits.
    spheres: Vec<Spheres>,
    instances: Vec<[u32; LANES]>,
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
        let has_simd =
            is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") && is_x86_feature_detected!("popcnt");
        ensure!(has_simd, "its culling needs a processor with AVX2 and FMA");
        let object_count = scene.objects.len();
        let blocks = object_count.div_ceil(LANES);
        let mut instances = instances::instances(scene);
        instances.resize(blocks * LANES, 0);
        let mut culler = Self {
            spheres: vec![Spheres([0.0, 0.0, 0.0, f32::MIN].map(|value| cast([value; LANES]))); blocks],
            instances: instances.as_chunks().0.to_vec(),
            object_count,
            empty_draws: instances::empty_draws(scene),
        };
        for (object, transform) in scene.transforms.iter().enumerate() {
            culler.set_sphere(object, transform);
        }
        Ok(culler)
    }

    /// The size in bytes that the upload must have.
    pub fn upload_capacity(&self) -> u32 {
        (self.object_count * (1 + WORDS_PER_MOVE) * 4) as u32
    }

    /// Writes the frame's visible instances and its moves to `upload`.
    pub fn prepare(&mut self, frame: &Frame, upload: &mut [u32]) -> Prepared {
        let moves = upload::pack_moves(frame, upload, self.object_count);
        // SAFETY: `new` found the processor features.
        let draws = unsafe {
            self.move_spheres(frame.movers, frame.transforms);
            self.cull_and_sort(&frame.camera.frustum_planes(), upload)
        };
        let upload_size = match moves {
            Moves::Scatter(scatter) => scatter.upload_size(),
            Moves::None | Moves::Copy { .. } => self.object_count as u32 * 4,
        };
        Prepared { draws, moves, upload_size }
    }

    #[inline]
    fn set_sphere(&mut self, object: usize, transform: &Transform) {
        for (component, value) in self.spheres[object / LANES].0.iter_mut().zip(bounding_sphere(transform)) {
            cast_mut::<_, [f32; LANES]>(component)[object % LANES] = value;
        }
    }

    /// Takes eight movers at once where they are a whole block.
    #[target_feature(enable = "avx2,fma")]
    fn move_spheres(&mut self, movers: &[u32], transforms: &[Transform]) {
        for (movers, transforms) in movers.chunks(LANES).zip(transforms.chunks(LANES)) {
            let first = movers[0] as usize;
            if let Ok(transforms) = transforms.try_into()
                && first.is_multiple_of(LANES)
                && movers[LANES - 1] as usize == first + LANES - 1
            {
                self.spheres[first / LANES] = Spheres::around(transforms);
            } else {
                for (&object, transform) in movers.iter().zip(transforms) {
                    self.set_sphere(object as usize, transform);
                }
            }
        }
    }

    #[target_feature(enable = "avx2,fma,popcnt")]
    fn cull_and_sort(&self, planes: &[Vec4; 6], sorted: &mut [u32]) -> [Draw; MESHES] {
        let planes = planes.map(|plane| plane.to_array().map(|value| _mm256_set1_ps(value)));
        let mut ends = self.empty_draws.map(|draw| draw.first_instance);
        let mut survivors = [0; BATCH * LANES];
        for (spheres, instances) in self.spheres.chunks(BATCH).zip(self.instances.chunks(BATCH)) {
            let mut count = 0;
            for (spheres, &instances) in spheres.iter().zip(instances) {
                let mask = spheres.in_view(&planes);
                let packed = _mm256_permutevar8x32_epi32(cast(instances), cast(PACK[usize::from(mask)]));
                survivors[count..count + LANES].copy_from_slice(&cast::<_, [u32; LANES]>(packed));
                count += mask.count_ones() as usize;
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

impl Spheres {
    /// [`bounding_sphere`] of eight transforms.
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    fn around(transforms: &[Transform; LANES]) -> Self {
        let [x, y, z] = array::from_fn(|row| {
            let pair = |lane: usize| _mm256_set_m128(cast(transforms[lane + 4][row]), cast(transforms[lane][row]));
            transpose_halves(array::from_fn(pair))
        });
        let [a, b, c] = array::from_fn(|column| {
            let (x, y, z) = (x[column], y[column], z[column]);
            _mm256_fmadd_ps(x, x, _mm256_fmadd_ps(y, y, _mm256_mul_ps(z, z)))
        });
        Self([x[3], y[3], z[3], _mm256_sqrt_ps(_mm256_max_ps(a, _mm256_max_ps(b, c)))])
    }

    /// A bit for each sphere that lies wholly behind none of the planes.
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    fn in_view(&self, planes: &[[__m256; 4]; 6]) -> u8 {
        let [x, y, z, radius] = self.0;
        let mut nearest = _mm256_set1_ps(f32::INFINITY);
        for &[a, b, c, d] in planes {
            nearest = _mm256_min_ps(nearest, _mm256_fmadd_ps(a, x, _mm256_fmadd_ps(b, y, _mm256_fmadd_ps(c, z, d))));
        }
        !_mm256_movemask_ps(_mm256_add_ps(nearest, radius)) as u8
    }
}

/// Transposes the 4×4 matrix in the low halves of `rows`, and the one in the high halves.
#[inline]
#[target_feature(enable = "avx")]
fn transpose_halves(rows: [__m256; 4]) -> [__m256; 4] {
    let zip = |[a, b, c, d]: [__m256; 4]| {
        [_mm256_unpacklo_ps(a, c), _mm256_unpackhi_ps(a, c), _mm256_unpacklo_ps(b, d), _mm256_unpackhi_ps(b, d)]
    };
    zip(zip(rows))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::scene::{Animation, is_in_view};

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
