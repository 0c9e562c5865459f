//! Fits the sun's shadow cascades to a camera's frustum.
//!
//! Each cascade covers a slice of the frustum with a grid of texels that is anchored in the world, so shadows stay
//! still as the camera moves. A grid covers the slice's bounding sphere, so they stay still as it turns. Its texels
//! have one of a few sizes, and it is kept while it fits, so they stay still under jitter and small zooms too.
//!
//! The slices of a parallel or a telephoto projection can be slender, and their spheres mostly empty. Such a slice gets
//! a long, narrow grid of as many texels, which lies along it.
//!
//! The sums are in double precision, since floats are coarser than a texel far from the world's origin.

use smallvec::SmallVec;

use super::PipelineAsset;
use super::frustum::Frustum;
use crate::glam::{DMat4, DVec2, DVec3, Mat3, Mat4, Vec3, Vec3Swizzles};
use crate::{View, Winding};

/// How far towards the sun casters are found, in multiples of the shadow distance. A parallel projection's cascades
/// reach no farther either.
const REACH: f32 = 100.0;
/// What a new grid has to spare round its slice, so that it still fits after jitter or a small zoom.
const HEADROOM: f64 = 1.02;
/// The share of a grid's side over which shadows fade out at each edge: `SCORIA_SHADOW_FADE` in the shaders.
const FADE: f64 = 0.02;
/// The sizes of texel in each doubling.
const SIZES_PER_OCTAVE: f64 = 4.0;
/// A slice is slender where it is this many times as long as it is wide.
const SLENDER: f64 = 1.5;
/// The limits of a narrow grid's sides, in texels.
const LONGEST_SIDE: f64 = 4096.0;
const SHORTEST_SIDE: f64 = 64.0;

/// A cascade's texels, in the plane that faces the sun.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    /// The direction of its rows.
    along: DVec2,
    /// A texel's side in world units is 2 to the power of this over `SIZES_PER_OCTAVE`.
    level: i32,
    /// Its width and height, in whole texels.
    pub size: DVec2,
}

impl Grid {
    pub fn texel(&self) -> f64 {
        (f64::from(self.level) / SIZES_PER_OCTAVE).exp2()
    }
}

/// A slice of the frustum, in the sun's space.
struct FrustumSlice {
    /// From its centre: the four near ones, and then the far ones.
    corners: [DVec3; 8],
    /// The camera's axis.
    axis: DVec3,
    /// The texels at each edge of a grid that are left for the filter, and for moves by whole texels.
    border: f64,
}

impl FrustumSlice {
    /// Half its size along and across a direction.
    fn extents(&self, along: DVec2) -> DVec2 {
        let turned = self.corners.map(|corner| DVec2::new(along.dot(corner.xy()), along.perp_dot(corner.xy())).abs());
        turned.into_iter().fold(DVec2::ZERO, DVec2::max)
    }

    fn texel_to_cover(&self, extents: DVec2, size: DVec2) -> f64 {
        (extents / (size * (0.5 - FADE) - self.border)).max_element()
    }

    /// The finest grid with as many texels as a square of this side.
    fn new_grid(&self, side: u32) -> Grid {
        let grid = |along, extents, size| {
            let texel = (HEADROOM * self.texel_to_cover(extents, size)).max(1e-12);
            Grid { along, level: (texel.log2() * SIZES_PER_OCTAVE).ceil() as i32, size }
        };
        let radius = self.corners.iter().map(|corner| corner.length()).fold(0.0, f64::max);
        let square = DVec2::splat(side.into());
        let round_sphere = grid(DVec2::X, DVec2::splat(radius), square);
        let length = (self.corners[4] - self.corners[0]).dot(self.axis).abs();
        if length < SLENDER * self.corners[4].distance(self.corners[7]) {
            return round_sphere;
        }
        let along = self.axis.xy().normalize_or(DVec2::X);
        let sizes = (1..).map(|stretch| DVec2::new((side << stretch).into(), (side >> stretch).into()));
        let sizes = sizes.take_while(|size| size.x <= LONGEST_SIDE && size.y >= SHORTEST_SIDE);
        let narrow = [square].into_iter().chain(sizes).map(|size| grid(along, self.extents(along), size));
        narrow.fold(round_sphere, |best, grid| if grid.level < best.level { grid } else { best })
    }

    /// The grid of the frame before, while that covers the slice and is about as fine as a new one.
    fn grid(&self, side: u32, earlier: Option<Grid>) -> Grid {
        let new = self.new_grid(side);
        let is_as_fine = |grid: &Grid| grid.level.abs_diff(new.level) <= 1;
        let covers = |grid: &Grid| self.texel_to_cover(self.extents(grid.along), grid.size) <= grid.texel();
        earlier.filter(|grid| is_as_fine(grid) && covers(grid)).unwrap_or(new)
    }
}

pub(super) struct Cascade {
    pub view: View,
    pub grid: Grid,
    /// The distance from its near plane to its far plane.
    pub depth_range: f64,
}

pub(super) type Cascades = SmallVec<[Cascade; 4]>;

