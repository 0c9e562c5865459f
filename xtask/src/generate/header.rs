//! Produces `scoria.h` and `scoria_deferred.h`: cbindgen's output, plus a by-value form of each initialiser.
//!
//! The by-value forms are inline so that the size they pass is that of the header the host was compiled with.

use anyhow::{Context, Result};
use cbindgen::Bindings;
use regex_lite::Regex;

use crate::files;

/// The text of `scoria.h`.
pub fn core(mut api: Bindings) -> Result<String> {
    keep(&mut api, false);
    generate(&api)
}

/// The text of `scoria_deferred.h`.
pub fn deferred(mut api: Bindings) -> Result<String> {
    keep(&mut api, true);
    api.config.header = Some(files::read(&files::root().join("src/ffi/deferred/preface.h"))?);
    api.config.include_guard = Some("SCORIA_DEFERRED_H".into());
    (api.config.sys_includes, api.config.includes) = (Vec::new(), vec!["scoria.h".into()]);
    generate(&api)
}

/// Keeps either what is behind a Cargo feature, which only the deferred pipeline is, or all the rest.
fn keep(api: &mut Bindings, optional: bool) {
    api.constants.retain(|item| item.cfg.is_some() == optional);
    api.items.retain(|item| item.deref().cfg().is_some() == optional);
    api.functions.retain(|item| item.cfg.is_some() == optional);
}

fn generate(api: &Bindings) -> Result<String> {
    let guard = api.config.include_guard.as_ref().context("cbindgen.toml must set include_guard")?;
    let mut header = Vec::new();
    api.write(&mut header);

    let mut header = String::from_utf8(header)?;
    let guard_end = header.rfind(&format!("#endif  /* {guard} */")).context("cbindgen closed no include guard")?;
    header.insert_str(guard_end, &by_value_initialisers(&header));
    Ok(header)
}

/// Defines `scoria_X()` for every `scoria_X_init(ScoriaY *out, size_t size)` that the header declares.
fn by_value_initialisers(header: &str) -> String {
    let declaration = r"(?m)^(?:\w+ )*(scoria_\w+)_init\(\s*(?:struct )?(Scoria\w+) \*\w+,\s*size_t \w+\);";
    let declaration = Regex::new(declaration).expect("the pattern is valid");
    let definitions = declaration.captures_iter(header).map(|found| {
        let (_, [function, structure]) = found.extract();
        format!(
            "\
/**
 * Returns a `{structure}` that holds the defaults of `{function}_init`. Any thread; cannot fail.
 */
static inline {structure} {function}(void) {{
    {structure} value;
    {function}_init(&value, sizeof value);
    return value;
}}

"
        )
    });
    definitions.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_initialiser_gets_a_by_value_form_however_it_is_laid_out() {
        for declaration in [
            "void scoria_view_init(ScoriaView *out, size_t size);",
            "SCORIA_API\nScoriaStatus scoria_view_init(struct ScoriaView *out,\n        size_t size);",
        ] {
            let definition = by_value_initialisers(declaration);
            assert!(definition.contains("static inline ScoriaView scoria_view(void) {"), "{declaration}");
            assert!(definition.contains("scoria_view_init(&value, sizeof value);"), "{declaration}");
        }
    }

    #[test]
    fn comments_and_other_functions_get_none() {
        let header = " * void scoria_view_init(ScoriaView *out, size_t size);\nvoid scoria_log_init(size_t size);";
        assert_eq!(by_value_initialisers(header), "");
    }
}
