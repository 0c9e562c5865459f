//! Occlusion culling: it leaves out what is hidden, and changes no pixel.

use scoria::glam::camera::rh::view::look_at_mat4;
use scoria::glam::{Mat4, Quat, Vec3, vec3};
use scoria::*;

use crate::support::*;

/// Paints with depth Equal, after its own Pre-Z pass.
fn two_pass_shader(gpu: &Gpu) -> Shader {
    let mut paint = Pass::paint();
    paint.state.depth = DepthState::EQUAL;
    gpu.shader(&[Pass { tag: "DepthOnly", ..Pass::depth_only() }, paint])
}

fn part(subset: Subset) -> FilteringSettings {
    FilteringSettings { subset, ..FilteringSettings::default() }
}

fn draw_part(gpu: &Gpu, results: CullingResults, tag: &str, subset: Subset) -> Result<()> {
    gpu.draw_renderers(results, &DrawingSettings::new(&[tag.into()]), &part(subset))
}

/// Draws both phases to the current targets.
fn draw(gpu: &Gpu, view: &View, history: Option<&OcclusionHistory>) -> Result<CullingResults> {
    let results = history.map_or_else(|| gpu.cull(view), |history| gpu.cull_with_history(view, history))?;
    draw_part(gpu, results, "DepthOnly", Subset::Early)?;
    gpu.resolve_occlusion(results)?;
    draw_part(gpu, results, "DepthOnly", Subset::Late)?;
    draw_part(gpu, results, MAIN, Subset::Unoccluded).map(|()| results)
}

/// A frame's picture, and its early, late, unoccluded and whole subsets.
fn frame(gpu: &Gpu, camera: &Camera, history: Option<&OcclusionHistory>) -> Result<(Image, [Vec<Renderer>; 4])> {
    let canvas = gpu.canvas(camera.width, camera.height);
    let results = draw(gpu, &camera.view(), history)?;
    let lists = [Subset::Early, Subset::Late, Subset::Unoccluded, Subset::Frustum]
        .map(|subset| gpu.request_visible_renderers(results, &part(subset)).unwrap());
    Ok((gpu.finish(canvas), lists.map(|list| gpu.read_visible_renderers(&list).unwrap())))
}

/// Covers a grid camera's top left.
fn wall(width: u32, height: u32, distance: f32) -> Mat4 {
    place(0, height - 1, distance) * Mat4::from_scale(vec3(width as f32, height as f32, 1.0))
}

#[test]
fn a_hidden_object_is_dropped_after_a_frame_and_is_back_in_the_frame_that_shows_it() -> Result<()> {
    let gpu = Gpu::new();
    let (shader, history, camera) = (two_pass_shader(&gpu), gpu.create_occlusion_history()?, Camera::grid(32, 32));
    let near = gpu.add(&gpu.quad, &gpu.paint(&shader, 1.0), wall(32, 32, 4.0));
    let far = gpu.add(&gpu.quad, &gpu.paint(&shader, 2.0), place(16, 16, 8.0));
    let (both, subsets) = (vec![near, far], || frame(&gpu, &camera, Some(&history)).unwrap().1);
    assert_eq!(subsets(), [vec![], both.clone(), both.clone(), both.clone()]);
    assert_eq!(subsets(), [both.clone(), vec![], vec![near], both.clone()]);
    assert_eq!(subsets(), [vec![near], vec![], vec![near], both.clone()]);

    gpu.set_transforms(&[near], &[wall(8, 32, 4.0)])?;
    let (image, subsets) = frame(&gpu, &camera, Some(&history))?;
    assert_eq!((image.reds()[16 * 32 + 16], subsets), (2.0, [vec![near], vec![far], both.clone(), both.clone()]));
    assert_eq!(frame(&gpu, &camera, None)?.1, [both.clone(), vec![], both.clone(), both]);
    Ok(())
}

