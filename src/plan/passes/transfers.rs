//! Blits, copies, mips, presents and readbacks. All run outside a render pass.

use super::Passes;
use super::hazards::Usage;
use super::targets::{Attached, expect_target};
use crate::base::{Rect, Result, ensure};
use crate::command::{ReadbackLayout, Slice, Target};
use crate::plan::script::{Read, Region, Step};
use crate::scene::{Buffer, Scene, Texture};
use crate::shader::TextureKind;

impl Attached {
    fn region(&self) -> Region {
        Region { plane: self.plane, rect: Rect::whole(self.size) }
    }

    /// Checks that a copy can start and end at this rectangle's edges.
    fn part(&self, rect: Rect, target: &Target) -> Result<Region> {
        let (Rect { x, y, width, height }, (w, h)) = (rect, self.size);
        let fits = !rect.is_empty() && rect.within(Rect::whole(self.size)) == rect;
        ensure!(fits, InvalidCommand, "{width}×{height} at ({x}, {y}) does not lie in {target:?}, which is {w}×{h}");
        let side = if self.texture.info().format.is_compressed() { 4 } else { 1 };
        let is_whole = |start: u32, length: u32, end| {
            start.is_multiple_of(side) && (length.is_multiple_of(side) || start + length == end)
        };
        let is_aligned = is_whole(x as u32, width, w) && is_whole(y as u32, height, h);
        ensure!(is_aligned, InvalidCommand, "{width}×{height} at ({x}, {y}) splits the 4×4 blocks of {target:?}");
        Ok(Region { plane: self.plane, rect })
    }
}

impl Passes {
    pub fn blit(&mut self, source: &Target, destination: &Target, flip: bool, scene: &Scene) -> Result<()> {
        let (from, to) = (self.attach(source, (0, 0), true, scene)?, self.attach(destination, (0, 0), false, scene)?);
        expect_target(destination, &to.texture)?;
        ensure!(from.texture != to.texture, InvalidCommand, "{source:?} is both the source and the destination");
        let (can_read, can_write) = (from.texture.info().support.blit_from, to.texture.info().support.blit_to);
        for (target, info, supported) in
            [(source, from.texture.info(), can_read), (destination, to.texture.info(), can_write)]
        {
            let is_plain = info.kind == TextureKind::Tex2d && !info.format.is_depth() && info.samples == 1;
            ensure!(
                is_plain,
                InvalidCommand,
                "{target:?} is not a 2D colour texture of one sample; blit with a material, or resolve"
            );
            ensure!(supported, Unsupported, "the device cannot blit {target:?}, which is {:?}", info.format);
        }
        if from.size != to.size && from.size != from.texture.info().mip_size(0) {
            self.transfer(&from.texture, Usage::CopyWithin, Step::Pad(from.region()))?;
        }
        self.copy(&from, &to, Step::Blit { source: from.region(), destination: to.region(), flip })
    }

    pub fn copy_texture(
        &mut self,
        (source, area): (&Slice, Option<Rect>),
        (destination, at): (&Slice, (u32, u32)),
        scene: &Scene,
    ) -> Result<()> {
        let (a, b) = (&source.target, &destination.target);
        let from = self.attach(a, (source.mip, source.layer), true, scene)?;
        let to = self.attach(b, (destination.mip, destination.layer), false, scene)?;
        ensure!(from.texture != to.texture, InvalidCommand, "{a:?} is both the source and the destination");
        let [one, other] = [&from, &to].map(|side| side.texture.info());
        let (formats, samples) = ([one.format, other.format], [one.samples, other.samples]);
        let are_alike = one.support.native == other.support.native && one.samples == other.samples;
        ensure!(are_alike, InvalidCommand, "{a:?} and {b:?} differ: they are {formats:?}, with {samples:?} samples");
        let source = from.part(area.unwrap_or(from.region().rect), a)?;
        let [x, y] = [at.0, at.1].map(|edge| edge.try_into().unwrap_or(i32::MAX));
        let destination = to.part(Rect { x, y, ..source.rect }, b)?;
        if destination.rect != to.region().rect
            && (self.temporaries.mark_written(&to.texture) || self.hazards.is_undefined(&to.texture))
        {
            self.zero(&to.texture)?;
        }
        self.copy(&from, &to, Step::Copy { source, destination })
    }

