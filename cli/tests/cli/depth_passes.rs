//! Depth passes share their draws across shaders, wherever their code is the same.

use scoria::*;

use crate::project::Project;
use crate::support::*;

/// `NUMBER` makes each shader's fragment stage different, and `PUSH` may move its vertices.
const GLSL: &str = "#version 450
    #include \"scoria.glsl\"
    #ifdef SCORIA_VERTEX
    SCORIA_POSITION in vec3 position;
    void vertex() { gl_Position = scoria_object_to_clip(position + vec3(0.0, 0.0, PUSH)); }
    #else
    layout(location = 0) out vec4 color;
    void fragment() { color = vec4(NUMBER.0); }
    #endif";

const HLSL: &str = "#include \"scoria.hlsl\"
    float4 vertex(float3 position : POSITION, uint instance : INSTANCE) : SV_Position {
        return scoria_object_to_clip(instance, position + float3(0.0, 0.0, PUSH));
    }
    float4 fragment() : SV_Target { return NUMBER.0; }";

const PASSES: &str = "[[pass]]\ntag = 'Main'\nvertex = 'vertex'\nfragment = 'fragment'
    [[pass]]\ntag = 'DepthOnly'\nvertex = 'vertex'";

#[test]
fn a_depth_pass_over_25_shaders_makes_one_draw_for_each_vertex_program() -> Result<()> {
    for (language, source) in [("glsl", GLSL), ("hlsl", HLSL)] {
        let (gpu, name) = (Gpu::new(), format!("surface.{language}"));
        let push = |number: u32| if number % 10 == 3 { 4.0 } else { 0.0 };
        for number in 0..25 {
            let source = source.replace("NUMBER", &number.to_string()).replace("PUSH", &format!("{:?}", push(number)));
            let project = Project::new();
            project.write(&name, source).write("shader.toml", format!("source = '{name}'\n{PASSES}"));
            gpu.tile(number, &gpu.create_material(&gpu.load_shader(&project.build())?, language)?);
        }
        assert_eq!(gpu.row(25), Vec::from_iter((0..25).map(|number| number as f32)));
        assert_eq!(gpu.statistics().batches, 25);

        let depth = gpu.target("depth", 25, 1, Format::Depth);
        gpu.record(|cmd| cmd.set_targets(&[], Some(&(&depth).into())).clear(Clear::DEPTH));
        gpu.draw(&Camera::grid(25, 1), &["DepthOnly"], &FilteringSettings::default());
        assert_eq!(gpu.finish(&depth).reds(), Vec::from_iter((0..25).map(|number| 0.5 + push(number) / 16.0)));
        assert_eq!(gpu.statistics().batches, 2, "{language}");
    }
    Ok(())
}
