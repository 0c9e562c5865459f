//! Reflects the stages of one variant, and holds them to the contract in `shaders/include/`.

use std::ffi::CString;
use std::panic::catch_unwind;

use spirq::ReflectConfig;
use spirq::entry_point::EntryPoint;
use spirq::spirv::{Dim, ExecutionModel, ImageFormat};
use spirq::ty::{AccessType, DescriptorType, SampledImageType, ScalarType, StructMember, StructType, Type};
use spirq::var::{InterfaceLocation, Variable};

use super::layout::{BlockLayout, reflected_name, value_type};
use super::spirv::Module;
use super::{ShaderSupport, TextureKind, ValueType};
use crate::base::{Format, Id, MAX_COLOR_TARGETS, Result, UNIFORM_RANGE, ensure, fail, instance};

/// The vertex input that carries the instance. Mesh attributes arrive at the locations below `ATTRIBUTE_LOCATIONS`.
pub(crate) const INSTANCE_LOCATION: u32 = 15;
const ATTRIBUTE_LOCATIONS: u32 = 10;
/// The specialisation constant that is true for meshes with a skin.
pub(crate) const SKIN_CONSTANT: u32 = 1000;
/// The members of the view block, one after another.
const VIEW: [(&str, ValueType); 10] = [
    ("view", ValueType::Matrix),
    ("projection", ValueType::Matrix),
    ("view_projection", ValueType::Matrix),
    ("inverse_view", ValueType::Matrix),
    ("inverse_projection", ValueType::Matrix),
    ("inverse_view_projection", ValueType::Matrix),
    ("position", ValueType::Float4),
    ("time", ValueType::Float4),
    ("whole_seconds", ValueType::Int),
    ("second_fraction", ValueType::Float),
];
/// With one vector more, which is the culls'.
pub(crate) const VIEW_BYTES: usize = 6 * 64 + 4 * 16;
const MAX_BINDING: u32 = 1023;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ResourceKind {
    /// A texture and its sampler in one binding, as in GLSL.
    SampledTexture(TextureKind),
    Texture(TextureKind),
    /// The sampler that was given with the texture of the slot's name: `sampler_Map` belongs to `_Map`.
    Sampler,
    Buffer,
    /// Only compute passes have these two.
    StorageTexture(TextureKind, Format),
    WritableBuffer,
}

impl ResourceKind {
    /// What the host gives for it: a `Texture` or a `Buffer`. A sampler comes with its texture.
    pub fn given_as(self) -> Option<Self> {
        match self {
            Self::SampledTexture(kind) | Self::Texture(kind) | Self::StorageTexture(kind, _) => {
                Some(Self::Texture(kind))
            }
            Self::Buffer | Self::WritableBuffer => Some(Self::Buffer),
            Self::Sampler => None,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::SampledTexture(kind) | Self::Texture(kind) | Self::StorageTexture(kind, _) => {
                ["a 2D texture", "a cube texture", "an array texture"][kind as usize]
            }
            Self::Sampler => "a sampler",
            Self::Buffer | Self::WritableBuffer => "a buffer",
        }
    }
}

/// One binding of set 2.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ResourceSlot {
    pub binding: u32,
    pub name: Id,
    pub kind: ResourceKind,
    /// Whether a texture is read through a depth comparison, where the compiler says.
    pub compares: Option<bool>,
}

/// The material struct, and the array of them that makes a page.
#[derive(Clone, Default)]
pub(crate) struct PageLayout {
    pub material: BlockLayout,
    pub stride: usize,
    pub count: u32,
}

impl PageLayout {
    /// Stores `new` in `known`, or requires the two to agree.
    pub fn merge(known: &mut Option<Self>, new: Self) -> Result<()> {
        let Some(known) = known else {
            *known = Some(new);
            return Ok(());
        };
        if let Some(field) = known.material.difference(&new.material) {
            fail!(InvalidShader, "the material's field {field:?} differs from an earlier pass or stage");
        }
        let same = (known.stride, known.count) == (new.stride, new.count);
        ensure!(same, InvalidShader, "the number of materials in a page differs from an earlier pass or stage");
        Ok(())
    }
}

#[derive(Clone)]
pub(crate) struct Stage {
    pub words: Vec<u32>,
    pub entry: CString,
}

