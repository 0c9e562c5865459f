//! Commands take effect in the order given: globals, keywords, cameras and reused command buffers.

use scoria::glam::{Vec4, Vec4Swizzles, vec3};
use scoria::*;

use crate::support::*;

#[test]
fn a_global_set_to_a_and_then_b_is_drawn_as_a_and_then_b() -> Result<()> {
    let gpu = Gpu::new();
    let declarations = "SCORIA_GLOBALS { float _Level; }; SCORIA_RESOURCE(0) uniform sampler2D _Map;
        SCORIA_RESOURCE(1) readonly buffer _Data { float data; };
        #ifdef _A
        const bool keyword = true;
        #else
        const bool keyword = false;
        #endif";
    let expression = "_Level, texture(_Map, vec2(0)).r, data, keyword";
    gpu.tile(
        0,
        &gpu.material(Pass { fragment: (declarations, expression), variants: &[&[], &["_A"]], ..Pass::paint() }),
    );
    let (canvas, cases) = (gpu.canvas(3, 1), [[1.0, 2.0, 3.0, 1.0], [4.0, 5.0, 6.0, 0.0], [7.0, 8.0, 9.0, 1.0f32]]);
    for (column, [level, texel, data, keyword]) in (0..).zip(cases) {
        let buffer = gpu.create_buffer("", 4, &data.to_ne_bytes())?;
        gpu.record(|cmd| cmd.set_global("_Level", level).set_global_texture("_Map", &gpu.numbers(1, &[texel]), None));
        gpu.record(|cmd| cmd.set_global_buffer("_Data", &buffer).set_global_keyword("_A", keyword == 1.0));
        gpu.draw_all(&Camera { world_to_view: place(column, 0, 0.0), ..Camera::grid(3, 1) });
    }
    assert_eq!(gpu.finish(canvas).texels, cases.map(Vec4::from));
    assert_eq!(gpu.statistics().render_passes, 1);
    assert_eq!(gpu.render(&Camera::grid(1, 1)).texels, [cases[2].into()], "globals outlast their submit");
    gpu.record(|cmd| cmd.unset_global("_Level"));
    assert_eq!(gpu.row(1), [0.0]);
    Ok(())
}

#[test]
fn cameras_culled_together_each_draw_their_own_view() -> Result<()> {
    let gpu = Gpu::new();
    let shader = gpu.shader(&[Pass::paint()]);
    (0..3).for_each(|column| _ = gpu.tile(10 * column, &gpu.paint(&shader, 1.0 + column as f32)));
    let cameras =
        [0, 10, 20].map(|column| Camera { world_to_view: place(column, 0, 0.0).inverse(), ..Camera::grid(1, 1) });
    let results = cameras.map(|camera| gpu.cull(&camera.view()).unwrap());
    let eye = gpu.material(Pass::fullscreen("", "100 * scoria_view.position.x").additive());
    let (canvas, mut readbacks) = (gpu.canvas(1, 1), Vec::new());
    for camera in [1, 0, 2, 1] {
        gpu.draw_renderers(results[camera], &DrawingSettings::new(&[MAIN.into()]), &FilteringSettings::OPAQUE)?;
        gpu.record(|cmd| cmd.draw_fullscreen(&eye, MAIN));
        readbacks.push(gpu.request_texture_readback(&canvas, 0, 0)?);
    }
    gpu.send();
    let shown: Vec<_> = readbacks.iter().map(|readback| gpu.image(readback).reds()[0]).collect();
    assert_eq!(shown, [1002.0, 1.0, 2003.0, 1002.0]);
    Ok(())
}

