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

impl Bounds {
    pub(super) fn from_corners((min, max): (Vec3, Vec3)) -> Self {
        Self { center: (min * 0.5 + max * 0.5).into(), extents: (max * 0.5 - min * 0.5).into() }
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
}

impl BoundsTable {
    pub fn set(&mut self, index: u32, bounds: Bounds) {
        self.boxes.set(index, [bounds.center, bounds.extents].map(|part| Vec3::from(part).extend(0.0)));
    }
}
