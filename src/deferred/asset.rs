//! A pipeline's settings, as plain data, and their limits.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use bytemuck::CheckedBitPattern;
use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::asset_file::{layers, splits};
use super::{OcclusionHighlight, Outline, RenderObjects};
use crate::{BatchingMode, Error, Id, Status};

/// The built-in features of an asset.
pub const MAX_FEATURES: usize = 1024;

/// The default colour of a highlight and of an outline.
pub(super) const ORANGE: [f32; 4] = [1.0, 0.45, 0.05, 1.0];

/// Where the GBuffer keeps its channels. Both take the same shaders.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GbufferLayout {
    /// Four targets, the last for emission.
    Full = 0,
    /// Three targets. Emission goes straight to the camera's colour, so passes cannot read it on its own.
    Compact = 1,
}

/// How light of any brightness is fitted between 0 and 1.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToneMapping {
    /// It is left as it is.
    None = 0,
    /// Khronos PBR Neutral, which keeps the hue and saturation of all but the brightest colours.
    Neutral = 1,
    /// Each channel `x` becomes `x / (1 + x)`.
    Reinhard = 2,
}

/// The settings of a pipeline.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PipelineAsset {
    /// Whether opaque objects draw their depth first.
    pub pre_z: bool,
    /// Whether opaque objects that others hide are left out of Pre-Z and the GBuffer. It needs Pre-Z.
    pub occlusion_culling: bool,
    /// That of each render's submit. The context's own stays as it is.
    pub batching_mode: BatchingMode,
    /// Four targets, or three.
    pub gbuffer_layout: GbufferLayout,
    /// The side of each shadow cascade, from 64 to 8,192 texels.
    pub shadow_size: u32,
    /// Up to 4. With 0 there are no shadows.
    pub shadow_cascades: u32,
    /// How far from the camera shadows reach, in world units. In a parallel projection the last cascade reaches on.
    pub shadow_distance: f32,
    /// The rising shares of that distance at which each cascade but the last ends. With zeros the pipeline chooses.
    #[serde(deserialize_with = "splits")]
    pub shadow_splits: [f32; 3],
    /// How thick a caster must be to shade what is right behind it, from 0.25 to 8 texels.
    pub shadow_depth_bias: f32,
    /// How far a point moves off its surface before its shadow is looked up, from 0 to 8 texels.
    pub shadow_normal_bias: f32,
    /// The width of the filter that softens a shadow's edge, from 0 to 8 texels.
    pub shadow_softness: f32,
    /// What a camera's size is multiplied by until the final blit, from 0.1 to 2.
    pub render_scale: f32,
    /// The exposed brightness above which light blooms.
    pub bloom_threshold: f32,
    /// The share of that light that is spread, from 0 to 10. With 0 there are no bloom passes.
    pub bloom_intensity: f32,
    /// The last step of post-processing.
    pub tone_mapping: ToneMapping,
    /// The layers whose opaque objects the pipeline draws. Features can draw the others.
    #[serde(rename = "opaque_layers", deserialize_with = "layers")]
    pub opaque_layer_mask: u32,
    /// The same for transparent objects.
    #[serde(rename = "transparent_layers", deserialize_with = "layers")]
    pub transparent_layer_mask: u32,
    /// Their passes come before those of the host's features, where event and offset tie.
    #[serde(skip)]
    pub features: Vec<FeatureAsset>,
}

impl Default for PipelineAsset {
    fn default() -> Self {
        Self {
            pre_z: true,
            occlusion_culling: false,
            batching_mode: BatchingMode::default(),
            gbuffer_layout: GbufferLayout::Full,
            shadow_size: 1024,
            shadow_cascades: 4,
            shadow_distance: 100.0,
            shadow_splits: [0.0; 3],
            shadow_depth_bias: 0.5,
            shadow_normal_bias: 1.0,
            shadow_softness: 1.0,
            render_scale: 1.0,
            bloom_threshold: 1.0,
            bloom_intensity: 0.5,
            tone_mapping: ToneMapping::Neutral,
            opaque_layer_mask: u32::MAX,
            transparent_layer_mask: u32::MAX,
            features: Vec::new(),
        }
    }
}

/// One of an asset's features.
#[derive(Clone, Debug, PartialEq)]
pub struct FeatureAsset {
    /// For messages, and for switching it. It is unique, or empty.
    pub name: String,
    /// One that is off costs nothing.
    pub enabled: bool,
    /// Bit `n` selects the cameras whose type is `n`.
    pub camera_types: u32,
    /// What it does.
    pub settings: BuiltInFeature,
}

