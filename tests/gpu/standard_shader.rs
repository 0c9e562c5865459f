//! Every channel of the standard shader's GBuffer, against arithmetic.

use std::f32::consts::{FRAC_PI_2, PI};

use scoria::glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles, vec2, vec3};
use scoria::*;

use crate::reference::between;
use crate::support::*;

const BYTE: f32 = 1.0 / 255.0;
const WHITE: [f32; 4] = [1.0; 4];
const MAPS: [&str; 5] = ["_BaseMap", "_NormalMap", "_MetallicRoughnessMap", "_OcclusionMap", "_EmissionMap"];

fn set_map(gpu: &Gpu, material: &Material, name: &str, side: u32, texels: &[Vec4]) -> Result<()> {
    let map = gpu.create_texture(&flat_texture(Format::Rgba32f, side, side, bytemuck::cast_slice(texels)))?;
    gpu.set_texture(material, name, &map, Some(Sampler::new(Filter::Nearest, Wrap::Repeat)))
}

/// The depths that the shadow caster pass gives the first `count` tiles.
fn shadows(gpu: &Gpu, count: u32) -> Vec<f32> {
    let shadows = gpu.target("shadows", count, 1, Format::Depth);
    gpu.record(|cmd| cmd.set_targets(&[], Some(&(&shadows).into())).clear(Clear::DEPTH));
    gpu.draw(&Camera::grid(count, 1), &["ShadowCaster"], &FilteringSettings::default());
    gpu.finish(&shadows).reds()
}

/// The tangent-space normal that a map's texel stands for, as glTF defines it.
fn unpack_normal(texel: Vec4, scale: f32) -> Vec3 {
    ((texel.xyz() * 2.0 - 1.0) * vec3(scale, scale, 1.0)).normalize()
}

#[track_caller]
fn assert_normal(gbuffer: &GBuffer, pixel: usize, expected: Vec3) {
    assert_near(gbuffer.world_normal(pixel).to_array(), expected.to_array(), 0.006, &format!("normal {pixel}"));
}

/// Turns the unit square about its middle.
fn about_middle(turn: Mat4) -> Mat4 {
    let middle = vec3(0.5, 0.5, 0.0);
    Mat4::from_translation(middle) * turn * Mat4::from_translation(-middle)
}

#[test]
fn a_new_material_is_a_white_half_rough_lit_surface() -> Result<()> {
    let gpu = Gpu::new();
    gpu.tile(0, &gpu.create_material(&gpu.standard_shader()?, "new")?);
    let gbuffer = gpu.gbuffer(Camera::grid(2, 1));
    assert_eq!(gbuffer.albedo.texels, [Vec4::ONE, Vec4::ZERO]);
    assert_normal(&gbuffer, 0, Vec3::Z);
    assert_eq!(gbuffer.normal.texels[0].w, 0.0);
    assert_near(gbuffer.surface.texels[0].to_array(), [0.5, 0.0, 1.0, 0.0], BYTE, "surface");
    assert_eq!(gbuffer.emission.texels[0].xyz(), Vec3::ZERO);
    assert_eq!(gbuffer.depth.reds(), [0.5, 0.0]);
    Ok(())
}

#[test]
fn shading_model_and_unlit_have_channels_of_their_own() -> Result<()> {
    let gpu = Gpu::new();
    for case in 0..8 {
        let material = gpu.standard(WHITE);
        gpu.set_value(&material, "_ShadingModel", case % 4)?;
        gpu.set_value(&material, "_Unlit", case / 4)?;
        gpu.tile(case as u32, &material);
    }
    let gbuffer = gpu.gbuffer(Camera::grid(8, 1));
    for case in 0..8 {
        let stored = ((gbuffer.normal.texels[case].w * 3.0).round(), gbuffer.surface.texels[case].w);
        assert_eq!(stored, ((case % 4) as f32, (case / 4) as f32));
    }
    Ok(())
}

