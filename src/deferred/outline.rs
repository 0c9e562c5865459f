//! The outline: a mask, a separable blur at a smaller size, and a composite.

use serde::Deserialize;

use super::asset::{Checked, ORANGE, expect, expect_color, expect_in};
use super::asset_file::{layers, numbers};
use super::frame::Frame;
use super::screen::{get_scaled, set_second_source};
use super::{PassQueue, RenderPass, RenderPassEvent, camera_color};
use crate::{Format, Id, Result, Target};

/// Draws a line round the silhouette of the chosen objects, hidden or not. They need a `DepthOnly` pass.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Outline {
    /// Bit `n` chooses layer `n`, where the camera shows it.
    #[serde(rename = "layers", deserialize_with = "layers")]
    pub layer_mask: u32,
    /// Chooses among those the renderers whose rendering layers share a bit with it.
    #[serde(rename = "rendering_layers", deserialize_with = "layers")]
    pub rendering_layer_mask: u32,
    /// Blended over the image by its alpha, before bloom and tone mapping. The exposure does not change it.
    #[serde(deserialize_with = "numbers")]
    pub color: [f32; 4],
    /// In pixels of the camera's target, from 1 to 64.
    pub width: f32,
    /// 2 blurs at half the camera's size, and 4 at a quarter.
    pub downsample: u32,
}

impl Default for Outline {
    fn default() -> Self {
        Self { layer_mask: u32::MAX, rendering_layer_mask: u32::MAX, color: ORANGE, width: 4.0, downsample: 2 }
    }
}

pub(super) fn enqueue(name: Id, queue: &mut PassQueue) -> Result<()> {
    queue.enqueue(&RenderPass::new(name, RenderPassEvent::BeforePostProcessing))
}

impl Outline {
    pub(super) fn check(&self) -> Checked {
        expect_color(self.color)?;
        expect_in("width", self.width, 1.0..=64.0)?;
        expect([2, 4].contains(&self.downsample), "downsample", || format!("is {}, not 2 or 4", self.downsample))
    }

    pub(super) fn draw(&self, frame: &mut Frame) -> Result<()> {
        let color = frame.range.unexposed(self.color);
        let chosen = frame.depth_of(self.layer_mask, self.rendering_layer_mask)?;
        let (cmd, screen, scale) = (&mut *frame.cmd, &frame.shared.screen, (self.downsample as f32).recip());
        let [mask, blurred] =
            [id!("_DeferredMask"), id!("_DeferredBlurred")].map(|name| get_scaled(cmd, name, scale, Format::R16f));
        let radius = self.width * frame.shared.asset.render_scale * scale;
        let values = |axis: [f32; 2]| {
            [
                (id!("_SourceScale"), scale.into()),
                (id!("_Radius"), radius.into()),
                (id!("_Axis"), axis.into()),
                (id!("_Color"), color.into()),
            ]
        };
        screen.blit(cmd, [&chosen, &mask], id!("OutlineMask"), &values([0.0; 2]));
        screen.blit(cmd, [&mask, &blurred], id!("OutlineBlur"), &values([1.0, 0.0]));
        screen.blit(cmd, [&blurred, &mask], id!("OutlineBlur"), &values([0.0, 1.0]));
        set_second_source(cmd, &chosen);
        screen.blit(cmd, [&mask, &Target::Temporary(camera_color())], id!("Outline"), &values([0.0; 2]));
        cmd.release_temporary(&chosen).release_temporary(&mask).release_temporary(&blurred);
        Ok(())
    }
}
