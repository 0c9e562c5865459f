//! A Wayland compositor in a window of the test's screen. The one program that it shows fills that window.

use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command};
use std::{env, fs};

use anyhow::{Context, Result};

use super::desktop::{Desktop, Window};
use super::picture::Size;
use crate::files;
use crate::process::is_installed;
use crate::setup::system::Package;

pub const WESTON: Package =
    Package { what: "the Wayland compositor Weston", debian: "weston", is_present: || is_installed("weston") };

const SOCKET: &str = "wayland";

/// It stops when this is dropped.
pub struct Weston {
    /// The folder of the socket. The path of one is limited to 107 bytes, so it is not in the checkout.
    folder: PathBuf,
    compositor: Child,
}

impl Weston {
    /// Starts it, and returns it with its window once programs can connect.
    pub fn start<'a>(desktop: &'a Desktop, (width, height): Size, log: &Path) -> Result<(Self, Window<'a>)> {
        let folder = env::temp_dir().join(format!("scoria-weston-{}", process::id()));
        files::create_folder(&folder)?;
        let compositor = Command::new("weston")
            .args([
                "--no-config",
                "--backend=x11-backend.so",
                "--use-pixman",
                "--shell=kiosk-shell.so",
                "--idle-time=0",
            ])
            .args([format!("--socket={SOCKET}"), format!("--width={width}"), format!("--height={height}")])
            .env("DISPLAY", &desktop.server.display)
            .env("XDG_RUNTIME_DIR", &folder)
            .stderr(fs::File::create(log)?)
            .spawn()
            .context("cannot start weston")?;
        let weston = Self { folder, compositor };

        // It opens its window, then listens, and then draws for the first time.
        let why = || format!("weston did not start; see {}", files::shown(log));
        let window = desktop.window().with_context(why)?;
        desktop.until(|| Ok(UnixStream::connect(weston.folder.join(SOCKET))?)).with_context(why)?;
        Ok((weston, window))
    }

    /// Makes this compositor the only display that a program finds.
    pub fn serve(&self, program: &mut Command) {
        program.env_remove("DISPLAY").env("XDG_SESSION_TYPE", "wayland");
        program.env("XDG_RUNTIME_DIR", &self.folder).env("WAYLAND_DISPLAY", SOCKET);
    }
}

impl Drop for Weston {
    fn drop(&mut self) {
        self.compositor.kill().and_then(|()| self.compositor.wait()).ok();
        files::remove(&self.folder).ok();
    }
}
