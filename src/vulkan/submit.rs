//! One submit: a command buffer of uploads, where there are any, and then the frame's.
//!
//! Nothing counts as done until the queue has taken them, so a failed submit can simply be tried again.

use std::sync::atomic::Ordering::Relaxed;

use super::buffer::Buffer;
use super::culls::CullJob;
use super::descriptors::Descriptor;
use super::encode::Frame;
use super::memory::MemoryUse;
use super::recorder::Recorder;
use super::recordings::Key;
use super::{Gpu, QueueGuard, Retired, Statistics, occlusion};
use crate::base::{Result, UNIFORM_RANGE};
use crate::command::Stream;
use crate::plan::Script;
use crate::scene::{MoveBlock, Rows, Scene, Store};

/// In submits.
const TRIM_INTERVAL: u64 = 32;
/// In bytes. Above this, memory counts for more than encoding.
const LARGE_UNIFORMS: u64 = 1 << 20;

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
            self.moves.0.finish(self.queue.submitted);
            self.ranges.log.0.finish(self.queue.submitted);
            self.lists.finish(self.queue.submitted);
            scene.mark_uploaded(|staging| self.retire([Retired::Other { _object: Box::new(staging) }]));
            self.most_culls = self.most_culls.max(script.culls.len() + script.sorts.len() + script.resolves.len());
            if self.queue.submitted.is_multiple_of(TRIM_INTERVAL) {
                self.trim();
            }
        }
        result
    }

    /// Lets go of what only an earlier, busier submit needed.
    #[cold]
    fn trim(&mut self) {
        let mut unused = std::mem::take(&mut self.most_culls)..;
        while let Some(results) = unused.next().and_then(|cull| self.stores.remove(Store::CullResults(cull))) {
            self.retire([Retired::Buffer(results)]);
            self.recordings.invalidate();
        }
        let submitted = self.queue.submitted;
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
        let ((key, staged), pipelines) = (self.stage(scene, script)?, self.pipelines.count());
        let frame = match self.recordings.find(key, script, self.queue.recyclable()) {
            Some(frame) => frame,
            None => self.record_frame(scene, script, key)?,
        };
        let has_uploads = self.stores.has_work() || self.textures.has_work();
        let uploads = has_uploads.then(|| self.record_uploads(frame)).transpose()?;
        if script.journal.is_on() {
            self.profiler().harvest()?;
        }

        let recordings = &mut self.recordings.all;
        let uniforms = recordings[frame].uniforms.as_mut().expect("a frame's recording has uniforms");
        uniforms.write(&script.uniforms)?;
        self.queue.submit(queue, uploads.into_iter().chain([frame]).flat_map(|at| recordings[at].buffers()), stream)?;
        uploads.into_iter().chain([frame]).for_each(|at| recordings[at].used = self.queue.submitted);

        let (recording, submit) = (frame, stream.number + 1);
        let (frame, uploads) =
            (recordings[frame].statistics, uploads.map(|at| recordings[at].statistics).unwrap_or_default());
        if script.journal.is_on() {
            self.file_profile(scene, script, recording, submit, uploads.barriers);
        }
        Ok(Statistics {
            submit,
            barriers: frame.barriers + uploads.barriers,
            upload_bytes: staged + uploads.upload_bytes + script.lists.material_bytes,
            uniform_bytes: script.uniforms.len() as u64 - script.lists.material_bytes + script.lists.bytes,
            indirect_commands: frame.indirect_commands - script.lists.empty_commands,
            static_chunks: scene.statics.chunk_count,
            static_bytes: scene.statics.bytes(),
            object_data_bytes: self.stores.size(Store::ObjectData),
            memory_bytes: self.device.memory_bytes.load(Relaxed),
            compiled_pipelines: (self.pipelines.count() - pipelines) as u64,
            ..frame
        })
    }

    /// Puts the scene's changes where the GPU can read them, and makes room for them. Also returns their bytes.
    fn stage(&mut self, scene: &mut Scene, script: &Script) -> Result<(Key, u64)> {
        let job = CullJob::new(scene)?;
        self.update_heap(&scene.materials.heap)?;
        if scene.renderers.objects.is_dirty() {
            self.stores.reserve(
                &self.device,
                Store::Transforms,
                (scene.renderers.objects.len() * size_of::<Rows>()) as u64,
            )?;
        }
        let (ranges, logged) = (self.stage_ranges(scene)?, self.ranges.logged.iter().map(|log| log.bytes).sum::<u64>());
        if self.queue.submitted.is_multiple_of(TRIM_INTERVAL) {
            scene.meshes.arenas.extents().for_each(|(store, used)| self.stores.shrink(&self.device, store, used));
        }
        let has_writes = scene.has_writes() || self.stores.has_work();
        let staged = if has_writes { self.stores.stage(&self.device, &mut self.pool, scene)? } else { 0 };
        if self.stores.has_grown() {
            self.recordings.invalidate();
        }
        let log = &mut scene.renderers.log;
        log.compact(&mut self.moves)?;
        // Room past the last block, because the globals are always bound with their greatest range.
        let uniforms_size = (script.uniforms.len() as u64 + u64::from(UNIFORM_RANGE)).next_power_of_two();
        let list_bytes = script.lists.words * size_of::<u32>();
        let lists = self.lists.seal(list_bytes)?;
        let lists_upload = lists.and_then(|buffer| buffer.upload(list_bytes as u64));
        let lists = lists.map(|buffer| Descriptor::storage(buffer, &self.device)).unwrap_or_default();
        let moves = self.moves.seal(log.length, log.length.div_ceil(4) * size_of::<MoveBlock>(), &self.device)?;
        Ok((Key { job, uniforms_size, lists, lists_upload, moves, ranges }, staged + logged + log.size() as u64))
    }

    #[inline(never)]
    fn record_frame(&mut self, scene: &Scene, script: &Script, key: Key) -> Result<usize> {
        let culls = key.job.sizes_with_packs(script, &scene.limits)?;
        let sorts = script.sorts.iter().map(|sort| CullJob::sorting(sort).results_size());
        let resolves = script.resolves.iter().map(|resolve| occlusion::results_size(resolve, &key.job));
        for (number, size) in culls.into_iter().chain(sorts).chain(resolves).enumerate() {
            self.stores.reserve(&self.device, Store::CullResults(number), size)?;
        }
        if self.stores.has_grown() {
            self.recordings.invalidate();
        }
        if script.lists.words > 0 {
            self.recordings.supersede(key, script);
        }
        if key.uniforms_size > LARGE_UNIFORMS {
            self.recordings.give_up_size(key.uniforms_size, script);
        }
        self.textures.name_temporaries(&self.device, script)?;
        let at = self.begin_recording(Some(key.uniforms_size), None)?;
        let uniforms = self.recordings.all[at].uniforms.as_ref().expect("it was just made");
        // The recording serves for any uniforms that fit this size.
        let (uniforms, uniforms_upload) = (uniforms.raw, uniforms.upload(key.uniforms_size - u64::from(UNIFORM_RANGE)));
        let frame = Frame { scene, script, key, uniforms, uniforms_upload, recording: at };
        self.record(at, |gpu, recorder| gpu.encode(recorder, &frame))?;
        // A readback lands in a buffer of its own.
        let is_fleeting = self.readbacks.has_work() || script.lists.are_fleeting;
        self.recordings.all[at].keep((!is_fleeting).then_some(key), script);
        Ok(at)
    }

    #[inline(never)]
    fn record_uploads(&mut self, frame: usize) -> Result<usize> {
        let at = self.begin_recording(None, Some(frame))?;
        self.record(at, |gpu, recorder| {
            gpu.textures.record_uploads(recorder, &mut gpu.mips, &mut gpu.descriptors)?;
            if gpu.stores.has_work() {
                gpu.stores.record(recorder);
            }
            Ok(())
        })?;
        Ok(at)
    }

    /// Starts a recording other than `taken`, with uniforms of this size.
    pub(super) fn begin_recording(&mut self, size: Option<u64>, taken: Option<usize>) -> Result<usize> {
        let at = self.recordings.begin(&self.device, &self.queue, size, taken)?;
        let uniforms = &mut self.recordings.all[at].uniforms;
        if uniforms.as_ref().map(|uniforms| uniforms.size) != size {
            let new = size.map(|size| Buffer::new(&self.device, "Uniforms", size, MemoryUse::Upload)).transpose()?;
            let old = std::mem::replace(uniforms, new);
            self.retire(old.map(Retired::Buffer));
        }
        Ok(at)
    }

    pub(super) fn record(
        &mut self,
        at: usize,
        record: impl FnOnce(&mut Self, &mut Recorder) -> Result<()>,
    ) -> Result<()> {
        let (device, commands) = (self.device.clone(), self.recordings.all[at].last());
        let mut recorder = Recorder { device: &device, commands, statistics: Statistics::default() };
        record(self, &mut recorder)?;
        self.recordings.all[at].statistics = recorder.statistics;
        // SAFETY: the buffer is being recorded, and every scope and query in it has ended.
        Ok(unsafe { device.api().end_command_buffer(recorder.commands) }?)
    }
}
