//! Refuses what compiles and would then draw nothing or nonsense. Each refusal has its line and its cure.

use std::collections::{BTreeMap, BTreeSet};

use spirv::Decoration;

use crate::module::Module;
use crate::preprocessed::{Item, Mistake, Preprocessed, Token};
use crate::sources::Sources;

const KEYWORD_PRAGMAS: [&str; 2] = ["multi_compile", "shader_feature"];
const SETUP: &str = "scoria_object_setup";

/// Whether a source with this word needs checking.
pub fn is_telltale(word: &str) -> bool {
    ["ScoriaObjectValues", "row_major", "gl_InstanceIndex"].contains(&word) || declares_keywords(word)
}

fn declares_keywords(pragma: &str) -> bool {
    KEYWORD_PRAGMAS.iter().any(|name| pragma.starts_with(name))
}

/// Unity's pragmas of keywords, by file and line. Each has the keywords of the variants that were compiled with it.
#[derive(Default)]
pub struct KeywordPragmas(BTreeMap<(String, usize), BTreeSet<String>>);

impl KeywordPragmas {
    pub fn note(&mut self, source: &Preprocessed, keywords: &BTreeSet<&str>) {
        for pragma in source.pragmas.iter().filter(|pragma| declares_keywords(pragma.text)) {
            let known = self.0.entry((pragma.file.into(), pragma.line)).or_default();
            known.extend(keywords.iter().copied().map(String::from));
        }
    }

    /// They make no variants here, so a pass that has a pragma must have its keywords. Other passes may do without.
    pub fn check(&self, sources: &Sources) -> Result<(), Mistake> {
        for (&(ref file, line), keywords) in &self.0 {
            let text = sources.line(file, line).unwrap_or_default();
            let words = text.split('/').next().unwrap_or_default().split_whitespace();
            let options: Vec<_> = words.skip_while(|word| !declares_keywords(word)).skip(1).collect();
            let names: Vec<_> = options.iter().copied().filter(|option| !option.trim_matches('_').is_empty()).collect();
            // The first of several is Unity's default. Unless it is tested, the variant with no keyword stands for it.
            let is_default = |name| options.len() > 1 && options[0] == name && !sources.depend_on(name);
            if names.iter().any(|&name| !keywords.contains(name) && !is_default(name)) {
                let message = format!("a #pragma makes no variants; add `keywords = [{names:?}]` to the description");
                return Err(Token { text: "", file, line, offset: 0 }.mistake(message));
            }
        }
        Ok(())
    }
}

/// The library copies a matrix to the view, the globals or a material as its 16 floats, column after column.
pub fn check_matrices(source: &Preprocessed, module: &Module, is_hlsl: bool) -> Result<(), Mistake> {
    // HLSL's rows are SPIR-V's columns.
    let row_major = if is_hlsl { Decoration::ColMajor } else { Decoration::RowMajor };
    let orders = || source.tokens.iter().chain(&source.pragmas).filter(|token| token.text.contains("row_major"));
    let order_of = |matrix: &str| {
        let mut mentions = source.tokens.iter().filter(|token| token.text == matrix);
        mentions.find_map(|name| orders().filter(|order| order.offset < name.offset).max_by_key(|order| order.offset))
    };
    if let Some(matrix) = orders().next().and_then(|_| module.filled_matrix(row_major))
        && let Some(order) = order_of(&matrix)
    {
        let cure = "remove row_major, and put the vector on the matrix's right";
        return Err(order.mistake(format!("the row_major matrix {matrix} would get its values transposed; {cure}")));
    }
    Ok(())
}

/// A per-object property's variable is undefined until `SCORIA_OBJECT_SETUP` has filled it in, in each stage.
pub fn check_object_setup(source: &Preprocessed, entry: &str) -> Result<(), Mistake> {
    let items = source.items();
    if functions(&items, SETUP).next().is_none() {
        return Ok(());
    }
    for property in source.object_properties() {
        if let Some((read, false)) = first_use(&items, entry, property, &mut BTreeSet::new()) {
            let cure = "call SCORIA_OBJECT_SETUP(instance) first, in this stage";
            return Err(read.mistake(format!("{property} has no value yet; {cure}")));
        }
    }
    Ok(())
}

fn functions<'a, 'i>(items: &'i [Item<'a>], name: &str) -> impl Iterator<Item = &'i Item<'a>> {
    items.iter().filter(move |item| item.signature().is_some_and(|found| found.name.text == name))
}

/// The first of a global variable's uses in a function and in those that it calls, in the order of the source.
fn first_use<'a>(
    items: &[Item<'a>],
    function: &str,
    variable: &str,
    called: &mut BTreeSet<&'a str>,
) -> Option<(Token<'a>, bool)> {
    functions(items, function).find_map(|function| {
        let own = own_use(function, variable);
        let calls = function.body.array_windows().filter(|[_, next]| next.text == "(").map(|[name, _]| name);
        let mut earlier = calls.take_while(|call| own.is_none_or(|(own, _)| call.offset < own.offset));
        earlier
            .find_map(|call| called.insert(call.text).then(|| first_use(items, call.text, variable, called))?)
            .or(own)
    })
}

/// Where a function first names a global variable that no local one hides, and whether it assigns to it there.
fn own_use<'a>(function: &Item<'a>, name: &str) -> Option<(Token<'a>, bool)> {
    let tokens = [function.head, function.body].concat();
    let first = tokens.array_windows().find(|[before, token, _]| token.text == name && before.text != ".");
    let is_declared = |[before, ..]: &[Token; 3]| before.is_word() && !["return", "else"].contains(&before.text);
    first.filter(|mention| !is_declared(mention)).map(|[_, token, after]| (*token, after.text == "="))
}

/// The refusal of a vertex stage whose built-in instance index selects an object or a material.
pub fn instance_index(source: &Preprocessed) -> Option<Mistake> {
    let cures = [("SV_InstanceID", "a uint with the semantic INSTANCE"), ("gl_InstanceIndex", "scoria_instance")];
    source.tokens.iter().find_map(|token| {
        let (name, cure) = cures.iter().find(|(name, _)| token.text.eq_ignore_ascii_case(name))?;
        Some(token.mistake(format!("{name} does not select the object or the material; use {cure} as the instance")))
    })
}
