//! Drawing renderers.

use std::mem::MaybeUninit;

use super::args::{checked, list};
use super::descriptor::{descriptor, descriptor_fields, initialise};
use super::guard::guard;
use super::handles::*;
use crate::base::{Handle, Id, Result, Status, ensure};
use crate::command::{
    CullingResults, DepthOrder, DrawingSettings, FilteringSettings, PassTags, RenderStateBlock, SortingCriteria, Subset,
};
use crate::shader::{Blend, BlendState, CullMode, DepthBias, DepthState, DepthTest, RenderState, StencilState};

/// Sorts queues up to 2500 as SCORIA_SORT_OPAQUE does, and later ones as SCORIA_SORT_TRANSPARENT does.
pub const SCORIA_SORT_DEFAULT: u32 = 0;
/// Sorts by the material's queue, lowest first. This and the next four flags are in order of significance.
pub const SCORIA_SORT_QUEUE: u32 = 1;
/// Sorts by the renderer's priority, lowest first.
pub const SCORIA_SORT_PRIORITY: u32 = 2;
/// Sorts by the depth of the centre of the renderer's box, nearest first.
pub const SCORIA_SORT_FRONT_TO_BACK: u32 = 4;
/// The same, farthest first.
pub const SCORIA_SORT_BACK_TO_FRONT: u32 = 8;
/// Sorts so as to make the fewest draws. With neither priority nor depth, this costs the CPU nothing per object.
pub const SCORIA_SORT_STATE: u32 = 16;
/// Ties go by the renderers' creation with or without this flag. Alone, it asks for that order only.
pub const SCORIA_SORT_CREATION: u32 = 32;
/// By queue and state.
pub const SCORIA_SORT_OPAQUE: u32 = 17;
/// By queue and priority, and then back to front.
pub const SCORIA_SORT_TRANSPARENT: u32 = 11;

/// State that replaces that of every pass. Each of its five parts has a switch, which is off by default; the other
/// defaults are those of a pass.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaRenderStateBlock {
    /// Set by the initialiser.
    pub size: u32,
    /// Whether the next two fields apply. An Equal test is taken as it is, whether or not there was a Pre-Z pass.
    pub override_depth: ScoriaBool,
    /// When a fragment passes.
    pub depth_test: MaybeUninit<DepthTest>,
    /// Whether a fragment that passes stores its depth.
    pub depth_write: ScoriaBool,
    /// Whether the next field applies.
    pub override_stencil: ScoriaBool,
    /// The stencil test, its operations and its reference.
    pub stencil: MaybeUninit<StencilState>,
    /// Whether the next three fields apply.
    pub override_blend: ScoriaBool,
    /// For red, green and blue of every colour target.
    pub color_blend: MaybeUninit<Blend>,
    /// For alpha of every colour target.
    pub alpha_blend: MaybeUninit<Blend>,
    /// The channels written: 1 is red, 2 green, 4 blue and 8 alpha.
    pub color_mask: u32,
    /// Whether the next field applies.
    pub override_cull: ScoriaBool,
    /// The faces left out, whatever the material says.
    pub cull: MaybeUninit<CullMode>,
    /// Whether the next two fields apply.
    pub override_bias: ScoriaBool,
    /// Moves depth away from the camera by this many of the smallest steps that the target can show.
    pub depth_bias: f32,
    /// Moves depth away from the camera by this multiple of the triangle's depth slope.
    pub slope_bias: f32,
}

descriptor_fields!(ScoriaRenderStateBlock:
    override_depth, depth_test, depth_write, override_stencil, stencil, override_blend, color_blend, alpha_blend,
    color_mask, override_cull, cull, override_bias, depth_bias, slope_bias
);

