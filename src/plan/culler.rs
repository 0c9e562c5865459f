//! Frustum culling on the CPU, with the answers of `cull_test.comp`.
//!
//! Spheres are tested four at a time. One whose centre is in view, or which is wholly behind a plane, settles the
//! matter. Only the few in between take the GPU's test of the oriented box.

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};

use super::lists::{BLOCK, List, Spheres};
use super::sort::{Seen, Sorter};
use crate::base::Camera;
use crate::command::DepthOrder;
use crate::scene::{Rows, Scene, to_world};

/// Planes that are positive inside the frustum. They need not be of unit length, so an infinite far plane works.
fn frustum(to_clip: &Mat4) -> [Vec4; 6] {
    let [x, y, z, w] = [0, 1, 2, 3].map(|row| to_clip.row(row));
    [w + x, w - x, w + y, w - y, z, w - z]
}

/// A plane whose value grows with depth: W in perspective, which an oblique near plane does not tilt, and else Z.
fn depth_plane(to_clip: &Mat4) -> Vec4 {
    if to_clip.row(3).xyz() == Vec3::ZERO { -to_clip.row(2) } else { to_clip.row(3) }
}

fn is_box_in_view(planes: &[Vec4; 6], rows: &Rows, [center, extents]: [Vec4; 2]) -> bool {
    let center = to_world(rows, center.xyz()).extend(1.0);
    let is_outside = |plane: &Vec4| {
        let reach = (rows[0] * plane.x + rows[1] * plane.y + rows[2] * plane.z).abs().dot(extents);
        plane.dot(center) + reach + 1e-6 * (plane.abs().dot(center.abs()) + reach) < 0.0
    };
    !planes.iter().fold(false, |outside, plane| outside | is_outside(plane))
}

/// A plane with each coefficient in every lane.
#[derive(Clone, Copy)]
struct Wide([Vec4; 4]);

impl Wide {
    fn new(plane: Vec4) -> Self {
        Self(plane.to_array().map(Vec4::splat))
    }

    /// It measures distances, and stands back by more than the rounding that the test of boxes allows for.
    fn normalised(plane: Vec4) -> Self {
        let scaled = plane * plane.xyz().length_recip();
        let plane = if scaled.is_finite() { scaled } else { Vec4::W * f32::MAX.copysign(plane.w) / 2.0 };
        Self::new(plane.with_w(plane.w + 4e-6 * plane.w.abs()))
    }

    #[inline(always)]
    fn at(&self, &[x, y, z, _]: &Spheres) -> Vec4 {
        let [a, b, c, d] = self.0;
        (a * x + b * y) + (c * z + d)
    }
}

/// The places of the set bits.
#[inline(always)]
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then_some(bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(place as usize % BLOCK)
    })
}

/// Its memory is kept from cull to cull.
#[derive(Default)]
pub(super) struct Culler {
    /// A bit for each of the list's items.
    in_view: Vec<u64>,
    depths: Vec<[f32; BLOCK]>,
    /// The items whose spheres cross a plane from outside.
    doubts: Vec<u32>,
    seen: Vec<Seen>,
    sorter: Sorter,
}

impl Culler {
    /// The items of `list` that the camera sees, in the order in which they are drawn.
    pub fn visible(&mut self, list: &List, camera: &Camera, scene: &Scene) -> &[Seen] {
        let (to_clip, order) = (&camera.matrices[2], list.sorting.depth);
        let (planes, sign) = (frustum(to_clip), if order == Some(DepthOrder::BackToFront) { -1.0 } else { 1.0 });
        // Adding zero leaves no negative zero, which would sort before an equal depth.
        let range = self.test_spheres(&list.spheres, planes, depth_plane(to_clip) * sign + 0.0);
        for item in self.doubts.drain(..).map(|item| item as usize) {
            let slot = list.items[item].slot();
            let is_hidden = !is_box_in_view(&planes, &scene.poses.rows[slot], scene.box_of(slot));
            self.in_view[item / BLOCK] ^= u64::from(is_hidden) << (item % BLOCK);
        }

        self.seen.resize(self.seen.len().max(list.items.len()), Seen::default());
        let mut count = 0;
        for (block, (&in_view, depths)) in self.in_view.iter().zip(&self.depths).enumerate() {
            for lane in ones(in_view) {
                self.seen[count] = Seen { depth: depths[lane], item: (block * BLOCK + lane) as u32 };
                count += 1;
            }
        }
        if order.is_some() {
            self.sorter.reserve(list.items.len());
            let mut rest = &mut self.seen[..count];
            for &end in &list.group_ends {
                let length = rest.iter().step_by(BLOCK).take_while(|seen| seen.item < end).count() * BLOCK;
                let length = rest[..length.min(rest.len())].partition_point(|seen| seen.item < end);
                self.sorter.sort(rest.split_off_mut(..length).expect("the group is a part of the rest"), range);
            }
        }
        &self.seen[..count]
    }

    /// Returns the least and the greatest depth of the spheres in view.
    fn test_spheres(&mut self, spheres: &[[Spheres; BLOCK / 4]], planes: [Vec4; 6], depth: Vec4) -> (f32, f32) {
        let (planes, depth_plane) = (planes.map(Wide::normalised), Wide::new(depth));
        let (mut least, mut greatest) = (Vec4::INFINITY, Vec4::NEG_INFINITY);
        self.in_view.clear();
        self.doubts.reserve(spheres.len() * BLOCK);
        self.depths.resize(self.depths.len().max(spheres.len()), [0.0; BLOCK]);
        for (block, (spheres, depths)) in spheres.iter().zip(&mut self.depths).enumerate() {
            let (mut hidden, mut centres_outside) = (0, 0);
            for (four, depths) in spheres.iter().zip(depths.as_chunks_mut().0).rev() {
                let [a, b, c, d, e, f] = &planes;
                let nearest =
                    a.at(four).min(b.at(four)).min(c.at(four).min(d.at(four))).min(e.at(four).min(f.at(four)));
                let (is_hidden, depth) = ((nearest + four[3]).cmplt(Vec4::ZERO), depth_plane.at(four));
                hidden = hidden << 4 | u64::from(is_hidden.bitmask());
                centres_outside = centres_outside << 4 | u64::from(nearest.is_negative_bitmask());
                least = least.min(Vec4::select(is_hidden, Vec4::INFINITY, depth));
                greatest = greatest.max(Vec4::select(is_hidden, Vec4::NEG_INFINITY, depth));
                *depths = depth.to_array();
            }
            self.in_view.push(!hidden);
            self.doubts.extend(ones(centres_outside & !hidden).map(|lane| (block * BLOCK + lane) as u32));
        }
        (least.min_element(), greatest.max_element())
    }
}
