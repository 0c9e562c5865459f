//! A window system that does whatever a test says, in ways that no real one can be made to.
//!
//! It stands in for Vulkan's surface and swapchain functions, over real images. Each thread has its own.

use std::cell::RefCell;
use std::collections::VecDeque;

use scoria::ash::vk::{self, Handle};
use scoria::{VulkanDevice, VulkanImage};

use super::Host;
use super::shim::StandIn;
use crate::support::Gpu;

const STAND_INS: &[StandIn] = &[
    (c"vkGetPhysicalDeviceSurfaceSupportKHR", support as _),
    (c"vkGetPhysicalDeviceSurfaceCapabilitiesKHR", capabilities as _),
    (c"vkGetPhysicalDeviceSurfaceFormatsKHR", formats as _),
    (c"vkGetPhysicalDeviceSurfacePresentModesKHR", modes as _),
    (c"vkCreateSwapchainKHR", create as _),
    (c"vkGetSwapchainImagesKHR", images as _),
    (c"vkAcquireNextImageKHR", acquire as _),
    (c"vkQueuePresentKHR", present as _),
    (c"vkDestroySwapchainKHR", destroy as _),
];

thread_local! {
    static DISPLAY: RefCell<Option<Display>> = const { RefCell::new(None) };
}

pub struct Display {
    /// `None` leaves it to the swapchain, as on Wayland.
    pub size: Option<(u32, u32)>,
    pub formats: Vec<vk::Format>,
    pub modes: Vec<vk::PresentModeKHR>,
    pub can_present: bool,
    pub is_lost: bool,
    /// The size that it takes in the middle of the next swapchain's creation, which then fails.
    pub overtaking_size: Option<(u32, u32)>,
    /// The results of the next acquires and presents. After them, all succeed while the size fits.
    pub acquires: VecDeque<vk::Result>,
    pub presents: VecDeque<vk::Result>,
    /// The texels that were last shown, with red first.
    pub screen: Vec<[u8; 4]>,
    pub mode: vk::PresentModeKHR,
    pub created: u64,
    /// The swapchains that exist, by handle.
    swapchains: Vec<(u64, Vec<VulkanImage>)>,
    /// The semaphore that each image was last presented with.
    semaphores: Vec<(vk::Image, vk::Semaphore)>,
    random: fastrand::Rng,
    host: Host,
}

pub fn display<T>(call: impl FnOnce(&mut Display) -> T) -> T {
    DISPLAY.with_borrow_mut(|display| call(display.as_mut().unwrap()))
}

/// Runs a test with a context whose one surface is 4×2.
pub fn with_display(test: impl FnOnce(&Gpu)) {
    with_window_system(|vulkan| test(&super::adopt(&vulkan)));
}

/// The same, with the device for such a context.
pub fn with_window_system(test: impl FnOnce(VulkanDevice)) {
    let host = Host::new();
    let vulkan = host.with_stand_ins(STAND_INS);
    DISPLAY.set(Some(Display {
        size: Some((4, 2)),
        formats: vec![vk::Format::B8G8R8A8_SRGB],
        modes: vec![vk::PresentModeKHR::FIFO],
        can_present: true,
        is_lost: false,
        overtaking_size: None,
        acquires: VecDeque::new(),
        presents: VecDeque::new(),
        screen: Vec::new(),
        mode: vk::PresentModeKHR::FIFO,
        created: 0,
        swapchains: Vec::new(),
        semaphores: Vec::new(),
        random: fastrand::Rng::with_seed(7),
        host,
    }));
    test(vulkan);
    assert!(DISPLAY.take().unwrap().swapchains.is_empty(), "a swapchain leaked");
}

impl Display {
    fn images(&self, swapchain: vk::SwapchainKHR) -> &[VulkanImage] {
        &self.swapchains.iter().find(|(handle, _)| *handle == swapchain.as_raw()).unwrap().1
    }

    fn outcome(&self, planned: Option<vk::Result>, image: &VulkanImage) -> vk::Result {
        planned.unwrap_or(match self.size {
            _ if self.is_lost => vk::Result::ERROR_SURFACE_LOST_KHR,
            Some(size) if size != (image.width, image.height) => vk::Result::ERROR_OUT_OF_DATE_KHR,
            _ => vk::Result::SUCCESS,
        })
    }
}

fn gives_image(result: vk::Result) -> bool {
    matches!(result, vk::Result::SUCCESS | vk::Result::SUBOPTIMAL_KHR)
}

/// Vulkan's two-call listing.
fn list<T: Copy>(items: &[T], count: &mut u32, out: Option<&mut T>) -> vk::Result {
    *count = items.len() as u32;
    if let Some(out) = out {
        // SAFETY: the second call has room for the count that the first one gave.
        unsafe { std::ptr::copy(items.as_ptr(), out, items.len()) }
    }
    vk::Result::SUCCESS
}

extern "system" fn support(_: vk::PhysicalDevice, _: u32, _: vk::SurfaceKHR, out: &mut vk::Bool32) -> vk::Result {
    *out = display(|display| display.can_present).into();
    vk::Result::SUCCESS
}

