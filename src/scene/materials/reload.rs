//! Reloading a shader in place.
//!
//! A shader never changes: a reload makes a new version, and moves the materials to it. The host's handle stays the
//! first version, their origin. So nothing that is keyed by a shader, such as a pipeline, can be out of date.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::Materials;
use super::binding::Binding;
use super::material::MaterialData;
use crate::base::{Id, Result};
use crate::shader::{Shader, ShaderInfo, Value};

/// Something that the host set on a material.
#[derive(Clone)]
enum Setting {
    Value(Value),
    Binding(Binding),
    Keyword,
}

/// What a material must remember to outlive a version of its shader.
#[derive(Clone)]
pub(super) struct MaterialHistory {
    origin: Shader,
    pub has_own_queue: bool,
    /// A bit for each word of the material struct at which a value that was set starts.
    own_values: SmallVec<[u64; 2]>,
    /// Settings that this version has no use for, oldest first. A texture is among them as soon as no line reads it.
    unused: Vec<(Id, Setting)>,
}

impl MaterialHistory {
    pub fn new(origin: &Shader, version: &ShaderInfo) -> Self {
        let own_values = smallvec![0; version.default_values.len().div_ceil(4 * 64)];
        Self { origin: origin.clone(), has_own_queue: false, own_values, unused: Vec::new() }
    }

    pub fn note_value(&mut self, offset: usize) {
        self.own_values[offset / 4 / 64] |= 1 << (offset / 4 % 64);
    }

    fn has_value(&self, offset: usize) -> bool {
        self.own_values[offset / 4 / 64] & 1 << (offset / 4 % 64) != 0
    }
}

impl Materials {
    fn settings(&self, data: &MaterialData) -> Vec<(Id, Setting)> {
        let (shader, bytes) = (data.shader.info(), self.values(data));
        let values = (shader.page.iter().flat_map(|page| &page.material.fields))
            .filter(|field| data.history.has_value(field.offset))
            .map(|field| (field.name, Setting::Value(Value::read(field.ty, &bytes[field.offset..]))));
        let bindings = (shader.resources.iter().zip(&data.bindings))
            .filter_map(|(resource, binding)| Some((resource.name, Setting::Binding(binding.clone()?))));
        let keywords = (shader.keywords.iter())
            .filter(|&&keyword| data.keywords & shader.keyword_mask(&[keyword]) != 0)
            .map(|&keyword| (keyword, Setting::Keyword));
        data.history.unused.iter().cloned().chain(values).chain(bindings).chain(keywords).collect()
    }

    /// Says whether the material's shader has a use for the setting.
    fn apply(&mut self, index: u32, name: Id, setting: &Setting) -> bool {
        match setting {
            Setting::Value(value) => self.write_value(index, name, value).is_ok(),
            Setting::Binding(binding) => self.data[index].set_binding(name, Some(binding.clone())).is_ok(),
            Setting::Keyword => self.data[index].set_keyword(name, true).is_ok(),
        }
    }

    /// Moves a material to the latest version of its origin, and returns its new slot. Its old one goes with its page.
    fn upgrade(&mut self, index: u32) -> u32 {
        let old = self.data.remove(index).expect("every material has data");
        let mut settings = self.settings(&old);
        self.heap.leave(&old);
        let mut new = self.new_data(&old.history.origin, old.name);
        (new.cull, new.history.has_own_queue) = (old.cull, old.history.has_own_queue);
        if old.history.has_own_queue {
            new.queue = old.queue;
        }
        self.data.insert(index, new);
        settings.retain(|(name, setting)| !self.apply(index, *name, setting));
        self.data[index].history.unused = settings;
        self.heap.enter(&mut self.data[index]);
        self.data[index].slot
    }

    /// Moves all materials of `origin` to a new version of it, and gives each one's new slot.
    pub fn reload(&mut self, origin: &Shader, version: Shader) -> Result<FxHashMap<u32, u32>> {
        let old = self.latest(origin).clone();
        let users = || self.data.iter().filter(|(_, data)| data.shader == old).map(|(index, _)| index);
        self.expect_pages(&version, users().count() as u32)?;
        let users = Vec::from_iter(users());
        self.versions.insert(origin.index(), version);
        self.rekeyed.extend(&users);
        let new_slots = users.into_iter().map(|index| (index, self.upgrade(index))).collect();
        self.free_pages_of(old.index());
        Ok(new_slots)
    }
}
