//! Works out each pass's variants: their keywords, and where each stage comes from.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use scoria::RenderState;
use toml::Value;

use crate::description::{Description, Pass, Text};

/// Of a whole shader. Each is compiled, stored and loaded, so more is surely a mistake.
const MAX_VARIANTS: usize = 1024;

/// In the order of a variant's stages.
pub const STAGES: [&str; 3] = ["vertex", "fragment", "compute"];

pub struct Variant<'a> {
    pub keywords: BTreeSet<&'a str>,
    /// Each is the name of a function in the source, or a file of SPIR-V.
    pub stages: [Option<&'a Text>; 3],
}

pub fn is_spirv(stage: &Text) -> bool {
    stage.get_ref().to_ascii_lowercase().ends_with(".spv")
}

/// What is defined while a pass with this tag is compiled.
pub fn pass_macro(tag: &str) -> String {
    let words = tag.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    format!("SCORIA_PASS_{}", words.collect::<Vec<_>>().join("_"))
}

/// Only such names are handed to the compiler.
fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

impl Description {
    /// The variants of each pass.
    pub fn variants(&self) -> Result<Vec<Vec<Variant<'_>>>> {
        let (mut room, mut tags) = (MAX_VARIANTS, BTreeMap::new());
        let each = self.shader.passes.iter().map(|pass| {
            let (tag, name) = (pass.tag.get_ref(), pass_macro(pass.tag.get_ref()));
            if let Some(other) = tags.insert(name.clone(), tag).filter(|&other| other != tag) {
                return Err(self.fault(&pass.tag, format!("the tags {other:?} and {tag:?} both give the macro {name}")));
            }
            let sets = self.keyword_sets(pass, room)?;
            room -= sets.len();
            sets.into_iter().map(|keywords| self.variant(pass, keywords)).collect()
        });
        each.collect()
    }

    /// Every combination of the keywords, and each again with each set that is listed. They are counted before they are
    /// made.
    fn keyword_sets<'a>(&'a self, pass: &'a Pass, room: usize) -> Result<Vec<BTreeSet<&'a str>>> {
        let too_many = || {
            let advice = "list keywords that exclude each other together, like [\"_LOW\", \"_HIGH\"]";
            self.fault(&pass.tag, format!("this pass takes the shader past {MAX_VARIANTS} variants; {advice}"))
        };
        let mut sets = vec![BTreeSet::new()];
        let groups = self.keyword_groups(pass)?;
        for group in &groups {
            if sets.len() * (1 + group.len()) > room {
                return Err(too_many());
            }
            let without = sets.clone();
            sets.extend(group.iter().flat_map(|&keyword| without.iter().map(move |set| set | &[keyword].into())));
        }
        let own_stages = [&pass.vertex, &pass.fragment, &pass.compute];
        if sets.len() > 1 && own_stages.into_iter().flatten().all(is_spirv) {
            let message = "`keywords` needs a stage that is compiled here; give SPIR-V in a [[pass.variant]] for each";
            return Err(self.fault(&pass.tag, message));
        }
        let combinations = sets.clone();
        for listed in pass.variants.iter().map(|variant| &variant.keywords) {
            let checked = listed.iter().map(|keyword| self.identifier(keyword, keyword.get_ref()));
            let listed: BTreeSet<_> = checked.collect::<Result<_>>()?;
            let is_possible = |set: &BTreeSet<_>| {
                groups.iter().all(|group| group.iter().filter(|&keyword| set.contains(keyword)).count() <= 1)
            };
            for set in combinations.iter().map(|set| set | &listed).filter(|set| *set == listed || is_possible(set)) {
                if !sets.contains(&set) && sets.len() <= room {
                    sets.push(set);
                }
            }
        }
        if sets.len() > room { Err(too_many()) } else { Ok(sets) }
    }

    fn keyword_groups<'a>(&'a self, pass: &'a Pass) -> Result<Vec<Vec<&'a str>>> {
        let mut seen = BTreeSet::new();
        let groups = self.shader.keywords.iter().chain(&pass.keywords).map(|group| {
            let members = group.get_ref().as_array().map_or(std::slice::from_ref(group.get_ref()), Vec::as_slice);
            let keyword = |member: &'a Value| match member.as_str() {
                Some(name) if seen.insert(name) => self.identifier(group, name),
                Some(name) => Err(self.fault(group, format!("the keyword {name:?} is given twice"))),
                None => Err(self.fault(group, "expected a keyword in quotes, or a list of them")),
            };
            members.iter().map(keyword).collect()
        });
        groups.collect()
    }

    fn variant<'a>(&'a self, pass: &'a Pass, keywords: BTreeSet<&'a str>) -> Result<Variant<'a>> {
        let mut stages = [&pass.vertex, &pass.fragment, &pass.compute].map(Option::as_ref);
        for listed in &pass.variants {
            if listed.keywords.iter().all(|keyword| keywords.contains(keyword.get_ref().as_str())) {
                for (stage, other) in stages.iter_mut().zip([&listed.vertex, &listed.fragment, &listed.compute]) {
                    *stage = other.as_ref().or(*stage);
                }
            }
        }
        if !matches!(stages, [Some(_), _, None] | [None, None, Some(_)]) {
            return Err(self.fault(&pass.tag, "a pass has `vertex` and perhaps `fragment`, or else `compute` alone"));
        }
        if stages[0].is_none() && pass.state() != RenderState::default() {
            return Err(self.fault(&pass.tag, "a compute pass has no render state"));
        }
        for function in stages.into_iter().flatten().filter(|stage| !is_spirv(stage)) {
            let name = function.get_ref();
            if !is_identifier(name) {
                return Err(self.fault(function, format!("{name:?} is neither a function's name nor a .spv file")));
            }
        }
        Ok(Variant { keywords, stages })
    }

    fn identifier<'a, T>(&self, place: &toml::Spanned<T>, keyword: &'a str) -> Result<&'a str> {
        let message = || format!("the keyword {keyword:?} must be a macro's name: letters, digits and underscores");
        if is_identifier(keyword) { Ok(keyword) } else { Err(self.fault(place, message())) }
    }
}