extern "system" fn capabilities(
    _: vk::PhysicalDevice,
    _: vk::SurfaceKHR,
    out: &mut vk::SurfaceCapabilitiesKHR,
) -> vk::Result {
    let (size, is_lost) = display(|display| (display.size, display.is_lost));
    let extent = |(width, height)| vk::Extent2D { width, height };
    *out = vk::SurfaceCapabilitiesKHR::default()
        .min_image_count(2)
        .current_extent(extent(size.unwrap_or((u32::MAX, u32::MAX))))
        .min_image_extent(extent(size.unwrap_or((1, 1))))
        .max_image_extent(extent(size.unwrap_or((64, 64))))
        .supported_usage_flags(vk::ImageUsageFlags::TRANSFER_DST);
    if is_lost { vk::Result::ERROR_SURFACE_LOST_KHR } else { vk::Result::SUCCESS }
}

extern "system" fn formats(
    _: vk::PhysicalDevice,
    _: vk::SurfaceKHR,
    count: &mut u32,
    out: Option<&mut vk::SurfaceFormatKHR>,
) -> vk::Result {
    let formats = display(|display| display.formats.clone()).into_iter();
    list(&formats.map(|format| vk::SurfaceFormatKHR::default().format(format)).collect::<Vec<_>>(), count, out)
}

extern "system" fn modes(
    _: vk::PhysicalDevice,
    _: vk::SurfaceKHR,
    count: &mut u32,
    out: Option<&mut vk::PresentModeKHR>,
) -> vk::Result {
    display(|display| list(&display.modes, count, out))
}

extern "system" fn create(
    _: vk::Device,
    info: &vk::SwapchainCreateInfoKHR,
    _: *const (),
    out: &mut vk::SwapchainKHR,
) -> vk::Result {
    if let Some(size) = display(|display| display.overtaking_size.take()) {
        display(|display| display.size = Some(size));
        return vk::Result::ERROR_INITIALIZATION_FAILED;
    }
    display(|display| {
        let (vk::Extent2D { width, height }, usage) =
            (info.image_extent, info.image_usage | vk::ImageUsageFlags::TRANSFER_SRC);
        assert!(
            display.size.is_none_or(|size| size == (width, height)) && display.formats.contains(&info.image_format)
        );
        let exit_layout = vk::ImageLayout::PRESENT_SRC_KHR;
        let image = |_| VulkanImage { exit_layout, ..display.host.image(info.image_format, usage, width, height) };
        let images = (0..info.min_image_count).map(image).collect();
        (display.created, display.mode) = (display.created + 1, info.present_mode);
        display.swapchains.push((display.created, images));
        *out = Handle::from_raw(display.created);
    });
    vk::Result::SUCCESS
}

extern "system" fn images(
    _: vk::Device,
    swapchain: vk::SwapchainKHR,
    count: &mut u32,
    out: Option<&mut vk::Image>,
) -> vk::Result {
    display(|display| list(&display.images(swapchain).iter().map(|image| image.image).collect::<Vec<_>>(), count, out))
}

/// Gives the images in no order, and full of garbage.
extern "system" fn acquire(
    _: vk::Device,
    swapchain: vk::SwapchainKHR,
    timeout: u64,
    semaphore: vk::Semaphore,
    _: vk::Fence,
    out: &mut u32,
) -> vk::Result {
    assert!(timeout < u64::MAX, "a hidden window would hang the host");
    display(|display| {
        *out = display.random.u32(..display.images(swapchain).len() as u32);
        let (planned, image) = (display.acquires.pop_front(), display.images(swapchain)[*out as usize]);
        let result = display.outcome(planned, &image);
        if gives_image(result) {
            display.host.clear(&image, [1.0; 4], &[semaphore]);
        }
        result
    })
}

extern "system" fn present(_: vk::Queue, info: &vk::PresentInfoKHR) -> vk::Result {
    // SAFETY: Scoria presents one image, after one semaphore.
    let (swapchain, index, semaphore) = unsafe { (*info.p_swapchains, *info.p_image_indices, *info.p_wait_semaphores) };
    display(|display| {
        let (planned, image) = (display.presents.pop_front(), display.images(swapchain)[index as usize]);
        let is_shared = display.semaphores.iter().any(|&(other, used)| used == semaphore && other != image.image);
        assert!(!is_shared, "the display may still be waiting on this semaphore, for another image");
        display.semaphores.push((image.image, semaphore));
        let (result, mut texels) = (display.outcome(planned, &image), display.host.read(&image, &[semaphore]));
        if matches!(image.format, vk::Format::B8G8R8A8_SRGB | vk::Format::B8G8R8A8_UNORM) {
            texels.iter_mut().for_each(|texel| texel.swap(0, 2));
        }
        if gives_image(result) {
            display.screen = texels;
        }
        result
    })
}

extern "system" fn destroy(_: vk::Device, swapchain: vk::SwapchainKHR, _: *const ()) {
    display(|display| {
        let images = display.images(swapchain).to_vec();
        display.semaphores.retain(|(used, _)| images.iter().all(|image| image.image != *used));
        display.swapchains.retain(|(handle, _)| *handle != swapchain.as_raw());
    });
}
