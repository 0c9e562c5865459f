//! Static batching: what is merged, what that costs, and what a change builds again.

use scoria::glam::{Mat4, Vec3, vec3};
use scoria::*;

use crate::reference::random_transform;
use crate::support::*;

/// A chunk's bytes for each quad: four positions, normals and tangents, and six indices. And the copy of the quad.
const MERGED_QUAD: u64 = 4 * (12 + 8 + 8) + 6 * 2;
const COPIED_QUAD: u64 = 4 * 12 + 6 * 2;

/// Static tiles that are drawn one call to a chunk, in cells of ten columns centred on 0, 10, 20 and so on.
fn static_tiles(gpu: &Gpu, mesh: &Mesh, material: &Material, columns: std::ops::Range<u32>) -> Vec<Renderer> {
    let tiles: Vec<_> = columns.map(|column| gpu.add(mesh, material, place(column, 0, 8.0))).collect();
    gpu.set_static(&tiles, true).unwrap();
    gpu.set_batching_mode(BatchingMode::Persistent).unwrap();
    gpu.set_static_batching(Some(10.0)).unwrap();
    tiles
}

fn costs(gpu: &Gpu) -> [u64; 3] {
    let Statistics { draw_calls, static_chunks, static_bytes, .. } = gpu.statistics();
    [draw_calls, static_chunks, static_bytes]
}

#[test]
fn chunks_are_culled_and_their_memory_is_reported_and_given_back() -> Result<()> {
    let gpu = Gpu::new();
    static_tiles(&gpu, &gpu.quad, &gpu.material(Pass::paint().additive()), 0..35);
    assert_eq!((gpu.row(35), costs(&gpu)), (vec![1.0; 35], [4, 4, 35 * MERGED_QUAD + COPIED_QUAD]));
    assert_eq!((gpu.row(12), costs(&gpu)[0], gpu.statistics().upload_bytes), (vec![1.0; 12], 2, 0));
    gpu.set_static_batching(Some(100.0))?;
    assert_eq!((gpu.row(35), costs(&gpu)), (vec![1.0; 35], [1, 1, 35 * MERGED_QUAD + COPIED_QUAD]));
    gpu.set_static_batching(None)?;
    assert_eq!((gpu.row(35), costs(&gpu)), (vec![1.0; 35], [35, 0, 0]));
    for size in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_fails(gpu.set_static_batching(Some(size)), Status::InvalidArgument, "chunk size");
    }
    Ok(())
}

#[test]
fn an_edit_builds_only_its_own_chunk_again() -> Result<()> {
    let gpu = Gpu::new();
    let (shader, mesh) = (gpu.shader(&[Pass::paint().additive()]), gpu.quad_with(&[]));
    let [one, two] = [1.0, 2.0].map(|number| gpu.paint(&shader, number));
    let tiles = static_tiles(&gpu, &mesh, &one, 0..5);
    static_tiles(&gpu, &gpu.quad, &one, 5..200);
    gpu.send();
    let shifted = QUAD.map(|[x, y, z]| [x - 1.0, y, z]);
    type Edit<'a> = &'a dyn Fn() -> Result<()>;
    let edits: [(Edit, [u8; 5]); 7] = [
        (&|| gpu.set_transform(tiles[0], place(1, 0, 8.0) * mirror()), [0, 2, 1, 1, 1]),
        (&|| gpu.set_material(&tiles[2..3], 0, &two), [0, 2, 2, 1, 1]),
        (&|| gpu.set_enabled(&tiles[3..4], false), [0, 2, 2, 0, 1]),
        (&|| gpu.destroy_renderers(&tiles[..1]), [0, 1, 2, 0, 1]),
        (&|| gpu.update_vertices(&mesh, 0, 4, &[attribute(Semantic::Position, &shifted)]), [1, 2, 0, 1, 0]),
        (&|| gpu.set_static(&tiles[1..2], false), [1, 2, 0, 1, 0]),
        (&|| gpu.update_indices(&mesh, 0, Indices::U16(&[0; 6])), [0; 5]),
    ];
    for (edit, expected) in edits {
        edit()?;
        assert_eq!(gpu.row(5), expected.map(f32::from));
        let uploaded = gpu.statistics().upload_bytes;
        assert!((1..30 * MERGED_QUAD).contains(&uploaded), "{uploaded} bytes were uploaded for {expected:?}");
    }
    gpu.set_enabled(&tiles[4..], true)?;
    gpu.set_transform(tiles[4], place(4, 0, 8.0))?;
    gpu.send();
    assert!(gpu.statistics().upload_bytes < MERGED_QUAD, "setting what is already so builds nothing");
    Ok(())
}

