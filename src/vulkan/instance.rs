//! The Vulkan instance, and the log that the validation layer writes to.

use std::collections::VecDeque;
use std::ffi::{CStr, c_void};
use std::ops::Deref;
use std::sync::{Arc, Mutex};

use ash::{ext::debug_utils, vk};

use crate::base::{Result, ensure, fail, lock};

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
    /// Keeps the loader in memory.
    _entry: ash::Entry,
}

impl Instance {
    pub fn new(validation: bool) -> Result<Self> {
        // SAFETY: the system's Vulkan loader is trusted, and `_entry` outlives everything loaded from it.
        let entry = match unsafe { ash::Entry::load() } {
            Ok(entry) => entry,
            Err(error) => fail!(Unsupported, "the Vulkan loader is missing ({error}); install a Vulkan 1.3 driver"),
        };
        let application = vk::ApplicationInfo::default().engine_name(c"Scoria").api_version(vk::API_VERSION_1_3);
        let (layers, extensions) = ([VALIDATION_LAYER.as_ptr()], [debug_utils::NAME.as_ptr()]);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        if validation {
            info = info.enabled_layer_names(&layers).enabled_extension_names(&extensions);
        }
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

        let mut instance = Self { raw: raw?, messenger: None, diagnostics: Diagnostics::default(), _entry: entry };
        if validation {
            instance.listen()?;
        }
        Ok(instance)
    }

    fn listen(&mut self) -> Result<()> {
        use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Type};
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Type::VALIDATION | Type::PERFORMANCE)
            .pfn_user_callback(Some(log_message))
            .user_data(Arc::as_ptr(&self.diagnostics.0).cast_mut().cast());
        let utils = debug_utils::Instance::new(&self._entry, &self.raw);
        // SAFETY: the extension is enabled, and `diagnostics` outlives the messenger.
        let messenger = unsafe { utils.create_debug_utils_messenger(&info, None) }?;
        self.messenger = Some((utils, messenger));
        Ok(())
    }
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
            self.raw.destroy_instance(None);
        }
    }
}
