//! A cut-out in a user's own shader, in both languages, against the standard shader's.

use scoria::*;

use crate::project::Project;
use crate::support::*;

const GLSL: &str = "#version 450
    #include \"scoria_cutout.glsl\"
    SCORIA_RESOURCE(0) uniform sampler2D _Map;
    SCORIA_VARYING(0) vec2 uv;
    #ifdef SCORIA_VERTEX
    SCORIA_POSITION in vec3 position;
    SCORIA_UV0 in vec2 uv0;
    void vertex() { gl_Position = scoria_object_to_clip(position); uv = uv0; }
    #else
    layout(location = 0) out vec4 color;
    void fragment() { color = vec4(scoria_cutout_sample(_Map, uv).a); }
    #endif";

const HLSL: &str = "#include \"scoria_cutout.hlsl\"
    SCORIA_RESOURCE(0) Texture2D _Map;
    SCORIA_RESOURCE(1) SamplerState sampler_Map;
    struct Varyings { float4 position : SV_Position; float2 uv : TEXCOORD0; };
    Varyings vertex(float3 position : POSITION, float2 uv : TEXCOORD0, uint instance : INSTANCE) {
        Varyings output = { scoria_object_to_clip(instance, position), uv };
        return output;
    }
    float4 fragment(Varyings input) : SV_Target { return scoria_cutout_sample(_Map, sampler_Map, input.uv).a; }";

#[test]
fn distant_grass_keeps_the_pixels_that_the_standard_shader_keeps() -> Result<()> {
    let (gpu, card, camera) = (Gpu::new(), Card::grass(), Card::camera(32, 32));
    let standard = Card::add(&gpu, &card.material(&gpu));
    let expected = Vec::from_iter(gpu.gbuffer(camera).albedo.texels.iter().map(|texel| texel.w == 1.0));
    assert_near([share(&expected)], [card.coverage(0.5)], 0.02, "the coverage");
    gpu.destroy_renderers(&[standard])?;

    for (language, source) in [("glsl", GLSL), ("hlsl", HLSL)] {
        let (project, name) = (Project::new(), format!("grass.{language}"));
        let pass = "[[pass]]\ntag = 'Main'\nvertex = 'vertex'\nfragment = 'fragment'";
        project.write(&name, source).write("shader.toml", format!("source = '{name}'\n{pass}"));
        let material = gpu.create_material(&gpu.load_shader(&project.build())?, language)?;
        gpu.set_texture(&material, "_Map", &card.map(&gpu), None)?;
        let renderer = Card::add(&gpu, &material);
        let kept = Vec::from_iter(gpu.render(&camera).reds().iter().map(|&alpha| alpha >= 0.5));
        assert_eq!(kept, expected, "{language}");
        gpu.destroy_renderers(&[renderer])?;
    }
    Ok(())
}
