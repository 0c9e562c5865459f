//! The numbers that the game's shaders are built with. `build.rs` reads this file too.

/// Each has two variants: without its keyword, and with it.
pub const SHADERS: usize = 25;
/// This many of the first shaders are transparent.
pub const TRANSPARENT_SHADERS: usize = 3;
/// Those of each rig.
pub const BONES: usize = 32;
