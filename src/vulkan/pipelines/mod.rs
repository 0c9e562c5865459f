//! The pipelines that have been compiled, and their layouts.
//!
//! Culling, winding, depth, bias and stencil are dynamic, so mirroring an object or overriding those compiles nothing.

mod bindless_heap;
mod compiler;
mod descriptors;
mod kernels;
mod samplers;
mod warm_up;

pub(crate) use bindless_heap::HeapSet;
pub(crate) use compiler::{Compiler, FADE_BINDING, INSTANCE_BINDING};
pub(crate) use descriptors::{Descriptor, Descriptors};
pub(crate) use kernels::{DRAWING, EARLIER_USES, Kernels, NEXT_KERNEL, WORKGROUP, WRITING, with_views};
pub(crate) use samplers::Samplers;

use std::sync::Arc;

use ash::vk::{self, DescriptorType as Type};
use rustc_hash::FxHashMap;

use self::bindless_heap::heap_layout;
use self::descriptors::SetLayout;
use super::device::Owned;
use super::resources::Textures;
use crate::base::{Id, MAX_COLOR_TARGETS, Result};
use crate::plan::{Attachment, Draw};
use crate::scene::{Scene, Topology, VertexLayout};
use crate::shader::{BlendState, INSTANCE_LOCATION, Patches, ResourceKind, Shader};

const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
    vk::ShaderStageFlags::VERTEX.as_raw()
        | vk::ShaderStageFlags::FRAGMENT.as_raw()
        | vk::ShaderStageFlags::COMPUTE.as_raw(),
);

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct TargetFormats {
    pub colors: [Option<vk::Format>; MAX_COLOR_TARGETS],
    pub depth: Option<vk::Format>,
    pub samples: u32,
}

impl TargetFormats {
    pub fn new(attachments: &[Attachment], textures: &Textures) -> Self {
        let mut formats = Self::default();
        for (slot, attachment) in attachments.iter().enumerate() {
            let image = &textures.images[attachment.plane.texture];
            *if attachment.format.is_depth() { &mut formats.depth } else { &mut formats.colors[slot] } =
                Some(image.format);
            formats.samples = image.info.samples;
        }
        formats
    }
}

/// What a graphics pipeline is compiled for, beside its program.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PipelineState {
    pub vertices: VertexLayout,
    pub topology: Topology,
    pub shares_instance: bool,
    pub patches: Patches,
    pub targets: TargetFormats,
    pub blend: BlendState,
}

