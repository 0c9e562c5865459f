//! Exact orders, read from the digits that overlapping tiles append to a pixel, and what they cost in draws.

use scoria::glam::{Mat4, vec3};
use scoria::*;

use crate::support::*;

/// Materials that append the digits 0 to 9, in a transparent queue.
fn digits(gpu: &Gpu) -> [Material; 10] {
    let shader = gpu.shader(&[Pass::append_digit()]);
    std::array::from_fn(|digit| {
        let material = gpu.paint(&shader, digit as f32);
        gpu.set_material_queue(&material, 3000).unwrap();
        material
    })
}

#[track_caller]
fn order(gpu: &Gpu, sorting: Option<SortingCriteria>) -> u32 {
    let tags = [MAIN.into()];
    gpu.row_in_every_mode(1, &DrawingSettings { sorting, ..DrawingSettings::new(&tags) }, &Default::default())[0] as u32
}

#[test]
fn each_criterion_outranks_those_after_it() -> Result<()> {
    use DepthOrder::*;
    let gpu = Gpu::new();
    let digits = digits(&gpu);
    for (digit, queue, priority, distance) in
        [(4, 3000, 0, 5.0), (2, 3000, 0, 9.0), (5, 3000, -1, 7.0), (1, 2600, 3, 6.0), (3, 3000, 0, 5.0)]
    {
        gpu.set_material_queue(&digits[digit], queue)?;
        gpu.set_priority(&[gpu.add(&gpu.quad, &digits[digit], place(0, 0, distance))], priority)?;
    }
    assert_eq!(order(&gpu, None), 15243);
    for (queue, priority, depth, state, expected) in [
        (false, false, None, false, 42513),
        (true, false, None, false, 14253),
        (false, true, None, false, 54231),
        (false, false, Some(FrontToBack), false, 43152),
        (false, false, Some(BackToFront), false, 25143),
        (false, false, Some(BackToFront), true, 25134),
        (true, true, Some(FrontToBack), false, 15432),
        (true, true, None, true, 15234),
        (true, false, None, true, 12345),
    ] {
        let sorting = SortingCriteria { queue, priority, depth, state };
        assert_eq!(order(&gpu, Some(sorting)), expected, "{sorting:?}");
    }
    Ok(())
}

#[test]
fn ties_go_by_creation_even_where_slots_are_reused_and_then_by_submesh() -> Result<()> {
    let gpu = Gpu::new();
    let digits = digits(&gpu);
    let tiles = [9, 8, 7].map(|digit| gpu.tile(0, &digits[digit]));
    gpu.destroy_renderers(&tiles[..2])?;
    let mesh = gpu.create_mesh(&MeshDesc {
        vertex_count: 4,
        attributes: &[attribute(Semantic::Position, &QUAD)],
        indices: Some(Indices::U16(&QUAD_INDICES)),
        submeshes: &[Submesh { index_count: 6, ..Submesh::default() }; 2],
        ..MeshDesc::default()
    })?;
    gpu.create_renderer(&RendererDesc::new(&mesh, &[digits[6].clone(), digits[1].clone()], place(0, 0, 8.0)))?;
    gpu.add(&gpu.quad, &digits[3], place(0, 0, 8.0) * mirror());
    assert_eq!(order(&gpu, None), 7613);
    Ok(())
}

#[test]
fn the_first_sorted_frame_knows_the_moves_of_earlier_submits_and_later_ones_follow_every_change() -> Result<()> {
    let gpu = Gpu::new();
    let (digits, mesh) = (digits(&gpu), gpu.quad_with(&[]));
    let tiles = [gpu.tile(0, &digits[1]), gpu.tile(0, &digits[2]), gpu.add(&mesh, &digits[3], place(0, 0, 8.0))];
    gpu.send();
    gpu.set_transform(tiles[0], place(0, 0, 2.0))?;
    gpu.send();
    gpu.set_transform(tiles[2], place(0, 0, 12.0))?;
    assert_eq!(order(&gpu, None), 321);

    gpu.set_transform(tiles[0], place(0, 0, 10.0))?;
    gpu.send();
    assert_eq!(order(&gpu, None), 312);
    gpu.update_vertices(&mesh, 0, 4, &[attribute(Semantic::Position, &QUAD.map(|[x, y, _]| [x, y, 3.0]))])?;
    assert_eq!(order(&gpu, None), 132);
    for (z, expected) in [(-5.0, 213), (-1.5, 123), (-20.0, 13)] {
        gpu.set_bounds(&tiles[1..2], Some(Bounds { center: [0.5, 0.5, z], extents: [0.5; 3] }))?;
        assert_eq!(order(&gpu, None), expected);
    }
    Ok(())
}

#[test]
fn depth_lies_along_the_view_in_every_convention() {
    let gpu = Gpu::new();
    let digits = digits(&gpu);
    // All cover the view. The nearest has its centre far to one side, and so is not the nearest to the eye.
    for (digit, x, z) in [(2, 0.0, 0.0), (3, 30.0, 1.0), (1, 0.0, -1.0)] {
        gpu.set_cull_mode(&digits[digit], Some(CullMode::None)).unwrap();
        let size = Mat4::from_scale(vec3(100.0, 100.0, 1.0));
        gpu.add(&gpu.quad, &digits[digit], Mat4::from_translation(vec3(x - 50.0, -50.0, z)) * size);
    }
    for (z, expected) in [(8.0, 123.0), (-8.0, 321.0)] {
        for camera in (Camera { width: 1, height: 1, ..Camera::at(vec3(0.0, 0.0, z)) }).in_every_convention() {
            assert_eq!(gpu.render(&camera).reds(), [expected], "{camera:?}");
        }
    }
}

