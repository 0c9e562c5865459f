//! Moving renderers: the hottest path in the library.
//!
//! Transforms have no CPU copy. One pass checks each matrix and writes it to a log in memory that the GPU reads; the
//! submit scatters the log to the objects' slots. Entries count only once the log's length covers them, so a call
//! that fails part-way has changed nothing.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3A, Vec4};

use super::{Renderer, Scene};
use crate::base::{Error, Handle, Kind, Result, Strided, ensure, fail};

/// An object-to-world matrix: a `Mat4`, or the three rows of one as `[f32; 12]`.
pub trait Transform: Pod {
    /// All four rows.
    #[doc(hidden)]
    fn rows(self) -> [Vec4; 4];
}

impl Transform for Mat4 {
    #[inline]
    fn rows(self) -> [Vec4; 4] {
        bytemuck::cast(self.transpose())
    }
}

impl Transform for [f32; 12] {
    #[inline]
    fn rows(self) -> [Vec4; 4] {
        let [x, y, z] = bytemuck::cast(self);
        [x, y, z, Vec4::W]
    }
}

/// The last row may be a little off, as it is after an inverse.
#[inline]
fn is_valid([x, y, z, w]: [Vec4; 4]) -> bool {
    // Times zero, a finite sum vanishes and any other becomes a NaN, which fails the comparison.
    ((x + y + z) * 0.0 + (w - Vec4::W).abs()).cmple(Vec4::splat(1e-3)).all()
}

#[inline]
pub(super) fn is_mirrored([x, y, z, _]: [Vec4; 4]) -> bool {
    Vec3A::from_vec4(x).cross(Vec3A::from_vec4(y)).dot(Vec3A::from_vec4(z)) < 0.0
}

