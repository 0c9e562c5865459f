//! A log in mapped memory, which one indirect dispatch applies. It says how long it is, so that a recording of that
//! dispatch serves for any length.

use std::sync::Arc;

use bytemuck::Pod;

use crate::base::Result;
use crate::vulkan::device::Device;
use crate::vulkan::memory::{Mapped, MemoryUse};
use crate::vulkan::pipelines::{Descriptor, WORKGROUP};

/// Before the entries come the arguments of the dispatch, and the number of entries.
const HEADER: usize = 64;
/// Every device has enough workgroups for this many.
pub(super) const MAX_ENTRIES: usize = 1 << 22;

pub(crate) struct MappedLog(pub(crate) Mapped);

impl MappedLog {
    /// The dispatch reads each entry once and in order, so a copy to device memory would gain nothing.
    pub(super) fn new(device: &Arc<Device>, name: &'static str) -> Self {
        Self(Mapped::new(device, name, MemoryUse::Transfer))
    }

    /// The first `length` entries, of which the first `keep` are as they were written.
    #[inline]
    pub(super) fn entries<T: Pod>(&mut self, keep: usize, length: usize) -> Result<&mut [T]> {
        let [keep, length] = [keep, length].map(|count| HEADER + count * size_of::<T>());
        Ok(bytemuck::cast_slice_mut(&mut self.0.bytes(keep, length)?[HEADER..]))
    }

    /// Shows the GPU this many entries in this many bytes, unless there are none.
    pub(super) fn seal(&mut self, count: usize, size: usize) -> Result<Option<Descriptor>> {
        if count > 0 {
            let header = [(count as u32).div_ceil(WORKGROUP), 1, 1, count as u32];
            self.0.buffer().bytes()[..size_of_val(&header)].copy_from_slice(bytemuck::bytes_of(&header));
        }
        Ok(self.0.seal(if count > 0 { HEADER + size } else { 0 })?.map(Descriptor::storage))
    }
}
