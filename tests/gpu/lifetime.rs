//! Releasing is safe at any time, memory comes back, and nothing stale is left for whatever takes a freed place.

use scoria::*;

use crate::support::*;

const BOTH: &str =
    "SCORIA_RESOURCE(0) uniform sampler2D _Map; SCORIA_RESOURCE(1) readonly buffer _Data { float data; };";

/// A tile that shows a texel, a buffer's first float, its colour and a vertex's UV, and owns all four.
fn tile_of_everything(gpu: &Gpu, number: f32, side: u32) -> Result<Renderer> {
    let vertex = (
        "SCORIA_POSITION in vec3 position; SCORIA_UV0 in vec4 uv;",
        "gl_Position = scoria_object_to_clip(position); value = uv;",
    );
    let fragment = (BOTH, "texture(_Map, vec2(0)).r, data, tint.x, round(value.x)");
    let material = gpu.paint(&gpu.shader(&[Pass { vertex, fragment, ..Pass::paint() }]), number);
    gpu.set_texture(&material, "_Map", &gpu.numbers(side, &vec![number; (side * side) as usize]), None)?;
    gpu.set_buffer(&material, "_Data", &gpu.create_buffer("", (4 * side * side).into(), &number.to_ne_bytes())?)?;
    Ok(gpu.add(&gpu.quad_with(&[attribute(Semantic::Uv0, &[[number]; 4])]), &material, place(0, 0, 8.0)))
}

#[test]
fn what_is_released_after_recording_still_draws() -> Result<()> {
    let gpu = Gpu::new();
    let mut cmd = CommandBuffer::new("orphans");
    let readback = {
        let material = gpu.material(Pass::fullscreen(BOTH, "texture(_Map, vec2(0)).r + data"));
        let target = gpu.target("orphan", 1, 1, Format::R32f);
        gpu.set_buffer(&material, "_Data", &gpu.create_buffer("", 4, &2f32.to_ne_bytes())?)?;
        cmd.set_global_texture("_Map", &gpu.numbers(1, &[5.0]), None).set_targets(&[(&target).into()], None);
        gpu.execute(cmd.draw_fullscreen(&material, MAIN).unset_global("_Map"))?;
        gpu.request_texture_readback(&target, 0, 0)?
    };
    drop(cmd);
    tile_of_everything(&gpu, 100.0, 1)?;
    gpu.send();
    assert_eq!(gpu.image(&readback).reds(), [7.0]);
    Ok(())
}

#[test]
fn what_is_released_in_flight_still_draws_and_its_memory_comes_back() -> Result<()> {
    let gpu = Gpu::with_frames_in_flight(8);
    let frame = |number: f32| {
        let (tile, canvas) = (tile_of_everything(&gpu, number, 512)?, gpu.canvas(1, 1));
        gpu.draw_all(&Camera::grid(1, 1));
        let readback = gpu.request_texture_readback(canvas, 0, 0)?;
        gpu.send();
        gpu.destroy_renderers(&[tile]).map(|()| readback)
    };
    frame(0.0)?;
    let before = gpu.settled_memory()?;
    let readbacks = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0].map(|number| (number, frame(number)));
    assert!(gpu.statistics().memory_bytes >= before + (2 << 20));
    for (number, readback) in readbacks {
        assert_eq!(gpu.image(&readback?).texels[0].to_array(), [number; 4]);
    }
    let after = gpu.settled_memory()?;
    assert!(after < before + (1 << 20), "{before} bytes became {after}");
    Ok(())
}

