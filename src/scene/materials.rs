//! Materials. Each keeps one slot in a uniform page of its shader until that is reloaded, so only a changed
//! value uploads.

use std::ops::Range;

use super::defaults::DefaultTextures;
use super::heap::Heap;
use super::reload::History;
use super::{BatchingMode, Binding, Scene, Texture};
use crate::base::{Id, IndexPool, Limits, Mirror, Result, Slots, UNIFORM_RANGE, ensure, instance, resource};
use crate::shader::{CullMode, Pass, RenderState, Shader, ShaderInfo, Value};

/// Changes are tracked in units of this many bytes, to which every material is aligned.
const UNIT: usize = 16;

resource! {
    /// A shader, with values, textures and keywords for it.
    Material(MaterialInfo)
}

pub(crate) struct MaterialInfo {
    pub name: String,
}

pub(crate) struct MaterialData {
    pub name: String,
    /// The latest version of the shader that it was made from.
    pub shader: Shader,
    pub queue: i32,
    pub cull: Option<CullMode>,
    pub keywords: u64,
    /// One for each of the shader's resources.
    pub bindings: Vec<Option<Binding>>,
    /// The same, for the shader's default textures.
    defaults: Vec<Option<Binding>>,
    /// A bit for each of the shader's columns whose texture is in the heap.
    pub heaped: u8,
    /// Both are 0 where the shader needs no pages.
    pub page: u32,
    pub slot: u32,
    /// The same place, among those of its shader.
    seat: u32,
    pub(super) history: History,
}

impl MaterialData {
    /// The state of a program's pass, with this material's own cull mode.
    pub fn state(&self, program: usize) -> RenderState {
        let own = self.shader.info().state_of(program);
        RenderState { cull: self.cull.unwrap_or(own.cull), ..*own }
    }

    /// The variant of one of its shader's passes that its keywords, and the global ones, select.
    pub fn program(&self, pass: &Pass, global_keywords: &[Id]) -> usize {
        let shader = self.shader.info();
        shader.select(pass, self.keywords | shader.keyword_mask(global_keywords))
    }

    /// Its own texture or buffer for one of the shader's resources, or else the default one.
    pub fn given(&self, resource: usize) -> Option<&Binding> {
        self.bindings[resource].as_ref().or(self.defaults[resource].as_ref())
    }

    /// Its own, where a draw of renderers has to bind that.
    pub fn bound(&self, resource: usize) -> Option<&Binding> {
        self.bindings[resource].as_ref().filter(|_| !self.shader.info().resources[resource].is_among(self.heaped))
    }

    /// Whether one draw can serve both, as to one resource of the shader that they share.
    pub fn binds_like(&self, other: &Self, resource: usize) -> bool {
        let is_heaped = |data: &Self| self.shader.info().resources[resource].is_among(data.heaped);
        is_heaped(self) == is_heaped(other) && self.bound(resource) == other.bound(resource)
    }

    /// Gives the resource's place, where it changed.
    pub(super) fn set_binding(&mut self, name: Id, binding: Option<Binding>) -> Result<Option<usize>> {
        let at = self.shader.info().resource(name)?;
        binding.iter().try_for_each(|binding| binding.expect_fit(&self.shader.info().resources[at]))?;
        Ok(replace(&mut self.bindings[at], binding).then_some(at))
    }

    /// Says whether it changed.
    pub(super) fn set_keyword(&mut self, keyword: Id, enabled: bool) -> Result<bool> {
        let bit = self.shader.info().keyword_mask(&[keyword]);
        ensure!(bit != 0, InvalidArgument, "{:?} has no variant with the keyword {keyword:?}", self.shader);
        let keywords = if enabled { self.keywords | bit } else { self.keywords & !bit };
        Ok(replace(&mut self.keywords, keywords))
    }

    /// Its values' place in the pages.
    fn bytes(&self) -> Range<usize> {
        let stride = self.shader.info().default_values.len();
        let start = self.page as usize * UNIFORM_RANGE as usize + self.slot as usize * stride;
        if stride == 0 { 0..0 } else { start..start + stride }
    }
}

/// The pages of one shader. Seat `n` is slot `n % count` of page `n / count`.
#[derive(Default)]
struct Pages {
    pages: Vec<u32>,
    seats: IndexPool,
}

