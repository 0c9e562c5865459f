//! The one queue of staged copies to the scene's stores, which a submit runs before anything else.

use std::any::Any;

use ash::vk;

use crate::base::{Patch, Result};
use crate::scene::Store;
use crate::vulkan::memory::{Buffer, BufferPool};
use crate::vulkan::resources::Stores;

const CHUNK_BYTES: u64 = 256 << 10;

#[derive(Default)]
pub(super) struct StagingQueue {
    /// Each with the bytes used.
    buffers: Vec<(Buffer, usize)>,
    /// Each copy call: its destination, its source, and where its regions end.
    copies: Vec<(Store, vk::Buffer, usize)>,
    regions: Vec<vk::BufferCopy>,
}

impl StagingQueue {
    pub fn is_empty(&self) -> bool {
        self.copies.is_empty()
    }

    /// One store's writes come together and in order. `seal` must follow.
    pub fn write(&mut self, pool: &mut BufferPool, store: Store, offset: u64, bytes: &[u8]) -> Result<()> {
        let size = bytes.len() as u64;
        if self.buffers.last().is_none_or(|(buffer, used)| *used as u64 + size > buffer.size) {
            self.buffers.push((pool.take(size.max(CHUNK_BYTES))?, 0));
        }
        let (buffer, used) = self.buffers.last_mut().expect("there is room");
        buffer.bytes()[*used..][..bytes.len()].copy_from_slice(bytes);
        let (source, src_offset) = (buffer.raw, std::mem::replace(used, *used + bytes.len()) as u64);
        self.add_copy(store, source, vk::BufferCopy { src_offset, dst_offset: offset, size });
        Ok(())
    }

    /// As `write`. A patch that was staged early is copied from where it is.
    pub fn write_patch(&mut self, pool: &mut BufferPool, store: Store, offset: u64, patch: &mut Patch) -> Result<()> {
        let Patch::Staged(memory, length) = patch else { return self.write(pool, store, offset, patch) };
        let buffer: &mut Buffer = (&mut **memory as &mut dyn Any).downcast_mut().expect("all staging is a buffer");
        self.add_copy(store, buffer.raw, vk::BufferCopy::default().dst_offset(offset).size(*length as u64));
        buffer.flush(*length)
    }

    fn add_copy(&mut self, store: Store, source: vk::Buffer, region: vk::BufferCopy) {
        self.regions.push(region);
        self.copies.pop_if(|copy| (copy.0, copy.1) == (store, source));
        self.copies.push((store, source, self.regions.len()));
    }

    /// Flushes the writes, and makes room for them in their stores.
    pub fn seal(&mut self, stores: &mut Stores) -> Result<()> {
        self.buffers.iter_mut().try_for_each(|(buffer, used)| buffer.flush(*used))?;
        // Going backwards meets a store's farthest write first, and so grows it once.
        let mut last_regions = self.copies.iter().rev().map(|&(store, _, end)| (store, self.regions[end - 1]));
        last_regions.try_for_each(|(store, region)| stores.reserve(store, region.dst_offset + region.size))
    }

    /// Each copy call: its destination, its source and its regions.
    pub fn copies(&self) -> impl Iterator<Item = (Store, vk::Buffer, &[vk::BufferCopy])> {
        let (copies, mut start) = (self.copies.iter(), 0);
        copies.map(move |&(store, source, end)| (store, source, &self.regions[std::mem::replace(&mut start, end)..end]))
    }

    /// Ends the submit, whose timeline value this is.
    pub fn finish(&mut self, pool: &mut BufferPool, value: u64) {
        self.buffers.drain(..).for_each(|(buffer, _)| pool.give(buffer, value));
        self.copies.clear();
        self.regions.clear();
    }
}