#[test]
fn a_gap_of_one_pixel_in_the_last_row_or_column_shows_what_is_behind() -> Result<()> {
    let gpu = Gpu::new();
    let shader = two_pass_shader(&gpu);
    let [near, far] = [1.0, 2.0].map(|number| gpu.add(&gpu.quad, &gpu.paint(&shader, number), Mat4::IDENTITY));
    for (width, height) in [(1, 1), (3, 5), (65, 17), (1279, 719)] {
        let (camera, history) = (Camera::grid(width, height), gpu.create_occlusion_history()?);
        let whole = wall(width, height, 4.0);
        for shift in [Vec3::NEG_X, Vec3::Y] {
            for (step, cover) in [whole, whole, Mat4::from_translation(shift) * whole].into_iter().enumerate() {
                gpu.set_transforms(&[near, far], &[cover, wall(width, height, 8.0)])?;
                let canvas = gpu.canvas(width, height);
                let results = draw(&gpu, &camera.view(), Some(&history))?;
                let list = gpu.request_visible_renderers(results, &part(Subset::Unoccluded))?;
                let mut cmd = CommandBuffer::new("last pixel");
                let last = cmd.get_temporary("_Last", 1, 1, Format::Rgba32f);
                gpu.execute(cmd.copy_texture(canvas, rect(width as i32 - 1, height as i32 - 1, 1, 1), &last, (0, 0)))?;
                assert_eq!(gpu.finish(last).reds(), [[1.0, 1.0, 2.0][step]], "{width}×{height}");
                // It is known to be hidden before the gap opens.
                assert!(step != 1 || gpu.read_visible_renderers(&list)? == [near]);
            }
        }
    }
    Ok(())
}

#[test]
fn flights_with_cuts_and_moving_walls_show_the_same_pixels() -> Result<()> {
    let gpu = Gpu::new();
    let (mut random, shader) = (fastrand::Rng::with_seed(7), two_pass_shader(&gpu));
    let mut point = |reach: f32| Vec3::from([(); 3].map(|()| (random.f32() * 2.0 - 1.0) * reach));
    let materials: Vec<_> = (1..=12).map(|number| gpu.paint(&shader, number as f32)).collect();
    materials.iter().try_for_each(|material| gpu.set_cull_mode(material, Some(CullMode::None)))?;
    // Far from the origin, where rounding is coarse. Every other square faces along an axis, and so has a flat box.
    let (origin, centred) = (vec3(900.0, -300.0, 2000.0), Mat4::from_translation(vec3(-0.5, -0.5, 0.0)));
    let mut placed = |number: usize| {
        let turn = Quat::from_scaled_axis(point(3.0) * (number % 2) as f32);
        let side = Vec3::splat(if number < 12 { 9.0 } else { 0.4 });
        Mat4::from_scale_rotation_translation(side, turn, origin + point(5.0)) * centred
    };
    let add = |number| gpu.add(&gpu.quad, &materials[number % 12], placed(number));
    let renderers: Vec<_> = (0..700).map(add).collect();
    let walls: Vec<_> = (0..96).map(|step| placed(step % 12)).collect();
    gpu.set_static(&renderers[400..], true)?;

    let (history, mut eye, mut counts) = (gpu.create_occlusion_history()?, Vec3::ZERO, [0; 2]);
    let conventions = Camera::at(Vec3::Z).in_every_convention();
    for (step, wall) in walls.into_iter().enumerate() {
        eye = if step % 8 == 0 { point(9.0) } else { eye + point(0.3) };
        let focus = if step % 32 < 8 { eye.with_z(0.0) } else { Vec3::ZERO };
        let world_to_view = look_at_mat4(origin + eye, origin + focus, Vec3::Y);
        let camera = Camera { world_to_view, ..conventions[step / 8 * 7 % conventions.len()] };
        gpu.set_transforms(&[renderers[step % 12]], &[wall])?;
        gpu.set_batching_mode(MODES[usize::from(step % 11 == 5)])?;
        gpu.set_static_batching((step >= 64).then_some(2.0))?;
        let (image, [.., unoccluded, all]) = frame(&gpu, &camera, Some(&history))?;
        assert!(image == frame(&gpu, &camera, None)?.0, "step {step} differs");
        counts = [counts[0] + unoccluded.len(), counts[1] + all.len()];
    }
    assert!(counts[0] * 4 < counts[1] * 3, "too little was hidden to tell: {counts:?}");
    Ok(())
}

