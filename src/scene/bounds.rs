//! Object-space boxes for culling. Renderers share their mesh's entry, so a mesh update touches one box.

use glam::{Vec3, Vec4};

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
pub(super) struct Corners {
    pub min: Vec3,
    pub max: Vec3,
}

impl Corners {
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
    pub(super) fn from_corners(corners: Corners) -> Self {
        let (center, extents) = corners.center_and_extents();
        Self { center: center.into(), extents: extents.into() }
    }

    pub(super) fn check(&self) -> Result<()> {
        let (center, extents) = (Vec3::from(self.center), Vec3::from(self.extents));
        let valid = center.is_finite() && extents.is_finite() && extents.min_element() >= 0.0;
        ensure!(valid, InvalidArgument, "bounds must be finite, with no negative extent, but are {self:?}");
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct BoundsTable {
    pub boxes: Mirror<[Vec4; 2]>,
    pub indices: IndexPool,
    /// Whether a box has been set whose renderers the CPU's spheres have yet to find.
    pub needs_search: bool,
}

impl BoundsTable {
    pub fn set(&mut self, index: u32, bounds: Bounds) {
        self.needs_search = true;
        self.set_for_one(index, bounds);
    }

    /// The caller sees to the sphere of the box's one renderer.
    pub fn set_for_one(&mut self, index: u32, bounds: Bounds) {
        self.boxes.set(index, [bounds.center, bounds.extents].map(|part| Vec3::from(part).extend(0.0)));
    }
}
