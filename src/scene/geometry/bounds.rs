//! Object-space boxes for culling. Renderers share their mesh's entry, so a mesh update touches one box.

use glam::{Vec3, Vec4};
use rustc_hash::FxHashSet;

use crate::base::{IndexPool, Mirror, Result, ensure};

/// An axis-aligned box in object space.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The middle of the box.
    pub center: [f32; 3],
    /// Half its size along each axis.
    pub extents: [f32; 3],
}

/// A box by its least and greatest corner.
#[derive(Clone, Copy)]
pub(crate) struct Aabb {
    pub min: Vec3,
    pub max: Vec3,
}

impl Aabb {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    pub fn at(point: Vec3) -> Self {
        Self { min: point, max: point }
    }

    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    pub fn include(&mut self, other: Self) {
        (self.min, self.max) = (self.min.min(other.min), self.max.max(other.max));
    }

    pub fn center_and_extents(&self) -> (Vec3, Vec3) {
        (self.min * 0.5 + self.max * 0.5, self.max * 0.5 - self.min * 0.5)
    }
}

impl Bounds {
    pub(crate) fn from_aabb(corners: Aabb) -> Self {
        let (center, extents) = corners.center_and_extents();
        Self { center: center.into(), extents: extents.into() }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let (center, extents) = (Vec3::from(self.center), Vec3::from(self.extents));
        let valid = center.is_finite() && extents.is_finite() && extents.min_element() >= 0.0;
        ensure!(valid, InvalidArgument, "bounds must be finite, with no negative extent, but are {self:?}");
        Ok(())
    }
}

#[derive(Default)]
pub(crate) struct BoundsTable {
    pub boxes: Mirror<[Vec4; 2]>,
    pub indices: IndexPool,
    /// The slots whose boxes have changed since the last submit. Some may repeat, or be empty by now.
    pub resized: Vec<u32>,
    /// The meshes whose boxes have changed, until their renderers are added to those.
    pub reshaped: FxHashSet<u32>,
}

impl BoundsTable {
    /// A list that no submit empties is kept from growing for ever.
    pub fn note_resized(&mut self, slot: u32) {
        if self.resized.len() == self.resized.capacity() {
            self.resized.sort_unstable();
            self.resized.dedup();
            self.resized.reserve(self.resized.len());
        }
        self.resized.push(slot);
    }

    /// Changes the box of a mesh that may have renderers.
    pub(super) fn reshape(&mut self, mesh: u32, index: u32, corners: Aabb) {
        let old = self.boxes.get(index as usize).copied();
        self.set(index, Bounds::from_aabb(corners));
        self.reshaped.extend((old != Some(self.boxes[index as usize])).then_some(mesh));
    }

    pub fn set(&mut self, index: u32, bounds: Bounds) {
        self.boxes.set(index, [bounds.center, bounds.extents].map(|part| Vec3::from(part).extend(0.0)));
    }
}