#[test]
fn transparent_renderers_and_those_with_their_own_bounds_stay_single() -> Result<()> {
    let gpu = Gpu::new();
    let material = gpu.material(Pass::paint().additive());
    let tiles = static_tiles(&gpu, &gpu.quad, &material, 0..4);
    let draws = || (gpu.row(4) == [1.0; 4]).then(|| costs(&gpu)[0]);
    assert_eq!(draws(), Some(1));
    gpu.set_material_queue(&material, 2501)?;
    assert_eq!((draws(), costs(&gpu)[1]), (Some(4), 0));
    gpu.set_material_queue(&material, 2500)?;
    gpu.set_bounds(&tiles[..1], Some(Bounds { center: [0.0; 3], extents: [1.0; 3] }))?;
    assert_eq!(draws(), Some(2));
    Ok(())
}

#[test]
fn an_exact_sort_sees_the_merged_renderers_one_by_one() -> Result<()> {
    let gpu = Gpu::new();
    let (shader, tags) = (gpu.shader(&[Pass::append_digit()]), [MAIN.into()]);
    let digits = [1.0, 2.0].map(|digit| gpu.paint(&shader, digit));
    for (digit, distance) in [(0, 7.0), (0, 9.0), (1, 8.0)] {
        gpu.set_static(&[gpu.add(&gpu.quad, &digits[digit], place(0, 0, distance))], true)?;
    }
    gpu.set_static_batching(Some(100.0))?;
    for (sorting, expected) in [(None, 112.0), (Some(FRONT_TO_BACK), 121.0)] {
        let drawing = DrawingSettings { sorting, ..DrawingSettings::new(&tags) };
        assert_eq!(gpu.row_in_every_mode(1, &drawing, &FilteringSettings::OPAQUE), [expected]);
    }
    Ok(())
}

#[test]
fn normals_tangents_and_facing_come_out_as_the_shader_would_have_made_them() -> Result<()> {
    let (gpu, mut rng) = (Gpu::new(), fastrand::Rng::with_seed(6));
    let declarations = "SCORIA_POSITION in vec3 position; SCORIA_NORMAL in vec3 normal; SCORIA_TANGENT in vec4 tangent;
        SCORIA_UV1 in vec2 uv;";
    let body = "gl_Position = scoria_object_to_clip(position); vec4 t = scoria_tangent_to_world(tangent);
        value = vec4(scoria_normal_to_world(normal) + 3 * t.xyz, t.w + uv.x);";
    let state = RenderState { cull: CullMode::None, ..RenderState::default() };
    let fragment = ("", "value + (gl_FrontFacing ? 10 : 20)");
    let material = gpu.material(Pass { vertex: (declarations, body), fragment, state, ..Pass::paint() });
    let dressed = gpu.quad_with(&[
        attribute(Semantic::Normal, &[[0.6, 0.0, 0.8]; 4]),
        attribute(Semantic::Tangent, &[[0.0, 1.0, 0.0, -1.0]; 4]),
        attribute(Semantic::Uv1, &[[0.25, 0.0]; 4]),
    ]);
    for column in 0..24 {
        // The middle of the quad is at the middle of its cell, however it is turned.
        let around = Mat4::from_scale(Vec3::splat(0.2)) * random_transform(&mut rng, 0.0);
        let middle = Mat4::from_translation(vec3(0.5, 0.5, 0.0));
        let transform = place(column, 0, 8.0) * middle * around * middle.inverse();
        gpu.set_static(&[gpu.add([&gpu.quad, &dressed][column as usize % 2], &material, transform)], true)?;
    }
    // At one pixel to a cell, a slanted quad would be thinner than a step of the coarsest sub-pixel grid, and vanish.
    const SIDE: usize = 17;
    let camera = Camera { width: 24 * SIDE as u32, height: SIDE as u32, ..Camera::grid(24, 1) };
    let middles = || {
        let texels = gpu.render(&camera).texels;
        Vec::from_iter(texels.into_iter().skip(SIDE / 2 * (24 * SIDE + 1)).step_by(SIDE).take(24))
    };
    let single = middles();
    gpu.set_static_batching(Some(100.0))?;
    let merged = middles();
    assert_eq!(gpu.statistics().static_chunks, 2);
    assert!(single.iter().all(|texel| texel.w > 0.0), "{single:?}");
    for (merged, single) in merged.iter().zip(&single) {
        assert_near(merged.to_array(), single.to_array(), 2e-4, "a merged quad");
    }
    Ok(())
}

#[test]
fn a_cell_with_more_vertices_than_one_chunk_takes_gets_several() -> Result<()> {
    let gpu = Gpu::new();
    let material = gpu.material(Pass::paint().additive());
    // The quad, and then triangles with no area.
    let of_size = |vertex_count: u32| {
        let mut positions = QUAD_INDICES.map(|index| QUAD[index as usize]).to_vec();
        positions.resize(vertex_count as usize, [0.5, 0.5, 0.0]);
        let attributes = &[attribute(Semantic::Position, &positions)];
        gpu.create_mesh(&MeshDesc { vertex_count, attributes, ..MeshDesc::default() })
    };
    static_tiles(&gpu, &of_size(30_000)?, &material, 0..3);
    static_tiles(&gpu, &of_size(66_000)?, &material, 3..4);
    assert_eq!((gpu.row(4), &costs(&gpu)[..2]), (vec![1.0; 4], &[3, 2][..]));
    Ok(())
}
