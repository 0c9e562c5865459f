//! A swapchain, and the semaphores around its images.
//!
//! Each image has a present semaphore of its own, since only getting that image back shows that the wait on it has
//! ended. An acquire semaphore is used again once the submit that waited on it has finished.

use std::sync::Arc;

use ash::vk::Handle;
use ash::{khr, vk};

use super::surface::Surface;
use crate::base::Result;
use crate::vulkan::device::{Device, Owned, semaphore_info};
use crate::vulkan::resources::VulkanImage;

/// In nanoseconds. A compositor may keep every image of a hidden window for as long as it likes.
const ACQUIRE_TIMEOUT: u64 = 1_000_000_000;

pub(crate) struct Swapchain {
    device: Arc<Device>,
    api: khr::swapchain::Device,
    raw: vk::SwapchainKHR,
    pub size: (u32, u32),
    pub vsync: bool,
    /// It should be replaced before the next present.
    pub stale: bool,
    /// Some surfaces find every swapchain suboptimal, so that replacing it would gain nothing.
    was_optimal: bool,
    pub images: Vec<VulkanImage>,
    present_semaphores: Vec<Owned<vk::Semaphore>>,
    /// Each with the timeline value of the submit that waits on it, or `None` until one does.
    acquire_semaphores: Vec<(Owned<vk::Semaphore>, Option<u64>)>,
}

/// An image to fill, between a wait and a signal.
pub(crate) struct Acquired {
    pub image: usize,
    pub wait: u64,
    pub signal: u64,
    semaphore: usize,
}

impl Swapchain {
    /// Replaces `old`, which is gone afterwards whether or not this succeeds. Gives none where a resize overtook it.
    pub fn new(surface: &Surface, vsync: bool, old: Option<Self>) -> Result<Option<Self>> {
        use vk::{CompositeAlphaFlagsKHR as Alpha, SurfaceTransformFlagsKHR as Transform};
        let (device, allowed) = (&surface.device, surface.capabilities()?);
        let (size @ (width, height), format) = (surface.size_within(&allowed)?, surface.swapchain_format);
        let most_images = if allowed.max_image_count == 0 { u32::MAX } else { allowed.max_image_count };
        let is_upright = allowed.supported_transforms.contains(Transform::IDENTITY);
        let alphas = [Alpha::OPAQUE, Alpha::INHERIT, Alpha::PRE_MULTIPLIED, Alpha::POST_MULTIPLIED];
        let alpha = alphas.into_iter().find(|&alpha| allowed.supported_composite_alpha.contains(alpha));
        let usage = vk::ImageUsageFlags::TRANSFER_DST;
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw)
            .min_image_count((allowed.min_image_count + 1).min(most_images))
            .image_format(format)
            .image_extent(vk::Extent2D { width, height })
            .image_array_layers(1)
            .image_usage(usage)
            .pre_transform(if is_upright { Transform::IDENTITY } else { allowed.current_transform })
            .composite_alpha(alpha.unwrap_or(Alpha::OPAQUE))
            .present_mode(surface.present_mode(vsync)?)
            .clipped(true)
            .old_swapchain(old.as_ref().map(|old| old.raw).unwrap_or_default());

