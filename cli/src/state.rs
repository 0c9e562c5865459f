//! How a description spells a pass's render state.

use scoria::{DepthState, RenderState, StencilFace, StencilState};
use serde::Deserialize;

use crate::description::Pass;

/// Declares the snake-case names of one of the library's enums.
macro_rules! names {
    ($($name:ident { $($variant:ident),* })*) => {$(
        #[derive(Clone, Copy, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $name { $($variant),* }

        impl From<$name> for scoria::$name {
            fn from(name: $name) -> Self {
                match name { $($name::$variant => Self::$variant),* }
            }
        }
    )*};
}

names! {
    DepthTest { Never, Farther, Equal, FartherOrEqual, Nearer, NotEqual, NearerOrEqual, Always }
    StencilTest { Never, Less, Equal, LessOrEqual, Greater, NotEqual, GreaterOrEqual, Always }
    StencilOp { Keep, Zero, Replace, IncrementClamp, DecrementClamp, Invert, IncrementWrap, DecrementWrap }
    CullMode { None, Front, Back }
    BlendOp { Add, Subtract, ReverseSubtract, Min, Max }
    BlendFactor {
        Zero, One, SrcColor, OneMinusSrcColor, DstColor, OneMinusDstColor,
        SrcAlpha, OneMinusSrcAlpha, DstAlpha, OneMinusDstAlpha
    }
    DefaultTexture { White, Black, Normal }
}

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
        let mask = channels.chars().try_fold(0, |mask, channel| Some(mask | 1 << "rgba".find(channel)?));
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
        Self { src: src.into(), dst: dst.into(), op: or(op, Self::OFF.op) }
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table like { reference = 1, pass = \"replace\" }")]
pub struct Stencil {
    reference: Option<u8>,
    read_mask: Option<u8>,
    write_mask: Option<u8>,
    test: Option<StencilTest>,
    pass: Option<StencilOp>,
    fail: Option<StencilOp>,
    depth_fail: Option<StencilOp>,
    back: Option<Face>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table like { pass = \"invert\" }")]
struct Face {
    test: Option<StencilTest>,
    pass: Option<StencilOp>,
    fail: Option<StencilOp>,
    depth_fail: Option<StencilOp>,
}

impl Face {
    fn over(self, base: StencilFace) -> StencilFace {
        StencilFace {
            test: or(self.test, base.test),
            pass: or(self.pass, base.pass),
            fail: or(self.fail, base.fail),
            depth_fail: or(self.depth_fail, base.depth_fail),
        }
    }
}

impl Stencil {
    fn over(self, base: StencilState) -> StencilState {
        let Self { test, pass, fail, depth_fail, .. } = self;
        let front = Face { test, pass, fail, depth_fail }.over(base.front);
        StencilState {
            front,
            back: self.back.unwrap_or_default().over(front),
            reference: or(self.reference, base.reference),
            read_mask: or(self.read_mask, base.read_mask),
            write_mask: or(self.write_mask, base.write_mask),
        }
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
            stencil: self.stencil.unwrap_or_default().over(base.stencil),
            cull: or(self.cull, base.cull),
            color_blend: or(self.blend, base.color_blend),
            alpha_blend: or(self.alpha_blend.or(self.blend), base.alpha_blend),
            color_mask: self.color_mask.map_or(base.color_mask, |mask| mask.0),
            depth_bias: self.depth_bias.map_or(base.depth_bias, |bias| bias.0),
            slope_bias: self.slope_bias.map_or(base.slope_bias, |bias| bias.0),
        }
    }
}
