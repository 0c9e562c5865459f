//! Pipeline assets, as structs.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;

use crate::base::{Id, Result, Status};
use crate::deferred::{
    BuiltInFeature, FeatureAsset, GbufferLayout, OcclusionHighlight, Outline, PipelineAsset, RenderObjects,
    RenderPassEvent, RenderQueueType, ToneMapping,
};
use crate::ffi::args::{checked, reserved};
use crate::ffi::descriptor::{descriptor, descriptor_fields, descriptors, initialise};
use crate::ffi::handles::{ScoriaBool, ScoriaId};
use crate::scene::BatchingMode;
use crate::shader::{DepthTest, RenderState, StencilState};

/// The features that need no code.
#[repr(u32)]
#[derive(Clone, Copy, CheckedBitPattern)]
pub enum FeatureType {
    /// Draws the chosen objects to what its event offers: to depth around Pre-Z, to the GBuffer from there until the
    /// lighting, and to the camera's colour after it.
    RenderObjects = 0,
    /// Shows the hidden parts of the chosen objects in a colour. Only what is not chosen can hide them.
    OcclusionHighlight = 1,
    /// Draws a line round the silhouette of the chosen objects, hidden or not.
    Outline = 2,
}

/// A built-in feature. Each type reads the fields up to the masks, and those that name it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaBuiltInFeature {
    /// Set by the initialiser.
    pub size: u32,
    /// The default is Render Objects.
    pub feature_type: MaybeUninit<FeatureType>,
    /// For messages, and for switching it. It is unique, or 0.
    pub name: ScoriaId,
    /// One that is off costs nothing. The default is on.
    pub enabled: ScoriaBool,
    /// Bit `n` selects the cameras whose type is `n`. The default is all.
    pub camera_types: u32,
    /// Bit `n` chooses layer `n`, where the camera shows it. The default is all.
    pub layer_mask: u32,
    /// Chooses among those the renderers whose rendering layers share a bit with it. The default is all.
    pub rendering_layer_mask: u32,
    /// Render Objects: when it draws, from before the pre-passes on. The default is after the skybox.
    pub event: MaybeUninit<RenderPassEvent>,
    /// Render Objects: orders the passes of that event.
    pub offset: i32,
    /// Render Objects: the queues that it draws.
    pub queue: MaybeUninit<RenderQueueType>,
    /// Render Objects: LightMode tags, up to the first 0. With none, they are those that suit the event and the queue.
    pub pass_tags: [ScoriaId; 16],
    /// Render Objects: the name of a material to draw everything with, from `scoria_deferred_set_material`, or 0.
    pub override_material: ScoriaId,
    /// Render Objects: the tag of that material's pass. With 0 it is the first of the tags above.
    pub override_pass_tag: ScoriaId,
    /// Render Objects: whether the next two fields replace the passes' own.
    pub override_depth: ScoriaBool,
    /// Render Objects: when a fragment passes.
    pub depth_test: MaybeUninit<DepthTest>,
    /// Render Objects: whether a fragment that passes stores its depth.
    pub depth_write: ScoriaBool,
    /// Render Objects: whether the next field replaces the passes' own.
    pub override_stencil: ScoriaBool,
    /// Render Objects: the stencil test, its operations and its reference.
    pub stencil: MaybeUninit<StencilState>,
    /// Render Objects: a vertical field of view for a perspective camera, from 1 to 179 degrees, or 0 for the camera's.
    pub field_of_view: f32,
    /// Render Objects: moves the camera, in its own view space.
    pub camera_offset: [f32; 3],
    /// Render Objects: without it, those two hold for the rest of the camera's frame. The default is on.
    /// Before the lighting, which takes one view, they must be kept in that way from before the pre-passes.
    pub restore_camera: ScoriaBool,
    /// Highlight and outline: blended over the image by its alpha, before bloom and tone mapping. The exposure does not
    /// change it.
    pub color: [f32; 4],
    /// Highlight: how far behind the visible surface a part must be, in world units. The default is 0.05.
    pub bias: f32,
    /// Outline: in pixels of the camera's target, from 1 to 64. The default is 4.
    pub width: f32,
    /// Outline: 2, the default, blurs at half the camera's size, and 4 at a quarter.
    pub downsample: u32,
}

descriptor_fields!(ScoriaBuiltInFeature:
    feature_type, name, enabled, camera_types, layer_mask, rendering_layer_mask, event, offset, queue, pass_tags,
    override_material, override_pass_tag, override_depth, depth_test, depth_write, override_stencil, stencil,
    field_of_view, camera_offset, restore_camera, color, bias, width, downsample
);