        let api = khr::swapchain::Device::new(&device.instance, device.api());
        // SAFETY: the surface allows all of this, and its window's lock guards it and the old swapchain.
        let raw = match device.loss.note(unsafe { api.create_swapchain(&info, None) }) {
            Err(lost @ vk::Result::ERROR_DEVICE_LOST) => return Err(lost.into()),
            // Drivers differ in which error they give for that.
            Err(error) if error == vk::Result::ERROR_OUT_OF_DATE_KHR || surface.size()? != size => return Ok(None),
            raw => raw?,
        };
        let (device, (images, present_semaphores, acquire_semaphores)) = (device.clone(), Default::default());
        let (stale, was_optimal) = (false, false);
        let mut new =
            Self { device, api, raw, size, vsync, stale, was_optimal, images, present_semaphores, acquire_semaphores };
        let (entry_layout, exit_layout) = (vk::ImageLayout::UNDEFINED, vk::ImageLayout::PRESENT_SRC_KHR);
        // SAFETY: the swapchain is live.
        for image in unsafe { new.api.get_swapchain_images(raw) }? {
            new.images.push(VulkanImage {
                image,
                format,
                usage,
                width,
                height,
                entry_layout,
                exit_layout,
                ..Default::default()
            });
            new.present_semaphores.push(semaphore(&new.device)?);
        }
        Ok(Some(new))
    }

    /// Waits for an image. There is none where the swapchain is out of date, or where the wait timed out.
    pub fn acquire(&mut self) -> Result<Option<Acquired>> {
        let latest = self.latest_submit();
        let completed = self.device.poll(latest)?;
        let spare = self.acquire_semaphores.iter().position(|(_, value)| value.is_some_and(|value| value <= completed));
        if spare.is_none() {
            self.acquire_semaphores.push((semaphore(&self.device)?, Some(0)));
        }
        let semaphore = spare.unwrap_or(self.acquire_semaphores.len() - 1);
        let wait = *self.acquire_semaphores[semaphore].0;

        // SAFETY: the semaphore is unsignalled with nothing pending, and we hold none of the images.
        let result = unsafe { self.api.acquire_next_image(self.raw, ACQUIRE_TIMEOUT, wait, vk::Fence::null()) };
        match self.device.loss.note(result) {
            Ok((image, suboptimal)) => {
                self.stale |= suboptimal && self.was_optimal;
                self.acquire_semaphores[semaphore].1 = None;
                let (image, wait) = (image as usize, wait.as_raw());
                Ok(Some(Acquired { image, wait, signal: self.present_semaphores[image].as_raw(), semaphore }))
            }
            // It is our own frames that are slow, and not the window that is hidden.
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) if completed < latest => {
                self.device.wait(latest)?;
                self.acquire()
            }
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => Ok(None),
            Err(error) => self.give_up(error).map(|()| None),
        }
    }

    /// Presents an image that the submit with this timeline value fills. Says whether it will be shown.
    pub fn present(&mut self, acquired: Acquired, submit: u64) -> Result<bool> {
        self.acquire_semaphores[acquired.semaphore].1 = Some(submit);
        let (waits, swapchains, images) =
            ([*self.present_semaphores[acquired.image]], [self.raw], [acquired.image as u32]);
        let info = vk::PresentInfoKHR::default().wait_semaphores(&waits).swapchains(&swapchains).image_indices(&images);
        // SAFETY: the submit signals the semaphore and leaves the image ready to present, and the queue is locked.
        let result = unsafe { self.api.queue_present(self.device.queue.lock().raw(), &info) };
        match self.device.loss.note(result) {
            Ok(suboptimal) => {
                self.stale |= suboptimal && self.was_optimal;
                self.was_optimal |= !suboptimal;
                Ok(true)
            }
            Err(error) => self.give_up(error).map(|()| false),
        }
    }

    /// A new swapchain cures being out of date. Any other error is the caller's.
    fn give_up(&mut self, error: vk::Result) -> Result<()> {
        self.stale = true;
        if error == vk::Result::ERROR_OUT_OF_DATE_KHR { Ok(()) } else { Err(error.into()) }
    }

    fn latest_submit(&self) -> u64 {
        self.acquire_semaphores.iter().filter_map(|(_, value)| *value).max().unwrap_or(0)
    }
}

fn semaphore(device: &Arc<Device>) -> Result<Owned<vk::Semaphore>> {
    // SAFETY: a binary semaphore needs nothing.
    Owned::new(device, |api| unsafe { api.create_semaphore(&vk::SemaphoreCreateInfo::default(), None) })
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        self.device.outlast(self.latest_submit());
        let unwaited = self.acquire_semaphores.iter().filter(|(_, value)| value.is_none());
        let waits: Vec<_> = unwaited.map(|(semaphore, _)| semaphore_info(&(semaphore.as_raw(), 0))).collect();
        let submit = (!waits.is_empty()).then(|| vk::SubmitInfo2::default().wait_semaphore_infos(&waits));
        let (queue, loss) = (self.device.queue.lock(), &self.device.loss);
        // SAFETY: the queue is locked. Once it is idle, nothing waits on the semaphores or uses the images.
        unsafe {
            loss.insist(|| self.device.api().queue_submit2(queue.raw(), submit.as_slice(), vk::Fence::null()));
            loss.insist(|| self.device.api().queue_wait_idle(queue.raw()));
            self.api.destroy_swapchain(self.raw, None);
        }
    }
}
