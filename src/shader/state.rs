//! The fixed-function state of a pass. Depth is named by meaning, so none of it depends on the host's clip space.

use bytemuck::CheckedBitPattern;

use crate::base::{Result, ensure};

/// When a fragment passes the depth test, by where it lies against the stored depth.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, CheckedBitPattern, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DepthTest {
    /// Never.
    Never = 0,
    /// Where it is farther.
    Farther = 1,
    /// Where it is at the same depth.
    Equal = 2,
    /// Where it is farther, or at the same depth.
    FartherOrEqual = 3,
    /// Where it is nearer.
    Nearer = 4,
    /// Where it is at another depth.
    NotEqual = 5,
    /// Where it is nearer, or at the same depth.
    NearerOrEqual = 6,
    /// Always. Without depth write, such a pass needs no depth target.
    Always = 7,
}

/// How the stencil reference must compare with the stored value.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StencilTest {
    /// Never passes.
    Never = 0,
    /// The reference is less.
    Less = 1,
    /// They are equal.
    Equal = 2,
    /// The reference is less or equal.
    LessOrEqual = 3,
    /// The reference is greater.
    Greater = 4,
    /// They differ.
    NotEqual = 5,
    /// The reference is greater or equal.
    GreaterOrEqual = 6,
    /// Always passes.
    Always = 7,
}

/// What becomes of the stored stencil value.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StencilOp {
    /// It stays.
    Keep = 0,
    /// It becomes 0.
    Zero = 1,
    /// It becomes the reference.
    Replace = 2,
    /// It goes up by one, and stops at 255.
    IncrementClamp = 3,
    /// It goes down by one, and stops at 0.
    DecrementClamp = 4,
    /// Its bits are inverted.
    Invert = 5,
    /// It goes up by one, and wraps.
    IncrementWrap = 6,
    /// It goes down by one, and wraps.
    DecrementWrap = 7,
}

/// Which faces are not drawn.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, CheckedBitPattern, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CullMode {
    /// Both sides are drawn.
    None = 0,
    /// Only back faces are drawn.
    Front = 1,
    /// Only front faces are drawn.
    Back = 2,
}

/// What one side of a blend is multiplied by. The source is the fragment; the destination is the target.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, CheckedBitPattern, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BlendFactor {
    /// 0.
    Zero = 0,
    /// 1.
    One = 1,
    /// The source's colour.
    SrcColor = 2,
    /// 1 minus the source's colour.
    OneMinusSrcColor = 3,
    /// The destination's colour.
    DstColor = 4,
    /// 1 minus the destination's colour.
    OneMinusDstColor = 5,
    /// The source's alpha.
    SrcAlpha = 6,
    /// 1 minus the source's alpha.
    OneMinusSrcAlpha = 7,
    /// The destination's alpha.
    DstAlpha = 8,
    /// 1 minus the destination's alpha.
    OneMinusDstAlpha = 9,
}

/// How the two sides of a blend combine.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, CheckedBitPattern, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BlendOp {
    /// Source plus destination.
    Add = 0,
    /// Source minus destination.
    Subtract = 1,
    /// Destination minus source.
    ReverseSubtract = 2,
    /// The lesser; the factors are ignored.
    Min = 3,
    /// The greater; the factors are ignored.
    Max = 4,
}

/// The depth test and depth write of a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DepthState {
    /// When a fragment passes.
    pub test: DepthTest,
    /// Whether a fragment that passes stores its depth.
    pub write: bool,
}

impl DepthState {
    /// The nearest surface wins: the default.
    pub const OPAQUE: Self = Self { test: DepthTest::NearerOrEqual, write: true };
    /// Only the surface that Pre-Z left is shaded.
    pub const EQUAL: Self = Self { test: DepthTest::Equal, write: false };
    /// Depth is neither tested nor written.
    pub const OFF: Self = Self { test: DepthTest::Always, write: false };
}

/// The stencil test and operations for one side of a triangle.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
pub struct StencilFace {
    /// When a fragment passes.
    pub test: StencilTest,
    /// Applied where both the stencil test and the depth test pass.
    pub pass: StencilOp,
    /// Applied where the stencil test fails.
    pub fail: StencilOp,
    /// Applied where the stencil test passes and the depth test fails.
    pub depth_fail: StencilOp,
}

impl StencilFace {
    /// Always passes and changes nothing.
    ///
    /// cbindgen:ignore
    pub const OFF: Self =
        Self { test: StencilTest::Always, pass: StencilOp::Keep, fail: StencilOp::Keep, depth_fail: StencilOp::Keep };
}

/// The stencil state of a pass. Only the low 8 bits of each number count.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
pub struct StencilState {
    /// For front faces.
    pub front: StencilFace,
    /// For back faces.
    pub back: StencilFace,
    /// The value that is compared and written.
    pub reference: u32,
    /// The bits that are compared.
    pub read_mask: u32,
    /// The bits that are written.
    pub write_mask: u32,
}

