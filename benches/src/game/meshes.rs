//! The game's meshes: five vertex layouts, and the shapes that are made in them.
//!
//! Every mesh's box is centred on its origin, so an object's place is also the centre of its bounds.

use std::f32::consts::{PI, TAU};

use bytemuck::bytes_of;
use fastrand::Rng;
use glam::{Vec2, Vec3, Vec4, vec2, vec3, vec4};

use super::counts::BONES;

pub const LEAST_TRIANGLES: usize = 50;
pub const MOST_TRIANGLES: usize = 2000;
/// No mesh has more.
pub const MOST_VERTICES: usize = 1100;
/// The side of a tile of the ground.
pub const TILE: f32 = 50.0;

/// What a vertex has beside its position, in order of size.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Compact,
    Plain,
    Colored,
    Tangent,
    Skinned,
}

/// An attribute and its format.
#[derive(Clone, Copy, PartialEq)]
pub enum Attribute {
    /// Three floats.
    Normal,
    /// Four signed, normalised bytes.
    PackedNormal,
    /// Two floats.
    Uv,
    /// Two normalised 16-bit integers.
    PackedUv,
    /// Four signed, normalised bytes.
    Tangent,
    /// Four normalised bytes.
    Color,
    /// Two 16-bit integers.
    Joints,
    /// Two normalised 16-bit integers that add up to 1, the larger first.
    Weights,
}

impl Attribute {
    fn size(self) -> u32 {
        match self {
            Self::PackedNormal | Self::PackedUv | Self::Tangent | Self::Color | Self::Joints | Self::Weights => 4,
            Self::Uv => 8,
            Self::Normal => 12,
        }
    }
}

impl Layout {
    pub const ALL: [Self; 5] = [Self::Compact, Self::Plain, Self::Colored, Self::Tangent, Self::Skinned];
    pub const RIGID: [Self; 4] = [Self::Compact, Self::Plain, Self::Colored, Self::Tangent];

    /// Each attribute, with its offset in a vertex.
    pub fn attributes(self) -> impl Iterator<Item = (Attribute, u32)> {
        use Attribute::*;
        let attributes: &[Attribute] = match self {
            Self::Compact => &[PackedNormal, PackedUv],
            Self::Plain => &[Normal, Uv],
            Self::Colored => &[Normal, Uv, Color],
            Self::Skinned => &[Normal, Uv, Joints, Weights],
            Self::Tangent => &[Normal, Uv, Tangent],
        };
        attributes.iter().scan(0, |end, &attribute| {
            *end += attribute.size();
            Some((attribute, *end - attribute.size()))
        })
    }

    pub fn stride(self) -> u32 {
        self.attributes().map(|(attribute, _)| attribute.size()).sum()
    }
}

/// Front faces are counter-clockwise.
pub struct Mesh {
    pub layout: Layout,
    pub positions: Vec<[f32; 3]>,
    /// The layout's attributes, interleaved.
    pub attributes: Vec<u8>,
    /// Their number is even, so that a copy of them is whole words.
    pub indices: Vec<u16>,
    /// That of the sphere around it.
    pub radius: f32,
    /// That of its box.
    pub longest_side: f32,
}

/// A rounded shape inside the unit sphere, which can be made with any number of triangles.
pub struct Shape {
    extents: Vec3,
    ripples: f32,
    phase: f32,
}

impl Shape {
    pub fn random(rng: &mut Rng) -> Self {
        let extents = Vec3::from([(); 3].map(|()| 0.45 + 0.55 * rng.f32()));
        Self { extents, ripples: rng.u8(2..8).into(), phase: rng.f32() * TAU }
    }

    /// A mesh with up to this many triangles, and nearly so many.
    pub fn mesh(&self, layout: Layout, triangles: usize) -> Mesh {
        let columns = (triangles / 2).isqrt();
        let rows = triangles / 2 / columns + 1;
        let vertex = |uv: Vec2| {
            let (around, down) = (Vec2::from_angle(uv.x.fract() * TAU), Vec2::from_angle(uv.y * PI));
            let direction = vec3(around.x * down.y, down.x, around.y * down.y);
            let width = 0.8 + 0.2 * (self.ripples * uv.y * PI + self.phase).sin();
            (direction * vec3(width, 1.0, width) * self.extents, (direction / self.extents).normalize())
        };
        let mut mesh = Mesh::of_grid(layout, columns, rows, vertex);
        // At each pole, one triangle of each quad has no area.
        let triangles = mesh.indices.as_chunks::<3>().0.iter().enumerate();
        let has_area = |at: usize| at / (2 * columns) != [0, rows - 1][at % 2];
        mesh.indices = triangles.filter(|&(at, _)| has_area(at)).flat_map(|(_, &corners)| corners).collect();
        mesh
    }
}

