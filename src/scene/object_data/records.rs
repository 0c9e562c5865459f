//! Per-object records: binding them to renderers, and reading and writing their values.
//!
//! A record's address travels in its renderer's user value. Nothing here is part of a batch key.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::UNIT;
use crate::base::{Error, Handle, Kind, Result, Slots, Status, Strided, ensure};
use crate::scene::Scene;
use crate::scene::renderers::Renderer;
use crate::shader::{ObjectLayout, PropertyKey, PropertyValue};

/// One renderer's record. It goes stale when the renderer is unbound, bound to another layout, or destroyed.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
pub struct ObjectBlock(pub(crate) Handle);

/// All that a write must look up.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct BlockRecord {
    /// The slot's latest, also after it has gone stale.
    block: Handle,
    /// The layout's number, or 0 where the slot has no record.
    layout: u32,
    address: u32,
}

#[derive(Default)]
pub(crate) struct Records {
    /// Both by object slot, as far as any was bound.
    all: Vec<BlockRecord>,
    former_user_values: Vec<u32>,
    /// By number: each layout that has records, and how many.
    layouts: Slots<(ObjectLayout, u32)>,
    /// The addresses of a bulk call's blocks. It is kept for its memory.
    addresses: Vec<u32>,
}

impl Records {
    #[inline(always)]
    fn of(&self, ObjectBlock(block): ObjectBlock) -> Option<BlockRecord> {
        self.all.get(block.index()).copied().filter(|record| record.block == block && record.layout != 0)
    }

    fn has_layout(&self, slot: usize, layout: ObjectLayout) -> bool {
        self.all.get(slot).is_some_and(|record| record.layout == layout.number)
    }

    pub fn address(&self, slot: usize) -> u32 {
        self.all[slot].address
    }

    /// Checks that shaders could tell this layout from those that have records.
    pub fn expect_room_for(&self, layout: ObjectLayout) -> Result<()> {
        let mut others = self.layouts.iter().filter(|_| self.layouts.get(layout.number).is_none());
        let checked = others.try_for_each(|(_, &(other, _))| layout.expect_distinct(other));
        checked.map_err(|error| error.within("renderers are still bound to an earlier layout"))
    }
}

impl Scene {
    pub fn bind(&mut self, renderers: Strided<Renderer>, layout: ObjectLayout) -> Result<Vec<ObjectBlock>> {
        self.check_handles(renderers)?;
        self.records.expect_room_for(layout)?;
        let (slots, units) = (renderers.iter().map(|renderer| renderer.0.index()), layout.units());
        let needs = slots.clone().map(|slot| if self.records.has_layout(slot, layout) { 0 } else { units });
        let ranges = self.data.allocate_all(needs)?;
        Ok(slots.zip(ranges).map(|(slot, range)| self.add_record(slot, layout, range)).collect())
    }

    /// The range goes back where the slot has such a record already, as it has when it is named twice.
    pub fn add_record(&mut self, slot: usize, layout: ObjectLayout, range: Range<u32>) -> ObjectBlock {
        if self.records.has_layout(slot, layout) {
            self.data.free(range);
            return ObjectBlock(self.records.all[slot].block);
        }
        self.remove_record(slot);
        let Records { all, former_user_values, layouts, .. } = &mut self.records;
        let unused =
            BlockRecord { block: Handle::new(Kind::ObjectBlock, self.owner.number, 0, 0), ..BlockRecord::zeroed() };
        all.resize(all.len().max(slot + 1), unused);
        former_user_values.resize(all.len(), 0);
        let generation = (all[slot].block.generation(self.owner.number) + 1) % Handle::GENERATIONS;
        let block = Handle::new(Kind::ObjectBlock, self.owner.number, generation, slot as u32);
        all[slot] = BlockRecord { block, layout: layout.number, address: range.start };
        former_user_values[slot] = self.data.link(slot).user_value;
        layouts.entry(layout.number).get_or_insert((layout, 0)).1 += 1;
        self.data.write(range.start, &layout.declaration.record);
        self.edit_link(slot, |link| link.with_user_value(range.start, true));
        ObjectBlock(block)
    }

    pub fn unbind(&mut self, renderers: Strided<Renderer>) -> Result<()> {
        self.edit(renderers, Self::remove_record)
    }

