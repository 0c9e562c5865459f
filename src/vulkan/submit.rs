//! One submit: a command buffer of uploads, where there are any, and then those of the script's segments.
//!
//! Nothing counts as done until the queue has taken them, so a failed submit can simply be tried again.

use std::sync::atomic::Ordering::Relaxed;

use super::buffer::Buffer;
use super::descriptors::Descriptor;
use super::encode::Frame;
use super::memory::MemoryUse;
use super::recorder::Recorder;
use super::recordings::{Place, SubmitBuffers};
use super::sorts::SortJob;
use super::{Gpu, QueueGuard, Retired, Statistics, occlusion};
use crate::base::{Result, UNIFORM_RANGE};
use crate::command::Stream;
use crate::plan::Script;
use crate::scene::{Rows, Scene, Store};

/// In submits.
const TRIM_INTERVAL: u64 = 32;

impl Gpu {
    pub fn submit(
        &mut self,
        queue: &QueueGuard,
        scene: &mut Scene,
        script: &Script,
        stream: &Stream,
    ) -> Result<Statistics> {
        let result = self.run(queue, scene, script, stream);
        let ran = result.is_ok();
        if !ran || self.stores.has_work() || self.textures.has_work() || self.readbacks.has_work() {
            self.finish_transfers(ran);
        }
        if ran {
            self.logs.finish(self.queue.submitted);
            self.lists.finish(self.queue.submitted);
            scene.mark_uploaded(|staging| self.retire([Retired::Other { _object: Box::new(staging) }]));
            if self.queue.submitted.is_multiple_of(TRIM_INTERVAL) {
                self.trim();
            }
        }
        result
    }

    /// Lets go of what only an earlier, busier submit needed.
    #[cold]
    fn trim(&mut self) {
        let submitted = self.queue.submitted;
        self.stores.trim_results(|results| {
            self.retired.push_back((submitted, Retired::Buffer(results)));
            self.recordings.invalidate();
        });
        self.retired.extend(self.recordings.trim(submitted).map(|uniforms| (submitted, Retired::Buffer(uniforms))));
    }

    #[inline(never)]
    fn finish_transfers(&mut self, ran: bool) {
        let value = self.queue.submitted;
        self.readbacks.finish(ran, &mut self.pool, value);
        let unused = self.stores.finish(ran, &mut self.pool, value);
        self.retired.extend(unused.map(|buffer| (value, Retired::Buffer(buffer))));
        if ran {
            let staging = self.textures.mark_uploaded();
            self.retire(staging.map(|buffer| Retired::Other { _object: Box::new(buffer) }));
        } else {
            self.recordings.invalidate();
        }
    }

    fn run(&mut self, queue: &QueueGuard, scene: &mut Scene, script: &Script, stream: &Stream) -> Result<Statistics> {
        let ((buffers, staged), pipelines) = (self.stage(scene, script)?, self.pipelines.count());
        // Room past the last block, because the globals are always bound with their greatest range.
        let uniforms_size = (script.uniforms.len() as u64 + u64::from(UNIFORM_RANGE)).next_power_of_two();
        let at = self.recordings.choose(script, buffers, uniforms_size, &self.queue);
        if self.recordings.all[at].sequence.contains(&None) {
            self.record_segments(at, (scene, script), buffers, uniforms_size)?;
        }
        let has_uploads = self.stores.has_work() || self.textures.has_work();
        let uploads = has_uploads.then(|| self.record_uploads(at)).transpose()?;
        if script.journal.is_on() {
            self.profiler().harvest()?;
        }

        let recording = &mut self.recordings.all[at];
        recording.uniforms.as_mut().expect("its segments were encoded for some").write(&script.uniforms)?;
        let places = uploads.into_iter().chain(recording.sequence.iter().flatten().copied());
        self.queue.submit(queue, recording.buffers(places.clone()), stream)?;
        let counts = places.fold(Statistics::default(), |sum, place| sum.plus(&recording.encoded[place].statistics));
        let upload_barriers = uploads.map_or(0, |place| recording.encoded[place].statistics.barriers);
        recording.mark_submitted(self.queue.submitted);

        let submit = stream.number + 1;
        if script.journal.is_on() {
            self.file_profile(scene, script, at, submit, upload_barriers);
        }
        Ok(Statistics {
            submit,
            upload_bytes: staged + counts.upload_bytes + script.lists.material_bytes,
            uniform_bytes: script.uniform_bytes() as u64 - script.lists.material_bytes + script.lists.bytes,
            indirect_commands: counts.indirect_commands - script.lists.empty_commands,
            static_chunks: scene.statics.chunk_count,
            static_bytes: scene.statics.bytes(),
            object_data_bytes: self.stores.size(Store::ObjectData),
            memory_bytes: self.device.memory_bytes.load(Relaxed),
            compiled_pipelines: (self.pipelines.count() - pipelines) as u64,
            ..counts
        })
    }

