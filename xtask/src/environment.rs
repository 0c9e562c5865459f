//! The variables that child processes get: where the tools are, which Vulkan driver to use, and what to validate.
//!
//! Each constructor installs what its environment refers to.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::city::{self, City};
use crate::probe::{DRIVER_VARIABLES, Device, best_device};
use crate::setup::{Tools, conda, system};
use crate::stand_in;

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
        Ok([Self::Lavapipe, Self::Old, Self::SwiftShader]
            .into_iter()
            .chain(Environment::has_gpu(tools)?.then_some(Self::Gpu))
            .collect())
    }

    /// As options, steps and folders name it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lavapipe => "lavapipe",
            Self::Old => "lavapipe-old",
            Self::SwiftShader => "swiftshader",
            Self::Gpu => "gpu",
        }
    }
}

/// What children get.
#[derive(Clone, Default)]
pub struct Environment {
    /// Changes to the variables that they inherit; `None` removes one.
    variables: BTreeMap<&'static str, Option<OsString>>,
    /// The pinned tools' headers. No variable names them, or cargo would rebuild its C++ whenever that came or went.
    pub headers: Option<PathBuf>,
    /// When they are stopped.
    deadline: Option<Instant>,
}

impl Environment {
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
        let environment = Self::with_tools(tools)?.without_layers();
        if Self::has_gpu(tools)? { Ok(environment) } else { environment.on_lavapipe(&tools.prefix()) }
    }

    /// For tests: one driver, and synchronisation validation for any program that enables the layer.
    pub fn for_tests(tools: &Tools, driver: Driver, strict: bool) -> Result<Self> {
        system::require(&[system::COMPILERS])?;
        let environment = Self::with_tools(tools)?.testing(stand_in::loader()?);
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
                // It looks for a Wayland display there, and complains where the variable is not set.
                let runtime_folder = env::var_os("XDG_RUNTIME_DIR").unwrap_or(env::temp_dir().into());
                Ok(environment
                    .set("XDG_RUNTIME_DIR", runtime_folder)
                    .on_driver(Path::new(system::SWIFTSHADER_MANIFEST)))
            }
            Driver::Gpu => {
                ensure!(Self::has_gpu(tools)?, "this machine has no GPU with Vulkan 1.3");
                Ok(environment)
            }
        }
    }

    /// The same, with what any test needs: the layer's settings, and the path of the loader's stand-in.
    pub fn testing(self, stand_in_loader: PathBuf) -> Self {
        self.set("VK_LAYER_VALIDATE_SYNC", "1")
            // Without these two the layer misses hazards, among them that between Pre-Z and the GBuffer pass.
            .set("VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC", "1")
            .set("VK_LAYER_SYNCVAL_LOAD_OP_AFTER_STORE_OP_VALIDATION", "1")
            .set("SCORIA_TEST_LOADER", stand_in_loader)
    }

    /// The same, with no layer forced on.
    pub fn without_layers(self) -> Self {
        self.unset("VK_INSTANCE_LAYERS").unset("VK_LOADER_LAYERS_ENABLE")
    }

    /// The same, where a command is killed if it still runs at this time.
    pub fn until(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    /// Whether that time has come.
    pub fn is_out_of_time(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Whether the machine has a real GPU with Vulkan 1.3.
    pub fn has_gpu(tools: &Tools) -> Result<bool> {
        Ok(best_device(&Self::with_tools(tools)?)? > Some(Device::Software))
    }

    /// A command that runs in this environment, and is looked up on its PATH.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(if self.deadline.is_some() { "timeout".as_ref() } else { program.as_ref() });
        if let Some(deadline) = self.deadline {
            // To `timeout`, 0 means no limit.
            let seconds = deadline.saturating_duration_since(Instant::now()).as_secs_f64().max(0.001);
            command.args(["--signal=KILL", &seconds.to_string()]).arg(program);
        }
        command.env(city::VARIABLE, City::current().folder);
        for (name, value) in &self.variables {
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
        Ok(best_device(self)?.is_some_and(|device| is_named || device > Device::Software))
    }

    fn with_tools(tools: &Tools) -> Result<Self> {
        Self::with_tools_in(&tools.prefix(), &tools.exposed())
    }

    /// With the pinned tools in `prefix`, and those that go on search paths in `exposed`.
    pub fn with_tools_in(prefix: &Path, exposed: &Path) -> Result<Self> {
        Self { headers: Some(exposed.join("include")), ..Self::default() }
            .set("SCORIA_TOOLS", prefix)
            // Reflection makes errors that it ignores, and tracing them takes 40 times as long. Panics keep theirs.
            .set("RUST_LIB_BACKTRACE", "0")
            .set("VK_LAYER_PATH", prefix.join("share/vulkan/explicit_layer.d"))
            .prepend("PATH", exposed.join("bin"))?
            .prepend("LIBRARY_PATH", exposed.join("lib"))?
            // The layer's manifest gives only a file name, by which the system's older layer would load.
            .prepend("LD_LIBRARY_PATH", exposed.join("lib"))
    }

    fn on_lavapipe(self, prefix: &Path) -> Result<Self> {
        Ok(self.on_driver(&system::lavapipe_manifest(prefix)?))
    }

    /// The same, with no driver but that of this manifest.
    pub fn on_driver(self, manifest: &Path) -> Self {
        // Mesa's device-selection layer has nothing to choose from, and complains where there is no desktop.
        let environment = self.set("NODEVICE_SELECT", "1");
        DRIVER_VARIABLES.into_iter().fold(environment, |environment, name| environment.set(name, manifest))
    }

    fn prepend(self, name: &'static str, folder: PathBuf) -> Result<Self> {
        let inherited = env::var_os(name).filter(|value| !value.is_empty());
        let folders = [folder].into_iter().chain(inherited.iter().flat_map(env::split_paths));
        Ok(self.set(name, env::join_paths(folders)?))
    }

    /// The same, with one more variable.
    pub fn set(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.variables.insert(name, Some(value.into()));
        self
    }

    fn unset(mut self, name: &'static str) -> Self {
        self.variables.insert(name, None);
        self
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_command_is_stopped_at_the_deadline_and_not_before() {
        let ends_well = |time, command: &[&str]| {
            let environment = Environment::default().until(Instant::now() + time);
            environment.command(command[0]).args(&command[1..]).status().unwrap().success()
        };
        assert!(ends_well(Duration::from_secs(600), &["sleep", "0.1"]));
        assert!(!ends_well(Duration::from_millis(100), &["sleep", "600"]));
        assert!(!ends_well(Duration::ZERO, &["sleep", "600"]));
    }
}
