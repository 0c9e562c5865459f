//! The atlas of the sun's shadow cascades: where each lies in it, and drawing their casters.

use smallvec::SmallVec;

use super::PassContext;
use super::cascades::Cascade;
use super::feature::shadow_map;
use crate::glam::{DMat4, DVec3, DVec4, Vec4, vec4};
use crate::{
    Clear, CommandBuffer, DepthBias, DepthTest, DrawingSettings, Filter, FilteringSettings, Format, Rect,
    RenderStateBlock, Result, Sampler, Wrap,
};

/// How far the filter in bundles of 0.1 reaches, in texels. They move that far off their surfaces.
const RELEASED_FILTER_REACH: f64 = 2.2;

pub(super) struct ShadowAtlas<'a> {
    cascades: &'a [Cascade],
    tiles: SmallVec<[Rect; 4]>,
    width: u32,
    height: u32,
}

/// The width of the atlas, which has two square cascades in a row.
pub(super) fn atlas_width(count: u32, side: u32) -> u32 {
    count.min(2) * side
}

impl<'a> ShadowAtlas<'a> {
    /// Lays them out in rows. `side` is that of a square one.
    pub fn new(cascades: &'a [Cascade], side: u32) -> Self {
        let sizes = cascades.iter().map(|cascade| (cascade.grid.size.x as u32, cascade.grid.size.y as u32));
        let widest = sizes.clone().map(|(width, _)| width).fold(atlas_width(cascades.len() as u32, side), u32::max);
        let (mut x, mut y, mut bottom, mut tiles) = (0, 0, 1, SmallVec::new());
        for (width, height) in sizes {
            if x + width > widest {
                (x, y) = (0, bottom);
            }
            tiles.push(Rect { x: x as i32, y: y as i32, width, height });
            (x, bottom) = (x + width, bottom.max(y + height));
        }
        Self { cascades, tiles, width: widest.max(1), height: bottom }
    }

    pub fn cascade_count(&self) -> usize {
        self.cascades.len()
    }

    /// For each cascade: the planes that give the UV and depth of a position from `origin`; and then a texel's side,
    /// the texels in a depth of 1, its width and its height.
    pub fn relative_rows(&self, origin: DVec3) -> [[Vec4; 4]; 4] {
        let mut rows = [[Vec4::ZERO; 4]; 4];
        for (rows, cascade @ Cascade { grid, depth_range, .. }) in rows.iter_mut().zip(self.cascades) {
            let ([u, v, depth], size) = (planes(cascade, origin), grid.size.as_vec2());
            *rows = [u, v, depth, vec4(grid.texel() as f32, (depth_range / grid.texel()) as f32, size.x, size.y)];
        }
        rows
    }

    /// For each cascade: the same planes in the world, the offset from a surface and a texel's side in UV, which
    /// bundles of 0.1 read; and then its part of the atlas.
    pub fn world_rows(&self) -> [[Vec4; 5]; 4] {
        let (mut rows, width, height) = ([[Vec4::ZERO; 5]; 4], self.width as f32, self.height as f32);
        for ((rows, cascade), tile) in rows.iter_mut().zip(self.cascades).zip(&self.tiles) {
            let ([u, v, depth], offset) = (planes(cascade, DVec3::ZERO), RELEASED_FILTER_REACH * cascade.grid.texel());
            let tile = vec4(tile.x as f32, tile.y as f32, tile.width as f32, tile.height as f32);
            let part = tile / vec4(width, height, width, height);
            *rows = [u, v, depth, vec4(offset as f32, tile.z.recip(), 0.0, 0.0), part];
        }
        rows
    }

    /// Gets `_ShadowMap` and fills it. That leaves the last cascade's view current.
    pub fn draw(&self, pass: &PassContext, cmd: &mut CommandBuffer) -> Result<()> {
        let (context, layer_mask) = (pass.context, pass.camera.layer_mask);
        let atlas = cmd.get_temporary(shadow_map(), self.width, self.height, Format::Depth);
        let sampler = Sampler { compare: Some(DepthTest::NearerOrEqual), ..Sampler::new(Filter::Linear, Wrap::Clamp) };
        cmd.set_global_texture(id!("_SunShadows"), &atlas, Some(sampler));
        cmd.set_global_texture(id!("_SunShadowDepths"), &atlas, Some(Sampler::new(Filter::Nearest, Wrap::Clamp)));
        cmd.set_targets(&[], Some(&atlas)).clear(Clear::DEPTH);
        let casters = FilteringSettings { layer_mask, shadow_casters: true, ..FilteringSettings::OPAQUE };
        // `scoria/shadows.inc` needs the casters' true depths.
        let state = RenderStateBlock { bias: Some(DepthBias::default()), ..RenderStateBlock::default() };
        let tags = [id!("ShadowCaster")];
        let drawing = DrawingSettings { state, ..DrawingSettings::new(&tags) };
        for (Cascade { view, .. }, tile) in self.cascades.iter().zip(&self.tiles) {
            context.execute(cmd.set_viewport(Some(*tile)))?;
            cmd.reset();
            context.draw_renderers(context.cull_shadows(view, pass.results)?, &drawing, &casters)?;
        }
        Ok(())
    }
}

/// The planes that give the UV and the depth of a position that is measured from `origin`.
fn planes(Cascade { view, .. }: &Cascade, origin: DVec3) -> [Vec4; 3] {
    let to_clip = view.projection.as_dmat4() * view.view.as_dmat4() * DMat4::from_translation(origin);
    let [u, v] = [0, 1].map(|row| (to_clip.row(row) + DVec4::W) / 2.0);
    [u, v, to_clip.row(2)].map(|plane| plane.as_vec4())
}
