//! The built-in compute work: applying the two logs, and frustum culling. The shaders are in `shaders/internal/`.

use std::sync::Arc;

use ash::vk::{self, AccessFlags2 as A, DescriptorType as Type, PipelineStageFlags2 as S};
use bytemuck::{Pod, Zeroable};

use super::compiler::{compute_pipeline, shader_module};
use super::convert::Access;
use super::descriptors::{Descriptor, SetLayout};
use super::object::Owned;
use super::recorder::Recorder;
use super::{Device, Gpu};
use crate::base::{Result, ensure};
use crate::plan::Cull;
use crate::scene::{Scene, Selection, Store};
use crate::shader::{VIEW_BYTES, built_in};

/// The invocations in a workgroup.
pub(super) const GROUP: u32 = 128;
const COMMAND_WORDS: u32 = (size_of::<vk::DrawIndexedIndirectCommand>() / 4) as u32;

/// Pipelines that share a layout.
struct Kernels {
    set: SetLayout,
    layout: Owned<vk::PipelineLayout>,
    pipelines: Vec<Owned<vk::Pipeline>>,
}

impl Kernels {
    fn new(device: &Arc<Device>, bindings: &[Type], code: &[&[u8]]) -> Result<Self> {
        let stage = vk::ShaderStageFlags::COMPUTE;
        let set = SetLayout::new(device, stage, (0..).zip(bindings.iter().copied()).collect())?;
        let constants = vk::PushConstantRange::default().stage_flags(stage).size(size_of::<CullJob>() as u32);
        let (sets, ranges) = ([*set.raw], [constants]);
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&ranges);
        // SAFETY: the constants fit the 128 bytes that every device has.
        let layout = Owned::new(device, |api| unsafe { api.create_pipeline_layout(&info, None) })?;
        let compile = |code: &&[u8]| {
            let module = shader_module(device, &bytemuck::pod_collect_to_vec(code))?;
            let stage = vk::PipelineShaderStageCreateInfo::default().stage(stage).module(*module).name(c"main");
            compute_pipeline(device, vk::PipelineCache::null(), stage, *layout)
        };
        Ok(Self { pipelines: code.iter().map(compile).collect::<Result<_>>()?, set, layout })
    }

    fn bind(&self, recorder: &Recorder, kernel: usize) {
        // SAFETY: the pipeline lives as long as the context.
        unsafe {
            recorder.api().cmd_bind_pipeline(recorder.commands, vk::PipelineBindPoint::COMPUTE, *self.pipelines[kernel])
        }
    }

    fn bind_set(&self, recorder: &Recorder, set: vk::DescriptorSet, offsets: &[u32]) {
        let point = vk::PipelineBindPoint::COMPUTE;
        // SAFETY: the set has this layout's one set layout, and there is an offset for each of its uniforms.
        unsafe { recorder.api().cmd_bind_descriptor_sets(recorder.commands, point, *self.layout, 0, &[set], offsets) }
    }
}

/// The push constants of `cull.glsl`. Places are in words.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub(super) struct CullJob {
    selection: Selection,
    instance_bits: [u32; 2],
    object_count: u32,
    member_count: u32,
    bucket_count: u32,
    group_count: u32,
    instances_at: u32,
    masks_at: u32,
    counts_at: u32,
    visibility_at: u32,
}

impl CullJob {
    /// Lays out the results of culling this scene.
    pub fn new(scene: &Scene) -> Result<Self> {
        let (member_count, bucket_count) = (scene.buckets.member_count(), scene.order.bucket_count());
        let (group_count, instances_at) = (member_count / GROUP + 1, bucket_count.saturating_mul(COMMAND_WORDS));
        let masks_at = instances_at.saturating_add(member_count);
        let counts_at = masks_at.saturating_add(group_count * 4);
        let (object_count, visibility_at) =
            (scene.renderers.identities.slot_count() as u32, counts_at.saturating_add(group_count));
        let job = Self {
            selection: Selection::default(),
            instance_bits: [0; 2],
            object_count,
            member_count,
            bucket_count,
            group_count,
            instances_at,
            masks_at,
            counts_at,
            visibility_at,
        };
        let (size, limit) = (job.results_size(), scene.limits.buffer_size);
        ensure!(
            size <= limit.into(),
            LimitExceeded,
            "culling this many submeshes takes {size} bytes; the limit is {limit}"
        );
        Ok(job)
    }

    pub fn results_size(&self) -> u64 {
        4 * (u64::from(self.visibility_at) + u64::from(self.object_count))
    }

