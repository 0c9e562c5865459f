//! One submit: uploads, then culls, then the script's steps, in one command buffer.
//!
//! Nothing counts as done until the queue has taken the buffer, so a failed submit can simply be tried again.

use std::sync::atomic::Ordering::Relaxed;

use ash::vk::{self, AccessFlags2 as A, PipelineStageFlags2 as S};
use smallvec::SmallVec;

use super::descriptors::Descriptor;
use super::draws::DrawState;
use super::memory::{Buffer, Place};
use super::queue::Recorder;
use super::{Gpu, Retired, Statistics};
use crate::base::{Result, UNIFORM_RANGE};
use crate::command::ReadbackLayout;
use crate::plan::{Barrier, Read, Script, Step};
use crate::scene::{Move, Scene, Store};

impl Gpu {
    pub fn submit(&mut self, scene: &mut Scene, script: &Script) -> Result<Statistics> {
        // Room past the last block, because the globals are always bound with their greatest range.
        let mut uniforms = self.pool.take((script.uniforms.len() + UNIFORM_RANGE as usize) as u64, Place::Host)?;
        let result = self.run(scene, script, &mut uniforms);
        let (ran, value) = (result.is_ok(), self.queue.submitted);

        self.pool.give(uniforms, value);
        self.compute.finish(&mut self.pool, value);
        self.readbacks.finish(ran, &mut self.pool, value);
        self.retired
            .extend(self.stores.finish(ran, &mut self.pool, value).map(|buffer| (value, Retired::Buffer(buffer))));
        if ran {
            let staging = self.textures.mark_uploaded();
            self.retire(staging.map(|buffer| Retired::Other { _object: Box::new(buffer) }));
            if let Some(moves) = self.moves.buffer.take() {
                self.pool.give(moves, value);
            }
            self.moves.expected = scene.renderers.log.length;
            scene.mark_uploaded();
        }
        let (uniform_bytes, memory_bytes) = (script.uniforms.len() as u64, self.device.memory_bytes.load(Relaxed));
        result.map(|statistics| Statistics { uniform_bytes, memory_bytes, ..statistics })
    }

    fn run(&mut self, scene: &mut Scene, script: &Script, uniforms: &mut Buffer) -> Result<Statistics> {
        uniforms.bytes()[..script.uniforms.len()].copy_from_slice(&script.uniforms);
        uniforms.flush(script.uniforms.len())?;
        let (device, commands) = (self.device.clone(), self.queue.begin()?);
        let mut recorder = Recorder { device: &device, commands, statistics: Statistics::default() };
        let recorded = self.record(&mut recorder, scene, script, uniforms.raw);
        recorded.and_then(|()| self.queue.submit(commands)).inspect_err(|_| self.queue.abandon(commands))?;
        Ok(recorder.statistics)
    }

    fn record(
        &mut self,
        recorder: &mut Recorder,
        scene: &mut Scene,
        script: &Script,
        uniforms: vk::Buffer,
    ) -> Result<()> {
        self.textures.record_uploads(recorder);
        self.record_scene(recorder, scene)?;
        if !script.culls.is_empty() {
            let resources = (&self.stores, &mut self.pool, &mut self.descriptors);
            self.compute.record_culls(recorder, resources, scene, &script.culls)?;
        }
        let mut state = DrawState::new(uniforms);
        for step in &script.steps {
            match *step {
                Step::Barriers(ref range) => self.record_barriers(recorder, &script.barriers[range.clone()]),
                Step::Begin(scope) => self.begin_scope(recorder, &mut state, &script.scopes[scope]),
                // SAFETY: the planner pairs each end with a begin.
                Step::End => unsafe { recorder.api().cmd_end_rendering(recorder.commands) },
                Step::Draw(ref draw) => self.record_draw(recorder, &mut state, scene, script, draw)?,
                Step::Blit { source, destination, flip } => {
                    self.textures.images[source].blit(recorder, 0, &self.textures.images[destination], 0, flip);
                }
                Step::Read { readback, from, layout } => self.record_read(recorder, readback, from, layout)?,
                Step::BeginCount { readback } => self.readbacks.begin_count(recorder, readback)?,
                Step::EndCount { readback } => self.readbacks.end_count(recorder, readback),
            }
        }
        self.readbacks.record_host_barrier(recorder);
        Ok(())
    }

    /// Brings the stores up to date, after earlier submits have read them and before this one does.
    fn record_scene(&mut self, recorder: &mut Recorder, scene: &mut Scene) -> Result<()> {
        scene.compact_log(&mut self.move_log())?;
        let (moves, staged) = (scene.renderers.log.length, self.stores.stage(&self.device, &mut self.pool, scene)?);
        recorder.statistics.upload_bytes += staged + (moves * size_of::<Move>()) as u64;
        if moves == 0 && !self.stores.has_work() {
            return Ok(());
        }
        let writing = (S::ALL_TRANSFER | S::COMPUTE_SHADER, A::TRANSFER_WRITE | A::SHADER_WRITE);
        recorder.memory_barrier((S::ALL_COMMANDS, writing.1), writing);
        if self.stores.record_growth(recorder) {
            recorder.memory_barrier(writing, writing);
        }
        self.stores.record_writes(recorder);
        if let Some(log) = self.moves.buffer.as_mut().filter(|_| moves > 0) {
            log.flush(moves * size_of::<Move>())?;
            let buffers =
                [self.stores.descriptor(Store::Transforms, &self.device), Descriptor::storage(log, &self.device)];
            self.compute.record_moves(recorder, &mut self.descriptors, buffers, moves as u32)?;
        }
        recorder.memory_barrier(writing, (S::ALL_COMMANDS, A::MEMORY_READ));
        Ok(())
    }

    fn record_barriers(&self, recorder: &mut Recorder, barriers: &[Barrier]) {
        const AT_ONCE: usize = 16;
        for barriers in barriers.chunks(AT_ONCE) {
            let barriers =
                barriers.iter().map(|barrier| self.textures.images[barrier.texture].barrier(barrier.from, barrier.to));
            recorder.image_barriers(&barriers.collect::<SmallVec<[_; AT_ONCE]>>());
        }
    }

    fn record_read(&mut self, recorder: &Recorder, readback: u32, from: Read, layout: ReadbackLayout) -> Result<()> {
        let (commands, landing) = (recorder.commands, self.readbacks.add_buffer(&mut self.pool, readback, layout)?);
        match from {
            Read::Buffer(buffer) => {
                let (source, region) =
                    (self.stores.raw(Store::Buffer(buffer)), vk::BufferCopy::default().size(layout.size));
                // SAFETY: both buffers hold at least `layout.size` bytes.
                unsafe { recorder.api().cmd_copy_buffer(commands, source, landing, &[region]) }
            }
            Read::Texture { texture, mip, layer } => {
                let (image, source) = (&self.textures.images[texture], vk::ImageLayout::TRANSFER_SRC_OPTIMAL);
                let mut region = image.copy_region(mip, 0);
                region.image_subresource = region.image_subresource.base_array_layer(layer).layer_count(1);
                // SAFETY: the planner checked the mip and the layer, sized the landing, and set the layout.
                unsafe { recorder.api().cmd_copy_image_to_buffer(commands, image.raw, source, landing, &[region]) }
            }
        }
        Ok(())
    }
}
