//! One material: its shader, its state, and what it gives to the shader's resources.

use std::ops::Range;

use super::binding::Binding;
use super::reload::MaterialHistory;
use crate::base::{Id, Result, UNIFORM_RANGE, ensure, resource};
use crate::shader::{CullMode, Pass, RenderState, Shader};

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
    pub(super) defaults: Vec<Option<Binding>>,
    /// A bit for each of the shader's columns whose texture is in the heap.
    pub bindless: u8,
    /// Both are 0 where the shader needs no pages.
    pub page: u32,
    pub slot: u32,
    /// Its number among its shader's materials.
    pub(super) number: u32,
    pub(super) history: MaterialHistory,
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
        self.bindings[resource].as_ref().filter(|_| !self.shader.info().resources[resource].is_among(self.bindless))
    }

    /// Whether one draw can serve both, as to one resource of the shader that they share.
    pub fn binds_like(&self, other: &Self, resource: usize) -> bool {
        let is_bindless = |data: &Self| self.shader.info().resources[resource].is_among(data.bindless);
        is_bindless(self) == is_bindless(other) && self.bound(resource) == other.bound(resource)
    }

    /// Gives the resource's index, where it changed.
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

    /// Its values' bytes in the pages.
    pub(super) fn bytes(&self) -> Range<usize> {
        let stride = self.shader.info().default_values.len();
        let start = self.page as usize * UNIFORM_RANGE as usize + self.slot as usize * stride;
        if stride == 0 { 0..0 } else { start..start + stride }
    }
}

/// Says whether the value is a new one.
pub(super) fn replace<T: PartialEq>(field: &mut T, value: T) -> bool {
    std::mem::replace(field, value) != *field
}
