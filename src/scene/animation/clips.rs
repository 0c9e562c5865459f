//! Baked clips, and tracks: what plays, and where in it the time is. `skin.inc` follows a track in the same way.

use std::ops::Range;
use std::sync::Arc;

use glam::Mat4;

use crate::base::{MAX_BONES, Owner, Result, Slots, SplitTime, Strided, ensure, resource};
use crate::scene::object_data::{ObjectData, UNIT};
use crate::scene::renderers::{Rows, Transform, check_transform};

/// The units of a bone's matrix.
pub(super) const BONE: usize = 3;

resource! {
    /// The bone matrices of an animation, frame by frame. All renderers that play it share them.
    AnimationClip(ClipInfo)
}

pub(crate) struct ClipInfo {
    pub name: String,
    pub(super) frames: Frames,
    duration: f32,
    /// By bone, or none where they are all the identity.
    pub(super) bind_poses: Vec<Mat4>,
}

/// A clip to bake.
#[derive(Clone, Copy)]
pub struct AnimationClipDesc<'a> {
    /// Shown in messages.
    pub name: &'a str,
    /// The matrices in each frame.
    pub bone_count: u32,
    /// The seconds from the first frame to the last. A clip that loops ends with its first frame again.
    pub duration: f32,
    /// Each joint's space to object space, frame after frame, evenly spaced in time.
    pub joints: Strided<'a, Mat4>,
    /// For each bone, the mesh's space to the joint's. With none, `joints` already include them.
    pub inverse_bind_poses: &'a [Mat4],
}

/// How a renderer plays a clip. At time `t` it shows the clip at `offset + (t - start_time) * speed`.
#[derive(Clone, Copy)]
pub struct Playback<'a> {
    /// What it plays.
    pub clip: &'a AnimationClip,
    /// On the clock that `begin_frame` sets.
    pub start_time: f64,
    /// In seconds of the clip.
    pub offset: f32,
    /// 0 holds the pose, and below that it plays backwards.
    pub speed: f32,
    /// Whether the clip repeats. Otherwise it holds its first pose before it, and its last after it.
    pub looping: bool,
    /// The seconds from `start_time` over which the earlier pose fades out.
    pub fade: f32,
}

impl<'a> Playback<'a> {
    /// Loops from the clip's start at its own speed, with no fade.
    pub fn new(clip: &'a AnimationClip, start_time: f64) -> Self {
        Self { clip, start_time, offset: 0.0, speed: 1.0, looping: true, fade: 0.0 }
    }
}

/// Bone matrices in the object data, frame after frame.
#[derive(Clone)]
pub(crate) struct Frames {
    pub units: Range<u32>,
    pub bones: usize,
}

impl Frames {
    pub fn count(&self) -> usize {
        self.units.len() / BONE / self.bones
    }

    pub fn read(&self, frame: usize, data: &ObjectData) -> impl Iterator<Item = Rows> {
        (0..self.bones).map(move |bone| self.bone(frame, bone, data))
    }

    fn bone(&self, frame: usize, bone: usize, data: &ObjectData) -> Rows {
        let first = (self.units.start as usize + (frame * self.bones + bone) * BONE) * UNIT;
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&data.words[first..first + BONE * UNIT]))
    }

    pub fn write(&self, bones: impl Iterator<Item = Rows>, data: &mut ObjectData) {
        let bones = bones.take(self.units.len() / BONE).map(bytemuck::cast::<Rows, [u32; BONE * UNIT]>);
        data.words.write_groups(self.units.start as usize * UNIT, bones);
    }
}

#[derive(Clone)]
pub(crate) struct Track {
    pub frames: Frames,
    /// With none, the track owns its one frame.
    pub clip: Option<AnimationClip>,
    pub start_time: f64,
    /// In lengths of the clip: where it is at the start, and how far it goes in a second.
    phase: f64,
    rate: f64,
    looping: bool,
}

impl Track {
    pub fn still(frames: Frames) -> Self {
        Self { frames, clip: None, start_time: 0.0, phase: 0.0, rate: 0.0, looping: false }
    }

    pub fn new(playback: &Playback) -> Result<Self> {
        let &Playback { clip, start_time, offset, speed, looping, fade } = playback;
        let [phase, rate] = [offset, speed].map(|seconds| f64::from(seconds) / f64::from(clip.info().duration));
        let is_finite = [start_time, phase, rate].iter().all(|&number| (number as f32).is_finite());
        ensure!(is_finite, InvalidArgument, "the start time, the offset and the speed must be finite");
        ensure!(fade >= 0.0 && fade.is_finite(), InvalidArgument, "the fade is {fade} seconds");
        let phase = if looping { phase.rem_euclid(1.0) } else { phase };
        Ok(Self { frames: clip.info().frames.clone(), clip: Some(clip.clone()), start_time, phase, rate, looping })
    }

