//! Describes the C API to `tests/misuse/`, as C data in the types of its `types.h`.
//!
//! It comes from the model that the headers come from, so no function and no field can be missed.

use anyhow::{Context, Result, bail};
use cbindgen::Bindings;
use cbindgen::ir::{Function, ItemContainer, Struct, Type};
use heck::ToSnakeCase;

use crate::generate::spelling;

/// The text of `declarations.inc`.
pub fn generate(api: &Bindings) -> Result<String> {
    let mut handles = String::new();
    let mut types = String::new();
    for item in &api.items {
        let name = item.deref().export_name();
        let description = match item {
            ItemContainer::Struct(item) if is_handle(item) => {
                let member = name.trim_start_matches("Scoria").to_snake_case();
                handles += &format!("    {name} {member};\n");
                format!(".sort = HANDLE, .place = offsetof(Handles, {member})")
            }
            ItemContainer::Struct(item) => fields(name, item.fields.iter().map(|field| (&field.name, &field.ty)))?,
            ItemContainer::Enum(item) => format!(".sort = ENUM, .length = {}", item.variants.len()),
            ItemContainer::Typedef(item) => match (name, &item.aliased) {
                ("ScoriaId", _) => ".sort = NAME".into(),
                ("ScoriaBool", _) => ".sort = ANYTHING".into(),
                (_, Type::FuncPtr { .. }) => ".sort = POINTER".into(),
                _ => bail!("say here what sort of type {name} is"),
            },
            _ => bail!("{name} is a kind of item that cannot be described"),
        };
        types += &format!("Type {name}_type = {{.name = \"{name}\", .size = sizeof({name}), {description}}};\n");
    }

    let functions: Vec<_> = api.functions.iter().filter(|function| !function.args.is_empty()).collect();
    let (mut tries, mut all, mut initialisers) = (String::new(), String::new(), String::new());
    for function in functions {
        let name = short_name(function);
        tries += &try_function(api, function).with_context(|| format!("in scoria_{name}"))?;
        all += &format!("&{name}_type, ");
        if let (true, Type::Ptr { ty, .. }) = (name.ends_with("_init"), &function.args[0].ty) {
            initialisers += &format!(" X({name}, {})", spelling(api, ty));
        }
    }
    Ok(format!(
        "typedef struct Handles {{\n{handles}}} Handles;\n{types}{tries}Type *const functions[] = {{{all}}};\n\
         #define EACH_INITIALISER(X){initialisers}\n"
    ))
}

fn is_handle(item: &Struct) -> bool {
    matches!(&item.fields[..], [only] if only.name == "id")
}

fn short_name(function: &Function) -> &str {
    function.path.name().trim_start_matches("scoria_")
}

/// `try_NAME`, which is `scoria_NAME` with its arguments in a struct, where they can be spoilt.
fn try_function(api: &Bindings, function: &Function) -> Result<String> {
    let name = short_name(function);
    let arguments = function.args.iter().map(|argument| Some((argument.name.as_ref()?, &argument.ty)));
    let arguments: Vec<_> = arguments.collect::<Option<_>>().context("a parameter has no name")?;
    let declared: Vec<_> = arguments.iter().map(|(name, of)| format!("{} {name}", spelling(api, of))).collect();
    let names: Vec<_> = arguments.iter().map(|(name, _)| name.as_str()).collect();

    let (members, parameters) = (declared.join("; "), declared.join(", "));
    let (given, spoilt) = (names.join(", "), names.join(", all."));
    let description = fields(&format!("struct {name}"), arguments.into_iter())?;
    // What returns no status returns zero for a failure.
    let status = if spelling(api, &function.ret) == "ScoriaStatus" { "" } else { "!" };
    Ok(format!(
        "struct {name} {{ {members}; }};\n\
         Type {name}_type = {{.name = \"{name}\", {description}}};\n\
         static inline ScoriaStatus try_{name}({parameters}) {{\n    struct {name} all = {{{given}}};\n    \
         return spoil(&{name}_type, &all) ? mend({status}scoria_{name}(all.{spoilt})) : NOT_CALLED;\n}}\n"
    ))
}

fn fields<'a>(owner: &str, fields: impl Iterator<Item = (&'a String, &'a Type)>) -> Result<String> {
    let field = |(name, of)| Ok(format!("\n    {{\"{name}\", offsetof({owner}, {name}), {}, 0}},", describe(of)?));
    Ok(format!(".sort = STRUCT, .fields = (Field[]){{{} {{0}}}}", fields.map(field).collect::<Result<String>>()?))
}

/// A pointer to the type's description.
fn describe(of: &Type) -> Result<String> {
    let is = |of: &Type, name| matches!(of, Type::Primitive(primitive) if primitive.to_repr_rust() == name);
    let description = match of {
        Type::Path(path) => return Ok(format!("&{}_type", path.export_name())),
        Type::Array(element, length) => {
            format!("ARRAY, .length = {}, .element = {}", length.as_str(), describe(element)?)
        }
        Type::Ptr { ty, is_const: true, .. } if is(ty, "c_char") => "TEXT".into(),
        Type::Ptr { ty, is_const: true, .. } => format!("POINTER, .element = {}", describe(ty)?),
        Type::Ptr { ty, .. } => format!("OUT, .element = {}", describe(ty)?),
        Type::FuncPtr { .. } => "POINTER".into(),
        Type::Primitive(primitive) => match primitive.to_repr_rust() {
            "c_void" | "c_char" | "u8" | "u16" => "ANYTHING",
            "i32" => "SIGNED, .size = 4",
            "u32" => "UNSIGNED, .size = 4",
            "u64" | "usize" => "UNSIGNED, .size = 8",
            "f32" => "REAL, .size = 4",
            "f64" => "REAL, .size = 8",
            other => bail!("say here what sort of type {other} is"),
        }
        .into(),
    };
    Ok(format!("&(Type){{.sort = {description}}}"))
}
