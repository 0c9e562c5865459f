//! Copies a source, and all that it includes, to a scratch folder for the compiler.
//!
//! The copies are plain UTF-8, since glslc refuses a byte order mark, and have names of our own, so no path of the
//! user's is ever an argument. Their lines keep their numbers, and the compiler's messages get the real paths back.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex_lite::{Captures, Regex};
use tempfile::TempDir;

use crate::{files, includes};

/// The name of a copy, before its number.
const COPY: &str = "scoria-source-";

static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"^\s*#\s*(?:include\s*["<](?<include>[^">]+)[">]|pragma\s+once\b)"#;
    Regex::new(pattern).expect("it is valid")
});

/// A condition or a macro's definition, up to any comment.
static MACRO_LINE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(?m)^[ \t]*#[ \t]*(?:if|ifdef|ifndef|elif|define[ \t]+(?<defined>\w+))\b(?<rest>(?:\\\r?\n|[^/\n])*)";
    Regex::new(pattern).expect("it is valid")
});

struct Source {
    /// As messages show it.
    path: PathBuf,
    /// None where it is not the user's.
    identity: Option<PathBuf>,
    /// Whether it is the user's, and is being copied now.
    is_open: bool,
}

pub struct Sources<'a> {
    scratch: TempDir,
    include_folders: &'a [PathBuf],
    all: Vec<Source>,
    /// Those of the user's files.
    pub words: HashSet<String>,
    /// Those of their conditions and their macros' bodies.
    tested: HashSet<String>,
    defined: HashSet<String>,
}

impl<'a> Sources<'a> {
    pub fn copy(path: &Path, include_folders: &'a [PathBuf]) -> Result<Self> {
        let scratch = TempDir::with_prefix("scoria-").context("cannot create a temporary folder")?;
        let (all, words, tested, defined) = Default::default();
        let mut sources = Self { scratch, include_folders, all, words, tested, defined };
        sources.add_file(path.into())?;
        Ok(sources)
    }

    pub fn folder(&self) -> &Path {
        self.scratch.path()
    }

    /// That of the copy of the file with this number. The source itself is the first.
    pub fn name_of(number: usize) -> String {
        format!("{COPY}{number}")
    }

    /// The user's files, with those that a condition leaves out.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.all.iter().filter(|source| source.identity.is_some()).map(|source| source.path.as_path())
    }

    /// Whether the user's files test a macro that they do not define.
    pub fn depend_on(&self, name: &str) -> bool {
        self.tested.contains(name) && !self.defined.contains(name)
    }

    /// A line of the copy with this name.
    pub fn line(&self, copy: &str, line: usize) -> Option<String> {
        let text = files::read_text(&self.folder().join(copy)).ok()?;
        // The guard of `#pragma once` takes two lines before the first.
        let guard = if text.starts_with("#ifndef SCORIA_ONCE_") { 2 } else { 0 };
        text.lines().nth(line.checked_sub(1)? + guard).map(String::from)
    }

    pub fn with_real_paths(&self, messages: &str) -> String {
        let real = |found: &Captures| match found[1].parse().ok().and_then(|number: usize| self.all.get(number)) {
            Some(source) => source.path.display().to_string(),
            None => found[0].into(),
        };
        let copies = Regex::new(&format!(r"{COPY}(\d+)")).expect("it is valid");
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
        self.words.extend(words(&text));
        for line in MACRO_LINE.captures_iter(&text) {
            self.tested.extend(words(&line["rest"]));
            self.defined.extend(line.name("defined").map(|name| name.as_str().into()));
        }
        self.add(path, Some(identity), &text)
    }

    fn add(&mut self, path: PathBuf, identity: Option<PathBuf>, text: &str) -> Result<usize> {
        let is_same = |old: &Source| old.identity == identity && (identity.is_some() || old.path == path);
        if let Some(number) = self.all.iter().position(is_same) {
            return Ok(number);
        }
        let number = self.all.len();
        self.all.push(Source { path, is_open: identity.is_some(), identity });
        let (mut copy, mut is_guarded) = (String::new(), false);
        for (line, text) in (1..).zip(text.lines()) {
            match DIRECTIVE.captures(text) {
                Some(directive) if let Some(name) = directive.name("include") => {
                    copy += &match self.include(name.as_str(), number)? {
                        Some(other) => self.include_line(other, number, line)? + &text[directive[0].len()..],
                        None => text.into(),
                    }
                }
                // glslc ignores `#pragma once`, so it becomes a guard. The source itself must start with its version.
                Some(directive) => {
                    copy += &format!("#define SCORIA_ONCE_{number}{}", &text[directive[0].len()..]);
                    is_guarded = number > 0;
                }
                None => copy += text,
            }
            copy.push('\n');
        }
        self.all[number].is_open = false;
        if is_guarded {
            copy = format!("#ifndef SCORIA_ONCE_{number}\n#line 1\n{copy}\n#endif\n");
        }
        files::write(&self.folder().join(Self::name_of(number)), copy.as_bytes())?;
        Ok(number)
    }

    /// glslc follows a circle of includes until memory runs out. So a line that closes one goes through a file of ours,
    /// which fails where it is reached from within itself.
    fn include_line(&mut self, included: usize, from: usize, line: usize) -> Result<String> {
        let include = |number| format!("#include \"{COPY}{number}\"");
        if !self.all[included].is_open {
            return Ok(include(included));
        }
        let (number, again) = (self.all.len(), include(included));
        self.all.push(Source { path: self.all[from].path.clone(), identity: None, is_open: false });
        let text = format!(
            "#ifdef SCORIA_OPEN_{number}\n#line {line}\n#error the file includes itself without end\n#else
            #define SCORIA_OPEN_{number}\n{again}\n#undef SCORIA_OPEN_{number}\n#endif\n"
        );
        files::write(&self.folder().join(Self::name_of(number)), text.as_bytes())?;
        Ok(include(number))
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').map(String::from)
}
