//! One submit: a command buffer of uploads, where there are any, and then those of the script's segments.
//!
//! Nothing counts as done until the queue has taken them, so a failed submit can simply be tried again.

use std::sync::atomic::Ordering::Relaxed;

use super::Gpu;
use super::culler::reserve_results;
use super::device::QueueGuard;
use super::encoder::{Encoder, Frame, SubmitBuffers};
use super::memory::{Buffer, MemoryUse};
use super::pipelines::Descriptor;
use super::resources::Retired;
use crate::base::{Result, Statistics, UNIFORM_RANGE};
use crate::command::Stream;
use crate::plan::Script;
use crate::scene::{Scene, Store};

/// In submits.
const TRIM_INTERVAL: u64 = 32;

/// Follows a submit that is profiled or captured.
pub(crate) trait Observer {
    /// Precedes all commands of the script, which is one segment.
    fn begin_encoding(&mut self, encoder: &mut Encoder) -> Result<()>;
    /// Precedes each step, and follows the last with the number of steps.
    fn reach_step(&mut self, encoder: &mut Encoder, step: usize) -> Result<()>;
    /// A recording is about to go to the queue, and may have been there before.
    fn before_submit(&mut self) -> Result<()>;
    /// The queue has taken the submit, and the uploader still knows what was in it.
    fn after_submit(&mut self, gpu: &Gpu, submitted: (&Scene, &Script), report: SubmitReport);
}

#[derive(Clone, Copy)]
pub(crate) struct SubmitReport {
    pub number: u64,
    pub recording: u32,
    pub upload_barriers: u64,
}

impl Gpu {
    /// The observer hears of the submit where its script is watched.
    pub fn submit(
        &mut self,
        queue: &QueueGuard,
        (scene, script, stream): (&mut Scene, &Script, &Stream),
        observer: &mut dyn Observer,
    ) -> Result<Statistics> {
        let result = self.run(queue, (scene, script, stream), script.journal.is_on().then_some(observer));
        let (ran, submitted, resources) = (result.is_ok(), self.queue.submitted, &mut self.resources);
        resources.readbacks.finish(ran, &mut resources.pool, submitted);
        self.uploader.finish(ran, resources, submitted);
        if ran {
            resources.lists.finish(submitted);
            scene.mark_uploaded(|staging| resources.retire([Retired::other(staging)]));
        } else {
            self.recordings.invalidate();
        }
        result
    }

