//! The peers' bounding spheres, which they move and cull eight at a time.
//!
//! There is no path without AVX2, since a slow peer would flatter Scoria.

use std::arch::x86_64::*;
use std::array;

use anyhow::{Result, ensure};
use bytemuck::{cast, cast_mut, cast_ref};
use glam::{Vec3, Vec4};

use crate::frame::scene::{Mesh, Scene, Transform, bounding_sphere};

pub const LANES: usize = 8;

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
pub struct Spheres([__m256; 4]);

/// A plane with each coefficient in every lane.
pub type Plane = [__m256; 4];

/// All objects, in blocks of eight. Only a processor with AVX2, FMA and POPCNT gets one.
pub struct Blocks {
    /// Unused lanes have a radius that no frustum admits.
    pub spheres: Vec<Spheres>,
    pub instances: Vec<[u32; LANES]>,
}

impl Blocks {
    /// Each of `bounds` takes the unit sphere to one around its object.
    pub fn new(mut instances: Vec<u32>, bounds: impl Iterator<Item = Transform>) -> Result<Self> {
        expect_simd()?;
        let count = instances.len().div_ceil(LANES);
        instances.resize(count * LANES, 0);
        let mut blocks = Self { spheres: vec![Spheres::unused(); count], instances: instances.as_chunks().0.to_vec() };
        for (object, transform) in bounds.enumerate() {
            blocks.set_sphere(object, &transform);
        }
        Ok(blocks)
    }

    #[inline]
    fn set_sphere(&mut self, object: usize, transform: &Transform) {
        self.spheres[object / LANES].set(object % LANES, bounding_sphere(transform));
    }

    /// Takes eight movers at once where they are a whole block.
    #[target_feature(enable = "avx2,fma")]
    pub fn move_spheres(&mut self, movers: &[u32], transforms: &[Transform]) {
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
}

impl Spheres {
    /// What a lane without an object holds: no frustum admits it.
    pub const UNUSED: [f32; 4] = [0.0, 0.0, 0.0, f32::MIN];

    pub fn unused() -> Self {
        Self(Self::UNUSED.map(|value| cast([value; LANES])))
    }

    #[inline]
    pub fn get(&self, lane: usize) -> [f32; 4] {
        self.0.each_ref().map(|component| cast_ref::<_, [f32; LANES]>(component)[lane])
    }

    #[inline]
    pub fn set(&mut self, lane: usize, sphere: [f32; 4]) {
        for (component, value) in self.0.iter_mut().zip(sphere) {
            cast_mut::<_, [f32; LANES]>(component)[lane] = value;
        }
    }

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
    pub fn in_view(&self, planes: &[Plane; 6]) -> u8 {
        let mut nearest = _mm256_set1_ps(f32::INFINITY);
        for plane in planes {
            nearest = _mm256_min_ps(nearest, self.distances(plane));
        }
        !_mm256_movemask_ps(_mm256_add_ps(nearest, self.0[3])) as u8
    }

    /// The plane's value at each centre.
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub fn distances(&self, &[a, b, c, d]: &Plane) -> __m256 {
        let [x, y, z, _] = self.0;
        _mm256_fmadd_ps(a, x, _mm256_fmadd_ps(b, y, _mm256_fmadd_ps(c, z, d)))
    }
}

/// Fails unless the processor has AVX2, FMA and POPCNT.
pub fn expect_simd() -> Result<()> {
    let has_simd =
        is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") && is_x86_feature_detected!("popcnt");
    ensure!(has_simd, "its culling needs a processor with AVX2 and FMA");
    Ok(())
}

/// For each object, what takes the unit sphere to one around it. That is centred on its box, whose depth is sorted by.
pub fn bounds(scene: &Scene) -> impl Iterator<Item = Transform> {
    let spheres = Vec::from_iter(scene.meshes.iter().map(mesh_sphere));
    scene.objects.iter().zip(&scene.transforms).map(move |(object, transform)| {
        let (centre, radius) = spheres[object.mesh];
        transform.map(Vec4::from).map(|row| (row * radius).with_w(row.dot(centre.extend(1.0))).to_array())
    })
}

fn mesh_sphere(mesh: &Mesh) -> (Vec3, f32) {
    let points = || mesh.positions.iter().copied().map(Vec3::from);
    let centre = points().fold(Vec3::MAX, Vec3::min).midpoint(points().fold(Vec3::MIN, Vec3::max));
    (centre, points().map(|point| point.distance(centre)).fold(0.0, f32::max))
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

#[inline]
pub fn widen(plane: Vec4) -> Plane {
    plane.to_array().map(|value| cast([value; LANES]))
}

/// Writes the words that `mask` selects to the start of `list`, which needs room for all eight. Returns their number.
#[inline]
#[target_feature(enable = "avx2,popcnt")]
pub fn append(list: &mut [u32], words: [u32; LANES], mask: u8) -> usize {
    let packed = _mm256_permutevar8x32_epi32(cast(words), cast(PACK[usize::from(mask)]));
    list[..LANES].copy_from_slice(&cast::<_, [u32; LANES]>(packed));
    mask.count_ones() as usize
}
