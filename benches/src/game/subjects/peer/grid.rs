//! A loose grid over the ground, whose cells hold bounding spheres that are culled eight at a time.
//!
//! An object is in the cell of its centre, so a view also visits the cells within the largest radius of its frustum.
//! Adding, moving and removing an object take constant time. Very large objects belong in a grid of their own.

use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
use std::array;
use std::ops::RangeInclusive;

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles, vec4};

use crate::frame::scene::Camera;
use crate::frame::subjects::spheres::{LANES, Plane, Spheres, widen};

/// The mean number of objects in a cell.
const CELL_LOAD: f32 = 12.0;
/// Where a view spans no more cells in a row, testing them all costs less than finding those in the frustum.
const FEW_CELLS: usize = 4;
/// Those below an instance's object, which hold its material. `game/resources.glsl` unpacks them.
const MATERIAL_BITS: u32 = 12;
const CACHE_LINE: usize = 64;

/// An object as the grid holds it.
#[derive(Clone, Copy)]
pub struct Member {
    pub instance: Instance,
    pub model: u32,
    /// Its centre and radius.
    pub sphere: Vec4,
}

/// The word that names an object and its material to the shaders.
#[derive(Clone, Copy, Default)]
pub struct Instance(pub u32);

impl Instance {
    pub fn new(object: usize, material: usize) -> Self {
        Self((object as u32) << MATERIAL_BITS | material as u32)
    }

    pub fn object(self) -> usize {
        (self.0 >> MATERIAL_BITS) as usize
    }

    pub fn material(self) -> usize {
        (self.0 % (1 << MATERIAL_BITS)) as usize
    }
}

/// Where a member is: its cell, and its index there.
#[derive(Clone, Copy, Default)]
pub struct Location(u32, u32);

/// A view, prepared for culling.
pub struct Frustum {
    pub view_projection: Mat4,
    planes: [Vec4; 6],
    /// The corners of the box round it.
    least: Vec3,
    greatest: Vec3,
}

impl Frustum {
    pub fn new(camera: &Camera) -> Self {
        let view_projection = camera.view_projection();
        let to_world = view_projection.inverse();
        let corners: [Vec4; 8] = array::from_fn(|corner| {
            let [x, y, z] = [0, 1, 2].map(|axis| (corner >> axis & 1) as f32);
            let corner = to_world * vec4(2.0 * x - 1.0, 2.0 * y - 1.0, z, 1.0);
            corner / corner.w
        });
        let (least, greatest) = corners.iter().fold((Vec4::MAX, Vec4::MIN), |(a, b), &at| (a.min(at), b.max(at)));
        Self { view_projection, planes: camera.frustum_planes(), least: least.xyz(), greatest: greatest.xyz() }
    }
}

#[derive(Clone, Copy)]
struct Block {
    spheres: Spheres,
    instances: [Instance; LANES],
    models: [u32; LANES],
}

impl Block {
    #[inline]
    fn get(&self, lane: usize) -> Member {
        Member { instance: self.instances[lane], model: self.models[lane], sphere: self.spheres.get(lane).into() }
    }

    fn set(&mut self, lane: usize, member: Member) {
        (self.instances[lane], self.models[lane]) = (member.instance, member.model);
        self.spheres.set(lane, member.sphere.into());
    }
}

/// Its members fill its blocks from the start.
#[derive(Clone, Default)]
struct Cell {
    blocks: Vec<Block>,
    count: usize,
}

pub struct Grid {
    /// Row after row along Z, each along X.
    cells: Vec<Cell>,
    columns: usize,
    half_side: f32,
    cells_per_metre: f32,
    /// These hold every member that there has been: the largest radius, and the lowest and highest centre.
    margin: f32,
    heights: [f32; 2],
}

