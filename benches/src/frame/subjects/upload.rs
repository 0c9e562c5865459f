//! Packs a frame's moves into mapped memory, from where the GPU carries them to the persistent transforms.
//!
//! The CPU only ever writes the movers, and in sequence. Consecutive objects then need one buffer copy; any other set
//! goes through `scatter.comp`.

use bytemuck::{Pod, Zeroable, cast_slice};

use crate::frame::scene::Transform;

const TRANSFORM_BYTES: u32 = size_of::<Transform>() as u32;
/// The most words that one object's move takes: its transform and its index.
pub const WORDS_PER_MOVE: usize = (size_of::<Transform>() + size_of::<u32>()) / 4;
/// Invocations in a workgroup of each compute shader.
pub const GROUP_SIZE: u32 = 64;

/// What the GPU must do with the packed moves.
#[derive(Clone, Copy)]
pub enum Moves {
    None,
    /// Copy `size` bytes from offset `source` of the upload to offset `target` of the transforms.
    Copy {
        source: u32,
        target: u32,
        size: u32,
    },
    Scatter(Scatter),
}

/// The parameters of `scatter.comp`. Positions count words from the start of the upload.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Scatter {
    count: u32,
    transforms_at: u32,
    indices_at: u32,
}

impl Scatter {
    pub fn groups(&self) -> u32 {
        self.count.div_ceil(GROUP_SIZE)
    }

    /// How many bytes from the start of the upload the shader needs.
    pub fn upload_size(&self) -> u32 {
        (self.indices_at + self.count) * 4
    }
}

/// Writes the ascending `movers` and their transforms to `upload`, from word `start` on.
pub fn pack_moves(movers: &[u32], transforms: &[Transform], upload: &mut [u32], start: usize) -> Moves {
    let (Some(&first), Some(&last)) = (movers.first(), movers.last()) else { return Moves::None };
    let count = movers.len() as u32;
    let transforms: &[u32] = cast_slice(transforms);
    let indices_at = start + transforms.len();
    upload[start..indices_at].copy_from_slice(transforms);
    if last - first + 1 == count {
        return Moves::Copy {
            source: start as u32 * 4,
            target: first * TRANSFORM_BYTES,
            size: count * TRANSFORM_BYTES,
        };
    }
    upload[indices_at..][..movers.len()].copy_from_slice(movers);
    Moves::Scatter(Scatter { count, transforms_at: start as u32, indices_at: indices_at as u32 })
}
