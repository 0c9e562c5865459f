//! Frustum culling on the CPU, with the answers of `cull_objects.comp`.
//!
//! Spheres are tested four at a time. One whose centre is in view, or which is wholly behind a plane, settles the
//! matter. Only the few in between take the GPU's test of the oriented box.

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};

use super::depth_sort::{VisibleItem, sort};
use super::lists::{BLOCK, Item, List};
use crate::base::Camera;
use crate::command::DepthOrder;
use crate::scene::{Rows, Scene, relative_to, to_world};

/// A camera's frustum, over positions that are relative to its origin.
pub(crate) struct Frustum {
    /// They are positive inside. They need not be of unit length, so an infinite far plane works.
    planes: [Vec4; 6],
    origin: Vec3,
}

impl Frustum {
    pub fn new(camera: &Camera) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| camera.relative_to_clip.row(row));
        Self { planes: [w + x, w - x, w + y, w - y, z, w - z], origin: camera.origin }
    }

    pub fn sees_box(&self, rows: &Rows, [center, extents]: [Vec4; 2]) -> bool {
        let center = to_world(&relative_to(rows, self.origin), center.xyz()).extend(1.0);
        let is_outside = |plane: &Vec4| {
            let reach = (rows[0] * plane.x + rows[1] * plane.y + rows[2] * plane.z).abs().dot(extents);
            plane.dot(center) + reach + 1e-6 * (plane.abs().dot(center.abs()) + reach) < 0.0
        };
        !self.planes.iter().fold(false, |outside, plane| outside | is_outside(plane))
    }
}

/// A plane whose value grows with depth: W in perspective, which an oblique near plane does not tilt, and else Z.
fn depth_plane(to_clip: &Mat4) -> Vec4 {
    if to_clip.row(3).xyz() == Vec3::ZERO { -to_clip.row(2) } else { to_clip.row(3) }
}

/// A plane with each coefficient in every lane.
#[derive(Clone, Copy)]
struct WidePlane([Vec4; 4]);

impl WidePlane {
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
    fn at(&self, [x, y, z]: [Vec4; 3]) -> Vec4 {
        let [a, b, c, d] = self.0;
        (a * x + b * y) + (c * z + d)
    }
}

/// The indices of the set bits.
#[inline(always)]
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then_some(bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(index as usize % BLOCK)
    })
}

fn ones_before(bits: u64, index: usize) -> usize {
    (bits & ((1 << index) - 1)).count_ones() as usize
}

/// An item whose sphere crosses a plane from outside.
#[derive(Default)]
struct Borderline {
    /// Its indices in the list, and among those seen.
    item: usize,
    index: usize,
    rows: Rows,
    bounds: [Vec4; 2],
}

/// Its memory is kept from cull to cull.
#[derive(Default)]
pub(super) struct CpuCuller {
    /// A bit for each of the list's items.
    in_view: Vec<u64>,
    borderline: Vec<Borderline>,
    /// The first `count` are in view.
    seen: Vec<VisibleItem>,
    count: usize,
}

impl CpuCuller {
    /// The items of `list` that the camera sees, in the order in which they are drawn. `spare` has room for all.
    pub fn visible(
        &mut self,
        list: &List,
        camera: &Camera,
        scene: &Scene,
        spare: &mut [VisibleItem],
    ) -> &[VisibleItem] {
        let (frustum, order) = (Frustum::new(camera), list.sorting.depth);
        let sign = if order == Some(DepthOrder::BackToFront) { -1.0 } else { 1.0 };
        if self.seen.len() < list.items.len() {
            self.seen.resize(list.items.len(), VisibleItem::default());
            self.borderline.reserve(list.items.len() / 8 + BLOCK);
        }
        // Adding zero leaves no negative zero, which would sort before an equal depth.
        let range = self.test_spheres(list, &frustum, depth_plane(&camera.relative_to_clip) * sign + 0.0);
        self.test_borderline(&frustum, scene);
        if list.has_lods {
            self.retain(|item| list.pixels_of(item, camera, scene) != 0);
        }
        if order.is_some() {
            self.sort_groups(&list.group_ends, spare, range);
        }
        &self.seen[..self.count]
    }

