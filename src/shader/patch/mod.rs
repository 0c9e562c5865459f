//! What the library adds to a program when it compiles a pipeline, so that no shader has to be written for it.

mod editor;
mod fade;
mod heap;
mod names;

use std::borrow::Cow;

use self::editor::Editor;
pub(crate) use self::names::without_names;
use super::contract::Stage;
use super::{INSTANCE_LOCATION, Program, ShaderInfo, built_in};
use crate::base::Result;

/// The vertex input that says which pixels an instance shows in.
pub(crate) const FADE_LOCATION: u32 = 14;
/// The textures of one shader that can be in the heap. Each has a column in its materials' records.
pub(crate) const BINDLESS_COLUMNS: usize = 8;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Patches {
    /// A bit for each column whose texture is read from the heap.
    pub bindless: u8,
    /// Whether pixels are left out, for a cross-fade between levels of detail.
    pub fades: bool,
}

impl Patches {
    /// Without the columns that a program does not read.
    pub fn of(self, program: &Program) -> Self {
        Self { bindless: self.bindless & program.heap_columns, ..self }
    }

    /// A bit for each vertex input that they read.
    pub fn inputs(self) -> u32 {
        u32::from(self.bindless != 0) << INSTANCE_LOCATION | u32::from(self.fades) << FADE_LOCATION
    }
}

impl ShaderInfo {
    /// The stages of a program that draws, with these patches.
    pub fn patched(&self, program: usize, Patches { bindless, fades }: Patches) -> Result<Cow<'_, [Stage]>> {
        let program = &self.programs[program];
        if bindless == 0 && !fades {
            return Ok(Cow::Borrowed(&program.stages));
        }
        let mut stages = program.stages.clone();
        if fades && stages.len() == 1 {
            stages.push(Stage { words: bytemuck::pod_collect_to_vec(built_in!("empty.frag")), entry: c"main".into() });
        }
        let slots = program.interface.resources.iter().zip(program.resources.iter().map(|&at| &self.resources[at]));
        let columns: Vec<_> = (slots.filter(|(_, resource)| resource.is_among(bindless)))
            .filter_map(|(slot, resource)| Some((slot.binding, resource.heap_column?)))
            .collect();

        // The instance and the fade reach the fragment stage as two components of one varying.
        let (varying, mut forwarded) = (program.interface.free_varying(), Vec::new());
        if let Some(stage) = stages.get_mut(1) {
            let mut fragment = Editor::new(&stage.words)?;
            if heap::redirect(&mut fragment, &columns, |editor| editor.varying_input(varying, 0)) {
                forwarded.push((INSTANCE_LOCATION, 0));
            }
            if fades {
                fade::dither(&mut fragment, varying);
                forwarded.push((FADE_LOCATION, 1));
            }
            stage.words = fragment.finish();
        }
        let mut vertex = Editor::new(&stages[0].words)?;
        heap::redirect(&mut vertex, &columns, |editor| editor.vertex_input(INSTANCE_LOCATION));
        vertex.forward(&forwarded, varying);
        stages[0].words = vertex.finish();
        Ok(Cow::Owned(stages))
    }
}