#[test]
fn each_map_is_read_through_its_own_uv_set_and_transform_and_scaled_by_its_factor() -> Result<()> {
    let gpu = Gpu::new();
    let (uvs, color) = ([vec2(0.13, 0.37), vec2(0.66, 0.91)], [0.9, 0.5, 1.0, 1.0]);
    let [uv0, uv1] = uvs.map(|uv| [uv.to_array(); 4]);
    let colors = [color; 4];
    let mesh = gpu.quad_with(&[
        attribute(Semantic::Uv0, &uv0),
        attribute(Semantic::Uv1, &uv1),
        attribute(Semantic::Color, &colors),
    ]);
    let (base, emission) = (Vec4::new(0.8, 0.6, 0.4, 1.0), vec3(8.0, 2.0, 0.5));
    let material = gpu.standard(base.into());
    gpu.set_value(&material, "_EmissionColor", emission)?;
    for (name, value) in [("_Roughness", 0.7), ("_Metallic", 0.9), ("_OcclusionStrength", 0.6), ("_NormalScale", 1.5)] {
        gpu.set_value(&material, name, value)?;
    }
    gpu.add(&mesh, &material, place(0, 0, 8.0));

    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..8 {
        let mut sampled = Vec::new();
        for map in MAPS {
            let texels: Vec<_> =
                (0..16).map(|_| Vec4::from([0.2, 0.2, 0.6, 0.2].map(|least| between(&mut rng, least, 0.9)))).collect();
            set_map(&gpu, &material, map, 4, &texels)?;
            // The offset is chosen to land in the middle of one texel. A rotation is anticlockwise with V down.
            let (set, scale, angle) = (rng.usize(..2), vec2(1.0 + rng.f32(), 3.0 - rng.f32()), rng.f32() * 2.0 * PI);
            let (column, row) = (rng.usize(..4), rng.usize(..4));
            let middle = (vec2(column as f32, row as f32) + 0.5) / 4.0;
            let offset = middle - Vec2::from_angle(-angle).rotate(uvs[set] * scale);
            gpu.set_value(&material, &*format!("{map}_UVSet"), set as i32)?;
            gpu.set_value(&material, &*format!("{map}_Rotation"), angle)?;
            gpu.set_value(&material, &*format!("{map}_ST"), [scale.x, scale.y, offset.x, offset.y])?;
            sampled.push(texels[row * 4 + column]);
        }
        let gbuffer = gpu.gbuffer(Camera::grid(1, 1));
        let albedo = (base * sampled[0] * Vec4::from(color)).with_w(1.0);
        assert_near(gbuffer.albedo.texels[0].to_array(), albedo.to_array(), 2.0 * BYTE, "albedo");
        assert_normal(&gbuffer, 0, unpack_normal(sampled[1], 1.5));
        let surface = [0.7 * sampled[2].y, 0.9 * sampled[2].z, 0.4 + 0.6 * sampled[3].x, 0.0];
        assert_near(gbuffer.surface.texels[0].to_array(), surface, BYTE, "surface");
        let share = gbuffer.emission.texels[0].xyz() / (emission * sampled[4].xyz());
        assert_near(share.to_array(), [1.0; 3], 1.0 / 32.0, "emission over its expected value");
    }
    Ok(())
}

#[test]
fn a_mirrored_object_shows_its_outside_in_the_frame_in_which_it_flips() -> Result<()> {
    let gpu = Gpu::new();
    let material = gpu.standard(WHITE);
    let [_, flipper] = [0, 1].map(|column| gpu.tile(column, &material));
    // Whether the square still faces the camera.
    let cases = [([-1.0, 1.0, 1.0], true), ([-1.0, -1.0, 1.0], true), ([1.0, 1.0, -1.0], false), ([1.0; 3], true)];
    for ((scale, faces_camera), mode) in cases.into_iter().flat_map(|case| DepthMode::ALL.map(|mode| (case, mode))) {
        gpu.set_transform(flipper, place(1, 0, 8.0) * about_middle(Mat4::from_scale(scale.into())))?;
        let gbuffer = gpu.gbuffer(Shot { mode, ..Camera::grid(2, 1).into() });
        assert_eq!(gbuffer.depth.reds(), [0.5, if faces_camera { 0.5 } else { 0.0 }], "{scale:?}, {mode:?}");
        assert_eq!(gbuffer.covered_pixels(), 1 + usize::from(faces_camera), "{scale:?}, {mode:?}");
        (0..gbuffer.covered_pixels()).for_each(|pixel| assert_normal(&gbuffer, pixel, Vec3::Z));
        assert_eq!(shadows(&gpu, 2), gbuffer.depth.reds(), "{scale:?}");
    }
    Ok(())
}