#[test]
fn instances_and_posed_meshes_are_hidden_and_shown_by_their_own_boxes() -> Result<()> {
    let gpu = Gpu::new();
    let (history, camera) = (gpu.create_occlusion_history()?, Camera::grid(32, 8));
    let (white, attributes) = (gpu.standard([1.0; 4]), &[attribute(Semantic::Position, &QUAD)]);
    let skin = Some(SkinDesc { weights_per_vertex: 1, joints: &[0; 4], weights: &[1.0; 4] });
    let desc = MeshDesc {
        vertex_count: 4,
        attributes,
        indices: Some(Indices::U16(&QUAD_INDICES)),
        skin,
        ..Default::default()
    };
    let posed = gpu.add(&gpu.create_mesh(&desc)?, &white, place(4, 4, 8.0));
    gpu.add(&gpu.quad, &white, wall(16, 8, 4.0));
    let (instancer, paint) = (gpu.create_instancer(&InstancerDesc::default())?, gpu.material(Pass::paint()));
    for (shift, expected) in [(0.0, 1.0), (0.0, 0.0), (20.0, 1.0), (0.0, 0.0)] {
        let moved = Mat4::from_translation(Vec3::X * shift);
        gpu.set_bones(&[posed], &[moved])?;
        instancer.begin();
        instancer.submit(&gpu.quad, std::slice::from_ref(&paint), &[moved * place(4, 2, 8.0)], None)?;
        gpu.flush_instancer(&instancer)?;
        // With the wall's depth gone, the instance shows wherever it is drawn.
        let (canvas, results) = (gpu.canvas(32, 8), draw(&gpu, &camera.view(), Some(&history))?);
        gpu.record(|cmd| cmd.clear(Clear::DEPTH));
        draw_part(&gpu, results, MAIN, Subset::Unoccluded)?;
        let list = gpu.request_visible_renderers(results, &part(Subset::Unoccluded))?;
        let drawn = gpu.finish(canvas).reds().iter().sum::<f32>();
        let is_listed = gpu.read_visible_renderers(&list)?.contains(&posed);
        assert_eq!([drawn, is_listed.into()], [expected; 2], "at a shift of {shift}");
    }
    Ok(())
}

#[test]
fn two_viewports_of_a_scaled_target_each_have_their_own_occluders() -> Result<()> {
    let gpu = Gpu::new();
    let shader = two_pass_shader(&gpu);
    gpu.add(&gpu.quad, &gpu.paint(&shader, 1.0), wall(16, 16, 4.0));
    let far = gpu.add(&gpu.quad, &gpu.paint(&shader, 2.0), place(8, 8, 8.0));
    let (histories, mut lists) = ([gpu.create_occlusion_history()?, gpu.create_occlusion_history()?], Vec::new());
    for _ in 0..3 {
        let mut cmd = CommandBuffer::new("targets");
        let [color, depth] = [("_Color", Format::R32f), ("_Depth", Format::Depth)].map(|(name, format)| {
            let desc = TemporaryDesc::new(TemporarySize::Scaled(0.5), format);
            cmd.set_camera_size(64, 32).get_temporary_with(name, &desc)
        });
        gpu.execute(cmd.set_targets(std::slice::from_ref(&color), Some(&depth)))?;
        lists.clear();
        // The second camera starts behind the wall.
        for (history, (x, near)) in histories.iter().zip([(16, 0.0), (0, 6.0)]) {
            gpu.record(|cmd| cmd.set_viewport(rect(x, 0, 16, 16)));
            let results = draw(&gpu, &Camera { near, ..Camera::grid(16, 16) }.view(), Some(history))?;
            lists.push(gpu.request_visible_renderers(results, &part(Subset::Unoccluded))?);
        }
        let reds = gpu.finish(color).reds();
        assert_eq!([reds[8 * 32 + 24], reds[8 * 32 + 8]], [1.0, 2.0]);
    }
    let sees = |list| gpu.read_visible_renderers(list).unwrap().contains(&far);
    assert_eq!([sees(&lists[0]), sees(&lists[1])], [false, true]);
    Ok(())
}

#[test]
fn the_two_halves_of_pre_z_keep_an_equal_pass_and_one_half_does_not() -> Result<()> {
    let gpu = Gpu::new();
    let (mut paint, view) = (Pass::paint().additive(), Camera::grid(1, 1).view());
    paint.state.depth = DepthState::EQUAL;
    let material = gpu.paint(&gpu.shader(&[Pass { tag: "DepthOnly", ..Pass::depth_only() }, paint]), 1.0);
    // Without Pre-Z the far one, which comes first, is shaded too.
    let _renderers = [8.0, 4.0].map(|distance| gpu.add(&gpu.quad, &material, place(0, 0, distance)));
    let canvas = gpu.canvas(1, 1);
    draw(&gpu, &view, Some(&gpu.create_occlusion_history()?))?;
    assert_eq!(gpu.finish(canvas).reds(), [1.0]);

    let (canvas, results) = (gpu.canvas(1, 1), gpu.cull_with_history(&view, &gpu.create_occlusion_history()?)?);
    draw_part(&gpu, results, "DepthOnly", Subset::Early)?;
    draw_part(&gpu, results, MAIN, Subset::Frustum)?;
    assert_eq!(gpu.finish(canvas).reds(), [2.0]);
    Ok(())
}

