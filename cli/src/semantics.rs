//! Gives HLSL's semantics their meaning. glslc ignores them, and numbers a stage's inputs in the order of their
//! declarations. So an attribute's location is written into the preprocessed source, where a clash with one of the
//! macros would stop the compiler, and a varying's into the compiled module.
//!
//! An input that has a location of its own, as from `SCORIA_UV0`, keeps it.

use std::collections::BTreeMap;

use crate::module::{Locations, Module};
use crate::preprocessed::{Item, Mistake, Preprocessed, Structs, Token, braced, nesting, split};

/// Each name has a location for each of its indices, from the first on.
const ATTRIBUTES: [(&str, u32, u32); 12] = [
    ("POSITION", 0, 1),
    ("SV_POSITION", 0, 1),
    ("NORMAL", 1, 1),
    ("TANGENT", 2, 1),
    ("COLOR", 3, 1),
    ("TEXCOORD", 4, 4),
    ("BLENDINDICES", 8, 1),
    ("JOINTS", 8, 1),
    ("BLENDWEIGHT", 9, 1),
    ("BLENDWEIGHTS", 9, 1),
    ("WEIGHTS", 9, 1),
    ("INSTANCE", 15, 1),
];
/// Far more than any sound source nests its structs.
const MAX_DEPTH: usize = 16;

/// A name in capitals, and an index.
type Semantic = (String, u32);

/// An input or an output of a stage: a parameter, a result, or a member of one.
struct Field<'a> {
    /// As the compiler names its variable.
    path: String,
    start: Token<'a>,
    semantic: Option<Token<'a>>,
    has_location: bool,
    is_built_in: bool,
}

impl Field<'_> {
    fn semantic(&self) -> Option<Semantic> {
        let text = self.semantic?.text;
        let name = text.trim_end_matches(|last: char| last.is_ascii_digit());
        Some((name.to_ascii_uppercase(), text[name.len()..].parse().unwrap_or(0)))
    }

    fn is_system_value(&self) -> bool {
        self.is_built_in || self.semantic().is_some_and(|(name, _)| name.starts_with("SV_"))
    }

    /// Two stages that declare a struct alike have equal keys. Without a semantic, a member goes by its name.
    fn key(&self) -> Semantic {
        self.semantic().unwrap_or_else(|| (self.path.rsplit('.').next().unwrap_or_default().into(), u32::MAX))
    }
}

/// What a vertex stage hands on, in order, each with its location.
pub struct Varyings(Vec<(Semantic, Locations)>);

/// Text to put before the tokens at some offsets.
pub type Insertions = BTreeMap<usize, String>;

pub struct Interface<'a> {
    inputs: Vec<Field<'a>>,
    outputs: Vec<Field<'a>>,
}

impl<'a> Interface<'a> {
    pub fn of(source: &'a Preprocessed, function: &str) -> Self {
        let (items, structs, mut inputs, mut outputs) = (source.items(), source.structs(), Vec::new(), Vec::new());
        if let Some(entry) = items.iter().filter_map(Item::signature).find(|entry| entry.name.text == function) {
            let (path, start) = ("@entryPointOutput".into(), entry.result_type);
            let result = Field { path, start, semantic: entry.semantic, has_location: false, is_built_in: false };
            if start.text != "void" {
                add_field(result, structs.get(start.text).copied(), &structs, &mut outputs);
            }
            for parameter in split(entry.parameters, ",") {
                let has = |word| parameter.iter().any(|token| token.text == word);
                if has("out") || has("inout") {
                    add_declaration(parameter, "", &structs, &mut outputs);
                }
                if has("in") || !has("out") && !has("uniform") {
                    add_declaration(parameter, "", &structs, &mut inputs);
                }
            }
        }
        Self { inputs, outputs }
    }

    pub fn place_attributes(&self) -> Result<Insertions, Mistake> {
        let mut insertions = Insertions::new();
        for input in self.inputs.iter().filter(|input| !input.has_location) {
            let (name, index) = input.semantic().unwrap_or_default();
            match ATTRIBUTES.iter().find(|&&(known, _, count)| known == name && index < count) {
                Some((_, first, _)) => place(input, first + index, &mut insertions)?,
                None if input.is_system_value() => {}
                None => {
                    let known =
                        "POSITION, NORMAL, TANGENT, COLOR, TEXCOORD0 to 3, BLENDINDICES, BLENDWEIGHT or INSTANCE";
                    let message =
                        format!("the input {:?} is no attribute of a mesh; give it the semantic {known}", input.path);
                    return Err(input.start.mistake(message));
                }
            }
        }
        Ok(insertions)
    }