/// What the stages of one variant read and write.
#[derive(Default)]
pub(crate) struct Interface {
    /// A bit for each vertex input location.
    pub inputs: u32,
    /// For each colour target, a bit for each channel that is written.
    pub outputs: [u8; MAX_COLOR_TARGETS],
    pub reads_view: bool,
    pub reads_material: bool,
    pub writes_point_size: bool,
    /// Whether its fragments give their own depth.
    pub writes_depth: bool,
    pub discards: bool,
    /// The threads along each axis, where this is a compute pass.
    pub workgroup: Option<[u32; 3]>,
    pub globals: BlockLayout,
    /// In order of binding.
    pub resources: Vec<ResourceSlot>,
    varyings: Vec<(InterfaceLocation, Type)>,
    free_varying: u32,
}

impl Interface {
    /// Adds the vertex stage and then the fragment stage, or else the compute stage.
    /// `page` is the material layout of the whole shader.
    pub fn add_stage(
        &mut self,
        bytes: &[u8],
        stage: ExecutionModel,
        page: &mut Option<PageLayout>,
        support: &ShaderSupport,
    ) -> Result<Stage> {
        let module = Module::parse(bytes, stage, support)?;
        let entry = reflect(&module.words[..module.declarations])?;
        let is_vertex = stage == ExecutionModel::Vertex;
        self.free_varying += if is_vertex { module.free_output } else { 0 };
        self.writes_point_size |= module.writes_point_size;
        self.writes_depth |= module.writes_depth;
        self.discards |= module.discards;
        self.workgroup = (stage == ExecutionModel::GLCompute).then_some(module.workgroup);
        for variable in &entry.vars {
            let name = variable.name().unwrap_or_default();
            match variable {
                Variable::Input { location, ty, .. } if is_vertex => self.add_input(name, location.loc(), ty)?,
                Variable::Output { location, ty, .. } if is_vertex => self.varyings.push((*location, shape(ty))),
                Variable::Input { location, ty, .. } => {
                    let (written, at) = (self.varyings.contains(&(*location, shape(ty))), location.loc());
                    ensure!(written, InvalidShader, "input {name:?} has no vertex output of its type at location {at}");
                }
                Variable::Output { location, ty, .. } => self.add_output(name, *location, ty)?,
                Variable::Descriptor { desc_bind, desc_ty, ty, nbind, .. } => {
                    let place = desc_bind.into_inner();
                    if let ((1, 0), DescriptorType::UniformBuffer(), Type::Struct(block)) = (place, desc_ty, ty) {
                        PageLayout::merge(page, page_layout(block)?)?;
                    }
                    if module.used.contains(&place) {
                        ensure!(*nbind == 1, InvalidShader, "{name:?} is an array of bindings, which is not supported");
                        self.add_binding(name, place, (desc_ty, ty), module.compared.contains(&place))?;
                    }
                }
                Variable::PushConstant { .. } => fail!(InvalidShader, "push constants are not available; use globals"),
                Variable::SpecConstant { .. } => {}
            }
        }
        let entry = CString::new(entry.name).expect("a SPIR-V string ends at its first zero");
        Ok(Stage { words: module.words, entry })
    }

    /// The location after those of all varyings.
    pub fn free_varying(&self) -> u32 {
        self.free_varying
    }

    fn add_input(&mut self, name: &str, location: u32, ty: &Type) -> Result<()> {
        let fits = match location {
            ..ATTRIBUTE_LOCATIONS => is_floats(ty),
            INSTANCE_LOCATION => *ty == Type::Scalar(ScalarType::u32()),
            _ => false,
        };
        ensure!(fits, InvalidShader, "input {name:?} must be floats at location 0 to 9, or the uint instance at 15");
        self.inputs |= 1 << location;
        Ok(())
    }

    fn add_output(&mut self, name: &str, at: InterfaceLocation, ty: &Type) -> Result<()> {
        let location = at.loc();
        let (ty, count) = match ty {
            Type::Array(array) => (&*array.element_ty, array.nelement.unwrap_or(u32::MAX)),
            _ => (ty, 1),
        };
        let fits = is_floats(ty) && location.saturating_add(count.max(1)) <= MAX_COLOR_TARGETS as u32;
        ensure!(fits, InvalidShader, "output {name:?} must be floats at a location below {MAX_COLOR_TARGETS}");
        let channels = ((1u32 << value_type(ty).map_or(0, |ty| ty.size() / 4)) - 1) << at.comp().min(4);
        self.outputs[location as usize..][..count as usize].iter_mut().for_each(|output| *output |= channels as u8);
        Ok(())
    }

