//! Exposure, bloom and tone mapping, and the final blit to the camera's target.

use super::screen::{Screen, set_second_source};
use super::{Camera, PassContext, PipelineAsset, bloom, camera_color};
use crate::{CommandBuffer, Filter, Id, Sampler, Target, Value, Wrap};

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
    pub fn new(cmd: &mut CommandBuffer, screen: &Screen, pass: &PassContext, asset: &PipelineAsset) -> Self {
        let (camera, height, intensity) = (pass.camera, pass.size.1, asset.bloom_intensity);
        let bloom = (intensity > 0.0).then(|| bloom::draw(cmd, screen, height, camera.exposure, asset.bloom_threshold));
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
