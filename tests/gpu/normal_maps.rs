//! Normal maps on meshes without tangents, against the directions in which their UVs run.

use scoria::glam::{Mat2, Mat4, Vec2, Vec3, vec2, vec3};
use scoria::*;

use crate::support::*;

/// The normal that the map holds.
const LEANING: Vec3 = vec3(0.48, -0.36, 0.8);
const NORMALS: [[f32; 3]; 4] = [[0.0, 0.0, 1.0]; 4];
/// Takes the unit square to the UVs of an upright map.
const UPRIGHT: Mat2 = Mat2::from_diagonal(vec2(1.0, -1.0));

fn bumpy(gpu: &Gpu) -> Result<Material> {
    let (material, texel) = (gpu.standard([1.0; 4]), (LEANING * 0.5 + 0.5).extend(1.0).to_array());
    let map = gpu.create_texture(&flat_texture(Format::Rgba32f, 1, 1, bytemuck::bytes_of(&texel)))?;
    gpu.set_texture(&material, "_NormalMap", &map, None)?;
    gpu.set_cull_mode(&material, Some(CullMode::None)).map(|()| material)
}

fn uvs(mapping: Mat2) -> [[f32; 2]; 4] {
    QUAD.map(|[x, y, _]| (mapping * vec2(x, y)).to_array())
}

/// What a camera that looks down -Z sees of the unit square, with this transform and this mapping to UVs.
fn expected(transform: Mat4, mapping: Mat2) -> Vec3 {
    let in_world = |direction: Vec2| transform.transform_vector3(direction.extend(0.0));
    let normal = in_world(Vec2::X).cross(in_world(Vec2::Y)).normalize() * transform.determinant().signum();
    let [right, up] = [Vec2::X, Vec2::NEG_Y].map(|direction| in_world(mapping.inverse() * direction).normalize());
    (LEANING.x * right + LEANING.y * up.reject_from(right).normalize() + LEANING.z * normal) * normal.z.signum()
}

/// Turned, stretched, mirrored and seen from behind, each about the middle of the unit square.
fn poses() -> [Mat4; 5] {
    let (tilt, middle) = (Mat4::from_rotation_x(0.5) * Mat4::from_rotation_z(2.0), vec3(0.5, 0.5, 0.0));
    let (mirrored, behind) = (Mat4::from_scale(vec3(-1.0, 1.0, 1.0)), Mat4::from_rotation_y(2.8));
    [Mat4::IDENTITY, tilt * Mat4::from_scale(vec3(1.0, 0.6, 2.0)), tilt * mirrored, behind, behind * mirrored].map(
        |pose| {
            Mat4::from_translation(middle) * pose * Mat4::from_scale(Vec3::splat(0.7)) * Mat4::from_translation(-middle)
        },
    )
}

/// Compares the middle of each tile in a row.
#[track_caller]
fn assert_normals(gpu: &Gpu, normals: &[Vec3], subject: &str) {
    // With enough pixels, the coarsest sub-pixel grid hardly bends the UVs.
    const SIDE: usize = 33;
    let (count, width) = (normals.len() as u32, normals.len() * SIDE);
    let gbuffer = gpu.gbuffer(Camera { width: width as u32, height: SIDE as u32, ..Camera::grid(count, 1) });
    for (tile, normal) in normals.iter().enumerate() {
        let found = gbuffer.world_normal(SIDE / 2 * (width + 1) + tile * SIDE);
        assert_near(found.to_array(), normal.to_array(), 0.01, &format!("{subject}, tile {tile}"));
    }
}

#[test]
fn it_follows_turned_mirrored_and_sheared_uvs_in_every_pose_and_batching_mode() -> Result<()> {
    let gpu = Gpu::new();
    let (material, mut normals) = (bumpy(&gpu)?, Vec::new());
    let sheared = Mat2::from_cols(vec2(1e-3, 2e-4), vec2(-6e-4, 2e-3));
    for mapping in [UPRIGHT, Mat2::from_angle(1.0) * UPRIGHT * 40.0, Mat2::IDENTITY, sheared] {
        let uvs = uvs(mapping);
        let attributes = [attribute(Semantic::Uv0, &uvs), attribute(Semantic::Normal, &NORMALS)];
        for mesh in [&attributes[..1], &attributes].map(|attributes| gpu.quad_with(attributes)) {
            for pose in poses() {
                gpu.set_static(&[gpu.add(&mesh, &material, place(normals.len() as u32, 0, 8.0) * pose)], true)?;
                normals.push(expected(pose, mapping));
            }
        }
    }
    // Given tangents are still obeyed, even those that equal the default and disagree with the UVs.
    let given = gpu.quad_with(&[
        attribute(Semantic::Uv0, &uvs(Mat2::from_angle(2.0))),
        attribute(Semantic::Tangent, &[[1.0, 0.0, 0.0, 1.0]; 4]),
    ]);
    gpu.set_static(&[gpu.add(&given, &material, place(normals.len() as u32, 0, 8.0))], true)?;
    normals.push(LEANING);

    for (mode, chunk_size) in MODES.into_iter().flat_map(|mode| [(mode, None), (mode, Some(1000.0))]) {
        gpu.set_batching_mode(mode)?;
        gpu.set_static_batching(chunk_size)?;
        assert_normals(&gpu, &normals, &format!("{mode:?}, chunks of {chunk_size:?}"));
        assert_eq!(gpu.statistics().static_chunks > 0, chunk_size.is_some());
    }
    gpu.set_keyword(&material, "_FLAT_NORMALS_ON", true)?;
    assert_normals(&gpu, &normals, "flat");
    Ok(())
}

