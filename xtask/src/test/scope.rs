//! How far a group's run goes: the drivers and modes that it renders on, and the tests that those had to skip.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::report::Report;
use crate::environment::{Driver, Environment};
use crate::files;
use crate::setup::Tools;

/// What every group works with.
pub struct Scope {
    /// The pinned tools.
    pub tools: Tools,
    /// That of the pinned lavapipe in normal mode, for builds and for whatever runs only once.
    pub environment: Environment,
    /// Whether `--all` was given.
    pub is_full: bool,
    drivers: Vec<Driver>,
    /// Tests add a line to a file here for each thing that the device has no feature for.
    skips: PathBuf,
}

/// A driver in one mode.
pub struct Setting {
    pub driver: Driver,
    pub is_strict: bool,
    /// For the names of steps and folders.
    pub name: String,
    pub environment: Environment,
}

impl Setting {
    /// Whether it is that of the quick set.
    pub fn is_first(&self) -> bool {
        self.driver == Driver::Lavapipe && !self.is_strict
    }

    /// The folder for its pictures and logs.
    pub fn out(&self) -> PathBuf {
        files::root().join("out/test").join(&self.name)
    }
}

impl Scope {
    pub fn new(group: &str, is_full: bool, only: Option<Driver>) -> Result<Self> {
        let (tools, skips) = (Tools::install()?, files::root().join("out/test/skips").join(group));
        files::remove(&skips)?;
        files::create_folder(&skips)?;
        let drivers = match only {
            None if is_full => Driver::all(&tools)?,
            _ => vec![only.unwrap_or(Driver::Lavapipe)],
        };
        let environment = Environment::for_tests(&tools, Driver::Lavapipe, false)?;
        Ok(Self { tools, environment, is_full, drivers, skips })
    }

    /// Each driver, in normal mode.
    pub fn drivers(&self) -> Result<Vec<Setting>> {
        self.drivers.iter().map(|&driver| self.setting(driver, false)).collect()
    }

    /// The same, and in a full run each in strict mode too. SwiftShader has low limits and few features as it is.
    pub fn settings(&self) -> Result<Vec<Setting>> {
        let strict = self.drivers.iter().filter(|&&driver| self.is_full && driver != Driver::SwiftShader);
        self.drivers()?.into_iter().map(Ok).chain(strict.map(|&driver| self.setting(driver, true))).collect()
    }

    pub fn setting(&self, driver: Driver, is_strict: bool) -> Result<Setting> {
        let name = format!("{}{}", driver.name(), if is_strict { "-strict" } else { "" });
        let environment =
            Environment::for_tests(&self.tools, driver, is_strict)?.set("SCORIA_TEST_SKIPS", self.skips.join(&name));
        Ok(Setting { driver, is_strict, name, environment })
    }

    /// Reports the skips. The pinned lavapipe has every feature in normal mode, so a skip there is a failure.
    pub fn count_skips(&self, report: &mut Report) -> Result<()> {
        for file in files::list(&self.skips)? {
            let (setting, text) = (files::name(&file), files::read(&file)?);
            BTreeSet::from_iter(text.lines()).iter().for_each(|skip| report.skip(&format!("{setting}: {skip}")));
            if setting == Driver::Lavapipe.name() {
                report.step("the pinned lavapipe skips nothing", || {
                    ensure!(text.is_empty(), "it skipped:\n{text}");
                    Ok(())
                });
            }
        }
        Ok(())
    }
}
