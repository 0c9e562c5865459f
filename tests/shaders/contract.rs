//! Shaders that break the contract are refused when they load, with the pass and the cause.

use scoria::Status::{InvalidArgument, InvalidShader, LimitExceeded};
use scoria::*;

use crate::modules::{assert_refused, load, load_passes, pass, variant};
use crate::support::{Gpu, MAIN, compile};

/// A vertex shader with these declarations, whose position is `expression`.
fn vertex(declarations: &str, expression: &str) -> Vec<u8> {
    let main = format!("void main() {{ gl_Position = vec4({expression}); }}");
    compile("glsl", "vert", &format!("#version 450\n{declarations}\n{main}"))
}

/// A fragment shader with these declarations, whose colour is `expression`.
fn fragment(declarations: &str, expression: &str) -> Vec<u8> {
    let main = format!("layout(location = 0) out vec4 color; void main() {{ color = vec4({expression}); }}");
    compile("glsl", "frag", &format!("#version 450\n{declarations}\n{main}"))
}

/// A fragment shader with a page of `count` materials that have these members, and `_Color` among them.
fn with_material(members: &str, count: u32) -> Vec<u8> {
    let declarations = format!("#include \"scoria.glsl\"\nstruct M {{ {members} }}; SCORIA_MATERIAL(M, {count});");
    fragment(&declarations, "scoria_material(0u)._Color")
}

/// Each case is a fragment shader's declarations, its colour, and what the message must hold.
#[track_caller]
fn assert_fragments_refused(cases: &[(&str, &str, &[&str])]) {
    let gpu = Gpu::new();
    for (declarations, expression, causes) in cases {
        let result = load(&gpu, &vertex("", "0"), &fragment(declarations, expression));
        assert_refused(result, InvalidShader, &[&[MAIN, "fragment shader"], *causes].concat());
    }
}

#[test]
fn passes_with_different_materials_are_refused_by_field() {
    let (gpu, vertex) = (Gpu::new(), vertex("", "0"));
    let first = with_material("vec4 _Color; float _A; float _B;", 4);
    let load_second = |members, count| {
        let second = with_material(members, count);
        load_passes(&gpu, &[pass("First", &[variant(&vertex, &first)]), pass("Second", &[variant(&vertex, &second)])])
    };
    load_second("vec4 _Color; float _A, _B;", 4).unwrap();
    for (members, count, cause) in [
        ("vec4 _Color; float _A; int _B;", 4, "\"_B\""),
        ("vec4 _Color; float _B; float _A;", 4, "\"_B\""),
        ("vec4 _Color; float _A;", 4, "\"_B\""),
        ("vec4 _Color; float _A; float _B; float _C;", 4, "\"_C\""),
        ("vec4 _Color; float _A; float _B;", 5, "number of materials"),
    ] {
        assert_refused(load_second(members, count), InvalidShader, &["pass \"Second\"", cause]);
    }
}

#[test]
fn a_page_holds_exactly_16_kib() {
    let gpu = Gpu::new();
    let load_page = |count| load(&gpu, &vertex("", "0"), &with_material("vec4 _Color, _A, _B, _C;", count));
    load_page(256).unwrap();
    assert_refused(load_page(257), InvalidShader, &[MAIN, "at most 256", "64 bytes", "257"]);
}

#[test]
fn bindings_outside_the_contract_are_refused() {
    let sample = "texture(_Map, vec2(0))";
    assert_fragments_refused(&[
        ("layout(set = 0, binding = 0) uniform sampler2D _Map;", sample, &["_Map", "set 0", "go in set 2"]),
        ("layout(set = 1, binding = 1) uniform sampler2D _Map;", sample, &["_Map", "set 1, binding 1"]),
        ("layout(set = 3, binding = 0) uniform sampler2D _Map;", sample, &["_Map", "set 3"]),
        ("layout(set = 0, binding = 3) uniform Own { vec4 v; };", "v", &["Own", "set 0, binding 3"]),
        ("layout(set = 2, binding = 0) uniform Own { vec4 v; };", "v", &["Own", "or a buffer"]),
        ("layout(set = 1, binding = 0) uniform Own { vec4 v; };", "v", &["SCORIA_MATERIAL"]),
        ("layout(set = 2, binding = 0) uniform sampler3D _Map;", "texture(_Map, vec3(0))", &["_Map", "2D, cube"]),
        ("layout(set = 2, binding = 0) uniform usampler2D _Map;", sample, &["_Map", "float"]),
        ("layout(set = 2, binding = 0) uniform sampler2D _Maps[2];", "texture(_Maps[1], vec2(0))", &["_Maps", "array"]),
    ]);
}

