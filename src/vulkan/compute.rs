//! The built-in compute work: applying moves, and frustum culling. The shaders are in `shaders/internal/`.

use std::sync::Arc;

use ash::vk::{self, AccessFlags2 as A, PipelineStageFlags2 as S};
use bytemuck::{Pod, Zeroable};

use super::Device;
use super::descriptors::{Descriptor, Descriptors, SetLayout};
use super::memory::{Buffer, Place};
use super::object::Owned;
use super::pipelines::shader_module;
use super::pool::BufferPool;
use super::queue::Recorder;
use super::stores::Stores;
use crate::base::{Result, ensure};
use crate::plan::Cull;
use crate::scene::{Scene, Store};

/// The invocations in a workgroup.
const GROUP: u32 = 128;
const COMMAND_WORDS: u32 = (size_of::<vk::DrawIndexedIndirectCommand>() / 4) as u32;

macro_rules! spirv {
    ($name:literal) => {
        include_bytes!(concat!("../../shaders/spirv/", $name, ".comp.spv"))
    };
}

/// Pipelines that share a set of storage buffers and a block of push constants.
struct Kernels {
    set: SetLayout,
    layout: Owned<vk::PipelineLayout>,
    pipelines: Vec<Owned<vk::Pipeline>>,
}

impl Kernels {
    fn new(device: &Arc<Device>, buffers: u32, constants: usize, code: &[&[u8]]) -> Result<Self> {
        let stage = vk::ShaderStageFlags::COMPUTE;
        let set =
            SetLayout::new(device, stage, (0..buffers).map(|at| (at, vk::DescriptorType::STORAGE_BUFFER)).collect())?;
        let (sets, ranges) = ([*set.raw], [vk::PushConstantRange::default().stage_flags(stage).size(constants as u32)]);
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&ranges);
        // SAFETY: the constants fit the 128 bytes that every device has.
        let layout = Owned::new(device, |api| unsafe { api.create_pipeline_layout(&info, None) })?;
        let compile = |code: &&[u8]| {
            let module = shader_module(device, &bytemuck::pod_collect_to_vec(code))?;
            let stage = vk::PipelineShaderStageCreateInfo::default().stage(stage).module(*module).name(c"main");
            let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(*layout);
            // SAFETY: the built-in shaders are written against this layout.
            Owned::new(device, |api| unsafe {
                api.create_compute_pipelines(vk::PipelineCache::null(), &[info], None)
                    .map(|all| all[0])
                    .map_err(|(_, error)| error)
            })
        };
        Ok(Self { pipelines: code.iter().map(compile).collect::<Result<_>>()?, set, layout })
    }

    fn bind(&self, recorder: &Recorder, kernel: usize) {
        // SAFETY: the pipeline lives as long as the context.
        unsafe {
            recorder.api().cmd_bind_pipeline(recorder.commands, vk::PipelineBindPoint::COMPUTE, *self.pipelines[kernel])
        }
    }

    fn set_arguments(&self, recorder: &Recorder, set: vk::DescriptorSet, constants: &[u8]) {
        let (commands, layout) = (recorder.commands, *self.layout);
        // SAFETY: the set has this layout's one set layout, and the constants are those of its range.
        unsafe {
            recorder.api().cmd_bind_descriptor_sets(commands, vk::PipelineBindPoint::COMPUTE, layout, 0, &[set], &[]);
            recorder.api().cmd_push_constants(commands, layout, vk::ShaderStageFlags::COMPUTE, 0, constants);
        }
    }
}

/// Runs at least `groups` workgroups, in rows where they do not fit one axis.
fn dispatch(recorder: &Recorder, groups: u32) {
    let rows = groups.div_ceil(recorder.device.adapter.groups_per_axis);
    // SAFETY: a pipeline and its arguments are bound, and each shader ignores the invocations that it does not need.
    unsafe { recorder.api().cmd_dispatch(recorder.commands, groups.div_ceil(rows), rows, 1) }
}

/// The push constants of `cull.glsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct CullJob {
    planes: [[f32; 4]; 6],
    layer_mask: u32,
    member_count: u32,
    bucket_count: u32,
    group_count: u32,
    instances_at: u32,
    masks_at: u32,
    counts_at: u32,
}

