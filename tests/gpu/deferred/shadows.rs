//! The sun's shadows, against the geometry.

use super::*;

/// A white wall at Z = 0 under a slanted sun, and a square of side 4 that floats before it and is not seen.
pub(super) fn shaded_wall(sun: Vec3, height: f32) -> Studio {
    let mut studio = Studio::new(48, 32);
    let white = studio.gpu.standard([1.0; 4]);
    studio.pipeline.set_environment(&Environment { sun_direction: sun.into(), sun_color: [3.0; 3], ..DARK }).unwrap();
    studio.add(&white, 0, square(400.0, 0.0));
    let above_origin = Mat4::from_translation(sun / sun.z * height);
    let caster = studio.add(&white, 1, above_origin * square(4.0, 0.0));
    studio.gpu.set_shadow_casting(&[caster], ShadowCasting::Only).unwrap();
    studio
}

/// Away from its edge, the shadow is the square about the origin, and all else is as lit as without shadows.
#[track_caller]
pub(super) fn assert_shadow(studio: &mut Studio, camera: &Camera, blur: f32) {
    let lit = studio.render(&[deferred::Camera { shadows: false, ..studio.camera(camera) }]).reds();
    let mut counts = [0; 2];
    for (pixel, red) in studio.render(&[studio.camera(camera)]).reds().into_iter().enumerate() {
        let point = seen_at(camera, pixel, 0.0).0;
        let outside = point.abs().max_element() - 2.0;
        if outside.abs() > blur && lit[pixel] > 0.0 {
            assert_eq!(red, if outside > 0.0 { lit[pixel] } else { 0.0 }, "at {point}, in {camera:?}");
            counts[usize::from(outside > 0.0)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 10), "{counts:?}");
}

#[test]
fn a_shadow_falls_where_the_geometry_says_in_every_convention() {
    let mut studio = shaded_wall(vec3(0.5, 0.3, -1.0), 3.0);
    for (number, camera) in slanted_cameras().enumerate() {
        let shadow_cascades = [4, 1, 2, 3, 4][number];
        studio.set_asset(PipelineAsset { shadow_cascades, shadow_distance: 25.0, shadow_size: 512, ..plain() });
        assert_shadow(&mut studio, &camera, 0.4);
    }
}

#[test]
fn a_lod_group_casts_the_level_that_the_camera_chooses() -> Result<()> {
    let (mut studio, camera) = (shaded_wall(-Vec3::Z, 3.0), slanted_cameras().next().unwrap());
    // The group is about as high as the camera's view, and far smaller than the one cascade, which would choose the
    // coarse level. That would darken all round the square.
    studio.set_asset(PipelineAsset { shadow_cascades: 1, shadow_size: 512, ..plain() });
    let (fine, materials) = (studio.gpu.quad_with(&[]), [studio.gpu.standard([1.0; 4])]);
    let middle = QUAD.map(|corner| corner.map(|place| 0.4 + place / 5.0));
    studio.gpu.update_vertices(&fine, 0, 4, &[attribute(Semantic::Position, &middle)])?;
    let levels = [LodLevel::new(&fine, 0.5), LodLevel::new(&studio.gpu.quad, 0.0)];
    let group = studio.gpu.create_lod_group(&LodGroupDesc { levels: &levels, ..LodGroupDesc::default() })?;
    let desc = RendererDesc::new(&group, &materials, square(8.0, 2.0));
    studio.gpu.create_renderer(&RendererDesc { shadows: ShadowCasting::Only, ..desc })?;
    assert_shadow(&mut studio, &camera, 0.4);

    let far_sighted = deferred::Camera::new(View { lod_bias: 0.1, ..camera.view() }, &studio.target);
    let [fine, coarse] = [studio.camera(&camera), far_sighted]
        .map(|camera| studio.render(&[camera]).reds().iter().filter(|&&red| red == 0.0).count());
    assert!(coarse > 2 * fine, "{fine} pixels are dark, and {coarse} with a low bias");
    Ok(())
}

#[test]
fn a_mirrored_camera_sees_the_same_shadow() {
    let (mut studio, camera) = (shaded_wall(vec3(0.5, 0.3, -1.0), 3.0), slanted_cameras().next().unwrap());
    let world_to_view = Mat4::from_scale(vec3(-1.0, 1.0, 1.0)) * camera.world_to_view;
    assert_shadow(&mut studio, &Camera { world_to_view, front_face: Winding::Clockwise, ..camera }, 0.6);
}

#[test]
fn a_low_sun_leaves_no_acne_and_a_far_caster_still_counts() {
    let mut studio = shaded_wall(vec3(1.0, 0.2, -0.25), 100.0);
    studio.set_asset(PipelineAsset { shadow_size: 1024, ..plain() });
    assert_shadow(&mut studio, &slanted_cameras().next().unwrap(), 0.6);
}

#[test]
fn hidden_layers_and_an_asset_without_cascades_cast_none() {
    let (mut studio, camera) = (shaded_wall(-Vec3::Z, 3.0), slanted_cameras().next().unwrap());
    let is_all_lit = |image: Image| image.reds().iter().all(|&red| red > 0.5);
    assert!(!is_all_lit(studio.render(&[studio.camera(&camera)])));
    assert!(is_all_lit(studio.render(&[deferred::Camera { layer_mask: 1, ..studio.camera(&camera) }])));
    studio.load("shadow_cascades = 0");
    assert!(is_all_lit(studio.render(&[studio.camera(&camera)])));
}

#[test]
fn the_edge_of_a_shadow_stays_put_as_the_camera_moves() {
    let mut studio = shaded_wall(vec3(0.5, 0.3, -1.0), 3.0);
    studio.set_asset(PipelineAsset { shadow_size: 64, shadow_cascades: 1, ..plain() });
    // Each step is one pixel, which is no whole number of the shadow's texels.
    let [still, moved] = [0.0, 0.25].map(|step| {
        let world_to_view = Mat4::from_translation(vec3(-step, 0.0, -8.0));
        let camera = Camera { world_to_view, window: [-6.0, 6.0, -4.0, 4.0], ..Camera::grid(48, 32) };
        studio.render(&[studio.camera(&camera)]).reds()
    });
    let levels = std::collections::BTreeSet::from_iter(still.iter().map(|red| red.to_bits()));
    assert!(levels.len() > 10, "the edge must be soft, not in steps");
    for (still, moved) in still.chunks(48).zip(moved.chunks(48)) {
        assert_near(&still[1..], &moved[..47], 0.01, "a row");
    }
}

#[test]
fn an_orthographic_camera_that_sees_far_behind_itself_has_shadows() {
    let mut studio = shaded_wall(vec3(0.5, 0.3, -1.0), 3.0);
    let camera = slanted_cameras().find(|camera| camera.orthographic).unwrap();
    assert_shadow(&mut studio, &Camera { near: -1000.0, far: 1000.0, ..camera }, 0.8);
}

#[test]
fn a_slanted_near_plane_changes_neither_shadows_nor_lights_nor_sky() -> Result<()> {
    let mut studio = shaded_wall(vec3(0.5, 0.3, -1.0), 3.0);
    let lamp = deferred::Light { position: [1.0, 1.0, 1.0], range: 3.0, ..Default::default() };
    studio.pipeline.set_lights(&studio.gpu, &[lamp])?;
    let faces: Vec<_> = (0..6 * 16).map(|texel| [texel as f32 / 96.0; 4]).collect();
    let desc =
        TextureDesc { kind: TextureKind::Cube, ..flat_texture(Format::Rgba32f, 4, 4, bytemuck::cast_slice(&faces)) };
    studio.pipeline.set_sky(&studio.gpu, Some(&studio.gpu.create_texture(&desc)?))?;
    let camera =
        Camera { near: 0.01, far: f32::INFINITY, window: [-0.6, 0.6, -0.9, -0.1], ..Camera::at(vec3(0.0, 4.0, 9.0)) };
    let plain = View { view: Mat4::from_translation(vec3(0.0, -4.0, -9.0)), ..camera.view().normalized()? };
    // As a lake's mirror does, each keeps what lies below a plane that runs under the eye, along its axis or nearly.
    for (tilt, layer_mask) in [(0.0, u32::MAX), (0.02, u32::MAX), (-0.02, u32::MAX), (0.0, 0)] {
        let mut rows = plain.projection.transpose();
        rows.z_axis = rows.w_axis + 0.5 * glam::vec4(0.0, 1.0, tilt, 0.5);
        let [expected, found] = [plain.projection, rows.transpose()].map(|projection| {
            studio
                .render(&[deferred::Camera { view: View { projection, ..plain }, layer_mask, ..studio.grid() }])
                .reds()
        });
        let differing =
            found.iter().zip(&expected).filter(|(found, expected)| (*found - *expected).abs() > 0.1).count();
        assert!(differing < 30, "{differing} pixels differ at a tilt of {tilt}, more than a shadow's edge");
    }
    Ok(())
}

#[test]
fn a_normal_that_leans_from_its_surface_causes_no_acne() -> Result<()> {
    let (mut studio, sun) = (Studio::new(48, 32), vec3(1.0, 0.0, -0.6).normalize());
    studio.pipeline.set_environment(&Environment { sun_direction: sun.into(), sun_color: [3.0; 3], ..DARK })?;
    let wall = studio.gpu.quad_with(&[attribute(Semantic::Normal, &[(-sun).to_array(); 4])]);
    let placed = Mat4::from_translation(vec3(-50.0, -50.0, 0.0)) * Mat4::from_scale(Vec3::splat(100.0));
    studio.gpu.add(&wall, &studio.gpu.standard([1.0; 4]), placed);
    let camera = studio.camera(&slanted_cameras().next().unwrap());
    let lit = studio.render(&[deferred::Camera { shadows: false, ..camera.clone() }]).reds();
    assert!(lit.iter().all(|&red| red > 0.5));
    assert_near(studio.render(&[camera]).reds(), lit, 0.01, "the wall");
    Ok(())
}

/// The six faces of a box about the origin, which face out, or with `side` -1 in.
fn add_box(studio: &Studio, material: &Material, half: Vec3, side: f32) {
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let [normal, across, up] = [0, 1, 2].map(|step| Vec3::AXES[(axis + step) % 3]);
        let frame = glam::Mat3::from_cols(across * sign * side, up, normal * sign * side);
        let face = Mat4::from_translation(normal * sign) * Mat4::from_mat3(frame) * square(2.0, 0.0);
        studio.add(material, 0, Mat4::from_scale(half) * face);
    }
}

