//! One of the file's animations: the curves that move its nodes and weigh their morph targets.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use gltf::json::animation::{Property, Sampler};
use gltf::json::validation::Checked;
use gltf::json::{Index, Node};

use super::curve::Curve;
use super::document::{Animation, Document, at, label};

/// Which clip to read.
#[derive(Clone, Copy)]
pub enum Choice {
    RestPose,
    FirstIfAny,
    Number(u32),
}

/// The default is the rest pose.
#[derive(Default)]
pub struct Clip {
    /// In seconds, up to the last key.
    pub duration: f32,
    /// By node.
    pub motions: HashMap<usize, Motion>,
}

/// What a clip does to one node. A property without a curve keeps the node's own value.
#[derive(Default)]
pub struct Motion {
    pub translation: Option<Curve>,
    pub rotation: Option<Curve>,
    pub scale: Option<Curve>,
    pub weights: Option<Curve>,
}

impl Clip {
    pub fn read(document: &Document, choice: Choice) -> Result<Self> {
        let animations = &document.json.animations;
        let index = match choice {
            Choice::Number(number) => Index::new(number),
            Choice::FirstIfAny if !animations.is_empty() => Index::new(0),
            _ => return Ok(Self::default()),
        };
        let animation = at(animations, index).context("--clip")?;
        Self::new(document, animation).with_context(|| label(index, &animation.name))
    }

    /// The time in the clip after it has played in a loop for so long, unless it takes no time.
    pub fn looped(&self, seconds: f64) -> Option<f32> {
        (self.duration > 0.0).then(|| (seconds % f64::from(self.duration)) as f32)
    }

    fn new(document: &Document, Animation { channels, samplers, .. }: &Animation) -> Result<Self> {
        let (mut clip, mut left_out) = (Self::default(), 0);
        for (number, channel) in channels.iter().enumerate() {
            let (Some(node), Checked::Valid(property)) = (channel.target.node, channel.target.path) else {
                left_out += 1;
                continue;
            };
            let added = at(samplers, channel.sampler).and_then(|sampler| clip.add(document, node, property, sampler));
            added.with_context(|| format!("channel {number}"))?;
        }
        if left_out > 0 {
            eprintln!(
                "warning: the clip plays without {left_out} of its channels: only transforms and weights are played"
            );
        }
        Ok(clip)
    }

    fn add(&mut self, document: &Document, index: Index<Node>, property: Property, sampler: &Sampler) -> Result<()> {
        let node = at(&document.json.nodes, index)?;
        let (name, motion) = (label(index, &node.name), self.motions.entry(index.value()).or_default());
        let can_move = node.matrix.is_none() || property == Property::MorphTargetWeights;
        ensure!(can_move, "{name} has a matrix, but only a translation, a rotation and a scale can be animated");
        let (slot, curve) = match property {
            Property::Translation => (&mut motion.translation, Curve::read::<3>(document, sampler, 1)?),
            Property::Rotation => (&mut motion.rotation, Curve::read::<4>(document, sampler, 1)?),
            Property::Scale => (&mut motion.scale, Curve::read::<3>(document, sampler, 1)?),
            Property::MorphTargetWeights => {
                let targets = target_count(document, node)?;
                ensure!(targets > 0, "{name} has no morph targets to weigh");
                (&mut motion.weights, Curve::read::<1>(document, sampler, targets)?)
            }
        };
        self.duration = self.duration.max(curve.end());
        ensure!(slot.replace(curve).is_none(), "an earlier channel animates the same property of {name}");
        Ok(())
    }
}

fn target_count(document: &Document, node: &Node) -> Result<usize> {
    let mesh = node.mesh.map(|mesh| at(&document.json.meshes, mesh)).transpose()?;
    let primitives = mesh.into_iter().flat_map(|mesh| &mesh.primitives);
    Ok(primitives.filter_map(|primitive| primitive.targets.as_ref().map(Vec::len)).max().unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clip_loops_as_finely_after_a_year_as_at_first() {
        let clip = Clip { duration: 2.5, ..Clip::default() };
        let times = [1.0, 2.5, 6.0, 365.0 * 86_400.0 + 0.125].map(|seconds| clip.looped(seconds));
        assert_eq!(times, [1.0, 0.0, 1.0, 0.125].map(Some));
        assert_eq!(Clip::default().looped(1.0), None);
    }
}
