//! The variables that child processes get: where the tools are, which Vulkan driver to use, and what to validate.
//!
//! Each constructor installs what its environment refers to.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::city;
use crate::probe::{Device, best_device};
use crate::setup::{Tools, conda, system};

/// The loader's present and former name for the list of drivers to use.
const DRIVER_VARIABLES: [&str; 2] = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"];

/// What the samples take from the system where the pinned tools are not used.
const SAMPLE_PACKAGES: [system::Package; 3] = [system::GLSLC, system::GLFW, system::VULKAN];

/// A Vulkan driver to run on.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Driver {
    /// The pinned, newer lavapipe
    Lavapipe,
    /// The system's older lavapipe
    #[value(alias = "lavapipe-old")]
    Old,
    /// The software driver that comes with Chromium
    #[value(name = "swiftshader")]
    SwiftShader,
    /// The machine's real GPU
    Gpu,
}

impl Driver {
    /// The drivers that tests run on here.
    pub fn all(tools: &Tools) -> Result<Vec<Self>> {
        Ok([Self::Lavapipe, Self::Old].into_iter().chain(Environment::has_gpu(tools)?.then_some(Self::Gpu)).collect())
    }

    /// The value of `SCORIA_TEST_DRIVER`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lavapipe => "lavapipe",
            Self::Old => "lavapipe-old",
            Self::SwiftShader => "swiftshader",
            Self::Gpu => "gpu",
        }
    }
}

/// Changes to the variables that a child inherits; `None` removes one.
#[derive(Default)]
pub struct Environment(BTreeMap<&'static str, Option<OsString>>);

impl Environment {
    /// The values of `strict` that tests run with, and their names.
    pub const MODES: [(bool, &str); 2] = [(false, "normal"), (true, "strict")];

    /// For samples: the user's own driver and tools, else the pinned tools, else the system's packages.
    pub fn for_samples() -> Result<Self> {
        system::require(&[system::COMPILERS])?;
        let inherited = Self::default();
        if SAMPLE_PACKAGES.iter().all(|package| (package.is_present)()) && inherited.has_users_driver()? {
            return Ok(inherited);
        }
        match Tools::install() {
            Ok(tools) => {
                let environment = Self::with_tools(&tools)?;
                if environment.has_users_driver()? {
                    return Ok(environment);
                }
                // The pinned lavapipe cannot present to Wayland, so windows go through XWayland.
                environment.unset("WAYLAND_DISPLAY").set("XDG_SESSION_TYPE", "x11").on_lavapipe(&tools.prefix())
            }
            Err(error) => {
                if conda::manager().is_some() {
                    eprintln!("warning: {error:#}; using the system's packages instead");
                }
                system::require(&SAMPLE_PACKAGES)?;
                if best_device(&inherited)?.is_none() {
                    system::require(&[system::LAVAPIPE])?;
                }
                Ok(inherited)
            }
        }
    }

    /// For benchmarks: the real GPU, else the pinned lavapipe, with no layer forced on.
    pub fn for_benchmarks(tools: &Tools) -> Result<Self> {
        system::require(&[system::COMPILERS])?;
        let environment = Self::with_tools(tools)?.unset("VK_INSTANCE_LAYERS").unset("VK_LOADER_LAYERS_ENABLE");
        if Self::has_gpu(tools)? { Ok(environment) } else { environment.on_lavapipe(&tools.prefix()) }
    }

    /// For tests: one driver, and synchronisation validation for any program that enables the layer.
    pub fn for_tests(tools: &Tools, driver: Driver, strict: bool) -> Result<Self> {
        system::require(&[system::COMPILERS])?;
        let environment = Self::with_tools(tools)?
            .set("VK_LAYER_VALIDATE_SYNC", "1")
            // Without these two the layer misses hazards, among them that between Pre-Z and the GBuffer pass.
            .set("VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC", "1")
            .set("VK_LAYER_SYNCVAL_LOAD_OP_AFTER_STORE_OP_VALIDATION", "1")
            .set("SCORIA_TEST_DRIVER", driver.name());
        let environment = match strict {
            // Lavapipe's new memory is otherwise zero, which a GPU's is not.
            true => environment.set("SCORIA_TEST_STRICT", "1").set("LVP_POISON_MEMORY", "1"),
            false => environment.unset("SCORIA_TEST_STRICT"),
        };
        match driver {
            Driver::Lavapipe => environment.on_lavapipe(&tools.prefix()),
            Driver::Old => {
                system::require(&[system::LAVAPIPE])?;
                environment.on_lavapipe(Path::new("/usr"))
            }
            Driver::SwiftShader => {
                system::require(&[system::SWIFTSHADER])?;
                Ok(environment.on_driver(Path::new(system::SWIFTSHADER_MANIFEST)))
            }
            Driver::Gpu => {
                ensure!(Self::has_gpu(tools)?, "this machine has no GPU with Vulkan 1.3");
                Ok(environment)
            }
        }
    }

    /// Whether the machine has a real GPU with Vulkan 1.3.
    pub fn has_gpu(tools: &Tools) -> Result<bool> {
        Ok(best_device(&Self::with_tools(tools)?)? == Some(Device::Gpu))
    }

    /// A command that runs in this environment, and is looked up on its PATH.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env(city::VARIABLE, city::folder());
        for (name, value) in &self.0 {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command
    }

    /// Whether there is a real GPU, or a working driver that the user has named.
    fn has_users_driver(&self) -> Result<bool> {
        let is_named = DRIVER_VARIABLES.iter().any(|name| env::var_os(name).is_some());
        Ok(best_device(self)?.is_some_and(|device| is_named || device == Device::Gpu))
    }

    fn with_tools(tools: &Tools) -> Result<Self> {
        Self::default()
            .set("SCORIA_TOOLS", tools.prefix())
            // Reflection makes errors that it ignores, and tracing them takes 40 times as long. Panics keep theirs.
            .set("RUST_LIB_BACKTRACE", "0")
            .set("VK_LAYER_PATH", tools.prefix().join("share/vulkan/explicit_layer.d"))
            .prepend("PATH", tools.exposed().join("bin"))?
            .prepend("CPLUS_INCLUDE_PATH", tools.exposed().join("include"))?
            .prepend("LIBRARY_PATH", tools.exposed().join("lib"))?
            // The layer's manifest gives only a file name, by which the system's older layer would load.
            .prepend("LD_LIBRARY_PATH", tools.exposed().join("lib"))
    }

    fn on_lavapipe(self, prefix: &Path) -> Result<Self> {
        Ok(self.on_driver(&system::lavapipe_manifest(prefix)?))
    }

    fn on_driver(self, manifest: &Path) -> Self {
        // Mesa's device-selection layer has nothing to choose from, and complains where there is no desktop.
        let environment = self.set("NODEVICE_SELECT", "1");
        DRIVER_VARIABLES.into_iter().fold(environment, |environment, name| environment.set(name, manifest))
    }

    fn prepend(self, name: &'static str, folder: PathBuf) -> Result<Self> {
        let inherited = env::var_os(name).filter(|value| !value.is_empty());
        let folders = [folder].into_iter().chain(inherited.iter().flat_map(env::split_paths));
        Ok(self.set(name, env::join_paths(folders)?))
    }

    pub fn set(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.0.insert(name, Some(value.into()));
        self
    }

    fn unset(mut self, name: &'static str) -> Self {
        self.0.insert(name, None);
        self
    }
}
