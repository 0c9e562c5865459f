//! What the peers' two ways of culling have in common: each fills a mapped upload, and says what is left to record.

use anyhow::Result;

use super::instances::Draw;
use super::upload::Moves;
use crate::frame::scene::{Frame, MESHES, Scene};

pub trait Cull: Sized + 'static {
    fn new(scene: &Scene) -> Result<Self>;

    /// The size in bytes that the upload must have.
    fn upload_capacity(&self) -> u32;

    /// Writes the frame's visible instances to the start of `upload`, and after them whatever else the GPU needs.
    fn prepare(&mut self, frame: &Frame, upload: &mut [u32]) -> Prepared;
}

/// What is left to record once the upload is written.
pub struct Prepared {
    pub draws: Draws,
    pub moves: Moves,
    /// How many bytes from the start of the upload the vertex stage and a scatter read.
    pub upload_size: u32,
}

#[expect(clippy::large_enum_variant, reason = "a frame makes one, and allocates nothing")]
pub enum Draws {
    /// A call for each that is not empty.
    Few([Draw; MESHES]),
    /// One indirect multi-draw of this many commands, which follow the first `upload_size` bytes.
    Many(u32),
}
