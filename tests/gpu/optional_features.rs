//! Each optional feature works where it is enabled, and is refused by name or done without where it is not.

use scoria::ash::vk;
use scoria::*;

use crate::host::{Host, adopt};
use crate::support::*;

#[test]
fn a_shader_reads_its_draw_index_on_our_device_and_on_a_hosts() {
    let host = Host::new();
    if has_or_skips(host.vulkan.features.v11.shader_draw_parameters == vk::TRUE, "shaderDrawParameters") {
        for gpu in [Gpu::new(), adopt(&host.vulkan)] {
            gpu.tile(1, &gpu.material(Pass::show_draw_index()));
            assert_eq!(gpu.row(2), [0.0, 1.0]);
        }
    }
}

#[test]
fn without_draw_parameters_only_a_shader_that_needs_them_is_refused() {
    let host = Host::with_features(|features| features.v11.shader_draw_parameters = vk::FALSE);
    let gpu = adopt(&host.vulkan);
    for cause in ["shaderDrawParameters", "shader \"test\"", "vertex shader"] {
        assert_fails(gpu.try_shader(&[Pass::show_draw_index()], &[]), Status::Unsupported, cause);
    }
    gpu.standard_shader().unwrap();
    gpu.tile(1, &gpu.material(Pass::paint()));
    assert_eq!(gpu.row(2), [0.0, 1.0]);
}

#[test]
fn a_subgroup_operation_loads_only_in_the_stages_that_the_device_states() {
    const EXTENSION: &str = "#extension GL_KHR_shader_subgroup_basic : require\n";
    let gpu = Gpu::new();
    let in_vertices = (EXTENSION, "scoria_fullscreen(); value.x = float(subgroupElect());");
    for (stage, pass) in [
        (vk::ShaderStageFlags::VERTEX, Pass { vertex: in_vertices, ..Pass::fullscreen("", "value") }),
        (vk::ShaderStageFlags::FRAGMENT, Pass::fullscreen(EXTENSION, "subgroupElect()")),
    ] {
        match gpu.properties().1.subgroup_supported_stages.contains(stage) {
            true => drop(gpu.shader(&[pass])),
            false => assert_fails(gpu.try_shader(&[pass], &[]), Status::Unsupported, "subgroupSupportedStages"),
        }
    }
}
