//! Decides whether something that was built is out of date.
//!
//! A stamp beside the output records the command that made it and the state of every input.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::files;

/// All that an output depends on.
pub struct Stamp(String);

impl Stamp {
    /// A command's arguments, and the path, size and time of every file under these folders.
    pub fn of(command: &Command, folders: &[PathBuf]) -> Result<Self> {
        let mut text = format!("{:?}\n", command.get_args());
        for folder in folders {
            for file in files::walk(folder)? {
                text += &state(&file)?;
            }
        }
        Ok(Self(text))
    }

    /// Calls `make`, unless it has made this very `output` from the same inputs.
    pub fn refresh(self, output: &Path, make: impl FnOnce() -> Result<()>) -> Result<()> {
        let path = output.with_added_extension("stamp");
        let text = || state(output).map(|state| state + &self.0);
        if !text().is_ok_and(|text| files::holds(&path, text)) {
            files::remove(&path)?;
            make()?;
            files::write(&path, text()?)?;
        }
        Ok(())
    }
}

fn state(file: &Path) -> Result<String> {
    let metadata = file.metadata()?;
    Ok(format!("{} {} {:?}\n", file.display(), metadata.len(), metadata.modified()?))
}
