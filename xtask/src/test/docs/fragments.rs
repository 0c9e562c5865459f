//! Makes source files of a page's fragments, in any of the languages with braces.
//!
//! A fragment's directives, types and functions stay at the top level, where the page's later fragments see them. Its
//! other lines become the body of a function. The compiler's messages name the page's own lines.

use std::path::Path;

use anyhow::Result;

use super::page::{Block, Page};
use crate::files;

/// How the first line of a type or a function starts, at the left margin.
const DEFINITIONS: [&str; 5] = ["class ", "sealed ", "static ", "struct ", "void "];

/// The prelude in this file, and then the fragments. `function` gives the one that holds a fragment's statements.
pub fn source<'a>(
    prelude: &Path,
    page: &Page,
    blocks: impl IntoIterator<Item = &'a Block>,
    function: impl Fn(&Block, String) -> String,
) -> Result<String> {
    let mut source = files::read(prelude)?;
    for block in blocks {
        let (mut statements, mut is_inside) = (String::new(), false);
        for (line, code) in (block.line..).zip(block.code.lines()) {
            is_inside |= DEFINITIONS.iter().any(|start| code.starts_with(start));
            let part = if is_inside || code.starts_with('#') { &mut source } else { &mut statements };
            *part += &format!("#line {line} \"{}\"\n{code}\n", page.path.display());
            is_inside &= code.starts_with(' ') || !code.ends_with([';', '}']);
        }
        source += &(function(block, statements) + "\n");
    }
    Ok(source)
}

/// A page's blocks in one language that are not whole files.
pub fn of<'a>(page: &'a Page, language: &'a str) -> impl Iterator<Item = &'a Block> {
    page.blocks_in(language).filter(|block| !block.is_file())
}
