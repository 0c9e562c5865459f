//! Submits that pass the size of any scratch buffer, pool or single call.

use scoria::*;

use crate::support::*;

#[test]
fn thousands_of_draws_each_see_their_own_global() {
    let gpu = Gpu::new();
    let (material, canvas) = (gpu.material(Pass::show_level().additive()), gpu.canvas(1, 1));
    gpu.record(|cmd| {
        (1..=4000).fold(cmd, |cmd, n| cmd.set_global("_Level", n as f32).draw_fullscreen(&material, MAIN))
    });
    assert_eq!(gpu.finish(canvas).reds(), [4000.0 * 4001.0 / 2.0]);
    assert_eq!((gpu.statistics().draw_calls, gpu.statistics().set_pass_calls), (4000, 1));
}

#[test]
fn thousands_of_materials_each_draw_their_own_texture() -> Result<()> {
    let gpu = Gpu::new();
    let (shader, numbers) = (gpu.shader(&[Pass::show_map().on_meshes()]), Vec::from_iter((1..=2100).map(|n| n as f32)));
    for (pixel, &number) in (0..).zip(&numbers) {
        let material = gpu.paint(&shader, 0.0);
        gpu.set_texture(&material, "_Map", &gpu.numbers(1, &[number]), None)?;
        gpu.add(&gpu.quad, &material, place(pixel % 50, pixel / 50, 8.0));
    }
    assert_eq!(gpu.render(&Camera::grid(50, 42)).reds(), numbers);
    Ok(())
}

#[test]
fn a_run_of_more_than_65535_buckets_is_drawn_whole_and_split_only_at_the_limit_of_one_call() -> Result<()> {
    const SIDE: u32 = 260;
    let gpu = Gpu::new();
    // One triangle around the middle of each pixel, and one submesh for each triangle.
    let triangle = |pixel: u32| {
        [[0.1, 0.1], [0.9, 0.1], [0.5, 0.9]].map(|[x, y]| [x + (pixel % SIDE) as f32, y - (pixel / SIDE) as f32])
    };
    let positions: Vec<_> = (0..SIDE * SIDE).flat_map(triangle).collect();
    let submeshes: Vec<_> =
        (0..SIDE * SIDE).map(|at| Submesh { first_index: 0, index_count: 3, base_vertex: 3 * at }).collect();
    let mesh = gpu.create_mesh(&MeshDesc {
        skin: None,
        topology: Topology::Triangles,
        name: "mosaic",
        vertex_count: positions.len() as u32,
        attributes: &[attribute(Semantic::Position, &positions)],
        indices: Some(Indices::U16(&[0, 1, 2])),
        submeshes: &submeshes,
    })?;
    let materials = vec![gpu.material(Pass::paint().additive()); submeshes.len()];
    gpu.create_renderer(&RendererDesc::new(&mesh, &materials, place(0, 0, 8.0)))?;
    assert_eq!(gpu.render(&Camera::grid(SIDE, SIDE)).reds().iter().position(|&draws| draws != 1.0), None);
    let Statistics { batches, indirect_commands, draw_calls, .. } = gpu.statistics();
    // One in 32 is added to spare.
    let commands = SIDE * SIDE * 33 / 32;
    let per_call = if is_strict() { 65_535 } else { gpu.properties().0.limits.max_draw_indirect_count };
    assert_eq!([batches, indirect_commands, draw_calls], [1, commands, commands.div_ceil(per_call)].map(u64::from));
    Ok(())
}

#[test]
fn each_of_a_hundred_thousand_renderers_is_drawn_once_or_not_at_all() -> Result<()> {
    const SIDE: u32 = 320;
    let (gpu, mut rng) = (Gpu::new(), fastrand::Rng::with_seed(7));
    let shader = gpu.shader(&[Pass::paint().additive()]);
    let materials = [1.0, 2.0, 3.0].map(|number| [gpu.paint(&shader, number)]);
    let (mut descs, mut expected) = (Vec::new(), Vec::new());
    for pixel in 0..SIDE * SIDE {
        let (kind, in_view) = (rng.usize(..3), rng.u32(..4) == 0);
        let transform = place(pixel % SIDE, pixel / SIDE, if in_view { 8.0 } else { 20.0 });
        descs.push(RendererDesc::new(&gpu.quad, &materials[kind], transform));
        expected.push(if in_view { 1.0 + kind as f32 } else { 0.0 });
    }
    gpu.create_renderers(&descs)?;
    let image = gpu.render(&Camera::grid(SIDE, SIDE));
    assert_eq!(image.reds().iter().zip(&expected).position(|(actual, expected)| actual != expected), None);
    assert_eq!(gpu.statistics().draw_calls, 1);
    Ok(())
}
