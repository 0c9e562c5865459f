//! The frame's time, as shaders get it.

/// A time in two parts, so that the difference of two stays exact however long the host has run.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct SplitTime {
    /// It wraps, after 136 years.
    seconds: u32,
    fraction: f32,
}

impl SplitTime {
    pub fn new(time: f64) -> Self {
        Self { seconds: time.floor() as i64 as u32, fraction: (time - time.floor()) as f32 }
    }
}
