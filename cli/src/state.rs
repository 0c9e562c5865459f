//! How a description spells a pass's render state.

use scoria::{BlendFactor, BlendOp, BlendState, DepthBias, DepthState, RenderState};
use serde::Deserialize;

use crate::description::Pass;

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub struct Finite(pub f32);

impl TryFrom<f64> for Finite {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let float = number as f32;
        if float.is_finite() { Ok(Self(float)) } else { Err(format!("{number:e} is not a finite 32-bit float")) }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct ColorMask(u32);

impl TryFrom<String> for ColorMask {
    type Error = String;

    fn try_from(channels: String) -> Result<Self, String> {
        let mask =
            channels.chars().try_fold(0, |mask, channel| Some(mask | 1 << "rgba".find(channel.to_ascii_lowercase())?));
        mask.map(Self).ok_or_else(|| format!("the colour mask {channels:?} must be some of \"rgba\", or \"\""))
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table like { src = \"src_alpha\", dst = \"one_minus_src_alpha\" }")]
pub struct Blend {
    src: BlendFactor,
    dst: BlendFactor,
    op: Option<BlendOp>,
}

impl From<Blend> for scoria::Blend {
    fn from(Blend { src, dst, op }: Blend) -> Self {
        Self { src, dst, op: or(op, Self::OFF.op) }
    }
}

fn or<T>(given: Option<impl Into<T>>, default: T) -> T {
    given.map_or(default, Into::into)
}

impl Pass {
    pub fn state(&self) -> RenderState {
        let base = RenderState::default();
        RenderState {
            depth: DepthState {
                test: or(self.depth_test, base.depth.test),
                write: or(self.depth_write, base.depth.write),
            },
            stencil: or(self.stencil, base.stencil),
            cull: or(self.cull, base.cull),
            blend: BlendState {
                color: or(self.blend, base.blend.color),
                alpha: or(self.alpha_blend.or(self.blend), base.blend.alpha),
                color_mask: self.color_mask.map_or(base.blend.color_mask, |mask| mask.0),
            },
            bias: DepthBias {
                steps: self.depth_bias.map_or(base.bias.steps, |bias| bias.0),
                slope: self.slope_bias.map_or(base.bias.slope, |bias| bias.0),
            },
        }
    }
}
