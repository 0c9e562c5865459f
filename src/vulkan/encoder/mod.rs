//! Encodes a segment of a script. The first has the staged uniforms and lists, the logs and the first culls.

mod bindings;
mod continuation;
mod draws;
mod geometry;
mod recorder;
mod recordings;
mod render_passes;

pub(crate) use recorder::Recorder;
pub(crate) use recordings::{MAX_SUBMITS_IN_FLIGHT, Name, Recordings, SubmitBuffers};

use ash::vk::{self, AccessFlags2 as A, PipelineStageFlags2 as S};
use smallvec::SmallVec;

use self::bindings::Sets;
use self::continuation::{MAX_DYNAMIC_BINDS, expect_countable};
use self::draws::DrawState;
use self::render_passes::{clear_part, set_area};
use super::culler::Culler;
use super::memory::{StagedUpload, record_staged_uploads};
use super::pipelines::{Descriptor, TargetFormats};
use super::resources::Resources;
use super::submit::Observer;
use super::uploader::Uploader;
use crate::base::Result;
use crate::command::ReadbackLayout;
use crate::plan::{Barrier, Read, Region, RenderPass, Script, Segment, Step};
use crate::scene::{Scene, Store};
use crate::shader::VIEW_BYTES;

/// What is being encoded.
pub(crate) struct Frame<'a> {
    pub scene: &'a Scene,
    pub script: &'a Script,
    pub buffers: SubmitBuffers,
    pub uniforms: vk::Buffer,
    pub uniforms_size: u64,
    /// Where the uniforms are staged.
    pub uniforms_upload: Option<StagedUpload>,
    /// The index of the recording that it goes to.
    pub recording: u32,
}

impl Frame<'_> {
    /// A dynamic offset picks the view.
    pub fn view_block(&self) -> Descriptor {
        Descriptor::uniform(self.uniforms, VIEW_BYTES as u64)
    }
}

/// Stores `value`, and says whether that changed anything.
pub(crate) fn changes<T: PartialEq + Copy>(state: &mut Option<T>, value: T) -> bool {
    state.replace(value) != Some(value)
}

pub(crate) struct Encoder<'a> {
    pub recorder: Recorder<'a>,
    pub resources: &'a mut Resources,
    pub frame: &'a Frame<'a>,
    pub(super) state: DrawState,
}

impl<'a> Encoder<'a> {
    pub(super) fn new(recorder: Recorder<'a>, resources: &'a mut Resources, frame: &'a Frame<'a>) -> Self {
        Self { recorder, resources, frame, state: DrawState::default() }
    }

