//! A mesh's skin: the bones that move each vertex, and a box for each bone around the vertices that it moves.
//!
//! Every skin becomes the same two streams, so meshes with one, two and four weights share an arena and a draw. A
//! vertex's weights add up to exactly 1. A posed vertex is then a mean of points in the posed boxes, and so is any
//! blend of frames or clips: the box around those boxes holds the whole animation.

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};

use crate::base::{Result, ensure};
use crate::scene::geometry::{Aabb, JOINTS, Streams, VertexFormat, WEIGHTS};
use crate::scene::renderers::{Rows, to_matrix};

/// The bones that move each vertex of a mesh.
#[derive(Clone, Copy)]
pub struct SkinDesc<'a> {
    /// 1, 2 or 4.
    pub weights_per_vertex: u32,
    /// That many for each vertex. One whose weight is 0 is ignored.
    pub joints: &'a [u16],
    /// One for each joint. Those of a vertex are scaled to add up to 1.
    pub weights: &'a [f32],
}

pub(crate) struct Skin {
    /// By vertex. The first joint stands in for those with no weight.
    joints: Vec<[u16; 4]>,
    /// By bone, up to the last that moves a vertex.
    boxes: Vec<Aabb>,
}

impl Skin {
    /// Adds the skin's two streams to the mesh's.
    pub fn new(desc: &SkinDesc, vertex_count: usize, streams: &mut Streams) -> Result<Self> {
        let (each, given) = (desc.weights_per_vertex as usize, [desc.joints.len(), desc.weights.len()]);
        ensure!([1, 2, 4].contains(&each), InvalidArgument, "it has {each} weights for each vertex, not 1, 2 or 4");
        let needed = vertex_count * each;
        ensure!(given == [needed; 2], InvalidArgument, "it needs {needed} joints and weights, but has {given:?}");
        let vertices = desc.joints.chunks(each).zip(desc.weights.chunks(each)).enumerate();
        let packed = vertices.map(|(vertex, (joints, weights))| {
            pack(joints, weights).map_err(|error| error.within(format_args!("vertex {vertex}")))
        });
        let (joints, weights): (Vec<_>, Vec<_>) = packed.collect::<Result<_>>()?;
        for (location, values) in [(JOINTS, &joints), (WEIGHTS, &weights)] {
            streams.layout[location] = Some(VertexFormat::Unorm16x4);
            streams.bytes[location] = bytemuck::cast_slice(values).to_vec();
        }
        let bones = joints.as_flattened().iter().max().map_or(0, |&last| usize::from(last) + 1);
        Ok(Self { joints, boxes: vec![Aabb::EMPTY; bones] })
    }

    /// The fewest that a pose must have.
    pub fn bone_count(&self) -> usize {
        self.boxes.len()
    }

    /// New positions for every vertex give new boxes; for some, they can only widen the old.
    pub fn follow_positions(&mut self, first: usize, positions: impl ExactSizeIterator<Item = Vec3>) {
        if positions.len() == self.joints.len() {
            self.boxes.fill(Aabb::EMPTY);
        }
        for (joints, position) in self.joints[first..].iter().zip(positions) {
            joints.iter().for_each(|&joint| self.boxes[usize::from(joint)].include(Aabb::at(position)));
        }
    }

    /// The box around the mesh in one frame's pose.
    pub fn posed(&self, bones: impl Iterator<Item = Rows>) -> Aabb {
        let (mut least, mut most) = (Vec4::INFINITY, Vec4::NEG_INFINITY);
        for (rows, corners) in bones.zip(&self.boxes).filter(|(_, corners)| !corners.is_empty()) {
            let (Mat4 { x_axis: x, y_axis: y, z_axis: z, w_axis: w }, (center, extents)) =
                (to_matrix(rows), corners.center_and_extents());
            let center = (x * center.x + y * center.y) + (z * center.z + w);
            let reach = x.abs() * extents.x + y.abs() * extents.y + z.abs() * extents.z;
            (least, most) = (least.min(center - reach), most.max(center + reach));
        }
        Aabb { min: least.xyz(), max: most.xyz() }
    }
}

/// Gives four joints and four weights, the largest first.
fn pack(joints: &[u16], weights: &[f32]) -> Result<([u16; 4], [u16; 4])> {
    let sum: f32 = weights.iter().sum();
    let is_valid = weights.iter().all(|&weight| weight >= 0.0) && sum.is_normal();
    ensure!(is_valid, InvalidArgument, "its weights must be finite, not negative and not all 0, but are {weights:?}");
    let mut pairs = [(0, 0); 4];
    for (pair, (&joint, weight)) in pairs.iter_mut().zip(joints.iter().zip(weights)) {
        *pair = ((weight / sum * f32::from(u16::MAX)).round() as u16, joint);
    }
    pairs.sort_unstable_by(|a, b| b.cmp(a));
    pairs[0].0 = u16::MAX - pairs[1..].iter().map(|pair| pair.0).sum::<u16>();
    Ok((pairs.map(|(weight, joint)| if weight == 0 { pairs[0].1 } else { joint }), pairs.map(|pair| pair.0)))
}
