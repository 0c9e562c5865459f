//! Vertex data: the unit square, and values stored in each vertex format.

use half::f16;
use scoria::*;

pub const QUAD: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
pub const QUAD_INDICES: [u16; 6] = [0, 1, 2, 0, 2, 3];

/// A tightly packed attribute of `N` floats.
pub fn attribute<const N: usize>(semantic: Semantic, values: &[[f32; N]]) -> VertexAttribute<'_> {
    let format = [VertexFormat::Float, VertexFormat::Float2, VertexFormat::Float3, VertexFormat::Float4][N - 1];
    VertexAttribute { semantic, format, data: bytemuck::cast_slice(values.as_flattened()), stride: 0 }
}

pub(super) fn quad_with(context: &Context, others: &[VertexAttribute]) -> Mesh {
    let attributes = &[&[attribute(Semantic::Position, &QUAD)], others].concat();
    let indices = Some(Indices::U16(&QUAD_INDICES));
    context
        .create_mesh(&MeshDesc { name: "quad", vertex_count: 4, attributes, indices, ..MeshDesc::default() })
        .unwrap()
}

/// As many components of `value` as the format has.
pub fn encode(format: VertexFormat, value: [f32; 4]) -> Vec<u8> {
    use VertexFormat::*;
    let count = match format {
        Float => 1,
        Float2 | Half2 | Unorm16x2 | Snorm16x2 => 2,
        Float3 => 3,
        _ => 4,
    };
    let component = |&value: &f32| match format {
        Float | Float2 | Float3 | Float4 => value.to_ne_bytes().to_vec(),
        Half2 | Half4 => f16::from_f32(value).to_ne_bytes().to_vec(),
        Unorm8x4 => vec![(value * 255.0).round() as u8],
        Snorm8x4 => vec![(value * 127.0).round() as i8 as u8],
        Unorm16x2 | Unorm16x4 => ((value * 65535.0).round() as u16).to_ne_bytes().to_vec(),
        Snorm16x2 | Snorm16x4 => ((value * 32767.0).round() as i16).to_ne_bytes().to_vec(),
    };
    value[..count].iter().flat_map(component).collect()
}