    pub fn bone(&self, bone: usize, time: f64, data: &ObjectData) -> Rows {
        let (phase, last) = (self.phase + (time - self.start_time) * self.rate, self.frames.count() - 1);
        let frame = if self.looping { phase.rem_euclid(1.0) } else { phase.clamp(0.0, 1.0) } * last as f64;
        let [before, after] = [0, 1].map(|step| self.frames.bone((frame as usize + step).min(last), bone, data));
        blend(before, after, frame.fract() as f32)
    }

    /// See `skin.inc`.
    pub fn words(&self) -> [u32; 2 * UNIT] {
        let (Frames { units, bones }, last) = (&self.frames, self.frames.count() as u32 - 1);
        let ([seconds, fraction], size) = (bytemuck::cast(SplitTime::new(self.start_time)), (bones * BONE) as u32);
        let [phase, rate] = [self.phase, self.rate].map(|number| (number as f32).to_bits());
        let rate_fraction = (self.rate.rem_euclid(1.0) * 2f64.powi(32)).round() as u64 as u32;
        [units.start, last, size << 1 | u32::from(self.looping), phase, seconds, fraction, rate, rate_fraction]
    }

    pub fn free(&self, data: &mut ObjectData) {
        if self.clip.is_none() {
            data.free(self.frames.units.clone());
        }
    }
}

pub(super) fn blend(from: Rows, to: Rows, share: f32) -> Rows {
    [0, 1, 2].map(|row| from[row].lerp(to[row], share))
}

pub(crate) fn check_bone_count(bones: usize) -> Result<()> {
    ensure!(bones > 0, InvalidArgument, "there are no bones");
    ensure!(bones <= MAX_BONES, LimitExceeded, "there are {bones} bones; the limit is {MAX_BONES}");
    Ok(())
}

pub(crate) fn check_matrices(matrices: impl Iterator<Item = impl Transform>, noun: &str) -> Result<()> {
    matrices.enumerate().try_for_each(|(index, matrix)| {
        check_transform(matrix).map(drop).map_err(|error| error.within(format_args!("{noun} {index}")))
    })
}

/// The frames of each clip, by its index.
#[derive(Default)]
pub(crate) struct Clips(Slots<Range<u32>>);

impl Clips {
    pub fn create(
        &mut self,
        desc: &AnimationClipDesc,
        data: &mut ObjectData,
        owner: &Arc<Owner>,
    ) -> Result<AnimationClip> {
        let &AnimationClipDesc { name, bone_count, duration, joints, inverse_bind_poses } = desc;
        let (bones, count, given) = (bone_count as usize, joints.len(), inverse_bind_poses.len());
        check_bone_count(bones)?;
        let is_whole = count > 0 && count.is_multiple_of(bones);
        ensure!(is_whole, InvalidArgument, "{count} matrices are not one or more frames of {bones} bones");
        ensure!(duration > 0.0 && duration.is_finite(), InvalidArgument, "its duration is {duration} seconds");
        ensure!([0, bones].contains(&given), InvalidArgument, "it has {bones} bones, but {given} inverse bind poses");
        check_matrices(inverse_bind_poses.iter().copied(), "inverse bind pose")?;
        let bind_poses: Vec<_> = inverse_bind_poses.iter().map(Mat4::inverse).collect();
        check_matrices(bind_poses.iter().copied(), "the inverse of inverse bind pose")?;

        data.expect_fit(count.saturating_mul(BONE))?;
        let bound = |(at, joint): (usize, Mat4)| inverse_bind_poses.get(at % bones).map_or(joint, |bind| joint * *bind);
        let matrices = joints.iter().enumerate().map(bound);
        check_matrices(matrices.clone(), "joint matrix")?;
        let frames = Frames { units: data.allocate(count * BONE)?, bones };
        frames.write(matrices.map(Transform::rows), data);
        let units = frames.units.clone();
        let clip = AnimationClip::new(owner, ClipInfo { name: name.into(), frames, duration, bind_poses });
        self.0.insert(clip.index(), units);
        Ok(clip)
    }

    pub fn free(&mut self, index: u32, data: &mut ObjectData) {
        data.free(self.0.remove(index).expect("every clip has frames"));
    }
}
