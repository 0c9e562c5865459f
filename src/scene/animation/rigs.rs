//! Rigs: the pose of each skinned renderer, live or baked, and the box that holds it.
//!
//! A rig is written only when the host changes it. The GPU advances the time, and the box covers every frame of both
//! tracks, so a playing renderer costs the CPU nothing.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::clip_bounds::ClipBounds;
use super::clips::{Track, blend};
use crate::base::Slots;
use crate::scene::batching::Buckets;
use crate::scene::geometry::{Aabb, Bounds, BoundsTable, Meshes};
use crate::scene::object_data::ObjectData;
use crate::scene::renderers::Rows;

/// The units of a pose: see `skin.inc`.
const POSE: usize = 5;

pub(crate) struct Rig {
    pub pose: Range<u32>,
    pub track: Track,
    /// The track that fades out from the other's start, and the seconds that it takes.
    pub fading: Option<(Track, f32)>,
    /// Its entry in the bounds table.
    pub bounds: u32,
}

impl Rig {
    /// The track that still shows beside the new one, and the new one's share.
    pub fn fade_at(&self, time: f64) -> Option<(&Track, f32)> {
        let (track, seconds) = self.fading.as_ref()?;
        Some((track, ((time - self.track.start_time) as f32 / seconds).max(0.0))).filter(|&(_, share)| share < 1.0)
    }

    pub fn bone(&self, bone: usize, time: f64, data: &ObjectData) -> Rows {
        let new = self.track.bone(bone, time, data);
        self.fade_at(time).map_or(new, |(old, share)| blend(old.bone(bone, time, data), new, share))
    }

    pub fn tracks(&self) -> impl Iterator<Item = &Track> {
        [&self.track].into_iter().chain(self.fading.as_ref().map(|(track, _)| track))
    }

    /// Whether its frame can take new live bones.
    pub fn is_live(&self, bones: usize) -> bool {
        self.track.clip.is_none() && self.track.frames.bones == bones
    }
}

#[derive(Default)]
pub(crate) struct Rigs {
    /// By object slot.
    pub all: Slots<Box<Rig>>,
    /// Slots whose boxes are out of date, and skinned meshes and LOD groups that got new positions.
    pub stale: FxHashSet<u32>,
    pub reshaped: FxHashSet<u32>,
    pub clip_bounds: ClipBounds,
}

impl Rigs {
    pub fn of(&self, slot: usize) -> Option<&Rig> {
        self.all.get(slot as u32).map(|rig| &**rig)
    }

    /// Notes that a slot's mesh or pose has changed.
    pub fn touch(&mut self, slot: usize) {
        self.stale.extend(self.of(slot).map(|_| slot as u32));
    }

    /// The room that a slot's pose still needs.
    pub fn pose_units(&self, slot: usize) -> usize {
        if self.of(slot).is_some() { 0 } else { POSE }
    }

    pub fn has_changes(&self) -> bool {
        !(self.stale.is_empty() && self.reshaped.is_empty())
    }

    /// Brings the bounding boxes up to date.
    #[inline(never)]
    pub fn measure(&mut self, (meshes, buckets): (&Meshes, &Buckets), poses: &ObjectData, bounds: &mut BoundsTable) {
        let Self { all, stale, reshaped, clip_bounds } = self;
        if !reshaped.is_empty() {
            reshaped.iter().for_each(|&mesh| clip_bounds.forget_mesh(mesh));
            let slots = reshaped.iter().flat_map(|&mesh| buckets.renderers_of(mesh));
            stale.extend(slots.filter(|&slot| all.get(slot).is_some()));
            reshaped.clear();
        }
        for slot in stale.drain() {
            let (rig, mut corners) = (&all[slot], Aabb::EMPTY);
            for mesh in buckets.mesh_of(slot as usize).levels() {
                let data = &meshes.data[mesh.index()];
                let Some(skin) = &data.skin else {
                    corners.include(data.corners);
                    continue;
                };
                for Track { frames, clip, .. } in rig.tracks() {
                    let measure = || {
                        let mut all = Aabb::EMPTY;
                        (0..frames.count()).for_each(|frame| all.include(skin.posed(frames.read(frame, poses))));
                        all
                    };
                    corners.include(match clip {
                        Some(clip) => clip_bounds.get(mesh.index(), clip.index(), measure),
                        None => measure(),
                    });
                }
            }
            bounds.set(rig.bounds, Bounds::from_aabb(corners));
            bounds.note_resized(slot);
        }
    }
}