/// `direction` is the unit vector along which the sun shines, and `earlier` the camera's cascades in the frame before.
pub(super) fn fit(frustum: &Frustum, direction: Vec3, asset: &PipelineAsset, earlier: &[Cascade]) -> Cascades {
    let (view_to_world, (across, up)) = (frustum.view.view.as_dmat4().inverse(), direction.any_orthonormal_pair());
    let sun_to_world = Mat3::from_cols(across, up, direction).as_dmat3();
    let view_to_sun = DMat4::from_mat3(sun_to_world.transpose()) * view_to_world;
    let distance_in_view = asset.shadow_distance / view_to_world.z_axis.length() as f32;

    let cascade = |(number, ends): (usize, [f32; 2])| {
        let corners = ends.map(|distance| frustum.corners(distance).map(|corner| corner.as_dvec3()));
        let (corners, axis) = (corners.as_flattened(), view_to_sun.z_axis.truncate().normalize());
        let centre = corners.iter().sum::<DVec3>() / 8.0;
        let slice = FrustumSlice {
            corners: std::array::from_fn(|corner| view_to_sun.transform_vector3(corners[corner] - centre)),
            axis,
            border: f64::from(3.0 + asset.shadow_softness / 2.0 + asset.shadow_normal_bias),
        };
        let grid = slice.grid(asset.shadow_size, earlier.get(number).map(|cascade| cascade.grid));
        let [along, sideways] = [grid.along, grid.along.perp()].map(|axis| (sun_to_world * axis.extend(0.0)).as_vec3());
        let rotation = Mat4::from_mat3(Mat3::from_cols(along, sideways, direction).transpose());

        let (texel, half_size) = (grid.texel(), grid.size * grid.texel() / 2.0);
        let centre = rotation.as_dmat4().transform_point3(view_to_world.transform_point3(centre));
        let centre = (centre / texel).round() * texel;
        let slice_depth = slice.corners.iter().map(|corner| HEADROOM * corner.z.abs()).fold(0.0, f64::max);
        let half_depth = half_size.x.max(slice_depth + (FADE * grid.size.x + slice.border) * texel);
        let depth_range = 2.0 * half_depth + f64::from(REACH * asset.shadow_distance);
        // The view takes as much of the translation as a float holds, and the projection the rest.
        let rest = centre - centre.as_vec3().as_dvec3() + DVec3::Z * half_depth;
        let projection = DMat4::from_scale(half_size.extend(-depth_range).recip()) * DMat4::from_translation(-rest);
        let (view, projection) = (Mat4::from_translation(-centre.as_vec3()) * rotation, projection.as_mat4());
        let front_face = winding(frustum, projection.as_dmat4() * view.as_dmat4());
        Cascade { view: View { view, projection, front_face, ..frustum.view }, grid, depth_range }
    };
    slice_distances(frustum, distance_in_view, asset).into_iter().enumerate().map(cascade).collect()
}

/// Where each cascade's slice starts and ends. `distance` is the shadow distance, in view space.
fn slice_distances(frustum: &Frustum, distance: f32, asset: &PipelineAsset) -> SmallVec<[[f32; 2]; 4]> {
    // A parallel projection may see nothing near the camera.
    let anchor = if frustum.is_perspective { 0.0 } else { frustum.near.max(0.0).min(frustum.far) };
    // Nor does it shrink what is far away, so its cascades cover all that it sees. They are equally long on a scale
    // that is linear up to the shadow distance and logarithmic past it.
    let covers_all = !frustum.is_perspective && frustum.far.is_finite() && asset.shadow_cascades > 1;
    let reach = if covers_all { REACH } else { 1.0 };
    let compress = |offset: f32| if offset.abs() > 1.0 { (1.0 + offset.abs().ln()).copysign(offset) } else { offset };
    let expand = |offset: f32| if offset.abs() > 1.0 { (offset.abs() - 1.0).exp().copysign(offset) } else { offset };
    let offset = |plane: f32| compress(((plane - anchor) / distance).clamp(-reach, reach));
    let [start, end] = [frustum.near, frustum.far].map(offset);

    let count = if start < end { asset.shadow_cascades } else { 0 };
    let share = |split: u32| match split {
        0 => 0.0,
        _ if split == count => 1.0,
        _ if asset.shadow_splits != [0.0; 3] => asset.shadow_splits[split as usize - 1],
        _ if frustum.is_perspective => 3_f32.powi(split as i32 - count as i32),
        _ => split as f32 / count as f32,
    };
    let split_distance = |split| anchor + distance * expand(start + (end - start) * share(split));
    (0..count).map(|number| [number, number + 1].map(split_distance)).collect()
}

/// The winding in which the sun sees the faces that are the front ones for the camera.
fn winding(camera: &Frustum, world_to_clip: DMat4) -> Winding {
    let [ours, theirs] = [world_to_clip, camera.world_to_clip()].map(|matrix| matrix.determinant() < 0.0);
    match (ours == theirs) == (camera.view.front_face == Winding::Clockwise) {
        true => Winding::Clockwise,
        false => Winding::CounterClockwise,
    }
}
