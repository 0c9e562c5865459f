//! Render Objects: drawing some layers at an event, with overrides.

use bytemuck::CheckedBitPattern;
use serde::Deserialize;
use smallvec::SmallVec;

use super::RenderPassEvent::{self, *};
use super::asset::{Checked, expect, expect_in};
use super::asset_file::{layers, numbers};
use super::frame::Frame;
use super::{PassQueue, RenderPass, camera_color, camera_depth, gbuffer};
use crate::glam::{Mat4, Vec3};
use crate::{
    DepthState, DepthTest, DrawingSettings, FilteringSettings, Id, RenderStateBlock, Result, StencilState, View,
};

/// A range of render queues.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RenderQueueType {
    /// Those up to 2500.
    Opaque = 0,
    /// Those after it.
    Transparent = 1,
}

/// Draws the chosen objects to what its event offers: to depth around Pre-Z, to the GBuffer from there until the
/// lighting, and to the camera's colour after it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RenderObjects {
    /// When it draws, from `BeforePrePasses` on.
    pub event: RenderPassEvent,
    /// Orders the passes of that event.
    pub offset: i32,
    /// The queues that it draws.
    pub queue: RenderQueueType,
    /// Bit `n` chooses layer `n`, where the camera shows it.
    #[serde(rename = "layers", deserialize_with = "layers")]
    pub layer_mask: u32,
    /// Chooses among those the renderers whose rendering layers share a bit with it.
    #[serde(rename = "rendering_layers", deserialize_with = "layers")]
    pub rendering_layer_mask: u32,
    /// The LightMode tags to draw with, at most 16. With none, they are those that suit the event and the queue.
    pub passes: Vec<String>,
    /// The name of a material to draw everything with, which [`set_material`](super::DeferredPipeline::set_material)
    /// gives. It may be empty.
    pub override_material: String,
    /// The tag of that material's pass. Where it is empty, it is the first of the tags above.
    pub override_pass: String,
    /// Replaces the passes' depth test. Where only the write is given, it is nearer or equal.
    pub depth_test: Option<DepthTest>,
    /// Replaces the passes' depth write. Where only the test is given, depth is not written.
    pub depth_write: Option<bool>,
    /// Replaces the passes' stencil state.
    pub stencil: Option<StencilState>,
    /// A vertical field of view for a perspective camera, from 1 to 179 degrees.
    pub field_of_view: Option<f32>,
    /// Moves the camera, in its own view space.
    #[serde(deserialize_with = "numbers")]
    pub camera_offset: [f32; 3],
    /// Without it, those two hold for the rest of the camera's frame. Before the lighting, which takes one view, they
    /// must be kept in that way from `BeforePrePasses`.
    pub restore_camera: bool,
}

impl Default for RenderObjects {
    fn default() -> Self {
        Self {
            event: AfterSkybox,
            offset: 0,
            queue: RenderQueueType::Opaque,
            layer_mask: u32::MAX,
            rendering_layer_mask: u32::MAX,
            passes: Vec::new(),
            override_material: String::new(),
            override_pass: String::new(),
            depth_test: None,
            depth_write: None,
            stencil: None,
            field_of_view: None,
            camera_offset: [0.0; 3],
            restore_camera: true,
        }
    }
}

impl RenderObjects {
    pub(super) fn check(&self) -> Checked {
        expect(self.event >= BeforePrePasses, "event", || "comes before the camera has any target".into())?;
        expect(self.passes.len() <= 16, "passes", || "has more than 16 tags".into())?;
        let has_material = self.override_pass.is_empty() || !self.override_material.is_empty();
        expect(has_material, "override_pass", || "needs an `override_material`".into())?;
        // The lighting finds each pixel's position with one view.
        let is_one_view = self.event >= AfterLighting || (self.event == BeforePrePasses && !self.restore_camera);
        let problem = || "needs an event from `after_lighting` on, or a camera kept from `before_pre_passes`".into();
        expect(is_one_view || self.field_of_view.is_none(), "field_of_view", problem)?;
        expect(is_one_view || self.camera_offset == [0.0; 3], "camera_offset", problem)?;
        self.field_of_view.map_or(Ok(()), |degrees| expect_in("field_of_view", degrees, 1.0..=179.0))?;
        self.camera_offset.into_iter().try_for_each(|length| expect_in("camera_offset", length, -1e9..=1e9))
    }

