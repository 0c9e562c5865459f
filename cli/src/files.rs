//! Reading and writing files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Reads UTF-8, or what a byte order mark says. Bytes that are not text become U+FFFD.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read(path)?).0.into_owned())
}

/// A path that was written in a file, with either kind of slash.
pub fn written(path: &str) -> PathBuf {
    path.replace('\\', "/").into()
}

/// The path without links, where the file exists.
pub fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

/// Replaces a file in one step, so that a host that watches it never reads half of it.
pub fn write(path: &Path, content: &[u8]) -> Result<()> {
    ensure!(path.is_file() || !path.exists(), "cannot write {}: it is not a plain file", path.display());
    let replace = || -> io::Result<()> {
        let path = path::absolute(identity(path))?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        file.write_all(content)?;
        file.persist(&path)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

/// The absolute path, as build tools on every system take it.
pub fn for_build_tools(path: &Path) -> Result<String> {
    let path = path::absolute(path)?;
    let text = path.to_str().filter(|text| !text.contains('\n'));
    Ok(text.with_context(|| format!("a build tool cannot read the path {path:?}"))?.replace(path::MAIN_SEPARATOR, "/"))
}

/// A rule for Make, Ninja and CMake, and an empty one for each input, so that Make goes on when one is renamed.
/// The output stays as it was given, which is how the tool knows it.
pub fn depfile(output: &Path, inputs: &[String]) -> String {
    let output = &output.display().to_string().replace(path::MAIN_SEPARATOR, "/");
    let escape = |path: &str| path.replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$");
    let rule = inputs.iter().fold(escape(output) + ":", |rule, input| rule + " \\\n  " + &escape(input)) + "\n";
    inputs.iter().fold(rule, |rules, input| rules + &escape(input) + ":\n")
}
