//! Working beside the host's own Vulkan code: one device, one queue, shared images and semaphores.
//!
//! Scoria never destroys what it did not create.

use ash::vk::{self, Handle};

use super::{Context, ContextDesc, State};
use crate::base::{Result, ensure, lock};
use crate::scene::Texture;
use crate::vulkan::{Device, VulkanDevice, VulkanImage};

impl Context {
    /// Creates a context on the host's device. Fails where that lacks a feature that Scoria needs, and names it.
    ///
    /// # Safety
    /// The device is as described, and outlives the context and its windows. The host uses the queue only inside
    /// [`Self::with_queue`], or while no thread submits, presents or drops a window.
    pub unsafe fn adopt(desc: &ContextDesc, host: &VulkanDevice) -> Result<Self> {
        ensure!(
            desc.device_name.is_empty(),
            InvalidArgument,
            "a device name was given together with the host's device"
        );
        ensure!(
            !desc.validation,
            InvalidArgument,
            "validation cannot be turned on for the host's instance; the host does that"
        );
        // SAFETY: the caller's promise.
        let adopt = || unsafe { Device::adopt(host, desc.strict) };
        Self::on(desc, || adopt().map_err(|error| error.within("the host's device")))
    }

    /// The context's Vulkan handles, with the features that Scoria uses. They last as long as the context.
    pub fn vulkan_device(&self) -> VulkanDevice {
        self.device.describe()
    }

    /// The timeline semaphore that every submit signals, and the value of the last one. The host may wait on it.
    pub fn vulkan_timeline(&self) -> Result<(vk::Semaphore, u64)> {
        Ok((self.device.timeline(), self.state()?.gpu.queue.submitted))
    }

    /// Lets `call` use the queue. Meanwhile, other threads' submits and presents wait.
    pub fn with_queue<T>(&self, call: impl FnOnce(vk::Queue) -> T) -> Result<T> {
        struct Held<'a>(&'a Device);

        impl Drop for Held<'_> {
            fn drop(&mut self) {
                self.0.queue.release().expect("this thread holds the queue");
            }
        }

        let _held = self.device.queue.hold().map(|()| Held(&self.device))?;
        Ok(call(self.vulkan_device().queue))
    }

    /// Makes a texture of the host's image. It is a target where its usage lets it be written.
    ///
    /// Scoria's barriers order it against the host's earlier and later work on the same queue.
    ///
    /// # Safety
    /// The image is as described, and belongs to the context's device and queue family. It outlives the submits that
    /// use it.
    pub unsafe fn import_texture(&self, name: &str, image: &VulkanImage) -> Result<Texture> {
        // SAFETY: the caller's promise.
        unsafe { self.state_for_creating()?.import(name, image) }
    }

    /// Gives a texture's image. From the next submit on, one that Scoria created is shared like an imported one, with
    /// `SHADER_READ_ONLY_OPTIMAL` as both layouts. Keep the texture until the host's work on it has finished.
    pub fn export_texture(&self, texture: &Texture) -> Result<VulkanImage> {
        self.share(texture, None)
    }

    /// Changes the layouts of an imported or exported texture, from the next submit on.
    ///
    /// # Safety
    /// Every later submit that uses the image finds it in `entry`.
    pub unsafe fn set_texture_layouts(
        &self,
        texture: &Texture,
        entry: vk::ImageLayout,
        exit: vk::ImageLayout,
    ) -> Result<()> {
        self.share(texture, Some((entry, exit))).map(drop)
    }

    fn share(&self, texture: &Texture, layouts: Option<(vk::ImageLayout, vk::ImageLayout)>) -> Result<VulkanImage> {
        texture.expect_owner(&self.owner)?;
        ensure!(texture.info().samples == 1, InvalidArgument, "{texture:?} is multisampled; share what it resolves to");
        let mut state = self.state()?;
        let sharing = state.planner.passes.hazards.sharing(texture.index());
        let mut image = state.gpu.resources.textures.describe(texture, sharing);
        if let Some(layouts) = layouts {
            ensure!(sharing.is_some(), InvalidArgument, "{texture:?} is neither imported nor exported");
            (image.entry_layout, image.exit_layout) = layouts;
        }
        state
            .planner
            .passes
            .hazards
            .share(texture, image.sharing().map_err(|error| error.within(format_args!("{texture:?}")))?);
        state.scene.materials.export(texture);
        Ok(image)
    }

    /// Makes all of the next submit wait for a semaphore; `value` is for a timeline. A rejected submit does not wait.
    ///
    /// # Safety
    /// The semaphore is the device's, outlives the submit, and gets its signal as Vulkan requires.
    pub unsafe fn wait_semaphore(&self, semaphore: vk::Semaphore, value: u64) -> Result<()> {
        lock(&self.stream).waits.add(self.foreign(semaphore)?, value)
    }

    /// Makes the next submit signal a semaphore at its end; `value` is for a timeline. A rejected submit does not.
    ///
    /// # Safety
    /// The semaphore is the device's, outlives the submit, and may be signalled then.
    pub unsafe fn signal_semaphore(&self, semaphore: vk::Semaphore, value: u64) -> Result<()> {
        lock(&self.stream).signals.add(self.foreign(semaphore)?, value)
    }

    fn foreign(&self, semaphore: vk::Semaphore) -> Result<u64> {
        ensure!(semaphore != self.device.timeline(), InvalidArgument, "the semaphore is the context's own timeline");
        Ok(semaphore.as_raw())
    }
}

impl State {
    /// # Safety
    /// As for [`Context::import_texture`].
    pub(super) unsafe fn import(&mut self, name: &str, image: &VulkanImage) -> Result<Texture> {
        // SAFETY: the caller's promise.
        let imported = unsafe { self.gpu.resources.textures.import(&self.gpu.device, &self.scene, name, image) };
        let (texture, sharing) = imported.map_err(|error| error.within(format_args!("texture {name:?}")))?;
        self.planner.passes.hazards.share(&texture, sharing);
        Ok(texture)
    }
}
