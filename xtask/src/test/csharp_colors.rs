//! The sample `per-object-color` without a window: each cube has the colour that arithmetic gives, in one draw a pass.

use std::f32::consts::TAU;
use std::path::Path;

use anyhow::{Result, ensure};

use super::capture;
use super::csharp_sample::pixels;
use super::programs::{build_sample, validated};
use super::report::Report;
use crate::environment::{Driver, Environment};
use crate::process::Run;
use crate::setup::Tools;
use crate::{files, samples};

const COLUMNS: usize = 30;
const ROWS: usize = 18;
/// The camera sees one more row above and below, and this picture has room for one more column on each side.
const CELL_PIXELS: usize = 10;
const WIDTH: usize = (COLUMNS + 2) * CELL_PIXELS;
const HEIGHT: usize = (ROWS + 2) * CELL_PIXELS;
const FRAMES: u8 = 9;

/// Runs the steps, with the library and the `scoria` program in this folder.
pub fn run(report: &mut Report, tools: &Tools, first: &Environment, library: &Path) -> Result<()> {
    let Some(sample) = build_sample(report, first, library, "per-object-color") else { return Ok(()) };
    for driver in Driver::all(tools)? {
        let environment = Environment::for_tests(tools, driver, false)?;
        let out = files::root().join("out/test/csharp/per-object-color").join(driver.name());
        report.step(&format!("{}: per-object-color gives each cube its colour", driver.name()), || {
            draw(&environment, &sample, &out)?;
            compare(&out.join("colors.png"))
        });
    }
    capture::shows_picture(report, first, &sample, "colors.png");
    Ok(())
}

fn draw(environment: &Environment, sample: &Path, out: &Path) -> Result<()> {
    files::remove(out)?;
    let mut command = environment.command(sample);
    command.arg(samples::out_argument(out)?).args([format!("--size={WIDTH}x{HEIGHT}"), format!("--frames={FRAMES}")]);
    validated(&mut command, &out.join("validation.log"), |command| {
        let said = String::from_utf8(command.read()?)?;
        ensure!(said.contains("Last frame: 2 draw calls"), "its two passes should take a draw call each: {said}");
        Ok(())
    })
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