impl PipelineState {
    pub fn new(draw: &Draw, targets: TargetFormats, scene: &Scene) -> Self {
        let (vertices, topology) = draw.geometry.vertices(scene);
        Self {
            vertices,
            topology,
            shares_instance: draw.geometry.shares_instance(),
            patches: draw.call.patches,
            targets,
            blend: draw.state.blend,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PipelineKey {
    shader: u32,
    program: usize,
    /// A compute pipeline has none.
    state: Option<PipelineState>,
}

impl PipelineKey {
    /// Only the attributes and textures that the program reads count.
    pub fn new(shader: &Shader, program: usize, state: Option<PipelineState>) -> Self {
        let inputs = shader.info().programs[program].interface.inputs;
        Self {
            shader: shader.index(),
            program,
            state: state.map(|state| PipelineState {
                vertices: state.vertices.read_by(inputs),
                shares_instance: state.shares_instance && inputs >> INSTANCE_LOCATION & 1 != 0,
                patches: state.patches.of(&shader.info().programs[program]),
                ..state
            }),
        }
    }
}

/// The bindings of set 2, and whether the heap follows.
type LayoutKey = (Vec<(u32, Type)>, bool);

/// All share sets 0 and 1, so those stay bound from one pipeline to the next.
pub(super) struct Layout {
    pub raw: Owned<vk::PipelineLayout>,
    pub resources: SetLayout,
}

pub(crate) struct Pipeline {
    pub(super) raw: Owned<vk::Pipeline>,
    pub(super) layout: Arc<Layout>,
}

/// A pipeline to compile, which takes no lock.
pub(crate) struct CompileJob {
    shader: Shader,
    key: PipelineKey,
    layout: Arc<Layout>,
}

impl CompileJob {
    pub fn run(&self, compiler: &Compiler) -> Result<Pipeline> {
        let (shader, layout) = (&self.shader, self.layout.clone());
        let raw = compiler.compile(shader.info(), self.key.program, self.key.state.as_ref(), *layout.raw);
        let (raw, info) = (raw.map_err(|error| error.within(format_args!("compiling {shader:?}")))?, shader.info());
        let tag = info.passes[info.programs[self.key.program].pass].tag;
        let words = Vec::from_iter([tag].into_iter().chain(info.keywords_of(self.key.program)).map(Id::name));
        compiler.device.name(*raw, format_args!("{} {}", info.name, words.join(" ")))?;
        Ok(Pipeline { raw, layout })
    }
}

pub(crate) struct Pipelines {
    compiler: Arc<Compiler>,
    pub(super) frame_set: SetLayout,
    pub(super) material_set: SetLayout,
    heap_set: Option<Owned<vk::DescriptorSetLayout>>,
    layouts: FxHashMap<LayoutKey, Arc<Layout>>,
    pipelines: FxHashMap<PipelineKey, Arc<Pipeline>>,
}

impl Pipelines {
    pub(super) fn has(&self, key: &PipelineKey) -> bool {
        self.pipelines.contains_key(key)
    }

    pub(super) fn new(compiler: &Arc<Compiler>) -> Result<Self> {
        let (device, uniform, storage) = (&compiler.device, Type::UNIFORM_BUFFER_DYNAMIC, Type::STORAGE_BUFFER);
        Ok(Self {
            compiler: compiler.clone(),
            frame_set: SetLayout::new(
                device,
                STAGES,
                (0..).zip([uniform, uniform, storage, storage, storage]).collect(),
            )?,
            material_set: SetLayout::new(device, STAGES, vec![(0, uniform), (1, uniform)])?,
            heap_set: None,
            layouts: FxHashMap::default(),
            pipelines: FxHashMap::default(),
        })
    }

    pub(super) fn count(&self) -> usize {
        self.pipelines.len()
    }

    /// Compiles it, unless that has been done.
    pub(super) fn get(
        &mut self,
        shader: &Shader,
        program: usize,
        state: Option<PipelineState>,
    ) -> Result<Arc<Pipeline>> {
        let key = PipelineKey::new(shader, program, state);
        if let Some(pipeline) = self.pipelines.get(&key) {
            return Ok(pipeline.clone());
        }
        let job = self.job(shader, key)?;
        self.insert(&job, job.run(&self.compiler)?);
        Ok(self.pipelines[&key].clone())
    }

    /// One that a submit compiled meanwhile stays, since a recording may name it.
    pub fn insert(&mut self, job: &CompileJob, pipeline: Pipeline) {
        self.pipelines.entry(job.key).or_insert_with(|| Arc::new(pipeline));
    }

    pub(super) fn job(&mut self, shader: &Shader, key: PipelineKey) -> Result<CompileJob> {
        Ok(CompileJob { shader: shader.clone(), key, layout: self.layout(shader, key)? })
    }

    pub(super) fn heap_set(&mut self) -> Result<vk::DescriptorSetLayout> {
        let layout = self.heap_set.take().map_or_else(|| heap_layout(&self.compiler.device), Ok)?;
        Ok(**self.heap_set.insert(layout))
    }

    fn layout(&mut self, shader: &Shader, key: PipelineKey) -> Result<Arc<Layout>> {
        let ty = |kind| match kind {
            ResourceKind::SampledTexture(_) => Type::COMBINED_IMAGE_SAMPLER,
            ResourceKind::Texture(_) => Type::SAMPLED_IMAGE,
            ResourceKind::StorageTexture(..) => Type::STORAGE_IMAGE,
            ResourceKind::Sampler => Type::SAMPLER,
            ResourceKind::Buffer | ResourceKind::WritableBuffer => Type::STORAGE_BUFFER,
        };
        let bindless = key.state.map_or(0, |state| state.patches.bindless);
        let slots = shader.info().bound_slots(&shader.info().programs[key.program], bindless);
        let shape = (Vec::from_iter(slots.map(|(slot, _)| (slot.binding, ty(slot.kind)))), bindless != 0);
        if let Some(layout) = self.layouts.get(&shape) {
            return Ok(layout.clone());
        }
        let (heap, device) = (shape.1.then(|| self.heap_set()).transpose()?, &self.compiler.device);
        let resources = SetLayout::new(device, STAGES, shape.0.clone())?;
        let sets =
            Vec::from_iter([*self.frame_set.raw, *self.material_set.raw, *resources.raw].into_iter().chain(heap));
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
        // SAFETY: the set layouts are live, and every device allows four.
        let raw = Owned::new(device, |api| unsafe { api.create_pipeline_layout(&info, None) })?;
        Ok(self.layouts.entry(shape).or_insert(Arc::new(Layout { raw, resources })).clone())
    }

    pub(super) fn remove_shader(&mut self, shader: u32) -> Vec<Arc<Pipeline>> {
        self.pipelines.extract_if(|key, _| key.shader == shader).map(|(_, pipeline)| pipeline).collect()
    }
}
