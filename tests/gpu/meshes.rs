//! Vertex formats, strides, defaults for missing attributes, indices and updates.

use scoria::glam::Vec4;
use scoria::*;

use crate::support::*;

const OPTIONAL: [Semantic; 7] =
    [Semantic::Normal, Semantic::Tangent, Semantic::Color, Semantic::Uv0, Semantic::Uv1, Semantic::Uv2, Semantic::Uv3];

/// A shader that draws the attribute whose location is its material's number.
fn attribute_shader(gpu: &Gpu) -> Shader {
    let declarations = "SCORIA_POSITION in vec3 position; SCORIA_NORMAL in vec4 a1; SCORIA_TANGENT in vec4 a2;
        SCORIA_COLOR in vec4 a3; SCORIA_UV0 in vec4 a4; SCORIA_UV1 in vec4 a5; SCORIA_UV2 in vec4 a6;
        SCORIA_UV3 in vec4 a7;";
    let body = "gl_Position = scoria_object_to_clip(position);
        value = vec4[](a1, a2, a3, a4, a5, a6, a7)[int(tint.x) - 1];";
    gpu.shader(&[Pass { vertex: (declarations, body), fragment: ("", "value"), ..Pass::paint() }])
}

/// Unit squares at these columns, four vertices each.
fn squares(columns: &[f32]) -> Vec<[f32; 3]> {
    columns.iter().flat_map(|column| QUAD.map(|[x, y, z]| [x + column, y, z])).collect()
}

#[test]
fn every_vertex_format_is_read_as_floats_at_any_stride_and_alignment() {
    use VertexFormat::*;
    let gpu = Gpu::new();
    let material = gpu.paint(&attribute_shader(&gpu), Semantic::Uv0 as u32 as f32);
    let cases = [
        (Float, [-7.5, 0.0, 0.0, 1.0]),
        (Float2, [-7.5, 3.0, 0.0, 1.0]),
        (Float3, [-7.5, 3.0, 9.0, 1.0]),
        (Float4, [-7.5, 3.0, 9.0, 0.5]),
        (Half2, [-2.5, 3.0, 0.0, 1.0]),
        (Half4, [-2.5, 3.0, 9.0, 0.5]),
        (Unorm8x4, [0.2, 1.0, 0.0, 0.6]),
        (Snorm8x4, [-1.0, 1.0, 32.0 / 127.0, -5.0 / 127.0]),
        (Unorm16x2, [0.123, 1.0, 0.0, 1.0]),
        (Unorm16x4, [0.123, 1.0, 0.7, 0.3]),
        (Snorm16x2, [-0.123, 1.0, 0.0, 1.0]),
        (Snorm16x4, [-0.123, 1.0, -1.0, 0.3]),
    ];
    for (column, (format, value)) in cases.into_iter().enumerate() {
        let padded = [vec![0xEE; column % 5], encode(format, value)].concat();
        let (bytes, stride) = (padded.repeat(4), padded.len());
        let mesh =
            gpu.quad_with(&[VertexAttribute { semantic: Semantic::Uv0, format, data: &bytes[column % 5..], stride }]);
        gpu.add(&mesh, &material, place(column as u32, 0, 8.0));
    }
    for (texel, (format, value)) in gpu.render(&Camera::grid(12, 1)).texels.iter().zip(cases) {
        assert_near(texel.to_array(), value, 1e-4, &format!("{format:?}"));
    }
}

#[test]
fn positions_in_every_format_are_drawn_and_culled_by_their_decoded_values() -> Result<()> {
    use VertexFormat::*;
    let gpu = Gpu::new();
    let material = gpu.material(Pass::paint());
    let formats =
        [Float2, Float3, Float4, Half2, Half4, Unorm8x4, Snorm8x4, Unorm16x2, Unorm16x4, Snorm16x2, Snorm16x4];
    for (column, format) in (0..).zip(formats) {
        // Far from the object's origin, so that bounds from a wrong decoding are out of view.
        let corners = QUAD_INDICES.map(|corner| QUAD[usize::from(corner)]);
        let data = &corners.map(|[x, y, _]| encode(format, [0.8 + x / 50.0, 0.6 + y / 50.0, 0.0, 1.0])).concat();
        let attributes = &[VertexAttribute { semantic: Semantic::Position, format, data, stride: 0 }];
        let mesh = gpu.create_mesh(&MeshDesc { vertex_count: 6, attributes, ..MeshDesc::default() })?;
        let back =
            glam::Mat4::from_scale([50.0, 50.0, 1.0].into()) * glam::Mat4::from_translation([-0.8, -0.6, 0.0].into());
        gpu.add(&mesh, &material, place(column, 0, 8.0) * back);
    }
    assert_eq!(gpu.row(11), [1.0; 11]);
    Ok(())
}