#[derive(Default)]
pub(crate) struct Materials {
    pub data: Slots<MaterialData>,
    count: u32,
    pub(super) bytes: Mirror<[u8; UNIT]>,
    by_shader: Slots<Pages>,
    /// The latest version of each shader that was reloaded.
    pub(super) versions: Slots<Shader>,
    page_numbers: IndexPool,
    pub heap: Heap,
    /// Whether the device has a heap.
    is_bindless: bool,
    pub default_textures: DefaultTextures,
    scratch: Vec<u8>,
}

impl Materials {
    pub(super) fn new(bindless_textures: u32) -> Self {
        let mut materials = Self { is_bindless: bindless_textures > 0, ..Self::default() };
        materials.heap.capacity = bindless_textures;
        materials
    }

    /// The version of one of the host's shaders that draws use.
    pub fn latest<'a>(&'a self, shader: &'a Shader) -> &'a Shader {
        self.versions.get(shader.index()).unwrap_or(shader)
    }

    /// Seats a material that has the defaults of the latest version of `origin`.
    pub(super) fn seat(&mut self, origin: &Shader, name: String) -> MaterialData {
        let shader = self.latest(origin).clone();
        let (info, (page, slot, seat)) = (shader.info(), self.take_slot(&shader));
        let (queue, bindings, history) = (info.queue, vec![None; info.resources.len()], History::new(origin, info));
        let (defaults, cull, keywords, heaped) = (self.default_textures.of(info), None, 0, 0);
        let data =
            MaterialData { name, shader, queue, cull, keywords, bindings, defaults, heaped, page, slot, seat, history };
        store(&mut self.bytes, &data, &data.shader.info().default_values);
        data
    }

    /// A shader with no material struct has pages only for the sake of its textures.
    fn slots_in_page(&self, shader: &ShaderInfo) -> Option<u32> {
        let has_columns = self.is_bindless && shader.resources.iter().any(|resource| resource.heap_column.is_some());
        shader.page.as_ref().map(|layout| layout.count).or(has_columns.then_some(instance::MATERIAL_SLOTS))
    }

    /// Refuses `more` materials of a shader where the pages for them would pass the limit.
    pub(super) fn expect_pages(&self, shader: &Shader, more: u32, limit: u32) -> Result<()> {
        let Some(count) = self.slots_in_page(shader.info()) else { return Ok(()) };
        let own = self.by_shader.get(shader.index());
        let (pages, seats) = own.map_or((0, 0), |own| (own.pages.len() as u32, own.seats.in_use()));
        let all = self.page_numbers.in_use() + (seats + more).div_ceil(count).saturating_sub(pages);
        ensure!(all <= limit, LimitExceeded, "{shader:?}: materials would take {all} pages; the limit is {limit}");
        Ok(())
    }

    /// Gives its page, its slot and its seat.
    fn take_slot(&mut self, shader: &Shader) -> (u32, u32, u32) {
        let Some(count) = self.slots_in_page(shader.info()) else { return (0, 0, 0) };
        let Pages { pages, seats } = self.by_shader.entry(shader.index()).get_or_insert_default();
        let seat = seats.take();
        if (seat / count) as usize == pages.len() {
            let page = self.page_numbers.take();
            pages.push(page);
            let end = (page as usize + 1) * UNIFORM_RANGE as usize / UNIT;
            self.bytes.resize(self.bytes.len().max(end), [0; UNIT]);
        }
        (pages[(seat / count) as usize], seat % count, seat)
    }

    pub fn values(&self, data: &MaterialData) -> &[u8] {
        &self.bytes.as_flattened()[data.bytes()]
    }

    pub(super) fn set_value(&mut self, index: u32, name: Id, value: &Value) -> Result<()> {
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
            self.by_shader[data.shader.index()].seats.give(data.seat);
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
}

fn store(pages: &mut Mirror<[u8; UNIT]>, data: &MaterialData, values: &[u8]) {
    for (unit, bytes) in ((data.bytes().start / UNIT) as u32..).zip(values.as_chunks().0) {
        pages.set(unit, *bytes);
    }
}

impl Scene {
    pub fn create_material(&mut self, shader: &Shader, name: &str) -> Result<Material> {
        shader.expect_owner(&self.owner)?;
        let Limits { materials: limit, material_pages, .. } = self.limits;
        ensure!(self.materials.count < limit, LimitExceeded, "material {name:?}: a context holds at most {limit}");
        self.materials.expect_pages(self.materials.latest(shader), 1, material_pages)?;
        self.materials.count += 1;
        let mut data = self.materials.seat(shader, name.into());
        self.materials.heap.enter(&mut data);
        let material = Material::new(&self.owner, MaterialInfo { name: name.into() });
        self.materials.data.insert(material.index(), data);
        Ok(material)
    }

