//! The scene's arrays on the GPU, and the staged copies that bring them up to date.

use std::any::Any;
use std::sync::Arc;

use ash::vk;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Device;
use super::buffer::Buffer;
use super::descriptors::Descriptor;
use super::memory::MemoryUse;
use super::pool::BufferPool;
use super::recorder::Recorder;
use crate::base::Result;
use crate::scene::{Scene, Store, Upload};

const SMALLEST: u64 = 4096;
const SMALLEST_OBJECT_DATA: u64 = 64 << 10;
const STAGING_CHUNK: u64 = 256 << 10;

pub(super) struct Stores {
    buffers: FxHashMap<Store, Buffer>,
    /// The buffers that this submit has outgrown or shrunk. Their contents are copied on; a failure puts them back.
    outgrown: Vec<(Store, Buffer)>,
    /// The new stores whose whole words the next submit zeroes, before it writes to them.
    pub blank: FxHashSet<Store>,
    /// This submit's staging buffers, each with the bytes used.
    staging: Vec<(Buffer, usize)>,
    /// Each copy call: its destination, its source, and where its regions end.
    copies: Vec<(Store, vk::Buffer, usize)>,
    regions: Vec<vk::BufferCopy>,
    /// The stores that hold results of one submit, each with the most bytes that one has needed since the last trim.
    results: FxHashMap<Store, u64>,
}

