//! Render state that one `draw_renderers` puts in place of its passes' own.

use crate::base::Result;
use crate::shader::{BlendState, CullMode, DepthBias, DepthState, RenderState, StencilState};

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
        self.apply(RenderState::default()).check().map_err(|error| error.within("the state block"))
    }

    pub(crate) fn apply(&self, state: RenderState) -> RenderState {
        RenderState {
            depth: self.depth.unwrap_or(state.depth),
            stencil: self.stencil.unwrap_or(state.stencil),
            blend: self.blend.unwrap_or(state.blend),
            cull: self.cull.unwrap_or(state.cull),
            bias: self.bias.unwrap_or(state.bias),
        }
    }
}
