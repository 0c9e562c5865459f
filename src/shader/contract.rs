//! Reflects the stages of one variant, and holds them to the contract in `shaders/include/`.

use std::ffi::CString;
use std::sync::Arc;

use spirv::{Dim, ExecutionModel, ImageFormat};

use super::layout::{BlockLayout, reflected_name, value_type};
use super::reflection::{DescriptorKind, Image, Location, Member, Role, Scalar, Struct, Type, Variable};
use super::spirv::Module;
use super::{ShaderSupport, TextureKind, ValueType};
use crate::base::{Format, Id, MAX_COLOR_TARGETS, Result, UNIFORM_RANGE, ensure, fail, instance};

/// The vertex input that carries the instance. Mesh attributes arrive at the locations below `ATTRIBUTE_LOCATIONS`.
pub(crate) const INSTANCE_LOCATION: u32 = 15;
const ATTRIBUTE_LOCATIONS: u32 = 10;
/// The specialisation constant that is true for meshes with a skin.
pub(crate) const SKIN_CONSTANT: u32 = 1000;
/// The one that is true for meshes without tangents. Older bundles could use any other id, so this is an unlikely one.
pub(crate) const NO_TANGENTS_CONSTANT: u32 = 47_301;
/// The members of the view block, one after another.
const VIEW: [(&str, ValueType); 15] = [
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
    ("reserved", ValueType::Float2),
    ("reserved_for_culling", ValueType::Float4),
    ("origin", ValueType::Float4),
    ("relative_to_clip", ValueType::Matrix),
    ("clip_to_relative", ValueType::Matrix),
];
pub(crate) const VIEW_BYTES: usize = 8 * 64 + 5 * 16;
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
    pub vertices_read_material: bool,
    pub writes_point_size: bool,
    /// Whether its fragments give their own depth.
    pub writes_depth: bool,
    pub discards: bool,
    /// The threads along each axis, where this is a compute pass.
    pub workgroup: Option<[u32; 3]>,
    pub globals: BlockLayout,
    /// In order of binding.
    pub resources: Vec<ResourceSlot>,
    varyings: Vec<(Location, Arc<Type>)>,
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
        let is_vertex = stage == ExecutionModel::Vertex;
        self.free_varying += if is_vertex { module.free_output } else { 0 };
        self.writes_point_size |= module.writes_point_size;
        self.writes_depth |= module.writes_depth;
        self.discards |= module.discards;
        self.workgroup = (stage == ExecutionModel::GLCompute).then_some(module.workgroup);
        for Variable { name, role, ty } in &module.variables {
            match *role {
                Role::Input(at) if is_vertex => self.add_input(name, at.location, ty)?,
                Role::Output(at) if is_vertex => self.varyings.push((at, ty.clone())),
                Role::Input(at) => {
                    let written = self.varyings.iter().any(|(other, output)| *other == at && output.has_shape_of(ty));
                    let at = at.location;
                    ensure!(written, InvalidShader, "input {name:?} has no vertex output of its type at location {at}");
                }
                Role::Output(at) => self.add_output(name, at, ty)?,
                Role::Descriptor(kind, place) => {
                    if let ((1, 0), DescriptorKind::UniformBuffer, Type::Struct(block)) = (place, kind, &**ty) {
                        PageLayout::merge(page, page_layout(block)?)?;
                    }
                    if module.used.contains(&place) {
                        let is_single = !matches!(**ty, Type::Array { .. });
                        ensure!(is_single, InvalidShader, "{name:?} is an array of bindings, which is not supported");
                        self.add_binding(name, place, (kind, ty), module.compared.contains(&place))?;
                    }
                }
                Role::PushConstant => fail!(InvalidShader, "push constants are not available; use globals"),
            }
        }
        self.vertices_read_material |= is_vertex && self.reads_material;
        let entry = CString::new(module.entry_point).expect("a SPIR-V string ends at its first zero");
        Ok(Stage { words: module.words, entry })
    }

    /// The location after those of all varyings.
    pub fn free_varying(&self) -> u32 {
        self.free_varying
    }

    fn add_input(&mut self, name: &str, location: u32, ty: &Type) -> Result<()> {
        let fits = match location {
            ..ATTRIBUTE_LOCATIONS => is_floats(ty),
            INSTANCE_LOCATION => *ty == Type::Vector(Scalar::Uint, 1),
            _ => false,
        };
        ensure!(fits, InvalidShader, "input {name:?} must be floats at location 0 to 9, or the uint instance at 15");
        self.inputs |= 1 << location;
        Ok(())
    }

    fn add_output(&mut self, name: &str, Location { location, component }: Location, ty: &Type) -> Result<()> {
        let (ty, count) = match ty {
            Type::Array { element, length, .. } => (&**element, length.unwrap_or(u32::MAX)),
            _ => (ty, 1),
        };
        let fits = is_floats(ty) && location.saturating_add(count.max(1)) <= MAX_COLOR_TARGETS as u32;
        ensure!(fits, InvalidShader, "output {name:?} must be floats at a location below {MAX_COLOR_TARGETS}");
        let channels = ((1u32 << value_type(ty).map_or(0, |ty| ty.size() / 4)) - 1) << component.min(4);
        self.outputs[location as usize..][..count as usize].iter_mut().for_each(|output| *output |= channels as u8);
        Ok(())
    }

    fn add_binding(
        &mut self,
        name: &str,
        place: (u32, u32),
        (descriptor, ty): (DescriptorKind, &Type),
        is_compared: bool,
    ) -> Result<()> {
        use DescriptorKind::{ReadOnlyBuffer, UniformBuffer};
        match (place, descriptor, ty) {
            ((0, 0), UniformBuffer, Type::Struct(block)) => {
                check_view(block)?;
                self.reads_view = true;
            }
            ((0, 1), UniformBuffer, Type::Struct(block)) => {
                let fields = BlockLayout::reflect(block)?.fields;
                fields.into_iter().try_for_each(|field| self.globals.add(field))?;
            }
            ((0, 2..=4), ReadOnlyBuffer, _) => {}
            ((1, 0), UniformBuffer, _) => self.reads_material = true,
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

fn is_floats(ty: &Type) -> bool {
    !matches!(value_type(ty), None | Some(ValueType::Int | ValueType::Matrix))
}

/// A block without an instance name goes by its block name.
fn variable_name<'a>(name: &'a str, ty: &'a Type) -> &'a str {
    match ty {
        Type::Struct(block) if name.is_empty() => &block.name,
        _ => name,
    }
}

/// HLSL puts a value that is in no block here, so names are checked too, where the module has them.
fn check_view(block: &Struct) -> Result<()> {
    for member in &block.members {
        let name = &*member.name;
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

fn page_layout(block: &Struct) -> Result<PageLayout> {
    // Slang wraps an array in a struct of its own.
    if let [Member { offset: Some(0), ty, .. }] = block.members.as_slice()
        && let Type::Struct(wrapper) = &**ty
    {
        return page_layout(wrapper);
    }
    if let [member] = block.members.as_slice()
        && let (Some(0), &Type::Array { ref element, length: Some(count), stride: Some(stride) }) =
            (member.offset, &*member.ty)
        && let Type::Struct(material) = &**element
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

fn resource_slot(name: &str, binding: u32, descriptor: DescriptorKind, ty: &Type) -> Result<ResourceSlot> {
    let mut name = variable_name(name, ty);
    let kind = match (descriptor, ty) {
        (DescriptorKind::ReadOnlyBuffer, _) => Some(ResourceKind::Buffer),
        (DescriptorKind::WritableBuffer, _) => Some(ResourceKind::WritableBuffer),
        (_, Type::CombinedImageSampler(image)) => sampled_kind(image).map(ResourceKind::SampledTexture),
        (_, Type::Image(image)) if image.is_storage => {
            let Some(format) = storage_format(image.format) else {
                fail!(InvalidShader, "{name:?} has the format {:?}, which no texture has", image.format);
            };
            texture_kind(image).map(|kind| ResourceKind::StorageTexture(kind, format))
        }
        (_, Type::Image(image)) => sampled_kind(image).map(ResourceKind::Texture),
        (_, Type::Sampler) => {
            name = name.strip_prefix("sampler").unwrap_or(name);
            Some(ResourceKind::Sampler)
        }
        _ => None,
    };
    let Some(kind) = kind else {
        fail!(InvalidShader, "{name:?} must be a float 2D, cube or 2D array texture, a sampler, or a buffer");
    };
    let compares = match ty {
        Type::CombinedImageSampler(image) | Type::Image(image) if !image.is_storage => image.is_depth,
        _ => None,
    };
    Ok(ResourceSlot { binding, name: reflected_name(name)?, kind, compares })
}

fn sampled_kind(image: &Image) -> Option<TextureKind> {
    texture_kind(image).filter(|_| image.is_float)
}

fn texture_kind(image: &Image) -> Option<TextureKind> {
    match (image.dimensions?, image.is_array) {
        _ if image.is_multisampled => None,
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
