//! One camera's frame: the pipeline's own stages, with the features' passes before and after each.

use smallvec::SmallVec;

use super::RenderPassEvent::{self, *};
use super::exposure::LightRange;
use super::feature::shadow_map;
use super::frustum::Frustum;
use super::pipeline::{Feature, Shared, expect_whole_frame};
use super::post::Grade;
use super::queue::Queued;
use super::shadows::ShadowAtlas;
use super::{DebugView, GbufferLayout, PassContext, PassQueue, camera_color, camera_depth, gbuffer};
use crate::{
    Clear, CommandBuffer, CullingResults, DrawingSettings, FilteringSettings, Format, Id, Result, Slice,
    SortingCriteria, Subset, Target, View,
};

pub(super) struct Frame<'a> {
    pub pass: PassContext<'a>,
    pub shared: &'a Shared,
    pub frustum: Frustum,
    pub range: LightRange,
    /// Commands that have yet to be executed.
    pub cmd: &'a mut CommandBuffer,
    /// A view that a feature has left in the camera's place.
    pub kept_view: Option<View>,
    /// What the opaque stages after Pre-Z draw.
    pub opaques: Subset,
}

/// The passes that are still to run.
pub(super) struct Passes<'a> {
    pub queue: &'a PassQueue,
    pub features: &'a mut [Feature],
    pub next: usize,
}

