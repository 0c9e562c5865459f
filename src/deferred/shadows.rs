//! The sun's shadow cascades: where they are, and drawing their casters into one atlas.
//!
//! Each cascade covers the sphere round a stretch of the frustum, and moves by whole texels. So its size and its grid
//! stay the same as the camera turns and moves, and shadows do not shimmer.

use smallvec::SmallVec;

use super::feature::shadow_map;
use super::frustum::Frustum;
use super::{PassContext, PipelineAsset};
use crate::glam::{Mat4, Vec3, Vec4, vec4};
use crate::{
    Clear, CommandBuffer, DepthBias, DepthTest, DrawingSettings, Filter, FilteringSettings, Format, Rect,
    RenderStateBlock, Result, Sampler, View, Winding, Wrap,
};

/// How far towards the sun casters are found, in multiples of the shadow distance.
const REACH: f32 = 100.0;
/// The texels round a cascade's sphere, for its filter and for its moves by whole texels.
const BORDER: f32 = 6.0;
/// Casters move away from the sun by their slope over the filter's reach, so that none shades itself.
const SLOPE_BIAS: f32 = 2.5;

struct Cascade {
    view: View,
    /// The side of a texel, in world units.
    texel: f32,
    tile: Rect,
}

#[derive(Default)]
pub(super) struct Cascades(SmallVec<[Cascade; 4]>);

/// The width and height of the atlas, which has two cascades in a row.
pub(super) fn atlas_size(count: u32, side: u32) -> (u32, u32) {
    if count == 0 { (1, 1) } else { (count.min(2) * side, count.div_ceil(2) * side) }
}

impl Cascades {
    /// `direction` is the unit vector along which the sun shines.
    pub fn new(frustum: &Frustum, direction: Vec3, asset: &PipelineAsset) -> Self {
        let &PipelineAsset { shadow_cascades: count, shadow_size: side, shadow_distance, .. } = asset;
        let (view_to_world, (across, up)) = (frustum.view.view.inverse(), direction.any_orthonormal_pair());
        let scale = view_to_world.z_axis.length();
        let world_to_sun =
            Mat4::from_cols(across.extend(0.0), up.extend(0.0), direction.extend(0.0), Vec4::W).transpose();
        let near = frustum.near.max(-shadow_distance / scale);
        let length = frustum.far.min(shadow_distance / scale) - near;
        let count = if length > 0.0 { count } else { 0 };
        // In perspective, each cascade ends three times as far off as the one before.
        let split = |number: u32| match number {
            1.. if frustum.is_perspective => near + length / 3_f32.powi((count - number) as i32),
            _ => near + length * number as f32 / count as f32,
        };

        let cascade = |number: u32| {
            let corners = [number, number + 1].map(|end| frustum.corners(split(end)));
            let centre = corners.as_flattened().iter().sum::<Vec3>() / 8.0;
            let radius =
                corners.as_flattened().iter().map(|corner| corner.distance(centre)).fold(0.0, f32::max) * scale;
            let texel = 2.0 * radius / (side as f32 - 2.0 * BORDER);
            let centre = ((world_to_sun * view_to_world).transform_point3(centre) / texel).round() * texel;
            let half = texel * side as f32 / 2.0;
            let extent = Vec3::new(half, half, -(2.0 * half + REACH * shadow_distance));
            let projection = Mat4::from_scale(extent.recip()) * Mat4::from_translation(-centre - Vec3::Z * half);
            let front_face = winding(frustum, &(projection * world_to_sun));
            let view = View { view: world_to_sun, projection, front_face, ..frustum.view };
            let (x, y) = ((number % 2 * side) as i32, (number / 2 * side) as i32);
            Cascade { view, texel, tile: Rect { x, y, width: side, height: side } }
        };
        Self((0..count).map(cascade).collect())
    }

    pub fn count(&self) -> u32 {
        self.0.len() as u32
    }

    fn atlas_size(&self) -> (u32, u32) {
        atlas_size(self.count(), self.0.first().map_or(0, |cascade| cascade.tile.width))
    }

    /// For each: the rows that give a position's UV and depth, the sides of a texel, and its part of the atlas.
    pub fn rows(&self) -> [[Vec4; 5]; 4] {
        let ((width, height), mut rows) = (self.atlas_size(), [[Vec4::ZERO; 5]; 4]);
        for (rows, &Cascade { view, texel, tile }) in rows.iter_mut().zip(&self.0) {
            let (to_clip, side) = (view.projection * view.view, tile.width as f32);
            let [u, v] = [0, 1].map(|row| (to_clip.row(row) + Vec4::W) / 2.0);
            let atlas = vec4(width as f32, height as f32, width as f32, height as f32);
            let part = vec4(tile.x as f32, tile.y as f32, side, side) / atlas;
            *rows = [u, v, to_clip.row(2), vec4(texel, side.recip(), 0.0, 0.0), part];
        }
        rows
    }

    /// Gets `_ShadowMap` and fills it. That leaves the last cascade's view current.
    pub fn draw(&self, pass: &PassContext, cmd: &mut CommandBuffer) -> Result<()> {
        let (context, layer_mask) = (pass.context, pass.camera.layer_mask);
        let (width, height) = self.atlas_size();
        let atlas = cmd.get_temporary(shadow_map(), width, height, Format::Depth);
        // Under its own name, passes read it as plain depth.
        let sampler = Sampler { compare: Some(DepthTest::NearerOrEqual), ..Sampler::new(Filter::Linear, Wrap::Clamp) };
        cmd.set_global_texture(id!("_SunShadows"), &atlas, Some(sampler));
        cmd.set_targets(&[], Some(&atlas)).clear(Clear::DEPTH);
        let casters = FilteringSettings { layer_mask, shadow_casters: true, ..FilteringSettings::OPAQUE };
        let (tags, bias) = ([id!("ShadowCaster")], Some(DepthBias { steps: 0.0, slope: SLOPE_BIAS }));
        let state = RenderStateBlock { bias, ..RenderStateBlock::default() };
        let drawing = DrawingSettings { state, ..DrawingSettings::new(&tags) };
        for Cascade { view, tile, .. } in &self.0 {
            context.execute(cmd.set_viewport(Some(*tile)))?;
            cmd.reset();
            context.draw_renderers(context.cull_shadows(view, pass.results)?, &drawing, &casters)?;
        }
        Ok(())
    }
}

/// The winding in which the sun sees the faces that are the front ones for the camera.
fn winding(camera: &Frustum, world_to_clip: &Mat4) -> Winding {
    let [ours, theirs] = [*world_to_clip, camera.world_to_clip()].map(|matrix| matrix.as_dmat4().determinant() < 0.0);
    match (ours == theirs) == (camera.view.front_face == Winding::Clockwise) {
        true => Winding::Clockwise,
        false => Winding::CounterClockwise,
    }
}