impl Default for ScoriaBuiltInFeature {
    fn default() -> Self {
        // SAFETY: zero is a valid value of every field.
        let zeros = unsafe { std::mem::zeroed() };
        let (objects, outline, state) = (RenderObjects::default(), Outline::default(), RenderState::default());
        Self {
            enabled: 1,
            camera_types: u32::MAX,
            layer_mask: objects.layer_mask,
            rendering_layer_mask: objects.rendering_layer_mask,
            event: MaybeUninit::new(objects.event),
            depth_test: MaybeUninit::new(state.depth.test),
            stencil: MaybeUninit::new(state.stencil),
            restore_camera: objects.restore_camera.into(),
            color: outline.color,
            bias: OcclusionHighlight::default().bias,
            width: outline.width,
            downsample: outline.downsample,
            ..zeros
        }
    }
}

/// The settings of a pipeline.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaPipelineAsset {
    /// Set by the initialiser.
    pub size: u32,
    /// Whether opaque objects draw their depth first. The default is yes.
    pub pre_z: ScoriaBool,
    /// Whether opaque objects that others hide are left out of Pre-Z and the GBuffer. It needs Pre-Z; the default is
    /// no.
    pub occlusion_culling: ScoriaBool,
    /// That of each render's submit. The context's own stays as it is.
    pub batching_mode: MaybeUninit<BatchingMode>,
    /// Four targets, the default, or three.
    pub gbuffer_layout: MaybeUninit<GbufferLayout>,
    /// The side of each shadow cascade, from 64 to 8,192 texels. The default is 1,024.
    pub shadow_size: u32,
    /// Up to 4, the default. With 0 there are no shadows.
    pub shadow_cascades: u32,
    /// How far from the camera shadows reach, in world units; by default 100. In a parallel projection the last cascade
    /// reaches on.
    pub shadow_distance: f32,
    /// What a camera's size is multiplied by until the final blit, from 0.1 to 2. The default is 1.
    pub render_scale: f32,
    /// The exposed brightness above which light blooms. The default is 1.
    pub bloom_threshold: f32,
    /// The share of that light that is spread, from 0 to 10. The default is 0.5; with 0 there are no bloom passes.
    pub bloom_intensity: f32,
    /// The default is neutral.
    pub tone_mapping: MaybeUninit<ToneMapping>,
    /// The layers whose opaque objects the pipeline draws; by default all. Features can draw the others.
    pub opaque_layer_mask: u32,
    /// The same for transparent objects.
    pub transparent_layer_mask: u32,
    /// 0.
    pub reserved: u32,
    /// At most SCORIA_MAX_FEATURES.
    pub feature_count: u32,
    /// Their passes come before those of the host's features, where event and offset tie.
    pub features: *const ScoriaBuiltInFeature,
    /// The rising shares of the shadow distance at which each cascade but the last ends. With zeros, the default, the
    /// pipeline chooses.
    pub shadow_splits: [f32; 3],
    /// How thick a caster must be to shade what is right behind it, from 0.25 to 8 texels. The default is 0.5.
    pub shadow_depth_bias: f32,
    /// How far a point moves off its surface before its shadow is looked up, from 0 to 8 texels. The default is 1.
    pub shadow_normal_bias: f32,
    /// The width of the filter that softens a shadow's edge, from 0 to 8 texels. The default is 1.
    pub shadow_softness: f32,
}

descriptor_fields!(ScoriaPipelineAsset:
    pre_z, occlusion_culling, batching_mode, gbuffer_layout, shadow_size, shadow_cascades, shadow_distance,
    render_scale, bloom_threshold, bloom_intensity, tone_mapping, opaque_layer_mask, transparent_layer_mask, reserved,
    feature_count, features, shadow_splits, shadow_depth_bias, shadow_normal_bias, shadow_softness
);

impl Default for ScoriaPipelineAsset {
    fn default() -> Self {
        let asset = PipelineAsset::default();
        Self {
            size: 0,
            pre_z: asset.pre_z.into(),
            occlusion_culling: asset.occlusion_culling.into(),
            reserved: 0,
            batching_mode: MaybeUninit::new(asset.batching_mode),
            gbuffer_layout: MaybeUninit::new(asset.gbuffer_layout),
            shadow_size: asset.shadow_size,
            shadow_cascades: asset.shadow_cascades,
            shadow_distance: asset.shadow_distance,
            render_scale: asset.render_scale,
            bloom_threshold: asset.bloom_threshold,
            bloom_intensity: asset.bloom_intensity,
            tone_mapping: MaybeUninit::new(asset.tone_mapping),
            opaque_layer_mask: asset.opaque_layer_mask,
            transparent_layer_mask: asset.transparent_layer_mask,
            feature_count: 0,
            features: std::ptr::null(),
            shadow_splits: asset.shadow_splits,
            shadow_depth_bias: asset.shadow_depth_bias,
            shadow_normal_bias: asset.shadow_normal_bias,
            shadow_softness: asset.shadow_softness,
        }
    }
}

