//! Materials. Each keeps one slot in a uniform page of its shader until that is reloaded, so only a changed
//! value uploads.

mod binding;
mod bindless_heap;
mod defaults;
mod material;
mod reload;

pub(crate) use binding::Binding;
pub(crate) use bindless_heap::Heap;
pub use material::Material;
pub(crate) use material::MaterialData;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use self::defaults::DefaultTextures;
use self::material::{MaterialInfo, replace};
use self::reload::MaterialHistory;
use super::batching::BatchingMode;
use super::texture::Texture;
use crate::base::{Id, IndexPool, Limits, Mirror, Owner, Result, Slots, UNIFORM_RANGE, ensure, instance};
use crate::shader::{CullMode, Shader, ShaderInfo, Value};

/// Changes are tracked in units of this many bytes, to which every material is aligned.
const UNIT: usize = 16;

/// The pages of one shader. Material `n` is slot `n % count` of page `n / count`.
#[derive(Default)]
struct Pages {
    pages: Vec<u32>,
    numbers: IndexPool,
}

pub(crate) struct Materials {
    owner: Arc<Owner>,
    limits: Limits,
    pub data: Slots<MaterialData>,
    count: u32,
    pub(super) bytes: Mirror<[u8; UNIT]>,
    by_shader: Slots<Pages>,
    /// The latest version of each shader that was reloaded.
    pub(super) versions: Slots<Shader>,
    page_numbers: IndexPool,
    pub heap: Heap,
    /// Those whose sort key has changed since the order was last brought up to date.
    pub(super) rekeyed: FxHashSet<u32>,
    pub default_textures: DefaultTextures,
    scratch: Vec<u8>,
}

impl Materials {
    pub(super) fn new(owner: Arc<Owner>, limits: Limits) -> Self {
        let (data, count, bytes, by_shader, versions, page_numbers, rekeyed, default_textures, scratch) =
            Default::default();
        let mut heap = Heap::default();
        heap.capacity = limits.bindless_textures;
        Self {
            owner,
            limits,
            data,
            count,
            bytes,
            by_shader,
            versions,
            page_numbers,
            heap,
            rekeyed,
            default_textures,
            scratch,
        }
    }

    /// The version of one of the host's shaders that draws use.
    pub fn latest<'a>(&'a self, shader: &'a Shader) -> &'a Shader {
        self.versions.get(shader.index()).unwrap_or(shader)
    }

    /// Takes a slot for a material that has the defaults of the latest version of `origin`.
    pub(super) fn new_data(&mut self, origin: &Shader, name: String) -> MaterialData {
        let shader = self.latest(origin).clone();
        let (info, (page, slot, number)) = (shader.info(), self.take_slot(&shader));
        let (queue, bindings, history) =
            (info.queue, vec![None; info.resources.len()], MaterialHistory::new(origin, info));
        let (defaults, cull, keywords, bindless) = (self.default_textures.of(info), None, 0, 0);
        let data = MaterialData {
            name,
            shader,
            queue,
            cull,
            keywords,
            bindings,
            defaults,
            bindless,
            page,
            slot,
            number,
            history,
        };
        store(&mut self.bytes, &data, &data.shader.info().default_values);
        data
    }

    /// A shader with no material struct has pages only for the sake of its textures.
    fn slots_in_page(&self, shader: &ShaderInfo) -> Option<u32> {
        let has_columns =
            self.limits.bindless_textures > 0 && shader.resources.iter().any(|resource| resource.heap_column.is_some());
        shader.page.as_ref().map(|layout| layout.count).or(has_columns.then_some(instance::MATERIAL_SLOTS))
    }

    /// Refuses `more` materials of a shader where the pages for them would pass the limit.
    pub(super) fn expect_pages(&self, shader: &Shader, more: u32) -> Result<()> {
        let Some(count) = self.slots_in_page(shader.info()) else { return Ok(()) };
        let (own, limit) = (self.by_shader.get(shader.index()), self.limits.material_pages);
        let (pages, numbers) = own.map_or((0, 0), |own| (own.pages.len() as u32, own.numbers.in_use()));
        let all = self.page_numbers.in_use() + (numbers + more).div_ceil(count).saturating_sub(pages);
        ensure!(all <= limit, LimitExceeded, "{shader:?}: materials would take {all} pages; the limit is {limit}");
        Ok(())
    }

    /// Gives its page, its slot and its number.
    fn take_slot(&mut self, shader: &Shader) -> (u32, u32, u32) {
        let Some(count) = self.slots_in_page(shader.info()) else { return (0, 0, 0) };
        let Pages { pages, numbers } = self.by_shader.entry(shader.index()).get_or_insert_default();
        let number = numbers.take();
        if (number / count) as usize == pages.len() {
            let page = self.page_numbers.take();
            pages.push(page);
            let end = (page as usize + 1) * UNIFORM_RANGE as usize / UNIT;
            self.bytes.resize(self.bytes.len().max(end), [0; UNIT]);
        }
        (pages[(number / count) as usize], number % count, number)
    }

    pub fn values(&self, data: &MaterialData) -> &[u8] {
        &self.bytes.as_flattened()[data.bytes()]
    }