#[test]
fn push_constants_are_refused() {
    assert_fragments_refused(&[("layout(push_constant) uniform P { vec4 v; };", "v", &["push constants", "globals"])]);
}

#[test]
fn writable_buffers_and_images_are_refused() {
    assert_fragments_refused(&[
        ("layout(set = 2, binding = 0) buffer _Sums { vec4 v; };", "v", &["_Sums", "readonly"]),
        ("layout(set = 2, binding = 0) buffer _Sums { readonly vec4 a; vec4 b; };", "b = a", &["_Sums", "readonly"]),
        ("layout(set = 0, binding = 2) buffer Rows { vec4 v; };", "v", &["Rows", "set 0, binding 2"]),
        ("layout(set = 2, binding = 0, r32f) uniform image2D _Out;", "imageLoad(_Out, ivec2(0))", &["_Out"]),
    ]);
}

#[test]
fn a_wrong_view_block_is_refused() {
    assert_fragments_refused(&[
        ("layout(set = 0, binding = 0) uniform V { vec4 tint; };", "tint", &["tint", "view block", "scoria.glsl"]),
        (
            "layout(set = 0, binding = 0) uniform V { layout(offset = 384) mat4 view; };",
            "view[0]",
            &["view", "view block"],
        ),
        ("layout(set = 0, binding = 0) uniform V { mat4 other; };", "other[0]", &["other", "view block"]),
    ]);
}

#[test]
fn values_of_unsupported_types_or_layouts_are_refused() {
    assert_fragments_refused(&[
        ("layout(set = 0, binding = 1) uniform G { mat3 _Basis; };", "_Basis[0], 1", &["_Basis", "mat4"]),
        ("layout(set = 0, binding = 1) uniform G { vec4 _Lights[4]; };", "_Lights[0]", &["_Lights", "use a buffer"]),
        ("layout(set = 0, binding = 1) uniform G { layout(offset = 16384) vec4 _Far; };", "_Far", &["_Far", "16384"]),
    ]);
}

#[test]
fn globals_that_differ_between_stages_are_refused() {
    let globals = |members| format!("layout(set = 0, binding = 1) uniform G {{ {members} }};");
    let result = load(&Gpu::new(), &vertex(&globals("vec4 _A;"), "_A"), &fragment(&globals("float _A;"), "_A"));
    assert_refused(result, InvalidShader, &[MAIN, "_A", "both stages"]);
}

#[test]
fn a_fragment_input_needs_a_vertex_output_of_its_type() {
    let gpu = Gpu::new();
    let writer = vertex("layout(location = 1) out vec4 tint;", "tint = vec4(1)");
    let read = |declaration| load(&gpu, &writer, &fragment(declaration, "shade"));
    read("layout(location = 1) in vec4 shade;").unwrap();
    assert_refused(read("layout(location = 2) in vec4 shade;"), InvalidShader, &[MAIN, "shade", "location 2"]);
    assert_refused(read("layout(location = 1) flat in ivec4 shade;"), InvalidShader, &[MAIN, "shade", "type"]);
}

#[test]
fn attributes_are_floats_at_known_locations() {
    let gpu = Gpu::new();
    for (location, ty) in [(3, "uvec4"), (0, "int"), (10, "vec4"), (15, "float"), (15, "uvec4")] {
        let reader = vertex(&format!("layout(location = {location}) in {ty} joints;"), "joints");
        assert_refused(load(&gpu, &reader, &fragment("", "1")), InvalidShader, &[MAIN, "vertex shader", "joints"]);
    }
}

#[test]
fn a_capability_that_is_not_enabled_is_named() {
    assert_fragments_refused(&[
        ("", "double(gl_FragCoord.x) * 2.0lf", &["capability Float64"]),
        ("", "gl_SampleID", &["capability SampleRateShading"]),
    ]);
}

