//! What a renderer implements to take part in the suite, and the list of those that do.
//!
//! Every subject draws Pre-Z into a D32 target cleared to 0, then the GBuffer with depth Equal into three colour
//! targets cleared to 0, culling back faces, with the arithmetic of `shaders/shading.glsl`. Validation is off.

mod cull;
pub mod culler;
pub mod floor;
pub mod instances;
pub mod resting;
#[macro_use]
pub mod scoria;
pub mod sdl3;
pub mod spheres;
pub mod upload;
pub mod wgpu;

use anyhow::Result;

use self::culler::Culler;
use self::scoria::Shading;
use super::image::Image;
use super::scene::{Frame, Scene};

/// The state that a pass draws with.
#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    /// Clears, tests and writes depth, and has no colour targets.
    PreZ,
    /// Clears the colour targets, and writes them where depth is equal.
    GBuffer,
    /// Clears all targets, tests depth without writing it, and blends red, green and blue by the fragment's alpha.
    Blended,
}

/// A renderer that holds a scene. Each `submit` is followed by a `wait`, so one frame is in flight at most.
pub trait Subject {
    /// Gives the movers the names that this renderer knows them by, as a host keeps them beside its own objects. It
    /// is part of making the frame's input, and so is not timed. The peers and the floor use the indices as they are.
    fn name_movers(&mut self, _frame: &Frame) {}

    /// Recycles the last frame's resources, applies the moves, culls, records and submits. This is `cpu_ms`.
    fn submit(&mut self, frame: &Frame) -> Result<()>;

    /// Blocks until the GPU is idle. It counts towards `wall_ms` only, so it must leave all recycling to `submit`.
    fn wait(&mut self) -> Result<()>;

    /// Reads back the last frame's colour targets. Not timed.
    fn read(&mut self) -> Result<Image>;
}

/// The SPIR-V that Scoria draws with: the vertex shader of Pre-Z, and the two shaders of the GBuffer pass.
pub fn scoria_shaders(shading: Shading) -> [Vec<u32>; 3] {
    let fragment = match shading {
        Shading::Plain => spirv!("scoria/gbuffer.frag"),
        Shading::Textured | Shading::Skinned => spirv!("scoria/textured.frag"),
        Shading::Mapped => spirv!("scoria/mapped.frag"),
        Shading::PerObject => spirv!("scoria/per_object.frag"),
    };
    [spirv!("scoria/depth.vert"), spirv!("scoria/gbuffer.vert"), fragment]
}

/// Creates a subject with its own device, and loads the scene into it. Not timed.
pub type Create = fn(&Scene) -> Result<Box<dyn Subject>>;

/// The subjects that most targets are set against. They cull on the CPU.
pub const PEERS: &[&str] = &["sdl3", "wgpu"];

pub const SUBJECTS: &[(&str, Create)] = &[
    ("scoria", scoria::create),
    ("sdl3", sdl3::create::<Culler>),
    ("sdl3-gpu", sdl3::compute::create),
    ("wgpu", wgpu::create::<Culler>),
    ("floor", floor::create),
];