    pub fn remove_record(&mut self, slot: usize) {
        let Some(record) = self.records.all.get_mut(slot).filter(|record| record.layout != 0) else { return };
        let (layout, count) = &mut self.records.layouts[std::mem::take(&mut record.layout)];
        self.data.free(record.address..record.address + layout.units() as u32);
        *count -= 1;
        if let (number, 0) = (layout.number, *count) {
            self.records.layouts.remove(number);
        }
        let former = self.records.former_user_values[slot];
        self.edit_link(slot, |link| link.with_user_value(former, false));
    }

    pub fn user_value(&self, renderer: Renderer) -> Result<u32> {
        self.check_handle(0, renderer).map(|()| self.data.link(renderer.0.index()).user_value)
    }

    pub fn set_user_values(&mut self, renderers: Strided<Renderer>, values: Strided<u32>) -> Result<()> {
        self.check_handles(renderers)?;
        renderers.expect_as_many(values.len(), "renderers", "values")?;
        for (index, Renderer(handle)) in renderers.iter().enumerate() {
            let is_free = !self.data.link(handle.index()).has_record();
            ensure!(is_free, InvalidArgument, "renderer {index}: its user value holds its record's address; unbind it");
        }
        for (Renderer(handle), value) in renderers.iter().zip(values.iter()) {
            self.edit_link(handle.index(), |link| link.with_user_value(value, false));
        }
        Ok(())
    }

    /// The word where a block keeps a property of this type.
    #[inline(always)]
    fn locate<T: PropertyValue>(&self, block: ObjectBlock, key: PropertyKey) -> Result<(BlockRecord, usize)> {
        let Some(record) = self.records.of(block) else { return Err(self.block_refusal(block)) };
        let layout = self.records.layouts[record.layout].0;
        let (property, given) = (layout.find(key)?.1, T::TYPE);
        let (name, ty) = (&property.name, property.ty);
        ensure!(ty == given, InvalidArgument, "{layout:?}: {name:?} is {ty}, not {given}");
        Ok((record, property.word))
    }

    #[cold]
    fn block_refusal(&self, block: ObjectBlock) -> Error {
        let cause = match self.records.of(block) {
            Some(_) => "the block has another layout than the first",
            None => "the block handle is stale: its renderer was unbound, bound to another layout, or destroyed",
        };
        let malformed = block.0.expect(Kind::ObjectBlock, self.owner.number).err();
        malformed.unwrap_or_else(|| Error::new(Status::InvalidHandle, format_args!("{cause}")))
    }

    #[inline]
    pub fn object_value<T: PropertyValue>(&self, block: ObjectBlock, key: PropertyKey) -> Result<T> {
        let (record, word) = self.locate::<T>(block, key)?;
        let words = &self.data.words[record.address as usize * UNIT + word..][..T::TYPE.words()];
        Ok(bytemuck::pod_read_unaligned(bytemuck::cast_slice(words)))
    }

    #[inline]
    pub fn set_object_value<T: PropertyValue>(&mut self, block: ObjectBlock, key: PropertyKey, value: T) -> Result<()> {
        let (record, word) = self.locate::<T>(block, key)?;
        ensure!(!T::TYPE.holds_nan(value.words()), InvalidArgument, "the value holds a NaN");
        self.data.words.write(record.address as usize * UNIT + word, value.words());
        Ok(())
    }

    /// One pass checks everything, and another writes.
    pub fn set_object_values<T: PropertyValue>(
        &mut self,
        blocks: Strided<ObjectBlock>,
        key: PropertyKey,
        values: Strided<T>,
    ) -> Result<()> {
        blocks.expect_as_many(values.len(), "blocks", "values")?;
        self.limits.expect_bulk_count(blocks.len())?;
        let Some(first) = blocks.iter().next() else { return Ok(()) };
        let (BlockRecord { layout, .. }, word) =
            self.locate::<T>(first, key).map_err(|error| error.within("block 0"))?;

        let Records { all, addresses, .. } = &mut self.records;
        addresses.resize(addresses.len().max(blocks.len()), 0);
        for (index, (ObjectBlock(block), address)) in blocks.iter().zip(&mut *addresses).enumerate() {
            match all.get(block.index()) {
                Some(record) if (record.block, record.layout) == (block, layout) => *address = record.address,
                _ => return Err(self.block_refusal(ObjectBlock(block)).within(format_args!("block {index}"))),
            }
        }
        if let Some(index) = values.iter().position(|value| T::TYPE.holds_nan(value.words())) {
            return Err(Error::new(Status::InvalidArgument, format_args!("value {index} holds a NaN")));
        }
        for (value, &address) in values.iter().zip(&*addresses) {
            self.data.words.write(address as usize * UNIT + word, value.words());
        }
        Ok(())
    }
}