impl Default for ScoriaRenderStateBlock {
    fn default() -> Self {
        let state = RenderState::default();
        Self {
            size: 0,
            override_depth: 0,
            depth_test: MaybeUninit::new(state.depth.test),
            depth_write: state.depth.write.into(),
            override_stencil: 0,
            stencil: MaybeUninit::new(state.stencil),
            override_blend: 0,
            color_blend: MaybeUninit::new(state.blend.color),
            alpha_blend: MaybeUninit::new(state.blend.alpha),
            color_mask: state.blend.color_mask,
            override_cull: 0,
            cull: MaybeUninit::new(state.cull),
            override_bias: 0,
            depth_bias: state.bias.steps,
            slope_bias: state.bias.slope,
        }
    }
}

/// How renderers are drawn.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaDrawingSettings {
    /// Set by the initialiser.
    pub size: u32,
    /// 1 to 16.
    pub pass_tag_count: u32,
    /// LightMode tags, in order. Each shader draws with the first that it has; with none, its objects are skipped.
    pub pass_tags: *const ScoriaId,
    /// SCORIA_SORT_ flags.
    pub sorting: u32,
    /// The tag of the override material's pass.
    pub override_pass_tag: ScoriaId,
    /// A material to draw everything with, or null. The renderers' own materials still decide which of them are
    /// drawn, by their tags and queues.
    pub override_material: ScoriaMaterial,
    /// May be null.
    pub state_block: *const ScoriaRenderStateBlock,
}

descriptor_fields!(ScoriaDrawingSettings:
    pass_tag_count, pass_tags, sorting, override_pass_tag, override_material, state_block
);

impl Default for ScoriaDrawingSettings {
    fn default() -> Self {
        Self {
            size: 0,
            pass_tag_count: 0,
            pass_tags: std::ptr::null(),
            sorting: SCORIA_SORT_DEFAULT,
            override_pass_tag: 0,
            override_material: ScoriaMaterial::default(),
            state_block: std::ptr::null(),
        }
    }
}

/// Which of the visible renderers are drawn. The default is all of them, but for those that only cast shadows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaFilteringSettings {
    /// Set by the initialiser.
    pub size: u32,
    /// The lowest render queue that is drawn.
    pub min_queue: i32,
    /// The highest render queue that is drawn. By Unity's convention, opaque queues end at 2500.
    pub max_queue: i32,
    /// Bit `n` selects layer `n`.
    pub layer_mask: u32,
    /// Selects the renderers whose rendering layers share a bit with it.
    pub rendering_layer_mask: u32,
    /// Selects the renderers that cast shadows, in place of those that are seen.
    pub shadow_casters: ScoriaBool,
    /// For occlusion culling. The default is all in the frustum.
    pub subset: MaybeUninit<Subset>,
}

descriptor_fields!(ScoriaFilteringSettings:
    min_queue, max_queue, layer_mask, rendering_layer_mask, shadow_casters, subset
);

impl Default for ScoriaFilteringSettings {
    fn default() -> Self {
        let FilteringSettings { queues, layer_mask, rendering_layer_mask, shadow_casters, subset } =
            FilteringSettings::default();
        let ((min_queue, max_queue), shadow_casters) = (queues.into_inner(), shadow_casters.into());
        Self {
            size: 0,
            min_queue,
            max_queue,
            layer_mask,
            rendering_layer_mask,
            shadow_casters,
            subset: MaybeUninit::new(subset),
        }
    }
}

fn read_sorting(flags: u32) -> Result<Option<SortingCriteria>> {
    ensure!(flags < 2 * SCORIA_SORT_CREATION, InvalidArgument, "the sorting flags {flags:#x} have unknown bits");
    let has = |flag: u32| flags & flag != 0;
    let (near, far) = (has(SCORIA_SORT_FRONT_TO_BACK), has(SCORIA_SORT_BACK_TO_FRONT));
    ensure!(!(near && far), InvalidArgument, "the sorting flags ask for both front to back and back to front");
    Ok((flags != SCORIA_SORT_DEFAULT).then_some(SortingCriteria {
        queue: has(SCORIA_SORT_QUEUE),
        priority: has(SCORIA_SORT_PRIORITY),
        depth: near.then_some(DepthOrder::FrontToBack).or(far.then_some(DepthOrder::BackToFront)),
        state: has(SCORIA_SORT_STATE),
    }))
}

