//! The examples, and another compiler's work, draw what arithmetic says.

use std::fs;

use scoria::glam::{Mat4, Vec3, Vec4, vec4};
use scoria::*;

use crate::project::{Project, example};
use crate::support::*;

#[test]
fn the_unlit_examples_draw_after_their_depth_pass() -> Result<()> {
    for language in ["glsl", "hlsl"] {
        let gpu = Gpu::new();
        let shader = gpu.load_shader(&Project::unlit(&example(&format!("unlit_{language}.toml"))).build())?;
        let (tinted, plain) = (gpu.paint(&shader, 3.0), gpu.create_material(&shader, "plain")?);
        gpu.set_texture(
            &tinted,
            "_Map",
            &gpu.numbers(2, &[2.0, 5.0]),
            Some(Sampler::new(Filter::Nearest, Wrap::Repeat)),
        )?;
        let quad = gpu.quad_with(&[attribute(Semantic::Uv0, &QUAD.map(|[x, y, _]| [x, y]))]);
        gpu.add(&quad, &tinted, place(0, 0, 4.0) * Mat4::from_scale(Vec3::new(2.0, 1.0, 1.0)));
        gpu.tile(1, &plain);
        gpu.tile(2, &plain);

        let (canvas, results) = (gpu.canvas(4, 1), gpu.cull(&Camera::grid(4, 1).view())?);
        for tag in ["DepthOnly", "Forward"] {
            gpu.draw_renderers(results, &DrawingSettings::new(&[tag.into()]), &FilteringSettings::OPAQUE)?;
        }
        assert_eq!(gpu.finish(canvas).reds(), [6.0, 15.0, 1.0, 0.0], "{language}");
    }
    Ok(())
}

/// A bundle of Slang's vertex module and one of its fragment modules.
fn slang(fragment: &str) -> Vec<u8> {
    let project = Project::new();
    for name in ["vertex.spv", fragment] {
        project.write(name, fs::read(in_checkout("cli/tests/cli/slang").join(name)).unwrap());
    }
    project
        .write("shader.toml", format!("[[pass]]\ntag = 'Main'\nvertex = 'vertex.spv'\nfragment = '{fragment}'"))
        .build()
}

#[test]
fn slang_compares_with_a_shadow_texture() -> Result<()> {
    let gpu = Gpu::new();
    let material = gpu.create_material(&gpu.load_shader(&slang("shadow.spv"))?, "")?;
    let refused = gpu.set_texture(&material, "_Shadow", &gpu.numbers(1, &[0.0]), None);
    assert_fails(refused, Status::InvalidArgument, "is a shadow texture");
    let map = gpu.target("shadows", 1, 1, Format::Depth);
    gpu.set_texture(&material, "_Shadow", &map, None)?;
    gpu.tile(0, &material);
    for (depth, lit) in [(0.25, 1.0), (0.75, 0.0)] {
        gpu.record(|cmd| {
            cmd.set_targets(&[], Some(&(&map).into())).clear(Clear { depth: Some(depth), ..Clear::DEPTH })
        });
        gpu.record(|cmd| cmd.set_global("_Shift", Mat4::IDENTITY));
        assert_eq!(gpu.row(1), [lit]);
    }
    Ok(())
}

#[test]
fn slang_reads_its_material_globals_texture_and_buffer() -> Result<()> {
    let gpu = Gpu::new();
    let shader = gpu.load_shader(&slang("fragment.spv"))?;
    let (map, extra) = (gpu.numbers(1, &[10.0]), gpu.create_buffer("half", 4, &0.5f32.to_ne_bytes())?);
    for (column, blue) in [(0, 2.0), (2, 3.0)] {
        let material = gpu.create_material(&shader, "")?;
        gpu.set_value(&material, "_Color", vec4(0.0, 0.0, blue, 0.0))?;
        // It moves blue to red; its transpose would leave nothing.
        gpu.set_value(&material, "_Turn", Mat4::from_cols(Vec4::ZERO, Vec4::ZERO, Vec4::X, Vec4::ZERO))?;
        gpu.set_texture(&material, "_Map", &map, None)?;
        gpu.set_buffer(&material, "_Extra", &extra)?;
        gpu.tile(column, &material);
    }
    gpu.record(|cmd| cmd.set_global("_Lift", 100.0).set_global("_Shift", Mat4::from_translation(Vec3::X)));
    assert_eq!(gpu.row(4), [0.0, 120.5, 0.0, 130.5]);
    Ok(())
}

