//! Poses Scoria's scene for a time of the clip: transforms for nodes, bones for skins, and vertices for morph targets.

use anyhow::{Context as _, Result};
use scoria::glam::Mat4;
use scoria::{Context, Indices, Mesh, Renderer, Semantic};

use crate::model::{Nodes, Rig};
use crate::scene::attributes;

/// The attributes that morph targets change.
const MORPHED: [Semantic; 3] = [Semantic::Position, Semantic::Normal, Semantic::Tangent];

pub struct Player {
    pub nodes: Nodes,
    pub actors: Vec<Actor>,
}

/// A part of the model, as Scoria holds it.
pub struct Actor {
    pub name: String,
    pub mesh: Mesh,
    /// One for each of the rig's placements.
    pub renderers: Vec<Renderer>,
    pub rig: Rig,
}

impl Player {
    pub fn renderer_count(&self) -> usize {
        self.actors.iter().map(|actor| actor.renderers.len()).sum()
    }

    /// Shows the clip at a time. Its last pose holds after its end.
    pub fn pose(&mut self, context: &Context, time: f32) -> Result<()> {
        let world = self.nodes.world(time);
        let pose = |actor: &mut Actor| actor.pose(context, &world, time).with_context(|| actor.name.clone());
        self.actors.iter_mut().try_for_each(pose)
    }

    /// Shows the clip after it has played in a loop for so long. One that takes no time is left as it was posed.
    pub fn play(&mut self, context: &Context, seconds: f64) -> Result<()> {
        let duration = f64::from(self.nodes.clip.duration);
        if duration > 0.0 { self.pose(context, (seconds % duration) as f32) } else { Ok(()) }
    }
}

impl Actor {
    fn pose(&mut self, context: &Context, world: &[Mat4], time: f32) -> Result<()> {
        let Self { mesh, renderers, rig: Rig { placements, skin, morph }, .. } = self;

        // Scoria reverses the winding where a transform mirrors.
        let transforms: Vec<_> = placements.iter().map(|placement| placement.transform(world)).collect();
        context.set_transforms(renderers.as_slice(), &transforms)?;

        // The bounds follow new vertices and new bones, so culling stays right.
        if let Some(morph) = morph {
            let geometry = morph.at(time)?;
            let changed = attributes(&geometry).filter(|attribute| MORPHED.contains(&attribute.semantic));
            context.update_vertices(mesh, 0, geometry.positions.len().try_into()?, &changed.collect::<Vec<_>>())?;
        }

        // The standard shader skins, after any morph, as glTF asks.
        if let Some((joints, winding)) = skin {
            let bones = joints.bones(world);
            renderers.iter().try_for_each(|&renderer| context.set_bones(&[renderer], &bones))?;
            if let Some(triangles) = winding.follow(&bones) {
                context.update_indices(mesh, 0, Indices::U32(triangles.as_flattened()))?;
            }
        }
        Ok(())
    }
}
