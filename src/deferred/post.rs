//! Exposure, bloom, tone mapping and dithering, and the final blit to the camera's target.

use super::screen::{Screen, set_second_source};
use super::{PassContext, PipelineAsset, bloom, camera_color};
use crate::{CommandBuffer, Filter, Format, Id, Sampler, Target, Value, Wrap};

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
        self.draw(cmd.set_targets(std::slice::from_ref(&graded), None), screen, id!("Resolve"), Filter::Nearest, None);
        cmd.copy_texture(&graded, None, Target::Temporary(camera_color()), (0, 0)).release_temporary(&graded);
    }

    /// Applies it on the way to the camera's target.
    pub fn finish(self, cmd: &mut CommandBuffer, screen: &Screen, pass: &PassContext, asset: &PipelineAsset) {
        let camera = pass.camera;
        // A temporary target's format is not known yet.
        let is_graded = camera.post_processing && camera.debug_view == super::DebugView::None;
        let is_dithered = is_graded && !matches!(camera.target.target, Target::Temporary(_));
        let format = is_dithered.then(|| pass.context.texture_format(&camera.target.target).ok()).flatten();
        cmd.set_target_slices(std::slice::from_ref(&camera.target), None, false).set_viewport(camera.viewport);
        let filter = if asset.render_scale == 1.0 { Filter::Nearest } else { Filter::Linear };
        self.draw(cmd, screen, if camera.overlay { id!("Overlay") } else { id!("Resolve") }, filter, format);
    }

    /// Dithers to the levels of `dither`, where that is a normalised format.
    fn draw(self, cmd: &mut CommandBuffer, screen: &Screen, tag: Id, filter: Filter, dither: Option<Format>) {
        let (steps, is_srgb) = match dither {
            Some(Format::Rgba8Srgb | Format::Bgra8Srgb) => (255.0_f32, true),
            Some(Format::R8 | Format::Rg8 | Format::Rgba8 | Format::Bgra8) => (255.0, false),
            Some(Format::Rgb10a2) => (1023.0, false),
            _ => (0.0, false),
        };
        let color = Target::Temporary(camera_color());
        cmd.set_global_texture(id!("_DeferredSource"), &color, Some(Sampler::new(filter, Wrap::Clamp)));
        set_second_source(cmd, self.bloom.as_ref().unwrap_or(&color));
        let [exposure, bloom, curve] = self.values;
        let (steps, is_srgb) = ((id!("_DitherSteps"), steps.into()), (id!("_IsSrgb"), i32::from(is_srgb).into()));
        screen.draw(cmd, tag, &[exposure, bloom, curve, steps, is_srgb]);
        if let Some(bloom) = &self.bloom {
            cmd.release_temporary(bloom);
        }
    }
}
