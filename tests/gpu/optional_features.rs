//! Each optional feature works where it is enabled, and is refused by name or done without where it is not.

use std::cell::Cell;

use scoria::ash::vk;
use scoria::*;

use crate::host::shim::edit_properties;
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

#[test]
fn a_point_is_as_large_as_its_shader_says() {
    let gpu = Gpu::new();
    if has_or_skips(gpu.vulkan_device().features.core.large_points == vk::TRUE, "largePoints") {
        let vertex = ("", "gl_Position = vec4(0, 0, 0.5, 1); gl_PointSize = 3;");
        let (material, canvas) = (gpu.material(Pass { vertex, ..Pass::fullscreen("", "1") }), gpu.canvas(5, 5));
        let desc = DrawDesc::new(&material, MAIN, glam::Mat4::IDENTITY);
        gpu.record(|cmd| cmd.draw_procedural(Topology::Points, 1, &desc));
        let inside = |at: u32| f32::from((1..4).contains(&(at % 5)) && (1..4).contains(&(at / 5)));
        assert_eq!(gpu.finish(canvas).reds(), Vec::from_iter((0..25).map(inside)));
    }
}

#[test]
fn a_host_may_leave_off_large_points_dynamic_indexing_and_full_indices() {
    let host = Host::with_features(|VulkanFeatures { core, .. }| {
        core.large_points = vk::FALSE;
        core.shader_sampled_image_array_dynamic_indexing = vk::FALSE;
        core.full_draw_index_uint32 = vk::FALSE;
    });
    let gpu = adopt(&host.vulkan);
    assert_eq!((gpu.limits().bindless_textures, gpu.limits().mesh_vertices), (0, 1 << 24));
    let material = gpu.material(Pass::show_map().on_meshes());
    gpu.set_texture(&material, "_Map", &gpu.numbers(1, &[3.0]), None).unwrap();
    gpu.tile(1, &material);
    assert_eq!(gpu.row(2), [0.0, 3.0]);
}

#[test]
fn only_lavapipe_gets_an_empty_draw_between_a_counted_one_and_another_indirect_one() {
    thread_local! {
        static DRIVER: Cell<vk::DriverId> = Cell::default();
        static DRAWS: Cell<u32> = Cell::default();
    }
    extern "system" fn properties(device: vk::PhysicalDevice, out: &mut vk::PhysicalDeviceProperties2) {
        edit_properties(device, out, |v12| v12.driver_id = DRIVER.get());
    }
    extern "system" fn draw(_: vk::CommandBuffer, _: vk::Buffer, _: u64, _: vk::Buffer, _: u64, _: u32, _: u32) {
        DRAWS.set(DRAWS.get() + 1);
    }
    let host = Host::new();
    let stand_ins = [(c"vkGetPhysicalDeviceProperties2", properties as _), (c"vkCmdDrawIndirectCount", draw as _)];
    for (driver, draws) in [(vk::DriverId::MESA_LLVMPIPE, 1), (vk::DriverId::MESA_RADV, 0)] {
        DRIVER.set(driver);
        let gpu = adopt(&host.with_stand_ins(&stand_ins));
        if !gpu.has_draw_count_or_skips() {
            return;
        }
        let material = gpu.material(Pass::paint());
        gpu.tile(0, &material);
        gpu.row(1);
        assert_eq!(DRAWS.take(), 0, "{driver:?}");

        // The CPU writes the commands of an exact order, and so knows their count.
        let sorted = gpu.paint(&gpu.shader(&[Pass::paint()]), 1.0);
        gpu.set_material_queue(&sorted, 3000).unwrap();
        gpu.tile(0, &sorted);
        gpu.row(1);
        assert_eq!(DRAWS.take(), draws, "{driver:?}");
    }
}