    /// Puts the scene's changes where the GPU can read them, and makes room for them. Also returns their bytes.
    fn stage(&mut self, scene: &mut Scene, script: &Script) -> Result<(SubmitBuffers, u64)> {
        self.update_heap(&scene.materials.heap)?;
        if scene.renderers.objects.is_dirty() {
            let size = scene.renderers.objects.len() * size_of::<Rows>();
            self.stores.reserve(&self.device, Store::Transforms, size as u64)?;
        }
        let logs = self.logs.seal(scene, script, &mut self.stores, &mut self.pool)?;
        if self.queue.submitted.is_multiple_of(TRIM_INTERVAL) {
            scene.meshes.arenas.extents().for_each(|(store, used)| self.stores.shrink(&self.device, store, used));
        }
        self.reserve_results(script)?;
        let has_writes = scene.has_writes() || self.stores.has_work();
        let staged = if has_writes { self.stores.stage(&self.device, &mut self.pool, scene)? } else { 0 };
        if self.stores.has_grown() {
            self.recordings.invalidate();
        }
        let list_bytes = script.lists.words * size_of::<u32>();
        let lists = self.lists.seal(list_bytes)?;
        let lists_upload = lists.and_then(|buffer| buffer.upload(list_bytes as u64));
        let lists = lists.map(|buffer| Descriptor::storage(buffer, &self.device)).unwrap_or_default();
        let logged = self.logs.ranges.iter().map(|log| log.bytes).sum::<u64>() + scene.renderers.log.size() as u64;
        Ok((SubmitBuffers { lists, lists_upload, logs }, staged + logged))
    }

    fn reserve_results(&mut self, Script { cull_words, culling, .. }: &Script) -> Result<()> {
        let culls = (0..).map(Store::CullResults).zip(cull_words.iter().map(|words| 4 * words));
        let sorts =
            (0..).map(Store::SortResults).zip(culling.sorts.iter().map(|sort| SortJob::laid_out(sort.count).size()));
        let sizes = culling.resolves.iter().map(|resolve| occlusion::results_size(resolve, culling));
        let mut all = culls.chain(sorts).chain((0..).map(Store::OcclusionResults).zip(sizes));
        all.try_for_each(|(store, size)| self.stores.reserve_results(&self.device, store, size))
    }

    /// Encodes those that the recording lacks.
    #[inline(never)]
    fn record_segments(
        &mut self,
        at: usize,
        (scene, script): (&Scene, &Script),
        buffers: SubmitBuffers,
        uniforms_size: u64,
    ) -> Result<()> {
        if !self.recordings.all[at].has_room(uniforms_size) {
            let new = Buffer::new(&self.device, "Uniforms", uniforms_size, MemoryUse::Upload)?;
            let old = self.recordings.all[at].uniforms.replace(new);
            self.retire(old.map(Retired::Buffer));
        }
        self.textures.name_temporaries(&self.device, script)?;
        self.descriptors.begin_recording();
        let uniforms = self.recordings.all[at].uniforms.as_ref().expect("it was just made");
        let uniforms_size = uniforms.size;
        // The recording serves for any uniforms that fit this size.
        let (uniforms, uniforms_upload) = (uniforms.raw, uniforms.upload(uniforms_size - u64::from(UNIFORM_RANGE)));
        for number in 0..script.segment_count() {
            if self.recordings.all[at].sequence[number].is_some() {
                continue;
            }
            let segment = script.segment(number);
            if segment.traits.reads_lists && !segment.attachments.is_empty() {
                self.recordings.all[at].supersede(&segment, buffers);
            }
            let place = self.recordings.make_room(at, self.queue.submitted);
            let frame = Frame { scene, script, buffers, uniforms, uniforms_size, uniforms_upload, place };
            self.descriptors.used.clear();
            self.record(place, |gpu, recorder| gpu.encode(recorder, &frame, &segment))?;
            let recording = &mut self.recordings.all[at];
            recording.encoded[place.1].keep(segment, buffers, &self.descriptors.used);
            recording.sequence[number] = Some(place.1);
        }
        Ok(())
    }

    #[inline(never)]
    fn record_uploads(&mut self, recording: usize) -> Result<usize> {
        let place = self.recordings.make_room(recording, self.queue.submitted);
        self.descriptors.used.clear();
        self.record(place, |gpu, recorder| {
            gpu.textures.record_uploads(recorder, &mut gpu.mips, &mut gpu.descriptors)?;
            if gpu.stores.has_work() {
                gpu.stores.record(recorder);
            }
            Ok(())
        })?;
        Ok(place.1)
    }

    pub(super) fn record(
        &mut self,
        place: Place,
        record: impl FnOnce(&mut Self, &mut Recorder) -> Result<()>,
    ) -> Result<()> {
        let device = self.device.clone();
        let commands = self.recordings.begin_buffer(&device, place)?;
        let mut recorder = Recorder { device: &device, commands, statistics: Statistics::default() };
        record(self, &mut recorder)?;
        self.recordings.all[place.0].encoded[place.1].statistics = recorder.statistics;
        // SAFETY: the buffer is being recorded, and every scope and query in it has ended.
        Ok(unsafe { device.api().end_command_buffer(recorder.commands) }?)
    }
}
