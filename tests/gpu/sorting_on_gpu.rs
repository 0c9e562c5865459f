//! Long lists of one state, which the GPU sorts, against arithmetic and against the CPU's sort.

use scoria::glam::{Mat4, Quat, Vec3, vec3};
use scoria::*;

use crate::support::*;

/// A context with no draw count from the GPU sorts on the CPU.
#[track_caller]
fn assert_sorted_on_gpu(gpu: &Gpu, expected: bool) {
    let Statistics { indirect_commands, draw_calls, .. } = gpu.statistics();
    assert_eq!((indirect_commands == 0 && draw_calls == 1), expected && gpu.has_draw_count_or_skips());
}

fn materials(gpu: &Gpu, pass: Pass) -> [Material; 10] {
    let shader = gpu.shader(&[pass]);
    std::array::from_fn(|digit| {
        let material = gpu.paint(&shader, digit as f32);
        gpu.set_material_queue(&material, 3000).unwrap();
        material
    })
}

#[test]
fn the_order_is_that_of_arithmetic_at_any_length() -> Result<()> {
    for count in [1023, 1024, 1025, 5000] {
        let (gpu, mut random, columns) = (Gpu::new(), fastrand::Rng::with_seed(count.into()), count / 5);
        let (digits, meshes) = (materials(&gpu, Pass::append_digit()), [(); 2].map(|()| gpu.quad_with(&[])));
        let tiles = Vec::from_iter((0..count).map(|tile| {
            let digit = random.usize(1..10);
            (gpu.add(&meshes[random.usize(..2)], &digits[digit], Mat4::IDENTITY), tile % columns, digit)
        }));
        // From all in view to none. Many are equal, and many differ in their last bits.
        for (farthest, order) in
            [(31, DepthOrder::BackToFront), (60, DepthOrder::FrontToBack), (1, DepthOrder::BackToFront)]
        {
            let mut drawn = Vec::new();
            for &(renderer, column, digit) in &tiles {
                let steps = if farthest > 1 { random.u32(16..farthest) } else { 40 };
                let distance = steps as f32 / 2.0 + 0.25 + random.u32(..4) as f32 / 1048576.0;
                gpu.set_transform(renderer, place(column, 0, distance))?;
                let key = if order == DepthOrder::BackToFront { -distance } else { distance };
                drawn.extend((distance < 16.0).then_some((key, column as usize, digit as f32)));
            }
            drawn.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut expected = vec![0.0; columns as usize];
            drawn.iter().for_each(|&(_, column, digit)| expected[column] = expected[column] * 10.0 + digit);
            let (tags, sorting) =
                ([MAIN.into()], Some(SortingCriteria { depth: Some(order), ..SortingCriteria::TRANSPARENT }));
            let drawing = DrawingSettings { sorting, ..DrawingSettings::new(&tags) };
            assert_eq!(gpu.row_in_every_mode(columns, &drawing, &FilteringSettings::default()), expected);
            assert_sorted_on_gpu(&gpu, count >= 1024);
        }
    }
    Ok(())
}

#[test]
fn both_sorts_round_alike() -> Result<()> {
    let (gpu, mut random) = (Gpu::new(), fastrand::Rng::with_seed(1));
    let mut pass = Pass { fragment: ("", "tint.rgb, 0.5"), ..Pass::append_digit() };
    pass.state.cull = CullMode::None;
    let (materials, camera) = (materials(&gpu, pass), Camera::at(vec3(3.0, 4.0, 5.0)));
    // Their centres lie in one plane across the view, so that rounding alone decides their order.
    let across = camera.world_to_view.inverse();
    for _ in 0..1500 {
        let [x, y, angle] = [(); 3].map(|()| random.f32() * 6.0 - 3.0);
        let turn = Mat4::from_rotation_translation(Quat::from_rotation_z(angle), vec3(x, y, -7.0));
        gpu.add(&gpu.quad, &materials[random.usize(..10)], across * turn * Mat4::from_scale(Vec3::splat(0.7)));
    }
    for camera in camera.in_every_convention().into_iter().step_by(5) {
        let [on_cpu, on_gpu] = [BatchingMode::Persistent, BatchingMode::Indirect].map(|mode| {
            gpu.set_batching_mode(mode).unwrap();
            gpu.render(&camera)
        });
        assert_sorted_on_gpu(&gpu, true);
        assert!(on_cpu == on_gpu && on_gpu.reds().iter().any(|&red| red > 10.0), "{camera:?}");
    }
    Ok(())
}

#[test]
fn each_camera_filter_and_override_of_a_submit_has_its_own_sort() -> Result<()> {
    let gpu = Gpu::new();
    let digits = materials(&gpu, Pass::append_digit());
    for (column, (digit, distance)) in (0..1100).flat_map(|column| [(column, (1, 3.0)), (column, (2, 9.0))]) {
        gpu.set_layer(&[gpu.add(&gpu.quad, &digits[digit], place(column, 0, distance))], digit as u32)?;
    }
    let (canvas, tags, camera) = (gpu.canvas(2, 1), [MAIN.into()], Camera::grid(2, 1));
    gpu.draw_all(&camera);
    gpu.draw_all(&Camera { near: 5.0, ..camera });
    let drawing = DrawingSettings { override_material: Some((&digits[7], MAIN.into())), ..DrawingSettings::new(&tags) };
    let filter = FilteringSettings { layer_mask: 1 << 1, ..FilteringSettings::default() };
    gpu.draw_renderers(gpu.cull(&camera.view())?, &drawing, &filter)?;
    assert_eq!(gpu.finish(canvas).reds(), [2127.0; 2]);

    gpu.set_priority(&[gpu.add(&gpu.quad, &digits[5], place(0, 0, 12.0))], 1)?;
    assert_eq!(gpu.row(2), [215.0, 21.0]);
    assert_sorted_on_gpu(&gpu, false);
    Ok(())
}
