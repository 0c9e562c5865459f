//! A shader's TOML description, as it was written. Whatever can be at fault later keeps its place in the text.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use scoria::{AnyCase, CullMode, DepthTest, ShaderDesc, StencilState};
use serde::Deserialize;
use toml::{Spanned, Value};

use crate::{files, state};

/// Unity's names for render queues.
const QUEUES: [(&str, i32); 5] =
    [("background", 1000), ("geometry", 2000), ("alpha_test", 2450), ("transparent", 3000), ("overlay", 4000)];

pub type Text = Spanned<String>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Shader {
    name: Option<String>,
    pub source: Option<Text>,
    queue: Option<Spanned<Value>>,
    /// Each is a keyword, or a list of keywords that exclude each other.
    pub keywords: Vec<Spanned<Value>>,
    pub properties: BTreeMap<Text, Value>,
    #[serde(rename = "pass")]
    pub passes: Vec<Pass>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pass {
    pub tag: Text,
    pub vertex: Option<Text>,
    pub fragment: Option<Text>,
    pub compute: Option<Text>,
    #[serde(default)]
    pub keywords: Vec<Spanned<Value>>,
    #[serde(default, rename = "variant")]
    pub variants: Vec<Variant>,
    pub depth_test: Option<DepthTest>,
    pub depth_write: Option<bool>,
    pub depth_bias: Option<state::Finite>,
    pub slope_bias: Option<state::Finite>,
    pub cull: Option<CullMode>,
    pub blend: Option<state::Blend>,
    pub alpha_blend: Option<state::Blend>,
    pub color_mask: Option<state::ColorMask>,
    pub stencil: Option<StencilState>,
}

/// Other stages for the variants that have all of these keywords.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    pub keywords: Vec<Text>,
    pub vertex: Option<Text>,
    pub fragment: Option<Text>,
    pub compute: Option<Text>,
}

/// Shown as compilers show theirs, so that editors and build tools can jump to it.
#[derive(Debug)]
pub struct Fault {
    file: PathBuf,
    line: usize,
    message: String,
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}: error: {}", self.file.display(), self.line, self.message)
    }
}

impl std::error::Error for Fault {}

pub struct Description {
    pub path: PathBuf,
    text: String,
    pub shader: Shader,
}

impl Description {
    pub fn read(path: &Path) -> Result<Self> {
        let mut description = Self { path: path.into(), text: files::read_text(path)?, shader: Shader::default() };
        if let Some(at) = description.text.find(char::REPLACEMENT_CHARACTER) {
            return Err(description.fault_at(at, "this is not UTF-8; save the file as that"));
        }
        description.shader = toml::Deserializer::parse(&description.text)
            .and_then(|text| Shader::deserialize(AnyCase(text)))
            .map_err(|error| description.fault_at(error.span().map_or(0, |span| span.start), error.message()))?;
        if description.shader.passes.is_empty() {
            return Err(description.fault_at(0, "a shader needs at least one [[pass]]"));
        }
        Ok(description)
    }

    /// An error on the line of `item`.
    pub fn fault<T>(&self, item: &Spanned<T>, message: impl Display) -> Error {
        self.fault_at(item.span().start, message)
    }

    fn fault_at(&self, offset: usize, message: impl Display) -> Error {
        let line = 1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Fault { file: self.path.clone(), line, message: format!("{message:#}") }.into()
    }

    /// Where a file that the description names is.
    pub fn locate(&self, file: &Text) -> PathBuf {
        self.path.with_file_name("").join(files::written(file.get_ref()))
    }

    pub fn name(&self) -> String {
        self.shader.name.clone().unwrap_or_else(|| self.path.file_stem().unwrap_or_default().display().to_string())
    }

    pub fn queue(&self) -> Result<i32> {
        let Some(queue) = &self.shader.queue else { return Ok(ShaderDesc::default().queue) };
        let number = match queue.get_ref() {
            &Value::Integer(number) => number.try_into().ok(),
            Value::String(name) => {
                QUEUES.iter().find(|(known, _)| AnyCase(name.as_str()).spells(known)).map(|&(_, number)| number)
            }
            _ => None,
        };
        let names = QUEUES.map(|(name, _)| name);
        number.ok_or_else(|| self.fault(queue, format!("the queue must be a 32-bit integer, or one of {names:?}")))
    }
}
