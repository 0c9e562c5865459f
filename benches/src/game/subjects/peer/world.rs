//! The peers' copy of the scene on the CPU: its objects in two grids, and the choice of each one's level of detail.

use anyhow::Result;
use glam::{Vec3, Vec4, Vec4Swizzles};

use super::grid::{Frustum, Grid, Instance, Location, Member};
use crate::frame::scene::{Camera, Transform, bounding_sphere};
use crate::frame::subjects::spheres::expect_simd;
use crate::game::animation::{Events, ORBIT_RADIUS};
use crate::game::assets::SCREEN_SIZES;
use crate::game::scene::{Object, Scene};

/// An object that is created with a greater radius goes in the grid of large ones.
const LARGE_RADIUS: f32 = 8.0;
const MOVE_BATCH: usize = 64;

/// An object in view, at its level of detail.
#[derive(Clone, Copy, Default)]
pub struct Visible {
    pub instance: Instance,
    pub mesh: u32,
}

/// Where levels of detail are chosen from.
#[derive(Clone, Copy)]
pub struct Eye {
    place: Vec3,
    /// The square of the share of the view's height that one metre takes, one metre away.
    scale: f32,
}

impl Eye {
    pub fn new(camera: &Camera) -> Self {
        Self { place: camera.view.inverse().w_axis.xyz(), scale: camera.projection.y_axis.y.powi(2) / 4.0 }
    }
}

struct LodGroup {
    meshes: [u32; SCREEN_SIZES.len()],
    /// For each level, the square of the least screen size of the radius at which it shows.
    least_sizes: [f32; SCREEN_SIZES.len()],
}

/// What a move needs to know of an object.
#[derive(Clone, Copy)]
struct Extent {
    /// That of its model.
    radius: f32,
    is_large: bool,
}

/// Only a processor with AVX2, FMA and POPCNT gets one.
pub struct World {
    /// That of the small objects, and that of the large.
    grids: [Grid; 2],
    /// These two are by object.
    locations: Vec<Location>,
    extents: Vec<Extent>,
    /// By model.
    radii: Vec<f32>,
    first_group: usize,
    lod_groups: Vec<LodGroup>,
}

impl World {
    pub fn new(&Scene { assets, ref objects, side, .. }: &Scene) -> Result<Self> {
        expect_simd()?;
        let mut radii = Vec::from_iter(assets.meshes.iter().map(|mesh| mesh.radius));
        let lod_groups = Vec::from_iter(assets.lod_groups.iter().map(|meshes| {
            let levels = || meshes.iter().map(|&mesh| &assets.meshes[mesh]);
            let radius = levels().map(|mesh| mesh.radius).fold(0.0, f32::max);
            let side = levels().map(|mesh| mesh.longest_side).fold(0.0, f32::max);
            radii.push(radius);
            let least_sizes = SCREEN_SIZES.map(|size| (size * radius / side).powi(2));
            LodGroup { meshes: meshes.map(|mesh| mesh as u32), least_sizes }
        }));
        let (mut members, mut extents) = ([Vec::new(), Vec::new()], Vec::new());
        for (number, object) in objects.iter().enumerate() {
            let (member, extent) = describe(number, object, &radii);
            members[usize::from(extent.is_large)].push(member);
            extents.push(extent);
        }
        let mut locations = vec![Location::default(); objects.len()];
        let grids = members.map(|members| Grid::new(side + 2.0 * ORBIT_RADIUS, members, &mut locations));
        Ok(Self { grids, locations, extents, radii, first_group: assets.meshes.len(), lod_groups })
    }

    /// Each step is taken for a batch of movers before the next, so that their misses of the cache overlap.
    pub fn move_objects(&mut self, movers: &[u32], transforms: &[Transform]) {
        for (movers, transforms) in movers.chunks(MOVE_BATCH).zip(transforms.chunks(MOVE_BATCH)) {
            let objects = || movers.iter().map(|&object| object as usize);
            let grid_of = |object: usize| &self.grids[usize::from(self.extents[object].is_large)];
            objects().for_each(|object| grid_of(object).prefetch_cell(self.locations[object]));
            objects().for_each(|object| grid_of(object).prefetch_sphere(self.locations[object]));
            for (object, transform) in objects().zip(transforms) {
                let Extent { radius, is_large } = self.extents[object];
                self.grids[usize::from(is_large)].set_sphere(object, sphere(transform, radius), &mut self.locations);
            }
        }
    }

    /// Each new object takes the number of one that has just gone.
    pub fn replace_objects(&mut self, events: &Events) {
        self.radii[events.slot] = events.mesh.radius;
        for (number, object) in (events.first_replaced..).zip(&events.spawned) {
            let (member, extent) = describe(number, object, &self.radii);
            self.grids[usize::from(self.extents[number].is_large)].remove(number, &mut self.locations);
            self.grids[usize::from(extent.is_large)].add(member, &mut self.locations);
            self.extents[number] = extent;
        }
    }

    /// Calls `visit` with each object that the view draws, and with its centre.
    #[inline]
    pub fn cull(&self, frustum: &Frustum, eye: Eye, mut visit: impl FnMut(Visible, Vec3)) {
        for grid in &self.grids {
            let choose = |member: Member| {
                if let Some(mesh) = self.mesh_of(&member, eye) {
                    visit(Visible { instance: member.instance, mesh }, member.sphere.xyz());
                }
            };
            // SAFETY: `new` found the processor features.
            unsafe { grid.cull(frustum, choose) };
        }
    }

    /// A LOD group below its last level has none.
    #[inline]
    fn mesh_of(&self, &Member { model, sphere, .. }: &Member, eye: Eye) -> Option<u32> {
        let Some(group) = (model as usize).checked_sub(self.first_group) else { return Some(model) };
        let (size, distance) = (sphere.w * sphere.w * eye.scale, sphere.xyz().distance_squared(eye.place));
        let LodGroup { meshes, least_sizes } = &self.lod_groups[group];
        meshes.get(least_sizes.iter().filter(|&least| size < least * distance).count()).copied()
    }
}

fn describe(number: usize, object: &Object, radii: &[f32]) -> (Member, Extent) {
    let radius = radii[object.model];
    let (instance, sphere) = (Instance::new(number, object.material), sphere(&object.transform, radius));
    (Member { instance, model: object.model as u32, sphere }, Extent { radius, is_large: sphere.w > LARGE_RADIUS })
}

#[inline]
fn sphere(transform: &Transform, radius: f32) -> Vec4 {
    Vec4::from(bounding_sphere(transform)) * Vec4::ONE.with_w(radius)
}