    pub(super) fn enqueue(&self, name: Id, queue: &mut PassQueue) -> Result<()> {
        let colors: &[Id] = match self.event {
            event if event < BeforeOpaques => &[],
            event if event < AfterLighting => &gbuffer(),
            _ => &[camera_color()],
        };
        let pass = RenderPass::new(name, self.event);
        queue.enqueue(&RenderPass { offset: self.offset, colors, depth: Some(camera_depth()), ..pass })
    }

    fn tags(&self) -> SmallVec<[Id; 16]> {
        let usual: &[Id] = match (self.event, self.queue) {
            _ if !self.passes.is_empty() => return self.passes.iter().map(|tag| Id::new(tag)).collect(),
            (event, _) if event < BeforeOpaques => &[id!("DepthOnly")],
            (event, _) if event < AfterLighting => &[id!("GBuffer")],
            (_, RenderQueueType::Opaque) => &[id!("ForwardOpaque"), id!("Forward")],
            (_, RenderQueueType::Transparent) => &[id!("ForwardTransparent"), id!("Forward")],
        };
        usual.into()
    }

    /// The view that takes the camera's place, if any does.
    fn view(&self, frame: &Frame) -> Option<View> {
        let (mut view, offset) = (frame.kept_view.unwrap_or(frame.pass.camera.view), Vec3::from(self.camera_offset));
        let degrees = self.field_of_view.filter(|_| frame.frustum.is_perspective);
        if let Some(degrees) = degrees {
            let present = (view.projection.y_axis.y / view.projection.z_axis.w).abs();
            let zoom = (degrees.to_radians() / 2.0).tan().recip() / present;
            view.projection = Mat4::from_scale(Vec3::new(zoom, zoom, 1.0)) * view.projection;
        }
        view.view = Mat4::from_translation(-offset) * view.view;
        (degrees.is_some() || offset != Vec3::ZERO).then_some(view)
    }

    pub(super) fn draw(&self, frame: &mut Frame) -> Result<()> {
        let (tags, name) = (self.tags(), &self.override_material);
        let material = frame.shared.materials.get(name).filter(|_| !name.is_empty());
        require!(name.is_empty() || material.is_some(), "the pipeline has not been given a material named {name:?}");
        let tag = if self.override_pass.is_empty() { tags[0] } else { Id::new(&self.override_pass) };
        let depth = (self.depth_test.is_some() || self.depth_write.is_some()).then(|| DepthState {
            test: self.depth_test.unwrap_or(DepthTest::NearerOrEqual),
            write: self.depth_write.unwrap_or(false),
        });
        let state = RenderStateBlock { depth, stencil: self.stencil, ..RenderStateBlock::default() };
        let drawing = DrawingSettings {
            override_material: material.map(|material| (material, tag)),
            state,
            ..DrawingSettings::new(&tags)
        };

        let mut results = frame.pass.results;
        if let Some(view) = self.view(frame) {
            results = frame.pass.context.cull(&view)?;
            frame.pass.context.set_culling_mask(results, frame.pass.camera.layer_mask)?;
            frame.cmd.set_view(Some(&view));
            if !self.restore_camera {
                (frame.kept_view, frame.pass.results) = (Some(view), results);
            }
        }
        let &Self { layer_mask, rendering_layer_mask, .. } = self;
        let queues = match self.queue {
            RenderQueueType::Opaque => FilteringSettings::OPAQUE,
            RenderQueueType::Transparent => FilteringSettings::TRANSPARENT,
        };
        frame.draw(results, &drawing, FilteringSettings { layer_mask, rendering_layer_mask, ..queues })
    }
}
