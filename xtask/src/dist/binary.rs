//! Reads symbols and headers from libraries, with binutils.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use regex_lite::Regex;

use super::Platform;
use crate::process::Run;

/// The names that the shared library of an unpacked package exports.
pub fn exports(package: &Path, platform: Platform) -> Result<BTreeSet<String>> {
    let library = package.join(platform.shared_library());
    match platform {
        Platform::Linux => symbols(&library, platform, "--dynamic"),
        Platform::Windows => headers(&library, platform, r"^\t\[ *\d+\] (?:\+base\[ *\d+\] +\w+ )?(\S+)$"),
    }
}

/// The shared libraries that a program or library needs.
pub fn needs(file: &Path, platform: Platform) -> Result<BTreeSet<String>> {
    headers(file, platform, r"^\s+(?:NEEDED|DLL Name:) +(\S+)$")
}

/// The symbols that a file defines, of the kind that this option of `nm` selects.
pub fn symbols(file: &Path, platform: Platform, kind: &str) -> Result<BTreeSet<String>> {
    let table = tool(platform, "nm").args(["--quiet", "--defined-only", kind]).arg(file).read()?;
    captures(&String::from_utf8(table)?, r"^[0-9a-f]+ \w (\S+)$")
}

/// What a pattern captures in the description of a file's headers.
pub fn headers(file: &Path, platform: Platform, pattern: &str) -> Result<BTreeSet<String>> {
    captures(&String::from_utf8(tool(platform, "objdump").arg("--private-headers").arg(file).read()?)?, pattern)
}

/// What the one group of a pattern captures in the lines of a text.
pub fn captures(text: &str, pattern: &str) -> Result<BTreeSet<String>> {
    let pattern = Regex::new(pattern)?;
    Ok(text.lines().filter_map(|line| Some(pattern.captures(line)?[1].to_owned())).collect())
}

fn tool(platform: Platform, name: &str) -> Command {
    let mut tool = Command::new(match platform {
        Platform::Linux => name.to_owned(),
        Platform::Windows => format!("x86_64-w64-mingw32-{name}"),
    });
    tool.env("LC_ALL", "C");
    tool
}
