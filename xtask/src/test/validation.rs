//! Runs a program that does not ask for validation under the layer all the same.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::files;
use crate::process::Run;

/// Runs a program with the validation layer forced on, and fails on any message.
pub fn run_validated(program: &mut Command, log: &Path) -> Result<()> {
    validated(program, log, Command::run)
}

/// The same, for a program that `run` starts and sees to its end.
///
/// The layer writes to `log`. It creates that file when it starts, which proves that the loader found it.
pub fn validated(program: &mut Command, log: &Path, run: impl FnOnce(&mut Command) -> Result<()>) -> Result<()> {
    files::remove(log)?;
    log.parent().map_or(Ok(()), files::create_folder)?;
    program
        .env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")
        .env("VK_LAYER_REPORT_FLAGS", "error,warn,perf")
        .env("VK_LAYER_DEBUG_ACTION", "VK_DBG_LAYER_ACTION_LOG_MSG")
        .env("VK_LAYER_LOG_FILENAME", log);
    let outcome = run(program);
    let messages = files::read(log).context("the validation layer did not start");
    if let Ok(messages) = &messages {
        ensure!(messages.is_empty(), "the validation layer reported:\n{messages}");
    }
    outcome.and(messages.map(drop))
}
