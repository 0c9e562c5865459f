//! Turns a shader description into a checked shader, and picks the variant for a draw.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use spirv::ExecutionModel;

use super::code_hash::hash_code;
use super::contract::{Interface, PageLayout, ResourceSlot, Stage};
use super::layout::Field;
use super::{
    BINDLESS_COLUMNS, DefaultTexture, DepthTest, MaterialDefault, PassDesc, Patches, RenderState, ResourceKind,
    ShaderDesc, ShaderSupport, ValueType, VariantDesc,
};
use crate::base::{Id, Limits, Result, ensure, fail, resource};

resource! {
    /// Passes of SPIR-V that share one material layout.
    Shader(ShaderInfo)
}

#[derive(Default)]
pub(crate) struct ShaderInfo {
    pub name: String,
    pub queue: i32,
    pub passes: Vec<Pass>,
    /// The variants of all passes.
    pub programs: Vec<Program>,
    /// Keyword `n` is bit `n` of a mask.
    pub keywords: Vec<Id>,
    pub page: Option<PageLayout>,
    /// One material's bytes, with the defaults filled in.
    pub default_values: Vec<u8>,
    /// The textures and buffers of all programs, each once.
    pub resources: Vec<Resource>,
    /// Whether a program could read from the heap both a combined image and sampler, and a separate image or sampler.
    pub mixes_sampler_styles: bool,
}

pub(crate) struct Resource {
    pub name: Id,
    /// A `Texture` or a `Buffer`, however each program binds it.
    pub kind: ResourceKind,
    /// Whether a texture is read through a depth comparison, where the compiler says.
    pub compares: Option<bool>,
    pub default: Option<DefaultTexture>,
    /// Its column in the materials' records, where its texture can be in the heap.
    pub heap_column: Option<u8>,
}

impl Resource {
    /// Whether `columns` has a bit for its own.
    pub fn is_among(&self, columns: u8) -> bool {
        self.heap_column.is_some_and(|column| columns >> column & 1 != 0)
    }
}

pub(crate) struct Pass {
    pub tag: Id,
    pub state: RenderState,
    pub programs: Range<usize>,
}

/// One variant of one pass.
pub(crate) struct Program {
    pub pass: usize,
    keywords: u64,
    /// The vertex stage and any fragment stage, or else the compute stage.
    pub stages: Vec<Stage>,
    pub interface: Interface,
    /// A bit for each colour target that it changes.
    pub color_outputs: u32,
    /// For each slot of the interface, its place among the shader's resources.
    pub resources: Vec<usize>,
    /// A bit for the column of each of those that has one.
    pub heap_columns: u8,
    /// Whether it only keeps the nearest depth, so that the order of its draws cannot show.
    pub writes_only_depth: bool,
    /// Where it also reads no material and no resource. Programs with equal hashes can draw each other's objects.
    pub code_hash: Option<u64>,
}

fn code_hash(stages: &[Stage], interface: &Interface, state: &RenderState) -> Option<u64> {
    if interface.reads_material || !interface.resources.is_empty() {
        return None;
    }
    let mut hasher = DefaultHasher::new();
    stages.iter().try_for_each(|stage| hash_code(&stage.words, &mut hasher))?;
    interface.globals.fields.iter().for_each(|field| (field.name, field.offset).hash(&mut hasher));
    (state.depth.test as u32, state.bias.steps.to_bits(), state.bias.slope.to_bits()).hash(&mut hasher);
    Some(hasher.finish())
}

impl Shader {
    pub(crate) fn expect_pass(&self, tag: Id) -> Result<&Pass> {
        let Some(pass) = self.info().pass(tag) else {
            let tags: Vec<_> = self.info().passes.iter().map(|pass| pass.tag).collect();
            fail!(InvalidArgument, "{self:?} has no pass {tag:?}; it has {tags:?}");
        };
        Ok(pass)
    }
}

impl ShaderDesc<'_> {
    /// Checks the shader as `create_shader` would, but with no device. Gives its properties: the members of its
    /// material struct with their types, and the textures and buffers that it reads with none.
    pub fn check(&self) -> Result<Vec<(Id, Option<ValueType>)>> {
        let shader = ShaderInfo::load(self, &ShaderSupport::of_any_device())?;
        // A context patches a module only when a draw needs that, which is a late time to fail.
        for (place, program) in shader.programs.iter().enumerate().filter(|(_, it)| it.interface.workgroup.is_none()) {
            shader.patched(place, Patches { bindless: program.heap_columns, fades: true })?;
        }
        let ShaderInfo { page, resources, .. } = shader;
        let members = page.iter().flat_map(|page| &page.material.fields).map(|field| (field.name, Some(field.ty)));
        Ok(members.chain(resources.iter().map(|resource| (resource.name, None))).collect())
    }
}