/// The ids before the first 0.
pub(super) fn ids(list: &[ScoriaId]) -> impl Iterator<Item = Result<Id>> {
    list.iter().take_while(|&&id| id != 0).map(|&id| Id::from_number(id))
}

fn name_or_empty(id: ScoriaId) -> Result<String> {
    Ok(ids(&[id]).next().transpose()?.map_or("", Id::name).into())
}

unsafe fn read_feature(raw: &ScoriaBuiltInFeature) -> Result<FeatureAsset> {
    let &ScoriaBuiltInFeature {
        camera_types, layer_mask, rendering_layer_mask, color, bias, width, downsample, ..
    } = raw;
    let settings = match checked(raw.feature_type, "feature_type")? {
        FeatureType::RenderObjects => BuiltInFeature::RenderObjects(RenderObjects {
            event: checked(raw.event, "event")?,
            offset: raw.offset,
            queue: checked(raw.queue, "queue")?,
            layer_mask,
            rendering_layer_mask,
            passes: ids(&raw.pass_tags).map(|tag| Ok(tag?.name().into())).collect::<Result<_>>()?,
            override_material: name_or_empty(raw.override_material)?,
            override_pass: name_or_empty(raw.override_pass_tag)?,
            depth_test: (raw.override_depth != 0).then_some(checked(raw.depth_test, "depth_test")?),
            depth_write: (raw.override_depth != 0).then_some(raw.depth_write != 0),
            stencil: (raw.override_stencil != 0).then_some(checked(raw.stencil, "stencil")?),
            field_of_view: (raw.field_of_view != 0.0).then_some(raw.field_of_view),
            camera_offset: raw.camera_offset,
            restore_camera: raw.restore_camera != 0,
        }),
        FeatureType::OcclusionHighlight => {
            BuiltInFeature::OcclusionHighlight(OcclusionHighlight { layer_mask, rendering_layer_mask, color, bias })
        }
        FeatureType::Outline => {
            BuiltInFeature::Outline(Outline { layer_mask, rendering_layer_mask, color, width, downsample })
        }
    };
    Ok(FeatureAsset { name: name_or_empty(raw.name)?, enabled: raw.enabled != 0, camera_types, settings })
}

pub(super) unsafe fn read_asset(asset: *const ScoriaPipelineAsset) -> Result<PipelineAsset> {
    let raw @ ScoriaPipelineAsset { feature_count: count, .. } = descriptor(asset, "asset")?;
    FeatureAsset::expect_count(count as usize)?;
    reserved(raw.reserved)?;
    let features: Vec<_> = descriptors(raw.features, count as usize, 0, "feature")?.collect();
    let read = |(place, raw)| read_feature(raw).map_err(|error| error.within(format_args!("feature {place}")));
    Ok(PipelineAsset {
        pre_z: raw.pre_z != 0,
        occlusion_culling: raw.occlusion_culling != 0,
        batching_mode: checked(raw.batching_mode, "batching_mode")?,
        gbuffer_layout: checked(raw.gbuffer_layout, "gbuffer_layout")?,
        shadow_size: raw.shadow_size,
        shadow_cascades: raw.shadow_cascades,
        shadow_distance: raw.shadow_distance,
        shadow_splits: raw.shadow_splits,
        shadow_depth_bias: raw.shadow_depth_bias,
        shadow_normal_bias: raw.shadow_normal_bias,
        shadow_softness: raw.shadow_softness,
        render_scale: raw.render_scale,
        bloom_threshold: raw.bloom_threshold,
        bloom_intensity: raw.bloom_intensity,
        tone_mapping: checked(raw.tone_mapping, "tone_mapping")?,
        opaque_layer_mask: raw.opaque_layer_mask,
        transparent_layer_mask: raw.transparent_layer_mask,
        features: features.iter().enumerate().map(read).collect::<Result<_>>()?,
    })
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_built_in_feature_init(out: *mut ScoriaBuiltInFeature, size: usize) -> Status {
    initialise(out, size)
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_pipeline_asset_init(out: *mut ScoriaPipelineAsset, size: usize) -> Status {
    initialise(out, size)
}