    pub fn visibility_offset(&self) -> u64 {
        4 * u64::from(self.visibility_at)
    }

    pub fn instances_offset(&self) -> u64 {
        4 * u64::from(self.instances_at)
    }
}

pub(super) struct Compute {
    logs: Kernels,
    cull: Kernels,
}

impl Compute {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let (storage, uniform) = (Type::STORAGE_BUFFER, Type::UNIFORM_BUFFER_DYNAMIC);
        let cull: [&[u8]; 4] = [
            built_in!("cull_test.comp"),
            built_in!("cull_count.comp"),
            built_in!("cull_scan.comp"),
            built_in!("cull_scatter.comp"),
        ];
        Ok(Self {
            logs: Kernels::new(device, &[storage; 2], &[built_in!("apply_moves.comp"), built_in!("copy_ranges.comp")])?,
            cull: Kernels::new(device, &[storage, storage, storage, storage, storage, storage, uniform], &cull)?,
        })
    }
}

const WRITING: Access = (S::COMPUTE_SHADER, A::SHADER_WRITE);

impl Gpu {
    /// Applies a log to the transforms, or to the object data.
    pub(super) fn record_log(&mut self, recorder: &mut Recorder, store: Store, log: Descriptor) -> Result<()> {
        let (kernels, buffers) = (&self.compute.logs, [self.stores.descriptor(store, &self.device), log]);
        let set = self.descriptors.get(&self.device, &kernels.set, &buffers)?;
        recorder.memory_barrier((S::ALL_COMMANDS, WRITING.1), WRITING);
        kernels.bind(recorder, usize::from(store == Store::ObjectData));
        kernels.bind_set(recorder, set, &[]);
        // SAFETY: the log starts with its number of groups, which is below 65,535 for the longest log.
        unsafe { recorder.api().cmd_dispatch_indirect(recorder.commands, log.buffer(), 0) }
        recorder.memory_barrier(WRITING, (S::COMPUTE_SHADER | S::VERTEX_SHADER | S::FRAGMENT_SHADER, A::SHADER_READ));
        Ok(())
    }

    /// Runs each stage for all culls at once, so that the barriers do not grow with the cameras.
    pub(super) fn record_culls(
        &mut self,
        recorder: &mut Recorder,
        job: CullJob,
        culls: &[Cull],
        uniforms: vk::Buffer,
    ) -> Result<()> {
        let (device, kernels, commands) = (&self.device, &self.compute.cull, recorder.commands);
        let inputs = [Store::Transforms, Store::Objects, Store::Bounds, Store::Members, Store::Buckets];
        let [a, b, c, d, e] = inputs.map(|store| self.stores.descriptor(store, device));
        let view = Descriptor::uniform(uniforms, VIEW_BYTES as u64);
        let next_stage = (S::COMPUTE_SHADER, A::SHADER_READ | A::SHADER_WRITE);
        let drawing = (
            S::DRAW_INDIRECT | S::VERTEX_INPUT | S::COPY,
            A::INDIRECT_COMMAND_READ | A::VERTEX_ATTRIBUTE_READ | A::TRANSFER_READ,
        );
        // Every submit writes the same results, so the last one must have drawn them.
        recorder.memory_barrier((drawing.0 | WRITING.0, WRITING.1), next_stage);

        // Every bucket has a member, so the groups that cover the members cover the buckets too.
        let stages = [
            (job.object_count.div_ceil(GROUP), next_stage),
            (job.group_count, next_stage),
            (1, next_stage),
            (job.group_count, drawing),
        ];
        for (kernel, (groups, reader)) in stages.into_iter().enumerate() {
            kernels.bind(recorder, kernel);
            let rows = groups.div_ceil(device.adapter.groups_per_axis);
            for (number, cull) in culls.iter().enumerate() {
                let contents = [a, b, c, d, e, self.stores.descriptor(Store::CullResults(number), device), view];
                kernels.bind_set(recorder, self.descriptors.get(device, &kernels.set, &contents)?, &[cull.view]);
                let (job, stage) = (
                    CullJob { selection: cull.selection, instance_bits: cull.instance_bits, ..job },
                    vk::ShaderStageFlags::COMPUTE,
                );
                // SAFETY: the pipeline and its set are bound, and each shader ignores the groups that it does not need.
                unsafe {
                    recorder.api().cmd_push_constants(commands, *kernels.layout, stage, 0, bytemuck::bytes_of(&job));
                    recorder.api().cmd_dispatch(commands, groups.div_ceil(rows), rows, 1);
                }
            }
            recorder.memory_barrier(WRITING, reader);
        }
        Ok(())
    }
}