impl ShaderInfo {
    pub fn load(desc: &ShaderDesc, support: &ShaderSupport) -> Result<Self> {
        let mut shader = Self { name: desc.name.into(), queue: desc.queue, ..Self::default() };
        shader.fill(desc, support).map_err(|error| error.within(format_args!("shader {:?}", desc.name)))?;
        Ok(shader)
    }

    fn fill(&mut self, desc: &ShaderDesc, support: &ShaderSupport) -> Result<()> {
        ensure!(!desc.passes.is_empty(), InvalidShader, "it has no passes");
        let (count, limit) =
            (desc.passes.iter().map(|pass| pass.variants.len()).sum::<usize>(), support.limits.shader_variants);
        ensure!(count <= limit as usize, LimitExceeded, "it has {count} variants; the limit is {limit}");
        for pass in desc.passes {
            self.add_pass(pass, support).map_err(|error| error.within(format_args!("pass {:?}", pass.tag)))?;
        }
        self.expect_same_holes()?;
        self.link_resources()?;
        self.default_values = vec![0; self.page.as_ref().map_or(0, |page| page.stride)];
        desc.defaults.iter().try_for_each(|(name, default)| self.set_default(*name, default))?;
        self.assign_heap_columns();
        Ok(())
    }

    /// What is discarded after Pre-Z has written its depth stays black.
    fn expect_same_holes(&self) -> Result<()> {
        let discards = |pass: &Pass| self.programs[pass.programs.clone()].iter().any(|it| it.interface.discards);
        let is_solid = self.pass(Id::new("DepthOnly")).is_some_and(|pass| !discards(pass));
        for pass in ["GBuffer", "Forward"].into_iter().filter_map(|tag| self.pass(Id::new(tag))) {
            ensure!(
                !(is_solid && pass.state.depth.test == DepthTest::Equal && discards(pass)),
                InvalidShader,
                "pass {:?} discards under an equal depth test, so \"DepthOnly\" must discard too",
                pass.tag
            );
        }
        Ok(())
    }

    /// Textures with a default come first, since they are surely the material's and no globals.
    fn assign_heap_columns(&mut self) {
        let draws = || self.programs.iter().filter(|program| program.interface.workgroup.is_none());
        let mut textures: Vec<_> = (self.resources.iter_mut().enumerate())
            .filter(|(_, resource)| resource.kind != ResourceKind::Buffer && resource.compares != Some(true))
            .filter(|(at, _)| draws().any(|program| program.resources.contains(at)))
            .collect();
        textures.sort_by_key(|(_, resource)| resource.default.is_none());
        (0..BINDLESS_COLUMNS as u8).zip(textures).for_each(|(column, (_, texture))| texture.heap_column = Some(column));
        for program in self.programs.iter_mut().filter(|program| program.interface.workgroup.is_none()) {
            let columns = program.resources.iter().filter_map(|&at| self.resources[at].heap_column);
            program.heap_columns = columns.fold(0, |bits, column| bits | 1 << column);
            let slots = program.interface.resources.iter().zip(&program.resources);
            let styles = (slots.filter(|&(_, &at)| self.resources[at].heap_column.is_some()))
                .map(|(slot, _)| matches!(slot.kind, ResourceKind::SampledTexture(_)));
            self.mixes_sampler_styles |= [true, false].iter().all(|&style| styles.clone().any(|it| it == style));
        }
    }

    fn add_pass(&mut self, desc: &PassDesc, support: &ShaderSupport) -> Result<()> {
        let state = desc.state;
        ensure!(self.pass(desc.tag).is_none(), InvalidShader, "an earlier pass has the same tag");
        state.check()?;
        let has_plain = desc.variants.iter().any(|variant| variant.keywords.is_empty());
        ensure!(has_plain, InvalidShader, "it needs a variant without keywords");
        let first = self.programs.len();
        for variant in desc.variants {
            self.add_variant(variant, &state, support).map_err(|error| match variant.keywords {
                [] => error,
                keywords => error.within(format_args!("variant {keywords:?}")),
            })?;
        }
        self.passes.push(Pass { tag: desc.tag, state, programs: first..self.programs.len() });
        Ok(())
    }

