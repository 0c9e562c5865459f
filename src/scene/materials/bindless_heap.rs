//! The heap of bindless textures: which texture and sampler each index holds, and which indices each material names.
//!
//! A texture in the heap is no part of a batch's key. Only one that never needs a barrier goes there, and any other is
//! bound for its draw. So is one that finds the heap full, which therefore is no limit.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::binding::Binding;
use super::material::MaterialData;
use crate::base::{IndexPool, Mirror, Slots, UNIFORM_RANGE};
use crate::scene::sampler::Sampler;
use crate::scene::texture::Texture;
use crate::shader::{BINDLESS_COLUMNS, TextureKind};

/// A material's indices. Records lie in pages as its values do.
type BindlessRecord = [u16; BINDLESS_COLUMNS];
const RECORDS_IN_PAGE: u32 = UNIFORM_RANGE / size_of::<BindlessRecord>() as u32;

/// A texture, by its index, and its sampler.
type HeapEntry = (u32, Sampler);

#[derive(Default)]
pub(crate) struct Heap {
    /// The indices that may be used: none without descriptor indexing, or while every draw binds its material.
    pub(super) capacity: u32,
    /// Whether a program must read the whole heap as one type, which MoltenVK needs: SPIRV-Cross loses the samplers of
    /// arrays that alias one another. Only 2D textures go in then, and none of a shader that mixes sampler styles.
    pub forbids_aliasing: bool,
    /// Each with the number of its uses.
    entries: Slots<(HeapEntry, u32)>,
    indices: FxHashMap<HeapEntry, u32>,
    numbers: IndexPool,
    /// The indices that were filled since the last submit.
    pub arrivals: Vec<u32>,
    /// Those that were emptied since the last collection; and earlier ones, with the last submit that may read each.
    emptied: Vec<u32>,
    retired: VecDeque<(u64, u32)>,
    /// The textures that the host has been given, and which so change their layout.
    pub exported: FxHashSet<u32>,
    pub records: Mirror<BindlessRecord>,
}

impl Heap {
    pub fn is_open(&self) -> bool {
        self.capacity > 0
    }

    /// Each index that is in use, with its contents.
    pub fn entries(&self) -> impl Iterator<Item = (u32, HeapEntry)> {
        self.entries.iter().map(|(index, &(contents, _))| (index, contents))
    }

    /// Those that the GPU has yet to be told of.
    pub fn arrivals(&self) -> impl Iterator<Item = (u32, HeapEntry)> {
        self.arrivals.iter().filter_map(|&index| Some((index, self.entries.get(index)?.0)))
    }

    /// Reuses the indices that the GPU no longer reads.
    #[inline]
    pub fn collect(&mut self, submitted: u64, completed: u64) {
        self.retired.extend(self.emptied.drain(..).map(|index| (submitted, index)));
        while let Some((_, index)) = self.retired.pop_front_if(|(value, _)| *value <= completed) {
            self.numbers.give(index);
        }
    }

    /// Puts those of a material's textures that suit into the heap, in place of its old ones.
    pub(super) fn enter(&mut self, material: &mut MaterialData) {
        let (mut record, mut bindless) = (BindlessRecord::default(), 0);
        let shader = material.shader.info();
        for (at, resource) in shader.resources.iter().enumerate() {
            if let Some((column, Binding::Texture(texture, sampler))) = resource.heap_column.zip(material.given(at))
                && (!self.forbids_aliasing || texture.info().kind == TextureKind::Tex2d && !shader.mixes_sampler_styles)
                && let Some(index) = self.hold(texture, *sampler)
            {
                record[usize::from(column)] = index as u16;
                bindless |= 1 << column;
            }
        }
        self.leave(material);
        material.bindless = bindless;
        if bindless != 0 {
            let end = (material.page + 1) * RECORDS_IN_PAGE;
            self.records.resize(self.records.len().max(end as usize), BindlessRecord::default());
            self.records.set(material.page * RECORDS_IN_PAGE + material.slot, record);
        }
    }

    pub(super) fn leave(&mut self, material: &MaterialData) {
        for column in (0..BINDLESS_COLUMNS).filter(|column| material.bindless >> column & 1 != 0) {
            let index = self.records[(material.page * RECORDS_IN_PAGE + material.slot) as usize][column].into();
            self.entries[index].1 -= 1;
            if let Some((contents, _)) = self.entries.entry(index).take_if(|(_, uses)| *uses == 0) {
                self.indices.remove(&contents);
                self.emptied.push(index);
            }
        }
    }

    fn hold(&mut self, texture: &Texture, sampler: Sampler) -> Option<u32> {
        if !self.is_open() || !texture.info().is_plain() || self.exported.contains(&texture.index()) {
            return None;
        }
        let contents = (texture.index(), sampler);
        let index = self.indices.get(&contents).copied().or_else(|| self.add(contents))?;
        self.entries[index].1 += 1;
        Some(index)
    }

    fn add(&mut self, contents: HeapEntry) -> Option<u32> {
        let index = self.numbers.take_below(self.capacity)?;
        self.entries.insert(index, (contents, 0));
        self.indices.insert(contents, index);
        self.arrivals.push(index);
        Some(index)
    }
}
