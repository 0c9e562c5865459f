//! Compares the layout of every struct of the C API in Rust, C and C#.
//!
//! A program in each language prints a line for each struct: its size, and then each field's offset and size, as in
//! `12 0+4 4+8`. The first two programs are written here, from the model that the header comes from.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use cbindgen::Bindings;
use cbindgen::ir::{ItemContainer, Struct};

use crate::environment::Environment;
use crate::files;
use crate::generate::csharp;
use crate::native::Language;
use crate::process::Run;

/// `csharp_tests` starts the C# tests, and `library_folder` holds the Rust library.
pub fn compare(
    api: &Bindings,
    environment: &Environment,
    library_folder: &Path,
    csharp_tests: &mut Command,
) -> Result<()> {
    let structs =
        api.items.iter().filter_map(|item| if let ItemContainer::Struct(item) = item { Some(item) } else { None });
    let structs: Vec<_> = structs.collect();

    let mut rustc = environment.command("rustc");
    rustc
        .args(["--edition=2024", "--extern"])
        .arg(format!("scoria={}", library_folder.join("libscoria.rlib").display()));
    rustc.arg("-L").arg(library_folder.join("deps"));
    let rust = lines_of(&mut probe(rustc, "rust", &rust_program(&structs))?)?;
    let c = lines_of(&mut probe(Language::C.compiler(environment), "c", &c_program(&structs))?)?;
    let csharp = lines_of(csharp_tests.arg("--layouts").args(structs.iter().map(|item| csharp::full_name(item))))?;

    ensure!(!structs.is_empty() && rust.len() == structs.len(), "Rust gave {} of the structs", rust.len());
    for (at, (item, rust)) in structs.iter().zip(&rust).enumerate() {
        for (language, lines) in [("C", &c), ("C#", &csharp)] {
            let (name, found) = (&item.export_name, lines.get(at).map_or("missing", String::as_str));
            ensure!(found == rust, "{name} is `{rust}` in Rust, but `{found}` in {language}");
        }
    }
    Ok(())
}

fn rust_program(structs: &[&Struct]) -> String {
    let mut source = String::from("fn size<T, F>(_: fn(&T) -> &F) -> usize { size_of::<F>() }\nfn main() {\n");
    for item in structs {
        let module = if csharp::is_shared(item) { "scoria" } else { "scoria::ffi" };
        source += &format!("{{ type T = {module}::{}; print!(\"{{}}\", size_of::<T>());\n", item.path);
        for name in item.fields.iter().map(|field| &field.name) {
            source += &format!("print!(\" {{}}+{{}}\", std::mem::offset_of!(T, {name}), size(|t: &T| &t.{name}));\n");
        }
        source += "println!(); }\n";
    }
    source + "}\n"
}

fn c_program(structs: &[&Struct]) -> String {
    let mut source = String::from("#include <stdio.h>\n#include \"scoria_deferred.h\"\nint main(void) {\n");
    for item in structs {
        source += &format!("{{ typedef {} T; printf(\"%zu\", sizeof(T));\n", item.export_name);
        for name in item.fields.iter().map(|field| &field.name) {
            source += &format!("printf(\" %zu+%zu\", offsetof(T, {name}), sizeof((T *)0)->{name});\n");
        }
        source += "puts(\"\"); }\n";
    }
    source + "}\n"
}

/// Compiles a program, and returns the command that runs it.
fn probe(mut compiler: Command, name: &str, source: &str) -> Result<Command> {
    let folder = files::root().join("out/test/csharp/layouts");
    files::create_folder(&folder)?;
    compiler.arg("-o").arg(folder.join(name)).arg("-").feed(source.as_bytes())?;
    Ok(Command::new(folder.join(name)))
}

fn lines_of(program: &mut Command) -> Result<Vec<String>> {
    Ok(String::from_utf8(program.read()?)?.lines().map(String::from).collect())
}
