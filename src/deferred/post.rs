//! Exposure, bloom and tone mapping, and the final blit to the camera's target.

use std::array::from_fn;

use super::screen::{Screen, get_scaled, set_second_source};
use super::{Camera, PipelineAsset, camera_color};
use crate::{CommandBuffer, Filter, Format, Id, Sampler, Target, Value, Wrap};

/// The first is half the camera's size, and each of the others half of the one before.
const BLOOM_LEVELS: usize = 5;

/// Post-processing that has yet to be applied to the camera's colour.
pub(super) struct Grade {
    values: [(Id, Value); 3],
    bloom: Option<Target>,
}

impl Grade {
    /// One that changes nothing.
    pub fn none() -> Self {
        Self { values: Self::values(1.0, 0.0, 0), bloom: None }
    }

    fn values(exposure: f32, bloom: f32, curve: i32) -> [(Id, Value); 3] {
        [
            (id!("_Exposure"), exposure.into()),
            (id!("_BloomIntensity"), bloom.into()),
            (id!("_ToneMapping"), curve.into()),
        ]
    }

    /// Draws the bloom.
    pub fn new(cmd: &mut CommandBuffer, screen: &Screen, camera: &Camera, asset: &PipelineAsset) -> Self {
        let intensity = asset.bloom_intensity / BLOOM_LEVELS as f32;
        let bloom = (intensity > 0.0).then(|| draw_bloom(cmd, screen, camera.exposure, asset.bloom_threshold));
        Self { values: Self::values(camera.exposure, intensity, asset.tone_mapping as i32), bloom }
    }

    /// Applies it to the camera's colour itself, for later passes, by way of a temporary target like it.
    pub fn apply_in_place(self, cmd: &mut CommandBuffer, screen: &Screen, graded: Target) {
        self.draw(cmd.set_targets(std::slice::from_ref(&graded), None), screen, id!("Resolve"), Filter::Nearest);
        cmd.copy_texture(&graded, None, Target::Temporary(camera_color()), (0, 0)).release_temporary(&graded);
    }

    /// Applies it on the way to the camera's target.
    pub fn finish(self, cmd: &mut CommandBuffer, screen: &Screen, camera: &Camera, asset: &PipelineAsset) {
        cmd.set_target_slices(std::slice::from_ref(&camera.target), None, false).set_viewport(camera.viewport);
        let filter = if asset.render_scale == 1.0 { Filter::Nearest } else { Filter::Linear };
        self.draw(cmd, screen, if camera.overlay { id!("Overlay") } else { id!("Resolve") }, filter);
    }

    fn draw(self, cmd: &mut CommandBuffer, screen: &Screen, tag: Id, filter: Filter) {
        let color = Target::Temporary(camera_color());
        cmd.set_global_texture(id!("_DeferredSource"), &color, Some(Sampler::new(filter, Wrap::Clamp)));
        set_second_source(cmd, self.bloom.as_ref().unwrap_or(&color));
        screen.draw(cmd, tag, &self.values);
        if let Some(bloom) = &self.bloom {
            cmd.release_temporary(bloom);
        }
    }
}

/// Shrinks the bright parts level by level, and adds each level to the one before. Returns the first.
fn draw_bloom(cmd: &mut CommandBuffer, screen: &Screen, exposure: f32, threshold: f32) -> Target {
    let names = [
        id!("_DeferredBloom0"),
        id!("_DeferredBloom1"),
        id!("_DeferredBloom2"),
        id!("_DeferredBloom3"),
        id!("_DeferredBloom4"),
    ];
    let scale = |level: usize| 0.5_f32.powi(level as i32);
    let levels: [_; BLOOM_LEVELS + 1] = from_fn(|level| match level {
        0 => Target::Temporary(camera_color()),
        _ => get_scaled(cmd, names[level - 1], scale(level), Format::Rgba16f),
    });
    for level in 0..BLOOM_LEVELS {
        let (exposure, threshold) = if level == 0 { (exposure, threshold) } else { (1.0, 0.0) };
        let values =
            [(id!("_SourceScale"), scale(level)), (id!("_Exposure"), exposure), (id!("_Threshold"), threshold)];
        let values = values.map(|(name, value)| (name, value.into()));
        screen.blit(cmd, [&levels[level], &levels[level + 1]], id!("BloomDown"), &values);
    }
    for level in (2..=BLOOM_LEVELS).rev() {
        let values = [(id!("_SourceScale"), scale(level).into())];
        screen.blit(cmd, [&levels[level], &levels[level - 1]], id!("BloomUp"), &values);
        cmd.release_temporary(&levels[level]);
    }
    levels[1].clone()
}
