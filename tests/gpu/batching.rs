//! The batching modes: one image, different costs.

use scoria::*;

use crate::reference::World;
use crate::support::*;

#[test]
fn random_scenes_give_one_image_in_every_mode_with_and_without_static_batching() -> Result<()> {
    for (seed, chunk_size) in [(50, None), (51, Some(6.0)), (52, Some(1000.0))] {
        let gpu = Gpu::new();
        let mut world = World::new(&gpu, seed, 30, 300);
        // So that the CPU's copies start from what the GPU holds, with changes on top.
        gpu.send();
        (0..3).for_each(|_| world.change_at_random());
        gpu.set_static_batching(chunk_size)?;
        for frame in 0..20 {
            let shot = world.random_shot();
            let subject = format!("seed {seed}, frame {frame}, {shot:?}");
            let [indirect, persistent, none] = MODES.map(|mode| {
                gpu.set_batching_mode(mode).unwrap();
                gpu.gbuffer(shot.clone())
            });
            assert!(indirect == persistent && indirect == none, "{subject}: the modes differ");
            world.reference(&shot).assert_matches(&indirect, &subject);
            assert_eq!(gpu.statistics().static_chunks > 0, chunk_size.is_some());
            (0..world.rng.u32(1..8)).for_each(|_| world.change_at_random());
        }
    }
    Ok(())
}

#[test]
fn the_same_one_of_several_surfaces_at_one_depth_wins_in_every_mode() -> Result<()> {
    let (gpu, mut rng) = (Gpu::new(), fastrand::Rng::with_seed(1));
    let (shader, meshes) = (gpu.shader(&[Pass::paint()]), [(); 3].map(|()| gpu.quad_with(&[])));
    let materials: Vec<_> = (1..40).map(|number| gpu.paint(&shader, number as f32)).collect();
    let mut tiles = Vec::new();
    for _ in 0..3 {
        for column in 0..200 {
            let (mesh, material) = (rng.choice(&meshes).unwrap(), rng.choice(&materials).unwrap());
            tiles.push(gpu.add(mesh, material, place(column % 20, 0, 8.0)));
        }
        rng.shuffle(&mut tiles);
        gpu.destroy_renderers(&tiles.split_off(150))?;
        let row = gpu.row_in_every_mode(20, &DrawingSettings::new(&[MAIN.into()]), &FilteringSettings::OPAQUE);
        assert!(row.iter().any(|&number| number != row[0]));
    }
    Ok(())
}

#[test]
fn the_statistics_count_what_each_mode_does() -> Result<()> {
    let gpu = Gpu::new();
    let shader = gpu.shader(&[Pass::paint()]);
    let materials = [1.0, 2.0, 3.0].map(|number| gpu.paint(&shader, number));
    (0..60).for_each(|column| _ = gpu.tile(column, &materials[column as usize % 3]));
    gpu.send();
    // Forty are in view, and a material is one vec4.
    for (mode, expected) in MODES.into_iter().zip([[1, 1, 0], [40, 1, 0], [40, 1, 40 * 16]]) {
        gpu.set_batching_mode(mode)?;
        let camera = Camera { window: [0.0, 39.9, 0.0, 1.0], ..Camera::grid(40, 1) };
        assert_eq!(gpu.render(&camera).reds(), Vec::from_iter((0..40).map(|column| (column % 3 + 1) as f32)));
        let Statistics { draw_calls, set_pass_calls, upload_bytes, .. } = gpu.statistics();
        assert_eq!([draw_calls, set_pass_calls, upload_bytes], expected, "{mode:?}");
    }
    Ok(())
}

