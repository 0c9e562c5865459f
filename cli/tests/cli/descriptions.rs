//! What a description can say, and that each mistake in one is refused with its line.

use std::fs;

use scoria::*;

use crate::project::Project;
use crate::support::{Gpu, MAIN, in_checkout};

const SOURCE: &str = "source = 'unlit.glsl'";
const PASS: &str = "[[pass]]\ntag = 'Main'\nvertex = 'vertex'\nfragment = 'fragment'";

/// The line that ends in `#!` is the one to be named.
#[track_caller]
fn assert_refused(description: &str, cause: &str) {
    let line = 1 + description.lines().position(|line| line.ends_with("#!")).unwrap();
    let project = Project::unlit(description);
    project.assert_refused(&format!("shader.toml:{line}: error: "), cause);
    assert!(!project.path("shader.bundle").exists());
}

/// The bundle's records without its modules, which change with the compiler and the includes.
fn without_modules(bundle: &[u8]) -> Vec<crate::records::Record> {
    crate::records::records(bundle).into_iter().filter(|record| record.0 != "SPRV").collect()
}

#[test]
fn every_key_means_what_it_meant_in_version_1() {
    let [description, source, bundle] = ["toml", "glsl", "bundle"]
        .map(|ending| fs::read(in_checkout("tests/shaders/version_1/paint").with_extension(ending)).unwrap());
    let built = Project::new().write("shader.toml", description).write("paint.glsl", source).build();
    assert_eq!(without_modules(&built), without_modules(&bundle));
}

#[test]
fn a_mistake_in_a_pass_names_its_line() {
    for (line, cause) in [
        ("depth_tset = 'equal'", "unknown field `depth_tset`"),
        ("depth_test = 'lequal'", "nearer_or_equal"),
        ("depth_write = 'off'", "expected a boolean"),
        ("depth_bias = 1e60", "not a finite"),
        ("cull = back", "quoted"),
        ("tag = 'Again'", "duplicate key"),
        ("color_mask = 'rgbx'", "rgba"),
        ("blend = 'alpha'", "a table like"),
        ("blend = { src = 'one' }", "missing field `dst`"),
        ("stencil = { reference = 256 }", "256"),
        ("stencil = { back = { reference = 1 } }", "unknown field `reference`"),
        ("keywords = ['_A', ['_B', '_A']]", "given twice"),
        ("keywords = [1]", "expected a keyword"),
        ("keywords = ['']", "a macro's name"),
        ("keywords = ['_A -o x']", "a macro's name"),
        ("variant = [{ keywords = ['$(x)'] }]", "a macro's name"),
        ("variant = [{ keywords = ['_A'], vertex = '--help' }]", "neither a function's name nor a .spv file"),
        ("variant = [{ keywords = ['_A'], vertex = 'lost.spv' }]", "cannot read lost.spv"),
    ] {
        assert_refused(&format!("{SOURCE}\n{PASS}\n{line} #!\n\n[properties]"), cause);
    }
}

#[test]
fn a_mistake_in_a_default_names_its_line() {
    for (line, cause) in [
        ("_Colour = [1, 1, 1, 1]", "no value \"_Colour\"; it has [\"_Color\"]"),
        ("_Color = [1, 1, 1]", "is a float4, but a float3 was given"),
        ("_Color = [1, 1, 1, 1, 1]", "2, 3 or 4 numbers"),
        ("_Color = [1, 1, 1, nan]", "not a finite"),
        ("_Color = [1, 1, 1, '1']", "invalid type"),
        ("_Color = 'white'", "no texture or buffer \"_Color\""),
        ("_Color = { r = 1 }", "a default is a number"),
        ("_Mop = 'white'", "no texture or buffer \"_Mop\""),
        ("_Other = 'grey'", "`white`, `black`, `normal`"),
    ] {
        assert_refused(&format!("{SOURCE}\n{PASS}\n[properties]\n_Map = 'white'\n{line} #!"), cause);
    }
}

