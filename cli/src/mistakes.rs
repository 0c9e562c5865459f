//! Refuses what compiles and would then draw nothing or nonsense. Each refusal has its line and its cure.

use std::collections::BTreeSet;

use crate::preprocessed::{Item, Mistake, Preprocessed, Token, split};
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

/// Unity's pragmas make no variants here, so the description must have their keywords.
pub fn check_pragmas(source: &Preprocessed, sources: &Sources, keywords: &BTreeSet<&str>) -> Result<(), Mistake> {
    for pragma in source.pragmas.iter().filter(|pragma| declares_keywords(pragma.text)) {
        let line = sources.line(pragma.file, pragma.line).unwrap_or_default();
        let words = line.split('/').next().unwrap_or_default().split_whitespace();
        let options: Vec<_> = words.skip_while(|word| !declares_keywords(word)).skip(1).collect();
        let is_keyword = |option: &&&str| !option.trim_matches('_').is_empty();
        // The first of several is Unity's default, which may well be the variant with no keyword.
        if options.iter().skip(usize::from(options.len() > 1)).filter(is_keyword).any(|name| !keywords.contains(name)) {
            let names: Vec<_> = options.iter().filter(is_keyword).collect();
            return Err(
                pragma.mistake(format!("a #pragma makes no variants; add `keywords = [{names:?}]` to the description"))
            );
        }
    }
    Ok(())
}

/// The library copies a matrix to a material or the globals as its 16 floats, column after column.
pub fn check_matrices(source: &Preprocessed) -> Result<(), Mistake> {
    let material = source.tokens.array_windows().find(|[_, name]| name.text == "scoria_materials");
    let blocks = ["ScoriaGlobals", "ScoriaMaterials", material.map_or("", |[ty, _]| ty.text)];
    let packing = source.pragmas.iter().filter(|pragma| pragma.text.starts_with("pack_matrix"));
    let glsl_defaults = source.tokens.array_windows().filter(|[_, _, a, b]| [a.text, b.text] == ["uniform", ";"]);
    let defaults: Vec<_> = packing.chain(glsl_defaults.map(|[layout, ..]| layout)).collect();
    for item in source.items().iter().filter(|item| blocks.iter().any(|name| item.is_type(name))) {
        let default = defaults.iter().copied().rfind(|default| default.offset < item.head[0].offset);
        for member in split(item.body, ";") {
            let is_matrix =
                member.iter().any(|token| ["mat4", "mat4x4", "float4x4", "half4x4", "matrix"].contains(&token.text));
            let outer = item.head.iter().chain(default).filter(|_| is_matrix || item.is_type("ScoriaMaterials"));
            let order = member.iter().chain(outer).find(|token| {
                ["row_major", "column_major"]
                    .iter()
                    .any(|order| token.text == *order || token.text == format!("pack_matrix({order})"))
            });
            if let Some(order) = order.filter(|order| order.text.contains("row_major")) {
                let cure = "remove row_major, and put the vector on the matrix's right";
                return Err(order.mistake(format!("a row_major matrix would get its values transposed; {cure}")));
            }
        }
    }
    Ok(())
}

/// A per-object property's variable is undefined until `SCORIA_OBJECT_SETUP` has filled it in, in each stage.
pub fn check_object_setup(source: &Preprocessed, entry: &str) -> Result<(), Mistake> {
    let items = source.items();
    let named = |name| items.iter().filter(move |item| item.signature().is_some_and(|found| found.name.text == name));
    let (mut reached, mut pending, mut functions) = (BTreeSet::from([entry]), vec![entry], Vec::new());
    while let Some(name) = pending.pop() {
        for function in named(name) {
            let calls = function.body.array_windows().filter(|[_, next]| next.text == "(").map(|[name, _]| name.text);
            pending.extend(calls.filter(|name| reached.insert(*name)));
            functions.push(function);
        }
    }
    if reached.contains(SETUP) || named(SETUP).next().is_none() {
        return Ok(());
    }
    for property in source.object_properties() {
        let uses: Vec<_> = functions.iter().flat_map(|function| global_uses(function, property)).collect();
        if let Some((read, _)) = uses.first().filter(|_| uses.iter().all(|(_, is_assigned)| !is_assigned)) {
            let cure = "call SCORIA_OBJECT_SETUP(instance) first, in this stage";
            return Err(read.mistake(format!("{property} has no value yet; {cure}")));
        }
    }
    Ok(())
}

/// Where a function names a global variable that no local one hides, and whether it assigns to it there.
fn global_uses<'a>(function: &Item<'a>, name: &str) -> Vec<(Token<'a>, bool)> {
    let tokens = [function.head, function.body].concat();
    let mentions = tokens.array_windows().filter(|[before, token, _]| token.text == name && before.text != ".");
    let is_declared = |[before, ..]: &[Token; 3]| before.is_word() && !["return", "else"].contains(&before.text);
    mentions.take_while(|mention| !is_declared(mention)).map(|[_, token, after]| (*token, after.text == "=")).collect()
}

/// The refusal of a vertex stage whose built-in instance index selects an object or a material.
pub fn instance_index(source: &Preprocessed) -> Option<Mistake> {
    let cures = [("SV_InstanceID", "a uint with the semantic INSTANCE"), ("gl_InstanceIndex", "scoria_instance")];
    source.tokens.iter().find_map(|token| {
        let (name, cure) = cures.iter().find(|(name, _)| token.text.eq_ignore_ascii_case(name))?;
        Some(token.mistake(format!("{name} does not select the object or the material; use {cure} as the instance")))
    })
}
