//! Encodes a segment of a script. The first has the staged uniforms and lists, the logs and the first culls.

use ash::vk::{self, AccessFlags2 as A, PipelineStageFlags2 as S};
use smallvec::SmallVec;

use super::Gpu;
use super::buffer::{Upload, record_staged_uploads};
use super::continuation::{MAX_DYNAMIC_BINDS, expect_countable};
use super::descriptors::Descriptor;
use super::draws::DrawState;
use super::recorder::Recorder;
use super::recordings::{Place, SubmitBuffers};
use super::scopes::{clear_part, set_area};
use crate::base::Result;
use crate::command::ReadbackLayout;
use crate::plan::{Barrier, Read, Region, RenderingScope, Script, Segment, Step};
use crate::scene::{Scene, Store};
use crate::shader::VIEW_BYTES;

/// What is being encoded.
pub(super) struct Frame<'a> {
    pub scene: &'a Scene,
    pub script: &'a Script,
    pub buffers: SubmitBuffers,
    pub uniforms: vk::Buffer,
    pub uniforms_size: u64,
    /// Where the uniforms are staged.
    pub uniforms_upload: Option<Upload>,
    pub place: Place,
}

impl Frame<'_> {
    /// A dynamic offset picks the view.
    pub fn view_block(&self) -> Descriptor {
        Descriptor::uniform(self.uniforms, VIEW_BYTES as u64)
    }
}

/// Stores `value`, and says whether that changed anything.
pub(super) fn changes<T: PartialEq + Copy>(state: &mut Option<T>, value: T) -> bool {
    state.replace(value) != Some(value)
}

impl Gpu {
    pub(super) fn encode(&mut self, recorder: &mut Recorder, frame: &Frame, segment: &Segment) -> Result<()> {
        let mut lap = frame.script.journal.is_on().then(|| self.begin_probing(recorder, frame)).transpose()?;
        if segment.traits.is_first {
            record_staged_uploads(recorder, &[frame.uniforms_upload, frame.buffers.lists_upload]);
            self.record_logs(recorder, &frame.buffers.logs)?;
            self.record_groups(recorder, &frame.buffers.logs, frame.script.culling.slot_count)?;
            self.record_culls(recorder, frame, &frame.script.culling.first_batch)?;
            self.record_sorts(recorder, frame)?;
        }
        // While fragments are being counted: the binds that came before.
        let (mut state, mut before_count) = (DrawState::new(), None);
        for (at, step) in segment.steps.iter().enumerate() {
            if let Some(lap) = &mut lap {
                self.probe(recorder, frame, at, lap)?;
            }
            if let Some(before) = before_count {
                expect_countable(state.dynamic_binds() - before)?;
            } else if state.dynamic_binds() >= MAX_DYNAMIC_BINDS {
                self.continue_after(recorder, frame, &mut state, &segment.steps[..at])?;
            }
            match step {
                Step::BeginCount { .. } => before_count = Some(state.dynamic_binds()),
                Step::EndCount { .. } => before_count = None,
                _ => {}
            }
            self.record_step(recorder, frame, &mut state, step)?;
        }
        if segment.steps.iter().any(|step| matches!(step, Step::Read { .. })) {
            recorder.memory_barrier((S::ALL_TRANSFER, A::TRANSFER_WRITE), (S::HOST, A::HOST_READ));
        }
        lap.map_or(Ok(()), |mut lap| self.probe(recorder, frame, segment.steps.len(), &mut lap))
    }

