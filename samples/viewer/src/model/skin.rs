//! What the GPU needs to skin a primitive: four joints and weights for each vertex, and a matrix for each joint.

use anyhow::{Context, Result, ensure};
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::{Index, Skin};
use scoria::glam::{Mat3, Mat4};

use super::Geometry;
use super::accessor::Rows;
use super::document::{Document, at, label};
use super::primitive::attribute;

/// The most joints that Scoria lets move a vertex.
const INFLUENCES: usize = 4;

pub fn is_skinned(primitive: &Primitive) -> bool {
    attribute(primitive, Semantic::Joints(0)).is_some()
}

/// The node and the inverse bind matrix of each joint of a skin. There is at least one.
pub struct Joints(Vec<(usize, Mat4)>);

impl Joints {
    pub fn read(document: &Document, index: Index<Skin>) -> Result<Self> {
        let skin = at(&document.json.skins, index)?;
        let read = || {
            ensure!(!skin.joints.is_empty(), "it has no joints");
            let inverse_binds = document.optional_floats(skin.inverse_bind_matrices, Rows::First(skin.joints.len()))?;
            let joints = skin.joints.iter().enumerate().map(|(number, &joint)| {
                at(&document.json.nodes, joint)?;
                Ok((joint.value(), inverse_binds.get(number).map_or(Mat4::IDENTITY, Mat4::from_cols_array)))
            });
            joints.collect::<Result<_>>()
        };
        read().map(Self).with_context(|| label(index, &skin.name))
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// From the mesh's bind pose to the world, for each joint. `world` holds the world transform of each node.
    pub fn bones(&self, world: &[Mat4]) -> Vec<Mat4> {
        self.0.iter().map(|&(node, inverse_bind)| world[node] * inverse_bind).collect()
    }
}

/// Gives each vertex the heaviest joints of all its JOINTS_n and WEIGHTS_n. One with no weight follows the first joint.
pub fn add_influences(
    document: &Document,
    name: &str,
    primitive: &Primitive,
    rows: Rows,
    joint_count: usize,
    geometry: &mut Geometry,
) -> Result<()> {
    let set = |set| attribute(primitive, Semantic::Joints(set)).zip(attribute(primitive, Semantic::Weights(set)));
    let sets = (0..).map_while(set).map(|(joints, weights)| {
        let joints = document.integers::<4>(joints, rows).context("JOINTS")?;
        Ok((joints, document.floats::<4>(weights, rows).context("WEIGHTS")?))
    });
    let sets = sets.collect::<Result<Vec<_>>>()?;

    let (mut influences, mut crowded) = (Vec::new(), 0);
    for vertex in 0..geometry.positions.len() {
        influences.clear();
        let given = sets.iter().flat_map(|(joints, weights)| joints[vertex].into_iter().zip(weights[vertex]));
        for (joint, weight) in given.filter(|&(_, weight)| weight != 0.0) {
            ensure!(weight > 0.0 && weight.is_finite(), "a vertex has a joint weight of {weight}");
            ensure!(
                (joint as usize) < joint_count,
                "a vertex names joint {joint}, but its skin has only {joint_count}"
            );
            influences.push((u16::try_from(joint).context("a joint's number takes more than 16 bits")?, weight));
        }
        if influences.is_empty() {
            influences.push((0, 1.0));
        }
        crowded += usize::from(influences.len() > INFLUENCES);
        influences.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        // Scoria scales the weights that are kept, so that they add up to 1.
        let kept: [_; INFLUENCES] = std::array::from_fn(|place| influences.get(place).copied().unwrap_or_default());
        geometry.joints.push(kept.map(|(joint, _)| joint));
        geometry.weights.push(kept.map(|(_, weight)| weight));
    }
    if crowded > 0 {
        eprintln!("warning: {name}: {crowded} vertices have more than {INFLUENCES} weights, and keep only the largest");
    }
    Ok(())
}

/// Keeps the fronts of triangles outwards where joints mirror them. Scoria does so only for a renderer's transform.
pub struct Winding {
    triangles: Vec<[u32; 3]>,
    /// The heaviest joint of each vertex.
    leaders: Vec<u16>,
    /// The joints that mirrored in the last pose, in order.
    mirroring: Vec<u16>,
}

impl Winding {
    pub fn new(geometry: &Geometry) -> Self {
        let leaders = geometry.joints.iter().map(|joints| joints[0]).collect();
        Self { triangles: geometry.triangles.clone(), leaders, mirroring: Vec::new() }
    }

    /// The triangles to draw in this pose, unless they are those of the last.
    pub fn follow(&mut self, bones: &[Mat4]) -> Option<Vec<[u32; 3]>> {
        let mirrors = |joint: u16| Mat3::from_mat4(bones[usize::from(joint)]).determinant() < 0.0;
        let mirroring: Vec<_> = (0..=u16::MAX).take(bones.len()).filter(|&joint| mirrors(joint)).collect();
        if mirroring == self.mirroring {
            return None;
        }
        self.mirroring = mirroring;
        let is_mirrored = |vertex: u32| mirrors(self.leaders[vertex as usize]);
        let turn = |&[a, b, c]: &[u32; 3]| if [a, b, c].into_iter().all(is_mirrored) { [a, c, b] } else { [a, b, c] };
        Some(self.triangles.iter().map(turn).collect())
    }
}
