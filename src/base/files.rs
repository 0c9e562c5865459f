//! The few files that the library reads and writes. `what` names one in messages.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Mutex;
use std::{fs, process};

use super::{Result, fail, lock};

/// Gives nothing where there is no such file.
pub(crate) fn read_file(path: &Path, what: &str) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => fail!(Io, "cannot read {what} {path:?}: {error}"),
    }
}

/// Replaces the file whole, or not at all.
pub(crate) fn replace_file(path: &Path, what: &str, bytes: &[u8]) -> Result<()> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let (_turn, draft) = (lock(&ONE_AT_A_TIME), path.with_added_extension(format!("{}.tmp", process::id())));
    let written = fs::File::create(&draft).and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()));
    written.and_then(|()| fs::rename(&draft, path)).or_else(|error| {
        _ = fs::remove_file(&draft);
        fail!(Io, "cannot write {what} {path:?}: {error}")
    })
}
