//! Images that the host's own Vulkan code uses too.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr::null;

use ash::vk::{self, Handle};

use super::args::{checked, label, returning};
use super::descriptor::{descriptor, descriptor_fields, initialise, write_descriptor};
use super::guard::guard;
use super::handles::*;
use super::host::Resource;
use crate::base::Status;
use crate::shader::TextureKind;
use crate::vulkan::VulkanImage;

/// A Vulkan image with one sample and optimal tiling, and the layouts in which it changes hands.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaVulkanImage {
    /// Set by the initialiser.
    pub size: u32,
    /// The default is 2D.
    pub kind: MaybeUninit<TextureKind>,
    /// Shown in messages.
    pub name: *const c_char,
    /// A VkImage.
    pub image: u64,
    /// The VkFormat that it was created with: one that ScoriaFormat has, with either D24S8 or D32S8.
    pub format: u32,
    /// The VkImageUsageFlags that it was created with. A submit that needs another usage is rejected.
    pub usage: u32,
    /// In texels.
    pub width: u32,
    /// In texels.
    pub height: u32,
    /// The layers of an array. For other kinds it is 1, the default.
    pub layers: u32,
    /// The default is 1.
    pub mips: u32,
    /// The VkImageLayout in which every submit that uses the image finds it. With UNDEFINED, each one starts from zero.
    /// The default is SHADER_READ_ONLY_OPTIMAL.
    pub entry_layout: u32,
    /// The VkImageLayout in which every such submit leaves it. The default is the same.
    pub exit_layout: u32,
}

descriptor_fields!(ScoriaVulkanImage:
    kind, name, image, format, usage, width, height, layers, mips, entry_layout, exit_layout
);

impl Default for ScoriaVulkanImage {
    fn default() -> Self {
        VulkanImage::default().into()
    }
}

impl From<VulkanImage> for ScoriaVulkanImage {
    fn from(image: VulkanImage) -> Self {
        Self {
            size: 0,
            kind: MaybeUninit::new(image.kind),
            name: null(),
            image: image.image.as_raw(),
            format: image.format.as_raw() as u32,
            usage: image.usage.as_raw(),
            width: image.width,
            height: image.height,
            layers: image.layers,
            mips: image.mips,
            entry_layout: image.entry_layout.as_raw() as u32,
            exit_layout: image.exit_layout.as_raw() as u32,
        }
    }
}

fn layout(raw: u32) -> vk::ImageLayout {
    vk::ImageLayout::from_raw(raw as i32)
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_vulkan_image_init(out: *mut ScoriaVulkanImage, size: usize) -> Status {
    initialise(out, size)
}

/// Makes a texture of an image of yours, which belongs to the context's device and queue family. It
/// is a target where its usage lets it be written. Scoria's barriers order it against your earlier and later work on
/// the same queue; other queues take semaphores. End the handle with `scoria_texture_release`.
///
/// The image stays yours. Destroy it only when no material, global or command still names it, and the submits that
/// used it have finished. Fails where its usage does not allow a layout.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_texture_import(
    context: ScoriaContext,
    image: *const ScoriaVulkanImage,
    out: *mut ScoriaTexture,
) -> Status {
    returning(out, || {
        let (host, raw) = (context.host()?, descriptor(image, "image")?);
        let image = VulkanImage {
            image: Handle::from_raw(raw.image),
            kind: checked(raw.kind, "kind")?,
            format: vk::Format::from_raw(raw.format as i32),
            usage: vk::ImageUsageFlags::from_raw(raw.usage),
            width: raw.width,
            height: raw.height,
            layers: raw.layers,
            mips: raw.mips,
            entry_layout: layout(raw.entry_layout),
            exit_layout: layout(raw.exit_layout),
        };
        host.add(host.context.import_texture(&label(raw.name), &image)?)
    })
}

/// Gives a texture's image, say for an editor's viewport. From the next submit on, one that Scoria created is shared
/// like an imported one, with SHADER_READ_ONLY_OPTIMAL as both layouts. The image stays ours, so keep the handle until
/// your work on it has finished. `size` is `sizeof *out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_texture_export(
    texture: ScoriaTexture,
    out: *mut ScoriaVulkanImage,
    size: usize,
) -> Status {
    guard(|| {
        write_descriptor(out, size, ScoriaVulkanImage::default())?;
        write_descriptor(out, size, texture.with(|host, texture| host.context.export_texture(texture))?.into())
    })
}

/// Changes the two VkImageLayouts of an imported or exported texture, from the next submit on. Fails for any other
/// texture, and for a layout that the image's usage does not allow.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_texture_set_layouts(
    texture: ScoriaTexture,
    entry_layout: u32,
    exit_layout: u32,
) -> Status {
    let (entry, exit) = (layout(entry_layout), layout(exit_layout));
    guard(|| texture.with(|host, texture| host.context.set_texture_layouts(texture, entry, exit)))
}
