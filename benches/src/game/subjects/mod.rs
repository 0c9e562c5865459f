//! What a renderer implements to take part in the `game` suite, and the list of those that do.
//!
//! A frame draws the opaque objects' depth for each cascade and lamp, with the camera's levels of detail. Then come
//! Pre-Z, the GBuffer with depth Equal, and the transparent objects from back to front over the albedo target. Every
//! target is cleared to 0 first.

/// The words of each fragment shader that `build.rs` made for a subject: two variants of each shader in turn.
macro_rules! fragment_shaders {
    ($subject:literal) => {{
        let modules: &[&[u8]] = &include!(concat!(env!("OUT_DIR"), "/game/", $subject, "/fragments.rs"));
        Vec::from_iter(modules.iter().map(|bytes| bytemuck::pod_collect_to_vec::<u8, u32>(bytes)))
    }};
}

/// The words of a peer's vertex shaders, in the order that `Pipeline::vertex_shader` counts.
macro_rules! vertex_shaders {
    ($peer:literal) => {
        vertex_shaders!($peer: "depth", "skinned_depth", "plain", "colored", "tangent", "skinned")
    };
    ($peer:literal: $($name:literal),*) => {
        [$(spirv!(concat!("game/", $peer, "/", $name, ".vert"))),*]
    };
}

mod peer;
mod scoria;
mod sdl3;
mod wgpu;

use anyhow::Result;

use super::animation::Frame;
use super::picture::Picture;
use super::scene::Scene;

/// A renderer that holds a scene. Each `submit` is followed by a `wait`, so one frame is in flight at most.
pub trait Subject {
    /// Does all that the frame asks for, from finding its objects to the submit. This is `cpu_ms`.
    fn submit(&mut self, frame: &Frame) -> Result<()>;

    /// Blocks until the GPU is idle. It counts towards `wall_ms` only, so it must leave all recycling to `submit`.
    fn wait(&mut self) -> Result<()>;

    /// Those of the last frame. Not timed.
    fn counts(&self) -> Result<Counts>;

    /// Reads back the last frame's targets. Not timed.
    fn read(&mut self) -> Result<Picture>;
}

pub struct Counts {
    /// A multi-draw is one.
    pub draw_calls: u64,
    /// The GPU memory of its buffers and images, where the subject knows that.
    pub gpu_bytes: Option<u64>,
}

/// Creates a subject with its own device, and loads the scene into it. Not timed.
pub type Create = fn(&Scene) -> Result<Box<dyn Subject>>;

/// Scoria again, which is given only the objects that any view can reach.
pub const NEAR: &str = "near";

pub const SUBJECTS: &[(&str, Create)] =
    &[("scoria", scoria::create), ("sdl3", sdl3::create), ("wgpu", wgpu::create), (NEAR, scoria::create)];