#[test]
fn thousands_of_mixed_objects_blend_in_the_order_that_arithmetic_gives() -> Result<()> {
    const COLUMNS: u32 = 700;
    let (gpu, mut rng) = (Gpu::new(), fastrand::Rng::with_seed(4));
    let (shaders, meshes) = ([digits(&gpu), digits(&gpu)], [(); 3].map(|()| gpu.quad_with(&[])));
    let add = |rng: &mut fastrand::Rng, column: u32| {
        let digit = rng.usize(1..10);
        let material = &shaders[usize::from(rng.u8(..3) == 0)][digit];
        (gpu.add(rng.choice(&meshes).unwrap(), material, Mat4::IDENTITY), column, digit, 0)
    };
    let mut tiles = Vec::from_iter((0..6 * COLUMNS).map(|tile| add(&mut rng, tile % COLUMNS)));
    for _ in 0..3 {
        // Each bucket keeps some members, so the later rounds patch the list that the first one made.
        for _ in 0..300 {
            let (renderer, column, ..) = tiles.remove(rng.usize(..tiles.len()));
            gpu.destroy_renderers(&[renderer])?;
            tiles.push(add(&mut rng, column));
            let (renderer, .., priority) = &mut tiles[rng.usize(..6 * COLUMNS as usize)];
            *priority = rng.i32(0..=1);
            gpu.set_priority(&[*renderer], *priority)?;
        }
        let mut drawn = Vec::new();
        for &(renderer, column, digit, priority) in &tiles {
            // Some are beyond the far plane, many are equal, and many differ by less than the sort's first passes see.
            let distance = rng.u32(17..40) as f32 / 2.0 + 0.25 + rng.u32(..4) as f32 / 1048576.0;
            gpu.set_transform(
                renderer,
                place(column, 0, distance) * if rng.bool() { mirror() } else { Mat4::IDENTITY },
            )?;
            drawn.extend((distance < 16.0).then_some(((priority, -distance), column, digit)));
        }
        drawn.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap());
        let mut expected = vec![0.0; COLUMNS as usize];
        for (_, column, digit) in drawn {
            expected[column as usize] = expected[column as usize] * 10.0 + digit as f32;
        }
        let tags = [MAIN.into()];
        assert_eq!(
            gpu.row_in_every_mode(COLUMNS, &DrawingSettings::new(&tags), &FilteringSettings::TRANSPARENT),
            expected
        );
    }
    Ok(())
}

#[test]
fn neighbours_share_a_draw_and_equal_submeshes_a_command() {
    let gpu = Gpu::new();
    let ([ours, others], [a, b]) = ([digits(&gpu), digits(&gpu)], [(); 2].map(|()| gpu.quad_with(&[])));
    let far_to_near =
        [(&a, &ours[1]), (&a, &ours[2]), (&b, &ours[3]), (&a, &ours[4]), (&a, &others[5]), (&a, &ours[6])];
    for (at, (mesh, material)) in far_to_near.into_iter().enumerate().rev() {
        gpu.add(mesh, material, place(0, 0, 10.0 - at as f32));
    }
    assert_eq!(gpu.row(1), [123456.0]);
    let Statistics { draw_calls, batches, indirect_commands, set_pass_calls, .. } = gpu.statistics();
    assert_eq!([draw_calls, batches, indirect_commands, set_pass_calls], [3, 3, 5, 3]);
}

#[test]
fn a_recording_serves_again_while_the_order_changes_under_it() -> Result<()> {
    let gpu = Gpu::new();
    let (digits, meshes) = (digits(&gpu), [(); 2].map(|()| gpu.quad_with(&[])));
    let tiles = [1, 2, 3].map(|digit| gpu.add(&meshes[digit % 2], &digits[digit], Mat4::IDENTITY));
    let target = Target::from(&gpu.target("digits", 1, 1, Format::Rgba32f));
    let orders = [([9.0, 8.0, 7.0], 123.0), ([8.0, 7.0, 9.0], 312.0), ([7.0, 30.0, 8.0], 31.0)];
    let mut calls = Vec::new();
    for (distances, expected) in orders.into_iter().cycle().take(24) {
        gpu.set_transforms(&tiles, &distances.map(|distance| place(0, 0, distance)))?;
        gpu.record(|cmd| {
            cmd.set_targets(std::slice::from_ref(&target), None).clear(Clear {
                color: Some([0.0; 4]),
                depth: None,
                stencil: None,
            })
        });
        gpu.draw_all(&Camera::grid(1, 1));
        gpu.send();
        calls.push(gpu.statistics().vulkan_calls);
        assert_eq!(gpu.finish(&target).reds(), [expected]);
    }
    assert!(calls[0] > 20 && calls.iter().filter(|&&calls| calls <= 3).count() >= 16, "{calls:?}");
    Ok(())
}