impl Mesh {
    /// A flat tile. Its vertices are whole numbers, so that neighbours meet exactly.
    pub fn ground() -> Self {
        Self::of_grid(Layout::Plain, 5, 5, |uv| ((vec3(uv.x, 0.0, -uv.y) * TILE).round(), Vec3::Y))
    }

    /// A grid of quads. `vertex` gives the position and the normal at a UV.
    fn of_grid(layout: Layout, columns: usize, rows: usize, vertex: impl Fn(Vec2) -> (Vec3, Vec3)) -> Self {
        let (mut positions, mut attributes, mut indices) = (Vec::new(), Vec::new(), Vec::new());
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
            if row < rows && column < columns {
                let (corner, below) = (positions.len(), columns + 1);
                indices.extend([0, 1, below + 1, 0, below + 1, below].map(|step| (corner + step) as u16));
            }
            let uv = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
            let (position, normal) = vertex(uv);
            positions.push(position);
            layout.attributes().for_each(|(attribute, _)| encode(attribute, normal, uv, &mut attributes));
        }
        let (least, greatest) = positions.iter().fold((Vec3::MAX, Vec3::MIN), |(a, b), &at| (a.min(at), b.max(at)));
        let centred = || positions.iter().map(|&position| position - least.midpoint(greatest));
        Self {
            layout,
            positions: centred().map(Vec3::into).collect(),
            attributes,
            indices,
            radius: centred().map(Vec3::length).fold(0.0, f32::max),
            longest_side: (greatest - least).max_element(),
        }
    }

    /// Each vertex's two values of `Joints` or `Weights`, where the mesh has that attribute.
    pub fn skin(&self, wanted: Attribute) -> impl Iterator<Item = u16> {
        self.layout.attributes().filter(move |&(attribute, _)| attribute == wanted).flat_map(|(_, offset)| {
            let vertices = self.attributes.chunks(self.layout.stride() as usize);
            vertices.flat_map(move |vertex| bytemuck::pod_read_unaligned::<[u16; 2]>(&vertex[offset as usize..][..4]))
        })
    }
}

/// Appends one attribute of a vertex. The bones of a skin form a chain from the top to the bottom.
fn encode(attribute: Attribute, normal: Vec3, uv: Vec2, out: &mut Vec<u8>) {
    let along = uv.y * (BONES - 2) as f32;
    let (upper, lower_weight) = (along as u16, (along.fract() * f32::from(u16::MAX)) as u16);
    let mut skin = [(u16::MAX - lower_weight, upper), (lower_weight, upper + 1)];
    skin.sort_unstable_by(|a, b| b.cmp(a));
    let signed_bytes = |vector: Vec4| vector.to_array().map(|part| (part * 127.0) as i8 as u8);
    match attribute {
        Attribute::Normal => out.extend(bytes_of(&normal)),
        Attribute::PackedNormal => out.extend(signed_bytes(normal.extend(0.0))),
        Attribute::Uv => out.extend(bytes_of(&uv)),
        Attribute::PackedUv => out.extend(bytes_of(&uv.to_array().map(|part| (part * f32::from(u16::MAX)) as u16))),
        Attribute::Tangent => out.extend(signed_bytes(vec4(-normal.z, 0.0, normal.x, 1.0))),
        Attribute::Color => out.extend(normal.extend(1.0).to_array().map(|part| (191.0 + 64.0 * part) as u8)),
        Attribute::Joints => out.extend(bytes_of(&skin.map(|(_, joint)| joint))),
        Attribute::Weights => out.extend(bytes_of(&skin.map(|(weight, _)| weight))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shape_stays_within_the_limits_and_faces_outwards() {
        let shape = Shape::random(&mut Rng::with_seed(0));
        for wanted in (LEAST_TRIANGLES..=MOST_TRIANGLES).step_by(13) {
            let mesh = shape.mesh(Layout::Plain, wanted);
            let triangles = mesh.indices.as_chunks::<3>().0;
            assert!((LEAST_TRIANGLES..=wanted).contains(&triangles.len()) && mesh.positions.len() <= MOST_VERTICES);
            for corners in triangles {
                let [a, b, c] = corners.map(|corner| Vec3::from(mesh.positions[usize::from(corner)]));
                assert!((b - a).cross(c - a).length() > 1e-6, "a triangle has no area");
            }
            let volume = |corners: &[u16; 3]| {
                let [a, b, c] = corners.map(|corner| Vec3::from(mesh.positions[usize::from(corner)]));
                a.dot(b.cross(c)) / 6.0
            };
            assert!(triangles.iter().map(volume).sum::<f32>() > 0.1);
        }
    }
}
