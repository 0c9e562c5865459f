//! Seeded random scenes, changed over many frames, against the reference rasteriser in depth, albedo and normal.

use std::collections::BTreeSet;

use scoria::glam::vec3;

use crate::reference::{Reference, World};
use crate::support::*;

#[track_caller]
fn check_frame(gpu: &Gpu, world: &mut World, subject: &str) {
    let shot = world.random_shot();
    gpu.begin_frame(0.0).unwrap();
    let reference = world.reference(&shot);
    reference.assert_matches(&gpu.gbuffer(shot.clone()), &format!("{subject}, {shot:?}"));
    assert!(reference.certain_objects().count() > 20, "{subject} shows too little to prove anything");
}

#[test]
fn scenes_match_the_reference_after_every_change() {
    for seed in 0..3 {
        let gpu = Gpu::new();
        let mut world = World::new(&gpu, seed, 200, 250);
        for frame in 0..30 {
            check_frame(&gpu, &mut world, &format!("seed {seed}, frame {frame}"));
            (0..world.rng.u32(1..8)).for_each(|_| world.change_at_random());
        }
    }
}

#[test]
fn scenes_match_the_reference_while_arenas_and_buckets_grow_and_shrink() {
    let gpu = Gpu::new();
    let mut world = World::new(&gpu, 10, 6, 150);
    for round in 0..3 {
        for step in 0..4 {
            world.grow(1000 << (round + step), 100 << step);
            world.change_at_random();
            check_frame(&gpu, &mut world, &format!("round {round}, growth {step}"));
        }
        for objects in [400, 150] {
            world.shrink_to(objects);
            world.change_at_random();
            check_frame(&gpu, &mut world, &format!("round {round}, {objects} objects"));
        }
    }
}

#[test]
fn frames_in_flight_each_show_the_scene_as_it_was_submitted() {
    let gpu = Gpu::with_frames_in_flight(8);
    let mut world = World::new(&gpu, 20, 100, 200);
    let submit = |frame: u32| {
        (0..4).for_each(|_| world.change_at_random());
        if frame.is_multiple_of(4) {
            world.grow(4000, 40);
        }
        gpu.begin_frame(frame.into()).unwrap();
        let shot = world.random_shot();
        let readbacks = gpu.request_gbuffer(&shot, || ());
        gpu.send();
        (shot.camera, world.triangles(&shot), readbacks)
    };
    let frames: Vec<_> = (0..20).map(submit).collect();
    for (frame, (camera, triangles, readbacks)) in frames.into_iter().enumerate() {
        let reference = Reference::new(&gpu, camera, &triangles);
        reference.assert_matches(&gpu.receive_gbuffer(&readbacks), &format!("frame {frame}"));
    }
}

#[test]
fn every_projection_and_convention_matches_the_reference_with_all_cameras_in_one_submit() {
    let gpu = Gpu::new();
    let world = World::new(&gpu, 30, 10, 150);
    let shots: Vec<_> = Camera::at(vec3(4.0, 3.0, 7.0)).in_every_convention().into_iter().map(Shot::from).collect();
    let readbacks: Vec<_> = shots.iter().map(|shot| gpu.request_gbuffer(shot, || ())).collect();
    gpu.send();
    for (shot, readbacks) in shots.iter().zip(&readbacks) {
        world.reference(shot).assert_matches(&gpu.receive_gbuffer(readbacks), &format!("{:?}", shot.camera));
    }
}

#[test]
fn the_comparison_notices_any_one_missing_object() {
    let gpu = Gpu::new();
    let world = World::new(&gpu, 40, 10, 100);
    let shot = Shot::from(Camera::at(vec3(0.0, 2.0, 11.0)));
    let reference = world.reference(&shot);
    reference.assert_matches(&gpu.gbuffer(shot.clone()), "the whole scene");
    let visible: BTreeSet<_> = reference.certain_objects().collect();
    assert!(visible.len() >= 15);
    for object in visible {
        gpu.set_enabled(&[world.renderer(object)], false).unwrap();
        assert!(!reference.faults(&gpu.gbuffer(shot.clone())).is_empty(), "object {object} was not missed");
        gpu.set_enabled(&[world.renderer(object)], true).unwrap();
    }
}
