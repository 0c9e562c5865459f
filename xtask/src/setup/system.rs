//! Installs system packages with apt-get, as root or through passwordless sudo.
//!
//! A package is needed only where what it provides is missing, so other distributions work once that is there.

use std::env::consts::ARCH;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::files;
use crate::process::{Run, is_installed};

/// Something that the system provides.
pub struct Package {
    /// As messages name it.
    pub what: &'static str,
    /// Debian's package.
    pub debian: &'static str,
    /// Whether the machine has it.
    pub is_present: fn() -> bool,
}

/// `cc`, `c++` and `make`.
pub const COMPILERS: Package = Package {
    what: "a C and a C++ compiler (cc and c++), and make",
    debian: "build-essential",
    is_present: || ["cc", "c++", "make"].into_iter().all(is_installed),
};

/// The distribution's CMake, which is enough for the samples.
pub const CMAKE: Package = Package { what: "CMake", debian: "cmake", is_present: || is_installed("cmake") };

/// Git.
pub const GIT: Package = Package { what: "git", debian: "git", is_present: || is_installed("git") };

/// The distribution's shader compiler, which is enough for the samples.
pub const GLSLC: Package =
    Package { what: "the shader compiler glslc", debian: "glslc", is_present: || is_installed("glslc") };

/// The distribution's GLFW, for the C++ samples' windows.
pub const GLFW: Package = Package { what: "GLFW", debian: "libglfw3-dev", is_present: || has_header("GLFW/glfw3.h") };

/// The distribution's Vulkan headers, and its loader to link with.
pub const VULKAN: Package =
    Package { what: "the Vulkan headers", debian: "libvulkan-dev", is_present: || has_header("vulkan/vulkan.h") };

/// The glTF reader of the sample `crowd`.
pub const TINYGLTF: Package =
    Package { what: "TinyGLTF", debian: "libtinygltf-dev", is_present: || has_header("tiny_gltf.h") };

/// Xlib's headers and library.
pub const XLIB: Package = Package { what: "Xlib", debian: "libx11-dev", is_present: || has_header("X11/Xlib.h") };

/// The C++ compiler of [`MINGW`].
pub const MINGW_CPP: &str = "x86_64-w64-mingw32-g++-posix";

/// The C and C++ compilers for Windows.
pub const MINGW: Package = Package {
    what: "the MinGW-w64 cross compilers",
    debian: "g++-mingw-w64-x86-64-posix",
    is_present: || is_installed(MINGW_CPP),
};

/// The distribution's software driver. Debian's package brings the Vulkan loader with it.
pub const LAVAPIPE: Package = Package {
    what: "Mesa's software Vulkan driver, lavapipe",
    debian: "mesa-vulkan-drivers",
    is_present: || lavapipe_manifest(Path::new("/usr")).is_ok(),
};

/// The file that tells the Vulkan loader about [`SWIFTSHADER`].
pub const SWIFTSHADER_MANIFEST: &str = "/usr/lib/chromium/vk_swiftshader_icd.json";

/// A software driver that shares no code with lavapipe.
pub const SWIFTSHADER: Package = Package {
    what: "Chromium's software Vulkan driver, SwiftShader",
    debian: "chromium-common",
    is_present: || Path::new(SWIFTSHADER_MANIFEST).is_file(),
};

/// The file that tells the Vulkan loader about the lavapipe installed under `prefix`.
pub fn lavapipe_manifest(prefix: &Path) -> Result<PathBuf> {
    let folder = prefix.join("share/vulkan/icd.d");
    let candidates = [folder.join(format!("lvp_icd.{ARCH}.json")), folder.join("lvp_icd.json")];
    candidates.into_iter().find(|path| path.is_file()).with_context(|| format!("no lavapipe in {}", folder.display()))
}

/// Whether the C++ compiler finds this header.
fn has_header(name: &str) -> bool {
    let mut compiler = Command::new("c++");
    // Without the definition, GLFW's header would look for OpenGL's.
    compiler
        .args(["-E", "-xc++", "-DGLFW_INCLUDE_NONE", "-include", name, "/dev/null"])
        .output()
        .is_ok_and(|output| output.status.success())
}

/// Installs those of the packages that are missing, or says how to.
pub fn require(packages: &[Package]) -> Result<()> {
    // While another task's apt-get runs, a package may look present before all that it needs is.
    let _lock = files::lock(&files::root().join("out/apt"))?;
    let missing: Vec<_> = packages.iter().filter(|package| !(package.is_present)()).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let (what, names): (Vec<_>, Vec<_>) = missing.iter().map(|package| (package.what, package.debian)).unzip();
    let (what, list) = (what.join(" and "), names.join(" "));

    eprintln!("Installing {list} with apt-get");
    install(&names).with_context(|| format!("please install {what} (on Debian: `sudo apt-get install {list}`)"))?;
    ensure!(missing.iter().all(|package| (package.is_present)()), "installing {list} did not provide {what}");
    Ok(())
}

fn install(names: &[&str]) -> Result<()> {
    // One unreachable source fails the update, though the others may hold all that is needed.
    if let Err(error) = apt_get()?.arg("update").run() {
        eprintln!("warning: {error:#}");
    }
    apt_get()?.args(["install", "--yes", "--no-install-recommends"]).args(names).run()
}

fn apt_get() -> Result<Command> {
    ensure!(is_installed("apt-get"), "there is no apt-get");
    let mut command = if Command::new("id").arg("-u").read()?.trim_ascii() == b"0" {
        Command::new("env")
    } else if Command::new("sudo").args(["-n", "true"]).output().is_ok_and(|output| output.status.success()) {
        let mut sudo = Command::new("sudo");
        sudo.args(["-n", "env"]);
        sudo
    } else {
        bail!("apt-get needs root or passwordless sudo");
    };
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]).stdout(io::stderr());
    Ok(command)
}