pub(super) struct Compute {
    moves: Kernels,
    cull: Kernels,
    /// For each cull of this submit: its indirect commands and instances, and its set.
    results: Vec<(Buffer, vk::DescriptorSet)>,
    /// Where the instances start in each, in bytes.
    pub instances_offset: u64,
}

impl Compute {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let cull: [&[u8]; 3] = [spirv!("cull_test"), spirv!("cull_scan"), spirv!("cull_scatter")];
        Ok(Self {
            moves: Kernels::new(device, 2, size_of::<u32>(), &[spirv!("apply_moves")])?,
            cull: Kernels::new(device, 6, size_of::<CullJob>(), &cull)?,
            results: Vec::new(),
            instances_offset: 0,
        })
    }

    pub fn results(&self, cull: usize) -> vk::Buffer {
        self.results[cull].0.raw
    }

    pub fn record_moves(
        &self,
        recorder: &Recorder,
        descriptors: &mut Descriptors,
        buffers: [Descriptor; 2],
        count: u32,
    ) -> Result<()> {
        let set = descriptors.get(recorder.device, &self.moves.set, &buffers)?;
        self.moves.bind(recorder, 0);
        self.moves.set_arguments(recorder, set, &count.to_ne_bytes());
        dispatch(recorder, count.div_ceil(GROUP));
        Ok(())
    }

    /// Runs each stage for all culls at once, so that the barriers do not grow with the cameras.
    pub fn record_culls(
        &mut self,
        recorder: &mut Recorder,
        (stores, pool, descriptors): (&Stores, &mut BufferPool, &mut Descriptors),
        scene: &Scene,
        culls: &[Cull],
    ) -> Result<()> {
        let device = recorder.device;
        let (member_count, bucket_count) = (scene.buckets.member_count(), scene.order.bucket_count());
        let group_count = member_count / GROUP + 1;
        let size = 4
            * (u64::from(bucket_count) * u64::from(COMMAND_WORDS)
                + u64::from(member_count)
                + u64::from(group_count) * 5);
        let limit = device.adapter.limits.buffer_size;
        ensure!(
            size <= limit.into(),
            LimitExceeded,
            "culling this many submeshes takes {size} bytes; the limit is {limit}"
        );
        let instances_at = bucket_count * COMMAND_WORDS;
        let (masks_at, counts_at) = (instances_at + member_count, instances_at + member_count + group_count * 4);
        let job =
            CullJob { member_count, bucket_count, group_count, instances_at, masks_at, counts_at, ..CullJob::zeroed() };
        self.instances_offset = u64::from(instances_at) * 4;

        let inputs = [Store::Transforms, Store::Objects, Store::Bounds, Store::Members, Store::Buckets];
        let [a, b, c, d, e] = inputs.map(|store| stores.descriptor(store, device));
        for _ in culls {
            self.results.push((pool.take(size, Place::Device)?, vk::DescriptorSet::null()));
            let (buffer, set) = self.results.last_mut().expect("it was just added");
            *set = descriptors.get(device, &self.cull.set, &[a, b, c, d, e, Descriptor::storage(buffer, device)])?;
        }

        let next_stage = (S::COMPUTE_SHADER, A::SHADER_READ | A::SHADER_WRITE);
        let drawing = (S::DRAW_INDIRECT | S::VERTEX_INPUT, A::INDIRECT_COMMAND_READ | A::VERTEX_ATTRIBUTE_READ);
        // Every bucket has a member, so the groups that cover the members cover the buckets too.
        for (kernel, (groups, reader)) in
            [(group_count, next_stage), (1, next_stage), (group_count, drawing)].into_iter().enumerate()
        {
            self.cull.bind(recorder, kernel);
            for (cull, (_, set)) in culls.iter().zip(&self.results) {
                if kernel == 0 || culls.len() > 1 {
                    let job = CullJob { planes: cull.planes.map(Into::into), layer_mask: cull.layer_mask, ..job };
                    self.cull.set_arguments(recorder, *set, bytemuck::bytes_of(&job));
                }
                dispatch(recorder, groups);
            }
            recorder.memory_barrier((S::COMPUTE_SHADER, A::SHADER_WRITE), reader);
        }
        Ok(())
    }

    pub fn finish(&mut self, pool: &mut BufferPool, value: u64) {
        self.results.drain(..).for_each(|(buffer, _)| pool.give(buffer, value));
    }
}
