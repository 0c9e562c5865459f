//! The occlusion highlight.

use serde::Deserialize;

use super::asset::{Checked, ORANGE, expect_color, expect_in};
use super::asset_file::{layers, numbers};
use super::frame::Frame;
use super::{PassQueue, RenderPass, RenderPassEvent, camera_color, camera_depth};
use crate::{Id, Result, Target};

/// Shows the hidden parts of the chosen objects in a colour. They need a `DepthOnly` pass. Only what is not chosen can
/// hide them, so no object highlights itself.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OcclusionHighlight {
    /// Bit `n` chooses layer `n`, where the camera shows it.
    #[serde(rename = "layers", deserialize_with = "layers")]
    pub layer_mask: u32,
    /// Chooses among those the renderers whose rendering layers share a bit with it.
    #[serde(rename = "rendering_layers", deserialize_with = "layers")]
    pub rendering_layer_mask: u32,
    /// Blended over the image by its alpha, before bloom and tone mapping. The exposure does not change it.
    #[serde(deserialize_with = "numbers")]
    pub color: [f32; 4],
    /// How far behind the visible surface a part must be, in world units.
    pub bias: f32,
}

impl Default for OcclusionHighlight {
    fn default() -> Self {
        Self { layer_mask: u32::MAX, rendering_layer_mask: u32::MAX, color: ORANGE, bias: 0.05 }
    }
}

pub(super) fn enqueue(name: Id, queue: &mut PassQueue) -> Result<()> {
    queue
        .enqueue(&RenderPass { inputs: &[camera_depth()], ..RenderPass::new(name, RenderPassEvent::AfterTransparents) })
}

impl OcclusionHighlight {
    pub(super) fn check(&self) -> Checked {
        expect_color(self.color)?;
        expect_in("bias", self.bias, 0.0..=1e9)
    }

    pub(super) fn draw(&self, frame: &mut Frame) -> Result<()> {
        let chosen = frame.depth_of(self.layer_mask, self.rendering_layer_mask)?;
        let values = [(id!("_Color"), frame.range.unexposed(self.color).into()), (id!("_Bias"), self.bias.into())];
        frame.shared.screen.blit(frame.cmd, [&chosen, &Target::Temporary(camera_color())], id!("Highlight"), &values);
        frame.cmd.release_temporary(&chosen);
        Ok(())
    }
}
