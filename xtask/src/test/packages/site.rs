//! A folder outside the checkout where hosts are built and run, and what their output must be.

use std::env;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{self, Command};

use anyhow::{Context, Result, ensure};

use crate::dist::{self, Archive, Platform, binary};
use crate::environment::Environment;
use crate::files;
use crate::process::Run;
use crate::setup::Tools;
use crate::test::validation::validated;

/// The folder, which has a space in its name and is removed with this.
pub struct Site<'a> {
    /// Its path.
    pub folder: PathBuf,
    /// The pinned tools.
    pub tools: &'a Tools,
    /// What programs run in.
    pub environment: &'a Environment,
}

impl<'a> Site<'a> {
    /// Creates the folder. Programs will run in `environment`.
    pub fn new(tools: &'a Tools, environment: &'a Environment) -> Result<Self> {
        let folder = env::temp_dir().join(format!("scoria hosts {}", process::id()));
        files::remove(&folder)?;
        fs::create_dir(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(Self { folder, tools, environment })
    }

    /// A command that runs in the folder.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        self.isolate(self.environment.command(program))
    }

    /// Keeps a command from finding a library in the checkout, whose target folder `cargo run` puts on the search path.
    pub fn isolate(&self, mut command: Command) -> Command {
        command.current_dir(&self.folder).env("LD_LIBRARY_PATH", self.tools.exposed().join("lib"));
        command
    }

    /// Unpacks an archive, and returns the package's folder.
    pub fn unpack(&self, archive: &Archive) -> Result<PathBuf> {
        self.command("cmake").args(["-E", "tar", "xf"]).arg(&archive.file).run()?;
        Ok(self.folder.join(archive.platform.package()))
    }

    /// Copies a folder of `tests/packages/`, the shader there and the `minimal` sample to the folder `name`, and
    /// returns that.
    pub fn project(&self, template: &str, name: &str) -> Result<PathBuf> {
        let project = self.folder.join(name);
        for (from, to) in [(template, project.clone()), ("shaders", project.join("shaders"))] {
            let from = files::root().join("tests/packages").join(from);
            for file in dist::contents_of(&from)? {
                files::write(&to.join(&file), files::read(&from.join(&file))?)?;
            }
        }
        files::write(&project.join("minimal.c"), files::read(&files::root().join("samples/c/minimal.c"))?)?;
        Ok(project)
    }

    /// Runs the programs `minimal-KIND` in a folder. Only the one that is `shared` may need Scoria's shared library.
    pub fn expect_triangles(
        &self,
        platform: Platform,
        folder: &Path,
        kinds: &[&str],
        launch: impl Fn(&Path) -> Command,
    ) -> Result<()> {
        for kind in kinds {
            let program = platform.program(folder, &format!("minimal-{kind}"));
            let needs = binary::needs(&program, platform)?;
            let is_shared = needs.iter().any(|library| library.contains("scoria"));
            ensure!(is_shared == (*kind == "shared"), "minimal-{kind} needs {needs:?}");
            self.expect_triangle(&mut launch(&program))?;
        }
        Ok(())
    }

    /// Runs a program that must print what the `minimal` sample draws, with the validation layer silent.
    pub fn expect_triangle(&self, program: &mut Command) -> Result<()> {
        let output = self.folder.join("output.txt");
        self.validated(program.stdout(File::create(&output)?), Command::run)?;
        expect_lines(&files::read(&output)?, &triangle())
    }

    /// Has `run` run a program, and fails on any message of the validation layer.
    pub fn validated(&self, program: &mut Command, run: impl FnOnce(&mut Command) -> Result<()>) -> Result<()> {
        validated(program, &self.folder.join("validation.log"), run)
    }
}

impl Drop for Site<'_> {
    fn drop(&mut self) {
        if let Err(error) = files::remove(&self.folder) {
            eprintln!("warning: {error:#}");
        }
    }
}

/// Compares a program's output with what it should be, whichever way its lines end.
pub fn expect_lines(printed: &str, expected: &str) -> Result<()> {
    let own_lines = printed.lines().filter(|line| !line.starts_with("Validation Layer Info - Logging"));
    ensure!(own_lines.eq(expected.lines()), "it printed:\n{printed}\ninstead of:\n{expected}");
    Ok(())
}

/// The triangle stands on the image's lower edge, with its tip in the middle of the upper one.
fn triangle() -> String {
    let mark = |x: u8, y: u8| if (f32::from(x) + 0.5 - 32.0).abs() < (f32::from(y) + 0.5) / 2.0 { '#' } else { '.' };
    let row = |y| (0..64).step_by(2).map(move |x| mark(x, y)).chain(['\n']);
    (2..64).step_by(4).flat_map(row).collect::<String>() + "The middle pixel is 255, 0, 0."
}
