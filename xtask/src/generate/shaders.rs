//! Compiles the built-in shaders to validated SPIR-V.
//!
//! A source with a line `// keywords: A B` gives one module per subset of those keywords, named like
//! `lit.frag.A.B.spv`. Neither `-O` nor `-g` is used: reflection needs the names, and paths must stay out.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::files;
use crate::process::Run;
use crate::setup::Tools;

/// The extensions of GLSL sources that compile to a module.
pub const STAGES: [&str; 3] = ["vert", "frag", "comp"];

/// The folder of the contract's include files.
pub fn include_folder() -> PathBuf {
    files::root().join("shaders/include")
}

/// Gives a `glslc` command the options that every shader of the project compiles with, and has it print the result.
pub fn configure(mut glslc: Command) -> Command {
    glslc.args(["--target-env=vulkan1.3", "-Werror", "-o", "-", "-I"]).arg(include_folder());
    glslc
}

/// Every variant of every shader under a folder, by the name of its file.
pub fn compile_all(tools: &Tools, folder: &Path) -> Result<BTreeMap<String, Vec<u8>>> {
    let mut modules = BTreeMap::new();
    for source in files::find(folder, &STAGES)? {
        for keywords in variants(&files::read(&source)?) {
            let name = module_name(&files::name(&source), &keywords);
            let defines = keywords.iter().map(|keyword| format!("-D{keyword}"));
            let module = configure(tools.command("glslc")).args(defines).arg(&source).read()?;
            let validated = tools.command("spirv-val").args(["--target-env", "vulkan1.3", "-"]).feed(&module);
            validated.with_context(|| format!("{name} is not valid SPIR-V"))?;
            ensure!(!modules.contains_key(&name), "{}: another shader also gives {name}", files::shown(&source));
            modules.insert(name, module);
        }
    }
    Ok(modules)
}

/// Every subset of the keywords that a source declares, each in the declared order.
fn variants(source: &str) -> Vec<Vec<&str>> {
    let declarations = source.lines().filter_map(|line| line.strip_prefix("// keywords:"));
    declarations.flat_map(str::split_whitespace).fold(vec![Vec::new()], |without, keyword| {
        let with = without.iter().map(|subset| [subset, &[keyword][..]].concat()).collect();
        [without, with].concat()
    })
}

fn module_name(file_name: &str, keywords: &[&str]) -> String {
    [&[file_name], keywords, &["spv"]].concat().join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn module_names(source: &str) -> Vec<String> {
        variants(source).iter().map(|keywords| module_name("a.frag", keywords)).collect()
    }

    #[test]
    fn a_source_without_keywords_gives_one_module() {
        assert_eq!(module_names("#version 450\n"), ["a.frag.spv"]);
    }

    #[test]
    fn every_subset_of_keywords_gives_a_module_named_in_declared_order() {
        let names = module_names("#version 450\n// keywords: Z A\n");
        assert_eq!(names, ["a.frag.spv", "a.frag.Z.spv", "a.frag.A.spv", "a.frag.Z.A.spv"]);
    }
}
