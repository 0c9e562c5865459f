//! Frames that submit an earlier frame's Vulkan commands again. A readback is encoded afresh, so those that count on
//! encoding nothing read their targets in a submit of their own.

use scoria::*;

use crate::reference::World;
use crate::support::*;

/// Submits, and says whether that encoded nothing.
fn send_reuses(gpu: &Gpu) -> bool {
    gpu.wait_idle().unwrap();
    gpu.send();
    gpu.statistics().vulkan_calls == 1
}

/// Draws a full-screen material to `target`, and returns its first texel and whether the frame was reused.
fn evaluate(gpu: &Gpu, material: &Material, target: &Texture) -> (f32, bool) {
    gpu.record(|cmd| cmd.set_targets(&[target.into()], None).draw_fullscreen(material, MAIN));
    let reused = send_reuses(gpu);
    (gpu.finish(target).reds()[0], reused)
}

#[test]
fn reused_frames_match_the_reference_as_the_camera_and_the_scene_change() -> Result<()> {
    let gpu = Gpu::new();
    let mut world = World::new(&gpu, 31, 50, 250);
    let Camera { width, height, front_face, .. } = world.random_shot().camera;
    let targets = GBUFFER_FORMATS.map(|format| Target::Texture(gpu.target("GBuffer", width, height, format)));
    let mut reused = 0;
    for frame in 0..60 {
        if frame % 3 == 0 {
            world.change_at_random();
        }
        let camera = Camera { width, height, front_face, ..world.random_shot().camera };
        let shot = Shot { filter: FilteringSettings::OPAQUE, ..camera.into() };
        gpu.record(|cmd| cmd.set_targets(&targets[..4], None).clear(Clear::color([0.0; 4])));
        gpu.draw_gbuffer(&shot, &targets, || ());
        reused += u32::from(send_reuses(&gpu));

        let readbacks = targets.each_ref().map(|target| gpu.request_texture_readback(target, 0, 0).unwrap());
        gpu.send();
        world.reference(&shot).assert_matches(&gpu.receive_gbuffer(&readbacks), &format!("frame {frame}"));
    }
    assert!(reused >= 20, "only {reused} frames were reused");
    Ok(())
}

#[test]
fn a_reused_frame_applies_any_number_of_moves() -> Result<()> {
    let gpu = Gpu::new();
    let material = gpu.paint(&gpu.shader(&[Pass::depth_only()]), 1.0);
    let tiles: Vec<_> = (0..300).map(|column| gpu.tile(column, &material)).collect();
    let (depth, mut rows) = (Target::Texture(gpu.target("depth", 300, 1, Format::Depth)), [0; 300]);
    for (frame, count) in [5, 5, 5, 300, 1, 129, 4, 0, 0, 257].into_iter().enumerate() {
        // Row 1 is out of view.
        rows[..count].iter_mut().for_each(|row| *row ^= 1);
        let places: Vec<_> = (0..count).map(|column| place(column as u32, rows[column], 8.0)).collect();
        gpu.set_transforms(&tiles[..count], &places)?;
        gpu.record(|cmd| cmd.set_targets(&[], Some(&depth)).clear(Clear::DEPTH));
        gpu.draw_all(&Camera::grid(300, 1));
        let reused = send_reuses(&gpu);
        assert!(reused || frame < 3 || frame == 7, "frame {frame}");
        let shown: Vec<_> = gpu.finish(&depth).reds().iter().map(|&depth| u32::from(depth == 0.0)).collect();
        assert_eq!(shown, rows, "frame {frame}");
    }
    Ok(())
}

#[test]
fn a_reused_frame_shows_the_latest_globals() {
    let gpu = Gpu::new();
    let (material, target) = (gpu.material(Pass::show_level()), gpu.target("out", 1, 1, Format::R32f));
    for level in [1.0, 2.0, 3.0, 4.0] {
        gpu.record(|cmd| cmd.set_global("_Level", level));
        assert_eq!(evaluate(&gpu, &material, &target), (level, level > 2.0));
    }
}

#[test]
fn a_resource_that_takes_a_released_ones_index_is_not_mistaken_for_it() -> Result<()> {
    let gpu = Gpu::new();
    let target = gpu.target("out", 1, 1, Format::R32f);
    for (number, expression) in [(1.0, "texture(_Map, value.xy)"), (2.0, "texture(_Map, value.xy) + 1"), (4.0, "8")] {
        let material = gpu.material(Pass { fragment: (Pass::show_map().fragment.0, expression), ..Pass::show_map() });
        gpu.record(|cmd| cmd.set_global_texture("_Map", &gpu.numbers(1, &[number]), None));
        let frames = [0, 1, 2, 3].map(|_| evaluate(&gpu, &material, &target));
        assert_eq!((frames.map(|frame| frame.0), frames[3].1), ([[1.0, 3.0, 8.0][number as usize / 2]; 4], true));
        gpu.record(|cmd| cmd.unset_global("_Map"));
        gpu.send();
    }
    Ok(())
}

#[test]
fn views_that_nothing_draws_do_not_overflow_a_reused_frame() -> Result<()> {
    let gpu = Gpu::new();
    let (material, target) = (gpu.material(Pass::fullscreen("", "7")), gpu.target("out", 1, 1, Format::R32f));
    for views in [0, 0, 0, 500] {
        gpu.record(|cmd| cmd.set_targets(&[(&target).into()], None).draw_fullscreen(&material, MAIN));
        (0..views).try_for_each(|_| gpu.cull(&View::default()).map(drop))?;
        send_reuses(&gpu);
        assert_eq!(gpu.finish(&target).reds(), [7.0]);
    }
    Ok(())
}

