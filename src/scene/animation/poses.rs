//! Posing renderers: with live bones, or with a clip that plays.

use std::ops::Range;

use glam::Mat4;
use rustc_hash::FxHashSet;

use super::clips::{BONE, Frames, Playback, Track, check_bone_count, check_matrices};
use super::rigs::{Rig, Rigs};
use crate::base::{Result, Strided, ensure, fail};
use crate::scene::Scene;
use crate::scene::geometry::Mesh;
use crate::scene::object_data::ObjectData;
use crate::scene::renderers::{Renderer, Transform, to_matrix};

/// In seconds. A shorter fade is a cut.
const LEAST_FADE: f32 = 1e-6;

impl Scene {
    /// Checks that a renderer's pose, if it has one, suits another mesh. One without a skin just ignores it.
    pub fn expect_rig_fits(&self, slot: usize, mesh: &Mesh) -> Result<()> {
        let rig = self.rigs.of(slot).filter(|_| self.meshes.has_skin(mesh));
        rig.map_or(Ok(()), |rig| self.meshes.expect_bones(mesh, rig.track.frames.bones))
    }

    /// The entry in the bounds table that holds a renderer's animation.
    pub fn rig_bounds(&self, slot: usize) -> Option<u32> {
        self.rigs.of(slot).filter(|_| self.meshes.has_skin(self.buckets.mesh_of(slot))).map(|rig| rig.bounds)
    }

    /// Each renderer takes as many of the matrices, in order.
    pub fn set_bones(&mut self, renderers: Strided<Renderer>, matrices: Strided<impl Transform>) -> Result<()> {
        self.check_handles(renderers)?;
        let (count, given) = (renderers.len(), matrices.len());
        let bones = given / count.max(1);
        ensure!(bones * count == given, InvalidArgument, "{given} matrices do not divide among {count} renderers");
        if count == 0 {
            return Ok(());
        }
        check_bone_count(bones)?;
        let slots = renderers.iter().map(|renderer| renderer.0.index());
        for (index, slot) in slots.clone().enumerate() {
            self.meshes
                .expect_bones(self.buckets.mesh_of(slot), bones)
                .map_err(|error| error.within(format_args!("renderer {index}")))?;
        }
        check_matrices(matrices.iter(), "bone matrix")?;

        let is_live = |rigs: &Rigs, slot| rigs.of(slot).is_some_and(|rig| rig.is_live(bones));
        let new = slots.clone().filter(|&slot| !is_live(&self.rigs, slot)).collect::<FxHashSet<_>>();
        let ranges = self.data.allocate_all(new.iter().flat_map(|&slot| [self.rigs.pose_units(slot), bones * BONE]))?;
        for (&slot, [pose, units]) in new.iter().zip(ranges.as_chunks().0.iter().cloned()) {
            self.set_tracks(slot, pose, Track::still(Frames { units, bones }), |_, _| None);
        }
        for (index, slot) in slots.enumerate() {
            let own = (index * bones..).map(|at| matrices.get(at).rows());
            self.rigs.all[slot as u32].track.frames.write(own, &mut self.data);
            self.rigs.touch(slot);
        }
        Ok(())
    }

    /// `now` is the frame's time. A fade that interrupts another starts from the pose that shows then, held still.
    pub fn play(&mut self, renderers: Strided<Renderer>, playbacks: &[Playback], now: f64) -> Result<()> {
        self.check_handles(renderers)?;
        renderers.expect_as_many(playbacks.len(), "renderers", "playbacks")?;
        let plays = renderers.iter().map(|renderer| renderer.0.index()).zip(playbacks);
        let checked = plays.clone().enumerate().map(|(index, (slot, playback))| {
            self.check_playback(slot, playback).map_err(|error| error.within(format_args!("renderer {index}")))
        });
        let mut plays: Vec<_> = plays.zip(checked.collect::<Result<Vec<_>>>()?).collect();
        // Of a renderer that is named twice, only the last playback ever shows.
        let mut named = FxHashSet::default();
        plays.reverse();
        plays.retain(|&((slot, _), _)| named.insert(slot));
        plays.reverse();

        let needs = plays.iter().flat_map(|&((slot, playback), _)| {
            let interrupted =
                self.rigs.of(slot).filter(|rig| playback.fade >= LEAST_FADE && rig.fade_at(now).is_some());
            [self.rigs.pose_units(slot), interrupted.map_or(0, |rig| rig.track.frames.bones * BONE)]
        });
        let ranges = self.data.allocate_all(needs)?;
        for (((slot, playback), track), [pose, units]) in plays.into_iter().zip(ranges.as_chunks().0.iter().cloned()) {
            let (held, bones) = (Frames { units, bones: track.frames.bones }, track.frames.bones);
            self.set_tracks(slot, pose, track, |old, data| {
                if playback.fade < LEAST_FADE {
                    return None;
                } else if held.units.is_empty() {
                    return Some((old.track.clone(), playback.fade));
                }
                let shown: Vec<_> = (0..bones).map(|bone| old.bone(bone, now, data)).collect();
                held.write(shown.into_iter(), data);
                Some((Track::still(held), playback.fade))
            });
        }
        Ok(())
    }

