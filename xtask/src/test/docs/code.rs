//! Gives each block of code to the compiler or the parser that a reader would give it to.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

use super::page::{Block, Page};
use super::{Manual, all, fragments};
use crate::generate::shaders;
use crate::native::{Language, Program};
use crate::{dotnet, files};

/// A fragment need not use what it declares.
const FRAGMENT_FLAGS: [&str; 3] = ["-Wno-unused", "-Wno-unused-parameter", "-fsyntax-only"];

/// Every block is of a kind that a check below takes, or is for a shell, a build tool or a reader of JSON.
pub fn none_is_left_out(_: &Manual, pages: &[Page]) -> Result<()> {
    all(pages.iter().flat_map(|page| page.blocks.iter().map(move |block| (page, block))).map(|(page, block)| {
        let Block { language, label, line, code } = block;
        let is_described = || page.blocks_in("toml").any(|toml| toml.is_file() && names_source(toml, label));
        let is_only = || page.blocks.iter().filter(|other| other.label == *label).count() == 1;
        match (language.as_str(), label.as_str()) {
            ("c" | "cpp" | "csharp" | "glsl" | "hlsl" | "toml", "") | ("glsl" | "hlsl", "vertex") => Ok(()),
            ("cpp" | "csharp" | "toml", _) if block.is_file() && is_only() => Ok(()),
            ("glsl" | "hlsl", _) if is_described() && is_only() => Ok(()),
            ("sh" | "cmake" | "xml" | "json", "") => Ok(()),
            _ => bail!(
                "{}: nothing checks this block, whose fence says `{language} {label}`:\n{code}",
                page.place(*line)
            ),
        }
    }))
}

fn names_source(description: &Block, file: &str) -> bool {
    description.code.lines().any(|line| line == format!("source = {file:?}"))
}

pub fn c(manual: &Manual, pages: &[Page]) -> Result<()> {
    native(manual, pages, "c", "prelude.h", Language::C)
}

/// Whole programs are built where they are run.
pub fn cpp(manual: &Manual, pages: &[Page]) -> Result<()> {
    native(manual, pages, "cpp", "prelude.hpp", Language::Cpp)
}

fn native(manual: &Manual, pages: &[Page], name: &str, prelude: &str, language: Language) -> Result<()> {
    all(pages.iter().filter(|page| fragments::of(page, name).next().is_some()).map(|page| {
        let function = |block: &Block, body| format!("void line_{}(void) {{\n{body}}}", block.line);
        let source = fragments::source(&manual.given(prelude), page, fragments::of(page, name), function)?;
        accepts(language.compiler(manual.environment).args(FRAGMENT_FLAGS).arg(write(page, name, source)?))
    }))
}

/// All pages make one project, whose entry point is the manual's one whole program.
pub fn csharp(manual: &Manual, pages: &[Page]) -> Result<()> {
    let folder = manual.scratch().join("Docs");
    files::remove(&folder)?;
    for page in pages {
        let function = |block: &Block, body| format!("class Line{} : Given {{ void Run() {{\n{body}}} }}", block.line);
        let source = fragments::source(&manual.given("Prelude.cs"), page, fragments::of(page, "csharp"), function)?;
        let name = page.name();
        files::write(&folder.join(format!("{name}.cs")), format!("namespace Pages.{name};\n{source}"))?;
        for file in page.files_in("csharp") {
            files::write(&folder.join(&name).join(files::name(&file)), files::read(&file)?)?;
        }
    }
    let _lock = dotnet::lock()?;
    accepts(&mut manual.dotnet.sdk(manual.environment, "build", &project(manual)?)?)
}

/// The project that compiles what [`csharp`] writes.
pub fn project(manual: &Manual) -> Result<PathBuf> {
    files::find(&manual.given(""), &["csproj"])?.pop().context("tests/docs/ has no project")
}

pub fn glsl(manual: &Manual, pages: &[Page]) -> Result<()> {
    shader(manual, pages, "glsl")
}

pub fn hlsl(manual: &Manual, pages: &[Page]) -> Result<()> {
    shader(manual, pages, "hlsl")
}

/// Each fragment is a shader of its own, for the fragment stage unless its label is `vertex`.
fn shader(manual: &Manual, pages: &[Page], language: &str) -> Result<()> {
    let blocks = pages.iter().flat_map(|page| fragments::of(page, language).map(move |block| (page, block)));
    all(blocks.map(|(page, block)| {
        let function = |_: &Block, body| format!("void main() {{\n{body}}}");
        let source = fragments::source(&manual.given(&format!("prelude.{language}")), page, [block], function)?;
        let stage = if block.label.is_empty() { "fragment" } else { &block.label };
        let mut glslc = shaders::configure(manual.environment.command("glslc"));
        glslc.arg(format!("-fshader-stage={stage}")).arg(format!("-DSCORIA_{}=1", stage.to_uppercase()));
        accepts(glslc.args(["-S", "-I"]).arg(layouts(manual)).arg(write(page, language, source)?))
    }))
}

/// A TOML file is a shader's description. Building it compiles the page's file that it names.
pub fn descriptions(manual: &Manual, pages: &[Page]) -> Result<()> {
    all(pages.iter().flat_map(|page| page.files_in("toml")).map(|description| {
        let mut scoria = manual.environment.command(manual.library.join("scoria"));
        accepts(scoria.args(["shader", "build", "-I"]).arg(layouts(manual)).arg(description))
    }))
}

/// Any other TOML is an asset of the ready pipeline.
pub fn assets(manual: &Manual, pages: &[Page]) -> Result<()> {
    let loader =
        Program::one_file(manual.given("load_asset.c"), Language::C).build(manual.environment, &manual.library)?;
    let blocks = pages.iter().flat_map(|page| fragments::of(page, "toml").map(move |block| (page, block)));
    all(blocks.map(|(page, block)| {
        let in_place = "\n".repeat(block.line - 1) + &block.code;
        accepts(manual.environment.command(&loader).arg(&page.path).arg(in_place))
    }))
}

/// The folder of `layouts.inc`, which has the layout `Tinted`. The C tests keep it current.
fn layouts(manual: &Manual) -> PathBuf {
    manual.tree.join("tests/c/shaders")
}

fn write(page: &Page, extension: &str, source: String) -> Result<PathBuf> {
    let path = page.folder.with_extension(extension);
    files::write(&path, source).map(|()| path)
}

/// Runs a tool. Where that fails, what it said is the error.
fn accepts(tool: &mut Command) -> Result<()> {
    let output =
        tool.stdout(Stdio::piped()).output().with_context(|| format!("cannot start {:?}", tool.get_program()))?;
    ensure!(output.status.success(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned());
    Ok(())
}