#[test]
fn no_sun_comes_through_the_walls_of_a_closed_hall() -> Result<()> {
    let (mut studio, inside) = (Studio::new(192, 128), vec3(3.0, 2.0, 15.0));
    let white = studio.gpu.standard([1.0; 4]);
    studio.gpu.set_keyword(&white, "_FLAT_NORMALS_ON", true)?;
    add_box(&studio, &white, inside, -1.0);
    add_box(&studio, &white, inside + 0.1, 1.0);
    let camera = Camera { width: 192, height: 128, near: 0.5, far: 200.0, ..Camera::at(vec3(0.5, 0.2, 14.0)) };
    for sun in [vec3(0.5, -1.0, 0.3), vec3(-1.0, -0.3, -0.6), vec3(0.2, -0.7, -1.0), vec3(0.9, -1.0, 0.05)] {
        let environment = Environment { sun_direction: sun.into(), sun_color: [3.0; 3], ..DARK };
        studio.pipeline.set_environment(&environment)?;
        let [by_default, with_much_bias] = [PipelineAsset::default().shadow_depth_bias, 8.0].map(|shadow_depth_bias| {
            studio.set_asset(PipelineAsset { shadow_size: 1024, shadow_depth_bias, ..plain() });
            studio.render(&[studio.camera(&camera)]).reds().iter().filter(|&&red| red > 0.01).count()
        });
        assert!(by_default == 0 && with_much_bias > 50, "under {sun}, {by_default} and {with_much_bias} are lit");
    }
    Ok(())
}

#[test]
fn the_sunny_foot_of_a_wall_is_not_shaded() -> Result<()> {
    let mut studio = Studio::new(96, 64);
    let white = studio.gpu.standard([1.0; 4]);
    studio.gpu.set_keyword(&white, "_FLAT_NORMALS_ON", true)?;
    studio.add(&white, 0, square(40.0, 0.0));
    add_box(&studio, &white, vec3(20.0, 0.5, 20.0), 1.0);
    studio.pipeline.set_environment(&Environment { sun_direction: [0.3, 0.8, -1.0], sun_color: [3.0; 3], ..DARK })?;
    let camera = studio.camera(&Camera::at(vec3(1.0, -6.0, 6.0)));
    let lit = studio.render(&[deferred::Camera { shadows: false, ..camera.clone() }]).reds();
    assert!(lit.iter().all(|&red| red > 0.5));
    assert_near(studio.render(&[camera]).reds(), lit, 0.05, "the crease");
    Ok(())
}
