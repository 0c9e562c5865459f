//! Test shaders: a few lines of GLSL each, set in a common frame and compiled by `glslc`.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, OnceLock};

use scoria::*;

use super::{Gpu, in_checkout};

/// The tag of a test shader's pass, unless it says otherwise.
pub const MAIN: &str = "Main";

const VERTEX_HEADER: &str = "#version 450\n#include \"scoria_vertex.glsl\"\n";
const MATERIAL: &str = "struct Paint { vec4 _Color; }; SCORIA_MATERIAL(Paint, 16);";

/// Compiles each distinct source once for all tests. `stage` is `vert` or `frag`, and `language` `glsl` or `hlsl`.
pub fn compile(language: &str, stage: &str, source: &str) -> Vec<u8> {
    type Compiled = Arc<OnceLock<Vec<u8>>>;
    static CACHE: Mutex<BTreeMap<String, Compiled>> = Mutex::new(BTreeMap::new());
    let entry = CACHE.lock().unwrap().entry(source.into()).or_default().clone();
    let run = || {
        let mut glslc = Command::new("glslc")
            .args(["--target-env=vulkan1.3", "-I"])
            .arg(in_checkout("shaders/include"))
            .args(["-x", language, &format!("-fshader-stage={stage}"), "-o", "-", "-"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .expect("glslc is not on PATH; run the tests through `cargo xtask exec`");
        glslc.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
        let output = glslc.wait_with_output().unwrap();
        assert!(output.status.success(), "{}\n{source}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };
    entry.get_or_init(run).clone()
}

/// One pass. In both stages `tint` is the material's `_Color`, and `value` goes from the first to the second.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub tag: &'a str,
    pub state: RenderState,
    /// Declarations, and the body of `main`, for the vertex shader.
    pub vertex: (&'a str, &'a str),
    /// Declarations, and the expression that is drawn, for the fragment shader. With no expression there is none.
    pub fragment: (&'a str, &'a str),
    /// The keywords of each variant. The fragment shader sees each as a macro.
    pub variants: &'a [&'a [&'a str]],
}

impl<'a> Pass<'a> {
    /// Draws meshes in their material's colour.
    pub fn paint() -> Self {
        let vertex = ("SCORIA_POSITION in vec3 position;", "gl_Position = scoria_object_to_clip(position);");
        Self { tag: MAIN, state: RenderState::default(), vertex, fragment: ("", "tint"), variants: &[&[]] }
    }

    /// Draws the depth of meshes, with no fragment shader.
    pub fn depth_only() -> Self {
        Self { fragment: ("", ""), ..Self::paint() }
    }

    /// Draws `expression` over the whole target, with the UV in `value.xy`.
    pub fn fullscreen(declarations: &'a str, expression: &'a str) -> Self {
        let state = RenderState { depth: DepthState::OFF, ..RenderState::default() };
        let vertex = ("", "value.xy = scoria_fullscreen();");
        Self { state, vertex, fragment: (declarations, expression), ..Self::paint() }
    }

    /// Draws texel `value.xy` of the texture `_Map`.
    pub fn show_map() -> Self {
        Self::fullscreen("SCORIA_RESOURCE(0) uniform sampler2D _Map;", "texture(_Map, value.xy)")
    }

    /// Draws the global float `_Level`.
    pub fn show_level() -> Self {
        Self::fullscreen("SCORIA_GLOBALS { float _Level; };", "_Level")
    }

    /// Draws 1, or 2 where the keyword `_A` is enabled.
    pub fn show_keyword() -> Self {
        let declarations = "#ifdef _A\n#define RESULT 2\n#else\n#define RESULT 1\n#endif";
        Self { variants: &[&[], &["_A"]], ..Self::fullscreen(declarations, "RESULT") }
    }

    /// Draws meshes with the number of their command in its draw, counted from 1. It needs `shaderDrawParameters`.
    pub fn show_draw_index() -> Self {
        let vertex = (
            "#extension GL_ARB_shader_draw_parameters : require\nSCORIA_POSITION in vec3 position;",
            "gl_Position = scoria_object_to_clip(position); value.x = 1 + gl_DrawIDARB;",
        );
        Self { vertex, fragment: ("", "round(value.x)"), ..Self::paint() }
    }

    /// Draws meshes with this pass's fragment shader.
    pub fn on_meshes(self) -> Self {
        Self { fragment: self.fragment, variants: self.variants, ..Self::paint() }
    }

    /// Adds to the target instead of replacing it.
    pub fn additive(mut self) -> Self {
        self.state.blend.color = Blend { dst: BlendFactor::One, ..Blend::OFF };
        self
    }

    /// Draws meshes so that each multiplies the target by ten and adds its number, which spells out their order.
    pub fn append_digit() -> Self {
        let blend = BlendState { color: Blend { dst: BlendFactor::SrcAlpha, ..Blend::OFF }, ..BlendState::default() };
        let state = RenderState { blend, depth: DepthState::OFF, ..RenderState::default() };
        Self { state, fragment: ("", "tint.rgb, 10"), ..Self::paint() }
    }

    fn vertex_code(&self) -> Vec<u8> {
        let (declarations, body) = self.vertex;
        let source = format!(
            "{VERTEX_HEADER}{MATERIAL}
            #define tint scoria_material(scoria_instance)._Color
            layout(location = 0) flat out uint instance;
            layout(location = 1) out vec4 value;
            {declarations}
            void main() {{ instance = scoria_instance; value = vec4(0); {body} }}"
        );
        compile("glsl", "vert", &source)
    }

    fn fragment_code(&self, keywords: &[&str]) -> Option<Vec<u8>> {
        let (declarations, expression) = self.fragment;
        let macros = keywords.iter().map(|keyword| format!("#define {keyword}\n")).collect::<Vec<_>>().concat();
        let source = format!(
            "#version 450\n#include \"scoria.glsl\"\n{macros}{MATERIAL}
            #define tint scoria_material(instance)._Color
            layout(location = 0) flat in uint instance;
            layout(location = 1) in vec4 value;
            layout(location = 0) out vec4 color;
            {declarations}
            void main() {{ color = vec4({expression}); }}"
        );
        (!expression.is_empty()).then(|| compile("glsl", "frag", &source))
    }
}

impl Gpu {
    /// A shader named "test". Sixteen of its materials share a page.
    pub fn shader(&self, passes: &[Pass]) -> Shader {
        self.shader_with_defaults(passes, &[])
    }

    pub fn shader_with_defaults(&self, passes: &[Pass], defaults: &[(Id, MaterialDefault)]) -> Shader {
        self.try_shader(passes, defaults).unwrap()
    }

    pub fn try_shader(&self, passes: &[Pass], defaults: &[(Id, MaterialDefault)]) -> Result<Shader> {
        let compile_variants = |pass: &Pass| -> Vec<(Vec<Id>, _, _)> {
            let ids = |keywords: &[&str]| keywords.iter().copied().map(Id::new).collect();
            pass.variants.iter().map(|words| (ids(words), pass.vertex_code(), pass.fragment_code(words))).collect()
        };
        let code: Vec<_> = passes.iter().map(compile_variants).collect();
        let mut variants = vec![Vec::new(); passes.len()];
        for (variants, code) in variants.iter_mut().zip(&code) {
            for (keywords, vertex, fragment) in code {
                variants.push(VariantDesc { keywords, vertex, fragment: fragment.as_deref(), compute: None });
            }
        }
        let passes: Vec<_> = (passes.iter().zip(&variants))
            .map(|(pass, variants)| PassDesc { tag: pass.tag.into(), state: pass.state, variants })
            .collect();
        self.create_shader(&ShaderDesc { name: "test", passes: &passes, defaults, ..ShaderDesc::default() })
    }

    /// A full-screen shader whose stages are not set in the common frame.
    pub fn whole_shader(&self, vertex: &str, fragment: &[u8], defaults: &[(Id, MaterialDefault)]) -> Shader {
        let vertex = &compile("glsl", "vert", &format!("{VERTEX_HEADER}{vertex}"));
        let variants = &[VariantDesc { keywords: &[], vertex, fragment: Some(fragment), compute: None }];
        let passes = &[PassDesc { tag: MAIN.into(), state: Pass::show_map().state, variants }];
        self.create_shader(&ShaderDesc { passes, defaults, ..ShaderDesc::default() }).unwrap()
    }

    /// A material whose one pass is a compute pass of one thread in a group. It has `tint`, and its thread is `id`.
    pub fn kernel(&self, declarations: &str, body: &str) -> Material {
        self.paint(&self.try_kernel("local_size_x = 1", declarations, body).unwrap(), 1.0)
    }

    pub fn try_kernel(&self, workgroup: &str, declarations: &str, body: &str) -> Result<Shader> {
        let source = format!(
            "#version 450\n#include \"scoria.glsl\"\n{MATERIAL}
            #define tint scoria_material(0)._Color
            layout({workgroup}) in;
            {declarations}
            void main() {{ ivec3 id = ivec3(gl_GlobalInvocationID); {body} }}"
        );
        let variants = &[VariantDesc { compute: Some(&compile("glsl", "comp", &source)), ..VariantDesc::default() }];
        let passes = &[PassDesc { tag: MAIN.into(), state: RenderState::default(), variants }];
        self.create_shader(&ShaderDesc { name: "kernel", passes, ..ShaderDesc::default() })
    }

    /// A material named "paint", with `number` in every channel of its colour.
    pub fn paint(&self, shader: &Shader, number: f32) -> Material {
        let material = self.create_material(shader, "paint").unwrap();
        self.set_value(&material, "_Color", [number; 4]).unwrap();
        material
    }

    /// A material of a new shader that has only this pass.
    pub fn material(&self, pass: Pass) -> Material {
        self.paint(&self.shader(&[pass]), 1.0)
    }

    /// A material of the standard shader.
    pub fn standard(&self, base_color: [f32; 4]) -> Material {
        let material = self.create_material(&self.standard_shader().unwrap(), "standard").unwrap();
        self.set_value(&material, "_BaseColor", base_color).unwrap();
        material
    }
}