#[test]
fn each_attribute_arrives_at_its_location_or_reads_as_its_default() {
    let gpu = Gpu::new();
    let shader = attribute_shader(&gpu);
    let values = OPTIONAL.map(|semantic| [[10.0 * semantic as u32 as f32; 4]; 4]);
    let full = gpu.quad_with(&[0, 1, 2, 3, 4, 5, 6].map(|at| attribute(OPTIONAL[at], &values[at])));
    for (column, semantic) in (0..).zip(OPTIONAL) {
        let material = gpu.paint(&shader, semantic as u32 as f32);
        gpu.add(&full, &material, place(column, 0, 8.0));
        // Defaults must hold for later instances too.
        (1..4).for_each(|row| _ = gpu.add(&gpu.quad, &material, place(column, row, 8.0)));
    }
    let image = gpu.render(&Camera::grid(7, 4));
    assert_eq!(image.texels[..7], values.map(|value| Vec4::from(value[0])));
    for row in image.texels[7..].chunks(7) {
        assert_eq!(row[0].truncate(), glam::Vec3::ZERO);
        assert_eq!(row[1..], [Vec4::X + Vec4::W, Vec4::ONE, Vec4::W, Vec4::W, Vec4::W, Vec4::W]);
    }
}

#[test]
fn wide_indices_and_base_vertices_reach_past_65535_and_an_empty_submesh_draws_nothing() -> Result<()> {
    let gpu = Gpu::new();
    let shader = gpu.shader(&[Pass::paint()]);
    let positions = [vec![[0.0; 3]; 70_000], squares(&[0.0])].concat();
    let (wide, attributes) =
        (QUAD_INDICES.map(|at| 70_000 + u32::from(at)), [attribute(Semantic::Position, &positions)]);
    for (column, indices, base_vertex) in [(0, Indices::U32(&wide), 0), (1, Indices::U16(&QUAD_INDICES), 70_000)] {
        let submeshes = &[0, 6].map(|index_count| Submesh { first_index: 0, index_count, base_vertex });
        let desc = MeshDesc {
            vertex_count: 70_004,
            attributes: &attributes,
            indices: Some(indices),
            submeshes,
            ..MeshDesc::default()
        };
        let materials = [9.0, 1.0 + column as f32].map(|number| gpu.paint(&shader, number));
        gpu.create_renderer(&RendererDesc::new(&gpu.create_mesh(&desc)?, &materials, place(column, 0, 8.0)))?;
    }
    assert_eq!(gpu.row(3), [1.0, 2.0, 0.0]);
    Ok(())
}

#[test]
fn an_update_changes_only_what_it_names_and_the_last_one_wins() -> Result<()> {
    let gpu = Gpu::new();
    let (positions, numbers) = (squares(&[0.0, 1.0, 2.0]), [[1.0], [2.0], [3.0]].map(|number| [number; 4]));
    let attributes = &[attribute(Semantic::Position, &positions), attribute(Semantic::Color, numbers.as_flattened())];
    let square = |number: u16| QUAD_INDICES.map(|index| 4 * number + index);
    let indices = [square(0), square(1)].concat();
    let desc = MeshDesc { vertex_count: 12, attributes, indices: Some(Indices::U16(&indices)), ..MeshDesc::default() };
    let mesh = gpu.create_mesh(&desc)?;
    gpu.add(&mesh, &gpu.paint(&attribute_shader(&gpu), Semantic::Color as u32 as f32), place(0, 0, 8.0));
    assert_eq!(gpu.row(3), [1.0, 2.0, 0.0]);

    gpu.update_vertices(&mesh, 0, 8, &[attribute(Semantic::Color, &[[5.0]; 8])])?;
    gpu.update_vertices(&mesh, 4, 4, &[attribute(Semantic::Color, &[[6.0]; 4])])?;
    assert_near(gpu.row(3), [5.0, 6.0, 0.0], 1e-5, "after updating colours");
    gpu.update_indices(&mesh, 3, Indices::U16(&square(1)))?;
    gpu.update_indices(&mesh, 0, Indices::U16(&[square(2), square(0)].concat()))?;
    assert_near(gpu.row(3), [5.0, 0.0, 3.0], 1e-5, "after updating indices");
    Ok(())
}
