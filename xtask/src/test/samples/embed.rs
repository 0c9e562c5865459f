//! The sample `embed`: silent validation, and a picture that matches arithmetic.
//!
//! The picture is the mean of its frames, each fogged by depth. So it is right only where the sample's own pass has
//! read both images after each of Scoria's frames, and before the next.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::environment::Environment;
use crate::test::validation::run_validated;
use crate::{files, samples};

const WIDTH: usize = 301;
const HEIGHT: usize = 203;
const FRAMES: u32 = 5;
const SQUARES: u32 = 60;
const FOG: [f64; 3] = [0.01, 0.015, 0.04];

/// A rasteriser may round an edge by this part of a pixel.
const SNAP: f64 = 1.0 / 16.0;

/// Runs the sample, and compares every pixel that no edge passes through the middle of.
pub fn draws(environment: &Environment, program: &Path, out: &Path) -> Result<()> {
    let path = out.join("embed.png");
    files::remove(&path)?;
    let mut embed = environment.command(program);
    embed.arg(samples::out_argument(out)?).args([format!("--size={WIDTH}x{HEIGHT}"), format!("--frames={FRAMES}")]);
    run_validated(&mut embed, &out.join("embed.log"))?;

    let mut picture = vec![0; WIDTH * HEIGHT * 3];
    png::Decoder::new(BufReader::new(File::open(&path)?)).read_info()?.next_frame(&mut picture)?;
    let frames: Vec<Vec<_>> =
        (0..FRAMES).map(|frame| (0..SQUARES).map(|at| Square::new(at, frame)).collect()).collect();
    let mut compared = 0;
    for (at, found) in picture.chunks(3).enumerate() {
        let (x, y) = (at % WIDTH, at / WIDTH);
        let Some(expected) = pixel(&frames, [x as f64 + 0.5, y as f64 + 0.5]) else { continue };
        let is_close = found.iter().zip(expected).all(|(&found, expected)| (f64::from(found) - expected).abs() < 2.0);
        ensure!(is_close, "{}: pixel ({x}, {y}) is {found:?}, not {expected:.1?}", files::shown(&path));
        compared += 1;
    }
    ensure!(compared > WIDTH * HEIGHT * 9 / 10, "only {compared} pixels were compared");
    Ok(())
}

/// One square of `spiral.cpp` in one frame, in pixels.
struct Square {
    centre: [f64; 2],
    half_side: f64,
    /// Its colour in the fog.
    light: [f64; 3],
}

impl Square {
    fn new(number: u32, frame: u32) -> Self {
        let (along, turn) = (f64::from(number) / f64::from(SQUARES), f64::from(number) * 0.45);
        let (unit, angle) = (HEIGHT as f64 / 2.0, turn + f64::from(frame) / 30.0);
        let (radius, nearness) = ((0.8 - 0.75 * along) * unit, 0.95 - 0.9 * along);
        let color = |channel: usize| (0.5 + 0.5 * (turn + 2.0 * channel as f64).cos()).powi(2);
        Self {
            centre: [WIDTH as f64 / 2.0 + radius * angle.cos(), unit - radius * angle.sin()],
            half_side: (0.16 - 0.14 * along) * unit,
            light: std::array::from_fn(|channel| FOG[channel] + (color(channel) - FOG[channel]) * nearness),
        }
    }

    /// How far outside it a point is.
    fn distance(&self, [x, y]: [f64; 2]) -> f64 {
        (x - self.centre[0]).abs().max((y - self.centre[1]).abs()) - self.half_side
    }
}

/// The sRGB value at a point, unless that is on an edge. Each frame lists its nearest square first.
fn pixel(frames: &[Vec<Square>], point: [f64; 2]) -> Option<[f64; 3]> {
    let mut mean = [0.0; 3];
    for squares in frames {
        let light = match squares.iter().find(|square| square.distance(point) < SNAP) {
            Some(square) => (square.distance(point) < -SNAP).then_some(square.light)?,
            None => FOG,
        };
        mean = std::array::from_fn(|channel| mean[channel] + light[channel] / f64::from(FRAMES));
    }
    Some(mean.map(|c| 255.0 * if c < 0.003_130_8 { c * 12.92 } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 }))
}
