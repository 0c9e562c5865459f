//! Render state that one `draw_renderers` puts in place of its passes' own.

use crate::base::{Result, ensure};
use crate::shader::{Blend, CullMode, DepthState, RenderState, StencilState};

/// How fragments reach the colour targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlendState {
    /// The blend of red, green and blue.
    pub color: Blend,
    /// The blend of alpha.
    pub alpha: Blend,
    /// The channels written: 1 is red, 2 green, 4 blue and 8 alpha.
    pub color_mask: u32,
}

/// Moves depth away from the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DepthBias {
    /// By this many of the smallest steps that the target can show.
    pub steps: f32,
    /// By this multiple of the triangle's depth slope.
    pub slope: f32,
}

/// Each part that is given replaces that of every pass. The default replaces nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RenderStateBlock {
    /// The depth test and write. An Equal test is taken as it is, whether or not there was a Pre-Z pass.
    pub depth: Option<DepthState>,
    /// The stencil test, its operations and its reference.
    pub stencil: Option<StencilState>,
    /// Blending and the colour mask.
    pub blend: Option<BlendState>,
    /// The faces left out, whatever the material says.
    pub cull: Option<CullMode>,
    /// The depth bias.
    pub bias: Option<DepthBias>,
}

impl RenderStateBlock {
    pub(super) fn check(&self) -> Result<()> {
        if let Some(BlendState { color_mask, .. }) = self.blend {
            ensure!(color_mask <= 0xF, InvalidArgument, "the state block's colour mask is {color_mask:#x}, past 0xf");
        }
        let is_finite = self.bias.is_none_or(|bias| bias.steps.is_finite() && bias.slope.is_finite());
        ensure!(is_finite, InvalidArgument, "the state block's bias is not finite");
        Ok(())
    }

    pub(crate) fn apply(&self, mut state: RenderState) -> RenderState {
        state.depth = self.depth.unwrap_or(state.depth);
        state.stencil = self.stencil.unwrap_or(state.stencil);
        if let Some(BlendState { color, alpha, color_mask }) = self.blend {
            (state.color_blend, state.alpha_blend, state.color_mask) = (color, alpha, color_mask);
        }
        state.cull = self.cull.unwrap_or(state.cull);
        if let Some(DepthBias { steps, slope }) = self.bias {
            (state.depth_bias, state.slope_bias) = (steps, slope);
        }
        state
    }
}
