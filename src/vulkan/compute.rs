//! The built-in compute shaders, which are in `shaders/internal/`, and the two that apply a log.

use std::sync::{Arc, OnceLock};

use ash::vk::{self, AccessFlags2 as A, DescriptorType as Type, PipelineStageFlags2 as S};
use bytemuck::Pod;
use smallvec::SmallVec;

use super::convert::Access;
use super::culls::CullJob;
use super::descriptors::{Descriptor, SetLayout};
use super::object::Owned;
use super::ranges::SCATTERED;
use super::recorder::Recorder;
use super::recordings::Key;
use super::{Compiler, Gpu};
use crate::base::Result;
use crate::scene::Store;
use crate::shader::built_in;

/// The invocations in a workgroup.
pub(super) const GROUP: u32 = 128;

/// Pipelines that share a layout. Each is compiled when it is first bound, since a host may never need it.
pub(crate) struct Kernels {
    pub(super) compiler: Arc<Compiler>,
    pub(super) set: SetLayout,
    layout: Owned<vk::PipelineLayout>,
    pipelines: Vec<(&'static [u8], OnceLock<Owned<vk::Pipeline>>)>,
}

impl Kernels {
    pub(super) fn new(compiler: &Arc<Compiler>, bindings: &[Type], code: &[&'static [u8]]) -> Result<Arc<Self>> {
        let (device, stage) = (&compiler.device, vk::ShaderStageFlags::COMPUTE);
        let set = SetLayout::new(device, stage, (0..).zip(bindings.iter().copied()).collect())?;
        let constants = vk::PushConstantRange::default().stage_flags(stage).size(size_of::<CullJob>() as u32);
        let (sets, ranges) = ([*set.raw], [constants]);
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&ranges);
        // SAFETY: the constants fit the 128 bytes that every device has.
        let layout = Owned::new(device, |api| unsafe { api.create_pipeline_layout(&info, None) })?;
        let pipelines = code.iter().map(|&code| (code, OnceLock::new())).collect();
        Ok(Arc::new(Self { compiler: compiler.clone(), set, layout, pipelines }))
    }

    fn pipeline(&self, kernel: usize) -> Result<vk::Pipeline> {
        let (code, pipeline) = &self.pipelines[kernel];
        if let Some(pipeline) = pipeline.get() {
            return Ok(**pipeline);
        }
        let compiled = self.compiler.compile_kernel(code, *self.layout)?;
        Ok(**pipeline.get_or_init(|| compiled))
    }

    /// Compiles them all. Any thread may do that.
    pub fn warm_up(&self) -> Result<()> {
        (0..self.pipelines.len()).try_for_each(|kernel| self.pipeline(kernel).map(drop))
    }

    pub(super) fn bind(&self, recorder: &Recorder, kernel: usize) -> Result<()> {
        let pipeline = self.pipeline(kernel)?;
        // SAFETY: the pipeline lives as long as the context.
        unsafe { recorder.api().cmd_bind_pipeline(recorder.commands, vk::PipelineBindPoint::COMPUTE, pipeline) }
        Ok(())
    }

    pub(super) fn bind_set(&self, recorder: &Recorder, set: vk::DescriptorSet, offsets: &[u32]) {
        let point = vk::PipelineBindPoint::COMPUTE;
        // SAFETY: the set has this layout's one set layout, and there is an offset for each of its uniforms.
        unsafe { recorder.api().cmd_bind_descriptor_sets(recorder.commands, point, *self.layout, 0, &[set], offsets) }
    }