    /// Refuses the outputs that only Direct3D 9 gives a meaning. `module` is this stage, compiled.
    pub fn check_outputs(&self, stage: &str, module: &Module) -> Result<(), Mistake> {
        let is_position = |output: &Field| output.semantic().is_some_and(|(name, _)| name == "SV_POSITION");
        for output in self.outputs.iter().filter(|output| !output.is_system_value()) {
            let (Some(written), Some((name, index))) = (output.semantic, output.semantic()) else { continue };
            let is_misplaced =
                || module.output_locations(&output.path).into_values().min().is_some_and(|at| at != index);
            let cure = match (stage, &*name) {
                ("vertex", "POSITION") if !self.outputs.iter().any(is_position) => "SV_Position".into(),
                ("fragment", "DEPTH") if !output.has_location => "SV_Depth".into(),
                ("fragment", "COLOR") if !output.has_location && is_misplaced() => format!("SV_Target{index}"),
                _ => continue,
            };
            return Err(written.mistake(format!("the output {} is Direct3D 9's; use {cure}", written.text)));
        }
        Ok(())
    }

    /// `module` is this vertex stage, compiled.
    pub fn varyings(&self, module: &Module) -> Varyings {
        let outputs = self.outputs.iter().filter(|output| !output.is_system_value());
        Varyings(outputs.map(|output| (output.key(), module.output_locations(&output.path))).collect())
    }

    /// The location that each input of this fragment stage must move to, by its variable's name.
    pub fn place_varyings<'v>(&self, Varyings(varyings): &'v Varyings) -> Result<Vec<(&str, &'v Locations)>, Mistake> {
        let (inputs, mut moves) = (self.inputs.iter().filter(|input| !input.is_system_value()), Vec::new());
        // Where both stages declare the same, each input has its output even if a semantic is used twice.
        let is_alike = inputs.clone().map(Field::key).eq(varyings.iter().map(|(key, _)| key.clone()));
        for (at, input) in inputs.enumerate().filter(|(_, input)| !input.has_location) {
            match if is_alike { varyings.get(at) } else { varyings.iter().find(|(key, _)| *key == input.key()) } {
                Some((_, locations)) => moves.push((&*input.path, locations)),
                None if input.semantic().is_some_and(|(name, _)| ["VFACE", "VPOS"].contains(&&*name)) => {
                    return Err(input
                        .start
                        .mistake("VFACE and VPOS are Direct3D 9's; use SV_IsFrontFace or SV_Position"));
                }
                None => {
                    let name = input.semantic.map_or(&*input.path, |semantic| semantic.text);
                    let message = format!("the vertex stage has no output {name}; give both stages the same semantic");
                    return Err(input.start.mistake(message));
                }
            }
        }
        Ok(moves)
    }
}

fn place(field: &Field, location: u32, insertions: &mut Insertions) -> Result<(), Mistake> {
    match insertions.insert(field.start.offset, format!("[[vk::location({location})]] ")) {
        Some(_) => Err(field.start.mistake("this declares several inputs; give each a declaration of its own")),
        None => Ok(()),
    }
}

/// Adds a parameter, or the members that one statement of a struct declares.
fn add_declaration<'a>(tokens: &'a [Token<'a>], owner: &str, structs: &Structs<'a>, fields: &mut Vec<Field<'a>>) {
    let has_attribute = |name| tokens.array_windows().any(|[a, b, c]| [a.text, b.text, c.text] == [":", name, "("]);
    let mut ty = "";
    for declarator in split(tokens, ",") {
        let mut depth = 0;
        let outside = declarator.iter().filter(|token| {
            depth += nesting(token);
            depth == 0 && (token.is_word() || token.text == ":")
        });
        let outside: Vec<_> = outside.copied().collect();
        let mut parts = outside.split(|token| token.text == ":");
        let Some([qualifiers @ .., name]) = parts.next() else { continue };
        ty = qualifiers.last().map_or(ty, |last| last.text);
        let field = Field {
            path: format!("{owner}{}", name.text),
            start: tokens[0],
            semantic: parts.next().and_then(|part| part.first().copied()),
            has_location: has_attribute("location"),
            is_built_in: has_attribute("builtin"),
        };
        // The definition of a struct need not declare a member.
        if !ty.is_empty() && declarator.last().is_some_and(|last| last.text != "}") {
            add_field(field, braced(tokens).or_else(|| structs.get(ty).copied()), structs, fields);
        }
    }
}

/// `body` is that of its type, where that is a struct.
fn add_field<'a>(field: Field<'a>, body: Option<&'a [Token<'a>]>, structs: &Structs<'a>, fields: &mut Vec<Field<'a>>) {
    let Some(body) = body else { return fields.push(field) };
    if field.path.split('.').count() <= MAX_DEPTH {
        let first = fields.len();
        for statement in split(body, ";") {
            // A method ends with its body, and not with a semicolon.
            let member = match statement[0].text {
                "struct" => statement,
                _ => statement.rsplit(|token| token.text == "}").next().unwrap_or_default(),
            };
            if member.first().is_some_and(|first| !["static", "typedef"].contains(&first.text)) {
                add_declaration(member, &format!("{}.", field.path), structs, fields);
            }
        }
        fields[first..].iter_mut().for_each(|member| member.has_location |= field.has_location);
    }
}
