//! Puts vertices in their rest pose: first the default morph weights, then the joints' rest transforms.

use anyhow::{Context, Result};
use gltf::json::Skin;
use gltf::json::mesh::{Primitive, Semantic};
use scoria::glam::{Mat3, Mat4, Vec3};

use super::Geometry;
use super::accessor::Rows;
use super::document::{Document, at, label};
use super::nodes::{Nodes, Shape};
use super::primitive::attribute;

pub struct Pose {
    weights: Vec<f32>,
    /// From the mesh's bind pose to the world, for each joint.
    joints: Option<Vec<Mat4>>,
}

pub fn is_skinned(primitive: &Primitive) -> bool {
    attribute(primitive, Semantic::Joints(0)).is_some()
}

impl Pose {
    pub fn new(document: &Document, nodes: &Nodes, shape: &Shape) -> Result<Self> {
        let joints = shape.skin.map(|index| {
            let skin = at(&document.json.skins, index)?;
            joint_matrices(document, nodes, skin).with_context(|| label(index, &skin.name))
        });
        Ok(Self { weights: shape.weights.iter().copied().map(f32::from_bits).collect(), joints: joints.transpose()? })
    }

    pub fn apply(&self, document: &Document, primitive: &Primitive, rows: Rows, geometry: &mut Geometry) -> Result<()> {
        let targets = primitive.targets.iter().flatten().zip(&self.weights);
        for (target, &weight) in targets.filter(|&(_, &weight)| weight != 0.0) {
            let offsets = |accessor| document.optional_floats(accessor, rows).context("a morph target");
            morph(&mut geometry.positions, &offsets(target.positions)?, weight);
            morph(&mut geometry.normals, &offsets(target.normals)?, weight);
            morph(&mut geometry.tangents, &offsets(target.tangents)?, weight);
        }
        if let Some(joints) = self.joints.as_ref().filter(|_| is_skinned(primitive)) {
            skin(geometry, &blend(document, primitive, rows, joints, geometry.positions.len())?);
        }
        Ok(())
    }
}

fn joint_matrices(document: &Document, nodes: &Nodes, skin: &Skin) -> Result<Vec<Mat4>> {
    let inverse_binds = document.optional_floats(skin.inverse_bind_matrices, Rows::First(skin.joints.len()))?;
    let matrices = skin.joints.iter().enumerate().map(|(number, &joint)| {
        at(&document.json.nodes, joint)?;
        Ok(nodes.world[joint.value()] * inverse_binds.get(number).map_or(Mat4::IDENTITY, Mat4::from_cols_array))
    });
    matrices.collect()
}

fn morph<const N: usize>(values: &mut [[f32; N]], offsets: &[[f32; 3]], weight: f32) {
    for (value, offset) in values.iter_mut().zip(offsets) {
        value.iter_mut().zip(offset).for_each(|(axis, offset)| *axis += offset * weight);
    }
}

/// The weighted mean of each vertex's joint matrices, over all of its JOINTS_n and WEIGHTS_n.
fn blend(document: &Document, primitive: &Primitive, rows: Rows, joints: &[Mat4], count: usize) -> Result<Vec<Mat4>> {
    let mut sums = vec![Mat4::ZERO; count];
    let set = |set| attribute(primitive, Semantic::Joints(set)).zip(attribute(primitive, Semantic::Weights(set)));
    for (numbers, weights) in (0..).map_while(set) {
        let numbers = document.integers::<4>(numbers, rows).context("JOINTS")?;
        let weights = document.floats::<4>(weights, rows).context("WEIGHTS")?;
        for (sum, (numbers, weights)) in sums.iter_mut().zip(numbers.into_iter().zip(weights)) {
            for (number, weight) in numbers.into_iter().zip(weights).filter(|&(_, weight)| weight != 0.0) {
                let missing = || format!("a vertex names joint {number}, but its skin has only {}", joints.len());
                *sum += *joints.get(number as usize).with_context(missing)? * weight;
            }
        }
    }
    // The last element of a sum of affine matrices is the total weight. A vertex with none follows the first joint.
    let first = joints.first().copied().unwrap_or_default();
    Ok(sums.into_iter().map(|sum| if sum.w_axis.w == 0.0 { first } else { sum / sum.w_axis.w }).collect())
}

fn skin(geometry: &mut Geometry, matrices: &[Mat4]) {
    let handedness = |matrix: &Mat4| Mat3::from_mat4(*matrix).determinant().signum();
    for (position, matrix) in geometry.positions.iter_mut().zip(matrices) {
        *position = matrix.transform_point3((*position).into()).into();
    }
    for (normal, matrix) in geometry.normals.iter_mut().zip(matrices) {
        // Cofactors point as the inverse transpose does, and exist for a flattened joint too.
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = Mat3::from_mat4(*matrix);
        let cofactors = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * handedness(matrix);
        *normal = (cofactors * Vec3::from(*normal)).normalize_or_zero().into();
    }
    for (tangent, matrix) in geometry.tangents.iter_mut().zip(matrices) {
        let direction = matrix.transform_vector3(Vec3::from_slice(tangent)).normalize_or_zero();
        *tangent = direction.extend(tangent[3] * handedness(matrix)).into();
    }
    // Scoria cannot see a mirroring that is already in the vertices, so the winding is put right here.
    for triangle in &mut geometry.triangles {
        if triangle.iter().all(|&vertex| handedness(&matrices[vertex as usize]) < 0.0) {
            triangle.swap(1, 2);
        }
    }
}
