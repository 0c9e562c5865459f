//! Poses Scoria's scene for a time of the clip: the lamps, and the transforms, bones and morphed vertices of meshes.

use anyhow::{Context as _, Result};
use scoria::deferred::DeferredPipeline;
use scoria::glam::Mat4;
use scoria::{Context, Indices, Mesh, Renderer, Semantic};

use crate::lighting::Lighting;
use crate::model::{Nodes, Rig};
use crate::scene::attributes;

/// The attributes that morph targets change.
const MORPHED: [Semantic; 3] = [Semantic::Position, Semantic::Normal, Semantic::Tangent];

pub struct Player {
    pub nodes: Nodes,
    pub actors: Vec<Actor>,
    pub lighting: Lighting,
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
    pub fn pose(&mut self, context: &Context, pipeline: &mut DeferredPipeline, time: f32) -> Result<()> {
        let world = self.nodes.world(time);
        self.lighting.place(context, pipeline, &world)?;
        let pose = |actor: &mut Actor| actor.pose(context, &world, time).with_context(|| actor.name.clone());
        self.actors.iter_mut().try_for_each(pose)
    }

    /// Shows the clip after it has played in a loop for so long. One that takes no time is left as it was posed.
    pub fn play(&mut self, context: &Context, pipeline: &mut DeferredPipeline, seconds: f64) -> Result<()> {
        self.nodes.clip.looped(seconds).map_or(Ok(()), |time| self.pose(context, pipeline, time))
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
