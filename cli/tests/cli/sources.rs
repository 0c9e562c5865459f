//! Sources and their includes: where they are found, how they are saved, what errors say, and what is written.

use std::fs;
use std::process::Command;

use crate::project::{Project, example, program};
use crate::support::in_checkout;

/// The unlit example, whose source starts by including `lib/a b.inc`, which includes `deep.inc`.
fn with_includes(language: &str, save: fn(&str) -> Vec<u8>, deep: &str) -> Project {
    let source = example(&format!("unlit.{language}")).replace("#include", "#include \"lib\\a b.inc\" // A.\n#include");
    let project = Project::new();
    project.write("shader.toml", save(&example(&format!("unlit_{language}.toml"))));
    project.write(&format!("unlit.{language}"), save(&source));
    project.write(
        "lib/a b.inc",
        save("#pragma once\n#include \"deep.inc\"\n#define TWO \\\n 2\nfloat two() { return TWO; }"),
    );
    project.write("lib/deep.inc", save(deep));
    project
}

fn plain(text: &str) -> Vec<u8> {
    text.into()
}

#[test]
fn files_that_were_saved_on_windows_give_the_same_bytes_in_any_folder() {
    let utf_8 = |text: &str| format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into_bytes();
    let utf_16 = |text: &str| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for language in ["glsl", "hlsl"] {
        let saves: [fn(&str) -> Vec<u8>; 3] = [plain, utf_8, utf_16];
        let bundles = saves.map(|save| with_includes(language, save, "#include \"a b.inc\" // é").build());
        assert!(bundles.iter().all(|bundle| *bundle == bundles[0]), "{language}");
    }
}

#[test]
fn a_compiler_error_keeps_its_file_and_line() {
    for language in ["glsl", "hlsl"] {
        let project = with_includes(language, plain, "\n\nfloat f() { return nothing; }");
        project.assert_refused("lib/deep.inc:3: error: ", "nothing");
        project.assert_refused("shader.toml:10: error: ", "pass \"DepthOnly\", vertex stage");
        project
            .write("lib/deep.inc", "#pragma once\n#include \"lost.inc\"")
            .assert_refused("lib/deep.inc:2: ", "lost.inc");

        let name = format!("unlit.{language}");
        let source = example(&name).replace("._Color", "._Colour");
        let line = 1 + source.lines().position(|line| line.contains("_Colour")).unwrap();
        project.write(&name, source).assert_refused(&format!("{name}:{line}: error: "), "_Colour");
    }
}

#[test]
fn a_file_that_includes_itself_without_end_is_refused() {
    let project = with_includes("glsl", plain, "#include \"scoria.glsl\"\n#if 1\n#include \"deeper.inc\"\n#endif");
    project.write("lib/deeper.inc", "\n#include \"../lib/deep.inc\"");
    project.assert_refused("lib/deeper.inc:2: error: ", "includes itself without end");
}

#[test]
fn a_broken_contract_names_the_pass_and_leaves_the_old_bundle() {
    let project = Project::unlit(&example("unlit_glsl.toml"));
    let old = project.build();
    project.write("unlit.glsl", example("unlit.glsl").replace("SCORIA_RESOURCE(0)", "layout(set = 3, binding = 0)"));
    project.assert_refused("shader.toml:13: error: ", "pass \"Forward\": fragment shader: \"_Map\" at set 3");
    assert_eq!(project.read("shader.bundle"), old);
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 4, "no temporary file stays");
}

#[test]
fn spirv_that_is_not_valid_is_refused() {
    let mut module = fs::read(in_checkout("cli/tests/cli/slang/vertex.spv")).unwrap();
    // The bound on its ids, which only the validator looks at.
    module[12..16].copy_from_slice(&2u32.to_le_bytes());
    let project = Project::unlit("[[pass]]\ntag = 'A'\nvertex = 'a.spv'");
    project.write("a.spv", module).assert_refused("shader.toml:3: error: ", "not valid");
}

#[test]
fn names_that_look_like_options_are_only_names() {
    let description = "source = '-o $(x) @y.glsl'\nname = '--help'\n[[pass]]\ntag = '-o x; $(y)'\nvertex = 'vertex'";
    let project = Project::new();
    project.write("shader.toml", description).write("-o $(x) @y.glsl", example("unlit.glsl")).build();
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 3);
}