impl Frame<'_> {
    pub fn render(mut self, shadows: &ShadowAtlas, passes: &mut Passes) -> Result<()> {
        let (Shared { asset, lighting, screen, .. }, camera) = (self.shared, self.pass.camera);
        self.cmd.set_camera_size(self.pass.size.0, self.pass.size.1);
        lighting.set_camera(self.cmd, screen, asset, &self.frustum, shadows, self.range);

        self.stage(passes, [BeforeShadows, AfterShadows], id!("Shadows"), |frame| frame.draw_shadows(shadows))?;
        self.get_depth();
        self.stage(passes, [BeforePrePasses, AfterPrePasses], id!("Pre-Z"), Self::draw_pre_z)?;
        self.get_gbuffer();
        self.stage(passes, [BeforeOpaques, AfterOpaques], id!("GBuffer"), Self::draw_gbuffer)?;
        if camera.debug_view != DebugView::None {
            self.run_until(passes, BeforeLighting)?;
            self.draw_debug_view();
            return self.finish(passes, Grade::none());
        }
        self.stage(passes, [BeforeLighting, AfterLighting], id!("Lighting"), Self::draw_lighting)?;
        self.stage(passes, [BeforeSkybox, AfterSkybox], id!("Skybox"), Self::draw_background)?;
        self.stage(passes, [BeforeTransparents, AfterTransparents], id!("Transparents"), Self::draw_transparents)?;
        self.run_until(passes, BeforePostProcessing)?;
        let grade = self.post_process(passes.next < passes.queue.passes.len());
        self.run_until(passes, AfterPostProcessing)?;
        self.finish(passes, grade)
    }

    fn stage(
        &mut self,
        passes: &mut Passes,
        [before, after]: [RenderPassEvent; 2],
        name: Id,
        draw: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.run_until(passes, before)?;
        self.cmd.begin_scope(name);
        draw(self)?;
        self.cmd.end_scope();
        self.run_until(passes, after)
    }

    fn draw_shadows(&mut self, shadows: &ShadowAtlas) -> Result<()> {
        shadows.draw(&self.pass, self.cmd)?;
        self.restore_view()
    }

    fn get_depth(&mut self) {
        let depth = self.get_camera_sized(camera_depth(), Format::DepthStencil);
        self.cmd.set_targets(&[], Some(&depth)).clear(Clear::DEPTH);
    }

    fn draw_pre_z(&mut self) -> Result<()> {
        if !self.shared.asset.pre_z {
            return Ok(());
        }
        self.set_targets(&[], Some(camera_depth()), false);
        self.draw_opaques(id!("DepthOnly"), Subset::Early)?;
        if self.shared.asset.occlusion_culling {
            self.pass.context.resolve_occlusion(self.pass.results)?;
            self.draw_opaques(id!("DepthOnly"), Subset::Late)?;
        }
        Ok(())
    }

    fn get_gbuffer(&mut self) {
        self.get_camera_sized(camera_color(), self.range.color_format);
        let formats = [Format::Rgba8Srgb, Format::Rgb10a2, Format::Rgba8, self.range.emission_format];
        for (name, format) in self.own_gbuffer().zip(formats) {
            self.get_camera_sized(name, format);
        }
        self.set_targets(&gbuffer(), Some(camera_depth()), false).clear(Clear::color([0.0; 4]));
    }

    fn is_compact(&self) -> bool {
        self.shared.asset.gbuffer_layout == GbufferLayout::Compact
    }

    fn own_gbuffer(&self) -> impl Iterator<Item = Id> + use<> {
        gbuffer().into_iter().take(if self.is_compact() { 3 } else { 4 })
    }

    fn draw_gbuffer(&mut self) -> Result<()> {
        self.set_targets(&gbuffer(), Some(camera_depth()), false);
        self.draw_opaques(id!("GBuffer"), self.opaques)
    }

    /// Its image has just the camera's size, so that a feature's shader may sample it by the screen's UV.
    fn get_camera_sized(&mut self, name: Id, format: Format) -> Target {
        let (width, height) = self.pass.size;
        self.cmd.get_temporary(name, width, height, format)
    }

    fn draw_debug_view(&mut self) {
        let (emission, shown) =
            (self.target(gbuffer()[3]), self.get_camera_sized(id!("_DeferredDebug"), self.range.color_format));
        self.cmd.set_global_texture(gbuffer()[3], emission, None).set_targets(std::slice::from_ref(&shown), None);
        let values = [(id!("_DebugView"), (self.pass.camera.debug_view as i32).into())];
        self.shared.screen.draw(self.cmd, id!("Debug"), &values);
        self.cmd.copy_texture(&shown, None, Target::Temporary(camera_color()), (0, 0)).release_temporary(&shown);
    }

    fn draw_lighting(&mut self) -> Result<()> {
        let (screen, tag) =
            (&self.shared.screen, if self.is_compact() { id!("CompactLighting") } else { id!("Lighting") });
        screen.draw(self.set_targets(&[camera_color()], None, false), tag, &[]);
        self.set_targets(&[camera_color()], Some(camera_depth()), false);
        self.draw_opaques(id!("Forward"), self.opaques)
    }

    fn draw_background(&mut self) -> Result<()> {
        let (Shared { lighting, screen, .. }, camera) = (self.shared, self.pass.camera);
        if !camera.overlay {
            let cmd = self.set_targets(&[camera_color()], Some(camera_depth()), false);
            lighting.sky.draw(cmd, screen, camera, &lighting.environment);
        }
        Ok(())
    }

    fn draw_transparents(&mut self) -> Result<()> {
        self.set_targets(&[camera_color()], Some(camera_depth()), false);
        let filter = FilteringSettings {
            layer_mask: self.shared.asset.transparent_layer_mask,
            ..FilteringSettings::TRANSPARENT
        };
        self.draw(self.pass.results, &DrawingSettings::new(&[id!("ForwardTransparent"), id!("Forward")]), filter)
    }

    /// Returns what is left for the final blit. That can do it all, unless it also scales or passes come between.
    fn post_process(&mut self, has_later_passes: bool) -> Grade {
        let (Shared { asset, screen, .. }, camera) = (self.shared, self.pass.camera);
        if !camera.post_processing {
            return Grade::none();
        }
        let mut grade = Grade::new(self.cmd.begin_scope(id!("Post-processing")), screen, &self.pass, asset);
        if has_later_passes || asset.render_scale != 1.0 {
            let graded = self.get_camera_sized(id!("_DeferredGraded"), self.range.color_format);
            std::mem::replace(&mut grade, Grade::none()).apply_in_place(self.cmd, screen, graded);
        }
        self.cmd.end_scope();
        grade
    }

    fn finish(mut self, passes: &Passes, grade: Grade) -> Result<()> {
        grade.finish(self.cmd.begin_scope(id!("Final blit")), &self.shared.screen, &self.pass, &self.shared.asset);
        self.cmd.end_scope().set_view(None);
        let is_held = |(first, last)| first < passes.next && passes.next <= last;
        let held = passes.queue.temporaries.iter().filter(|handed| handed.users.is_some_and(is_held));
        let own = self.own_gbuffer().chain([camera_color(), camera_depth(), shadow_map()]);
        for name in own.chain(held.map(|handed| handed.name)) {
            self.cmd.release_temporary(&Target::Temporary(name));
        }
        self.flush()
    }

    fn run_until(&mut self, passes: &mut Passes, event: RenderPassEvent) -> Result<()> {
        while let Some(pass) = passes.queue.passes.get(passes.next).filter(|pass| pass.event <= event) {
            let (place, feature, handed) = (passes.next, &mut passes.features[pass.feature], &passes.queue.temporaries);
            for handed in handed.iter().filter(|handed| handed.users.is_some_and(|(first, _)| first == place)) {
                self.cmd.get_temporary_with(handed.name, &handed.desc);
            }
            self.run(pass, feature).map_err(|error| feature.blame(error, Some(pass.name)))?;
            for handed in handed.iter().filter(|handed| handed.users.is_some_and(|(_, last)| last == place)) {
                self.cmd.release_temporary(&Target::Temporary(handed.name));
            }
            passes.next += 1;
        }
        Ok(())
    }

    fn run(&mut self, pass: &Queued, feature: &mut Feature) -> Result<()> {
        let color = Target::Temporary(camera_color());
        self.cmd.begin_scope(pass.name);
        let copy = (pass.inputs.contains(&camera_color()) && pass.colors.contains(&camera_color())).then(|| {
            let copy = self.get_camera_sized(id!("_DeferredCopy"), self.range.color_format);
            self.cmd.copy_texture(&color, None, &copy, (0, 0)).set_global_texture(camera_color(), &copy, None);
            copy
        });
        if !pass.colors.is_empty() || pass.depth.is_some() {
            self.set_targets(&pass.colors, pass.depth, pass.depth.is_some_and(|depth| pass.inputs.contains(&depth)));
        }
        // It may uncover what Pre-Z found hidden.
        if pass.event >= AfterPrePasses && pass.depth == Some(camera_depth()) && !pass.inputs.contains(&camera_depth())
        {
            self.opaques = Subset::Frustum;
        }
        if pass.clear != Clear::default() {
            self.cmd.clear(pass.clear);
        }
        let submit = self.pass.context.next_submit();
        feature.execute(pass.key, self)?;
        expect_whole_frame(self.pass.context, submit)?;
        if let Some(copy) = copy {
            self.cmd.release_temporary(&copy).set_global_texture(camera_color(), color, None);
        }
        self.cmd.end_scope();
        self.restore_view()
    }

    fn restore_view(&mut self) -> Result<()> {
        self.cmd.set_view(self.kept_view.as_ref());
        self.flush()?;
        self.pass.context.use_view_of(self.pass.results)
    }

    fn target(&self, name: Id) -> Target {
        Target::Temporary(if self.is_compact() && name == gbuffer()[3] { camera_color() } else { name })
    }

    fn set_targets(&mut self, colors: &[Id], depth: Option<Id>, read_only: bool) -> &mut CommandBuffer {
        let colors: SmallVec<[Slice; 8]> = colors.iter().map(|&name| self.target(name).into()).collect();
        self.cmd.set_target_slices(&colors, depth.map(|name| Target::Temporary(name).into()).as_ref(), read_only)
    }

    fn draw_opaques(&mut self, tag: Id, subset: Subset) -> Result<()> {
        let filter =
            FilteringSettings { layer_mask: self.shared.asset.opaque_layer_mask, subset, ..FilteringSettings::OPAQUE };
        self.draw(self.pass.results, &DrawingSettings::new(&[tag]), filter)
    }

    pub fn draw(
        &mut self,
        results: CullingResults,
        drawing: &DrawingSettings,
        filter: FilteringSettings,
    ) -> Result<()> {
        self.flush()?;
        self.pass.context.draw_renderers(results, drawing, &filter)
    }

    /// A new target with the depth of some layers alone. It has the format of the camera's, and so the same values.
    pub fn depth_of(&mut self, layer_mask: u32, rendering_layer_mask: u32) -> Result<Target> {
        let depth = self.get_camera_sized(id!("_DeferredChosen"), Format::DepthStencil);
        self.cmd.set_targets(&[], Some(&depth)).clear(Clear::DEPTH);
        let tags = [id!("DepthOnly")];
        let drawing = DrawingSettings { sorting: Some(SortingCriteria::OPAQUE), ..DrawingSettings::new(&tags) };
        let filter = FilteringSettings { layer_mask, rendering_layer_mask, ..FilteringSettings::default() };
        self.draw(self.pass.results, &drawing, filter).map(|()| depth)
    }

    pub fn flush(&mut self) -> Result<()> {
        self.pass.context.execute(self.cmd).map(|()| _ = self.cmd.reset())
    }
}