/// The features that need no code.
#[derive(Clone, Debug, PartialEq)]
pub enum BuiltInFeature {
    /// Draws some layers at an event, with overrides.
    RenderObjects(RenderObjects),
    /// Shows the hidden parts of some layers.
    OcclusionHighlight(OcclusionHighlight),
    /// Draws a line round some layers.
    Outline(Outline),
}

impl FeatureAsset {
    /// A feature that is on, for every camera.
    pub fn new(name: &str, settings: BuiltInFeature) -> Self {
        Self { name: name.into(), enabled: true, camera_types: u32::MAX, settings }
    }

    pub(crate) fn expect_count(count: usize) -> crate::Result<()> {
        super::expect_at_most(MAX_FEATURES, count, "features")
    }

    pub(super) fn pass_name(&self) -> Id {
        Id::new(match (self.name.as_str(), &self.settings) {
            ("", BuiltInFeature::RenderObjects(_)) => "Render objects",
            ("", BuiltInFeature::OcclusionHighlight(_)) => "Occlusion highlight",
            ("", BuiltInFeature::Outline(_)) => "Outline",
            (name, _) => name,
        })
    }
}

/// A setting at fault. A file's reader finds its line by the key.
pub(super) struct BadSetting {
    pub feature: Option<usize>,
    pub key: &'static str,
    pub problem: String,
}

pub(super) type Checked = Result<(), BadSetting>;

impl From<BadSetting> for Error {
    fn from(BadSetting { feature, key, problem }: BadSetting) -> Self {
        let error = Self::new(Status::InvalidArgument, format_args!("`{key}` {problem}"));
        feature.into_iter().fold(error, |error, place| error.within(format_args!("feature {place}")))
    }
}

pub(super) fn expect(holds: bool, key: &'static str, problem: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(BadSetting { feature: None, key, problem: problem() }) }
}

pub(super) fn expect_in<T: PartialOrd + Debug>(key: &'static str, value: T, range: RangeInclusive<T>) -> Checked {
    expect(range.contains(&value), key, || format!("is {value:?}, not {:?} to {:?}", range.start(), range.end()))
}

pub(super) fn expect_color([red, green, blue, alpha]: [f32; 4]) -> Checked {
    [red, green, blue].into_iter().try_for_each(|channel| expect_in("color", channel, 0.0..=6e4))?;
    expect_in("color", alpha, 0.0..=1.0)
}

impl PipelineAsset {
    pub(super) fn check(&self) -> Checked {
        expect(self.pre_z || !self.occlusion_culling, "occlusion_culling", || "needs `pre_z`".into())?;
        expect_in("shadow_size", self.shadow_size, 64..=8192)?;
        expect_in("shadow_cascades", self.shadow_cascades, 0..=4)?;
        expect_in("shadow_distance", self.shadow_distance, 1e-6..=1e9)?;
        self.check_shadow_splits()?;
        expect_in("shadow_depth_bias", self.shadow_depth_bias, 0.25..=8.0)?;
        expect_in("shadow_normal_bias", self.shadow_normal_bias, 0.0..=8.0)?;
        expect_in("shadow_softness", self.shadow_softness, 0.0..=8.0)?;
        expect_in("render_scale", self.render_scale, 0.1..=2.0)?;
        expect_in("bloom_threshold", self.bloom_threshold, 0.0..=6e4)?;
        expect_in("bloom_intensity", self.bloom_intensity, 0.0..=10.0)?;
        let mut names = FxHashSet::default();
        for (place, FeatureAsset { name, settings, .. }) in self.features.iter().enumerate() {
            let is_unique = name.is_empty() || names.insert(name);
            let checked = expect(is_unique, "name", || format!("is {name:?}, as is that of an earlier feature"));
            let checked = checked.and_then(|()| match settings {
                BuiltInFeature::RenderObjects(settings) => settings.check(),
                BuiltInFeature::OcclusionHighlight(settings) => settings.check(),
                BuiltInFeature::Outline(settings) => settings.check(),
            });
            checked.map_err(|bad| BadSetting { feature: Some(place), ..bad })?;
        }
        Ok(())
    }

    fn check_shadow_splits(&self) -> Checked {
        let (splits, count) = (self.shadow_splits, self.shadow_cascades.saturating_sub(1) as usize);
        let is_rising = [0.0].iter().chain(&splits[..count]).chain(&[1.0]).is_sorted_by(|near, far| near < far);
        let problem = || format!("is {splits:?}, but {} cascades need {count} shares that rise from 0 to 1", count + 1);
        expect(is_rising || splits == [0.0; 3], "shadow_splits", problem)?;
        splits.iter().try_for_each(|&split| expect_in("shadow_splits", split, 0.0..=1.0))
    }
}
