//! LOD groups. Under a grid camera that is one pixel high, a unit square's screen size is the LOD bias.

use scoria::glam::{Mat4, Vec3, vec3};
use scoria::*;

use crate::support::*;

/// A group of unit squares, each level with a material of its own.
fn squares(gpu: &Gpu, sizes: &[f32], cross_fade: f32) -> Result<Mesh> {
    let level = |(first_material, &screen_size)| LodLevel { mesh: &gpu.quad, screen_size, first_material };
    gpu.create_lod_group(&LodGroupDesc {
        name: "tree",
        levels: &Vec::from_iter((0..).zip(sizes).map(level)),
        cross_fade,
    })
}

/// Materials that add 1, 10 and 100, so that a sum tells which levels were drawn.
fn digits(gpu: &Gpu) -> [Material; 3] {
    let shader = gpu.shader(&[Pass::paint().additive()]);
    [1.0, 10.0, 100.0].map(|number| gpu.paint(&shader, number))
}

/// What a camera sees, which must be the same on the GPU's path, in an exact order and in both per-object modes.
#[track_caller]
fn on_every_path(gpu: &Gpu, camera: &Camera, lod_bias: f32) -> Vec<f32> {
    let paths = [(0, SortingCriteria::OPAQUE), (0, FRONT_TO_BACK), (1, SortingCriteria::OPAQUE), (2, FRONT_TO_BACK)];
    let [first, others @ ..] = paths.map(|(mode, sorting)| {
        gpu.set_batching_mode(MODES[mode]).unwrap();
        let (canvas, tags) = (gpu.canvas(camera.width, camera.height), [MAIN.into()]);
        let drawing = DrawingSettings { sorting: Some(sorting), ..DrawingSettings::new(&tags) };
        let results = gpu.cull(&View { lod_bias, ..camera.view() }).unwrap();
        gpu.draw_renderers(results, &drawing, &FilteringSettings::default()).unwrap();
        gpu.finish(canvas).reds()
    });
    assert!(others.iter().all(|other| *other == first), "the paths differ");
    gpu.set_batching_mode(BatchingMode::Indirect).map(|()| first).unwrap()
}

#[test]
fn a_level_shows_down_to_its_size_and_below_the_last_nothing_does() -> Result<()> {
    let gpu = Gpu::new();
    let (group, materials) = (squares(&gpu, &[0.5, 0.25, 0.125], 0.0)?, digits(&gpu));
    let renderer = gpu.create_renderer(&RendererDesc::new(&group, &materials, place(0, 0, 8.0)))?;
    gpu.tile(1, &materials[0]);
    for (bias, shown) in [(9.0, 1.0), (0.5, 1.0), (0.499, 10.0), (0.25, 10.0), (0.2, 100.0), (0.124, 0.0)] {
        assert_eq!(on_every_path(&gpu, &Camera::grid(2, 1), bias), [shown, 1.0], "at a size of {bias}");
        let results = gpu.cull(&View { lod_bias: bias, ..Camera::grid(2, 1).view() })?;
        let list = gpu.request_visible_renderers(results, &FilteringSettings::default())?;
        gpu.send();
        assert_eq!(gpu.read_visible_renderers(&list)?.contains(&renderer), shown > 0.0);
    }
    Ok(())
}

#[test]
fn the_size_is_the_share_of_the_views_height_in_every_convention_and_at_any_scale() -> Result<()> {
    let (gpu, sizes) = (Gpu::new(), [0.6, 0.35, 0.2]);
    let (group, materials) = (squares(&gpu, &sizes, 0.0)?, digits(&gpu));
    materials.iter().try_for_each(|material| gpu.set_cull_mode(material, Some(CullMode::None)))?;
    let renderer = gpu.create_renderer(&RendererDesc::new(&group, &materials, Mat4::IDENTITY))?;
    let (mut random, mut levels) = (fastrand::Rng::with_seed(3), [0; 4]);
    let eye = vec3(1.0, 2.0, 8.0);
    for camera in Camera::at(eye).in_every_convention() {
        let (scale, center) = (vec3(0.5 + 4.5 * random.f32(), -0.8, 20.0), vec3(random.f32(), 0.0, 2.0 * random.f32()));
        let centred = Mat4::from_translation(center) * Mat4::from_scale(scale);
        gpu.set_transform(renderer, centred * Mat4::from_translation(vec3(-0.5, -0.5, 0.0)))?;
        let height =
            (camera.window[3] - camera.window[2]) * if camera.orthographic { 1.0 } else { eye.distance(center) };
        let level = sizes.iter().position(|&size| scale.x.max(0.8) / height >= size).unwrap_or(3);
        let brightest = gpu.render(&camera).reds().into_iter().fold(0.0, f32::max);
        assert_eq!(brightest, [1.0, 10.0, 100.0, 0.0][level], "{camera:?}");
        levels[level] += 1;
    }
    assert!(!levels.contains(&0), "some level was never tried: {levels:?}");
    Ok(())
}

