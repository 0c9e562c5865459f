//! Checks what the pages refer to: files, headings, and the names of the API.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use regex_lite::Regex;

use super::page::Page;
use super::{Manual, all};
use crate::files;

/// Where the names that a user meets are in use. The shaders of the C tests have a generated include of layouts.
const CODE: [&str; 6] = ["include", "bindings", "cli/src", "shaders/include", "shaders/deferred", "tests/c/shaders"];

/// Every relative link leads to a file or a folder.
pub fn links(_: &Manual, pages: &[Page]) -> Result<()> {
    all(targets(pages).map(|(place, file, _)| {
        ensure!(file.exists(), "{place}: there is no {}", files::shown(&file));
        Ok(())
    }))
}

/// Every link into a page leads to a heading.
pub fn anchors(manual: &Manual, pages: &[Page]) -> Result<()> {
    all(targets(pages).filter(|(_, file, anchor)| file.exists() && !anchor.is_empty()).map(|(place, file, anchor)| {
        let shown = files::shown(&file);
        ensure!(
            Page::read(file, &manual.scratch())?.anchors.iter().any(|found| found == anchor),
            "{place}: {shown} has no #{anchor}"
        );
        Ok(())
    }))
}

/// Each relative link, as its place, its file and its anchor.
fn targets(pages: &[Page]) -> impl Iterator<Item = (String, PathBuf, &str)> {
    pages.iter().flat_map(|page| {
        page.links.iter().filter(|(_, link)| !link.contains("://")).map(|(line, link)| {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            (page.place(*line), file, anchor)
        })
    })
}

/// Every name with Scoria's prefix is in the code, outside its comments. One that ends in `_` starts such a name.
/// A pass's macro is made from its tag, so only its start is.
pub fn names(_: &Manual, pages: &[Page]) -> Result<()> {
    let pattern = Regex::new(r"\b(scoria_|SCORIA_|Scoria[A-Z])\w*(\.h)?")?;
    let mut known = BTreeSet::new();
    for folder in CODE {
        for file in files::walk(&files::root().join(folder))? {
            let text = files::read(&file)?;
            let code = text.lines().filter(|line| !["//", "# "].iter().any(|mark| line.trim_start().starts_with(mark)));
            let name = files::name(&file);
            let found = code.chain([name.as_str()]).flat_map(|line| pattern.find_iter(line));
            known.extend(found.map(|name| name.as_str().to_owned()));
        }
    }
    let pieces = pages.iter().flat_map(|page| page.text.iter().map(move |(line, text)| (page, *line, text)));
    let used = pieces.flat_map(|(page, line, text)| pattern.find_iter(text).map(move |name| (page, line, name)));
    all(used.map(|(page, line, name)| {
        let name = if name.as_str().starts_with("SCORIA_PASS_") { "SCORIA_PASS_" } else { name.as_str() };
        let is_prefix = || name.ends_with('_') && known.iter().any(|known| known.starts_with(name));
        ensure!(known.contains(name) || is_prefix(), "{}: the code has no {name}", page.place(line));
        Ok(())
    }))
}