#[test]
fn the_examples_and_the_standard_shader_draw_points() -> Result<()> {
    for description in [Some("unlit_glsl.toml"), Some("unlit_hlsl.toml"), None] {
        let gpu = Gpu::new();
        let shader = match description {
            Some(name) => gpu.load_shader(&Project::unlit(&example(name)).build())?,
            None => gpu.standard_shader()?,
        };
        let attributes = &[attribute(Semantic::Position, &[[0.5, 0.5, 0.0], [2.5, 0.5, 0.0]])];
        let desc = MeshDesc { vertex_count: 2, attributes, topology: Topology::Points, ..MeshDesc::default() };
        gpu.add(&gpu.create_mesh(&desc)?, &gpu.create_material(&shader, "")?, place(0, 0, 8.0));
        let depth = gpu.target("depth", 4, 1, Format::Depth);
        gpu.record(|cmd| cmd.set_targets(&[], Some(&(&depth).into())).clear(Clear::DEPTH));
        gpu.draw(&Camera::grid(4, 1), &["DepthOnly"], &FilteringSettings::OPAQUE);
        assert_eq!(gpu.finish(&depth).reds(), [0.5, 0.0, 0.5, 0.0], "{description:?}");
    }
    Ok(())
}

#[test]
fn a_compute_pass_reads_its_material_and_writes_a_buffer_and_a_texture() -> Result<()> {
    let glsl = "#version 450\n#include \"scoria.glsl\"
        struct M { float _Step; }; SCORIA_MATERIAL(M, 4); SCORIA_GLOBALS { float _Start; };
        SCORIA_RESOURCE(0) buffer _Data { float data[]; };
        SCORIA_RESOURCE(1) layout(r32f) uniform image2D _Image;
        layout(local_size_x = 2) in;
        void count() {
            uint x = gl_GlobalInvocationID.x;
            data[x] += _Start + scoria_material(0)._Step * x;
            imageStore(_Image, ivec2(x, 0), vec4(data[x]));
        }";
    let hlsl = "#include \"scoria.hlsl\"
        struct M { float _Step; }; SCORIA_MATERIAL(M, 4); SCORIA_GLOBALS { float _Start; };
        SCORIA_RESOURCE(0) RWStructuredBuffer<float> _Data;
        SCORIA_RESOURCE(1) RWTexture2D<float> _Image;
        [numthreads(2, 1, 1)] void count(uint3 id : SV_DispatchThreadID) {
            _Data[id.x] += _Start + scoria_material(0)._Step * id.x;
            _Image[id.xy] = _Data[id.x];
        }";
    for (name, source) in [("count.glsl", glsl), ("count.hlsl", hlsl)] {
        let description = format!("source = '{name}'\nproperties._Step = 2\n[[pass]]\ntag = 'Main'\ncompute = 'count'");
        let gpu = Gpu::new();
        let shader = gpu.load_shader(&Project::new().write(name, source).write("shader.toml", description).build())?;
        let material = gpu.create_material(&shader, "")?;
        let desc = TextureDesc { width: 4, height: 1, format: Format::R32f, storage: true, ..TextureDesc::default() };
        let image = gpu.create_texture(&desc)?;
        gpu.set_texture(&material, "_Image", &image, None)?;
        gpu.set_buffer(&material, "_Data", &gpu.create_buffer("", 16, bytemuck::bytes_of(&[100f32; 4]))?)?;
        gpu.record(|cmd| cmd.set_global("_Start", 10.0).dispatch(&material, MAIN, [2, 1, 1]));
        assert_eq!(gpu.finish(&image).reds(), [110.0, 112.0, 114.0, 116.0], "{name}");
    }
    Ok(())
}
