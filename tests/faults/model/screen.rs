//! A window of the model's context, on a surface that needs no display.

use std::mem::{MaybeUninit, transmute};
use std::ptr::null;

use scoria::ash::vk::{self, Handle};
use scoria::ash::{self, ext, khr};
use scoria::ffi::*;
use scoria::{Result, Status};

use super::Model;
use crate::c_abi::defaults;
use crate::support::assert_fails;

/// The frames between two changes of size, and between two windows.
const RESIZE_PERIOD: usize = 8;
const REOPEN_PERIOD: usize = 128;

/// Drop it before its model.
pub struct Screen {
    window: ScoriaWindow,
    surface: vk::SurfaceKHR,
    surfaces: khr::surface::Instance,
    size: (u32, u32),
}

impl Screen {
    pub fn new(model: &Model) -> Self {
        let mut vulkan = defaults(scoria_vulkan_device_init);
        call!(scoria_context_vulkan_device(model.context, &mut vulkan, size_of::<ScoriaVulkanDevice>()));
        // SAFETY: the handles are the context's, whose instance has these extensions.
        let (surface, surfaces) = unsafe {
            let lookup = vulkan.get_instance_proc_addr.unwrap();
            let get_instance_proc_addr = transmute::<unsafe extern "C" fn(), vk::PFN_vkGetInstanceProcAddr>(lookup);
            let entry = ash::Entry::from_static_fn(ash::StaticFn { get_instance_proc_addr });
            let instance = ash::Instance::load(entry.static_fn(), Handle::from_raw(vulkan.instance as u64));
            let headless = ext::headless_surface::Instance::new(&entry, &instance);
            let surface = headless.create_headless_surface(&Default::default(), None).unwrap();
            (surface, khr::surface::Instance::new(&entry, &instance))
        };
        Self { window: open(model, surface), surface, surfaces, size: (0, 0) }
    }

    /// Has the model draw the frame with this number, and shows it. Now and then the window is resized, minimised, or
    /// closed and opened again.
    pub fn show_frame(&mut self, model: &mut Model, number: usize) -> Result<()> {
        if number.is_multiple_of(REOPEN_PERIOD) {
            call!(scoria_window_destroy(self.window));
            self.window = open(model, self.surface);
        }
        if number.is_multiple_of(RESIZE_PERIOD) {
            let mut rng = fastrand::Rng::with_seed(number as u64);
            self.size = (rng.u32(1..100), if rng.u8(..8) == 0 { 0 } else { rng.u32(1..100) });
            call!(scoria_window_resize(self.window, self.size.0, self.size.1));
        }
        let back_buffer = try_get!(scoria_window_back_buffer(self.window));
        if self.size.1 == 0 {
            assert_fails(back_buffer, Status::NotPresentable, "");
            return model.take("frame", Model::frame);
        }
        let ScoriaBackBuffer { texture, width, height } = back_buffer?;
        assert_eq!((width, height), self.size);
        model.record(|cmd| {
            try_call!(scoria_cmd_set_targets(cmd, &texture, 1, null()))?;
            try_call!(scoria_cmd_clear(cmd, SCORIA_CLEAR_COLOR, [1.0; 4].as_ptr(), 0.0, 0))
        })?;
        model.take("frame", Model::frame)?;
        try_call!(scoria_window_present(self.window))
    }
}

fn open(model: &Model, surface: vk::SurfaceKHR) -> ScoriaWindow {
    let mut desc = defaults(scoria_window_desc_init);
    (desc.system, desc.window) = (MaybeUninit::new(ScoriaWindowSystem::Vulkan), surface.as_raw());
    (desc.width, desc.height) = (1, 1);
    get!(scoria_window_create(model.context, &desc))
}

impl Drop for Screen {
    fn drop(&mut self) {
        call!(scoria_window_destroy(self.window));
        // SAFETY: the window has let go of it.
        unsafe { self.surfaces.destroy_surface(self.surface, None) }
    }
}