impl Stores {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let (buffers, outgrown, blank, staging, copies, regions, results) = Default::default();
        let mut stores = Self { buffers, outgrown, blank, staging, copies, regions, results };
        // Every draw binds these.
        stores.create(device, Store::Transforms, SMALLEST)?;
        stores.create(device, Store::ObjectData, SMALLEST_OBJECT_DATA)?;
        // Every cull, or the log of ranges, binds these.
        for store in [Store::Lods, Store::Objects, Store::Members, Store::Memberships, Store::Parts, Store::Groups] {
            stores.create(device, store, SMALLEST)?;
        }
        Ok(stores)
    }

    pub fn create(&mut self, device: &Arc<Device>, store: Store, size: u64) -> Result<()> {
        self.buffers.insert(store, new_buffer(device, store, size)?);
        Ok(())
    }

    pub fn remove(&mut self, store: Store) -> Option<Buffer> {
        self.blank.remove(&store);
        self.buffers.remove(&store)
    }

    pub fn raw(&self, store: Store) -> vk::Buffer {
        self.buffers[&store].raw
    }

    pub fn size(&self, store: Store) -> u64 {
        self.buffers[&store].size
    }

    pub fn descriptor(&self, store: Store, device: &Device) -> Descriptor {
        Descriptor::storage(&self.buffers[&store], device)
    }

    /// The bindings of `objects.glsl`.
    pub fn objects(&self, device: &Device) -> [Descriptor; 3] {
        [Store::Transforms, Store::Objects, Store::Bounds].map(|store| self.descriptor(store, device))
    }

    /// Copies the scene's changes to staging memory, and makes room for them. Returns their bytes.
    #[inline(never)]
    pub fn stage(&mut self, device: &Arc<Device>, pool: &mut BufferPool, scene: &mut Scene) -> Result<u64> {
        scene.for_each_write(|store, offset, upload| match upload {
            Upload::Bytes(bytes) => self.stage_write(pool, store, offset, bytes),
            Upload::Staged(memory, length) => {
                let buffer: &mut Buffer = (memory as &mut dyn Any).downcast_mut().expect("all staging is a buffer");
                self.add_copy(store, buffer.raw, vk::BufferCopy::default().dst_offset(offset).size(length as u64));
                buffer.flush(length)
            }
        })?;
        self.staging.iter_mut().try_for_each(|(buffer, used)| buffer.flush(*used))?;
        // A store's writes come in order, so going backwards meets the farthest first and grows it once.
        for at in (0..self.copies.len()).rev() {
            let (store, _, end) = self.copies[at];
            self.reserve(device, store, self.regions[end - 1].dst_offset + self.regions[end - 1].size)?;
        }
        Ok(self.regions.iter().map(|region| region.size).sum())
    }

    /// `stage` must follow.
    pub fn stage_write(&mut self, pool: &mut BufferPool, store: Store, offset: u64, bytes: &[u8]) -> Result<()> {
        let size = bytes.len() as u64;
        if self.staging.last().is_none_or(|(buffer, used)| *used as u64 + size > buffer.size) {
            self.staging.push((pool.take(size.max(STAGING_CHUNK))?, 0));
        }
        let (buffer, used) = self.staging.last_mut().expect("there is room");
        buffer.bytes()[*used..][..bytes.len()].copy_from_slice(bytes);
        let (source, src_offset) = (buffer.raw, std::mem::replace(used, *used + bytes.len()) as u64);
        self.add_copy(store, source, vk::BufferCopy { src_offset, dst_offset: offset, size });
        Ok(())
    }

    fn add_copy(&mut self, store: Store, source: vk::Buffer, region: vk::BufferCopy) {
        self.regions.push(region);
        self.copies.pop_if(|copy| (copy.0, copy.1) == (store, source));
        self.copies.push((store, source, self.regions.len()));
    }

    pub fn reserve(&mut self, device: &Arc<Device>, store: Store, size: u64) -> Result<()> {
        if self.buffers.get(&store).is_none_or(|buffer| buffer.size < size) {
            self.resize(device, store, size)?;
        }
        Ok(())
    }

    pub fn reserve_results(&mut self, device: &Arc<Device>, store: Store, size: u64) -> Result<()> {
        self.reserve(device, store, size)?;
        let most = self.results.entry(store).or_default();
        *most = size.max(SMALLEST).max(*most);
        Ok(())
    }

    /// Lets go of the stores of results that have lately been far too large. A submit that needs one makes it again.
    pub fn trim_results(&mut self, mut let_go: impl FnMut(Buffer)) {
        self.results.retain(|store, most| {
            let is_kept = self.buffers[store].size < 4 * std::mem::take(most);
            if !is_kept {
                self.buffers.remove(store).into_iter().for_each(&mut let_go);
            }
            is_kept
        });
    }

    /// Halves a store, at least, where only this much of it is in use. With no memory for that it stays as it is.
    pub fn shrink(&mut self, device: &Arc<Device>, store: Store, used: u64) {
        if self.buffers.get(&store).is_some_and(|buffer| buffer.size >= 4 * used.max(SMALLEST)) {
            let _ = self.resize(device, store, 2 * used);
        }
    }

    fn resize(&mut self, device: &Arc<Device>, store: Store, size: u64) -> Result<()> {
        let new = new_buffer(device, store, size.max(SMALLEST).next_power_of_two())?;
        self.outgrown.extend(self.buffers.insert(store, new).map(|old| (store, old)));
        Ok(())
    }

    pub fn has_grown(&self) -> bool {
        !self.outgrown.is_empty()
    }

    pub fn has_work(&self) -> bool {
        !self.copies.is_empty() || self.has_grown() || !self.blank.is_empty()
    }

    /// Records the copies, after earlier submits have used the stores and before this one does.
    pub fn record(&self, recorder: &mut Recorder) {
        use vk::{AccessFlags2 as A, PipelineStageFlags2 as S};
        let (writing, anything) =
            ((S::ALL_TRANSFER, A::TRANSFER_WRITE), (S::ALL_COMMANDS, A::MEMORY_READ | A::MEMORY_WRITE));
        recorder.memory_barrier(anything, (writing.0, writing.1 | A::TRANSFER_READ));
        if self.has_grown() || !self.blank.is_empty() {
            self.record_growth(recorder);
            self.record_zeroes(recorder);
            recorder.memory_barrier(writing, writing);
        }
        self.record_writes(recorder);
        recorder.memory_barrier(writing, anything);
    }

    fn record_growth(&self, recorder: &Recorder) {
        for (store, old) in &self.outgrown {
            let region = vk::BufferCopy::default().size(old.size.min(self.size(*store)));
            // SAFETY: the region lies in both buffers, and both live until the submit has finished.
            unsafe { recorder.api().cmd_copy_buffer(recorder.commands, old.raw, self.raw(*store), &[region]) }
        }
    }

    fn record_zeroes(&self, recorder: &Recorder) {
        for &store in &self.blank {
            // SAFETY: the buffer has a whole word, and lives until the submit has finished.
            unsafe { recorder.api().cmd_fill_buffer(recorder.commands, self.raw(store), 0, vk::WHOLE_SIZE, 0) }
        }
    }

    /// Each of this submit's copy calls: its destination, its source and its regions.
    pub fn copies(&self) -> impl Iterator<Item = (Store, vk::Buffer, &[vk::BufferCopy])> {
        let mut start = 0;
        let copies = self.copies.iter();
        copies.map(move |&(store, source, end)| (store, source, &self.regions[std::mem::replace(&mut start, end)..end]))
    }

    fn record_writes(&self, recorder: &Recorder) {
        for (store, source, regions) in self.copies() {
            // SAFETY: `stage` made room for every region, and no two overlap.
            unsafe { recorder.api().cmd_copy_buffer(recorder.commands, source, self.raw(store), regions) }
        }
    }

    /// Ends the submit, and returns the buffers that are no longer any store's.
    pub fn finish(&mut self, ran: bool, pool: &mut BufferPool, value: u64) -> impl Iterator<Item = Buffer> {
        self.staging.drain(..).for_each(|(buffer, _)| pool.give(buffer, value));
        self.copies.clear();
        self.regions.clear();
        if ran {
            self.blank.clear();
        }
        let buffers = &mut self.buffers;
        self.outgrown.drain(..).filter_map(move |(store, old)| if ran { Some(old) } else { buffers.insert(store, old) })
    }
}

fn new_buffer(device: &Arc<Device>, store: Store, size: u64) -> Result<Buffer> {
    Buffer::new(device, format_args!("{store:?}"), size, MemoryUse::Gpu)
}