#[test]
fn a_cross_fade_gives_each_pixel_to_one_level_and_the_coarser_ever_more() -> Result<()> {
    let (gpu, camera) = (Gpu::new(), Camera::grid(64, 64));
    let (group, materials) = (squares(&gpu, &[0.5, 0.1], 0.5)?, digits(&gpu));
    let whole = place(0, 63, 8.0) * Mat4::from_scale(Vec3::splat(64.0));
    gpu.create_renderer(&RendererDesc::new(&group, &materials[..2], whole))?;
    // From the first level to the second, and from that to nothing.
    for (least, fine, coarse) in [(0.5, 1.0, 10.0), (0.1, 10.0, 0.0)] {
        let mut before = vec![fine; 64 * 64];
        for step in 0..=10 {
            let share = step as f32 / 10.0;
            let image = on_every_path(&gpu, &camera, least * (1.501 - 0.502 * share));
            let moves_on = |(&now, &before): (&f32, &f32)| now == coarse || (now, before) == (fine, fine);
            assert!(image.iter().zip(&before).all(moves_on), "step {step} has a hole, an overlap or a flicker");
            // Even a quarter of the picture has its share.
            let given = image[..1024].iter().filter(|&&pixel| pixel == coarse).count() as f32 / 1024.0;
            assert_near([given], [share], 0.05, "the coarser level's share");
            before = image;
        }
    }
    Ok(())
}

/// The levels lie at different depths, so one pixel that the passes disagree on would be a hole.
#[test]
fn pre_z_on_the_gpu_and_an_equal_pass_on_the_cpu_agree_on_thousands_of_fades() -> Result<()> {
    const SIDE: u32 = 96;
    let (gpu, mut random) = (Gpu::new(), fastrand::Rng::with_seed(5));
    let behind = gpu.quad_with(&[]);
    gpu.update_vertices(&behind, 0, 4, &[attribute(Semantic::Position, &QUAD.map(|[x, y, _]| [x, y, -0.5]))])?;
    let levels = [LodLevel::new(&gpu.quad, 0.0125), LodLevel { first_material: 1, ..LodLevel::new(&behind, 0.0) }];
    let group = gpu.create_lod_group(&LodGroupDesc { levels: &levels, cross_fade: 1.0, ..LodGroupDesc::default() })?;
    let mut colour = Pass::paint().additive();
    colour.state.depth = DepthState { test: DepthTest::Equal, write: false };
    let shader = gpu.shader(&[Pass { tag: "Depth", ..Pass::depth_only() }, colour]);
    let materials = [1.0, 10.0].map(|number| gpu.paint(&shader, number));
    for pixel in 0..SIDE * SIDE {
        let stretch = Mat4::from_scale(vec3(1.0, 1.0, 2.0 + 3.0 * random.f32()));
        gpu.create_renderer(&RendererDesc::new(&group, &materials, place(pixel % SIDE, pixel / SIDE, 8.0) * stretch))?;
    }
    let (canvas, results) = (gpu.canvas(SIDE, SIDE), gpu.cull(&Camera::grid(SIDE, SIDE).view())?);
    let (tags, all) = (["Depth".into(), MAIN.into()], FilteringSettings::default());
    gpu.draw_renderers(results, &DrawingSettings::new(&tags[..1]), &all)?;
    let sorted = DrawingSettings { sorting: Some(FRONT_TO_BACK), ..DrawingSettings::new(&tags[1..]) };
    gpu.draw_renderers(results, &sorted, &all)?;
    let image = gpu.finish(canvas).reds();
    let [fine, coarse] = [1.0, 10.0].map(|number| image.iter().filter(|&&pixel| pixel == number).count());
    assert!(fine + coarse == image.len() && fine.min(coarse) > 2000, "{fine} and {coarse} of {}", image.len());
    Ok(())
}

#[test]
fn a_shadow_cull_takes_its_cameras_culling_mask() -> Result<()> {
    let (gpu, view) = (Gpu::new(), Camera::grid(2, 1).view());
    let material = gpu.paint(&gpu.shader(&[Pass::paint()]), 1.0);
    let tiles = [0, 1].map(|column| gpu.tile(column, &material));
    gpu.set_layer(&tiles[1..], 3)?;
    let (canvas, camera) = (gpu.canvas(2, 1), gpu.cull(&view)?);
    gpu.set_culling_mask(camera, 1 << 3)?;
    let casters = gpu.cull_shadows(&view, camera)?;
    gpu.draw_renderers(casters, &DrawingSettings::new(&[MAIN.into()]), &FilteringSettings::default())?;
    assert_eq!(gpu.finish(canvas).reds(), [0.0, 1.0]);
    Ok(())
}

