//! The picture that the window tests show: four quarters, so that a flip or a swap of channels is seen.

use scoria::*;

use super::{Gpu, MAIN, Pass};

/// Linear 0.5, as the screen must show it.
const HALF: u8 = 188;

/// The picture's red, green and blue at this size, top row first.
pub fn quarters(width: u32, height: u32, blue: u8) -> Vec<[u8; 3]> {
    let texel = |x, y| [if x < width / 2 { HALF } else { 0 }, if y < height / 2 { 255 } else { 0 }, blue];
    (0..height).flat_map(|y| (0..width).map(move |x| texel(x, y))).collect()
}

/// Draws the picture with a blue of 0 or 255.
pub struct Painter(Material);

impl Painter {
    pub fn new(gpu: &Gpu) -> Self {
        // Just above 0.5, whose 187.52 a device may round either way.
        let expression = "vec2(lessThan(ivec2(gl_FragCoord.xy), ivec2(tint.xy) / 2)) * vec2(0.502, 1), tint.z, 1";
        Self(gpu.material(Pass::fullscreen("", expression)))
    }

    /// Submits the picture to a window's back buffer, and returns its size.
    pub fn draw(&self, gpu: &Gpu, window: &Window, blue: u8) -> Result<(u32, u32)> {
        gpu.begin_frame(0.0)?;
        let (target, width, height) = gpu.back_buffer(window)?;
        gpu.set_value(&self.0, "_Color", [width as f32, height as f32, f32::from(blue) / 255.0, 1.0])?;
        gpu.record(|cmd| cmd.set_targets(&[target], None).draw_fullscreen(&self.0, MAIN));
        gpu.send();
        Ok((width, height))
    }

    pub fn show(&self, gpu: &Gpu, window: &Window, blue: u8) -> Result<()> {
        self.draw(gpu, window, blue).and_then(|_| gpu.present(window))
    }
}