#[test]
fn a_stretched_object_or_instance_has_the_normal_of_its_stretched_surface() -> Result<()> {
    let gpu = Gpu::new();
    let slope = Mat4::from_scale(vec3(4.0, 1.0, 0.5)) * Mat4::from_rotation_y(FRAC_PI_2 / 2.0);
    let mesh = gpu.quad_with(&[attribute(Semantic::Normal, &[[0.0, 0.0, 1.0]; 4])]);
    let (materials, instancer) = ([gpu.standard(WHITE)], gpu.create_instancer(&InstancerDesc::default())?);
    let [first, second, third] = [0, 1, 2].map(|row| place(0, row, 8.0) * about_middle(slope));
    gpu.add(&gpu.quad, &materials[0], first);
    gpu.add(&mesh, &materials[0], second);
    instancer.submit(&mesh, &materials, &[third], None)?;
    gpu.flush_instancer(&instancer)?;
    let normal = slope.transform_vector3(Vec3::X).cross(slope.transform_vector3(Vec3::Y)).normalize();
    let gbuffer = gpu.gbuffer(Camera::grid(1, 3));
    (0..3).for_each(|pixel| assert_normal(&gbuffer, pixel, normal));
    Ok(())
}

#[test]
fn flat_normals_are_those_of_the_face_on_either_side_and_in_every_convention() -> Result<()> {
    let gpu = Gpu::new();
    let material = gpu.standard(WHITE);
    gpu.set_keyword(&material, "_FLAT_NORMALS_ON", true)?;
    gpu.set_cull_mode(&material, Some(CullMode::None))?;
    let mesh = gpu.quad_with(&[attribute(Semantic::Normal, &[[1.0, 0.0, 0.0]; 4])]);
    let tilt = Mat4::from_rotation_y(0.4) * Mat4::from_rotation_x(0.3);
    gpu.add(
        &mesh,
        &material,
        tilt * Mat4::from_scale(Vec3::splat(4.0)) * Mat4::from_translation(vec3(-0.5, -0.5, 0.0)),
    );
    for side in [1.0, -1.0] {
        let plain = Camera::at(Vec3::Z * 8.0 * side);
        let mirrored = Camera { world_to_view: Mat4::from_scale(vec3(-1.0, 1.0, 1.0)) * plain.world_to_view, ..plain };
        for camera in plain.in_every_convention().into_iter().chain([mirrored]) {
            let gbuffer = gpu.gbuffer(camera);
            let covered = gbuffer.albedo.texels.iter().position(|texel| texel.w == 1.0).unwrap();
            assert_normal(&gbuffer, covered, tilt.z_axis.xyz() * side);
        }
    }
    Ok(())
}

#[test]
fn a_mesh_without_normals_has_those_of_its_faces_even_when_merged() -> Result<()> {
    let corners = [vec3(0.0, 0.0, 0.0), vec3(2.0, 0.0, -1.0), vec3(0.0, 2.0, 0.5)];
    let positions = corners.map(<[f32; 3]>::from);
    for is_static in [false, true] {
        let gpu = Gpu::new();
        gpu.set_static_batching(Some(100.0))?;
        let attributes = &[attribute(Semantic::Position, &positions)];
        let mesh = gpu.create_mesh(&MeshDesc { vertex_count: 3, attributes, ..MeshDesc::default() })?;
        let material = gpu.standard(WHITE);
        let renderers = [0, 2].map(|column| gpu.add(&mesh, &material, place(column, 0, 8.0)));
        gpu.set_static(&renderers, is_static)?;
        let gbuffer = gpu.gbuffer(Camera::grid(4, 1));
        for pixel in [0, 2] {
            assert_normal(&gbuffer, pixel, corners[1].cross(corners[2]).normalize());
        }
    }
    Ok(())
}