impl StencilState {
    pub(crate) fn is_on(&self) -> bool {
        self.front != StencilFace::OFF || self.back != StencilFace::OFF
    }

    fn described(&self) -> String {
        let Self { reference, read_mask, write_mask, .. } = self;
        let [front, back] = [self.front, self.back].map(|StencilFace { test, pass, fail, depth_fail }| {
            format!("{test:?}, pass {pass:?}, fail {fail:?}, depth fail {depth_fail:?}")
        });
        let faces = if front == back { front } else { format!("front {front}; back {back}") };
        let numbers = format!("reference {reference}, read {read_mask:#x}, write {write_mask:#x}");
        if self.is_on() { format!("{faces}; {numbers}") } else { "off".into() }
    }

    pub(crate) fn writes(&self) -> bool {
        let changes = |face: StencilFace| [face.pass, face.fail, face.depth_fail] != [StencilOp::Keep; 3];
        self.write_mask & 0xFF != 0 && (changes(self.front) || changes(self.back))
    }
}

/// The blend of colour, or of alpha.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, CheckedBitPattern)]
pub struct Blend {
    /// Multiplies the fragment.
    pub src: BlendFactor,
    /// Multiplies what the target holds.
    pub dst: BlendFactor,
    /// Combines the two.
    pub op: BlendOp,
}

impl Blend {
    /// The fragment replaces what the target holds.
    ///
    /// cbindgen:ignore
    pub const OFF: Self = Self { src: BlendFactor::One, dst: BlendFactor::Zero, op: BlendOp::Add };
}

/// How fragments reach the colour targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlendState {
    /// The blend of red, green and blue.
    pub color: Blend,
    /// The blend of alpha.
    pub alpha: Blend,
    /// The channels written: 1 is red, 2 green, 4 blue and 8 alpha.
    pub color_mask: u32,
}

impl Default for BlendState {
    fn default() -> Self {
        Self { color: Blend::OFF, alpha: Blend::OFF, color_mask: 0xF }
    }
}

impl BlendState {
    pub(crate) fn is_on(&self) -> bool {
        self.color != Blend::OFF || self.alpha != Blend::OFF
    }
}

/// Moves depth away from the camera.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DepthBias {
    /// By this many of the smallest steps that the target can show.
    pub steps: f32,
    /// By this multiple of the triangle's depth slope.
    pub slope: f32,
}

/// The fixed-function state of a pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RenderState {
    /// Depth test and write.
    pub depth: DepthState,
    /// Stencil test and operations.
    pub stencil: StencilState,
    /// Blending and the colour mask, for all of its colour targets.
    pub blend: BlendState,
    /// The faces left out, unless the material says otherwise.
    pub cull: CullMode,
    /// The depth bias.
    pub bias: DepthBias,
}

impl Default for RenderState {
    fn default() -> Self {
        let face = StencilFace::OFF;
        Self {
            depth: DepthState::OPAQUE,
            stencil: StencilState { front: face, back: face, reference: 0, read_mask: 0xFF, write_mask: 0xFF },
            blend: BlendState::default(),
            cull: CullMode::Back,
            bias: DepthBias::default(),
        }
    }
}

impl RenderState {
    /// Whether all that it does to the depth target is to keep the nearest depth.
    pub(crate) fn keeps_nearest_depth(&self) -> bool {
        matches!(self.depth, DepthState { test: DepthTest::Nearer | DepthTest::NearerOrEqual, write: true })
            && !self.stencil.is_on()
    }

    /// Each part's name, and its value in words.
    pub(crate) fn described(&self) -> [(&'static str, String); 9] {
        let Self { depth, stencil, blend: BlendState { color, alpha, color_mask }, cull, bias } = self;
        let blend = |Blend { src, dst, op }: &Blend| format!("{op:?}({src:?}, {dst:?})");
        [
            ("cull", format!("{cull:?}")),
            ("depth_test", format!("{:?}", depth.test)),
            ("depth_write", depth.write.to_string()),
            ("stencil", stencil.described()),
            ("color_blend", blend(color)),
            ("alpha_blend", blend(alpha)),
            ("color_mask", format!("{color_mask:#x}")),
            ("depth_bias", bias.steps.to_string()),
            ("slope_bias", bias.slope.to_string()),
        ]
    }

    pub(crate) fn check(&self) -> Result<()> {
        let (mask, DepthBias { steps, slope }) = (self.blend.color_mask, self.bias);
        ensure!(mask <= 0xF, InvalidArgument, "the colour mask {mask:#x} has more than 4 bits");
        ensure!(steps.is_finite() && slope.is_finite(), InvalidArgument, "the bias is not finite");
        Ok(())
    }
}
