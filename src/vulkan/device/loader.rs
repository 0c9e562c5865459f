//! Finds the system's Vulkan loader.

use crate::base::{Result, fail};

/// Where macOS may have a loader. With an empty folder the dynamic linker searches, but it looks in neither the
/// application's bundle, the Vulkan SDK's folder nor Homebrew's.
const MACOS_FOLDERS: [&str; 4] = ["", "@executable_path/../Frameworks/", "/usr/local/lib/", "/opt/homebrew/lib/"];
/// MoltenVK can stand in for the loader, but then there are no layers, so it comes last.
const MACOS_LIBRARIES: [&[&str]; 2] = [&["libvulkan.dylib", "libvulkan.1.dylib"], &["libMoltenVK.dylib"]];

pub(super) fn load() -> Result<ash::Entry> {
    // SAFETY: the system's Vulkan loader is trusted, and an instance's entry outlives everything loaded from it.
    let loaded = unsafe {
        if cfg!(target_os = "macos") { search_macos(|path| ash::Entry::load_from(path)) } else { ash::Entry::load() }
    };
    match loaded {
        Ok(entry) => Ok(entry),
        Err(error) => fail!(Unsupported, "the Vulkan loader is missing ({error}); install a Vulkan 1.3 driver"),
    }
}

/// The first library that opens, or else the error for the loader's usual name.
fn search_macos<T, E>(open: impl Fn(&str) -> Result<T, E>) -> Result<T, E> {
    let in_folders = |names: &'static [&str]| {
        MACOS_FOLDERS.into_iter().flat_map(move |folder| names.iter().map(move |name| format!("{folder}{name}")))
    };
    let mut attempts = MACOS_LIBRARIES.into_iter().flat_map(in_folders).map(|path| open(&path));
    attempts.next().expect("there are several").or_else(|error| attempts.flatten().next().ok_or(error))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find_among(files: &[&str]) -> Result<String, String> {
        search_macos(|path| if files.contains(&path) { Ok(path.to_owned()) } else { Err(format!("no {path}")) })
    }

    #[test]
    fn on_macos_each_usual_installation_is_found_and_any_loader_before_moltenvk_alone() {
        let best_first = [
            "libvulkan.dylib",
            "@executable_path/../Frameworks/libvulkan.1.dylib",
            "/usr/local/lib/libvulkan.1.dylib",
            "/opt/homebrew/lib/libvulkan.1.dylib",
            "libMoltenVK.dylib",
            "@executable_path/../Frameworks/libMoltenVK.dylib",
            "/opt/homebrew/lib/libMoltenVK.dylib",
        ];
        for first in 0..best_first.len() {
            assert_eq!(find_among(&best_first[first..]).as_deref(), Ok(best_first[first]));
        }
        assert_eq!(find_among(&[]), Err("no libvulkan.dylib".into()));
    }
}