#[test]
fn the_memory_of_one_frame_with_many_cameras_comes_back() {
    let gpu = Gpu::new();
    let material = gpu.paint(&gpu.shader(&[Pass::paint()]), 1.0);
    (0..1024).for_each(|column| _ = gpu.tile(column, &material));
    let memory_after = |frames, cameras| {
        for _ in 0..frames {
            gpu.canvas(1, 1);
            (0..cameras).for_each(|_| gpu.draw_all(&Camera::grid(1, 1)));
            send_reuses(&gpu);
        }
        gpu.statistics().memory_bytes
    };
    let usual = memory_after(400, 1);
    assert!(memory_after(1, 200) > usual + 199 * 4096);
    assert!(memory_after(400, 1) <= usual);
}

#[test]
fn reused_frames_in_flight_each_see_their_own_moves_and_globals() -> Result<()> {
    let gpu = Gpu::with_frames_in_flight(3);
    let mut pass = Pass::show_level().on_meshes().additive();
    pass.state.depth = DepthState::OFF;
    let (tile, sums) = (gpu.tile(0, &gpu.material(pass)), gpu.target("sums", 7, 1, Format::Rgba16f));
    let (mut expected, mut reused) = ([0.0; 7], 0);
    for frame in 0..80 {
        let (column, level) = (frame * 3 % 7, (1 + frame % 5) as f32);
        expected[column as usize] += level;
        gpu.begin_frame(frame.into())?;
        gpu.set_transform(tile, place(column, 0, 8.0))?;
        gpu.record(|cmd| cmd.set_global("_Level", level).set_targets(&[(&sums).into()], None));
        gpu.draw_all(&Camera::grid(7, 1));
        gpu.send();
        reused += u32::from(gpu.statistics().vulkan_calls <= 2);
    }
    assert_eq!(gpu.finish(&sums).reds(), expected);
    assert!(reused >= 60, "only {reused} frames were reused");
    Ok(())
}

#[test]
fn submits_of_two_sizes_are_reused_again_after_a_release() {
    for release_after in 0..6 {
        let gpu = Gpu::with_frames_in_flight(3);
        let (material, target) = (gpu.material(Pass::show_level()), gpu.target("out", 1, 1, Format::R32f));
        let mut doomed = Some(gpu.standard([1.0; 4]));
        let submit = |number| {
            if number % 2 == 0 {
                gpu.record(|cmd| cmd.set_targets(&[(&target).into()], None).draw_fullscreen(&material, MAIN));
            }
            drop(doomed.take_if(|_| number == 12 + release_after));
            send_reuses(&gpu)
        };
        let reused: Vec<_> = (0..60).map(submit).collect();
        assert_eq!(reused[50..], [true; 10], "released after {release_after}");
    }
}

/// Two render passes. The first draws 200 tiles one by one, and the second draws `last` over its whole target.
fn send_two_passes(gpu: &Gpu, targets: &[Texture; 2], [tile, last]: [&Material; 2]) -> u64 {
    gpu.record(|cmd| cmd.set_view(Some(&Camera::grid(200, 1).view())).set_targets(&[(&targets[0]).into()], None));
    for column in 0..200 {
        gpu.record(|cmd| cmd.draw_mesh(&gpu.quad, 0, &DrawDesc::new(tile, MAIN, place(column, 0, 8.0))));
    }
    gpu.record(|cmd| cmd.set_targets(&[(&targets[1]).into()], None).draw_fullscreen(last, MAIN));
    send_reuses(gpu);
    gpu.statistics().vulkan_calls
}

fn two_targets(gpu: &Gpu) -> ([Texture; 2], Material) {
    let mut pass = Pass::paint();
    pass.state.depth = DepthState::OFF;
    (["first", "second"].map(|name| gpu.target(name, 200, 1, Format::R32f)), gpu.paint(&gpu.shader(&[pass]), 5.0))
}

#[test]
fn a_change_that_concerns_one_pass_encodes_no_other() -> Result<()> {
    let gpu = Gpu::new();
    let ((targets, tile), last) = (two_targets(&gpu), gpu.material(Pass::show_keyword()));
    let calls = [(); 4].map(|()| send_two_passes(&gpu, &targets, [&tile, &last]));
    assert!(calls[0] > 200 && calls[3] == 1, "{calls:?}");

    gpu.set_keyword(&last, "_A", true)?;
    let after_keyword = send_two_passes(&gpu, &targets, [&tile, &last]);
    let readback = gpu.request_texture_readback(&targets[1], 0, 0)?;
    let with_readback = send_two_passes(&gpu, &targets, [&tile, &last]);
    assert!((2..60).contains(&after_keyword) && (2..60).contains(&with_readback), "{after_keyword}, {with_readback}");
    assert_eq!([gpu.image(&readback).reds(), gpu.finish(&targets[0]).reds()], [[2.0; 200], [5.0; 200]]);
    Ok(())
}

#[test]
fn releasing_what_no_recording_names_discards_none() {
    let gpu = Gpu::new();
    let ((targets, tile), last) = (two_targets(&gpu), gpu.material(Pass::show_keyword()));
    let unused = (gpu.material(Pass::paint()), gpu.quad_with(&[]), gpu.numbers(1, &[1.0]), gpu.words("unused", &[1]));
    let calls = [(); 4].map(|()| send_two_passes(&gpu, &targets, [&tile, &last]));
    drop(unused);
    assert_eq!([calls[3], send_two_passes(&gpu, &targets, [&tile, &last])], [1, 1]);
}
