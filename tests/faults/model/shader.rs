//! The model's shader, in two versions that reloads swap. All of its numbers are whole, so sums are exact.

use scoria::*;

use crate::support::{MAIN, Pass, compile, numbered, selecting};

const VERTEX: &str = "#version 450\n#include \"scoria_vertex.glsl\"
    SCORIA_POSITION in vec3 position; layout(location = 0) flat out uint instance;
    void main() { gl_Position = scoria_object_to_clip(position); instance = scoria_instance; }";

/// `Main` adds what `Look::shade` says to the target. `Add` adds the material's value to the buffer `_Out`.
pub fn bundle(version: u32) -> Vec<u8> {
    let (padding, layout) = (["", "vec4 _Padding;"][version as usize - 1], selecting("Numbered", numbered()));
    let head = format!(
        "#version 450\n#include \"scoria.glsl\"
        struct Look {{ {padding} float _Value; }}; SCORIA_MATERIAL(Look, 4);\n"
    );
    let [plain, bright] = [0, 100].map(|bonus| {
        let source = format!(
            "{head}{layout}
            SCORIA_GLOBALS {{ float _Level; }};
            SCORIA_RESOURCE(0) uniform sampler2D _Map;
            SCORIA_RESOURCE(1) readonly buffer _Data {{ float data; }};
            layout(location = 0) flat in uint instance; layout(location = 0) out vec4 color;
            void main() {{
                float own = scoria_material(instance)._Value + round(texelFetch(_Map, ivec2(0), 0).r) + data + {bonus};
                color = vec4({version} * own + scoria_get_Number(instance) + _Level);
            }}"
        );
        compile("glsl", "frag", &source)
    });
    let add = "layout(local_size_x = 1) in; SCORIA_RESOURCE(2) buffer _Out { float total; };
        void main() { total = float(uint(total + scoria_material(0)._Value) % 50); }";
    let (vertex, add) = (&compile("glsl", "vert", VERTEX), compile("glsl", "comp", &format!("{head}{add}")));
    let plain = VariantDesc { vertex, fragment: Some(&plain), ..VariantDesc::default() };
    let state = RenderState { depth: DepthState::OFF, ..Pass::paint().additive().state };
    let passes = &[
        PassDesc {
            tag: MAIN.into(),
            state,
            variants: &[plain, VariantDesc { keywords: &["_BRIGHT".into()], fragment: Some(&bright), ..plain }],
        },
        PassDesc {
            tag: "Add".into(),
            state: RenderState::default(),
            variants: &[VariantDesc { compute: Some(&add), ..VariantDesc::default() }],
        },
    ];
    let defaults = &[("_Map".into(), MaterialDefault::Texture(DefaultTexture::White))];
    ShaderDesc { name: "model", passes, defaults, ..ShaderDesc::default() }.to_bundle().unwrap()
}
