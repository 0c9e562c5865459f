//! Images that the host and Scoria both use: the host's own, imported, and ours, exported.

use std::sync::Arc;

use ash::vk::{self, Handle};

use super::textures::Textures;
use crate::base::{Format, Result, ensure, fail};
use crate::plan::Sharing;
use crate::scene::{Scene, Texture, TextureDesc, TextureInfo};
use crate::shader::TextureKind;
use crate::vulkan::device::{Device, our_format};
use crate::vulkan::memory::Image;

/// A Vulkan image with one sample and optimal tiling, and the layouts in which it changes hands.
#[derive(Clone, Copy, Debug)]
pub struct VulkanImage {
    /// The image.
    pub image: vk::Image,
    /// 2D, cube or array.
    pub kind: TextureKind,
    /// The format that it was created with.
    pub format: vk::Format,
    /// The usage that it was created with. It can be used in just these ways.
    pub usage: vk::ImageUsageFlags,
    /// In texels.
    pub width: u32,
    /// In texels.
    pub height: u32,
    /// The layers of an array. For other kinds it is 1.
    pub layers: u32,
    /// The number of mips.
    pub mips: u32,
    /// The layout in which every submit that uses the image finds it. With `UNDEFINED`, each starts from zero.
    pub entry_layout: vk::ImageLayout,
    /// The layout in which every such submit leaves it.
    pub exit_layout: vk::ImageLayout,
}

impl Default for VulkanImage {
    fn default() -> Self {
        Self {
            image: vk::Image::null(),
            kind: TextureKind::Tex2d,
            format: vk::Format::UNDEFINED,
            usage: vk::ImageUsageFlags::empty(),
            width: 0,
            height: 0,
            layers: 1,
            mips: 1,
            entry_layout: vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
            exit_layout: vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
        }
    }
}

impl VulkanImage {
    /// Checks that the image can be in its layouts.
    pub(crate) fn sharing(&self) -> Result<Sharing> {
        let (entry, exit) = (self.entry_layout, self.exit_layout);
        ensure!(exit != vk::ImageLayout::UNDEFINED, InvalidArgument, "the exit layout cannot be UNDEFINED");
        let can_zero = entry != vk::ImageLayout::UNDEFINED || (self.kind == TextureKind::Tex2d && self.mips <= 1);
        ensure!(can_zero, InvalidArgument, "the entry layout can be UNDEFINED only for a 2D image of one mip");
        self.expect_layout(entry, "entry").and(self.expect_layout(exit, "exit"))?;
        Ok(Sharing { flags: self.usage.as_raw(), entry: entry.as_raw(), exit: exit.as_raw() })
    }

    fn expect_layout(&self, layout: vk::ImageLayout, role: &str) -> Result<()> {
        use vk::{ImageLayout as L, ImageUsageFlags as U};
        let has_stencil = our_format(self.format) == Some(Format::DepthStencil);
        let any_of = match layout {
            L::UNDEFINED | L::GENERAL | L::PRESENT_SRC_KHR => return Ok(()),
            L::COLOR_ATTACHMENT_OPTIMAL => U::COLOR_ATTACHMENT,
            L::DEPTH_STENCIL_ATTACHMENT_OPTIMAL | L::DEPTH_STENCIL_READ_ONLY_OPTIMAL => U::DEPTH_STENCIL_ATTACHMENT,
            L::DEPTH_ATTACHMENT_OPTIMAL | L::DEPTH_READ_ONLY_OPTIMAL if !has_stencil => U::DEPTH_STENCIL_ATTACHMENT,
            L::ATTACHMENT_OPTIMAL => U::COLOR_ATTACHMENT | U::DEPTH_STENCIL_ATTACHMENT,
            L::SHADER_READ_ONLY_OPTIMAL => U::SAMPLED | U::INPUT_ATTACHMENT,
            L::READ_ONLY_OPTIMAL => U::SAMPLED | U::INPUT_ATTACHMENT | U::DEPTH_STENCIL_ATTACHMENT,
            L::TRANSFER_SRC_OPTIMAL => U::TRANSFER_SRC,
            L::TRANSFER_DST_OPTIMAL => U::TRANSFER_DST,
            _ => {
                fail!(InvalidArgument, "the {role} layout, {layout:?}, is none that Scoria takes for {:?}", self.format)
            }
        };
        ensure!(
            self.usage.intersects(any_of),
            InvalidArgument,
            "the {role} layout {layout:?} needs the usage {any_of:?}"
        );
        Ok(())
    }
}

impl Textures {
    /// # Safety
    /// The image is this device's, is as described, and outlives the submits that use it.
    pub unsafe fn import(
        &mut self,
        device: &Arc<Device>,
        scene: &Scene,
        name: &str,
        image: &VulkanImage,
    ) -> Result<(Texture, Sharing)> {
        use vk::ImageUsageFlags as U;
        let &VulkanImage { kind, usage, width, height, layers, mips, .. } = image;
        ensure!(!image.image.is_null(), InvalidArgument, "the image is null");
        let Some(format) = our_format(image.format) else {
            fail!(Unsupported, "Scoria has no format for {:?}", image.format);
        };
        let wrong = if format.is_depth() { U::COLOR_ATTACHMENT } else { U::DEPTH_STENCIL_ATTACHMENT };
        ensure!(!usage.contains(wrong), InvalidArgument, "{:?} cannot have the usage {wrong:?}", image.format);

        let target = usage.intersects(U::COLOR_ATTACHMENT | U::DEPTH_STENCIL_ATTACHMENT | U::TRANSFER_DST);
        let support = device.format_support(image.format)?;
        // With extended usage, an image may have storage that its own format lacks.
        let storage = usage.contains(U::STORAGE) && support.storage;
        let desc =
            TextureDesc { name, kind, format, width, height, layers, mips, target, storage, ..TextureDesc::default() };
        let info = TextureInfo::imported(&desc, &scene.limits, support)?;
        let (sharing, image) = (image.sharing()?, Image::import(device, &info, image)?);
        let texture = Texture::new(&scene.owner, info);
        self.images.insert(texture.index(), image);
        Ok((texture, sharing))
    }

    /// A texture's image, with these layouts or else the default ones.
    pub fn describe(&self, texture: &Texture, sharing: Option<Sharing>) -> VulkanImage {
        let &Image { raw, format, usage, .. } = &self.images[texture.index()];
        let &TextureInfo { kind, width, height, layers, mips, .. } = texture.info();
        let layers = if kind == TextureKind::Cube { 1 } else { layers };
        let mut image =
            VulkanImage { image: raw, kind, format, usage, width, height, layers, mips, ..Default::default() };
        if let Some(Sharing { entry, exit, .. }) = sharing {
            [image.entry_layout, image.exit_layout] = [entry, exit].map(vk::ImageLayout::from_raw);
        }
        image
    }
}
