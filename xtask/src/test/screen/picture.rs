//! Screenshots and the pictures that they are compared with.

use std::collections::HashSet;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::files;

/// A width and a height.
pub type Size = (u16, u16);

/// How far a channel may be off in a pixel that counts as the same.
const ROUNDING: u8 = 2;

/// Red, green and blue, with the top row first.
#[derive(Clone)]
pub struct Picture {
    pub size: Size,
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// Reads a PNG file with 8-bit colour.
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).with_context(|| format!("cannot read {}", files::shown(path)))?;
        let mut decoder = png::Decoder::new(BufReader::new(file));
        decoder.set_transformations(png::Transformations::ALPHA);
        let mut reader = decoder.read_info()?;
        let mut bytes = vec![0; reader.output_buffer_size().context("the picture is too large")?];
        let frame = reader.next_frame(&mut bytes)?;
        let pixel = |&[red, green, blue, _]: &[u8; 4]| [red, green, blue];
        let size = (frame.width.try_into()?, frame.height.try_into()?);
        Ok(Self { size, pixels: bytes.as_chunks().0.iter().map(pixel).collect() })
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size.0.into(), self.size.1.into());
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header()?.write_image_data(self.pixels.as_flattened())?;
        files::write(path, bytes)
    }

    pub fn map(&self, change: impl Fn([u8; 3]) -> [u8; 3]) -> Self {
        Self { size: self.size, pixels: self.pixels.iter().copied().map(change).collect() }
    }

    fn upside_down(&self) -> Self {
        Self { size: self.size, pixels: self.pixels.rchunks(self.size.0.into()).flatten().copied().collect() }
    }
}

/// What a window should show.
pub struct Expected {
    picture: Picture,
    /// The share of its pixels that may differ.
    tolerance: f64,
}

impl Expected {
    /// Refuses a picture and a tolerance that would let a window's usual faults pass.
    pub fn new(picture: Picture, tolerance: f64) -> Result<Self> {
        let faults = [
            ("upside down", picture.upside_down()),
            ("with red and blue swapped", picture.map(|[red, green, blue]| [blue, green, red])),
            ("with the wrong gamma", picture.map(|pixel| pixel.map(|value| (u16::from(value).pow(2) / 255) as u8))),
        ];
        let expected = Self { picture, tolerance };
        for (fault, picture) in faults {
            ensure!(expected.accept(&picture).is_err(), "the expected picture would also pass {fault}");
        }
        Ok(expected)
    }

    pub fn accept(&self, found: &Picture) -> Result<()> {
        let Self { picture, tolerance } = self;
        ensure!(found.size == picture.size, "its size is {:?}, not {:?}", found.size, picture.size);
        let differs = |(a, b): &(&[u8; 3], &[u8; 3])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > ROUNDING);
        let share = found.pixels.iter().zip(&picture.pixels).filter(differs).count() as f64 / found.pixels.len() as f64;
        ensure!(share <= *tolerance, "{:.1}% of its pixels differ", share * 100.0);
        Ok(())
    }

    /// Requires another picture, but not a blank one.
    pub fn accept_other(&self, found: &Picture) -> Result<()> {
        ensure!(self.accept(found).is_err(), "it has not changed");
        ensure!(found.pixels.iter().collect::<HashSet<_>>().len() > 2, "it is blank");
        Ok(())
    }
}
