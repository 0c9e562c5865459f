//! A sample that can open a window: how to start it, watch it, and learn what it should show.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::thread;

use anyhow::{Context, Result};

use super::desktop::{Desktop, News, Window};
use super::picture::{Expected, Picture, Size};
use crate::city::City;
use crate::environment::{Driver, Environment};
use crate::process::Run;
use crate::samples::{self, Sample};
use crate::setup::Tools;
use crate::test::validation::validated;
use crate::{debug, files};

const SIGKILL: i32 = 9;

/// What a sample draws, and how to compare its window with the pictures of `--out`.
struct Scene {
    model: Option<&'static str>,
    /// The picture that the window shows, when it is given `arguments`.
    picture: &'static str,
    arguments: &'static [&'static str],
    /// The share of its pixels that may differ.
    tolerance: f64,
}

/// A zoom that is undone may leave a pixel on the other side of an edge.
const CORNER: Scene = Scene {
    model: Some("xtask/src/test/screen/corner.gltf"),
    picture: "albedo.png",
    arguments: &["--show=albedo"],
    tolerance: 0.001,
};
/// The water and the cars move, which changes a tenth of the pixels. A shift by one pixel changes more than half.
const CITY: Scene = Scene { model: None, picture: "lit.png", arguments: &[], tolerance: 0.25 };
/// Every character moves, so only the sky and some of the lawn stay as they were.
const CROWD: Scene = Scene { model: None, picture: "crowd.png", arguments: &[], tolerance: 0.75 };

/// The guard walks and a pulse sweeps the floor, but most of the scene stands still.
const FEATURES: Scene = Scene { model: None, picture: "features.png", arguments: &[], tolerance: 0.6 };

/// A sample, built against the debug library.
pub struct Built {
    name: &'static str,
    program: PathBuf,
    scene: &'static Scene,
}

impl Built {
    pub fn new(name: &'static str, environment: &Environment) -> Result<Self> {
        let built = debug::build(environment, &["--lib", "--bins"])?;
        let (program, scene) = match Sample::find(&files::root(), name)? {
            Sample::Rust(package) => (built.program(package.join("Cargo.toml"))?.to_owned(), &CORNER),
            Sample::Native(host) if name == "crowd" => (host.build(environment, built.library_folder()?)?, &CROWD),
            Sample::Native(host) if name.starts_with("features") => {
                (host.build(environment, built.library_folder()?)?, &FEATURES)
            }
            Sample::Native(host) => {
                City::current().generate(environment)?;
                (host.build(environment, built.library_folder()?)?, &CITY)
            }
        };
        Ok(Self { name, program, scene })
    }

    /// Has it write its pictures on a driver, at these sizes.
    pub fn on_driver(&self, tools: &Tools, driver: Driver, sizes: &[Size]) -> Result<Windowed<'_>> {
        let folder = files::root().join("out/test/screen").join(self.name).join(driver.name());
        files::remove(&folder)?;
        let environment = Environment::for_tests(tools, driver, false)?;
        let sample = Windowed { name: self.name, folder, built: self, environment };
        for &size in sizes {
            let out = samples::out_argument(&sample.folder.join(size_text(size)))?;
            sample.without_display().arg(out).arg(format!("--size={}", size_text(size))).read()?;
        }
        Ok(sample)
    }
}

/// A sample on one driver, with the pictures that it has written there.
pub struct Windowed<'a> {
    pub name: &'static str,
    /// Where its pictures and logs go.
    pub folder: PathBuf,
    built: &'a Built,
    environment: Environment,
}

impl Windowed<'_> {
    /// One of the pictures that it wrote.
    pub fn picture(&self, size: Size, name: &str) -> Result<Picture> {
        Picture::open(&self.folder.join(size_text(size)).join(name))
    }

    /// What a window of this size should show, until the camera is moved.
    pub fn expected(&self, size: Size) -> Result<Expected> {
        let &Scene { picture, tolerance, .. } = self.built.scene;
        Expected::new(self.picture(size, picture)?, tolerance)
    }

    /// The command, kept from any display of the user's.
    pub fn without_display(&self) -> Command {
        let mut command = self.environment.command(&self.built.program);
        command.args(self.built.scene.model.map(|model| files::root().join(model)));
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "XDG_RUNTIME_DIR", "XDG_SESSION_TYPE"] {
            command.env_remove(name);
        }
        command
    }

    /// The command that opens a window on this desktop.
    pub fn on(&self, desktop: &Desktop, size: Size) -> Command {
        let mut command = self.without_display();
        command.env("DISPLAY", &desktop.server.display).env("XDG_SESSION_TYPE", "x11");
        command.arg(format!("--size={}", size_text(size))).args(self.built.scene.arguments);
        command
    }

    /// Runs the command under validation while `user` uses it. It must then end, with status 0.
    pub fn run(
        &self,
        label: &str,
        desktop: &Desktop,
        command: &mut Command,
        user: impl FnOnce(&Album) -> Result<()>,
    ) -> Result<()> {
        let file = self.folder.join(label);
        validated(command, &file.with_extension("log"), |command| {
            let mut program = command.stdout(Stdio::piped()).spawn().context("cannot start it")?;
            let (mut output, reporter) = (program.stdout.take().context("no pipe from it")?, desktop.reporter.clone());
            thread::spawn(move || {
                io::copy(&mut output, &mut io::sink()).ok();
                reporter.send(News::Ended).ok();
            });

            let used = user(&Album(file.with_extension("png")));
            let ended = used.and_then(|()| desktop.expect_end().context("it did not close"));
            if ended.is_err() {
                program.kill()?;
            }
            let status = program.wait()?;
            match ended {
                Err(error) if status.signal() == Some(SIGKILL) => Err(error),
                Err(error) => Err(error.context(format!("it ended with {status}"))),
                Ok(()) => status.success().then_some(()).with_context(|| format!("it ended with {status}")),
            }
        })
    }
}

/// Keeps the last screenshot of a run, in this file.
pub struct Album(PathBuf);

impl Album {
    /// Waits until the window shows a picture that `judge` accepts.
    pub fn await_picture(&self, window: &Window, mut judge: impl FnMut(&Picture) -> Result<()>) -> Result<()> {
        let mut last = None;
        let outcome = window.desktop.until(|| judge(last.insert(window.screenshot()?)));
        last.map_or(Ok(()), |picture| picture.save(&self.0))?;
        outcome.with_context(|| format!("see {}", files::shown(&self.0)))
    }
}

fn size_text((width, height): Size) -> String {
    format!("{width}x{height}")
}
