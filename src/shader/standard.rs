//! The built-in standard shader. Its source is in `shaders/standard/`.

use super::DefaultTexture::{Normal, White};
use super::{DepthState, PassDesc, PropertyDefault, RenderState, ShaderDesc, ShaderInfo, Value, VariantDesc, built_in};
use crate::base::{Id, Limits, Result};

pub(crate) fn load_standard(limits: &Limits) -> Result<ShaderInfo> {
    let cut_out = &[Id::new("_ALPHATEST_ON")];
    let gbuffer = VariantDesc {
        keywords: &[],
        vertex: built_in!("gbuffer.vert"),
        fragment: Some(built_in!("gbuffer.frag")),
        compute: None,
    };
    let passes = [
        PassDesc {
            light_mode: Id::new("DepthOnly"),
            state: RenderState { color_mask: 0, ..RenderState::default() },
            variants: &[
                VariantDesc { keywords: &[], vertex: built_in!("depth_only.vert"), ..VariantDesc::default() },
                VariantDesc {
                    keywords: cut_out,
                    vertex: built_in!("depth_only.vert._ALPHATEST_ON"),
                    fragment: Some(built_in!("cut_out.frag")),
                    compute: None,
                },
            ],
        },
        PassDesc {
            light_mode: Id::new("GBuffer"),
            state: RenderState { depth: DepthState::EQUAL, ..RenderState::default() },
            variants: &[
                gbuffer,
                VariantDesc { keywords: cut_out, fragment: Some(built_in!("gbuffer.frag._ALPHATEST_ON")), ..gbuffer },
            ],
        },
    ];

    let value = |name: &str, value: Value| (Id::new(name), PropertyDefault::Value(value));
    let mut defaults = vec![
        value("_BaseColor", [1.0; 4].into()),
        value("_Cutoff", 0.5.into()),
        value("_Roughness", 0.5.into()),
        value("_NormalScale", 1.0.into()),
        value("_OcclusionStrength", 1.0.into()),
    ];
    for (map, texture) in [
        ("_BaseMap", White),
        ("_NormalMap", Normal),
        ("_MetallicRoughnessMap", White),
        ("_OcclusionMap", White),
        ("_EmissionMap", White),
    ] {
        defaults.push((Id::new(map), PropertyDefault::Texture(texture)));
        defaults.push(value(&format!("{map}_ST"), [1.0, 1.0, 0.0, 0.0].into()));
    }
    ShaderInfo::load(
        &ShaderDesc { name: "Standard", passes: &passes, defaults: &defaults, ..ShaderDesc::default() },
        limits,
    )
}