#[test]
fn a_shadow_cull_takes_the_level_that_its_camera_chose() -> Result<()> {
    let gpu = Gpu::new();
    gpu.create_renderer(&RendererDesc::new(&squares(&gpu, &[0.5, 0.25, 0.0], 0.0)?, &digits(&gpu), place(0, 0, 8.0)))?;
    let (light, tags) = (Camera::grid(1, 1).view(), [MAIN.into()]);
    let (canvas, camera) = (gpu.canvas(1, 1), gpu.cull(&Camera::grid(1, 3).view())?);
    for results in [gpu.cull_shadows(&light, camera)?, gpu.cull(&light)?] {
        gpu.draw_renderers(results, &DrawingSettings::new(&tags), &FilteringSettings::default())?;
    }
    assert_eq!(gpu.finish(canvas).reds(), [11.0]);
    assert_fails(gpu.cull_shadows(&light, camera), Status::InvalidHandle, "stale");
    Ok(())
}

#[test]
fn a_posed_crowd_keeps_its_levels_in_one_draw_and_changing_them_uploads_nothing() -> Result<()> {
    let gpu = Gpu::new();
    let skinned = |number: f32| {
        gpu.create_mesh(&MeshDesc {
            vertex_count: 4,
            attributes: &[attribute(Semantic::Position, &QUAD), attribute(Semantic::Uv0, &[[number]; 4])],
            indices: Some(Indices::U16(&QUAD_INDICES)),
            skin: Some(SkinDesc { weights_per_vertex: 1, joints: &[0; 4], weights: &[1.0; 4] }),
            ..MeshDesc::default()
        })
    };
    let meshes = [skinned(1.0)?, skinned(2.0)?];
    let levels = [LodLevel::new(&meshes[0], 1.5), LodLevel::new(&meshes[1], 0.0)];
    let group = gpu.create_lod_group(&LodGroupDesc { levels: &levels, ..LodGroupDesc::default() })?;
    let vertex = (
        "#include \"scoria_skin.glsl\"\nSCORIA_POSITION in vec3 position; SCORIA_UV0 in float level;",
        "vec3 posed = position; scoria_skin(posed); gl_Position = scoria_object_to_clip(posed); value.x = level;",
    );
    let material = gpu.material(Pass { vertex, fragment: ("", "round(value.x)"), ..Pass::paint() });
    // Each stands out of view, and its bone brings it back. The taller ones are twice the size.
    let tall = |column: u32| Mat4::from_scale(vec3(1.0, 1.0 + (column % 2) as f32, 1.0));
    let crowd = [0, 1, 2, 3].map(|column| gpu.add(&group, &material, place(column + 50, 0, 8.0) * tall(column)));
    gpu.set_bones(&crowd, &[Mat4::from_translation(Vec3::X * -50.0); 4])?;
    assert_eq!(gpu.row(4), [2.0, 1.0, 2.0, 1.0]);
    for (lod_bias, shown) in [(2.0, 1.0), (0.5, 2.0)] {
        let (canvas, results) = (gpu.canvas(4, 1), gpu.cull(&View { lod_bias, ..Camera::grid(4, 1).view() })?);
        gpu.draw_renderers(results, &DrawingSettings::new(&[MAIN.into()]), &FilteringSettings::default())?;
        assert_eq!(gpu.finish(canvas).reds(), [shown; 4]);
        assert_eq!((gpu.statistics().draw_calls, gpu.statistics().upload_bytes), (1, 0));
    }

    // The posed box follows a level's positions. Here they alone bring the renderer back into view.
    gpu.update_vertices(&meshes[0], 0, 4, &[attribute(Semantic::Position, &QUAD.map(|[x, y, z]| [x - 20.0, y, z]))])?;
    gpu.set_transform(crowd[2], place(72, 0, 8.0))?;
    assert_eq!(gpu.row(4), [0.0, 0.0, 1.0, 0.0]);
    Ok(())
}