    pub(super) fn encode(
        &mut self,
        segment: &Segment,
        (uploader, culler): (&Uploader, &Culler),
        mut observer: Option<&mut (dyn Observer + '_)>,
    ) -> Result<()> {
        observer.iter_mut().try_for_each(|observer| observer.begin_encoding(self))?;
        if segment.traits.is_first {
            record_staged_uploads(&mut self.recorder, &[self.frame.uniforms_upload, self.frame.buffers.lists_upload]);
            uploader.record_logs(self)?;
            culler.record_groups(self)?;
            culler.record_culls(self, &self.frame.script.culling.first_batch)?;
            culler.record_sorts(self)?;
        }
        // While fragments are being counted: the binds that came before.
        let mut before_count = None;
        for (at, step) in segment.steps.iter().enumerate() {
            observer.iter_mut().try_for_each(|observer| observer.reach_step(self, at))?;
            if let Some(before) = before_count {
                expect_countable(self.state.dynamic_binds - before)?;
            } else if self.state.dynamic_binds >= MAX_DYNAMIC_BINDS {
                self.continue_after(&segment.steps[..at])?;
            }
            match step {
                Step::BeginCount { .. } => before_count = Some(self.state.dynamic_binds),
                Step::EndCount { .. } => before_count = None,
                // A built-in kernel binds its own set.
                Step::Cull(_) | Step::ResolveOcclusion(_) | Step::GenerateMips(_) => {
                    self.state.compute = Sets::default()
                }
                _ => {}
            }
            self.record_step(step, culler)?;
        }
        if segment.steps.iter().any(|step| matches!(step, Step::Read { .. })) {
            self.recorder.memory_barrier((S::ALL_TRANSFER, A::TRANSFER_WRITE), (S::HOST, A::HOST_READ));
        }
        observer.iter_mut().try_for_each(|observer| observer.reach_step(self, segment.steps.len()))?;
        self.recorder.end_buffer()
    }

    fn record_step(&mut self, step: &Step, culler: &Culler) -> Result<()> {
        let Self { recorder, resources, frame, state } = self;
        let (images, script) = (&resources.textures.images, frame.script);
        let image = |region: Region| &images[region.plane.texture];
        match *step {
            Step::Barriers { ref images, buffers } => self.record_barriers(&script.barriers[images.range()], buffers),
            Step::Begin(RenderPass { size, ref attachments }) => {
                let attachments = &script.attachments[attachments.range()];
                state.targets = TargetFormats::new(attachments, &resources.textures);
                self.begin_render_pass(size, attachments)?;
            }
            // SAFETY: the planner pairs each end with a begin.
            Step::End => unsafe { recorder.api().cmd_end_rendering(recorder.commands) },
            Step::Area(area) if changes(&mut state.area, area) => set_area(recorder, area),
            Step::Area(_) => {}
            Step::Clear(part, clear) => clear_part(recorder, &state.targets, part, clear),
            Step::Draw(ref draw) => self.record_draw(draw)?,
            Step::Dispatch(ref call, groups) => self.record_dispatch(call, groups)?,
            Step::Cull(ref batch) => culler.record_culls(self, batch)?,
            Step::ResolveOcclusion(resolve) => culler.record_resolve(self, resolve)?,
            Step::Blit { source, destination, flip } => {
                image(source).blit(recorder, source, image(destination), destination, flip)
            }
            Step::Copy { source, destination } => image(source).copy(recorder, source, image(destination), destination),
            Step::Zero(texture) => images[texture].zero(recorder),
            Step::Pad(region) => image(region).pad(recorder, region),
            Step::GenerateMips(texture) => {
                resources.mips.generate(recorder, &mut resources.descriptors, &images[texture])?
            }
            Step::CopyBuffer { source: (source, src_offset), destination: (destination, dst_offset), size } => {
                let raw = |buffer| resources.stores.raw(Store::Buffer(buffer));
                let region = vk::BufferCopy { src_offset, dst_offset, size };
                copy_buffer(recorder, source.map_or(frame.uniforms, raw), raw(destination), region);
            }
            Step::Read { readback, from, layout } => self.record_read(readback, from, layout)?,
            Step::BeginCount { readback } => resources.readbacks.begin_count(recorder, readback)?,
            Step::EndCount { readback } => resources.readbacks.end_count(recorder, readback),
            Step::BeginLabel(name) => recorder.begin_label(name.name()),
            Step::EndLabel => recorder.end_label(),
        }
        Ok(())
    }

    fn record_barriers(&mut self, barriers: &[Barrier], buffers: bool) {
        const AT_ONCE: usize = 16;
        let (recorder, images) = (&mut self.recorder, &self.resources.textures.images);
        if buffers {
            let (writers, readers) = (S::COMPUTE_SHADER | S::ALL_TRANSFER, S::ALL_GRAPHICS);
            recorder.memory_barrier(
                (writers | readers, A::SHADER_WRITE | A::TRANSFER_WRITE),
                (writers | readers, A::MEMORY_READ | A::MEMORY_WRITE),
            );
        }
        for barriers in barriers.chunks(AT_ONCE) {
            let barriers = barriers.iter().map(|barrier| images[barrier.texture].barrier(barrier.from, barrier.to));
            recorder.image_barriers(&barriers.collect::<SmallVec<[_; AT_ONCE]>>());
        }
    }

    fn record_read(&mut self, readback: u32, from: Read, layout: ReadbackLayout) -> Result<()> {
        let Self { recorder, resources: Resources { readbacks, pool, stores, textures, .. }, frame, .. } = self;
        let mut destination = |format| readbacks.add_buffer(pool, readback, layout, format);
        match from {
            Read::Buffer(buffer) => {
                let (source, whole) = (stores.raw(Store::Buffer(buffer)), vk::BufferCopy::default().size(layout.size));
                copy_buffer(recorder, source, destination(vk::Format::UNDEFINED)?, whole);
            }
            Read::Visible(cull) => {
                let destination = destination(vk::Format::UNDEFINED)?;
                if let Some(cull) = cull.map(|cull| &frame.script.culls[cull]) {
                    let region = vk::BufferCopy::default().src_offset(4 * u64::from(cull.visible_at)).size(layout.size);
                    copy_buffer(recorder, stores.raw(Store::CullResults(cull.buffer)), destination, region);
                }
            }
            Read::Texture(region) => {
                let image = &textures.images[region.plane.texture];
                image.read(recorder, region, destination(image.format)?);
            }
        }
        Ok(())
    }
}

fn copy_buffer(recorder: &Recorder, source: vk::Buffer, destination: vk::Buffer, region: vk::BufferCopy) {
    // SAFETY: the planner checked that the region lies in both buffers, is not empty, and does not overlap itself.
    unsafe { recorder.copy_buffer(source, destination, &[region]) }
}
