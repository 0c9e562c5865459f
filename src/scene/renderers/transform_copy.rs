//! The CPU's copy of the transforms, for culling and sorting on the CPU and for static batching.
//!
//! There is none until a submit needs it. From then on each submit brings it up to date from the log of moves, so the
//! calls that move renderers never touch it.

use std::ops::Range;

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};
use prefetch_index::prefetch_index;

use super::move_log::MoveMemory;
use crate::base::{ChangedSlots, Result};
use crate::scene::Scene;

/// The blocks of the log that a fetch from memory is given.
const AHEAD: usize = 4;

/// The three rows of an object-to-world matrix.
pub(crate) type Rows = [Vec4; 3];

/// By object slot.
#[derive(Default)]
pub(crate) struct TransformCopy {
    pub is_kept: bool,
    pub rows: Vec<Rows>,
    /// The objects that have moved or changed size.
    pub changed_slots: ChangedSlots,
}

impl TransformCopy {
    pub fn set(&mut self, slot: usize, rows: Rows) {
        self.rows.resize(self.rows.len().max(slot + 1), [Vec4::NAN; 3]);
        self.rows[slot] = rows;
        self.changed_slots.note(slot as u32);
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

pub(crate) fn to_matrix([x, y, z]: Rows) -> Mat4 {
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
        self.transforms.rows.extend(uploaded.chunks_exact(size_of::<Rows>()).map(bytemuck::pod_read_unaligned::<Rows>));
    }

    /// Applies the log to the copy. After a rejected submit it is applied again, which changes nothing.
    pub fn follow_moves(&mut self, memory: &mut impl MoveMemory) -> Result<()> {
        let (length, slot_count) = (self.renderers.log.length, self.renderers.identities.slot_count());
        let TransformCopy { rows: all, changed_slots, .. } = &mut self.transforms;
        all.resize(slot_count, [Vec4::NAN; 3]);
        changed_slots.reserve(slot_count);
        self.buckets.changed_slots.reserve(slot_count);
        self.bounds.resized.iter().for_each(|&slot| changed_slots.note(slot));
        let blocks: &[_] = if length > 0 { memory.blocks(length.div_ceil(4), length.div_ceil(4))? } else { &[] };
        for (number, block) in blocks.iter().enumerate() {
            prefetch_index(blocks, number + 4 * AHEAD);
            for &slot in blocks.get(number + AHEAD).iter().flat_map(|later| &later.slots) {
                prefetch_index(all.as_flattened(), 3 * slot as usize);
                prefetch_index(all.as_flattened(), 3 * slot as usize + 2);
            }
            for (&rows, &slot) in block.rows.iter().zip(&block.slots).take(length - 4 * number) {
                if self.statics.is_on() && all[slot as usize] != rows {
                    self.statics.touch(slot, &self.renderers.settings[slot as usize]);
                }
                all[slot as usize] = rows;
                changed_slots.note(slot);
            }
        }
        Ok(())
    }

    /// In world space: the centre of a renderer's box, and a radius that reaches past every corner and any rounding.
    #[inline]
    pub fn sphere_of(&self, slot: usize) -> Vec4 {
        sphere(&self.transforms.rows[slot], self.box_of(slot))
    }

    /// A renderer's centre and extents, in object space.
    #[inline]
    pub fn box_of(&self, slot: usize) -> [Vec4; 2] {
        self.bounds.boxes[self.renderers.objects[slot].bounds as usize]
    }
}
