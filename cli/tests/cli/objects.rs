//! Per-object values and skinning, from both languages.

use scoria::glam::{Mat4, Vec3, Vec4, vec4};
use scoria::*;

use crate::project::{Project, example};
use crate::support::*;

const TURN: Mat4 = Mat4::from_cols(Vec4::Y, Vec4::Z, Vec4::W, vec4(0.1, 1e-20, 3e30, -0.0));

fn everything() -> ObjectLayout {
    let properties = [
        PropertyDesc::new("_Int", i32::MIN),
        PropertyDesc::new("_Float", 0.1),
        PropertyDesc::new("_Vector", vec4(1.0, 2.0, 3.0, 4.0)),
        PropertyDesc::new("_Tint", Color([0.5, 0.25, 1.0, 1.0])),
        PropertyDesc::new("_Turn", TURN),
    ];
    ObjectLayout::new("Everything", &properties).unwrap()
}

/// The unlit example, with these defines before the layouts, whose fragment stage starts with `body`.
fn project(language: &str, defines: &[&str], body: &str) -> Project {
    let defines: String = defines.iter().map(|name| format!("#define {name}\n")).collect();
    let (name, project) = (format!("unlit.{language}"), Project::unlit(&example(&format!("unlit_{language}.toml"))));
    let (last, replacement) = match language {
        "glsl" => ("    color = scoria", format!("{} return;\n    color = scoria", body.replace("return", "color ="))),
        _ => ("    return scoria", format!("uint instance = input.instance; {body}\n    return scoria")),
    };
    let source =
        example(&name).replace("\nstruct Material", &format!("{defines}#include \"layouts.inc\"\nstruct Material"));
    ObjectLayout::write_include(&[everything(), numbered()], project.path("layouts.inc")).unwrap();
    project.write(&name, source.replace(last, &replacement));
    project
}

#[test]
fn every_type_reads_as_its_value_or_its_default() -> Result<()> {
    let body = "SCORIA_OBJECT_SETUP(instance);
        float4 all[5] = { float4(_Int, _Float, 0, 0), _Vector, _Tint, scoria_mul(_Turn, float4(1, 0, 0, 0)),
                          scoria_mul(scoria_get_Turn(instance), float4(0, 0, 0, 1)) };
        return all[int(scoria_material(instance)._Color.x)];";
    for language in ["glsl", "hlsl"] {
        let gpu = Gpu::new();
        let shader = gpu.load_shader(&project(language, &["SCORIA_LAYOUT_Everything"], body).build())?;
        let renderers = [0, 1, 2, 3, 4].map(|part| gpu.tile(part, &gpu.paint(&shader, part as f32)));
        let shown = || {
            let canvas = gpu.canvas(5, 1);
            gpu.draw(&Camera::grid(5, 1), &["Forward"], &FilteringSettings::default());
            gpu.finish(canvas).texels
        };
        let (first, tint) = (vec4(i32::MIN as f32, 0.1, 0.0, 0.0), vec4(0.5, 0.25, 1.0, 1.0));
        assert_eq!(shown(), [first, vec4(1.0, 2.0, 3.0, 4.0), tint, TURN.x_axis, TURN.w_axis], "{language}");
        let blocks = gpu.bind_blocks(&renderers, everything())?;
        assert_eq!(shown(), [first, vec4(1.0, 2.0, 3.0, 4.0), tint, TURN.x_axis, TURN.w_axis], "{language}");

        let turn = Mat4::from_cols_array(&std::array::from_fn(|element| element as f32));
        gpu.set_object_values(&blocks, "_Int", &[-3; 5])?;
        gpu.set_object_values(&blocks, "_Float", &[2.5; 5])?;
        gpu.set_object_values(&blocks, "_Vector", &[-tint; 5])?;
        gpu.set_object_values(&blocks, "_Tint", &[Color([9.0, 8.0, 7.0, 6.0]); 5])?;
        gpu.set_object_values(&blocks, "_Turn", &[turn; 5])?;
        let expected = [vec4(-3.0, 2.5, 0.0, 0.0), -tint, vec4(9.0, 8.0, 7.0, 6.0), turn.x_axis, turn.w_axis];
        assert_eq!(shown(), expected, "{language}");
    }
    Ok(())
}

#[test]
fn without_aliases_only_the_getters_are_left() {
    let defines = ["SCORIA_LAYOUT_Everything", "SCORIA_NO_OBJECT_ALIASES"];
    for language in ["glsl", "hlsl"] {
        project(language, &defines, "SCORIA_OBJECT_SETUP(instance); return scoria_get_Tint(instance);").build();
        project(language, &defines, "return _Tint;").assert_refused("unlit.", "_Tint");
    }
}

#[test]
fn two_layouts_or_a_name_that_the_material_has_do_not_build() {
    let body = "return scoria_material(instance)._Color;";
    for language in ["glsl", "hlsl"] {
        let both = project(language, &["SCORIA_LAYOUT_Everything", "SCORIA_LAYOUT_Numbered"], body);
        both.assert_refused("layouts.inc:", "Numbered is the second layout");
        for aliases in ["WITH_ALIASES", "SCORIA_NO_OBJECT_ALIASES"] {
            let (project, name) =
                (project(language, &["SCORIA_LAYOUT_Everything", aliases], body), format!("unlit.{language}"));
            let source = String::from_utf8(project.read(&name)).unwrap();
            project.write(&name, source.replace("_Color; }", "_Color; float _Number; }").replace("1024", "8")).build();
            project.write(&name, source.replace("_Color; }", "_Color; float _Float; }").replace("1024", "8"));
            project.assert_refused("shader.toml:", "\"_Float\" is in both the material and the per-object layout");
        }
    }
}

#[test]
fn hlsl_skins_a_mesh_and_leaves_others_alone() -> Result<()> {
    let source = "#include \"scoria_skin.hlsl\"
        float4 vertex(SCORIA_POSITION float3 position : POSITION, SCORIA_JOINTS float4 joints : JOINTS,
                      SCORIA_WEIGHTS float4 weights : WEIGHTS, SCORIA_INSTANCE uint instance : INSTANCE) : SV_Position {
            scoria_skin(instance, joints, weights, position);
            return scoria_object_to_clip(instance, position);
        }
        float4 fragment() : SV_Target { return 1; }";
    let description = "source = 'a.hlsl'\n[[pass]]\ntag = 'Main'\nvertex = 'vertex'\nfragment = 'fragment'";
    let (gpu, bundle) = (Gpu::new(), Project::new().write("a.hlsl", source).write("shader.toml", description).build());
    let material = gpu.create_material(&gpu.load_shader(&bundle)?, "")?;
    let skin = Some(SkinDesc { weights_per_vertex: 1, joints: &[1; 4], weights: &[1.0; 4] });
    let (attributes, indices) = (&[attribute(Semantic::Position, &QUAD)], Some(Indices::U16(&QUAD_INDICES)));
    let mesh = gpu.create_mesh(&MeshDesc { vertex_count: 4, attributes, indices, skin, ..MeshDesc::default() })?;
    let joints = [0.0, 1.0, 0.0, 5.0].map(|x| Mat4::from_translation(Vec3::X * x));
    let clip =
        AnimationClipDesc { name: "", bone_count: 2, duration: 4.0, joints: (&joints).into(), inverse_bind_poses: &[] };
    gpu.play(&[gpu.add(&mesh, &material, place(0, 0, 8.0))], &[Playback::new(&gpu.create_clip(&clip)?, -1.0)])?;
    gpu.tile(0, &material);
    assert_eq!(gpu.row(4), [1.0, 0.0, 1.0, 0.0]);
    Ok(())
}
