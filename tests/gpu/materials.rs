//! Material values, buffers and keywords, and what changing them costs.

use scoria::glam::{Mat4, Vec4};
use scoria::*;

use crate::support::*;

#[test]
fn values_of_every_type_reach_the_shader_from_defaults_materials_and_globals() -> Result<()> {
    let gpu = Gpu::new();
    let members = "float _F; vec3 _V3; int _I; vec2 _V2; mat4 _M; bool _B; uint _U; vec4 _V4;";
    let total =
        |of: &str| format!("vec4({of}_V3, {of}_F) + vec4({of}_V2, {of}_I, {of}_U) + {of}_M * {of}_V4 + int({of}_B)");
    let fragment = format!(
        "#version 450\n#include \"scoria.glsl\"
        struct All {{ {members} }}; SCORIA_MATERIAL(All, 4); SCORIA_GLOBALS {{ {members} }};
        layout(location = 0) flat in uint instance; layout(location = 0) out vec4 color;
        void main() {{ color = gl_FragCoord.x < 1 ? {} : {}; }}",
        total("scoria_material(instance)."),
        total("")
    );
    let vertex =
        "layout(location = 0) flat out uint instance; void main() { instance = scoria_instance; scoria_fullscreen(); }";
    let shader = |defaults: &[_]| gpu.whole_shader(vertex, &compile("glsl", "frag", &fragment), defaults);

    let matrix = Mat4::from_cols_array(&std::array::from_fn(|at| at as f32));
    let (v2, v3, v4) = ([1.0, 2.0], [30.0, 40.0, 50.0], Vec4::new(1.0, -2.0, 3.0, 0.5));
    let floats =
        [("_F", 0.25.into()), ("_V2", v2.into()), ("_V3", v3.into()), ("_V4", v4.into()), ("_M", matrix.into())];
    let values: Vec<(&str, Value)> = [&floats[..], &[("_I", (-7).into()), ("_U", 9.into()), ("_B", 1.into())]].concat();
    let expected = Vec4::new(31.0, 42.0, 43.0, 9.25) + matrix * v4 + 1.0;

    let plain = shader(&[]);
    let [untouched, material] = [(); 2].map(|()| gpu.create_material(&plain, "").unwrap());
    for &(name, value) in &values {
        gpu.set_value(&material, name, value)?;
        assert_eq!(gpu.material_value(&material, name)?, value);
    }
    assert_eq!(gpu.evaluate(&material, 2, 1).texels, [expected, Vec4::ZERO]);
    gpu.record(|cmd| values.iter().fold(cmd, |cmd, &(name, value)| cmd.set_global(name, value)));
    assert_eq!(gpu.evaluate(&untouched, 2, 1).texels, [Vec4::ZERO, expected]);
    let defaults: Vec<_> = values.iter().map(|&(name, value)| (name.into(), MaterialDefault::Value(value))).collect();
    assert_eq!(gpu.evaluate(&gpu.create_material(&shader(&defaults), "")?, 2, 1).texels, [expected; 2]);
    Ok(())
}

#[test]
fn only_a_changed_material_uploads() -> Result<()> {
    let gpu = Gpu::new();
    let shader = gpu.shader(&[Pass::paint()]);
    let mut numbers: Vec<_> = (0..100).map(|number| number as f32).collect();
    let materials: Vec<_> = numbers.iter().map(|&number| gpu.paint(&shader, number)).collect();
    (0..).zip(&materials).for_each(|(column, material)| _ = gpu.tile(column, material));
    assert_eq!(gpu.row(100), numbers);
    for changed in [&[][..], &[37], &[2, 98]] {
        for &at in changed {
            numbers[at] = -1.0;
        }
        materials
            .iter()
            .zip(&numbers)
            .try_for_each(|(material, &number)| gpu.set_value(material, "_Color", [number; 4]))?;
        assert_eq!(gpu.row(100), numbers);
        assert_eq!(gpu.statistics().upload_bytes, (changed.len() * size_of::<Vec4>()) as u64);
    }
    Ok(())
}

