//! Temporary targets that follow the camera's size, and those that keep their contents.

use scoria::*;

use crate::support::*;

fn scaled(scale: f32) -> TemporaryDesc {
    TemporaryDesc::new(TemporarySize::Scaled(scale), Format::R16f)
}

/// Begins a frame with a scaled target that is set and cleared. Nothing releases it.
fn begin(gpu: &Gpu, (width, height): (u32, u32), desc: &TemporaryDesc, level: f32) -> Target {
    let mut cmd = CommandBuffer::new("frame");
    let target = cmd.set_camera_size(width, height).get_temporary_with("_Scaled", desc);
    gpu.begin_frame(0.0).unwrap();
    gpu.execute(cmd.set_targets(std::slice::from_ref(&target), None).clear(Clear::color([level; 4]))).unwrap();
    target
}

#[test]
fn a_scaled_target_is_rounded_up_and_is_drawn_and_read_at_that_size() {
    let gpu = Gpu::new();
    let uv = gpu.material(Pass::fullscreen("", "value.x"));
    for (camera, expected) in [((16, 3), (8, 2)), ((7, 4), (4, 2))] {
        let target = begin(&gpu, camera, &scaled(0.5), 0.0);
        gpu.record(|cmd| cmd.draw_fullscreen(&uv, MAIN));
        let columns = (0..expected.0).map(|x| (x as f32 + 0.5) / expected.0 as f32);
        assert_near(gpu.finish(target).reds(), columns.collect::<Vec<_>>().repeat(expected.1), 1e-3, "the UVs");
    }
    assert_eq!(gpu.finish(begin(&gpu, (1600, 100), &scaled(0.6), 0.0)).reds().len(), 960 * 60);
}

#[test]
fn dynamic_resolution_and_a_dragged_window_seldom_allocate_and_nothing_stays_behind() {
    let gpu = Gpu::new();
    let is_new = |camera, scale| {
        begin(&gpu, camera, &scaled(scale), 0.0);
        gpu.send();
        // A new image is zeroed between barriers of its own.
        gpu.statistics().barriers > 1
    };
    is_new((400, 300), 1.0);
    assert_eq!((0..60).filter(|frame| is_new((400, 300), 1.0 - (frame % 20) as f32 / 40.0)).count(), 0);
    assert_eq!((0..200).filter(|frame| is_new((802 + 4 * frame, 600 + 2 * frame), 0.5)).count(), 4);
    let large = gpu.statistics().memory_bytes;
    assert_eq!((0..12).filter(|_| is_new((8, 8), 1.0)).count(), 1);
    assert!(gpu.statistics().memory_bytes + 800 * 500 * 2 <= large);
}

#[test]
fn scaling_up_shows_nothing_from_beyond_the_part_in_use() {
    let gpu = Gpu::new();
    let declarations = "SCORIA_RESOURCE(0) uniform sampler2D _BlitTexture; SCORIA_GLOBALS { vec4 _BlitScale; };";
    let upscale = gpu.material(Pass::fullscreen(
        declarations,
        "texture(_BlitTexture, min(value.xy * _BlitScale.xy, _BlitScale.zw))",
    ));
    let screen = gpu.target("screen", 16, 16, Format::R16f);
    for uses_material in [false, true] {
        begin(&gpu, (16, 16), &scaled(1.0), 100.0);
        gpu.send();
        let small = begin(&gpu, (16, 16), &scaled(0.5), 1.0);
        gpu.record(|cmd| {
            if uses_material {
                cmd.blit_with(&small, &screen, &upscale, MAIN)
            } else {
                cmd.blit(&small, &screen, false)
            }
        });
        assert_eq!(gpu.finish(&screen).reds(), [1.0; 256]);
    }
}

#[test]
fn a_kept_target_has_its_own_contents_until_it_is_left_unused() {
    let gpu = Gpu::new();
    let add = gpu.material(Pass::fullscreen("", "1").additive());
    let count = |name: &str, keep| {
        let mut cmd = CommandBuffer::new("history");
        let target = cmd.get_temporary_with(name, &TemporaryDesc { keep, ..floats(1, 1) });
        gpu.execute(cmd.set_targets(std::slice::from_ref(&target), None).draw_fullscreen(&add, MAIN)).unwrap();
        gpu.finish(target).reds()[0]
    };
    for frame in 1..8 {
        gpu.begin_frame(0.0).unwrap();
        assert_eq!(
            [count("_A", true), count("_Plain", false), count("_B", true), count("_B", true)],
            [frame, 1, 2 * frame - 1, 2 * frame].map(|n| n as f32)
        );
    }
    let mut other_shape = CommandBuffer::new("warm-up");
    other_shape.get_temporary_with("_A", &TemporaryDesc { keep: true, ..floats(2, 2) });
    (0..100).for_each(|_| _ = gpu.warm_up(Some(&other_shape)).unwrap());
    assert_eq!(count("_A", true), 8.0, "what does not run must not touch it");
    gpu.execute(&other_shape).unwrap();
    gpu.send();
    assert_eq!([count("_A", true), count("_A", true)], [1.0, 2.0]);
    (0..5).for_each(|_| gpu.begin_frame(0.0).unwrap());
    assert_eq!(count("_A", true), 1.0);
}

#[test]
fn a_scaled_target_that_cannot_be_is_rejected_with_its_cause() {
    let gpu = Gpu::new();
    let rejects = |cause, camera: Option<u32>, desc: TemporaryDesc| {
        gpu.rejects(cause, |cmd| {
            camera.into_iter().for_each(|side| _ = cmd.set_camera_size(side, side));
            cmd.get_temporary_with("_Scaled", &desc);
            cmd
        });
    };
    rejects("no camera size", None, scaled(1.0));
    rejects("0×0", Some(0), scaled(1.0));
    rejects("its scale is NaN", Some(4), scaled(f32::NAN));
    rejects("the limit is", Some(4), scaled(1e30));
    rejects("one mip", Some(4), TemporaryDesc { mips: 2, ..scaled(1.0) });
}

#[test]
fn at_a_scale_of_one_the_screens_uv_and_the_scaled_uv_both_find_each_texel() {
    let gpu = Gpu::new();
    let number = gpu.material(Pass::fullscreen("", "floor(gl_FragCoord.x) + 16 * floor(gl_FragCoord.y)"));
    let declarations = "SCORIA_RESOURCE(0) uniform sampler2D _Scaled; SCORIA_GLOBALS { vec4 _CameraSize; };";
    let readers = ["value.xy", "scoria_scaled_uv(value.xy, vec2(1), _CameraSize, vec2(textureSize(_Scaled, 0)))"]
        .map(|uv| gpu.material(Pass::fullscreen(declarations, &format!("texture(_Scaled, {uv})"))));
    // Each leaves an image in the pool that is large enough for the next.
    gpu.finish(begin(&gpu, (32, 16), &scaled(0.5), 0.0));
    for (width, height) in [(16, 8), (8, 8), (8, 4)] {
        for reader in &readers {
            begin(&gpu, (width, height), &scaled(1.0), 0.0);
            gpu.record(|cmd| cmd.draw_fullscreen(&number, MAIN));
            let expected: Vec<_> = (0..width * height).map(|at| (at % width + 16 * (at / width)) as f32).collect();
            assert_near(gpu.evaluate(reader, width, height).reds(), expected, 0.01, "the texels");
        }
    }
}
