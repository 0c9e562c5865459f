//! HLSL's semantics decide which attribute and which varying is which.

use scoria::glam::vec4;
use scoria::*;

use crate::project::Project;
use crate::support::*;

fn project(code: &str) -> Project {
    let project = Project::new();
    project.write("a.hlsl", format!("#include \"scoria.hlsl\"\n{code}"));
    project
        .write("shader.toml", "source = 'a.hlsl'\npass = [{ tag = 'Main', vertex = 'vertex', fragment = 'fragment' }]");
    project
}

const VERTEX: &str = "\
struct In { float2 b : TEXCOORD1; uint id : INSTANCE; float3 p : position; SCORIA_UV0 float2 a : TEXCOORD3; };
struct Rest { float pair[2] : TEXCOORD4; float b : TEXCOORD0; };
struct Out { float4 p : SV_Position; float a : COLOR; Rest rest; };
Out vertex(In i, float3 n : NORMAL, out float z : DEPTH_LIKE) {
    Out o; o.p = scoria_object_to_clip(i.id, i.p); o.a = i.a.x; o.rest.b = i.b.x; z = n.z;
    o.rest.pair[0] = 0.5f; o.rest.pair[1] = 7; return o;
}
";

#[test]
fn inputs_get_what_their_semantics_name_in_any_order() -> Result<()> {
    let gpu = Gpu::new();
    let fragment = "struct Some { float z : depth_like0; float4 p : SV_Position; float pair[2] : TEXCOORD4; };
        float4 fragment(float b : TEXCOORD, Some s, float a : COLOR0) : SV_Target {
            return float4(a, b, s.z, s.pair[1]);
        }";
    let shader = gpu.load_shader(&project(&format!("{VERTEX}{fragment}")).build())?;
    let quad = gpu.quad_with(&[
        attribute(Semantic::Uv0, &[[2.0, 0.0]; 4]),
        attribute(Semantic::Uv1, &[[3.0, 0.0]; 4]),
        attribute(Semantic::Normal, &[[0.0, 0.0, 1.0]; 4]),
    ]);
    gpu.add(&quad, &gpu.create_material(&shader, "")?, place(0, 0, 8.0));
    let shown = gpu.render(&Camera::grid(1, 1)).texels[0];
    assert!(shown.abs_diff_eq(vec4(2.0, 3.0, 1.0, 7.0), 1e-4), "{shown}");
    Ok(())
}

#[test]
fn a_semantic_that_nothing_feeds_is_refused_on_its_line() {
    let fragment = "float4 fragment(float a : TEXCOORD2) : SV_Target { return a; }";
    project(&format!("{VERTEX}{fragment}")).assert_refused("a.hlsl:9:", "no output TEXCOORD2");
    project(&format!("{}{fragment}", VERTEX.replace("TEXCOORD1", "TEXCOORD4")))
        .assert_refused("a.hlsl:2:", "no attribute");
}

#[test]
fn the_compilers_own_errors_keep_their_lines() {
    project(&VERTEX.replace("z = n.z", "z = missing")).assert_refused("a.hlsl:6:", "missing");
}

/// What a quad shows whose first two UV sets start with 2 and 3.
fn shown(gpu: &Gpu, code: &str) -> Result<f32> {
    let shader = gpu.load_shader(&project(code).build())?;
    let quad = gpu.quad_with(&[attribute(Semantic::Uv0, &[[2.0, 0.0]; 4]), attribute(Semantic::Uv1, &[[3.0, 0.0]; 4])]);
    let renderer = gpu.add(&quad, &gpu.create_material(&shader, "")?, place(0, 0, 8.0));
    let red = gpu.render(&Camera::grid(1, 1)).texels[0].x;
    gpu.destroy_renderers(&[renderer]).map(|()| red.round())
}

const MEMBERS: &str = "float4 p : SV_Position; float2 b : TEXCOORD1; float2 a : TEXCOORD0;";
const STAGES: &str = "
    Out vertex(In v, uint i : INSTANCE) { Out o = { scoria_object_to_clip(i, v.p.xyz), v.b, v.a }; return o; }
    float4 fragment(Read v) : SV_Target { return 10 * v.a.x + v.b.x; }";

#[test]
fn varyings_meet_whatever_locations_the_vertex_stage_gives_them() -> Result<()> {
    let gpu = Gpu::new();
    let located = MEMBERS.replace("float2 b", "[[vk::location(1)]] float2 b");
    let located = located.replace("float2 a", "[[vk::location(0)]] float2 a");
    let twice = MEMBERS.replace("TEXCOORD1", "TEXCOORD0");
    for types in [
        format!("struct In {{ {MEMBERS} }};\n#define Out In\n#define Read In"),
        format!("struct In {{ {MEMBERS} }}; struct Out {{ {located} }}; struct Read {{ {MEMBERS} }};"),
        format!("struct In {{ {MEMBERS} }}; struct Out {{ {twice} }}; struct Read {{ {twice} }};"),
    ] {
        assert_eq!(shown(&gpu, &format!("{types}{STAGES}"))?, 23.0, "{types}");
    }
    Ok(())
}

#[test]
fn a_struct_is_found_however_it_is_declared() -> Result<()> {
    let gpu = Gpu::new();
    // glslc cannot compile a struct with no name that has SV_Position.
    let inner = MEMBERS.replace("SV_Position", "POSITION");
    let read = "typedef struct { float2 a : TEXCOORD0; float2 b : TEXCOORD1; } Read;";
    for types in [
        format!("typedef struct {{ {inner} }} In; typedef struct Tag {{ {MEMBERS} }} Other, Out;"),
        format!("struct Attributes {{ {MEMBERS} }}; typedef Attributes Middle; typedef Middle In, Out;"),
    ] {
        assert_eq!(shown(&gpu, &format!("{types}{read}{STAGES}"))?, 23.0, "{types}");
    }
    let nested = format!("struct In {{ struct {{ {inner} }} inner; }}; struct Out {{ {MEMBERS} }}; {read}");
    let stages = STAGES.replace("v.p.xyz), v.b, v.a", "v.inner.p.xyz), v.inner.b, v.inner.a");
    assert_eq!(shown(&gpu, &format!("{nested}{stages}"))?, 23.0);
    Ok(())
}

#[test]
fn the_outputs_of_direct3d_9_are_refused_where_they_would_be_misread() {
    let stages = |outputs: &str, targets: &str| {
        project(&format!(
            "void vertex(float4 p : POSITION, out float4 a : POSITION, out float4 b : {outputs}) {{ a = b = p; }}
            void fragment(out float4 a : {targets}) {{ a = b = 1; }}"
        ))
    };
    let in_order = "COLOR, out float b : COLOR1";
    stages("SV_Position", in_order).build();
    stages("TEXCOORD0", in_order).assert_refused("a.hlsl:2:", "use SV_Position");
    stages("SV_Position", "COLOR, out float b : DEPTH").assert_refused("a.hlsl:3:", "use SV_Depth");
    stages("SV_Position", "COLOR1, out float b : COLOR0").assert_refused("a.hlsl:3:", "use SV_Target1");
}