#[test]
fn rendering_layers_and_shadow_casting_filter_on_every_path() -> Result<()> {
    use ShadowCasting::*;
    let gpu = Gpu::new();
    let (material, tags) = (gpu.material(Pass::paint()), [MAIN.into()]);
    for (column, (mask, shadows)) in (0..).zip([(1, On), (0b110, Off), (1 << 31 | 2, Only), (0, On), (4, On)]) {
        let tile = [gpu.tile(column, &material)];
        gpu.set_rendering_layers(&tile, mask)?;
        gpu.set_shadow_casting(&tile, shadows)?;
        gpu.set_static(&tile, true)?;
    }
    for (sorting, chunk_size) in [(None, None), (Some(FRONT_TO_BACK), None), (None, Some(100.0))] {
        gpu.set_static_batching(chunk_size)?;
        for (rendering_layer_mask, shadow_casters, expected) in [
            (!0, false, [1, 1, 0, 0, 1]),
            (!0, true, [1, 0, 1, 0, 1]),
            (2, false, [0, 1, 0, 0, 0]),
            (1 << 31 | 1, true, [1, 0, 1, 0, 0]),
            (0, false, [0; 5]),
        ] {
            let filter = FilteringSettings { rendering_layer_mask, shadow_casters, ..FilteringSettings::default() };
            let drawing = DrawingSettings { sorting, ..DrawingSettings::new(&tags) };
            assert_eq!(gpu.row_in_every_mode(5, &drawing, &filter), expected.map(|shown| shown as f32), "{filter:?}");
        }
    }
    Ok(())
}

/// A hundred thousand tiles, all in view, whose neighbours' materials are on different pages.
fn draw_a_hundred_thousand(mode: BatchingMode, queue: i32, chunk_size: Option<f32>) -> Result<Statistics> {
    const SIDE: u32 = 320;
    let gpu = Gpu::new();
    let shader = gpu.shader(&[Pass::paint().additive()]);
    let materials: Vec<_> = (0..32).map(|number| [gpu.paint(&shader, number as f32)]).collect();
    materials.iter().try_for_each(|[material]| gpu.set_material_queue(material, queue))?;
    let kind = |pixel: u32| pixel % 2 * 16 + pixel % 7 + 1;
    let desc = |pixel| {
        let transform = place(pixel % SIDE, pixel / SIDE, 8.0);
        RendererDesc { is_static: true, ..RendererDesc::new(&gpu.quad, &materials[kind(pixel) as usize], transform) }
    };
    gpu.create_renderers(&Vec::from_iter((0..SIDE * SIDE).map(desc)))?;
    gpu.set_batching_mode(mode)?;
    gpu.set_static_batching(chunk_size)?;
    let image = gpu.render(&Camera::grid(SIDE, SIDE));
    assert_eq!((0..).zip(image.reds()).position(|(pixel, red)| red != kind(pixel) as f32), None, "{mode:?}");
    Ok(gpu.statistics())
}

#[test]
fn each_per_object_mode_draws_a_hundred_thousand_objects() -> Result<()> {
    for mode in [BatchingMode::Persistent, BatchingMode::None] {
        assert_eq!(draw_a_hundred_thousand(mode, 2000, None)?.draw_calls, 320 * 320);
    }
    Ok(())
}

#[test]
fn static_batching_draws_a_hundred_thousand_objects() -> Result<()> {
    let statistics = draw_a_hundred_thousand(BatchingMode::Persistent, 2000, Some(1000.0))?;
    assert_eq!((statistics.draw_calls, statistics.static_chunks), (14, 14));
    Ok(())
}

#[test]
fn a_hundred_thousand_sorted_objects_may_each_bind_another_page() -> Result<()> {
    assert_eq!(draw_a_hundred_thousand(BatchingMode::Indirect, 3000, None)?.batches, 320 * 320);
    Ok(())
}

#[test]
fn a_warm_up_covers_chunks_and_sorted_renderers_that_are_not_in_view() -> Result<()> {
    let gpu = Gpu::new();
    let vertex = (
        "SCORIA_POSITION in vec3 p; SCORIA_NORMAL in vec3 n;",
        "gl_Position = scoria_object_to_clip(p); value.xyz = n;",
    );
    let [opaque, blended] = [Pass { vertex, ..Pass::paint() }, Pass::paint().additive()].map(|pass| gpu.material(pass));
    gpu.set_material_queue(&blended, 3000)?;
    gpu.set_static(&[gpu.tile(5, &opaque), gpu.tile(6, &blended)], true)?;
    gpu.set_batching_mode(BatchingMode::Persistent)?;
    gpu.set_static_batching(Some(100.0))?;
    gpu.canvas(1, 1);
    gpu.draw_all(&Camera::grid(1, 1));
    gpu.warm_up(None)?;
    assert_eq!(gpu.row(7)[5..], [1.0, 1.0]);
    assert_eq!((gpu.statistics().static_chunks, gpu.statistics().compiled_pipelines), (1, 0));
    Ok(())
}
