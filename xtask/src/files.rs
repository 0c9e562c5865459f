//! Finds, reads and writes the checkout's files.
//!
//! Paths are absolute, because tasks stay in the caller's working directory.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

/// The checkout's top folder, or the test kit's. It is read at run time: one target folder may serve several checkouts.
pub fn root() -> PathBuf {
    let folder = env::var_os("SCORIA_CHECKOUT").expect("run this as `cargo xtask`, which names the checkout");
    Path::new(&folder).components().collect()
}

/// A path as messages show it: relative to the checkout where it lies inside.
pub fn shown(path: &Path) -> String {
    path.strip_prefix(root()).unwrap_or(path).display().to_string()
}

/// The last component of a path.
pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether the path ends in one of these extensions.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found == *wanted))
}

/// What lies directly in a folder, sorted. A missing folder is empty.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let mut paths: Vec<_> = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .with_context(|| format!("cannot list {}", shown(folder)))?;
    paths.sort();
    Ok(paths)
}

/// Every file under a folder, sorted. A missing folder is empty.
pub fn walk(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in list(folder)? {
        if path.is_dir() {
            files.extend(walk(&path)?);
        } else {
            files.push(path);
        }
    }
    Ok(files)
}

/// Every file under a folder that has one of these extensions, sorted.
pub fn find(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    Ok(walk(folder)?.into_iter().filter(|path| has_extension(path, extensions)).collect())
}

/// A file's text.
pub fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", shown(path)))
}

/// Whether a file exists and holds exactly this.
pub fn holds(path: &Path, content: impl AsRef<[u8]>) -> bool {
    fs::read(path).is_ok_and(|found| found == content.as_ref())
}

/// Creates a folder, and those that lead to it.
pub fn create_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", shown(folder)))
}

/// Writes a file, and the folders that lead to it.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    path.parent().map_or(Ok(()), create_folder)?;
    fs::write(path, content).with_context(|| format!("cannot write {}", shown(path)))
}

/// Copies a file, unless the copy is already there. A link is copied as a link. Programs that run from the former copy
/// are not disturbed.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    if let Ok(target) = fs::read_link(from) {
        return link(&target, to);
    }
    if !holds(to, fs::read(from).with_context(|| format!("cannot read {}", shown(from)))?) {
        remove(to)?;
        to.parent().map_or(Ok(()), create_folder)?;
        fs::copy(from, to).with_context(|| format!("cannot write {}", shown(to)))?;
    }
    Ok(())
}

/// Makes a symbolic link to `target`, unless it is already there.
pub fn link(target: &Path, path: &Path) -> Result<()> {
    if !fs::read_link(path).is_ok_and(|found| found == target) {
        remove(path)?;
        path.parent().map_or(Ok(()), create_folder)?;
        symlink(target, path).with_context(|| format!("cannot create {}", shown(path)))?;
    }
    Ok(())
}

/// Writes a script that anyone may run, unless it is already there.
pub fn write_script(path: &Path, script: &str) -> Result<()> {
    if !holds(path, script) {
        write(path, script)?;
    }
    Ok(fs::set_permissions(path, fs::Permissions::from_mode(0o755))?)
}

/// Removes a file or a whole folder, where it exists.
pub fn remove(path: &Path) -> Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
    .with_context(|| format!("cannot remove {}", shown(path)))
}

/// Waits until no other task is working in this folder, and keeps them out until the result is dropped.
pub fn lock(folder: &Path) -> Result<fs::File> {
    create_folder(folder)?;
    fs::File::create(folder.join(".lock"))
        .and_then(|file| file.lock().map(|()| file))
        .with_context(|| format!("cannot lock {}", shown(folder)))
}
