//! The scene's arrays on the GPU, and the buffers that hold a submit's results. They grow and shrink as needed.

use std::sync::Arc;

use ash::vk;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::Result;
use crate::scene::Store;
use crate::vulkan::device::Device;
use crate::vulkan::encoder::Recorder;
use crate::vulkan::memory::{Buffer, MemoryUse};
use crate::vulkan::pipelines::Descriptor;

const SMALLEST: u64 = 4096;
const SMALLEST_OBJECT_DATA: u64 = 64 << 10;

pub(crate) struct Stores {
    device: Arc<Device>,
    buffers: FxHashMap<Store, Buffer>,
    /// The buffers that this submit has outgrown or shrunk. Their contents are copied on; a failure puts them back.
    outgrown: Vec<(Store, Buffer)>,
    /// The new stores whose whole words the next submit zeroes, before it writes to them.
    blank: FxHashSet<Store>,
    /// The stores that hold results of one submit, each with the most bytes that one has needed since the last trim.
    results: FxHashMap<Store, u64>,
}

impl Stores {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let (buffers, outgrown, blank, results) = Default::default();
        let mut stores = Self { device: device.clone(), buffers, outgrown, blank, results };
        // Every draw binds these.
        stores.create(Store::Transforms, SMALLEST)?;
        stores.create(Store::ObjectData, SMALLEST_OBJECT_DATA)?;
        // Every cull, or the log of ranges, binds these.
        for store in [Store::Lods, Store::Objects, Store::Members, Store::Memberships, Store::Parts, Store::Groups] {
            stores.create(store, SMALLEST)?;
        }
        Ok(stores)
    }

    fn create(&mut self, store: Store, size: u64) -> Result<Option<Buffer>> {
        let buffer = Buffer::new(&self.device, format_args!("{store:?}"), size, MemoryUse::Gpu)?;
        Ok(self.buffers.insert(store, buffer))
    }

    /// The store of one of the host's buffers, whose first `given` bytes the scene writes.
    pub fn create_buffer(&mut self, buffer: &crate::scene::Buffer, given: u64) -> Result<()> {
        let (store, size) = (Store::Buffer(buffer.index()), buffer.info().size);
        self.create(store, size)?;
        self.blank.extend((given < size - size % 4).then_some(store));
        self.device.name(self.raw(store), &buffer.info().name)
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

    pub fn descriptor(&self, store: Store) -> Descriptor {
        Descriptor::storage(&self.buffers[&store])
    }

    /// The bindings of `objects.glsl`.
    pub fn objects(&self) -> [Descriptor; 3] {
        [Store::Transforms, Store::Objects, Store::Bounds].map(|store| self.descriptor(store))
    }

    pub fn reserve(&mut self, store: Store, size: u64) -> Result<()> {
        if self.buffers.get(&store).is_none_or(|buffer| buffer.size < size) {
            self.resize(store, size)?;
        }
        Ok(())
    }

    pub fn reserve_results(&mut self, store: Store, size: u64) -> Result<()> {
        self.reserve(store, size)?;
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
    pub fn shrink(&mut self, store: Store, used: u64) {
        if self.buffers.get(&store).is_some_and(|buffer| buffer.size >= 4 * used.max(SMALLEST)) {
            let _ = self.resize(store, 2 * used);
        }
    }

    fn resize(&mut self, store: Store, size: u64) -> Result<()> {
        let old = self.create(store, size.max(SMALLEST).next_power_of_two())?;
        self.outgrown.extend(old.map(|old| (store, old)));
        Ok(())
    }

    pub fn has_grown(&self) -> bool {
        !self.outgrown.is_empty()
    }

    pub fn has_work(&self) -> bool {
        self.has_grown() || !self.blank.is_empty()
    }

    /// Records the copies to the stores that were resized, and zeroes the new ones.
    pub fn record_growth(&self, recorder: &Recorder) {
        for (store, old) in &self.outgrown {
            let region = vk::BufferCopy::default().size(old.size.min(self.size(*store)));
            // SAFETY: the region lies in both buffers, and both live until the submit has finished.
            unsafe { recorder.copy_buffer(old.raw, self.raw(*store), &[region]) }
        }
        for &store in &self.blank {
            // SAFETY: the buffer has a whole word, and lives until the submit has finished.
            unsafe { recorder.api().cmd_fill_buffer(recorder.commands, self.raw(store), 0, vk::WHOLE_SIZE, 0) }
        }
    }

    /// Ends the submit, and returns the buffers that are no longer any store's.
    pub fn finish(&mut self, ran: bool) -> Vec<Buffer> {
        if ran {
            self.blank.clear();
        }
        let keep_one = |(store, old)| if ran { Some(old) } else { self.buffers.insert(store, old) };
        self.outgrown.drain(..).filter_map(keep_one).collect()
    }
}