    fn check_playback(&self, slot: usize, playback: &Playback) -> Result<Track> {
        let (clip, bones) = (playback.clip, playback.clip.info().frames.bones);
        clip.expect_owner(&self.owner)?;
        self.meshes
            .expect_bones(self.buckets.mesh_of(slot), bones)
            .map_err(|error| error.within(format_args!("{clip:?}")))?;
        if let Some(old) = self.rigs.of(slot).filter(|_| playback.fade >= LEAST_FADE).map(|rig| rig.track.frames.bones)
        {
            ensure!(
                old == bones,
                InvalidArgument,
                "{clip:?} has {bones} bones, so it cannot fade from a pose of {old}"
            );
        }
        Track::new(playback)
    }

    /// Gives a slot a new track. Where it had a rig, `fading` says what of that fades out, and `pose` is not needed.
    fn set_tracks(
        &mut self,
        slot: usize,
        mut pose: Range<u32>,
        track: Track,
        fading: impl FnOnce(&Rig, &mut ObjectData) -> Option<(Track, f32)>,
    ) {
        let old = self.rigs.all.remove(slot as u32);
        let fading = old.as_ref().and_then(|old| fading(old, &mut self.data));
        let bounds = old.as_ref().map_or_else(|| self.bounds.indices.take(), |old| old.bounds);
        if let Some(old) = old {
            self.data.free(std::mem::replace(&mut pose, old.pose.clone()));
            let is_kept = |old: &Track| fading.as_ref().is_some_and(|(kept, _)| kept.frames.units == old.frames.units);
            old.tracks().filter(|old| !is_kept(old)).for_each(|old| old.free(&mut self.data));
        }
        self.data.write(pose.start, &track.words());
        self.data.write(pose.start + 2, &[fading.as_ref().map_or(0.0, |(_, seconds)| seconds.recip())]);
        fading.iter().for_each(|(track, _)| self.data.write(pose.start + 3, &track.words()));
        self.edit_link(slot, |link| link.with_pose(pose.start));
        self.rigs.all.insert(slot as u32, Box::new(Rig { pose, track, fading, bounds }));
        self.rigs.touch(slot);
        self.write_object(slot);
    }

    pub fn reset_pose(&mut self, renderers: Strided<Renderer>) -> Result<()> {
        self.edit(renderers, |scene, slot| {
            if scene.remove_rig(slot) {
                scene.write_object(slot);
            }
        })
    }

    /// Says whether it had one.
    pub fn remove_rig(&mut self, slot: usize) -> bool {
        let Some(rig) = self.rigs.all.remove(slot as u32) else { return false };
        rig.tracks().for_each(|track| track.free(&mut self.data));
        self.data.free(rig.pose);
        self.bounds.indices.give(rig.bounds);
        self.rigs.stale.remove(&(slot as u32));
        self.edit_link(slot, |link| link.with_pose(0));
        true
    }

    pub fn joint(&self, renderer: Renderer, joint: u32, time: f64) -> Result<Mat4> {
        self.check_handle(0, renderer)?;
        let Some(rig) = self.rigs.of(renderer.0.index()) else {
            fail!(InvalidArgument, "the renderer has no pose; play a clip, or set its bones");
        };
        let (bone, bones) = (joint as usize, rig.track.frames.bones);
        ensure!(bone < bones, InvalidArgument, "the renderer's pose has {bones} joints, so none is number {joint}");
        let bind_pose = rig.track.clip.as_ref().and_then(|clip| clip.info().bind_poses.get(bone));
        Ok(to_matrix(rig.bone(bone, time, &self.data)) * bind_pose.copied().unwrap_or_default())
    }
}
