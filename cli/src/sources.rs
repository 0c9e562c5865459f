//! Copies a source, and all that it includes, to a scratch folder for the compiler.
//!
//! The copies are plain UTF-8, since glslc refuses a byte order mark, and have names of our own, so no path of the
//! user's is ever an argument. Their lines keep their numbers, and the compiler's messages get the real paths back.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex_lite::{Captures, Regex};
use tempfile::TempDir;

use crate::files::{self, Fault};
use crate::includes;

/// The name of a copy, before its number.
const COPY: &str = "scoria-source-";

static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"^\s*#\s*(?:include\s*["<](?<include>[^">]+)[">]|(?<once>pragma\s+once\b)|(?<condition>if))"#;
    Regex::new(pattern).expect("it is valid")
});

struct Source {
    /// As messages show it.
    path: PathBuf,
    /// None where it is built in.
    identity: Option<PathBuf>,
    /// Whether it is being copied now, and has had no condition so far. Including such a file again would never end.
    is_unguarded: bool,
}

pub struct Sources<'a> {
    scratch: TempDir,
    include_folders: &'a [PathBuf],
    all: Vec<Source>,
}

impl<'a> Sources<'a> {
    pub fn copy(path: &Path, include_folders: &'a [PathBuf]) -> Result<Self> {
        let scratch = TempDir::with_prefix("scoria-").context("cannot create a temporary folder")?;
        let mut sources = Self { scratch, include_folders, all: Vec::new() };
        sources.add_file(path.into())?;
        Ok(sources)
    }

    /// The copy of the file with this number. The source itself is the first.
    pub fn copy_of(&self, number: usize) -> PathBuf {
        self.scratch.path().join(format!("{COPY}{number}"))
    }

    /// The user's files, with those that a condition leaves out.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.all.iter().filter(|source| source.identity.is_some()).map(|source| source.path.as_path())
    }

    pub fn with_real_paths(&self, messages: &str) -> String {
        let real = |found: &Captures| match found[1].parse().ok().and_then(|number: usize| self.all.get(number)) {
            Some(source) => source.path.display().to_string(),
            None => found[0].into(),
        };
        let folder = regex_lite::escape(&self.scratch.path().display().to_string());
        let copies = Regex::new(&format!(r"(?:{folder}.)?{COPY}(\d+)")).expect("it is valid");
        copies.replace_all(messages, real).into()
    }

    /// Looks beside the file that includes it, in the include folders, and among the built-in files. One that is not
    /// found is left to the compiler, which knows whether the line counts.
    fn include(&mut self, name: &str, from: usize) -> Result<Option<usize>> {
        let from = &self.all[from];
        if from.identity.is_some() {
            let folders = [from.path.with_file_name("")].into_iter().chain(self.include_folders.iter().cloned());
            if let Some(path) = folders.map(|folder| folder.join(files::written(name))).find(|path| path.is_file()) {
                return self.add_file(path).map(Some);
            }
        }
        let built_in = includes::ALL.iter().find(|(known, _)| *known == name);
        built_in.map(|&(name, text)| self.add(name.into(), None, text)).transpose()
    }

    fn add_file(&mut self, path: PathBuf) -> Result<usize> {
        let (text, identity) = (files::read_text(&path)?, files::identity(&path));
        self.add(path, Some(identity), &text)
    }

    fn add(&mut self, path: PathBuf, identity: Option<PathBuf>, text: &str) -> Result<usize> {
        let is_same = |old: &Source| old.identity == identity && (identity.is_some() || old.path == path);
        if let Some(number) = self.all.iter().position(is_same) {
            return Ok(number);
        }
        let number = self.all.len();
        self.all.push(Source { path, identity, is_unguarded: true });
        let (mut copy, mut ending) = (String::new(), String::new());
        for (line, text) in (1..).zip(text.lines()) {
            match DIRECTIVE.captures(text) {
                Some(directive) if let Some(name) = directive.name("include") => {
                    copy += &match self.include(name.as_str(), number)? {
                        Some(other) => self.include_line(other, number, line)? + &text[directive[0].len()..],
                        None => text.into(),
                    }
                }
                // glslc ignores it, so it becomes a guard.
                Some(directive) if directive.name("once").is_some() => {
                    self.note_condition();
                    copy += &format!("#ifndef SCORIA_ONCE_{number}\n#define SCORIA_ONCE_{number}\n#line {}", line + 1);
                    ending += "#endif\n";
                }
                directive => {
                    directive.inspect(|_| self.note_condition());
                    copy += text;
                }
            }
            copy.push('\n');
        }
        self.all[number].is_unguarded = false;
        files::write(&self.copy_of(number), (copy + &ending).as_bytes())?;
        Ok(number)
    }

    /// A condition may end any circle of includes that leads through it.
    fn note_condition(&mut self) {
        self.all.iter_mut().for_each(|source| source.is_unguarded = false);
    }

    fn include_line(&self, included: usize, from: usize, line: usize) -> Result<String> {
        let Source { path, is_unguarded, .. } = &self.all[included];
        if *is_unguarded {
            let message = format!("{} includes itself without end; start it with #pragma once", path.display());
            return Err(Fault { file: self.all[from].path.clone(), line, message }.into());
        }
        Ok(format!("#include \"{COPY}{included}\""))
    }
}
