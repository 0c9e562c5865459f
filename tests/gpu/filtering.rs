//! What `draw_renderers` selects, in which order it draws it, and in how many calls.

use scoria::*;

use crate::support::*;

fn row(gpu: &Gpu, tags: &[&str], filter: &FilteringSettings) -> Vec<f32> {
    let canvas = gpu.canvas(4, 1);
    gpu.draw(&Camera::grid(4, 1), tags, filter);
    gpu.finish(canvas).reds()
}

#[test]
fn each_shader_draws_the_first_tag_that_it_has_and_is_skipped_without_one() {
    let gpu = Gpu::new();
    let [a, b] =
        [("A", "1"), ("B", "2")].map(|(tag, number)| Pass { tag, fragment: ("", number), ..Pass::paint() }.additive());
    for (column, passes) in (0..).zip([&[a, b][..], &[a], &[b], &[b, a]]) {
        gpu.tile(column, &gpu.paint(&gpu.shader(passes), 0.0));
    }
    let all = FilteringSettings::default();
    assert_eq!(row(&gpu, &["A", "B"], &all), [1.0, 1.0, 2.0, 1.0]);
    assert_eq!(row(&gpu, &["C", "B", "A"], &all), [2.0, 1.0, 2.0, 2.0]);
    assert_eq!(row(&gpu, &["B"], &all), [2.0, 0.0, 2.0, 2.0]);
    assert_eq!(row(&gpu, &["C"], &all), [0.0; 4]);
    assert_eq!(gpu.statistics().draw_calls, 0);
}

#[test]
fn a_queue_range_includes_both_of_its_ends() -> Result<()> {
    let gpu = Gpu::new();
    let shader = gpu.shader(&[Pass::paint()]);
    for (column, queue) in (0..).zip([i32::MIN, 2500, 2501, i32::MAX]) {
        let material = gpu.paint(&shader, 1.0);
        gpu.set_material_queue(&material, queue)?;
        gpu.tile(column, &material);
    }
    assert_eq!(row(&gpu, &[MAIN], &FilteringSettings::OPAQUE), [1.0, 1.0, 0.0, 0.0]);
    for (queues, expected) in [(2500..=2501, [0.0, 1.0, 1.0, 0.0]), (2502..=i32::MAX, [0.0, 0.0, 0.0, 1.0])] {
        assert_eq!(row(&gpu, &[MAIN], &FilteringSettings { queues, ..Default::default() }), expected);
    }
    Ok(())
}

#[test]
fn one_cull_serves_draws_with_different_layer_masks() -> Result<()> {
    let gpu = Gpu::new();
    let material = gpu.material(Pass::show_level().on_meshes().additive());
    for (column, layer) in (0..).zip([0, 1, 31, 0]) {
        let tile = [gpu.tile(column, &material)];
        gpu.set_layer(&tile, layer)?;
        gpu.set_enabled(&tile, column != 3)?;
    }
    let (canvas, results) = (gpu.canvas(4, 1), gpu.cull(&Camera::grid(4, 1).view())?);
    for (level, layer_mask) in [(1.0, 0b11), (10.0, 1 << 31 | 0b10), (100.0, 0), (1000.0, 0b11)] {
        gpu.record(|cmd| cmd.set_global("_Level", level));
        let filter = FilteringSettings { layer_mask, ..FilteringSettings::default() };
        gpu.draw_renderers(results, &DrawingSettings::new(&[MAIN.into()]), &filter)?;
    }
    assert_eq!(gpu.finish(canvas).reds(), [1001.0, 1011.0, 10.0, 0.0]);
    Ok(())
}