    /// Returns the least and the greatest depth of the spheres in view.
    #[inline(never)]
    fn test_spheres(&mut self, list: &List, frustum: &Frustum, depth: Vec4) -> (f32, f32) {
        let ([a, b, c, d, e, f], depth_plane) = (frustum.planes.map(WidePlane::normalised), WidePlane::new(depth));
        let origin = frustum.origin.to_array().map(Vec4::splat);
        let (mut least, mut greatest, mut count) = (Vec4::INFINITY, Vec4::NEG_INFINITY, 0);
        let (mut depths, seen) = ([0.0; BLOCK], &mut self.seen[..]);
        self.in_view.clear();
        for (block, (spheres, items)) in list.spheres.iter().zip(list.items.chunks(BLOCK)).enumerate() {
            let (mut hidden, mut centres_outside) = (0, 0);
            for (&[x, y, z, radii], depths) in spheres.iter().zip(depths.as_chunks_mut().0) {
                let four = [x - origin[0], y - origin[1], z - origin[2]];
                let [a, b, c, d, e, f] = [a.at(four), b.at(four), c.at(four), d.at(four), e.at(four), f.at(four)];
                let nearest = a.min(b).min(c.min(d)).min(e.min(f));
                let (is_hidden, depth) = ((nearest + radii).cmplt(Vec4::ZERO), depth_plane.at(four));
                hidden = hidden >> 4 | u64::from(is_hidden.bitmask()) << (BLOCK - 4);
                centres_outside = centres_outside >> 4 | u64::from(nearest.is_negative_bitmask()) << (BLOCK - 4);
                least = least.min(Vec4::select(is_hidden, Vec4::INFINITY, depth));
                greatest = greatest.max(Vec4::select(is_hidden, Vec4::NEG_INFINITY, depth));
                *depths = depth.to_array();
            }
            let in_view = !hidden & u64::MAX >> (BLOCK - items.len());
            self.in_view.push(in_view);
            for lane in ones(centres_outside & in_view) {
                let (item, index) = (block * BLOCK + lane, count + ones_before(in_view, lane));
                self.borderline.push(Borderline { item, index, ..Borderline::default() });
            }
            for lane in ones(in_view) {
                seen[count] = VisibleItem { depth: depths[lane], item: items[lane] };
                count += 1;
            }
        }
        self.count = count;
        (least.min_element(), greatest.max_element())
    }

    /// Takes out those whose boxes are hidden after all.
    #[inline(never)]
    fn test_borderline(&mut self, frustum: &Frustum, scene: &Scene) {
        // A loop of its own, so that its many misses of the cache overlap.
        for borderline in &mut self.borderline {
            let slot = self.seen[borderline.index].item.slot();
            (borderline.rows, borderline.bounds) = (scene.transforms.rows[slot], scene.box_of(slot));
        }
        self.borderline.retain(|borderline| !frustum.sees_box(&borderline.rows, borderline.bounds));
        for (earlier, &Borderline { item, index, .. }) in self.borderline.iter().enumerate() {
            self.in_view[item / BLOCK] ^= 1 << (item % BLOCK);
            let next = self.borderline.get(earlier + 1).map_or(self.count, |next| next.index);
            self.seen.copy_within(index + 1..next, index - earlier);
        }
        self.count -= self.borderline.len();
        self.borderline.clear();
    }

    #[inline(never)]
    fn retain(&mut self, shows: impl Fn(Item) -> bool) {
        let mut indices = 0..std::mem::take(&mut self.count);
        for bits in &mut self.in_view {
            for (lane, index) in ones(*bits).zip(&mut indices) {
                let stays = shows(self.seen[index].item);
                self.seen[self.count] = self.seen[index];
                self.count += usize::from(stays);
                *bits ^= u64::from(!stays) << lane;
            }
        }
    }

    fn sort_groups(&mut self, group_ends: &[u32], spare: &mut [VisibleItem], range: (f32, f32)) {
        let (mut start, mut block, mut before_block) = (0, 0, 0);
        for end in group_ends.iter().map(|&end| end as usize) {
            before_block +=
                self.in_view[block..end / BLOCK].iter().map(|bits| bits.count_ones() as usize).sum::<usize>();
            block = end / BLOCK;
            let end = before_block + self.in_view.get(block).map_or(0, |&bits| ones_before(bits, end % BLOCK));
            sort(&mut self.seen[start..end], spare, range);
            start = end;
        }
    }
}
