//! The textures' images, and their first contents.
//!
//! Every image that we create is uploaded or zeroed at the start of the next submit, which leaves it ready to be
//! sampled.

use std::collections::BTreeMap;
use std::sync::Arc;

use ash::vk;

use super::Device;
use super::image::Image;
use super::memory::{Buffer, Place};
use super::recorder::Recorder;
use crate::base::{Result, Slots};
use crate::plan::Usage;
use crate::scene::Texture;

#[derive(Default)]
pub(crate) struct Textures {
    pub(super) images: Slots<Image>,
    /// The images that the next submit fills, each with its data unless it is zeroed.
    pending: BTreeMap<u32, Option<Buffer>>,
    pub(super) target_bytes: u64,
}

impl Textures {
    pub fn create(&mut self, device: &Arc<Device>, texture: &Texture, data: Option<&[u8]>) -> Result<()> {
        let image = Image::new(device, texture.info())?;
        self.target_bytes += image.target_bytes();
        self.images.insert(texture.index(), image);
        self.replace(device, texture, data)
    }

    pub fn replace(&mut self, device: &Arc<Device>, texture: &Texture, data: Option<&[u8]>) -> Result<()> {
        let stage = |data: &[u8]| {
            let mut buffer = Buffer::new(device, data.len() as u64, Place::Host)?;
            buffer.bytes().copy_from_slice(data);
            buffer.flush(data.len()).map(|()| buffer)
        };
        self.pending.insert(texture.index(), data.map(stage).transpose()?);
        Ok(())
    }

    pub(super) fn remove(&mut self, texture: u32) -> Option<Image> {
        self.pending.remove(&texture);
        self.images.remove(texture).inspect(|image| self.target_bytes -= image.target_bytes())
    }

    /// The bytes of each texture that the next submit uploads.
    pub(super) fn pending_sizes(&self) -> impl Iterator<Item = u64> {
        self.pending.values().flatten().map(|data| data.size)
    }

    pub(super) fn has_work(&self) -> bool {
        !self.pending.is_empty()
    }

    pub(super) fn record_uploads(&self, recorder: &mut Recorder) {
        let pending = || self.pending.iter().map(|(&texture, data)| (&self.images[texture], data));
        let anything =
            ((vk::PipelineStageFlags2::ALL_COMMANDS, vk::AccessFlags2::MEMORY_WRITE), vk::ImageLayout::UNDEFINED);
        let mut barriers: Vec<_> = pending()
            .map(|(image, _)| image.mip_barrier(0..image.info.mips, anything, Usage::CopyDestination))
            .collect();
        recorder.image_barriers(&barriers);
        barriers.clear();
        for (image, data) in pending() {
            match data {
                Some(data) => image.upload(recorder, data),
                None => image.zero(recorder),
            }
            let mut last = Usage::CopyDestination;
            if data.is_some() && image.info.given_mips < image.info.mips {
                recorder.image_barriers(&[image.barrier(last, Usage::CopySource)]);
                image.generate_mips(recorder);
                last = Usage::CopySource;
            }
            barriers.push(image.barrier(last, Usage::Sampled));
        }
        recorder.image_barriers(&barriers);
    }

    /// The uploads have reached the queue. Returns their staging buffers.
    pub(super) fn mark_uploaded(&mut self) -> impl Iterator<Item = Buffer> + use<> {
        std::mem::take(&mut self.pending).into_values().flatten()
    }
}