#[test]
fn instancers_mirroring_overrides_and_static_batching_keep_the_level() -> Result<()> {
    let (gpu, camera) = (Gpu::new(), Camera::grid(3, 1));
    let (group, materials) = (squares(&gpu, &[0.5, 0.25, 0.125], 0.25)?, digits(&gpu));
    let instancer = gpu.create_instancer(&InstancerDesc::default())?;
    instancer.submit(&group, &materials, &[place(0, 0, 8.0)], None)?;
    gpu.flush_instancer(&instancer)?;
    let desc = RendererDesc { is_static: true, ..RendererDesc::new(&group, &materials, place(1, 0, 8.0)) };
    let renderers = gpu.create_renderers(&[desc; 2])?;
    gpu.set_static_batching(Some(16.0))?;
    gpu.set_transform(renderers[1], place(2, 0, 8.0) * mirror())?;
    assert_eq!([1.0, 0.4].map(|bias| on_every_path(&gpu, &camera, bias)), [[1.0; 3], [10.0; 3]]);
    let (tags, other) = ([MAIN.into()], Some((&materials[2], MAIN.into())));
    let drawing = DrawingSettings { override_material: other, ..DrawingSettings::new(&tags) };
    assert_eq!(gpu.row_in_every_mode(3, &drawing, &FilteringSettings::default()), [100.0; 3]);
    Ok(())
}

#[test]
fn levels_share_materials_and_follow_their_meshes_which_they_keep_alive() -> Result<()> {
    let (gpu, camera) = (Gpu::new(), Camera::grid(2, 1));
    let coloured = gpu.quad_with(&[attribute(Semantic::Color, &[[1.0; 4]; 4])]);
    let levels = [LodLevel::new(&gpu.quad, 0.75), LodLevel::new(&coloured, 0.25)];
    let group = gpu.create_lod_group(&LodGroupDesc { levels: &levels, ..LodGroupDesc::default() })?;
    let materials = digits(&gpu);
    let renderer = gpu.add(&group, &materials[0], place(0, 0, 8.0));
    gpu.set_material(&[renderer], 0, &materials[1])?;
    assert_eq!([1.0, 0.5].map(|bias| on_every_path(&gpu, &camera, bias)), [[10.0, 0.0]; 2]);

    // The coarse level moves aside, which doubles the group's size.
    gpu.update_vertices(&coloured, 0, 4, &[attribute(Semantic::Position, &QUAD.map(|[x, y, z]| [x + 1.0, y, z]))])?;
    drop((coloured, group));
    assert_eq!([0.5, 0.25].map(|bias| on_every_path(&gpu, &camera, bias)), [[10.0, 0.0], [0.0, 10.0]]);
    gpu.set_mesh(&[renderer], &gpu.quad, &materials[2..])?;
    assert_eq!(on_every_path(&gpu, &camera, 0.01), [100.0, 0.0]);
    Ok(())
}

#[test]
fn a_faulty_group_and_a_group_in_place_of_geometry_are_refused() -> Result<()> {
    use Status::{InvalidArgument, InvalidHandle, LimitExceeded};
    let (gpu, other) = (Gpu::new(), Gpu::new());
    let most: Vec<_> = (0..=gpu.limits().lod_levels).rev().map(|size| size as f32).collect();
    let group = squares(&gpu, &most[1..], 0.0)?;
    assert_fails(squares(&gpu, &most, 0.0), LimitExceeded, "it has 9 levels; the limit is 8");
    assert_fails(squares(&gpu, &[], 0.0), InvalidArgument, "LOD group \"tree\": it has no levels");
    for sizes in [[0.2, 0.5], [0.2, 0.2], [0.2, -0.1], [0.2, f32::NAN]] {
        assert_fails(squares(&gpu, &sizes, 0.0), InvalidArgument, "level 1: its screen size");
    }
    assert_fails(squares(&gpu, &[0.5], f32::NAN), InvalidArgument, "cross-fade");
    let of = |level| gpu.create_lod_group(&LodGroupDesc { levels: &[level], ..LodGroupDesc::default() });
    assert_fails(of(LodLevel::new(&group, 0.0)), InvalidArgument, "is a LOD group");
    assert_fails(of(LodLevel::new(&other.quad, 0.0)), InvalidHandle, "another context");
    assert_fails(
        of(LodLevel { first_material: 1, ..LodLevel::new(&gpu.quad, 0.0) }),
        InvalidArgument,
        "no level uses 0",
    );

    let materials = digits(&gpu);
    let desc = RendererDesc::new(&group, &materials, Mat4::IDENTITY);
    assert_fails(gpu.create_renderer(&desc), InvalidArgument, "8 material slots, but 3 materials");
    assert_fails(gpu.update_indices(&group, 0, Indices::U32(&[])), InvalidArgument, "is a LOD group");
    assert_fails(gpu.update_vertices(&group, 0, 0, &[]), InvalidArgument, "is a LOD group");
    assert_fails(gpu.cull(&View { lod_bias: 0.0, ..View::default() }), InvalidArgument, "LOD bias");
    gpu.rejects("is a LOD group", |cmd| cmd.draw_mesh(&group, 0, &DrawDesc::new(&materials[0], MAIN, Mat4::IDENTITY)));
    Ok(())
}
