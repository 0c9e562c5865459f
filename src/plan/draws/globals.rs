//! Global values, textures, buffers and keywords. They last from submit to submit, unless theirs is rejected.

use rustc_hash::FxHashMap;

use crate::base::{Id, Owner, Result, fail};
use crate::command::{Global, Target};
use crate::plan::script::Script;
use crate::shader::BlockLayout;

#[derive(Default)]
pub(crate) struct Globals {
    by_name: FxHashMap<Id, Global>,
    /// Sorted.
    pub keywords: Vec<Id>,
    /// What this submit replaced, oldest first.
    replaced: Vec<(Id, Option<Global>)>,
    toggled: Vec<Id>,
    /// The program whose block was packed last, and the block's offset, until a value changes.
    packed: Option<((u32, usize), u32)>,
}

impl Globals {
    pub fn get(&self, name: Id) -> Option<&Global> {
        self.by_name.get(&name)
    }

    pub fn set(&mut self, name: Id, global: Option<&Global>, owner: &Owner) -> Result<()> {
        if let Some(Global::Texture(_, Some(sampler))) = global {
            sampler.check()?;
        }
        match global {
            Some(Global::Value(value)) => value.expect_number(name)?,
            Some(Global::Texture(Target::Texture(texture), _)) => texture.expect_owner(owner)?,
            Some(Global::Buffer(buffer)) => buffer.expect_owner(owner)?,
            Some(Global::Texture(Target::BackBuffer(back_buffer), _)) => back_buffer.expect_owner(owner)?,
            Some(Global::Texture(Target::Temporary(_), _)) | None => {}
        }
        let old = self.replace(name, global.cloned());
        self.replaced.push((name, old));
        self.packed = None;
        Ok(())
    }

    fn replace(&mut self, name: Id, global: Option<Global>) -> Option<Global> {
        match global {
            Some(global) => self.by_name.insert(name, global),
            None => self.by_name.remove(&name),
        }
    }

    pub fn set_keyword(&mut self, keyword: Id, enabled: bool) {
        if self.keywords.contains(&keyword) != enabled {
            self.toggle(keyword);
            self.toggled.push(keyword);
        }
    }

    fn toggle(&mut self, keyword: Id) {
        match self.keywords.binary_search(&keyword) {
            Ok(at) => drop(self.keywords.remove(at)),
            Err(at) => self.keywords.insert(at, keyword),
        }
    }

    /// Writes the current values in one program's layout, and returns the block's offset. Unset values are zero.
    pub fn pack(&mut self, program: (u32, usize), layout: &BlockLayout, script: &mut Script) -> Result<u32> {
        if let Some((_, offset)) = self.packed.filter(|(packed, _)| *packed == program) {
            return Ok(offset);
        }
        let (offset, block) = script.add_uniforms(layout.size)?;
        for field in &layout.fields {
            match self.get(field.name) {
                Some(Global::Value(value)) => field.write(block, value).map_err(|error| error.within("globals"))?,
                Some(_) => fail!(
                    InvalidCommand,
                    "the global {:?} is {}, but a texture or buffer was given",
                    field.name,
                    field.ty
                ),
                None => {}
            }
        }
        self.packed = Some((program, offset));
        Ok(offset)
    }

    pub fn finish(&mut self, keep: bool) {
        if !keep {
            while let Some((name, old)) = self.replaced.pop() {
                self.replace(name, old);
            }
            while let Some(keyword) = self.toggled.pop() {
                self.toggle(keyword);
            }
        }
        self.replaced.clear();
        self.toggled.clear();
        self.packed = None;
    }
}
