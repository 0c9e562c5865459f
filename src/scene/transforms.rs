//! The CPU's copy of the transforms, with a sphere around each renderer, for culling and sorting on the CPU.
//!
//! There is none until a submit needs it. From then on each submit brings it up to date from the log of moves and
//! from the changes that wait to be uploaded, so the calls that make those changes never touch it.

use std::ops::Range;

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};

use super::objects::Object;
use super::{MoveMemory, Scene};
use crate::base::Result;

/// The three rows of an object-to-world matrix.
pub(crate) type Rows = [Vec4; 3];

/// By object slot.
#[derive(Default)]
pub(crate) struct TransformCopy {
    pub is_kept: bool,
    pub rows: Vec<Rows>,
    /// In world space: the centre of its box, and a radius that reaches past every corner, with room for rounding.
    pub spheres: Vec<Vec4>,
    /// Changes whenever a sphere may have.
    pub revision: u64,
    /// Slots whose spheres are out of date.
    stale: Vec<u32>,
}

impl TransformCopy {
    pub(super) fn resize_box(&mut self, slot: u32) {
        self.stale.extend(self.is_kept.then_some(slot));
    }

    /// Says whether that changed anything.
    pub(super) fn set(&mut self, slot: usize, rows: Rows) -> bool {
        if self.rows.len() <= slot {
            self.rows.resize(slot + 1, [Vec4::NAN; 3]);
        }
        let changes = std::mem::replace(&mut self.rows[slot], rows) != rows;
        self.stale.extend(changes.then_some(slot as u32));
        changes
    }
}

/// A point of object space in world space. `objects.glsl` adds in the same order.
#[inline]
pub(crate) fn to_world(rows: &Rows, point: Vec3) -> Vec3 {
    Vec3::from(rows.map(|row| (row.x * point.x + row.y * point.y) + (row.z * point.z + row.w)))
}

/// The same transform, into a space that has its origin at this point of the world.
#[inline]
pub(crate) fn relative_to(rows: &Rows, origin: Vec3) -> Rows {
    std::array::from_fn(|axis| rows[axis] - Vec4::W * origin[axis])
}

pub(super) fn to_matrix([x, y, z]: Rows) -> Mat4 {
    Mat4::from_cols(x, y, z, Vec4::W).transpose()
}

fn sphere(rows: &Rows, [center, extents]: [Vec4; 2]) -> Vec4 {
    let axes = Mat4::from_cols(rows[0] * extents, rows[1] * extents, rows[2] * extents, Vec4::ZERO).transpose();
    let (x, y, z, center) = (axes.x_axis, axes.y_axis, axes.z_axis, to_world(rows, center.xyz()));
    // No corner is farther than this. The products vanish unless the box is sheared.
    let squared = (x * x + y * y + z * z).element_sum() + 2.0 * (x.dot(y).abs() + y.dot(z).abs() + z.dot(x).abs());
    center.extend(squared.sqrt() * (1.0 + 1e-5) + 4e-6 * center.abs().element_sum())
}

impl Scene {
    /// The bytes of the GPU's transforms that a new copy must start from: none, where the log holds every slot.
    pub fn unlogged_transforms(&mut self, memory: &mut impl MoveMemory) -> Result<Range<u64>> {
        self.renderers.log.compact(memory)?;
        let slots = self.renderers.identities.slot_count();
        Ok(0..if self.renderers.log.length == slots { 0 } else { (slots * size_of::<Rows>()) as u64 })
    }

    pub fn keep_transforms(&mut self, uploaded: &[u8]) {
        self.transforms.is_kept = true;
        self.buckets.start_stamping();
        for (slot, rows) in uploaded.chunks_exact(size_of::<Rows>()).enumerate() {
            self.transforms.set(slot, bytemuck::pod_read_unaligned(rows));
        }
    }

    /// Applies the log to the copy. After a rejected submit it is applied again, which changes nothing.
    pub fn follow_moves(&mut self, memory: &mut impl MoveMemory) -> Result<()> {
        let length = self.renderers.log.length;
        if length > 0 {
            let blocks = memory.blocks(length.div_ceil(4), length.div_ceil(4))?;
            for (rows, &slot) in blocks.iter().flat_map(|block| block.rows.iter().zip(&block.slots)).take(length) {
                if self.transforms.set(slot as usize, *rows) {
                    self.statics.touch(slot, &self.renderers.settings[slot as usize]);
                }
            }
        }
        Ok(())
    }

    /// Follows the changes of transforms, of boxes, and of which box a renderer has.
    pub fn update_spheres(&mut self) {
        let (TransformCopy { rows, spheres, revision, stale, .. }, boxes) = (&mut self.transforms, &self.bounds.boxes);
        let objects = &mut self.renderers.objects;
        for (offset, bytes) in objects.changes() {
            let first = (offset as usize / size_of::<Object>()) as u32;
            stale.extend(first..first + (bytes.len() / size_of::<Object>()) as u32);
        }
        if std::mem::take(&mut self.bounds.needs_search) && boxes.is_dirty() {
            let resized = (0..).zip(objects.iter()).filter(|(_, object)| boxes.has_changed(object.bounds));
            stale.extend(resized.map(|(slot, _)| slot));
        }
        *revision += u64::from(!stale.is_empty());
        spheres.resize(rows.len(), Vec4::ZERO);
        for slot in stale.drain(..).map(|slot| slot as usize) {
            spheres[slot] = sphere(&rows[slot], boxes[objects[slot].bounds as usize]);
        }
    }

    /// A renderer's centre and extents, in object space.
    #[inline]
    pub fn box_of(&self, slot: usize) -> [Vec4; 2] {
        self.bounds.boxes[self.renderers.objects[slot].bounds as usize]
    }
}