impl Grid {
    /// No member's centre may ever leave the square of this side round the origin. `locations` is by object.
    pub fn new(side: f32, mut members: Vec<Member>, locations: &mut [Location]) -> Self {
        let columns = (members.len() as f32 / CELL_LOAD).sqrt() as usize + 1;
        let mut grid = Self {
            cells: vec![Cell::default(); columns * columns],
            columns,
            half_side: side / 2.0,
            cells_per_metre: columns as f32 / side,
            margin: 0.0,
            heights: [f32::MAX, f32::MIN],
        };
        // Filling the cells in order leaves neighbours close in memory.
        members.sort_by_cached_key(|member| grid.cell_of(member.sphere));
        for members in Vec::from_iter(members.chunk_by(|a, b| grid.cell_of(a.sphere) == grid.cell_of(b.sphere))) {
            let cell = grid.cell_of(members[0].sphere);
            grid.cells[cell].blocks.reserve_exact(members.len().div_ceil(LANES));
            members.iter().for_each(|&member| grid.add(member, locations));
        }
        grid
    }

    pub fn add(&mut self, member: Member, locations: &mut [Location]) {
        self.widen_limits(member.sphere);
        let number = self.cell_of(member.sphere);
        let Cell { blocks, count } = &mut self.cells[number];
        if *count == blocks.len() * LANES {
            blocks.push(Block { spheres: Spheres::unused(), instances: Default::default(), models: [0; LANES] });
        }
        blocks[*count / LANES].set(*count % LANES, member);
        locations[member.instance.object()] = Location(number as u32, *count as u32);
        *count += 1;
    }

    /// The last member of the object's cell takes its place.
    pub fn remove(&mut self, object: usize, locations: &mut [Location]) -> Member {
        let location @ Location(number, index) = locations[object];
        let (Cell { blocks, count }, index) = (&mut self.cells[number as usize], index as usize);
        *count -= 1;
        let [removed, last] = [index, *count].map(|index| blocks[index / LANES].get(index % LANES));
        blocks[index / LANES].set(index % LANES, last);
        blocks[*count / LANES].spheres.set(*count % LANES, Spheres::UNUSED);
        blocks.truncate(count.div_ceil(LANES));
        locations[last.instance.object()] = location;
        removed
    }

    /// Asks the caches for a member's cell, which `prefetch_sphere` reads.
    #[inline]
    pub fn prefetch_cell(&self, Location(number, _): Location) {
        prefetch(&self.cells[number as usize]);
    }

    /// Asks the caches for what `set_sphere` writes.
    #[inline]
    pub fn prefetch_sphere(&self, Location(number, index): Location) {
        prefetch(&self.cells[number as usize].blocks[index as usize / LANES].spheres);
    }

    #[inline]
    pub fn set_sphere(&mut self, object: usize, sphere: Vec4, locations: &mut [Location]) {
        let Location(number, index) = locations[object];
        if self.cell_of(sphere) == number as usize {
            self.widen_limits(sphere);
            let (blocks, index) = (&mut self.cells[number as usize].blocks, index as usize);
            blocks[index / LANES].spheres.set(index % LANES, sphere.into());
        } else {
            let member = self.remove(object, locations);
            self.add(Member { sphere, ..member }, locations);
        }
    }

    /// Calls `visit` with each member whose sphere reaches into the frustum.
    #[target_feature(enable = "avx2,fma,popcnt")]
    pub fn cull(&self, frustum: &Frustum, mut visit: impl FnMut(Member)) {
        let planes: [Plane; 6] = frustum.planes.map(widen);
        let (least, greatest) = (frustum.least - self.margin, frustum.greatest + self.margin);
        let columns = self.step_of(least.x)..=self.step_of(greatest.x);
        let is_wide = columns.end() - columns.start() >= FEW_CELLS;
        for row in self.step_of(least.z)..=self.step_of(greatest.z) {
            let columns = if is_wide { self.columns_in(frustum, row, [least.x, greatest.x]) } else { columns.clone() };
            for cell in self.cells[row * self.columns..].get(columns).unwrap_or_default() {
                for block in &cell.blocks {
                    let mut mask = block.spheres.in_view(&planes);
                    while mask != 0 {
                        visit(block.get(mask.trailing_zeros() as usize % LANES));
                        mask &= mask - 1;
                    }
                }
            }
        }
    }

