//! A stage's source after the preprocessor, as tokens that know their lines, with its structs and functions found.
//!
//! This is no parser. What it does not recognise it passes over, and the compiler has the last word on all of it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex_lite::Regex;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"\w+|"[^"]*"|==|\S"#).expect("it is valid"));

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    /// The name of the copy that it came from.
    pub file: &'a str,
    pub line: usize,
    /// In the preprocessed text.
    pub offset: usize,
}

/// A mistake in the source, as a compiler would report it.
pub struct Mistake(pub String);

impl Token<'_> {
    pub fn mistake(&self, message: impl std::fmt::Display) -> Mistake {
        Mistake(format!("{}:{}: error: {message}", self.file, self.line))
    }

    pub fn is_word(&self) -> bool {
        self.text.starts_with(|first: char| first.is_alphabetic() || first == '_')
    }
}

/// A declaration at the top level that has braces: a function, a struct or a block.
pub struct Item<'a> {
    /// All before the opening brace.
    pub head: &'a [Token<'a>],
    pub body: &'a [Token<'a>],
}

/// A function's head.
pub struct Signature<'a> {
    pub result_type: Token<'a>,
    pub name: Token<'a>,
    pub parameters: &'a [Token<'a>],
    pub semantic: Option<Token<'a>>,
}

impl<'a> Item<'a> {
    pub fn signature(&self) -> Option<Signature<'a>> {
        let (head, semantic) = match self.head {
            [head @ .., colon, semantic] if colon.text == ":" => (head, Some(*semantic)),
            head => (head, None),
        };
        let (close, head) = head.split_last()?;
        let mut depth = 1;
        let open = head.iter().rposition(|token| {
            depth -= nesting(token);
            depth == 0
        });
        let open = open.filter(|_| close.text == ")")?;
        let &[.., result_type, name] = &head[..open] else { return None };
        Some(Signature { result_type, name, parameters: &head[open + 1..], semantic })
    }

    /// Whether it is the struct or the block of this name.
    pub fn is_type(&self, name: &str) -> bool {
        self.head.last().is_some_and(|last| last.text == name) && self.signature().is_none()
    }
}

/// The body of each struct, by its name and by those that `typedef` gives it.
pub type Structs<'a> = BTreeMap<&'a str, &'a [Token<'a>]>;

pub struct Preprocessed<'a> {
    pub tokens: Vec<Token<'a>>,
    /// Each is a whole line. The preprocessor drops the spaces between its words.
    pub pragmas: Vec<Token<'a>>,
}

impl<'a> Preprocessed<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut tokens, mut pragmas, mut file, mut line, mut start) = (Vec::new(), Vec::new(), "", 1, 0);
        for row in text.split_inclusive('\n') {
            let (token, trimmed) = (|text, at| Token { text, file, line, offset: start + at }, row.trim());
            if let Some(pragma) = trimmed.strip_prefix("#pragma") {
                pragmas.push(token(pragma.trim(), 0));
            } else if !trimmed.starts_with('#') {
                tokens.extend(TOKEN.find_iter(row).map(|found| token(found.as_str(), found.start())));
            }
            (line, start) = (line + 1, start + row.len());
            if let Some(place) = trimmed.strip_prefix("#line ") {
                let (number, name) = place.split_once(' ').unwrap_or((place, file));
                (line, file) = (number.parse().unwrap_or(line), name.trim_matches('"'));
            }
        }
        Self { tokens, pragmas }
    }

    pub fn items(&self) -> Vec<Item<'_>> {
        let (mut items, mut start, mut open, mut depth) = (Vec::new(), 0, 0, 0);
        for (at, token) in self.tokens.iter().enumerate() {
            depth += nesting(token);
            match (token.text, depth) {
                ("{", 1) => open = at,
                ("}", 0) if start <= open && open < at => {
                    items.push(Item { head: &self.tokens[start..open], body: &self.tokens[open + 1..at] });
                    start = at + 1;
                }
                (";", 0) => start = at + 1,
                _ => {}
            }
        }
        items
    }

    pub fn structs(&self) -> Structs<'_> {
        let mut structs = Structs::new();
        for (at, token) in self.tokens.iter().enumerate() {
            match (token.text, &self.tokens[at + 1..]) {
                ("struct" | "class", [name, rest @ ..]) if rest.first().is_some_and(|open| open.text == "{") => {
                    structs.extend(braced(rest).map(|body| (name.text, body)));
                }
                ("typedef", rest) => {
                    let statement = split(rest, ";").next().unwrap_or_default();
                    let Some([.., ty, _]) = split(statement, ",").next() else { continue };
                    if let Some(body) = braced(statement).or_else(|| structs.get(ty.text).copied()) {
                        structs.extend(split(statement, ",").filter_map(|names| Some((names.last()?.text, body))));
                    }
                }
                _ => {}
            }
        }
        structs
    }

    /// The properties of the per-object layout that it selects.
    pub fn object_properties(&self) -> Vec<&str> {
        let layout = self.items().into_iter().find(|item| item.is_type("ScoriaObjectValues"));
        let members = layout.into_iter().flat_map(|layout| split(layout.body, ";"));
        members.filter_map(|member| Some(member.last()?.text)).collect()
    }
}

/// 1 for an opening bracket of any kind, and -1 for a closing one.
pub fn nesting(token: &Token) -> i32 {
    match token.text {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

/// What the first pair of braces holds.
pub fn braced<'a>(tokens: &'a [Token<'a>]) -> Option<&'a [Token<'a>]> {
    let (inside, mut depth) = (&tokens[tokens.iter().position(|token| token.text == "{")? + 1..], 1);
    let end = inside.iter().position(|token| {
        depth += nesting(token);
        depth == 0
    });
    Some(&inside[..end?])
}

/// The parts between the separators that are in no brackets.
pub fn split<'a>(tokens: &'a [Token<'a>], separator: &'a str) -> impl Iterator<Item = &'a [Token<'a>]> {
    let mut depth = 0;
    let parts = tokens.split(move |token| {
        depth += nesting(token);
        depth == 0 && token.text == separator
    });
    parts.filter(|part| !part.is_empty())
}
