//! Vertex attributes: the host's layouts going in, and one tightly packed stream per attribute coming out.

use std::ops::{Deref, DerefMut};

use bytemuck::{CheckedBitPattern, pod_read_unaligned as read};
use glam::{Vec3, Vec4};
use half::f16;

use super::bounds::Aabb;
use crate::base::{Result, ensure, span};

/// What an attribute means. Its value is the shader location where it arrives.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
pub enum Semantic {
    /// Every mesh has one.
    Position = 0,
    /// Reads as zero where the mesh has none. The standard shader then takes each face's own.
    Normal = 1,
    /// W is the bitangent's sign. Reads as (1, 0, 0, 1) where the mesh has none. The standard shader then follows
    /// the UVs.
    Tangent = 2,
    /// Linear. Reads as white where the mesh has none.
    Color = 3,
    /// (0, 0) is a texture's top left. Each UV set reads as zero where the mesh has none.
    Uv0 = 4,
    /// The second UV set.
    Uv1 = 5,
    /// The third UV set.
    Uv2 = 6,
    /// The fourth UV set.
    Uv3 = 7,
}

/// A skin's two streams follow the attributes.
pub(crate) const JOINTS: usize = Semantic::Uv3 as usize + 1;
pub(crate) const WEIGHTS: usize = JOINTS + 1;
pub(crate) const LOCATIONS: usize = WEIGHTS + 1;

/// What each attribute reads as where the mesh lacks it.
pub(crate) const VERTEX_DEFAULTS: [[f32; 4]; LOCATIONS] = {
    const ZERO: [f32; 4] = [0.0, 0.0, 0.0, 1.0];
    [ZERO, [0.0; 4], [1.0, 0.0, 0.0, 1.0], [1.0; 4], ZERO, ZERO, ZERO, ZERO, ZERO, ZERO]
};

/// How an attribute is stored. Shaders read every one as floats; missing components read as 0, and W as 1.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, CheckedBitPattern)]
pub enum VertexFormat {
    /// One float.
    Float = 0,
    /// Two floats.
    Float2 = 1,
    /// Three floats.
    Float3 = 2,
    /// Four floats.
    Float4 = 3,
    /// Two half floats.
    Half2 = 4,
    /// Four half floats.
    Half4 = 5,
    /// Four bytes, read as 0 to 1.
    Unorm8x4 = 6,
    /// Four signed bytes, read as -1 to 1.
    Snorm8x4 = 7,
    /// Two 16-bit integers, read as 0 to 1.
    Unorm16x2 = 8,
    /// Four 16-bit integers, read as 0 to 1.
    Unorm16x4 = 9,
    /// Two signed 16-bit integers, read as -1 to 1.
    Snorm16x2 = 10,
    /// Four signed 16-bit integers, read as -1 to 1.
    Snorm16x4 = 11,
}

impl VertexFormat {
    pub(crate) fn size(self) -> usize {
        use VertexFormat::*;
        match self {
            Float | Half2 | Unorm8x4 | Snorm8x4 | Unorm16x2 | Snorm16x2 => 4,
            Float2 | Half4 | Unorm16x4 | Snorm16x4 => 8,
            Float3 => 12,
            Float4 => 16,
        }
    }

    /// One value, as the GPU reads it.
    pub(crate) fn decode(self, value: &[u8]) -> Vec4 {
        fn components<const N: usize>(value: &[u8], convert: impl Fn([u8; N]) -> f32) -> Vec4 {
            let parts = value.as_chunks::<N>().0;
            Vec4::from([0, 1, 2, 3].map(|axis| parts.get(axis).map_or(Vec4::W[axis], |&part| convert(part))))
        }
        use VertexFormat::*;
        match self {
            Float3 => read::<Vec3>(value).extend(1.0),
            Float | Float2 | Float4 => components(value, f32::from_ne_bytes),
            Half2 | Half4 => components(value, |part| f16::from_ne_bytes(part).into()),
            Unorm8x4 => components(value, |[part]| f32::from(part) / 255.0),
            Snorm8x4 => components(value, |[part]| (f32::from(part as i8) / 127.0).max(-1.0)),
            Unorm16x2 | Unorm16x4 => components(value, |part| f32::from(u16::from_ne_bytes(part)) / 65535.0),
            Snorm16x2 | Snorm16x4 => {
                components(value, |part| (f32::from(i16::from_ne_bytes(part)) / 32767.0).max(-1.0))
            }
        }
    }
}

