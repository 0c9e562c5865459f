//! Commands on buffers, and the barriers between their uses.
//!
//! One barrier covers all buffers. A submit that writes any has one before its first write and one at its end, so
//! nothing is tracked from submit to submit.

use rustc_hash::FxHashMap;

use super::Passes;
use crate::base::{Result, ensure};
use crate::command::BufferPlace;
use crate::plan::script::{Script, Step};
use crate::scene::Scene;

/// A use is dated by the step that holds the barriers before it.
#[derive(Default)]
pub(crate) struct BufferHazards {
    reads: FxHashMap<u32, usize>,
    writes: FxHashMap<u32, usize>,
    barrier: Option<usize>,
}

impl BufferHazards {
    pub fn prepare(&mut self, buffer: u32, writes: bool, script: &mut Script) {
        let is_recent =
            |uses: &FxHashMap<u32, usize>| uses.get(&buffer).is_some_and(|&step| Some(step) >= self.barrier);
        if is_recent(&self.writes) || (writes && (self.barrier.is_none() || is_recent(&self.reads))) {
            script.add_buffer_barrier();
            self.barrier = Some(script.barrier_step);
        }
        if writes { &mut self.writes } else { &mut self.reads }.insert(buffer, script.barrier_step);
    }

    pub fn end_script(&self, script: &mut Script) {
        if !self.writes.is_empty() {
            script.open_barriers();
            script.add_buffer_barrier();
        }
    }

    pub fn reset(&mut self) {
        self.reads.clear();
        self.writes.clear();
        self.barrier = None;
    }
}

impl Passes {
    /// `data` is empty where `size` does not fit.
    pub fn update_buffer(&mut self, destination: &BufferPlace, size: u64, data: &[u8], scene: &Scene) -> Result<()> {
        self.begin_transfer();
        let destination = self.use_range(destination, size, true, scene)?;
        let source = (None, self.script.add_bytes(data, 1)?.into());
        self.script.steps.extend((size > 0).then_some(Step::CopyBuffer { source, destination, size }));
        Ok(())
    }

    pub fn copy_buffer(
        &mut self,
        source: &BufferPlace,
        destination: &BufferPlace,
        size: u64,
        scene: &Scene,
    ) -> Result<()> {
        self.begin_transfer();
        let (from, to) = (self.use_range(source, size, false, scene)?, self.use_range(destination, size, true, scene)?);
        let overlaps = from.0 == to.0 && from.1.abs_diff(to.1) < size;
        ensure!(!overlaps, InvalidCommand, "{:?}: {size} bytes at {} overlap those at {}", source.0, from.1, to.1);
        self.script.steps.extend((size > 0).then_some(Step::CopyBuffer {
            source: (Some(from.0), from.1),
            destination: to,
            size,
        }));
        Ok(())
    }

    /// The arguments of an indirect command.
    pub fn read_arguments(&mut self, place: &BufferPlace, words: u64, scene: &Scene) -> Result<(u32, u64)> {
        let (buffer, offset) = place;
        ensure!(
            offset.is_multiple_of(4),
            InvalidCommand,
            "{buffer:?}: the arguments' offset, {offset}, is no multiple of 4"
        );
        self.use_range(place, 4 * words, false, scene)
    }

    pub(super) fn use_range(
        &mut self,
        (buffer, offset): &BufferPlace,
        size: u64,
        writes: bool,
        scene: &Scene,
    ) -> Result<(u32, u64)> {
        buffer.expect_owner(&scene.owner).and_then(|()| buffer.expect_range(*offset, size))?;
        self.buffers.prepare(buffer.index(), writes, &mut self.script);
        Ok((buffer.index(), *offset))
    }
}
