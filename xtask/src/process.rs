//! Runs other programs, and turns their failures into errors that quote the command.

use std::env;
use std::ffi::OsStr;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus, Stdio};

use anyhow::{Context, Result, ensure};

/// This program. The path still works after cargo has replaced its file, as a build of the whole workspace may.
pub const XTASK: &str = "/proc/self/exe";

/// Whether a program of this name is on the PATH.
pub fn is_installed(program: &str) -> bool {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(program).is_file())
}

/// Ways to run a command that must succeed. Its standard error always reaches the user.
pub trait Run {
    /// Runs it to its end.
    fn run(&mut self) -> Result<()>;

    /// Runs it and returns its standard output.
    fn read(&mut self) -> Result<Vec<u8>>;

    /// Runs it on this standard input.
    fn feed(&mut self, input: &[u8]) -> Result<()>;

    /// Replaces this process with it, so that the caller gets its exit status. Returns only where it cannot start.
    fn hand_over(&mut self) -> Result<()>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let status = self.status().with_context(|| cannot_start(self))?;
        expect_success(self, status)
    }

    fn read(&mut self) -> Result<Vec<u8>> {
        let output = self.stderr(Stdio::inherit()).output().with_context(|| cannot_start(self))?;
        expect_success(self, output.status)?;
        Ok(output.stdout)
    }

    fn feed(&mut self, input: &[u8]) -> Result<()> {
        let mut child = self.stdin(Stdio::piped()).spawn().with_context(|| cannot_start(self))?;
        let written = child.stdin.take().context("no pipe to the child")?.write_all(input);
        expect_success(self, child.wait()?)?;
        Ok(written?)
    }

    fn hand_over(&mut self) -> Result<()> {
        Err(self.exec()).with_context(|| cannot_start(self))
    }
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start `{}`", command.get_program().display())
}

fn expect_success(command: &Command, status: ExitStatus) -> Result<()> {
    let words: Vec<_> = [command.get_program()].into_iter().chain(command.get_args()).collect();
    ensure!(status.success(), "`{}` failed ({status})", words.join(OsStr::new(" ")).display());
    Ok(())
}
