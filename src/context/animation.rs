//! Skinning: live bones, and baked clips.

use glam::Mat4;

use super::{Context, State};
use crate::base::{Result, Strided};
use crate::scene::{AnimationClip, AnimationClipDesc, Playback, Renderer, Scene, Transform};

impl Context {
    /// Poses skinned renderers, in place of any clip. Each takes as many of the matrices, in order. A matrix takes
    /// the mesh's space to object space: it is the joint's matrix times its inverse bind pose.
    pub fn set_bones<'a, T: Transform>(
        &self,
        renderers: impl Into<Strided<'a, Renderer>>,
        matrices: impl Into<Strided<'a, T>>,
    ) -> Result<()> {
        self.state()?.scene.set_bones(renderers.into(), matrices.into())
    }

    /// Bakes a clip.
    pub fn create_clip(&self, desc: &AnimationClipDesc) -> Result<AnimationClip> {
        let Scene { clips, data, owner, .. } = &mut self.state_for_creating()?.scene;
        clips.create(desc, data, owner).map_err(|error| error.within(format_args!("clip {:?}", desc.name)))
    }

    /// Has each skinned renderer play what is at its place in the list. From then on it costs the CPU nothing.
    pub fn play<'a>(&self, renderers: impl Into<Strided<'a, Renderer>>, playbacks: &[Playback]) -> Result<()> {
        let State { scene, time, .. } = &mut *self.state()?;
        scene.play(renderers.into(), playbacks, time.unwrap_or_default())
    }

    /// Takes renderers back to their meshes' own shape, and lets go of their clips.
    pub fn reset_pose<'a>(&self, renderers: impl Into<Strided<'a, Renderer>>) -> Result<()> {
        self.state()?.scene.reset_pose(renderers.into())
    }

    /// A joint's space to object space, at the frame's time and with any fade. For live bones it is the given matrix.
    pub fn joint(&self, renderer: Renderer, joint: u32) -> Result<Mat4> {
        let State { scene, time, .. } = &*self.state()?;
        scene.joint(renderer, joint, time.unwrap_or_default())
    }
}