    /// Narrows a range of X to the cells of a row that lie wholly behind no plane. It may end before it starts.
    #[inline]
    fn columns_in(&self, frustum: &Frustum, row: usize, [mut from, mut to]: [f32; 2]) -> RangeInclusive<usize> {
        let depths = [row, row + 1].map(|edge| edge as f32 / self.cells_per_metre - self.half_side);
        let most = |factor: f32, [a, b]: [f32; 2]| (factor * a).max(factor * b);
        for plane in frustum.planes {
            let rest = most(plane.y, self.heights) + most(plane.z, depths) + plane.w + self.margin;
            if plane.x > 0.0 {
                from = from.max(-rest / plane.x);
            } else if plane.x < 0.0 {
                to = to.min(-rest / plane.x);
            }
        }
        self.step_of(from)..=self.step_of(to)
    }

    #[inline]
    fn widen_limits(&mut self, sphere: Vec4) {
        self.margin = self.margin.max(sphere.w);
        self.heights = [self.heights[0].min(sphere.y), self.heights[1].max(sphere.y)];
    }

    #[inline]
    fn cell_of(&self, sphere: Vec4) -> usize {
        self.step_of(sphere.z) * self.columns + self.step_of(sphere.x)
    }

    /// The column of an X, or the row of a Z.
    #[inline]
    fn step_of(&self, coordinate: f32) -> usize {
        (((coordinate + self.half_side) * self.cells_per_metre) as u32 as usize).min(self.columns - 1)
    }
}

#[inline]
fn prefetch<T>(value: &T) {
    for offset in (0..size_of::<T>()).step_by(CACHE_LINE) {
        // SAFETY: every x86-64 processor has the instruction, and it reads nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T0>((&raw const *value).cast::<i8>().wrapping_add(offset)) };
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use glam::Vec2;

    use super::*;
    use crate::frame::scene::is_in_view;
    use crate::frame::subjects::spheres::expect_simd;
    use crate::game::views;

    #[test]
    fn a_cull_finds_exactly_the_spheres_in_view_after_they_have_moved() {
        const SIDE: f32 = 600.0;
        expect_simd().unwrap();
        let mut rng = Rng::with_seed(0);
        let mut random = || vec4((rng.f32() - 0.5) * SIDE, rng.f32() * 4.0, (rng.f32() - 0.5) * SIDE, rng.f32() * 3.0);
        let mut spheres = Vec::from_iter((0..20_000).map(|_| random()));
        let member = |(object, &sphere)| Member { instance: Instance::new(object, 0), model: 0, sphere };
        let mut locations = vec![Location::default(); spheres.len()];
        let mut grid = Grid::new(SIDE, spheres.iter().enumerate().map(member).collect(), &mut locations);
        for (object, sphere) in spheres.iter_mut().enumerate().step_by(3) {
            *sphere = if object % 2 == 0 { random() } else { *sphere + Vec4::Y };
            grid.set_sphere(object, *sphere, &mut locations);
        }

        let camera = views::camera(40.0);
        for view in views::cascades(&camera).iter().chain([&camera, &views::lamp(Vec2::splat(20.0), Vec2::X)]) {
            let (planes, mut found) = (view.frustum_planes(), Vec::new());
            // SAFETY: the processor has the features.
            unsafe { grid.cull(&Frustum::new(view), |member| found.push(member.instance.object())) };
            found.sort_unstable();
            // A sphere beside a corner of the frustum is behind no plane, and may be left out all the same.
            let passes = |object: usize, radius| is_in_view(&planes, spheres[object].with_w(radius).into());
            assert!(!found.is_empty() && found.iter().all(|&object| passes(object, spheres[object].w + 1e-3)));
            let frustum = Frustum::new(view);
            let touches_box = |at: Vec4| at.xyz().clamp(frustum.least, frustum.greatest).distance(at.xyz()) < at.w;
            let mut needed =
                (0..spheres.len()).filter(|&at| passes(at, spheres[at].w - 1e-3) && touches_box(spheres[at]));
            assert!(needed.all(|object| found.binary_search(&object).is_ok()));
        }
    }
}
