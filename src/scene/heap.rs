//! The heap of bindless textures: which texture and sampler each place holds, and which places each material names.
//!
//! A texture in the heap is no part of a batch's key. Only one that never needs a barrier goes there, and any other is
//! bound for its draw. So is one that finds the heap full, which therefore is no limit.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Binding, MaterialData, Sampler, Texture};
use crate::base::{IndexPool, Mirror, Slots, UNIFORM_RANGE};
use crate::shader::{HEAPED_TEXTURES, TextureKind};

/// A material's places. Records lie in pages as its values do.
type Record = [u16; HEAPED_TEXTURES];
const RECORDS_IN_PAGE: u32 = UNIFORM_RANGE / size_of::<Record>() as u32;

/// A texture, by its index, and its sampler.
type Contents = (u32, Sampler);

#[derive(Default)]
pub(crate) struct Heap {
    /// The places that may be used: none without descriptor indexing, or while every draw binds its material.
    pub(super) capacity: u32,
    /// Whether a program must read the whole heap as one type, which MoltenVK needs: SPIRV-Cross loses the samplers of
    /// arrays that alias one another. Only 2D textures go in then, and none of a shader that mixes sampler styles.
    pub forbids_aliasing: bool,
    /// Each with the number of its uses.
    entries: Slots<(Contents, u32)>,
    places: FxHashMap<Contents, u32>,
    numbers: IndexPool,
    /// The places that were filled since the last submit.
    pub(super) arrivals: Vec<u32>,
    /// Those that were emptied since the last collection; and earlier ones, with the last submit that may read each.
    emptied: Vec<u32>,
    retired: VecDeque<(u64, u32)>,
    /// The textures that the host has been given, and which so change their layout.
    pub(super) exported: FxHashSet<u32>,
    pub(super) records: Mirror<Record>,
}

impl Heap {
    pub fn is_open(&self) -> bool {
        self.capacity > 0
    }

    /// Each place that is in use, with its contents.
    pub fn entries(&self) -> impl Iterator<Item = (u32, Contents)> {
        self.entries.iter().map(|(place, &(contents, _))| (place, contents))
    }

    /// Those that the GPU has yet to be told of.
    pub fn arrivals(&self) -> impl Iterator<Item = (u32, Contents)> {
        self.arrivals.iter().filter_map(|&place| Some((place, self.entries.get(place)?.0)))
    }

    /// Reuses the places that the GPU no longer reads.
    #[inline]
    pub fn collect(&mut self, submitted: u64, completed: u64) {
        self.retired.extend(self.emptied.drain(..).map(|place| (submitted, place)));
        while let Some((_, place)) = self.retired.pop_front_if(|(value, _)| *value <= completed) {
            self.numbers.give(place);
        }
    }

    /// Puts those of a material's textures that suit into the heap, in place of its old ones.
    pub(super) fn enter(&mut self, material: &mut MaterialData) {
        let (mut record, mut heaped) = (Record::default(), 0);
        let shader = material.shader.info();
        for (at, resource) in shader.resources.iter().enumerate() {
            if let Some((column, Binding::Texture(texture, sampler))) = resource.heap_column.zip(material.given(at))
                && (!self.forbids_aliasing || texture.info().kind == TextureKind::Tex2d && !shader.mixes_sampler_styles)
                && let Some(place) = self.hold(texture, *sampler)
            {
                record[usize::from(column)] = place as u16;
                heaped |= 1 << column;
            }
        }
        self.leave(material);
        material.heaped = heaped;
        if heaped != 0 {
            let end = (material.page + 1) * RECORDS_IN_PAGE;
            self.records.resize(self.records.len().max(end as usize), Record::default());
            self.records.set(material.page * RECORDS_IN_PAGE + material.slot, record);
        }
    }

    pub(super) fn leave(&mut self, material: &MaterialData) {
        for column in (0..HEAPED_TEXTURES).filter(|column| material.heaped >> column & 1 != 0) {
            let place = self.records[(material.page * RECORDS_IN_PAGE + material.slot) as usize][column].into();
            self.entries[place].1 -= 1;
            if let Some((contents, _)) = self.entries.entry(place).take_if(|(_, uses)| *uses == 0) {
                self.places.remove(&contents);
                self.emptied.push(place);
            }
        }
    }

    fn hold(&mut self, texture: &Texture, sampler: Sampler) -> Option<u32> {
        if !self.is_open() || !texture.info().is_plain() || self.exported.contains(&texture.index()) {
            return None;
        }
        let contents = (texture.index(), sampler);
        let place = self.places.get(&contents).copied().or_else(|| self.add(contents))?;
        self.entries[place].1 += 1;
        Some(place)
    }

    fn add(&mut self, contents: Contents) -> Option<u32> {
        let place = self.numbers.take_below(self.capacity)?;
        self.entries.insert(place, (contents, 0));
        self.places.insert(contents, place);
        self.arrivals.push(place);
        Some(place)
    }
}