#[test]
fn what_cannot_be_read_run_or_written_is_named() {
    let project = Project::unlit(&example("unlit_glsl.toml"));
    for (arguments, cause) in [
        (&["lost.toml"][..], "cannot read lost.toml"),
        (&["shader.toml", "--glslc=./lost"], "/lost, which comes with the Vulkan SDK"),
        (&["shader.toml", "--spirv-val=./lost"], "--spirv-val"),
        (&["shader.toml", "-o", "."], "not a plain file"),
        (&["shader.toml", "-o", "./unlit.glsl"], "one of the shader's inputs"),
    ] {
        let messages = project.run(&[&["build"], arguments].concat()).unwrap_err();
        assert!(messages.contains(cause), "{messages}");
    }
}

#[test]
fn ninja_reads_every_input_from_the_depfile() {
    let project = with_includes("glsl", plain, "#include <far.inc>");
    project.write("other place/far.inc", "").write("unused.inc", "");
    let command = "shader build $in -o $out -I 'other place' --depfile d --input-list list";
    let rule = format!("rule r\n  command = '{}' {command}\n  depfile = d\n  deps = gcc\n", program());
    project.write("build.ninja", rule + "build out/a$ b.bundle: r shader.toml\n");
    let ninja = |arguments: &[&str]| {
        let output = Command::new("ninja").current_dir(project.path("")).args(arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    ninja(&[]);
    assert!(ninja(&[]).contains("no work to do"));
    let inputs = ["lib/a b.inc", "lib/deep.inc", "other place/far.inc", "shader.toml", "unlit.glsl"];
    let inputs = inputs.map(|input| project.path(input).display().to_string());
    let recorded = ninja(&["-t", "deps"]);
    assert_eq!(recorded.lines().filter_map(|line| line.strip_prefix("    ")).collect::<Vec<_>>(), inputs);
    assert_eq!(project.read("list"), (inputs.join("\n") + "\n").as_bytes());
}

#[test]
fn every_include_is_built_in() {
    let project = Project::new();
    project.run(&["includes", "copy"]).unwrap();
    let diff = Command::new("diff").arg("-r").arg(project.path("copy")).arg(in_checkout("shaders/include")).status();
    assert!(diff.unwrap().success());
}

#[test]
fn a_texture_with_a_default_may_go_unread() {
    for (language, read) in [("glsl", "texture(_Map, uv)"), ("hlsl", "_Map.Sample(sampler_Map, input.uv)")] {
        let (name, project) =
            (format!("unlit.{language}"), Project::unlit(&example(&format!("unlit_{language}.toml"))));
        let whole = project.build();
        assert!(project.write(&name, example(&name).replace(read, "1.0")).build().len() < whole.len());
    }
}

#[test]
fn a_pragma_once_that_does_not_count_hides_nothing() {
    for pragma in ["#ifdef __cplusplus\n#pragma once\n#endif", "/*\n#pragma once\n*/"] {
        with_includes("glsl", plain, &format!("{pragma}\n#error seen")).assert_refused("lib/deep.inc:4: ", "seen");
    }
}

#[test]
fn make_goes_on_when_an_include_is_gone() {
    let project = with_includes("glsl", plain, "");
    project.run(&["build", "shader.toml", "--depfile=rules"]).unwrap();
    fs::remove_file(project.path("lib/deep.inc")).unwrap();
    project.write("Makefile", "shader.bundle:\n\t@echo again\ninclude rules\n");
    let output = Command::new("make").current_dir(project.path("")).output().unwrap();
    assert_eq!(output.stdout, b"again\n", "{output:?}");
}

#[test]
fn a_value_outside_any_block_is_not_taken_for_the_view() {
    let source = "float4x4 _Stray; float4 vertex() : SV_Position { return _Stray[0]; }";
    let project = Project::new();
    project.write("a.hlsl", source).write("shader.toml", "source = 'a.hlsl'\n[[pass]]\ntag = 'A'\nvertex = 'vertex'");
    project.assert_refused("shader.toml:3: error: ", "SCORIA_GLOBALS");
}