#[test]
fn any_other_mistake_names_its_line() {
    let second = |pass: &str| format!("{SOURCE}\n{PASS}\n[[pass]]{pass}\n[[pass]]\ntag = 'Last'\nvertex = 'vertex'");
    for (description, cause) in [
        (format!("{SOURCE} #!"), "at least one [[pass]]"),
        (format!("{SOURCE}\nqeue = 1 #!\n{PASS}"), "unknown field `qeue`"),
        (format!("{SOURCE}\nqueue = 'opaque' #!\n{PASS}"), "alpha_test"),
        (format!("{SOURCE}\nqueue = 3000000000 #!\n{PASS}"), "32-bit"),
        (format!("\nsource = 'lost.glsl' #!\n{PASS}"), "cannot read lost.glsl"),
        (format!("\nsource = 'shader.toml' #!\n{PASS}"), ".glsl or .hlsl"),
        ("[[pass]]\ntag = 'A'\nvertex = 'vertex' #!".into(), "no `source`"),
        (second(" #!\nvertex = 'vertex'"), "missing field `tag`"),
        (second("\ntag = 'Main' #!\nvertex = 'vertex'"), "the same tag"),
        (second("\ntag = 'B+'\nvertex = 'vertex'\n[[pass]]\ntag = 'B-' #!\nvertex = 'vertex'"), "SCORIA_PASS_B"),
        (second("\ntag = 'B' #!\nfragment = 'fragment'"), "a pass has `vertex`"),
        (second("\ntag = 'B' #!\nvertex = 'vertex'\ncompute = 'vertex'"), "`compute` alone"),
        (second("\ntag = 'B' #!\ncompute = 'vertex'\ncull = 'none'"), "no render state"),
        (second("\ntag = 'B' #!\nvertex = 'a.spv'\nkeywords = ['_A']"), "[[pass.variant]]"),
        (second("\ntag = 'B'\nvertex = 'vertx' #!"), "no function \"vertx\""),
        (second("\ntag = 'B'\nvertex = 'vertx' #!").replace(".glsl", ".hlsl"), "no function \"vertx\""),
    ] {
        assert_refused(&description, cause);
    }
    let latin_1 = [SOURCE.as_bytes(), b"\nname = 'caf\xE9'\n", PASS.as_bytes()].concat();
    Project::unlit("").write("shader.toml", latin_1).assert_refused("shader.toml:2: error: ", "UTF-8");
}

#[test]
fn too_many_variants_are_refused_before_anything_is_compiled() {
    let keywords = |count| (0..count).map(|number| format!("_K{number}")).collect::<Vec<_>>();
    // Nothing here could compile: there is no source.
    assert_refused(&format!("[[pass]]\ntag = 'A' #!\nvertex = 'v'\nkeywords = {:?}", keywords(200)), "1024 variants");
    assert_refused(&format!("keywords = {:?}\n{PASS}\n[[pass]]\ntag = 'B' #!\nvertex = 'v'", keywords(10)), "1024");
}

#[test]
fn each_combination_of_keywords_has_its_macros_and_its_stages() -> Result<()> {
    let source = r#"#include "scoria.hlsl"
        float4 vertex(uint id : SV_VertexID) : SV_Position { return scoria_uv_to_clip(scoria_fullscreen_uv(id)); }
        float sum() {
            float sum = 0;
            #if defined(_LOW) && defined(_HIGH)
            #error they exclude each other
            #elif defined(_LOW)
            sum += 1;
            #elif defined(_HIGH)
            sum += 2;
            #endif
            #if defined(_FOG) && defined(SCORIA_PASS_Main) && defined(SCORIA_FRAGMENT)
            sum += 10;
            #endif
            return sum;
        }
        float4 plain() : SV_Target { return sum(); }
        float4 other() : SV_Target { return sum() + 100; }"#;
    let description = "source = 'a.hlsl'\nkeywords = ['_FOG']
        [[pass]]\ntag = 'Main'\nvertex = 'vertex'\nfragment = 'plain'\ndepth_test = 'always'
        keywords = [['_LOW', '_HIGH']]
        variant = [{ keywords = ['_HIGH'], fragment = 'other' }, { keywords = ['_ALONE'], fragment = 'other' }]";
    let gpu = Gpu::new();
    let shader = gpu.load_shader(&Project::new().write("a.hlsl", source).write("shader.toml", description).build())?;
    for (keywords, expected) in [
        (&[][..], 0.0),
        (&["_LOW"], 1.0),
        (&["_LOW", "_FOG"], 11.0),
        (&["_HIGH"], 102.0),
        (&["_HIGH", "_FOG"], 112.0),
        (&["_ALONE"], 100.0),
        (&["_ALONE", "_FOG", "_LOW"], 111.0),
    ] {
        let material = gpu.create_material(&shader, MAIN)?;
        keywords.iter().try_for_each(|&keyword| gpu.set_keyword(&material, keyword, true))?;
        assert_eq!(gpu.evaluate(&material, 1, 1).reds(), [expected], "{keywords:?}");
    }
    Ok(())
}

#[test]
fn values_from_a_fixed_list_are_read_in_any_letter_case() {
    let bundle = |[queue, texture, cull, factor, operation, mask]: [&str; 6]| {
        let description = format!(
            "source = 'unlit.glsl'\nqueue = '{queue}'\nproperties._Map = '{texture}'
            [[pass]]\ntag = 'Forward'\nvertex = 'vertex'\nfragment = 'fragment'\ncull = '{cull}'\ncolor_mask = '{mask}'
            blend = {{ src = '{factor}', dst = 'one' }}\nstencil.back.pass = '{operation}'"
        );
        Project::unlit(&description).build()
    };
    let usual = bundle(["alpha_test", "black", "front", "src_alpha", "invert", "rg"]);
    assert!(usual == bundle(["AlphaTest", "Black", "FRONT", "Src_Alpha", "Invert", "RG"]));
}
