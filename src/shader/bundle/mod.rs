//! Bundles: a shader's description and SPIR-V in one file. `docs/shaders.md` gives the format.
//!
//! What any release has written must open in every later one. So a record never changes: the format grows by new
//! kinds of record, and `tests/shaders/version_1/` stands guard.

mod read;
mod write;

pub(crate) use read::load_bundle;

type Tag = [u8; 4];

const MAGIC: &[u8; 8] = b"SCORIASH";
const VERSION: u32 = 1;
/// The magic, the version and the size.
const HEADER_BYTES: usize = 16;
const CHECKSUM_BYTES: usize = 4;
/// Stands for the module of a stage that a variant lacks.
const NO_MODULE: u32 = u32::MAX;

const SHADER: Tag = *b"SHDR";
const MODULE: Tag = *b"SPRV";
const PASS: Tag = *b"PASS";
const VARIANT: Tag = *b"VARI";
const VALUE: Tag = *b"VALU";
const TEXTURE: Tag = *b"TEXT";

#[cfg(not(target_endian = "little"))]
compile_error!("bundles hold SPIR-V, enums and values in little-endian order");

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shader::StencilOp::*;
    use crate::shader::*;

    #[test]
    fn the_states_of_version_1_still_mean_the_same() {
        let bundle = include_bytes!("../../../tests/shaders/version_1/paint.bundle");
        let shader = load_bundle(bundle, &ShaderSupport::of_any_device()).unwrap();
        let face = |test, pass, fail, depth_fail| StencilFace { test, pass, fail, depth_fail };
        let expected = RenderState {
            depth: DepthState { test: DepthTest::FartherOrEqual, write: false },
            stencil: StencilState {
                front: face(StencilTest::Less, Replace, IncrementClamp, DecrementClamp),
                back: face(StencilTest::Greater, Invert, IncrementWrap, DecrementWrap),
                reference: 9,
                read_mask: 0x0F,
                write_mask: 0xF0,
            },
            cull: CullMode::Front,
            blend: BlendState {
                color: Blend { src: BlendFactor::SrcAlpha, dst: BlendFactor::OneMinusSrcAlpha, op: BlendOp::Subtract },
                alpha: Blend { src: BlendFactor::DstColor, dst: BlendFactor::OneMinusDstAlpha, op: BlendOp::Max },
                color_mask: 0b1001,
            },
            bias: DepthBias { steps: 1.5, slope: -2.0 },
        };
        assert_eq!((shader.name.as_str(), shader.queue), ("version 1", -7));
        assert_eq!([shader.passes[0].state, shader.passes[2].state], [RenderState::default(), expected]);
    }
}
