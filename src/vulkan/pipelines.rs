//! The pipelines that have been compiled, and their layouts.
//!
//! Culling, winding, depth, bias and stencil are dynamic, so mirroring an object or overriding those compiles nothing.

use std::sync::Arc;

use ash::vk::{self, DescriptorType as Type};
use rustc_hash::FxHashMap;

use super::descriptors::SetLayout;
use super::heap::heap_layout;
use super::object::Owned;
use super::{Compiler, Gpu};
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

/// What a graphics pipeline is compiled for, beside its program.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Fixed {
    pub vertices: VertexLayout,
    pub topology: Topology,
    pub shares_instance: bool,
    pub patches: Patches,
    pub targets: TargetFormats,
    pub blend: BlendState,
}

impl Fixed {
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
pub(super) struct Key {
    shader: u32,
    program: usize,
    /// A compute pipeline has none.
    fixed: Option<Fixed>,
}

impl Key {
    /// Only the attributes and textures that the program reads count.
    pub fn new(shader: &Shader, program: usize, fixed: Option<Fixed>) -> Self {
        let inputs = shader.info().programs[program].interface.inputs;
        Self {
            shader: shader.index(),
            program,
            fixed: fixed.map(|fixed| Fixed {
                vertices: fixed.vertices.read_by(inputs),
                shares_instance: fixed.shares_instance && inputs >> INSTANCE_LOCATION & 1 != 0,
                patches: fixed.patches.of(&shader.info().programs[program]),
                ..fixed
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
pub(crate) struct Job {
    shader: Shader,
    key: Key,
    layout: Arc<Layout>,
}

impl Job {
    pub fn run(&self, compiler: &Compiler) -> Result<Pipeline> {
        let (shader, layout) = (&self.shader, self.layout.clone());
        let raw = compiler.compile(shader.info(), self.key.program, self.key.fixed.as_ref(), *layout.raw);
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
    pipelines: FxHashMap<Key, Arc<Pipeline>>,
}

impl Pipelines {
    pub(super) fn has(&self, key: &Key) -> bool {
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
    pub(super) fn get(&mut self, shader: &Shader, program: usize, fixed: Option<Fixed>) -> Result<Arc<Pipeline>> {
        let key = Key::new(shader, program, fixed);
        if let Some(pipeline) = self.pipelines.get(&key) {
            return Ok(pipeline.clone());
        }
        let job = self.job(shader, key)?;
        self.insert(&job, job.run(&self.compiler)?);
        Ok(self.pipelines[&key].clone())
    }

    /// One that a submit compiled meanwhile stays, since a recording may name it.
    pub fn insert(&mut self, job: &Job, pipeline: Pipeline) {
        self.pipelines.entry(job.key).or_insert_with(|| Arc::new(pipeline));
    }

    pub(super) fn job(&mut self, shader: &Shader, key: Key) -> Result<Job> {
        Ok(Job { shader: shader.clone(), key, layout: self.layout(shader, key)? })
    }

    pub(super) fn heap_set(&mut self) -> Result<vk::DescriptorSetLayout> {
        let layout = self.heap_set.take().map_or_else(|| heap_layout(&self.compiler.device), Ok)?;
        Ok(**self.heap_set.insert(layout))
    }

    fn layout(&mut self, shader: &Shader, key: Key) -> Result<Arc<Layout>> {
        let ty = |kind| match kind {
            ResourceKind::SampledTexture(_) => Type::COMBINED_IMAGE_SAMPLER,
            ResourceKind::Texture(_) => Type::SAMPLED_IMAGE,
            ResourceKind::StorageTexture(..) => Type::STORAGE_IMAGE,
            ResourceKind::Sampler => Type::SAMPLER,
            ResourceKind::Buffer | ResourceKind::WritableBuffer => Type::STORAGE_BUFFER,
        };
        let heaped = key.fixed.map_or(0, |fixed| fixed.patches.heaped);
        let slots = shader.info().bound_slots(&shader.info().programs[key.program], heaped);
        let shape = (Vec::from_iter(slots.map(|(slot, _)| (slot.binding, ty(slot.kind)))), heaped != 0);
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

impl Gpu {
    pub(super) fn target_formats(&self, attachments: &[Attachment]) -> TargetFormats {
        let mut formats = TargetFormats::default();
        for (slot, attachment) in attachments.iter().enumerate() {
            let image = &self.textures.images[attachment.plane.texture];
            *if attachment.format.is_depth() { &mut formats.depth } else { &mut formats.colors[slot] } =
                Some(image.format);
            formats.samples = image.info.samples;
        }
        formats
    }
}