#[test]
fn what_can_show_while_it_is_hidden_is_drawn() -> Result<()> {
    let gpu = Gpu::new();
    let (history, view) = (gpu.create_occlusion_history()?, Camera::grid(1, 1).view());
    let shader = two_pass_shader(&gpu);
    let wall = gpu.add(&gpu.quad, &gpu.paint(&shader, 1.0), place(0, 0, 4.0));
    gpu.set_layer(&[wall], 1)?;
    gpu.add(&gpu.quad, &gpu.paint(&shader, 2.0), place(0, 0, 8.0));
    let behind = |subset| FilteringSettings { layer_mask: 1, ..part(subset) };
    let (main, depth_only) = (&[MAIN.into()], &["DepthOnly".into()]);
    let shown = |after: &dyn Fn(CullingResults) -> Result<()>| {
        let canvas = gpu.canvas(1, 1);
        draw(&gpu, &view, Some(&history)).and_then(after).map(|()| gpu.finish(canvas).reds()[0])
    };
    (0..2).try_for_each(|_| shown(&|_| Ok(())).map(|red| assert_eq!(red, 1.0)))?;

    let state =
        RenderStateBlock { depth: Some(DepthState { test: DepthTest::Farther, write: false }), ..Default::default() };
    let x_ray = DrawingSettings { state, ..DrawingSettings::new(main) };
    assert_eq!(shown(&|results| gpu.draw_renderers(results, &x_ray, &behind(Subset::Unoccluded)))?, 2.0);

    // After a clear, a Pre-Z pass of what was in sight no longer stands for all.
    let afresh = |results| {
        gpu.record(|cmd| cmd.clear(Clear::DEPTH));
        gpu.draw_renderers(results, &DrawingSettings::new(depth_only), &behind(Subset::Unoccluded))?;
        gpu.draw_renderers(results, &DrawingSettings::new(main), &behind(Subset::Frustum))
    };
    assert_eq!(shown(&afresh)?, 2.0);
    Ok(())
}

#[test]
fn misuse_is_named() -> Result<()> {
    let gpu = Gpu::new();
    let (history, view) = (gpu.create_occlusion_history()?, Camera::grid(4, 4).view());
    // An empty scene is no misuse.
    frame(&gpu, &Camera::grid(4, 4), Some(&history))?;
    gpu.tile(0, &gpu.paint(&two_pass_shader(&gpu), 1.0));
    assert_fails(Gpu::new().cull_with_history(&view, &history), Status::InvalidHandle, "another context");

    let multisampled = TemporaryDesc { samples: 4, ..TemporaryDesc::new(TemporarySize::Fixed(4, 4), Format::Depth) };
    for cause in ["until resolve_occlusion", "resolved already", "replaced the view", "no depth target", "one sample"] {
        let (canvas, results, mut cmd) =
            (gpu.canvas(4, 4), gpu.cull_with_history(&view, &history)?, CommandBuffer::new(""));
        assert_fails(gpu.cull_with_history(&view, &history), Status::InvalidArgument, "each view needs its own");
        let samples = cmd.get_temporary_with("_Samples", &multisampled);
        match cause {
            "until resolve_occlusion" => draw_part(&gpu, results, MAIN, Subset::Late),
            "resolved already" => gpu.resolve_occlusion(results),
            "replaced the view" => gpu.execute(cmd.set_view(Some(&view))),
            "no depth target" => gpu.execute(cmd.set_targets(&[canvas], None)),
            _ => gpu.execute(cmd.set_targets(&[], Some(&samples))),
        }?;
        gpu.resolve_occlusion(results)?;
        assert_fails(gpu.submit(), Status::InvalidCommand, cause);
    }
    assert_eq!(frame(&gpu, &Camera::grid(4, 4), Some(&history))?.0.reds()[0], 1.0);
    Ok(())
}