    pub(super) fn write_value(&mut self, index: u32, name: Id, value: &Value) -> Result<()> {
        let Self { data, bytes, scratch, .. } = self;
        let data = &mut data[index];
        scratch.clear();
        scratch.extend_from_slice(&bytes.as_flattened()[data.bytes()]);
        value.expect_number(name)?;
        let field = data.shader.info().field(name)?;
        field.write(scratch, value)?;
        data.history.note_value(field.offset);
        store(bytes, data, scratch);
        Ok(())
    }

    pub(super) fn free(&mut self, index: u32) {
        let data = self.data.remove(index).expect("every material has data");
        self.heap.leave(&data);
        self.count -= 1;
        if self.slots_in_page(data.shader.info()).is_some() {
            self.by_shader[data.shader.index()].numbers.give(data.number);
        }
    }

    pub(super) fn free_shader(&mut self, shader: u32) {
        self.versions.remove(shader);
        self.free_pages_of(shader);
    }

    pub(super) fn free_pages_of(&mut self, shader: u32) {
        for page in self.by_shader.remove(shader).unwrap_or_default().pages {
            self.page_numbers.give(page);
        }
    }

    pub fn create(&mut self, shader: &Shader, name: &str) -> Result<Material> {
        shader.expect_owner(&self.owner)?;
        let limit = self.limits.materials;
        ensure!(self.count < limit, LimitExceeded, "material {name:?}: a context holds at most {limit}");
        self.expect_pages(self.latest(shader), 1)?;
        self.count += 1;
        let mut data = self.new_data(shader, name.into());
        self.heap.enter(&mut data);
        let material = Material::new(&self.owner, MaterialInfo { name: name.into() });
        self.data.insert(material.index(), data);
        Ok(material)
    }

    pub fn value(&self, material: &Material, name: Id) -> Result<Value> {
        material.expect_owner(&self.owner)?;
        let data = &self.data[material.index()];
        let field = data.shader.info().field(name).map_err(|error| error.within(format_args!("{material:?}")))?;
        Ok(Value::read(field.ty, &self.values(data)[field.offset..]))
    }

    pub fn set_value(&mut self, material: &Material, name: Id, value: &Value) -> Result<()> {
        material.expect_owner(&self.owner)?;
        self.write_value(material.index(), name, value).map_err(|error| error.within(format_args!("{material:?}")))
    }

    pub fn set_binding(&mut self, material: &Material, name: Id, binding: Option<Binding>) -> Result<()> {
        match &binding {
            Some(Binding::Texture(texture, _)) => texture.expect_owner(&self.owner)?,
            Some(Binding::Buffer(buffer)) => buffer.expect_owner(&self.owner)?,
            None => {}
        }
        material.expect_owner(&self.owner)?;
        let changed = self.data[material.index()].set_binding(name, binding);
        if let Some(resource) = changed.map_err(|error| error.within(format_args!("{material:?}")))? {
            self.enter_heap(material.index());
            let data = &self.data[material.index()];
            if !data.shader.info().resources[resource].is_among(data.bindless) {
                self.rekeyed.insert(material.index());
            }
        }
        Ok(())
    }

    fn enter_heap(&mut self, material: u32) {
        let data = &mut self.data[material];
        let before = data.bindless;
        self.heap.enter(data);
        if data.bindless != before {
            self.rekeyed.insert(material);
        }
    }

    fn refill_heap(&mut self) {
        let materials: Vec<_> = self.data.iter().map(|(index, _)| index).collect();
        materials.into_iter().for_each(|material| self.enter_heap(material));
    }

    /// A draw that uploads its material binds its textures too.
    pub(super) fn follow_batching_mode(&mut self, mode: BatchingMode) {
        let capacity = if mode == BatchingMode::None { 0 } else { self.limits.bindless_textures };
        if replace(&mut self.heap.capacity, capacity) {
            self.refill_heap();
        }
    }

    /// The host has been given a texture, so it needs barriers from now on.
    pub fn export(&mut self, texture: &Texture) {
        if texture.info().is_plain() && self.heap.exported.insert(texture.index()) {
            self.refill_heap();
        }
    }

    pub fn set_keyword(&mut self, material: &Material, keyword: Id, enabled: bool) -> Result<()> {
        self.rekey(material, |data| data.set_keyword(keyword, enabled))
    }

    pub fn set_queue(&mut self, material: &Material, queue: i32) -> Result<()> {
        self.rekey(material, |data| {
            data.history.has_own_queue = true;
            Ok(replace(&mut data.queue, queue))
        })
    }

    pub fn set_cull(&mut self, material: &Material, cull: Option<CullMode>) -> Result<()> {
        self.rekey(material, |data| Ok(replace(&mut data.cull, cull)))
    }

    /// Edits something that decides which runs a material's buckets can join. `edit` says whether it changed.
    fn rekey(&mut self, material: &Material, edit: impl FnOnce(&mut MaterialData) -> Result<bool>) -> Result<()> {
        material.expect_owner(&self.owner)?;
        if edit(&mut self.data[material.index()]).map_err(|error| error.within(format_args!("{material:?}")))? {
            self.rekeyed.insert(material.index());
        }
        Ok(())
    }
}

fn store(pages: &mut Mirror<[u8; UNIT]>, data: &MaterialData, values: &[u8]) {
    for (unit, bytes) in ((data.bytes().start / UNIT) as u32..).zip(values.as_chunks().0) {
        pages.set(unit, *bytes);
    }
}
