//! Steps that add commands to the next submit. The model runs them when that succeeds, on the scene as it is then.

use std::ptr::null;

use scoria::ffi::*;
use scoria::{Rect, Result};

use super::Model;
use crate::c_abi::id;

impl Model {
    /// Executes what `record` puts in a command buffer, unless it fails.
    pub(super) fn record<T>(&self, record: impl FnOnce(ScoriaCommandBuffer) -> Result<T>) -> Result<T> {
        let cmd = get!(scoria_cmd_acquire(self.context, c"model".as_ptr()));
        let result = record(cmd).inspect(|_| call!(scoria_execute(self.context, cmd)));
        call!(scoria_cmd_release(cmd));
        result
    }

    pub(super) fn later(&mut self, effect: impl FnOnce(&mut Self) + 'static) -> Result<()> {
        self.pending.push(Box::new(effect));
        Ok(())
    }

    /// Says whether to record a command that is valid or not, as given. A bad one has its submit rejected.
    fn dares(&mut self, is_valid: bool) -> bool {
        let dares = is_valid || (self.dice.is_reckless && self.dice.rng.u32(..6) == 0);
        self.is_doomed |= dares && !is_valid;
        dares
    }

    pub fn set_level(&mut self) -> Result<()> {
        let level = self.dice.number();
        self.record(|cmd| try_call!(scoria_cmd_set_global_float(cmd, id(c"_Level"), level)))?;
        self.later(move |model| model.level = level)
    }

    pub fn clear_texture(&mut self) -> Result<()> {
        let ((texture, map), color) = (self.textures.any_live(&mut self.dice), [self.dice.number(); 4]);
        if !self.dares(map.is_target) {
            return Ok(());
        }
        self.record(|cmd| {
            try_call!(scoria_cmd_set_targets(cmd, &texture, 1, null()))?;
            try_call!(scoria_cmd_clear(cmd, SCORIA_CLEAR_COLOR, color.as_ptr(), 0.0, 0))
        })?;
        self.later(move |_| map.texel.set(color[0]))
    }

    pub fn copy_texture(&mut self) -> Result<()> {
        let [(source, from), (destination, to)] = [(); 2].map(|()| self.textures.any_live(&mut self.dice));
        let is_blit = self.dice.rng.bool();
        let is_valid = source.id != destination.id && if is_blit { to.is_target } else { from.side >= to.side };
        if !self.dares(is_valid) {
            return Ok(());
        }
        let slice = |texture| ScoriaSlice { texture, mip: 0, layer: 0 };
        let area = Rect { x: 0, y: 0, width: to.side, height: to.side };
        self.record(|cmd| match is_blit {
            true => try_call!(scoria_cmd_blit(cmd, source, destination, 0)),
            false => try_call!(scoria_cmd_copy_texture(cmd, &slice(source), &area, &slice(destination), 0, 0)),
        })?;
        self.later(move |_| to.texel.set(from.texel.get()))
    }

    /// Updates one buffer, and copies it to another.
    pub fn write_buffer(&mut self) -> Result<()> {
        let [(source, from), (destination, to)] = [(); 2].map(|()| self.buffers.any_live(&mut self.dice));
        let (value, is_valid) = (self.dice.number(), source.id != destination.id);
        if !self.dares(is_valid) {
            return Ok(());
        }
        self.record(|cmd| {
            try_call!(scoria_cmd_update_buffer(cmd, source, 0, (&raw const value).cast(), 4))?;
            try_call!(scoria_cmd_copy_buffer(cmd, source, 0, destination, 0, 4))
        })?;
        self.later(move |_| [from, to].iter().for_each(|buffer| buffer.set(value)))
    }

    pub fn dispatch(&mut self) -> Result<()> {
        let ((material, look), (buffer, total)) =
            (self.materials.any(&mut self.dice), self.buffers.any(&mut self.dice));
        self.record(|cmd| {
            try_call!(scoria_cmd_set_global_buffer(cmd, id(c"_Out"), buffer))?;
            try_call!(scoria_cmd_dispatch(cmd, material, id(c"Add"), 1, 1, 1))
        })?;
        self.later(move |_| total.update(|total| (total + look.borrow().value) % 50.0))
    }
}
