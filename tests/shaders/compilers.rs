//! Modules that were compiled in other ways than ours load, and draw the same.

use scoria::*;

use crate::modules::{assert_refused, compile_file, compile_gbuffer_pass, instructions, load, words};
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

#[test]
fn expressions_of_specialisation_constants_select_values_and_size_arrays_and_workgroups() -> Result<()> {
    let gpu = Gpu::new();
    let declarations = "layout(constant_id = 1) const bool wide = false;
        layout(constant_id = 2) const int base = 5;
        const int count = !wide ? base - 2 : 9;
        shared uint numbers[count];
        SCORIA_RESOURCE(0) writeonly buffer _Out { uint words[]; };
        SCORIA_RESOURCE(1) readonly writeonly buffer _Sized { uint unread[]; };";
    let body = "numbers[0] = count; barrier(); words[id.x] = 10 * numbers[0] + unread.length();";
    let shader = gpu.try_kernel("local_size_x = 2, local_size_x_id = 3", declarations, body)?;
    let (material, out) = (gpu.create_material(&shader, "")?, gpu.words("out", &[0; 3]));
    gpu.set_buffer(&material, "_Out", &out)?;
    gpu.set_buffer(&material, "_Sized", &gpu.words("sized", &[0; 4]))?;
    gpu.record(|cmd| cmd.dispatch(&material, MAIN, [1, 1, 1]));
    assert_eq!(gpu.finish_words(&out), [34, 34, 0]);
    Ok(())
}

#[test]
fn a_module_with_the_simple_memory_model_draws() {
    let gpu = Gpu::new();
    let stage = |stage| {
        let mut module = words(&compile_file(format!("tests/c/shaders/paint.{stage}"), ""));
        let (at, ..) = instructions(&module).find(|(_, op, _)| *op == spirv::Op::MemoryModel).unwrap();
        module[at + 2] = spirv::MemoryModel::Simple as u32;
        bytemuck::pod_collect_to_vec::<u32, u8>(&module)
    };
    assert_eq!(show_two(&gpu, &load(&gpu, &stage("vert"), &stage("frag")).unwrap(), |_| ()), [2.0, 0.0, 3.0]);
}