/// The format of each attribute that a mesh has, by location.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct VertexLayout {
    formats: [Option<VertexFormat>; LOCATIONS],
    /// It is that of a static chunk whose members have no tangents, so its own are only the default in world space.
    pub has_default_tangents: bool,
}

impl VertexLayout {
    /// Whether the host gave no tangents.
    pub fn lacks_tangents(&self) -> bool {
        self.has_default_tangents || self[Semantic::Tangent as usize].is_none()
    }

    /// With only the attributes whose locations have a bit in `inputs`.
    pub fn read_by(self, inputs: u32) -> Self {
        let is_read = |location: usize| inputs >> location & 1 != 0;
        Self {
            formats: std::array::from_fn(|location| self[location].filter(|_| is_read(location))),
            has_default_tangents: self.has_default_tangents && is_read(Semantic::Tangent as usize),
        }
    }
}

impl Deref for VertexLayout {
    type Target = [Option<VertexFormat>; LOCATIONS];

    fn deref(&self) -> &Self::Target {
        &self.formats
    }
}

impl DerefMut for VertexLayout {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.formats
    }
}

/// One attribute in the host's memory. Interleaved attributes are slices of one array that share a stride.
#[derive(Clone, Copy)]
pub struct VertexAttribute<'a> {
    /// What it means.
    pub semantic: Semantic,
    /// How it is stored.
    pub format: VertexFormat,
    /// Starts at the first vertex's value.
    pub data: &'a [u8],
    /// The bytes from one vertex to the next; 0 means tightly packed.
    pub stride: usize,
}

/// Checked copies of some attributes of a range of vertices.
#[derive(Default)]
pub(crate) struct Streams {
    pub layout: VertexLayout,
    pub bytes: [Vec<u8>; LOCATIONS],
    /// Around the positions, where those are among them.
    pub corners: Option<Aabb>,
}

impl Streams {
    pub fn pack(attributes: &[VertexAttribute], count: usize) -> Result<Self> {
        let mut streams = Self::default();
        for attribute in attributes {
            let semantic = attribute.semantic;
            streams.add(attribute, count).map_err(|error| error.within(format_args!("attribute {semantic:?}")))?;
        }
        Ok(streams)
    }

    fn add(&mut self, attribute: &VertexAttribute, count: usize) -> Result<()> {
        let &VertexAttribute { semantic, format, data, stride } = attribute;
        ensure!(self.layout[semantic as usize].replace(format).is_none(), InvalidArgument, "it is given twice");
        let size = format.size();
        let (stride, needed) = span(size, count, stride)?;
        ensure!(needed <= data.len(), InvalidArgument, "{count} vertices need {needed} bytes, but got {}", data.len());
        let packed = &mut self.bytes[semantic as usize];
        packed.reserve_exact(count * size);
        if stride == size {
            packed.extend_from_slice(&data[..needed]);
        } else {
            data[..needed].chunks(stride).for_each(|vertex| packed.extend_from_slice(&vertex[..size]));
        }
        if semantic == Semantic::Position && count > 0 {
            let mut corners = Aabb::EMPTY;
            for (vertex, position) in self.positions().enumerate() {
                ensure!(position.is_finite(), InvalidArgument, "vertex {vertex} holds a NaN or an infinity");
                corners.include(Aabb::at(position));
            }
            self.corners = Some(corners);
        }
        Ok(())
    }

    pub fn positions(&self) -> impl ExactSizeIterator<Item = Vec3> {
        let format = self.layout[0].unwrap_or(VertexFormat::Float3);
        self.bytes[0].chunks(format.size()).map(move |value| format.decode(value).truncate())
    }
}