    /// Where the two differ in size, the image shows the top left of the back buffer, on black.
    pub fn present(&mut self, back_buffer: &Target, image: &Texture, scene: &Scene) -> Result<()> {
        let (from, to) =
            (self.attach(back_buffer, (0, 0), true, scene)?, self.attach(&image.into(), (0, 0), false, scene)?);
        let rect = from.region().rect.within(to.region().rect);
        if rect != to.region().rect {
            self.zero(image)?;
        }
        let [source, destination] = [from.plane, to.plane].map(|plane| Region { plane, rect });
        self.copy(&from, &to, Step::Copy { source, destination })
    }

    pub fn generate_mips(&mut self, target: &Target, scene: &Scene) -> Result<()> {
        let texture = self.attach(target, (0, 0), true, scene)?.texture;
        if texture.info().mips == 1 {
            return Ok(());
        }
        texture.info().expect_filterable().map_err(|error| error.within(format_args!("{target:?}")))?;
        self.hazards.expect_usage(&texture, Usage::CopyDestination)?;
        self.transfer(&texture, Usage::CopySource, Step::GenerateMips(texture.index()))
    }

    pub(super) fn zero(&mut self, texture: &Texture) -> Result<()> {
        let is_possible = !texture.info().format.is_compressed();
        ensure!(
            is_possible,
            InvalidCommand,
            "{texture:?} holds nothing and is compressed, so all of it must be written"
        );
        self.transfer(texture, Usage::CopyDestination, Step::Zero(texture.index()))
    }

    pub fn count_fragments(&mut self, readback: u32) -> Result<()> {
        ensure!(
            self.counter.replace(readback).is_none(),
            InvalidCommand,
            "an earlier fragment count still waits for a draw"
        );
        Ok(())
    }

    pub fn read_buffer(&mut self, readback: u32, buffer: &Buffer, scene: &Scene) -> Result<()> {
        self.begin_transfer();
        let layout = ReadbackLayout { size: buffer.info().size, image: None };
        let (buffer, _) = self.use_range(&(buffer.clone(), 0), layout.size, false, scene)?;
        self.script.add_readback(readback, Read::Buffer(buffer), layout);
        Ok(())
    }

    pub fn read_texture(&mut self, readback: u32, target: &Target, slice: (u32, u32), scene: &Scene) -> Result<()> {
        let from = self.attach(target, slice, true, scene)?;
        ensure!(
            from.texture.info().samples == 1,
            InvalidCommand,
            "{target:?} is multisampled; only a resolve can read it"
        );
        let ((width, height), format) = (from.size, from.texture.info().format);
        let layout = ReadbackLayout { size: format.image_bytes(width, height), image: Some((width, height, format)) };
        self.begin_transfer();
        self.hazards.prepare(&from.texture, Usage::CopySource, &mut self.script)?;
        self.script.add_readback(readback, Read::Texture(from.region()), layout);
        Ok(())
    }

    /// A step that uses one texture.
    fn transfer(&mut self, texture: &Texture, usage: Usage, step: Step) -> Result<()> {
        self.begin_transfer();
        self.hazards.prepare(texture, usage, &mut self.script)?;
        self.script.steps.push(step);
        Ok(())
    }

    /// A step from one texture to another.
    fn copy(&mut self, from: &Attached, to: &Attached, step: Step) -> Result<()> {
        self.transfer(&from.texture, Usage::CopySource, step)?;
        self.prepare_overwrite(&to.texture, Usage::CopyDestination)
    }
}
