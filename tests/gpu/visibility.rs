//! The list of visible renderers, and the agreement of the two cullers.

use std::collections::HashSet;

use scoria::glam::vec3;
use scoria::*;

use crate::reference::random_transform;
use crate::support::*;

fn request(gpu: &Gpu, camera: &Camera, filter: &FilteringSettings) -> Readback {
    gpu.request_visible_renderers(gpu.cull(&camera.view()).unwrap(), filter).unwrap()
}

#[test]
fn the_list_holds_the_renderers_in_view_that_pass_the_filter_merged_or_not() -> Result<()> {
    let gpu = Gpu::new();
    let (material, camera) = (gpu.material(Pass::paint()), Camera::grid(5, 1));
    let tiles = [0, 1, 2, 3, 9].map(|column| gpu.tile(column, &material));
    gpu.set_static(&tiles, true)?;
    gpu.set_layer(&tiles[1..2], 4)?;
    gpu.set_shadow_casting(&tiles[2..3], ShadowCasting::Only)?;
    gpu.set_enabled(&tiles[3..4], false)?;
    let all = FilteringSettings::default();
    for (mode, chunk_size) in MODES.into_iter().zip([None, Some(100.0), Some(2.0)]) {
        gpu.set_batching_mode(mode)?;
        gpu.set_static_batching(chunk_size)?;
        let filters = [&all, &FilteringSettings { layer_mask: 1, shadow_casters: true, ..all.clone() }];
        let requests = filters.map(|filter| request(&gpu, &camera, filter));
        assert_eq!(gpu.row(5), [1.0, 1.0, 0.0, 0.0, 0.0]);
        let lists = requests.map(|request| gpu.read_visible_renderers(&request).unwrap());
        assert_eq!(lists, [[tiles[0], tiles[1]], [tiles[0], tiles[2]]]);
    }
    Ok(())
}

#[test]
fn each_list_holds_the_handles_of_its_own_submit_however_slots_are_reused() -> Result<()> {
    let gpu = Gpu::with_frames_in_flight(8);
    let (material, mut frames) = (gpu.material(Pass::paint()), Vec::new());
    for count in [0, 3, 0, 2, 5, 1] {
        let tiles = Vec::from_iter((0..count).map(|column| gpu.tile(column, &material)));
        let readback = request(&gpu, &Camera::grid(5, 1), &FilteringSettings::default());
        gpu.send();
        gpu.destroy_renderers(&tiles)?;
        frames.push((readback, HashSet::<_>::from_iter(tiles)));
    }
    for (readback, tiles) in frames {
        assert_eq!(HashSet::from_iter(gpu.read_visible_renderers(&readback)?), tiles);
    }
    Ok(())
}

#[test]
fn stale_results_and_the_wrong_kind_of_readback_are_refused() -> Result<()> {
    let gpu = Gpu::new();
    let (results, all) = (gpu.cull(&Camera::grid(1, 1).view())?, FilteringSettings::default());
    let list = gpu.request_visible_renderers(results, &all)?;
    let bytes = gpu.request_buffer_readback(&gpu.create_buffer("bytes", 8, &[])?)?;
    assert_fails(gpu.read_visible_renderers(&list), Status::InvalidArgument, "not been submitted");
    gpu.send();
    assert_fails(gpu.request_visible_renderers(results, &all), Status::InvalidHandle, "stale");
    assert_fails(gpu.read(&list), Status::InvalidArgument, "read it as visible renderers");
    assert_fails(gpu.read_visible_renderers(&bytes), Status::InvalidArgument, "does not hold visible renderers");
    Ok(())
}

#[test]
fn the_cpu_draws_as_many_as_the_gpu_finds_for_every_kind_of_camera() -> Result<()> {
    let (gpu, mut rng) = (Gpu::new(), fastrand::Rng::with_seed(9));
    let material = gpu.material(Pass::paint());
    (0..1000).for_each(|_| _ = gpu.add(&gpu.quad, &material, random_transform(&mut rng, 10.0)));
    gpu.set_batching_mode(BatchingMode::Persistent)?;
    for camera in Camera::at(vec3(4.0, 3.0, 7.0)).in_every_convention().into_iter().step_by(2) {
        let readback = request(&gpu, &camera, &FilteringSettings::default());
        gpu.render(&camera);
        let visible = gpu.read_visible_renderers(&readback)?.len() as u64;
        assert!((50..500).contains(&visible), "{visible} are too few or too many to prove anything");
        assert_eq!(gpu.statistics().draw_calls, visible, "{camera:?}");
    }
    Ok(())
}