    fn record_step(
        &mut self,
        recorder: &mut Recorder,
        frame: &Frame,
        state: &mut DrawState,
        step: &Step,
    ) -> Result<()> {
        let (images, script) = (&self.textures.images, frame.script);
        let image = |region: Region| &images[region.plane.texture];
        match *step {
            Step::Barriers { ref images, buffers } => {
                self.record_barriers(recorder, &script.barriers[images.range()], buffers)
            }
            Step::Begin(RenderingScope { size, ref attachments }) => {
                let attachments = &script.attachments[attachments.range()];
                state.targets = self.target_formats(attachments);
                self.begin_scope(recorder, size, attachments)?;
            }
            // SAFETY: the planner pairs each end with a begin.
            Step::End => unsafe { recorder.api().cmd_end_rendering(recorder.commands) },
            Step::Area(area) if changes(&mut state.area, area) => set_area(recorder, area),
            Step::Area(_) => {}
            Step::Clear(part, clear) => clear_part(recorder, &state.targets, part, clear),
            Step::Draw(ref draw) => self.record_draw(recorder, frame, state, draw)?,
            Step::Dispatch(ref call, groups) => self.record_dispatch(recorder, frame, state, (call, groups))?,
            Step::Cull(ref batch) => {
                state.forget_compute();
                self.record_culls(recorder, frame, batch)?;
            }
            Step::ResolveOcclusion(place) => {
                state.forget_compute();
                self.record_resolve(recorder, frame, place)?;
            }
            Step::Blit { source, destination, flip } => {
                image(source).blit(recorder, source, image(destination), destination, flip)
            }
            Step::Copy { source, destination } => image(source).copy(recorder, source, image(destination), destination),
            Step::Zero(texture) => images[texture].zero(recorder),
            Step::Pad(region) => image(region).pad(recorder, region),
            Step::GenerateMips(texture) => {
                state.forget_compute();
                self.mips.generate(recorder, &mut self.descriptors, &images[texture])?;
            }
            Step::CopyBuffer { source: (source, src_offset), destination: (destination, dst_offset), size } => {
                let raw = |buffer| self.stores.raw(Store::Buffer(buffer));
                copy_buffer(
                    recorder,
                    source.map_or(frame.uniforms, raw),
                    raw(destination),
                    vk::BufferCopy { src_offset, dst_offset, size },
                );
            }
            Step::Read { readback, from, layout } => self.record_read(recorder, frame, readback, from, layout)?,
            Step::BeginCount { readback } => self.readbacks.begin_count(recorder, readback)?,
            Step::EndCount { readback } => self.readbacks.end_count(recorder, readback),
            Step::BeginLabel(name) => recorder.begin_label(name.name()),
            Step::EndLabel => recorder.end_label(),
        }
        Ok(())
    }

    fn record_barriers(&self, recorder: &mut Recorder, barriers: &[Barrier], buffers: bool) {
        const AT_ONCE: usize = 16;
        if buffers {
            let (writers, readers) = (S::COMPUTE_SHADER | S::ALL_TRANSFER, S::ALL_GRAPHICS);
            recorder.memory_barrier(
                (writers | readers, A::SHADER_WRITE | A::TRANSFER_WRITE),
                (writers | readers, A::MEMORY_READ | A::MEMORY_WRITE),
            );
        }
        for barriers in barriers.chunks(AT_ONCE) {
            let barriers =
                barriers.iter().map(|barrier| self.textures.images[barrier.texture].barrier(barrier.from, barrier.to));
            recorder.image_barriers(&barriers.collect::<SmallVec<[_; AT_ONCE]>>());
        }
    }

    fn record_read(
        &mut self,
        recorder: &Recorder,
        frame: &Frame,
        readback: u32,
        from: Read,
        layout: ReadbackLayout,
    ) -> Result<()> {
        let mut landing = |format| self.readbacks.add_buffer(&mut self.pool, readback, layout, format);
        match from {
            Read::Buffer(buffer) => {
                let (source, whole) =
                    (self.stores.raw(Store::Buffer(buffer)), vk::BufferCopy::default().size(layout.size));
                copy_buffer(recorder, source, landing(vk::Format::UNDEFINED)?, whole);
            }
            Read::Visible(cull) => {
                let landing = landing(vk::Format::UNDEFINED)?;
                if let Some(cull) = cull.map(|cull| &frame.script.culls[cull]) {
                    let region = vk::BufferCopy::default().src_offset(4 * u64::from(cull.visible_at)).size(layout.size);
                    copy_buffer(recorder, self.stores.raw(Store::CullResults(cull.buffer)), landing, region);
                }
            }
            Read::Texture(region) => {
                let image = &self.textures.images[region.plane.texture];
                image.read(recorder, region, landing(image.format)?);
            }
        }
        Ok(())
    }
}

fn copy_buffer(recorder: &Recorder, source: vk::Buffer, destination: vk::Buffer, region: vk::BufferCopy) {
    // SAFETY: the planner checked that the region lies in both buffers, is not empty, and does not overlap itself.
    unsafe { recorder.api().cmd_copy_buffer(recorder.commands, source, destination, &[region]) }
}
