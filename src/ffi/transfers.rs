//! Commands that copy textures and buffers.

use std::ffi::c_void;

use super::args::{self, input, optional};
use super::handles::*;
use super::targets::ScoriaSlice;
use crate::base::{Id, Rect, Status};

/// Copies a 2D colour texture over a colour target, scaling and converting it. `flip` turns it upside down. The
/// current targets stay as they are.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_cmd_blit(
    cmd: ScoriaCommandBuffer,
    source: ScoriaTexture,
    destination: ScoriaTexture,
    flip: ScoriaBool,
) -> Status {
    cmd.record(|host, commands| Ok(commands.blit(host.target(source)?, host.target(destination)?, flip != 0)))
}

/// Draws a pass over all of `destination`, with `source` as the global _BlitTexture. The global _BlitScale holds what
/// to multiply a UV by, and then the greatest UV, which matter for a scaled source. The current targets stay as they
/// are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cmd_blit_with(
    cmd: ScoriaCommandBuffer,
    source: ScoriaTexture,
    destination: *const ScoriaSlice,
    material: ScoriaMaterial,
    pass_tag: ScoriaId,
) -> Status {
    cmd.record(|host, commands| {
        let (source, destination) = (host.target(source)?, host.slice(input(destination, "destination")?)?);
        Ok(commands.blit_with(source, destination, &host.get(material)?, Id::from_number(pass_tag)?))
    })
}

/// Copies an area, or with null all of the source, to the place (x, y) in another texture of the same format.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cmd_copy_texture(
    cmd: ScoriaCommandBuffer,
    source: *const ScoriaSlice,
    area: *const Rect,
    destination: *const ScoriaSlice,
    x: u32,
    y: u32,
) -> Status {
    cmd.record(|host, commands| {
        let (source, destination) =
            (host.slice(input(source, "source")?)?, host.slice(input(destination, "destination")?)?);
        Ok(commands.copy_texture(source, optional(area, "area")?, destination, (x, y)))
    })
}

/// Filters each mip of every layer from the one before it.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_cmd_generate_mips(cmd: ScoriaCommandBuffer, texture: ScoriaTexture) -> Status {
    cmd.record(|host, commands| Ok(commands.generate_mips(host.target(texture)?)))
}

/// Replaces `size` bytes from `offset` on, at this point of the submit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cmd_update_buffer(
    cmd: ScoriaCommandBuffer,
    buffer: ScoriaBuffer,
    offset: usize,
    data: *const c_void,
    size: usize,
) -> Status {
    cmd.record(|host, commands| {
        Ok(commands.update_buffer(&host.get(buffer)?, offset as u64, args::data(data.cast(), size, "data")?))
    })
}

/// Copies `size` bytes. The two ranges do not overlap.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_cmd_copy_buffer(
    cmd: ScoriaCommandBuffer,
    source: ScoriaBuffer,
    source_offset: usize,
    destination: ScoriaBuffer,
    destination_offset: usize,
    size: usize,
) -> Status {
    cmd.record(|host, commands| {
        let (source, destination) = (host.get(source)?, host.get(destination)?);
        Ok(commands.copy_buffer(
            (&source, source_offset as u64),
            (&destination, destination_offset as u64),
            size as u64,
        ))
    })
}