    fn run(
        &mut self,
        queue: &QueueGuard,
        (scene, script, stream): (&mut Scene, &Script, &Stream),
        mut observer: Option<&mut (dyn Observer + '_)>,
    ) -> Result<Statistics> {
        let (buffers, pipelines) = (self.stage(scene, script)?, self.resources.pipelines.count());
        // Room past the last block, because the globals are always bound with their greatest range.
        let uniforms_size = (script.uniforms.len() as u64 + u64::from(UNIFORM_RANGE)).next_power_of_two();
        let at = self.recordings.choose(script, buffers, uniforms_size, &self.queue);
        if self.recordings.all[at].sequence.contains(&None) {
            self.encode_segments(at, (scene, script), (buffers, uniforms_size), observer.as_deref_mut())?;
        }
        let mut uploads = None;
        if self.uploader.has_copies(&self.resources) {
            let (index, mut recorder) = self.recordings.begin_commands(at, self.queue.submitted)?;
            self.resources.descriptors.used.clear();
            self.uploader.record_copies(&mut recorder, &mut self.resources).and_then(|()| recorder.end_buffer())?;
            uploads = Some(index);
        }
        observer.iter_mut().try_for_each(|observer| observer.before_submit())?;

        let recording = &mut self.recordings.all[at];
        recording.uniforms.as_mut().expect("its segments were encoded for some").write(&script.uniforms)?;
        let indices = uploads.into_iter().chain(recording.sequence.iter().flatten().copied());
        self.queue.submit(queue, recording.buffers(indices.clone()), stream)?;
        let counts_of = |index: usize| &recording.encoded[index].commands.statistics;
        let counts = indices.fold(Statistics::default(), |sum, index| sum.plus(counts_of(index)));
        let upload_barriers = uploads.map_or(0, |index| counts_of(index).barriers);
        recording.mark_submitted(self.queue.submitted);

        let report = SubmitReport { number: stream.number + 1, recording: at as u32, upload_barriers };
        observer.into_iter().for_each(|observer| observer.after_submit(self, (scene, script), report));
        let staged = self.uploader.totals().map(|(_, total)| total.bytes).sum::<u64>();
        Ok(Statistics {
            submit: report.number,
            upload_bytes: staged
                + scene.renderers.log.size() as u64
                + counts.upload_bytes
                + script.lists.material_bytes,
            uniform_bytes: script.uniform_bytes() as u64 - script.lists.material_bytes + script.lists.bytes,
            indirect_commands: counts.indirect_commands - script.lists.empty_commands,
            object_data_bytes: self.resources.stores.size(Store::ObjectData),
            memory_bytes: self.device.memory_bytes.load(Relaxed),
            compiled_pipelines: (self.resources.pipelines.count() - pipelines) as u64,
            ..counts
        })
    }

    /// Puts what the submit reads where the GPU can read it, and makes room for what it writes.
    fn stage(&mut self, scene: &mut Scene, script: &Script) -> Result<SubmitBuffers> {
        let resources = &mut self.resources;
        resources.update_heap(&self.device, &scene.materials.heap)?;
        // This lets go of what only earlier, busier submits needed. A capture reads results until the next submit.
        if self.queue.submitted.is_multiple_of(TRIM_INTERVAL) {
            if resources.trim_results() {
                self.recordings.invalidate();
            }
            resources.retire(self.recordings.trim(self.queue.submitted).map(Retired::Buffer));
            scene.meshes.arenas.extents().for_each(|(store, used)| resources.stores.shrink(store, used));
        }
        reserve_results(&mut resources.stores, script)?;
        let logs = self.uploader.stage(scene, script, resources)?;
        if resources.stores.has_grown() {
            self.recordings.invalidate();
        }
        let list_bytes = script.lists.words * size_of::<u32>();
        let lists = resources.lists.seal(list_bytes)?;
        let lists_upload = lists.and_then(|buffer| buffer.upload(list_bytes as u64));
        Ok(SubmitBuffers { lists: lists.map(Descriptor::storage).unwrap_or_default(), lists_upload, logs })
    }

    /// Encodes the segments that a recording lacks.
    #[inline(never)]
    fn encode_segments(
        &mut self,
        at: usize,
        (scene, script): (&Scene, &Script),
        (buffers, uniforms_size): (SubmitBuffers, u64),
        mut observer: Option<&mut (dyn Observer + '_)>,
    ) -> Result<()> {
        let Self { device, queue, resources, uploader, recordings, culler } = self;
        if !recordings.all[at].has_room(uniforms_size) {
            let new = Buffer::new(device, "Uniforms", uniforms_size, MemoryUse::Upload)?;
            resources.retire(recordings.all[at].uniforms.replace(new).map(Retired::Buffer));
        }
        resources.textures.name_temporaries(device, script)?;
        resources.descriptors.begin_recording();
        let buffer @ &Buffer { raw: uniforms, size: uniforms_size, .. } =
            recordings.all[at].uniforms.as_ref().expect("it was just made");
        // The recording serves for any uniforms that fit this size.
        let uniforms_upload = buffer.upload(uniforms_size - u64::from(UNIFORM_RANGE));
        let frame = &Frame { scene, script, buffers, uniforms, uniforms_size, uniforms_upload, recording: at as u32 };
        for number in 0..script.segment_count() {
            if recordings.all[at].sequence[number].is_some() {
                continue;
            }
            let segment = script.segment(number);
            if segment.traits.reads_lists && !segment.attachments.is_empty() {
                recordings.all[at].supersede(&segment, buffers);
            }
            resources.descriptors.used.clear();
            let (index, recorder) = recordings.begin_commands(at, queue.submitted)?;
            Encoder::new(recorder, resources, frame).encode(&segment, (uploader, culler), observer.as_deref_mut())?;
            recordings.all[at].encoded[index].keep(segment, buffers, &resources.descriptors.used);
            recordings.all[at].sequence[number] = Some(index);
        }
        Ok(())
    }
}
