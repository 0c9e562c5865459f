//! What the device under test has and promises, and the record of the checks that are skipped for want of a feature.

use std::collections::BTreeSet;
use std::fs::OpenOptions;
use std::io::Write;
use std::sync::Mutex;

use scoria::ash::{self, vk};

use super::{Gpu, MAIN, Pass, is_strict};

/// Returns `is_present`. Where that is false, the caller skips a check, so `TEST: FEATURE` is appended, once, to the
/// file that `SCORIA_TEST_SKIPS` names. Call it on the test's own thread, whose name is the test's.
#[must_use]
pub fn has_or_skips(is_present: bool, feature: &str) -> bool {
    static WRITTEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if !is_present && let Some(path) = std::env::var_os("SCORIA_TEST_SKIPS") {
        let line = format!("{}: {feature}\n", std::thread::current().name().expect("a test's thread has a name"));
        if WRITTEN.lock().unwrap().insert(line.clone()) {
            // One write, since other programs append to the same file.
            OpenOptions::new().create(true).append(true).open(path).unwrap().write_all(line.as_bytes()).unwrap();
        }
    }
    is_present
}

impl Gpu {
    /// Whether the context lets the GPU give the count of a draw's commands, which strict mode does not.
    pub fn has_draw_count_or_skips(&self) -> bool {
        !is_strict() && has_or_skips(self.vulkan_device().features.v12.draw_indirect_count != 0, "drawIndirectCount")
    }

    pub fn has_bc_formats_or_skips(&self) -> bool {
        has_or_skips(self.vulkan_device().features.core.texture_compression_bc != 0, "textureCompressionBC")
    }

    pub fn counts_fragments_or_skips(&self) -> bool {
        has_or_skips(self.vulkan_device().features.core.pipeline_statistics_query != 0, "pipelineStatisticsQuery")
    }

    /// Whether a draw of one pixel counts as one fragment. Vulkan lets a device count helper invocations too.
    pub fn counts_fragments_exactly_or_skips(&self) -> bool {
        let material = self.material(Pass::fullscreen("", "fwidth(value.x)"));
        self.canvas(1, 1);
        let count = self.request_fragment_count().unwrap();
        self.record(|cmd| cmd.draw_fullscreen(&material, MAIN));
        self.send();
        has_or_skips(self.fragments(&count) == 1, "fragment counts without helper invocations")
    }

    /// How much farther, in pixels, the device may move a vertex by snapping it than one with 8 bits of sub-pixel
    /// precision. Tolerances are written for 8 bits, which desktop GPUs have; Vulkan promises 4.
    pub fn extra_snapping(&self) -> f32 {
        (0.5_f32.powi(self.properties().0.limits.sub_pixel_precision_bits as i32) - 1.0 / 256.0).max(0.0)
    }

    /// What the driver states of the physical device.
    pub fn properties(&self) -> (vk::PhysicalDeviceProperties, vk::PhysicalDeviceVulkan11Properties<'static>) {
        let (vulkan, mut v11) = (self.vulkan_device(), vk::PhysicalDeviceVulkan11Properties::default());
        let functions = ash::StaticFn { get_instance_proc_addr: vulkan.get_instance_proc_addr.unwrap() };
        let mut query = vk::PhysicalDeviceProperties2::default().push_next(&mut v11);
        // SAFETY: the handles last as long as the context.
        unsafe {
            let instance = ash::Instance::load(&functions, vulkan.instance);
            instance.get_physical_device_properties2(vulkan.physical_device, &mut query);
        }
        (query.properties, v11)
    }
}
