//! Blits, presents and readbacks. All run outside a rendering scope.

use super::targets::expect_target;
use super::{Planner, Read, Step, Usage};
use crate::base::{Result, ensure};
use crate::command::{Readback, ReadbackLayout, Source, Target};
use crate::scene::{Scene, Texture};
use crate::shader::TextureKind;

impl Planner {
    pub(super) fn blit(&mut self, source: &Target, destination: &Target, flip: bool, scene: &Scene) -> Result<()> {
        self.close_scope();
        let from = self.temporaries.resolve_written(source, &scene.owner)?;
        let to = self.temporaries.resolve(destination, &scene.owner)?.clone();
        expect_target(destination, &to)?;
        ensure!(*from != to, InvalidCommand, "{source:?} is both the source and the destination");
        for (target, info, supported) in
            [(source, from.info(), from.info().support.blit_from), (destination, to.info(), to.info().support.blit_to)]
        {
            let is_plain = info.kind == TextureKind::Tex2d && !info.format.is_depth();
            ensure!(is_plain, InvalidCommand, "{target:?} is not a 2D colour texture; sample it in a full-screen draw");
            ensure!(supported, Unsupported, "the device cannot blit {target:?}, which is {:?}", info.format);
        }
        self.script.open_barriers();
        self.hazards.prepare(from, Usage::CopySource, &mut self.script)?;
        self.hazards.prepare(&to, Usage::CopyDestination, &mut self.script)?;
        self.script.steps.push(Step::Blit { source: from.index(), destination: to.index(), flip });
        self.temporaries.mark_written(&to);
        Ok(())
    }

    pub(super) fn present(&mut self, back_buffer: &Target, image: &Texture, scene: &Scene) -> Result<()> {
        let from = self.temporaries.resolve(back_buffer, &scene.owner)?;
        self.script.open_barriers();
        self.hazards.prepare(from, Usage::CopySource, &mut self.script)?;
        self.hazards.prepare(image, Usage::CopyDestination, &mut self.script)?;
        self.script.steps.push(Step::Copy { source: from.index(), destination: image.index() });
        Ok(())
    }

    pub(super) fn readback(&mut self, readback: &Readback, source: &Source, scene: &Scene) -> Result<()> {
        let (from, layout) = match *source {
            Source::FragmentCount => {
                let earlier = self.draws.counter.replace(readback.index());
                ensure!(earlier.is_none(), InvalidCommand, "an earlier fragment count still waits for a draw");
                return Ok(());
            }
            Source::Buffer(ref buffer) => {
                buffer.expect_owner(&scene.owner)?;
                self.close_scope();
                (Read::Buffer(buffer.index()), ReadbackLayout { size: buffer.info().size, image: None })
            }
            Source::Texture { ref target, mip, layer } => {
                self.close_scope();
                let texture = self.temporaries.resolve_written(target, &scene.owner)?;
                let (mips, layers, format) = (texture.info().mips, texture.info().layers, texture.info().format);
                let exists = mip < mips && layer < layers;
                ensure!(
                    exists,
                    InvalidCommand,
                    "{target:?} has {mips} mips and {layers} layers, so no mip {mip} of layer {layer}"
                );
                self.script.open_barriers();
                self.hazards.prepare(texture, Usage::CopySource, &mut self.script)?;
                let (width, height) = texture.info().mip_size(mip);
                let layout =
                    ReadbackLayout { size: format.image_bytes(width, height), image: Some((width, height, format)) };
                (Read::Texture { texture: texture.index(), mip, layer }, layout)
            }
        };
        self.script.steps.push(Step::Read { readback: readback.index(), from, layout });
        Ok(())
    }
}
