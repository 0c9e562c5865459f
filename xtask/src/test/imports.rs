//! Checks the import direction in `src/`: a folder names only itself and the folders before it in [`LAYERS`].
//!
//! The check reads tokens, so it sees into macros and ignores comments and strings. It refuses every route that
//! would hide which folder an item comes from: the crate root's re-exports, and `super` where that leaves the folder.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};

use crate::files;

const LAYERS: [&str; 11] =
    ["base", "capture", "shader", "scene", "command", "plan", "vulkan", "diagnostics", "context", "deferred", "ffi"];

/// The first layer that may use [`DEVICE_WORDS`].
const FIRST_DEVICE_LAYER: &str = "vulkan";

const DEVICE_WORDS: [&str; 3] = ["unsafe", "ash", "vk_mem"];

/// Fails where any file in `src/` breaks a rule, naming each place.
pub fn check() -> Result<()> {
    let src = files::root().join("src");
    let mut faults = Vec::new();
    for file in files::find(&src, &["rs"])? {
        let found = check_file(file.strip_prefix(&src)?, &files::read(&file)?).with_context(|| files::shown(&file))?;
        faults.extend(found.iter().map(|fault| format!("{}:{fault}", files::shown(&file))));
    }
    ensure!(faults.is_empty(), "the order is {}\n{}", LAYERS.join(", "), faults.join("\n"));
    Ok(())
}

/// The faults of the file at this path under `src/`, each as `LINE: what is wrong`.
fn check_file(path: &Path, source: &str) -> Result<Vec<String>> {
    let module = path.with_extension("");
    let module: Vec<_> = module.iter().map(|part| part.to_string_lossy()).filter(|part| part != "mod").collect();
    // The deferred pipeline names the crate root's exports and nothing else, which tests/public_api.rs checks.
    if module == ["lib"] || module[0] == "deferred" {
        return Ok(Vec::new());
    }
    let layer = module.first().and_then(|folder| LAYERS.iter().position(|layer| layer == folder));
    let layer = layer.context("belongs to no folder of the import order")?;

    let mut checker = Checker { allowed: &LAYERS[..=layer], faults: Vec::new() };
    checker.scan(source.parse().map_err(|error| anyhow!("{error}"))?, module.len());
    Ok(checker.faults)
}

struct Checker {
    /// The folders that the file may name; the last is its own.
    allowed: &'static [&'static str],
    faults: Vec<String>,
}

impl Checker {
    /// Checks code that lies `depth` modules below the crate root.
    fn scan(&mut self, code: TokenStream, depth: usize) {
        let tokens: Vec<_> = code.into_iter().collect();
        for (index, token) in tokens.iter().enumerate() {
            let (before, after) = (&tokens[..index], &tokens[index + 1..]);
            match token {
                TokenTree::Group(group) => {
                    let is_module = matches!(before, [.., keyword, _] if is_word(keyword, "mod"));
                    self.scan(group.stream(), depth + usize::from(is_module));
                }
                TokenTree::Ident(word) => self.check_word(&word.to_string(), word.span(), after, depth),
                _ => {}
            }
        }
    }

    fn check_word(&mut self, word: &str, place: Span, after: &[TokenTree], depth: usize) {
        let next = next_segments(after);
        let is_renamed = after.first().is_some_and(|token| is_word(token, "as"));
        match word {
            "crate" if is_renamed => self.fault(place, "renames the crate root"),
            "crate" => {
                for segment in next {
                    if !self.allowed.iter().any(|folder| is_word(&segment, folder)) {
                        let fault = format!("`crate::{segment}` is neither this folder nor an earlier one");
                        self.fault(segment.span(), &fault);
                    }
                }
            }
            "super" if next.iter().any(|segment| is_word(segment, "super")) => {
                self.fault(place, "`super::super` hides the folder; start the path with `crate::`");
            }
            "super" if depth == 1 && (is_renamed || !next.is_empty()) => {
                self.fault(place, "`super` is the crate root here; start the path with `crate::`");
            }
            _ if DEVICE_WORDS.contains(&word) && !self.allowed.contains(&FIRST_DEVICE_LAYER) => {
                self.fault(place, &format!("`{word}` is not allowed before {FIRST_DEVICE_LAYER}/"));
            }
            _ => {}
        }
    }

