//! Per-object layouts in test shaders.

use scoria::*;

use super::{Gpu, Pass};

/// A layout whose float `_Number` is 7 by default, after an int `_Count`.
pub fn numbered() -> ObjectLayout {
    ObjectLayout::new("Numbered", &[PropertyDesc::new("_Count", 0), PropertyDesc::new("_Number", 7.0)]).unwrap()
}

/// Declarations that select a layout.
pub fn selecting(identifier: &str, layout: ObjectLayout) -> String {
    format!("#define SCORIA_LAYOUT_{identifier}\n{}", ObjectLayout::include(&[layout]).unwrap())
}

impl Gpu {
    /// Draws `_Number + 100 * _Count` of the layout `numbered`.
    pub fn show_number(&self) -> Material {
        let expression = "scoria_get_Number(instance) + 100 * scoria_get_Count(instance)";
        self.material(Pass { fragment: (&selecting("Numbered", numbered()), expression), ..Pass::paint() })
    }
}
