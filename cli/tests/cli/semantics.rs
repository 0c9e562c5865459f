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
