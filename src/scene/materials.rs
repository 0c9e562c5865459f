//! Materials. Each keeps one slot in a uniform page of its shader until that is reloaded, so only a changed
//! value uploads.

use std::ops::Range;

use super::reload::History;
use super::{Buffer, Sampler, Scene, Texture};
use crate::base::{Id, IndexPool, Mirror, Result, Slots, UNIFORM_RANGE, ensure, fail, resource};
use crate::shader::{CullMode, Pass, Resource, ResourceKind, Shader, Value};

/// Changes are tracked in units of this many bytes, to which every material is aligned.
const UNIT: usize = 16;

resource! {
    /// A shader, with values, textures and keywords for it.
    Material(MaterialInfo)
}

pub(crate) struct MaterialInfo {
    pub name: String,
}

/// A texture or buffer given to a shader.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Binding {
    Texture(Texture, Sampler),
    Buffer(Buffer),
}

impl Binding {
    pub fn texture(texture: &Texture, sampler: Option<Sampler>) -> Result<Self> {
        let sampler = texture.info().sampler(sampler).map_err(|error| error.within(format_args!("{texture:?}")))?;
        Ok(Self::Texture(texture.clone(), sampler))
    }

    /// Checks that this suits a shader's resource.
    pub fn expect_fit(&self, resource: &Resource) -> Result<()> {
        let &Resource { name, kind: wanted, compares, .. } = resource;
        let given = match self {
            Self::Texture(texture, _) => ResourceKind::Texture(texture.info().kind),
            Self::Buffer(_) => ResourceKind::Buffer,
        };
        ensure!(given == wanted, InvalidArgument, "{name:?} is {}, but {} was given", wanted.noun(), given.noun());
        match (self, compares) {
            (Self::Texture(texture, _), Some(true)) => {
                let format = texture.info().format;
                ensure!(
                    format.is_depth(),
                    InvalidArgument,
                    "{name:?} is a shadow texture, but {format:?} is not depth"
                );
            }
            (Self::Texture(_, Sampler { compare: Some(_), .. }), Some(false)) => {
                fail!(InvalidArgument, "{name:?} is not a shadow texture, but its sampler compares")
            }
            _ => {}
        }
        Ok(())
    }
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
    /// Both are 0 where the shader has no material struct.
    pub page: u32,
    pub slot: u32,
    pub(super) history: History,
}

impl MaterialData {
    /// The variant of one of its shader's passes that its keywords, and the global ones, select.
    pub fn program(&self, pass: &Pass, global_keywords: &[Id]) -> usize {
        let shader = self.shader.info();
        shader.select(pass, self.keywords | shader.keyword_mask(global_keywords))
    }

    /// Says whether it changed.
    pub(super) fn set_binding(&mut self, name: Id, binding: Option<Binding>) -> Result<bool> {
        let at = self.shader.info().resource(name)?;
        binding.iter().try_for_each(|binding| binding.expect_fit(&self.shader.info().resources[at]))?;
        Ok(replace(&mut self.bindings[at], binding))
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
    pub(super) bytes: Mirror<[u8; UNIT]>,
    by_shader: Slots<Pages>,
    /// The latest version of each shader that was reloaded.
    pub(super) versions: Slots<Shader>,
    page_numbers: IndexPool,
    scratch: Vec<u8>,
}

impl Materials {
    /// The version of one of the host's shaders that draws use.
    pub fn latest<'a>(&'a self, shader: &'a Shader) -> &'a Shader {
        self.versions.get(shader.index()).unwrap_or(shader)
    }

    /// Seats a material that has the defaults of the latest version of `origin`.
    pub(super) fn seat(&mut self, origin: &Shader, name: String) -> MaterialData {
        let shader = self.latest(origin).clone();
        let (info, (page, slot)) = (shader.info(), self.take_slot(&shader));
        let (queue, bindings, history) = (info.queue, vec![None; info.resources.len()], History::new(origin, info));
        let data = MaterialData { name, shader, queue, cull: None, keywords: 0, bindings, page, slot, history };
        store(&mut self.bytes, &data, &data.shader.info().default_values);
        data
    }

    fn take_slot(&mut self, shader: &Shader) -> (u32, u32) {
        let Some(layout) = &shader.info().page else { return (0, 0) };
        let Pages { pages, seats } = self.by_shader.entry(shader.index()).get_or_insert_default();
        let seat = seats.take();
        if (seat / layout.count) as usize == pages.len() {
            let page = self.page_numbers.take();
            pages.push(page);
            let end = (page as usize + 1) * UNIFORM_RANGE as usize / UNIT;
            self.bytes.resize(self.bytes.len().max(end), [0; UNIT]);
        }
        (pages[(seat / layout.count) as usize], seat % layout.count)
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
        if let Some(layout) = &data.shader.info().page {
            let Pages { pages, seats } = &mut self.by_shader[data.shader.index()];
            let page = pages.iter().position(|&page| page == data.page).expect("the page is its shader's");
            seats.give(page as u32 * layout.count + data.slot);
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
        let data = self.materials.seat(shader, name.into());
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
        self.rekey(material, |data| data.set_binding(name, binding))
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
            self.buckets.material_changed(material);
        }
        Ok(())
    }
}

fn replace<T: PartialEq>(place: &mut T, value: T) -> bool {
    std::mem::replace(place, value) != *place
}
