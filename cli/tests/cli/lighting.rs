//! The pipeline's lighting in a user's own shader, in both languages, against the GBuffer's.

use scoria::deferred::{self, DeferredPipeline, Light, PipelineAsset};
use scoria::glam::{Mat4, Vec3, vec3};
use scoria::*;

use crate::project::Project;
use crate::support::*;

const LIT: &str = "float4 shaded(float3 world) {
    ScoriaSurface white = { float3(1, 1, 1), float3(0, 0, 1), 0u, 0.6, 0.0, 1.0, false, float3(0, 0, 0) };
    return float4(scoria_shade(white, world), 1.0);
}";

const GLSL: &str = "SCORIA_VARYING(0) vec3 world;
    #ifdef SCORIA_VERTEX
    SCORIA_POSITION in vec3 position;
    void vertex() { gl_Position = scoria_object_to_clip(position); world = scoria_object_to_world(position); }
    #else
    layout(location = 0) out vec4 color;
    void fragment() { color = shaded(world); }
    #endif";

const HLSL: &str = "struct Varyings { float4 position : SV_Position; float3 world : WORLD; };
    Varyings vertex(SCORIA_POSITION float3 position : POSITION, SCORIA_INSTANCE uint instance : INSTANCE) {
        Varyings output = { scoria_object_to_clip(instance, position), scoria_object_to_world(instance, position) };
        return output;
    }
    float4 fragment(Varyings input) : SV_Target { return shaded(input.world); }";

#[test]
fn a_forward_shader_has_the_sun_its_shadow_the_lights_and_the_ambient_light() -> Result<()> {
    let gpu = Gpu::new();
    let mut pipeline = DeferredPipeline::new(&gpu, &PipelineAsset { shadow_size: 128, ..PipelineAsset::default() })?;
    let lights = [-2.0, 2.0].map(|x| Light { position: [x, 1.0, 1.0], range: 3.0, ..Light::default() });
    pipeline.set_lights(&gpu, &lights)?;
    let (white, target) = (gpu.standard([1.0; 4]), gpu.target("picture", 48, 32, Format::Rgba32f));
    gpu.set_value(&white, "_Roughness", 0.6)?;
    let caster = gpu.add(&gpu.quad, &white, Mat4::from_translation(Vec3::Z) * Mat4::from_scale(Vec3::splat(2.0)));
    gpu.set_shadow_casting(&[caster], ShadowCasting::Only)?;
    let camera =
        deferred::Camera { post_processing: false, ..deferred::Camera::new(Camera::at(Vec3::Z * 8.0).view(), &target) };
    let mut wall_of = |material: &Material| {
        let wall = gpu.add(
            &gpu.quad,
            material,
            Mat4::from_translation(vec3(-9.0, -9.0, 0.0)) * Mat4::from_scale(Vec3::splat(18.0)),
        );
        // The forward shaders have no pass for shadows, so no wall casts one.
        gpu.set_shadow_casting(&[wall], ShadowCasting::Off)?;
        pipeline.render(&gpu, std::slice::from_ref(&camera))?;
        gpu.destroy_renderers(&[wall]).map(|()| gpu.finish(&target).reds())
    };
    let expected = wall_of(&white)?;
    assert!(expected.iter().any(|&red| red < 0.3) && expected.iter().any(|&red| red > 0.8));

    for (language, first, stages) in [("glsl", "#version 450", GLSL), ("hlsl", "", HLSL)] {
        let (project, name) = (Project::new(), format!("lit.{language}"));
        let pass = "[[pass]]\ntag = 'Forward'\nvertex = 'vertex'\nfragment = 'fragment'";
        project.write(&name, format!("{first}\n#include \"scoria_lighting.{language}\"\n{LIT}\n{stages}"));
        project.write("shader.toml", format!("source = '{name}'\n{pass}"));
        let material = gpu.create_material(&gpu.load_shader(&project.build())?, language)?;
        assert_near(wall_of(&material)?, &expected, 0.01, language);
    }
    Ok(())
}
