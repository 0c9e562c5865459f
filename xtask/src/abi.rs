//! `cargo xtask abi`: holds the exported symbols, signatures, struct layouts and constants against a committed list.
//!
//! `generate` leaves the list alone, so a change to it is always deliberate. Symbols are read from the library, and
//! numbers from a program that is compiled against the headers.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use cbindgen::Bindings;
use cbindgen::ir::ItemContainer;

use crate::debug;
use crate::dist::{Platform, binary};
use crate::environment::{Driver, Environment};
use crate::files;
use crate::generate::{self, spelling};
use crate::native::Language;
use crate::process::Run;
use crate::setup::Tools;

const PREFACE: &str = "\
# The C ABI on 64-bit platforms. `cargo xtask abi` rewrites this list, and a test fails where the library differs.
# A line that goes or changes breaks hosts that are already built, unless it is the size of a struct that has grown at
# its end and starts with `size`. A field's line gives its offset and its type.
";

fn list() -> PathBuf {
    files::root().join("tests/abi.txt")
}

/// Builds the library, and makes the list describe it.
pub fn rewrite() -> Result<()> {
    let environment = Environment::for_tests(&Tools::install()?, Driver::Lavapipe, false)?;
    let present = describe(&environment, &debug::library(&environment)?)?;
    let changes = differences(&files::read(&list()).unwrap_or_default(), &present);
    files::write(&list(), present).map(|()| print!("{changes}"))
}

/// Fails where the library in this folder, or the headers, differ from the list.
pub fn check(environment: &Environment, library_folder: &Path) -> Result<()> {
    let changes = differences(&files::read(&list())?, &describe(environment, library_folder)?);
    ensure!(changes.is_empty(), "the ABI has changed; if that is meant, run `cargo xtask abi`:\n{changes}");
    Ok(())
}

fn differences(listed: &str, present: &str) -> String {
    let [listed, present] = [listed, present].map(|text| text.lines().collect::<BTreeSet<_>>());
    let gone = listed.difference(&present).map(|line| format!("- {line}\n"));
    gone.chain(present.difference(&listed).map(|line| format!("+ {line}\n"))).collect()
}

fn describe(environment: &Environment, library_folder: &Path) -> Result<String> {
    let api = generate::c_api()?;
    let exported = binary::symbols(&library_folder.join("libscoria.so"), Platform::Linux, "--dynamic")?;
    let declared = api.functions.iter().map(|function| function.path.name().to_owned()).collect();
    let strays: Vec<_> = exported.symmetric_difference(&declared).collect();
    ensure!(strays.is_empty(), "these are exported but not declared, or the other way round: {strays:?}");

    let program = files::root().join("out/test/abi/numbers");
    program.parent().map_or(Ok(()), files::create_folder)?;
    Language::C.compiler(environment).arg("-o").arg(&program).arg("-").feed(numbers_program(&api)?.as_bytes())?;
    let numbers = String::from_utf8(Command::new(program).read()?)?;
    let signatures = api.functions.iter().map(|function| {
        let parameters: Vec<_> = function.args.iter().map(|argument| spelling(&api, &argument.ty)).collect();
        format!("{}({}) -> {}\n", function.path, parameters.join(", "), spelling(&api, &function.ret))
    });
    Ok(format!("{PREFACE}\n{}\n{numbers}", signatures.collect::<BTreeSet<_>>().into_iter().collect::<String>()))
}

/// A C program that prints each constant, and then each type with its fields or values.
fn numbers_program(api: &Bindings) -> Result<String> {
    let mut source = String::from("#include <stdio.h>\n#include \"scoria_deferred.h\"\nint main(void) {\n");
    let mut print = |before: &str, number: &str, after: &str| {
        writeln!(source, "printf(\"{before} %lld{after}\\n\", (long long)({number}));")
    };
    // The version is the one constant that is meant to change.
    let constants = api.constants.iter().filter(|item| item.associated_to.is_none());
    for name in constants.map(|item| &item.export_name).filter(|name| *name != "SCORIA_VERSION") {
        print(&format!("{name} ="), name, "")?;
    }
    let mut items: Vec<_> = api.items.iter().collect();
    items.sort_by_key(|item| item.deref().export_name());
    for item in items {
        let name = item.deref().export_name();
        print(&format!("\\n{name}:"), &format!("sizeof({name})"), " bytes")?;
        match item {
            ItemContainer::Struct(item) => item.fields.iter().try_for_each(|field| {
                let (member, of) = (&field.name, spelling(api, &field.ty));
                print(&format!("{name}.{member} at"), &format!("offsetof({name}, {member})"), &format!(": {of}"))
            })?,
            ItemContainer::Enum(item) => (item.variants.iter().map(|variant| &variant.export_name))
                .try_for_each(|name| print(&format!("{name} ="), name, ""))?,
            _ => {}
        }
    }
    Ok(source + "}\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_changed_line_is_both_gone_and_new_and_a_moved_one_is_neither() {
        assert_eq!(super::differences("A = 1\nB = 2\nC = 3\n", "C = 3\nA = 1\nB = 4\n"), "- B = 2\n+ B = 4\n");
    }
}
