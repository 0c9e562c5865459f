//! Encodes a frame: the moves, then the culls, then the script's steps.

use ash::vk;
use smallvec::SmallVec;

use super::Gpu;
use super::draws::DrawState;
use super::recorder::Recorder;
use super::recordings::Key;
use crate::base::Result;
use crate::command::ReadbackLayout;
use crate::plan::{Barrier, Read, Scope, Script, Step};
use crate::scene::{Scene, Store};

impl Gpu {
    pub(super) fn encode(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        script: &Script,
        key: Key,
        uniforms: vk::Buffer,
    ) -> Result<()> {
        self.descriptors.begin_recording();
        if let Some(log) = key.moves {
            self.record_moves(recorder, log)?;
        }
        if !script.culls.is_empty() {
            self.record_culls(recorder, key.job, &script.culls, uniforms)?;
        }
        let mut state = DrawState::new(uniforms, key.job.instances_offset());
        for step in &script.steps {
            match *step {
                Step::Barriers(ref range) => self.record_barriers(recorder, &script.barriers[range.clone()]),
                Step::Begin(Scope { size, ref attachments }) => {
                    self.begin_scope(recorder, &mut state, size, &script.attachments[attachments.clone()]);
                }
                // SAFETY: the planner pairs each end with a begin.
                Step::End => unsafe { recorder.api().cmd_end_rendering(recorder.commands) },
                Step::Draw(ref draw) => self.record_draw(recorder, &mut state, scene, script, draw)?,
                Step::Blit { source, destination, flip } => {
                    self.textures.images[source].blit(recorder, 0, &self.textures.images[destination], 0, flip);
                }
                Step::Copy { source, destination } => {
                    self.textures.images[source].copy(recorder, &self.textures.images[destination]);
                }
                Step::Read { readback, from, layout } => self.record_read(recorder, readback, from, layout)?,
                Step::BeginCount { readback } => self.readbacks.begin_count(recorder, readback)?,
                Step::EndCount { readback } => self.readbacks.end_count(recorder, readback),
            }
        }
        self.readbacks.record_host_barrier(recorder);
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
        let format = match from {
            Read::Buffer(_) => vk::Format::UNDEFINED,
            Read::Texture { texture, .. } => self.textures.images[texture].format,
        };
        let (commands, landing) =
            (recorder.commands, self.readbacks.add_buffer(&mut self.pool, readback, layout, format)?);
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
