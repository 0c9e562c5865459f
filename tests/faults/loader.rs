//! Puts the layer under every context of this process, with no help from the library.
//!
//! The dynamic linker finds a library that is already loaded before it searches for one. So a stand-in with the
//! Vulkan loader's name is loaded first, and the real one after it, by its path. xtask builds it from `loader.c`.

use std::ffi::{CString, c_char, c_int, c_void};
use std::sync::Once;

use scoria::ash::{self, vk};

use crate::layer;

const RTLD_NOW: c_int = 2;

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
}

/// It must come before the process's first context.
pub fn install() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let variable = |name| std::env::var(name).expect("run the tests through `cargo xtask exec`");
        let (stand_in, real) = (variable("SCORIA_TEST_LOADER"), variable("SCORIA_TOOLS") + "/lib/libvulkan.so.1");
        // SAFETY: neither library is ever unloaded, and `lookup` has this type.
        unsafe {
            let library = dlopen(CString::new(&*stand_in).unwrap().as_ptr(), RTLD_NOW);
            assert!(!library.is_null(), "{stand_in} does not load");
            let real = Box::leak(Box::new(ash::Entry::load_from(real).unwrap()));
            let lookup: *mut vk::PFN_vkGetInstanceProcAddr = dlsym(library, c"lookup".as_ptr()).cast();
            *lookup = layer::over(real.static_fn().get_instance_proc_addr);
        }
    });
}