#[test]
fn swapped_stages_are_refused() {
    let (gpu, vertex, fragment) = (Gpu::new(), vertex("", "0"), fragment("", "1"));
    assert_refused(load(&gpu, &fragment, &vertex), InvalidShader, &[MAIN, "vertex shader", "another stage"]);
    assert_refused(load(&gpu, &vertex, &vertex), InvalidShader, &[MAIN, "fragment shader", "another stage"]);
}

#[test]
fn tags_and_variants_are_distinct_and_one_variant_is_plain() {
    let (gpu, vertex, fragment) = (Gpu::new(), vertex("", "0"), fragment("", "1"));
    let plain = variant(&vertex, &fragment);
    let (forward, backward) = (["_A".into(), "_B".into()], ["_B".into(), "_A".into()]);
    let [ab, ba] = [&forward, &backward].map(|keywords| VariantDesc { keywords, ..plain });
    let refuses = |passes: &[PassDesc], causes| assert_refused(load_passes(&gpu, passes), InvalidShader, causes);
    refuses(&[], &["no passes"]);
    refuses(&[pass("Twin", &[plain]), pass(MAIN, &[plain]), pass("Twin", &[plain])], &["\"Twin\"", "same tag"]);
    refuses(&[pass(MAIN, &[ab])], &[MAIN, "without keywords"]);
    refuses(&[pass(MAIN, &[plain, ab, ba])], &[MAIN, "_A", "same keywords"]);
    refuses(&[pass(MAIN, &[plain, VariantDesc { vertex: &fragment, ..ab }])], &[MAIN, "variant", "_B", "stage"]);

    let keywords: Vec<_> = (0..65).map(|number| Id::new(&format!("_K{number}"))).collect();
    let crowded = load_passes(&gpu, &[pass(MAIN, &[plain, VariantDesc { keywords: &keywords, ..plain }])]);
    assert_refused(crowded, LimitExceeded, &[MAIN, "64 keywords"]);
}

#[test]
fn a_default_must_suit_its_property() {
    use MaterialDefault::{Texture, Value};
    let gpu = Gpu::new();
    let resources = "layout(set = 2, binding = 0) uniform sampler2D _Map;
        layout(set = 2, binding = 1) readonly buffer _Data { vec4 v; };";
    let (vertex, fragment) = (vertex(resources, "texture(_Map, v.xy)"), with_material("vec4 _Color;", 1));
    let variants = [variant(&vertex, &fragment)];
    let (passes, white) = ([pass(MAIN, &variants)], Texture(DefaultTexture::White));
    for (name, default, cause) in [
        ("_Color", Value(1.0.into()), "is a float4, but a float was given"),
        ("_Color", Value([f32::NAN; 4].into()), "NaN"),
        ("_Color", white, "no texture"),
        ("_Map", Value(1.0.into()), "not a value"),
        ("_Data", white, "is a buffer"),
        ("_Colour", Value([1.0; 4].into()), "no value"),
    ] {
        let defaults = [(name.into(), default)];
        let desc = ShaderDesc { name: "subject", passes: &passes, defaults: &defaults, ..ShaderDesc::default() };
        assert_refused(gpu.create_shader(&desc), InvalidArgument, &[name, cause]);
    }
}

#[test]
fn an_equal_pass_that_discards_needs_a_depth_pass_that_does() {
    let (gpu, vertex) = (Gpu::new(), vertex("", "0"));
    let holes = fragment("float cut() { if (gl_FragCoord.x < 1.0) discard; return 1.0; }", "cut()");
    let (solid, state) = (fragment("", "1"), RenderState { depth: DepthState::EQUAL, ..RenderState::default() });
    let load_with = |depth| {
        let variants = [variant(&vertex, &holes)];
        load_passes(
            &gpu,
            &[pass("DepthOnly", &[variant(&vertex, depth)]), PassDesc { state, ..pass("GBuffer", &variants) }],
        )
    };
    load_with(&holes).unwrap();
    assert_refused(load_with(&solid), InvalidShader, &["\"GBuffer\" discards", "\"DepthOnly\""]);
}