unsafe fn read_state_block(block: *const ScoriaRenderStateBlock) -> Result<RenderStateBlock> {
    if block.is_null() {
        return Ok(RenderStateBlock::default());
    }
    let raw @ ScoriaRenderStateBlock { color_mask, depth_bias, slope_bias, .. } = descriptor(block, "state_block")?;
    let depth = DepthState { test: checked(raw.depth_test, "depth_test")?, write: raw.depth_write != 0 };
    let (color, alpha) = (checked(raw.color_blend, "color_blend")?, checked(raw.alpha_blend, "alpha_blend")?);
    Ok(RenderStateBlock {
        depth: (raw.override_depth != 0).then_some(depth),
        stencil: (raw.override_stencil != 0).then_some(checked(raw.stencil, "stencil")?),
        blend: (raw.override_blend != 0).then_some(BlendState { color, alpha, color_mask }),
        cull: (raw.override_cull != 0).then_some(checked(raw.cull, "cull")?),
        bias: (raw.override_bias != 0).then_some(DepthBias { steps: depth_bias, slope: slope_bias }),
    })
}

pub(super) unsafe fn read_filtering(filtering: *const ScoriaFilteringSettings) -> Result<FilteringSettings> {
    if filtering.is_null() {
        return Ok(FilteringSettings::default());
    }
    let raw @ ScoriaFilteringSettings { layer_mask, rendering_layer_mask, .. } = descriptor(filtering, "filtering")?;
    let (queues, shadow_casters) = (raw.min_queue..=raw.max_queue, raw.shadow_casters != 0);
    Ok(FilteringSettings {
        queues,
        layer_mask,
        rendering_layer_mask,
        shadow_casters,
        subset: checked(raw.subset, "subset")?,
    })
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_render_state_block_init(out: *mut ScoriaRenderStateBlock, size: usize) -> Status {
    initialise(out, size)
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_drawing_settings_init(out: *mut ScoriaDrawingSettings, size: usize) -> Status {
    initialise(out, size)
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_filtering_settings_init(out: *mut ScoriaFilteringSettings, size: usize) -> Status {
    initialise(out, size)
}

/// Draws the visible renderers that pass the filter to the current targets, and makes the results' view current.
/// `filtering` may be null. Fails where the results are those of an earlier submit. The submit fails where the
/// override material has no such pass.
///
/// A pass with an Equal depth test relies on Pre-Z. Where this submit has not drawn a shader's objects with these
/// results and a pass that writes only depth, the Equal pass tests and writes depth itself. An opaque pass then gives
/// the same image.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_draw_renderers(
    context: ScoriaContext,
    results: ScoriaCullingResults,
    drawing: *const ScoriaDrawingSettings,
    filtering: *const ScoriaFilteringSettings,
) -> Status {
    guard(|| {
        let (host, raw) = (context.host()?, descriptor(drawing, "drawing")?);
        let mut tags = PassTags::new();
        for &tag in list(raw.pass_tags, raw.pass_tag_count as usize, "pass_tags")? {
            tags.push(Id::from_number(tag)?);
        }
        let material = match raw.override_material.id {
            0 => None,
            _ => Some((&host.get(raw.override_material)?, Id::from_number(raw.override_pass_tag)?)),
        };
        let (sorting, state) = (read_sorting(raw.sorting)?, read_state_block(raw.state_block)?);
        let drawing = DrawingSettings { pass_tags: &tags, sorting, override_material: material, state };
        host.context.draw_renderers(CullingResults(Handle(results.id)), &drawing, &read_filtering(filtering)?)
    })
}
