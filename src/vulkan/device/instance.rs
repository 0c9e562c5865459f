//! The Vulkan instance, ours or the host's, and the log that the validation layer writes to.

use std::collections::VecDeque;
use std::ffi::{CStr, c_char, c_void};
use std::ops::Deref;
use std::sync::{Arc, Mutex, OnceLock};

use ash::vk::Handle;
use ash::{ext, ext::debug_utils, khr, vk};

use super::VulkanDevice;
use super::loader::load;
use crate::base::{Result, ensure, lock};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
const MAX_MESSAGES: usize = 1024;

/// The validation layer's warnings and errors, oldest first. It outlives its context, to show what leaked.
#[derive(Clone, Default)]
pub struct Diagnostics(Arc<Mutex<VecDeque<String>>>);

impl Diagnostics {
    /// Takes the oldest message. While 1,024 wait, later ones are dropped.
    pub fn next_message(&self) -> Option<String> {
        lock(&self.0).pop_front()
    }
}

pub(crate) struct Instance {
    raw: ash::Instance,
    messenger: Option<(debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    pub diagnostics: Diagnostics,
    owned: bool,
    /// Keeps the loader in memory.
    pub entry: ash::Entry,
}

impl Instance {
    pub fn new(validation: bool) -> Result<Self> {
        let entry = load()?;
        // SAFETY: the call needs nothing but the loader.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) }?;
        let mut extensions = offered_of(&VulkanDevice::WINDOW_INSTANCE_EXTENSIONS, &offered);
        extensions.extend(offered_of(&[ext::headless_surface::NAME], &offered));
        extensions.extend(
            offered_of(&[debug_utils::NAME], &offered).pop().or(validation.then_some(debug_utils::NAME.as_ptr())),
        );
        // MoltenVK is listed only on request.
        let portability = offered_of(&[khr::portability_enumeration::NAME], &offered).pop();
        let flags = portability.map(|_| vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR).unwrap_or_default();
        extensions.extend(portability);

        let application = vk::ApplicationInfo::default().engine_name(c"Scoria").api_version(VulkanDevice::API_VERSION);
        let layer = validation.then_some(VALIDATION_LAYER.as_ptr());
        let info = vk::InstanceCreateInfo::default().flags(flags).application_info(&application);
        let info = info.enabled_layer_names(layer.as_slice()).enabled_extension_names(&extensions);
        // SAFETY: `info` points only at locals that outlive the call.
        let raw = unsafe { entry.create_instance(&info, None) };
        let error = raw.as_ref().err();
        ensure!(
            error != Some(&vk::Result::ERROR_LAYER_NOT_PRESENT),
            Unsupported,
            "validation needs {VALIDATION_LAYER:?}, which is not installed"
        );
        ensure!(
            error != Some(&vk::Result::ERROR_INCOMPATIBLE_DRIVER),
            Unsupported,
            "no Vulkan driver was found; install one for Vulkan 1.3"
        );

        let mut instance = Self { raw: raw?, messenger: None, diagnostics: Diagnostics::default(), owned: true, entry };
        if validation {
            instance.listen()?;
        }
        Ok(instance)
    }

    /// # Safety
    /// The host's instance is as described, and outlives the result.
    pub unsafe fn adopt(host: &VulkanDevice) -> Result<Self> {
        ensure!(!host.instance.is_null(), InvalidArgument, "the instance is null");
        ensure!(!host.physical_device.is_null(), InvalidArgument, "the physical device is null");
        let (major, minor) = (vk::api_version_major(host.api_version), vk::api_version_minor(host.api_version));
        let is_new_enough = host.api_version >= VulkanDevice::API_VERSION;
        ensure!(is_new_enough, Unsupported, "the instance was created for Vulkan {major}.{minor}, not 1.3");
        // SAFETY: the caller's promise.
        let (entry, raw) = unsafe {
            let entry = match host.get_instance_proc_addr {
                Some(get_instance_proc_addr) => ash::Entry::from_static_fn(ash::StaticFn { get_instance_proc_addr }),
                None => load()?,
            };
            let raw = ash::Instance::load(entry.static_fn(), host.instance);
            (entry, raw)
        };
        let instance = Self { raw, messenger: None, diagnostics: Diagnostics::default(), owned: false, entry };
        ensure!(
            instance.has(c"vkGetPhysicalDeviceFeatures2"),
            Unsupported,
            "the instance lacks Vulkan 1.3's functions"
        );
        Ok(instance)
    }

    /// Keeps one more instance for the rest of the process, so that destroying ours does not unload the driver.
    pub fn keep_driver_loaded(&self) {
        static KEEPER: OnceLock<Option<Instance>> = OnceLock::new();
        if self.owned {
            KEEPER.get_or_init(|| Self::new(false).ok());
        }
    }

    /// Whether a function can be called, which shows whether its version or extension is enabled.
    pub fn has(&self, function: &CStr) -> bool {
        // SAFETY: the instance is live.
        unsafe { self.entry.get_instance_proc_addr(self.raw.handle(), function.as_ptr()) }.is_some()
    }

    fn listen(&mut self) -> Result<()> {
        use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Type};
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Type::VALIDATION | Type::PERFORMANCE)
            .pfn_user_callback(Some(log_message))
            .user_data(Arc::as_ptr(&self.diagnostics.0).cast_mut().cast());
        let utils = debug_utils::Instance::new(&self.entry, &self.raw);
        // SAFETY: the extension is enabled, and `diagnostics` outlives the messenger.
        let messenger = unsafe { utils.create_debug_utils_messenger(&info, None) }?;
        self.messenger = Some((utils, messenger));
        Ok(())
    }
}

/// Those of the `wanted` extensions that are `offered`.
pub(super) fn offered_of(wanted: &[&'static CStr], offered: &[vk::ExtensionProperties]) -> Vec<*const c_char> {
    let is_offered = |name| offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
    wanted.iter().filter(|&&name| is_offered(name)).map(|name| name.as_ptr()).collect()
}

unsafe extern "system" fn log_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    log: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and `log` is the pointer that `listen` gave it.
    let (message, log) = unsafe { ((*data).message_as_c_str(), &*log.cast::<Mutex<VecDeque<String>>>()) };
    let mut log = lock(log);
    if log.len() < MAX_MESSAGES {
        log.push_back(message.unwrap_or_default().to_string_lossy().into());
    }
    vk::FALSE
}

impl Deref for Instance {
    type Target = ash::Instance;

    fn deref(&self) -> &ash::Instance {
        &self.raw
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the device owns the instance, and has been destroyed.
        unsafe {
            if let Some((utils, messenger)) = &self.messenger {
                utils.destroy_debug_utils_messenger(*messenger, None);
            }
            if self.owned {
                self.raw.destroy_instance(None);
            }
        }
    }
}