pub(super) fn check_transform(rows: [Vec4; 4]) -> Result<()> {
    if !is_valid(rows) {
        ensure!(rows.iter().sum::<Vec4>().is_finite(), InvalidArgument, "the transform holds a NaN or an infinity");
        fail!(
            InvalidArgument,
            "the transform is not affine: elements 3, 7, 11 and 15 are {}; is it transposed?",
            rows[3]
        );
    }
    Ok(())
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Move {
    rows: [f32; 12],
    slot: u32,
}

impl Move {
    #[inline]
    pub(super) fn new([x, y, z, _]: [Vec4; 4], slot: usize) -> Self {
        Self { rows: bytemuck::cast([x, y, z]), slot: slot as u32 }
    }
}

/// Where the log is kept.
pub(crate) trait MoveMemory {
    /// The first `length` entries, of which the first `keep` are as they were written.
    fn entries(&mut self, keep: usize, length: usize) -> Result<&mut [Move]>;
}

/// All that a move reads and writes of a renderer, in one word: its handle, with the index's bits reused for the
/// stamp of the log that it was last written to, and for whether it is mirrored.
#[derive(Clone, Copy)]
pub(super) struct Tag(u64);

impl Tag {
    const MIRRORED: u64 = 1;
    const STAMP: u64 = Handle::INDICES as u64 - 2;
    const IDENTITY: u64 = !(Self::STAMP | Self::MIRRORED);
    /// Set in a destroyed renderer's tag. No kind of handle has this bit.
    const DEAD: u64 = 1 << 63;

    pub fn new(handle: Handle, mirrored: bool, log: &Log) -> Self {
        Self(handle.0 & Self::IDENTITY | log.stamp | u64::from(mirrored))
    }

    pub fn names(self, handle: Handle) -> bool {
        (self.0 ^ handle.0) & Self::IDENTITY == 0 && self.0 & Self::DEAD == 0
    }

    pub fn generation(self) -> u32 {
        Handle(self.0).generation()
    }

    pub fn mirrored(self) -> bool {
        self.0 & Self::MIRRORED != 0
    }

    pub fn toggle_dead(&mut self) {
        self.0 ^= Self::DEAD;
    }

    /// Sets the stamp, and says whether it was set already.
    #[inline]
    pub fn stamp(&mut self, log: &Log) -> bool {
        let old = self.0;
        self.0 = old & !Self::STAMP | log.stamp;
        self.0 == old
    }
}

/// Every slot in the log has its stamp. A slot outside it may have it too, which only costs time.
#[derive(Default)]
pub(crate) struct Log {
    pub length: usize,
    stamp: u64,
    /// A slot may be in the log more than once.
    pub(super) repeats: bool,
    /// The entries of the current call that need a second look.
    unusual: Vec<u32>,
}

impl Log {
    pub fn restart(&mut self) {
        self.length = 0;
        self.next_stamp();
    }

    fn next_stamp(&mut self) {
        self.stamp = (self.stamp + 2) & Tag::STAMP;
        self.repeats = false;
    }
}

impl Scene {
    pub fn set_transforms<T: Transform>(
        &mut self,
        renderers: Strided<Renderer>,
        transforms: Strided<T>,
        memory: &mut impl MoveMemory,
    ) -> Result<()> {
        let (count, given) = (renderers.len(), transforms.len());
        ensure!(count == given, InvalidArgument, "{count} renderers were given with {given} transforms");
        let entries = self.extend_log(count, memory)?;
        let (tags, log) = (&mut self.renderers.tags, &mut self.renderers.log);
        log.unusual.clear();
        for (index, entry) in entries.iter_mut().enumerate() {
            let (handle, rows) = (renderers.get(index).0, transforms.get(index).rows());
            let Some(tag) = tags.get_mut(handle.index()).filter(|tag| tag.names(handle) && is_valid(rows)) else {
                return Err(self.refuse_move(index, handle, transforms.get(index)));
            };
            if tag.stamp(log) | (tag.mirrored() != is_mirrored(rows)) {
                log.unusual.push(index as u32);
            }
            *entry = Move::new(rows, handle.index());
        }
        log.length += count;

        let unusual = std::mem::take(&mut log.unusual);
        log.repeats |= !unusual.is_empty();
        for &index in &unusual {
            let (slot, transform) = (renderers.get(index as usize).0.index(), transforms.get(index as usize));
            if self.renderers.tags[slot].mirrored() != is_mirrored(transform.rows()) {
                self.renderers.tags[slot].0 ^= Tag::MIRRORED;
                self.reseat(slot, |_| None);
            }
        }
        self.renderers.log.unusual = unusual;
        Ok(())
    }

    #[cold]
    fn refuse_move(&self, index: usize, handle: Handle, transform: impl Transform) -> Error {
        let error = check_transform(transform.rows()).err();
        error
            .unwrap_or_else(|| handle.refusal(Kind::Renderer, self.owner.number))
            .within(format_args!("renderer {index}"))
    }

    /// Room for `count` entries past the log's end. A log that no submit empties is kept from growing for ever.
    pub(super) fn extend_log<'a>(&mut self, count: usize, memory: &'a mut impl MoveMemory) -> Result<&'a mut [Move]> {
        self.expect_bulk_count(count)?;
        if self.renderers.log.length > 2 * self.renderers.tags.len() {
            self.compact_log(memory)?;
        }
        let length = self.renderers.log.length;
        Ok(&mut memory.entries(length, length + count)?[length..])
    }

    /// Leaves only each slot's last move, so that the GPU can apply them all at once.
    pub fn compact_log(&mut self, memory: &mut impl MoveMemory) -> Result<()> {
        let (tags, log) = (&mut self.renderers.tags, &mut self.renderers.log);
        if log.repeats {
            let entries = memory.entries(log.length, log.length)?;
            log.next_stamp();
            for index in (0..entries.len()).rev() {
                if tags[entries[index].slot as usize].stamp(log) {
                    log.length -= 1;
                    entries[index] = entries[log.length];
                }
            }
        }
        Ok(())
    }
}
