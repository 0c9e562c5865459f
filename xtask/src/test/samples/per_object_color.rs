//! The sample `per-object-color` without a window: each cube has the colour that arithmetic gives, in one draw a pass.

use std::f32::consts::TAU;
use std::path::Path;

use anyhow::{Result, ensure};

use super::deferred_cs::pixels;
use crate::environment::Environment;
use crate::process::Run;
use crate::test::validation::validated;
use crate::{files, samples};

const COLUMNS: usize = 30;
const ROWS: usize = 18;
/// The camera sees one more row above and below, and this picture has room for one more column on each side.
const CELL_PIXELS: usize = 10;
const WIDTH: usize = (COLUMNS + 2) * CELL_PIXELS;
const HEIGHT: usize = (ROWS + 2) * CELL_PIXELS;
const FRAMES: u8 = 9;

pub fn draws(environment: &Environment, sample: &Path, out: &Path) -> Result<()> {
    files::remove(out)?;
    let mut command = environment.command(sample);
    command.arg(samples::out_argument(out)?).args([format!("--size={WIDTH}x{HEIGHT}"), format!("--frames={FRAMES}")]);
    validated(&mut command, &out.join("validation.log"), |command| {
        let said = String::from_utf8(command.read()?)?;
        ensure!(said.contains("Last frame: 2 draw calls"), "its two passes should take a draw call each: {said}");
        Ok(())
    })?;
    compare(&out.join("colors.png"))
}

fn compare(picture: &Path) -> Result<()> {
    let pixels = pixels(picture)?;
    for (column, row) in (0..COLUMNS).flat_map(|column| (0..ROWS).map(move |row| (column, row))) {
        let [x, y] = [column, row].map(|cell| (cell + 1) * CELL_PIXELS + CELL_PIXELS / 2);
        let phase = column as f32 / 5.0 + row as f32 / 7.0 + 2.0 * f32::from(FRAMES) / 30.0;
        let expected = [0.0, 1.0, 2.0].map(|third| srgb(0.5 + 0.5 * (phase + third * TAU / 3.0).cos()));
        let found = &pixels[3 * (y * WIDTH + x)..][..3];
        let is_near = found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 1);
        ensure!(is_near, "cube {column}, {row} of {} is {found:?}, not {expected:?}", files::shown(picture));
    }
    Ok(())
}

fn srgb(linear: f32) -> u8 {
    let encoded = if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    (255.0 * encoded).round() as u8
}