#[test]
fn lower_queues_draw_first_whatever_their_shader_or_age() -> Result<()> {
    let gpu = Gpu::new();
    // Each draw appends a digit: the target becomes a tenth of itself, plus the number.
    let blend = BlendState { color: Blend { dst: BlendFactor::SrcAlpha, ..Blend::OFF }, ..BlendState::default() };
    let pass = Pass {
        state: RenderState { blend, ..RenderState::default() },
        fragment: ("", "tint.rgb, 0.1"),
        ..Pass::paint()
    };
    let shaders = [gpu.shader(&[pass]), gpu.shader(&[pass])];
    let materials = [1, 2, 3].map(|digit| gpu.paint(&shaders[digit % 2], digit as f32));
    materials.iter().for_each(|material| _ = gpu.tile(0, material));
    for (queues, last_first) in [([1, 2, 3], 3.21), ([3000, -4, 0], 1.32), ([5, 6, 4], 2.13)] {
        materials.iter().zip(queues).try_for_each(|(material, queue)| gpu.set_material_queue(material, queue))?;
        assert_near(gpu.row(1), [last_first], 1e-5, &format!("queues {queues:?}"));
    }
    Ok(())
}

#[test]
fn one_draw_call_spans_meshes_and_the_materials_of_a_page() {
    let gpu = Gpu::new();
    let (shader, meshes) = (gpu.shader(&[Pass::paint()]), [(); 5].map(|()| gpu.quad_with(&[])));
    let mut numbers = Vec::new();
    for pages in 1..=2 {
        for _ in 0..16 {
            let material = gpu.paint(&shader, numbers.len() as f32);
            for mesh in meshes.iter().chain(&meshes) {
                gpu.add(mesh, &material, place(numbers.len() as u32, 0, 8.0));
            }
            numbers.push(numbers.len() as f32);
        }
        assert_eq!(gpu.row(numbers.len() as u32), numbers);
        let Statistics { draw_calls, batches, indirect_commands, set_pass_calls, .. } = gpu.statistics();
        assert_eq!([draw_calls, batches, indirect_commands, set_pass_calls], [pages, pages, pages * 16 * 5, 1]);
    }
}

#[test]
fn pre_z_is_one_draw_call_across_pages_and_textures() -> Result<()> {
    let gpu = Gpu::new();
    for column in 0..300 {
        let material = gpu.standard([1.0; 4]);
        if column % 50 == 0 {
            gpu.set_texture(&material, "_BaseMap", &gpu.numbers(1, &[1.0]), None)?;
        }
        gpu.tile(column, &material);
    }
    let depth = Target::from(&gpu.target("depth", 300, 1, Format::Depth));
    gpu.record(|cmd| cmd.set_targets(&[], Some(&depth)));
    gpu.draw(&Camera::grid(300, 1), &["DepthOnly"], &FilteringSettings::OPAQUE);
    assert_eq!(gpu.finish(depth).reds(), [0.5; 300]);
    assert_eq!((gpu.statistics().draw_calls, gpu.statistics().indirect_commands), (1, 300));
    Ok(())
}

#[test]
fn a_scene_that_is_empty_or_emptied_draws_nothing() -> Result<()> {
    let gpu = Gpu::new();
    let material = gpu.material(Pass::paint());
    for _ in 0..2 {
        assert_eq!((gpu.row(1), gpu.statistics().draw_calls), (vec![0.0], 0));
        let tiles = [0; 400].map(|column| gpu.tile(column, &material));
        assert_eq!(gpu.row(1), [1.0]);
        gpu.destroy_renderers(&tiles)?;
    }
    Ok(())
}

#[test]
fn a_mirror_that_the_filter_leaves_out_does_not_stop_its_own_reflection() -> Result<()> {
    let gpu = Gpu::new();
    let (reflection, depth) = (gpu.target("reflection", 2, 1, Format::R32f), gpu.target("depth", 2, 1, Format::Depth));
    let glass = gpu.material(Pass::show_map().on_meshes());
    gpu.set_texture(&glass, "_Map", &reflection, None)?;
    gpu.set_layer(&[gpu.tile(1, &glass)], 1)?;
    gpu.tile(0, &gpu.material(Pass::paint()));
    let reflect = |layer_mask| {
        gpu.record(|cmd| cmd.set_targets(&[(&reflection).into()], Some(&(&depth).into())));
        gpu.draw(&Camera::grid(2, 1), &[MAIN], &FilteringSettings { layer_mask, ..FilteringSettings::default() });
    };
    reflect(0b01);
    assert_eq!(gpu.finish(&reflection).reds(), [1.0, 0.0]);
    reflect(0b11);
    assert_fails(gpu.submit(), Status::InvalidCommand, "also one of the targets");
    Ok(())
}
