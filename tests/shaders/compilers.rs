//! Modules that were compiled in other ways than ours load, and draw the same.

use scoria::*;

use crate::modules::{assert_refused, compile_file, compile_gbuffer_pass, load};
use crate::support::{Gpu, MAIN};

fn every_target_with_and_without_optimising() -> impl Iterator<Item = String> {
    (0..=3).flat_map(|minor| ["", "-O -g"].map(|flags| format!("--target-env=vulkan1.{minor} {flags}")))
}

fn load_gbuffer_pass(gpu: &Gpu, options: &str) -> Result<Shader> {
    let [vertex, fragment] = compile_gbuffer_pass(options);
    load(gpu, &vertex, &fragment)
}

/// Puts two materials of one shader on two tiles, and gives the numbers that they show.
fn show_two(gpu: &Gpu, shader: &Shader, prepare: impl Fn(&Material)) -> Vec<f32> {
    let materials = [2.0, 3.0].map(|number| gpu.paint(shader, number));
    materials.iter().for_each(prepare);
    let tiles = [gpu.tile(0, &materials[0]), gpu.tile(2, &materials[1])];
    let row = gpu.row(3);
    gpu.destroy_renderers(&tiles).unwrap();
    row
}

#[test]
fn the_standard_shader_keeps_its_properties_however_it_is_compiled() {
    let gpu = Gpu::new();
    for options in every_target_with_and_without_optimising() {
        let shader = load_gbuffer_pass(&gpu, &options).unwrap_or_else(|error| panic!("{options}: {error}"));
        let material = gpu.create_material(&shader, &options).unwrap();
        assert_eq!(gpu.material_value(&material, "_Unlit").unwrap(), Value::Int(0));
        gpu.set_texture(&material, "_EmissionMap", &gpu.numbers(1, &[0.0]), None).unwrap();
    }
}

#[test]
fn optimising_without_names_is_refused_with_the_fix() {
    let stripped = load_gbuffer_pass(&Gpu::new(), "--target-env=vulkan1.3 -O");
    assert_refused(stripped, Status::InvalidShader, &[MAIN, "names", "-g"]);
}

#[test]
fn glsl_draws_alike_for_every_target() {
    let gpu = Gpu::new();
    for options in every_target_with_and_without_optimising() {
        let stage = |stage| compile_file(format!("tests/c/shaders/paint.{stage}"), &options);
        let shader = load(&gpu, &stage("vert"), &stage("frag")).unwrap_or_else(|error| panic!("{options}: {error}"));
        assert_eq!(show_two(&gpu, &shader, |_| ()), [2.0, 0.0, 3.0], "{options}");
    }
}

#[test]
fn hlsl_reads_its_material_globals_texture_and_buffer() {
    let gpu = Gpu::new();
    let (ten, half) = (gpu.numbers(1, &[10.0]), 0.5f32.to_ne_bytes());
    let buffer = gpu.create_buffer("half", 4, &half).unwrap();
    gpu.record(|cmd| cmd.set_global("_Lift", 100.0));
    for options in every_target_with_and_without_optimising() {
        let stage = |stage: &str| {
            let options = format!("{options} -fshader-stage={stage} -fentry-point={stage}");
            compile_file("tests/shaders/paint.hlsl", &options)
        };
        let shader = load(&gpu, &stage("vert"), &stage("frag")).unwrap_or_else(|error| panic!("{options}: {error}"));
        let row = show_two(&gpu, &shader, |material| {
            gpu.set_texture(material, "_Map", &ten, None).unwrap();
            gpu.set_buffer(material, "_Extra", &buffer).unwrap();
        });
        assert_eq!(row, [120.5, 0.0, 130.5], "{options}");
    }
}
