//! `cargo xtask generate`: keeps the committed, generated files equal to what their sources give.
//!
//! A file is written only when its content changes, so that nothing is rebuilt without need.

pub mod csharp;
mod header;
pub mod shaders;

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use cbindgen::ir::Type;
use cbindgen::{Bindings, Builder, Config};

use crate::files;
use crate::setup::Tools;

/// Rewrites every stale file; or, with `check`, writes nothing and fails where there is one.
pub fn run(tools: &Tools, check: bool) -> Result<()> {
    let mut output = Output { check, stale: Vec::new() };

    // Shaders come first, so that a library that does not parse still gets its SPIR-V.
    let folder = files::root().join("shaders");
    let spirv = folder.join("spirv");
    let modules = shaders::compile_all(tools, &folder)?;
    for (name, module) in &modules {
        output.update(&spirv.join(name), module)?;
    }
    for path in files::find(&spirv, &["spv"])? {
        if !modules.contains_key(&files::name(&path)) {
            output.change(&path, "Removed", || files::remove(&path))?;
        }
    }

    let api = c_api()?;
    output.update(&files::root().join("include/scoria.h"), header::core(c_api()?)?.as_bytes())?;
    output.update(&files::root().join("include/scoria_deferred.h"), header::deferred(c_api()?)?.as_bytes())?;
    for (path, source) in csharp::generate(&api)? {
        output.update(&path, source.as_bytes())?;
    }
    // These come last, because they need a library that compiles.
    for name in ["standard", "deferred"] {
        let bundle = files::root().join(format!("shaders/spirv/{name}.bundle"));
        output.update(&bundle, &shaders::build_bundle(tools, name)?)?;
    }

    ensure!(output.stale.is_empty(), "stale files; run `cargo xtask generate`:\n  {}", output.stale.join("\n  "));
    Ok(())
}

/// The C API, as cbindgen reads it from the library's source. The header and the C# bindings both come from it.
pub fn c_api() -> Result<Bindings> {
    let root = files::root();
    let config = Config::from_file(root.join("cbindgen.toml")).map_err(|message| anyhow!(message))?;
    Ok(Builder::new().with_config(config).with_src(root.join("src/lib.rs")).generate()?)
}

/// A type's name in C, as a cast would spell it.
pub fn spelling(api: &Bindings, of: &Type) -> String {
    match of {
        Type::Path(path) => path.export_name().into(),
        Type::Primitive(primitive) => primitive.to_repr_c(&api.config).into(),
        Type::Ptr { ty, is_const, .. } => format!("{}{} *", spelling(api, ty), if *is_const { " const" } else { "" }),
        Type::Array(element, length) => format!("{}[{}]", spelling(api, element), length.as_str()),
        Type::FuncPtr { ret, args, .. } => {
            let parameters: Vec<_> = args.iter().map(|(_, of)| spelling(api, of)).collect();
            format!("{} (*)({})", spelling(api, ret), parameters.join(", "))
        }
    }
}

/// Applies changes to generated files, or only lists them.
struct Output {
    check: bool,
    stale: Vec<String>,
}

impl Output {
    fn update(&mut self, path: &Path, content: &[u8]) -> Result<()> {
        if files::holds(path, content) { Ok(()) } else { self.change(path, "Wrote", || files::write(path, content)) }
    }

    fn change(&mut self, path: &Path, verb: &str, apply: impl FnOnce() -> Result<()>) -> Result<()> {
        if self.check {
            self.stale.push(files::shown(path));
        } else {
            apply()?;
            println!("{verb} {}", files::shown(path));
        }
        Ok(())
    }
}
