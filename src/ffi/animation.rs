//! Skinning: live bones, and baked clips.

use std::ffi::c_char;

use glam::Mat4;

use super::args::{label, output, reserved, returning, strided};
use super::descriptor::{descriptor, descriptor_fields, descriptors, initialise};
use super::guard::guard;
use super::handles::*;
use super::host::{Host, Resource};
use super::renderers::bulk;
use crate::base::{Handle, Kind, Result, Status};
use crate::scene::{AnimationClipDesc, Playback, Renderer, check_bone_count};

/// A clip to bake.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaAnimationClipDesc {
    /// Set by the initialiser.
    pub size: u32,
    /// The matrices in each frame.
    pub bone_count: u32,
    /// The frames, which are evenly spaced in time.
    pub frame_count: u32,
    /// The seconds from the first frame to the last. A clip that loops ends with its first frame again.
    pub duration: f32,
    /// Shown in messages.
    pub name: *const c_char,
    /// Frame after frame, 16 floats for each bone: its joint's space to object space.
    pub joints: *const f32,
    /// 16 floats for each bone: the mesh's space to its joint's. With null, `joints` already include them.
    pub inverse_bind_poses: *const f32,
}

descriptor_fields!(ScoriaAnimationClipDesc: bone_count, frame_count, duration, name, joints, inverse_bind_poses);

impl Default for ScoriaAnimationClipDesc {
    fn default() -> Self {
        // SAFETY: zero is a valid value of every field.
        let zeros = unsafe { std::mem::zeroed() };
        Self { duration: 1.0, ..zeros }
    }
}

/// How a renderer plays a clip. At time `t` it shows the clip at `offset + (t - start_time) * speed`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaPlayback {
    /// Set by the initialiser.
    pub size: u32,
    /// Whether the clip repeats. The default is yes. Otherwise it holds its first pose before it, and its last after.
    pub looping: ScoriaBool,
    /// What it plays.
    pub clip: ScoriaAnimationClip,
    /// On the clock that `scoria_begin_frame` sets.
    pub start_time: f64,
    /// In seconds of the clip.
    pub offset: f32,
    /// The default is 1. 0 holds the pose, and below that it plays backwards.
    pub speed: f32,
    /// The seconds from `start_time` over which the earlier pose fades out.
    pub fade: f32,
    /// Must stay 0.
    pub reserved: u32,
}

descriptor_fields!(ScoriaPlayback: looping, clip, start_time, offset, speed, fade, reserved);

impl Default for ScoriaPlayback {
    fn default() -> Self {
        // SAFETY: zero is a valid value of every field.
        let zeros = unsafe { std::mem::zeroed() };
        Self { looping: 1, speed: 1.0, ..zeros }
    }
}

/// Poses skinned renderers, in place of any clip. Each takes the next `bone_count` matrices of 16 floats, which are
/// `matrix_stride` bytes apart. A matrix is its joint's, in object space, times its inverse bind pose.
/// Fails where a mesh has no skin or names a later bone, or a matrix is not finite and affine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderers_set_bones(
    renderers: *const ScoriaRenderer,
    count: usize,
    stride: usize,
    matrices: *const f32,
    bone_count: u32,
    matrix_stride: usize,
) -> Status {
    bulk((renderers, count, stride), |host, renderers| {
        let total = count.saturating_mul(bone_count as usize);
        host.context.set_bones(renderers, strided::<[f32; 16]>(matrices.cast(), total, matrix_stride, "matrices")?)
    })
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_animation_clip_desc_init(out: *mut ScoriaAnimationClipDesc, size: usize) -> Status {
    initialise(out, size)
}

/// Bakes a clip, for any number of renderers. End the handle with `scoria_animation_clip_release`.
/// Fails where a matrix is not finite and affine, or an inverse bind pose has no inverse.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_animation_clip_create(
    context: ScoriaContext,
    desc: *const ScoriaAnimationClipDesc,
    out: *mut ScoriaAnimationClip,
) -> Status {
    returning(out, || {
        let (host, desc) = (context.host()?, descriptor(desc, "desc")?);
        let bones = desc.bone_count as usize;
        check_bone_count(bones)?;
        let given = if desc.inverse_bind_poses.is_null() { 0 } else { bones };
        let inverse_bind_poses = strided::<Mat4>(desc.inverse_bind_poses.cast(), given, 0, "inverse_bind_poses")?;
        host.add(host.context.create_clip(&AnimationClipDesc {
            name: &label(desc.name),
            bone_count: desc.bone_count,
            duration: desc.duration,
            joints: strided(desc.joints.cast(), bones.saturating_mul(desc.frame_count as usize), 0, "joints")?,
            inverse_bind_poses: &inverse_bind_poses.iter().collect::<Vec<_>>(),
        })?)
    })
}

/// Ends the handle. The clip lives on while a renderer plays it, or last faded from it.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_animation_clip_release(clip: ScoriaAnimationClip) -> Status {
    clip.release()
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_playback_init(out: *mut ScoriaPlayback, size: usize) -> Status {
    initialise(out, size)
}

/// Has each skinned renderer play what is at its place in `playbacks`. The GPU advances the time, so from then on it
/// costs the CPU nothing. Fails where a mesh has no skin or names a bone that its clip lacks, or where a fade starts
/// from another number of bones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderers_play(
    renderers: *const ScoriaRenderer,
    count: usize,
    stride: usize,
    playbacks: *const ScoriaPlayback,
    playback_stride: usize,
) -> Status {
    bulk((renderers, count, stride), |host, renderers| {
        host.context.limits().expect_bulk_count(count)?;
        let raws: Vec<_> = descriptors(playbacks, count, playback_stride, "playback")?.collect();
        let clips = raws.iter().enumerate().map(|(index, raw)| {
            let clip = reserved(raw.reserved).and_then(|()| host.get(raw.clip));
            clip.map_err(|error| error.within(format_args!("playback {index}")))
        });
        let clips = clips.collect::<Result<Vec<_>>>()?;
        let playbacks = raws.iter().zip(&clips).map(|(raw, clip)| {
            let &ScoriaPlayback { start_time, offset, speed, fade, .. } = raw;
            Playback { clip, start_time, offset, speed, looping: raw.looping != 0, fade }
        });
        host.context.play(renderers, &playbacks.collect::<Vec<_>>())
    })
}

/// Takes renderers back to their meshes' own shape, and lets go of their clips.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderers_reset_pose(
    renderers: *const ScoriaRenderer,
    count: usize,
    stride: usize,
) -> Status {
    bulk((renderers, count, stride), |host, renderers| host.context.reset_pose(renderers))
}

/// Writes 16 floats: a joint's space to object space, at the frame's time and with any fade. Times the renderer's
/// transform, it places an attachment. For live bones it is the matrix that was given. Fails where there is no pose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderer_joint(renderer: ScoriaRenderer, joint: u32, out: *mut f32) -> Status {
    let handle = Handle(renderer.id);
    guard(|| {
        let out = output(out.cast::<[f32; 16]>())?;
        out.write(Host::of(handle, Kind::Renderer)?.context.joint(Renderer(handle), joint)?.to_cols_array());
        Ok(())
    })
}