#[test]
fn a_line_without_normals_looks_at_the_eye() -> Result<()> {
    let gpu = Gpu::new();
    let attributes = &[attribute(Semantic::Position, &[[-0.3, -0.2, 0.1], [0.3, 0.2, -0.1]])];
    let desc = MeshDesc { vertex_count: 2, attributes, topology: Topology::Lines, ..MeshDesc::default() };
    gpu.add(&gpu.create_mesh(&desc)?, &gpu.standard(WHITE), Mat4::IDENTITY);
    let gbuffer = gpu.gbuffer(Camera::at(Vec3::Z * -8.0));
    let covered = Vec::from_iter((0..).zip(&gbuffer.albedo.texels).filter(|(_, texel)| texel.w == 1.0));
    assert!(!covered.is_empty());
    for (pixel, _) in covered {
        assert_near(gbuffer.world_normal(pixel).to_array(), [0.0, 0.0, -1.0], 0.06, "the normal");
    }
    Ok(())
}

#[test]
fn a_normal_map_follows_mirroring_and_the_tangent_s_sign_and_is_reversed_on_back_faces() -> Result<()> {
    let gpu = Gpu::new();
    let (material, texel) = (gpu.standard(WHITE), Vec4::new(0.8, 0.3, 1.0, 1.0));
    set_map(&gpu, &material, "_NormalMap", 1, &[texel])?;
    gpu.set_cull_mode(&material, Some(CullMode::None))?;
    let (half_turn, quarter_turn) = (Mat4::from_rotation_y(PI), Mat4::from_rotation_z(FRAC_PI_2));
    let turns = [Mat4::IDENTITY, about_middle(quarter_turn), about_middle(half_turn)];
    let mut expected = Vec::new();
    for sign in [1.0, -1.0] {
        let mesh = gpu.quad_with(&[attribute(Semantic::Tangent, &[[1.0, 0.0, 0.0, sign]; 4])]);
        for transform in turns.into_iter().flat_map(|turn| [turn, turn * mirror()]) {
            gpu.add(&mesh, &material, place(expected.len() as u32, 0, 8.0) * transform);
            // None of these transforms stretches, so a normal moves like any other vector.
            let normal = transform.transform_vector3(unpack_normal(texel, 1.0) * vec3(1.0, sign, 1.0));
            expected.push(normal * normal.z.signum());
        }
    }
    let gbuffer = gpu.gbuffer(Camera::grid(expected.len() as u32, 1));
    expected.into_iter().enumerate().for_each(|(pixel, normal)| assert_normal(&gbuffer, pixel, normal));
    Ok(())
}

#[test]
fn a_normal_map_of_two_channels_stands_for_unit_vectors() -> Result<()> {
    let gpu = Gpu::new();
    let (material, map) = (gpu.standard(WHITE), gpu.create_texture(&flat_texture(Format::Rg8, 1, 1, &[204, 102]))?);
    gpu.set_texture(&material, "_NormalMap", &map, None)?;
    gpu.tile(0, &material);
    assert_normal(&gpu.gbuffer(Camera::grid(1, 1)), 0, vec3(0.6, -0.2, 0.6f32.sqrt()));
    Ok(())
}

#[test]
fn the_shadow_caster_pass_writes_depth_alone_and_cuts_out() -> Result<()> {
    let gpu = Gpu::new();
    for (column, (alpha, cuts_out)) in (0..).zip([(0.2, false), (0.2, true), (0.8, true)]) {
        let material = gpu.standard([1.0, 1.0, 1.0, alpha]);
        gpu.set_keyword(&material, "_ALPHATEST_ON", cuts_out)?;
        gpu.tile(column, &material);
    }
    assert_eq!(shadows(&gpu, 4), [0.5, 0.0, 0.5, 0.0]);
    Ok(())
}

#[test]
fn a_uv_set_that_it_lacks_is_refused() -> Result<()> {
    let gpu = Gpu::new();
    let material = gpu.standard([1.0; 4]);
    for name in MAPS.map(|map| Id::new(&format!("{map}_UVSet"))) {
        gpu.set_value(&material, name, 1)?;
        for set in [2, -1] {
            assert_fails(gpu.set_value(&material, name, set), Status::InvalidArgument, "the UV sets 0 to 1");
        }
        assert_eq!(gpu.material_value(&material, name)?, Value::Int(1));
    }
    Ok(())
}