    /// Runs the bound kernel, in rows of groups where they do not fit one axis.
    pub(super) fn dispatch(&self, recorder: &Recorder, job: &impl Pod, groups: u32) {
        let (rows, commands) = (groups.div_ceil(recorder.device.adapter.groups_per_axis), recorder.commands);
        let stage = vk::ShaderStageFlags::COMPUTE;
        // SAFETY: the pipeline and its set are bound, and each shader ignores the groups that it does not need.
        unsafe {
            recorder.api().cmd_push_constants(commands, *self.layout, stage, 0, bytemuck::bytes_of(job));
            recorder.api().cmd_dispatch(commands, groups.div_ceil(rows), rows, 1);
        }
    }
}

pub(super) struct Compute {
    moves: Arc<Kernels>,
    ranges: Arc<Kernels>,
    /// In the order of `culls::Kernel`.
    pub cull: Arc<Kernels>,
    /// A level of the pyramid, and then the test.
    pub occlusion: Arc<Kernels>,
    /// Made when a submit is first to be watched.
    pub tally: Option<Arc<Kernels>>,
}

impl Compute {
    pub fn new(compiler: &Arc<Compiler>) -> Result<Self> {
        let (storage, uniform) = (Type::STORAGE_BUFFER, Type::UNIFORM_BUFFER_DYNAMIC);
        let cull: [&[u8]; 11] = [
            built_in!("cull_test.comp"),
            built_in!("cull_count.comp"),
            built_in!("cull_scan.comp"),
            built_in!("cull_scatter.comp"),
            built_in!("cull_mark.comp"),
            built_in!("cull_pack.comp"),
            built_in!("sort_test.comp"),
            built_in!("sort_gather.comp"),
            built_in!("sort_merge.comp"),
            built_in!("sort_divide.comp"),
            built_in!("sort_draw.comp"),
        ];
        Ok(Self {
            moves: Kernels::new(compiler, &[storage; 2], &[built_in!("apply_moves.comp")])?,
            ranges: Kernels::new(compiler, &[storage; 4], &[built_in!("copy_ranges.comp")])?,
            cull: Kernels::new(
                compiler,
                &[storage, storage, storage, storage, storage, storage, uniform, storage, storage, storage],
                &cull,
            )?,
            occlusion: Kernels::new(
                compiler,
                &[storage, storage, storage, storage, storage, Type::COMBINED_IMAGE_SAMPLER, uniform],
                &[built_in!("occlusion_reduce.comp"), built_in!("occlusion_test.comp")],
            )?,
            tally: None,
        })
    }
}

pub(super) const WRITING: Access = (S::COMPUTE_SHADER, A::SHADER_WRITE);

impl Gpu {
    /// All that a submit may need.
    pub fn kernels(&self) -> Vec<Arc<Kernels>> {
        let Compute { moves, ranges, cull, occlusion, tally } = &self.compute;
        [moves, ranges, cull, occlusion, &self.mips.kernel].into_iter().chain(tally).cloned().collect()
    }

    /// Applies a submit's logs: that of the moves, and that of the changed ranges.
    pub(super) fn record_logs(&mut self, recorder: &mut Recorder, key: &Key) -> Result<()> {
        key.moves
            .map_or(Ok(()), |log| self.record_log(recorder, &self.compute.moves.clone(), &[Store::Transforms], log))?;
        key.ranges.map_or(Ok(()), |log| self.record_log(recorder, &self.compute.ranges.clone(), &SCATTERED, log))
    }

    fn record_log(
        &mut self,
        recorder: &mut Recorder,
        kernel: &Kernels,
        stores: &[Store],
        log: Descriptor,
    ) -> Result<()> {
        let buffers = stores.iter().map(|&store| self.stores.descriptor(store, &self.device)).chain([log]);
        let set = self.descriptors.get(&self.device, &kernel.set, &buffers.collect::<SmallVec<[_; 4]>>())?;
        recorder.memory_barrier((S::ALL_COMMANDS, WRITING.1), WRITING);
        kernel.bind(recorder, 0)?;
        kernel.bind_set(recorder, set, &[]);
        // SAFETY: the log starts with its number of groups, which is below 65,535 for the longest log.
        unsafe { recorder.api().cmd_dispatch_indirect(recorder.commands, log.buffer(), 0) }
        recorder.memory_barrier(WRITING, (S::COMPUTE_SHADER | S::VERTEX_SHADER | S::FRAGMENT_SHADER, A::SHADER_READ));
        Ok(())
    }
}