    fn fault(&mut self, place: Span, what: &str) {
        self.faults.push(format!("{}: {what}", place.start().line));
    }
}

/// Where `tokens` go on with a path, its next segment: one for `::a`, several for `::{a::b, c}`.
fn next_segments(tokens: &[TokenTree]) -> Vec<TokenTree> {
    match tokens {
        [first, second, next, ..] if is_mark(first, ':') && is_mark(second, ':') => first_segments(next),
        _ => Vec::new(),
    }
}

fn first_segments(tree: &TokenTree) -> Vec<TokenTree> {
    match tree {
        TokenTree::Group(list) if list.delimiter() == Delimiter::Brace => {
            let tokens: Vec<_> = list.stream().into_iter().collect();
            tokens.split(|token| is_mark(token, ',')).filter_map(<[_]>::first).flat_map(first_segments).collect()
        }
        segment => vec![segment.clone()],
    }
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(found) if found == word)
}

fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(found) if found.as_char() == mark)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn faults(path: &str, source: &str) -> Vec<String> {
        check_file(Path::new(path), source).unwrap()
    }

    fn accepts(path: &str, source: &str) {
        assert_eq!(faults(path, source), [""; 0], "{path}: {source}");
    }

    fn refuses(path: &str, source: &str) {
        assert_eq!(faults(path, source).len(), 1, "{path}: {source}");
    }

    #[test]
    fn a_folder_may_name_itself_and_earlier_ones() {
        accepts("scene/mesh.rs", "use crate::base::Error; use crate::{shader::{Pass, Tag}, scene,};");
        accepts("scene/mod.rs", "pub(crate) struct A; pub(super) struct B; pub(in crate::scene) struct C;");
        accepts("lib.rs", "pub use crate::ffi::*;");
    }

    #[test]
    fn a_later_folder_is_refused_wherever_it_is_named() {
        refuses("scene/mesh.rs", "use crate::plan::Run;");
        refuses("scene/mesh.rs", "use crate::{base::Error, {plan::Run}};");
        refuses("scene/mesh.rs", "fn f() { assert!(crate::plan::is_empty()) }");
        refuses("base.rs", "macro_rules! m { () => { $crate::plan::Run } }");
    }

    #[test]
    fn a_fault_gives_its_line_and_the_name() {
        let found = faults("base/mod.rs", "use crate::{\n    base::A,\n    ffi::B,\n};");
        assert_eq!(found, ["3: `crate::ffi` is neither this folder nor an earlier one"]);
    }

    #[test]
    fn the_crate_root_is_out_of_reach() {
        for source in ["use crate::Error;", "use crate::*;", "use crate as root;", "use crate::{self as root};"] {
            refuses("ffi/mesh.rs", source);
        }
    }

    #[test]
    fn super_may_not_leave_the_folder() {
        accepts("scene/mesh.rs", "use super::Scene;");
        accepts("scene/mod.rs", "mod tests { use super::*; }");
        refuses("scene/mod.rs", "fn f() { super::plan::run() }");
        refuses("scene.rs", "use super as root;");
        refuses("scene/mesh.rs", "use super::super::plan;");
        refuses("scene/mesh.rs", "use super::{Scene, super::plan};");
    }

    #[test]
    fn vulkan_and_unsafe_code_start_at_the_vulkan_folder() {
        for source in ["fn f() { unsafe {} }", "use ash::vk;", "struct A(vk_mem::Allocation);"] {
            refuses("plan/run.rs", source);
            accepts("vulkan/device.rs", source);
        }
    }

    #[test]
    fn comments_strings_and_longer_words_do_not_count() {
        accepts("base/mod.rs", "#![forbid(unsafe_code)]\n/// [`crate::ffi`]\nconst HASH: &str = \"ash\"; // unsafe");
    }

    #[test]
    fn a_file_outside_the_order_is_an_error() {
        assert!(check_file(Path::new("helpers/mod.rs"), "").is_err());
    }
}
