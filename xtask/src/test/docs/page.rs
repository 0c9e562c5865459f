//! Reads a page of Markdown into the parts that are checked.

use std::path::{Path, PathBuf};

use anyhow::Result;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::files;

#[derive(Default)]
pub struct Page {
    pub path: PathBuf,
    /// Where its whole files lie, side by side, as they would for a reader.
    pub folder: PathBuf,
    pub blocks: Vec<Block>,
    /// Each with its line.
    pub links: Vec<(usize, String)>,
    /// All that a reader sees, code included, in pieces. Each has the line on which it starts.
    pub text: Vec<(usize, String)>,
    /// Those of the headings, as GitHub makes them.
    pub anchors: Vec<String>,
}

/// Code. Where it is indented or HTML, and so has no fence, it has no language either.
pub struct Block {
    pub language: String,
    /// What follows the language in the fence: a file's name, a shader stage, or nothing.
    pub label: String,
    /// The page's line that holds the first of the code.
    pub line: usize,
    pub code: String,
}

impl Block {
    /// Whether it is a whole file, which its label names, and not a fragment.
    pub fn is_file(&self) -> bool {
        self.label.contains('.')
    }
}

impl Page {
    /// Its whole files will lie under `scratch`.
    pub fn read(path: PathBuf, scratch: &Path) -> Result<Self> {
        let source = files::read(&path)?;
        let mut page = Self { path, ..Self::default() };
        page.folder = scratch.join(page.name());
        // The text since the last heading or block began.
        let mut gathered = String::new();
        let mut fence = String::new();
        for (event, range) in Parser::new_ext(&source, Options::ENABLE_TABLES).into_offset_iter() {
            let line = 1 + source[..range.start].matches('\n').count();
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push((line, dest_url.into_string()));
                }
                Event::Start(Tag::Heading { .. }) => gathered.clear(),
                Event::Start(Tag::CodeBlock(kind)) => {
                    gathered.clear();
                    fence = if let CodeBlockKind::Fenced(fence) = kind { fence.into_string() } else { String::new() };
                }
                Event::Text(text) | Event::Code(text) => {
                    gathered += &text;
                    page.text.push((line, source[range].into()));
                }
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&gathered)),
                Event::End(TagEnd::CodeBlock) => page.add_block(&fence, line + 1, &gathered),
                Event::Html(html) | Event::InlineHtml(html) => page.add_block("", line, &html),
                _ => {}
            }
        }
        Ok(page)
    }

    fn add_block(&mut self, fence: &str, line: usize, code: &str) {
        let (language, label) = fence.split_once(' ').unwrap_or((fence, ""));
        self.blocks.push(Block { language: language.into(), label: label.into(), line, code: code.into() });
    }

    /// Its blocks in one language.
    pub fn blocks_in(&self, language: &str) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(move |block| block.language == language)
    }

    /// A line of it, as messages show that.
    pub fn place(&self, line: usize) -> String {
        format!("{}:{line}", files::shown(&self.path))
    }

    /// Its file's name, as an identifier.
    pub fn name(&self) -> String {
        files::name(&self.path.with_extension("")).replace('-', "_")
    }

    /// The paths of its whole files in one language.
    pub fn files_in(&self, language: &str) -> impl Iterator<Item = PathBuf> {
        self.blocks_in(language).filter(|block| block.is_file()).map(|block| self.folder.join(&block.label))
    }

    pub fn write_files(&self) -> Result<()> {
        let mut whole = self.blocks.iter().filter(|block| block.is_file());
        whole.try_for_each(|block| files::write(&self.folder.join(&block.label), &block.code))
    }
}

fn anchor(heading: &str) -> String {
    let kept = heading.chars().filter(|&letter| letter.is_alphanumeric() || " -_".contains(letter));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}