    fn add_variant(&mut self, desc: &VariantDesc, state: &RenderState, support: &ShaderSupport) -> Result<()> {
        for keyword in desc.keywords {
            if !self.keywords.contains(keyword) {
                let limit = support.limits.shader_keywords as usize;
                ensure!(self.keywords.len() < limit, LimitExceeded, "a shader has at most {limit} keywords");
                self.keywords.push(*keyword);
            }
        }
        let (pass, keywords) = (self.passes.len(), self.keyword_mask(desc.keywords));
        let repeated = self.programs.iter().any(|other| (other.pass, other.keywords) == (pass, keywords));
        ensure!(!repeated, InvalidShader, "an earlier variant has the same keywords");

        let mut interface = Interface::default();
        let code = [
            (desc.compute.is_none().then_some(desc.vertex), ExecutionModel::Vertex, "vertex shader"),
            (desc.fragment, ExecutionModel::Fragment, "fragment shader"),
            (desc.compute, ExecutionModel::GLCompute, "compute shader"),
        ];
        let is_mixed = desc.compute.is_some() && (!desc.vertex.is_empty() || desc.fragment.is_some());
        ensure!(!is_mixed, InvalidShader, "a compute pass has no vertex or fragment shader");
        let stages = code.into_iter().filter_map(|(bytes, stage, name)| {
            Some(interface.add_stage(bytes?, stage, &mut self.page, support).map_err(|error| error.within(name)))
        });
        let stages: Vec<_> = stages.collect::<Result<_>>()?;
        expect_within(&interface, &support.limits)?;
        let changed =
            (0..).zip(interface.outputs).filter(|&(_, channels)| u32::from(channels) & state.blend.color_mask != 0);
        let color_outputs = changed.map(|(slot, _)| 1 << slot).sum();
        let has_outputs = interface.outputs != [0; _] || interface.workgroup.is_some();
        let writes_only_depth = !has_outputs && state.keeps_nearest_depth();
        let code_hash = writes_only_depth.then(|| code_hash(&stages, &interface, state)).flatten();
        self.programs.push(Program {
            pass,
            keywords,
            stages,
            interface,
            color_outputs,
            resources: vec![],
            heap_columns: 0,
            writes_only_depth,
            code_hash,
        });
        Ok(())
    }

    /// Gathers the programs' textures and buffers, and points each slot at one.
    fn link_resources(&mut self) -> Result<()> {
        for slot in self.programs.iter().flat_map(|program| &program.interface.resources) {
            let Some(kind) = slot.kind.given_as() else { continue };
            match self.resources.iter().find(|known| known.name == slot.name) {
                Some(known) => ensure!(
                    (known.kind, known.compares == Some(true)) == (kind, slot.compares == Some(true)),
                    InvalidShader,
                    "{:?} has two different types",
                    slot.name
                ),
                None => self.resources.push(Resource {
                    name: slot.name,
                    kind,
                    compares: slot.compares,
                    default: None,
                    heap_column: None,
                }),
            }
        }
        for program in &mut self.programs {
            for slot in &program.interface.resources {
                let is_buffer = slot.kind.given_as() == Some(ResourceKind::Buffer);
                let fits = |known: &Resource| is_buffer == (known.kind == ResourceKind::Buffer);
                let Some(at) = self.resources.iter().position(|known| known.name == slot.name && fits(known)) else {
                    fail!(
                        InvalidShader,
                        "no texture is named {:?}; name the sampler of \"_Map\" \"sampler_Map\"",
                        slot.name
                    );
                };
                program.resources.push(at);
            }
        }
        Ok(())
    }

    fn set_default(&mut self, name: Id, default: &MaterialDefault) -> Result<()> {
        match default {
            MaterialDefault::Value(value) => {
                value.expect_number(name)?;
                let field = *self.field(name)?;
                field.write(&mut self.default_values, value)
            }
            MaterialDefault::Texture(texture) => {
                let at = self.resource(name)?;
                ensure!(self.resources[at].kind != ResourceKind::Buffer, InvalidArgument, "{name:?} is a buffer");
                let compares = self.resources[at].compares == Some(true);
                ensure!(!compares, InvalidArgument, "{name:?} is a shadow texture, which has no default");
                self.resources[at].default = Some(*texture);
                Ok(())
            }
        }
    }