#[test]
fn a_texture_comes_from_the_material_then_the_default_then_the_globals() -> Result<()> {
    let gpu = Gpu::new();
    let (own, white) = (gpu.numbers(1, &[3.0]), [("_Map".into(), MaterialDefault::Texture(DefaultTexture::White))]);
    gpu.record(|cmd| cmd.set_global_texture("_Map", &gpu.numbers(1, &[5.0]), None));
    for (defaults, fallback) in [(&white[..], 1.0), (&[], 5.0)] {
        let material = gpu.paint(&gpu.shader_with_defaults(&[Pass::show_map()], defaults), 0.0);
        gpu.set_texture(&material, "_Map", &own, None)?;
        assert_eq!(gpu.evaluate(&material, 1, 1).reds(), [3.0]);
        gpu.unset_material_property(&material, "_Map")?;
        assert_eq!(gpu.evaluate(&material, 1, 1).reds(), [fallback]);
    }
    Ok(())
}

#[test]
fn a_buffer_comes_from_the_material_or_the_globals_with_its_length_and_its_updates() -> Result<()> {
    let gpu = Gpu::new();
    let declarations = "SCORIA_RESOURCE(0) readonly buffer _Data { float data[]; };";
    let shader = gpu.shader(&[Pass::fullscreen(declarations, "data[1] + 100 * data.length()").on_meshes()]);
    let own = gpu.create_buffer("own", 12, bytemuck::cast_slice(&[1f32, 2.0]))?;
    let global = gpu.create_buffer("global", 20, &[])?;
    let materials = [0, 1].map(|_| gpu.paint(&shader, 0.0));
    gpu.set_buffer(&materials[0], "_Data", &own)?;
    (0..).zip(&materials).for_each(|(column, material)| _ = gpu.tile(column, material));
    gpu.record(|cmd| cmd.set_global_buffer("_Data", &global));
    assert_eq!(gpu.row(2), [302.0, 500.0]);
    gpu.update_buffer(&global, 4, &7f32.to_ne_bytes())?;
    assert_eq!(gpu.row(2), [302.0, 507.0]);
    gpu.unset_material_property(&materials[0], "_Data")?;
    assert_eq!(gpu.row(2), [507.0; 2]);
    Ok(())
}

#[test]
fn the_variant_with_the_most_enabled_keywords_is_drawn() -> Result<()> {
    let gpu = Gpu::new();
    let declarations =
        "#if defined _B\n#define RESULT 3\n#elif defined _A\n#define RESULT 2\n#else\n#define RESULT 1\n#endif";
    let pass = Pass { fragment: (declarations, "RESULT"), variants: &[&["_A"], &[], &["_B", "_A"]], ..Pass::paint() };
    let shader = gpu.shader(&[pass]);
    let materials = [0, 1, 2, 3].map(|column| {
        let material = gpu.paint(&shader, 0.0);
        gpu.set_keyword(&material, "_A", column & 1 != 0).unwrap();
        gpu.set_keyword(&material, "_B", column & 2 != 0).unwrap();
        gpu.tile(column, &material);
        material
    });
    assert_eq!(gpu.row(4), [1.0, 2.0, 1.0, 3.0]);
    gpu.record(|cmd| cmd.set_global_keyword("_A", true).set_global_keyword("_UNKNOWN", true));
    assert_eq!(gpu.row(4), [2.0, 2.0, 3.0, 3.0]);
    assert_eq!(gpu.row(4), [2.0, 2.0, 3.0, 3.0], "a global keyword outlasts its submit");
    gpu.record(|cmd| cmd.set_global_keyword("_A", false).set_global_keyword("_B", true));
    assert_eq!(gpu.row(4), [1.0, 3.0, 1.0, 3.0]);
    gpu.set_keyword(&materials[3], "_A", false)?;
    assert_eq!(gpu.row(4), [1.0, 3.0, 1.0, 1.0]);
    Ok(())
}
