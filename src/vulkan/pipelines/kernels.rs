//! The built-in compute shaders, which are in `shaders/internal/`.

use std::sync::{Arc, OnceLock};

use ash::vk::{self, AccessFlags2 as A, DescriptorType as Type, PipelineStageFlags2 as S};
use bytemuck::Pod;
use smallvec::SmallVec;

use super::compiler::Compiler;
use super::descriptors::{Descriptor, Descriptors, SetLayout};
use crate::base::Result;
use crate::vulkan::device::{Access, Owned};
use crate::vulkan::encoder::Recorder;

/// The invocations in a workgroup.
pub(crate) const WORKGROUP: u32 = 128;
/// Every device has room for this many bytes of push constants.
const JOB_BYTES: u32 = 128;

pub(crate) const WRITING: Access = (S::COMPUTE_SHADER, A::SHADER_WRITE);
/// What follows a kernel may take its arguments from that one's results.
pub(crate) const NEXT_KERNEL: Access = (
    S::from_raw(S::COMPUTE_SHADER.as_raw() | S::DRAW_INDIRECT.as_raw()),
    A::from_raw(A::SHADER_READ.as_raw() | A::SHADER_WRITE.as_raw() | A::INDIRECT_COMMAND_READ.as_raw()),
);
/// What reads the results of culls and sorts.
pub(crate) const DRAWING: Access = (
    S::from_raw(S::DRAW_INDIRECT.as_raw() | S::VERTEX_INPUT.as_raw() | S::COPY.as_raw()),
    A::from_raw(A::INDIRECT_COMMAND_READ.as_raw() | A::VERTEX_ATTRIBUTE_READ.as_raw() | A::TRANSFER_READ.as_raw()),
);
/// Every submit writes the same results, so what came before must have written and drawn them.
pub(crate) const EARLIER_USES: Access = (S::from_raw(DRAWING.0.as_raw() | WRITING.0.as_raw()), WRITING.1);

/// Pipelines that share a layout. Each is compiled when it is first bound, since a host may never need it.
pub(crate) struct Kernels {
    compiler: Arc<Compiler>,
    set: SetLayout,
    layout: Owned<vk::PipelineLayout>,
    pipelines: Vec<(&'static [u8], OnceLock<Owned<vk::Pipeline>>)>,
}

impl Kernels {
    pub fn new(compiler: &Arc<Compiler>, bindings: &[Type], code: &[&'static [u8]]) -> Result<Arc<Self>> {
        let (device, stage) = (&compiler.device, vk::ShaderStageFlags::COMPUTE);
        let set = SetLayout::new(device, stage, (0..).zip(bindings.iter().copied()).collect())?;
        let constants = vk::PushConstantRange::default().stage_flags(stage).size(JOB_BYTES);
        let (sets, ranges) = ([*set.raw], [constants]);
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&ranges);
        // SAFETY: the set layout is live, and the constants fit.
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

    pub fn bind(&self, recorder: &Recorder, kernel: usize) -> Result<()> {
        let pipeline = self.pipeline(kernel)?;
        // SAFETY: the pipeline lives as long as the context.
        unsafe { recorder.api().cmd_bind_pipeline(recorder.commands, vk::PipelineBindPoint::COMPUTE, pipeline) }
        Ok(())
    }

    pub fn bind_set(
        &self,
        recorder: &Recorder,
        descriptors: &mut Descriptors,
        contents: impl IntoIterator<Item = Descriptor>,
        offsets: &[u32],
    ) -> Result<()> {
        let set = descriptors.get(recorder.device, &self.set, &SmallVec::<[_; 16]>::from_iter(contents))?;
        let point = vk::PipelineBindPoint::COMPUTE;
        // SAFETY: the set has this layout's one set layout, and there is an offset for each of its dynamic buffers.
        unsafe { recorder.api().cmd_bind_descriptor_sets(recorder.commands, point, *self.layout, 0, &[set], offsets) }
        Ok(())
    }

    pub fn push_job(&self, recorder: &Recorder, job: &impl Pod) {
        let (stage, bytes) = (vk::ShaderStageFlags::COMPUTE, bytemuck::bytes_of(job));
        // SAFETY: every job fits the layout's range.
        unsafe { recorder.api().cmd_push_constants(recorder.commands, *self.layout, stage, 0, bytes) }
    }

    /// Runs the bound kernel, in rows of workgroups where they do not fit one axis.
    pub fn dispatch(&self, recorder: &Recorder, job: &impl Pod, workgroups: u32) {
        let rows = workgroups.div_ceil(recorder.device.adapter.groups_per_axis);
        self.push_job(recorder, job);
        Self::dispatch_rows(recorder, workgroups.div_ceil(rows), rows);
    }

    pub fn dispatch_rows(recorder: &Recorder, workgroups: u32, rows: u32) {
        // SAFETY: the pipeline and its set are bound, and each shader ignores the workgroups that it does not need.
        unsafe { recorder.api().cmd_dispatch(recorder.commands, workgroups, rows, 1) }
    }

    pub fn dispatch_indirect(recorder: &Recorder, arguments: vk::Buffer, offset: u64) {
        // SAFETY: the pipeline and its set are bound, and whoever writes the arguments keeps them within the limits.
        unsafe { recorder.api().cmd_dispatch_indirect(recorder.commands, arguments, offset) }
    }
}

/// This many storage buffers, but for a dynamic buffer at the binding where the kernels have their views.
pub(crate) fn with_views<const COUNT: usize>(views: Type) -> [Type; COUNT] {
    std::array::from_fn(|binding| if binding == 3 { views } else { Type::STORAGE_BUFFER })
}
