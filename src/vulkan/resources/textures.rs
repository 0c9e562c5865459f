//! The textures' images, and their first contents.
//!
//! Every image that we create is uploaded or zeroed at the start of the next submit, which leaves it ready to be
//! sampled.

use std::collections::BTreeMap;
use std::sync::Arc;

use ash::vk;

use super::mips::MipGenerator;
use crate::base::{Result, Slots};
use crate::plan::{Script, Usage};
use crate::scene::{Texture, TextureInfo};
use crate::vulkan::device::Device;
use crate::vulkan::encoder::Recorder;
use crate::vulkan::memory::{Buffer, Image};
use crate::vulkan::pipelines::Descriptors;

#[derive(Default)]
pub(crate) struct Textures {
    pub images: Slots<Image>,
    /// The images that the next submit fills, each with its data unless it is zeroed.
    pending: BTreeMap<u32, Option<Buffer>>,
    pub target_bytes: u64,
}

/// A texture's data, where the GPU can read it. Like a new image it takes no lock to make, so a thread that loads
/// textures holds up no frame.
pub(crate) struct TextureData(Buffer);

impl TextureData {
    pub fn new(device: &Arc<Device>, data: &[u8]) -> Result<Self> {
        Buffer::holding(device, data).map(Self)
    }
}

pub(crate) struct NewImage(Image, Option<TextureData>);

impl NewImage {
    pub fn new(device: &Arc<Device>, info: &TextureInfo, data: Option<&[u8]>) -> Result<Self> {
        let image = Image::new(device, info)?;
        device.name(image.raw, &info.name)?;
        Ok(Self(image, data.map(|data| TextureData::new(device, data)).transpose()?))
    }
}

impl Textures {
    pub fn add(&mut self, texture: &Texture, NewImage(image, data): NewImage) {
        self.target_bytes += image.target_bytes();
        self.images.insert(texture.index(), image);
        self.replace(texture, data);
    }

    pub fn info(&self, texture: u32) -> &TextureInfo {
        &self.images[texture].info
    }

    pub fn replace(&mut self, texture: &Texture, data: Option<TextureData>) {
        self.pending.insert(texture.index(), data.map(|data| data.0));
    }

    pub fn remove(&mut self, texture: u32) -> Option<Image> {
        self.pending.remove(&texture);
        self.images.remove(texture).inspect(|image| self.target_bytes -= image.target_bytes())
    }

    /// Names each pooled image after the temporary target that it first stands for.
    pub fn name_temporaries(&mut self, device: &Device, script: &Script) -> Result<()> {
        for temporary in &script.temporaries {
            let image = &mut self.images[temporary.texture];
            if !std::mem::replace(&mut image.is_renamed, true) {
                device.name(image.raw, temporary.name.name())?;
            }
        }
        Ok(())
    }

    /// The bytes of each texture that the next submit uploads.
    pub fn pending_sizes(&self) -> impl Iterator<Item = u64> {
        self.pending.values().flatten().map(|data| data.size)
    }

    pub fn has_work(&self) -> bool {
        !self.pending.is_empty()
    }

    pub fn record_uploads(
        &self,
        recorder: &mut Recorder,
        mips: &mut MipGenerator,
        descriptors: &mut Descriptors,
    ) -> Result<()> {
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
                mips.generate(recorder, descriptors, image)?;
                last = Usage::CopySource;
            }
            barriers.push(image.barrier(last, Usage::Sampled));
        }
        recorder.image_barriers(&barriers);
        Ok(())
    }

    /// The uploads have reached the queue. Returns their staging buffers.
    pub fn mark_uploaded(&mut self) -> impl Iterator<Item = Buffer> + use<> {
        std::mem::take(&mut self.pending).into_values().flatten()
    }
}
