//! Gives a skinned scene its clips, and each object its own phase and speed.

use std::f32::consts::TAU;

use anyhow::Result;
use glam::{Mat4, Quat, Vec3};
use scoria::ffi::*;

use super::Scoria;
use super::calls::{check, defaults};
use crate::frame::scene::Scene;

pub const BONES: usize = 16;
const FRAMES: usize = 31;

/// Each bone swings about an axis of its own.
fn create_clip(context: ScoriaContext, random: &mut fastrand::Rng) -> Result<ScoriaAnimationClip> {
    let axes = [(); BONES].map(|()| Vec3::from([(); 3].map(|()| random.f32() - 0.5)));
    let swing = |frame: usize| (frame as f32 / (FRAMES - 1) as f32 * TAU).sin();
    let frames = (0..FRAMES).map(|frame| axes.map(|axis| Mat4::from_quat(Quat::from_scaled_axis(axis * swing(frame)))));
    let joints = Vec::from_iter(frames.flatten());
    let (bone_count, frame_count) = (BONES as u32, FRAMES as u32);
    let desc = ScoriaAnimationClipDesc {
        bone_count,
        frame_count,
        joints: joints.as_ptr().cast(),
        ..defaults(scoria_animation_clip_desc_init)
    };
    get!(scoria_animation_clip_create(context, &raw const desc))
}

impl Scoria {
    /// Each mesh has a clip.
    pub fn play(&self, scene: &Scene) -> Result<()> {
        let (random, renderers) = (&mut fastrand::Rng::with_seed(3), &self.loaded.renderers);
        let clips = self.loaded.meshes.iter().map(|_| create_clip(self.context, random)).collect::<Result<Vec<_>>>()?;
        let playbacks = Vec::from_iter(scene.objects.iter().map(|object| ScoriaPlayback {
            clip: clips[object.mesh],
            offset: random.f32(),
            speed: 0.5 + random.f32(),
            ..defaults(scoria_playback_init)
        }));
        call!(scoria_renderers_play(renderers.as_ptr(), renderers.len(), 0, playbacks.as_ptr(), 0))
    }
}