    fn add_binding(
        &mut self,
        name: &str,
        place: (u32, u32),
        (descriptor, ty): (&DescriptorType, &Type),
        is_compared: bool,
    ) -> Result<()> {
        use DescriptorType::{StorageBuffer, UniformBuffer};
        match (place, descriptor, ty) {
            ((0, 0), UniformBuffer(), Type::Struct(block)) => {
                check_view(block)?;
                self.reads_view = true;
            }
            ((0, 1), UniformBuffer(), Type::Struct(block)) => {
                let fields = BlockLayout::reflect(block)?.fields;
                fields.into_iter().try_for_each(|field| self.globals.add(field))?;
            }
            ((0, 2..=4), StorageBuffer(AccessType::ReadOnly), _) => {}
            ((1, 0), UniformBuffer(), _) => self.reads_material = true,
            ((2, binding @ ..=MAX_BINDING), ..) => {
                let mut slot = resource_slot(name, binding, descriptor, ty)?;
                slot.compares = is_compared.then_some(true).or(slot.compares);
                let writes = matches!(slot.kind, ResourceKind::StorageTexture(..) | ResourceKind::WritableBuffer);
                let allowed = !writes || self.workgroup.is_some();
                ensure!(
                    allowed,
                    InvalidShader,
                    "{:?} must be readonly or sampled; only compute passes write",
                    slot.name
                );
                match self.resources.binary_search_by_key(&binding, |slot| slot.binding) {
                    Ok(at) => {
                        let (old, new) = (self.resources[at].name, slot.name);
                        ensure!(
                            self.resources[at] == slot,
                            InvalidShader,
                            "{old:?} and {new:?} share binding {binding}"
                        );
                    }
                    Err(at) => self.resources.insert(at, slot),
                }
            }
            ((set, binding), ..) => fail!(
                InvalidShader,
                "{:?} at set {set}, binding {binding} is not in the contract; textures and buffers go in set 2",
                variable_name(name, ty)
            ),
        }
        Ok(())
    }
}

/// Function bodies are left out: spirq needs none to list the variables, and a damaged one can make it loop for ever.
fn reflect(words: &[u32]) -> Result<EntryPoint> {
    match catch_unwind(|| ReflectConfig::new().spv(words).ref_all_rscs(true).reflect()) {
        Ok(Ok(mut entries)) if entries.len() == 1 => Ok(entries.remove(0)),
        Ok(Err(error)) => fail!(InvalidShader, "the SPIR-V cannot be reflected: {error}"),
        _ => fail!(InvalidShader, "the SPIR-V cannot be reflected"),
    }
}

fn is_floats(ty: &Type) -> bool {
    !matches!(value_type(ty), None | Some(ValueType::Int | ValueType::Matrix))
}

/// A type without its names, which two stages need not agree on.
fn shape(ty: &Type) -> Type {
    let mut ty = ty.clone();
    if let Type::Struct(block) = &mut ty {
        block.name = None;
        for member in &mut block.members {
            (member.name, member.ty) = (None, shape(&member.ty));
        }
    }
    ty
}

/// A block without an instance name goes by its block name.
fn variable_name<'a>(name: &'a str, ty: &'a Type) -> &'a str {
    match ty {
        Type::Struct(StructType { name: Some(block), .. }) if name.is_empty() => block,
        _ => name,
    }
}

/// HLSL puts a value that is in no block here, so names are checked too, where the module has them.
fn check_view(block: &StructType) -> Result<()> {
    for member in &block.members {
        let name = member.name.as_deref().unwrap_or_default();
        let offsets = VIEW.iter().scan(0, |end, (_, ty)| Some(std::mem::replace(end, *end + ty.size())));
        let fits = VIEW.iter().zip(offsets).any(|(&(known, ty), offset)| {
            (member.offset, value_type(&member.ty)) == (Some(offset), Some(ty)) && [known, ""].contains(&name)
        });
        ensure!(
            fits,
            InvalidShader,
            "{name:?} does not fit the view block at set 0, binding 0; include scoria.glsl or scoria.hlsl, \
            and put values of your own in SCORIA_GLOBALS"
        );
    }
    Ok(())
}