    pub fn material_value(&self, material: &Material, name: Id) -> Result<Value> {
        material.expect_owner(&self.owner)?;
        let data = &self.materials.data[material.index()];
        let field = data.shader.info().field(name).map_err(|error| error.within(format_args!("{material:?}")))?;
        Ok(Value::read(field.ty, &self.materials.values(data)[field.offset..]))
    }

    pub fn set_material_value(&mut self, material: &Material, name: Id, value: &Value) -> Result<()> {
        material.expect_owner(&self.owner)?;
        self.materials
            .set_value(material.index(), name, value)
            .map_err(|error| error.within(format_args!("{material:?}")))
    }

    pub fn set_material_binding(&mut self, material: &Material, name: Id, binding: Option<Binding>) -> Result<()> {
        match &binding {
            Some(Binding::Texture(texture, _)) => texture.expect_owner(&self.owner)?,
            Some(Binding::Buffer(buffer)) => buffer.expect_owner(&self.owner)?,
            None => {}
        }
        material.expect_owner(&self.owner)?;
        let changed = self.materials.data[material.index()].set_binding(name, binding);
        if let Some(resource) = changed.map_err(|error| error.within(format_args!("{material:?}")))? {
            self.enter_heap(material.index());
            let data = &self.materials.data[material.index()];
            if !data.shader.info().resources[resource].is_among(data.heaped) {
                self.buckets.material_changed(material.index());
            }
        }
        Ok(())
    }

    fn enter_heap(&mut self, material: u32) {
        let data = &mut self.materials.data[material];
        let before = data.heaped;
        self.materials.heap.enter(data);
        if data.heaped != before {
            self.buckets.material_changed(material);
        }
    }

    fn refill_heap(&mut self) {
        let materials: Vec<_> = self.materials.data.iter().map(|(index, _)| index).collect();
        materials.into_iter().for_each(|material| self.enter_heap(material));
    }

    /// A draw that uploads its material binds its textures too.
    pub fn set_batching_mode(&mut self, mode: BatchingMode) {
        self.batching = mode;
        let capacity = if mode == BatchingMode::None { 0 } else { self.limits.bindless_textures };
        if replace(&mut self.materials.heap.capacity, capacity) {
            self.refill_heap();
        }
    }

    /// The host has been given a texture, so it needs barriers from now on.
    pub fn export(&mut self, texture: &Texture) {
        if texture.info().is_plain() && self.materials.heap.exported.insert(texture.index()) {
            self.refill_heap();
        }
    }

    pub fn set_material_keyword(&mut self, material: &Material, keyword: Id, enabled: bool) -> Result<()> {
        self.rekey(material, |data| data.set_keyword(keyword, enabled))
    }

    pub fn set_material_queue(&mut self, material: &Material, queue: i32) -> Result<()> {
        self.rekey(material, |data| {
            data.history.has_own_queue = true;
            Ok(replace(&mut data.queue, queue))
        })
    }

    pub fn set_material_cull(&mut self, material: &Material, cull: Option<CullMode>) -> Result<()> {
        self.rekey(material, |data| Ok(replace(&mut data.cull, cull)))
    }

    /// Edits something that decides which runs a material's buckets can join. `edit` says whether it changed.
    fn rekey(&mut self, material: &Material, edit: impl FnOnce(&mut MaterialData) -> Result<bool>) -> Result<()> {
        material.expect_owner(&self.owner)?;
        if edit(&mut self.materials.data[material.index()])
            .map_err(|error| error.within(format_args!("{material:?}")))?
        {
            self.buckets.material_changed(material.index());
        }
        Ok(())
    }
}

fn replace<T: PartialEq>(place: &mut T, value: T) -> bool {
    std::mem::replace(place, value) != *place
}