#[test]
fn what_is_released_before_its_first_submit_leaves_nothing_in_its_successor() -> Result<()> {
    let gpu = Gpu::new();
    for number in [1.0, 2.0, 3.0] {
        gpu.destroy_renderers(&[tile_of_everything(&gpu, -1.0, 64)?])?;
        let mesh = gpu.quad_with(&[attribute(Semantic::Uv0, &[[-1.0]; 4])]);
        drop((mesh, gpu.numbers(8, &[-1.0; 64]), gpu.create_buffer("", 256, &[0xC0; 256])?));
        let tile = tile_of_everything(&gpu, number, 2)?;
        assert_eq!(gpu.render(&Camera::grid(1, 1)).texels[0].to_array(), [number; 4]);
        gpu.destroy_renderers(&[tile])?;
    }
    Ok(())
}

#[test]
fn a_shader_that_takes_a_released_one_s_place_runs_its_own_code() -> Result<()> {
    let gpu = Gpu::new();
    for (code, expected) in [("1", 1.0), ("2", 2.0), ("tint", 5.0), ("1", 1.0)] {
        let tile = gpu.tile(0, &gpu.paint(&gpu.shader(&[Pass { fragment: ("", code), ..Pass::paint() }]), 5.0));
        assert_eq!(gpu.row(1), [expected]);
        gpu.destroy_renderers(&[tile])?;
        gpu.send();
    }
    Ok(())
}

#[test]
fn a_host_that_never_waits_gets_every_frame_right_with_any_number_in_flight() -> Result<()> {
    for frames_in_flight in [1, 3, 8] {
        let gpu = Gpu::with_frames_in_flight(frames_in_flight);
        let declarations = format!("{BOTH} SCORIA_GLOBALS {{ float _Level; }};");
        let fragment = (&*declarations, "texture(_Map, vec2(0)).r, data, tint.x, _Level");
        let material = gpu.material(Pass { fragment, ..Pass::paint() });
        let (tile, texture, buffer) = (gpu.tile(0, &material), gpu.numbers(1, &[0.0]), gpu.create_buffer("", 4, &[])?);
        gpu.record(|cmd| cmd.set_global_texture("_Map", &texture, None).set_global_buffer("_Data", &buffer));
        let mut readbacks = Vec::new();
        for frame in 0..40 {
            let number = frame as f32;
            gpu.begin_frame(number.into())?;
            if let Some(old) = readbacks.len().checked_sub(frames_in_flight as usize) {
                assert!(gpu.is_ready(&readbacks[old])?, "the host is more than {frames_in_flight} frames ahead");
            }
            gpu.update_texture(&texture, &number.to_ne_bytes())?;
            gpu.update_buffer(&buffer, 0, &number.to_ne_bytes())?;
            gpu.set_value(&material, "_Color", [number; 4])?;
            gpu.set_transform(tile, place(frame, 0, 8.0))?;
            gpu.record(|cmd| cmd.set_global("_Level", number));
            let canvas = gpu.canvas(40, 1);
            gpu.draw_all(&Camera::grid(40, 1));
            readbacks.push(gpu.request_texture_readback(canvas, 0, 0)?);
            gpu.send();
        }
        for (frame, readback) in readbacks.iter().enumerate() {
            let mut expected = [glam::Vec4::ZERO; 40];
            expected[frame] += frame as f32;
            assert_eq!(gpu.image(readback).texels, expected);
        }
    }
    Ok(())
}

#[test]
fn a_context_can_end_with_work_in_flight_commands_unsubmitted_and_handles_alive() -> Result<()> {
    let gpu = Gpu::new();
    let (texture, diagnostics) = (gpu.target("survivor", 64, 64, Format::Rgba8), gpu.diagnostics());
    tile_of_everything(&gpu, 1.0, 64)?;
    gpu.canvas(512, 512);
    gpu.draw_all(&Camera::grid(1, 1));
    let in_flight = gpu.request_texture_readback(&texture, 0, 0)?;
    gpu.send();
    tile_of_everything(&gpu, 2.0, 64)?;
    let unsubmitted = gpu.request_texture_readback(&texture, 0, 0)?;
    drop(gpu);
    drop((texture, in_flight, unsubmitted));
    assert_eq!(diagnostics.next_message(), None);
    Ok(())
}