fn page_layout(block: &StructType) -> Result<PageLayout> {
    // Slang wraps an array in a struct of its own.
    if let [StructMember { offset: Some(0), ty: Type::Struct(wrapper), .. }] = block.members.as_slice() {
        return page_layout(wrapper);
    }
    if let [member] = block.members.as_slice()
        && let (Some(0), Type::Array(array)) = (member.offset, &member.ty)
        && let (Type::Struct(material), Some(count), Some(stride)) = (&*array.element_ty, array.nelement, array.stride)
    {
        let material = BlockLayout::reflect(material)?;
        let aligned = stride >= material.size.max(1) && stride.is_multiple_of(16);
        ensure!(aligned, InvalidShader, "the material page has a stride of {stride} bytes; declare it std140");
        let most = (UNIFORM_RANGE as usize / stride).min(instance::MATERIAL_SLOTS as usize);
        let fits = (1..=most).contains(&(count as usize));
        ensure!(
            fits,
            InvalidShader,
            "a page holds at most {most} materials of {stride} bytes, but {count} are declared"
        );
        return Ok(PageLayout { material, stride, count });
    }
    fail!(InvalidShader, "set 1, binding 0 must hold one array of structs; declare it with SCORIA_MATERIAL")
}

fn resource_slot(name: &str, binding: u32, descriptor: &DescriptorType, ty: &Type) -> Result<ResourceSlot> {
    let mut name = variable_name(name, ty);
    let kind = match (descriptor, ty) {
        (DescriptorType::CombinedImageSampler(), Type::CombinedImageSampler(combined)) => {
            texture_kind(&combined.sampled_image_ty).map(ResourceKind::SampledTexture)
        }
        (DescriptorType::SampledImage(), Type::SampledImage(image)) => texture_kind(image).map(ResourceKind::Texture),
        (DescriptorType::Sampler(), _) => {
            name = name.strip_prefix("sampler").unwrap_or(name);
            Some(ResourceKind::Sampler)
        }
        (DescriptorType::StorageBuffer(AccessType::ReadOnly), _) => Some(ResourceKind::Buffer),
        (DescriptorType::StorageBuffer(_), _) => Some(ResourceKind::WritableBuffer),
        (DescriptorType::StorageImage(_), Type::StorageImage(image)) if !image.is_multisampled => {
            let Some(format) = storage_format(image.fmt) else {
                fail!(InvalidShader, "{name:?} has the format {:?}, which no texture has", image.fmt);
            };
            shape_kind(image.dim, image.is_array).map(|kind| ResourceKind::StorageTexture(kind, format))
        }
        _ => None,
    };
    let Some(kind) = kind else {
        fail!(InvalidShader, "{name:?} must be a float 2D, cube or 2D array texture, a sampler, or a buffer");
    };
    let compares = match ty {
        Type::CombinedImageSampler(combined) => combined.sampled_image_ty.is_depth,
        Type::SampledImage(image) => image.is_depth,
        _ => None,
    };
    Ok(ResourceSlot { binding, name: reflected_name(Some(name))?, kind, compares })
}

fn texture_kind(image: &SampledImageType) -> Option<TextureKind> {
    shape_kind(image.dim, image.is_array).filter(|_| !image.is_multisampled && image.scalar_ty == ScalarType::f32())
}

fn shape_kind(dimensions: Dim, is_array: bool) -> Option<TextureKind> {
    match (dimensions, is_array) {
        (Dim::Dim2D, false) => Some(TextureKind::Tex2d),
        (Dim::Dim2D, true) => Some(TextureKind::Tex2dArray),
        (Dim::DimCube, false) => Some(TextureKind::Cube),
        _ => None,
    }
}

fn storage_format(format: ImageFormat) -> Option<Format> {
    Some(match format {
        ImageFormat::R8 => Format::R8,
        ImageFormat::Rg8 => Format::Rg8,
        ImageFormat::Rgba8 => Format::Rgba8,
        ImageFormat::Rgb10A2 => Format::Rgb10a2,
        ImageFormat::R11fG11fB10f => Format::R11g11b10f,
        ImageFormat::R16f => Format::R16f,
        ImageFormat::Rg16f => Format::Rg16f,
        ImageFormat::Rgba16f => Format::Rgba16f,
        ImageFormat::R32f => Format::R32f,
        ImageFormat::Rg32f => Format::Rg32f,
        ImageFormat::Rgba32f => Format::Rgba32f,
        _ => return None,
    })
}
