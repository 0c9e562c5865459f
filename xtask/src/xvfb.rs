//! An X server without a display, for tests of windows.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::process::is_installed;
use crate::setup::system::{self, Package};

/// The server's package.
pub const XVFB: Package = Package { what: "the X server Xvfb", debian: "xvfb", is_present: || is_installed("Xvfb") };

/// A running server, which stops with this.
pub struct Xvfb {
    /// The value of `DISPLAY`.
    pub display: String,
    server: Child,
}

impl Xvfb {
    /// Starts a server with these options on a free display, and waits until it is ready.
    pub fn start(options: &[impl AsRef<OsStr>]) -> Result<Self> {
        system::require(&[XVFB])?;
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-noreset", "-nocursor"]).args(options);
        let mut server = xvfb.stdout(Stdio::piped()).spawn().context("cannot start Xvfb")?;
        let mut number = String::new();
        BufReader::new(server.stdout.take().context("no pipe from Xvfb")?).read_line(&mut number)?;
        ensure!(!number.is_empty(), "Xvfb ended with {}", server.wait()?);
        Ok(Self { display: format!(":{}", number.trim_end()), server })
    }
}

impl Drop for Xvfb {
    fn drop(&mut self) {
        // Unlike `Child::kill`, the shell's lets the server remove its socket.
        if Command::new("sh").arg("-c").arg(format!("kill {}", self.server.id())).status().is_ok() {
            self.server.wait().ok();
        }
    }
}
