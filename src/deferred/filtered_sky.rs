//! The host's cube as each roughness reflects it, and the passes that filter it.
//!
//! `_SkyRadiance` has the sky itself in its first mip. Its last four mips are for roughnesses of 0.25 to 1, and each
//! mip before those halves the GGX width. `_Environment` is what bundles of 0.1 read: the sky at 128 texels, and the
//! same four mips.

use super::screen::Screen;
use crate::{
    Buffer, CommandBuffer, Context, Format, Id, Result, Slice, Target, TemporaryDesc, TemporarySize, Texture,
    TextureDesc, TextureKind,
};

/// The side of `_Environment`, and its last mip, which is `SCORIA_ROUGHEST_MIP`.
const SIDE: u32 = 128;
const ROUGHEST_MIP: u32 = 4;
/// The greatest side of `_SkyRadiance`.
const SHARPEST_SIDE: u32 = 2048;
/// As in `sky_cells.glsl`: the coarse cells, and the bytes of one with its 16 fine cells.
const CELLS: u32 = 6 * 8 * 8;
const CELL_BYTES: u32 = 17 * 32;

#[derive(Clone)]
pub(super) struct FilteredSky {
    pub radiance: Texture,
    pub environment: Texture,
    /// How many more mips the first has than the second. With none, they are one texture.
    pub sharp_mips: u32,
    format: Format,
    cells: Buffer,
}

impl FilteredSky {
    /// One that suits the cube, which is the old one if that does.
    pub fn suiting(context: &Context, cube: &Texture, old: Option<&Self>) -> Result<Self> {
        let side = context.texture_size(&cube.into())?.0.next_power_of_two().clamp(SIDE, SHARPEST_SIDE);
        let is_wide = matches!(context.texture_format(&cube.into())?, Format::R32f | Format::Rg32f | Format::Rgba32f);
        let is_wide = is_wide && context.blends_and_filters(Format::Rgba32f);
        let (sharp_mips, format) = ((side / SIDE).ilog2(), if is_wide { Format::Rgba32f } else { Format::Rgba16f });
        if let Some(old) = old.filter(|old| (old.sharp_mips, old.format) == (sharp_mips, format)) {
            return Ok(old.clone());
        }
        let create = |sharp_mips: u32| {
            let (kind, side, mips) = (TextureKind::Cube, SIDE << sharp_mips, sharp_mips + ROUGHEST_MIP + 1);
            let desc = TextureDesc { name: "filtered sky", kind, format, mips, target: true, ..TextureDesc::default() };
            context.create_texture(&TextureDesc { width: side, height: side, ..desc })
        };
        let radiance = create(sharp_mips)?;
        let environment = if sharp_mips == 0 { radiance.clone() } else { create(0)? };
        let cells = context.create_buffer("sky cells", (CELLS * CELL_BYTES).into(), &[])?;
        Ok(Self { radiance, environment, sharp_mips, format, cells })
    }

    /// Fills both textures from the cube that `source` has.
    pub fn draw(&self, cmd: &mut CommandBuffer, source: &Screen, screen: &Screen) {
        let (radiance, environment) = (Target::from(&self.radiance), Target::from(&self.environment));
        let greatest = if self.format == Format::Rgba32f { 1e30 } else { 65504.0 };
        draw_faces(cmd, source, (&radiance, 0), id!("GatherSky"), (id!("_Greatest"), greatest));

        // The filters read a chain of box-filtered mips.
        let side = SIDE << self.sharp_mips.saturating_sub(2);
        let desc = TemporaryDesc::new(TemporarySize::Fixed(side, side), self.format);
        let desc = TemporaryDesc { kind: TextureKind::Cube, mips: (side / SIDE).ilog2() + 2, ..desc };
        let boxed = cmd.get_temporary_with(id!("_DeferredBoxedSky"), &desc);
        cmd.set_global_texture(id!("_DeferredSky"), &radiance, None);
        cmd.set_global_texture(id!("_DeferredSkyTexels"), &radiance, None);
        draw_faces(cmd, screen, (&boxed, 0), id!("GatherSky"), (id!("_Greatest"), greatest));
        cmd.unset_global(id!("_DeferredSkyTexels"));
        cmd.generate_mips(&boxed).set_global_texture(id!("_DeferredSky"), &boxed, None);

        for mip in 1..=self.sharp_mips {
            let source_side = (SIDE << self.sharp_mips >> (mip + 1)) as f32;
            draw_faces(cmd, screen, (&radiance, mip), id!("BlurSky"), (id!("_SourceSide"), source_side));
        }
        cmd.set_global_buffer(id!("_DeferredSkyCells"), &self.cells);
        cmd.dispatch(&screen.0, id!("SumSkyCells"), [CELLS / 64, 1, 1]);
        for mip in 1..=ROUGHEST_MIP {
            let roughness = (id!("_Roughness"), mip as f32 / ROUGHEST_MIP as f32);
            draw_faces(cmd, screen, (&radiance, self.sharp_mips + mip), id!("FilterSky"), roughness);
        }
        if self.sharp_mips > 0 {
            copy_faces(cmd, (&boxed, (side / SIDE).ilog2()), (&environment, 0));
            for mip in 1..=ROUGHEST_MIP {
                copy_faces(cmd, (&radiance, self.sharp_mips + mip), (&environment, mip));
            }
        }
        cmd.unset_global(id!("_DeferredSkyCells")).release_temporary(&boxed);
    }
}

/// A cube, and one of its mips.
type Level<'a> = (&'a Target, u32);

fn faces((cube, mip): Level) -> impl Iterator<Item = Slice> {
    (0..6).map(move |face| cube.slice(mip, face))
}

fn draw_faces(cmd: &mut CommandBuffer, screen: &Screen, level: Level, tag: Id, (name, value): (Id, f32)) {
    for (face, slice) in (0_i32..).zip(faces(level)) {
        cmd.set_target_slices(&[slice], None, false);
        screen.draw(cmd, tag, &[(id!("_Face"), face.into()), (name, value.into())]);
    }
}

fn copy_faces(cmd: &mut CommandBuffer, source: Level, destination: Level) {
    for (source, destination) in faces(source).zip(faces(destination)) {
        cmd.copy_texture(source, None, destination, (0, 0));
    }
}