    pub fn pass(&self, tag: Id) -> Option<&Pass> {
        self.passes.iter().find(|pass| pass.tag == tag)
    }

    /// Those of a program's slots whose columns are not `bindless`, each with its place among the resources.
    pub fn bound_slots<'a>(
        &self,
        program: &'a Program,
        bindless: u8,
    ) -> impl Iterator<Item = (&'a ResourceSlot, usize)> {
        let slots = program.interface.resources.iter().zip(program.resources.iter().copied());
        slots.filter(move |&(_, at)| !self.resources[at].is_among(bindless))
    }

    pub fn state_of(&self, program: usize) -> &RenderState {
        &self.passes[self.programs[program].pass].state
    }

    /// The bits of those keywords that this shader has.
    pub fn keyword_mask(&self, keywords: &[Id]) -> u64 {
        self.keywords.iter().enumerate().filter(|(_, known)| keywords.contains(known)).map(|(bit, _)| 1 << bit).sum()
    }

    /// The keywords of a variant.
    pub fn keywords_of(&self, program: usize) -> impl Iterator<Item = Id> {
        let mask = self.programs[program].keywords;
        (0..).zip(&self.keywords).filter(move |(bit, _)| mask >> bit & 1 != 0).map(|(_, &keyword)| keyword)
    }

    /// The variant of `pass` with the most keywords that are all enabled; the first one given wins a tie.
    pub fn select(&self, pass: &Pass, enabled: u64) -> usize {
        let keywords = |&program: &usize| self.programs[program].keywords;
        let usable = pass.programs.clone().rev().filter(|program| keywords(program) & !enabled == 0);
        usable.max_by_key(|program| keywords(program).count_ones()).expect("one variant has no keywords")
    }

    pub fn field(&self, name: Id) -> Result<&Field> {
        match self.page.as_ref().and_then(|page| page.material.field(name)) {
            Some(field) => Ok(field),
            None if self.resources.iter().any(|resource| resource.name == name) => {
                fail!(InvalidArgument, "{name:?} is a texture or buffer, not a value")
            }
            None => {
                let known: Vec<_> = self.page.iter().flat_map(|page| &page.material.fields).map(|f| f.name).collect();
                fail!(InvalidArgument, "shader {:?} has no value {name:?}; it has {known:?}", self.name)
            }
        }
    }

    /// The place of a texture or buffer among the shader's resources.
    pub fn resource(&self, name: Id) -> Result<usize> {
        let names = || self.resources.iter().map(|resource| resource.name);
        let Some(at) = names().position(|known| known == name) else {
            let known: Vec<_> = names().collect();
            fail!(InvalidArgument, "shader {:?} reads no texture or buffer {name:?}; it reads {known:?}", self.name);
        };
        Ok(at)
    }
}

fn expect_within(interface: &Interface, limits: &Limits) -> Result<()> {
    use ResourceKind::*;
    let count =
        |counts: fn(ResourceKind) -> bool| interface.resources.iter().filter(|slot| counts(slot.kind)).count() as u32;
    let images = count(|kind| matches!(kind, SampledTexture(_) | Texture(_)));
    let samplers = count(|kind| matches!(kind, SampledTexture(_) | Sampler));
    let [x, y, z] = interface.workgroup.unwrap_or([1; 3]);
    ensure!(x.min(y).min(z) > 0, InvalidShader, "its workgroup is {x}×{y}×{z}");
    for (count, limit, verb, noun) in [
        (images.max(samplers), limits.shader_textures, "reads", "textures"),
        (count(|kind| matches!(kind, Buffer | WritableBuffer)), limits.shader_buffers, "reads", "buffers"),
        (count(|kind| matches!(kind, StorageTexture(..))), limits.shader_storage_textures, "writes", "textures"),
        (x.saturating_mul(y).saturating_mul(z), limits.workgroup_threads, "has", "threads in a workgroup"),
        (interface.free_varying(), limits.shader_varyings, "has", "locations of varyings"),
        (z, 64, "has", "threads along Z"),
    ] {
        ensure!(count <= limit, LimitExceeded, "it {verb} {count} {noun}; the limit is {limit}");
    }
    Ok(())
}
