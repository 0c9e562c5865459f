//! What would build and then draw nothing or nonsense is refused on its line, and its harmless likeness builds.

use scoria::*;

use crate::project::{Project, example};

/// The unlit example with some replacements, and the place of the first line that has `marker`.
fn edited(language: &str, replacements: &[(&str, &str)], marker: &str) -> (Project, String) {
    let (name, project) = (format!("unlit.{language}"), Project::unlit(&example(&format!("unlit_{language}.toml"))));
    let source = replacements.iter().fold(example(&name), |source, (old, new)| {
        assert!(source.contains(old), "{old}");
        source.replacen(old, new, 1)
    });
    let line = 1 + source.lines().position(|line| line.contains(marker)).unwrap();
    let layout = ObjectLayout::new("Glowing", &[PropertyDesc::new("_Glow", 1.0)]).unwrap();
    ObjectLayout::write_include(&[layout], project.path("layouts.inc")).unwrap();
    project.write(&name, source);
    (project, format!("{name}:{line}:"))
}

#[track_caller]
fn assert_refused(language: &str, replacements: &[(&str, &str)], marker: &str, cure: &str) {
    let (project, place) = edited(language, replacements, marker);
    project.assert_refused(&place, cure);
}

#[test]
fn the_instance_index_is_refused_as_the_instance_and_taken_as_a_number() {
    let as_instance = [("SCORIA_INSTANCE uint instance : INSTANCE", "uint instance : SV_InstanceID")];
    assert_refused("hlsl", &as_instance, "SV_InstanceID", "the semantic INSTANCE");
    let for_the_material = [("instance = scoria_instance", "instance = gl_InstanceIndex")];
    assert_refused("glsl", &for_the_material, "gl_InstanceIndex", "use scoria_instance");
    edited("glsl", &[("uv = uv0", "uv = uv0 + (uint(gl_InstanceIndex) >> 22)")], "").0.build();
}

#[test]
fn a_per_object_variable_is_refused_before_its_stages_set_up() {
    let layouts = (
        "struct Material",
        "#define SCORIA_LAYOUT_Glowing\n#include \"layouts.inc\"\nfloat glow() { return _Glow; }\nstruct Material",
    );
    let in_the_other_stage = ("    Varyings output", "    SCORIA_OBJECT_SETUP(input.instance);\n    Varyings output");
    let read = ("._Color * ", "._Color * glow() * ");
    assert_refused("hlsl", &[layouts, in_the_other_stage, read], "return _Glow", "call SCORIA_OBJECT_SETUP");
    assert_refused("glsl", &[layouts, read], "return _Glow", "call SCORIA_OBJECT_SETUP");
    let fragment = "    return scoria_material";
    let set_up = "SCORIA_OBJECT_SETUP(input.instance);";
    let [early, late] = [format!("float g = glow(); {set_up}"), format!("{set_up} float g = glow();")]
        .map(|start| format!("{start} return g * scoria_material"));
    assert_refused("hlsl", &[layouts, (fragment, &early)], "return _Glow", "call SCORIA_OBJECT_SETUP");
    edited("hlsl", &[layouts, (fragment, &late)], "").0.build();
    edited("hlsl", &[layouts, ("._Color * ", "._Color * scoria_get_Glow(input.instance) * ")], "").0.build();
}

#[test]
fn a_row_major_matrix_is_refused_where_the_library_fills_it_in() {
    let cure = "remove row_major";
    assert_refused("hlsl", &[("float4 _Color;", "float4 _Color; row_major float4x4 _Turn;")], "_Turn", cure);
    let global = ("struct Material", "SCORIA_GLOBALS { layout(row_major) mat4 _Turn; };\nstruct Material");
    assert_refused("glsl", &[global, ("._Color * ", "._Color * _Turn[0] * ")], "_Turn", cure);
    for (language, default) in [("hlsl", "#pragma pack_matrix(row_major)"), ("glsl", "layout(row_major) uniform;")] {
        edited(language, &[("struct Material", &format!("{default}\nstruct Material"))], "").0.build();
        let matrix = format!("{default}\nstruct Material {{ float4x4 _Turn; ");
        assert_refused(language, &[("struct Material { ", &matrix)], default, cure);
        assert_refused(language, &[("#include", &format!("{default}\n#include"))], default, cure);
    }
    edited("hlsl", &[("struct Material", "struct Bone { row_major float4x4 turn; };\nstruct Material")], "").0.build();
}

#[test]
fn a_pragmas_keywords_must_be_in_the_description() {
    for language in ["glsl", "hlsl"] {
        let pragma = [("struct Material", "#pragma multi_compile _ _LOW _HIGH // Quality.\nstruct Material")];
        let (project, place) = edited(language, &pragma, "#pragma");
        project.assert_refused(&place, r#"keywords = [["_LOW", "_HIGH"]]"#);
        let description = example(&format!("unlit_{language}.toml"));
        project.write("shader.toml", format!("keywords = [['_LOW', '_HIGH']]\n{description}")).build();
    }
}

#[test]
fn a_pragmas_first_keyword_may_be_left_out_unless_it_is_tested() {
    let description = format!("keywords = ['_B']\n{}", example("unlit_hlsl.toml"));
    for (lines, is_sound) in [
        ("#ifdef _B\n#else // _A\n#endif", true),
        ("#ifndef _B\n#define _A\n#endif\n#ifdef _A\n#endif", true),
        ("#if defined(_B) || \\\n defined(_A)\n#endif", false),
    ] {
        let pragma = format!("#pragma multi_compile _A _B\n{lines}\nstruct Material");
        let (project, place) = edited("hlsl", &[("struct Material", &pragma)], "#pragma");
        project.write("shader.toml", &description);
        if is_sound { drop(project.build()) } else { project.assert_refused(&place, r#"[["_A", "_B"]]"#) }
    }
}

#[test]
fn a_pragmas_keywords_must_be_in_a_pass_that_has_it() {
    let on =
        |tag: &str| example("unlit_hlsl.toml").replace(&format!("{tag:?}"), &format!("{tag:?}\nkeywords = ['_FOG']"));
    let pragma = "#pragma multi_compile _ _FOG\n";
    let in_one_pass = format!("#ifdef SCORIA_PASS_Forward\n{pragma}#endif\nstruct Material");
    let (project, place) = edited("hlsl", &[("struct Material", &in_one_pass)], "#pragma");
    project.write("shader.toml", on("DepthOnly")).assert_refused(&place, r#"[["_FOG"]]"#);
    project.write("shader.toml", on("Forward")).build();
    let (project, _) = edited("hlsl", &[("struct Material", &format!("{pragma}struct Material"))], "");
    project.write("shader.toml", on("Forward")).build();
}