#[test]
fn a_full_screen_pass_finds_the_world_position_from_depth_in_every_convention() -> Result<()> {
    let gpu = Gpu::new();
    let floor = gpu.standard([1.0; 4]);
    gpu.set_cull_mode(&floor, Some(CullMode::None))?;
    gpu.add(
        &gpu.quad,
        &floor,
        glam::Mat4::from_scale(vec3(60.0, 60.0, 1.0)) * glam::Mat4::from_translation(vec3(-0.5, -0.5, 1.0)),
    );
    let expression = "scoria_world_from_depth(value.xy, texture(_Depth, value.xy).r), 1";
    let material = gpu.material(Pass::fullscreen("SCORIA_RESOURCE(0) uniform sampler2D _Depth;", expression));
    // Snapping shifts the floor's depths, which change by less than 2 units from one pixel to the next.
    let height_error = 0.02 + 2.0 * gpu.extra_snapping();
    for camera in (Camera { width: 3, height: 2, ..Camera::at(vec3(1.0, 2.0, 8.0)) }).in_every_convention() {
        let mut cmd = CommandBuffer::new("depth");
        let depth = cmd.get_temporary("_Depth", 3, 2, Format::Depth);
        gpu.execute(cmd.set_targets(&[], Some(&depth)))?;
        gpu.draw(&camera, &["DepthOnly"], &FilteringSettings::OPAQUE);
        for (pixel, point) in (0..).zip(gpu.evaluate(&material, 3, 2).texels) {
            let at = camera.project(point.xyz()).0.as_vec3();
            let expected = [(pixel % 3) as f32 + 0.5, (pixel / 3) as f32 + 0.5];
            assert_near([at.x / at.z, at.y / at.z], expected, 0.02, &format!("{camera:?}"));
            assert_near([point.z], [1.0], height_error, &format!("{camera:?}"));
        }
    }
    Ok(())
}

#[test]
fn shaders_see_the_frame_s_time_and_the_time_since_the_last() -> Result<()> {
    let gpu = Gpu::new();
    let material = gpu.material(Pass::fullscreen("", "scoria_view.time"));
    for (time, delta) in [(10.0, 0.0), (10.25, 0.25), (12.0, 1.75)] {
        gpu.begin_frame(time.into())?;
        for _ in 0..2 {
            gpu.cull(&Camera::grid(1, 1).view())?;
            assert_eq!(gpu.evaluate(&material, 1, 1).texels[0].xy().to_array(), [time, delta]);
        }
    }
    Ok(())
}

#[test]
fn a_command_buffer_is_copied_when_executed_and_can_be_used_again() -> Result<()> {
    let gpu = Gpu::new();
    let (material, target) = (gpu.material(Pass::show_level().additive()), gpu.target("sum", 1, 1, Format::R32f));
    let mut cmd = CommandBuffer::new("add");
    cmd.set_targets(&[(&target).into()], None).set_global("_Level", 1.0).draw_fullscreen(&material, MAIN);
    for sum in [2.0, 4.0] {
        gpu.execute(&cmd)?;
        gpu.execute(&cmd)?;
        assert_eq!(gpu.finish(&target).reds(), [sum]);
    }
    gpu.execute(&cmd)?;
    gpu.execute(cmd.reset().set_global("_Level", 10.0).draw_fullscreen(&material, MAIN))?;
    cmd.clear(Clear::color([0.0; 4]));
    assert_eq!(gpu.finish(&target).reds(), [15.0]);
    Ok(())
}

#[test]
fn every_draw_of_a_submit_sees_the_scene_as_it_is_when_submitted() -> Result<()> {
    let gpu = Gpu::new();
    let material = gpu.material(Pass::paint().additive());
    let (tile, canvas) = (gpu.tile(0, &material), gpu.canvas(3, 1));
    gpu.draw_all(&Camera::grid(3, 1));
    gpu.set_transform(tile, place(1, 0, 8.0))?;
    gpu.draw_all(&Camera::grid(3, 1));
    gpu.set_value(&material, "_Color", [5.0; 4])?;
    gpu.tile(2, &material);
    assert_eq!(gpu.finish(canvas).reds(), [0.0, 10.0, 10.0]);
    Ok(())
}