#[test]
fn it_follows_its_own_uv_set_scale_and_rotation() -> Result<()> {
    let gpu = Gpu::new();
    let (material, second) = (bumpy(&gpu)?, Mat2::from_angle(0.7));
    let mesh = gpu.quad_with(&[attribute(Semantic::Uv0, &uvs(UPRIGHT)), attribute(Semantic::Uv1, &uvs(second))]);
    gpu.add(&mesh, &material, place(0, 0, 8.0));
    gpu.set_value(&material, "_NormalMap_UVSet", 1)?;
    gpu.set_value(&material, "_NormalMap_ST", [-2.0, 3.0, 0.25, 0.5])?;
    gpu.set_value(&material, "_NormalMap_Rotation", 1.2)?;
    let mapping = Mat2::from_angle(-1.2) * Mat2::from_diagonal(vec2(-2.0, 3.0)) * second;
    assert_normals(&gpu, &[expected(Mat4::IDENTITY, mapping)], "the second set");
    Ok(())
}

#[test]
fn it_follows_the_uvs_of_posed_skins_and_of_instances() -> Result<()> {
    let gpu = Gpu::new();
    let (materials, mapping) = ([bumpy(&gpu)?], Mat2::from_angle(2.5));
    let (uvs, [_, bone, instance, ..]) = (uvs(mapping), poses());
    let attributes =
        [attribute(Semantic::Position, &QUAD), attribute(Semantic::Normal, &NORMALS), attribute(Semantic::Uv0, &uvs)];
    let skinned = gpu.create_mesh(&MeshDesc {
        vertex_count: 4,
        attributes: &attributes,
        indices: Some(Indices::U16(&QUAD_INDICES)),
        skin: Some(SkinDesc { weights_per_vertex: 1, joints: &[0; 4], weights: &[1.0; 4] }),
        ..MeshDesc::default()
    })?;
    gpu.set_bones(&[gpu.add(&skinned, &materials[0], place(0, 0, 8.0))], &[bone])?;
    let instancer = gpu.create_instancer(&InstancerDesc::default())?;
    instancer.submit(&gpu.quad_with(&attributes[1..]), &materials, &[place(1, 0, 8.0) * instance], None)?;
    gpu.flush_instancer(&instancer)?;
    assert_normals(&gpu, &[bone, instance].map(|pose| expected(pose, mapping)), "a skin and an instance");
    Ok(())
}

#[test]
fn in_perspective_it_follows_the_uvs_and_constant_ones_leave_the_default_tangent() -> Result<()> {
    let gpu = Gpu::new();
    let (material, turned) = (bumpy(&gpu)?, Mat2::from_angle(0.9));
    let transform = Mat4::from_scale(Vec3::splat(5.0)) * Mat4::from_translation(vec3(-0.5, -0.5, 0.0));
    for (uvs, normal) in [(uvs(turned), expected(transform, turned)), ([[0.37, 5.81]; 4], LEANING)] {
        let renderer = gpu.add(&gpu.quad_with(&[attribute(Semantic::Uv0, &uvs)]), &material, transform);
        let gbuffer = gpu.gbuffer(Camera::at(vec3(4.0, -3.0, 6.0)));
        assert!(gbuffer.covered_pixels() > 500);
        for (pixel, _) in gbuffer.albedo.texels.iter().enumerate().filter(|(_, texel)| texel.w == 1.0) {
            assert_near(gbuffer.world_normal(pixel).to_array(), normal.to_array(), 0.01, &format!("{uvs:?}"));
        }
        gpu.destroy_renderers(&[renderer])?;
    }
    Ok(())
}

#[test]
fn it_follows_uvs_that_repeat_many_times_over_a_large_ground() -> Result<()> {
    let gpu = Gpu::new();
    // A pixel spans a few steps of a float at these UVs, so single pixels are noisy and their mean is compared.
    let mapping = Mat2::from_angle(2.0) / 1000.0;
    let uvs = uvs(mapping).map(|[u, v]| [u + 60.0, v + 60.0]);
    gpu.add(&gpu.quad_with(&[attribute(Semantic::Uv0, &uvs)]), &bumpy(&gpu)?, place(0, 0, 8.0));
    let gbuffer = gpu.gbuffer(Camera { width: 32, height: 32, ..Camera::grid(1, 1) });
    let mean = (0..32 * 32).map(|pixel| gbuffer.world_normal(pixel)).sum::<Vec3>() / 1024.0;
    assert_near(mean.to_array(), expected(Mat4::IDENTITY, mapping).to_array(), 0.05, "the mean normal");
    Ok(())
}
